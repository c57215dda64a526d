//! Finds the label that stands before a value: "Date of birth:", "my PIN is", `"password": "`.

use super::vocabulary::{
    Meaning, Phrase, Source, Strength, Wanted, longest_phrase_before, may_end_phrase, phrase_before,
};
use crate::text::{ByteSet, among, char_before, is_word, run_start};

/// What joins a label to its value, from the least telling to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Link {
    Space,
    /// The next cell or line.
    Cell,
    /// "is", in any language.
    Copula,
    /// A colon, an equals sign or `#`.
    Sign,
}

#[derive(Clone, Copy)]
pub(super) struct Label {
    pub phrase: &'static Phrase,
    pub start: usize,
    pub link: Link,
    /// The value is on the next line, where it might be the next item of a menu instead.
    pub below: bool,
}

impl Label {
    pub(super) fn is_weak(&self) -> bool {
        self.phrase.strength == Strength::Weak
    }

    /// Whether nothing but punctuation leads up to the label.
    pub(super) fn stands_alone(&self, text: &str) -> bool {
        let before = run_start(text.as_bytes(), self.start, 8, |b| b == b' ');
        char_before(text, before).is_none_or(|c| !is_word(c))
    }
}

/// Whether `byte` may stand between a label and its value.
#[inline]
pub(super) fn is_gap(byte: u8) -> bool {
    static GAPS: ByteSet = ByteSet::of(b" \t\n\r\"'`:=#|\\>");
    GAPS.has(byte)
}

/// The label of the value that starts at `value`.
pub(super) fn label_before(text: &str, value: usize) -> Option<Label> {
    read_label(text, value, Wanted::Any)
}

/// The same, but it may overlook a label that announces no value. That is faster.
pub(super) fn announcing_label_before(text: &str, value: usize) -> Option<Label> {
    read_label(text, value, Wanted::Announcing)
}

fn read_label(text: &str, value: usize, wanted: Wanted) -> Option<Label> {
    let bytes = text.as_bytes();
    let (mut at, mut link, mut below) = (value, Link::Space, false);
    for _ in 0..4 {
        let end = run_start(bytes, at, 24, |b| is_gap(b) || matches!(b, b'*' | b'-' | b']'));
        for byte in &bytes[end..at] {
            below |= *byte == b'\n';
            link = link.max(match byte {
                b':' | b'=' | b'#' => Link::Sign,
                b'\t' | b'\n' | b'|' => Link::Cell,
                _ => Link::Space,
            });
        }
        at = end;
        match char_before(text, at)? {
            // "Date of birth (DD/MM/YYYY):", unless the brackets hold the label itself.
            ')' => match phrase_before(text, at - 1, Source::Text) {
                Some((_, Phrase { meaning: Meaning::Personal(..), .. })) => at -= 1,
                _ => {
                    at = run_start(bytes, at, 32, |b| b != b'(' && b != b'\n').checked_sub(1)?;
                    if bytes[at] != b'(' {
                        return None;
                    }
                    continue;
                }
            },
            // "No." and "Tel.", but not the end of a sentence.
            '.' if at - run_start(bytes, at - 1, 7, |b| !b" .\n\t-".contains(&b)) <= 5 => at -= 1,
            // "What is your PIN?", answered on the next line.
            '?' if below => at -= 1,
            c @ ('°' | '「' | '“' | '«') => {
                at -= c.len_utf8();
                continue;
            }
            _ => {}
        }
        if !may_end_phrase(bytes, at, wanted) {
            return None;
        }
        let (start, phrase) = longest_phrase_before(text, at, Source::Text)?;
        match phrase.meaning {
            Meaning::Copula => link = link.max(Link::Copula),
            Meaning::Filler => {}
            _ => {
                // An XML element's name labels its content. Its end tag labels nothing.
                match (&bytes[..start], bytes.get(at)) {
                    ([.., b'<', b'/'], _) => return None,
                    ([.., b'<'], Some(b'>')) => link = Link::Sign,
                    _ => {}
                }
                let label = Label { phrase, start, link, below };
                return (link != Link::Cell || heads_cell(bytes, start, below)).then_some(label);
            }
        }
        at = start;
    }
    None
}

/// Whether at most a few words come before `start` in its line or cell. The last cell of a row is
/// no label for the first cell of the row `below`.
fn heads_cell(bytes: &[u8], start: usize, below: bool) -> bool {
    let cell = run_start(bytes, start, 25, |b| !matches!(b, b'\n' | b'\t' | b'|'));
    start - cell < 25 && !(below && matches!(bytes[..cell], [.., b' '..=u8::MAX, b'\t' | b'|']))
}

/// The nearest of the few phrases before `at` that `wanted` takes.
pub(super) fn phrase_near(
    text: &str,
    mut at: usize,
    wanted: impl Fn(&Phrase) -> bool,
) -> Option<&'static Phrase> {
    let mut words = 0;
    let mut in_word = false;
    for c in text[..at].chars().rev().take(48) {
        if is_word(c) && (!in_word || crate::text::is_unspaced(c)) {
            match phrase_before(text, at, Source::Text) {
                Some((_, phrase)) if wanted(phrase) => return Some(phrase),
                _ => words += usize::from(!in_word),
            }
        }
        if words > 5 || c == '\u{FFFC}' {
            break;
        }
        in_word = is_word(c);
        at -= c.len_utf8();
    }
    None
}

/// Whether the word before `at` is one of `words`.
pub(super) fn follows(text: &str, at: usize, words: &str) -> bool {
    let end = run_start(text.as_bytes(), at, 2, |b| b == b' ');
    let start = run_start(text.as_bytes(), end, 16, |b| b.is_ascii_alphabetic());
    start < end && among(&text[start..end], words)
}
