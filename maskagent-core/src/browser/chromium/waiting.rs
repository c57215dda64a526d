//! Waits for a page to finish reacting to an action, or to stop at a dialog.

use serde_json::{Value, json};

use super::{Cdp, Chromium};
use crate::browser::activity::{Activity, Watched};
use crate::browser::{Notice, OpenDialog};
use crate::error::{ErrorKind, Result};

const MAX_WORLDS: usize = 256;
const MAX_DIALOGS: usize = 10;
/// They are on only during an action or a run. Otherwise their events would just pile up.
/// `Page` goes off last, since a dialog can be answered only while it is on.
const DOMAINS: [&str; 3] = ["Network", "Runtime", "Page"];

impl<C: Cdp> Chromium<C> {
    pub(super) async fn run(&mut self, on: bool) -> Result<()> {
        self.in_run = on;
        if self.activity.dialog.is_some() {
            self.listening = false;
            return Ok(());
        }
        self.stop_listening().await
    }

    pub(super) async fn stop_listening(&mut self) -> Result<()> {
        if std::mem::take(&mut self.listening) {
            for domain in DOMAINS {
                self.cdp.send(None, &format!("{domain}.disable"), json!({})).await?;
            }
        }
        Ok(())
    }

    pub(super) async fn begin(&mut self) -> Result<()> {
        if !(self.listening && self.in_run) {
            for domain in DOMAINS {
                self.cdp.send(None, &format!("{domain}.enable"), json!({})).await?;
            }
            self.tabs = self.opened_tabs().await?;
            self.listening = true;
        }
        self.note_events().await?;
        self.activity = Activity::after(std::mem::take(&mut self.activity));
        Ok(())
    }

    pub(super) async fn note_events(&mut self) -> Result<()> {
        let top_frame = self.top_frame().await?;
        for event in self.cdp.events().await? {
            self.activity.note(event, &top_frame);
        }
        Ok(())
    }

    /// Catches up on events without the page's help. The browser's answer comes after all of them.
    async fn catch_up(&mut self) -> Result<()> {
        self.cdp.send(None, "Target.getTargetInfo", json!({})).await?;
        self.note_events().await
    }

    pub(super) async fn dialog(&mut self) -> Result<Option<OpenDialog>> {
        if self.activity.dialog.is_some() {
            self.catch_up().await?;
            // The host has answered it, so the action that opened it can now come to its end.
            if self.activity.dialog.is_none() {
                self.settle().await?;
            }
        }
        Ok(self.activity.dialog.clone())
    }

    pub(super) async fn answer_dialog(&mut self, accept: bool, text: Option<&str>) -> Result<()> {
        let dialog = self.activity.dialog.take().unwrap_or_default();
        let text = text.unwrap_or(&dialog.default_prompt);
        let params = json!({"accept": accept, "promptText": text});
        self.cdp.send(None, "Page.handleJavaScriptDialog", params).await.map(drop)
    }

    pub(super) async fn settle(&mut self) -> Result<Vec<Notice>> {
        // The page's code, or the host's, may answer one dialog and bring the next.
        for _ in 0..MAX_DIALOGS {
            match self.finish().await {
                Err(error) if error.kind() == ErrorKind::Dialog => self.catch_up().await?,
                outcome => {
                    outcome?;
                    break;
                }
            }
            if self.activity.dialog.is_some() {
                break;
            }
        }
        Ok(std::mem::take(&mut self.activity.notices))
    }

    async fn finish(&mut self) -> Result<()> {
        let top_frame = self.top_frame().await?;
        self.wait_until_calm(&top_frame).await?;
        if let Some(url) = self.activity.opened.take() {
            let mut ids = self.opened_tabs().await?;
            ids.retain(|id| !self.tabs.contains(id));
            self.tabs.extend(ids.clone());
            let opener = self.can_reach_opener(ids.last()).await?;
            self.activity.notices.push(Notice::Tab { text: url, ids, opener });
        }
        self.activity.report_downloads();
        // The end of a download must still be heard.
        if !self.in_run && self.activity.downloads.is_empty() {
            self.stop_listening().await.inspect_err(|_| self.listening = true)?;
        }
        if self.parents.len() > MAX_WORLDS {
            self.parents.clear();
            self.worlds.clear();
            self.noted.clear();
        }
        Ok(())
    }
}

impl<C: Cdp> Watched for Chromium<C> {
    async fn ask_top_frame(&mut self, request: &str) -> Result<String> {
        self.script(None, request).await
    }

    async fn activity_after(&mut self, _: &Value) -> Result<&mut Activity> {
        self.note_events().await?;
        Ok(&mut self.activity)
    }
}
