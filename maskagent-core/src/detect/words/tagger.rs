//! A network of one hidden layer that scores a word as part of a person's name.
//!
//! `tagger.bin` has a header, then the hidden biases, the output weights and the output bias as
//! `f32`, then one row of `i8` for each feature.

use super::features::{HEADER, WIDTH, features};
use super::tokens::Token;

static MODEL: &[u8] = include_bytes!("tagger.bin");
const FLOATS: usize = 2 * WIDTH + 1;

/// The log-odds that the token at `index` is part of a name.
#[inline]
pub(super) fn score(text: &str, tokens: &[Token], index: usize) -> f32 {
    let (floats, rows) = MODEL[HEADER.len()..].split_at(4 * FLOATS);
    let float = |index: usize| f32::from_le_bytes(floats.as_chunks().0[index]);
    let rows = rows.as_chunks::<WIDTH>().0;
    let mut sums = [0i16; WIDTH];
    features(text, tokens, index, |row| {
        sums.iter_mut().zip(rows[row]).for_each(|(sum, weight)| *sum += i16::from(weight as i8));
    });
    let unit = |i: usize| (f32::from(sums[i]) + float(i)).max(0.0) * float(WIDTH + i);
    (0..WIDTH).map(unit).sum::<f32>() + float(2 * WIDTH)
}
