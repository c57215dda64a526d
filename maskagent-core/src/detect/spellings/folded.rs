//! A text reduced to its folded letters and digits, with the way back.

use fearless_simd::{mask8x64, u8x64};
use zeroize::Zeroizing;

use crate::text::fold_char;
use crate::text::vectors::{Select, Simd, SimdBase, SimdMask, load, with_simd};

/// In bytes of the text.
const PIECE: usize = 64;
/// Set in a mark where a word may begin.
pub(super) const EDGE: u8 = 0x80;

pub(super) struct Folded {
    /// In words of eight bytes, since those are wiped eight times as fast.
    letters: Zeroizing<Vec<u64>>,
    /// For each folded byte, where its character stands in its piece, and perhaps [`EDGE`].
    marks: Vec<u8>,
    /// Where each piece starts among the folded bytes, and in the text.
    pieces: Vec<(u32, u32)>,
    len: usize,
}

impl Folded {
    pub(super) fn new(text: &str) -> Self {
        let mut folded = Self {
            letters: Zeroizing::default(),
            marks: Vec::new(),
            pieces: Vec::with_capacity(text.len() / 32 + 1),
            len: 0,
        };
        with_simd!(simd => {
            let mut at = 0;
            while at < text.len() {
                // A few letters grow when folded, none to more than three times its size.
                folded.reserve(text.len() - at + 4 * PIECE);
                folded.pieces.push((folded.len as u32, at as u32));
                at += match text.as_bytes()[at].is_ascii() {
                    true => folded.push_ascii(simd, text.as_bytes(), at),
                    false => folded.push_other(&text[at..]),
                };
            }
        });
        folded
    }

    #[inline(always)]
    fn reserve(&mut self, more: usize) {
        if self.marks.len() < self.len + more {
            let size = (self.len + more + more / 8).next_multiple_of(8);
            // Growing in place could leave a copy behind that is not wiped.
            let mut letters = Zeroizing::new(vec![0; size / 8]);
            letters[..self.letters.len()].copy_from_slice(&self.letters);
            self.letters = letters;
            self.marks.resize(size, 0);
        }
    }

    /// Takes up to a piece of ASCII from `at` on, and returns its length.
    #[inline(always)]
    fn push_ascii<S: Simd>(&mut self, simd: S, bytes: &[u8], at: usize) -> usize {
        let vector: u8x64<S> = load(simd, bytes, at);
        let taken = vector.simd_ge(0x80).to_bitmask().trailing_zeros() as usize;
        let digits = (vector - b'0').simd_lt(10);
        let kept = digits | ((vector | 0x20) - b'a').simd_lt(26);
        // Only a letter after a letter, and a digit after a digit, surely begin no word.
        let (upper, digits) = ((vector - b'A').simd_lt(26).to_bitmask(), digits.to_bitmask());
        let letters = kept.to_bitmask() & !digits;
        let inner =
            (letters & !upper & letters << 1) | (upper & upper << 1) | (digits & digits << 1);
        let offsets = u8x64::from_slice(simd, &OFFSETS);
        let marks = mask8x64::from_bitmask(simd, inner).select(offsets, offsets | EDGE);

        let place = self.len..self.len + PIECE;
        let letters: &mut [u8] = bytemuck::cast_slice_mut(&mut self.letters);
        (vector | 0x20).compress(kept).store_slice(&mut letters[place.clone()]);
        marks.compress(kept).store_slice(&mut self.marks[place]);
        self.len += (kept.to_bitmask() << (PIECE - taken)).count_ones() as usize;
        taken
    }

    /// Takes up to a piece of characters, for as long as they are mostly not ASCII, and returns its length.
    fn push_other(&mut self, text: &str) -> usize {
        let letters: &mut [u8] = bytemuck::cast_slice_mut(&mut self.letters);
        for (offset, character) in text.char_indices() {
            let is_back_to_ascii = || text.as_bytes()[offset..].iter().take(3).all(u8::is_ascii);
            if offset >= PIECE || (character.is_ascii() && is_back_to_ascii()) {
                return offset;
            }
            fold_char(character, |folded| {
                let size = folded.encode_utf8(&mut letters[self.len..]).len();
                self.marks[self.len..self.len + 4].fill(offset as u8);
                self.marks[self.len] |= EDGE;
                self.len += size;
            });
        }
        text.len()
    }

    pub(super) fn letters(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.letters)[..self.len]
    }

    pub(super) fn marks(&self) -> &[u8] {
        &self.marks[..self.len]
    }

    /// Whether a word may begin or end before the folded byte at `at`. When in doubt, it says yes.
    pub(super) fn may_be_edge(&self, at: usize) -> bool {
        self.marks().get(at).is_none_or(|mark| mark & EDGE != 0)
    }

    /// Where the character of the folded byte at `at` starts in the text.
    pub(super) fn origin(&self, at: usize) -> usize {
        let piece = self.pieces.partition_point(|&(start, _)| start as usize <= at) - 1;
        self.pieces[piece].1 as usize + usize::from(self.marks[at] & !EDGE)
    }
}

const OFFSETS: [u8; PIECE] = {
    let (mut offsets, mut offset) = ([0; PIECE], 0);
    while offset < PIECE {
        offsets[offset] = offset as u8;
        offset += 1;
    }
    offsets
};

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::text::{fold, is_edge};

    proptest! {
        #![proptest_config(crate::text::seeded(128))]

        #[test]
        fn it_agrees_with_folding_one_character_at_a_time(
            text in "([a-zA-Z0-9 @`{/:\\[]{0,70}[éßİя’王ǆ\u{301}\u{FDFA}\u{FB2C}]{0,30}){0,4}",
        ) {
            let folded = Folded::new(&text);
            let expected = fold(&text);
            prop_assert_eq!(folded.letters(), expected.as_bytes());
            let mut at = 0;
            for (start, character) in text.char_indices() {
                let size = fold(&character.to_string()).len();
                prop_assert!((at..at + size).all(|byte| folded.origin(byte) == start));
                prop_assert!(size == 0 || !is_edge(&text, start) || folded.may_be_edge(at));
                at += size;
            }
        }
    }
}
