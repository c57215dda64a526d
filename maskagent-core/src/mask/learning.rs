//! The first round of masking: puts the values that rules and fields give away into the vault.
//!
//! Every text of a page is learned before any is covered. That way a value is masked even where it
//! stands before the label that gave it away.

use std::ops::Range;

use super::authorship::Incoming;
use super::known::Piece;
use super::{Masked, Origin, Redactor, Slot, Span, Vault};
use crate::detect::{Evidence, FieldFacts, Finding, LastSearch, Purpose, UNCHECKED};
use crate::kind::{Kind, Part};

impl Redactor {
    pub(crate) fn declare_slot(&mut self, key: &str, value: &str) -> Slot {
        let purpose = FieldFacts::purpose_of_key(key);
        // A key such as `order_ref` names the kind, unless the key itself holds a value.
        let key_is_safe = || self.detect(key).iter().all(|found| found.rule.starts_with("name-"));
        let key_kind = match Kind::new(&key.trim().replace([' ', '-', '.'], "_")) {
            Ok(kind) if key_is_safe() => Some(kind),
            _ => None,
        };
        let is_custom = self.detector.custom_kinds().any(|kind| Some(kind) == key_kind.as_ref());
        let (kind, role) = match &purpose {
            _ if is_custom => (key_kind, None),
            Purpose::Personal(kind, role) => (Some(kind.clone()), *role),
            _ => match &self.detector.detect(value, &[])[..] {
                [whole] if whole.range() == (0..value.len()) && whole.confidence >= 0.9 => {
                    (Some(whole.kind.clone()), None)
                }
                _ => (key_kind, None),
            },
        };
        let slot = self.vault.declare(&kind.unwrap_or(Kind::VALUE), role, value);
        self.vault.entry_mut(slot).for_free_text |= purpose == Purpose::FreeText;
        slot
    }

    /// Runs the rules, and puts what they find in the vault.
    pub(crate) fn learn(&mut self, text: &str, origin: Origin) -> Vec<Span> {
        self.learn_some(text, &Evidence::default(), origin, |_| true)
    }

    /// Like `learn`, with the evidence of a page or a document, and for the findings that are `wanted`.
    pub(crate) fn learn_some(
        &mut self,
        text: &str,
        evidence: &Evidence,
        origin: Origin,
        wanted: impl Fn(&Finding) -> bool,
    ) -> Vec<Span> {
        let mut found = self.detector.detect_with(text, evidence, &[]);
        found.retain(|found| found.rule == UNCHECKED || wanted(found));
        self.learn_found(text, found, origin)
    }

    /// Like `learn`, for one of a page's texts, which may have changed little since its `last` search.
    pub(crate) fn learn_again(
        &mut self,
        text: &str,
        evidence: &Evidence,
        origin: Origin,
        last: &mut LastSearch,
    ) -> Vec<Span> {
        let found = self.detector.detect_again(text, evidence, last);
        self.learn_found(text, found, origin)
    }

    fn learn_found(&mut self, text: &str, mut found: Vec<Finding>, origin: Origin) -> Vec<Span> {
        if !matches!(origin, Origin::Goal) {
            self.drop_echoes(text, &mut found);
        }
        let spans = intern_all(&mut self.vault, text, found);
        spans.iter().for_each(|(_, slot)| self.vault.saw(*slot, origin));
        spans
    }

    /// Drops the findings that only repeat what the model wrote.
    fn drop_echoes(&mut self, text: &str, found: &mut Vec<Finding>) {
        let mut incoming = Incoming::new(text);
        found.retain(|found| {
            let label = (found.rule == "label").then_some(&found.kind);
            self.authorship.judge(&mut incoming, &found.range(), label).is_none()
        });
    }

    /// The slot for another way of writing the value behind `slot`, or a piece of it.
    pub(crate) fn respell(&mut self, slot: Slot, written: &str) -> Slot {
        if self.vault.value(slot).is_some_and(|value| *value == written) {
            return slot;
        }
        self.vault.spelling(Piece { entry: slot.entry, part: slot.part }, written)
    }

    /// Hides what a field holds under a placeholder that tells nothing of what it equals.
    pub(crate) fn learn_apart(
        &mut self,
        (kind, role): (&Kind, Option<Part>),
        value: &str,
        occasion: (&str, u32),
        origin: Origin,
    ) -> Slot {
        let slot = self.vault.intern_apart(kind, role, value, occasion);
        self.vault.saw(slot, origin);
        slot
    }

    /// Puts a field's whole value in the vault, unless the options exempt it.
    pub(crate) fn learn_value(
        &mut self,
        kind: &Kind,
        role: Option<Part>,
        value: &str,
        origin: Origin,
    ) -> Option<Slot> {
        if !self.detector.wants(kind, value) {
            return None;
        }
        let slot = self.vault.intern(kind, role, value);
        self.vault.saw(slot, origin);
        Some(slot)
    }

    /// Puts a list's chosen option in the vault, without masking that option in the list.
    pub(crate) fn learn_choice(
        &mut self,
        kind: &Kind,
        role: Option<Part>,
        value: &str,
        origin: Origin,
    ) -> Option<Slot> {
        if !self.detector.wants(kind, value) {
            return None;
        }
        let slot = self.vault.intern_in_place(kind, role, value);
        self.vault.saw(slot, origin);
        Some(slot)
    }

    /// The slot for the initials in an avatar, if they are those of a known person.
    pub(crate) fn initials(&mut self, letters: &str, beside: Option<Slot>) -> Option<Slot> {
        self.vault.initials(letters, beside).filter(|_| !cfg!(feature = "masking-off"))
    }

    /// Masks a value also when only its beginning shows, as in a page's echo of each keystroke.
    pub(crate) fn watch_beginnings(&mut self, slot: Slot) {
        self.vault.watch_beginnings(slot);
    }

    /// Masks the user's `message`, with the question before it as its label.
    pub(crate) fn mask_reply(&mut self, before: &str, message: &str) -> Masked {
        let question =
            before.trim_end().lines().last().filter(|line| line.ends_with('?')).unwrap_or_default();
        let (text, lead) = (format!("{question}\n{message}"), question.len() + 1);
        let mut spans =
            self.learn_some(&text, &Evidence::default(), Origin::Goal, |found| found.start >= lead);
        for (range, _) in &mut spans {
            *range = range.start.saturating_sub(lead)..range.end - lead;
        }
        let spans = self.cover(message, spans, Origin::Goal);
        self.render(message, 0..message.len(), &spans)
    }

    /// Masks the content of a password field for good.
    pub(crate) fn seal(&mut self, kind: &Kind, value: &str) {
        self.vault.seal(kind, value);
    }
}

/// The findings must be in order. Their memory is used again for the spans, of which a long text
/// can have millions.
pub(super) fn intern_all(vault: &mut Vault, text: &str, found: Vec<Finding>) -> Vec<Span> {
    // Full names go first, so that "Ann" is a part of "Ann Keller" wherever that stands.
    let unless_lone_name = |found: Finding| {
        let value = &text[found.range()];
        let slot = match found.rule {
            UNCHECKED => Some(vault.intern_in_place(&found.kind, None, value)),
            _ if found.kind == Kind::PICTURE => {
                Some(vault.intern_in_place(&found.kind, None, value))
            }
            _ if found.kind == Kind::PERSON && !value.contains(' ') => None,
            _ => Some(vault.intern(&found.kind, None, value)),
        };
        (found.range(), slot)
    };
    let interned: Vec<_> = found.into_iter().map(unless_lone_name).collect();
    let span = |(range, slot): (Range<usize>, Option<Slot>)| {
        let slot = slot.unwrap_or_else(|| vault.intern(&Kind::PERSON, None, &text[range.clone()]));
        (range, slot)
    };
    interned.into_iter().map(span).collect()
}
