use serde::Serialize;

use super::fields::Entries;
use super::lines::{Control, Line, Lines, quoted};
use super::masking::mask_page;
use super::read::{Page, REACH};
use super::render::Renderer;
use crate::mask::{Masked, Redactor};

/// A page as a model may see it: its text and controls in reading order, masked.
///
/// ```text
/// Title: "Contact"
/// URL: "https://shop.example/contact"
/// # Write to us
/// <e1 textbox "Email" value="[EMAIL_1]" required>
/// <e2 button "Send">
/// ```
#[derive(Clone, Serialize)]
pub struct View {
    text: Masked,
    #[serde(skip)]
    header: Masked,
    #[serde(skip)]
    lines: Vec<Line>,
    #[serde(skip)]
    shown: Vec<bool>,
    #[serde(skip)]
    viewport_height: f64,
    /// The script passed over something above, or below.
    #[serde(skip)]
    skipped: [bool; 2],
    /// How far the page can scroll up and down.
    #[serde(skip)]
    scroll: [f64; 2],
    /// The text leaves something out above, or below.
    #[serde(skip)]
    pub(crate) more: [bool; 2],
}

impl std::fmt::Debug for View {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("View").field("text", &self.text).finish_non_exhaustive()
    }
}

impl View {
    /// The masked text.
    pub fn text(&self) -> &Masked {
        &self.text
    }

    pub(crate) fn of(
        page: &Page,
        entries: &Entries,
        redactor: &mut Redactor,
        budget: Option<usize>,
    ) -> Self {
        let masked = mask_page(page, entries, redactor);
        let (top, attributes) = (masked[0].snapshot, &masked[0].attributes);
        let mut header = Masked::fixed("Title: ");
        header.push(&quoted(&attributes.masked(&top.title, 200, redactor)));
        header.say("\nURL: ").push(&quoted(&attributes.masked(&top.place.url, 300, redactor)));
        let renderer =
            Renderer { frames: &page.frames, masked: &masked, redactor, lines: Lines::default() };
        let mut view = Self {
            text: Masked::default(),
            header,
            lines: renderer.render(),
            shown: Vec::new(),
            viewport_height: top.viewport[1],
            skipped: [0, 1]
                .map(|side| page.snapshots.iter().any(|snapshot| snapshot.skipped[side])),
            scroll: top.scroll,
            more: [false; 2],
        };
        view.fit(budget.unwrap_or(usize::MAX));
        view
    }

    /// Whether the page has changed or moved, whatever the budgets.
    pub(crate) fn differs_from(&self, other: &Self) -> bool {
        let same = |(a, b): (&Line, &Line)| *a.text == *b.text;
        *self.header != *other.header
            || self.scroll != other.scroll
            || self.lines.len() != other.lines.len()
            || !self.lines.iter().zip(&other.lines).all(same)
    }

    /// The controls that the text shows.
    pub(crate) fn controls(&self) -> impl Iterator<Item = &Control> + Clone {
        let lines = self.lines.iter().zip(&self.shown).filter(|line| *line.1);
        lines.flat_map(|line| &line.0.controls)
    }

    /// Keeps the lines nearest the viewport that fit in `budget` bytes.
    pub(crate) fn fit(&mut self, budget: usize) {
        const ROOM_FOR_NOTES: usize = 160;
        let distance =
            |line: &Line| (-line.height).max(line.height - self.viewport_height).max(0.0);
        // People read on downwards, so what is above counts as further away.
        let weight = |line: &Line| distance(line) * if line.height < 0.0 { 3.0 } else { 1.0 };
        let mut order: Vec<usize> = (0..self.lines.len()).collect();
        order.sort_by(|&a, &b| weight(&self.lines[a]).total_cmp(&weight(&self.lines[b])));
        self.shown = vec![false; self.lines.len()];
        let mut left = budget.saturating_sub(self.header.len() + ROOM_FOR_NOTES);
        for index in order {
            let line = &self.lines[index];
            if self.skipped.contains(&true) && distance(line) > REACH {
                continue;
            }
            let Some(rest) = left.checked_sub(line.text.len() + 1) else { break };
            (left, self.shown[index]) = (rest, true);
        }

        let mut more = self.skipped;
        for (line, _) in self.lines.iter().zip(&self.shown).filter(|line| !*line.1) {
            more[usize::from(line.height >= 0.0)] = true;
        }
        self.more = more;
        self.text = self.header.clone();
        if more[0] {
            self.text.say("\n(Part of the page above is left out. SCROLL up to see it.)");
        }
        for (line, _) in self.lines.iter().zip(&self.shown).filter(|line| *line.1) {
            self.text.say("\n").push(&line.text);
        }
        if more[1] {
            self.text.say("\n(Part of the page below is left out. SCROLL down to see it.)");
        }
    }
}
