//! The layout of `world.bin`, which is used as it lies in memory.
//!
//! After its header come the simplified form of each common Chinese character as `u16`, the
//! network's dense weights as `f32`, one row of `i8` for each feature, and a lexicon.

use super::super::lexicon::Lexicon;
use super::traits::Grades;

pub(crate) const HEADER: &[u8; 8] = b"MAWLD\0\0\x01";
pub(crate) const COMMON_HAN: std::ops::Range<u32> = 0x4E00..0xA000;
/// How many rows of weights the features are hashed into.
pub(crate) const ROWS: usize = 1 << 17;
/// The width of both hidden layers.
pub(crate) const WIDTH: usize = 16;
/// The second layer sees this many units: one, and its neighbours on both sides.
pub(crate) const SEEN: usize = 5;

/// The place of each vector among the dense weights.
pub(crate) mod dense {
    /// What a row's `i8` are multiplied by.
    pub(crate) const SCALES: usize = 0;
    pub(crate) const FIRST_BIASES: usize = 1;
    pub(crate) const FIRST_OUTPUTS: usize = 2;
    pub(crate) const SECOND_BIASES: usize = 3;
    pub(crate) const SECOND_OUTPUTS: usize = 4;
    /// Its first two numbers are the biases of the two outputs.
    pub(crate) const OUTPUT_BIASES: usize = 5;
    /// One vector for each input of the second layer.
    pub(crate) const SECOND_WEIGHTS: usize = 6;
    pub(crate) const COUNT: usize = SECOND_WEIGHTS + super::SEEN * super::WIDTH;
}

/// Where the lexicon's buckets begin in the file.
#[cfg_attr(target_family = "wasm", allow(dead_code))]
pub(crate) const FIRST_BUCKET: usize = HEADER.len()
    + 2 * (COMMON_HAN.end - COMMON_HAN.start) as usize
    + WIDTH * (4 * dense::COUNT + ROWS)
    + super::super::lexicon::HEADER.len();

pub(crate) struct Model<'a> {
    simplified: &'a [[u8; 2]],
    pub dense: &'a [[u8; 4 * WIDTH]],
    pub rows: &'a [[u8; WIDTH]],
    pub lexicon: Lexicon<'a>,
}

/// The lexicon's key for a unit's hash, or for that of a few characters in a row.
#[inline]
pub(crate) fn key_of(hash: u32) -> u64 {
    let spread = u64::from(hash).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (spread ^ spread >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}

/// Adds a character to the hash of a word in an unspaced script. It starts from zero.
#[inline]
pub(crate) fn extended(hash: u32, character: u32) -> u32 {
    let mixed = (hash ^ character).wrapping_mul(0x9E37_79B1);
    (mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B)
}

impl<'a> Model<'a> {
    pub(crate) fn read(bytes: &'a [u8]) -> Option<Self> {
        let (simplified, rest) =
            bytes.strip_prefix(HEADER)?.split_at_checked(2 * COMMON_HAN.len())?;
        let (dense, rest) = rest.split_at_checked(4 * WIDTH * dense::COUNT)?;
        let (rows, lexicon) = rest.split_at_checked(WIDTH * ROWS)?;
        Some(Self {
            simplified: simplified.as_chunks().0,
            dense: dense.as_chunks().0,
            rows: rows.as_chunks().0,
            lexicon: Lexicon(lexicon),
        })
    }

    /// Traditional and simplified Chinese are read as one.
    #[inline]
    pub(crate) fn code_of(&self, character: char) -> u32 {
        let code = u32::from(character);
        let listed = self.simplified.get(code.wrapping_sub(COMMON_HAN.start) as usize);
        listed.map_or(code, |&simple| u16::from_le_bytes(simple).into())
    }

    #[inline]
    pub(crate) fn prefetch_grades(&self, hash: u32) {
        self.lexicon.prefetch(key_of(hash));
    }

    #[inline]
    pub(crate) fn grades(&self, hash: u32) -> Grades {
        Grades(self.lexicon.traits(key_of(hash)).0)
    }
}
