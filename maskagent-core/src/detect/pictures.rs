//! Pictures in Base64. No rule can read what they show, so each is one finding.

use std::ops::Range;
use std::sync::LazyLock;

use super::window::search_windows;
use super::{Finding, finding, without_overlaps};
use crate::kind::Kind;
use crate::text::{Cues, run_end, run_start};
use crate::threads::Threads;

/// The end of a `data:` address's header, and how PNG, JPEG, GIF and WebP begin in Base64.
pub(super) const CUES: &[&str] =
    &[";base64,", ";BASE64,", "iVBORw0KGgo", "/9j", "_9j_", "R0lGOD", "UklGR"];
/// A line break, as text, JSON and an address write it.
const BREAKS: [&str; 5] = ["\n", "\r", "\\n", "\\r", "%0D"];

// All of these are in bytes.
const MAX_HEADER: usize = 100;
/// Without a header, anything shorter may be a key that begins alike.
const LEAST_BARE: usize = 80;
/// The widths at which programs wrap Base64.
const USUAL_WIDTHS: Range<usize> = 20..129;

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/')
}

/// Where the Base64 from `at` on ends in its line, without its padding.
fn digits_end(bytes: &[u8], mut at: usize) -> usize {
    loop {
        at = run_end(bytes, at, usize::MAX, is_base64);
        // JSON may escape a slash, and addresses have two signs of their own.
        let escaped = run_end(bytes, at, 4, |b| b == b'\\');
        let signs = run_end(bytes, at, 8, |b| matches!(b, b'-' | b'_'));
        if escaped > at && bytes.get(escaped) == Some(&b'/') {
            at = escaped;
        } else if signs > at && bytes.get(signs).is_some_and(|&b| is_base64(b) || b == b'=') {
            at = signs;
        } else {
            return at;
        }
    }
}

fn padding_end(bytes: &[u8], at: usize) -> usize {
    run_end(bytes, at, 2, |b| b == b'=')
}

/// Where the next line's text begins, if a line ends at `at`.
fn next_line(bytes: &[u8], at: usize) -> Option<usize> {
    let after_break = |at: usize| {
        // Each string literal around an escape doubles its backslash.
        let at = at.max(run_end(bytes, at, 4, |b| b == b'\\').saturating_sub(1));
        let found = BREAKS.iter().find(|end| bytes[at..].starts_with(end.as_bytes()))?;
        Some((at + found.len(), !found.ends_with(['\n', 'n'])))
    };
    let (mut next, is_carriage_return) = after_break(at)?;
    if is_carriage_return && let Some((end, false)) = after_break(next) {
        next = end;
    }
    Some(run_end(bytes, next, 64, |b| matches!(b, b' ' | b'\t')))
}

fn begins_picture(bytes: &[u8]) -> bool {
    let is_jpeg = matches!(bytes, [b'/', b'9', b'j', b'/' | b'\\', ..]);
    is_jpeg || CUES.iter().any(|cue| *cue != "/9j" && bytes.starts_with(cue.as_bytes()))
}

/// Where the Base64 that begins at `start` ends. It may be wrapped over many lines.
fn data_end(bytes: &[u8], start: usize) -> usize {
    let mut line = start..digits_end(bytes, start);
    while let Some(next) = next_line(bytes, line.end) {
        let end = digits_end(bytes, next);
        let padded = padding_end(bytes, end);
        let is_first = line.start == start;
        let is_wrapped = if is_first {
            line.len() < USUAL_WIDTHS.end || end - next >= USUAL_WIDTHS.end
        } else {
            line.len() >= USUAL_WIDTHS.start
        };
        // A short word that other text follows on its line is no data.
        let is_data = match bytes.get(padded) {
            _ if is_wrapped && end - next >= USUAL_WIDTHS.start => true,
            Some(b'"' | b'\'' | b')' | b'<') => is_wrapped || padded > end,
            Some(b' ') => is_wrapped && padded > end,
            None => is_wrapped,
            Some(_) => is_wrapped && next_line(bytes, padded).is_some(),
        };
        let is_another = !line.is_empty() && begins_picture(&bytes[next..]);
        if padded == next || !is_data || is_another {
            break;
        }
        line = next..end;
    }
    padding_end(bytes, line.end)
}

/// The `data:` address of a picture, whose header ends with the cue.
fn address_around(bytes: &[u8], cue: Range<usize>) -> Option<Range<usize>> {
    const SCHEME: &[u8] = b"data:image";
    let in_header = |b: u8| b.is_ascii_graphic() && !b",\"'<>".contains(&b);
    let reach = run_start(bytes, cue.start, MAX_HEADER, in_header);
    let mut places = bytes[reach..cue.start].windows(SCHEME.len());
    let start = reach + places.rposition(|place| place.eq_ignore_ascii_case(SCHEME))?;
    let data = run_end(bytes, cue.end, 1, |b| b == b' ');
    let end = data_end(bytes, data);
    (end > data).then_some(start..end)
}

/// The picture that begins at `at` with no header.
fn bare_at(bytes: &[u8], at: usize) -> Option<Range<usize>> {
    let start = run_start(bytes, at, 4, |b| b == b'\\');
    // Within other Base64, such as a certificate, the same letters occur by chance.
    let is_within = match bytes[..start] {
        [.., b'\\', b'n' | b'r' | b't'] | [] => false,
        [.., before] => is_base64(before),
    };
    if is_within || !begins_picture(&bytes[at..]) {
        return None;
    }
    Some(start..data_end(bytes, at)).filter(|picture| picture.len() >= LEAST_BARE)
}

/// The picture that one of the [`CUES`] belongs to, in a plain text.
pub(super) fn around(text: &str, cue: Range<usize>) -> Option<Finding> {
    let bytes = text.as_bytes();
    let is_header = bytes[cue.start] == b';';
    let range = if is_header { address_around(bytes, cue) } else { bare_at(bytes, cue.start) };
    Some(finding(Kind::PICTURE, range?, 1.0, "picture"))
}

/// Where the pictures stand in a text, in order and without overlaps, whatever the options say.
pub(crate) fn pictures_in(text: &str) -> Vec<Range<usize>> {
    static ALL_CUES: LazyLock<Cues> = LazyLock::new(|| Cues::new(CUES.iter().copied()));
    let search = |plain: &str| {
        let mut found: Vec<Finding> = Vec::new();
        for cue in ALL_CUES.find(plain) {
            if found.last().is_none_or(|last| last.end <= cue.start) {
                found.extend(around(plain, cue.start..cue.end));
            }
        }
        found
    };
    let found = without_overlaps(text, search_windows(text, Threads(Some(1)), search));
    found.iter().map(Finding::range).collect()
}

/// Whether a string is nothing but a picture, bare or as a `data:` address.
pub(crate) fn is_picture(text: &str) -> bool {
    let is_whole = |picture: &Range<usize>| {
        let end = next_line(text.as_bytes(), picture.end).unwrap_or(picture.end);
        picture.start == 0 && end == text.len()
    };
    // This spares nearly all strings of a JSON document the search.
    let head = text.trim_start_matches('\\').as_bytes();
    let is_address = head.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case(b"data:"));
    (is_address || begins_picture(head)) && pictures_in(text).first().is_some_and(is_whole)
}

/// Where a wrapped picture begins whose last line may still come after the whole lines of `text`.
pub(super) fn open_picture(text: &str) -> Option<usize> {
    let mut lines = text.lines().rev();
    let (last, before) = (lines.next()?, lines.next()?);
    let data = last.trim_start().as_bytes();
    // Only a picture's last line is shorter than the others.
    let is_full = data.len() >= USUAL_WIDTHS.start
        && digits_end(data, 0) == data.len()
        && (last.len() >= before.len() || before.contains(','));
    if !is_full {
        return None;
    }
    let picture = pictures_in(text).pop()?;
    let is_wrapped = text[picture.clone()].contains('\n');
    (is_wrapped && picture.end == text.trim_end().len()).then_some(picture.start)
}
