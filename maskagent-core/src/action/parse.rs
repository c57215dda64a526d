//! Finds the action in whatever a model wrote.

use serde_json::{Map, Value};

use super::Action;
use crate::error::{Result, error};

/// How many braces are tried as the start of JSON, so that a reply full of them stays cheap.
const MAX_STARTS: usize = 64;

/// The JSON objects in a reply, which may wrap them in prose or code fences.
pub(crate) fn json_objects(reply: &str) -> impl Iterator<Item = Map<String, Value>> {
    // Drafts inside the model's reasoning are not its answer.
    let reply = reply.rsplit_once("</think>").map_or(reply, |(_, answer)| answer);
    reply.match_indices('{').take(MAX_STARTS).filter_map(|(at, _)| {
        serde_json::Deserializer::from_str(&reply[at..]).into_iter().next()?.ok()
    })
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
        let mut first_error = None;
        for mut object in json_objects(reply) {
            let name = ["type", "action"].iter().find_map(|key| object.get(*key)?.as_str());
            let Some(name) = name.map(str::to_ascii_uppercase) else { continue };
            object.insert("type".into(), name.into());
            match serde_json::from_value(object.into()) {
                Ok(action) => return Ok(action),
                Err(cause) => _ = first_error.get_or_insert(cause),
            }
        }
        Err(match first_error {
            Some(cause) => {
                error!(InvalidAction, "the action is not valid: {:.300}", cause.to_string())
            }
            None => error!(
                InvalidAction,
                "no action found: reply with one JSON object that has a \"type\""
            ),
        })
    }
}
