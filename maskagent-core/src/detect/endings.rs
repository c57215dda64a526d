//! The endings of a set of phrases. Most words end none, and are turned away by one look at it.

use super::label::is_gap;

/// How many of a phrase's last bytes count.
const ENDING: usize = 6;

/// A Bloom filter of each phrase's last word, and of its last five and six bytes.
pub(super) struct Endings(Box<[u64; 1024]>);

/// The two bits for an ending, whose last byte is the top byte of `letters`.
#[inline(always)]
fn bits_of(letters: u64) -> (usize, u64) {
    let hash = (letters ^ letters >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((hash >> 54) as usize, 1 << (hash >> 48 & 63) | 1 << (hash >> 42 & 63))
}

impl Endings {
    pub(super) fn new() -> Self {
        Self(Box::new([0; 1024]))
    }

    /// `key` is the folded `phrase`.
    pub(super) fn add(&mut self, phrase: &str, key: &str) {
        let (mut letters, last_word) = (0, phrase.rsplit(' ').next().map_or(0, str::len));
        for (byte, len) in key.bytes().rev().zip(1..=ENDING) {
            letters |= u64::from(byte) << (64 - 8 * len);
            if len > 4 || len == key.len() || len == last_word || (len == 3 && byte >= 0xE0) {
                let (index, bits) = bits_of(letters);
                self.0[index] |= bits;
            }
        }
    }

    #[inline(always)]
    fn has(&self, letters: u64) -> bool {
        let (index, bits) = bits_of(letters);
        self.0[index] & bits == bits
    }

    /// Whether one of the phrases could end at `end`. When in doubt, it says yes.
    #[inline(always)]
    pub(super) fn may_end(&self, bytes: &[u8], end: usize) -> bool {
        const ONES: u64 = u64::MAX / 255;
        let Some(&last) = bytes[..end].last_chunk::<8>() else { return true };
        let word = u64::from_le_bytes(last);
        // How many of the last bytes are letters of one case, given that case's "a".
        let trailing = |a: u64| {
            let low = word & (ONES * 0x7F);
            let letters = (low + ONES * (0x80 - a)) & !(low + ONES * (0x80 - a - 26)) & !word;
            ((!letters & (ONES * 0x80)).leading_zeros() as usize / 8).min(ENDING)
        };
        let (lower, upper) = (trailing(0x61), trailing(0x41));
        let len = lower.max(upper);
        let before = (word >> (56 - 8 * len)) as u8;
        if (len <= 1) | (before >= 0x80) {
            match before {
                // A Chinese character or a sign: three bytes that folding leaves alone.
                0x80.. if len == 0 && matches!(last[5], 0xE2 | 0xE4..=0xE9) => {
                    return self.has(word & (u64::MAX << 40));
                }
                0x80.. if len < 5 => return true,
                // Of the phrases with a digit, only "CVV2" and "address 2" end in it.
                b'1' | b'2' if len == 0 => return !last[6].is_ascii_digit(),
                other if len == 0 => return is_gap(other) || b").*->]".contains(&other),
                // The end of "D.O.B" or "a/c".
                b'.' | b'/' if len == 1 => return true,
                _ => {}
            }
        }
        let len = len + usize::from((lower > 0) & (len < ENDING) & before.is_ascii_uppercase());
        self.has((word | (ONES * 0x20)) & (u64::MAX << (64 - 8 * len)))
    }
}
