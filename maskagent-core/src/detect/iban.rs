//! International bank account numbers, told by their country's length and their check digits.

use super::checksum::mod97;
use super::{Finding, finding};
use crate::kind::Kind;
use crate::text::run_end;

/// Each country of the IBAN registry, with the length of its numbers.
const LENGTHS: &str = "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28 \
    CZ24 DE22 DJ27 DK18 DO28 EE20 EG29 ES24 FI18 FK18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HN28 \
    HR21 HU28 IE22 IL23 IQ23 IS26 IT27 JO30 KW30 KZ20 LB28 LC32 LI21 LT20 LU20 LV21 LY25 MC27 MD24 \
    ME22 MK19 MN20 MR27 MT31 MU30 NI28 NL18 NO15 OM23 PK24 PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24 \
    SC31 SD18 SE24 SI19 SK24 SM27 SO23 ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20 YE30";

/// The IBAN that starts at `start`. Its country says where it ends.
pub(super) fn at(text: &str, start: usize) -> Option<Finding> {
    let bytes = &text.as_bytes()[start..];
    let [a, b, b'0'..=b'9', b'0'..=b'9', ..] = *bytes else { return None };
    let country = [a.to_ascii_uppercase(), b.to_ascii_uppercase()];
    let row = LENGTHS.split(' ').find(|row| row.as_bytes()[..2] == country)?;
    let length: usize = row[2..].parse().ok()?;

    let (mut compact, mut end) = (Vec::with_capacity(length), 0);
    while compact.len() < length {
        end = run_end(bytes, end, 6, |b| b" ->\r\n".contains(&b));
        compact.push(*bytes.get(end).filter(|b| b.is_ascii_alphanumeric())?);
        end += 1;
    }
    if bytes.get(end).is_some_and(u8::is_ascii_digit) {
        return None;
    }
    // A mistyped number in capitals is still somebody's account.
    let valid = mod97(compact[4..].iter().chain(&compact[..4])) == 1;
    let mostly_digits = compact.iter().filter(|b| b.is_ascii_digit()).count() + 7 >= length;
    let confidence = if valid { 0.99 } else { 0.6 };
    let is_wrapped = bytes[..end].contains(&b'\n');
    (valid || (mostly_digits && [a, b] == country && !is_wrapped))
        .then(|| finding(Kind::IBAN, start..start + end, confidence, "iban"))
}
