//! What a key says about its value, in JSON or in an HTML attribute.
//!
//! A field's label may mention its kind anywhere, but a key must end in it: `email_verified` and
//! `card_brand` hold neither an address nor a number.

use super::vocabulary::{Meaning, Phrase, Source, Strength, phrase_before};
use crate::kind::{Kind, Part};
use crate::text::{among, floor_boundary};

const MAX_KEY: usize = 160;
/// Keys that leave it to the key around them to say what they hold.
const PLAIN: &str = "value values text raw full formatted number address";
/// Keys whose object is a person.
const PEOPLE: &str = "user customer client author owner person people contact member employee patient \
    student sender recipient buyer seller profile passenger guest from to";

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
    singulars(key).any(|key| among(key, PEOPLE))
}

/// The phrase in which `key` ends, and where it starts.
fn ending(key: &str) -> Option<(usize, &'static Phrase)> {
    let (start, phrase) =
        singulars(key).find_map(|key| phrase_before(key, key.len(), Source::Field))?;
    match phrase.meaning {
        Meaning::Filler if among(&key[start..], "number no nr num") => ending(&key[..start]),
        _ => Some((start, phrase)),
    }
}

impl Key {
    /// Reads `key` as it stands inside `parent`, which may be empty. Also returns the words that
    /// label the value best, such as "card number" for `number` inside `card`.
    pub(crate) fn read(parent: &str, key: &str) -> (String, Option<Self>) {
        let [parent, key] = [parent, key].map(|key| &key[..floor_boundary(key, MAX_KEY)]);
        let (after, before) = (format!("{parent} {key}"), format!("{key} {parent}"));
        let (label, found) = match (ending(&after), ending(&before)) {
            // The name of a user is no user name.
            _ if parent.is_empty() || (among(key, "name") && is_person(parent)) => {
                (key.into(), ending(key))
            }
            (Some(found), _) if found.0 < parent.len() => (after, Some(found)),
            (_, Some(found)) if found.0 == 0 => (before, Some(found)),
            _ if among(key, PLAIN) && Self::read("", parent).1.is_some_and(|own| own.is_sure()) => {
                (parent.into(), ending(parent))
            }
            _ => (key.into(), ending(key)),
        };
        let key = found.and_then(|(_, phrase)| match &phrase.meaning {
            Meaning::Personal(kind, part) => {
                Some(Self { kind: kind.clone(), part: *part, strength: phrase.strength })
            }
            _ => None,
        });
        (label, key)
    }

    /// The kind of what an object under this key is about.
    pub(crate) fn subject(key: &str) -> Option<Kind> {
        match is_person(key) {
            true => Some(Kind::PERSON),
            false => Self::read("", key).1.map(|own| own.kind).filter(|kind| *kind != Kind::PERSON),
        }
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
