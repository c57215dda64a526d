//! Addresses and the history. The protocol does not list a tab's history, and a page knows only the
//! entries of its own origin, so the steps between origins are noted here.

use serde_json::{Value, json};
use url::Url;

use super::{Bidi, Firefox};
use crate::error::{Error, ErrorKind, Result};

#[derive(Default)]
pub(super) struct Crossings {
    address: Option<String>,
    /// The last address of each origin that lies behind, and the first of each that lies ahead. The
    /// nearest comes last.
    behind: Vec<String>,
    ahead: Vec<String>,
    /// The step through the history that is under way.
    step: i8,
}

impl Crossings {
    fn arrive_at(&mut self, address: &str) {
        let step = std::mem::take(&mut self.step);
        let origin_of = |address: &str| Url::parse(address).ok().map(|url| url.origin());
        let Some(left) = self.address.replace(address.into()) else { return };
        if left == address || origin_of(&left) == origin_of(address) {
            return;
        }
        if step < 0 {
            self.behind.pop();
            self.ahead.push(left);
        } else {
            self.ahead.truncate(if step > 0 { self.ahead.len().saturating_sub(1) } else { 0 });
            self.behind.push(left);
        }
    }
}

impl<B: Bidi> Firefox<B> {
    pub(super) async fn note_address(&mut self, contexts: &[Value]) -> Result<()> {
        let tab = self.tab().await?;
        if let Some(context) = contexts.iter().find(|context| context["context"] == *tab) {
            self.crossings.arrive_at(context["url"].as_str().unwrap_or_default());
        }
        Ok(())
    }

    pub(super) async fn navigate(&mut self, url: &str) -> Result<()> {
        match self
            .send_to_tab("browsingContext.navigate", json!({"url": url, "wait": "none"}))
            .await
        {
            // The address is a download, or its page has gone on to another by itself.
            Err(error) if error.message().contains("NS_BINDING_ABORTED") => Ok(()),
            Err(error) if error.kind() == ErrorKind::Browser => {
                Err(Error::new(ErrorKind::Browser, format!("the page did not load: {error}")))
            }
            outcome => outcome.map(drop),
        }
    }

    pub(super) async fn neighbour(&mut self, step: i8) -> Result<Option<String>> {
        let tab = self.tab().await?;
        let entry =
            format!("window.navigation?.entries()[navigation.currentEntry?.index + {step}]?.url");
        let known = self.in_sandbox(&tab, &format!("() => {entry}"), &[]).await?;
        let crossed = if step < 0 { &self.crossings.behind } else { &self.crossings.ahead };
        Ok(known["value"].as_str().map(String::from).or_else(|| crossed.last().cloned()))
    }

    pub(super) async fn go(&mut self, step: i8) -> Result<()> {
        if step == 0 {
            return self.load_again().await;
        }
        self.crossings.step = step;
        self.send_to_tab("browsingContext.traverseHistory", json!({"delta": step})).await?;
        // The command ends when the entry is there. For one from the cache, no event says so.
        self.note_events().await?;
        self.has_committed = true;
        Ok(())
    }

    /// The protocol's own reload would send a form again, and perhaps pay twice.
    async fn load_again(&mut self) -> Result<()> {
        let address = self.crossings.address.clone().unwrap_or_default();
        // An address with a fragment would only scroll.
        if let Some((page, _)) = address.split_once('#') {
            let params = json!({"url": page, "wait": "interactive"});
            self.send_to_tab("browsingContext.navigate", params).await?;
        }
        self.navigate(&address).await
    }
}
