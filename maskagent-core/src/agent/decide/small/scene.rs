//! The controls of a view, each with a name that a small model can repeat.

use foldhash::{HashMap, HashSet};

use super::SmallMemory;
use super::values::values_for;
use crate::agent::progress::Progress;
use crate::agent::state::TurnState;
use crate::guard::Guard;
use crate::mask::{Masked, masked};
use crate::page::{Control, View};

/// How many lines an item of a list may have.
const MAX_ROW: usize = 6;
/// In words: a label up to this length may end in an abbreviation, as "Bank account no." does.
const MAX_ABBREVIATED: usize = 4;

/// A control that can be used.
pub(super) struct Spot<'a> {
    pub control: &'a Control,
    /// Its ref, as an action names it.
    pub target: String,
    pub caption: Masked,
    /// Its place among those of its role, from 1.
    place: usize,
    /// If others have the same caption: the text of the list item that it belongs to.
    pub row: Option<Masked>,
}

pub(super) struct Scene<'a> {
    pub guard: &'a Guard,
    pub view: &'a View,
    pub goal: &'a Masked,
    pub memory: &'a SmallMemory,
    pub progress: &'a Progress,
    pub spots: Vec<Spot<'a>>,
}

fn ordinal(number: usize) -> Masked {
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    masked!("{}{}", number, ending)
}

/// Tells equal labels apart by a number.
pub(super) fn number_repeats<'a>(labels: impl IntoIterator<Item = &'a mut Masked>) {
    let mut taken = HashSet::default();
    for label in labels {
        let (plain, mut number) = (label.clone(), 1_usize);
        while !taken.insert(label.to_string()) {
            number += 1;
            *label = masked!("{} {}", plain, number);
        }
    }
}

impl Spot<'_> {
    /// Whether it takes a value, rather than a click.
    pub(super) fn is_field(&self) -> bool {
        self.control.purpose.is_some() || self.control.is_toggle()
    }

    /// For the model: its caption, or else something like "2nd radio button".
    pub(super) fn label(&self) -> Masked {
        let is_markup =
            self.control.nameless && *self.caption == *self.control.name.trim_matches('"');
        // A model would take a sentence above a field for the field's value.
        let is_sentence = self.control.purpose.is_some()
            && self.caption.ends_with('.')
            && self.caption.split(' ').count() > MAX_ABBREVIATED;
        if !self.caption.is_empty() && !is_markup && !is_sentence {
            return self.caption.shortened(60);
        }
        let noun = match self.control.role {
            "textbox" => "text field",
            "select" => "list",
            "radio" => "radio button",
            role => role,
        };
        masked!("{} {}", ordinal(self.place), noun)
    }

    /// The label, and the start of its list item if that is what tells it from others.
    pub(super) fn full_label(&self) -> Masked {
        match self.row.as_ref().filter(|row| !row.is_empty()) {
            Some(row) => {
                let row = row.shortened(40).map_outside(|piece| piece.replace('"', "'"));
                masked!("{} ({})", self.label(), row)
            }
            None => self.label(),
        }
    }
}

impl<'a> Scene<'a> {
    pub(super) fn new(guard: &'a Guard, state: &'a TurnState, memory: &'a SmallMemory) -> Self {
        let (view, goal, progress) = (&state.view, &state.prompt.goal, &state.progress);
        let lines: Vec<_> = view.lines().collect();
        let (mut spots, mut places) = (Vec::new(), HashMap::<&str, usize>::default());
        let mut twins = HashMap::<String, Vec<(usize, usize)>>::default();
        let controls = lines
            .iter()
            .enumerate()
            .flat_map(|(at, line)| line.controls.iter().map(move |control| (at, control)));
        for (line, control) in controls {
            let (place, caption) = (places.entry(control.role).or_default(), control.caption());
            *place += 1;
            if control.is_usable() && !matches!(control.role, "scrollable" | "file") {
                let key = format!("{} {caption}", control.role);
                twins.entry(key).or_default().push((spots.len(), line));
                let target = control.target().into();
                spots.push(Spot { control, target, caption, place: *place, row: None });
            }
        }
        for group in twins.values() {
            let Some(height) = group.windows(2).map(|pair| pair[1].1 - pair[0].1).min() else {
                continue;
            };
            for &(spot, line) in group {
                let mut row = Masked::default();
                for line in &lines[(line + 1).saturating_sub(height.clamp(1, MAX_ROW))..=line] {
                    row.push(&line.words).say(" ");
                    for link in line.controls.iter().filter(|control| control.role == "link") {
                        row.push(&link.caption()).say(" ");
                    }
                }
                spots[spot].row = Some(row.trimmed());
            }
        }
        Self { guard, view, goal, memory, progress, spots }
    }

    /// The spots that belong with `target`: those from the button before it up to the next one.
    pub(super) fn group_of(&self, target: &str) -> &[Spot<'a>] {
        let mut groups = self.spots.split_inclusive(|spot| spot.control.role == "button");
        groups.find(|group| group.iter().any(|spot| spot.target == target)).unwrap_or_default()
    }

    /// Whether the page requires this empty field, and the user has given a value for it.
    pub(super) fn is_missing(&self, spot: &Spot) -> bool {
        let control = spot.control;
        control.is("required") && control.unfilled && !values_for(self, control).is_empty()
    }

    /// Whether it is a field that the model has yet to set or leave.
    pub(super) fn is_open(&self, spot: &Spot) -> bool {
        let is_chosen_radio = spot.control.role == "radio" && spot.control.is("checked");
        spot.is_field() && !is_chosen_radio && !self.memory.settled.contains(&spot.target)
    }
}
