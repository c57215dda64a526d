//! The schema of one step: the actions that make sense on this page, with this vault.
//!
//! It only steers decoding. Whatever the model replies is checked by the guard in the same way.

use std::sync::LazyLock;

use serde_json::{Map, Value, json};

use super::Guard;
use crate::action::Action;
use crate::detect::Purpose;
use crate::kind::{Kind, Part};
use crate::mask::Slot;
use crate::page::{Control, View};

pub(super) struct Offer<'a> {
    pub view: &'a View,
    pub guard: &'a Guard,
    /// Actions that changed nothing on the page as it is now.
    pub useless: &'a [Action],
    pub sending: Sending,
}

/// Whether a form is to be sent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sending {
    Open,
    /// Something was just entered.
    Due,
    /// The goal says not to.
    Forbidden,
}

/// An action's schema from the table, with some of its properties narrowed.
fn action(name: &str, narrowed: &[(&str, Value)]) -> Value {
    static TABLE: LazyLock<Value> = LazyLock::new(Action::schema);
    let mut all = TABLE["oneOf"].as_array().into_iter().flatten();
    let schema = all.find(|schema| schema["properties"]["type"]["const"] == name);
    let schema = schema.expect("the table has every action that is offered");
    let own = schema["properties"].as_object().into_iter().flatten();
    let is_required =
        |key: &str| schema["required"].as_array().is_some_and(|keys| keys.contains(&key.into()));
    // The type goes first, so that it is the first thing that the model decides.
    let mut properties = Map::from_iter([("type".into(), json!({"const": name}))]);
    for (key, property) in own.filter(|(key, _)| *key != "type") {
        match narrowed.iter().find(|pair| pair.0 == key) {
            Some(pair) => properties.insert(key.clone(), pair.1.clone()),
            None if is_required(key) => properties.insert(key.clone(), property.clone()),
            None => None,
        };
    }
    object(properties, |_| true)
}

fn object(properties: Map<String, Value>, required: impl Fn(&str) -> bool) -> Value {
    let required: Vec<&String> = properties.keys().filter(|key| required(key)).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

fn name_of(control: &Control) -> String {
    format!("e{}", control.r#ref)
}

fn one_of(choices: impl IntoIterator<Item = String>) -> Option<Value> {
    let choices: Vec<String> = choices.into_iter().collect();
    (!choices.is_empty()).then(|| json!({"enum": choices}))
}

impl<'a> Offer<'a> {
    fn usable(&self) -> impl Iterator<Item = &'a Control> + Clone + use<'a> {
        self.view.controls().filter(|control| !control.is("readonly") && !control.is("disabled"))
    }

    fn with_role(&self, roles: &[&str]) -> Option<Value> {
        one_of(self.usable().filter(|control| roles.contains(&control.role.as_str())).map(name_of))
    }

    /// Every action, each with the targets that suit it.
    pub(super) fn schema(&self) -> Value {
        let text = json!({"type": "string"});
        let clickable =
            self.view.controls().filter(|c| c.role != "select" && c.role != "scrollable");
        let settable = self.with_role(&["textbox", "select", "checkbox", "radio", "switch"]);
        let field = |target| {
            object(
                Map::from_iter([("target".into(), target), ("value".into(), text.clone())]),
                |_| true,
            )
        };
        let directions = json!({"enum": ["up", "down", "top", "bottom"]});
        let actions = [
            settable.map(|t| {
                action(
                    "FILL",
                    &[("fields", json!({"type": "array", "minItems": 1, "items": field(t)}))],
                )
            }),
            self.with_role(&["textbox"]).map(|target| action("TYPE", &[("target", target)])),
            self.with_role(&["select"]).map(|target| action("SELECT", &[("target", target)])),
            one_of(clickable.map(name_of)).map(|target| action("CLICK", &[("target", target)])),
            Some(action("SCROLL", &[])),
            self.with_role(&["scrollable"])
                .map(|target| action("SCROLL", &[("target", target), ("direction", directions)])),
            Some(action("NAVIGATE", &[])),
            Some(action("DONE", &[("answer", text.clone())])),
        ];
        json!({"anyOf": actions.into_iter().flatten().collect::<Vec<_>>()})
    }

    /// The user's placeholders that are of the kind that a field asks for.
    fn values_for(&self, control: &Control) -> Vec<String> {
        let vault = self.guard.redactor.vault();
        let (kinds, part): (&[Kind], _) = match &control.purpose {
            Some(Purpose::Personal(kind, part)) if *kind == Kind::USERNAME => {
                (&[Kind::USERNAME, Kind::EMAIL], *part)
            }
            Some(Purpose::Personal(kind, part)) => (std::slice::from_ref(kind), *part),
            Some(Purpose::DatePart(part)) => (&[Kind::DOB, Kind::EXPIRY], Some(*part)),
            _ => return Vec::new(),
        };
        let own = |wanted: Option<Part>| -> Vec<String> {
            let slots = vault.user_values().filter(|&slot| kinds.contains(&vault.entry(slot).kind));
            let suiting = slots.filter_map(|slot| match vault.entry(slot).role {
                role if role == wanted => Some(slot),
                None => vault
                    .parts(slot)
                    .find(|&part| Some(part) == wanted)
                    .map(|_| Slot { part: wanted, ..slot }),
                Some(_) => None,
            });
            suiting.map(|slot| vault.placeholder(slot)).collect()
        };
        let has_city = || {
            self.usable()
                .any(|c| c.purpose == Some(Purpose::Personal(Kind::ADDRESS, Some(Part::City))))
        };
        match (own(part), part, kinds[0].as_str()) {
            // Beside a field for the city, "Address" means the street.
            (_, None, "ADDRESS") if has_city() => own(Some(Part::Street)),
            (none, None, "PERSON") if none.is_empty() => own(Some(Part::First))
                .iter()
                .zip(own(Some(Part::Last)))
                .map(|(first, last)| format!("{first} {last}"))
                .collect(),
            (values, ..) => values,
        }
    }

    /// The empty fields for which the user has given a value.
    fn to_fill(&self) -> Vec<(&'a Control, Vec<String>)> {
        if self.useless.iter().any(|action| matches!(action, Action::Fill { .. })) {
            return Vec::new();
        }
        let empty = self.usable().filter(|control| control.unfilled);
        empty
            .map(|control| (control, self.values_for(control)))
            .filter(|pair| !pair.1.is_empty())
            .collect()
    }

    fn clickable(&self) -> impl Iterator<Item = &'a Control> + Clone {
        self.usable().filter(|control| {
            let is_useless = self.useless.contains(&Action::Click { target: name_of(control) });
            let is_forbidden = self.sending == Sending::Forbidden && control.is("submit");
            control.purpose.is_none()
                && control.role != "scrollable"
                && !is_useless
                && !is_forbidden
        })
    }

    fn has_form_to_send(&self) -> bool {
        self.sending == Sending::Due && self.clickable().any(|control| control.is("submit"))
    }

    pub(super) fn has_work_left(&self) -> bool {
        self.has_form_to_send() || !self.to_fill().is_empty()
    }

    /// What a small model chooses from. Each field takes only values of its own kind, a form is
    /// filled before it can be sent, and what has just changed nothing is withdrawn.
    pub(super) fn narrow_schema(&self) -> Value {
        let free_text = json!({"type": "string", "minLength": 1, "maxLength": 200});
        let to_fill = self.to_fill();
        let is_open =
            |c: &&Control| c.unfilled && !matches!(c.purpose, Some(Purpose::Personal(..)));
        let value_of = |control: &Control| match control.role.as_str() {
            "select" => one_of(control.options.iter().map(|option| option.to_string())),
            _ => Some(free_text.clone()),
        };
        if !to_fill.is_empty() {
            let known =
                to_fill.iter().map(|(control, values)| (name_of(control), json!({"enum": values})));
            let required = self.usable().filter(is_open).filter(|control| control.is("required"));
            let others =
                required.filter_map(|control| Some((name_of(control), value_of(control)?)));
            let mut fields: Map<String, Value> = others.collect();
            fields = known.chain(std::mem::take(&mut fields)).collect();
            return action("FILL", &[("fields", object(fields, |_| true))]);
        }

        // Following a link would lose what was entered.
        let unsent = self.has_form_to_send();
        let clickable = self.clickable().filter(|control| !unsent || control.role != "link");
        let mut actions: Vec<Value> = Vec::new();
        actions.extend(
            one_of(clickable.map(name_of)).map(|target| action("CLICK", &[("target", target)])),
        );
        for control in self.usable().filter(is_open) {
            let name = if control.role == "select" { "SELECT" } else { "TYPE" };
            let narrowed = |value| {
                action(name, &[("target", json!({"const": name_of(control)})), ("value", value)])
            };
            actions.extend(value_of(control).map(narrowed));
        }
        let directions = ["up", "down"].into_iter().zip(self.view.more).filter(|pair| pair.1);
        actions.extend(
            one_of(directions.map(|pair| pair.0.into()))
                .map(|to| action("SCROLL", &[("target", to)])),
        );
        actions.extend((!unsent).then(|| action("DONE", &[("answer", free_text)])));
        json!({"anyOf": actions})
    }
}
