//! What is known about some 200,000 words, in a hash table that is used as it lies in the binary.
//!
//! `training/README.md` says how it is made. After an eight-byte header come buckets of eight
//! 16-bit fingerprints and their eight [`Traits`]. A full bucket spills into the next.

use crate::text::fold_char;
use crate::text::vectors::prefetch;

pub(crate) const HEADER: &[u8; 8] = b"MALEX\0\0\x01";
pub(crate) const BUCKET: usize = 32;

pub(crate) struct Lexicon<'a>(pub &'a [u8]);

/// A word's traits, each a small grade. All are zero for an unknown word.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Traits(pub u16);

impl Traits {
    /// How much it is used like a person's name, 0 to 7.
    pub(crate) fn person(self) -> u16 {
        self.0 & 7
    }

    /// How much like a given name, 0 to 3.
    pub(crate) fn given(self) -> u16 {
        self.0 >> 3 & 3
    }

    /// How much like a place, 0 to 3.
    pub(crate) fn place(self) -> u16 {
        self.0 >> 5 & 3
    }

    /// How much like a company or product, 0 to 3.
    pub(crate) fn thing(self) -> u16 {
        self.0 >> 7 & 3
    }

    /// How often English writes it with a capital, 1 to 6, or 7 for a word from elsewhere.
    pub(crate) fn capitals(self) -> u16 {
        self.0 >> 9 & 7
    }

    /// How frequent it is, 0 to 3.
    pub(crate) fn frequency(self) -> u16 {
        self.0 >> 12 & 3
    }

    /// One bit for being on a list of given names, and one for a list of family names.
    pub(crate) fn listed(self) -> u16 {
        self.0 >> 14
    }

    /// Whether it is more than a rare name, as "Park" and "Young" are.
    pub(crate) fn is_borne_by_many(self) -> bool {
        (self.listed() == 3) | ((self.listed() > 0) & (self.person() > 0))
    }

    pub(crate) fn is_ordinary(self) -> bool {
        (self.frequency() >= 1)
            & ((self.capitals() <= 3) | ((self.capitals() == 7) & (self.person() <= 2)))
    }
}

/// Adds up to eight folded bytes, the first one lowest, to a word's hash. It starts from zero.
#[inline]
pub(crate) fn mix(hash: u64, bytes: u64) -> u64 {
    let (a, b) = (hash ^ bytes ^ 0x2545_F491_4F6C_DD1D, 0x9E37_79B9_7F4A_7C15);
    (a.wrapping_mul(b) ^ high_product(a, b)).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}

/// The upper half of a product. In wasm, a 128-bit multiplication would be a slow call.
#[inline(always)]
fn high_product(a: u64, b: u64) -> u64 {
    if !cfg!(target_family = "wasm") {
        return ((u128::from(a) * u128::from(b)) >> 64) as u64;
    }
    let [(a_high, a_low), (b_high, b_low)] =
        [(a >> 32, a & 0xFFFF_FFFF), (b >> 32, b & 0xFFFF_FFFF)];
    let first = a_high * b_low + ((a_low * b_low) >> 32);
    let second = a_low * b_high + (first & 0xFFFF_FFFF);
    a_high * b_high + (first >> 32) + (second >> 32)
}

pub(crate) fn hash(word: &str) -> u64 {
    let (mut hash, mut chunk, mut len) = (0, 0, 0);
    let mut add = |byte: u8| {
        if len == 8 {
            (hash, chunk, len) = (mix(hash, chunk), 0, 0);
        }
        chunk |= u64::from(byte) << (8 * len);
        len += 1;
    };
    word.chars()
        .for_each(|c| fold_char(c, |f| f.encode_utf8(&mut [0; 4]).bytes().for_each(&mut add)));
    mix(hash, chunk)
}

/// A hash's first bucket and its fingerprint. Fingerprint 0 marks a free entry.
#[inline]
pub(crate) fn home(hash: u64, buckets: usize) -> (usize, u16) {
    ((((hash >> 32) * buckets as u64) >> 32) as usize, ((hash >> 16) as u16).max(1))
}

impl Lexicon<'_> {
    /// Has the processor fetch a word's bucket while it does other work.
    #[inline(always)]
    pub(crate) fn prefetch(&self, hash: u64) {
        let buckets = self.0[HEADER.len()..].as_chunks::<BUCKET>().0;
        prefetch(buckets, home(hash, buckets.len()).0);
    }

    #[inline(always)]
    pub(crate) fn traits(&self, hash: u64) -> Traits {
        const LANES: u128 = u128::MAX / 0xFFFF;
        let buckets = self.0[HEADER.len()..].as_chunks::<BUCKET>().0;
        let (first, fingerprint) = home(hash, buckets.len());
        for bucket in buckets[first..].iter().take(3) {
            // All eight fingerprints are compared at once: the lowest lane that is zero matches.
            let fingerprints = u128::from_le_bytes(bucket.as_chunks().0[0]);
            let four = u128::from(LANES as u64 * u64::from(fingerprint));
            let differences = fingerprints ^ (four << 64 | four);
            let matches = differences.wrapping_sub(LANES) & !differences & (LANES << 15);
            if matches != 0 {
                let lane = matches.trailing_zeros() as usize / 16;
                return Traits(u16::from_le_bytes(bucket.as_chunks().0[8 + lane]));
            }
            if fingerprints >> 112 == 0 {
                break;
            }
        }
        Traits(0)
    }
}
