//! A network of one hidden layer that scores a word as part of a person's name.
//!
//! `tagger.bin` has a header, then the hidden biases, the output weights and the output bias as
//! `f32`, then one row of `i8` for each feature.

use super::aligned::include_aligned;
use super::features::{HEADER, WIDTH, features};
use super::layers::{output, read_vector, sum_of_rows};
use super::tokens::Token;
use crate::text::vectors::{Simd, prefetch, with_simd};

static MODEL: &[u8] = include_aligned!("tagger.bin", first_row: HEADER.len() + 4 * FLOATS);
const FLOATS: usize = 2 * WIDTH + 1;
const MAX_FEATURES: usize = 32;
/// The rows of so many tokens are listed first and read after, so that their cache misses overlap.
const AT_ONCE: usize = 16;

/// Gives each of the `candidates` among the tokens its log-odds of being part of a name.
pub(super) fn score(text: &str, tokens: &[Token], candidates: &[usize], scores: &mut [f32]) {
    with_simd!(simd => score_with(simd, text, tokens, candidates, scores));
}

#[inline(always)]
fn score_with<S: Simd>(
    simd: S,
    text: &str,
    tokens: &[Token],
    candidates: &[usize],
    scores: &mut [f32],
) {
    let (floats, rows) = MODEL[HEADER.len()..].split_at(4 * FLOATS);
    let (vectors, output_bias) = floats.as_chunks();
    let (biases, weights) = (read_vector(simd, &vectors[0]), read_vector(simd, &vectors[1]));
    let output_bias: f32 = bytemuck::pod_read_unaligned(output_bias);
    let rows = rows.as_chunks::<WIDTH>().0;
    let mut lists = [([0; MAX_FEATURES], 0); AT_ONCE];
    for batch in candidates.chunks(AT_ONCE) {
        for (&index, (wanted, total)) in batch.iter().zip(&mut lists) {
            let mut count = 0;
            features(
                text,
                tokens,
                index,
                #[inline(always)]
                |row| {
                    prefetch(rows, row);
                    wanted[count % MAX_FEATURES] = row as u32;
                    count += 1;
                },
            );
            *total = count;
        }
        for (&index, (wanted, count)) in batch.iter().zip(&lists) {
            let sums = sum_of_rows(simd, rows, &wanted[..*count]);
            scores[index] = output(sums + biases, weights) + output_bias;
        }
    }
}
