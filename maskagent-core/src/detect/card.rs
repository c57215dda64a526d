//! Payment card numbers, told by their grouping, their issuer and their check digit.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex::Regex;

use super::checksum;
use super::digits::Number;
use super::{Finding, finding};
use crate::kind::Kind;
use crate::text::{clipped, run_end};

/// The first four digits of each network's cards, and their lengths.
const ISSUERS: &[(RangeInclusive<u32>, &[usize])] = &[
    (4000..=4999, &[13, 16, 19]),                     // Visa
    (5100..=5599, &[16]),                             // Mastercard
    (2221..=2720, &[16]),                             // Mastercard
    (2200..=2205, &[16, 17, 18, 19]),                 // Mir
    (3400..=3499, &[15]),                             // American Express
    (3700..=3799, &[15]),                             // American Express
    (3000..=3099, &[14, 16]),                         // Diners Club
    (3600..=3699, &[14, 16]),                         // Diners Club
    (3800..=3999, &[14, 16]),                         // Diners Club
    (3500..=3599, &[16, 17, 18, 19]),                 // JCB
    (2131..=2131, &[15]),                             // JCB, older cards
    (1800..=1800, &[15]),                             // JCB, older cards
    (5000..=5099, &[12, 13, 14, 15, 16, 17, 18, 19]), // Maestro, Verve, Dankort
    (5600..=5899, &[12, 13, 14, 15, 16, 17, 18, 19]), // Maestro
    (6000..=6999, &[12, 13, 14, 15, 16, 17, 18, 19]), // Discover, UnionPay, RuPay, Maestro
    (8100..=8299, &[16]),                             // UnionPay, RuPay
    (9792..=9792, &[16]),                             // Troy
];

pub(super) fn card(number: Number) -> Option<Finding> {
    let length = number.digits.len();
    let (last, others) = number.groups.split_last()?;
    let as_printed = others.iter().all(|group| group.len == 4) && (3..=4).contains(&last.len)
        || number.is_grouped(&[4, 6, 5])
        || number.is_grouped(&[4, 6, 4])
        || number.is_grouped(&[4, 4, 4, 1])
        || others.is_empty();
    if length < 12 || !as_printed || !number.is_joined_by(b" -.") {
        return None;
    }
    is_valid(number.digits).then(|| finding(Kind::CARD, number.start..number.end, 0.95, "card"))
}

fn is_valid(digits: &[u8]) -> bool {
    let lead = checksum::number(&digits[..4]) as u32;
    let is_issued = |(leads, sizes): &(RangeInclusive<u32>, &[usize])| {
        leads.contains(&lead) && sizes.contains(&digits.len())
    };
    ISSUERS.iter().any(is_issued) && checksum::luhn(digits)
}

/// Four groups of four digits from `start`, which run over the end of a line.
pub(super) fn wrapped(text: &str, start: usize) -> Option<Finding> {
    let (mut digits, mut end) = (String::new(), start);
    for _ in 0..4 {
        let group = run_end(text.as_bytes(), end, 6, |b| b" ->\r\n".contains(&b));
        end = run_end(text.as_bytes(), group, 5, |b| b.is_ascii_digit());
        digits.push_str(text.get(group..end).filter(|group| group.len() == 4)?);
    }
    let is_wrapped = text[start..end].matches('\n').count() == 1;
    (is_wrapped && is_valid(digits.as_bytes()))
        .then(|| finding(Kind::CARD, start..end, 0.9, "card"))
}

/// The expiry date and the security code that follow a card's number, which ends at `end`.
pub(super) fn details_after(text: &str, end: usize) -> Vec<Finding> {
    static DETAILS: LazyLock<Regex> = LazyLock::new(|| {
        let (gap, month) = (r"[ ,;|\t]{1,3}", "(?:0[1-9]|1[0-2])");
        let expiry = format!(
            "(?:(?i:exp[a-z]*)[.:]? ?({month}/?(?:20)?[0-9]{{2}})|({month}[/|](?:20)?[0-9]{{2}}))"
        );
        let code = format!("(?:{gap}(?:(?i:c[a-z]{{2}}2?):? ?)?([0-9]{{3,4}}))?");
        let boundary = "(?:$|[^0-9/.,]|[.,](?:$|[^0-9]))";
        Regex::new(&format!("^{gap}{expiry}{code}{boundary}")).expect("the pattern is valid")
    });
    let Some(groups) = DETAILS.captures(clipped(&text[end..], 60)) else { return Vec::new() };
    let details = [Kind::EXPIRY, Kind::EXPIRY, Kind::CVC].into_iter().zip(groups.iter().skip(1));
    let found = details.filter_map(|(kind, group)| Some((kind, group?)));
    found
        .map(|(kind, group)| {
            finding(kind, end + group.start()..end + group.end(), 0.8, "card-details")
        })
        .collect()
}
