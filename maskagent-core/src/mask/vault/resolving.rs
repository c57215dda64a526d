//! Goes from a slot to its placeholder or its real text, and from a placeholder back to its slot.

use zeroize::Zeroizing;

use super::{SEALED, Slot, Vault};
use crate::error::{Result, quoting};
use crate::kind::{Kind, Part};
use crate::mask::parts::{part_of, parts_of};
use crate::mask::placeholder::{Token, may_be_revealed};

impl Vault {
    pub(crate) fn placeholder(&self, slot: Slot) -> String {
        let mut placeholder = String::with_capacity(24);
        self.write_placeholder(slot, &mut placeholder);
        placeholder
    }

    pub(crate) fn write_placeholder(&self, slot: Slot, text: &mut String) {
        let entry = self.entry(slot);
        if entry.sealed {
            return text.push_str(SEALED);
        }
        let mut digits = itoa::Buffer::new();
        text.extend(["[", entry.kind.as_str(), "_", digits.format(entry.number)]);
        if let Some(part) = slot.part {
            text.extend([".", part.name()]);
        }
        if slot.spelling > 1 {
            text.extend(["~", digits.format(slot.spelling)]);
        }
        text.extend(self.revealed.iter().find_map(|&part| self.reveal(slot, part)));
        text.push(']');
    }

    /// What stands for a revealed part inside a placeholder. A family's own domain stays hidden.
    fn reveal(&self, slot: Slot, part: Part) -> Option<String> {
        let value =
            self.value(Slot::first(slot.entry, Some(part))).filter(|_| slot.part.is_none())?;
        let is_safe = value.chars().all(may_be_revealed) && self.occurrences(&value).is_empty();
        is_safe.then(|| format!(" {}={}", part.name(), *value))
    }

    /// The real text behind a slot.
    pub(crate) fn value(&self, slot: Slot) -> Option<Zeroizing<String>> {
        let entry = self.entry(slot);
        if let Some(text) = entry.spellings.of(slot.part).get(slot.spelling.checked_sub(1)?) {
            return Some(text.clone());
        } else if slot.spelling > 1 {
            return None;
        }
        let (part, whole) = (slot.part?, entry.spellings.first());
        match entry.role {
            Some(role) => (role == part).then(|| Zeroizing::new(whole.into())),
            None => part_of(&entry.kind, whole, part, self.region).map(Zeroizing::new),
        }
    }

    /// The parts of a value that forms ask for.
    pub(crate) fn parts(&self, slot: Slot) -> impl Iterator<Item = Part> {
        let entry = self.entry(slot);
        let possible = if entry.role.is_none() { parts_of(&entry.kind) } else { &[] };
        let has = move |part: &Part| self.value(Slot::first(slot.entry, Some(*part))).is_some();
        possible.iter().copied().filter(|&part| part != Part::Domain).filter(has)
    }

    /// The slot that a model's placeholder names, and its real text.
    pub(crate) fn resolve(&self, token: &Token) -> Result<(Slot, Zeroizing<String>)> {
        let name = format!("[{}_{}]", token.kind, token.number);
        let numbered = self.with_number(&token.kind, token.number);
        let Some(entry) = numbered.filter(|&entry| !self.entries[entry].sealed) else {
            return Err(quoting!(
                UnknownPlaceholder,
                "{name} was never issued, or was not saved: use a placeholder from the goal, the user's data or the page"
            ));
        };
        let part = token.part.map(Part::parse);
        let slot = Slot { entry, part: part.flatten(), spelling: token.spelling };
        let is_unknown_part = part == Some(None);
        if !is_unknown_part && let Some(value) = self.value(slot) {
            return Ok((slot, value));
        }
        let parts: Vec<&str> = self.parts(slot).map(Part::name).collect();
        let choices = if parts.is_empty() { "none".into() } else { parts.join(", ") };
        let advice = if token.kind == Kind::DOB && parts.first() == Some(&"year") {
            ". Its day and month could be swapped: give the date as YYYY-MM-DD, or set the region"
        } else {
            ""
        };
        Err(quoting!(
            UnknownPlaceholder,
            "{name} has no such part or spelling. Its parts: {choices}{advice}"
        ))
    }
}
