//! A network of one hidden layer that scores a word as part of a person's name.
//!
//! `tagger.bin` has a header, then the hidden biases, the output weights and the output bias as
//! `f32`, then one row of `i8` for each feature.

use wide::{f32x8, i16x16};

use super::aligned::include_aligned;
use super::features::{HEADER, ROWS, WIDTH, features};
use super::tokens::Token;

static MODEL: &[u8] = include_aligned!("tagger.bin", first_row: HEADER.len() + 4 * FLOATS);
const FLOATS: usize = 2 * WIDTH + 1;

/// The log-odds that the token at `index` is part of a name.
#[inline]
pub(super) fn score(text: &str, tokens: &[Token], index: usize) -> f32 {
    let (floats, rows) = MODEL[HEADER.len()..].split_at(4 * FLOATS);
    let (vectors, output_bias) = floats.split_at(4 * 2 * WIDTH);
    let rows = rows.as_chunks::<WIDTH>().0;
    // The rows are listed first and read after, so that their cache misses overlap.
    let (mut wanted, mut count) = ([0; 32], 0);
    features(text, tokens, index, |row| {
        wanted[count % 32] = row;
        count += 1;
    });
    let widened = |&row: &usize| i16x16::from_i8x16(bytemuck::cast(rows[row % ROWS]));
    let sums = wanted[..count].iter().map(widened).fold(i16x16::ZERO, |sums, row| sums + row);
    let sums: [f32x8; 2] = bytemuck::cast(sums.to_array().map(f32::from));
    let [biases, weights]: [[f32x8; 2]; 2] = bytemuck::pod_read_unaligned(vectors);
    let half = |half: usize| (sums[half] + biases[half]).fast_max(f32x8::ZERO) * weights[half];
    (half(0) + half(1)).reduce_add() + bytemuck::pod_read_unaligned::<f32>(output_bias)
}
