//! The HTTP client that a host supplies, with its requests, responses and API keys.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::{Host, Url};
use zeroize::Zeroizing;

use crate::error::{Result, error};

/// A request to a model server, a search engine or a website.
#[derive(Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct HttpRequest {
    /// `GET` or `POST`.
    pub method: &'static str,
    /// Where it goes.
    pub url: String,
    /// Its headers, which may hold an API key.
    pub headers: Vec<(&'static str, String)>,
    /// Its JSON body.
    pub body: Option<String>,
    /// The server is on this machine, so the request must not pass through a proxy.
    pub loopback: bool,
    /// How many seconds to wait for the response, and then for each piece of it that is [`heard`](Http::heard).
    pub timeout: f64,
    /// How many seconds the whole body may take.
    pub deadline: Option<f64>,
    /// How many seconds to wait before sending it.
    pub delay: f64,
}

impl HttpRequest {
    pub(crate) fn get(url: &Url, timeout: f64) -> Self {
        let (headers, loopback) = (Vec::new(), is_loopback(url));
        Self {
            method: "GET",
            url: url.to_string(),
            headers,
            body: None,
            loopback,
            timeout,
            deadline: Some(timeout),
            delay: 0.0,
        }
    }
}

/// Leaves out the address, which may hold a value, and the headers.
impl fmt::Debug for HttpRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HttpRequest").field("method", &self.method).finish_non_exhaustive()
    }
}

/// The start of a response.
#[derive(Clone, Default, Deserialize)]
pub struct HttpResponse {
    /// Its status.
    pub status: u16,
    /// Its headers.
    pub headers: Vec<(String, String)>,
}

impl HttpResponse {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        let found = self.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.trim())
    }

    /// How many seconds the server asks for. A date is taken against the server's own clock.
    pub(super) fn retry_after(&self) -> Option<f64> {
        let date = |name| httpdate::parse_http_date(self.header(name)?).ok();
        let until = || date("retry-after")?.duration_since(date("date")?).ok();
        let seconds = self.header("retry-after")?.parse().ok();
        seconds.or_else(|| until().map(|wait| wait.as_secs_f64())).filter(|&wait| wait >= 0.0)
    }
}

/// An HTTP client. It must not follow redirects, or keep cookies.
///
/// It reports a failure to connect as [`ModelUnreachable`](crate::ErrorKind::ModelUnreachable),
/// and silence as [`Timeout`](crate::ErrorKind::Timeout).
pub trait Http {
    /// Sends a request, dropping what is left of the response before.
    async fn send(&mut self, request: &HttpRequest) -> Result<HttpResponse>;

    /// The next piece of the response's body, or `None` at its end.
    async fn read(&mut self) -> Result<Option<String>>;

    /// The last piece had some of the model's reply in it, so the request's `timeout` starts anew.
    /// Blank lines and pings do not restart it.
    fn heard(&mut self) {}
}

/// The body, or `None` if it has more than `limit` bytes.
pub(crate) async fn read_body(http: &mut impl Http, limit: usize) -> Result<Option<String>> {
    let mut body = String::new();
    while let Some(piece) = http.read().await? {
        body.push_str(&piece);
        if body.len() > limit {
            return Ok(None);
        }
    }
    Ok(Some(body))
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// A key that is fit for a header.
#[derive(Clone)]
pub(crate) struct ApiKey(Zeroizing<String>);

impl ApiKey {
    /// A blank key is no key. A client's error about a malformed one would quote it.
    pub(crate) fn new(key: Option<&str>) -> Result<Option<Self>> {
        match key.map(str::trim).filter(|key| !key.is_empty()) {
            Some(key) if !key.bytes().all(|byte| byte.is_ascii_graphic()) => Err(error!(
                InvalidOption,
                "the API key has a space, a line break or a character outside ASCII in it"
            )),
            key => Ok(key.map(|key| Self(Zeroizing::new(key.into())))),
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    /// Servers quote a wrong key in their errors, whole or with stars for its middle.
    pub(crate) fn scrub(&self, text: &str) -> String {
        let start = &self.0[..self.0.len().min(6)];
        let safe = |word| if str::contains(word, start) { "[API key]" } else { word };
        text.split(' ').map(safe).collect::<Vec<_>>().join(" ")
    }
}
