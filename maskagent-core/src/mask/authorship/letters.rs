//! A text reduced to its folded letters and digits, in which an echo equals what it repeats.

use std::ops::Range;

use zeroize::Zeroizing;

use crate::text::{Plain, fold, fold_char, is_edge};

/// The folded letters and digits of `text`, with its encodings undone.
pub(super) fn letters_of(text: &str) -> Zeroizing<String> {
    Zeroizing::new(fold(Plain::new(text).as_str()))
}

/// How many bytes two texts have in common at their starts.
pub(super) fn common_start(one: &[u8], other: &[u8]) -> usize {
    one.iter().zip(other).take_while(|(a, b)| a == b).count()
}

/// How many bytes two texts have in common at their ends.
pub(super) fn common_end(one: &[u8], other: &[u8]) -> usize {
    one.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b).count()
}

/// The folded letters and digits of a text, and where each of them stands in it.
#[derive(Clone)]
pub(super) struct Letters {
    pub bytes: Zeroizing<Vec<u8>>,
    /// For each byte, the range of the text that it came from.
    sources: Vec<Range<u32>>,
    /// For each byte, whether a word begins with it.
    word_starts: Vec<bool>,
}

impl Letters {
    pub(super) fn of(text: &str) -> Self {
        let plain = Plain::new(text);
        let bytes = Zeroizing::new(Vec::with_capacity(text.len()));
        let mut letters = Self { bytes, sources: Vec::new(), word_starts: Vec::new() };
        for (at, c) in plain.as_str().char_indices() {
            let mut starts_word = is_edge(plain.as_str(), at);
            fold_char(c, |folded| {
                let source = plain.original(at..at + c.len_utf8());
                for &byte in folded.encode_utf8(&mut [0; 4]).as_bytes() {
                    letters.bytes.push(byte);
                    letters.sources.push(source.start as u32..source.end as u32);
                    letters.word_starts.push(std::mem::take(&mut starts_word));
                }
            });
        }
        letters
    }

    /// Whether a word begins or ends at this position of the letters.
    pub(super) fn is_edge(&self, at: usize) -> bool {
        self.word_starts.get(at).is_none_or(|&starts| starts)
    }

    /// The letters that come from a range of the text.
    pub(super) fn within(&self, range: &Range<usize>) -> Range<usize> {
        let start = self.sources.partition_point(|source| source.end as usize <= range.start);
        let end = self.sources.partition_point(|source| (source.start as usize) < range.end);
        start..end.max(start)
    }

    /// The range of the text that some letters come from. There must be at least one.
    pub(super) fn source(&self, letters: Range<usize>) -> Range<usize> {
        self.sources[letters.start].start as usize..self.sources[letters.end - 1].end as usize
    }
}
