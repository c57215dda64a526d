//! The schema of one step: the actions that make sense on this page, with the targets that suit them.
//!
//! It only steers decoding. Whatever the model replies is checked by the guard in the same way.

use crate::action::{Action, MaskedTool, action_type};
use crate::agent::progress::Progress;
use crate::mask::{Masked, MaskedJson};
use crate::page::{Control, View};

/// An object that has all of these properties, and no others.
pub(in crate::agent) fn object_schema(properties: Vec<(Masked, MaskedJson)>) -> MaskedJson {
    let required = MaskedJson::texts(properties.iter().map(|(name, _)| name.clone()));
    MaskedJson::object([
        ("type", "object".into()),
        ("properties", MaskedJson::Object(properties)),
        ("required", required),
        ("additionalProperties", MaskedJson::Flag(false)),
    ])
}

pub(in crate::agent) fn string_schema(max_length: usize) -> MaskedJson {
    MaskedJson::object([("type", "string".into()), ("maxLength", max_length.into())])
}

/// One of these texts.
pub(in crate::agent) fn choice_schema(choices: impl IntoIterator<Item = Masked>) -> MaskedJson {
    MaskedJson::object([("enum", MaskedJson::texts(choices))])
}

fn constant(key: &'static str, value: Masked) -> (Masked, MaskedJson) {
    (Masked::fixed(key), MaskedJson::object([("const", MaskedJson::Text(value))]))
}

/// The refs of the controls that suit an action, if there are any.
fn targets(view: &View, suits: impl Fn(&Control) -> bool) -> Option<MaskedJson> {
    let refs: Vec<Masked> =
        view.controls().filter(|control| suits(control)).map(Control::target).collect();
    (!refs.is_empty()).then(|| choice_schema(refs))
}

fn user_tool_schema(tool: &MaskedTool) -> MaskedJson {
    let arguments = (Masked::fixed("arguments"), tool.parameters.clone());
    object_schema(vec![
        constant("type", Masked::fixed("TOOL")),
        constant("name", tool.name.clone()),
        arguments,
    ])
}

/// An action's schema, or `None` if nothing on the page suits it.
fn action_schema(
    name: &'static str,
    action: &MaskedTool,
    view: &View,
    progress: &Progress,
) -> Option<MaskedJson> {
    // The type goes first, so that it is the first thing that the model decides.
    let keys = action.parameters.get("properties").entries().iter().cloned();
    let mut properties = MaskedJson::Object(
        [constant("type", Masked::fixed(name))].into_iter().chain(keys).collect(),
    );
    let is_usable = |control: &Control, role: &str| control.is_usable() && control.role == role;
    match name {
        "DONE" | "ASK_USER" | "KEEP_NOTES" => {}
        _ if (name == "DIALOG") != view.dialog.is_some() => return None,
        "CLICK" => {
            let was_tried = progress.tried(view);
            let is_new =
                |control: &Control| !was_tried(&Action::Click { target: control.target().into() });
            let is_clickable = |control: &Control| !matches!(control.role, "select" | "scrollable");
            properties
                .set("target", targets(view, |control| is_clickable(control) && is_new(control))?);
        }
        "TYPE" | "CLEAR" => {
            let takes_text =
                |control: &Control| is_usable(control, "textbox") || is_usable(control, "slider");
            properties.set("target", targets(view, takes_text)?)
        }
        "SELECT" => properties
            .set("target", targets(view, |control| !control.is("disabled") && control.is_list())?),
        "CHECK" => properties
            .set("target", targets(view, |control| control.is_usable() && control.is_toggle())?),
        "FILL" => {
            let takes_value = |control: &Control| {
                control.purpose.is_some() || control.is_toggle() || control.role == "combobox"
            };
            let target = targets(view, |control| control.is_usable() && takes_value(control))?;
            let value = MaskedJson::object([("type", "string".into())]);
            let field = object_schema(vec![
                (Masked::fixed("target"), target),
                (Masked::fixed("value"), value),
            ]);
            properties.set(
                "fields",
                MaskedJson::object([
                    ("type", "array".into()),
                    ("minItems", 1.into()),
                    ("items", field),
                ]),
            );
        }
        _ => {}
    }
    let mut required = vec!["type".into()];
    if let MaskedJson::List(keys) = action.parameters.get("required") {
        required.extend(keys.iter().cloned());
    }
    let mut schema = object_schema(properties.entries().to_vec());
    schema.set("required", MaskedJson::List(required));
    Some(schema)
}

pub(in crate::agent) fn step_schema(
    tools: &[MaskedTool],
    view: &View,
    progress: &Progress,
) -> MaskedJson {
    let schemas = tools.iter().filter_map(|tool| match action_type(&tool.name) {
        Some(name) => action_schema(name, tool, view, progress),
        None => Some(user_tool_schema(tool)),
    });
    MaskedJson::object([("anyOf", MaskedJson::List(schemas.collect()))])
}
