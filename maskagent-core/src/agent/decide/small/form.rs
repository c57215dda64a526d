//! The fields that stand together, for which the model gives all values at once.

use serde_json::{Map, Value};

use super::narrow::{Answered, Narrow};
use super::scene::{Scene, Spot, number_repeats};
use super::values::values_for;
use crate::action::{Action, FieldValue};
use crate::agent::ask::{Asker, choice_schema, string_schema};
use crate::guard::User;
use crate::llm::Llm;
use crate::mask::{Masked, MaskedJson, masked};

const MAX_FIELDS: usize = 40;
const MAX_TEXT: usize = 200;

/// A key of the reply that lists boxes, and the state that those are given.
#[derive(Clone, Copy, PartialEq)]
struct BoxList {
    key: &'static str,
    state: &'static str,
}

const TICK: BoxList = BoxList { key: "select", state: "true" };
const UNTICK: BoxList = BoxList { key: "untick", state: "false" };

enum Takes {
    /// A value with this schema, under the field's label. An empty one leaves the field as it is.
    Value(MaskedJson),
    PlaceIn(BoxList),
}

struct Field {
    target: String,
    label: Masked,
    takes: Takes,
    is_textbox: bool,
}

pub(super) struct Form(Vec<Field>);

/// With `is_needed`, the model has chosen the field itself, or to send a form that requires it.
fn takes(scene: &Scene, spot: &Spot, is_needed: bool) -> Takes {
    let control = spot.control;
    if control.is_toggle() {
        return Takes::PlaceIn(if control.is("checked") { UNTICK } else { TICK });
    }
    let mut choices = values_for(scene, control);
    if control.role == "select" {
        choices.extend(control.options.iter().cloned());
    }
    if choices.is_empty() {
        let mut text = string_schema(MAX_TEXT);
        text.set("minLength", usize::from(is_needed).into());
        return Takes::Value(text);
    }
    choices.extend((!is_needed).then(Masked::default));
    Takes::Value(choice_schema(choices))
}

impl Form {
    /// The open fields near the control `chosen`, which is one of them or their button. A model that
    /// is asked about a filled field tends to overwrite it, so that is left out unless it is chosen.
    pub(super) fn around(scene: &Scene, chosen: &str) -> Self {
        let is_sent = scene.spots.iter().any(|spot| spot.target == chosen && !spot.is_field());
        let is_needed = |spot: &Spot| spot.target == chosen || (is_sent && scene.is_missing(spot));
        let is_wanted = |spot: &&Spot| {
            let is_free = spot.control.unfilled || spot.control.is_toggle();
            (scene.is_open(spot) && is_free) || is_needed(spot)
        };
        let near: Vec<&Spot> = scene.group_of(chosen).iter().filter(is_wanted).collect();
        let place = near.iter().position(|spot| spot.target == chosen).unwrap_or_default();
        let near = near.into_iter().skip(place.saturating_sub(MAX_FIELDS - 1)).take(MAX_FIELDS);
        let field = |spot: &Spot| Field {
            target: spot.target.clone(),
            label: spot.full_label(),
            takes: takes(scene, spot, is_needed(spot)),
            is_textbox: spot.control.role == "textbox",
        };
        let mut fields: Vec<Field> = near.filter(|spot| spot.is_field()).map(field).collect();
        // No field may be called like one of the lists of boxes.
        let mut reserved = [TICK, UNTICK].map(|list| Masked::fixed(list.key));
        number_repeats(reserved.iter_mut().chain(fields.iter_mut().map(|field| &mut field.label)));
        Self(fields)
    }

    pub(super) fn targets(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|field| field.target.clone())
    }

    fn question(&self) -> Narrow {
        let (mut question, mut keys, mut pattern) = (Masked::default(), Vec::new(), Vec::new());
        for field in &self.0 {
            if let Takes::Value(schema) = &field.takes {
                keys.push((field.label.clone(), schema.clone()));
                pattern.push(masked!("\"{}\":…", field.label));
            }
        }
        if !keys.is_empty() {
            question.say("Which value goes into each field? \"\" leaves a field as it is. ");
        }
        for list in [TICK, UNTICK] {
            let is_listed =
                |field: &&Field| matches!(field.takes, Takes::PlaceIn(its) if its == list);
            let boxes: Vec<Masked> =
                self.0.iter().filter(is_listed).map(|field| field.label.clone()).collect();
            if boxes.is_empty() {
                continue;
            }
            question.push(&masked!("Which boxes does the goal say to {}, if any? ", list.key));
            pattern.push(masked!("\"{}\":[…]", list.key));
            let schema = MaskedJson::object([
                ("type", "array".into()),
                ("maxItems", boxes.len().into()),
                ("items", choice_schema(boxes)),
            ]);
            keys.push((Masked::fixed(list.key), schema));
        }
        question.push(&masked!("Reply as {{}}.", Masked::join(pattern, ",")));
        Narrow::new(question, keys)
    }

    /// The action that enters the model's values, if it gives any.
    pub(super) async fn ask(
        &self,
        asker: &mut Asker<'_, impl Llm, impl User>,
    ) -> Answered<Option<Action>> {
        let reply = self.question().ask(asker, Some).await?;
        let mut fields: Vec<_> = self.0.iter().filter_map(|field| field.entry(&reply)).collect();
        let is_textbox =
            |target: &str| self.0.iter().any(|field| field.target == target && field.is_textbox);
        Ok(match &fields[..] {
            [] => None,
            // TYPE leaves the focus in the field, so that its suggestions stay open.
            [only] if is_textbox(&only.target) => {
                fields.pop().map(|FieldValue { target, value }| Action::Type { target, value })
            }
            _ => Some(Action::Fill { fields }),
        })
    }
}

impl Field {
    fn entry(&self, reply: &Map<String, Value>) -> Option<FieldValue> {
        let value: String = match &self.takes {
            Takes::PlaceIn(list) => {
                let listed = reply.get(list.key)?.as_array()?;
                listed
                    .iter()
                    .any(|label| label == self.label.as_str())
                    .then_some(list.state)?
                    .into()
            }
            Takes::Value(_) => match reply.get(self.label.as_str())? {
                Value::String(text) => text.trim().into(),
                other => other.as_number()?.to_string(),
            },
        };
        (!value.is_empty()).then(|| FieldValue { target: self.target.clone(), value })
    }
}
