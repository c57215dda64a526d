//! Text that quotes the model, as its history and many errors do.
//!
//! Its own words must come back unchanged: masking one would tell it that the word is a secret. So
//! the redactor keeps what the model has just written, and masks only the known values that are not in it.

use std::collections::VecDeque;
use std::ops::Range;

use zeroize::Zeroizing;

use super::{Masked, Origin, Redactor, Slot};
use crate::error::{Error, TextSource};
use crate::text::{Plain, fold};

const MAX_UTTERANCES: usize = 16;
const MAX_ERROR: usize = 400;

/// What the model wrote last, each text as its folded letters and digits.
#[derive(Clone, Default)]
pub(super) struct Utterances(VecDeque<Zeroizing<String>>);

/// A string of signs has no letters to compare, and is compared as it is.
fn comparable(text: &str) -> Zeroizing<String> {
    let plain = Plain::new(text);
    let signs: String = plain.as_str().chars().filter(|c| c.is_ascii_punctuation()).collect();
    Zeroizing::new(fold(plain.as_str()) + &signs)
}

impl Utterances {
    fn contain(&self, value: &str) -> bool {
        let letters = Zeroizing::new(fold(Plain::new(value).as_str()));
        let wanted = if letters.is_empty() { comparable(value) } else { letters };
        self.0.iter().any(|utterance| utterance.contains(wanted.as_str()))
    }
}

impl Redactor {
    /// Notes a reply or an action of the model's, so that it can be quoted.
    pub(crate) fn hear(&mut self, written: &str) {
        self.utterances.0.truncate(MAX_UTTERANCES - 1);
        self.utterances.0.push_front(comparable(written));
    }

    /// Masks the known values that the model has not written itself. Placeholders stay as they are.
    pub(crate) fn mask_quotation(&self, text: &str) -> Masked {
        let mut masked = Masked::default();
        for (range, is_placeholder) in self.split_at_placeholders(text) {
            let piece = &text[range];
            if is_placeholder || cfg!(feature = "masking-off") {
                masked.exempt(piece);
                continue;
            }
            let mut known = self.vault.occurrences(piece);
            known.retain(|(range, _)| !self.utterances.contain(&piece[range.clone()]));
            crate::order::sort(&mut known, |(range, _)| (range.start, usize::MAX - range.end));
            let mut copied = 0;
            for (range, value) in known {
                if range.start >= copied {
                    masked.exempt(&piece[copied..range.start]);
                    masked.push(&self.placeholder(Slot::first(value.entry, value.part)));
                }
                copied = copied.max(range.end);
            }
            masked.exempt(&piece[copied..]);
        }
        masked
    }

    /// Masks a text that has placeholders already, by the rules too.
    pub(crate) fn mask_between_placeholders(&mut self, text: &str) -> Masked {
        let mut masked = Masked::default();
        for (range, is_placeholder) in self.split_at_placeholders(text) {
            if is_placeholder {
                masked.exempt(&text[range]);
            } else {
                masked.push(&self.mask_from(&text[range], Origin::Elsewhere));
            }
        }
        masked
    }

    /// Masks the known values in a text, also where a model wrote them. Placeholders stay as they are.
    pub(crate) fn mask_known(&mut self, text: &str) -> Masked {
        let mut unscanned = Masked::default();
        for (range, is_placeholder) in self.split_at_placeholders(text) {
            let piece = &text[range];
            if is_placeholder { unscanned.exempt(piece) } else { unscanned.cleared(piece) }
        }
        self.rescan_strictly(&unscanned)
    }

    /// All of a text as ranges, each with whether it is a placeholder.
    fn split_at_placeholders(&self, text: &str) -> Vec<(Range<usize>, bool)> {
        let (mut pieces, mut copied) = (Vec::new(), 0);
        for token in self.tokens(text) {
            pieces.extend([(copied..token.range.start, false), (token.range.clone(), true)]);
            copied = token.range.end;
        }
        pieces.push((copied..text.len(), false));
        pieces
    }

    /// An error's message as a model may see it. A driver's errors quote the page, at any length.
    pub(crate) fn mask_message(&mut self, error: &Error) -> Masked {
        if let Some(message) = Masked::of_error(error) {
            return message;
        }
        if matches!(error.source_of_text(), TextSource::Quotation) {
            return self.mask_quotation(error.message());
        }
        let masked = self.mask(error.message());
        masked.map_outside(|piece| piece.replace('\n', " ")).shortened(MAX_ERROR)
    }

    pub(crate) fn mask_error(&mut self, error: Error) -> Error {
        self.mask_message(&error).into_error(error.kind())
    }
}
