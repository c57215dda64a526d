//! Ollama's `/api/chat`. Unlike its `/v1` routes, it can set the context size and turn truncation off.

use serde_json::{Value, json};

use super::openai::{bearer, functions};
use super::wire::{Call, Piece, Wire, items};

pub(super) static WIRE: Wire = Wire {
    name: "Ollama",
    default_url: "http://127.0.0.1:11434",
    url_variable: "OLLAMA_HOST",
    key_variable: None,
    root: "",
    chat_path: "/api/chat",
    models_path: "/api/tags",
    headers: bearer,
    body,
    concede: |_, _| false,
    read,
};

fn body(call: &Call) -> Value {
    let mut body = json!({
        "model": call.model.name,
        "messages": call.request.messages(),
        "stream": true,
        // Otherwise a long prompt is cut silently. The size is constant: a change reloads the model.
        "truncate": false,
        "shift": false,
        "options": {"num_ctx": call.model.context_tokens, "num_predict": call.reply_tokens, "temperature": 0},
    });
    match call.request.tools() {
        [] => body["format"] = call.request.schema().clone(),
        tools => body["tools"] = functions(tools),
    }
    if let Some(think) = call.think {
        body["think"] = think.into();
    }
    body
}

fn read(event: &Value) -> Vec<Piece<'_>> {
    let message = &event["message"];
    let mut pieces = vec![Piece::Thinking(&message["thinking"]), Piece::Text(&message["content"])];
    for function in items(&message["tool_calls"]).map(|call| &call["function"]) {
        pieces.extend([Piece::Call(&function["name"]), Piece::Arguments(&function["arguments"])]);
    }
    pieces.extend(event["prompt_eval_count"].as_u64().map(Piece::PromptTokens));
    pieces.extend(event["eval_count"].as_u64().map(Piece::ReplyTokens));
    if event["done"] == true {
        pieces.push(Piece::End { cut_off: event["done_reason"] == "length", refused: false });
    }
    pieces
}
