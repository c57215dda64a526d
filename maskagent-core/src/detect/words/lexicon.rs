//! What is known about some 200,000 words, in a hash table that is used as it lies in the binary.
//!
//! `training/README.md` says how it is made. After an eight-byte header come buckets of eight
//! entries, each a 16-bit fingerprint and 16 bits of [`Traits`]. A full bucket spills into the next.

use crate::text::fold_char;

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

    pub(crate) fn is_ordinary(self) -> bool {
        self.frequency() >= 1 && (self.capitals() <= 3 || (self.capitals() == 7 && self.person() <= 2))
    }
}

pub(crate) const SEED: u64 = 0x2545_F491_4F6C_DD1D;

/// Adds a folded letter to a word's hash.
#[inline]
pub(crate) fn mix(hash: u64, letter: u32) -> u64 {
    hash.rotate_left(7).wrapping_add(hash >> 29) ^ u64::from(letter)
}

#[inline]
pub(crate) fn finish(hash: u64) -> u64 {
    let product = u128::from(hash) * 0x9E37_79B9_7F4A_7C15;
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(SEED)
}

pub(crate) fn hash(word: &str) -> u64 {
    let mut hash = SEED;
    word.chars().for_each(|c| fold_char(c, |folded| hash = mix(hash, folded.into())));
    finish(hash)
}

/// A hash's first bucket and its fingerprint. Fingerprint 0 marks a free entry.
#[inline]
pub(crate) fn home(hash: u64, buckets: usize) -> (usize, u16) {
    (((hash >> 32) * buckets as u64 >> 32) as usize, ((hash >> 16) as u16).max(1))
}

impl Lexicon<'_> {
    #[inline]
    pub(crate) fn traits(&self, hash: u64) -> Traits {
        let buckets = self.0[HEADER.len()..].as_chunks::<BUCKET>().0;
        let (first, fingerprint) = home(hash, buckets.len());
        for bucket in buckets[first..].iter().take(3) {
            // Fingerprints come first and traits second, so that eight are compared at once.
            let entry = |index: usize| u16::from_le_bytes([bucket[2 * index], bucket[2 * index + 1]]);
            let traits = (0..8).fold(0, |all, i| all | if entry(i) == fingerprint { entry(8 + i) } else { 0 });
            if traits != 0 || entry(7) == 0 {
                return Traits(traits);
            }
        }
        Traits(0)
    }
}
