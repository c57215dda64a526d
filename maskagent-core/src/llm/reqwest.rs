//! [`Http`] over reqwest.

use std::time::Duration;

use reqwest::redirect::Policy;
use reqwest::{Client, Response};
use tokio::time::{Instant, sleep, timeout};

use super::{Http, HttpRequest, HttpResponse, MODEL_VARIABLES, Model, ModelOptions};
use crate::error::{Error, ErrorKind, Result, error};

/// An [`Http`] client that runs in Tokio. It follows no redirect, and uses no proxy for loopback.
#[derive(Default)]
pub struct Reqwest {
    /// Built on first use: one for other machines, one for this one, one for this one without TLS.
    clients: [Option<Client>; 3],
    response: Option<Response>,
    patience: Duration,
    /// When the server last had something to say.
    last_heard: Option<Instant>,
    /// The start of a character whose rest has not come yet.
    held: Vec<u8>,
}

impl Model<Reqwest> {
    /// A model that is reached with reqwest, and takes [`MODEL_VARIABLES`] from the environment.
    ///
    /// ```no_run
    /// # async fn list() -> maskagent_core::Result<()> {
    /// use maskagent_core::{Model, Provider};
    ///
    /// let mut model = Model::connect(Provider::Ollama.model("qwen3:4b"))?;
    /// println!("{:?}", model.models().await?);
    /// # Ok(()) }
    /// ```
    pub fn connect(mut options: ModelOptions) -> Result<Self> {
        for &name in MODEL_VARIABLES {
            if let Ok(value) = std::env::var(name) {
                options.environment.entry(name.into()).or_insert(value);
            }
        }
        Self::new(Reqwest::default(), options)
    }
}

fn silent() -> Error {
    error!(Timeout, "the server did not answer in time")
}

/// The innermost cause, which does not quote the address.
fn failure(error: reqwest::Error) -> Error {
    let error = error.without_url();
    let chain =
        std::iter::successors(Some(&error as &dyn std::error::Error), |cause| cause.source());
    let cause = chain.last().map(ToString::to_string).unwrap_or_default();
    match () {
        () if error.is_timeout() => silent(),
        () if error.is_connect() => {
            Error::new(ErrorKind::ModelUnreachable, format!("cannot connect: {cause}"))
        }
        () => Error::new(ErrorKind::Model, format!("the connection broke: {cause}")),
    }
}

impl Reqwest {
    fn client(&mut self, request: &HttpRequest) -> Result<&Client> {
        // Loading the certificates takes longer than a step does.
        let is_plain = request.loopback && request.url.starts_with("http:");
        let client = &mut self.clients[usize::from(request.loopback) + usize::from(is_plain)];
        if let Some(client) = client {
            return Ok(client);
        }
        let builder = Client::builder()
            .user_agent("maskagent")
            .redirect(Policy::none())
            .tls_built_in_root_certs(!is_plain);
        let builder = if request.loopback { builder.no_proxy() } else { builder };
        Ok(client.insert(builder.build().map_err(failure)?))
    }
}

impl Http for Reqwest {
    async fn send(&mut self, request: &HttpRequest) -> Result<HttpResponse> {
        (self.response, self.held) = (None, Vec::new());
        self.patience = Duration::from_secs_f64(request.timeout);
        sleep(Duration::from_secs_f64(request.delay)).await;
        let client = self.client(request)?;
        let mut builder = match &request.body {
            Some(body) => client.post(&request.url).body(body.clone()),
            None => client.get(&request.url),
        };
        for (name, value) in &request.headers {
            builder = builder.header(*name, value);
        }
        if let Some(seconds) = request.deadline {
            builder = builder.timeout(Duration::from_secs_f64(seconds));
        }
        let response = timeout(self.patience, builder.send()).await.map_err(|_| silent())?;
        let response = self.response.insert(response.map_err(failure)?);
        self.last_heard = Some(Instant::now());
        let headers = response.headers().iter();
        let headers = headers
            .filter_map(|(name, value)| Some((name.to_string(), value.to_str().ok()?.into())));
        Ok(HttpResponse { status: response.status().as_u16(), headers: headers.collect() })
    }

    async fn read(&mut self) -> Result<Option<String>> {
        let Some(response) = &mut self.response else { return Ok(None) };
        let silence = self.last_heard.map_or(Duration::ZERO, |at| at.elapsed());
        let left = self.patience.checked_sub(silence).ok_or_else(silent)?;
        let chunk = timeout(left, response.chunk()).await.map_err(|_| silent())?;
        let Some(chunk) = chunk.map_err(failure)? else { return Ok(None) };
        self.held.extend_from_slice(&chunk);
        let torn = self.held.utf8_chunks().last().map_or(0, |last| last.invalid().len());
        let rest = self.held.split_off(self.held.len() - torn);
        Ok(Some(String::from_utf8_lossy(&std::mem::replace(&mut self.held, rest)).into_owned()))
    }

    fn heard(&mut self) {
        self.last_heard = Some(Instant::now());
    }
}
