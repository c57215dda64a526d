//! Models: what is asked of them, and the wire formats of their servers.

mod anthropic;
mod complaints;
mod http;
mod listing;
mod model;
mod ollama;
mod openai;
mod options;
mod relay;
mod request;
#[cfg(feature = "reqwest")]
mod reqwest;
mod responses;
mod schemas;
mod server;
mod text_calls;
mod wire;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use http::{ApiKey, read_body};
pub use http::{Http, HttpRequest, HttpResponse};
pub use model::Model;
pub use options::{MODEL_VARIABLES, ModelOptions, Provider};
pub use relay::{Relay, RelayOptions, Unmaskable};
pub(crate) use request::estimate_tokens;
pub use request::{Message, ModelRequest, Role};
pub(crate) use text_calls::first_text_call;

#[cfg(feature = "reqwest")]
pub use self::reqwest::Reqwest;
use crate::error::Result;

/// A language model.
pub trait Llm {
    /// Checks that the model can be used, and describes it. It is called at the start of each run.
    async fn prepare(&mut self) -> Result<ModelInfo> {
        Ok(ModelInfo::default())
    }

    /// Answers a request: with a call to one of its tools if it has any, or else in JSON that fits
    /// its schema.
    async fn complete(&mut self, request: &ModelRequest) -> Result<ModelReply>;

    /// Like [`complete`](Self::complete), and passes on the reply as it arrives.
    async fn stream(
        &mut self,
        request: &ModelRequest,
        _listener: &mut impl Listener,
    ) -> Result<ModelReply> {
        self.complete(request).await
    }
}

/// A piece of a reply that is still arriving.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Delta<'a> {
    Text(&'a str),
    Thinking(&'a str),
    /// More of the JSON arguments of a call to the tool with this name.
    Arguments {
        tool: &'a str,
        text: &'a str,
    },
    /// The server has refused a setting that matters, and is asked without it.
    Notice(&'a str),
}

/// Hears a reply as it arrives. Returning an error ends the reply.
pub trait Listener {
    /// Takes the next piece.
    async fn hear(&mut self, delta: Delta<'_>) -> Result<()>;
}

impl Listener for () {
    async fn hear(&mut self, _: Delta<'_>) -> Result<()> {
        Ok(())
    }
}

/// What the agent knows about its model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
    /// It calls tools natively.
    pub tools: bool,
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
            tools: false,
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
    /// The tools that it called.
    pub calls: Vec<ToolCall>,
    /// It was stopped at the limit on its length.
    pub cut_off: bool,
    /// The model or a filter would not answer. Any text says why.
    pub refused: bool,
    /// The size of the prompt, if the server reports it.
    pub prompt_tokens: usize,
    /// How many of those tokens the server had in its cache.
    pub cached_tokens: usize,
    /// The size of the reply, if the server reports it.
    pub reply_tokens: usize,
}

impl ModelReply {
    /// Its text, with a line for each tool that it called.
    pub(crate) fn written(&self) -> String {
        let calls = self.calls.iter().map(|call| format!("\n{}({})", call.name, call.arguments));
        (self.text.clone() + &calls.collect::<String>()).trim().into()
    }
}

/// A model's native call to a tool.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolCall {
    /// The tool.
    pub name: String,
    /// Its arguments, as the JSON text that the model wrote.
    pub arguments: String,
}

impl<T: Into<String>> From<T> for ModelReply {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}
