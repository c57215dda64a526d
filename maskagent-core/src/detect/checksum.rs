//! Check digits. Each function takes ASCII digits and capitals, without separators.

pub(super) fn digit(byte: u8) -> u32 {
    u32::from(byte.wrapping_sub(b'0'))
}

/// A digit as itself, and a letter as 10 to 35.
pub(super) fn base36(byte: u8) -> u32 {
    char::from(byte).to_digit(36).unwrap_or(0)
}

pub(super) fn luhn(digits: &[u8]) -> bool {
    let doubled = |d: u32| d * 2 % 10 + d / 5;
    let term = |(place, &b)| if place % 2 == 1 { doubled(digit(b)) } else { digit(b) };
    digits.iter().rev().enumerate().map(term).sum::<u32>() % 10 == 0
}

/// The remainder by 97, with letters counting as 10 to 35.
pub(super) fn mod97<'a>(characters: impl IntoIterator<Item = &'a u8>) -> u32 {
    characters.into_iter().fold(0, |rest, &b| match base36(b) {
        value @ 0..10 => (rest * 10 + value) % 97,
        value => (rest * 100 + value) % 97,
    })
}

/// The sum of the first digits, each times its weight.
pub(super) fn weighted(digits: &[u8], weights: &[u32]) -> u32 {
    digits.iter().zip(weights).map(|(&b, weight)| digit(b) * weight).sum()
}

/// The number that some digits spell.
pub(super) fn number(digits: &[u8]) -> u64 {
    digits.iter().fold(0, |value, &b| value * 10 + u64::from(digit(b)))
}

/// Whether the digit after the weighted ones brings their sum to a multiple of 11. Where it would
/// have to be 10, it is `ten`.
pub(super) fn mod11(digits: &[u8], weights: &[u32], ten: Option<u8>) -> bool {
    match (11 - weighted(digits, weights) % 11) % 11 {
        10 => ten == Some(digits[weights.len()]),
        check => check == digit(digits[weights.len()]),
    }
}

/// Verhoeff's check, over the dihedral group of order 10.
pub(super) fn verhoeff(digits: &[u8]) -> bool {
    const PERMUTATION: [u32; 10] = [1, 5, 7, 6, 2, 8, 3, 0, 9, 4];
    let product = digits.iter().rev().enumerate().fold(0, |a, (place, &b)| {
        let b = (0..place % 8).fold(digit(b), |d, _| PERMUTATION[d as usize]);
        let turn = if a < 5 { a + b } else { a + 10 - b };
        turn % 5 + if (a < 5) == (b < 5) { 0 } else { 5 }
    });
    product == 0
}

/// ISO 7064 MOD 11,10.
pub(super) fn mod11_10(digits: &[u8]) -> bool {
    let step = |carry: u32, &b: &u8| (if carry == 0 { 10 } else { carry } * 2 % 11 + digit(b)) % 10;
    digits.iter().fold(5, step) == 1
}
