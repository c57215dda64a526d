//! The fields that the goal or the user's data has something for, to be filled in one step.

use serde_json::{Map, Value};

use super::Narrow;
use super::scene::{Scene, Spot};
use super::values::values_for;
use crate::action::{Action, FieldValue};
use crate::agent::ask::{choice_schema, string_schema};
use crate::agent::decide::wording::{Mention, Verb};
use crate::detect::Purpose;
use crate::mask::{Masked, masked};

/// With more empty fields than this, a goal that names none of them does not mean all.
const FEW: usize = 5;
const MAX_FIELDS: usize = 40;
const MAX_TEXT: usize = 200;

/// The values among which the model may choose for a field. Any text will do if there are none.
type Choices = Vec<Masked>;

/// A field that is to be filled.
struct Blank {
    target: String,
    label: Masked,
    choices: Choices,
    role: &'static str,
}

pub(super) struct Form {
    blanks: Vec<Blank>,
    /// It would take a value that has not been entered anywhere yet.
    pub is_pressing: bool,
    /// The user's data is never entered without the model having seen the page and the goal.
    has_data: bool,
}

/// What the goal and the page, taken together, say about the fields.
struct Intent<'a> {
    scene: &'a Scene<'a>,
    /// What the goal spells out that has not been entered yet.
    literals: Choices,
    /// Some empty field asks for a value that the user has given.
    has_given: bool,
    /// The goal wants something typed.
    types: bool,
    /// It wants every empty field filled.
    means_all: bool,
    /// It names fields by their place, as in "the second field".
    goes_by_place: bool,
}

/// "true" or "false", for a box that the goal wants the other way.
fn choices_for_box(scene: &Scene, spot: &Spot) -> Option<Choices> {
    // "Yes" is not named by "Yes, always", if that is a box too.
    let is_whole = |mention: &Mention| {
        let mut others = scene.spots.iter().flat_map(|other| scene.goal.mentions(&other.caption));
        !others.any(|other| {
            other.span.contains(&mention.span.start)
                && (other.span.len(), other.exact) > (mention.span.len(), mention.exact)
        })
    };
    let mut mentions =
        scene.mentions(spot).into_iter().filter(|mention| is_whole(mention) && !mention.negated);
    let wanted = mentions.find_map(|mention| match mention.verb? {
        (Verb::Point, _) => Some(true),
        (Verb::Untick, _) => Some(false),
        _ => None,
    })?;
    (wanted != spot.control.is("checked"))
        .then(|| vec![Masked::fixed(if wanted { "true" } else { "false" })])
}

impl<'a> Intent<'a> {
    fn of(scene: &'a Scene<'a>, open: &[&Spot]) -> Self {
        let (goal, entered) = (&scene.goal, &scene.memory.entered);
        let is_value = |literal: &&str| {
            let is_caption = |spot: &Spot| {
                spot.control.purpose.is_some() && spot.caption.eq_ignore_ascii_case(literal)
            };
            let mut options = open.iter().flat_map(|spot| &spot.control.options);
            !scene.spots.iter().any(is_caption)
                && !entered.contains(*literal)
                && !options.any(|option| option == literal)
        };
        // A name that the page shows says where to look. Any other can only be meant to go in.
        let names = goal.names().into_iter().filter(|name| !scene.shows(name));
        let literals = goal.literals().into_iter().chain(names).filter(is_value);
        let literals: Choices =
            literals.map(|literal| scene.masked_goal.excerpt(literal)).collect();

        let empty: Vec<_> = open
            .iter()
            .filter(|spot| spot.control.role == "textbox" && spot.control.unfilled)
            .collect();
        let has_given = empty.iter().any(|spot| !values_for(scene, spot.control).is_empty());
        let types = (goal.has(Verb::Enter) && entered.is_empty())
            || (!literals.is_empty() && !goal.has(Verb::Point));
        let has_only_goal = scene.guard.data.is_empty() || (!has_given && !literals.is_empty());
        let means_all = types && empty.len() <= FEW && has_only_goal;
        let goes_by_place = scene
            .spots
            .iter()
            .any(|spot| spot.control.role == "textbox" && scene.by_place(spot).is_some());
        Self { scene, literals, has_given, types, means_all, goes_by_place }
    }

    fn has_data(&self) -> bool {
        self.has_given && !self.scene.guard.data.is_empty()
    }

    /// `None` is for a control that is to be left alone.
    fn choices_for(&self, spot: &Spot) -> Option<Choices> {
        let (scene, goal, control) = (self.scene, &self.scene.goal, spot.control);
        if control.is_toggle() {
            return choices_for_box(scene, spot);
        }
        let (purpose, mut given) = (control.purpose.as_ref()?, values_for(scene, control));
        let is_named = (goal.overlap(&spot.label()) > 0 && !control.nameless)
            || goal.overlap(&spot.caption) > 0;
        let is_needed =
            control.is("required") && self.has_given && !matches!(purpose, Purpose::Personal(..));
        if control.role == "select" {
            let longest_mention = |option: &Masked| {
                let wanted = goal.mentions(option).into_iter().filter(|mention| !mention.negated);
                wanted.map(|mention| mention.span.len()).max()
            };
            let mut options = control.options.clone();
            let best = options.iter().filter_map(longest_mention).max();
            if best.is_none() && !given.is_empty() {
                return Some(given);
            }
            options.retain(|option| longest_mention(option) == best);
            let is_asked_for = is_named && (self.types || goal.has(Verb::Point));
            return (best.is_some() || is_needed || is_asked_for).then_some(options);
        }
        let has_literals = !self.literals.is_empty();
        let takes_any_text = if self.goes_by_place {
            scene.by_place(spot).is_some()
        } else if !control.unfilled {
            is_named && goal.has(Verb::Enter) && has_literals
        } else if given.is_empty() {
            is_needed || self.means_all || (is_named && (goal.has(Verb::Enter) || has_literals))
        } else {
            // Unless the goal is to fill something in, the field may be a newsletter's on the way.
            if self.has_data() && !goal.has(Verb::Enter) && !goal.has(Verb::Send) {
                given.push(Masked::default());
            }
            return Some(given);
        };
        takes_any_text.then(Vec::new)
    }
}

impl Form {
    pub(super) fn of(scene: &Scene) -> Self {
        let open: Vec<&Spot> = scene.spots.iter().filter(|spot| !scene.is_handled(spot)).collect();
        let intent = Intent::of(scene, &open);
        let mut blanks: Vec<Blank> = Vec::new();
        let wanted = open.iter().filter_map(|spot| Some((spot, intent.choices_for(spot)?)));
        for (spot, choices) in wanted.take(MAX_FIELDS) {
            let mut label = spot.label();
            if blanks.iter().any(|blank| blank.label == label) {
                label.push(&masked!(" {}", blanks.len() + 1));
            }
            let (target, role) = (spot.target.clone(), spot.control.role);
            blanks.push(Blank { target, label, choices, role });
        }
        // If the goal spells out a value for each of the other fields, the model only has to match them.
        let mut unplaced = intent.literals.clone();
        unplaced.retain(|literal| {
            !blanks.iter().any(|blank| matches!(&blank.choices[..], [only] if **only == **literal))
        });
        let free: Vec<&mut Blank> =
            blanks.iter_mut().filter(|blank| blank.choices.is_empty()).collect();
        if unplaced.len() >= free.len() {
            free.into_iter().for_each(|blank| blank.choices.clone_from(&unplaced));
        }
        let is_new = |blank: &Blank| {
            !blank.choices.iter().any(|choice| scene.memory.entered.contains(choice.as_str()))
        };
        Self { is_pressing: blanks.iter().any(is_new), has_data: intent.has_data(), blanks }
    }

    pub(super) fn refs(&self) -> impl Iterator<Item = String> {
        self.blanks.iter().map(|blank| blank.target.clone())
    }

    /// The question about the fields that leave a choice, if any does.
    pub(super) fn question(&self) -> Option<Narrow> {
        let schema_of = |blank: &Blank| {
            if blank.choices.is_empty() {
                string_schema(MAX_TEXT)
            } else {
                choice_schema(blank.choices.clone())
            }
        };
        let undecided =
            self.blanks.iter().filter(|blank| self.has_data || blank.choices.len() != 1);
        let keys: Vec<_> = undecided.map(|blank| (blank.label.clone(), schema_of(blank))).collect();
        let pattern = Masked::join(keys.iter().map(|(label, _)| masked!("\"{}\":…", label)), ",");
        let question = masked!("Which value goes into each field? Reply as {{}}.", pattern);
        (!keys.is_empty()).then_some(Narrow { question, keys })
    }

    /// The action for the model's `values`, which go by the fields' labels.
    pub(super) fn action(&self, values: &Map<String, Value>) -> Option<Action> {
        let field = |blank: &Blank| {
            let value = match (&blank.choices[..], values.get(blank.label.as_str())) {
                ([only], _) => only.to_string(),
                (_, Some(Value::String(text))) => text.trim().into(),
                (_, other) => other.filter(|value| value.is_number())?.to_string(),
            };
            (!value.is_empty()).then(|| FieldValue { target: blank.target.clone(), value })
        };
        let mut fields: Vec<FieldValue> = self.blanks.iter().filter_map(field).collect();
        match fields.len() {
            0 => None,
            // TYPE leaves the focus in the field, so that its suggestions stay open.
            1 if self.blanks.iter().all(|blank| blank.role == "textbox") => {
                fields.pop().map(|FieldValue { target, value }| Action::Type { target, value })
            }
            _ => Some(Action::Fill { fields }),
        }
    }
}
