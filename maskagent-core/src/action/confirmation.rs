//! The questions that the user is asked before a risky step, and their answers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
    pub(crate) const APPROVABLE: [Self; 9] = [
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

    pub(crate) fn name(self) -> &'static str {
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

    /// What could go wrong, in a sentence.
    pub(crate) fn concern(self) -> &'static str {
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
}

/// A question for the user. It holds placeholders, never values.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Confirmation {
    /// Why it is asked.
    pub reason: Reason,
    /// The site, or the name of the tool, that would receive the value or the click. It is for the user's eyes, and unmasked.
    pub site: String,
    /// The whole question, ready to be shown.
    pub question: String,
    /// What would be done, without the refs of elements: `put [EMAIL_1] into "Email"`.
    pub action: String,
    /// The same as data, if it is about values: each placeholder, and where it would go, such as `"Email"`.
    pub places: Vec<(String, String)>,
    /// What could go wrong, in a sentence.
    pub concern: String,
    /// It is about values that the user handed over, and not ones that were read on a page.
    pub own_data: bool,
    /// Whether "always" would be remembered. It is not for a script.
    pub can_remember: bool,
}

/// The user's answer to a [`Confirmation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    /// No.
    Deny,
    /// Yes, this time.
    Once,
    /// Yes, and from now on for these values, on this site, for this reason.
    Always,
    /// Yes, and this guard may give the site any of the user's own data, as if it were in `allow`.
    AllOwnData,
    /// No, and this guard is not to ask again about giving the user's own data to the site.
    NoOwnData,
    /// There is nobody to ask, which counts as no.
    Unanswered,
}
