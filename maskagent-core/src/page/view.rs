//! The masked view of a page, and how it is cut to a budget.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use serde::Serialize;

use super::lines::{Control, Layer, Line, Lines, quoted};
use super::masking::MaskedFrame;
use super::pictures::PictureText;
use super::read::{Page, REACH};
use super::render::Renderer;
use crate::mask::{Masked, Redactor, Screenshot, masked};

/// A page as a model may see it: its text and controls in reading order, masked.
///
/// ```text
/// Title: "Contact"
/// URL: "https://shop.example/contact"
/// # Write to us
/// <e1 textbox "Email" value="[EMAIL_1]" required>
/// <e2 button "Send">
/// ```
#[derive(Clone, Default, Serialize)]
pub struct View {
    text: Masked,
    pub(crate) screenshot: Option<Screenshot>,
    /// Why a screenshot of the full page does not have all of it.
    #[serde(skip)]
    pub(crate) screenshot_gap: Option<&'static str>,
    #[serde(skip)]
    title: Masked,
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
    /// A browser dialog stops the page. It is `true` if the dialog asks for text.
    #[serde(skip)]
    pub(crate) dialog: Option<bool>,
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

    /// The masked screenshot, if one was asked for and could be taken safely. Otherwise the text
    /// says that it is withheld.
    pub fn screenshot(&self) -> Option<&Screenshot> {
        self.screenshot.as_ref()
    }

    pub(super) fn withhold_screenshot(&mut self, why: &Masked) {
        self.header.say("\n(The screenshot is withheld: ").push(why).say(".)");
    }

    pub(super) fn note_unread_pictures(&mut self, why: &Masked) {
        self.header.say("\n(The pictures were not read: ").push(why).say(".)");
    }

    pub(super) fn note_pdf(&mut self, can_be_read: bool) {
        self.header.say(match can_be_read {
            true => "\n(The tab shows a PDF. READ_PDF gives its text.)",
            false => "\n(The tab shows a PDF, which cannot be read without a picture reader.)",
        });
    }

    pub(super) fn note_gap_in_screenshot(&mut self, gap: &'static str) {
        self.screenshot_gap = Some(gap);
        self.header.say("\n(The screenshot has only a part of the page: ").say(gap).say(".)");
    }

    /// For a chat that is about no page.
    pub(crate) fn of_nothing() -> Self {
        let header = Masked::fixed("(The user has shared no page.)");
        Self { text: header.clone(), header, ..Self::default() }
    }

    /// It has no text until it is [`fit`](Self::fit).
    pub(super) fn of(
        page: &Page,
        masked: &[MaskedFrame],
        pictures: Vec<PictureText>,
        url: Option<&Masked>,
        redactor: &mut Redactor,
    ) -> Self {
        let (top, attributes) = (masked[0].snapshot, &masked[0].attributes);
        let title = attributes.masked(&top.title, 200, redactor);
        let url = url.cloned().unwrap_or_else(|| attributes.masked(&top.place.url, 300, redactor));
        let header = masked!("Title: {}\nURL: {}", quoted(&title), quoted(&url));
        let renderer =
            Renderer { frames: &page.frames, masked, pictures, redactor, lines: Lines::default() };
        let skipped = [0, 1].map(|side| page.snapshots.iter().any(|frame| frame.skipped[side]));
        Self {
            title,
            header,
            lines: renderer.render(),
            viewport_height: top.viewport[1],
            skipped,
            scroll: top.scroll,
            ..Self::default()
        }
    }

    /// A page that cannot be read until its dialog is answered.
    pub(crate) fn of_dialog(message: &Masked, asks_for_text: bool) -> Self {
        let mut header = Masked::fixed("The page is stopped by a browser dialog: ");
        header.push(&quoted(&message.shortened(600))).say("\nAnswer it with DIALOG");
        header.say(if asks_for_text { ", which takes a text." } else { "." });
        Self { text: header.clone(), header, dialog: Some(asks_for_text), ..Self::default() }
    }

    /// It differs whenever the page has changed or moved, whatever the budget. Refs are left out:
    /// a page that is drawn anew and reads the same is no further on.
    pub(crate) fn fingerprint(&self) -> u64 {
        let pieces = self.lines.iter().flat_map(|line| line.text.split("<e").enumerate());
        let lines: Vec<&str> = pieces
            .map(|(at, piece)| piece.trim_start_matches(|c: char| at > 0 && c.is_ascii_digit()))
            .collect();
        FixedState::default().hash_one((self.header.as_str(), self.scroll.map(f64::to_bits), lines))
    }

    pub(crate) fn title(&self) -> &Masked {
        &self.title
    }

    /// The title and the address.
    pub(crate) fn header(&self) -> &Masked {
        &self.header
    }

    /// All lines that were read, also those that the text leaves out.
    pub(crate) fn all_lines(&self) -> &[Line] {
        &self.lines
    }

    /// Whether a frame could not be read, or reading stopped at a limit.
    pub(crate) fn is_partial(&self) -> bool {
        let is_note = |line: &Line| line.words.is_empty() && line.controls.is_empty();
        self.lines.iter().any(|line| is_note(line) && line.text.starts_with('('))
    }

    pub(crate) fn has_invalid_field(&self) -> bool {
        self.all_controls().any(|control| control.is("invalid"))
    }

    /// Whether nothing of the page was passed over.
    pub(crate) fn is_whole(&self) -> bool {
        !self.lines.is_empty() && !self.skipped.contains(&true) && !self.is_partial()
    }

    fn all_controls(&self) -> impl Iterator<Item = &Control> {
        self.lines.iter().flat_map(|line| &line.controls)
    }

    /// How many controls come before the one with the ref `target`.
    pub(crate) fn place_of(&self, target: &str) -> Option<usize> {
        let r#ref: u32 = target.strip_prefix('e')?.parse().ok()?;
        self.all_controls().position(|control| control.r#ref == r#ref)
    }

    pub(crate) fn is_filled(&self, r#ref: u32) -> bool {
        self.all_controls().any(|control| control.r#ref == r#ref && !control.unfilled)
    }

    /// The title, and the first heading.
    pub(crate) fn headline(&self) -> Masked {
        let heading = self.lines.iter().find(|line| line.text.starts_with('#'));
        masked!("{}\n{}", self.title, heading.map(|line| line.words.clone()).unwrap_or_default())
    }

    pub(crate) fn asks_for_password(&self) -> bool {
        self.all_controls().any(|control| control.tag.contains(" type=password"))
    }

    /// The lines that the text shows.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &Line> + Clone {
        self.lines.iter().zip(&self.shown).filter_map(|(line, shown)| shown.then_some(line))
    }

    /// The controls that the text shows.
    pub(crate) fn controls(&self) -> impl Iterator<Item = &Control> + Clone {
        self.lines().flat_map(|line| &line.controls)
    }

    /// Keeps the lines nearest the viewport that fit in `budget` bytes.
    pub(crate) fn fit(&mut self, budget: usize) {
        const ROOM_FOR_NOTES: usize = 160;
        let distance =
            |line: &Line| (-line.height).max(line.height - self.viewport_height).max(0.0);
        // People read on downwards, so what is above counts as further away.
        let weight = |line: &Line| distance(line) * if line.height < 0.0 { 3.0 } else { 1.0 };
        let mut order: Vec<usize> = (0..self.lines.len()).collect();
        order.retain(|&at| self.lines[at].layer != Layer::Covered);
        let rank =
            |line: &Line| (usize::from(line.layer != Layer::Front), (weight(line) * 64.0) as usize);
        crate::order::sort(&mut order, |&at| rank(&self.lines[at]));
        self.shown = vec![false; self.lines.len()];
        let mut left = budget.saturating_sub(self.header.len() + ROOM_FOR_NOTES);
        for index in order {
            let line = &self.lines[index];
            if self.skipped.contains(&true) && distance(line) > REACH {
                continue;
            }
            // A row comes with its table's headings.
            let wanted =
                [Some(index), line.headings].into_iter().flatten().filter(|&i| !self.shown[i]);
            let wanted: Vec<usize> = wanted.collect();
            let size = wanted.iter().map(|&i| self.lines[i].text.len() + 1).sum();
            match left.checked_sub(size) {
                Some(rest) => left = rest,
                // One very long line must not crowd out all that is further away.
                None if size > budget / 4 => continue,
                None => break,
            }
            wanted.into_iter().for_each(|i| self.shown[i] = true);
        }

        self.write_text();
    }

    /// Whether a dialog or menu is open.
    pub(crate) fn has_front(&self) -> bool {
        self.lines.iter().any(|line| line.layer == Layer::Front)
    }

    /// Whether an open dialog covers all of the page.
    pub(crate) fn is_covered(&self) -> bool {
        self.has_front() && self.lines.iter().all(|line| line.layer != Layer::Page)
    }

    fn write_text(&mut self) {
        let mut more = if self.is_covered() { [false; 2] } else { self.skipped };
        for (line, is_shown) in self.lines.iter().zip(&self.shown) {
            more[usize::from(line.height >= 0.0)] |= !is_shown && line.layer != Layer::Covered;
        }
        let in_layer = |layer: Layer| {
            let lines = self.lines().filter(|line| line.layer == layer);
            Masked::join(lines.map(|line| masked!("\n{}", line.text)), "")
        };
        let (front, page) = (in_layer(Layer::Front), in_layer(Layer::Page));
        self.more = more;
        self.text = masked!("{}{}", self.header, front);
        if self.lines.iter().any(|line| line.layer == Layer::Covered) {
            self.text.say("\n(What this covers is left out.)");
        }
        if more[0] {
            self.text.say("\n(Part of the page above is left out. SCROLL up to see it.)");
        }
        self.text.push(&page);
        if more[1] {
            self.text.say("\n(Part of the page below is left out. SCROLL down to see it.)");
        }
    }
}
