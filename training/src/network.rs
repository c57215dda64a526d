//! The tagger's network in floating point, with stochastic gradient descent.

use crate::features::{HEADER, ROWS, WIDTH};

/// The share of features that each step hides, so that none is relied on alone.
const DROPOUT: f32 = 0.08;
const DECAY: f32 = 1e-3;

pub struct Network {
    rows: Vec<[f32; WIDTH]>,
    biases: [f32; WIDTH],
    outputs: [f32; WIDTH],
    bias: f32,
}

impl Network {
    /// Rows start at zero, so that a feature which training never meets has no effect.
    pub fn new(random: &mut fastrand::Rng) -> Self {
        let outputs = std::array::from_fn(|unit| {
            (0.2 + random.f32() * 0.4) * if unit % 2 == 0 { 1.0 } else { -1.0 }
        });
        let biases = std::array::from_fn(|_| random.f32() * 0.3);
        Self { rows: vec![[0.0; WIDTH]; ROWS], biases, outputs, bias: -1.0 }
    }

    /// One step on one word. Returns its loss.
    pub fn learn(
        &mut self,
        rows: &[usize],
        is_name: bool,
        rate: f32,
        random: &mut fastrand::Rng,
    ) -> f32 {
        let rows: Vec<usize> = rows.iter().copied().filter(|_| random.f32() >= DROPOUT).collect();
        let hidden: [f32; WIDTH] = std::array::from_fn(|unit| {
            (rows.iter().map(|&row| self.rows[row][unit]).sum::<f32>() + self.biases[unit]).max(0.0)
        });
        let score =
            hidden.iter().zip(self.outputs).map(|(h, weight)| h * weight).sum::<f32>() + self.bias;
        let belief = 1.0 / (1.0 + (-score).exp());
        let step = rate * (belief - f32::from(u8::from(is_name)));
        for (unit, &activity) in hidden.iter().enumerate().filter(|unit| *unit.1 > 0.0) {
            let change = step * self.outputs[unit];
            for &row in &rows {
                self.rows[row][unit] -= change + rate * DECAY * self.rows[row][unit];
            }
            self.biases[unit] -= change;
            self.outputs[unit] -= 0.1 * step * activity;
        }
        self.bias -= 0.1 * step;
        -(if is_name { belief } else { 1.0 - belief }).max(1e-6).ln()
    }

    /// The format that `tagger.rs` reads. Each unit's weights are scaled to fill an `i8`.
    pub fn to_bytes(&self) -> Vec<u8> {
        let largest =
            |unit: usize| self.rows.iter().fold(1e-6, |most, row| row[unit].abs().max(most));
        let scales: [f32; WIDTH] = std::array::from_fn(|unit| 127.0 / largest(unit));
        let biases = (0..WIDTH).map(|unit| self.biases[unit] * scales[unit] / (1.0 - DROPOUT));
        let outputs = (0..WIDTH).map(|unit| self.outputs[unit] / scales[unit] * (1.0 - DROPOUT));
        let floats = biases.chain(outputs).chain([self.bias]).flat_map(f32::to_le_bytes);
        let rows = self.rows.iter().flat_map(|row| {
            row.iter().zip(scales).map(|(w, scale)| (w * scale).round() as i8 as u8)
        });
        HEADER.iter().copied().chain(floats).chain(rows).collect()
    }
}
