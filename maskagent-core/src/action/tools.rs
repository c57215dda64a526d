//! Actions as tools, and the user's own tools.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Action, Shape};
use crate::error::{Result, quoting};
use crate::mask::{Masked, MaskedJson, Redactor};

/// Something that a model can call.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tool {
    /// Up to 64 ASCII letters, digits, `_` and `-`.
    pub name: String,
    /// What it does, for the model.
    #[serde(default)]
    pub description: String,
    /// The JSON Schema of its arguments, which is an object's.
    #[serde(default = "no_parameters")]
    pub parameters: Value,
}

/// An action or a tool as a model may see it.
#[derive(Clone)]
pub(crate) struct MaskedTool {
    pub name: Masked,
    pub description: Masked,
    pub parameters: MaskedJson,
}

impl MaskedTool {
    pub(crate) fn of_action(action: &'static Tool) -> Self {
        Self {
            name: Masked::fixed(&action.name),
            description: Masked::fixed(&action.description),
            parameters: MaskedJson::fixed(&action.parameters),
        }
    }

    /// As it is sent: with the values masked that became known after it was made.
    pub(crate) fn rescanned(&self, redactor: &mut Redactor) -> Tool {
        Tool {
            name: redactor.rescan(&self.name).into(),
            description: redactor.rescan(&self.description).into(),
            parameters: self.parameters.rescanned(redactor),
        }
    }
}

/// An action's name in capitals, as its `type` has it.
pub(crate) fn action_type(name: &str) -> Option<&'static str> {
    static TYPES: LazyLock<Vec<String>> =
        LazyLock::new(|| BUILT_IN.iter().map(|action| action.name.to_uppercase()).collect());
    TYPES.iter().map(String::as_str).find(|known| known.eq_ignore_ascii_case(name))
}

fn no_parameters() -> Value {
    json!({"type": "object", "properties": {}})
}

/// The table of actions, each under its name in lower case.
pub(crate) static BUILT_IN: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    let tool = |action: &Value| {
        let mut properties = action["properties"].as_object().cloned().unwrap_or_default();
        let name = properties.shift_remove("type").unwrap_or_default();
        properties.values_mut().for_each(simplify);
        let required = action["required"].as_array().into_iter().flatten();
        let required: Vec<_> = required.filter(|key| *key != "type").collect();
        Tool {
            name: name["const"].as_str().unwrap_or_default().to_ascii_lowercase(),
            description: action["description"].as_str().unwrap_or_default().into(),
            parameters: json!({"type": "object", "properties": properties, "required": required}),
        }
    };
    Action::schema()["oneOf"].as_array().into_iter().flatten().map(tool).collect()
});

/// Not every server reads a list of types, or Rust's number formats.
fn simplify(property: &mut Value) {
    let Some(property) = property.as_object_mut() else { return };
    property.retain(|key, _| !matches!(key.as_str(), "format" | "minimum" | "default"));
    if let Some(first) = property.get("type").and_then(|types| types.get(0)).cloned() {
        property.insert("type".into(), first);
    }
    if let Some(Value::Array(choices)) = property.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
        property.shift_remove("description");
    }
}

pub(crate) fn built_in(name: &str) -> Option<&'static Tool> {
    BUILT_IN.iter().find(|tool| tool.name.eq_ignore_ascii_case(name))
}

pub(crate) fn is_tool_name(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

impl Tool {
    /// Checks a tool of the user's, and returns the shape of its arguments.
    pub(crate) fn check(&self) -> Result<Shape> {
        let name = &self.name;
        if !is_tool_name(name) {
            return Err(quoting!(
                InvalidOption,
                "{name:?} cannot name a tool: use up to 64 ASCII letters, digits, _ and -"
            ));
        } else if built_in(name).is_some() {
            return Err(quoting!(
                InvalidOption,
                "the tool {name} has the name of a built-in action: rename it"
            ));
        } else if self.parameters["type"] != "object" {
            return Err(quoting!(
                InvalidOption,
                "the parameters of the tool {name} must be the JSON Schema of an object"
            ));
        }
        Shape::new(&self.parameters)
    }
}
