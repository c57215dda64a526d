//! The arithmetic that both taggers share. It gives the same bits with every instruction set.

use fearless_simd::{f32x16, i8x16, i16x8};

use crate::text::vectors::{Simd, SimdBase, SimdCombine, SimdInt, SimdWiden};

/// The width of a hidden layer.
pub(crate) const WIDTH: usize = 16;

pub(crate) type Vector<S> = f32x16<S>;

/// A vector as a model's file has it.
#[inline(always)]
pub(crate) fn read_vector<S: Simd>(simd: S, bytes: &[u8; 4 * WIDTH]) -> Vector<S> {
    f32x16::from_slice(simd, &bytemuck::cast::<_, [f32; WIDTH]>(*bytes))
}

/// The sum of the `wanted` rows of `i8`.
#[inline(always)]
pub(crate) fn sum_of_rows<S: Simd>(simd: S, rows: &[[u8; WIDTH]], wanted: &[u32]) -> Vector<S> {
    let mut sums = i16x8::splat(simd, 0).combine(i16x8::splat(simd, 0));
    for &row in wanted {
        let (low, high) =
            i8x16::from_slice(simd, bytemuck::cast_slice(&rows[row as usize])).widen();
        sums += low.combine(high);
    }
    let (low, high) = sums.widen();
    low.combine(high).to_float()
}

/// The sum of the positive `inputs`, each times its weight.
#[inline(always)]
pub(crate) fn output<S: Simd>(inputs: Vector<S>, weights: Vector<S>) -> f32 {
    // A processor's own sum of a vector would round differently from one to the next.
    let products = (inputs.max(0.0) * weights).to_array();
    let pair = |lane: usize| products[lane] + products[lane + 8];
    (pair(0) + pair(1) + pair(2) + pair(3)) + (pair(4) + pair(5) + pair(6) + pair(7))
}
