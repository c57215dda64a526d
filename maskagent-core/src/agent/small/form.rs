//! The fields that the goal or the user's data has something for, to be filled in one step.

use serde_json::{Map, Value, json};

use super::scene::{Scene, Spot};
use super::values::values_for;
use crate::action::{Action, FieldValue};
use crate::agent::wording::{Mention, Verb};
use crate::detect::Purpose;
use crate::mask::Masked;

/// With more empty fields than this, a goal that names none of them does not mean all.
const FEW: usize = 5;
const MAX_FIELDS: usize = 40;
const MAX_TEXT: usize = 200;

struct Blank {
    target: String,
    label: Masked,
    /// Any text will do if there are none.
    choices: Vec<String>,
    role: String,
}

#[derive(Default)]
pub(super) struct Form {
    blanks: Vec<Blank>,
    /// It would take a value that has not been entered anywhere yet.
    pub is_pressing: bool,
    /// The user's data is never entered without the model having seen the page and the goal.
    has_data: bool,
}

/// "true" or "false", for a box that the goal wants the other way.
fn tick(scene: &Scene, spot: &Spot) -> Option<Vec<String>> {
    // "Yes" is not named by "Yes, always", if that is a box too.
    let is_whole = |mention: &Mention| {
        let mut others = scene.spots.iter().flat_map(|other| scene.goal.mentions(&other.caption));
        !others.any(|other| {
            other.span.contains(&mention.span.start)
                && (other.span.len(), other.exact) > (mention.span.len(), mention.exact)
        })
    };
    let wanted =
        scene.mentions(spot).into_iter().filter(is_whole).find_map(|mention| {
            match mention.verb?.0 {
                Verb::Point => (!mention.negated).then_some(true),
                Verb::Untick => (!mention.negated).then_some(false),
                _ => None,
            }
        });
    wanted
        .filter(|&wanted| wanted != spot.control.is("checked"))
        .map(|wanted| vec![wanted.to_string()])
}

impl Form {
    pub(super) fn of(scene: &Scene) -> Self {
        let (goal, memory) = (&scene.goal, scene.memory);
        let open: Vec<&Spot> = scene.spots.iter().filter(|spot| !scene.is_handled(spot)).collect();
        let texts: Vec<&Spot> = open
            .iter()
            .copied()
            .filter(|spot| spot.control.role == "textbox" && spot.control.unfilled)
            .collect();
        let options = || open.iter().flat_map(|spot| &spot.control.options);
        let is_value = |literal: &&str| {
            let is_caption = scene.spots.iter().any(|spot| {
                spot.control.purpose.is_some() && spot.caption.eq_ignore_ascii_case(literal)
            });
            !is_caption
                && !memory.entered.contains(*literal)
                && !options().any(|option| **option == **literal)
        };
        // A name that the page shows says where to look. Any other can only be meant to go in.
        let names = goal.names().into_iter().filter(|name| !scene.shows(name));
        let literals: Vec<&str> =
            goal.literals().into_iter().chain(names).filter(is_value).collect();

        let has_given = texts.iter().any(|spot| !values_for(scene, spot.control).is_empty());
        let has_data = has_given && !scene.guard.data.is_empty();
        let is_entry = goal.has(Verb::Enter) || goal.has(Verb::Send);
        let by_place = scene
            .spots
            .iter()
            .any(|spot| spot.control.role == "textbox" && scene.by_place(spot).is_some());
        let types = (goal.has(Verb::Enter) && memory.entered.is_empty())
            || (!literals.is_empty() && !goal.has(Verb::Point));
        let means_all = types
            && texts.len() <= FEW
            && (scene.guard.data.is_empty() || !has_given && !literals.is_empty());
        let choices_for = |spot: &Spot| -> Option<Vec<String>> {
            let control = spot.control;
            if control.is_toggle() {
                return tick(scene, spot);
            }
            let purpose = control.purpose.as_ref()?;
            let given = values_for(scene, control);
            let is_named = goal.overlap(&spot.label()) > 0 && !control.nameless
                || goal.overlap(&spot.caption) > 0;
            let is_needed =
                control.is("required") && has_given && !matches!(purpose, Purpose::Personal(..));
            if control.role == "select" {
                let all = control.options.iter().map(|option| option.to_string());
                let longest = |option: &String| {
                    goal.mentions(option).iter().filter(|m| !m.negated).map(|m| m.span.len()).max()
                };
                let best = all.clone().filter_map(|option| longest(&option)).max();
                return match best {
                    Some(_) => Some(all.filter(|option| longest(option) == best).collect()),
                    None if !given.is_empty() => Some(given),
                    None => (is_needed || (is_named && (types || goal.has(Verb::Point))))
                        .then(|| all.collect()),
                };
            }
            match () {
                () if by_place => scene.by_place(spot).map(|_| Vec::new()),
                () if !control.unfilled => {
                    (is_named && goal.has(Verb::Enter) && !literals.is_empty()).then(Vec::new)
                }
                // Unless the goal is to fill something in, the field may be a newsletter's on the way.
                () if !given.is_empty() && has_data && !is_entry => {
                    Some([given, vec![String::new()]].concat())
                }
                () if !given.is_empty() => Some(given),
                () => (is_needed
                    || means_all
                    || (is_named && (goal.has(Verb::Enter) || !literals.is_empty())))
                .then(Vec::new),
            }
        };

        let mut blanks: Vec<Blank> = Vec::new();
        for (spot, choices) in
            open.iter().filter_map(|spot| Some((spot, choices_for(spot)?))).take(MAX_FIELDS)
        {
            let mut label = spot.label();
            if blanks.iter().any(|blank| blank.label == label) {
                label.harmless(format_args!(" {}", blanks.len() + 1));
            }
            blanks.push(Blank {
                target: spot.control.target(),
                label,
                choices,
                role: spot.control.role.clone(),
            });
        }
        // If the goal spells out a value for each of the other fields, the model only has to match them.
        let left = literals
            .iter()
            .filter(|literal| !blanks.iter().any(|blank| blank.choices == [**literal]));
        let left: Vec<String> = left.map(|literal| literal.to_string()).collect();
        if left.len() >= blanks.iter().filter(|blank| blank.choices.is_empty()).count() {
            blanks
                .iter_mut()
                .filter(|blank| blank.choices.is_empty())
                .for_each(|blank| blank.choices.clone_from(&left));
        }
        let is_new =
            |blank: &Blank| !blank.choices.iter().any(|choice| memory.entered.contains(choice));
        Self { is_pressing: blanks.iter().any(is_new), has_data, blanks }
    }

    pub(super) fn refs(&self) -> impl Iterator<Item = String> {
        self.blanks.iter().map(|blank| blank.target.clone())
    }

    fn undecided(&self) -> impl Iterator<Item = &Blank> {
        self.blanks.iter().filter(|blank| self.has_data || blank.choices.len() != 1)
    }

    pub(super) fn question(&self) -> Option<Masked> {
        self.undecided().next()?;
        let mut question = Masked::fixed("Which value goes into each field? Reply as {");
        for (index, blank) in self.undecided().enumerate() {
            question.say(if index == 0 { "\"" } else { ",\"" }).push(&blank.label).say("\":…");
        }
        question.say("}.");
        Some(question)
    }

    pub(super) fn properties(&self) -> Vec<(String, Value)> {
        let schema = |blank: &Blank| match &blank.choices[..] {
            [] => json!({"type": "string", "maxLength": MAX_TEXT}),
            choices => json!({"enum": choices}),
        };
        self.undecided().map(|blank| (blank.label.to_string(), schema(blank))).collect()
    }

    pub(super) fn action(&self, values: &Map<String, Value>) -> Option<Action> {
        let field = |blank: &Blank| {
            let value = match (&blank.choices[..], values.get(blank.label.as_str())) {
                ([only], _) => only.clone(),
                (_, Some(Value::String(text))) => text.trim().into(),
                (_, other) => other.filter(|value| value.is_number())?.to_string(),
            };
            (!value.is_empty()).then(|| FieldValue { target: blank.target.clone(), value })
        };
        let mut fields: Vec<FieldValue> = self.blanks.iter().filter_map(field).collect();
        // TYPE leaves the focus in the field, so that its suggestions stay open.
        match fields.len() {
            0 => None,
            1 if self.blanks.iter().all(|blank| blank.role == "textbox") => {
                fields.pop().map(|FieldValue { target, value }| Action::Type { target, value })
            }
            _ => Some(Action::Fill { fields }),
        }
    }
}
