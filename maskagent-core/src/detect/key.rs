//! What a key says about its value, in JSON or in an HTML attribute.
//!
//! A field's label may mention its kind anywhere, but a key must end in it: `email_verified` and
//! `card_brand` hold neither an address nor a number.

use super::vocabulary::{Meaning, Phrase, Source, Strength, phrase_before};
use crate::kind::{Kind, Part};
use crate::text::{WordList, among, clipped, is_edge};

const MAX_KEY: usize = 160;
/// Keys that leave it to the key around them to say what they hold.
const PLAIN: &str = "value values text raw full formatted number address";
/// Words that may follow a kind without changing it: `password_confirm` is still a password.
const QUALIFIERS: WordList = WordList::new(
    "number no nr num confirm confirmation repeat again new old text plain hash value",
);
/// First words that make a key a yes-or-no setting, as in `show_password`.
const SWITCHES: WordList =
    WordList::new("is has show hide toggle require send use allow enable remember");
/// Keys that describe a password without holding one, as in `{"password": {"hint": …}}`.
const ABOUT: &str =
    "type kind id length min max policy label placeholder hint description title format error";
/// Keys whose object is a person.
const PEOPLE: WordList = WordList::new(
    "user customer client author owner person people contact member employee patient \
    student sender recipient buyer seller profile passenger guest from to",
);

/// The kind of value that a key names.
#[derive(Clone)]
pub(crate) struct Key {
    pub kind: Kind,
    pub part: Option<Part>,
    strength: Strength,
}

fn singulars(key: &str) -> impl Iterator<Item = &str> {
    let bare = key.trim_end_matches(|c: char| !c.is_alphabetic());
    [Some(key), Some(bare), bare.strip_suffix('s'), bare.strip_suffix("es")].into_iter().flatten()
}

fn is_person(key: &str) -> bool {
    singulars(key).any(|key| PEOPLE.has(key))
}

/// Where each word of `snake_case` or `camelCase` starts.
fn word_starts(key: &str) -> impl DoubleEndedIterator<Item = usize> {
    key.match_indices(char::is_alphanumeric).map(|(at, _)| at).filter(|&at| is_edge(key, at))
}

/// The phrase in which `key` ends, and where it starts.
fn ending(key: &str) -> Option<(usize, &'static Phrase)> {
    // A short phrase must start a word, so that `iphone` is not read as `phone`.
    let is_whole = |&(start, phrase): &(usize, &Phrase)| phrase.len >= 8 || is_edge(key, start);
    let found = singulars(key)
        .find_map(|key| phrase_before(key, key.len(), Source::Field).filter(is_whole));
    let last =
        word_starts(key).next_back().filter(|&last| last > 0 && QUALIFIERS.has(&key[last..]));
    match (found, last) {
        (Some((start, _)), Some(last)) if start < last => found,
        (_, Some(last)) => ending(&key[..last]),
        (_, None) => found,
    }
}

fn is_switch(key: &str) -> bool {
    let Some(second) = word_starts(key).nth(1) else { return false };
    SWITCHES.has(key[..second].trim_matches(|c: char| !c.is_alphabetic()))
}

impl Key {
    /// Reads `key` as it stands inside `parent`, which may be empty. Also returns the words that
    /// label the value best, such as "card number" for `number` inside `card`.
    pub(crate) fn read(parent: &str, key: &str) -> (String, Option<Self>) {
        let [parent, key] = [parent, key].map(|key| clipped(key, MAX_KEY));
        if parent.is_empty() {
            return (key.into(), Self::alone(key));
        }
        let (after, before) = (format!("{parent} {key}"), format!("{key} {parent}"));
        let parent_is = |test: fn(&Self) -> bool| Self::alone(parent).as_ref().is_some_and(test);
        let names_kind = || ending(key).is_some_and(|(_, phrase)| phrase.meaning.kind().is_some());
        let (label, found) = match (ending(&after), ending(&before)) {
            _ if is_switch(key) => (key.into(), None),
            // In `{"user": {"name": …}}` the name is a person's, and must not be read as "user name".
            _ if among(key, "name") && is_person(parent) => (key.into(), ending(key)),
            (found @ Some((start, _)), _) if start < parent.len() => (after, found),
            (_, found @ Some((0, _))) => (before, found),
            _ if among(key, PLAIN) && parent_is(Self::is_sure) => (parent.into(), ending(parent)),
            _ if !names_kind() && !among(key, ABOUT) && parent_is(Self::is_password) => {
                (parent.into(), ending(parent))
            }
            _ => (key.into(), ending(key)),
        };
        (label, found.and_then(|(_, phrase)| Self::of(phrase)))
    }

    fn of(phrase: &Phrase) -> Option<Self> {
        let Meaning::Personal(kind, part) = &phrase.meaning else { return None };
        Some(Self { kind: kind.clone(), part: *part, strength: phrase.strength })
    }

    /// A key that leaves no doubt.
    pub(crate) fn certain(kind: Kind, part: Option<Part>) -> Self {
        Self { kind, part, strength: Strength::Label }
    }

    pub(super) fn is_weak(&self) -> bool {
        self.strength == Strength::Weak
    }

    /// Reads a key that stands inside no other.
    pub(crate) fn alone(key: &str) -> Option<Self> {
        let key = clipped(key, MAX_KEY);
        let (_, phrase) = ending(key)?;
        Self::of(phrase).filter(|_| !is_switch(key))
    }

    /// The kind of what an object under this key is about.
    pub(crate) fn subject(key: &str) -> Option<Kind> {
        match is_person(key) {
            true => Some(Kind::PERSON),
            false => Self::alone(key).map(|key| key.kind).filter(|kind| *kind != Kind::PERSON),
        }
    }

    /// Whether everything under it is secret, as in `{"password": {"old": …}}`.
    fn is_password(&self) -> bool {
        among(self.kind.as_str(), "PASSWORD PIN SECRET") && self.strength == Strength::Label
    }

    /// Whether it means the same in any object.
    pub(crate) fn is_sure(&self) -> bool {
        match self.kind.as_str() {
            "PASSWORD" | "SECRET" | "PIN" => true,
            "EXPIRY" => false,
            "USERNAME" | "ADDRESS" => self.strength == Strength::Label,
            _ => self.strength != Strength::Weak,
        }
    }

    /// Whether it holds in an object that is known to have, or be about, these kinds. A `name`
    /// beside an email address is a person's, and a `state` only beside a street is a place.
    pub(crate) fn holds_among(&self, kinds: &[Kind]) -> bool {
        let has = |names: &str| kinds.iter().any(|kind| among(kind.as_str(), names));
        self.is_sure()
            || match (self.kind.as_str(), self.part) {
                ("EXPIRY", _) => has("CARD CVC"),
                ("ADDRESS", Some(Part::State | Part::Country | Part::Unit)) => has("ADDRESS"),
                ("PERSON" | "PHONE" | "USERNAME" | "ADDRESS", _) => {
                    has("PERSON EMAIL PHONE DOB SSN CARD")
                        || (self.part.is_some() && has("ADDRESS"))
                }
                _ => false,
            }
    }
}
