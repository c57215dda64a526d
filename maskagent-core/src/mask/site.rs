//! Works out which site an address belongs to.

use std::fmt;

use url::{Host, Url};

use super::suffix::registrable_domain;
use crate::error::{Result, quoting};

/// Who a value belongs to: a registrable domain, or for an IP address or localhost, host and port.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) struct Site(String);

impl Site {
    /// The site of a page. A local file is a site of its own. Other addresses have none.
    pub(crate) fn of(address: &str) -> Option<Self> {
        let url = Url::parse(address).ok()?;
        match url.scheme() {
            "http" | "https" => {}
            "blob" => return Self::of(url.path()),
            "file" => return Some(Self(format!("file://{}", url.path()))),
            _ => return None,
        }
        let with_port =
            |host: &dyn fmt::Display| Some(format!("{host}:{}", url.port_or_known_default()?));
        Some(Self(match url.host()? {
            Host::Domain(name) => {
                let name = name.trim_end_matches('.');
                match registrable_domain(name) {
                    Some(domain) if !name.ends_with(".localhost") => domain.to_owned(),
                    _ => with_port(&name)?,
                }
            }
            address => with_port(&address)?,
        }))
    }

    /// A site as a user names it: `shop.example`, `localhost:8000` or any URL on it.
    pub(crate) fn parse(name: &str) -> Result<Self> {
        let name = name.trim().trim_start_matches("*.");
        let mut site = Self::of(name);
        if site.is_none() && !name.contains("://") {
            site = Self::of(&format!("http://{name}"));
        }
        site.filter(|site| !site.0.contains('*')).ok_or_else(|| {
            quoting!(
                InvalidOption,
                "{name:?} is not a site: write it as shop.example or localhost:8000"
            )
        })
    }

    /// A document without an address, such as `about:blank`. It is no other document's site.
    pub(crate) fn anonymous(document: &str) -> Self {
        Self(format!("about:blank#{document}"))
    }

    /// One of the user's tools, which owns the values that it returns as a site does.
    pub(crate) fn tool(name: &str) -> Self {
        Self(format!("tool {name}"))
    }

    /// Only a site without a registrable domain has one.
    pub(crate) fn port(&self) -> Option<u16> {
        self.0.rsplit_once(':')?.1.parse().ok()
    }

    pub(crate) fn tool_name(&self) -> Option<&str> {
        self.0.strip_prefix("tool ")
    }

    /// As a person would name it: the domain, or the tool.
    pub(crate) fn name(&self) -> &str {
        self.tool_name().unwrap_or(&self.0)
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}
