//! Text as it really comes: encodings undone, letters folded, dates read, offsets converted.

mod cues;
pub(crate) mod date;
pub(crate) mod entity;
mod fold;
pub(crate) mod names;
mod offsets;
pub(crate) mod places;
mod plain;
mod positions;
mod trusted;
pub(crate) mod vectors;
mod word_list;

pub(crate) use cues::Cues;
pub(crate) use fold::{
    char_at, char_before, fold, fold_char, fold_onto, is_edge, is_unspaced, is_word,
};
pub use offsets::{Offsets, Unit};
pub(crate) use plain::Plain;
pub(crate) use positions::{ByteSet, Positions};
pub(crate) use trusted::{Listed, Trusted, check_template, fill, listed};
pub(crate) use word_list::WordList;

/// Keeps texts apart that are joined to be scanned in one go. It is wider than any gap that a value
/// may have, so that none is seen across two of them.
pub(crate) const DIVIDER: &str = "\n\u{FFFC}\n\u{FFFC}\n\u{FFFC}\n";

/// The nearest character boundary at or before `at`.
pub(crate) fn floor_boundary(text: &str, at: usize) -> usize {
    (0..=at.min(text.len())).rfind(|&i| text.is_char_boundary(i)).unwrap_or(0)
}

/// At most `limit` bytes from the start of `text`.
pub(crate) fn clipped(text: &str, limit: usize) -> &str {
    &text[..floor_boundary(text, limit)]
}

/// The end of the run of bytes from `at` that `accept` takes, at most `limit` long.
pub(crate) fn run_end(bytes: &[u8], at: usize, limit: usize, accept: impl Fn(u8) -> bool) -> usize {
    at + bytes[at..].iter().take(limit).take_while(|&&b| accept(b)).count()
}

/// The start of the run of bytes before `at` that `accept` takes, at most `limit` long.
pub(crate) fn run_start(
    bytes: &[u8],
    at: usize,
    limit: usize,
    accept: impl Fn(u8) -> bool,
) -> usize {
    at - bytes[..at].iter().rev().take(limit).take_while(|&&b| accept(b)).count()
}

/// Like [`run_end`], for a run of at most `limit` characters.
pub(crate) fn chars_end(
    text: &str,
    at: usize,
    limit: usize,
    accept: impl Fn(char) -> bool,
) -> usize {
    let run = text[at..].chars().take(limit).take_while(|&c| accept(c));
    at + run.map(char::len_utf8).sum::<usize>()
}

/// Like [`run_start`], for a run of at most `limit` characters.
pub(crate) fn chars_start(
    text: &str,
    at: usize,
    limit: usize,
    accept: impl Fn(char) -> bool,
) -> usize {
    let run = text[..at].chars().rev().take(limit).take_while(|&c| accept(c));
    at - run.map(char::len_utf8).sum::<usize>()
}

/// Whether `word` is one of the space-separated words of `list`, whatever its ASCII case.
pub(crate) fn among(word: &str, list: &str) -> bool {
    let (word, list) = (word.as_bytes(), list.as_bytes());
    // Searching pays only in a long list.
    if list.len() < 64 {
        return list.split(|&b| b == b' ').any(|entry| entry.eq_ignore_ascii_case(word));
    }
    let Some(first) = word.first().filter(|_| !word.contains(&b' ')) else { return false };
    memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), list).any(
        |start| {
            let end = start + word.len();
            (start == 0 || list[start - 1] == b' ')
                && list.get(end).is_none_or(|&next| next == b' ')
                && list.get(start..end).is_some_and(|entry| entry.eq_ignore_ascii_case(word))
        },
    )
}

/// Whether `text` may have Chinese or Japanese in it.
pub(crate) fn has_unspaced(text: &str) -> bool {
    const FIRST_BYTES: ByteSet = ByteSet::within(0xE3..=0xFF);
    Positions::new(text.as_bytes(), &FIRST_BYTES).next_from(0).is_some()
}

/// The settings of a property test that tries the same cases each time.
#[cfg(test)]
pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
