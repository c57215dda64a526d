//! Decides what to cover in a picture that has been read.

use std::ops::Range;

use super::doubts::{LEAST_CONFIDENCE, doubtful, numbers, range_of};
use super::layout::{Layout, PlacedWord};
use super::{Reading, Word};
use crate::kind::Kind;
use crate::mask::{Area, Canvas, Masked, Origin, Redactor, Slot, Span};
use crate::text::{among, is_word};

/// The kinds that a letter or a parcel has too. Any other marks a card or an identity document.
const EVERYDAY_KINDS: &str = "PERSON EMAIL PHONE ADDRESS USERNAME IP IBAN ACCOUNT UPI PLATE TERM VALUE \
    PASSWORD SECRET PIN OTP ACCESS_CODE";
const MAX_WORDS_ON_CARD: usize = 40;
const LEAST_LINES_BESIDE_PORTRAIT: usize = 5;
const LEAST_DIGITS_OF_CARD: usize = 15;
/// In pixels. A line that comes nearer to where a picture is cut off may go on beyond it.
const NEAR_A_CUT: f64 = 3.0;

/// What is known of a picture besides its pixels.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings {
    /// Where the left, top, right and bottom are cut off. A side that is whole is infinitely far away.
    pub cuts: Area,
    pub is_icon: bool,
}

impl Surroundings {
    pub(crate) const NONE: Self = Self {
        cuts: [f64::NEG_INFINITY, f64::NEG_INFINITY, f64::INFINITY, f64::INFINITY],
        is_icon: false,
    };

    fn cuts_off(&self, [left, top, right, bottom]: Area) -> bool {
        let [first_x, first_y, last_x, last_y] = self.cuts;
        let margins = [left - first_x, top - first_y, last_x - right, last_y - bottom];
        margins.iter().any(|&margin| margin < NEAR_A_CUT)
    }
}

/// What a picture shows, with the values in it learned.
pub(crate) struct Inscription {
    layout: Layout,
    learned: Vec<Span>,
    faces: Vec<Area>,
    codes: Vec<Area>,
    surroundings: Surroundings,
}

enum Cover {
    Value(Slot),
    Other(&'static str),
}

/// How to mask one picture.
pub(crate) struct Verdict {
    /// In the picture's own pixels.
    covers: Vec<(Area, Cover)>,
    /// It looks like a card or an identity document, and none of it is shown.
    pub is_document: bool,
    /// Its text. It is empty if there is none that was read.
    pub text: Masked,
}

/// The lines that machines read in a passport or an identity card are filled up with this sign.
pub(super) fn has_machine_zone(text: &str) -> bool {
    text.contains("<<<")
}

fn overlaps(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

/// An area that is larger on each side by a share of its width, and of its height.
fn grown([left, top, right, bottom]: Area, across: f64, down: f64) -> Area {
    let (x, y) = ((right - left) * across, (bottom - top) * down);
    [left - x, top - y, right + x, bottom + y]
}

/// The ends of the bars of a code that is not level reach past where an engine has scanned it.
fn around_code([left, top, right, bottom]: Area) -> Area {
    let margin = 0.08 * (right - left).max(bottom - top);
    [left - margin, top - margin, right + margin, bottom + margin]
}

/// An engine often takes a round or square thing for one character, which could be no value anyway.
/// Two characters of any script are wider.
fn is_mistaken_shape(line: &[Word], is_icon: bool) -> bool {
    let [word] = line else { return false };
    let [left, top, right, bottom] = word.area;
    let shapes = if is_icon { 0.0..2.0 } else { 0.7..1.4 };
    word.text.trim().chars().count() <= 1
        && (is_icon || word.confidence < LEAST_CONFIDENCE)
        && shapes.contains(&((right - left) / (bottom - top)))
}

impl Inscription {
    /// Puts the picture's values in the vault. All of a page's pictures are learned before any is judged.
    pub(crate) fn learn(
        mut reading: Reading,
        surroundings: Surroundings,
        redactor: &mut Redactor,
        origin: Origin,
    ) -> Self {
        reading.lines.retain(|line| !is_mistaken_shape(line, surroundings.is_icon));
        let layout = Layout::of(&reading.lines);
        let learned = redactor.learn(&layout.text, origin);
        Self { layout, learned, faces: reading.faces, codes: reading.codes, surroundings }
    }

    pub(crate) fn judge(mut self, redactor: &mut Redactor, origin: Origin) -> Verdict {
        let spans = redactor.cover(&self.layout.text, std::mem::take(&mut self.learned), origin);
        let withheld = self.withheld(&spans, redactor);
        let mut covers = Vec::new();
        for range in &withheld {
            self.cover_words(range, || Cover::Other(""), &mut covers);
        }
        for (range, slot) in &spans {
            self.cover_words(range, || Cover::Value(*slot), &mut covers);
        }
        // An engine marks a face from the brows to the chin, and hair and ears tell as much.
        covers
            .extend(self.faces.iter().map(|&face| (grown(face, 0.2, 0.35), Cover::Other("face"))));
        covers.extend(self.codes.iter().map(|&code| (around_code(code), Cover::Other("code"))));
        let is_document = self.is_document(&spans, redactor);
        Verdict { covers, is_document, text: self.masked_text(&spans, &withheld, redactor) }
    }

    /// The stretches of the text that are shown neither as they are nor as placeholders, in order.
    fn withheld(&self, spans: &[Span], redactor: &Redactor) -> Vec<Range<usize>> {
        let is_masked = |range: &Range<usize>| {
            let mut letters =
                self.layout.text[range.clone()].char_indices().filter(|(_, c)| is_word(*c));
            let is_in_span = |at| spans.iter().any(|(span, _)| span.contains(&(range.start + at)));
            spans.iter().any(|(span, _)| overlaps(span, range))
                && letters.all(|(at, _)| is_in_span(at))
        };
        let mut ranges = doubtful(&self.layout, redactor, is_masked);
        let is_cut = |word: &PlacedWord| self.surroundings.cuts_off(word.area);
        let cut_lines = self.layout.lines.iter().filter(|line| line.iter().any(is_cut));
        ranges.extend(cut_lines.map(|line| range_of(line)));
        crate::order::sort(&mut ranges, |range| (range.start, 0));
        ranges
    }

    /// In a line that is not level, one box around all the words would reach into other lines. So
    /// each word has its own, and a band through all of them has the label.
    fn cover_words(
        &self,
        range: &Range<usize>,
        label: impl Fn() -> Cover,
        covers: &mut Vec<(Area, Cover)>,
    ) {
        for line in &self.layout.lines {
            let words = line.iter().filter(|word| overlaps(&word.range, range));
            let areas: Vec<Area> = words.map(|word| word.area).collect();
            let band = areas
                .iter()
                .copied()
                .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1]), a[2].max(b[2]), a[3].min(b[3])]);
            covers.extend(areas.into_iter().map(|area| (area, Cover::Other(""))));
            covers.extend(band.map(|band| (band, label())));
        }
    }

    /// On these, a signature, a number without a label or a second portrait is personal too.
    fn is_document(&self, spans: &[Span], redactor: &Redactor) -> bool {
        let marks_card = |(_, slot): &Span| {
            let kind: &Kind = &redactor.vault().entry(*slot).kind;
            !among(kind.as_str(), EVERYDAY_KINDS)
        };
        let has_card_number =
            numbers(&self.layout).iter().any(|(_, digits)| *digits >= LEAST_DIGITS_OF_CARD);
        let is_brief = self.layout.text.split_whitespace().count() <= MAX_WORDS_ON_CARD;
        let has_portrait =
            !self.faces.is_empty() && self.layout.lines.len() >= LEAST_LINES_BESIDE_PORTRAIT;
        has_machine_zone(&self.layout.text)
            || (is_brief && (has_portrait || has_card_number || spans.iter().any(marks_card)))
    }

    fn masked_text(
        &self,
        spans: &[Span],
        withheld: &[Range<usize>],
        redactor: &Redactor,
    ) -> Masked {
        let text = &self.layout.text;
        let (mut masked, mut copied, mut has_words) = (Masked::default(), 0, false);
        let end = text.len()..text.len();
        for range in withheld.iter().chain([&end]) {
            if range.start >= copied {
                let shown = redactor.render(text, copied..range.start, spans);
                has_words |= shown.contains(is_word);
                masked.push(&shown).say(if range.is_empty() { "" } else { "(unread)" });
            }
            copied = copied.max(range.end);
        }
        if has_words { masked } else { Masked::default() }
    }
}

impl Verdict {
    /// Covers the picture that lies at `area` of the canvas, and returns where to write which label.
    pub(crate) fn paint(
        &self,
        canvas: &mut Canvas,
        area: Area,
        label_of: impl Fn(Slot) -> String,
    ) -> Vec<(Area, String)> {
        let [left, top, right, bottom] = area;
        let mut labels = Vec::new();
        for ([from_x, from_y, to_x, to_y], cover) in &self.covers {
            let placed = [
                (left + from_x).max(left),
                (top + from_y).max(top),
                (left + to_x).min(right),
                (top + to_y).min(bottom),
            ];
            canvas.cover(placed, &[]);
            labels.push(match cover {
                Cover::Value(slot) => (placed, label_of(*slot)),
                Cover::Other(label) => (placed, (*label).into()),
            });
        }
        labels
    }
}
