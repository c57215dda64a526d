//! Government and bank numbers. Each kind also has a section of labels in `vocabulary.txt`.

use super::checksum::{base36, digit, luhn, mod11, mod11_10, number, verhoeff, weighted};
use crate::kind::Kind;

/// One type of number.
///
/// In a shape, `9` is a digit, `A` a letter and `X` either; anything else stands for itself.
pub(super) struct IdType {
    pub kind: Kind,
    pub region: &'static str,
    /// Shapes that little else has. With the check, they are enough.
    pub telling: &'static [&'static str],
    /// Shapes that any number might have. They also need a label nearby, or the user's region.
    pub plain: &'static [&'static str],
    /// Takes the digits and capitals, without separators.
    pub check: fn(&[u8]) -> bool,
}

const fn id(
    kind: &'static str,
    region: &'static str,
    telling: &'static [&'static str],
    plain: &'static [&'static str],
    check: fn(&[u8]) -> bool,
) -> IdType {
    IdType { kind: Kind::named(kind), region, telling, plain, check }
}

const D9: &str = "999999999";
const D10: &str = "9999999999";
const D11: &str = "99999999999";
const D12: &str = "999999999999";
const D13: &str = "9999999999999";

#[rustfmt::skip]
pub(super) static ID_TYPES: &[IdType] = &[
    id("AADHAAR", "IN", &["9999 9999 9999", "9999-9999-9999"], &[D12], |d| d[0] >= b'2' && verhoeff(d)),
    id("PAN", "IN", &["AAAAA9999A"], &[], |d| b"ABCFGHJLPT".contains(&d[3])),
    id("GSTIN", "IN", &["99AAAAA9999AXAX"], &[], gstin),
    id("CN_RESIDENT_ID", "CN", &["99999999999999999X", "999999 99999999 999X"], &[], chinese),
    id("HKID", "HK", &["A999999(X)"], &["A999999X"], hong_kong),
    id("NRIC", "SG", &["A9999999A"], &[], singaporean),
    id("RRN", "KR", &["999999-9999999"], &[D13], korean),
    id("MY_NUMBER", "JP", &[], &[D12, "9999 9999 9999", "9999-9999-9999"], |d| mod11(d, &[6, 5, 4, 3, 2, 7, 6, 5, 4, 3, 2], Some(b'0'))),
    id("THAI_ID", "TH", &["9-9999-99999-99-9", "9 9999 99999 99 9"], &[D13], |d| (11 - weighted(d, &[13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2]) % 11) % 10 == digit(d[12])),
    id("EMIRATES_ID", "AE", &["999-9999-9999999-9"], &["999999999999999"], |d| d.starts_with(b"784") && luhn(d)),
    id("TCKN", "TR", &[], &[D11], turkish),
    id("ZA_ID", "ZA", &["999999 9999 999", "999999 9999 99 9"], &[D13], |d| is_day(&d[2..4], &d[4..6]) && d[10] <= b'2' && luhn(d)),
    id("TFN", "AU", &[], &[D9, "999 999 999"], |d| weighted(d, &[1, 4, 3, 7, 5, 8, 6, 9, 10]).is_multiple_of(11)),
    id("AU_MEDICARE", "AU", &["9999 99999 9"], &[D10], |d| (b'2'..=b'6').contains(&d[0]) && weighted(d, &[1, 3, 7, 9, 1, 3, 7, 9]) % 10 == digit(d[8])),
    id("NINO", "GB", &["AA999999A", "AA 99 99 99 A", "AA 999999 A"], &[], british),
    id("NHS", "GB", &[], &[D10, "999 999 9999", "999-999-9999"], |d| mod11(d, &[10, 9, 8, 7, 6, 5, 4, 3, 2], None)),
    id("PPSN", "IE", &["9999999A", "9999999AA"], &[], irish),
    id("DNI", "ES", &["99999999A", "99999999-A", "99.999.999-A", "99.999.999A"], &["99999999 A"], |d| spanish(number(&d[..8]), d[8])),
    id("NIE", "ES", &["A9999999A", "A-9999999-A", "A9999999-A"], &[], |d| (b'X'..=b'Z').contains(&d[0]) && spanish(u64::from(d[0] - b'X') * 10_000_000 + number(&d[1..8]), d[8])),
    id("CODICE_FISCALE", "IT", &["AAAAAAXXAXXAXXXA", "AAA AAA 99A99 A999A"], &[], italian),
    id("STEUER_ID", "DE", &[], &[D11, "99 999 999 999"], |d| d[0] != b'0' && mod11_10(d)),
    id("NIR", "FR", &["9 99 99 9X 999 999 99"], &["9999999999999 99", "999999X99999999"], french),
    id("BSN", "NL", &["9999.99.999"], &[D9], |d| weighted(d, &[9, 8, 7, 6, 5, 4, 3, 2]) % 11 == digit(d[8])),
    id("BE_NATIONAL_NUMBER", "BE", &["99.99.99-999.99"], &[D11], |d| [0, 2_000_000_000].iter().any(|century| 97 - (century + number(&d[..9])) % 97 == number(&d[9..]))),
    id("AHV", "CH", &["999.9999.9999.99"], &[D13], |d| d.starts_with(b"756") && weighted(d, &[1, 3, 1, 3, 1, 3, 1, 3, 1, 3, 1, 3, 1]).is_multiple_of(10)),
    id("PESEL", "PL", &[], &[D11], |d| weighted(d, &[1, 3, 7, 9, 1, 3, 7, 9, 1, 3, 1]).is_multiple_of(10)),
    id("PERSONNUMMER", "SE", &["999999-9999", "999999+9999", "99999999-9999"], &[D10, D12], swedish),
    id("FODSELSNUMMER", "NO", &["999999 99999"], &[D11], |d| mod11(d, &[3, 7, 6, 1, 8, 9, 4, 5, 2], None) && mod11(d, &[5, 4, 3, 2, 7, 6, 5, 4, 3, 2], None)),
    id("HETU", "FI", &["999999-999X", "999999+999X", "999999A999X"], &[], finnish),
    id("CPR", "DK", &[], &["999999-9999", D10], |d| is_day(&d[2..4], &d[..2])),
    id("ITIN", "US", &["999-99-9999"], &[D9], |d| d[0] == b'9' && matches!(number(&d[3..5]), 50..=65 | 70..=88 | 90..=92 | 94..)),
    id("ROUTING_NUMBER", "US", &[], &[D9], |d| weighted(d, &[3, 7, 1, 3, 7, 1, 3, 7, 1]).is_multiple_of(10)),
    id("SIN", "CA", &["999-999-999"], &[D9, "999 999 999"], |d| d[0] != b'8' && luhn(d)),
    id("CURP", "MX", &["AAAA999999AAAAAAX9"], &[], mexican),
    id("CLABE", "MX", &[], &["999999999999999999"], |d| weighted(d, &[3, 7, 1, 3, 7, 1, 3, 7, 1, 3, 7, 1, 3, 7, 1, 3, 7, 1]).is_multiple_of(10)),
    id("CPF", "BR", &["999.999.999-99", "999999999-99"], &[D11], |d| mod11(d, &[10, 9, 8, 7, 6, 5, 4, 3, 2], Some(b'0')) && mod11(d, &[11, 10, 9, 8, 7, 6, 5, 4, 3, 2], Some(b'0'))),
    id("CNPJ", "BR", &["XX.XXX.XXX/XXXX-99"], &["99999999999999"], |d| mod11(d, &[5, 4, 3, 2, 9, 8, 7, 6, 5, 4, 3, 2], Some(b'0')) && mod11(d, &[6, 5, 4, 3, 2, 9, 8, 7, 6, 5, 4, 3, 2], Some(b'0'))),
    id("RUT", "CL", &["99.999.999-X", "9.999.999-X"], &["99999999-X", "9999999-X"], |d| mod11(d, &[3, 2, 7, 6, 5, 4, 3, 2][9 - d.len()..], Some(b'K'))),
    id("CUIT", "AR", &["99-99999999-9"], &[D11], |d| mod11(d, &[5, 4, 3, 2, 7, 6, 5, 4, 3, 2], Some(b'9'))),
];

fn is_day(month: &[u8], day: &[u8]) -> bool {
    (1..=12).contains(&number(month)) && (1..=31).contains(&number(day))
}

fn gstin(d: &[u8]) -> bool {
    let products = d.iter().zip([1, 2].iter().cycle()).map(|(&b, factor)| base36(b) * factor);
    d[13] == b'Z' && products.map(|product| product / 36 + product % 36).sum::<u32>() % 36 == 0
}

fn chinese(d: &[u8]) -> bool {
    let sum = weighted(d, &[7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2]);
    let born = (1900..2100).contains(&number(&d[6..10])) && is_day(&d[10..12], &d[12..14]);
    born && b"10X98765432"[sum as usize % 11] == d[17]
}

fn hong_kong(d: &[u8]) -> bool {
    // A one-letter prefix is padded with a space, which counts as 36.
    let sum: u32 = d.iter().zip((1..=8).rev()).map(|(&b, weight)| base36(b) * weight).sum();
    base36(d[7]) <= 10 && (36 * 9 + sum).is_multiple_of(11)
}

fn singaporean(d: &[u8]) -> bool {
    let (offset, letters) = match d[0] {
        b'S' => (0, b"JZIHGFEDCBA"),
        b'T' => (4, b"JZIHGFEDCBA"),
        b'F' => (0, b"XWUTRQPNMLK"),
        b'G' => (4, b"XWUTRQPNMLK"),
        b'M' => (3, b"XWUTRQPNJLK"),
        _ => return false,
    };
    letters[(weighted(&d[1..], &[2, 7, 6, 5, 4, 3, 2]) + offset) as usize % 11] == d[8]
}

/// Numbers issued since 2020 have no check digit, so the date and the seventh digit must do.
fn korean(d: &[u8]) -> bool {
    is_day(&d[2..4], &d[4..6]) && (b'1'..=b'8').contains(&d[6])
}

fn turkish(d: &[u8]) -> bool {
    d[0] != b'0'
        && weighted(d, &[7, 9, 7, 9, 7, 9, 7, 9, 7]) % 10 == digit(d[9])
        && weighted(d, &[1; 10]) % 10 == digit(d[10])
}

fn british(d: &[u8]) -> bool {
    let unused = [b"BG", b"GB", b"KN", b"NK", b"NT", b"TN", b"ZZ"];
    !b"DFIUV".contains(&d[0])
        && !b"DFIOUV".contains(&d[1])
        && !unused.iter().any(|prefix| d.starts_with(*prefix))
        && (b'A'..=b'D').contains(&d[8])
}

/// A second letter counts nine times its place in the alphabet, except for the old W.
fn irish(d: &[u8]) -> bool {
    const LETTERS: &[u8] = b"WABCDEFGHIJKLMNOPQRSTUV";
    let second =
        d.get(8).map_or(Some(0), |letter| LETTERS.iter().position(|other| other == letter));
    second.is_some_and(|second| {
        LETTERS[(weighted(d, &[8, 7, 6, 5, 4, 3, 2]) as usize + 9 * second) % 23] == d[7]
    })
}

fn spanish(number: u64, letter: u8) -> bool {
    b"TRWAGMYFPDXBNJZSQVHLCKE"[(number % 23) as usize] == letter
}

fn italian(d: &[u8]) -> bool {
    const ODD: [u32; 26] = [
        1, 0, 5, 7, 9, 13, 15, 17, 19, 21, 2, 4, 18, 20, 11, 3, 6, 8, 12, 14, 16, 10, 22, 25, 24,
        23,
    ];
    let index = |b: u8| if b.is_ascii_digit() { digit(b) } else { u32::from(b - b'A') };
    let value =
        |(place, &b): (usize, &u8)| if place % 2 == 0 { ODD[index(b) as usize] } else { index(b) };
    b"ABCDEHLMPRST".contains(&d[8])
        && d[..15].iter().enumerate().map(value).sum::<u32>() % 26 == index(d[15])
}

fn french(d: &[u8]) -> bool {
    // Corsica's departments 2A and 2B count as 19 and 18.
    let department = match &d[5..7] {
        b"2A" => 19,
        b"2B" => 18,
        digits if digits[1].is_ascii_digit() => number(digits),
        _ => return false,
    };
    let body = (number(&d[..5]) * 100 + department) * 1_000_000 + number(&d[7..13]);
    97 - body % 97 == number(&d[13..])
}

fn swedish(d: &[u8]) -> bool {
    let d = &d[d.len() - 10..];
    is_day(&d[2..4], &d[4..6]) && luhn(d)
}

fn finnish(d: &[u8]) -> bool {
    let serial = &d[d.len() - 4..d.len() - 1];
    let check = (number(&d[..6]) * 1000 + number(serial)) % 31;
    is_day(&d[2..4], &d[..2])
        && b"0123456789ABCDEFHJKLMNPRSTUVWXY"[check as usize] == d[d.len() - 1]
}

fn mexican(d: &[u8]) -> bool {
    // The alphabet has Ñ after N.
    let value = |b: u8| base36(b) + u32::from(b > b'N');
    let sum: u32 = d[..17].iter().zip((2..=18).rev()).map(|(&b, weight)| value(b) * weight).sum();
    is_day(&d[6..8], &d[8..10]) && (sum + digit(d[17])).is_multiple_of(10)
}
