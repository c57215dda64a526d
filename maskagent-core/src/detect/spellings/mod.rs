//! Finds known strings whatever their case, accents or separators.
//!
//! Strings are added one at a time while a text is masked, which rules out an automaton that must
//! be rebuilt. Text and strings are reduced to their folded letters and digits, and looked up by
//! hash, so the time per byte does not grow with the number of strings.

mod fit;
mod folded;
mod sieve;

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use zeroize::Zeroizing;

pub(crate) use self::fit::Fit;
use self::fit::{Needle, core, longest_gap, spelled_len};
use self::folded::Folded;
use self::sieve::{Sieve, word_at};
use crate::text::{Plain, char_at, fold_onto, is_edge};

/// A key at least this long is looked for everywhere; a shorter one only where a word starts.
const HEAD: usize = 8;

/// A needle, whose texts stand one after the other among the [`Spellings::texts`].
#[derive(Clone)]
struct Stored<T> {
    written: Range<usize>,
    key_end: usize,
    gap: usize,
    fit: Fit,
    /// The next needle whose key has the same hash.
    next: Option<u32>,
    payload: T,
}

/// The lengths of the keys that have one head.
#[derive(Clone, Default)]
struct Lengths {
    /// One bit for each below 64.
    usual: u64,
    /// The others, longest first.
    great: Vec<usize>,
}

impl Lengths {
    fn add(&mut self, len: usize) {
        if len < 64 {
            self.usual |= 1 << len;
        } else if let Err(place) = self.great.binary_search_by(|other| len.cmp(other)) {
            self.great.insert(place, len);
        }
    }

    fn longest_first(&self) -> impl Iterator<Item = usize> {
        self.great.iter().copied().chain(highest_first(self.usual))
    }
}

fn highest_first(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let highest = bits.checked_ilog2()?;
        bits ^= 1 << highest;
        Some(highest as usize)
    })
}

#[derive(Clone)]
pub(crate) struct Spellings<T> {
    needles: Vec<Stored<T>>,
    texts: Zeroizing<String>,
    /// By the hash of a key, the first and the last of its needles.
    by_key: HashMap<u64, (u32, u32)>,
    /// By the hash of a long key's head.
    lengths: HashMap<u64, Lengths>,
    sieve: Sieve,
    /// Strings with too few letters to be told by them, such as `!@#$%`.
    literal: Vec<usize>,
}

impl<T> Default for Spellings<T> {
    fn default() -> Self {
        Self {
            needles: Vec::new(),
            texts: Zeroizing::default(),
            by_key: HashMap::default(),
            lengths: HashMap::default(),
            sieve: Sieve::default(),
            literal: Vec::new(),
        }
    }
}

#[inline]
fn hash(key: &[u8]) -> u64 {
    FixedState::default().hash_one(key)
}

#[inline]
fn hash_of_head(letters: &[u8], at: usize) -> u64 {
    FixedState::default().hash_one(word_at(letters, at))
}

impl Needle<'_> {
    fn is_told_by_letters(&self) -> bool {
        let is_mostly_symbols = self.key.len() < 4 && self.written.len() >= self.key.len() + 2;
        self.key.len() >= 2 && !is_mostly_symbols
    }
}

impl<T> Stored<T> {
    fn needle<'a>(&self, texts: &'a str) -> Needle<'a> {
        let (written, key) = (&texts[self.written.clone()], &texts[self.written.end..self.key_end]);
        Needle { written, key, gap: self.gap, fit: self.fit }
    }
}

impl<T> Spellings<T> {
    pub(crate) fn is_empty(&self) -> bool {
        self.needles.is_empty()
    }

    pub(crate) fn add(&mut self, value: &str, fit: Fit, payload: T) {
        let plain = Plain::new(value);
        let written = plain.as_str().trim();
        if written.is_empty() {
            return;
        }
        // No letter grows to more than three times its size when folded.
        self.make_room(4 * written.len());
        let place = self.texts.len()..self.texts.len() + written.len();
        self.texts.push_str(written);
        fold_onto(&mut self.texts, written);
        let (key_end, gap) = (self.texts.len(), longest_gap(core(written)));
        self.needles.push(Stored { written: place, key_end, gap, fit, next: None, payload });
        self.enlist(self.needles.len() - 1);
    }

    fn make_room(&mut self, bytes: usize) {
        if self.texts.capacity() - self.texts.len() < bytes {
            // Growing in place could leave a copy behind that is not wiped.
            let mut texts = String::with_capacity((2 * self.texts.len() + bytes).max(1024));
            texts.push_str(&self.texts);
            self.texts = Zeroizing::new(texts);
        }
        if self.needles.len() == self.sieve.capacity() {
            let capacity = (4 * self.needles.len()).max(128);
            let more = capacity.min(1024);
            self.needles.reserve(more);
            self.by_key.reserve(more);
            self.sieve = Sieve::for_keys(capacity);
            let needles = self.needles.iter().map(|stored| stored.needle(&self.texts));
            for needle in needles.filter(Needle::is_told_by_letters) {
                self.sieve.add(needle.key.as_bytes());
            }
        }
    }

    fn enlist(&mut self, index: usize) {
        let needle = self.needles[index].needle(&self.texts);
        if !needle.is_told_by_letters() {
            return self.literal.push(index);
        }
        let (key, index) = (needle.key.as_bytes(), index as u32);
        self.sieve.add(key);
        if key.len() >= HEAD {
            self.lengths.entry(hash_of_head(key, 0)).or_default().add(key.len());
        }
        match self.by_key.entry(hash(key)) {
            Entry::Vacant(place) => _ = place.insert((index, index)),
            Entry::Occupied(mut chain) => {
                let last = std::mem::replace(&mut chain.get_mut().1, index);
                self.needles[last as usize].next = Some(index);
            }
        }
    }

    /// Calls `found` for each match in plain text, longest first at each position, until it takes
    /// one by returning true.
    pub(crate) fn find(&self, text: &str, mut found: impl FnMut(Range<usize>, &T) -> bool) {
        self.find_literal(text, &mut found);
        if self.by_key.is_empty() {
            return;
        }
        let folded = Folded::new(text);
        let mut offer = |key: Range<usize>| self.offer(text, &folded, key, &mut found);
        let mut taken = self.sieve.long_starts(folded.letters());
        taken.retain(|&at| {
            let lengths = self.lengths.get(&hash_of_head(folded.letters(), at));
            lengths.is_some_and(|lengths| lengths.longest_first().any(|len| offer(at..at + len)))
        });
        let mut taken = taken.into_iter().peekable();
        for (at, lengths) in self.sieve.short_starts(&folded) {
            while taken.next_if(|&start| start < at).is_some() {}
            if taken.peek() != Some(&at) {
                let mut ends = highest_first(lengths.into()).map(|len| at + len);
                ends.any(|end| folded.may_be_edge(end) && offer(at..end));
            }
        }
    }

    fn find_literal(&self, text: &str, found: &mut dyn FnMut(Range<usize>, &T) -> bool) {
        for stored in self.literal.iter().map(|&index| &self.needles[index]) {
            let written = stored.needle(&self.texts).written;
            let first = written.chars().next().unwrap_or_default();
            for (start, _) in text.match_indices(first) {
                let range = start..start + spelled_len(written.chars(), text[start..].chars());
                let is_whole = || is_edge(text, start) && is_edge(text, range.end);
                if !range.is_empty() && (written.len() > 3 || is_whole()) {
                    found(range, &stored.payload);
                }
            }
        }
    }

    /// Offers `found` each needle that has this stretch of the folded text as its key, and fits.
    /// Returns whether it took one.
    fn offer(
        &self,
        text: &str,
        folded: &Folded,
        stretch: Range<usize>,
        found: &mut dyn FnMut(Range<usize>, &T) -> bool,
    ) -> bool {
        let Some(key) = folded.letters().get(stretch.clone()) else { return false };
        let Some(&(first, _)) = self.by_key.get(&hash(key)) else { return false };
        let (start, last) = (folded.origin(stretch.start), folded.origin(stretch.end - 1));
        let end = last + char_at(text, last).map_or(0, char::len_utf8);
        let chain = std::iter::successors(Some(first), |&index| self.needles[index as usize].next);
        chain.map(|index| &self.needles[index as usize]).any(|stored| {
            let needle = stored.needle(&self.texts);
            needle.key.as_bytes() == key
                && needle
                    .fitted(text, start..end)
                    .is_some_and(|range| found(range, &stored.payload))
        })
    }
}
