//! Masks what the user has begun to hide in mid-chat, in what was said before.
//!
//! The model's own words are otherwise never rewritten, since that would tell it which of them a
//! value equals. But it may have read this value while it was in the open, and repeated it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Masked, Origin, Redactor, Slot};
use crate::detect::Options;
use crate::error::Result;

/// The terms and patterns that the user has asked to be hidden.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct OwnRules {
    terms: Vec<String>,
    patterns: BTreeMap<String, String>,
}

impl OwnRules {
    pub(crate) fn of(options: &Options) -> Self {
        Self { terms: options.terms.clone(), patterns: options.patterns.clone() }
    }
}

/// What is to be hidden now, and was not when a chat was saved.
pub(crate) struct NewlyHidden {
    /// It knows the new values and rules, and nothing else.
    finder: Redactor,
}

impl NewlyHidden {
    /// `given_before` are the values that the user had handed over when the chat was saved.
    pub(crate) fn new(
        redactor: &Redactor,
        given_before: &[Slot],
        rules: &OwnRules,
        rules_before: &OwnRules,
    ) -> Result<Self> {
        let mut options = Options::default();
        options.kinds = Some(Vec::new());
        options.region = redactor.region().map(|plan| plan.region.into());
        options.terms = rules.terms.clone();
        options.terms.retain(|term| !rules_before.terms.contains(term));
        options.patterns = rules.patterns.clone();
        options.patterns.retain(|kind, pattern| rules_before.patterns.get(kind) != Some(pattern));
        let mut finder = Redactor::new(options)?;
        let vault = redactor.vault();
        for slot in vault.user_values().filter(|slot| !given_before.contains(slot)) {
            let entry = vault.entry(slot);
            finder.vault_mut().declare(&entry.kind, entry.role, entry.spellings.first());
        }
        Ok(Self { finder })
    }

    pub(crate) fn is_in(&self, text: &str) -> bool {
        !self.finder.detect(text).is_empty()
    }

    /// A text with placeholders in it, with one more for each value that is newly hidden.
    pub(crate) fn mask(&self, text: &str, redactor: &mut Redactor) -> String {
        let placeholders: Vec<_> = redactor.tokens(text).map(|token| token.range).collect();
        let (mut masked, mut copied) = (String::new(), 0);
        for found in self.finder.detect(text) {
            if placeholders.iter().any(|range| range.start < found.end && found.start < range.end) {
                continue;
            }
            let value = &text[found.range()];
            let known = redactor.cover(value, Vec::new(), Origin::Elsewhere);
            let slot = match &known[..] {
                [(range, slot)] if range.len() == value.len() => *slot,
                _ => redactor.vault_mut().intern(&found.kind, None, value),
            };
            masked.extend([&text[copied..found.start], &redactor.placeholder(slot)]);
            copied = found.end;
        }
        masked + &text[copied..]
    }

    /// Like [`mask`](Self::mask), for a saved text in pieces, each with whether it came from outside.
    pub(crate) fn mask_pieces(
        &self,
        pieces: Vec<(String, bool)>,
        redactor: &mut Redactor,
    ) -> Masked {
        let mut all = Vec::new();
        for (piece, is_outside) in pieces {
            let piece = self.mask(&piece, redactor);
            let mut copied = 0;
            // A placeholder is no outside text, which would be scanned again.
            for token in redactor.tokens(&piece).filter(|token| is_outside && !token.escaped) {
                all.push((piece[copied..token.range.start].into(), true));
                all.push((piece[token.range.clone()].into(), false));
                copied = token.range.end;
            }
            all.push((piece[copied..].into(), is_outside));
        }
        Masked::of(all)
    }
}
