//! How the content of a form field is hidden, on a live page or in an HTML document.

use foldhash::HashMap;
use serde::Deserialize;
use zeroize::Zeroizing;

use super::known::are_ordinary;
use super::{Masked, Origin, Redactor, Slot};
use crate::detect::{FieldFacts, Purpose, could_be_name};
use crate::kind::{Kind, Part};

/// A form field, unmasked. `page-script/src/model.ts` documents each of its parts.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Field {
    pub facts: FieldFacts,
    pub value: String,
    pub options: Option<Vec<Choice>>,
    pub max_length: Option<usize>,
    pub min_length: Option<usize>,
    pub pattern: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Choice {
    pub label: String,
    pub value: String,
    pub group: String,
    pub selected: bool,
    pub disabled: bool,
}

/// What the model put in a field: how it wrote it, and what the field held afterwards.
pub(crate) struct Entered {
    pub written: Masked,
    pub held: Zeroizing<String>,
    /// The model wrote the text out, with no placeholder in it.
    pub literal: bool,
}

/// What the model has entered, by the field's ref.
pub(crate) type Entries = HashMap<u32, Entered>;

pub(crate) enum Content {
    Empty,
    /// A password.
    Sealed,
    Hidden(Slot),
    /// The model's own words, which come back unchanged.
    Written(Masked),
    /// Ordinary text, masked like the page's.
    Text,
}

impl Field {
    /// Whether it is blank, or a list that still shows its prompt, such as "Choose…".
    fn is_blank(&self) -> bool {
        let first = self.options.iter().flatten().next().filter(|first| first.selected);
        let is_prompt =
            |first: &Choice| first.disabled || matches!(first.value.as_str(), "" | "-1");
        self.value.is_empty() || first.is_some_and(is_prompt)
    }

    /// What tells this field from others, also when the page is loaded again.
    pub(crate) fn identity(&self) -> String {
        let facts = &self.facts;
        let name = if facts.name.is_empty() { &facts.id } else { &facts.name };
        format!("{} {name} {} {}", facts.r#type, facts.label, facts.placeholder)
    }

    pub(crate) fn is_password(&self, purpose: &Purpose) -> bool {
        self.facts.concealed
            || (*purpose == Purpose::Personal(Kind::PASSWORD, None) && self.options.is_none())
    }

    /// Its purpose, checked against what it holds. A "Name" that holds "Sprint 12" is no person's, and
    /// a "Unit" or "Region" is part of an address only if its page `has_address`.
    pub(crate) fn purpose_among(&self, has_address: bool) -> Purpose {
        let purpose = self.facts.purpose();
        let Purpose::Personal(kind, part) = &purpose else { return purpose };
        // "Email subject" and "Email body" hold a sentence, and no address.
        let is_sentence = self.value.split_whitespace().count() > 2 && !self.value.contains('@');
        if *kind == Kind::EMAIL && is_sentence {
            return Purpose::FreeText;
        }
        let digits = self.value.chars().filter(char::is_ascii_digit).count();
        let is_mistaken = match kind.as_str() {
            "PERSON" => are_ordinary(&self.value) && !could_be_name(&self.value),
            "ADDRESS" => {
                part.is_some_and(|part| matches!(part, Part::Unit | Part::State)) && !has_address
            }
            "ACCOUNT" | "MEMBER_ID" | "CARD" => digits < 4 && are_ordinary(&self.value),
            _ => false,
        };
        if is_mistaken && !self.value.is_empty() && self.facts.is_guess() {
            Purpose::Public
        } else {
            purpose
        }
    }

    /// Puts the content in the vault if the field's purpose calls for it.
    pub(crate) fn learn(
        &self,
        purpose: &Purpose,
        entered: Option<&Entered>,
        redactor: &mut Redactor,
        origin: Origin,
    ) -> Content {
        let entered = entered.filter(|entered| entered.held.trim_end() == self.value.trim_end());
        if self.is_blank() {
            return Content::Empty;
        } else if cfg!(feature = "masking-off") {
            return Content::Text;
        }
        let (kind, role) = match purpose {
            Purpose::Personal(kind, role) => (kind, *role),
            Purpose::DatePart(part) => (&Kind::VALUE, Some(*part)),
            _ => (&Kind::VALUE, None),
        };
        if self.is_password(purpose) {
            if entered.is_none_or(|entered| !entered.literal) {
                redactor.seal(kind, &self.value);
            }
            return Content::Sealed;
        }
        let value = self.value.trim();
        if let Some(entered) = entered {
            redactor.authorship.keep_fresh(value);
            return Content::Written(entered.written.clone());
        }
        let identity = self.identity();
        // The model has overwritten a hidden value, so the field holds either that value again or the
        // model's text. Both must look alike, or the model could tell when a guess is right.
        if let Some(times) = redactor.authorship.times_overwritten(&identity) {
            let slot = redactor.learn_apart((kind, role), value, (&identity, times), origin);
            return Content::Hidden(slot);
        }
        if let Some(values) = redactor.authorship.judge_field(&identity, value, purpose.kind()) {
            return Content::Written(redactor.render(value, 0..value.len(), &values));
        }
        let slot = match (purpose, &self.options) {
            (Purpose::Public | Purpose::FreeText, _) => None,
            _ if value.is_empty() => None,
            // A list's first option is the page's default, and says nothing about the user.
            (Purpose::Unclear, Some(options)) if options.first().is_some_and(|o| o.selected) => {
                None
            }
            (_, Some(_)) => redactor.learn_choice(kind, role, value, origin),
            (Purpose::Unclear, None) => match &redactor.learn(value, origin)[..] {
                [(range, slot)] if range.len() == value.len() => Some(*slot),
                // Everyday words and dates are all over a page, where nothing says that they are personal.
                _ if are_ordinary(value) => redactor.learn_choice(kind, role, value, origin),
                _ => redactor.learn_value(kind, role, value, origin),
            },
            (_, None) => redactor.learn_value(kind, role, value, origin),
        };
        let Some(slot) = slot else { return Content::Text };
        redactor.authorship.note_hidden_field(&identity);
        Content::Hidden(slot)
    }
}

/// Whether a list for this purpose has the same options for everyone.
pub(crate) fn is_roster(purpose: &Purpose) -> bool {
    match purpose {
        Purpose::Personal(_, Some(part)) => {
            part.is_common() || matches!(part, Part::City | Part::Postcode)
        }
        Purpose::Personal(kind, None) => kind.is_date(),
        other => matches!(other, Purpose::DatePart(_)),
    }
}

/// The masked form of texts from a list's options.
///
/// In a list of countries or cities, masking the one that is the user's would give it away, and so
/// would masking "Jordan" for a user of that name.
pub(crate) fn mask_options<'a>(
    texts: impl Iterator<Item = &'a str>,
    purpose: &Purpose,
    redactor: &mut Redactor,
    origin: Origin,
) -> Vec<Masked> {
    let is_roster = is_roster(purpose);
    let mask = |text: &str| {
        if !is_roster {
            return redactor.mask_from(text, origin);
        }
        let has_more = text.len() > 30
            || text.bytes().any(|b| b == b'@' || b.is_ascii_digit()) && text.len() > 14;
        let learned = if has_more { redactor.learn(text, origin) } else { Vec::new() };
        let mut spans = redactor.cover(text, learned, Origin::Elsewhere);
        spans.retain(|(range, slot)| {
            let entry = redactor.vault().entry(*slot);
            let is_piece = slot.part.or(entry.role).is_some_and(|part| part != Part::Street);
            !(is_piece || entry.kind == Kind::PERSON && !text[range.clone()].contains(' '))
        });
        redactor.render(text, 0..text.len(), &spans).settled()
    };
    texts.map(mask).collect()
}
