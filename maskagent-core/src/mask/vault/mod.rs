//! Holds each value once, with all the spellings in which it was seen.

mod recent;
mod replies;
mod resolving;

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use foldhash::HashMap;
use foldhash::quality::RandomState;
use zeroize::Zeroizing;

use self::recent::Recent;
pub(crate) use self::replies::{Replies, SavedReplies};
use super::known::{KnownValues, Piece, is_too_common, other_forms};
use super::name_forms::{has_initials, inflections, turned_round};
use super::parts::{NameParts, part_of};
use super::profile::InProfile;
use super::site::Site;
use super::writings::Writings;
use crate::detect::window::{Placed, drop_repeats, search_windows_and_sift};
use crate::detect::{Detector, Finding, Plan};
use crate::kind::{Kind, Part};
use crate::text::{Plain, fold};
use crate::threads::Threads;

/// What stands for a password that was found in a field. Nothing restores it.
pub(crate) const SEALED: &str = "***REDACTED***";

/// Where a text came from, which decides where its values may go.
#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    /// The user wrote it to the model.
    Goal,
    Page(&'a Site),
    /// An error message, or text masked without a browser.
    Elsewhere,
}

/// One value, in all the spellings that were seen.
#[derive(Clone)]
pub(crate) struct Entry {
    pub kind: Kind,
    /// It is itself a part, such as a first name given alone.
    pub role: Option<Part>,
    /// The user handed it over, as data or in a goal.
    pub from_user: bool,
    /// The user wrote it in a goal, or gave it as the text of a message.
    pub for_free_text: bool,
    /// The sites that it was read on.
    pub sites: Vec<Site>,
    pub sealed: bool,
    pub(super) profile: InProfile,
    pub(super) number: usize,
    pub(super) spellings: Writings,
}

/// One spelling of a value or of a part: what a placeholder stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Slot {
    pub entry: usize,
    pub part: Option<Part>,
    /// From 1.
    pub spelling: usize,
}

impl Slot {
    /// The first spelling of a value, or of a part of it.
    pub(super) fn first(entry: usize, part: Option<Part>) -> Self {
        Self { entry, part, spelling: 1 }
    }
}

/// The values behind the placeholders. It lives in memory, and is wiped when dropped.
#[derive(Clone, Default)]
pub struct Vault {
    entries: Vec<Entry>,
    /// The entries of each kind, in the order of their numbers.
    numbered: HashMap<Kind, Vec<usize>>,
    // These two are keyed by hashes, so that the values have no copies that escape wiping.
    by_spelling: HashMap<u64, Slot>,
    by_identity: HashMap<u64, Piece>,
    hasher: RandomState,
    known: KnownValues,
    /// What the model wrote out into a field for a secret. It is kept from disks, and not masked:
    /// that would tell the model which of its guesses are right.
    pub(super) literals: Vec<(Kind, Zeroizing<String>)>,
    /// How many of the entries come from a saved chat.
    readmitted: usize,
    pub(super) region: Option<&'static Plan>,
    threads: Threads,
    /// The parts that placeholders show.
    pub(super) revealed: Vec<Part>,
    /// No further value gets a lower number.
    pub(super) least_number: usize,
    pub(crate) replies: Replies,
    recent: Recent,
    /// Its values have been under a guard's release rule, which no other way out may skip.
    pub(crate) serves_guard: bool,
}

impl Vault {
    /// How many distinct values it holds.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it holds no value.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// How many distinct values it holds of each kind.
    pub fn counts(&self) -> BTreeMap<Kind, usize> {
        let mut counts = BTreeMap::new();
        for entry in self.entries.iter().filter(|entry| !entry.is_gone()) {
            *counts.entry(entry.kind.clone()).or_default() += 1;
        }
        counts
    }

    pub(super) fn new(detector: &Detector) -> Self {
        Self { region: detector.region, threads: detector.threads, ..Self::default() }
    }

    pub(crate) fn entry(&self, slot: Slot) -> &Entry {
        &self.entries[slot.entry]
    }

    pub(super) fn entry_mut(&mut self, slot: Slot) -> &mut Entry {
        &mut self.entries[slot.entry]
    }

    pub(super) fn has_kind(&self, kind: &Kind) -> bool {
        self.numbered.contains_key(kind)
    }

    /// The values that the user handed over, in order.
    pub(crate) fn user_values(&self) -> impl Iterator<Item = Slot> {
        self.entries().filter(|(_, entry)| entry.from_user).map(|(slot, _)| slot)
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (Slot, &Entry)> {
        (0..).map(|entry| Slot::first(entry, None)).zip(&self.entries)
    }

    fn with_number(&self, kind: &Kind, number: usize) -> Option<usize> {
        let numbered = self.numbered.get(kind)?;
        let index = numbered.binary_search_by_key(&number, |&entry| self.entries[entry].number);
        Some(numbered[index.ok()?])
    }

    /// Whether an entry has a number, and whether it is masked only where it was found.
    pub(super) fn standing(&self, slot: Slot) -> (bool, bool) {
        let Entry { kind, role, number, spellings, .. } = self.entry(slot);
        let key = self.hash((kind, *role, spellings.first()));
        (
            self.with_number(kind, *number) == Some(slot.entry),
            self.by_spelling.get(&key) == Some(&slot),
        )
    }

    /// Adds a saved entry. It is masked `everywhere`, or only in its place, or with `None` not at all.
    pub(super) fn readmit(&mut self, saved: Entry, numbered: bool, everywhere: Option<bool>) {
        let (kind, role, text) = (&saved.kind, saved.role, saved.spellings.first());
        let least_number = std::mem::replace(&mut self.least_number, saved.number);
        let slot = match everywhere {
            Some(true) => self.create(kind, role, text, !numbered),
            _ => self.push(kind, role, text, !numbered),
        };
        self.least_number = least_number;
        let was_own = saved.from_user || saved.is_withdrawn();
        if everywhere.is_some() && was_own && *kind == Kind::PERSON {
            self.known.add_name_forms(text, Piece { entry: slot.entry, part: None }, true);
        }
        if everywhere == Some(false) {
            self.by_spelling.entry(self.hash((kind, role, text))).or_insert(slot);
        }
        if everywhere.is_some() {
            for (part, spelling, text) in saved.spellings.iter().skip(1) {
                if part != Some(Part::Initials) {
                    self.by_spelling.entry(self.hash(text)).or_insert(Slot {
                        part,
                        spelling,
                        ..slot
                    });
                }
            }
        }
        *self.entry_mut(slot) = Entry { number: self.entry(slot).number, ..saved };
        self.readmitted += 1;
    }

    fn hash(&self, key: impl Hash) -> u64 {
        self.hasher.hash_one(key)
    }

    /// What all spellings of one value share.
    fn identity(&self, kind: &Kind, text: &str) -> u64 {
        let plain = Plain::new(text);
        let key = Zeroizing::new(match kind.as_str() {
            "PASSWORD" | "SECRET" => plain.as_str().to_owned(),
            "EMAIL" | "IP" => plain.as_str().to_lowercase(),
            _ if text.contains('@') => plain.as_str().to_lowercase(),
            _ => fold(plain.as_str()),
        });
        self.hash(key.as_str())
    }

    /// The slot for a value that a rule or a field gave away, new or known.
    pub(super) fn intern(&mut self, kind: &Kind, role: Option<Part>, text: &str) -> Slot {
        if is_too_common(kind, role, text) {
            return self.intern_in_place(kind, role, text);
        }
        if let Some(&slot) = self.by_spelling.get(&self.hash(text)) {
            return slot;
        }
        let known = self.same_identity(kind, text).or_else(|| self.same_phone(kind, text));
        match known.or_else(|| self.same_date(kind, text)).or_else(|| self.same_person(kind, text))
        {
            Some(piece) => self.spelling(piece, text),
            None => self.create(kind, role, text, false),
        }
    }

    /// The slot for a value that is masked where it was found, and not looked for elsewhere.
    pub(super) fn intern_in_place(&mut self, kind: &Kind, role: Option<Part>, text: &str) -> Slot {
        // A day "12" and a month "12" are two values.
        self.intern_under(self.hash((kind, role, text)), kind, role, text)
    }

    /// A slot of its own for what a field holds, which does not tell whether it equals a known value.
    /// It stays the same for as long as `occasion` does.
    pub(super) fn intern_apart(
        &mut self,
        kind: &Kind,
        role: Option<Part>,
        text: &str,
        occasion: (&str, u32),
    ) -> Slot {
        self.intern_under(self.hash((occasion, text)), kind, role, text)
    }

    fn intern_under(&mut self, key: u64, kind: &Kind, role: Option<Part>, text: &str) -> Slot {
        let slot = self.by_spelling.get(&key).copied();
        let slot = slot.unwrap_or_else(|| self.push(kind, role, text, false));
        *self.by_spelling.entry(key).or_insert(slot)
    }

    fn same_identity(&self, kind: &Kind, text: &str) -> Option<Piece> {
        self.by_identity.get(&self.identity(kind, text)).copied()
    }

    /// The known number that this one is, with or without its dialling code.
    fn same_phone(&self, kind: &Kind, text: &str) -> Option<Piece> {
        if *kind != Kind::PHONE {
            return None;
        }
        let forms = other_forms(kind, text, self.region);
        let mut wholes = forms.iter().filter(|(part, _)| part.is_none());
        wholes.find_map(|(_, form)| self.same_identity(kind, form))
    }

    /// The known person whose name this is, the other way round or with an ending as in "Yılmaz'ın".
    fn same_person(&self, kind: &Kind, text: &str) -> Option<Piece> {
        if *kind != Kind::PERSON {
            return None;
        }
        match text.rsplit_once(['\'', '’']) {
            Some((name, ending)) if ending.chars().all(char::is_lowercase) => {
                self.same_identity(kind, name)
            }
            _ => turned_round(text, &NameParts::of(text))
                .and_then(|turned| self.same_identity(kind, &turned))
                .or_else(|| self.same_person_inflected(text)),
        }
    }

    /// The known person whose given and family name these are, both in another grammatical case.
    fn same_person_inflected(&self, text: &str) -> Option<Piece> {
        let (given, family) = text.split_once(' ')?;
        let known = self.known.inflected_part(family).filter(|it| it.part == Some(Part::Last))?;
        let name = self.entries[known.entry].spellings.first();
        let forms = inflections(&part_of(&Kind::PERSON, name, Part::First, None)?, true);
        forms.contains(&given.to_lowercase()).then_some(Piece { part: None, ..known })
    }

    /// The slot for the initials of a known person, of whom the one `beside` them goes first. A
    /// single letter tells nobody apart, unless it is the user's or stands beside the name.
    pub(super) fn initials(&mut self, letters: &str, beside: Option<Slot>) -> Option<Slot> {
        let people = self.numbered.get(&Kind::PERSON)?.iter().copied();
        let people = people.filter(|&entry| letters.len() > 1 || self.entries[entry].from_user);
        let entry = beside.map(|slot| slot.entry).into_iter().chain(people).find(|&entry| {
            let Entry { kind, spellings, .. } = &self.entries[entry];
            *kind == Kind::PERSON && has_initials(spellings.first(), letters)
        })?;
        let (spellings, part) = (&mut self.entries[entry].spellings, Some(Part::Initials));
        let known = spellings.of(part).iter().position(|known| **known == letters);
        Some(Slot {
            entry,
            part,
            spelling: known.map_or_else(|| spellings.push(part, letters), |index| index + 1),
        })
    }

    /// Has each beginning of a value looked for from now on.
    pub(super) fn watch_beginnings(&mut self, slot: Slot) {
        self.recent = Recent::default();
        if let Some(value) = self.value(slot) {
            self.known.add_beginnings(&value, Piece { entry: slot.entry, part: slot.part });
        }
    }

    /// The known birth date that this one is, in another format.
    fn same_date(&self, kind: &Kind, text: &str) -> Option<Piece> {
        let plain = (*kind == Kind::DOB).then(|| Plain::new(text))?;
        let mut found = self.known.find(plain.as_str()).into_iter();
        found.find(|(range, _)| range.len() == plain.as_str().len()).map(|(_, piece)| piece)
    }

    /// Adds a value that the user gave. Two that merely look alike stay two.
    pub(super) fn declare(&mut self, kind: &Kind, role: Option<Part>, text: &str) -> Slot {
        self.recent = Recent::default();
        let same = self.by_spelling.get(&self.hash(text)).copied().filter(|&slot| {
            let entry = self.entry(slot);
            slot.part.is_none() && entry.kind == *kind && entry.role == role && !entry.sealed
        });
        let was_given = |(_, old): &(Slot, &Entry)| {
            let was_own = old.from_user || old.is_withdrawn();
            was_own && old.kind == *kind && old.role == role && old.spellings.first() == text
        };
        let before = self.entries().take(self.readmitted).find(was_given).map(|(slot, _)| slot);
        let slot = before.or(same).unwrap_or_else(|| self.create(kind, role, text, false));
        self.entry_mut(slot).hand_over();
        if *kind == Kind::PERSON {
            self.known.add_name_forms(text, Piece { entry: slot.entry, part: None }, true);
        }
        slot
    }

    /// Masks a password for good, unless the user handed it over.
    pub(super) fn seal(&mut self, kind: &Kind, text: &str) {
        match self.by_spelling.get(&self.hash(text)).copied() {
            Some(slot) if self.entry(slot).from_user || slot.part.is_some() => {}
            Some(slot) => (self.entry_mut(slot).sealed, self.recent) = (true, Recent::default()),
            None if self.by_spelling.contains_key(&self.hash((kind, None::<Part>, text))) => {}
            None => _ = self.create(kind, None, text, true),
        }
    }

    fn push(&mut self, kind: &Kind, role: Option<Part>, text: &str, sealed: bool) -> Slot {
        let entry = self.entries.len();
        let numbered = self.numbered.entry(kind.clone()).or_default();
        let last_number = numbered.last().map_or(0, |&last| self.entries[last].number);
        numbered.extend((!sealed).then_some(entry));
        self.entries.push(Entry {
            kind: kind.clone(),
            role,
            from_user: false,
            for_free_text: false,
            sites: Vec::new(),
            sealed,
            profile: InProfile::Never,
            number: if sealed { 0 } else { self.least_number.max(last_number + 1) },
            spellings: Writings::new(text),
        });
        Slot::first(entry, None)
    }

    /// Adds an entry, and has its value looked for from now on.
    fn create(&mut self, kind: &Kind, role: Option<Part>, text: &str, sealed: bool) -> Slot {
        let slot = self.push(kind, role, text, sealed);
        let entry = slot.entry;
        if is_too_common(kind, role, text) {
            self.by_spelling.entry(self.hash((kind, role, text))).or_insert(slot);
            return slot;
        }
        self.by_spelling.entry(self.hash(text)).or_insert(slot);
        let others = if role.is_none() { other_forms(kind, text, self.region) } else { Vec::new() };
        for (part, form) in [(None, text.to_owned())].into_iter().chain(others) {
            let (piece, form) = (Piece { entry, part }, Zeroizing::new(form));
            let identity = self.identity(kind, &form);
            // A first name that many people share is looked for once.
            if part.is_none() || !self.by_identity.contains_key(&identity) {
                self.known.add(kind, &form, piece);
            }
            self.by_identity.entry(identity).or_insert(piece);
        }
        if *kind == Kind::PERSON {
            self.known.add_name_forms(text, Piece { entry, part: None }, false);
        }
        slot
    }

    /// The slot for one more spelling of a known value.
    pub(super) fn spelling(&mut self, piece: Piece, text: &str) -> Slot {
        let key = self.hash(text);
        if let Some(&slot) = self.by_spelling.get(&key) {
            return slot;
        }
        // A part's first spelling is always the one that is split from the value.
        let first = Slot::first(piece.entry, piece.part);
        let split = self.value(first);
        let spellings = &mut self.entries[piece.entry].spellings;
        if let Some(split) = &split
            && spellings.of(piece.part).is_empty()
        {
            spellings.push(piece.part, split);
        }
        let slot = match split {
            Some(split) if *split == text => first,
            _ => Slot { spelling: spellings.push(piece.part, text), ..first },
        };
        self.by_spelling.insert(key, slot);
        slot
    }

    /// Notes where a value was seen. Seeing a part of it gives a site no claim to the whole.
    pub(super) fn saw(&mut self, slot: Slot, origin: Origin) {
        let entry = self.entry_mut(slot);
        match origin {
            _ if slot.part.is_some() => {}
            Origin::Goal if !entry.sealed => {
                entry.hand_over();
                entry.for_free_text = true;
            }
            Origin::Page(site) if !entry.sites.contains(site) => entry.sites.push(site.clone()),
            _ => {}
        }
    }

    /// The known values in `text`. They may overlap.
    pub(super) fn occurrences(&self, text: &str) -> Vec<(Range<usize>, Piece)> {
        self.occurrences_beyond::<Finding>(text, &[])
    }

    /// Like `occurrences`, without those that only repeat what was `found` in the text already.
    pub(super) fn occurrences_beyond<F: Placed>(
        &self,
        text: &str,
        found: &[F],
    ) -> Vec<(Range<usize>, Piece)> {
        if self.known.is_empty() {
            return Vec::new();
        }
        let search = |plain: &str| self.known.find(plain);
        search_windows_and_sift(text, self.threads, search, &|known| {
            drop_repeats(text, known, found)
        })
    }
}

impl fmt::Debug for Vault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Vault").field(&self.counts()).finish()
    }
}
