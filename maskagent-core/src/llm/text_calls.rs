//! Tool calls that a server passes on as text, as llama.cpp does where it cannot read a template.

use serde_json::Value;

use super::{ModelReply, ToolCall};
use crate::action::{after_thinking, json_objects};

const OPEN: &str = "<tool_call>";

/// Moves the calls out of a reply's text. Each begins a line, so one that is only quoted is left.
pub(super) fn take_from_text(reply: &mut ModelReply) {
    let text = after_thinking(&reply.text).trim_start();
    let Some(first) = text.match_indices(OPEN).map(|(at, _)| at).find(|&at| begins_line(text, at))
    else {
        return;
    };
    reply.calls = text[first..].split(OPEN).skip(1).map_while(read_call).collect();
    if !reply.calls.is_empty() {
        reply.text = text[..first].trim_end().into();
    }
}

fn begins_line(text: &str, at: usize) -> bool {
    at == 0 || text[..at].ends_with('\n')
}

fn read_call(block: &str) -> Option<ToolCall> {
    let call = json_objects(block).next()?;
    let arguments = match call.get("arguments") {
        Some(Value::String(json)) => json.clone(),
        other => other.map(Value::to_string).unwrap_or_default(),
    };
    Some(ToolCall { name: call.get("name")?.as_str()?.into(), arguments })
}
