//! The schema of one step: the actions that make sense on this page, with the targets that suit them.
//!
//! It only steers decoding. Whatever the model replies is checked by the guard in the same way.

use serde_json::{Map, Value, json};

use super::progress::Progress;
use crate::action::{Action, Tool, built_in};
use crate::page::{Control, TOGGLES, View};

/// An object that has all of these properties, and no others.
pub(super) fn object(properties: impl IntoIterator<Item = (String, Value)>) -> Value {
    let properties = Map::from_iter(properties);
    let required: Vec<&String> = properties.keys().collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

impl Control {
    pub(super) fn target(&self) -> String {
        format!("e{}", self.r#ref)
    }

    pub(super) fn is_usable(&self) -> bool {
        !self.is("readonly") && !self.is("disabled")
    }

    pub(super) fn is_toggle(&self) -> bool {
        TOGGLES.contains(&self.role.as_str())
    }
}

/// An action's schema, or `None` if nothing on the page suits it.
fn narrowed(tool: &Tool, view: &View, progress: &Progress) -> Option<Value> {
    let name = |name: &str| ("type".to_owned(), json!({"const": name}));
    if built_in(&tool.name).is_none() {
        let own = [
            ("name".into(), json!({"const": tool.name})),
            ("arguments".into(), tool.parameters.clone()),
        ];
        return Some(object([name("TOOL")].into_iter().chain(own)));
    }
    let targets = |suits: &dyn Fn(&Control) -> bool| {
        let refs: Vec<String> =
            view.controls().filter(|control| suits(control)).map(Control::target).collect();
        (!refs.is_empty()).then(|| json!({"enum": refs}))
    };
    // The type goes first, so that it is the first thing that the model decides.
    let own = tool.parameters["properties"].as_object().cloned().unwrap_or_default();
    let mut schema = object([name(&tool.name.to_uppercase())].into_iter().chain(own));
    let required = tool.parameters["required"].as_array().into_iter().flatten().cloned();
    schema["required"] = ["type".into()].into_iter().chain(required).collect();
    let properties = &mut schema["properties"];
    match tool.name.as_str() {
        "done" | "ask_user" => {}
        name if (name == "dialog") != view.dialog.is_some() => return None,
        "click" => {
            let tried = progress.tried(view);
            let is_new = |control: &Control| !tried(&Action::Click { target: control.target() });
            properties["target"] =
                targets(&|c| c.role != "select" && c.role != "scrollable" && is_new(c))?;
        }
        "type" | "clear" => {
            properties["target"] = targets(&|c| c.is_usable() && c.role == "textbox")?
        }
        "select" => properties["target"] = targets(&|c| c.is_usable() && c.role == "select")?,
        "check" => properties["target"] = targets(&|c| c.is_usable() && c.is_toggle())?,
        "fill" => {
            let target = targets(&|c| c.is_usable() && (c.purpose.is_some() || c.is_toggle()))?;
            let field =
                object([("target".into(), target), ("value".into(), json!({"type": "string"}))]);
            properties["fields"] = json!({"type": "array", "minItems": 1, "items": field});
        }
        _ => {}
    }
    Some(schema)
}

pub(super) fn schema(tools: &[Tool], view: &View, progress: &Progress) -> Value {
    json!({"anyOf": tools.iter().filter_map(|tool| narrowed(tool, view, progress)).collect::<Value>()})
}
