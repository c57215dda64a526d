//! OpenAI's Responses API, through which its reasoning models think and call tools at once.

use serde_json::{Value, json};

use super::Message;
use super::openai::{self, data_url, message_with};
use super::schemas::{with_plain_root, wrap_choice};
use super::wire::{Call, Piece, Wire, drop_named};

pub(super) static WIRE: Wire =
    Wire { chat_path: "/responses", body, concede, read, ..openai::CHAT_COMPLETIONS };

fn message(message: &Message) -> Value {
    message_with(
        message,
        "input_text",
        |png| json!({"type": "input_image", "image_url": data_url(png)}),
    )
}

fn body(call: &Call) -> Value {
    let mut body = json!({
        "model": call.model.name,
        "input": call.request.messages().iter().map(message).collect::<Value>(),
        "max_output_tokens": call.reply_tokens,
        "stream": true,
        // Otherwise OpenAI keeps the request and the reply for later calls.
        "store": false,
    });
    match call.request.tools() {
        [] => {
            let mut schema = call.request.schema().clone();
            wrap_choice(&mut schema);
            let format =
                json!({"type": "json_schema", "name": "reply", "schema": schema, "strict": false});
            body["text"] = json!({"format": format});
        }
        tools => {
            // A strict tool, which is the default here, cannot have an optional argument.
            let tools = tools.iter().map(with_plain_root).map(|tool| {
                json!({"type": "function", "name": tool.name, "description": tool.description, "parameters": tool.parameters, "strict": false})
            });
            body["tools"] = tools.collect();
        }
    }
    body["reasoning"] = match call.think {
        Some(true) => json!({"effort": "medium", "summary": "auto"}),
        _ => json!({"effort": "none"}),
    };
    body
}

fn concede(body: &mut Value, complaint: &str) -> bool {
    if complaint.contains("'none'") && body["reasoning"]["effort"] == "none" {
        body["reasoning"]["effort"] = "low".into();
        return true;
    }
    // Only a verified organisation gets summaries.
    let without_summary = body.get_mut("reasoning").is_some_and(|reasoning| {
        drop_named(reasoning, &complaint.replace("summaries", "summary"), &["summary"])
    });
    without_summary
        || drop_named(body, complaint, &["reasoning"])
        || (complaint.contains("format") && drop_named(body, "text", &["text"]))
}

fn read(event: &Value) -> Vec<Piece<'_>> {
    let (delta, response) = (&event["delta"], &event["response"]);
    match event["type"].as_str().unwrap_or_default() {
        "response.output_text.delta" => vec![Piece::Text(delta)],
        "response.reasoning_summary_text.delta" => vec![Piece::Thinking(delta)],
        "response.refusal.delta" => vec![Piece::Refusal(delta)],
        "response.output_item.added" => vec![Piece::Call(&event["item"]["name"])],
        "response.function_call_arguments.delta" => vec![Piece::Arguments(delta)],
        "response.completed" | "response.incomplete" => {
            let (usage, why) = (&response["usage"], &response["incomplete_details"]["reason"]);
            let count = |tokens: &Value| tokens.as_u64().unwrap_or(0);
            vec![
                Piece::PromptTokens(count(&usage["input_tokens"])),
                Piece::CachedTokens(count(&usage["input_tokens_details"]["cached_tokens"])),
                Piece::ReplyTokens(count(&usage["output_tokens"])),
                Piece::End {
                    cut_off: why == "max_output_tokens",
                    refused: why == "content_filter",
                },
            ]
        }
        _ => Vec::new(),
    }
}
