//! A model on a server: choosing it, learning what it can do, and asking it with retries.

use serde_json::{Value, json};

use super::complaints::{has_no_provider, is_about_tools, names_responses_api};
use super::http::{Http, is_loopback};
use super::listing::{Listed, pick, read_list};
use super::server::{MAX_BODY, Server, too_large};
use super::wire::{Call, Gathering};
use super::{
    Delta, Listener, Llm, ModelInfo, ModelOptions, ModelReply, ModelRequest, Provider, responses,
    text_calls,
};
use crate::error::{Error, ErrorKind, Result, error, quoting};

/// A model with fewer billion parameters than this gets the aids for small models.
const SMALL: f64 = 3.5;
const LOCAL_CONTEXT: usize = 8192;
/// Ollama's own default. Over its `/v1` routes it cannot be raised, and a longer prompt is cut silently.
const OLLAMA_V1_CONTEXT: usize = 4096;
/// A larger context would only cost more.
const LARGE_CONTEXT: usize = 65_536;
/// In seconds. It doubles with each try.
const FIRST_WAIT: f64 = 0.5;
const LONGEST_WAIT: f64 = 60.0;

/// A model on an Ollama, OpenAI-compatible or Anthropic server, reached through an [`Http`] client.
pub struct Model<H> {
    server: Server<H>,
    options: ModelOptions,
    info: Option<ModelInfo>,
    can_think: Option<bool>,
    /// What the server has said against settings, which are left out from then on.
    complaints: Vec<String>,
}

impl<H: Http> Model<H> {
    /// Checks the options. Nothing is sent yet.
    pub fn new(http: H, options: ModelOptions) -> Result<Self> {
        if options.context_tokens.is_some_and(|tokens| tokens < 2048)
            || options.reply_tokens == Some(0)
            || !(options.timeout > 0.0 && options.timeout < 1e6)
        {
            return Err(error!(
                InvalidOption,
                "the context needs at least 2048 tokens, and the timeout and the reply's size must be positive"
            ));
        }
        let server = Server::new(http, &options)?;
        Ok(Self { server, options, info: None, can_think: None, complaints: Vec::new() })
    }

    /// The names of the server's models.
    pub async fn models(&mut self) -> Result<Vec<String>> {
        Ok(self.listed().await?.into_iter().map(|model| model.name).collect())
    }

    async fn listed(&mut self) -> Result<Vec<Listed>> {
        let server = &mut self.server;
        let (status, body) = server.ask(&server.route(server.wire.models_path), None).await?;
        if status == 200
            && let Some(models) = read_list(&body)
        {
            return Ok(models);
        }
        Err(match status {
            401 | 403 | 429 | 500.. => server.failure(status, &server.complaint(&body)),
            _ => quoting!(
                Model,
                "{} does not answer like {} (status {status} for its model list). Check the base URL",
                server.origin(),
                server.wire.name
            ),
        })
    }

    /// The server's models, and whether it is an Ollama, which speaks the other formats too.
    async fn survey(&mut self) -> Result<(Vec<Listed>, bool)> {
        if self.options.provider == Provider::Ollama {
            return Ok((self.listed().await?, true));
        }
        if let Ok(tags) = self.server.url.join("/api/tags")
            && is_loopback(&tags)
            && let (200, body) = self.server.ask(&tags, None).await?
            // llama.cpp has this route too, with OpenAI's list in it.
            && !body.contains("\"data\"")
            && let Some(models) = read_list(&body)
        {
            return Ok((models, true));
        }
        match self.listed().await {
            Err(error) if error.kind() == ErrorKind::Model && self.options.model.is_some() => {
                Ok((Vec::new(), false))
            }
            listed => Ok((listed?, false)),
        }
    }

    fn choose(&self, models: &[Listed], is_ollama: bool) -> Result<Listed> {
        if let Some(name) = self.options.model.as_deref().map(str::trim) {
            let listed = models.iter().find(|model| model.is_called(name)).cloned();
            let listed = listed.unwrap_or_else(|| Listed::named(name));
            return Ok(Listed { name: name.into(), ..listed });
        }
        let may_pick = is_ollama || is_loopback(&self.server.url) || models.len() == 1;
        match pick(models) {
            Some(model) if may_pick => Ok(model.clone()),
            _ if is_ollama => Err(error!(
                ModelMissing,
                "Ollama has no local chat model. Get one with: ollama pull qwen3:4b"
            )),
            _ => Err(quoting!(ModelMissing, "name a model (the server has: {})", names(models))),
        }
    }

    async fn describe_from_ollama(&mut self, model: &mut Listed, is_installed: bool) -> Result<()> {
        let url = match self.options.provider {
            Provider::Ollama => self.server.route("/api/show"),
            _ => self.server.url.join("/api/show").expect("a path can be joined to a web address"),
        };
        let (_status, shown) = self.server.ask(&url, Some(&json!({"model": model.name}))).await?;
        model.add_description(&serde_json::from_str(&shown).unwrap_or_default(), is_installed);
        Ok(())
    }

    async fn missing(&mut self, name: &str) -> Error {
        let names = names(&self.listed().await.unwrap_or_default());
        match self.options.provider {
            Provider::Ollama => quoting!(
                ModelMissing,
                "Ollama has no model {name} (installed: {names}). Get it with: ollama pull {name}"
            ),
            _ => quoting!(
                ModelMissing,
                "{} has no model {name} (it has: {names}). Check the name and the base URL",
                self.server.origin()
            ),
        }
    }

    fn body(&self, request: &ModelRequest, model: &ModelInfo) -> Value {
        let think = self.options.think;
        let (share, most) = if think { (2, 16_384) } else { (4, 4096) };
        let usual = (model.context_tokens / share).min(most);
        let mut body = (self.server.wire.body)(&Call {
            request,
            model,
            reply_tokens: self.options.reply_tokens.unwrap_or(usual),
            think: self.can_think.unwrap_or(true).then_some(think),
            at_maker: self.server.is_makers(),
        });
        for complaint in &self.complaints {
            (self.server.wire.concede)(&mut body, complaint);
        }
        body
    }

    /// Changes `body` to meet a server's complaint. Returns whether there was a way.
    async fn give_way(
        &mut self,
        body: &mut Value,
        complaint: &str,
        listener: &mut impl Listener,
    ) -> Result<bool> {
        let before = body.clone();
        if !(self.server.wire.concede)(body, complaint) {
            return Ok(false);
        }
        self.complaints.push(complaint.into());
        let is_lost = |keys: &[&str]| {
            keys.iter().any(|key| before.pointer(key).is_some() && body.pointer(key).is_none())
        };
        let lost = if is_lost(&["/response_format", "/text", "/output_config/format"]) {
            "the reply's schema"
        } else if self.options.think && is_lost(&["/reasoning_effort", "/reasoning", "/thinking"]) {
            "thinking"
        } else {
            return Ok(true);
        };
        let notice =
            format!("the server refused {lost}, and is asked without it: {complaint:.300}");
        listener.hear(Delta::Notice(&notice)).await.map(|()| true)
    }

    /// Changes to OpenAI's other format if the server asks for it. Returns whether it did.
    fn turn_to_responses(&mut self, complaint: &str) -> bool {
        let turns = self.options.provider == Provider::OpenAi
            && names_responses_api(complaint)
            && !std::ptr::eq(self.server.wire, &responses::WIRE);
        if turns {
            self.server.wire = &responses::WIRE;
            self.complaints.clear();
        }
        turns
    }

    async fn gather(&mut self, listener: &mut impl Listener) -> Result<Gathering> {
        let (mut gathering, mut size) = (Gathering::default(), 0);
        while gathering.failure.is_none()
            && let Some(chunk) = self.server.read().await?
        {
            size += chunk.len();
            if size > MAX_BODY {
                return Err(too_large());
            }
            let before = gathering.deltas;
            gathering.push(self.server.wire, &chunk, listener).await?;
            if gathering.deltas > before {
                self.server.heard();
            }
        }
        gathering.finish(self.server.wire, listener).await?;
        Ok(gathering)
    }
}

fn names(models: &[Listed]) -> String {
    let names: Vec<&str> = models.iter().take(20).map(|model| model.name.as_str()).collect();
    if names.is_empty() { "none".into() } else { names.join(", ") }
}

impl<H: Http> Llm for Model<H> {
    async fn prepare(&mut self) -> Result<ModelInfo> {
        let (models, is_ollama) = self.survey().await?;
        let mut model = self.choose(&models, is_ollama)?;
        // Even asking about a model that is named for the cloud would reach the cloud.
        if is_ollama && (!model.forwarded || self.options.allow_remote) {
            let is_installed = models.iter().any(|listed| listed.is_called(&model.name));
            self.describe_from_ollama(&mut model, is_installed).await?;
        }
        self.can_think = model.thinks;
        if model.forwarded && !self.options.allow_remote {
            return Err(quoting!(
                Refused,
                "Ollama sends {} to its cloud. Choose a local model, or allow it with allow_remote",
                model.name
            ));
        }
        let usual = match is_ollama {
            true if self.options.provider == Provider::Ollama => LOCAL_CONTEXT,
            true => OLLAMA_V1_CONTEXT,
            false if self.server.is_makers() || model.context_tokens.is_some() => LARGE_CONTEXT,
            false => LOCAL_CONTEXT,
        };
        let most = model.context_tokens.unwrap_or(usize::MAX);
        let info = ModelInfo {
            picked: self.options.model.is_none(),
            context_tokens: self.options.context_tokens.unwrap_or(usual).min(most),
            small: self.options.small.unwrap_or(model.billions.is_some_and(|size| size < SMALL)),
            vision: model.vision,
            tools: self.options.native_tools.or(model.tools).unwrap_or(true),
            remote: model.forwarded || !is_loopback(&self.server.url),
            name: model.name,
        };
        Ok(self.info.insert(info).clone())
    }

    async fn complete(&mut self, request: &ModelRequest) -> Result<ModelReply> {
        self.stream(request, &mut ()).await
    }

    async fn stream(
        &mut self,
        request: &ModelRequest,
        listener: &mut impl Listener,
    ) -> Result<ModelReply> {
        let info = match self.info.clone() {
            Some(info) => info,
            None => self.prepare().await?,
        };
        let mut body = self.body(request, &info);
        let (mut tries, mut delay) = (0, 0.0);
        loop {
            let response = self.server.chat(&body, std::mem::take(&mut delay)).await?;
            let status = response.status;
            let (failure, is_passing) = if status == 200 {
                let Gathering { mut reply, failure, deltas, .. } = self.gather(listener).await?;
                if reply.calls.is_empty() && !request.tools().is_empty() {
                    text_calls::take_from_text(&mut reply);
                }
                let Some(failure) = failure else { return Ok(reply) };
                // What the listener has heard cannot be taken back.
                let is_busy =
                    deltas == 0 && ["overloaded", "rate_limit"].iter().any(|w| failure.contains(w));
                (failure, is_busy)
            } else {
                let failure = self.server.rest().await?;
                let is_unpaid = failure.contains("insufficient_quota");
                (failure, matches!(status, 408 | 429 | 500..) && !is_unpaid)
            };
            let complaint = self.server.complaint(&failure);
            let error = self.server.failure(status, &complaint);
            let is_objection = matches!(status, 400 | 404 | 422 | 500 | 501);
            if matches!(error.kind(), ErrorKind::ContextFull | ErrorKind::InvalidAction) {
                return Err(error);
            } else if is_objection && self.turn_to_responses(&complaint) {
                body = self.body(request, &info);
                continue;
            } else if status == 404 && !has_no_provider(&complaint) {
                return Err(self.missing(&info.name).await);
            } else if is_objection && self.give_way(&mut body, &complaint, listener).await? {
                continue;
            } else if is_objection && !request.tools().is_empty() && is_about_tools(&complaint) {
                return Err(quoting!(Unsupported, "the model cannot call tools: {complaint:.300}"));
            } else if !is_passing || tries >= self.options.retries {
                return Err(error);
            }
            let backoff = (FIRST_WAIT * f64::from(tries).exp2()).min(LONGEST_WAIT);
            delay = response.retry_after().unwrap_or(backoff);
            if delay > LONGEST_WAIT {
                return Err(quoting!(Model, "{error}. It asks to try again in {delay:.0} s"));
            }
            tries += 1;
        }
    }
}
