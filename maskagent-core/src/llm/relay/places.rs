//! Finds the texts in the messages of a request or a reply.

use serde_json::{Map, Value};

use super::Unmaskable;
use crate::detect::is_picture;
use crate::text::among;

/// Keys whose strings belong to the protocol.
const PROTOCOL: &str = "role type id call_id tool_call_id tool_use_id item_id file_id container_id approval_request_id \
    name namespace tool_name server_label server_name status phase detail media_type format finish_reason stop_reason \
    model ttl error_code";
/// Keys under which a provider has put something that it wants back as it is.
const OPAQUE: &str = "signature thought_signature encrypted_content encrypted_index encrypted_stdout \
    reasoning_details logprobs audio";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    Text,
    /// A tool's arguments or some other data: JSON, or a string that holds it.
    Json,
    /// The name of someone in the chat, which may have only letters, digits, `_` and `-`.
    Participant,
    Media(Unmaskable),
}

#[derive(Clone, Default)]
pub(super) struct Context {
    pub is_by_model: bool,
    /// The tool that is called here.
    pub tool: Option<String>,
    /// The id of that call, or of the call whose result this is.
    pub call_id: Option<String>,
}

pub(super) struct Place<'a> {
    pub value: &'a mut Value,
    pub sort: Sort,
    pub context: Context,
}

fn text<'a>(object: &'a Map<String, Value>, key: &str) -> Option<&'a str> {
    object.get(key)?.as_str()
}

fn media_in(part: &Map<String, Value>) -> Option<Unmaskable> {
    let source = part.get("source").and_then(|source| source["type"].as_str());
    Some(match text(part, "type")? {
        "image" | "image_url" | "input_image" | "computer_screenshot" => Unmaskable::Image,
        "input_audio" | "audio_url" => Unmaskable::Audio,
        "document" if matches!(source, Some("text" | "content")) => return None,
        "document" | "file" | "input_file" | "container_upload" | "video_url" => Unmaskable::File,
        _ => return None,
    })
}

/// Whether a string could be an id or a keyword. A caller's own data may use the protocol's keys.
fn is_token(value: &Value) -> bool {
    let is_allowed = |b: u8| b.is_ascii_alphanumeric() || b"_-./:|+=".contains(&b);
    value.as_str().is_some_and(|text| text.bytes().all(is_allowed))
}

impl Context {
    pub(super) fn of_model() -> Self {
        Self { is_by_model: true, ..Self::default() }
    }

    /// The context inside a message, an item or a block.
    pub(super) fn inside(&self, object: &Map<String, Value>) -> Self {
        let (mut inner, kind) = (self.clone(), text(object, "type").unwrap_or_default());
        let id = ["call_id", "tool_call_id", "tool_use_id", "id"]
            .iter()
            .find_map(|key| text(object, key));
        if let Some(role) = text(object, "role") {
            inner.is_by_model = role == "assistant";
        }
        let function = ["function", "custom", "function_call"]
            .iter()
            .find_map(|key| object.get(*key)?["name"].as_str());
        if function.is_some() || kind.ends_with("_call") || kind.ends_with("tool_use") {
            inner.is_by_model = true;
            inner.call_id = id.map(String::from);
            inner.tool = Some(function.or(text(object, "name")).unwrap_or(kind).into());
        } else if kind == "reasoning" {
            inner.is_by_model = true;
        } else if object.contains_key("tool_call_id")
            || kind == "tool_result"
            || kind.ends_with("_call_output")
        {
            inner.call_id = id.map(String::from);
        }
        inner
    }
}

/// Appends the places in a message, a list of them, or a part of one.
pub(super) fn find<'a>(value: &'a mut Value, context: &Context, places: &mut Vec<Place<'a>>) {
    let media = match &*value {
        Value::Object(part) => media_in(part),
        Value::String(text) => is_picture(text).then_some(Unmaskable::Image),
        _ => None,
    };
    let sort = media.map_or(Sort::Text, Sort::Media);
    if media.is_some() || value.is_string() {
        places.push(Place { value, sort, context: context.clone() });
        return;
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| find(item, context, places)),
        Value::Object(object) => find_in_object(object, context, places),
        _ => {}
    }
}

fn find_in_object<'a>(
    object: &'a mut Map<String, Value>,
    outer: &Context,
    places: &mut Vec<Place<'a>>,
) {
    if outer.is_by_model && text(object, "type") == Some("redacted_thinking") {
        return;
    }
    let context = outer.inside(object);
    let has_participant = text(object, "role").is_some_and(|role| !among(role, "tool function"));
    let has_legacy_call = object.get("function_call").is_some_and(Value::is_object);
    for (key, value) in object {
        let is_data = value.as_object().is_some_and(|data| !data.contains_key("type"));
        let sort = match key.as_str() {
            "name" if has_participant && value.is_string() => Sort::Participant,
            key if among(key, PROTOCOL) && is_token(value) => continue,
            key if among(key, OPAQUE) && context.is_by_model => continue,
            "arguments" if context.tool.is_some() => Sort::Json,
            "input" if context.tool.is_some() && value.is_object() => Sort::Json,
            "content" | "output" | "variables" if is_data && !context.is_by_model => Sort::Json,
            // The text beside a call in the oldest format is for the user.
            "content" if has_legacy_call => {
                find(value, &Context::of_model(), places);
                continue;
            }
            _ => {
                find(value, &context, places);
                continue;
            }
        };
        if !value.is_null() {
            places.push(Place { value, sort, context: context.clone() });
        }
    }
}

/// Appends the prose and the sample values in tools' definitions and in schemas. The names of tools
/// and of properties are code, which the caller's program has to get back as it is.
pub(super) fn find_in_definitions<'a>(
    value: &'a mut Value,
    is_prose: bool,
    places: &mut Vec<Place<'a>>,
) {
    const PROSE: &str = "description title enum const default examples input_examples";
    if value.is_string() {
        places.extend(is_prose.then(|| Place {
            value,
            sort: Sort::Text,
            context: Context::default(),
        }));
        return;
    }
    match value {
        Value::Array(items) => {
            items.iter_mut().for_each(|item| find_in_definitions(item, is_prose, places))
        }
        Value::Object(object) => {
            for (key, value) in object {
                // A property may itself be called "description", and then has a schema under it.
                let is_schema = among(key, "description title") && value.is_object();
                find_in_definitions(value, is_prose || (among(key, PROSE) && !is_schema), places);
            }
        }
        _ => {}
    }
}

impl Place<'_> {
    /// What stands there, as one text.
    pub(super) fn text(&self) -> String {
        self.value.as_str().map_or_else(|| self.value.to_string(), String::from)
    }

    /// Puts a changed [`text`](Self::text) there.
    pub(super) fn set(&mut self, text: String) {
        *self.value = match self.value.is_string() {
            true => text.into(),
            false => serde_json::from_str(&text).unwrap_or_else(|_| text.into()),
        };
    }
}

/// What a text of the model's is remembered by. An SDK may parse a tool's arguments and write them anew.
pub(super) fn memory_key(tool: Option<&str>, text: &str) -> String {
    let Some(tool) = tool else { return text.into() };
    match serde_json::from_str::<Value>(text) {
        Ok(mut arguments) => {
            arguments.sort_all_objects();
            format!("{tool}\0{arguments}")
        }
        Err(_) => format!("{tool}\0{text}"),
    }
}
