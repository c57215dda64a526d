//! Words and numbers, each with its shape, its traits, and what separates it from the one before.

use std::ops::Range;

use super::lexicon::{Lexicon, SEED, Traits, finish, mix};
use crate::text::{char_at, fold_char, is_unspaced, is_word};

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
}

impl Token {
    /// What lies beyond either end of the text.
    pub(crate) const EDGE: Self =
        Self { start: 0, end: 0, hash: 0, traits: Traits(0), shape: Shape::Number, gap: Gap::Line, claimed: false };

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
        bytes if bytes.iter().any(|b| matches!(b, b'\n' | b'\t')) || gap.contains('\u{FFFC}') => Gap::Line,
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

const LOWER: u8 = 1;
const UPPER: u8 = 2;
const DIGIT: u8 = 4;
const CASELESS: u8 = 8;

const CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0);
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'a'..=b'z' => LOWER,
            b'A'..=b'Z' => UPPER,
            b'0'..=b'9' => DIGIT,
            _ => 0u8,
        };
        byte += 1u8;
    }
    classes
};

fn class_of(c: char) -> u8 {
    match c {
        '\u{2000}'..='\u{2BFF}' => 0,
        _ if is_unspaced(c) || !is_word(c) => 0,
        _ if c.is_lowercase() => LOWER,
        _ if c.is_uppercase() => UPPER,
        _ => CASELESS,
    }
}

/// The tokens of `text`. Scripts without spaces count as gaps.
pub(crate) fn tokenize(text: &str, lexicon: &Lexicon) -> Vec<Token> {
    let bytes = text.as_bytes();
    let mut tokens = Vec::with_capacity(text.len() / 5);
    let (mut at, mut last_end) = (0, 0);
    while let Some(&byte) = bytes.get(at) {
        let wide = |at| char_at(text, at).filter(|c| !c.is_ascii());
        let (first, width) = match byte {
            0..0x80 => (CLASSES[usize::from(byte)], 1),
            _ => wide(at).map_or((0, 1), |c| (class_of(c), c.len_utf8())),
        };
        if first == 0 {
            at += width;
            continue;
        }
        // `seen` has the classes of the letters after the first.
        let (start, mut hash, mut seen, mut pending) = (at, SEED, 0, 0);
        loop {
            while let Some(&byte) = bytes.get(at).filter(|&&byte| CLASSES[usize::from(byte)] != 0) {
                seen |= CLASSES[usize::from(byte)] & pending;
                (hash, pending) = (mix(hash, u32::from(byte | 0x20)), u8::MAX);
                at += 1;
            }
            let Some(c) = bytes.get(at).filter(|&&b| b >= 0x80).and_then(|_| wide(at)).filter(|&c| class_of(c) != 0) else { break };
            (seen, pending) = (seen | class_of(c) & pending, u8::MAX);
            fold_char(c, |folded| hash = mix(hash, folded.into()));
            at += c.len_utf8();
        }
        let shape = match (first, seen & !CASELESS) {
            (LOWER, 0 | LOWER) => Shape::Lower,
            (UPPER, LOWER) => Shape::Title,
            _ if (first | seen) & DIGIT != 0 => Shape::Number,
            (UPPER, 0) => Shape::Initial,
            (UPPER, UPPER) => Shape::Upper,
            (CASELESS, _) => Shape::Caseless,
            _ => Shape::Mixed,
        };
        let gap = match &bytes[last_end..start] {
            _ if last_end == 0 => Gap::Line,
            b" " => Gap::Space,
            _ => gap_of(&text[last_end..start]),
        };
        let hash = finish(hash);
        let traits = if shape == Shape::Number { Traits(0) } else { lexicon.traits(hash) };
        tokens.push(Token { start: start as u32, end: at as u32, hash: (hash >> 32) as u32, traits, shape, gap, claimed: false });
        last_end = at;
    }
    tokens
}
