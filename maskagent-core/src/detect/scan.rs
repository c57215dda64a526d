//! The one pass. Only a few bytes can anchor a value; each leads to the rules that could apply.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::digits::{Number, Run};
use super::label::{is_gap, label_before};
use super::phone::Plan;
use super::{Finding, card, email, finding, iban, ip, labelled, phone};
use crate::kind::Kind;
use crate::text::{Positions, char_at, run_end, run_start};

/// Words after which a value can follow with no digit or sign to anchor it.
const CUES: &[&str] = &[
    " is ", " ist ", " lautet ", " est ", " es ", " é ", "是", "は", "ssword ", "ername ",
    "born on ", "orn ", "DOB ",
];

static CUE_FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let builder = AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(CUES);
    builder.expect("a short fixed list builds")
});

struct Scan<'a> {
    text: &'a str,
    region: Option<&'static Plan>,
    found: &'a mut Vec<Finding>,
    /// The last position whose label was looked up, so that no lookup is done twice.
    labelled: usize,
}

/// Appends what the built-in rules find in plain text. The findings may overlap.
pub(super) fn scan(text: &str, region: Option<&'static Plan>, found: &mut Vec<Finding>) {
    let bytes = text.as_bytes();
    let mut scan = Scan { text, region, found, labelled: 0 };
    let mut anchors = Positions::new(bytes, |b| {
        // Digits and the colon; tab and newline.
        (b.wrapping_sub(b'0') <= 10)
            | (b.wrapping_sub(b'\t') < 2)
            | (b == b'@')
            | (b == b'=')
            | (b == b'|')
    });
    let mut from = 0;
    while let Some(at) = anchors.next_from(from) {
        from = match bytes[at] {
            b'0'..=b'9' => scan.digit(at, from),
            b'@' => scan.at_sign(at),
            _ => scan.separator(at),
        };
    }
    for cue in CUE_FINDER.find_iter(text) {
        scan.value_after(cue.end());
    }
}

// Each method returns the position from which the scan goes on.
impl Scan<'_> {
    fn keep(&mut self, found: Option<Finding>) -> Option<usize> {
        let end = found.as_ref()?.end;
        self.found.extend(found);
        Some(end)
    }

    fn at_sign(&mut self, at: usize) -> usize {
        self.keep(email::around(self.text, at)).unwrap_or(at + 1)
    }

    fn separator(&mut self, at: usize) -> usize {
        if self.text.as_bytes()[at] == b':'
            && let Some(end) = self.keep(ip::v6_around(self.text, at))
        {
            return end;
        }
        self.value_after(at)
    }

    fn value_after(&mut self, at: usize) -> usize {
        let mut value = run_end(self.text.as_bytes(), at, 24, is_gap);
        if let Some(quote @ ('“' | '「' | '«')) = char_at(self.text, value) {
            value += quote.len_utf8();
        }
        self.labelled_value(value);
        value
    }

    fn labelled_value(&mut self, at: usize) {
        // Inside a value that was just read, a second look would make long values quadratic.
        let inside = self.found.last().is_some_and(|last| (last.start..last.end).contains(&at));
        if std::mem::replace(&mut self.labelled, at) != at
            && !inside
            && let Some(label) = label_before(self.text, at)
        {
            self.keep(labelled::value_at(self.text, at, &label));
        }
    }

    /// The word around the digit at `at`, which begins no earlier than `from`.
    fn digit(&mut self, at: usize, from: usize) -> usize {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let start = run_start(bytes, at, at - from, |b| b.is_ascii_alphabetic());
        let end = run_end(bytes, at, usize::MAX, |b| b.is_ascii_alphanumeric());
        // `AB-1234` and `p@ss1` begin before the word that has the digit.
        let chunk = run_start(bytes, start, 24, |b| b.is_ascii_graphic() && !is_gap(b));
        self.labelled_value(chunk);
        if at - start == 2
            && let Some(end) = self.keep(iban::at(text, start))
        {
            return end;
        }
        if bytes.get(end) == Some(&b'.')
            && start == at
            && let Some((end, found)) = ip::v4_at(text, at)
        {
            self.keep(found);
            return end;
        }
        let run = Run::at(bytes, at);
        let least = if self.region.is_some() { 4 } else { 5 };
        let is_fraction = matches!(bytes[..at], [.., b'0'..=b'9', b'.' | b':']);
        if run.digit_count() < least || is_fraction {
            return end;
        }
        let mut found = run.numbers().find_map(|number| card::card(number).or_else(|| ssn(number)));
        if found.is_none() && start == at {
            found = phone::phone(text, &run, self.region);
        }
        self.keep(found).unwrap_or(end)
    }
}

fn ssn(number: Number) -> Option<Finding> {
    let written = number.is_grouped(&[3, 2, 4])
        && (number.is_joined_by(b"-") || number.is_joined_by(b" ") || number.is_joined_by(b"."));
    let issued = written
        && !matches!(number.value(0, 3), 0 | 666)
        && number.value(3, 5) != 0
        && number.value(5, 9) != 0;
    issued.then(|| finding(Kind::SSN, number.start..number.end, 0.85, "ssn"))
}
