//! Words and numbers, each with its shape, its traits, and what separates it from the one before.

use std::ops::Range;

use super::lexicon::{Lexicon, Traits, hash, mix};
use crate::text::{Positions, is_unspaced, is_word};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Lower,
    Title,
    Upper,
    /// One capital.
    Initial,
    /// McDonald, iPhone.
    Mixed,
    /// In a script without capitals.
    Caseless,
    /// It has a digit.
    Number,
}

/// What stands before a token.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gap {
    Space,
    /// A hyphen without spaces.
    Hyphen,
    Apostrophe,
    /// A full stop and a space.
    Stop,
    /// A full stop alone, as in `J.R.` and `example.com`.
    Dot,
    Comma,
    Colon,
    /// A hyphen or dash with spaces.
    Dash,
    /// A line break or tab, or the text's edge.
    Line,
    /// `/`, `_`, `=` and the like without spaces, as in paths and code.
    Code,
    /// `@` or `#`.
    Tag,
    Open,
    Close,
    /// `!` or `?`.
    End,
    And,
    Other,
}

#[derive(Clone, Copy)]
pub(crate) struct Token {
    start: u32,
    end: u32,
    /// Of its folded letters.
    pub hash: u32,
    pub traits: Traits,
    pub shape: Shape,
    pub gap: Gap,
    /// It is part of something that was already found.
    pub claimed: bool,
    /// It is not English, and the tagger for other languages judges it.
    pub is_foreign: bool,
}

impl Token {
    /// What lies beyond either end of the text.
    pub(crate) const EDGE: Self = Self {
        start: 0,
        end: 0,
        hash: 0,
        traits: Traits(0),
        shape: Shape::Number,
        gap: Gap::Line,
        claimed: false,
        is_foreign: false,
    };

    pub(crate) fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(crate) fn is_capitalised(&self) -> bool {
        !matches!(self.shape, Shape::Lower | Shape::Number)
    }
}

fn gap_of(gap: &str) -> Gap {
    match gap.as_bytes() {
        b"-" => Gap::Hyphen,
        b"'" | [0xE2, 0x80, 0x99] => Gap::Apostrophe,
        b"." => Gap::Dot,
        b". " => Gap::Stop,
        b", " | b"," => Gap::Comma,
        b"\n" => Gap::Line,
        [b'/' | b'_' | b'=' | b'\\' | b'+' | b'&' | b'?' | b':'] | b"://" | b"::" => Gap::Code,
        [.., b'@' | b'#'] => Gap::Tag,
        bytes if bytes.iter().any(|b| matches!(b, b'\n' | b'\t')) || gap.contains('\u{FFFC}') => {
            Gap::Line
        }
        _ => match gap.trim_start_matches(' ').chars().next() {
            None => Gap::Space,
            Some('.') => Gap::Stop,
            Some(',' | ';') => Gap::Comma,
            Some(':') => Gap::Colon,
            Some('-' | '—' | '~' | '|' | '·') => Gap::Dash,
            Some('!' | '?') => Gap::End,
            Some('&' | '/') => Gap::And,
            Some('\'' | '’') if gap.starts_with(' ') && gap.len() <= 4 => Gap::Open,
            Some('(' | '[' | '<' | '“' | '‘') => Gap::Open,
            Some('"') if gap.starts_with(' ') => Gap::Open,
            Some(')' | ']' | '>' | '"' | '”' | '\'' | '’') => Gap::Close,
            Some(_) => Gap::Other,
        },
    }
}

fn shape_of(starts_upper: bool, more_upper: bool, has_lower: bool, has_digit: bool) -> Shape {
    // A table, because branches on these would be mispredicted at every other word.
    use Shape::*;
    const SHAPES: [Shape; 8] = [Caseless, Initial, Upper, Upper, Lower, Title, Mixed, Mixed];
    let index =
        usize::from(starts_upper) + 2 * usize::from(more_upper) + 4 * usize::from(has_lower);
    if has_digit { Number } else { SHAPES[index] }
}

/// The hash and shape of a run of up to 16 ASCII letters and digits, eight bytes at a time.
#[inline]
fn read_ascii(bytes: &[u8], range: Range<usize>) -> Option<(u64, Shape)> {
    const ONES: u128 = u128::MAX / 255;
    // A shift by a variable would be a call in wasm.
    const FIRST: [[u8; 16]; 2] = [[0xFF; 16], [0; 16]];
    let within = u128::from_le_bytes(
        *FIRST.as_flattened()[16usize.checked_sub(range.len())?..].first_chunk()?,
    );
    let word = u128::from_le_bytes(*bytes[range.start..].first_chunk()?) & within;
    if word & (ONES * 0x80) != 0 {
        return None;
    }
    // Bit 6 is set in letters, and bit 5 in lower-case letters and digits.
    let upper = !word & within & (ONES * 0x20);
    let has_lower = word & (word >> 1) & (ONES * 0x20) != 0;
    let has_digit = !word & within & (ONES * 0x40) != 0;
    let shape = shape_of(upper & 0x20 != 0, upper >> 8 != 0, has_lower, has_digit);
    let folded = word | upper;
    let short = mix(0, folded as u64);
    Some((if range.len() > 8 { mix(short, (folded >> 64) as u64) } else { short }, shape))
}

fn read_any(word: &str) -> (u64, Shape) {
    let more_upper = word.chars().skip(1).any(char::is_uppercase);
    let has_lower = word.contains(char::is_lowercase);
    let has_digit = word.bytes().any(|b| b.is_ascii_digit());
    (hash(word), shape_of(word.starts_with(char::is_uppercase), more_upper, has_lower, has_digit))
}

/// The tokens of `text`. Scripts without spaces count as gaps.
pub(crate) fn tokenize(text: &str, lexicon: &Lexicon) -> Vec<Token> {
    let bytes = text.as_bytes();
    let mut tokens = Vec::with_capacity(text.len() / 5);
    let mut hashes = Vec::with_capacity(text.len() / 5);
    let mut push = |range: Range<usize>, (hash, shape): (u64, Shape)| {
        let (start, end) = (range.start as u32, range.end as u32);
        tokens.push(Token { start, end, hash: (hash >> 32) as u32, shape, ..Token::EDGE });
        hashes.push(hash);
    };
    let mut words = Positions::new(bytes, |b| {
        b.within(b'a', b'z') | b.within(b'A', b'Z') | b.within(b'0', b'9') | b.within(0x80, 0xFF)
    });
    let mut end = 0;
    while let Some(start) = words.next_from(end) {
        end = words.run_end(start);
        if let Some(word) = read_ascii(bytes, start..end) {
            push(start..end, word);
            continue;
        }
        for word in
            text[start..end].split(|c| is_unspaced(c) || !is_word(c)).filter(|w| !w.is_empty())
        {
            let at = word.as_ptr().addr() - text.as_ptr().addr();
            push(at..at + word.len(), read_any(word));
        }
    }
    lexicon.prefetch(&hashes);
    let mut last_end = 0;
    for (token, hash) in tokens.iter_mut().zip(hashes) {
        let gap = std::mem::replace(&mut last_end, token.end as usize)..token.start as usize;
        token.gap = match bytes[gap.clone()] {
            _ if gap.start == 0 => Gap::Line,
            [byte @ (b' ' | b'\n')] => [Gap::Line, Gap::Space][usize::from(byte == b' ')],
            _ => gap_of(&text[gap]),
        };
        if token.shape != Shape::Number {
            token.traits = lexicon.traits(hash);
        }
    }
    tokens
}
