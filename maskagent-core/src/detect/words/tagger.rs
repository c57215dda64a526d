//! A network of one hidden layer that scores a word as part of a person's name.
//!
//! `tagger.bin` has a header, then the hidden biases, the output weights and the output bias as
//! `f32`, then one row of `i8` for each feature.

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
    // Two wide integers hold the 16 sums, the even units in one and the odd ones in the other.
    // Each weight has 128 added, so that no sum borrows from its neighbour.
    const LANES: u128 = u128::MAX / 0xFFFF;
    let mut sums = [0u128; 2];
    for &row in &wanted[..count] {
        let weights = u128::from_le_bytes(rows[row % ROWS]) ^ (LANES * 0x8080);
        sums[0] += weights & (LANES * 0xFF);
        sums[1] += weights >> 8 & (LANES * 0xFF);
    }
    let sum = |i: usize| i32::from((sums[i % 2] >> (i / 2 * 16)) as u16) - 128 * count as i32;
    let unit = |i: usize| (sum(i) as f32 + float(i)).max(0.0) * float(WIDTH + i);
    (0..WIDTH).map(unit).sum::<f32>() + float(2 * WIDTH)
}
