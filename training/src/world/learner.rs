//! The network of `world/network.rs` in floating point, and how it learns.

use std::array::from_fn;

use super::features::{GRADE_ROWS, Line};
use super::model::{ROWS, SEEN, WIDTH, dense};
use super::network::{NEVER, is_judged, is_near_possible};

type Vector = [f32; WIDTH];

const ROW_RATE: f32 = 0.15;
const DENSE_RATE: f32 = 0.002;
/// Keeps a feature that was seen once or twice from getting a large weight.
const CAUTION: f32 = 1.0;
/// Of the largest weight's 127 steps, fewer are used, so that the file compresses well.
const STEPS: f32 = 63.0;

pub struct Learner {
    rows: Vec<Vector>,
    /// The sum of each row's squared gradients, by which AdaGrad slows the frequent ones down.
    moved: Vec<f32>,
    dense: Vec<Vector>,
}

/// How often a step hides a feature, so that none is relied on alone. Words are hidden more often
/// than grades, which also hold for words that training never meets.
fn dropout(row: u32) -> f32 {
    if (row as usize) < GRADE_ROWS { 0.15 } else { 0.45 }
}

fn dot(one: &Vector, other: &Vector) -> f32 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

fn add(to: &mut Vector, factor: f32, vector: &Vector) {
    to.iter_mut().zip(vector).for_each(|(sum, part)| *sum += factor * part);
}

/// The gradient of the loss by the score, and the loss.
fn error_of(score: f32, is_name: bool) -> (f32, f32) {
    let belief = 1.0 / (1.0 + (-score).exp());
    let loss = -(if is_name { belief } else { 1.0 - belief }).max(1e-6).ln();
    (belief - f32::from(u8::from(is_name)), loss)
}

/// A gradient, as far as it passes a layer with these results.
fn through(gradient: Vector, results: &Vector) -> Vector {
    from_fn(|unit| if results[unit] > 0.0 { gradient[unit] } else { 0.0 })
}

impl Learner {
    /// Rows start at zero, so that a feature which training never meets has no effect.
    pub fn new(random: &mut fastrand::Rng) -> Self {
        let mut dense: Vec<Vector> =
            (0..dense::COUNT).map(|_| from_fn(|_| (random.f32() - 0.5) * 0.5)).collect();
        dense[dense::FIRST_BIASES] = from_fn(|_| 0.1 + random.f32() * 0.3);
        dense[dense::FIRST_OUTPUTS] =
            from_fn(|unit| (0.1 + random.f32() * 0.4) * [1.0, -1.0][unit % 2]);
        dense[dense::OUTPUT_BIASES] = [0.0; WIDTH];
        Self { rows: vec![[0.0; WIDTH]; ROWS], moved: vec![CAUTION; ROWS], dense }
    }

    fn first_layer(&self, rows: &[u32]) -> Vector {
        let mut sums = self.dense[dense::FIRST_BIASES];
        for &row in rows {
            add(&mut sums, 1.0 / (1.0 - dropout(row)), &self.rows[row as usize]);
        }
        sums.map(|sum| sum.max(0.0))
    }

    /// One step on one line, at this share of the full rate. Returns its loss.
    pub fn learn(
        &mut self,
        line: &Line,
        is_name: &[bool],
        pace: f32,
        random: &mut fastrand::Rng,
    ) -> f32 {
        let count = line.units.len();
        let (mut rows, mut hidden, mut scores) =
            (vec![Vec::new(); count], vec![[0.0; WIDTH]; count], vec![NEVER; count]);
        for index in 0..count {
            let is_in_name = index > 0 && is_name[index - 1] && is_name[index];
            if !is_judged(line, &scores, index) && !line.is_candidate(index, is_in_name) {
                continue;
            }
            rows[index] = line.features(index).rows().to_vec();
            rows[index].retain(|&row| random.f32() >= dropout(row));
            hidden[index] = self.first_layer(&rows[index]);
            scores[index] = dot(&hidden[index], &self.dense[dense::FIRST_OUTPUTS])
                + self.dense[dense::OUTPUT_BIASES][0];
        }
        let (rate, mut loss, mut gradients) = (DENSE_RATE * pace, 0.0, vec![[0.0; WIDTH]; count]);
        for index in (0..count).filter(|&index| scores[index] > NEVER) {
            let (first_error, mut own_loss) = error_of(scores[index], is_name[index]);
            let mut error = first_error;
            if is_near_possible(&scores, index) {
                let second_error;
                (second_error, own_loss) = self.learn_second(
                    index,
                    &hidden,
                    scores[index],
                    is_name[index],
                    rate,
                    &mut gradients,
                );
                error = 0.3 * first_error + second_error;
            }
            loss += own_loss;
            add(&mut gradients[index], error, &self.dense[dense::FIRST_OUTPUTS]);
            add(&mut self.dense[dense::FIRST_OUTPUTS], -0.3 * rate * error, &hidden[index]);
            self.dense[dense::OUTPUT_BIASES][0] -= rate * error;
        }
        for index in 0..count {
            let gradient = through(gradients[index], &hidden[index]);
            let size = dot(&gradient, &gradient);
            if size < 1e-7 {
                continue;
            }
            add(&mut self.dense[dense::FIRST_BIASES], -rate, &gradient);
            for &row in &rows[index] {
                self.moved[row as usize] += size;
                let step = ROW_RATE * (0.03 + pace) / self.moved[row as usize].sqrt();
                add(&mut self.rows[row as usize], -step, &gradient);
            }
        }
        loss
    }

    /// A step of the second layer at one unit, which adds to the first layer's `gradients`.
    fn learn_second(
        &mut self,
        index: usize,
        hidden: &[Vector],
        first_score: f32,
        is_name: bool,
        rate: f32,
        gradients: &mut [Vector],
    ) -> (f32, f32) {
        let seen = (0..SEEN).map(|place| (place, (index + place).wrapping_sub(SEEN / 2)));
        let inputs = seen.filter(|(_, at)| *at < hidden.len()).flat_map(|(place, at)| {
            let active = (0..WIDTH).filter(move |&unit| hidden[at][unit] > 0.0);
            active.map(move |unit| (dense::SECOND_WEIGHTS + place * WIDTH + unit, at, unit))
        });
        let mut sums = self.dense[dense::SECOND_BIASES];
        for (weights, at, unit) in inputs.clone() {
            add(&mut sums, hidden[at][unit], &self.dense[weights]);
        }
        let results = sums.map(|sum| sum.max(0.0));
        let correction =
            dot(&results, &self.dense[dense::SECOND_OUTPUTS]) + self.dense[dense::OUTPUT_BIASES][1];
        let (error, loss) = error_of(first_score + correction, is_name);
        let gradient =
            through(self.dense[dense::SECOND_OUTPUTS].map(|weight| weight * error), &results);
        add(&mut self.dense[dense::SECOND_OUTPUTS], -rate * error, &results);
        add(&mut self.dense[dense::SECOND_BIASES], -rate, &gradient);
        self.dense[dense::OUTPUT_BIASES][1] -= rate * error;
        for (weights, at, unit) in inputs {
            gradients[at][unit] += dot(&gradient, &self.dense[weights]);
            add(&mut self.dense[weights], -rate * hidden[at][unit], &gradient);
        }
        (error, loss)
    }

    /// The dense weights and the rows, as `world/model.rs` lays them out.
    pub fn to_bytes(&self) -> Vec<u8> {
        let largest =
            |unit: usize| self.rows.iter().fold(1e-6, |most, row| row[unit].abs().max(most));
        let mut dense = self.dense.clone();
        dense[dense::SCALES] = from_fn(|unit| largest(unit) / STEPS);
        let scales = dense[dense::SCALES];
        let rows = self.rows.iter().flat_map(|row| {
            row.iter().zip(scales).map(|(weight, scale)| (weight / scale).round() as i8 as u8)
        });
        dense.iter().flatten().flat_map(|weight| weight.to_le_bytes()).chain(rows).collect()
    }
}
