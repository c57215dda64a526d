//! Whether a stretch of text that has a known string's letters is a spelling of it.

use std::ops::Range;

use super::HEAD;
use crate::detect::is_ordinary;
use crate::text::{among, is_edge, is_word, run_end};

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

/// A known string.
pub(super) struct Needle<'a> {
    pub written: &'a str,
    /// Its folded letters and digits.
    pub key: &'a str,
    /// The longest run of separators that it has.
    pub gap: usize,
    pub fit: Fit,
}

/// In characters.
pub(super) fn longest_gap(text: &str) -> usize {
    let (mut longest, mut gap) = (0, 0);
    for character in text.chars() {
        gap = if is_word(character) { 0 } else { gap + 1 };
        longest = longest.max(gap);
    }
    longest
}

pub(super) fn core(text: &str) -> &str {
    text.trim_matches(|c| !is_word(c))
}

/// Whether what follows makes "Mark", "Will" or "May" no name: "Mark as read", "Will you", "May 5".
fn reads_as_verb(rest: &str) -> bool {
    let Some(rest) = rest.strip_prefix(' ') else { return false };
    let next = &rest[..run_end(rest.as_bytes(), 0, 12, |b| b.is_ascii_alphanumeric())];
    let is_state =
        next.starts_with(char::is_uppercase) && next.ends_with("ed") && is_ordinary(next);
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
pub(super) fn spelled_len(
    signs: impl Iterator<Item = char>,
    mut text: impl Iterator<Item = char>,
) -> usize {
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

impl Needle<'_> {
    /// The range to mask, if the text at `range` is a spelling of this needle.
    pub(super) fn fitted(&self, text: &str, mut range: Range<usize>) -> Option<Range<usize>> {
        let accents = text[range.end..].chars().take_while(|c| ('\u{300}'..='\u{36F}').contains(c));
        range.end += accents.map(char::len_utf8).sum::<usize>();
        let (seen, expected) = (&text[range.clone()], core(self.written));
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
        let gap = || if seen == expected { self.gap } else { longest_gap(seen) };
        let has_a_cell_each =
            || seen.split(|c| !is_word(c)).all(|piece| piece.chars().count() <= 1);
        let fits = match self.fit {
            Fit::Exact => whole && seen.eq_ignore_ascii_case(expected),
            Fit::Alone => {
                whole && seen.eq_ignore_ascii_case(expected) && stands_alone(text, &range)
            }
            Fit::Handle => whole && text[..range.start].ends_with('@'),
            Fit::ProperNoun if is_plain_word() => false,
            Fit::Loose if long => gap() <= self.gap.max(2) + 2,
            _ if self.gap > 0 => whole && gap() <= self.gap + 2,
            // A postcode may be split by a space, but 62704 is not 627.04, and Ann is not "an n".
            _ if self.key.bytes().any(|b| b.is_ascii_digit()) => {
                let is_spaced = separators().all(|c| c == ' ' || c == '-') && gap() <= 1;
                let is_boxed =
                    separators().all(|c| " \t\n-".contains(c)) && gap() <= 3 && has_a_cell_each();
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
