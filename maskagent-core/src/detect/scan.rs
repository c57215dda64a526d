//! The one pass. Only a few bytes can anchor a value; each leads to the rules that could apply.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::digits::{Number, Run};
use super::label::{is_gap, label_before};
use super::phone::Plan;
use super::{Finding, card, email, finding, iban, ids, ip, labelled, phone, secrets};
use crate::kind::Kind;
use crate::text::{Positions, char_at, run_end, run_start};

/// Words after which a value can follow with no digit or sign to anchor it.
const CUES: &[&str] = &[
    " is ", " ist ", " lautet ", " est ", " es ", " é ", "是", "は", "ssword ", "ername ",
    "born on ", "orn ", "DOB ", "为", "车牌号", "車牌號", "है", " are ",
];

/// What begins a secret that may have no digit: after these, the words of [`CUES`] follow.
const SECRET_CUES: &[&str] = &["-----BEGIN", "earer ", "Basic ", "AKIA", "ASIA", "AIza", "eyJ", "sk-", "glpat-", "hf_", "ghp_", "npm_", "_live_"];

static CUE_FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let builder = AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build([SECRET_CUES, CUES].concat());
    builder.expect("a short fixed list builds")
});

struct Scan<'a> {
    text: &'a str,
    region: Option<&'static Plan>,
    found: &'a mut Vec<Finding>,
    /// The last position whose label was looked up, so that no lookup is done twice.
    labelled: usize,
    /// Up to here, there is no need to look for a key again.
    keyless: usize,
}

/// Appends what the built-in rules find in plain text. The findings may overlap.
pub(super) fn scan(text: &str, region: Option<&'static Plan>, found: &mut Vec<Finding>) {
    let bytes = text.as_bytes();
    let mut scan = Scan { text, region, found, labelled: 0, keyless: 0 };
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
    scan.keyless = 0;
    for cue in CUE_FINDER.find_iter(text) {
        match cue.pattern().as_usize() {
            0 => _ = scan.keep(secrets::private_key_at(text, cue.end())),
            1 | 2 => _ = scan.keep(secrets::credential_at(text, cue.end())),
            index if index < SECRET_CUES.len() => _ = scan.key(cue.start()),
            _ => _ = scan.value_after(cue.end()),
        }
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
        let found = email::around(self.text, at).or_else(|| ids::upi_around(self.text, at));
        // In `user:password@host`, the password and the host only look like an address.
        let is_login = |email: &Finding| self.found.last().is_some_and(|last| last.rule == "url-credentials" && last.end == at && email.start < at);
        let found = found.filter(|email| !is_login(email));
        self.keep(found).unwrap_or(at + 1)
    }

    fn key(&mut self, at: usize) -> Option<usize> {
        if at < self.keyless {
            return None;
        }
        let found = secrets::key_around(self.text, at);
        self.keyless = found.as_ref().map_or_else(|&end| end, |key| key.end);
        self.keep(found.ok())
    }

    fn separator(&mut self, at: usize) -> usize {
        let found = match self.text.as_bytes()[at..] {
            [b':', b'/', b'/', ..] => {
                secrets::in_url(self.text, at, self.found);
                return at + 3;
            }
            [b':', next, ..] if next == b':' || next.is_ascii_hexdigit() => ip::v6_around(self.text, at),
            [b'=', ..] => secrets::parameter_at(self.text, at),
            _ => None,
        };
        self.keep(found).unwrap_or_else(|| self.value_after(at))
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
        let is_long = end - chunk >= 15 || matches!(bytes.get(end), Some(b'_' | b'-' | b'.'));
        if is_long && let Some(end) = self.key(at) {
            return end;
        }
        let id = ids::around(text, start, end, self.region);
        if id.as_ref().is_some_and(|id| id.confidence > 0.5) {
            return self.keep(id).unwrap_or(end);
        }
        self.keep(id);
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
