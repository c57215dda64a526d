//! Tool calls that a server passes on as text, as llama.cpp does where it cannot read a template.

use serde_json::Value;

use super::{ModelReply, ToolCall};
use crate::action::{after_thinking, json_objects};

const OPEN: &str = "<tool_call>";
const CLOSE: &str = "</tool_call>";

/// Where the first call stands in a text. It begins a line, so one that is only quoted is left.
pub(crate) fn first_text_call(text: &str) -> Option<usize> {
    text.match_indices(OPEN).map(|(at, _)| at).find(|&at| at == 0 || text[..at].ends_with('\n'))
}

/// Moves the calls out of a reply's text.
pub(super) fn take_from_text(reply: &mut ModelReply) {
    let text = after_thinking(&reply.text).trim_start();
    let Some(first) = first_text_call(text) else { return };
    reply.calls = text[first..].split(OPEN).skip(1).map_while(read_call).collect();
    if !reply.calls.is_empty() {
        reply.text = text[..first].trim_end().into();
    }
}

fn read_call(block: &str) -> Option<ToolCall> {
    // Small models often leave out the last brace. The closing tag shows that nothing else is missing.
    let closed = block.replacen(CLOSE, "}", 1);
    let call = json_objects(&closed).next()?;
    let arguments = match call.get("arguments") {
        Some(Value::String(json)) => json.clone(),
        other => other.map(Value::to_string).unwrap_or_default(),
    };
    Some(ToolCall { name: call.get("name")?.as_str()?.into(), arguments })
}
