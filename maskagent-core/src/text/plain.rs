//! Undoes what hides a value from the rules: percent, HTML and `\u` escapes, full-width forms,
//! other scripts' digits, odd spaces and hyphens, invisible characters and colour codes.

use std::borrow::Cow;
use std::ops::Range;

use super::{Positions, among, char_at, run_end};

/// A text in plain form, with the way back to offsets in the original.
pub(crate) struct Plain<'a> {
    text: Cow<'a, str>,
    /// The offsets just past each replacement: in the plain text, and in the original. Then whether
    /// it only removed something.
    edits: Vec<(usize, usize, bool)>,
}

/// How many bytes to replace, and with what.
type Edit = (usize, Option<char>);

impl<'a> Plain<'a> {
    pub(crate) fn new(original: &'a str) -> Self {
        let bytes = original.as_bytes();
        // The first bytes of everything that `edit_at` changes.
        let mut leads = Positions::new(bytes, |b| {
            b.within(b'%', b'&')
                | b.is(b'\\')
                | b.is(0x1B)
                | b.is(0xC2)
                | b.within(0xD9, 0xE3)
                | b.is(0xEF)
                | b.is(0xF4)
        });
        let (mut text, mut edits) = (String::new(), Vec::new());
        let (mut copied, mut from) = (0, 0);
        while let Some(at) = leads.next_from(from) {
            from = at + 1;
            // Kana and curly quotes share their first byte with what is changed.
            if matches!(bytes[at..], [0xE3, 0x81..=0xBF, ..] | [0xE2, 0x80, 0x94..=0xA6, ..]) {
                continue;
            }
            let Some((len, replacement)) = edit_at(original, at) else { continue };
            if edits.is_empty() {
                text.reserve(original.len());
            }
            text.push_str(&original[copied..at]);
            text.extend(replacement);
            (copied, from) = (at + len, at + len);
            edits.push((text.len(), copied, replacement.is_none()));
        }
        if edits.is_empty() {
            return Self { text: Cow::Borrowed(original), edits };
        }
        text.push_str(&original[copied..]);
        Self { text: Cow::Owned(text), edits }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.text
    }

    /// Where a range of the plain text stands in the original.
    pub(crate) fn original(&self, range: Range<usize>) -> Range<usize> {
        let shift = |edits_before: usize, at: usize| match edits_before.checked_sub(1) {
            Some(last) => self.edits[last].1 + (at - self.edits[last].0),
            None => at,
        };
        let start = shift(self.edits.partition_point(|e| e.0 <= range.start), range.start);
        // What was removed just past the end is no part of the range.
        start..shift(self.edits.partition_point(|e| (e.0, e.2) <= (range.end, false)), range.end)
    }
}

fn edit_at(text: &str, at: usize) -> Option<Edit> {
    let (len, c) = match text.as_bytes()[at] {
        0x1B => return colour_code(&text.as_bytes()[at..]).map(|len| (len, None)),
        b'%' => percent(&text.as_bytes()[at..])?,
        b'&' => entity(&text[at..])?,
        b'\\' => unicode_escape(&text[at..])?,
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
    bytes.starts_with(b"\x1B[").then_some(())?;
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
        // A URL inside a URL is encoded twice, as in `%2540`.
        let twice = hex(at + 1)? == b'%' && hex(at + 3).is_some();
        at += if twice { 5 } else { 3 };
        utf8[len - 1] = hex(at - 2)?;
        if let Ok(decoded) = str::from_utf8(&utf8[..len]) {
            return decoded.chars().next().filter(|&c| c >= ' ' || c == '\n').map(|c| (at, c));
        }
    }
    None
}

fn entity(text: &str) -> Option<(usize, char)> {
    let end = run_end(text.as_bytes(), 1, 9, |b| b.is_ascii_alphanumeric() || b == b'#');
    if text.as_bytes().get(end) != Some(&b';') {
        return None;
    }
    let name = &text[1..end];
    let c = match name.as_bytes() {
        [b'#', b'x' | b'X', ..] => char::from_u32(u32::from_str_radix(&name[2..], 16).ok()?)?,
        [b'#', ..] => char::from_u32(name[1..].parse().ok()?)?,
        b"amp" => '&',
        b"lt" => '<',
        b"gt" => '>',
        b"quot" => '"',
        b"apos" | b"rsquo" => '\'',
        b"nbsp" | b"thinsp" => ' ',
        b"commat" => '@',
        b"period" => '.',
        b"plus" => '+',
        b"hyphen" | b"ndash" => '-',
        b"shy" | b"zwnj" | b"zwj" => '\u{AD}',
        b"szlig" => 'ß',
        // Matching ignores accents, so `&eacute;` may stand as a plain `e`.
        [letter, ..] if among(&name[1..], "acute grave uml circ tilde cedil ring slash caron") => {
            char::from(*letter)
        }
        _ => return None,
    };
    Some((end + 1, c))
}

fn unicode_escape(text: &str) -> Option<(usize, char)> {
    let digits = text.strip_prefix("\\u")?.get(..4).filter(|digits| !digits.starts_with('+'))?;
    Some((6, char::from_u32(u32::from_str_radix(digits, 16).ok()?)?))
}
