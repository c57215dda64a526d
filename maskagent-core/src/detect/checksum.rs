//! Check digits. Each function takes ASCII digits and capitals, without separators.

pub(super) fn digit(byte: u8) -> u32 {
    u32::from(byte.wrapping_sub(b'0'))
}

pub(super) fn luhn(digits: &[u8]) -> bool {
    let doubled = |d: u32| d * 2 % 10 + d / 5;
    let terms = digits.iter().rev().enumerate();
    terms.map(|(i, &b)| if i % 2 == 1 { doubled(digit(b)) } else { digit(b) }).sum::<u32>() % 10
        == 0
}

/// The remainder by 97, with letters counting as 10 to 35.
pub(super) fn mod97<'a>(characters: impl IntoIterator<Item = &'a u8>) -> u32 {
    characters.into_iter().fold(0, |rest, &b| match char::from(b).to_digit(36).unwrap_or(0) {
        value @ 0..10 => (rest * 10 + value) % 97,
        value => (rest * 100 + value) % 97,
    })
}
