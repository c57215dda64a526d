//! Finds the action in whatever a model wrote.

use serde_json::{Map, Value};

use super::tools::built_in;
use super::{Action, ref_number};
use crate::error::{Result, error, quoting};

/// How many braces are tried as the start of JSON, so that a reply full of them stays cheap.
const MAX_STARTS: usize = 64;

/// Drafts inside the model's reasoning are not its answer.
pub(crate) fn after_thinking(reply: &str) -> &str {
    match reply.rsplit_once("</think>") {
        Some((_, answer)) => answer,
        None if reply.trim_start().starts_with("<think>") => "",
        None => reply,
    }
}

/// The JSON objects in a reply, which may wrap them in prose or code fences.
pub(crate) fn json_objects(reply: &str) -> impl Iterator<Item = Map<String, Value>> {
    let reply = after_thinking(reply);
    reply.match_indices('{').take(MAX_STARTS).filter_map(|(at, _)| {
        serde_json::Deserializer::from_str(&reply[at..]).into_iter().next()?.ok()
    })
}

/// Whether a reply is JSON that makes no attempt at an action, as when the user has asked for JSON.
pub(crate) fn is_data(reply: &str) -> bool {
    let json = reply.trim().trim_start_matches("```json").trim_matches('`');
    let is_attempt = |value: &Value| {
        let name = value["type"].as_str().or(value["action"].as_str());
        name.is_some_and(|name| built_in(name).is_some())
            || value["action"].is_object()
            || value["target"].as_str().and_then(ref_number).is_some()
            || value.get("arguments").is_some()
    };
    match serde_json::from_str(json) {
        Ok(Value::Array(items)) => items.iter().all(|item| item.get("target").is_none()),
        Ok(Value::Object(object)) => !object.is_empty() && !is_attempt(&object.into()),
        _ => false,
    }
}

impl Action {
    /// Reads the first action in a model's reply.
    ///
    /// ```
    /// # use maskagent_core::Action;
    /// let action = Action::parse("Sure!\n```json\n{\"type\": \"click\", \"target\": \"e2\"}\n```")?;
    /// assert_eq!(action, Action::Click { target: "e2".into() });
    /// # Ok::<(), maskagent_core::Error>(())
    /// ```
    pub fn parse(reply: &str) -> Result<Self> {
        Self::find(reply).unwrap_or_else(|| {
            Err(error!(
                InvalidAction,
                "no action found: reply with one JSON object that has a \"type\""
            ))
        })
    }

    /// Like `parse`, but `None` for a reply that does not even try to hold an action.
    pub(crate) fn find(reply: &str) -> Option<Result<Self>> {
        let is_json = after_thinking(reply).trim_start().starts_with('{');
        let mut first_error = None;
        for object in json_objects(reply) {
            let text = |key: &str| object.get(key)?.as_str().map(String::from);
            let action_type = text("type").or(text("action"));
            let action = match (action_type, text("name"), object.get("arguments")) {
                (Some(name), ..) if is_json || built_in(&name).is_some() => {
                    Self::named(&name, object)
                }
                // Some servers pass a tool call on as text.
                (_, Some(name), Some(arguments)) => Self::from_call(&name, &arguments.to_string()),
                _ => continue,
            };
            match action {
                Ok(action) => return Some(Ok(action)),
                Err(error) => _ = first_error.get_or_insert(error),
            }
        }
        first_error.map(Err)
    }

    /// The action for a native call to a tool: a built-in one, in lower case, or one of the user's.
    pub fn from_call(name: &str, arguments: &str) -> Result<Self> {
        let arguments = if arguments.trim().is_empty() { "{}" } else { arguments };
        let arguments = serde_json::from_str(arguments).map_err(|_| {
            quoting!(InvalidAction, "the arguments of {name:.80} are not a JSON object")
        })?;
        match built_in(name) {
            Some(_) => Self::named(name, arguments),
            None => Ok(Self::Tool { name: name.into(), arguments }),
        }
    }

    fn named(name: &str, mut object: Map<String, Value>) -> Result<Self> {
        object.insert("type".into(), name.to_ascii_uppercase().into());
        // A model that is asked to answer in JSON often leaves the quotes off its answer.
        if let Some(answer @ (Value::Object(_) | Value::Array(_))) = object.get_mut("answer") {
            *answer = format!("{answer:#}").into();
        }
        serde_json::from_value(object.into()).map_err(|cause| {
            quoting!(InvalidAction, "the action is not valid: {:.500}", cause.to_string())
        })
    }
}
