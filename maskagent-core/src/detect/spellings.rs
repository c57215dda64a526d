//! Finds known strings whatever their case, accents or separators.
//!
//! Strings are added one at a time while a text is masked, which rules out an automaton that must
//! be rebuilt. Text and strings are reduced to their folded letters and digits, and looked up by
//! hash, so the time per byte does not grow with the number of strings.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use zeroize::Zeroizing;

use crate::text::{Plain, among, char_at, fold, fold_char, is_edge, is_word, run_end};

/// A key at least this long is looked for everywhere; a shorter one only where a word starts.
const HEAD: usize = 8;

/// How closely the text must follow a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fit {
    /// With any separators, and inside other words if it is long.
    Loose,
    /// As whole words.
    Words,
    /// As a whole word with a capital, for a name that is also an ordinary word.
    ProperNoun,
    /// As whole words, with the same separators: `10.2.4.1` is not `10241`.
    Exact,
    /// Like `Exact`, and with no further name beside it: "Keller, Ann" is not in "Bob Keller, Ann Lee".
    Alone,
    /// As a whole word after an `@`, for a handle that is too short to be told without it.
    Handle,
}

#[derive(Clone)]
struct Needle<T> {
    written: Zeroizing<String>,
    key: Zeroizing<String>,
    /// The longest run of separators that it has.
    gap: usize,
    fit: Fit,
    payload: T,
}

#[derive(Clone)]
pub(crate) struct Spellings<T> {
    needles: Vec<Needle<T>>,
    by_key: HashMap<u64, Vec<usize>>,
    /// The key lengths, longest first, for each hash of a key's first bytes.
    lengths: HashMap<u64, Vec<usize>>,
    /// One bit for each of those hashes, to turn most positions away at once.
    filter: Vec<u64>,
    /// Strings with too few letters to be told by them, such as `!@#$%`.
    literal: Vec<usize>,
}

impl<T> Default for Spellings<T> {
    fn default() -> Self {
        Self {
            needles: Vec::new(),
            by_key: HashMap::default(),
            lengths: HashMap::default(),
            filter: vec![0; 64],
            literal: Vec::new(),
        }
    }
}

fn hash(key: &[u8]) -> u64 {
    FixedState::default().hash_one(key)
}

/// The hash of the first eight bytes of a long key, or of the first two of a short one.
#[inline]
fn head(bytes: &[u8], long: bool) -> Option<u64> {
    let word = match long {
        true => u64::from_le_bytes(*bytes.first_chunk()?),
        false => u64::from(u16::from_le_bytes(*bytes.first_chunk()?)),
    };
    // The filter reads the low bits, and a product's best ones are at its top.
    Some(word.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(24))
}

fn longest_gap(text: &str) -> usize {
    text.split(is_word).map(|gap| gap.chars().count()).max().unwrap_or(0)
}

fn core(text: &str) -> &str {
    text.trim_matches(|c| !is_word(c))
}

impl<T> Spellings<T> {
    pub(crate) fn is_empty(&self) -> bool {
        self.needles.is_empty()
    }

    pub(crate) fn add(&mut self, value: &str, fit: Fit, payload: T) {
        let written = Zeroizing::new(Plain::new(value).as_str().trim().to_owned());
        let key = Zeroizing::new(fold(&written));
        let index = self.needles.len();
        let mostly_symbols = key.len() < 4 && written.len() >= key.len() + 2;
        match head(key.as_bytes(), key.len() >= HEAD) {
            Some(head) if !mostly_symbols => {
                self.by_key.entry(hash(key.as_bytes())).or_default().push(index);
                let lengths = self.lengths.entry(head).or_default();
                if let Err(place) = lengths.binary_search_by(|len| key.len().cmp(len)) {
                    lengths.insert(place, key.len());
                }
                self.admit(head);
            }
            _ if written.is_empty() => return,
            _ => self.literal.push(index),
        }
        self.needles.push(Needle { gap: longest_gap(core(&written)), written, key, fit, payload });
    }

    fn admit(&mut self, head: u64) {
        let set = |filter: &mut [u64], head: u64| {
            filter[(head >> 6) as usize & (filter.len() - 1)] |= 1 << (head & 63);
        };
        if self.lengths.len() > self.filter.len() {
            self.filter = vec![0; self.filter.len() * 4];
            self.lengths.keys().for_each(|&head| set(&mut self.filter, head));
        }
        set(&mut self.filter, head);
    }

    #[inline]
    fn admits(&self, head: u64) -> bool {
        self.filter[(head >> 6) as usize & (self.filter.len() - 1)] >> (head & 63) & 1 == 1
    }

    /// Calls `found` for each match in plain text, longest first at each position, until it takes
    /// one by returning true.
    pub(crate) fn find(&self, text: &str, mut found: impl FnMut(Range<usize>, &T) -> bool) {
        for needle in self.literal.iter().map(|&index| &self.needles[index]) {
            let written = needle.written.as_str();
            let first = written.chars().next().unwrap_or_default();
            for (start, _) in text.match_indices(first) {
                let range = start..start + spelled_len(written.chars(), text[start..].chars());
                let is_whole = || is_edge(text, start) && is_edge(text, range.end);
                if !range.is_empty() && (written.len() > 3 || is_whole()) {
                    found(range, &needle.payload);
                }
            }
        }
        if self.lengths.is_empty() {
            return;
        }
        let (stream, origins) = folded(text);
        for at in 0..stream.len() {
            for long in [true, false] {
                let Some(head) = head(&stream[at..], long).filter(|&h| self.admits(h)) else {
                    continue;
                };
                let start = origins[at] as usize;
                if !long && !is_edge(text, start) {
                    continue;
                }
                let mut lengths = self.lengths.get(&head).into_iter().flatten();
                let taken = lengths.any(|&len| {
                    let Some(key) = stream.get(at..at + len) else { return false };
                    let same = self.by_key.get(&hash(key)).into_iter().flatten();
                    same.map(|&index| &self.needles[index]).any(|needle| {
                        let last = origins[at + len - 1] as usize;
                        let end = last + char_at(text, last).map_or(0, char::len_utf8);
                        let fitted = || needle.fitted(text, start..end);
                        needle.key.as_bytes() == key
                            && fitted().is_some_and(|range| found(range, &needle.payload))
                    })
                });
                if taken {
                    break;
                }
            }
        }
    }
}

/// The folded bytes of `text`, and for each the offset of the character that it came from.
fn folded(text: &str) -> (Zeroizing<Vec<u8>>, Vec<u32>) {
    let mut stream = Zeroizing::new(vec![0; text.len() + 1]);
    let mut origins = vec![0; text.len() + 1];
    let (mut at, mut len) = (0, 0);
    while let Some(&byte) = text.as_bytes().get(at) {
        if byte.is_ascii() {
            // Written without a branch: a separator is overwritten by what follows it.
            (stream[len], origins[len]) = (byte | 0x20, at as u32);
            len += usize::from(
                ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'0') < 10),
            );
            at += 1;
            continue;
        }
        let Some(c) = char_at(text, at) else { break };
        fold_char(c, |f| {
            for &byte in f.encode_utf8(&mut [0; 4]).as_bytes() {
                (stream[len], origins[len]) = (byte, at as u32);
                len += 1;
                // A few letters grow when folded.
                if stream.len() <= len + text.len() - at {
                    stream.extend([0; 64]);
                    origins.extend([0; 64]);
                }
            }
        });
        at += c.len_utf8();
    }
    stream.truncate(len);
    (stream, origins)
}

/// Whether what follows makes "Mark", "Will" or "May" no name: "Mark as read", "Will you", "May 5".
fn reads_as_verb(rest: &str) -> bool {
    let Some(rest) = rest.strip_prefix(' ') else { return false };
    let next = &rest[..run_end(rest.as_bytes(), 0, 12, |b| b.is_ascii_alphanumeric())];
    let is_state =
        next.starts_with(char::is_uppercase) && next.ends_with("ed") && super::is_ordinary(next);
    among(next, "as all you i we it be not the this my your read unread done complete active")
        || is_state
        || next.starts_with(char::is_numeric)
}

fn stands_alone(text: &str, range: &Range<usize>) -> bool {
    let word_before = text[..range.start]
        .strip_suffix(' ')
        .and_then(|before| before.rsplit(|c| !is_word(c)).next());
    let rest = &text[range.end..];
    let goes_on = rest.starts_with('@')
        || rest.strip_prefix([' ', '.']).is_some_and(|rest| rest.starts_with(char::is_uppercase));
    !goes_on && !word_before.is_some_and(|word| word.starts_with(char::is_uppercase))
}

/// How many bytes at the start of `text` spell `signs`, or 0 if they do not. A string literal may
/// have put backslashes between them, and a form a plus for each space.
fn spelled_len(signs: impl Iterator<Item = char>, mut text: impl Iterator<Item = char>) -> usize {
    const MAX_BACKSLASHES: usize = 7;
    let mut len = 0;
    for sign in signs {
        let mut backslashes = 0;
        loop {
            let Some(c) = text.next() else { return 0 };
            len += c.len_utf8();
            if c == sign || (sign, c) == (' ', '+') {
                break;
            }
            backslashes += 1;
            if c != '\\' || backslashes > MAX_BACKSLASHES {
                return 0;
            }
        }
    }
    len
}

impl<T> Needle<T> {
    /// The range to mask, if the text at `range` is a spelling of this needle.
    fn fitted(&self, text: &str, mut range: Range<usize>) -> Option<Range<usize>> {
        let accents = text[range.end..].chars().take_while(|c| ('\u{300}'..='\u{36F}').contains(c));
        range.end += accents.map(char::len_utf8).sum::<usize>();
        let (seen, expected) = (&text[range.clone()], core(&self.written));
        let long = self.key.len() >= HEAD;
        let whole = is_edge(text, range.start) && is_edge(text, range.end);
        let separators = || seen.chars().filter(|&c| !is_word(c));
        // An address writes a name in lower case too.
        let is_in_address = text[..range.start].ends_with(['/', '=', '_', '@'])
            && !text[range.end..].starts_with('-');
        let is_plain_word = || {
            (seen.starts_with(char::is_lowercase) && !is_in_address)
                || reads_as_verb(&text[range.end..])
        };
        let has_a_cell_each =
            || seen.split(|c| !is_word(c)).all(|piece| piece.chars().count() <= 1);
        let fits = match self.fit {
            Fit::Exact => whole && seen.eq_ignore_ascii_case(expected),
            Fit::Alone => {
                whole && seen.eq_ignore_ascii_case(expected) && stands_alone(text, &range)
            }
            Fit::Handle => whole && text[..range.start].ends_with('@'),
            Fit::ProperNoun if is_plain_word() => false,
            Fit::Loose if long => longest_gap(seen) <= self.gap.max(2) + 2,
            _ if self.gap > 0 => whole && longest_gap(seen) <= self.gap + 2,
            // A postcode may be split by a space, but 62704 is not 627.04, and Ann is not "an n".
            _ if self.key.bytes().any(|b| b.is_ascii_digit()) => {
                let is_spaced =
                    separators().all(|c| c == ' ' || c == '-') && longest_gap(seen) <= 1;
                let is_boxed = separators().all(|c| " \t\n-".contains(c))
                    && longest_gap(seen) <= 3
                    && has_a_cell_each();
                whole && (is_spaced || is_boxed)
            }
            _ => whole && separators().next().is_none(),
        };
        if !fits {
            return None;
        }
        // The `+` of a phone number and the `!` of a password belong to the value.
        let lead = self.written.split(is_word).next().unwrap_or_default();
        let trail = &self.written[lead.len() + expected.len()..];
        range.start -= spelled_len(lead.chars().rev(), text[..range.start].chars().rev());
        range.end += spelled_len(trail.chars(), text[range.end..].chars());
        let unopened =
            text[range.clone()].split_once(')').is_some_and(|(head, _)| !head.contains('('));
        range.start -= usize::from(unopened && text[..range.start].ends_with('('));
        Some(range)
    }
}
