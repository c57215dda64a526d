//! The one pass. Only a few bytes can anchor a value; each leads to the rules that could apply.

use std::sync::LazyLock;

use super::digits::{Number, Run};
use super::label::{announcing_label_before, is_gap};
use super::phone::Plan;
use super::vocabulary::{Wanted, may_end_phrase};
use super::{Finding, card, email, finding, iban, ids, ip, labelled, phone, pictures, secrets};
use crate::kind::Kind;
use crate::text::{ByteSet, Cues, Positions, char_at, run_end, run_start};

/// What begins a secret that may have no digit.
const SECRET_CUES: &[&str] =
    &["BEGIN ", "Bearer ", "Basic ", "AKIA", "ASIA", "AIza", "eyJh", "glpat-"];
/// Words after which a value can follow with no digit or sign to anchor it.
const CUES: &[&str] = &[
    " is ", " ist ", " lautet ", " est ", " es ", " é ", "sword ", "rname ", "orn on ", "orn ",
    "DOB ",
];
const ASIAN_CUES: &[&str] = &["是", "为", "は", "车牌号", "車牌號"];

static ALL_CUES: LazyLock<Cues> =
    LazyLock::new(|| Cues::new([SECRET_CUES, CUES, ASIAN_CUES, pictures::CUES].concat()));
const FIRST_PICTURE_CUE: usize = SECRET_CUES.len() + CUES.len() + ASIAN_CUES.len();

const ANCHORS: ByteSet = ByteSet::of(b":=>\t@|_").and(b'0'..=b'9');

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
    let mut anchors = Positions::new(bytes, &ANCHORS);
    let mut from = 0;
    while let Some(at) = anchors.next_from(from) {
        from = match bytes[at] {
            b'0'..=b'9' => scan.digit(at, from),
            b'@' => scan.at_sign(at),
            b'_' => scan.key(at).unwrap_or(at + 1),
            _ => scan.separator(at),
        };
    }
    scan.lines();
    scan.keyless = 0;
    from = 0;
    for cue in ALL_CUES.find(text) {
        if cue.start < from {
            continue;
        }
        // Cues share their spaces, as in "password is ".
        from = cue.end - 1;
        match SECRET_CUES.get(cue.index) {
            Some(&"BEGIN ") => _ = scan.keep(secrets::private_key_at(text, cue.end)),
            Some(&"Bearer " | &"Basic ") => _ = scan.keep(secrets::credential_at(text, cue.end)),
            Some(_) => _ = scan.key(cue.start),
            _ if cue.index >= FIRST_PICTURE_CUE => {
                from = scan.keep(pictures::around(text, cue.start..cue.end)).unwrap_or(from);
            }
            _ if bytes[cue.start] == b' '
                && !may_end_phrase(bytes, cue.start, Wanted::Announcing) => {}
            _ => _ = scan.value_after(cue.end),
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

    /// Values on the line below their label. Line breaks are the commonest anchor by far, so they
    /// have a tight loop of their own.
    fn lines(&mut self) {
        let bytes = self.text.as_bytes();
        let mut breaks = Positions::new(bytes, const { &ByteSet::of(b"\n") });
        let mut start = 0;
        while let Some(end) = breaks.next_from(start) {
            // After a colon, the value was read from there.
            let last = bytes[end.saturating_sub(1)];
            let is_short = (1..64).contains(&(end - start)) & (last != b':');
            let label_end = end - usize::from(is_short & matches!(last, b'.' | b'?'));
            if is_short & may_end_phrase(bytes, label_end, Wanted::Announcing) {
                self.value_after(end);
            }
            start = end + 1;
        }
    }

    fn at_sign(&mut self, at: usize) -> usize {
        let found = email::around(self.text, at).or_else(|| ids::upi_around(self.text, at));
        // In `user:password@host`, the password and the host only look like an address.
        let is_login = |email: &Finding| {
            self.found.last().is_some_and(|last| {
                last.rule == "url-credentials" && last.end == at && email.start < at
            })
        };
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
            [b':', next, ..] if next == b':' || next.is_ascii_hexdigit() => {
                ip::v6_around(self.text, at)
            }
            [b':', b' ' | b'"', ..] => {
                secrets::in_header(self.text, at, self.found);
                None
            }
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
            && let Some(label) = announcing_label_before(self.text, at)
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
        if chunk > 0
            && (bytes[chunk - 1] != b' ' || may_end_phrase(bytes, chunk - 1, Wanted::Announcing))
        {
            self.labelled_value(chunk);
        }
        if let Some(end) = self.keep(labelled::code_before_label(text, start, end)) {
            return end;
        }
        // Most numbers are short and stand alone, and no other rule wants those.
        let goes_on = match bytes[end..] {
            [_, b'0'..=b'9' | b'A'..=b'Z' | b'(' | b'-' | b'/', ..] => true,
            [b'_' | b'-' | b'.', b'a'..=b'z', ..] | [b')', ..] => true,
            // An IBAN's first group, such as `GB29`.
            _ => at - start == 2 && end - at == 2,
        };
        if end - chunk < 4 + usize::from(self.region.is_none()) && !goes_on {
            return end;
        }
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
        // Every shape has six digits in a row of groups, or is a long word, or has letters.
        let has_letters =
            start < at || matches!(bytes[end..], [b'.', b'0'..=b'9' | b'A'..=b'Z', _, _, b'.', ..]);
        let least = if self.region.is_some() { 4 } else { 5 };
        if !has_letters && end - start < 9 && !Run::may_have(bytes, at, least) {
            return end;
        }
        let run = Run::at(bytes, at);
        let may_be_id = run.digit_count() >= 6 || end - start >= 9 || has_letters;
        let id = if may_be_id { ids::around(text, start, end, self.region) } else { None };
        if id.as_ref().is_some_and(|id| id.confidence > 0.5) {
            return self.keep(id).unwrap_or(end);
        }
        self.keep(id);
        let is_fraction = matches!(bytes[..at], [.., b'0'..=b'9', b'.' | b':']);
        if run.digit_count() < least || is_fraction {
            return end;
        }
        let mut found = run.numbers().find_map(|number| card::card(number).or_else(|| ssn(number)));
        found = found.or_else(|| card::wrapped(text, at));
        if let Some(card) = found.as_ref().filter(|found| found.kind == Kind::CARD) {
            self.found.push(card.clone());
            self.found.extend(card::details_after(text, card.end));
            return self.found.last().map_or(end, |last| last.end);
        }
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
