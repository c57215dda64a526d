//! OpenAI and Anthropic refuse a schema that is anything but a plain object at its root.

use serde_json::{Map, Value, json};

use super::wire::items;
use crate::action::Tool;

const COMBINING: [&str; 3] = ["anyOf", "oneOf", "allOf"];

/// The tool with the properties of all its alternatives. Its description then says how they go
/// together, and the guard still checks a call against the whole schema.
pub(super) fn with_plain_root(tool: &Tool) -> Tool {
    let mut tool = tool.clone();
    let Some(root) = tool.parameters.as_object_mut() else { return tool };
    let keywords = COMBINING.into_iter().chain(["enum", "const"]);
    let removed: Map<String, Value> =
        keywords.filter_map(|key| Some((key.into(), root.shift_remove(key)?))).collect();
    if removed.is_empty() {
        return tool;
    }
    let removed = Value::from(removed);
    let mut properties =
        root.get("properties").and_then(Value::as_object).cloned().unwrap_or_default();
    gather_properties(&removed, &mut properties);
    root.insert("properties".into(), properties.into());
    tool.description = format!("{} Its arguments must also fit: {removed}", tool.description);
    tool
}

fn gather_properties(schema: &Value, properties: &mut Map<String, Value>) {
    for alternative in COMBINING.iter().flat_map(|key| items(&schema[key])) {
        for (name, own) in alternative["properties"].as_object().into_iter().flatten() {
            let known = properties.entry(name).or_insert_with(|| own.clone());
            if known != own {
                *known = json!({"anyOf": [known.take(), own]});
            }
        }
        gather_properties(alternative, properties);
    }
}

/// Puts a choice among actions under the key `action`. Returns whether the schema was such a choice.
pub(super) fn wrap_choice(schema: &mut Value) -> bool {
    if schema.get("anyOf").is_none() {
        return false;
    }
    *schema = json!({
        "type": "object",
        "properties": {"action": schema.take()},
        "required": ["action"],
        "additionalProperties": false,
    });
    true
}
