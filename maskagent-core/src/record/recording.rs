//! The format of a recording, which is a finished run without its values.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::action::Action;
use crate::error::{Result, error, quoting};
use crate::json::{check_version, from_json, versioned};

/// The keys of an action that name an element.
const TARGETS: [&str; 2] = ["target", "to"];
/// The keys of an action whose text is neither a value nor a target.
const FIXED: [&str; 6] = ["type", "keys", "direction", "name", "file", "script"];

/// What a run did, without its values. `{{email}}` stands for the data under that key.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Recording {
    /// The version of the format.
    pub version: u64,
    /// The goal, for a model that has to take over.
    pub goal: String,
    /// Where the run began, unless that address holds a value.
    pub url: Option<String>,
    /// The keys of the data that it needs.
    pub keys: Vec<String>,
    /// The actions, with a description of each element in place of its ref.
    pub steps: Vec<Value>,
    /// At its end the page marked no field as invalid, so a replay after which it does has failed.
    #[serde(default)]
    pub ends_valid: bool,
    /// What else held at its end, and must hold at the end of a replay.
    #[serde(default)]
    #[schemars(with = "Option<serde_json::Map<String, Value>>", !default)]
    pub(crate) ending: Ending,
}

/// The signs that a form was accepted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Ending {
    /// The fields that were filled in, and then left the page.
    pub gone: Vec<Locator>,
    /// Those that were still there, and empty.
    pub emptied: Vec<Locator>,
    /// The page had no password field, as it has when a session has run out.
    pub without_password: bool,
    /// The words of its title and first heading, of which a page that reports an error has few.
    pub words: Vec<String>,
}

/// Each `{{name}}` of a template, with where it stands.
pub(crate) fn names_in(template: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    template.match_indices("}}").filter_map(|(close, _)| {
        let open = template[..close].rfind("{{")?;
        let name = &template[open + 2..close];
        (!name.contains('}')).then_some((open..close + 2, name))
    })
}

/// The parts of a step that each put a `value` into a `target`.
pub(crate) fn entries_of(step: &mut Value) -> Vec<&mut Value> {
    if step["value"].is_string() {
        return vec![step];
    }
    step.get_mut("fields").and_then(Value::as_array_mut).into_iter().flatten().collect()
}

/// An element as a person would describe it, which outlasts its id and its place. An empty one
/// stands for an element that could not be described, and matches none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Locator {
    pub role: String,
    pub caption: String,
    /// A field's `name`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// The kind of value that a field asks for.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub asks: String,
    /// The text beside or above it, if others have the same caption.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub near: Option<String>,
    /// Its place from 1 among its twins, and their number, if even `near` does not tell them apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<[usize; 2]>,
}

impl Locator {
    pub(crate) fn read(value: &Value) -> Result<Self> {
        Self::deserialize(value).map_err(|_| error!(InvalidOption, "a target is not valid"))
    }
}

/// Takes a target or a text of a step, and whether it is a target.
type Visitor<'a> = dyn FnMut(&mut Value, bool) -> Result<()> + 'a;

/// Calls `visit` with each target and each text of a step.
pub(crate) fn visit_texts(step: &mut Value, visit: &mut Visitor) -> Result<()> {
    for (key, value) in step.as_object_mut().into_iter().flatten() {
        match (key.as_str(), value) {
            (key, _) if FIXED.contains(&key) => {}
            ("fields", Value::Array(fields)) => {
                fields.iter_mut().try_for_each(|field| visit_texts(field, visit))?
            }
            (key, target) if TARGETS.contains(&key) => visit(target, true)?,
            (_, value) => visit_strings(value, visit)?,
        }
    }
    Ok(())
}

fn visit_strings(value: &mut Value, visit: &mut Visitor) -> Result<()> {
    match value {
        Value::String(_) => visit(value, false),
        Value::Array(items) => items.iter_mut().try_for_each(|item| visit_strings(item, visit)),
        Value::Object(map) => map.values_mut().try_for_each(|item| visit_strings(item, visit)),
        _ => Ok(()),
    }
}

fn is_valid_step(step: &Value) -> bool {
    let mut step = step.clone();
    let with_refs = visit_texts(&mut step, &mut |value, is_target| {
        if is_target && value.is_object() {
            Locator::read(value)?;
            *value = "e1".into();
        }
        Ok(())
    });
    with_refs.is_ok()
        && serde_json::from_value(step).is_ok_and(|action: Action| action.is_replayed())
}

impl Recording {
    pub(crate) const VERSION: u64 = 1;
    pub(crate) const MAX_STEPS: usize = 1000;

    /// Reads and checks a recording. A newer or damaged one is refused.
    pub fn from_json(text: &str) -> Result<Self> {
        let json = from_json(text)
            .map_err(|cause| quoting!(InvalidOption, "the recording is damaged: {cause}"))?;
        let recording: Self = versioned(&json, "recording", Self::VERSION)?;
        recording.check()?;
        Ok(recording)
    }

    pub(crate) fn can_start_at(url: &str) -> bool {
        url.starts_with("http://") || url.starts_with("https://")
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_version(&json!({"version": self.version}), "recording", Self::VERSION)?;
        if self.steps.len() > Self::MAX_STEPS {
            return Err(error!(Limit, "a recording may have up to {} steps", Self::MAX_STEPS));
        }
        if self.url.as_ref().is_some_and(|url| !Self::can_start_at(url)) {
            return Err(error!(
                InvalidOption,
                "the recording is damaged: url is not a web address"
            ));
        }
        for (number, step) in (1usize..).zip(&self.steps) {
            if !is_valid_step(step) {
                return Err(error!(
                    InvalidOption,
                    "the recording is damaged: step {} is not valid", number
                ));
            }
        }
        Ok(())
    }
}
