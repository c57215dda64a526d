//! Phone numbers: by dialling code, by the user's region, by a cue word, or by shape alone.

use super::digits::{Number, Run};
use super::label::{follows, label_before, phrase_near};
use super::phone_table::PLANS;
use super::vocabulary::{Meaning, Phrase};
use super::{Finding, finding};
use crate::kind::Kind;
use crate::text::{among, char_before, is_unspaced, run_end, run_start};

/// One region's numbering plan.
#[derive(Debug)]
pub(crate) struct Plan {
    pub region: &'static str,
    pub code: u32,
    /// What is dialled before a national number, often `0`.
    pub trunk: &'static str,
    /// For each length of number, one bit for each pair of digits that it can start with.
    leads: &'static [(usize, u128)],
}

pub(super) const fn plan(
    region: &'static str,
    code: u32,
    trunk: &'static str,
    leads: &'static [(usize, u128)],
) -> Plan {
    Plan { region, code, trunk, leads }
}

impl Plan {
    pub(crate) fn of_region(region: &str) -> Option<&'static Plan> {
        let region = if region.eq_ignore_ascii_case("UK") { "GB" } else { region };
        PLANS.iter().find(|plan| plan.region.eq_ignore_ascii_case(region))
    }

    /// The plans of the dialling code that `digits` start with, and that code's length.
    pub(crate) fn of_number(digits: &[u8]) -> Option<(&'static [Plan], usize)> {
        let mut code = 0;
        digits.iter().take(3).zip(1..).find_map(|(&digit, len)| {
            code = code * 10 + u32::from(digit - b'0');
            let first = PLANS.partition_point(|plan| plan.code < code);
            let count = PLANS[first..].iter().take_while(|plan| plan.code == code).count();
            (count > 0 && digits[0] != b'0').then(|| (&PLANS[first..first + count], len))
        })
    }

    fn has(&self, national: &[u8]) -> bool {
        let [a, b, ..] = *national else { return false };
        let lead = (a - b'0') * 10 + (b - b'0');
        self.leads.iter().any(|&(len, bits)| len == national.len() && bits >> lead & 1 == 1)
    }

    fn accepts(&self, digits: &[u8]) -> bool {
        // Belarus dials 8 and then a 0.
        let has_after_zero = |n: &[u8]| n.strip_prefix(b"0").is_some_and(|n| self.has(n));
        let has_national = |n| self.has(n) || (self.trunk == "8" && has_after_zero(n));
        self.has(digits) || digits.strip_prefix(self.trunk.as_bytes()).is_some_and(has_national)
    }
}

fn is_international(digits: &[u8]) -> bool {
    Plan::of_number(digits)
        .is_some_and(|(plans, len)| plans.iter().any(|p| p.accepts(&digits[len..])))
}

/// The phone number that `run` begins with.
pub(super) fn phone(text: &str, run: &Run, region: Option<&Plan>) -> Option<Finding> {
    let bytes = text.as_bytes();
    let numbers = run.numbers().filter(|number| number.digits.len() <= 17);
    let first = numbers.clone().next()?.start;
    let bracket = usize::from(bytes[..first].ends_with(b"("));
    let plus = [&b"+"[..], b"+ ", b"+("].into_iter().find(|sign| bytes[..first].ends_with(sign));
    let found = |number: Number, start: usize, confidence, rule| {
        let closes = number.groups.iter().any(|group| group.separator == b')');
        let opens = bytes[..start].ends_with(b"(") && !text[start..number.end].contains('(');
        let start = start - usize::from(closes && opens);
        finding(Kind::PHONE, start..with_extension(text, number.end), confidence, rule)
    };

    if let Some(sign) = plus {
        let start = first - sign.len();
        if let Some(number) = numbers.clone().find(|n| is_international(n.digits) && !is_decimal(n))
        {
            return Some(found(number, start, 0.95, "phone-international"));
        }
        // Validity only raises confidence: plans change, and people mistype.
        let plausible = |n: &Number| (8..=15).contains(&n.digits.len()) && !is_decimal(n);
        if sign == b"+"
            && let Some(number) = numbers.clone().find(plausible)
        {
            return Some(found(number, start, 0.6, "phone-international"));
        }
    }

    let before = char_before(text, first - bracket);
    if before.is_some_and(|c| "$€£¥₹#".contains(c)) && !text[..first].ends_with(" #") {
        return None;
    }
    let numbers = numbers.filter(|n| n.digits.len() <= 15 && !is_date(n));
    numbers.clone().next()?;
    // The end of a date, as in "03/14/1958 (67)".
    if matches!(bytes[..first], [.., b'0'..=b'9', b'/' | b'-']) {
        return None;
    }
    let label = label_before(text, first - bracket);
    if label.is_some_and(|label| label.phrase.meaning == Meaning::Reference) {
        return None;
    }
    let is_phone_word = |p: &Phrase| p.meaning.is(&Kind::PHONE);
    let labelled = label.is_some_and(|label| is_phone_word(label.phrase));
    let cued = labelled
        || phrase_near(text, first, |p| is_phone_word(p) || p.meaning == Meaning::Call).is_some();
    // Part of a path, a file name or a longer code.
    let embedded = matches!(bytes[..first], [.., a, b'/' | b'-' | b'_' | b'.' | b'='] if a != b' ');
    if (embedded || is_quantity_or_id(text, first)) && !cued {
        return None;
    }

    let numbers = numbers.filter(|n| !is_decimal(n) && !is_years(n));
    let in_region = |n: &Number| region.is_some_and(|plan| plan.accepts(n.digits));
    if let Some(number) = numbers.clone().find(|n| in_region(n) && (cued || !is_year(n))) {
        return Some(found(number, first, if cued { 0.9 } else { 0.7 }, "phone-region"));
    }
    if let Some(number) = numbers.clone().find(|n| has_phone_shape(text, n, bracket == 1)) {
        return Some(found(number, first, if cued { 0.85 } else { 0.6 }, "phone-shape"));
    }
    let least = if labelled { 5 } else { 6 };
    let mut numbers = numbers.filter(|n| n.digits.len() >= least);
    let number = numbers.find(|n| cued || (n.digits.len() >= 7 && is_tagged(text, n.end)))?;
    Some(found(number, first, 0.75, "phone-cue"))
}

/// Whether the number at `start` is a bare number in JSON, or the value of some `id`.
fn is_quantity_or_id(text: &str, start: usize) -> bool {
    let before = text[..start].trim_end_matches(' ');
    let key = before.strip_suffix([':', '=']).map(|key| key.trim_end_matches('"'));
    before.ends_with("\":")
        || key.is_some_and(|key| key.ends_with("Id") || follows(key, key.len(), "id"))
}

/// Whether a number is written the way phone numbers are, and little else is.
fn has_phone_shape(text: &str, number: &Number, bracket: bool) -> bool {
    let (digits, groups) = (number.digits, number.groups);
    let length = digits.len();
    let north_american = |d: &[u8]| d.len() == 10 && d[0] >= b'2';
    let bare = groups.len() == 1;
    let area_in_brackets = bracket && groups.get(1).is_some_and(|group| group.separator == b')');
    let well_grouped = groups.iter().skip(1).all(|group| group.len >= 2);
    if area_in_brackets {
        return (7..=12).contains(&length)
            && (length > 7 || digits[0] == b'0')
            && well_grouped
            && (groups[0].len < 4 || digits[0] == b'0');
    }
    match digits {
        [b'0', b'0', rest @ ..] => length >= 10 && is_international(rest),
        [b'0', ..] if bare => (10..=11).contains(&length),
        [b'0', ..] => (9..=13).contains(&length) && groups[0].len >= 2 && well_grouped,
        [b'1', rest @ ..] if number.is_grouped(&[1, 3, 3, 4]) => north_american(rest),
        // Chinese mobiles. Bare ones could be anything, outside Chinese text.
        [b'1', b'3'..=b'9', ..] if length == 11 => {
            let before = text[..number.start].chars().rev().take(4);
            let mut near = before.chain(text[number.end..].chars().take(4));
            number.is_grouped(&[3, 4, 4]) || (bare && near.any(is_unspaced))
        }
        // Indian mobiles.
        [b'6'..=b'9', ..] if number.is_grouped(&[5, 5]) => true,
        _ if bare => north_american(digits) && digits[3] >= b'2',
        _ => {
            north_american(digits) && number.is_grouped(&[3, 3, 4]) && number.is_joined_by(b" -./")
        }
    }
}

/// Whether a word such as "(mobile)" or "fax" follows.
fn is_tagged(text: &str, end: usize) -> bool {
    let start = run_end(text.as_bytes(), end, 2, |b| b" (-".contains(&b));
    let word = &text[start..run_end(text.as_bytes(), start, 8, |b| b.is_ascii_alphabetic())];
    among(word, "mobile cell fax phone tel office home work")
}

/// The end of an extension such as " x204" or " ext. 12", or else `end`.
fn with_extension(text: &str, end: usize) -> usize {
    let bytes = text.as_bytes();
    let digits = run_end(bytes, end, 7, |b| b" ,.extEXT".contains(&b));
    let word = run_start(bytes, digits, 2, |b| b == b' ' || b == b'.');
    let stop = run_end(bytes, digits, 6, |b| b.is_ascii_digit());
    let named = word > end && among(text[end..word].trim_start_matches([' ', ',']), "x ext");
    if named && stop > digits { stop } else { end }
}

fn is_decimal(number: &Number) -> bool {
    let groups = number.groups;
    let dots = groups.iter().filter(|group| group.separator == b'.').count();
    let thousands = groups.len() > 2 && groups[0].len < 3 && groups[1..].iter().all(|g| g.len == 3);
    let ends_in_fraction =
        groups.len() <= 3 && groups[groups.len() - 1].separator == b'.' && number.digits[0] != b'0';
    (dots == 1 && (ends_in_fraction || groups[0].len == 1)) || (dots > 0 && thousands)
}

fn is_year(number: &Number) -> bool {
    number.digits.len() == 4 && (1900..2100).contains(&number.value(0, 4))
}

/// `1990-1995` and `2019-20`.
fn is_years(number: &Number) -> bool {
    let year = |at: usize| (1500..2100).contains(&number.value(at, at + 4));
    (number.is_grouped(&[4, 4]) && year(0) && year(4))
        || (number.is_grouped(&[4, 2]) && year(0) && number.is_joined_by(b"-/"))
}

/// Whether the number begins with a date such as `2026-03-14` or `14.03.26`.
fn is_date(number: &Number) -> bool {
    let [a, b, c, rest @ ..] = number.groups else { return false };
    let goes_on = rest.first().is_some_and(|group| group.separator == c.separator);
    if b.separator != c.separator || b.separator == b' ' || b.len > 2 || goes_on {
        return false;
    }
    let year = |at: usize| (1500..2200).contains(&number.value(at, at + 4));
    match (a.len, c.len) {
        (4, 1 | 2) => year(0),
        (1 | 2, 4) => year(a.len + b.len),
        (1 | 2, 2) => number.value(0, a.len) <= 31 && number.value(a.len, a.len + b.len) <= 31,
        _ => false,
    }
}
