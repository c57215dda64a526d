//! Matches the shapes of `id_table`, and weighs the evidence.

use std::sync::LazyLock;

use super::id_table::{ID_TYPES, IdType};
use super::label::phrase_near;
use super::phone::Plan;
use super::vocabulary::Meaning;
use super::{Finding, finding};
use crate::kind::Kind;
use crate::text::{among, run_end, run_start};

const LONGEST: usize = 24;

/// The handles of India's payment apps and main banks.
const UPI_HANDLES: &str = "upi ybl ibl axl apl yapl rapl paytm ptyes ptsbi ptaxis pthdfc okaxis oksbi \
    okicici okhdfcbank okbizaxis sbi icici hdfcbank axisbank axisb kotak kmbl pnb boi barodampay cnrb \
    unionbank uboi idbi idfcbank indus federal fbl yesbank yesg rbl airtel freecharge ikwik jupiteraxis \
    slice superyes waicici wahdfcbank waaxis wasbi postbank citi hsbc dbs aubank";

struct Shape {
    id: &'static IdType,
    pattern: &'static [u8],
    /// Where its first word with a digit begins.
    lead: usize,
    telling: bool,
}

/// By the length of the first word that has a digit, which is where the scan meets them.
static SHAPES: LazyLock<[Vec<Shape>; LONGEST]> = LazyLock::new(|| {
    let mut shapes: [Vec<Shape>; LONGEST] = Default::default();
    for id in ID_TYPES {
        for (index, pattern) in id.telling.iter().chain(id.plain).enumerate() {
            let pattern = pattern.as_bytes();
            let first = pattern.iter().position(|b| b"9X".contains(b)).unwrap_or(0);
            let lead = run_start(pattern, first, LONGEST, |b| b == b'A');
            let end = run_end(pattern, first, LONGEST, |b| b.is_ascii_alphanumeric());
            shapes[end - lead].push(Shape { id, pattern, lead, telling: index < id.telling.len() });
        }
    }
    shapes
});

pub(super) fn kinds() -> impl Iterator<Item = Kind> {
    ID_TYPES.iter().map(|id| id.kind.clone())
}

impl Shape {
    /// Whether the text at `start` has this shape, is no part of something longer, and passes the check.
    #[inline]
    fn fits(&self, bytes: &[u8], start: usize) -> bool {
        let end = start + self.pattern.len();
        let same = |(&wanted, byte): (&u8, &u8)| match wanted {
            b'9' => byte.is_ascii_digit(),
            b'A' => byte.is_ascii_alphabetic(),
            b'X' => byte.is_ascii_alphanumeric(),
            literal => *byte == literal,
        };
        if end > bytes.len() || !self.pattern.iter().zip(&bytes[start..]).all(same) {
            return false;
        }
        let spaced = self.pattern.contains(&b' ');
        let joins = |next: Option<&u8>, beyond: Option<&u8>| match next {
            Some(b'-' | b'.') => beyond.is_some_and(u8::is_ascii_digit),
            Some(b' ') => spaced && beyond.is_some_and(u8::is_ascii_digit),
            other => other.is_some_and(u8::is_ascii_alphanumeric),
        };
        let before = |back: usize| bytes.get(start.checked_sub(back)?);
        let written = &bytes[start..end];
        let characters = written.iter().filter(|b| b.is_ascii_alphanumeric());
        let compact: Vec<u8> = characters.map(u8::to_ascii_uppercase).collect();
        // "at 10 20 30 a" is prose.
        let is_prose = spaced && written.iter().any(u8::is_ascii_lowercase);
        !joins(before(1), before(2))
            && !joins(bytes.get(end), bytes.get(end + 1))
            && !is_prose
            && compact.iter().any(|&b| b != compact[0])
            && (self.id.check)(&compact)
    }
}

/// The best-supported number around the word from `start` to `end`.
pub(super) fn around(
    text: &str,
    start: usize,
    end: usize,
    region: Option<&Plan>,
) -> Option<Finding> {
    let bytes = text.as_bytes();
    // Every shape has at least eight characters.
    if end - start < 7
        && !matches!(bytes[end..], [b' ' | b'-' | b'.' | b'+', b'0'..=b'9' | b'A'..=b'Z', ..])
    {
        return None;
    }
    let shapes = SHAPES.get(end - start)?.iter().filter(|shape| shape.lead <= start);
    let weigh = |shape: &Shape| {
        let (id, start) = (shape.id, start - shape.lead);

        let is_labelled = phrase_near(text, start, |phrase| phrase.meaning.is(&id.kind)).is_some();
        let (confidence, rule) = match shape.telling {
            _ if is_labelled => (0.97, "id-label"),
            true => (0.8, "id-shape"),
            false if region.is_some_and(|plan| plan.region == id.region) => (0.55, "id-region"),
            false => (0.3, "id-checksum"),
        };
        finding(id.kind.clone(), start..start + shape.pattern.len(), confidence, rule)
    };
    let found = shapes.filter(|shape| shape.fits(bytes, start - shape.lead)).map(weigh);
    found.reduce(|best, next| if next.confidence > best.confidence { next } else { best })
}

/// The UPI ID around the `@` at `at`, such as `name@okaxis`.
pub(super) fn upi_around(text: &str, at: usize) -> Option<Finding> {
    let bytes = text.as_bytes();
    let start = run_start(bytes, at, 64, |b| b.is_ascii_alphanumeric() || b"._-".contains(&b));
    let end = run_end(bytes, at + 1, 24, |b| b.is_ascii_alphabetic());
    let is_labelled = || {
        let wanted = Meaning::Personal(Kind::UPI, None);
        phrase_near(text, start, |phrase| phrase.meaning == wanted).is_some()
    };
    (at - start >= 2 && end - at > 2 && (among(&text[at + 1..end], UPI_HANDLES) || is_labelled()))
        .then(|| finding(Kind::UPI, start..end, 0.9, "upi"))
}
