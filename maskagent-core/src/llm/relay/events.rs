//! Restores a stream of server-sent events, in any of the formats.
//!
//! A reply has several texts, and each arrives in pieces over many events. What is held back at the
//! end of a text goes out in one more event, which is a copy of one that carried a piece of it.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use serde_json::{Value, json};

use super::RelayOptions;
use super::places::Context;
use super::reply::{restore_part, restore_whole};
use super::restoring::Restorer;
use crate::mask::Redactor;

/// A piece of a text, in an event.
struct Piece {
    /// The choice, item or block that the text is in.
    index: u64,
    /// Which of its texts.
    name: String,
    /// Where the piece stands in the event.
    pointer: String,
    /// Set if the event itself says whose text this is. Otherwise an earlier event has.
    context: Option<Context>,
    /// For a chat's event, which can have several pieces: a `delta` with only this one, and the pointer there.
    alone: Option<(Value, String)>,
}

/// A text that has begun and not ended.
struct Open {
    index: u64,
    name: String,
    restorer: Restorer,
    /// An event for one more piece: its lines other than the data, the data, and the piece's pointer.
    template: (String, Value, String),
}

#[derive(Default)]
pub(super) struct Events {
    partial_line: String,
    /// Of the event that is being read: the lines that are no data, and the data.
    fields: String,
    data: Option<String>,
    open: Vec<Open>,
    /// What each item or block is, by its index.
    contexts: HashMap<u64, Context>,
}

/// Which choice, item, block or call this is about. Some servers give an item's id and no index.
fn index_of(event: &Value) -> u64 {
    let by_id = || {
        Some(
            FixedState::default()
                .hash_one(event["item_id"].as_str().or(event["item"]["id"].as_str())?),
        )
    };
    event["output_index"].as_u64().or(event["index"].as_u64()).or_else(by_id).unwrap_or(0)
}

fn pieces_of_chat(event: &Value) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for (at, choice) in event["choices"].as_array().into_iter().flatten().enumerate() {
        let (index, delta) = (index_of(choice), &choice["delta"]);
        let mut add = |name: String, path: String, context, alone| {
            pieces.push(Piece {
                index,
                name,
                pointer: format!("/choices/{at}/delta/{path}"),
                context,
                alone: Some(alone),
            });
        };
        for key in ["content", "refusal", "reasoning", "reasoning_content"]
            .into_iter()
            .filter(|key| delta[key].is_string())
        {
            add(key.into(), key.into(), None, (json!({key: ""}), key.into()));
        }
        let context_of = |call: &Value| {
            Some(Context::of_model().inside(call.as_object()?))
                .filter(|context| context.tool.as_deref().is_some_and(|name| !name.is_empty()))
        };
        if delta["function_call"].is_object() {
            let path = "function_call/arguments";
            add(
                path.into(),
                path.into(),
                context_of(delta),
                (json!({"function_call": {"arguments": ""}}), path.into()),
            );
        }
        for (place, call) in delta["tool_calls"].as_array().into_iter().flatten().enumerate() {
            let [outer, inner] = if call["custom"].is_object() {
                ["custom", "input"]
            } else {
                ["function", "arguments"]
            };
            let alone = json!({"tool_calls": [{"index": index_of(call), outer: {inner: ""}}]});
            let path = |place: usize| format!("tool_calls/{place}/{outer}/{inner}");
            add(
                format!("call {}", index_of(call)),
                path(place),
                context_of(call),
                (alone, path(0)),
            );
        }
    }
    pieces
}

fn pieces_of(event: &Value) -> Vec<Piece> {
    let piece = |name: String, pointer: String| Piece {
        index: index_of(event),
        name,
        pointer,
        context: None,
        alone: None,
    };
    match event["type"].as_str() {
        Some("content_block_delta") => {
            let keys = ["text", "thinking", "partial_json"]
                .into_iter()
                .filter(|key| event["delta"][key].is_string());
            keys.map(|key| piece(key.into(), format!("/delta/{key}"))).collect()
        }
        Some(kind)
            if kind.ends_with(".delta")
                && kind != "response.audio.delta"
                && event["delta"].is_string() =>
        {
            let part = ["content_index", "summary_index", "command_index"]
                .iter()
                .find_map(|key| event[key].as_u64());
            vec![piece(format!("{kind} {part:?}"), "/delta".into())]
        }
        _ => pieces_of_chat(event),
    }
}

/// Whether nothing more comes of an open text after this event.
fn ends(event: &Value, open: &Open) -> bool {
    match event["type"].as_str().unwrap_or_default() {
        "message_delta"
        | "message_stop"
        | "error"
        | "response.completed"
        | "response.incomplete"
        | "response.failed" => true,
        kind if kind == "content_block_stop" || kind.ends_with(".done") => {
            index_of(event) == open.index
        }
        _ => event["choices"].as_array().into_iter().flatten().any(|choice| {
            let has_ended =
                choice["finish_reason"].as_str().is_some_and(|reason| !reason.is_empty());
            index_of(choice) == open.index && has_ended
        }),
    }
}

fn write_event(fields: &str, data: &str) -> String {
    format!("{fields}data: {}\n\n", data.replace('\n', "\ndata: "))
}

impl Open {
    /// The event with what was held back, if anything was.
    fn close(mut self, redactor: &mut Redactor) -> String {
        let (rest, (fields, mut event, pointer)) = (self.restorer.finish(redactor), self.template);
        match event.pointer_mut(&pointer) {
            Some(piece) if !rest.is_empty() => *piece = rest.into(),
            _ => return String::new(),
        }
        write_event(&fields, &event.to_string())
    }
}

impl Events {
    pub(super) fn push(
        &mut self,
        redactor: &mut Redactor,
        options: &RelayOptions,
        chunk: &str,
    ) -> String {
        let mut output = String::new();
        for piece in chunk.split_inclusive('\n') {
            self.partial_line.push_str(piece);
            if !piece.ends_with('\n') {
                break;
            }
            let whole = std::mem::take(&mut self.partial_line);
            let line = whole.trim_end_matches(['\r', '\n']);
            match (line.strip_prefix("data:"), &mut self.data) {
                _ if line.is_empty() => output += &self.end_event(redactor, options),
                (Some(more), Some(data)) => data.extend(["\n", more.trim_start()]),
                (Some(data), None) => self.data = Some(data.trim_start().into()),
                (None, _) => self.fields.extend([line, "\n"]),
            }
        }
        output
    }

    pub(super) fn finish(&mut self, redactor: &mut Redactor, options: &RelayOptions) -> String {
        self.push(redactor, options, "\n\n") + &self.close(redactor, |_| true)
    }

    fn close(&mut self, redactor: &mut Redactor, has_ended: impl Fn(&Open) -> bool) -> String {
        self.open.extract_if(.., |open| has_ended(open)).map(|open| open.close(redactor)).collect()
    }

    fn end_event(&mut self, redactor: &mut Redactor, options: &RelayOptions) -> String {
        let fields = std::mem::take(&mut self.fields);
        let Some(data) = self.data.take() else {
            return if fields.is_empty() { fields } else { fields + "\n" };
        };
        let Ok(mut event @ Value::Object(_)) = serde_json::from_str(&data) else {
            return self.close(redactor, |_| data == "[DONE]") + &write_event(&fields, &data);
        };
        let (mut before, pieces) = (String::new(), pieces_of(&event));
        if pieces.is_empty() {
            self.restore_without_pieces(&mut event, redactor, options);
        }
        for piece in pieces {
            before += &self.restore_piece(&mut event, piece, &fields, redactor, options);
        }
        before
            + &self.close(redactor, |open| ends(&event, open))
            + &write_event(&fields, &event.to_string())
    }

    /// Returns the events that must go before this one.
    fn restore_piece(
        &mut self,
        event: &mut Value,
        piece: Piece,
        fields: &str,
        redactor: &mut Redactor,
        options: &RelayOptions,
    ) -> String {
        let is_its_text = |open: &Open| open.index == piece.index && open.name == piece.name;
        // A new call ends the prose before it, and with some servers a call with the same index.
        let is_ended_by_call = |open: &Open| {
            let is_prose = open.index == piece.index && open.restorer.context.tool.is_none();
            piece.context.as_ref().is_some_and(|new| {
                is_prose
                    || (is_its_text(open)
                        && new.call_id.is_some()
                        && new.call_id != open.restorer.context.call_id)
            })
        };
        let before = self.close(redactor, is_ended_by_call);
        let place = self.open.iter().position(is_its_text).unwrap_or(self.open.len());
        if place == self.open.len() {
            let open = self.begin(event, &piece, fields, options);
            self.open.push(open);
        }
        let is_last = ends(event, &self.open[place]);
        if let Some(Value::String(text)) = event.pointer_mut(&piece.pointer) {
            *text = self.open[place].restorer.push(redactor, text);
            if is_last {
                *text += &self.open.remove(place).restorer.finish(redactor);
            }
        }
        before
    }

    fn begin(&self, event: &Value, piece: &Piece, fields: &str, options: &RelayOptions) -> Open {
        let (mut template, mut pointer) = (event.clone(), piece.pointer.clone());
        if let Some((delta, path)) = &piece.alone {
            template["choices"] =
                json!([{"index": piece.index, "delta": delta, "finish_reason": null}]);
            pointer = format!("/choices/0/delta/{path}");
        }
        let mut context = piece.context.clone().unwrap_or_else(|| self.context_of(piece.index));
        // A call whose name has not come is one that may get no secret.
        if piece.name.starts_with("call ")
            || piece.name.contains("arguments")
            || piece.name == "partial_json"
        {
            context.tool.get_or_insert_default();
        }
        let restorer = Restorer::new(context, options);
        Open {
            index: piece.index,
            name: piece.name.clone(),
            restorer,
            template: (fields.into(), template, pointer),
        }
    }

    fn context_of(&self, index: u64) -> Context {
        self.contexts.get(&index).cloned().unwrap_or_else(Context::of_model)
    }

    /// Such an event announces an item, or repeats whole what has come in pieces.
    fn restore_without_pieces(
        &mut self,
        event: &mut Value,
        redactor: &mut Redactor,
        options: &RelayOptions,
    ) {
        let index = index_of(event);
        if let Some(item) = event["item"].as_object().or(event["content_block"].as_object()) {
            self.contexts.insert(index, Context::of_model().inside(item));
        }
        if let Some(response) = event.get_mut("response") {
            restore_whole(response, redactor, options);
        } else if event["type"]
            .as_str()
            .is_some_and(|kind| !kind.contains("audio") && kind != "error")
        {
            restore_part(event, &self.context_of(index), redactor, options);
        }
    }
}
