//! The user's choice of a model and its server.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;

use super::wire::Wire;
use super::{anthropic, ollama, openai};

/// The environment variables that a host passes in [`ModelOptions::environment`].
pub const MODEL_VARIABLES: &[&str] = &[
    "OLLAMA_HOST",
    "OPENAI_BASE_URL",
    "OPENAI_API_KEY",
    "ANTHROPIC_BASE_URL",
    "ANTHROPIC_API_KEY",
];

/// A model server's wire format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Provider {
    /// Ollama's `/api/chat`.
    #[default]
    Ollama,
    /// `/v1/chat/completions`: OpenAI, llama.cpp, vLLM, LM Studio and others.
    OpenAi,
    /// Anthropic's `/v1/messages`.
    Anthropic,
}

impl Provider {
    pub(super) fn wire(self) -> &'static Wire {
        match self {
            Self::Ollama => &ollama::WIRE,
            Self::OpenAi => &openai::WIRE,
            Self::Anthropic => &anthropic::WIRE,
        }
    }

    /// The default options for a model of this provider.
    pub fn model(self, name: impl Into<String>) -> ModelOptions {
        ModelOptions { provider: self, model: Some(name.into()), ..ModelOptions::default() }
    }
}

/// How to reach a model. What is `None` is found out from the server.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ModelOptions {
    /// The wire format.
    pub provider: Provider,
    /// The model's name. Without one, a suitable model of a local server is picked.
    pub model: Option<String>,
    /// The server. Naming one on another machine is the choice to use it.
    pub base_url: Option<String>,
    /// The API key. Giving one without a `base_url` is the choice to use the maker's own server.
    pub api_key: Option<String>,
    /// The values of [`MODEL_VARIABLES`]. They never count as the choice of a remote server.
    pub environment: BTreeMap<String, String>,
    /// Allows the maker's own server, one from the environment, and a model in Ollama's cloud.
    pub allow_remote: bool,
    /// How many tokens a prompt and its reply may have together.
    pub context_tokens: Option<usize>,
    /// How many tokens a reply may have.
    pub reply_tokens: Option<usize>,
    /// Lets the model think before it answers, if it can.
    pub think: bool,
    /// Whether to use native tool calls.
    pub native_tools: Option<bool>,
    /// Whether to use the aids for small models.
    pub small: Option<bool>,
    /// How many seconds to wait for the model's first or next word.
    pub timeout: f64,
    /// How often to try again when the server is busy or failing.
    pub retries: u32,
}

impl Default for ModelOptions {
    fn default() -> Self {
        Self {
            provider: Provider::default(),
            model: None,
            base_url: None,
            api_key: None,
            environment: BTreeMap::new(),
            allow_remote: false,
            context_tokens: None,
            reply_tokens: None,
            think: false,
            native_tools: None,
            small: None,
            timeout: 300.0,
            retries: 3,
        }
    }
}

/// Leaves out the keys.
impl fmt::Debug for ModelOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ModelOptions")
            .field("provider", &self.provider)
            .field("model", &self.model)
            .finish_non_exhaustive()
    }
}
