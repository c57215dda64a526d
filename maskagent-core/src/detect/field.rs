//! What a form field is for, from its attributes and the words around it.

use serde::Deserialize;

use super::vocabulary::{Meaning, Phrase, Source, Strength, phrase_before};
use crate::kind::{Kind, Part};
use crate::text::{Plain, clipped, is_edge};

/// What the page says about a field. Anything may be empty.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct FieldFacts {
    /// An input's `type`, or `select`, `textarea` or `editable`.
    pub r#type: String,
    pub autocomplete: String,
    pub name: String,
    pub id: String,
    pub class: String,
    pub label: String,
    pub placeholder: String,
    /// The text just before the field.
    pub nearby: String,
    /// The legend or name of the group that it is in.
    pub group: String,
    /// It hides what is typed, or has done so before.
    pub concealed: bool,
    /// It is inside a search form.
    pub search: bool,
    /// It is the only other field in a form with a password.
    pub login: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Personal(Kind, Option<Part>),
    /// A search box, a quantity, a coupon.
    Public,
    /// A message or comment.
    FreeText,
    /// A day, month or year that only the fields around it can explain.
    DatePart(Part),
    Unclear,
}

impl Purpose {
    /// The kind of personal value that the field asks for, if any.
    pub(crate) fn kind(&self) -> Option<&Kind> {
        match self {
            Self::Personal(kind, _) => Some(kind),
            _ => None,
        }
    }
}

/// The HTML standard's autofill tokens.
const AUTOCOMPLETE: &[(&str, Kind, Option<Part>)] = &[
    ("name", Kind::PERSON, None),
    ("cc-name", Kind::PERSON, None),
    ("given-name", Kind::PERSON, Some(Part::First)),
    ("cc-given-name", Kind::PERSON, Some(Part::First)),
    ("additional-name", Kind::PERSON, Some(Part::Middle)),
    ("family-name", Kind::PERSON, Some(Part::Last)),
    ("cc-family-name", Kind::PERSON, Some(Part::Last)),
    ("email", Kind::EMAIL, None),
    ("username", Kind::USERNAME, None),
    ("nickname", Kind::USERNAME, None),
    ("current-password", Kind::PASSWORD, None),
    ("new-password", Kind::PASSWORD, None),
    ("one-time-code", Kind::OTP, None),
    ("tel", Kind::PHONE, None),
    ("tel-national", Kind::PHONE, Some(Part::National)),
    ("tel-country-code", Kind::PHONE, Some(Part::Code)),
    ("street-address", Kind::ADDRESS, Some(Part::Street)),
    ("address-line1", Kind::ADDRESS, Some(Part::Street)),
    ("address-line2", Kind::ADDRESS, Some(Part::Unit)),
    ("address-line3", Kind::ADDRESS, Some(Part::Unit)),
    ("address-level2", Kind::ADDRESS, Some(Part::City)),
    ("address-level1", Kind::ADDRESS, Some(Part::State)),
    ("postal-code", Kind::ADDRESS, Some(Part::Postcode)),
    ("country", Kind::ADDRESS, Some(Part::Country)),
    ("country-name", Kind::ADDRESS, Some(Part::Country)),
    ("cc-number", Kind::CARD, None),
    ("cc-csc", Kind::CVC, None),
    ("cc-exp", Kind::EXPIRY, None),
    ("cc-exp-month", Kind::EXPIRY, Some(Part::Month)),
    ("cc-exp-year", Kind::EXPIRY, Some(Part::Year)),
    ("bday", Kind::DOB, None),
    ("bday-day", Kind::DOB, Some(Part::Day)),
    ("bday-month", Kind::DOB, Some(Part::Month)),
    ("bday-year", Kind::DOB, Some(Part::Year)),
];

/// The evidence for one meaning.
struct Vote {
    meaning: Meaning,
    weight: f32,
    /// More than an ambiguous word, such as "Name" or "Unit", speaks for it.
    is_sure: bool,
}

#[derive(Default)]
struct Votes {
    all: Vec<Vote>,
}

impl Votes {
    fn add(&mut self, meaning: Meaning, weight: f32) {
        self.count(Vote { meaning, weight, is_sure: true });
    }

    fn count(&mut self, new: Vote) {
        match self.all.iter_mut().find(|vote| vote.meaning == new.meaning) {
            Some(vote) => {
                (vote.weight, vote.is_sure) =
                    (vote.weight + new.weight, vote.is_sure || new.is_sure)
            }
            None => self.all.push(new),
        }
    }

    fn weight_of(&self, meaning: &Meaning) -> f32 {
        self.all.iter().find(|vote| vote.meaning == *meaning).map_or(0.0, |vote| vote.weight)
    }

    /// Counts the phrases of `text`. A label's first phrase matters most ("Email, to reset your
    /// password"), and an identifier's last (`password_reset_email`).
    fn read(&mut self, text: &str, mut weight: f32, identifier: bool) {
        let mut phrases = phrases_in(text);
        if !identifier {
            phrases.reverse();
        }
        for phrase in phrases {
            let weak = phrase.strength == Strength::Weak || phrase.acronym && phrase.len < 3;
            let meaning = phrase.meaning.clone();
            self.count(Vote {
                meaning,
                weight: if weak { weight * 0.3 } else { weight },
                is_sure: !weak,
            });
            weight *= if weak { 0.9 } else { 0.5 };
        }
    }

    /// Whether more than a weak word speaks for some personal kind.
    fn names_a_kind(&self) -> bool {
        self.all.iter().any(|vote| vote.meaning.kind().is_some() && vote.is_sure)
    }

    fn best(&self, wanted: impl Fn(&Meaning) -> bool) -> Option<&Meaning> {
        // Votes for a kind also count for each of its parts: "address" supports "city".
        let score = |vote: &Vote| match &vote.meaning {
            Meaning::Personal(kind, Some(_)) => {
                vote.weight + self.weight_of(&Meaning::Personal(kind.clone(), None))
            }
            _ => vote.weight,
        };
        let candidates = self.all.iter().rev().filter(|vote| wanted(&vote.meaning));
        candidates.max_by(|a, b| score(a).total_cmp(&score(b))).map(|vote| &vote.meaning)
    }
}

/// Whether a label names a birth date or an expiry, or a part of one.
fn votes_for_date(label: &str) -> bool {
    phrases_in(label).iter().any(|phrase| phrase.meaning.kind().is_some_and(Kind::is_date))
}

/// The phrases in `text`, last first.
fn phrases_in(text: &str) -> Vec<&'static Phrase> {
    let plain = Plain::new(clipped(text, 160));
    let text = plain.as_str();
    let mut found: Vec<(usize, &Phrase)> = Vec::new();
    for end in (1..=text.len()).rev().filter(|&end| text.is_char_boundary(end)) {
        let Some((start, phrase)) = phrase_before(text, end, Source::Field) else { continue };
        let speaks = !matches!(
            phrase.meaning,
            Meaning::Copula | Meaning::Filler | Meaning::Call | Meaning::Reference
        );
        let whole = is_edge(text, start) && is_edge(text, end);
        // Inside a longer word a phrase must be long, or "research" would be a search box. Nor is
        // "profile name" a file's name.
        let is_harmless = matches!(phrase.meaning, Meaning::Public | Meaning::Thing);
        let fits = whole || (phrase.len >= 5 && (is_edge(text, start) || !is_harmless));
        if speaks && fits && found.last().is_none_or(|&(next_start, _)| start < next_start) {
            if found.last().is_some_and(|&(at, next)| end > at && next.len < phrase.len) {
                found.pop();
            }
            found.push((start, phrase));
        }
    }
    found.into_iter().map(|(_, phrase)| phrase).collect()
}

impl FieldFacts {
    /// The facts of a field that is known by a name alone, such as a key of the user's data.
    pub(crate) fn named(name: &str) -> Self {
        Self { autocomplete: name.replace('_', "-"), name: name.into(), ..Self::default() }
    }

    /// The purpose of a key of the user's data. "Email password" is a password, whichever word weighs more.
    pub(crate) fn purpose_of_key(key: &str) -> Purpose {
        let facts = Self::named(key);
        let opens = |meaning: &Meaning| meaning.is(&Kind::PASSWORD) || meaning.is(&Kind::SECRET);
        match (facts.purpose(), facts.votes().best(opens)) {
            (Purpose::Personal(best, _), Some(Meaning::Personal(kind, _)))
                if !best.is_guarded() =>
            {
                Purpose::Personal(kind.clone(), None)
            }
            (purpose, _) => purpose,
        }
    }

    /// Whether nothing but ambiguous words say that it is personal.
    pub(crate) fn is_guess(&self) -> bool {
        !self.concealed && !self.votes().names_a_kind()
    }

    pub(crate) fn asks_for_address(&self) -> bool {
        self.purpose().kind() == Some(&Kind::ADDRESS) && !self.is_guess()
    }

    pub(crate) fn asks_for_card(&self) -> bool {
        self.purpose().kind().is_some_and(|kind| *kind == Kind::CARD || *kind == Kind::CVC)
    }

    pub(crate) fn is_multiline(&self) -> bool {
        matches!(self.r#type.as_str(), "textarea" | "editable")
    }

    pub(crate) fn purpose(&self) -> Purpose {
        let votes = self.votes();
        let is_secret = |meaning: &Meaning| meaning.kind().is_some_and(Kind::is_guarded);
        if self.concealed {
            // Pages hide card codes and PINs too, and those keep their kind.
            let kind = votes.best(is_secret).and_then(Meaning::kind);
            return Purpose::Personal(kind.cloned().unwrap_or(Kind::PASSWORD), None);
        }
        // A field that names several parts, as "DD/MM/YYYY" does, is for the whole date.
        let mut parts = votes.all.iter().filter_map(|vote| match vote.meaning {
            Meaning::DatePart(part) => Some(part),
            _ => None,
        });
        let date_part = if parts.clone().count() == 1 { parts.next() } else { None };
        match (votes.best(|meaning| !matches!(meaning, Meaning::DatePart(_))), date_part) {
            (Some(Meaning::Personal(kind, part)), Some(date_part)) if kind.is_date() => {
                Purpose::Personal(kind.clone(), part.or(Some(date_part)))
            }
            (Some(Meaning::Personal(kind, _)), Some(part)) if *kind == Kind::CARD => {
                Purpose::Personal(Kind::EXPIRY, Some(part))
            }
            (_, Some(part))
                if self.r#type == "select"
                    || votes.best(|_| true) == Some(&Meaning::DatePart(part)) =>
            {
                Purpose::DatePart(part)
            }
            (Some(Meaning::Personal(kind, _)), _) if self.takes_any_login(kind, &votes) => {
                Purpose::Personal(Kind::USERNAME, None)
            }
            (Some(Meaning::Personal(kind, part)), _) => Purpose::Personal(kind.clone(), *part),
            // "Company email" and "Billing address (company)" are about a person after all.
            (Some(Meaning::Thing), _) if votes.names_a_kind() => {
                match votes.best(|meaning| meaning.kind().is_some()) {
                    Some(Meaning::Personal(kind, part))
                        if *kind != Kind::PERSON && *kind != Kind::ADDRESS =>
                    {
                        Purpose::Personal(kind.clone(), *part)
                    }
                    _ => Purpose::Unclear,
                }
            }
            (Some(Meaning::Public | Meaning::Thing), _) => Purpose::Public,
            (Some(Meaning::Message), _) => Purpose::FreeText,
            _ => Purpose::Unclear,
        }
    }

    /// "Email or username", "Phone / email": a field that takes several kinds is for a login name.
    fn takes_any_login(&self, best: &Kind, votes: &Votes) -> bool {
        const LOGINS: [Kind; 3] = [Kind::USERNAME, Kind::EMAIL, Kind::PHONE];
        let count = |text: &str| {
            let phrases = phrases_in(text);
            let names = |kind: &&Kind| {
                phrases.iter().any(|p| {
                    p.meaning == Meaning::Personal((*kind).clone(), None)
                        && (p.strength != Strength::Weak || **kind == Kind::PHONE)
                })
            };
            LOGINS.iter().filter(names).count()
        };
        let is_declared = votes.weight_of(&Meaning::Personal(Kind::USERNAME, None)) >= 9.0;
        LOGINS.contains(best)
            && (is_declared
                || [&self.label, &self.placeholder, &self.name].iter().any(|text| count(text) > 1))
    }

    fn votes(&self) -> Votes {
        let mut votes = Votes::default();
        for token in self.autocomplete.to_ascii_lowercase().split_whitespace() {
            if let Some((_, kind, part)) = AUTOCOMPLETE.iter().find(|(name, ..)| *name == token) {
                // Pages write "new-password" on any field to switch autofill off.
                let weight = if token == "new-password" && !self.concealed { 0.5 } else { 9.0 };
                votes.add(Meaning::Personal(kind.clone(), *part), weight);
            }
        }
        match self.r#type.as_str() {
            "email" => votes.add(Meaning::Personal(Kind::EMAIL, None), 8.0),
            // "tel" is also how pages ask for a number pad.
            "tel" => votes.add(Meaning::Personal(Kind::PHONE, None), 1.0),
            "search" => votes.add(Meaning::Public, 4.0),
            "range" if votes_for_date(&self.label) => {}
            "range" | "color" => votes.add(Meaning::Public, 20.0),
            _ => {}
        }
        if self.login {
            votes.add(Meaning::Personal(Kind::USERNAME, None), 2.0);
        }
        if self.search {
            votes.add(Meaning::Public, 2.5);
        }
        votes.read(&self.label, 5.0, false);
        votes.read(&self.placeholder, 4.0, false);
        votes.read(&self.name, 3.0, true);
        votes.read(&self.id, 2.0, true);
        if self.placeholder.contains('@') {
            votes.add(Meaning::Personal(Kind::EMAIL, None), 3.0);
        }
        let is_named = |votes: &Votes| votes.best(|m| !matches!(m, Meaning::DatePart(_))).is_some();
        if self.label.is_empty() {
            votes.read(&self.nearby, if is_named(&votes) { 1.0 } else { 2.0 }, true);
        }
        if !is_named(&votes) {
            votes.read(&self.group, 1.0, false);
            votes.read(&self.class, 1.0, true);
        }
        votes
    }
}
