//! A vault as plain data, and what must be left out of it on a disk.

use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use super::profile::InProfile;
use super::redactor::label;
use super::writings::Writings;
use super::{Data, Entry, Redactor, Site, Slot, Vault};
use crate::detect::Finding;
use crate::error::{Result, error};
use crate::kind::{Kind, Part};
use crate::text::{char_before, is_word};

/// One entry of a vault. Without spellings it only holds its number.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SavedValue {
    kind: String,
    role: Option<String>,
    spellings: Vec<(Option<String>, String)>,
    sites: Vec<Site>,
    from_user: bool,
    for_free_text: bool,
    sealed: bool,
    numbered: bool,
    /// Without one, it follows the entry of its kind before it.
    number: u32,
    in_place: bool,
    /// It is missing from some files of version 1.
    profile: Option<InProfile>,
}

impl SavedValue {
    /// Takes the value from the profile, if it was saved as a reference to that.
    pub(crate) fn borrow_from(&mut self, profile: &Data) {
        if self.profile.is_none() && self.from_user && !self.for_free_text {
            // The file does not tell its key. As no message spelled it out, it was given as data.
            self.profile = Some(InProfile::under(""));
        }
        let mut details = profile.iter();
        let named = details.find(|(key, _)| self.profile == Some(InProfile::under(key)));
        if let Some((_, value)) = named.filter(|_| self.spellings.is_empty()) {
            (self.spellings, self.from_user) = (vec![(None, value.into())], true);
        }
    }
}

/// A value behind a placeholder, for the user's eyes.
#[derive(Clone, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Hidden {
    /// What the model sees.
    pub placeholder: String,
    /// Its kind.
    pub kind: Kind,
    /// The value. A password, code, key or card has none here.
    pub value: Option<String>,
    /// The user handed it over, so it is masked whatever the options say.
    pub own: bool,
}

impl Entry {
    /// Whether its value was left out of a saved chat. The entry stays so that its number is not reused.
    pub(super) fn is_gone(&self) -> bool {
        self.spellings.first().is_empty() && self.sealed
    }

    fn is_secret(&self) -> bool {
        !self.is_gone() && (self.sealed || self.kind.is_secret() || self.is_withdrawn())
    }
}

fn part(name: &Option<String>) -> Result<Option<Part>> {
    let parse = |name: &String| {
        Part::parse(name).ok_or_else(|| error!(InvalidOption, "a value has an unknown part"))
    };
    name.as_ref().map(parse).transpose()
}

/// A value whose first spelling is missing was not saved, and comes back empty.
fn writings_from(saved: Vec<(Option<String>, String)>) -> Result<Writings> {
    let mut saved = saved.into_iter().map(|(name, text)| (name, Zeroizing::new(text)));
    let mut writings = match saved.next() {
        Some((None, value)) if !value.is_empty() => Writings::new(&value),
        _ => return Ok(Writings::new("")),
    };
    for (name, text) in saved {
        writings.push(part(&name)?, &text);
    }
    Ok(writings)
}

impl Redactor {
    pub(crate) fn literals(&self) -> impl Iterator<Item = (&Kind, &str)> {
        self.vault.literals.iter().map(|(kind, text)| (kind, text.as_str()))
    }

    /// Notes what the model wrote out into a field of this kind, if that is one for a secret.
    pub(crate) fn note_literal(&mut self, kind: &Kind, text: &str) {
        if kind.is_secret() && text.len() > 2 && self.literals().all(|(_, known)| known != text) {
            self.vault.literals.push((kind.clone(), Zeroizing::new(text.into())));
        }
    }

    /// The text with a label such as `[CARD]` for each password, code, key and card in it, and for
    /// each value that was taken out of a stored profile.
    pub fn without_secrets(&self, text: &str) -> String {
        let secrets =
            || self.vault.entries().map(|(_, entry)| entry).filter(|entry| entry.is_secret());
        let mut found = self.find_all(text, &[], &mut Vault::new(&self.detector));
        let is_sealed = |kind: &Kind| secrets().any(|entry| entry.sealed && entry.kind == *kind);
        found.retain(|found| found.kind.is_secret() || is_sealed(&found.kind));
        for (range, piece) in self.vault.occurrences(text) {
            let entry = self.vault.entry(Slot::first(piece.entry, None));
            if entry.is_withdrawn() {
                found.push(Finding::new(entry.kind.clone(), range));
            }
        }
        // No model reads this, so even a value that is too short to be masked everywhere goes.
        let known = secrets()
            .flat_map(|entry| entry.spellings.iter().map(|(_, _, text)| (&entry.kind, text)));
        for (kind, value) in known.chain(self.literals()).filter(|(_, value)| value.len() > 2) {
            let stands_alone = |at: &usize| {
                let around = [char_before(text, *at), text[at + value.len()..].chars().next()];
                value.len() > 5 || !around.into_iter().flatten().any(|c| is_word(c) || c == '_')
            };
            let places = text.match_indices(value).map(|(at, _)| at).filter(stands_alone);
            found.extend(places.map(|at| Finding::new(kind.clone(), at..at + value.len())));
        }
        crate::order::sort(&mut found, |found| (found.start, usize::MAX - found.end));
        found.dedup_by(|next, last| {
            let overlaps = next.start < last.end;
            last.end = if overlaps { last.end.max(next.end) } else { last.end };
            overlaps
        });
        label(text, 0..text.len(), &found)
    }

    /// What is behind the placeholders, in the order in which it was found.
    pub fn hidden(&self) -> Vec<Hidden> {
        let shown = self.vault.entries().filter(|(_, entry)| !entry.is_gone());
        let describe = |(slot, entry): (_, &Entry)| Hidden {
            placeholder: self.vault.placeholder(slot),
            kind: entry.kind.clone(),
            value: (!entry.is_secret()).then(|| self.without_secrets(entry.spellings.first())),
            own: entry.from_user,
        };
        shown.map(describe).collect()
    }

    /// Without `secrets`, it also leaves out the values of a stored profile, and the user's data
    /// that neither a page nor `chat` has named.
    pub(crate) fn save_values(&self, secrets: bool, chat: &str) -> Vec<SavedValue> {
        let resolved = self.tokens(chat).filter_map(|token| self.vault.resolve(&token).ok());
        let named: Vec<usize> = resolved.map(|(slot, _)| slot.entry).collect();
        let name = |part: Option<Part>| part.map(|part| part.name().to_owned());
        let holds_secret = |(_, _, text): (_, _, &str)| self.without_secrets(text) != text;
        let save = |(slot, entry): (Slot, &Entry)| {
            let (numbered, in_place) = self.vault.standing(slot);
            let (kind, number) = (entry.kind.to_string(), entry.number as u32);
            let (role, profile) = (name(entry.role), Some(entry.profile));
            let bare = SavedValue { kind, role, numbered, number, profile, ..Default::default() };
            let is_unused =
                entry.from_user && entry.sites.is_empty() && !named.contains(&slot.entry);
            let is_borrowed = entry.profile != InProfile::Never;
            let is_left_out = || {
                is_unused
                    || is_borrowed
                    || entry.is_secret()
                    || entry.spellings.iter().any(holds_secret)
            };
            if entry.is_gone() || (!secrets && is_left_out()) {
                return bare;
            }
            let spellings = entry.spellings.iter();
            SavedValue {
                spellings: spellings.map(|(part, _, text)| (name(part), text.into())).collect(),
                sites: entry.sites.clone(),
                from_user: entry.from_user,
                for_free_text: entry.for_free_text,
                sealed: entry.sealed,
                in_place,
                ..bare
            }
        };
        self.vault.entries().map(save).collect()
    }

    /// Whether the vault begins with these values, so that their placeholders mean the same in it.
    pub(crate) fn has_values(&self, values: &[SavedValue]) -> bool {
        let is_same = |(saved, (_, entry)): (&SavedValue, (Slot, &Entry))| {
            saved.kind == entry.kind.as_str()
                && [0, entry.number].contains(&(saved.number as usize))
                && saved.spellings.first().is_none_or(|(_, text)| text == entry.spellings.first())
        };
        values.len() <= self.vault.len() && values.iter().zip(self.vault.entries()).all(is_same)
    }

    /// Fills an empty vault. A value that the options now exempt is restored, but no longer masked.
    pub(crate) fn load_values(&mut self, values: Vec<SavedValue>) -> Result<()> {
        for value in values {
            let spellings = writings_from(value.spellings)?;
            let is_gone = spellings.first().is_empty();
            let kind = Kind::new(&value.kind)
                .map_err(|_| error!(InvalidOption, "a value has no valid kind"))?;
            let profile = value.profile.filter(|_| !is_gone).unwrap_or(InProfile::Never);
            let is_wanted = value.from_user
                || value.sealed
                || profile == InProfile::Withdrawn
                || self.detector.wants(&kind, spellings.first());
            let entry = Entry {
                kind,
                role: part(&value.role)?,
                from_user: value.from_user && !is_gone,
                for_free_text: value.for_free_text,
                sites: value.sites,
                sealed: value.sealed || is_gone,
                profile,
                number: value.number as usize,
                spellings,
            };
            let looked_for = (is_wanted && !is_gone).then_some(!value.in_place);
            self.vault.readmit(entry, value.numbered, looked_for);
        }
        Ok(())
    }
}
