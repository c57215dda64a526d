//! The kinds of personal data, and the parts that a value can be split into.

use std::borrow::Cow;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, quoting};

/// A kind of personal data, such as `EMAIL`. It names the placeholders of its values.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline, with = "String", description = "")]
pub struct Kind(Cow<'static, str>);

macro_rules! kinds {
    ($($name:ident: $doc:literal,)+) => {
        impl Kind {
            $(#[doc = $doc] pub const $name: Kind = Kind::named(stringify!($name));)+

            pub(crate) const GENERAL: &[Kind] = &[$(Kind::$name),+];
        }
    };
}

kinds! {
    PERSON: "A person's name.",
    EMAIL: "An email address.",
    PHONE: "A phone number.",
    ADDRESS: "A postal address, or a piece of one.",
    CARD: "A payment card number.",
    CVC: "A card's security code.",
    EXPIRY: "A card's expiry date.",
    IBAN: "An international bank account number.",
    IP: "An IPv4 or IPv6 address.",
    DOB: "A date of birth.",
    USERNAME: "A login name.",
    PASSWORD: "A password.",
    SECRET: "A key or token.",
    PIN: "A PIN.",
    OTP: "A one-time code.",
    ACCESS_CODE: "A code that lets someone in: for a meeting, an invitation, a door or a gift card.",
    SSN: "A US social security number.",
    PASSPORT: "A passport number.",
    LICENSE: "A driving licence number.",
    PLATE: "A vehicle's registration plate.",
    TAX_ID: "A tax number of no more specific kind.",
    NATIONAL_ID: "A government number of no more specific kind.",
    ACCOUNT: "A bank or customer account number.",
    MEMBER_ID: "A membership, policy, employee or student number.",
    PATIENT_ID: "A patient or health insurance number.",
    UPI: "An Indian UPI ID.",
    PICTURE: "A picture in Base64.",
    TERM: "One of the user's own terms.",
    VALUE: "The content of a field whose purpose is unclear.",
}

impl Kind {
    pub(crate) const MAX_LEN: usize = 40;

    pub(crate) const fn named(name: &'static str) -> Self {
        Self(Cow::Borrowed(name))
    }

    /// A kind by name, built in or the user's own. Letter case does not matter.
    pub fn new(name: &str) -> Result<Self> {
        let valid = name.len() <= Self::MAX_LEN
            && name.starts_with(|c: char| c.is_ascii_alphabetic())
            && !name.ends_with('_')
            && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
        if !valid {
            return Err(quoting!(
                InvalidOption,
                "{name:?} cannot name a kind: use up to {} ASCII letters, digits and inner \
                 underscores, starting with a letter",
                Self::MAX_LEN
            ));
        }
        Ok(Self(Cow::Owned(name.to_ascii_uppercase())))
    }

    /// The name, in capitals.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn is_date(&self) -> bool {
        *self == Self::DOB || *self == Self::EXPIRY
    }

    /// A password, code or key, or a part of a card. None is saved to a disk.
    pub(crate) fn is_secret(&self) -> bool {
        // A kind of the user's own, such as WIFI_KEY, is told by its words.
        const WORDS: &str = "PASSWORD PASS PASSPHRASE SECRET KEY TOKEN PIN OTP CARD CVC EXPIRY";
        *self == Self::ACCESS_CODE || self.0.split('_').any(|word| crate::text::among(word, WORDS))
    }
}

impl TryFrom<String> for Kind {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        Self::new(&name)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

macro_rules! parts {
    ($($variant:ident: $name:literal,)+) => {
        /// A piece of a value that forms ask for by itself, as in `[PERSON_1.first]`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Part { $($variant),+ }

        impl Part {
            pub(crate) const ALL: &[Part] = &[$(Part::$variant),+];

            pub(crate) fn name(self) -> &'static str {
                match self { $(Part::$variant => $name),+ }
            }
        }
    };
}

parts! {
    First: "first",
    Middle: "middle",
    Last: "last",
    Day: "day",
    Month: "month",
    Year: "year",
    Street: "street",
    Unit: "unit",
    City: "city",
    State: "state",
    Postcode: "postcode",
    Country: "country",
    Code: "code",
    National: "national",
    Last4: "last4",
    Initials: "initials",
    Age: "age",
    Domain: "domain",
}

impl Part {
    pub(crate) fn parse(name: &str) -> Option<Self> {
        const SYNONYMS: &[(&str, Part)] = &[
            ("first_name", Part::First),
            ("last_name", Part::Last),
            ("zip", Part::Postcode),
            ("postal_code", Part::Postcode),
            ("country_code", Part::Code),
        ];
        let names = Self::ALL.iter().map(|&part| (part.name(), part));
        let mut names = names.chain(SYNONYMS.iter().copied());
        names.find_map(|(known, part)| known.eq_ignore_ascii_case(name).then_some(part))
    }

    /// Whether so many people share the part that masking it everywhere would give it away.
    pub(crate) fn is_common(self) -> bool {
        use Part::*;
        matches!(self, Day | Month | Year | State | Country | Code | Age | Domain)
    }
}
