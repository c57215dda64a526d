//! What a wire format supplies, and the reading of a streamed reply, which all share.

use serde_json::Value;

use super::{Delta, Listener, ModelInfo, ModelReply, ModelRequest, ToolCall};
use crate::action::json_objects;
use crate::error::{Result, error};

pub(super) struct Wire {
    pub name: &'static str,
    pub default_url: &'static str,
    pub url_variable: &'static str,
    pub key_variable: Option<&'static str>,
    /// What a base URL's path ends in. It is added where it is missing.
    pub root: &'static str,
    pub chat_path: &'static str,
    pub models_path: &'static str,
    pub headers: fn(key: Option<&str>) -> Vec<(&'static str, String)>,
    pub body: fn(&Call) -> Value,
    /// Does without the setting that a server complains of. Returns whether it found one.
    pub concede: fn(body: &mut Value, complaint: &str) -> bool,
    /// Reads one event of a stream, or a whole reply that was not streamed.
    pub read: fn(&Value) -> Vec<Piece<'_>>,
}

/// One request, with the settings for it.
pub(super) struct Call<'a> {
    pub request: &'a ModelRequest,
    pub model: &'a ModelInfo,
    pub reply_tokens: usize,
    /// `None` for a model that is known not to think.
    pub think: Option<bool>,
    /// The server is the wire format's maker's own.
    pub at_maker: bool,
}

pub(super) enum Piece<'a> {
    Text(&'a Value),
    Thinking(&'a Value),
    /// Words with which the model declines, which are no answer.
    Refusal(&'a Value),
    /// A tool call begins, if this is a name.
    Call(&'a Value),
    /// For the latest call: a part of a JSON text, or a whole object.
    Arguments(&'a Value),
    PromptTokens(u64),
    CachedTokens(u64),
    ReplyTokens(u64),
    End {
        cut_off: bool,
        refused: bool,
    },
}

/// Removes the first of `keys` that `body` has and `complaint` names.
pub(super) fn drop_named(body: &mut Value, complaint: &str, keys: &[&str]) -> bool {
    let Some(body) = body.as_object_mut() else { return false };
    keys.iter().any(|key| complaint.contains(key) && body.shift_remove(*key).is_some())
}

pub(super) fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn text(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

/// Adds a piece to the reply, and returns what a listener should hear of it.
fn add_piece<'a>(reply: &'a mut ModelReply, piece: Piece<'a>) -> Option<Delta<'a>> {
    match piece {
        Piece::Text(value) => {
            reply.text += text(value)?;
            return text(value).map(Delta::Text);
        }
        Piece::Thinking(value) => return text(value).map(Delta::Thinking),
        Piece::Refusal(value) => {
            reply.text += text(value)?;
            reply.refused = true;
        }
        Piece::Arguments(value) => {
            let call = reply.calls.last_mut()?;
            let from = call.arguments.len();
            match value {
                Value::Object(map) if !map.is_empty() => call.arguments += &value.to_string(),
                _ => call.arguments += text(value)?,
            }
            return Some(Delta::Arguments { tool: &call.name, text: &call.arguments[from..] });
        }
        Piece::Call(name) => {
            reply.calls.push(ToolCall { name: text(name)?.into(), arguments: String::new() })
        }
        // Counts are totals so far, and a later event may leave one out.
        Piece::PromptTokens(count) => reply.prompt_tokens = reply.prompt_tokens.max(count as usize),
        Piece::CachedTokens(count) => reply.cached_tokens = reply.cached_tokens.max(count as usize),
        Piece::ReplyTokens(count) => reply.reply_tokens = reply.reply_tokens.max(count as usize),
        Piece::End { cut_off, refused } => {
            reply.cut_off |= cut_off;
            reply.refused |= refused;
        }
    }
    None
}

/// Gathers a reply from lines of JSON or server-sent events, however they are cut into chunks.
#[derive(Default)]
pub(super) struct Gathering {
    pub reply: ModelReply,
    /// An event that reports an error.
    pub failure: Option<String>,
    /// How many pieces of the reply the listener has heard.
    pub deltas: usize,
    partial_line: String,
    /// Lines that are no JSON by themselves. Together they may be.
    unread: String,
    ended: bool,
}

impl Gathering {
    pub(super) async fn push(
        &mut self,
        wire: &Wire,
        chunk: &str,
        listener: &mut impl Listener,
    ) -> Result<()> {
        let Some((lines, rest)) = chunk.rsplit_once('\n') else {
            self.partial_line.push_str(chunk);
            return Ok(());
        };
        let lines = std::mem::replace(&mut self.partial_line, rest.into()) + lines;
        for line in lines.lines() {
            let data = line.strip_prefix("data:").or(line.strip_prefix("error:"));
            let data = data.unwrap_or(line).trim();
            let is_framing = ["event:", "id:", "retry:", ":"].iter().any(|f| line.starts_with(f));
            match serde_json::from_str::<Value>(data) {
                _ if data == "[DONE]" => self.ended = true,
                _ if is_framing || data.is_empty() || self.failure.is_some() => {}
                _ if line.starts_with("error:") => self.failure = Some(data.into()),
                Ok(event) if self.unread.is_empty() => self.take(wire, &event, listener).await?,
                _ => self.unread.push_str(data),
            }
        }
        Ok(())
    }

    pub(super) async fn finish(&mut self, wire: &Wire, listener: &mut impl Listener) -> Result<()> {
        self.push(wire, "\n", listener).await?;
        if !self.unread.is_empty() {
            let event = serde_json::from_str(&self.unread);
            let event = event.map_err(|_| {
                error!(Model, "the model server's reply is not JSON, or was cut off")
            })?;
            self.take(wire, &event, listener).await?;
        }
        let is_whole = || {
            self.reply.text.starts_with('{')
                && json_objects(&self.reply.text).next().is_some()
                && self.reply.text.trim_end().ends_with('}')
        };
        match self.ended || self.failure.is_some() || is_whole() {
            true => Ok(()),
            false => Err(error!(Model, "the model server's reply broke off before its end")),
        }
    }

    async fn take(
        &mut self,
        wire: &Wire,
        event: &Value,
        listener: &mut impl Listener,
    ) -> Result<()> {
        // The Responses API reports an error as an event of that type, or inside a failed response.
        let outcome = event.get("response").unwrap_or(event);
        if !outcome["error"].is_null() || event["type"] == "error" {
            self.failure = Some(outcome.to_string());
            return Ok(());
        }
        for piece in (wire.read)(event) {
            if let Piece::End { .. } = piece {
                self.ended = true;
            }
            if let Some(delta) = add_piece(&mut self.reply, piece) {
                self.deltas += 1;
                listener.hear(delta).await?;
            }
        }
        Ok(())
    }
}
