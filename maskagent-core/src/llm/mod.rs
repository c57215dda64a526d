//! Models: what is asked of them, and the wire formats of their servers.

mod http;
mod ollama;
mod ollama_models;
mod request;

use serde::{Deserialize, Serialize};

pub use http::{Http, HttpRequest};
pub use ollama::{Ollama, OllamaOptions};
pub(crate) use request::estimate_tokens;
pub use request::{Message, ModelRequest, Role};

use crate::error::Result;

/// A language model.
pub trait Llm {
    /// Checks that the model can be used, and describes it. It is called at the start of each run.
    async fn prepare(&mut self) -> Result<ModelInfo> {
        Ok(ModelInfo::default())
    }

    /// Answers a request, if possible in JSON that fits its schema.
    async fn complete(&mut self, request: &ModelRequest) -> Result<ModelReply>;
}

/// What the agent knows about its model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ModelInfo {
    /// Its name.
    pub name: String,
    /// No model was named, so this one was picked from those installed.
    pub picked: bool,
    /// How many tokens a prompt and its reply may have together.
    pub context_tokens: usize,
    /// It has few parameters, and gets a narrower choice of actions at each step.
    pub small: bool,
    /// Whether it can see pictures, if that is known.
    pub vision: Option<bool>,
    /// It runs on another machine.
    pub remote: bool,
}

impl Default for ModelInfo {
    fn default() -> Self {
        Self {
            name: "custom".into(),
            picked: false,
            context_tokens: 8192,
            small: false,
            vision: None,
            remote: false,
        }
    }
}

/// A model's answer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ModelReply {
    /// What it wrote.
    pub text: String,
    /// The size of the prompt, if the server reports it.
    pub prompt_tokens: usize,
    /// The size of the reply, if the server reports it.
    pub reply_tokens: usize,
}

impl<T: Into<String>> From<T> for ModelReply {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}
