//! The user's choice of what to detect.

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
#[schemars(description = "What MaskAgent looks for.")]
pub struct Options {
    /// The only built-in kinds to detect. All of them if absent.
    pub kinds: Option<Vec<String>>,
    /// Kinds not to detect.
    pub exclude: Vec<String>,
    /// The user's own kinds, each with a regular expression.
    pub patterns: BTreeMap<String, String>,
    /// Strings to mask wherever they stand, whatever their case or separators.
    pub terms: Vec<String>,
    /// Strings never to mask, such as a shop's support address.
    pub keep: Vec<String>,
    /// The user's country as two letters, such as "US". It decides which national phone numbers
    /// count without a cue word, and whether 03/04 is in March or April.
    pub region: Option<String>,
    /// Findings with less confidence are dropped. It is 0.5 if absent. At 0.3, a bare run of digits
    /// is masked as soon as it passes some government number's checksum.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub min_confidence: Option<f32>,
    /// The parts that a model may read inside a placeholder: "age", as in `[DOB_1 age=42]`, and
    /// "domain", as in `[EMAIL_1 domain=example.com]`.
    pub reveal: Vec<String>,
    /// The most threads that one call uses for a long text or a batch. It is one for each core if
    /// absent. The results are the same with any number.
    #[schemars(range(min = 1))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threads: Option<usize>,
    /// Where an editor finds this schema. It has no effect.
    #[serde(rename = "$schema", skip_serializing)]
    schema: Option<String>,
}

impl Options {
    /// Reads the content of an options file.
    pub fn from_json(text: &str) -> crate::Result<Self> {
        crate::json::from_json(text)
    }

    /// The JSON Schema of an options file.
    pub fn schema() -> serde_json::Value {
        schemars::schema_for!(Self).to_value()
    }

    /// Does not detect this kind.
    pub fn exclude(mut self, kind: impl ToString) -> Self {
        self.exclude.push(kind.to_string());
        self
    }

    /// Drops findings with less confidence.
    pub fn min_confidence(mut self, least: f32) -> Self {
        self.min_confidence = Some(least);
        self
    }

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

    /// Shows this part, "age" or "domain", inside each placeholder that has it.
    pub fn reveal(mut self, part: impl Into<String>) -> Self {
        self.reveal.push(part.into());
        self
    }

    /// Uses at most so many threads in one call.
    pub fn threads(mut self, most: usize) -> Self {
        self.threads = Some(most);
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
