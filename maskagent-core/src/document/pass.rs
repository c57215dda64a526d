//! One pass over a document: learns all its values, and then notes what to write over each.

use std::ops::Range;

use super::flat::Flat;
use super::table::ColumnRules;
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
    /// The user lets pictures pass.
    pub keeps_pictures: bool,
    pub edits: Vec<Edit>,
    pub column_rules: ColumnRules,
    /// The names of those that have found their column.
    pub used_rules: Vec<String>,
}

fn is_within(stretches: &[Range<usize>], range: &Range<usize>) -> bool {
    let next = stretches.partition_point(|stretch| stretch.end < range.end);
    stretches.get(next).is_some_and(|stretch| stretch.start <= range.start)
}

fn is_outside(verbatim: &[Range<usize>], flat: &Flat, range: Range<usize>) -> bool {
    flat.sources(range).any(|source| !is_within(verbatim, &source))
}

/// Whether a finding is sure enough to count in a class name, a style or a path's numbers.
fn counts_in_code(found: &Finding, text: &str) -> bool {
    let is_compact = || !text[found.range()].contains([' ', '-', '.', ',']);
    found.kind == Kind::EMAIL
        || (among(found.kind.as_str(), "CARD IBAN") && is_compact())
        || matches!(found.rule, "pattern" | "term" | "picture")
}

impl<'a> Pass<'a> {
    pub(super) fn new(redactor: &'a mut Redactor, style: Style) -> Self {
        Self {
            redactor,
            style,
            origin: Origin::Elsewhere,
            verbatim: &[],
            keeps_pictures: false,
            edits: Vec::new(),
            column_rules: ColumnRules::default(),
            used_rules: Vec::new(),
        }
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

    /// Nothing here can read a picture, so it is hidden whole, unless the user excludes that kind.
    pub(super) fn hide_picture(&mut self, range: Range<usize>, written: &str) {
        if self.keeps_pictures || self.is_verbatim(&range) {
            return;
        }
        if let Some(slot) = self.redactor.learn_choice(&Kind::PICTURE, None, written, self.origin) {
            self.hide(range, slot, written);
        }
    }

    /// Hides what the rules find in the texts, and every value that is known by then. Returns where
    /// the values stand in each text.
    pub(super) fn scan(&mut self, source: &str, flats: &[&Flat]) -> Vec<Vec<Span>> {
        let learned = self.learn(flats);
        self.cover(source, flats, learned)
    }

    /// The first half of [`scan`](Self::scan).
    pub(super) fn learn(&mut self, flats: &[&Flat]) -> Vec<Vec<Span>> {
        let (verbatim, origin) = (self.verbatim, self.origin);
        let mut learned = Vec::new();
        for flat in flats {
            learned.push(self.redactor.learn_some(&flat.text, &flat.evidence, origin, |found| {
                is_outside(verbatim, flat, found.range())
                    && !(self.keeps_pictures && found.kind == Kind::PICTURE)
                    && (!flat.is_technical(found.start) || counts_in_code(found, &flat.text))
            }));
        }
        learned
    }

    /// The second half of [`scan`](Self::scan).
    pub(super) fn cover(
        &mut self,
        source: &str,
        flats: &[&Flat],
        learned: Vec<Vec<Span>>,
    ) -> Vec<Vec<Span>> {
        let (verbatim, origin) = (self.verbatim, self.origin);
        let mut all = Vec::new();
        for (flat, learned) in flats.iter().zip(learned) {
            let wanted = |range: &Range<usize>| is_outside(verbatim, flat, range.clone());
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

    /// Has each placeholder stand for exactly the bytes that it replaces, escapes included, so that
    /// restoring gives them back. Each piece of a value that is spread over cells gets its own.
    fn keep_spellings(&mut self, source: &str) {
        self.sort_edits();
        let mut edits: Vec<Edit> = Vec::with_capacity(self.edits.len());
        for (range, name) in std::mem::take(&mut self.edits) {
            match edits.last_mut() {
                Some((last, _)) if range.start < last.end + usize::from(name.is_empty()) => {
                    last.end = last.end.max(range.end);
                }
                Some((_, last_name)) if name.is_empty() => {
                    let name = last_name.clone();
                    edits.push((range, name));
                }
                _ => edits.push((range, name)),
            }
        }
        for (range, name) in edits {
            let token = self.redactor.tokens(&name).next();
            match token.and_then(|token| self.redactor.vault().resolve(&token).ok()) {
                Some((slot, value)) if *value != source[range.clone()] => {
                    self.hide(range.clone(), slot, &source[range]);
                }
                _ => self.edits.push((range, name)),
            }
        }
    }

    /// The source with its edits, in a form that restores to the same bytes.
    pub(super) fn write_reversibly(mut self, source: &str) -> String {
        self.keep_spellings(source);
        self.write(source)
    }

    /// The source with its edits. Restoring reads the source, so that is where look-alikes are escaped.
    pub(super) fn write(self, source: &str) -> String {
        let (style, mut masked) = (self.style, String::with_capacity(source.len()));
        self.apply(source.len(), |redactor, kept, edit| {
            match style {
                Style::Placeholders => masked += &redactor.render(source, kept, &[]),
                Style::Labels => masked += &source[kept],
            }
            masked += edit;
        });
        masked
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
