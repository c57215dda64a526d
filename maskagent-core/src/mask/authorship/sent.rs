//! One text that the model has sent out, and how a page's text lines up with it.

use std::ops::Range;

use foldhash::HashSet;
use memchr::memmem;

use super::letters::{Letters, common_end, common_start};
use crate::kind::Kind;
use crate::mask::known::Day;
use crate::mask::{Slot, Span};

/// A value that the model repeats more often than this is not lined up at every repetition.
const MAX_ALIGNMENTS: usize = 64;
/// The vault finds a value of this many letters inside a longer word too.
const FOUND_INSIDE_WORDS: usize = 8;

/// What the model typed, put into an address, or gave to a tool.
#[derive(Clone)]
pub(super) struct Sent {
    /// As the model wrote it, with its placeholders.
    pub written: String,
    /// As it went out, with the real values.
    pub letters: Letters,
    /// The letters that came from each placeholder.
    pub values: Vec<(Range<usize>, Slot)>,
    /// The dates that the model wrote out, which a page may repeat in another format.
    pub dates: HashSet<Day>,
    /// It is one password, card or the like, of which a page must not show even the start.
    pub is_secret: bool,
    /// What the field that it went into asks for.
    pub asked_for: Option<Kind>,
    /// How many more clicks or keys may carry it to the page that echoes it. It is fresh until 0.
    pub hops: u8,
}

/// A stretch of a page's letters that is also in a sent text.
#[derive(Clone)]
pub(super) struct Run {
    pub page: Range<usize>,
    /// Where it starts in the letters of the sent text.
    pub sent_start: usize,
}

impl Run {
    /// Where some of the run's letters stand in the sent text.
    pub(super) fn in_sent(&self, letters: &Range<usize>) -> Range<usize> {
        let start = self.sent_start + letters.start - self.page.start;
        start..start + letters.len()
    }
}

impl Sent {
    pub(super) fn is_fresh(&self) -> bool {
        self.hops > 0
    }

    pub(super) fn contains(&self, letters: &[u8]) -> bool {
        memmem::find(&self.letters.bytes, letters).is_some()
    }

    /// Whether the model wrote these letters out itself, with no placeholder among them.
    pub(super) fn spells_out(&self, letters: &[u8]) -> bool {
        memmem::find_iter(&self.letters.bytes, letters).any(|at| {
            let end = at + letters.len();
            let is_words = self.letters.is_edge(at) && self.letters.is_edge(end);
            (is_words || letters.len() >= FOUND_INSIDE_WORDS)
                && self.values.iter().all(|(value, _)| value.end <= at || value.start >= end)
        })
    }

    /// Each way in which the page's letters at `value` are in this text, with as much around them
    /// as the two share in whole words. A value that came from a placeholder alone has none.
    pub(super) fn runs_around(&self, page: &Letters, value: &Range<usize>) -> Vec<Run> {
        let sent = &self.letters;
        let places = memmem::find_iter(&sent.bytes, &page.bytes[value.clone()]);
        let mut runs = Vec::new();
        for start in places.take(MAX_ALIGNMENTS) {
            let end = start + value.len();
            let splits_word = (page.is_edge(value.start) && !sent.is_edge(start))
                || (page.is_edge(value.end) && !sent.is_edge(end));
            if splits_word || self.is_from_placeholders(start..end) {
                continue;
            }
            let mut before = common_end(&sent.bytes[..start], &page.bytes[..value.start]);
            while before > 0 && !page.is_edge(value.start - before) {
                before -= 1;
            }
            let mut after = common_start(&sent.bytes[end..], &page.bytes[value.end..]);
            while after > 0 && !page.is_edge(value.end + after) {
                after -= 1;
            }
            let shared = value.start - before..value.end + after;
            runs.push(Run { page: shared, sent_start: start - before });
        }
        runs
    }

    pub(super) fn is_from_placeholders(&self, letters: Range<usize>) -> bool {
        let overlap = |value: &Range<usize>| {
            value.end.min(letters.end).saturating_sub(value.start.max(letters.start))
        };
        self.values.iter().map(|(value, _)| overlap(value)).sum::<usize>() >= letters.len()
    }

    /// The page's repetitions of this text from its start, whole or cut short by the page, that
    /// reach into a placeholder's value.
    pub(super) fn runs_into_values(&self, page: &Letters) -> Vec<Run> {
        /// After fewer of the model's letters than this, half of a value probably matches by chance.
        const LEAST_LEAD: usize = 8;
        let sent = &self.letters.bytes;
        let Some((first, _)) = self.values.first() else { return Vec::new() };
        let least = if first.start >= LEAST_LEAD {
            first.start + 1
        } else if self.is_secret {
            sent.len().min(super::LEAST_DISTINCT)
        } else {
            sent.len()
        };
        let mut runs = Vec::new();
        for start in memmem::find_iter(&page.bytes, &sent[..least]) {
            let end = start + common_start(sent, &page.bytes[start..]);
            if page.is_edge(start) && page.is_edge(end) {
                runs.push(Run { page: start..end, sent_start: 0 });
            }
        }
        runs
    }

    /// The words of each value that a page has taken apart, as a search for each word does.
    pub(super) fn scattered_words(&self, page: &Letters) -> Vec<Span> {
        /// The pieces of a shorter value, such as a date, stand on many pages by chance.
        const LEAST_LETTERS: usize = 10;
        let mut spans = Vec::new();
        for (value, slot) in self.values.iter().filter(|(value, _)| value.len() >= LEAST_LETTERS) {
            let whole = &self.letters.bytes[value.clone()];
            let wholes: Vec<usize> = memmem::find_iter(&page.bytes, whole).collect();
            let stands_apart = |word: &Range<usize>| {
                let last_whole = wholes[..wholes.partition_point(|&at| at <= word.start)].last();
                page.is_edge(word.start)
                    && page.is_edge(word.end)
                    && last_whole.is_none_or(|at| at + whole.len() < word.end)
            };
            let mut edges: Vec<usize> =
                value.clone().filter(|&at| self.letters.is_edge(at)).collect();
            edges.push(value.end);
            let places_of = |edges: &[usize]| -> Vec<Range<usize>> {
                let word = &self.letters.bytes[edges[0]..edges[1]];
                let places = memmem::find_iter(&page.bytes, word).map(|at| at..at + word.len());
                places.filter(stands_apart).collect()
            };
            let places: Vec<_> = edges.windows(2).map(places_of).collect();
            if places.len() > 1 && places.iter().all(|of_word| !of_word.is_empty()) {
                spans.extend(places.into_iter().flatten().map(|word| (page.source(word), *slot)));
            }
        }
        spans
    }

    /// Where the placeholders' values stand in the page's text, among the page's letters `within`.
    pub(super) fn values_in(&self, run: &Run, within: &Range<usize>, page: &Letters) -> Vec<Span> {
        let sent_end = run.sent_start + run.page.len();
        let on_page =
            |at: usize| at.clamp(run.sent_start, sent_end) - run.sent_start + run.page.start;
        let mut spans = Vec::new();
        for (value, slot) in &self.values {
            let letters = on_page(value.start)..on_page(value.end);
            if !letters.is_empty() && letters.start < within.end && within.start < letters.end {
                spans.push((page.source(letters), *slot));
            }
        }
        spans
    }

    /// Whether two texts could be guesses at one value: both have digits or not, and letters or not.
    pub(super) fn is_rival_of(&self, other: &Self) -> bool {
        let make = |sent: &Self| {
            let digits = sent.letters.bytes.iter().filter(|byte| byte.is_ascii_digit()).count();
            (digits > 0, digits < sent.letters.bytes.len())
        };
        make(self) == make(other)
    }
}
