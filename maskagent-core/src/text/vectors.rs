//! Runs code with the best vector instructions that the processor has.
//!
//! Each such function is written once, generic over [`Simd`], and compiled for each instruction set.
//! It and all that it calls with vectors must be `#[inline(always)]`, or it would lose that set.

pub(crate) use fearless_simd::prelude::*;

/// Evaluates the expression with a [`Simd`] token for this processor.
macro_rules! with_simd {
    ($simd:pat => $work:expr) => {
        fearless_simd::dispatch!($crate::text::vectors::level(), $simd => $work)
    };
}
pub(crate) use with_simd;

#[cfg(not(feature = "choose-vectors"))]
#[inline]
pub(crate) fn level() -> fearless_simd::Level {
    fearless_simd::Level::new()
}

#[cfg(feature = "choose-vectors")]
pub(crate) use choosing::level;
#[cfg(feature = "choose-vectors")]
pub use choosing::with_each_instruction_set;

#[cfg(feature = "choose-vectors")]
mod choosing {
    use std::cell::Cell;

    use fearless_simd::{Fallback, Level};

    thread_local!(static CHOSEN: Cell<Option<Level>> = const { Cell::new(None) });

    pub(crate) fn level() -> Level {
        CHOSEN.get().unwrap_or_else(Level::new)
    }

    /// Does `work` on this thread with the portable path, and then with each set of vector
    /// instructions that the processor has.
    pub fn with_each_instruction_set<T>(mut work: impl FnMut() -> T) -> Vec<T> {
        let best = Level::new();
        let mut levels = vec![Level::Fallback(Fallback::new())];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        {
            levels.extend(best.as_sse2().map(Level::Sse2));
            levels.extend(best.as_sse4_2().map(Level::Sse4_2));
            levels.extend(best.as_avx2().filter(|_| best.as_avx512().is_some()).map(Level::Avx2));
        }
        levels.push(best);
        let run = |level| {
            CHOSEN.set(Some(level));
            let result = work();
            CHOSEN.set(None);
            result
        };
        levels.into_iter().map(run).collect()
    }
}

/// One vector of the bytes from `at` on, with zeros past their end.
#[inline(always)]
pub(crate) fn load<S: Simd, V: SimdBase<S, Element = u8>>(simd: S, bytes: &[u8], at: usize) -> V {
    match bytes.get(at..at + V::LEN) {
        Some(whole) => V::from_slice(simd, whole),
        None => V::from_slice(simd, &padded(bytes, at)[..V::LEN]),
    }
}

#[cold]
fn padded(bytes: &[u8], at: usize) -> [u8; 64] {
    let (mut padded, rest) = ([0; 64], bytes.get(at..).unwrap_or_default());
    padded[..rest.len()].copy_from_slice(rest);
    padded
}

/// For each of the `indices`, which are below 16, that entry of the `table`.
#[inline(always)]
pub(crate) fn look_up<S: Simd>(simd: S, table: &[u8; 16], indices: S::u8s) -> S::u8s {
    let table = S::u8s::block_splat(fearless_simd::u8x16::from_slice(simd, table));
    S::u8s::swizzle_dyn_within_blocks(table, indices.to_bytes())
}

/// Has the processor fetch a row of a table while it does other work.
#[inline(always)]
pub(crate) fn prefetch<const N: usize>(rows: &[[u8; N]], index: usize) {
    if cfg!(target_family = "wasm") {
        // It has no such instruction, but a load on which nothing depends does not hold up the next.
        std::hint::black_box(rows[index][0]);
    } else {
        prefetch_index::prefetch_index(rows, index);
    }
}

/// The places of the set bits, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

/// The indexes of the items that pass. If `passes` has no branch, then neither has the loop, which
/// matters where the answers are too mixed for the processor to predict.
#[inline(always)]
pub(crate) fn indexes_where<T>(
    items: impl ExactSizeIterator<Item = T>,
    mut passes: impl FnMut(T) -> bool,
) -> impl Iterator<Item = usize> {
    let (mut indexes, mut count) = (vec![0; items.len()], 0);
    for (index, item) in items.enumerate() {
        indexes[count] = index as u32;
        count += usize::from(passes(item));
    }
    indexes.truncate(count);
    indexes.into_iter().map(|index| index as usize)
}
