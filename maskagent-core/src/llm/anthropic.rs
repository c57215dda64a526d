//! Anthropic's messages.

use serde_json::{Value, json};

use super::wire::{Call, Piece, Wire, drop_named, items};
use super::{Message, Role};

pub(super) static WIRE: Wire = Wire {
    name: "Anthropic",
    default_url: "https://api.anthropic.com/v1",
    url_variable: "ANTHROPIC_BASE_URL",
    key_variable: Some("ANTHROPIC_API_KEY"),
    root: "/v1",
    chat_path: "/messages",
    models_path: "/models?limit=1000",
    headers,
    body,
    concede,
    read,
};

const LEAST_THINKING: u64 = 1024;

fn headers(key: Option<&str>) -> Vec<(&'static str, String)> {
    let mut headers = vec![("anthropic-version", "2023-06-01".into())];
    if cfg!(target_family = "wasm") {
        // Without it, Anthropic refuses a request from a page or an extension.
        headers.push(("anthropic-dangerous-direct-browser-access", "true".into()));
    }
    headers.extend(key.map(|key| ("x-api-key", key.into())));
    headers
}

fn message(message: &Message) -> Value {
    let picture = |png| json!({"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": png}});
    let text = json!({"type": "text", "text": message.content()});
    let content: Value = message.images().iter().map(picture).chain([text]).collect();
    json!({"role": message.role(), "content": content})
}

fn body(call: &Call) -> Value {
    let (system, turns): (Vec<_>, Vec<_>) =
        call.request.messages().iter().partition(|message| message.role() == Role::System);
    // The tools and the instructions are the same at every step.
    let cached = |m: &Message| json!({"type": "text", "text": m.content(), "cache_control": {"type": "ephemeral"}});
    let mut body = json!({
        "model": call.model.name,
        "max_tokens": call.reply_tokens,
        "system": system.into_iter().map(cached).collect::<Value>(),
        "messages": turns.into_iter().map(message).collect::<Value>(),
        "stream": true,
    });
    match call.request.tools() {
        [] => {
            body["output_config"] =
                json!({"format": {"type": "json_schema", "schema": call.request.schema()}})
        }
        tools => {
            let tools = tools.iter().map(|tool| {
                json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters})
            });
            body["tools"] = tools.collect();
            body["tool_choice"] = json!({"type": "auto", "disable_parallel_tool_use": true});
        }
    }
    if call.think == Some(true) {
        body["thinking"] = json!({"type": "adaptive", "display": "summarized"});
    }
    body
}

fn concede(body: &mut Value, complaint: &str) -> bool {
    // Older models take a budget instead.
    if complaint.contains("thinking") && body["thinking"]["type"] == "adaptive" {
        let budget = (body["max_tokens"].as_u64().unwrap_or(0) / 2).max(LEAST_THINKING);
        body["thinking"] = json!({"type": "enabled", "budget_tokens": budget});
        return true;
    }
    drop_named(body, &complaint.replace("schema", "output_config"), &["thinking", "output_config"])
}

fn read(event: &Value) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    for block in items(&event["content"]).chain([&event["content_block"], &event["delta"]]) {
        pieces.extend([
            Piece::Thinking(&block["thinking"]),
            Piece::Text(&block["text"]),
            Piece::Call(&block["name"]),
            Piece::Arguments(block.get("partial_json").unwrap_or(&block["input"])),
        ]);
    }
    let usage = event.get("usage").unwrap_or(&event["message"]["usage"]);
    let inputs = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
    pieces.push(Piece::PromptTokens(inputs.iter().filter_map(|key| usage[key].as_u64()).sum()));
    pieces.extend(usage["output_tokens"].as_u64().map(Piece::ReplyTokens));
    let why = event["delta"]["stop_reason"].as_str().or(event["stop_reason"].as_str());
    if why.is_some() || event["type"] == "message_stop" {
        let cut_off = matches!(why, Some("max_tokens" | "model_context_window_exceeded"));
        pieces.push(Piece::End { cut_off });
    }
    pieces
}
