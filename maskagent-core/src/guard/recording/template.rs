//! The texts of a recording, in which `{{key}}` or `{{key|part}}` stands for a value of the user's.

use crate::guard::Guard;
use crate::kind::{Kind, Part};
use crate::mask::{Masked, Origin, Redactor, Slot};
use crate::record::names_in;

/// Marks a value that was read on a page, which only a model can find again.
pub(crate) const UNKNOWN: &str = "{{?}}";

/// The key of each of the user's values, with its entry in the vault.
pub(crate) struct Keys {
    all: Vec<(String, usize)>,
    /// The keys of the user's data as they were given. In `all`, any value in them is masked.
    unmasked: Vec<(String, usize)>,
    /// Those that were given with no value.
    blank: Vec<String>,
}

impl Keys {
    /// A value from a goal or an answer has no key, and is called after its kind.
    pub(crate) fn of(guard: &Guard) -> Self {
        let given =
            guard.data.iter().map(|(key, slot)| (key.replace(['{', '}', '|'], " "), slot.entry));
        let all: Vec<(String, usize)> = given.collect();
        let unmasked =
            all.iter().map(|(key, entry)| (guard.redactor.restore(key), *entry)).collect();
        let (mut keys, vault) =
            (Self { all, unmasked, blank: guard.blank_keys.clone() }, guard.redactor.vault());
        for slot in vault.user_values() {
            if keys.key_of(slot).is_none() {
                keys.add(&vault.entry(slot).kind, slot.entry);
            }
        }
        keys
    }

    /// Makes up a key that is not taken yet, and returns it.
    pub(crate) fn add(&mut self, kind: &Kind, entry: usize) -> String {
        let stem = if *kind == Kind::PERSON { "name".into() } else { kind.as_str().to_lowercase() };
        let (mut key, mut number) = (stem.clone(), 1);
        while self.names().any(|taken| taken == key) {
            number += 1;
            key = format!("{stem}_{number}");
        }
        self.all.push((key.clone(), entry));
        key
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|(key, _)| key.as_str())
    }

    fn key_of(&self, slot: Slot) -> Option<&str> {
        self.all.iter().find(|(_, entry)| *entry == slot.entry).map(|(key, _)| key.as_str())
    }

    pub(crate) fn slot_of(&self, wanted: &str) -> Option<Slot> {
        let (_, entry) = self
            .all
            .iter()
            .chain(&self.unmasked)
            .find(|(key, _)| key.eq_ignore_ascii_case(wanted))?;
        Some(Slot { entry: *entry, part: None, spelling: 1 })
    }

    pub(crate) fn is_blank(&self, key: &str) -> bool {
        self.blank.iter().any(|blank| blank.eq_ignore_ascii_case(key))
    }

    /// Whether a name from a template, such as `name|middle`, stands for nothing in this data.
    fn is_missing(&self, name: &str, redactor: &Redactor) -> bool {
        let (key, part) = name.split_once('|').unwrap_or((name, ""));
        match (self.slot_of(key), Part::parse(part)) {
            // Many people have no middle name, and many addresses no flat.
            (Some(slot), part @ Some(Part::Middle | Part::Unit)) => {
                redactor.vault().value(Slot { part, ..slot }).is_none()
            }
            (Some(_), _) => false,
            (None, _) => self.is_blank(key),
        }
    }

    /// Whether a template has keys, and this data has nothing for any of them.
    pub(crate) fn leaves_blank(&self, template: &str, redactor: &Redactor) -> bool {
        let mut names = names_in(template).peekable();
        names.peek().is_some() && names.all(|(_, name)| self.is_missing(name, redactor))
    }

    /// The text with a key in place of each placeholder.
    pub(crate) fn template(&self, text: &str, redactor: &Redactor) -> String {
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
    pub(crate) fn filled(&self, template: &str, guard: &mut Guard) -> Masked {
        // It was entered on this page before, so it may be again.
        let origin =
            guard.sight.frames.first().map_or(Origin::Elsewhere, |top| Origin::Page(&top.site));
        let (mut filled, mut copied) = (Masked::default(), 0);
        for (range, name) in names_in(template) {
            let (key, part) = name.split_once('|').unwrap_or((name, ""));
            let placeholder = match self.slot_of(key) {
                _ if self.is_missing(name, &guard.redactor) => Masked::default(),
                Some(slot) => guard.redactor.placeholder(Slot { part: Part::parse(part), ..slot }),
                None => continue,
            };
            filled
                .push(&guard.redactor.mask_from(&template[copied..range.start], origin))
                .push(&placeholder);
            copied = range.end;
        }
        filled.push(&guard.redactor.mask_from(&template[copied..], origin));
        filled
    }
}
