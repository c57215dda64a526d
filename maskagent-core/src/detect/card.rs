//! Payment card numbers, told by their grouping, their issuer and their check digit.

use std::ops::RangeInclusive;

use super::checksum::luhn;
use super::digits::Number;
use super::{Finding, finding};
use crate::kind::Kind;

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
    let lead = number.value(0, 4);
    let issued =
        ISSUERS.iter().any(|(leads, sizes)| leads.contains(&lead) && sizes.contains(&length));
    (issued && luhn(number.digits))
        .then(|| finding(Kind::CARD, number.start..number.end, 0.95, "card"))
}
