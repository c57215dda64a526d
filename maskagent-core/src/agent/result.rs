//! The outcome of a run.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::error::Error;
use crate::kind::Kind;
use crate::record::{Rejection, Status, Step};

/// The outcome of a run.
#[derive(Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RunResult {
    /// How it ended.
    pub status: Status,
    /// The model's answer, with the real values restored.
    pub answer: Option<String>,
    /// What was extracted for [`RunOptions::schema`](super::RunOptions::schema), with the real values restored.
    pub data: Option<Value>,
    /// The history.
    pub steps: Vec<Step>,
    /// Why it ended, if it was cancelled or failed.
    pub error: Option<Error>,
    /// If a replay failed, what the page has against its fields.
    pub rejections: Vec<Rejection>,
    /// How many distinct values of each kind were kept from the model.
    pub masked: BTreeMap<Kind, usize>,
    /// The model's name, once it was reached.
    pub model: Option<String>,
    /// How often the model was asked.
    pub model_calls: usize,
    /// The tokens of all prompts, if the server reports them.
    pub prompt_tokens: usize,
    /// How many of those the server had in its cache, if it reports that.
    pub cached_tokens: usize,
    /// The tokens of all replies, if the server reports them.
    pub reply_tokens: usize,
}

/// Leaves out the answer, which holds real values.
impl std::fmt::Debug for RunResult {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RunResult")
            .field("status", &self.status)
            .field("steps", &self.steps)
            .field("error", &self.error)
            .finish_non_exhaustive()
    }
}
