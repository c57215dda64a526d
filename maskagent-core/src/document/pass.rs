//! One pass over a document: learns all its values, and then notes what to write over each.

use std::ops::Range;

use super::flat::Flat;
use crate::detect::{Finding, Key};
use crate::kind::Kind;
use crate::mask::{Origin, Redactor, Slot};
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
    pub edits: Vec<Edit>,
}

impl<'a> Pass<'a> {
    pub(super) fn new(redactor: &'a mut Redactor, style: Style) -> Self {
        Self { redactor, style, edits: Vec::new() }
    }

    pub(super) fn hide(&mut self, range: Range<usize>, slot: Slot) {
        let vault = self.redactor.vault();
        let name = match self.style {
            Style::Placeholders => vault.placeholder(slot),
            Style::Labels => format!("[{}]", vault.entry(slot).kind),
        };
        self.edits.push((range, name));
    }

    /// Hides a whole value as its key says. Returns false if the options exempt it.
    pub(super) fn hide_as(&mut self, key: &Key, value: &str, range: Range<usize>) -> bool {
        let is_flag = among(value.trim(), "true false yes no on off null none");
        let slot = (!value.trim().is_empty() && !is_flag)
            .then(|| self.redactor.learn_value(&key.kind, key.part, value, Origin::Elsewhere));
        slot.flatten().map(|slot| self.hide(range, slot)).is_some()
    }

    /// Hides what the rules find in the texts, and every value that is known by then.
    pub(super) fn scan(&mut self, flats: &[&Flat]) {
        let mut learn = |flat: &&Flat| {
            let wanted = |found: &Finding| {
                flat.sources(found.range()).next().is_some()
                    && (found.kind == Kind::EMAIL
                        || (among(found.kind.as_str(), "CARD IBAN")
                            && !flat.text[found.range()].contains([' ', '-', '.', ',']))
                        || matches!(found.rule, "pattern" | "term")
                        || !flat.is_technical(found.start))
            };
            self.redactor.learn_some(&flat.text, Origin::Elsewhere, wanted)
        };
        let learned: Vec<_> = flats.iter().map(&mut learn).collect();
        for (flat, learned) in flats.iter().zip(learned) {
            for (range, slot) in self.redactor.cover(&flat.text, learned, Origin::Elsewhere) {
                let mut sources = flat.sources(range);
                sources.next().into_iter().for_each(|first| self.hide(first, slot));
                self.edits.extend(sources.map(|rest| (rest, String::new())));
            }
            if self.style == Style::Placeholders {
                let marks = self.redactor.tokens(&flat.text).map(|token| token.mark);
                let places = marks.filter_map(|mark| flat.sources(mark..mark + 1).next());
                self.edits.extend(places.map(|place| (place.start..place.start, "!".into())));
            }
        }
        crate::order::sort(&mut self.edits, |edit| (edit.0.start, edit.0.end));
    }

    /// The source with the edits. One inside another has no effect.
    pub(super) fn apply(mut self, source: &str) -> String {
        crate::order::sort(&mut self.edits, |edit| (edit.0.start, edit.0.end));
        let (mut edited, mut copied) = (String::with_capacity(source.len()), 0);
        for (range, text) in &self.edits {
            if range.start >= copied {
                edited.extend([&source[copied..range.start], text]);
            }
            copied = copied.max(range.end);
        }
        edited + &source[copied..]
    }
}
