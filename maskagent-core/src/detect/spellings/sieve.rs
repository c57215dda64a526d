//! Turns away at once nearly all the places in a folded text at which no key begins.

use fearless_simd::u8x64;

use super::HEAD;
use super::folded::{EDGE, Folded};
use crate::text::vectors::{SimdBase, SimdMask, load, set_bits, with_simd};

/// A long key can begin anywhere, but only every third place is tested. So the sieve knows three
/// stretches of each key's head, of which one falls on such a place.
const STRIDE: usize = 3;
const STRETCH: usize = HEAD + 1 - STRIDE;

#[derive(Clone, Default)]
pub(super) struct Sieve {
    /// One bit for the hash of each stretch.
    stretches: Vec<u64>,
    /// By the hash of a short key's first three bytes, or of its only two, one bit for its length.
    short_lengths: Vec<u8>,
    has_long: bool,
    has_short: bool,
}

/// The eight bytes from `at` on, with zeros past the end.
#[inline(always)]
pub(super) fn word_at(bytes: &[u8], at: usize) -> u64 {
    match bytes[at..].first_chunk() {
        Some(&eight) => u64::from_le_bytes(eight),
        None => bytes[at..].iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// The hash of the first `len` bytes of a word.
#[inline(always)]
fn hash(word: u64, len: usize) -> usize {
    let first = word << (64 - 8 * len);
    ((first ^ first >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize
}

impl Sieve {
    /// `capacity` is a power of two.
    pub(super) fn for_keys(capacity: usize) -> Self {
        let (stretches, short_lengths) = (vec![0; 2 * capacity], vec![0; 32 * capacity]);
        Self { stretches, short_lengths, has_long: false, has_short: false }
    }

    /// With more keys than this, it would let too much through.
    pub(super) fn capacity(&self) -> usize {
        self.stretches.len() / 2
    }

    #[inline(always)]
    fn stretch_bit(&self, word: u64) -> (usize, u64) {
        let hash = hash(word, STRETCH);
        ((hash / 64) & (self.stretches.len() - 1), 1 << (hash % 64))
    }

    #[inline(always)]
    fn short_place(&self, word: u64, len: usize) -> usize {
        hash(word, len) & (self.short_lengths.len() - 1)
    }

    pub(super) fn add(&mut self, key: &[u8]) {
        let word = word_at(key, 0);
        if key.len() < HEAD {
            let place = self.short_place(word, key.len().min(3));
            self.short_lengths[place] |= 1 << key.len();
            self.has_short = true;
            return;
        }
        for skipped in 0..STRIDE {
            let (index, bit) = self.stretch_bit(word >> (8 * skipped));
            self.stretches[index] |= bit;
        }
        self.has_long = true;
    }

    /// The places at which a long key may begin, in order.
    pub(super) fn long_starts(&self, letters: &[u8]) -> Vec<usize> {
        let (mut starts, mut at) = (Vec::new(), 0);
        while self.has_long && at + STRETCH <= letters.len() {
            let (index, bit) = self.stretch_bit(word_at(letters, at));
            if self.stretches[index] & bit != 0 {
                starts.extend(at.saturating_sub(STRIDE - 1)..=at);
            }
            at += STRIDE;
        }
        starts
    }

    /// The places at which a short key may begin a word, in order, each with a bit for each length.
    pub(super) fn short_starts(&self, text: &Folded) -> Vec<(usize, u8)> {
        let (mut starts, letters) = (Vec::new(), text.letters());
        if !self.has_short {
            return starts;
        }
        with_simd!(simd => for block in (0..letters.len()).step_by(64) {
            let marks: u8x64<_> = load(simd, text.marks(), block);
            for at in set_bits(marks.simd_ge(EDGE).to_bitmask()).map(|offset| block + offset) {
                let word = word_at(letters, at);
                let lengths = (self.short_lengths[self.short_place(word, 3)] & !(1 << 2))
                    | (self.short_lengths[self.short_place(word, 2)] & (1 << 2));
                if lengths != 0 {
                    starts.push((at, lengths));
                }
            }
        });
        starts
    }
}
