//! The release rule: where a real value may go without the user's say.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::detect::{FieldFacts, Purpose};
use crate::error::{Error, ErrorKind, Result, error};
use crate::kind::Kind;
use crate::mask::{Entry, Masked, Site};

/// Why the user is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// A value would go to a site that it does not belong to.
    OtherSite,
    /// A password, code, key, or card, bank or government number would go into another kind of field.
    OtherField,
    /// The user's own data would go into a free-text area.
    FreeText,
    /// A value would go into an address.
    IntoUrl,
    /// The model composed an address on another site.
    Navigation,
    /// A click would pay, order or send money.
    Payment,
    /// A click would delete or cancel something.
    Deletion,
    /// Something would be sent, and `confirm_submits` is on.
    Submit,
    /// A value would go into the arguments of one of the user's tools.
    Tool,
    /// The model's JavaScript would run in the page. It is asked each time.
    Script,
}

impl Reason {
    /// Those that can be approved beforehand.
    const ALL: [Self; 9] = [
        Self::OtherSite,
        Self::OtherField,
        Self::FreeText,
        Self::IntoUrl,
        Self::Navigation,
        Self::Payment,
        Self::Deletion,
        Self::Submit,
        Self::Tool,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::OtherSite => "other_site",
            Self::OtherField => "other_field",
            Self::FreeText => "free_text",
            Self::IntoUrl => "into_url",
            Self::Navigation => "navigation",
            Self::Payment => "payment",
            Self::Deletion => "deletion",
            Self::Submit => "submit",
            Self::Tool => "tool",
            Self::Script => "script",
        }
    }
}

/// A question for the user. It holds placeholders, never values.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Confirmation {
    /// Why it is asked.
    pub reason: Reason,
    /// The site, or the name of the tool, that would receive the value or the click. It is for the user's eyes, and unmasked.
    pub site: String,
    /// What would happen, in a sentence.
    pub question: String,
    /// It is about a value that the user handed over, and not one that was read on a page.
    pub own_data: bool,
}

/// The user's answer to a [`Confirmation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    /// No.
    Deny,
    /// Yes, this time.
    Once,
    /// Yes, and from now on for this reason on this site.
    Always,
    /// There is nobody to ask, which counts as no.
    Unanswered,
}

/// Where a value would go.
pub(crate) struct Destination<'a> {
    pub site: &'a Site,
    /// `None` is for an address or a tool.
    pub field: Option<&'a FieldFacts>,
}

pub(crate) struct Policy {
    /// The sites that the user's data belongs to.
    pub allowed: Vec<Site>,
    /// The only sites that the tab may be on, unless it is empty.
    confined: Vec<Site>,
    /// What needs no asking, on one site or on all.
    approved: Vec<(Reason, Option<Site>)>,
    /// What the user has answered with "always".
    pub remembered: Vec<(Reason, Site)>,
}

/// Kinds that forms do not tell apart by their labels.
const KINDRED: [&[Kind]; 3] = [
    &[Kind::OTP, Kind::PIN, Kind::CVC],
    &[Kind::IBAN, Kind::ACCOUNT],
    &[Kind::SSN, Kind::TAX_ID, Kind::NATIONAL_ID],
];

impl Policy {
    pub(crate) fn new(allow: &[String], confine: &[String], approve: &[String]) -> Result<Self> {
        let approval = |text: &String| {
            let (name, site) =
                text.split_once('@').map_or((text.as_str(), None), |(n, s)| (n, Some(s)));
            let reason =
                Reason::ALL.into_iter().find(|reason| reason.name() == name.replace('-', "_"));
            match (reason, site) {
                (Some(Reason::OtherSite), None) => {
                    Err(error!(InvalidOption, "name the site to approve: other_site@shop.example"))
                }
                (Some(Reason::Tool), _) => Ok((Reason::Tool, site.map(Site::tool))),
                (Some(reason), _) => Ok((reason, site.map(Site::parse).transpose()?)),
                (None, _) => {
                    let names = Reason::ALL.map(Reason::name).join(", ");
                    Err(error!(
                        InvalidOption,
                        "cannot approve {name:?}: choose from {names}, each with an optional @SITE"
                    ))
                }
            }
        };
        Ok(Self {
            allowed: allow.iter().map(|site| Site::parse(site)).collect::<Result<_>>()?,
            confined: confine.iter().map(|site| Site::parse(site)).collect::<Result<_>>()?,
            approved: approve.iter().map(approval).collect::<Result<_>>()?,
            remembered: Vec::new(),
        })
    }

    pub(crate) fn may_visit(&self, site: &Site) -> Result<()> {
        match self.confined.is_empty() || self.confined.contains(site) {
            true => Ok(()),
            false => Err(Error::new(
                ErrorKind::Refused,
                format!("{} is not one of the sites in `confine`", site.as_str()),
            )),
        }
    }

    pub(crate) fn is_approved(&self, reason: Reason, site: &Site) -> bool {
        self.approved
            .iter()
            .any(|(own, on)| *own == reason && on.as_ref().is_none_or(|on| on == site))
            || self.remembered.iter().any(|(own, on)| *own == reason && on == site)
    }

    pub(crate) fn remember(&mut self, reason: Reason, site: &Site) {
        if reason != Reason::Script {
            self.remembered.push((reason, site.clone()));
        }
    }

    /// What speaks against putting `entry` there.
    pub(crate) fn objections(&self, entry: &Entry, to: &Destination) -> Result<Vec<Reason>> {
        let kind = &entry.kind;
        if *kind == Kind::PASSWORD && !entry.from_user {
            return Err(error!(
                Refused,
                "only a password that the user handed over can be typed: give it as data"
            ));
        }
        let belongs =
            entry.sites.contains(to.site) || (entry.from_user && self.allowed.contains(to.site));
        if to.site.tool_name().is_some() {
            return Ok(if belongs { Vec::new() } else { vec![Reason::Tool] });
        }
        let Some(field) = to.field else {
            return Ok([Reason::OtherSite, Reason::IntoUrl][usize::from(belongs)..].to_vec());
        };
        let purpose = field.purpose();
        // "Describe your password problem" names a kind, and does not ask for it.
        let is_prompt = field.label.split_whitespace().count() > 3 && !field.concealed;
        let may_have_lines = matches!(kind.as_str(), "ADDRESS" | "SECRET");
        let suits = match &purpose {
            _ if is_prompt && *kind == Kind::PASSWORD => false,
            _ if field.is_multiline() && !may_have_lines && (is_prompt || kind.is_guarded()) => {
                false
            }
            Purpose::Personal(own, _) if *own == Kind::PASSWORD && field.concealed => {
                matches!(kind.as_str(), "PASSWORD" | "PIN" | "OTP" | "SECRET")
            }
            Purpose::Personal(own, _) => {
                own == kind || KINDRED.iter().any(|k| k.contains(own) && k.contains(kind))
            }
            _ => false,
        };
        let is_free_text = purpose == Purpose::FreeText || (field.is_multiline() && !suits);
        let objections = [
            (Reason::OtherSite, !belongs),
            (Reason::OtherField, kind.is_guarded() && !suits),
            (Reason::FreeText, is_free_text && entry.from_user && !entry.for_free_text),
        ];
        Ok(objections
            .into_iter()
            .filter(|objection| objection.1)
            .map(|objection| objection.0)
            .collect())
    }
}

impl Reason {
    /// The question to ask. `act` is what would be done, such as "put [EMAIL_1] into e4".
    pub(crate) fn confirmation(self, act: &Masked, site: &Site, own_data: bool) -> Confirmation {
        let place = site.tool_name().map_or(format!(" on {}", site.as_str()), |_| String::new());
        let question = format!("The agent wants to {act}{place}. {} Allow it?", self.concern());
        let site = site.tool_name().unwrap_or(site.as_str()).to_owned();
        Confirmation { reason: self, site, question, own_data }
    }

    fn concern(self) -> &'static str {
        match self {
            Self::OtherSite => "The value does not belong to that site.",
            Self::OtherField => "The field does not ask for that kind of value.",
            Self::FreeText => "The field is free text, which others may read.",
            Self::IntoUrl => "Addresses end up in logs and in the history.",
            Self::Navigation => "No link on the page leads there.",
            Self::Payment => "That may cost money.",
            Self::Deletion => "That may not be undone.",
            Self::Submit => "That may send something to the site.",
            Self::Tool => "The tool would get the real value.",
            Self::Script => "A script can read the page unmasked, and send it anywhere.",
        }
    }

    /// The error for a release that was not confirmed. `own_data` is whether `allow` would help.
    pub(crate) fn refusal(
        self,
        decision: Decision,
        act: &Masked,
        site: &Masked,
        own_data: bool,
    ) -> Error {
        let mut message = Masked::fixed("refused to ");
        message.push(&act.shortened(400));
        if self != Self::Tool {
            message.say(" on ").push(site);
        }
        message.say(". ").say(self.concern());
        match decision {
            Decision::Deny => message.say(" The user said no."),
            _ if self == Self::Script => {
                message.say(" Only a person can allow it, through `confirm`.")
            }
            _ if self == Self::Navigation || (self == Self::OtherSite && own_data) => {
                message.say(" The user can allow it by adding the site to `allow`.")
            }
            _ => message
                .say(" The user can allow it by adding ")
                .say(self.name())
                .say("@")
                .push(site)
                .say(" to `approve`."),
        };
        Error::from_masked(ErrorKind::Refused, &message)
    }
}
