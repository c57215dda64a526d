//! The texts of a recording, in which `{{key}}` or `{{key|part}}` stands for a value of the user's.

use crate::guard::Guard;
use crate::kind::{Kind, Part};
use crate::mask::{Masked, Origin, Redactor, Slot};

/// Marks a value that was read on a page, which only a model can find again.
pub(super) const UNKNOWN: &str = "{{?}}";

/// The key of each of the user's values, with its entry in the vault.
pub(super) struct Keys(Vec<(String, usize)>);

impl Keys {
    /// A value from a goal or an answer has no key, and is called after its kind.
    pub(super) fn of(guard: &Guard) -> Self {
        let given =
            guard.data.iter().map(|(key, slot)| (key.replace(['{', '}', '|'], " "), slot.entry));
        let (mut keys, vault) = (Self(given.collect()), guard.redactor.vault());
        for slot in vault.user_values() {
            if keys.key_of(slot).is_none() {
                keys.add(&vault.entry(slot).kind, slot.entry);
            }
        }
        keys
    }

    /// Makes up a key that is not taken yet, and returns it.
    pub(super) fn add(&mut self, kind: &Kind, entry: usize) -> String {
        let stem = if *kind == Kind::PERSON { "name".into() } else { kind.as_str().to_lowercase() };
        let (mut key, mut number) = (stem.clone(), 1);
        while self.names().any(|taken| taken == key) {
            number += 1;
            key = format!("{stem}_{number}");
        }
        self.0.push((key.clone(), entry));
        key
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(key, _)| key.as_str())
    }

    fn key_of(&self, slot: Slot) -> Option<&str> {
        self.0.iter().find(|(_, entry)| *entry == slot.entry).map(|(key, _)| key.as_str())
    }

    pub(super) fn slot_of(&self, wanted: &str) -> Option<Slot> {
        let (_, entry) = self.0.iter().find(|(key, _)| key.eq_ignore_ascii_case(wanted))?;
        Some(Slot { entry: *entry, part: None, spelling: 1 })
    }

    /// The text with a key in place of each placeholder.
    pub(super) fn template(&self, text: &str, redactor: &Redactor) -> String {
        let (mut template, mut copied) = (String::new(), 0);
        for token in redactor.tokens(text) {
            template += &text[copied..token.range.start];
            copied = token.range.end;
            let slot = redactor.vault().resolve(&token).ok().map(|(slot, _)| slot);
            match slot.and_then(|slot| Some((self.key_of(slot)?, slot.part))) {
                _ if token.escaped => template += &token.unescaped(text),
                Some((key, Some(part))) => template.extend(["{{", key, "|", part.name(), "}}"]),
                Some((key, None)) => template.extend(["{{", key, "}}"]),
                None => template += UNKNOWN,
            }
        }
        template + &text[copied..]
    }

    /// The text with a placeholder in place of each key. The rest is masked, since anyone may have edited it.
    pub(super) fn filled(&self, template: &str, guard: &mut Guard) -> Masked {
        // It was entered on this page before, so it may be again.
        let origin =
            guard.sight.frames.first().map_or(Origin::Elsewhere, |top| Origin::Page(&top.site));
        let (mut filled, mut copied) = (Masked::default(), 0);
        for start in (0..template.len()).filter(|&at| template.as_bytes()[at..].starts_with(b"{{"))
        {
            let name = template[start + 2..].split_once("}}").map_or("", |(name, _)| name);
            let (key, part) = name.split_once('|').unwrap_or((name, ""));
            if start >= copied
                && let Some(slot) = self.slot_of(key)
            {
                filled.push(&guard.redactor.mask_from(&template[copied..start], origin));
                filled.push(&guard.redactor.placeholder(Slot { part: Part::parse(part), ..slot }));
                copied = start + "{{}}".len() + name.len();
            }
        }
        filled.push(&guard.redactor.mask_from(&template[copied..], origin));
        filled
    }
}
