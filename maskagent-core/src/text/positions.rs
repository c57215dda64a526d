//! Finds the bytes of a class in a text, with vector instructions.

use wide::{i8x16, u8x16};

const BLOCK: usize = 64;

/// Sixteen bytes. A test of them gives all bits set for each that passes, and tests join with `|`.
///
/// The vectors are spelled out, because a build that is optimised for size makes none by itself.
#[derive(Clone, Copy)]
pub(crate) struct Bytes(u8x16);

impl Bytes {
    #[inline(always)]
    pub(crate) fn is(self, byte: u8) -> u8x16 {
        self.0.cmp_eq(u8x16::splat(byte))
    }

    #[inline(always)]
    pub(crate) fn within(self, first: u8, last: u8) -> u8x16 {
        let above = self.0 - u8x16::splat(first);
        above.min(u8x16::splat(last - first)).cmp_eq(above)
    }
}

/// Finds the bytes of a class, 64 at a time. `memchr` takes three bytes at most.
pub(crate) struct Positions<'a, F> {
    bytes: &'a [u8],
    test: F,
    block: usize,
    mask: u64,
}

impl<'a, F: Fn(Bytes) -> u8x16> Positions<'a, F> {
    pub(crate) fn new(bytes: &'a [u8], test: F) -> Self {
        Self { bytes, test, block: usize::MAX, mask: 0 }
    }

    /// The first position at or after `from` whose byte passes the test.
    #[inline]
    pub(crate) fn next_from(&mut self, from: usize) -> Option<usize> {
        self.seek(from, 0)
    }

    /// The end of the run of bytes from `from` that pass the test.
    #[inline]
    pub(crate) fn run_end(&mut self, from: usize) -> usize {
        self.seek(from, u64::MAX).unwrap_or(self.bytes.len())
    }

    #[inline(always)]
    fn seek(&mut self, mut from: usize, flip: u64) -> Option<usize> {
        while from < self.bytes.len() {
            let block = from - from % BLOCK;
            if block != self.block {
                self.block = block;
                self.mask = self.mask_at(block);
            }
            let rest = (self.mask ^ flip) >> (from - block);
            if rest != 0 {
                return Some(from + rest.trailing_zeros() as usize);
            }
            from = block + BLOCK;
        }
        None
    }

    #[inline]
    fn mask_at(&self, block: usize) -> u64 {
        let rest = &self.bytes[block..];
        let Some(bytes) = rest.first_chunk() else {
            let mut padded = [0; BLOCK];
            padded[..rest.len()].copy_from_slice(rest);
            return self.mask_of(&padded) & ((1 << rest.len()) - 1);
        };
        self.mask_of(bytes)
    }

    #[inline(always)]
    fn mask_of(&self, bytes: &[u8; BLOCK]) -> u64 {
        bytes.as_chunks::<16>().0.iter().enumerate().fold(0, |mask, (i, &sixteen)| {
            let flags: i8x16 = bytemuck::cast((self.test)(Bytes(u8x16::new(sixteen))));
            mask | u64::from(flags.move_mask() as u16) << (16 * i)
        })
    }
}
