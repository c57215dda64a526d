//! OpenAI's chat completions, which llama.cpp, vLLM and LM Studio speak too.

use serde_json::{Value, json};

use super::Message;
use super::schemas::{with_plain_root, wrap_choice};
use super::wire::{Call, Piece, Wire, drop_named, items};
use crate::action::Tool;
use crate::mask::Screenshot;

pub(super) static WIRE: Wire = CHAT_COMPLETIONS;
pub(super) const CHAT_COMPLETIONS: Wire = Wire {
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
    tools
        .iter()
        .map(|tool| json!({"type": "function", "function": with_plain_root(tool)}))
        .collect()
}

pub(super) fn data_url(png: &Screenshot) -> String {
    format!("data:image/png;base64,{}", json!(png).as_str().unwrap_or_default())
}

/// A message in either of OpenAI's formats, which name the parts of one with pictures differently.
pub(super) fn message_with(
    message: &Message,
    text_type: &str,
    picture: impl Fn(&Screenshot) -> Value,
) -> Value {
    let content = match message.images() {
        [] => json!(message.content()),
        images => {
            let text = json!({"type": text_type, "text": message.content()});
            [text].into_iter().chain(images.iter().map(picture)).collect()
        }
    };
    json!({"role": message.role(), "content": content})
}

fn message(message: &Message) -> Value {
    message_with(
        message,
        "text",
        |png| json!({"type": "image_url", "image_url": {"url": data_url(png)}}),
    )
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
            let mut schema = json!({"name": "reply", "schema": call.request.schema()});
            if call.at_maker {
                wrap_choice(&mut schema["schema"]);
            }
            body["response_format"] = json!({"type": "json_schema", "json_schema": schema});
        }
        tools => body["tools"] = functions(tools),
    }
    if let Some(think) = call.think {
        body["reasoning_effort"] = if think { "medium" } else { "none" }.into();
        // llama.cpp and vLLM leave the choice to the model's template.
        if !call.at_maker {
            body["chat_template_kwargs"] = json!({"enable_thinking": think});
        }
    }
    body
}

fn concede(body: &mut Value, complaint: &str) -> bool {
    let limit = body["max_tokens"].clone();
    if complaint.contains("max_completion_tokens") && drop_named(body, complaint, &["max_tokens"]) {
        body["max_completion_tokens"] = limit;
        return true;
    }
    if drop_named(body, complaint, &["chat_template_kwargs"]) {
        return true;
    }
    // A model that always reasons can at least be brief.
    if complaint.contains("'low'") && body["reasoning_effort"] == "none" {
        body["reasoning_effort"] = "low".into();
        return true;
    }
    let schema = body.pointer_mut("/response_format/json_schema/schema");
    if complaint.contains("Invalid schema for response_format") && schema.is_some_and(wrap_choice) {
        return true;
    }
    let complaint =
        complaint.replace("thinking", "reasoning_effort").replace("Reasoning", "reasoning_effort");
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
        Piece::Refusal(&delta["refusal"]),
    ];
    for function in items(&delta["tool_calls"]).map(|call| &call["function"]) {
        pieces.extend([Piece::Call(&function["name"]), Piece::Arguments(&function["arguments"])]);
    }
    pieces.extend(event["usage"]["prompt_tokens"].as_u64().map(Piece::PromptTokens));
    let cached = &event["usage"]["prompt_tokens_details"]["cached_tokens"];
    pieces
        .extend(cached.as_u64().or(event["timings"]["cache_n"].as_u64()).map(Piece::CachedTokens));
    pieces.extend(event["usage"]["completion_tokens"].as_u64().map(Piece::ReplyTokens));
    if let Some(why) = choice["finish_reason"].as_str() {
        pieces.push(Piece::End { cut_off: why == "length", refused: why == "content_filter" });
    }
    pieces
}
