//! One pass over a document: learns all its values, and then notes what to write over each.

use std::ops::Range;

use super::flat::Flat;
use crate::detect::{Finding, Key};
use crate::kind::Kind;
use crate::mask::{Origin, Redactor, Slot, Span};
use crate::text::among;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Placeholders,
    Labels,
}

/// A range of the source, and what takes its place.
pub(super) type Edit = (Range<usize>, String);

pub(super) struct Pass<'a> {
    pub redactor: &'a mut Redactor,
    pub style: Style,
    pub origin: Origin<'a>,
    /// The stretches of the source that the model wrote, in order. Nothing in them is masked.
    pub verbatim: &'a [Range<usize>],
    pub edits: Vec<Edit>,
}

fn is_within(stretches: &[Range<usize>], range: &Range<usize>) -> bool {
    let next = stretches.partition_point(|stretch| stretch.end < range.end);
    stretches.get(next).is_some_and(|stretch| stretch.start <= range.start)
}

/// Whether a finding is sure enough to count in a class name, a style or a path's numbers.
fn counts_in_code(found: &Finding, text: &str) -> bool {
    let is_compact = || !text[found.range()].contains([' ', '-', '.', ',']);
    found.kind == Kind::EMAIL
        || (among(found.kind.as_str(), "CARD IBAN") && is_compact())
        || matches!(found.rule, "pattern" | "term")
}

impl<'a> Pass<'a> {
    pub(super) fn new(redactor: &'a mut Redactor, style: Style) -> Self {
        Self { redactor, style, origin: Origin::Elsewhere, verbatim: &[], edits: Vec::new() }
    }

    pub(super) fn is_verbatim(&self, range: &Range<usize>) -> bool {
        is_within(self.verbatim, range)
    }

    /// Writes over a range, which spells the value behind `slot` as `written`.
    pub(super) fn hide(&mut self, range: Range<usize>, slot: Slot, written: &str) {
        let name = match self.style {
            Style::Placeholders => {
                let slot = self.redactor.respell(slot, written);
                self.redactor.vault().placeholder(slot)
            }
            Style::Labels => format!("[{}]", self.redactor.vault().entry(slot).kind),
        };
        self.edits.push((range, name));
    }

    /// Hides a whole value as its key says. Returns false if it is left to the rules for any text.
    pub(super) fn hide_as(&mut self, key: &Key, value: &str, range: Range<usize>) -> bool {
        let is_flag = among(value.trim(), "true false yes no on off null none");
        if value.trim().is_empty() || is_flag || self.is_verbatim(&range) {
            return false;
        }
        let kind = &key.kind;
        if self.redactor.authorship.judge_field(kind.as_str(), value, Some(kind)).is_some() {
            return false;
        }
        let Some(slot) = self.redactor.learn_value(kind, key.part, value, self.origin) else {
            return false;
        };
        self.hide(range, slot, value);
        true
    }

    /// Hides what the rules find in the texts, and every value that is known by then. Returns where
    /// the values stand in each text.
    pub(super) fn scan(&mut self, source: &str, flats: &[&Flat]) -> Vec<Vec<Span>> {
        let (verbatim, origin) = (self.verbatim, self.origin);
        let is_outside = |flat: &Flat, range: Range<usize>| {
            flat.sources(range).any(|source| !is_within(verbatim, &source))
        };
        let mut learned = Vec::new();
        for flat in flats {
            learned.push(self.redactor.learn_some(&flat.text, &flat.evidence, origin, |found| {
                is_outside(flat, found.range())
                    && (!flat.is_technical(found.start) || counts_in_code(found, &flat.text))
            }));
        }
        let mut all = Vec::new();
        for (flat, learned) in flats.iter().zip(learned) {
            let wanted = |range: &Range<usize>| is_outside(flat, range.clone());
            let spans = self.redactor.cover_some(&flat.text, learned, origin, wanted);
            for (range, slot) in &spans {
                self.hide_span(source, flat, range.clone(), *slot);
            }
            all.push(spans);
        }
        self.sort_edits();
        all
    }

    /// A value that runs over several blocks or lines has a placeholder in each, so that it restores
    /// into the same ones. A label needs to stand only where the value begins.
    fn hide_span(&mut self, source: &str, flat: &Flat, range: Range<usize>, slot: Slot) {
        let pieces = match self.style {
            Style::Placeholders => flat.unbroken_pieces(range),
            Style::Labels => vec![range],
        };
        for piece in pieces {
            let mut sources = flat.sources(piece.clone());
            if let Some(first) = sources.next() {
                self.hide(first, slot, &flat.with_source_spaces(piece, source));
            }
            self.edits.extend(sources.map(|rest| (rest, String::new())));
        }
    }

    /// Of edits that start together, an insertion comes first, and then the longest.
    pub(super) fn sort_edits(&mut self) {
        crate::order::sort(&mut self.edits, |(range, _)| {
            (range.start, if range.is_empty() { 0 } else { usize::MAX - range.end })
        });
    }

    /// Calls `write` with each stretch of the source that stays, and with what follows it in place of
    /// a value. An edit inside another has no effect.
    pub(super) fn apply(
        mut self,
        len: usize,
        mut write: impl FnMut(&Redactor, Range<usize>, &str),
    ) {
        self.sort_edits();
        let mut copied = 0;
        for (range, text) in &self.edits {
            if range.start >= copied {
                write(self.redactor, copied..range.start, text);
            }
            copied = copied.max(range.end);
        }
        write(self.redactor, copied..len, "");
    }
}
