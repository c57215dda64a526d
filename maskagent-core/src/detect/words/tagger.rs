//! A network of one hidden layer that scores a word as part of a person's name.
//!
//! `tagger.bin` has a header, then the hidden biases, the output weights and the output bias as
//! `f32`, then one row of `i8` for each feature.

use wide::i16x16;

use super::features::{HEADER, ROWS, WIDTH, features};
use super::tokens::Token;

static MODEL: &[u8] = include_bytes!("tagger.bin");
const FLOATS: usize = 2 * WIDTH + 1;

/// The log-odds that the token at `index` is part of a name.
#[inline]
pub(super) fn score(text: &str, tokens: &[Token], index: usize) -> f32 {
    let (floats, rows) = MODEL[HEADER.len()..].split_at(4 * FLOATS);
    let float = |index: usize| f32::from_le_bytes(floats.as_chunks().0[index]);
    let rows = rows.as_chunks::<WIDTH>().0;
    // The rows are listed first and read after, so that their cache misses overlap.
    let (mut wanted, mut count) = ([0; 32], 0);
    features(text, tokens, index, |row| {
        wanted[count % 32] = row;
        count += 1;
    });
    let widened = |&row: &usize| i16x16::from_i8x16(bytemuck::cast(rows[row % ROWS]));
    let sums =
        wanted[..count].iter().map(widened).fold(i16x16::ZERO, |sums, row| sums + row).to_array();
    let unit = |i: usize| {
        let input = f32::from(sums[i]) + float(i);
        if input > 0.0 { input * float(WIDTH + i) } else { 0.0 }
    };
    (0..WIDTH).map(unit).sum::<f32>() + float(2 * WIDTH)
}
