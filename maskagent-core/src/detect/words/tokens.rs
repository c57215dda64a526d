//! Words and numbers, each with its shape, its traits, and what separates it from the one before.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::LazyLock;

use fearless_simd::u8x16;

use super::lexicon::{Lexicon, Traits, hash, mix};
use crate::text::vectors::{Simd, SimdBase, SimdMask, load, with_simd};
use crate::text::{ByteSet, is_unspaced, is_word};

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

    #[inline(always)]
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

/// What [`gap_of`] gives for each ASCII character, alone and with a space after it.
static SHORT_GAPS: LazyLock<[[Gap; 128]; 2]> = LazyLock::new(|| {
    ["", " "].map(|space| {
        std::array::from_fn(|code| gap_of(&format!("{}{space}", char::from(code as u8))))
    })
});

#[inline(always)]
fn shape_of(starts_upper: bool, more_upper: bool, has_lower: bool, has_digit: bool) -> Shape {
    // A table, because branches on these would be mispredicted at every other word.
    use Shape::*;
    const SHAPES: [Shape; 8] = [Caseless, Initial, Upper, Upper, Lower, Title, Mixed, Mixed];
    let index =
        usize::from(starts_upper) + 2 * usize::from(more_upper) + 4 * usize::from(has_lower);
    select_unpredictable(has_digit, Number, SHAPES[index])
}

/// The hash and shape of a run of up to 16 ASCII letters and digits, as one vector.
#[inline(always)]
fn read_ascii<S: Simd>(simd: S, bytes: &[u8], range: Range<usize>) -> Option<(u64, Shape)> {
    const FIRST: [[u8; 16]; 2] = [[0xFF; 16], [0; 16]];
    let len = range.end - range.start;
    let within = u8x16::from_slice(simd, &FIRST.as_flattened()[16usize.checked_sub(len)?..][..16]);
    let word = load::<S, u8x16<S>>(simd, bytes, range.start) & within;
    if word.simd_ge(0x80).any_true() {
        return None;
    }
    // Bit 6 is set in letters, and bit 5 in lower-case letters and digits.
    let class = word & 0x60;
    let upper = class.simd_eq(0x40).to_bitmask();
    let (has_lower, has_digit) = (class.simd_eq(0x60).any_true(), class.simd_eq(0x20).any_true());
    let shape = shape_of(upper & 1 == 1, upper > 1, has_lower, has_digit);
    let [first, second] = bytemuck::cast((word | (within & 0x20)).to_array());
    let short = mix(0, u64::from_le(first));
    Some((if len > 8 { mix(short, u64::from_le(second)) } else { short }, shape))
}

fn read_any(word: &str) -> (u64, Shape) {
    let more_upper = word.chars().skip(1).any(char::is_uppercase);
    let has_lower = word.contains(char::is_lowercase);
    let has_digit = word.bytes().any(|b| b.is_ascii_digit());
    (hash(word), shape_of(word.starts_with(char::is_uppercase), more_upper, has_lower, has_digit))
}

/// The words in a run of letters, digits and characters beyond ASCII.
fn words_in(text: &str, run: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let words = text[run].split(|c| is_unspaced(c) || !is_word(c)).filter(|word| !word.is_empty());
    words.map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    })
}

/// Collects tokens. Their traits are looked up last, many at a time, so that their cache misses overlap.
struct Tokenizer<'a> {
    text: &'a str,
    lexicon: &'a Lexicon<'a>,
    short_gaps: &'a [[Gap; 128]; 2],
    tokens: Vec<Token>,
    hashes: Vec<u64>,
    last_end: usize,
}

impl Tokenizer<'_> {
    #[inline(always)]
    fn gap_before(&self, start: usize) -> Gap {
        if self.last_end == 0 {
            return Gap::Line;
        }
        let (bytes, len) = (self.text.as_bytes(), start - self.last_end);
        if (len == 1) | ((len == 2) & (bytes[start - 1] == b' ')) {
            return self.short_gaps[len / 2 % 2][usize::from(bytes[self.last_end] % 128)];
        }
        gap_of(&self.text[self.last_end..start])
    }

    #[inline(always)]
    fn push(&mut self, range: Range<usize>, (hash, shape): (u64, Shape)) {
        self.hashes.push(hash);
        self.tokens.push(Token {
            start: range.start as u32,
            end: range.end as u32,
            hash: (hash >> 32) as u32,
            shape,
            gap: self.gap_before(range.start),
            ..Token::EDGE
        });
        self.last_end = range.end;
    }

    #[inline(always)]
    fn look_up_pending(&mut self) {
        self.hashes.iter().for_each(|&hash| self.lexicon.prefetch(hash));
        let first = self.tokens.len() - self.hashes.len();
        for (token, &hash) in self.tokens[first..].iter_mut().zip(&self.hashes) {
            let is_number = token.shape == Shape::Number;
            token.traits = select_unpredictable(is_number, Traits(0), self.lexicon.traits(hash));
        }
        self.hashes.clear();
    }
}

/// The tokens of `text`. Scripts without spaces count as gaps.
pub(crate) fn tokenize(text: &str, lexicon: &Lexicon) -> Vec<Token> {
    with_simd!(simd => tokenize_with(simd, text, lexicon))
}

#[inline(always)]
fn tokenize_with<S: Simd>(simd: S, text: &str, lexicon: &Lexicon) -> Vec<Token> {
    const IN_WORDS: ByteSet =
        ByteSet::within(b'a'..=b'z').and(b'A'..=b'Z').and(b'0'..=b'9').and(0x80..=0xFF);
    /// The buckets of so many words fit in the processor's nearest cache.
    const AT_ONCE: usize = 256;
    let bytes = text.as_bytes();
    let bounds = IN_WORDS.run_bounds(simd, bytes);
    let runs = bounds.as_chunks::<2>().0;
    let mut tokenizer = Tokenizer {
        text,
        lexicon,
        short_gaps: &SHORT_GAPS,
        tokens: Vec::with_capacity(runs.len() + runs.len() / 8),
        hashes: Vec::with_capacity(runs.len().min(2 * AT_ONCE)),
        last_end: 0,
    };
    for runs in runs.chunks(AT_ONCE) {
        for &[start, end] in runs {
            let run = start as usize..end as usize;
            if let Some(word) = read_ascii(simd, bytes, run.clone()) {
                tokenizer.push(run, word);
                continue;
            }
            for range in words_in(text, run) {
                let ascii = read_ascii(simd, bytes, range.clone());
                tokenizer.push(range.clone(), ascii.unwrap_or_else(|| read_any(&text[range])));
            }
        }
        tokenizer.look_up_pending();
    }
    tokenizer.tokens
}
