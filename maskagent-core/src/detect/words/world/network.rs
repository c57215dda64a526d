//! Scores each unit of a line as part of a name.
//!
//! The first layer sums the rows of a unit's features, and gives a first score. Where a name is
//! possible by that, a second layer reads the first one's results for the unit and its neighbours.

use std::collections::VecDeque;

use super::super::layers::{Vector, output, read_vector, sum_of_rows};
use super::features::{Features, Line};
use super::model::{Model, SEEN, WIDTH, dense};
use crate::text::vectors::{Simd, SimdBase, prefetch, with_simd};

/// In log-odds. The second layer runs at a unit whose first score is above this, and beside it.
pub(crate) const POSSIBLE: f32 = -4.0;
/// The score of a unit that is no candidate.
pub(crate) const NEVER: f32 = -20.0;

/// The rows of so many units are listed first and read after, so that their cache misses overlap.
const AT_ONCE: usize = 32;

/// Whether the first layer runs at a unit, given the first scores of those before it.
#[inline]
pub(crate) fn is_judged(line: &Line, first_scores: &[f32], index: usize) -> bool {
    line.is_candidate(index, index > 0 && first_scores[index - 1] > POSSIBLE)
}

pub(crate) fn is_near_possible(first_scores: &[f32], index: usize) -> bool {
    let around = &first_scores[index.saturating_sub(1)..first_scores.len().min(index + 2)];
    first_scores[index] > NEVER && around.iter().any(|&score| score > POSSIBLE)
}

/// Lists the features of units ahead of their turn, and has the processor fetch their rows.
struct Lookahead<'a> {
    lines: &'a [Line<'a>],
    /// In the first of the lines.
    index: usize,
    listed: VecDeque<Features>,
}

impl Lookahead<'_> {
    /// The features of the next unit that is judged whatever comes before it.
    #[inline(always)]
    fn next(&mut self, model: &Model) -> Features {
        while self.listed.len() < AT_ONCE
            && let Some((line, later)) = self.lines.split_first()
        {
            if self.index == line.units.len() {
                (self.lines, self.index) = (later, 0);
                continue;
            }
            if line.is_candidate(self.index, false) {
                let features = line.features(self.index);
                features.rows().iter().for_each(|&row| prefetch(model.rows, row as usize));
                self.listed.push_back(features);
            }
            self.index += 1;
        }
        self.listed.pop_front().expect("it is asked once for each such unit")
    }
}

/// The log-odds of each unit of each line.
pub(crate) fn score(model: &Model, lines: &[Line]) -> Vec<f32> {
    with_simd!(simd => score_with(simd, model, lines))
}

#[inline(always)]
fn score_with<S: Simd>(simd: S, model: &Model, lines: &[Line]) -> Vec<f32> {
    let [first_bias, second_bias, ..] = weights(simd, model, dense::OUTPUT_BIASES).to_array();
    let mut ahead = Lookahead { lines, index: 0, listed: VecDeque::new() };
    let (mut scores, mut first_scores, mut hiddens) = (Vec::new(), Vec::new(), Vec::new());
    for line in lines {
        hiddens.clear();
        first_scores.clear();
        for index in 0..line.units.len() {
            let (mut hidden, mut score) = (Vector::splat(simd, 0.0), NEVER);
            if is_judged(line, &first_scores, index) {
                let is_listed = line.is_candidate(index, false);
                let features = if is_listed { ahead.next(model) } else { line.features(index) };
                hidden = first_layer(simd, model, features.rows());
                score = output(hidden, weights(simd, model, dense::FIRST_OUTPUTS)) + first_bias;
            }
            hiddens.push(hidden.to_array());
            first_scores.push(score);
        }
        for (index, &first) in first_scores.iter().enumerate() {
            scores.push(match is_near_possible(&first_scores, index) {
                true => first + correction(simd, model, &hiddens, index) + second_bias,
                false => first,
            });
        }
    }
    scores
}

#[inline(always)]
fn weights<S: Simd>(simd: S, model: &Model, place: usize) -> Vector<S> {
    read_vector(simd, &model.dense[place])
}

#[inline(always)]
fn first_layer<S: Simd>(simd: S, model: &Model, rows: &[u32]) -> Vector<S> {
    let scaled = sum_of_rows(simd, model.rows, rows) * weights(simd, model, dense::SCALES);
    (scaled + weights(simd, model, dense::FIRST_BIASES)).max(0.0)
}

#[inline(always)]
fn correction<S: Simd>(simd: S, model: &Model, hiddens: &[[f32; WIDTH]], index: usize) -> f32 {
    let mut sums = weights(simd, model, dense::SECOND_BIASES);
    for place in 0..SEEN {
        let Some(inputs) = hiddens.get((index + place).wrapping_sub(SEEN / 2)) else { continue };
        for (unit, &input) in inputs.iter().enumerate() {
            sums += weights(simd, model, dense::SECOND_WEIGHTS + place * WIDTH + unit) * input;
        }
    }
    output(sums, weights(simd, model, dense::SECOND_OUTPUTS))
}
