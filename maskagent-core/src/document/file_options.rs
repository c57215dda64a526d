//! What a caller says about a file, and what it is told about it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::mask::Redactor;

/// How a text is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Format {
    Text,
    /// With any delimiter.
    Csv,
    Markdown,
    #[cfg(feature = "html")]
    Html,
    /// Also JSON Lines.
    Json,
}

impl Format {
    /// The format that a file's name stands for.
    pub fn of_name(name: &str) -> Option<Self> {
        Some(match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "csv" | "tsv" | "tab" | "psv" => Self::Csv,
            "md" | "markdown" => Self::Markdown,
            #[cfg(feature = "html")]
            "html" | "htm" => Self::Html,
            "json" | "jsonl" | "ndjson" | "har" => Self::Json,
            _ => return None,
        })
    }
}

/// What is done to a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Each value becomes its kind, such as `[EMAIL]`.
    #[default]
    Redact,
    /// Each value becomes a placeholder of the redactor's.
    Mask,
    /// Each placeholder becomes its value.
    Restore,
}

/// The options of a [`FileStream`](super::FileStream).
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FileOptions {
    /// What is done.
    pub mode: Mode,
    /// Without one, a text is read as CSV or JSON if it clearly is that, and else as plain text.
    pub format: Option<Format>,
    /// By a column's heading, the kind of all its cells, or "keep" to leave them as they are.
    pub columns: BTreeMap<String, String>,
}

/// What a user should know about a file that has been worked through.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Remarks {
    /// What was dropped, or was read in another format. Each follows the file's name in a sentence.
    pub notes: Vec<String>,
    /// The rules in [`FileOptions::columns`] that found their column.
    pub used_columns: BTreeSet<String>,
    /// The first of the placeholders that could not be restored.
    pub unknown_placeholders: BTreeSet<String>,
}

impl Remarks {
    pub(super) fn note_unknown(&mut self, redactor: &Redactor, text: &str) {
        const MAX_LISTED: usize = 20;
        for unknown in redactor.unknown_placeholders(text) {
            if self.unknown_placeholders.len() < MAX_LISTED {
                self.unknown_placeholders.insert(unknown.into());
            }
        }
    }
}
