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

impl Sign {
    /// The page's words that show the risk.
    pub(crate) fn text(&self) -> &str {
        match self {
            Self::Caption(text)
            | Self::Choice(text)
            | Self::Chosen(text)
            | Self::Question(text) => text,
            Self::Card => "",
        }
    }
}

/// Whether an address has a token against forged requests, which only one that acts has a use for.
pub(crate) fn has_token(url: &Url) -> bool {
    let is_token = |name: &str| ["nonce", "csrf", "sesskey"].iter().any(|word| name.contains(word));
    url.query_pairs().any(|(name, _)| is_token(&name.to_lowercase()))
}

/// Whether an address names a record or carries a token, as `?id=3` does. A parameter that holds an
/// address to come back to, such as `?next=/home`, does not count.
fn has_acting_parameter(url: &Url) -> bool {
    url.query_pairs().any(|(_, value)| !value.contains(['/', '=']))
}

/// The risk of loading an address such as `/delete?id=3`.
pub(crate) fn risk_of_address(url: &Url) -> Option<Reason> {
    let commands = url.query_pairs().filter(|(name, _)| among(name, "action do op cmd"));
    let last_segment = url.path().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let mut names = commands.map(|(_, value)| value.into_owned()).chain([last_segment.into()]);
    let risk_of = |name: String| match name.as_str() {
        "trash" | "remove" if has_token(url) => Some(Reason::Deletion),
        name => Words::of(name).as_caption(false),
    };
    if has_acting_parameter(url) { names.find_map(risk_of) } else { None }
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

    /// Whether it sends the fields around it, by its markup or by its caption.
    pub(crate) fn sends_form(&self) -> bool {
        self.submits || (!self.around.fields.is_empty() && self.stance() == Stance::Agrees)
    }

    /// Whether it only takes the focus, or shows another part of the page.
    pub(crate) fn is_inert(&self) -> bool {
        among(&self.role, "textbox combobox slider spinbutton file tab")
    }

    /// Whether it is a link that only loads a page. A script, or a parameter that names a record or
    /// carries a token, may make it do more.
    pub(crate) fn is_plain_link(&self) -> bool {
        let Ok(url) = Url::parse(&self.href) else { return false };
        let is_page =
            matches!(url.scheme(), "http" | "https" | "file") && url.fragment() != Some("");
        let may_act = self.risk_of_caption().is_some_and(|risk| {
            let caption = Words::of(risk.sign.text());
            // A link that says "Delete" and leads to the record itself is a script's.
            let path = url.path().to_lowercase();
            let stems = ["del", "remov", "destroy", "cancel", "clos", "confirm", "deactiv"];
            let leads_to_question = stems.iter().any(|stem| path.contains(stem));
            let deletes = risk.reason == Reason::Deletion && caption.orders().is_some();
            has_acting_parameter(&url) || (deletes && (caption.is_final() || !leads_to_question))
        });
        is_page && !self.scripted && !may_act && !has_token(&url)
    }

    /// Whether what it says is done by a later step, on the page or in the dialog that it opens.
    pub(crate) fn only_leads_on(&self) -> bool {
        self.is_plain_link() || (self.opens && !self.submits)
    }

    /// Whether it only unfolds something, with no script of its own.
    pub(crate) fn only_unfolds(&self) -> bool {
        self.opens && !self.submits && !self.scripted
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
            let hint = self.hint.to_lowercase();
            let is_bin = hint.contains("delete")
                || hint.contains("trash")
                || self.captions.iter().any(|caption| caption.contains('🗑'));
            let by_address = || risk_of_address(&Url::parse(&self.href).ok()?);
            let reason = if is_bin { Some(Reason::Deletion) } else { by_address() }?;
            Some(Risk { reason, sign: Sign::Caption(String::new()) })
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
        // Beside a form's own button, "Apply" is for a coupon or the like.
        let is_aside = self.around.has_submit
            && self.captions.iter().any(|caption| Words::of(caption).has("apply,update"));
        let sends_form =
            self.submits || (stance != Stance::Other && !self.is_plain_link() && !is_aside);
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
        let prose = &self.around.prose;
        let shows_bill = fields.is_empty()
            && prose.iter().any(|paragraph| names_card(paragraph))
            && prose.iter().any(|paragraph| Words::of(paragraph).has_amount());
        let holds_card = frames_hold_card
            || shows_bill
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
            entries > 1 && purposes.iter().any(|purpose| purpose.kind() == Some(&Kind::PASSWORD));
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
        let is_bare_question = is_answer && entries <= 1;
        let prose = if is_bare_question { prose.as_slice() } else { &[] };
        let by_prose = prose.iter().map(|paragraph| (paragraph, Words::of(paragraph).asks()));
        let asked = by_heading.chain(by_prose).find_map(|(text, reason)| {
            Some(Risk { reason: reason.filter(fits)?, sign: Sign::Question(text.clone()) })
        });
        asked.or_else(|| {
            let reason = announced.filter(|reason| is_bare_question && fits(reason))?;
            Some(Risk { reason, sign: Sign::Question(String::new()) })
        })
    }
}
