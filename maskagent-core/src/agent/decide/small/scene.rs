//! The controls of a view, each with the names by which a goal could refer to it.

use foldhash::HashMap;

use super::SmallMemory;
use crate::agent::decide::wording::{Mention, Wording, ordinal};
use crate::agent::progress::Progress;
use crate::agent::state::TurnState;
use crate::guard::Guard;
use crate::mask::{Masked, masked};
use crate::page::{Control, View};
use crate::text::fold;

/// How many lines an item of a list may have.
const MAX_ROW: usize = 6;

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
    pub masked_goal: &'a Masked,
    pub goal: Wording<'a>,
    pub memory: &'a SmallMemory,
    pub progress: &'a Progress,
    pub spots: Vec<Spot<'a>>,
}

impl Spot<'_> {
    /// What people call its role.
    fn nouns(&self) -> Vec<&'static str> {
        match self.control.role {
            "textbox" => vec!["text field", "textbox", "text box", "field", "input"],
            "select" => vec!["list", "dropdown"],
            "radio" => vec!["radio button", "option"],
            "checkbox" => vec!["checkbox", "check box"],
            role => vec![role],
        }
    }

    /// For the model: its caption, or else something like "2nd radio button".
    pub(super) fn label(&self) -> Masked {
        let is_markup =
            self.control.nameless && *self.caption == *self.control.name.trim_matches('"');
        if !self.caption.is_empty() && !is_markup {
            return self.caption.shortened(60);
        }
        masked!("{} {}", ordinal(self.place), self.nouns()[0])
    }
}

impl<'a> Scene<'a> {
    pub(super) fn new(guard: &'a Guard, state: &'a TurnState, memory: &'a SmallMemory) -> Self {
        let (view, masked_goal, progress) = (&state.view, &state.prompt.goal, &state.progress);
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
            if control.is_usable() && control.role != "scrollable" {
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
        Self { guard, view, masked_goal, goal: Wording::new(masked_goal), memory, progress, spots }
    }

    pub(super) fn is_handled(&self, spot: &Spot) -> bool {
        self.memory.handled.contains(&spot.target)
    }

    /// Whether the page has something by this name: in its title, in a caption, or at the head of a
    /// line or cell. A mention in running text is no such thing.
    pub(super) fn shows(&self, name: &str) -> bool {
        let wanted = fold(name);
        let mut cells = self.view.lines().flat_map(|line| line.words.split('|'));
        let mut names = self.spots.iter().map(|spot| &spot.caption).chain([self.view.header()]);
        cells.any(|cell| fold(cell).starts_with(&wanted))
            || names.any(|name| fold(name).contains(&wanted))
    }

    /// Where the goal names the control by its place, as in "the second field".
    pub(super) fn by_place(&self, spot: &Spot) -> Option<Mention> {
        spot.nouns()
            .iter()
            .find_map(|noun| self.goal.mentions(&format!("{} {noun}", ordinal(spot.place))).pop())
    }

    pub(super) fn mentions(&self, spot: &Spot) -> Vec<Mention> {
        let mut mentions = self.goal.mentions(&spot.caption);
        mentions.extend(self.by_place(spot));
        // A button called Close is drawn as a cross.
        if spot.caption.eq_ignore_ascii_case("close") {
            mentions.extend(self.goal.mentions("x"));
        }
        // In a list, "Mute @ann" is what people call "Mute".
        if mentions.is_empty()
            && let Some((start, _)) = spot.caption.split_once(' ')
            && self.goal.overlap(&spot.caption[start.len()..]) > 0
        {
            mentions.extend(self.goal.mentions(start).into_iter().filter(|mention| mention.quoted));
        }
        mentions
    }

    /// How well the list item of a repeated control fits the goal.
    pub(super) fn row_fit(&self, spot: &Spot) -> usize {
        spot.row.as_ref().map_or(0, |row| self.goal.overlap(row))
    }
}
