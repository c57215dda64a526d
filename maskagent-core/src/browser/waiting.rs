//! Waits for a page to finish reacting to an action, and keeps it in one tab.

use serde_json::{Value, json};

use super::activity::Activity;
use super::chromium::{Cdp, Chromium};
use crate::error::{Error, ErrorKind, Result};

/// How long the DOM must stay unchanged to count as settled, in milliseconds.
const QUIET: u64 = 40;
/// How long to wait for a DOM that keeps changing.
const RESTLESS: u64 = 1_200;
const MAX_WORLDS: usize = 256;
/// They are on only while acting. Between actions their events would just pile up.
const DOMAINS: [&str; 3] = ["Page", "Network", "Runtime"];

impl<C: Cdp> Chromium<C> {
    pub(super) async fn begin(&mut self) -> Result<()> {
        for domain in DOMAINS {
            self.cdp.send(None, &format!("{domain}.enable"), json!({})).await?;
        }
        self.tabs = self.opened_tabs().await?;
        self.cdp.events().await?;
        self.activity = Activity::default();
        Ok(())
    }

    pub(super) async fn navigate(&mut self, url: &str) -> Result<()> {
        match self.cdp.send(None, "Page.navigate", json!({"url": url})).await?["errorText"].as_str()
        {
            Some(cause) => {
                Err(Error::new(ErrorKind::Browser, format!("the page did not load: {cause}")))
            }
            None => Ok(()),
        }
    }

    /// The tabs that this one has opened.
    async fn opened_tabs(&mut self) -> Result<Vec<String>> {
        let opener = self.top_frame().await?;
        let targets = self.cdp.send(None, "Target.getTargets", json!({})).await?;
        let opened = targets["targetInfos"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|t| t["openerId"] == *opener);
        Ok(opened.filter_map(|target| target["targetId"].as_str().map(String::from)).collect())
    }

    pub(super) async fn settle(&mut self) -> Result<Vec<Value>> {
        self.wait().await?;
        if let Some(url) = self.activity.opened.take() {
            for tab in self.opened_tabs().await? {
                if !self.tabs.contains(&tab) {
                    self.cdp.send(None, "Target.closeTarget", json!({"targetId": tab})).await?;
                }
            }
            self.activity.notice("tab", &url);
        }
        for domain in DOMAINS {
            self.cdp.send(None, &format!("{domain}.disable"), json!({})).await?;
        }
        if self.parents.len() > MAX_WORLDS {
            (self.parents, self.worlds, self.noted) = Default::default();
        }
        Ok(std::mem::take(&mut self.activity.notices))
    }

    async fn wait(&mut self) -> Result<()> {
        let top_frame = self.top_frame().await?;
        let request = json!({"op": "settle", "quiet": QUIET, "most": 10 * QUIET}).to_string();
        let (mut waited, mut was_busy) = (0, false);
        loop {
            let state = match self.script(None, &request).await {
                Ok(answer) => serde_json::from_str(&answer).unwrap_or(Value::Null),
                // The document went away while it was being watched.
                Err(error) if error.kind() == ErrorKind::Browser => Value::Null,
                Err(error) => return Err(error),
            };
            waited += state["waited"].as_u64().unwrap_or(QUIET).max(QUIET);
            for event in self.cdp.events().await? {
                self.activity.note(event, &top_frame);
            }
            let busy = self.activity.patience(&top_frame);
            // A reply that has just arrived needs one more round to show.
            let calm = !std::mem::replace(&mut was_busy, busy > 0) && state["calm"] == true;
            if waited >= busy.max(if calm { 0 } else { RESTLESS }) {
                return Ok(());
            }
        }
    }
}
