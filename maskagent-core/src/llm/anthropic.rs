//! Anthropic's messages.

use serde_json::{Value, json};

use super::schemas::with_plain_root;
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
    let block = |text: &str| json!({"type": "text", "text": text});
    // The cache is found only at the end of a block, so each step of the history is one.
    let (lasting, rest) = message.lasting_and_rest();
    let mut content: Vec<Value> = lasting.into_iter().map(block).collect();
    if let Some(last) = content.last_mut() {
        last["cache_control"] = json!({"type": "ephemeral"});
    }
    content.extend(message.images().iter().map(picture).chain([block(rest)]));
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
            let tools = tools.iter().map(with_plain_root).map(|tool| {
                json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters})
            });
            body["tools"] = tools.collect();
        }
    }
    match call.think {
        Some(true) => body["thinking"] = json!({"type": "adaptive", "display": "summarized"}),
        // Newer models think unless they are told not to.
        Some(false) => body["thinking"] = json!({"type": "disabled"}),
        None => {}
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
    // A model that always thinks can at least be brief.
    if body["thinking"]["type"] == "disabled" && drop_named(body, complaint, &["thinking"]) {
        body["output_config"]["effort"] = "low".into();
        return true;
    }
    let settings = body.get_mut("output_config");
    if settings.is_some_and(|settings| drop_named(settings, complaint, &["effort"])) {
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
    pieces.extend(usage["cache_read_input_tokens"].as_u64().map(Piece::CachedTokens));
    pieces.extend(usage["output_tokens"].as_u64().map(Piece::ReplyTokens));
    let why = event["delta"]["stop_reason"].as_str().or(event["stop_reason"].as_str());
    if why.is_some() || event["type"] == "message_stop" {
        let cut_off = matches!(why, Some("max_tokens" | "model_context_window_exceeded"));
        pieces.push(Piece::End { cut_off, refused: why == Some("refusal") });
    }
    pieces
}
