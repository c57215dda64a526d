//! The audit log: what was sent, what came back, and what was decided.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Status, Step};
use crate::action::{Action, Decision, Reason};
use crate::kind::Kind;
use crate::llm::{ModelInfo, ModelReply, ModelRequest};
use crate::mask::Masked;

/// The version of the format, which the first entry states.
pub(super) const VERSION: u32 = 1;

/// One line of an audit log. Everything in it is masked, or is the model's own words.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
#[expect(
    clippy::large_enum_variant,
    reason = "an entry is handed on at once, and not kept in a list"
)]
pub enum AuditEntry {
    /// A run begins.
    Start { version: u32, maskagent: String },
    /// The goal, and the model unless it is a replay without one.
    Goal { goal: Masked, model: Option<ModelInfo> },
    /// This is about to be sent.
    Request { request: ModelRequest },
    /// The model's reply, with a line for each tool that it called.
    Reply { text: String, prompt_tokens: usize, reply_tokens: usize },
    /// This is about to be checked and carried out.
    Action { action: Action },
    /// The policy objected to `act`. Without a `decision`, it had been approved beforehand.
    Decision { reason: Reason, act: Masked, site: Masked, decision: Option<Decision> },
    /// The policy let a value go. `act` says where to.
    Release { placeholder: Masked, act: Masked, site: Masked },
    /// A step is over.
    Step { step: Step },
    /// The run is over. `masked` counts the values that were kept from the model, by kind.
    End { status: Status, error: Option<String>, masked: std::collections::BTreeMap<Kind, usize> },
}

impl AuditEntry {
    pub(crate) fn start() -> Self {
        Self::Start { version: VERSION, maskagent: env!("CARGO_PKG_VERSION").into() }
    }

    pub(crate) fn of_reply(reply: &ModelReply) -> Self {
        let text = reply.written();
        Self::Reply { text, prompt_tokens: reply.prompt_tokens, reply_tokens: reply.reply_tokens }
    }

    /// Its line of JSON, with the line break. `time` is in milliseconds since 1970.
    ///
    /// ```
    /// # use maskagent_core::{AuditEntry, report};
    /// let entry = AuditEntry::Start { version: 1, maskagent: "0.1.0".into() };
    /// assert!(entry.line(5).ends_with("\"time\":5}\n"));
    /// assert!(report(&entry.line(5))?.contains("interrupted"));
    /// # Ok::<(), maskagent_core::Error>(())
    /// ```
    pub fn line(&self, time: u64) -> String {
        let mut entry: Value = json!(self);
        entry["time"] = time.into();
        format!("{entry}\n")
    }
}
