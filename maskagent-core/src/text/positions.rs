use wide::i8x16;

const BLOCK: usize = 64;

/// Finds the bytes of a class, 64 at a time.
///
/// `memchr` takes three bytes at most. This takes any test made of comparisons joined with `|`,
/// which the compiler turns into vector instructions.
pub(crate) struct Positions<'a, F> {
    bytes: &'a [u8],
    test: F,
    block: usize,
    mask: u64,
}

impl<'a, F: Fn(u8) -> bool> Positions<'a, F> {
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
        let Some(bytes) = rest.first_chunk::<BLOCK>() else {
            return rest.iter().rev().fold(0, |mask, &b| mask << 1 | u64::from((self.test)(b)));
        };
        bytes.as_chunks::<16>().0.iter().enumerate().fold(0, |mask, (i, &sixteen)| {
            let flags = i8x16::new(sixteen.map(|byte| if (self.test)(byte) { -1 } else { 0 }));
            mask | u64::from(flags.move_mask() as u16) << (16 * i)
        })
    }
}
