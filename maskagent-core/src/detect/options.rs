use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a [`Redactor`](crate::Redactor) looks for.
///
/// ```
/// use maskagent_core::{Options, Redactor};
///
/// let options = Options::default().pattern("TICKET", r"T-\d{4}").term("Project Falcon");
/// let redactor = Redactor::new(options)?;
/// assert_eq!(redactor.redact("T-1234 is about project falcon"), "[TICKET] is about [TERM]");
/// # Ok::<(), maskagent_core::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The only built-in kinds to detect. All of them if absent.
    pub kinds: Option<Vec<String>>,
    /// The user's own kinds, each with a regular expression.
    pub patterns: BTreeMap<String, String>,
    /// Strings to mask wherever they stand, whatever their case or separators.
    pub terms: Vec<String>,
    /// Strings never to mask, such as a shop's support address.
    pub keep: Vec<String>,
    /// The user's country as two letters, such as "US". It decides which national phone numbers
    /// count without a cue word, and whether 03/04 is in March or April.
    pub region: Option<String>,
}

impl Options {
    /// Detects only these built-in kinds.
    pub fn kinds(mut self, kinds: impl IntoIterator<Item = impl ToString>) -> Self {
        self.kinds = Some(kinds.into_iter().map(|kind| kind.to_string()).collect());
        self
    }

    /// Adds a kind of the user's own.
    pub fn pattern(mut self, kind: impl Into<String>, regex: impl Into<String>) -> Self {
        self.patterns.insert(kind.into(), regex.into());
        self
    }

    /// Adds a string to mask.
    pub fn term(mut self, term: impl Into<String>) -> Self {
        self.terms.push(term.into());
        self
    }

    /// Adds a string never to mask.
    pub fn keep(mut self, text: impl Into<String>) -> Self {
        self.keep.push(text.into());
        self
    }

    /// Sets the user's country.
    pub fn region(mut self, region: impl Into<String>) -> Self {
        self.region = Some(region.into());
        self
    }
}

/// Leaves out the terms, which are secrets.
impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("kinds", &self.kinds)
            .field("patterns", &self.patterns.keys())
            .field("region", &self.region)
            .finish_non_exhaustive()
    }
}
