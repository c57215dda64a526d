//! Undoes what hides a value from the rules: percent, HTML and `\u` escapes, full-width forms,
//! other scripts' digits, odd spaces and hyphens, invisible characters and colour codes.

use std::borrow::Cow;
use std::ops::Range;

use super::entity::entity_at;
use super::{ByteSet, Positions, char_at, run_end};

/// How many encodings are undone, one inside the other. A password such as `R&lt;%20x` looks encoded
/// as it is, so a value and its echo agree only once both are decoded to the end.
const MAX_LAYERS: usize = 8;

/// The first bytes of everything that `edit_at` changes.
const LEADS: ByteSet = ByteSet::of(b"%&\\\x1B\xC2\xEF\xF4").and(0xD9..=0xE3);

/// A text in plain form, with the way back to offsets in the original.
pub(crate) struct Plain<'a> {
    text: Cow<'a, str>,
    /// The replacements of each round of decoding, the first round first.
    layers: Vec<Vec<Replaced>>,
}

/// Where one replacement ends.
struct Replaced {
    plain_end: usize,
    source_end: usize,
    /// It only removed something.
    is_removal: bool,
}

/// How many bytes to replace, and with what.
type Edit = (usize, Option<char>);

impl<'a> Plain<'a> {
    pub(crate) fn new(original: &'a str) -> Self {
        let mut plain = Self { text: Cow::Borrowed(original), layers: Vec::new() };
        // Most values are a few bare words, for which a search with vectors would not pay.
        if original.len() < 24 && !original.bytes().any(|byte| LEADS.has(byte)) {
            return plain;
        }
        while plain.layers.len() < MAX_LAYERS && plain.decode_once() {}
        plain
    }

    /// Undoes one layer of encodings, and returns whether that may have uncovered another.
    fn decode_once(&mut self) -> bool {
        let source: &str = &self.text;
        let bytes = source.as_bytes();
        let mut leads = Positions::new(bytes, &LEADS);
        let (mut text, mut edits) = (String::new(), Vec::new());
        let (mut copied, mut from) = (0, 0);
        let mut may_have_more = false;
        while let Some(at) = leads.next_from(from) {
            from = at + 1;
            // Kana, curly quotes and a lone ampersand share their first byte with what is changed.
            if matches!(
                bytes[at..],
                [0xE3, 0x81..=0xBF, ..] | [0xE2, 0x80, 0x94..=0xA6, ..] | [b'&' | b'%', b' ', ..]
            ) {
                continue;
            }
            let Some((len, replacement)) = edit_at(source, at) else { continue };
            if edits.is_empty() {
                text.reserve(source.len());
            }
            text.push_str(&source[copied..at]);
            text.extend(replacement);
            (copied, from) = (at + len, at + len);
            may_have_more |= matches!(replacement, Some('%' | '&' | '\\' | '#' | ';'));
            let is_removal = replacement.is_none();
            edits.push(Replaced { plain_end: text.len(), source_end: copied, is_removal });
        }
        if !edits.is_empty() {
            text.push_str(&source[copied..]);
            self.text = Cow::Owned(text);
            self.layers.push(edits);
        }
        may_have_more
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }

    /// Where a range of the plain text stands in the original.
    pub(crate) fn original(&self, range: Range<usize>) -> Range<usize> {
        self.layers.iter().rev().fold(range, |range, edits| before_edits(edits, range))
    }
}

/// Where a range stood before one round of replacements.
fn before_edits(edits: &[Replaced], range: Range<usize>) -> Range<usize> {
    let shift = |edits_before: usize, at: usize| match edits[..edits_before].last() {
        Some(last) => last.source_end + (at - last.plain_end),
        None => at,
    };
    let before_start = edits.partition_point(|edit| edit.plain_end <= range.start);
    // What was removed just past the end is no part of the range.
    let before_end =
        edits.partition_point(|edit| (edit.plain_end, edit.is_removal) <= (range.end, false));
    shift(before_start, range.start)..shift(before_end, range.end)
}

fn edit_at(text: &str, at: usize) -> Option<Edit> {
    let (len, c) = match text.as_bytes()[at] {
        0x1B => return colour_code(&text.as_bytes()[at..]).map(|len| (len, None)),
        b'%' => percent(&text.as_bytes()[at..]).or_else(|| latin_percent(&text[at..]))?,
        b'&' => {
            // Matching ignores accents, so `&gbreve;` can be read as a bare `g`.
            let entity = entity_at(&text[at..])?;
            (entity.len, entity.character)
        }
        b'\\' => backslash_escape(&text[at..])?,
        _ => {
            let c = char_at(text, at)?;
            return simplify(c).map(|plain| (c.len_utf8(), plain));
        }
    };
    Some((len, simplify(c).unwrap_or(Some(c))))
}

/// `None` leaves the character alone, and `Some(None)` removes it.
fn simplify(c: char) -> Option<Option<char>> {
    // The zeros of Arabic, Persian, Devanagari, Bengali, Gujarati, Tamil and Thai digits.
    const ZEROS: [u32; 7] = [0x660, 0x6F0, 0x966, 0x9E6, 0xAE6, 0xBE6, 0xE50];
    let code = u32::from(c);
    Some(match code {
        0xA0 | 0x2000..=0x200A | 0x202F | 0x205F | 0x3000 => Some(' '),
        0xAD | 0x200B..=0x200F | 0x202A..=0x202E | 0x2060..=0x2069 | 0xFEFF => None,
        0xFE00..=0xFE0F => None,
        0x2010..=0x2013 | 0x2212 => Some('-'),
        0xFF01..=0xFF5E => char::from_u32(code - 0xFEE0),
        // Bindings pass a byte that is not UTF-8 in this private range. It is read as Windows-1252.
        0x10FC80..=0x10FCFF => {
            let byte = code as u8;
            let upper = "€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ".chars().nth(usize::from(byte - 0x80));
            let c = upper.unwrap_or(char::from(byte));
            simplify(c).unwrap_or(Some(c))
        }
        0x660..=0xE59 => {
            let zero = ZEROS.iter().find(|&&zero| (zero..zero + 10).contains(&code))?;
            char::from_digit(code - zero, 10)
        }
        _ => return None,
    })
}

/// The length of a terminal's colour code, such as `ESC[32m`.
fn colour_code(bytes: &[u8]) -> Option<usize> {
    if !bytes.starts_with(b"\x1B[") {
        return None;
    }
    let end = run_end(bytes, 2, 32, |b| b.is_ascii_digit() || b == b';');
    (bytes.get(end) == Some(&b'm')).then_some(end + 1)
}

fn percent(bytes: &[u8]) -> Option<(usize, char)> {
    let hex = |at: usize| {
        let digit = |i: usize| char::from(*bytes.get(i)?).to_digit(16);
        Some((digit(at)? * 16 + digit(at + 1)?) as u8)
    };
    let (mut utf8, mut at) = ([0; 4], 0);
    for len in 1..=4 {
        if bytes.get(at) != Some(&b'%') {
            return None;
        }
        at += 3;
        utf8[len - 1] = hex(at - 2)?;
        if let Ok(decoded) = str::from_utf8(&utf8[..len]) {
            return decoded.chars().next().filter(|&c| c >= ' ' || c == '\n').map(|c| (at, c));
        }
    }
    None
}

/// A letter as older sites encode it, in Latin-1: `%FC` is `ü`.
fn latin_percent(text: &str) -> Option<(usize, char)> {
    let code = hex_after(text, "%", 2).filter(|&code| code >= 0xC0)?;
    Some((3, char::from_u32(code)?))
}

/// The number that `count` hexadecimal digits after `lead` spell, at the start of `text`.
fn hex_after(text: &str, lead: &str, count: usize) -> Option<u32> {
    let digits = text.strip_prefix(lead)?.get(..count)?;
    digits.chars().try_fold(0, |number, digit| Some(number * 16 + digit.to_digit(16)?))
}

/// How many backslashes come before the last of a run. Each string literal around an escape doubles them.
fn doubled_backslashes(text: &str) -> usize {
    run_end(text.as_bytes(), 0, 8, |b| b == b'\\').saturating_sub(1)
}

/// A character as JSON, JavaScript and Python escape it: `\u00e9`, `\ud83d\ude00`, `\u{1F600}`,
/// `\U0001f600` or `\x26`.
fn backslash_escape(text: &str) -> Option<(usize, char)> {
    let doubled = doubled_backslashes(text);
    let text = &text[doubled..];
    let (len, code) = match text.as_bytes().get(1)? {
        b'x' => (4, hex_after(text, "\\x", 2)?),
        b'U' => (10, hex_after(text, "\\U", 8)?),
        b'u' if text[2..].starts_with('{') => {
            let end = run_end(text.as_bytes(), 3, 6, |b| b.is_ascii_hexdigit());
            if !text[end..].starts_with('}') {
                return None;
            }
            (end + 1, u32::from_str_radix(&text[3..end], 16).ok()?)
        }
        _ => match hex_after(text, "\\u", 4)? {
            high @ 0xD800..0xDC00 => {
                let second = 6 + doubled_backslashes(&text[6..]);
                let low = hex_after(&text[second..], "\\u", 4)?.checked_sub(0xDC00)?;
                (low < 0x400).then_some((second + 6, 0x10000 + ((high - 0xD800) << 10) + low))?
            }
            code => (6, code),
        },
    };
    Some((doubled + len, char::from_u32(code)?))
}
