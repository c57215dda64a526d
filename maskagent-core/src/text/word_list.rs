//! A list of words that is asked about so often that most other words must be turned away at once.

use super::among;

pub(crate) struct WordList {
    /// Separated by spaces.
    words: &'static str,
    /// One bit for each word's length with its first and last byte.
    outlines: [u64; 16],
}

#[inline]
const fn outline(first: u8, last: u8, len: usize) -> (usize, u64) {
    let packed = (first as u32 | 0x20) | (last as u32 | 0x20) << 8 | (len as u32) << 16;
    let hash = packed.wrapping_mul(0x9E37_79B1) >> 22;
    (hash as usize / 64, 1 << (hash % 64))
}

impl WordList {
    pub(crate) const fn new(words: &'static str) -> Self {
        let (bytes, mut outlines) = (words.as_bytes(), [0; 16]);
        let (mut start, mut end) = (0, 1);
        while end <= bytes.len() {
            if end == bytes.len() || bytes[end] == b' ' {
                let (index, bit) = outline(bytes[start], bytes[end - 1], end - start);
                outlines[index] |= bit;
                start = end + 1;
            }
            end += 1;
        }
        Self { words, outlines }
    }

    /// Whatever its ASCII case.
    #[inline]
    pub(crate) fn has(&self, word: &str) -> bool {
        let bytes = word.as_bytes();
        let (Some(&first), Some(&last)) = (bytes.first(), bytes.last()) else { return false };
        let (index, bit) = outline(first, last, bytes.len());
        self.outlines[index] & bit != 0 && among(word, self.words)
    }
}
