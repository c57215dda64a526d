//! Ollama's `/api/chat`. Unlike its `/v1` routes, it can set the context size and turn truncation off.

use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::http::{Http, HttpRequest, is_loopback, read_body};
use super::ollama_models::{Installed, is_cloud_name, pick};
use super::{Llm, ModelInfo, ModelReply, ModelRequest};
use crate::error::{Error, ErrorKind, Result, error};

const DEFAULT_URL: &str = "http://127.0.0.1:11434";
/// A model with fewer billion parameters than this gets the aids for small models.
const SMALL: f64 = 3.5;
const MAX_REPLY_TOKENS: usize = 1024;

/// How to reach a model on Ollama.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct OllamaOptions {
    /// The model's name. Without one, a suitable installed model is picked.
    pub model: Option<String>,
    /// The server. Naming one on another machine is the choice to use it.
    pub base_url: Option<String>,
    /// The value of `OLLAMA_HOST`, which counts if there is no `base_url`. It must be on this machine.
    pub environment_host: Option<String>,
    /// Allows a model that Ollama forwards to its cloud.
    pub allow_remote: bool,
    /// The context size to ask for, in tokens.
    pub context_tokens: usize,
    /// How many seconds to wait for the model's first or next word.
    pub timeout: f64,
}

impl Default for OllamaOptions {
    fn default() -> Self {
        let (model, base_url, environment_host) = (None, None, None);
        Self {
            model,
            base_url,
            environment_host,
            allow_remote: false,
            context_tokens: 8192,
            timeout: 300.0,
        }
    }
}

/// A model on an Ollama server, reached through an [`Http`] client.
pub struct Ollama<H> {
    http: H,
    url: Url,
    options: OllamaOptions,
    info: Option<ModelInfo>,
    thinks: bool,
}

/// Reads an address the way that Ollama reads `OLLAMA_HOST`: scheme and port are optional.
fn server_url(address: &str) -> Result<Url> {
    let bare = !address.contains("://");
    let host = if address.starts_with(':') { "127.0.0.1" } else { "" };
    let full = if bare { format!("http://{host}{address}") } else { address.into() };
    let url = Url::parse(&full.replace("//0.0.0.0", "//127.0.0.1")).ok();
    let mut url = url.filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
        error!(InvalidOption, "the model server's address is not valid: write it as {DEFAULT_URL}")
    })?;
    if bare && url.port().is_none() {
        _ = url.set_port(Some(11434));
    }
    Ok(url)
}

impl<H: Http> Ollama<H> {
    /// Checks the options. Nothing is sent yet.
    pub fn new(http: H, options: OllamaOptions) -> Result<Self> {
        let from_environment = options.environment_host.as_deref().filter(|host| !host.is_empty());
        let url =
            server_url(options.base_url.as_deref().or(from_environment).unwrap_or(DEFAULT_URL))?;
        if options.base_url.is_none() && !options.allow_remote && !is_loopback(&url) {
            return Err(error!(
                Refused,
                "OLLAMA_HOST names another machine. To use it, give it as the base URL"
            ));
        }
        if options.context_tokens < 2048 || options.timeout.is_nan() || options.timeout <= 0.0 {
            return Err(error!(
                InvalidOption,
                "the context needs at least 2048 tokens, and the timeout must be positive"
            ));
        }
        Ok(Self { http, url, options, info: None, thinks: false })
    }

    /// The names of the installed models.
    pub async fn models(&mut self) -> Result<Vec<String>> {
        Ok(self.installed().await?.into_iter().map(|model| model.name).collect())
    }

    async fn installed(&mut self) -> Result<Vec<Installed>> {
        let (status, body) = self.request("/api/tags", None).await?;
        let models = serde_json::from_str(&body).ok().filter(|_| status == 200);
        models.and_then(|mut tags: Value| serde_json::from_value(tags.get_mut("models")?.take()).ok()).ok_or_else(|| {
            let server = self.url.origin().ascii_serialization();
            error!(Model, "{server} does not answer like Ollama (status {status} for its model list). Check the base URL")
        })
    }

    async fn request(&mut self, path: &str, body: Option<Value>) -> Result<(u16, String)> {
        let timeout =
            if path == "/api/chat" { self.options.timeout } else { self.options.timeout.min(15.0) };
        let request = HttpRequest {
            method: if body.is_some() { "POST" } else { "GET" },
            url: format!("{}{path}", self.url.as_str().trim_end_matches('/')),
            headers: vec![("content-type", "application/json".into())],
            body: body.map(|body| body.to_string()),
            loopback: is_loopback(&self.url),
            timeout,
        };
        let exchange =
            async { Ok((self.http.send(&request).await?, read_body(&mut self.http).await?)) };
        exchange.await.map_err(|cause: Error| {
            let server = self.url.origin().ascii_serialization();
            match cause.kind() {
                ErrorKind::ModelUnreachable => {
                    error!(
                        ModelUnreachable,
                        "Ollama is not answering at {server}. Start it with: ollama serve"
                    )
                }
                ErrorKind::Timeout => {
                    error!(
                        Timeout,
                        "Ollama was silent for {timeout} s. Use a smaller model or a longer timeout"
                    )
                }
                _ => cause,
            }
        })
    }

    async fn failure(&mut self, model: &str, status: u16, body: &str) -> Error {
        let parsed: Value = serde_json::from_str(body).unwrap_or_default();
        let cause = parsed["error"]
            .as_str()
            .unwrap_or(body)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        match status {
            404 => {
                let names = self.models().await.unwrap_or_default();
                let names = if names.is_empty() { "none".into() } else { names.join(", ") };
                error!(
                    ModelMissing,
                    "Ollama has no model {model} (installed: {names}). Get it with: ollama pull {model}"
                )
            }
            300..400 => {
                error!(Model, "the model server answered with a redirect, which is not followed")
            }
            _ if cause.contains("context")
                && (cause.contains("exceed") || cause.contains("longer")) =>
            {
                error!(
                    ContextFull,
                    "the prompt does not fit the context of {model}. Shorten the goal or raise the context size"
                )
            }
            _ => error!(Model, "Ollama failed (status {status}): {cause:.300}"),
        }
    }
}

impl<H: Http> Llm for Ollama<H> {
    async fn prepare(&mut self) -> Result<ModelInfo> {
        let models = self.installed().await?;
        let named = self.options.model.clone();
        let model = match &named {
            Some(name) => models.iter().find(|model| model.is_called(name)),
            None => pick(&models),
        };
        let Some(name) = named.clone().or_else(|| model.map(|model| model.name.clone())) else {
            return Err(error!(
                ModelMissing,
                "Ollama has no local chat model. Get one with: ollama pull qwen3:4b"
            ));
        };
        let (_, shown) = self.request("/api/show", Some(json!({"model": name}))).await?;
        let shown: Value = serde_json::from_str(&shown).unwrap_or_default();
        let forwarded = is_cloud_name(&name)
            || model.is_some_and(Installed::is_remote)
            || shown["remote_host"].as_str().is_some_and(|host| !host.is_empty());
        if forwarded && !self.options.allow_remote {
            return Err(error!(
                Refused,
                "Ollama sends {name} to its cloud. Choose a local model, or allow it with allow_remote"
            ));
        }
        self.thinks =
            shown["capabilities"].as_array().is_some_and(|all| all.contains(&"thinking".into()));
        let mut facts = shown["model_info"].as_object().into_iter().flatten();
        let trained =
            facts.find(|fact| fact.0.ends_with(".context_length")).and_then(|fact| fact.1.as_u64());
        let info = ModelInfo {
            name,
            picked: named.is_none(),
            context_tokens: self
                .options
                .context_tokens
                .min(trained.map_or(usize::MAX, |tokens| tokens as usize)),
            small: model.and_then(Installed::billions).is_some_and(|size| size < SMALL),
            vision: shown["capabilities"].as_array().map(|all| all.contains(&"vision".into())),
            remote: forwarded || !is_loopback(&self.url),
        };
        Ok(self.info.insert(info).clone())
    }

    async fn complete(&mut self, request: &ModelRequest) -> Result<ModelReply> {
        let info = match self.info.clone() {
            Some(info) => info,
            None => self.prepare().await?,
        };
        let mut body = json!({
            "model": info.name,
            "messages": request.messages(),
            "format": request.schema(),
            "stream": true,
            // Otherwise a long prompt is cut silently. The size is constant: a change reloads the model.
            "truncate": false,
            "shift": false,
            "options": {"num_ctx": info.context_tokens, "num_predict": MAX_REPLY_TOKENS, "temperature": 0},
        });
        if self.thinks {
            body["think"] = false.into();
        }
        let (status, text) = self.request("/api/chat", Some(body)).await?;
        if status != 200 {
            return Err(self.failure(&info.name, status, &text).await);
        }
        let mut reply = ModelReply::default();
        for line in serde_json::Deserializer::from_str(&text).into_iter::<Value>() {
            let line =
                line.map_err(|_| error!(Model, "Ollama's reply is not JSON, or was cut off"))?;
            if line.get("error").is_some() {
                return Err(self.failure(&info.name, status, &line.to_string()).await);
            }
            reply.text.push_str(line["message"]["content"].as_str().unwrap_or_default());
            let count = |name: &str| line[name].as_u64().unwrap_or(0) as usize;
            reply.prompt_tokens += count("prompt_eval_count");
            reply.reply_tokens += count("eval_count");
        }
        Ok(reply)
    }
}
