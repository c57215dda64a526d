//! Finds the bytes of a set in a text, with vector instructions.

use std::ops::RangeInclusive;

use super::vectors::{Select, Simd, SimdBase, SimdMask, load, look_up, set_bits, with_simd};

/// So many bytes have one bit each in a `u64`.
const BLOCK: usize = 64;
/// So many blocks are tested in one go.
const BLOCKS_AHEAD: usize = 16;

/// Any set of bytes, laid out so that a vector can look itself up in it.
pub(crate) struct ByteSet {
    /// By a byte's top bit and then its lowest four, one bit for each value of the other three.
    tables: [[u8; 16]; 2],
}

impl ByteSet {
    pub(crate) const fn of(bytes: &[u8]) -> Self {
        let (mut set, mut index) = (Self { tables: [[0; 16]; 2] }, 0);
        while index < bytes.len() {
            set = set.and(bytes[index]..=bytes[index]);
            index += 1;
        }
        set
    }

    pub(crate) const fn within(range: RangeInclusive<u8>) -> Self {
        Self::of(&[]).and(range)
    }

    pub(crate) const fn and(mut self, range: RangeInclusive<u8>) -> Self {
        let mut byte = *range.start() as usize;
        while byte <= *range.end() as usize {
            self.tables[byte >> 7][byte & 15] |= 1 << (byte >> 4 & 7);
            byte += 1;
        }
        self
    }

    #[inline(always)]
    pub(crate) fn has(&self, byte: u8) -> bool {
        self.tables[usize::from(byte >> 7)][usize::from(byte & 15)] >> (byte >> 4 & 7) & 1 == 1
    }

    /// One bit for each of the 64 bytes from `at` on. Those past the end count as zero bytes.
    #[inline(always)]
    fn mask_at<S: Simd>(&self, simd: S, bytes: &[u8], at: usize) -> u64 {
        const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];
        let mut mask = 0;
        for part in 0..BLOCK / S::u8s::LEN {
            let offset = part * S::u8s::LEN;
            let vector: S::u8s = load(simd, bytes, at + offset);
            let (low, high) = (vector & 15, vector >> 4);
            let [ascii, other] = &self.tables;
            let row =
                vector.simd_lt(0x80).select(look_up(simd, ascii, low), look_up(simd, other, low));
            mask |= (row & look_up(simd, &BITS, high)).simd_ne(0).to_bitmask() << offset;
        }
        mask
    }

    /// Where each run of these bytes starts and where it ends, in turn. The set must lack the zero byte.
    #[inline(always)]
    pub(crate) fn run_bounds<S: Simd>(&self, simd: S, bytes: &[u8]) -> Vec<u32> {
        let (mut bounds, mut carry) = (Vec::with_capacity(bytes.len() / 2), 0);
        for at in (0..=bytes.len()).step_by(BLOCK) {
            let mask = self.mask_at(simd, bytes, at);
            for offset in set_bits(mask ^ (mask << 1 | carry)) {
                bounds.push((at + offset) as u32);
            }
            carry = mask >> 63;
        }
        bounds
    }
}

/// Finds the bytes of a set, which must lack the zero byte. `memchr` takes three bytes at most.
pub(crate) struct Positions<'a> {
    bytes: &'a [u8],
    set: &'a ByteSet,
    /// The index of the block that the first of the masks is for.
    first_block: usize,
    masks: [u64; BLOCKS_AHEAD],
}

impl<'a> Positions<'a> {
    pub(crate) fn new(bytes: &'a [u8], set: &'a ByteSet) -> Self {
        Self { bytes, set, first_block: usize::MAX / 2, masks: [0; BLOCKS_AHEAD] }
    }

    /// The first position at or after `from` whose byte is in the set.
    #[inline(always)]
    pub(crate) fn next_from(&mut self, mut from: usize) -> Option<usize> {
        while from < self.bytes.len() {
            let block = from / BLOCK;
            let mask = match self.masks.get(block.wrapping_sub(self.first_block)) {
                Some(&mask) => mask,
                None => self.test_from(block),
            };
            let rest = mask >> (from % BLOCK);
            if rest != 0 {
                return Some(from + rest.trailing_zeros() as usize);
            }
            from = (block + 1) * BLOCK;
        }
        None
    }

    /// Returns the first of the new masks.
    #[inline(never)]
    fn test_from(&mut self, block: usize) -> u64 {
        self.first_block = block;
        let starts = (block * BLOCK..self.bytes.len()).step_by(BLOCK);
        with_simd!(simd => for (mask, at) in self.masks.iter_mut().zip(starts) {
            *mask = self.set.mask_at(simd, self.bytes, at);
        });
        self.masks[0]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::text::seeded(64))]

        #[test]
        fn each_byte_of_the_set_is_found(
            members in prop::collection::vec(1u8.., 0..120),
            bytes in prop::collection::vec(any::<u8>(), 0..2200),
        ) {
            let set = ByteSet::of(&members);
            let is_member = |at: usize| bytes.get(at).is_some_and(|byte| members.contains(byte));
            let mut positions = Positions::new(&bytes, &set);
            let first = positions.next_from(0);
            let found = std::iter::successors(first, |at| positions.next_from(at + 1));
            prop_assert!(found.eq((0..bytes.len()).filter(|&at| is_member(at))));

            let bounds = with_simd!(simd => set.run_bounds(simd, &bytes));
            let changes = (0..=bytes.len()).filter(|&at| is_member(at) != (at > 0 && is_member(at - 1)));
            prop_assert!(changes.eq(bounds.iter().map(|&at| at as usize)));
        }
    }
}
