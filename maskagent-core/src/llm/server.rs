//! A model server: where it is, whether it may be used, and what its failures mean.

use serde_json::Value;
use url::Url;

use super::complaints::{is_context_full, is_malformed_call};
use super::http::{ApiKey, Http, HttpRequest, HttpResponse, is_loopback, read_body};
use super::wire::Wire;
use super::{ModelOptions, Provider};
use crate::error::{Error, ErrorKind, Result, error, quoting};

/// In bytes. A longer reply is refused, so that a broken server cannot fill the memory.
pub(super) const MAX_BODY: usize = 16 << 20;
/// For anything but the model's reply, in seconds.
const BRIEF: f64 = 15.0;

pub(super) struct Server<H> {
    http: H,
    pub wire: &'static Wire,
    pub url: Url,
    key: Option<ApiKey>,
    timeout: f64,
    is_ollama: bool,
}

/// Reads an address the way that Ollama reads `OLLAMA_HOST`: scheme and port are optional.
fn server_url(address: &str, provider: Provider) -> Result<Url> {
    let (wire, bare) = (provider.wire(), !address.contains("://"));
    let host = if address.starts_with(':') { "127.0.0.1" } else { "" };
    let full = if bare { format!("http://{host}{address}") } else { address.into() };
    let url = Url::parse(&full.replace("//0.0.0.0", "//127.0.0.1")).ok();
    let mut url = url.filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
        quoting!(
            InvalidOption,
            "the model server's address is not valid: write it as {}",
            wire.default_url
        )
    })?;
    if bare && url.port().is_none() && provider == Provider::Ollama {
        _ = url.set_port(Some(11434));
    }
    // OpenAI's clients take any other path as it is, and Anthropic's add to it.
    let path = url.path().trim_end_matches('/');
    let is_whole = path.ends_with(wire.root) || (provider == Provider::OpenAi && !path.is_empty());
    url.set_path(&format!("{path}{}", if is_whole { "" } else { wire.root }));
    Ok(url)
}

pub(super) fn too_large() -> Error {
    error!(Model, "the model server sent more than {} MB", MAX_BODY >> 20)
}

impl<H: Http> Server<H> {
    pub(super) fn new(http: H, options: &ModelOptions) -> Result<Self> {
        let wire = options.provider.wire();
        let variable = |name: &str| {
            options.environment.get(name).map(String::as_str).filter(|v| !v.is_empty())
        };
        let from_environment = variable(wire.url_variable);
        let address = options.base_url.as_deref().or(from_environment).unwrap_or(wire.default_url);
        let url = server_url(address, options.provider)?;
        if options.base_url.is_none() && !options.allow_remote && !is_loopback(&url) {
            if from_environment.is_some() {
                let name = wire.url_variable;
                return Err(quoting!(
                    Refused,
                    "{name} names another machine. To use it, give it as the base URL"
                ));
            } else if options.api_key.is_none() {
                return Err(quoting!(
                    Refused,
                    "{}'s own server is remote. Choose it with allow_remote or an api_key, or give a local server's base URL",
                    wire.name
                ));
            }
        }
        let key = ApiKey::new(options.api_key.as_deref().or(wire.key_variable.and_then(variable)))?;
        let is_ollama = options.provider == Provider::Ollama;
        Ok(Self { http, wire, url, key, timeout: options.timeout, is_ollama })
    }

    pub(super) fn is_makers(&self) -> bool {
        self.url.as_str() == self.wire.default_url
    }

    pub(super) fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    /// The address of one of the wire format's routes.
    pub(super) fn route(&self, path: &str) -> Url {
        let (path, query) = path.split_once('?').map_or((path, None), |(p, q)| (p, Some(q)));
        let mut url = self.url.clone();
        url.set_path(&format!("{}{path}", self.url.path().trim_end_matches('/')));
        url.set_query(self.url.query().or(query));
        url
    }

    fn request(&self, url: &Url, body: Option<&Value>, timeout: f64) -> HttpRequest {
        let mut headers = (self.wire.headers)(self.key.as_ref().map(ApiKey::as_str));
        headers.push(("content-type", "application/json".into()));
        HttpRequest {
            method: if body.is_some() { "POST" } else { "GET" },
            headers,
            body: body.map(Value::to_string),
            ..HttpRequest::get(url, timeout)
        }
    }

    /// Asks something that the server answers at once.
    pub(super) async fn ask(&mut self, url: &Url, body: Option<&Value>) -> Result<(u16, String)> {
        let request = self.request(url, body, self.timeout.min(BRIEF));
        let response =
            self.http.send(&request).await.map_err(|e| self.explain(e, request.timeout))?;
        Ok((response.status, self.rest().await?))
    }

    pub(super) async fn chat(&mut self, body: &Value, delay: f64) -> Result<HttpResponse> {
        let request = self.request(&self.route(self.wire.chat_path), Some(body), self.timeout);
        let request = HttpRequest { delay, deadline: None, ..request };
        self.http.send(&request).await.map_err(|error| self.explain(error, self.timeout))
    }

    pub(super) async fn read(&mut self) -> Result<Option<String>> {
        self.http.read().await.map_err(|error| self.explain(error, self.timeout))
    }

    pub(super) fn heard(&mut self) {
        self.http.heard();
    }

    pub(super) async fn rest(&mut self) -> Result<String> {
        let body = read_body(&mut self.http, MAX_BODY).await;
        body.map_err(|error| self.explain(error, self.timeout))?.ok_or_else(too_large)
    }

    fn explain(&self, cause: Error, timeout: f64) -> Error {
        let server = self.origin();
        match cause.kind() {
            ErrorKind::ModelUnreachable if self.is_ollama => quoting!(
                ModelUnreachable,
                "Ollama is not answering at {server}. Start it with: ollama serve"
            ),
            ErrorKind::ModelUnreachable => quoting!(
                ModelUnreachable,
                "no model server is answering at {server}. Start it, or check the base URL"
            ),
            ErrorKind::Timeout => quoting!(
                Timeout,
                "the model server was silent for {timeout} s. Use a smaller model or a longer timeout"
            ),
            _ => cause,
        }
    }

    /// The message in an error's body, on one line and without the key.
    pub(super) fn complaint(&self, body: &str) -> String {
        let parsed: Value = serde_json::from_str(body).unwrap_or_default();
        let places = [&parsed["error"]["message"], &parsed["error"], &parsed["message"]];
        let message = places.iter().find_map(|place| place.as_str()).unwrap_or(body);
        let message = message.split_whitespace().take(200).collect::<Vec<_>>().join(" ");
        self.key.as_ref().map_or(message.clone(), |key| key.scrub(&message))
    }

    pub(super) fn failure(&self, status: u16, complaint: &str) -> Error {
        match (status, self.wire.key_variable) {
            (300..=399, _) => {
                error!(Model, "the model server answered with a redirect, which is not followed")
            }
            (401, Some(name)) if self.key.is_none() => {
                quoting!(Model, "{} needs an API key: set {name}, or give api_key", self.origin())
            }
            (401, _) => {
                quoting!(Model, "{} did not accept the API key: {complaint:.300}", self.origin())
            }
            (403, None) => quoting!(
                Model,
                "{} refused the request (status 403). From a browser, its origin must be in OLLAMA_ORIGINS",
                self.origin()
            ),
            (200 | 500, _) if is_malformed_call(complaint) => {
                error!(InvalidAction, "the tool call was not well formed: write it again")
            }
            _ if is_context_full(complaint) => {
                error!(
                    ContextFull,
                    "the prompt does not fit the model's context. Shorten the goal or raise the context size"
                )
            }
            (200, _) => quoting!(Model, "the model server failed in mid-reply: {complaint:.300}"),
            _ => quoting!(Model, "the model server failed (status {status}): {complaint:.300}"),
        }
    }
}
