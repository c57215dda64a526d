//! OpenAI's chat completions, which llama.cpp, vLLM and LM Studio speak too.

use serde_json::{Value, json};

use super::Message;
use super::wire::{Call, Piece, Wire, drop_named, items};
use crate::action::Tool;

pub(super) static WIRE: Wire = Wire {
    name: "OpenAI",
    default_url: "https://api.openai.com/v1",
    url_variable: "OPENAI_BASE_URL",
    key_variable: Some("OPENAI_API_KEY"),
    root: "/v1",
    chat_path: "/chat/completions",
    models_path: "/models",
    headers: bearer,
    body,
    concede,
    read,
};

pub(super) fn bearer(key: Option<&str>) -> Vec<(&'static str, String)> {
    key.map(|key| ("authorization", format!("Bearer {key}"))).into_iter().collect()
}

pub(super) fn functions(tools: &[Tool]) -> Value {
    tools.iter().map(|tool| json!({"type": "function", "function": tool})).collect()
}

fn message(message: &Message) -> Value {
    let picture = |png| {
        let url = format!("data:image/png;base64,{}", json!(png).as_str().unwrap_or_default());
        json!({"type": "image_url", "image_url": {"url": url}})
    };
    let content = match message.images() {
        [] => json!(message.content()),
        images => {
            let text = json!({"type": "text", "text": message.content()});
            [text].into_iter().chain(images.iter().map(picture)).collect()
        }
    };
    json!({"role": message.role(), "content": content})
}

fn body(call: &Call) -> Value {
    let mut body = json!({
        "model": call.model.name,
        "messages": call.request.messages().iter().map(message).collect::<Value>(),
        "stream": true,
        "stream_options": {"include_usage": true},
    });
    // OpenAI's reasoning models refuse both of the older settings, and other servers lack the new one.
    if call.at_maker {
        body["max_completion_tokens"] = call.reply_tokens.into();
    } else {
        body["max_tokens"] = call.reply_tokens.into();
        body["temperature"] = 0.into();
    }
    match call.request.tools() {
        [] => {
            let schema = json!({"name": "reply", "schema": call.request.schema()});
            body["response_format"] = json!({"type": "json_schema", "json_schema": schema});
        }
        tools => body["tools"] = functions(tools),
    }
    if call.think == Some(true) {
        body["reasoning_effort"] = "medium".into();
    }
    body
}

fn concede(body: &mut Value, complaint: &str) -> bool {
    let limit = body["max_tokens"].clone();
    if complaint.contains("max_completion_tokens") && drop_named(body, complaint, &["max_tokens"]) {
        body["max_completion_tokens"] = limit;
        return true;
    }
    let complaint = complaint.replace("thinking", "reasoning_effort");
    let optional = ["temperature", "stream_options", "reasoning_effort", "response_format"];
    drop_named(body, &complaint, &optional)
}

fn read(event: &Value) -> Vec<Piece<'_>> {
    let choice = &event["choices"][0];
    let delta = choice.get("delta").unwrap_or(&choice["message"]);
    let thinking = delta.get("reasoning_content").unwrap_or(&delta["reasoning"]);
    let mut pieces = vec![
        Piece::Thinking(thinking),
        Piece::Text(&delta["content"]),
        Piece::Text(&delta["refusal"]),
    ];
    for function in items(&delta["tool_calls"]).map(|call| &call["function"]) {
        pieces.extend([Piece::Call(&function["name"]), Piece::Arguments(&function["arguments"])]);
    }
    pieces.extend(event["usage"]["prompt_tokens"].as_u64().map(Piece::PromptTokens));
    pieces.extend(event["usage"]["completion_tokens"].as_u64().map(Piece::ReplyTokens));
    if let Some(why) = choice["finish_reason"].as_str() {
        pieces.push(Piece::End { cut_off: why == "length" });
    }
    pieces
}
