//! The earlier turns of a chat, and the format in which a chat is saved.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::action::Reason;
use crate::error::{Result, error};
use crate::json::versioned;
use crate::mask::{Checksums, Masked, SavedText, SavedValue, Site, StoredText, UserRules};

const VERSION: u64 = 1;

/// One finished turn: the user's message, and what the model did and said.
pub(crate) struct Exchange {
    pub said: Masked,
    pub reply: Masked,
}

pub(crate) type Chat = Vec<Exchange>;

/// Something to which the user has answered "always".
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Approval {
    pub reason: Reason,
    pub site: Site,
    pub scope: Scope,
}

/// What an [`Approval`] is for.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Scope {
    /// A step that releases no value, such as a payment.
    Step,
    /// The value with this place in the vault.
    Value(usize),
    /// Any step and any value.
    Anything,
}

/// A chat with its vault, from `Agent::save`. It holds real values.
#[derive(Clone, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(transparent)]
#[schemars(inline, with = "serde_json::Map<String, Value>", description = "")]
pub struct SavedChat(Value);

impl std::fmt::Debug for SavedChat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("SavedChat")
    }
}

/// What a [`SavedChat`] holds. A key with a default is missing from some files of version 1.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ChatFile {
    pub version: u64,
    pub values: Vec<SavedValue>,
    /// Each message of the user's, with its reply.
    pub turns: Vec<(StoredText, StoredText)>,
    /// Approvals that hold for anything.
    pub approved: Vec<(Reason, Site)>,
    /// Approvals that hold for one step or value.
    #[serde(default)]
    pub remembered: Vec<Approval>,
    /// For each field that the model filled: its ref, what was written and what it held.
    pub entered: Vec<(u32, String, String)>,
    pub next_ref: u32,
    /// What the model wrote out into fields for secrets, each with the field's kind.
    #[serde(default)]
    pub literals: Vec<(String, String)>,
    /// The model's latest answers that have a block of code.
    #[serde(default)]
    pub answers: Vec<String>,
    /// The texts that the model has sent out, whose echoes may still come back.
    #[serde(default)]
    pub sent: Vec<SavedText>,
    #[serde(default)]
    pub rules: UserRules,
    #[serde(default)]
    pub checksums: Checksums,
    /// Each tab's number and the browser's id for it, and the last number that was given out.
    #[serde(default)]
    pub tabs: (Vec<(usize, String)>, usize),
    /// What the latest turns did, for a recording of the task that they belong to.
    #[serde(default)]
    pub task: Value,
}

impl ChatFile {
    pub(crate) fn read(saved: &SavedChat) -> Result<Self> {
        let file: Self = versioned(&saved.0, "saved chat", VERSION)?;
        if file.next_ref == 0 {
            return Err(error!(InvalidOption, "the saved chat is damaged: next_ref"));
        }
        Ok(file)
    }

    pub(crate) fn finish(self) -> SavedChat {
        SavedChat(json!(Self { version: VERSION, ..self }))
    }
}
