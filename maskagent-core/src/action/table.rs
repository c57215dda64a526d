//! The one table of actions. The doc comments here are also what a model is told.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value;

/// One step in a browser. A target is a ref from the view, such as `e7`, or a CSS selector.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Action {
    /// Click a button, link, checkbox or other element.
    Click {
        #[serde(deserialize_with = "target")]
        target: String,
    },
    /// Replace the content of a text field.
    Type {
        #[serde(deserialize_with = "target")]
        target: String,
        #[serde(deserialize_with = "text", alias = "text")]
        value: String,
    },
    /// Choose an option of a select.
    Select {
        #[serde(deserialize_with = "target")]
        target: String,
        #[serde(deserialize_with = "text", alias = "option")]
        value: String,
    },
    /// Set several fields, selects or checkboxes in one step.
    Fill {
        #[serde(deserialize_with = "fields")]
        fields: Vec<FieldValue>,
    },
    /// Scroll "up", "down", to the "top" or "bottom", or to an element.
    Scroll {
        #[serde(deserialize_with = "target")]
        target: String,
        /// Moves the scrolling pane that the target names.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        direction: Option<String>,
    },
    /// Open a web address in the tab.
    Navigate { url: String },
    /// Stop, because the goal is reached.
    Done {
        #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "answer")]
        answer: Option<String>,
    },
}

/// One field of [`Action::Fill`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FieldValue {
    /// A ref or a CSS selector.
    #[serde(deserialize_with = "target")]
    pub target: String,
    /// Text for a field, an option for a select, or "true" or "false" for a checkbox.
    #[serde(deserialize_with = "text")]
    pub value: String,
}

impl Action {
    /// The JSON Schema of all actions.
    pub fn schema() -> Value {
        let settings =
            schemars::generate::SchemaSettings::default().with(|s| s.inline_subschemas = true);
        settings.into_generator().into_root_schema_for::<Self>().to_value()
    }
}

// Models write numbers for strings and maps for lists, and mean the same.

fn scalar<E: de::Error>(value: Value) -> Result<String, E> {
    match value {
        Value::String(text) => Ok(text),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => Err(E::custom("a target or value must be a string")),
    }
}

fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    scalar(Value::deserialize(deserializer)?)
}

fn target<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Number(number) => Ok(format!("e{number}")),
        other => scalar(other),
    }
}

fn answer<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(match Value::deserialize(deserializer)? {
        Value::Null => None,
        Value::String(text) => Some(text),
        other => Some(other.to_string()),
    })
}

fn fields<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<FieldValue>, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Object(map) => map
            .into_iter()
            .map(|(target, value)| Ok(FieldValue { target, value: scalar(value)? }))
            .collect(),
        list @ Value::Array(_) => serde_json::from_value(list)
            .map_err(|_| de::Error::custom("each field needs a target and a value")),
        _ => Err(de::Error::custom("fields must be a list of targets with values")),
    }
}
