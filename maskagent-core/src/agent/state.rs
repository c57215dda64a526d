//! What one turn knows so far.

use serde_json::Value;

use super::ask::Prompt;
use super::later_calls::LaterCalls;
use super::progress::Progress;
use crate::action::Shape;
use crate::llm::ModelInfo;
use crate::mask::Masked;
use crate::page::View;
use crate::record::{Rejection, Step};

#[derive(Default)]
pub(super) struct TurnState {
    /// The model is told of the earlier turns, and a plain reply ends this one.
    pub is_chat: bool,
    /// Each view comes with a screenshot.
    pub wants_vision: bool,
    pub model: ModelInfo,
    pub prompt: Prompt,
    /// The shape of the data that the user wants extracted.
    pub answer_schema: Option<Shape>,
    /// The page as it was last observed.
    pub view: View,
    pub steps: Vec<Step>,
    /// The further tool calls of the latest reply.
    pub later_calls: LaterCalls,
    pub progress: Progress,
    /// How much of the model's latest reply the user has been given, with its placeholders.
    pub streamed_answer: String,
    /// What the model said or handed over at the end, for later turns.
    pub last_words: Option<Masked>,
    /// With the real values.
    pub answer: Option<String>,
    pub data: Option<Value>,
    pub rejections: Vec<Rejection>,
    pub usage: Usage,
}

#[derive(Default)]
pub(super) struct Usage {
    pub model_calls: usize,
    pub prompt_tokens: usize,
    pub cached_tokens: usize,
    pub reply_tokens: usize,
}

impl TurnState {
    pub(super) fn can_see(&self) -> bool {
        self.wants_vision || self.model.vision == Some(true)
    }
}
