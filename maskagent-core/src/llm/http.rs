use std::fmt;

use serde::Serialize;
use url::{Host, Url};

use crate::error::Result;

/// A request to a model server.
#[derive(Clone, Serialize)]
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
    /// How many seconds to wait for the server's next byte.
    pub timeout: f64,
}

impl fmt::Debug for HttpRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method, self.url)
    }
}

/// An HTTP client. It must not follow redirects.
///
/// It reports a failure to connect as [`ModelUnreachable`](crate::ErrorKind::ModelUnreachable),
/// and silence as [`Timeout`](crate::ErrorKind::Timeout).
pub trait Http {
    /// Sends a request and returns the status, dropping what is left of the response before.
    async fn send(&mut self, request: &HttpRequest) -> Result<u16>;

    /// The next piece of the response's body, or `None` at its end.
    async fn read(&mut self) -> Result<Option<String>>;
}

/// No reply of a model or its server is worth more than this.
const MAX_BODY: usize = 16 << 20;

pub(super) async fn read_body(http: &mut impl Http) -> Result<String> {
    let mut body = String::new();
    while let Some(piece) = http.read().await? {
        body.push_str(&piece);
        if body.len() > MAX_BODY {
            return Err(crate::error::error!(
                Model,
                "the model server sent more than {} MB",
                MAX_BODY >> 20
            ));
        }
    }
    Ok(body)
}

pub(super) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}
