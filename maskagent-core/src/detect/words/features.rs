//! What the tagger sees of a word and its neighbours. The trainer compiles this same file.

use super::tokens::{Gap, Shape, Token};

/// How many rows of weights the features are hashed into.
pub(crate) const ROWS: usize = 1 << 15;
/// The width of the hidden layer.
pub(crate) const WIDTH: usize = 16;
pub(crate) const HEADER: &[u8; 8] = b"MATAG\0\0\x01";

/// Whether a token is worth the tagger's time. Most words of a text are not. It has no branches,
/// since they would be mispredicted at every other word.
#[inline(always)]
pub(crate) fn is_candidate(before: &Token, token: &Token) -> bool {
    let traits = token.traits;
    let is_given = traits.listed() & 1 == 1;
    let after_name = (token.gap == Gap::Space) & (before.traits.given() >= 2);
    let is_word = (traits.capitals() <= 3) & !is_given;
    let in_lower_case =
        ((traits.person() >= 3) & !is_word) | ((traits.frequency() < 3) & after_name);
    // An initial is judged by the name beside it.
    let as_initial = before.traits.person() >= 3;
    // A capital alone is not enough, since "The", "Add" and "Home" have one too.
    let with_capital = !traits.is_ordinary() | (traits.person() > 0) | is_given | after_name;
    (matches!(token.shape, Shape::Lower | Shape::Caseless) & in_lower_case)
        | ((token.shape == Shape::Initial) & as_initial)
        | (matches!(token.shape, Shape::Title | Shape::Upper | Shape::Mixed) & with_capital)
}

#[inline(always)]
fn spread(template: u32, value: u32, rows: usize) -> usize {
    let mixed = (value ^ template.wrapping_mul(0x9E37_79B9)).wrapping_mul(0x85EB_CA6B);
    ((u64::from((mixed ^ mixed >> 15).wrapping_mul(0xC2B2_AE35)) * rows as u64) >> 32) as usize
}

/// The row for a combination of grades. These few features carry most of the weight, so they are
/// kept apart from the many words.
#[inline(always)]
fn row(template: u32, grades: u32) -> usize {
    spread(template, grades, ROWS / 2)
}

#[inline(always)]
fn word_row(template: u32, hash: u32) -> usize {
    ROWS / 2 + spread(template, hash, ROWS / 2)
}

/// A frequent word stands for itself. A rare one is known by its traits alone, so that the
/// tagger learns contexts and not the names of its training text.
#[inline(always)]
fn identity(token: &Token) -> u32 {
    let is_short = token.range().len() <= 3 && token.traits.frequency() >= 1;
    if (token.traits.frequency() >= 2 || is_short) && token.shape != Shape::Number {
        token.hash
    } else {
        0
    }
}

/// Calls `add` with the row of each feature of the token at `index`.
#[inline(always)]
pub(crate) fn features(text: &str, tokens: &[Token], index: usize, mut add: impl FnMut(usize)) {
    let at = |offset: isize| tokens.get(index.wrapping_add_signed(offset)).unwrap_or(&Token::EDGE);
    let pack = |grades: [u16; 4]| grades.iter().fold(0, |all, &grade| all << 8 | u32::from(grade));
    let (token, traits) = (at(0), at(0).traits);
    let shape = token.shape as u16;
    let letters = text[token.range()].as_bytes();

    add(row(0, pack([shape, traits.person(), traits.given(), 0])));
    add(row(1, pack([shape, traits.place(), traits.thing(), 0])));
    let capital = u16::from(token.is_capitalised());
    add(row(2, pack([capital, traits.capitals(), traits.frequency(), traits.listed()])));
    add(row(3, pack([shape, token.gap as u16, 0, 0])));
    add(row(4, pack([at(1).gap as u16, at(1).shape as u16, 0, 0])));
    let length = letters.len().min(9) as u32;
    add(word_row(5, if traits.frequency() == 3 { token.hash } else { length }));
    if traits.frequency() == 0 {
        let ending = |len: usize| {
            letters.iter().rev().take(len).fold(0, |all, &b| all << 8 | u32::from(b | 0x20))
        };
        add(word_row(6, ending(2)));
        add(word_row(7, ending(3)));
    }

    for (side, offset) in [(10, -1), (20, 1)] {
        // What separates a neighbour decides whether it can be part of the same name.
        let (near, far) = (at(offset), at(2 * offset));
        let (inner, outer) = if offset < 0 { (token.gap, near.gap) } else { (near.gap, far.gap) };
        if inner == Gap::Line {
            add(word_row(side, identity(near)));
            continue;
        }
        let joined = u16::from(matches!(inner, Gap::Space | Gap::Hyphen | Gap::Apostrophe));
        let role = near.shape as u16 * 2 + joined;
        let traits = near.traits;
        add(word_row(side + 1, identity(near)));
        add(row(side + 2, pack([role, inner as u16, 0, 0])));
        add(row(side + 3, pack([role, traits.person(), traits.given(), 0])));
        let capital = u16::from(near.is_capitalised());
        add(row(side + 4, pack([capital, joined, traits.place(), traits.thing()])));
        add(row(side + 5, pack([capital, joined, traits.capitals(), traits.frequency()])));
        add(row(side + 6, pack([role, outer as u16, 0, 0])));
        if outer != Gap::Line {
            add(word_row(side + 7, if far.traits.frequency() == 3 { far.hash } else { 0 }));
            let is_place = u16::from(far.traits.place() >= 2);
            let capital = u16::from(far.is_capitalised());
            let spaced = u16::from(outer == Gap::Space);
            add(row(side + 8, pack([capital, far.traits.person() / 2, is_place, spaced])));
        }
    }
}
