//! Masked text on its way into a saved chat, and back.
//!
//! Anyone may have edited a saved chat, so its texts pass the redactor again. But the model's own
//! words must stay as they are, or a guess in one turn would be confirmed in the next. So each piece
//! is saved with a checksum, and one that still has it is only searched for what is newly hidden.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Masked, Origin, Redactor, Slot};
use crate::detect::Options;
use crate::error::Result;

/// A masked text in pieces, each with whether it came from outside.
pub(crate) type StoredText = Vec<(String, bool)>;

/// The checksums of a saved chat's pieces of text.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Checksums(BTreeSet<u32>);

impl Checksums {
    pub(crate) fn store(&mut self, text: &Masked) -> StoredText {
        let pieces = text.pieces().filter(|(piece, _)| !piece.is_empty());
        let stored: StoredText =
            pieces.map(|(piece, is_outside)| (piece.into(), is_outside)).collect();
        self.0.extend(stored.iter().map(|(piece, _)| crc32fast::hash(piece.as_bytes())));
        stored
    }

    /// For a text that is saved whole.
    pub(crate) fn store_whole(&mut self, text: &Masked) -> String {
        self.0.insert(crc32fast::hash(text.as_bytes()));
        text.to_string()
    }

    fn has(&self, piece: &str) -> bool {
        self.0.contains(&crc32fast::hash(piece.as_bytes()))
    }
}

/// The terms and patterns that the user has asked to be hidden.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct UserRules {
    terms: Vec<String>,
    patterns: BTreeMap<String, String>,
}

impl UserRules {
    pub(crate) fn of(options: &Options) -> Self {
        Self { terms: options.terms.clone(), patterns: options.patterns.clone() }
    }
}

/// Turns the texts of one saved chat back into masked ones.
pub(crate) struct Reopener {
    checksums: Checksums,
    /// Knows only what is to be hidden now and was not before. The model may have read such a value
    /// while it was in the open, and repeated it.
    newly_hidden: Redactor,
}

impl Reopener {
    /// `given_before` are the values that the user had handed over when the chat was saved.
    pub(crate) fn new(
        checksums: Checksums,
        redactor: &Redactor,
        given_before: &[Slot],
        [rules_before, rules]: [&UserRules; 2],
    ) -> Result<Self> {
        let mut options = Options::default();
        options.kinds = Some(Vec::new());
        options.region = redactor.region().map(|plan| plan.region.into());
        options.terms = rules.terms.clone();
        options.terms.retain(|term| !rules_before.terms.contains(term));
        options.patterns = rules.patterns.clone();
        options.patterns.retain(|kind, pattern| rules_before.patterns.get(kind) != Some(pattern));
        let mut newly_hidden = Redactor::new(options)?;
        let vault = redactor.vault();
        for slot in vault.user_values().filter(|slot| !given_before.contains(slot)) {
            let entry = vault.entry(slot);
            newly_hidden.vault.declare(&entry.kind, entry.role, entry.spellings.first());
        }
        Ok(Self { checksums, newly_hidden })
    }

    pub(crate) fn has_newly_hidden(&self, text: &str) -> bool {
        !self.newly_hidden.detect(text).is_empty()
    }

    pub(crate) fn reopen(&self, stored: &StoredText, redactor: &mut Redactor) -> Masked {
        if !stored.iter().all(|(piece, _)| self.checksums.has(piece)) {
            let whole: String = stored.iter().map(|(piece, _)| piece.as_str()).collect();
            return redactor.mask_between_placeholders(&whole);
        }
        let mut masked = Masked::default();
        for (piece, is_outside) in stored {
            let keep = if *is_outside { Masked::cleared } else { Masked::exempt };
            let placeholders: Vec<_> = redactor.tokens(piece).map(|token| token.range).collect();
            let mut copied = 0;
            for found in self.newly_hidden.detect(piece) {
                let overlaps =
                    |range: &Range<usize>| range.start < found.end && found.start < range.end;
                if placeholders.iter().any(overlaps) {
                    continue;
                }
                let value = &piece[found.range()];
                let slot = match &redactor.cover(value, Vec::new(), Origin::Elsewhere)[..] {
                    [(range, slot)] if range.len() == value.len() => *slot,
                    _ => redactor.vault.intern(&found.kind, None, value),
                };
                keep(&mut masked, &piece[copied..found.start]);
                masked.push(&redactor.placeholder(slot));
                copied = found.end;
            }
            keep(&mut masked, &piece[copied..]);
        }
        masked
    }

    /// For a text that was saved whole.
    pub(crate) fn reopen_whole(&self, text: String, redactor: &mut Redactor) -> Masked {
        self.reopen(&vec![(text, false)], redactor)
    }
}
