//! Scores each unit of a line as part of a name.
//!
//! The first layer sums the rows of a unit's features, and gives a first score. Where a name is
//! possible by that, a second layer reads the first one's results for the unit and its neighbours.

use wide::{f32x8, i16x16};

use super::features::Line;
use super::model::{Model, ROWS, SEEN, WIDTH, dense};

/// In log-odds. The second layer runs at a unit whose first score is above this, and beside it.
pub(crate) const POSSIBLE: f32 = -4.0;
/// The score of a unit that is no candidate.
pub(crate) const NEVER: f32 = -20.0;

type Vector = [f32x8; WIDTH / 8];

/// Whether the first layer runs at a unit, given the first scores of those before it.
#[inline]
pub(crate) fn is_judged(line: &Line, first_scores: &[f32], index: usize) -> bool {
    line.is_candidate(index, index > 0 && first_scores[index - 1] > POSSIBLE)
}

pub(crate) fn is_near_possible(first_scores: &[f32], index: usize) -> bool {
    let around = &first_scores[index.saturating_sub(1)..first_scores.len().min(index + 2)];
    first_scores[index] > NEVER && around.iter().any(|&score| score > POSSIBLE)
}

/// It keeps its buffers from line to line.
#[derive(Default)]
pub(crate) struct Network {
    hidden: Vec<Vector>,
    first_scores: Vec<f32>,
}

#[inline]
fn weights(model: &Model, place: usize) -> Vector {
    bytemuck::cast(model.dense[place])
}

#[inline]
fn output(hidden: Vector, weights: Vector) -> f32 {
    hidden
        .iter()
        .zip(weights)
        .fold(f32x8::ZERO, |sum, (&unit, weight)| sum + unit * weight)
        .reduce_add()
}

#[inline]
fn first_layer(model: &Model, rows: &[u32]) -> Vector {
    let widened = |&row: &u32| i16x16::from_i8x16(bytemuck::cast(model.rows[row as usize % ROWS]));
    let sums = rows.iter().map(widened).fold(i16x16::ZERO, |sums, row| sums + row);
    let sums: Vector = bytemuck::cast(sums.to_array().map(f32::from));
    let (scales, biases) = (weights(model, dense::SCALES), weights(model, dense::FIRST_BIASES));
    std::array::from_fn(|half| (sums[half] * scales[half] + biases[half]).fast_max(f32x8::ZERO))
}

impl Network {
    /// Appends the log-odds of each unit to `scores`.
    pub(crate) fn score(&mut self, model: &Model, line: &Line, scores: &mut Vec<f32>) {
        let [first_bias, second_bias, ..] = weights(model, dense::OUTPUT_BIASES)[0].to_array();
        self.hidden.clear();
        self.first_scores.clear();
        for index in 0..line.units.len() {
            let (mut hidden, mut score) = (Vector::default(), NEVER);
            if is_judged(line, &self.first_scores, index) {
                hidden = first_layer(model, line.features(index).rows());
                score = output(hidden, weights(model, dense::FIRST_OUTPUTS)) + first_bias;
            }
            self.hidden.push(hidden);
            self.first_scores.push(score);
        }
        for (index, &first) in self.first_scores.iter().enumerate() {
            let is_near = is_near_possible(&self.first_scores, index);
            scores.push(if is_near {
                first + self.correction(model, index) + second_bias
            } else {
                first
            });
        }
    }

    fn correction(&self, model: &Model, index: usize) -> f32 {
        let mut sums = weights(model, dense::SECOND_BIASES);
        for place in 0..SEEN {
            let Some(hidden) = self.hidden.get((index + place).wrapping_sub(SEEN / 2)) else {
                continue;
            };
            let inputs: &[f32; WIDTH] = bytemuck::cast_ref(hidden);
            for (unit, &input) in inputs.iter().enumerate() {
                let row = weights(model, dense::SECOND_WEIGHTS + place * WIDTH + unit);
                sums = std::array::from_fn(|half| sums[half] + row[half] * input);
            }
        }
        output(sums.map(|sum| sum.fast_max(f32x8::ZERO)), weights(model, dense::SECOND_OUTPUTS))
    }
}
