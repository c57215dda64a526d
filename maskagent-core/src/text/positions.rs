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
    pub(crate) fn next_from(&mut self, mut from: usize) -> Option<usize> {
        while from < self.bytes.len() {
            let block = from - from % BLOCK;
            if block != self.block {
                self.block = block;
                self.mask = self.mask_at(block);
            }
            let rest = self.mask >> (from - block);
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
        let mut flags = [0u8; BLOCK];
        for (flag, &byte) in flags.iter_mut().zip(bytes) {
            *flag = u8::from((self.test)(byte));
        }
        // The multiplication gathers the low bit of each of eight bytes into the top byte.
        flags.as_chunks::<8>().0.iter().enumerate().fold(0, |mask, (i, eight)| {
            mask | (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * i)
        })
    }
}
