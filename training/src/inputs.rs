//! Reads the graded words and the labelled text.

use std::fs;
use std::ops::Range;
use std::path::Path;

use serde::Deserialize;

use crate::Result;
use crate::lexicon::{self, BUCKET};
use crate::text::{Offsets, Unit};

#[derive(Deserialize)]
pub struct Example {
    pub text: String,
    #[serde(default)]
    pub lang: String,
    spans: Vec<Span>,
}

#[derive(Deserialize)]
struct Span {
    start: usize,
    end: usize,
}

impl Example {
    /// In bytes.
    pub fn names(&self) -> Vec<Range<usize>> {
        let mut offsets = Offsets::new(&self.text, Unit::CodePoint);
        self.spans
            .iter()
            .map(|span| offsets.in_bytes(span.start)..offsets.in_bytes(span.end))
            .collect()
    }
}

pub fn read_examples(path: &Path) -> Result<Vec<Example>> {
    let text = fs::read_to_string(path)?;
    Ok(text.lines().map(serde_json::from_str).collect::<serde_json::Result<_>>()?)
}

/// Of two words that fold alike or share a fingerprint, the earlier and more useful one stays.
pub fn pack(path: &Path, key_of: impl Fn(&str) -> u64) -> Result<Vec<u8>> {
    let words = fs::read_to_string(path)?;
    let count = words.lines().count() * 100 / 88 / 8;
    let mut buckets = vec![[0u16; BUCKET / 2]; count];
    for line in words.lines() {
        let (word, traits) = line.split_once('\t').ok_or("a line lacks its tab")?;
        let (first, fingerprint) = lexicon::home(key_of(word), count);
        for bucket in buckets[first..].iter_mut().take(3) {
            let Some(slot) = bucket[..8].iter().position(|&f| f == 0 || f == fingerprint) else {
                continue;
            };
            if bucket[slot] == 0 {
                (bucket[slot], bucket[8 + slot]) = (fingerprint, traits.parse()?);
            }
            break;
        }
    }
    let entries = buckets.iter().flatten().flat_map(|entry| entry.to_le_bytes());
    Ok(lexicon::HEADER.iter().copied().chain(entries).collect())
}
