//! Notes the texts that a model sends out, so that their echoes can be told from the page's values.

use std::ops::Range;

use zeroize::Zeroizing;

use super::authorship::{Outgoing, SavedText};
use super::known::is_too_common;
use super::{Origin, Redactor, Slot, Span};
use crate::kind::Kind;
use crate::text::is_word;

/// How a text leaves.
#[derive(Clone, Copy)]
pub(crate) enum Way<'a> {
    /// It waits in a field, which asks for this kind of value, until a click or key sends it.
    Field(Option<&'a Kind>),
    /// It goes at once: in an address, a dialog or a tool's argument for this kind of value.
    Request(Option<&'a Kind>),
    /// It went out some time ago.
    Earlier,
}

impl Redactor {
    /// Notes a text that the model wrote, as it is about to go out.
    pub(crate) fn note_sent(&mut self, written: &str, way: Way) {
        self.learn_last_page();
        self.note_one(written, way);
        // A page may repeat a text word by word, and a value with letters glued to it is in no vault.
        for word in written.split_whitespace().filter(|word| word.len() < written.len()) {
            if self.tokens(word).next().is_some() {
                self.note_one(word, way);
            }
        }
    }

    /// Notes an address that the model composed. A page repeats its parameters one by one.
    pub(crate) fn note_sent_address(&mut self, written: &str) {
        let (path, parameters) = written.split_once(['?', '#']).unwrap_or((written, ""));
        let values =
            parameters.split(['&', '#']).map(|pair| pair.rsplit('=').next().unwrap_or(pair));
        for piece in path.rsplit('/').take(1).chain(values) {
            self.note_sent(piece, Way::Request(None));
        }
        self.note_sent(written, Way::Request(None));
    }

    pub(crate) fn load_sent(&mut self, saved: SavedText) {
        self.note_one(&saved.written, Way::Earlier);
        let real = Zeroizing::new(self.restore(&saved.written));
        self.authorship.load_places(saved, &real);
    }

    /// Finds the values on the parts of the last page that were out of sight, while they are still
    /// sure to be the page's own.
    fn learn_last_page(&mut self) {
        for text in self.authorship.take_unread() {
            self.cover(&text, Vec::new(), Origin::Elsewhere);
        }
    }

    fn note_one(&mut self, written: &str, way: Way) {
        let (asked_for, hops) = match way {
            Way::Field(kind) => (kind, 2),
            Way::Request(kind) => (kind, 1),
            Way::Earlier => (None, 0),
        };
        let (real, values) = self.with_values(written);
        let has_model_words = gaps(&values, real.len()).any(|gap| real[gap].contains(is_word));
        // Masking a month on the page that follows its own field would only hide prices and counts.
        let is_out_of_place = |(range, slot): &Span| {
            let entry = self.vault().entry(*slot);
            let is_unknown = values.len() > 1
                || (asked_for.is_none() && real[range.clone()].contains(|c| !is_word(c)))
                || is_too_common(&entry.kind, slot.part.or(entry.role), &real[range.clone()]);
            is_unknown && asked_for != Some(&entry.kind)
        };
        let is_guarded = |(_, slot): &Span| self.vault().entry(*slot).kind.is_guarded();
        let is_secret = !has_model_words && values.len() == 1 && values.iter().all(is_guarded);
        if has_model_words || is_secret || values.iter().any(is_out_of_place) {
            let asked_for = asked_for.cloned();
            let (real, values) = (real.as_str(), values.as_slice());
            self.authorship.note(Outgoing { written, real, values, asked_for, is_secret, hops });
        }
    }

    /// Whether the value behind a slot is too short to be masked everywhere.
    pub(crate) fn is_short(&self, slot: Slot) -> bool {
        let entry = self.vault().entry(slot);
        let value = self.vault().value(slot).unwrap_or_default();
        is_too_common(&entry.kind, slot.part.or(entry.role), &value)
    }

    /// Whether a text has a known value in it.
    pub(crate) fn has_known_value(&self, text: &str) -> bool {
        !self.vault().occurrences(text).is_empty()
    }

    /// The text with its real values, and where each of them stands.
    pub(crate) fn with_values(&self, written: &str) -> (Zeroizing<String>, Vec<Span>) {
        let (mut real, mut values) = (Zeroizing::new(String::new()), Vec::new());
        let mut copied = 0;
        for token in self.tokens(written).filter(|token| !token.escaped) {
            let Ok((slot, value)) = self.vault().resolve(&token) else { continue };
            real.push_str(&written[copied..token.range.start]);
            values.push((real.len()..real.len() + value.len(), slot));
            real.push_str(&value);
            copied = token.range.end;
        }
        real.push_str(&written[copied..]);
        (real, values)
    }
}

/// What lies before, between and after the spans of a text that has `len` bytes.
pub(crate) fn gaps(spans: &[Span], len: usize) -> impl Iterator<Item = Range<usize>> {
    let starts = [0].into_iter().chain(spans.iter().map(|(range, _)| range.end));
    let ends = spans.iter().map(|(range, _)| range.start).chain([len]);
    starts.zip(ends).map(|(start, end)| start..end)
}
