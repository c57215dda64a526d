//! Judges the element that will receive a click or key: whether it pays, deletes or sends anything.

use serde::Deserialize;
use url::Url;

use super::Reason;
use super::risk::{Stance, Words};
use crate::detect::{FieldFacts, Purpose};
use crate::kind::Kind;
use crate::text::among;

/// `page-script/src/receiver.ts` documents each field. It holds the page unmasked.
#[derive(Deserialize)]
pub(crate) struct Receiver {
    pub r#ref: Option<u32>,
    pub role: String,
    pub captions: Vec<String>,
    hint: String,
    pub href: String,
    pub checked: bool,
    scripted: bool,
    opens: bool,
    submits: bool,
    pub opaque: bool,
    pub around: Surroundings,
}

/// `page-script/src/surroundings.ts` documents each field.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Surroundings {
    pub in_dialog: bool,
    has_submit: bool,
    fields: Vec<(FieldFacts, bool)>,
    chosen: Vec<String>,
    pub frames: Vec<u32>,
    headings: Vec<String>,
    prose: Vec<String>,
}

/// What shows that a step pays or deletes.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Sign {
    /// The control says so itself.
    Caption(String),
    /// It is an option or a box, which says so.
    Choice(String),
    /// It sends a form in which this is chosen.
    Chosen(String),
    /// It sends a form that holds a card.
    Card,
    /// It answers this heading or question.
    Question(String),
}

/// A step that pays or deletes.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Risk {
    pub reason: Reason,
    pub sign: Sign,
}

/// The risk of turning on a box or choosing an option with this caption.
pub(crate) fn risk_of_choice(role: &str, caption: &str) -> Option<Risk> {
    let words = Words::of(caption);
    let reason = if role == "switch" { words.as_caption(true) } else { words.orders() }?;
    // "Pay by card" and "Pay $10 a month" choose how to pay, and pay nothing yet.
    let pays_at_once =
        role != "radio" && !words.has("later") && (words.has("now") || words.has_amount());
    (reason == Reason::Deletion || pays_at_once)
        .then(|| Risk { reason, sign: Sign::Choice(caption.into()) })
}

/// Whether an option names a card that the site has stored, as in "Visa ending in 4242".
fn names_card(option: &str) -> bool {
    let mut numbers = option.split(|c: char| !c.is_ascii_digit());
    numbers.any(|digits| digits.len() == 4)
        && (option.contains("••") || Words::of(option).has("visa,mastercard,amex,ending in"))
}

impl Receiver {
    /// Whether it is a box, a switch or an option, which holds a choice.
    pub(crate) fn is_choice(&self) -> bool {
        among(&self.role, "checkbox radio switch menuitemcheckbox menuitemradio option select")
    }

    /// Whether a choice made with it waits for its form to be sent, as far as its markup tells.
    pub(crate) fn seems_to_wait(&self) -> bool {
        self.around.has_submit && !self.scripted && self.role != "switch"
    }

    /// Whether it only takes the focus, or shows another part of the page.
    pub(crate) fn is_inert(&self) -> bool {
        among(&self.role, "textbox combobox slider spinbutton file tab")
    }

    /// Whether it is a link that only loads a page. A script, or a parameter that names a record or
    /// carries a token, may make it do more. An address to come back to is no such parameter.
    pub(crate) fn is_plain_link(&self) -> bool {
        let Ok(url) = Url::parse(&self.href) else { return false };
        let is_page =
            matches!(url.scheme(), "http" | "https" | "file") && url.fragment() != Some("");
        let acts = || url.query_pairs().any(|(_, value)| !value.contains(['/', '=']));
        is_page && !self.scripted && !(self.risk_of_caption().is_some() && acts())
    }

    /// Whether what it says is done by a later step, on the page or in the dialog that it opens.
    pub(crate) fn only_leads_on(&self) -> bool {
        self.is_plain_link() || (self.opens && !self.submits)
    }

    pub(crate) fn stance(&self) -> Stance {
        let stances = self.captions.iter().map(|caption| Words::of(caption).stance());
        // Enter in a field sends it, whatever a button would have been called.
        let unnamed = if self.role == "form" { Stance::Proceeds } else { Stance::Other };
        stances.into_iter().find(|stance| *stance != Stance::Other).unwrap_or(unnamed)
    }

    pub(crate) fn risk_of_caption(&self) -> Option<Risk> {
        let is_button = among(&self.role, "button menuitem");
        let by_words = self.captions.iter().find_map(|caption| {
            let reason = Words::of(caption).as_caption(is_button)?;
            Some(Risk { reason, sign: Sign::Caption(caption.clone()) })
        });
        by_words.or_else(|| {
            let is_bin = Words::of(&self.hint).has("delete,trash");
            is_bin.then(|| Risk { reason: Reason::Deletion, sign: Sign::Caption(String::new()) })
        })
    }

    /// The risk of a control that says nothing of it, from its form and the words around it.
    /// `announced` is what the step before it said that it leads to.
    pub(crate) fn risk_of_surroundings(
        &self,
        frames_hold_card: bool,
        announced: Option<Reason>,
    ) -> Option<Risk> {
        let stance = self.stance();
        let is_search = |(facts, _): &(FieldFacts, bool)| facts.search || facts.r#type == "search";
        let fields = &self.around.fields;
        let only_searches = stance != Stance::Agrees
            && self.submits
            && self.around.chosen.is_empty()
            && !fields.is_empty()
            && fields.iter().all(is_search);
        let may_send = match stance {
            Stance::Agrees => true,
            Stance::Proceeds => !self.is_plain_link(),
            Stance::Other => {
                self.submits || (self.around.in_dialog && self.role == "button" && self.is_named())
            }
            Stance::Declines => false,
        };
        if !may_send || only_searches {
            return None;
        }
        let sends_form = self.submits || (stance != Stance::Other && !self.is_plain_link());
        let by_form = if sends_form { self.risk_of_form(frames_hold_card) } else { None };
        by_form.or_else(|| self.risk_of_question(stance, announced))
    }

    fn is_named(&self) -> bool {
        self.captions
            .iter()
            .any(|caption| caption.chars().filter(|c| c.is_alphabetic()).count() > 1)
    }

    fn risk_of_form(&self, frames_hold_card: bool) -> Option<Risk> {
        let Surroundings { fields, chosen, .. } = &self.around;
        for option in chosen {
            if let Some(Risk { reason, .. }) = risk_of_choice("option", option) {
                return Some(Risk { reason, sign: Sign::Chosen(option.clone()) });
            }
        }
        let is_card = |(facts, is_filled): &(FieldFacts, bool)| *is_filled && facts.asks_for_card();
        let holds_card = frames_hold_card
            || fields.iter().any(is_card)
            || chosen.iter().any(|option| names_card(option));
        holds_card.then_some(Risk { reason: Reason::Payment, sign: Sign::Card })
    }

    /// A page that asks "are you sure?" has at most a field for a password or a word to repeat. One
    /// with more is an ordinary form, unless it is about paying and the button says that it is final.
    fn risk_of_question(&self, stance: Stance, announced: Option<Reason>) -> Option<Risk> {
        let Surroundings { in_dialog, fields, headings, prose, .. } = &self.around;
        let purposes: Vec<Purpose> = fields.iter().map(|(facts, _)| facts.purpose()).collect();
        let entries = purposes.iter().filter(|purpose| **purpose != Purpose::Public).count();
        let is_sign_in =
            entries > 1 && purposes.iter().any(|own| own.kind() == Some(&Kind::PASSWORD));
        let fits = |reason: &Reason| match (reason, stance) {
            (Reason::Payment, Stance::Agrees) => !is_sign_in,
            (Reason::Payment, Stance::Proceeds) => entries == 0,
            (Reason::Payment, _) => false,
            (_, Stance::Agrees) => entries <= 2,
            (_, Stance::Proceeds) => entries <= 1,
            _ => entries <= usize::from(*in_dialog),
        };
        // A caption that does not answer anything belongs to the nearest heading at most.
        let is_answer = stance != Stance::Other || *in_dialog;
        let headings = headings.iter().take(if is_answer { usize::MAX } else { 1 });
        let by_heading = headings.map(|heading| {
            let words = Words::of(heading);
            (heading, words.orders().or_else(|| words.asks()))
        });
        let prose = prose.iter().filter(|_| is_answer && entries <= 1);
        let by_prose = prose.map(|paragraph| (paragraph, Words::of(paragraph).asks()));
        let asked = by_heading.chain(by_prose).find_map(|(text, reason)| {
            Some(Risk { reason: reason.filter(fits)?, sign: Sign::Question(text.clone()) })
        });
        asked.or_else(|| {
            let reason = announced.filter(|reason| is_answer && entries <= 1 && fits(reason))?;
            Some(Risk { reason, sign: Sign::Question(String::new()) })
        })
    }
}
