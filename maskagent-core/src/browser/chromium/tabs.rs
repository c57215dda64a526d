//! Addresses, the history, and tabs. A tab's target id is also the id of its top frame.

use serde_json::{Value, json};

use super::{Cdp, Chromium, text_at};
use crate::browser::Tab;
use crate::browser::activity::Activity;
use crate::error::{Error, ErrorKind, Result};

impl<C: Cdp> Chromium<C> {
    pub(super) async fn navigate(&mut self, url: &str) -> Result<()> {
        let reply = self.cdp.send(None, "Page.navigate", json!({"url": url})).await?;
        let Some(cause) = reply["errorText"].as_str() else { return Ok(()) };
        // Both are told as notices once the page has settled.
        if reply["isDownload"] == true || cause.contains("INVALID_AUTH_CREDENTIALS") {
            return Ok(());
        }
        Err(Error::new(ErrorKind::Browser, format!("the page did not load: {cause}")))
    }

    pub(super) async fn history_entry(&mut self, step: i8) -> Result<Value> {
        let history = self.cdp.send(None, "Page.getNavigationHistory", json!({})).await?;
        let index = history["currentIndex"].as_i64().unwrap_or(0) + i64::from(step);
        Ok(usize::try_from(index).map_or(Value::Null, |index| history["entries"][index].clone()))
    }

    pub(super) async fn go(&mut self, step: i8) -> Result<()> {
        let entry = self.history_entry(step).await?;
        let (method, params) = match step {
            // Reloading the answer to a form would send the form again, and perhaps pay twice.
            0 if entry["transitionType"] == "form_submit" => {
                ("Page.navigate", json!({"url": entry["url"]}))
            }
            0 => ("Page.reload", json!({})),
            _ => ("Page.navigateToHistoryEntry", json!({"entryId": entry["id"]})),
        };
        self.cdp.send(None, method, params).await.map(drop)
    }

    async fn targets(&mut self) -> Result<Vec<Value>> {
        let mut targets = self.cdp.send(None, "Target.getTargets", json!({})).await?;
        let all = targets["targetInfos"].as_array_mut().map(std::mem::take).unwrap_or_default();
        Ok(all.into_iter().filter(|target| target["type"] == "page").collect())
    }

    /// The tabs that this one has opened.
    pub(super) async fn opened_tabs(&mut self) -> Result<Vec<String>> {
        let opener = self.top_frame().await?;
        let opened = self.targets().await?.into_iter().filter(|tab| tab["openerId"] == *opener);
        Ok(opened.filter_map(|tab| tab["targetId"].as_str().map(String::from)).collect())
    }

    pub(super) async fn can_reach_opener(&mut self, tab: Option<&String>) -> Result<bool> {
        let is_it = |target: &Value| target["targetId"].as_str() == tab.map(String::as_str);
        Ok(self
            .targets()
            .await?
            .iter()
            .any(|target| is_it(target) && target["canAccessOpener"] == true))
    }

    pub(super) async fn list_tabs(&mut self) -> Result<Vec<Tab>> {
        let current = self.top_frame().await?;
        let describe = |target: Value| {
            let [id, title, url] = ["targetId", "title", "url"]
                .map(|key| target[key].as_str().unwrap_or_default().to_owned());
            Tab { current: id == current, id, title, url }
        };
        Ok(self.targets().await?.into_iter().map(describe).collect())
    }

    /// Sends a command about the tab's browser context.
    async fn send_in_context(&mut self, method: &str, params: Value) -> Result<Value> {
        let mut current = self.cdp.send(None, "Target.getTargetInfo", json!({})).await?;
        let mut named = params.clone();
        named["browserContextId"] = current["targetInfo"]["browserContextId"].take();
        match self.cdp.send(None, method, named).await {
            // The browser's default context cannot be named.
            Err(error) if error.message().contains("browser context") => {
                self.cdp.send(None, method, params).await
            }
            reply => reply,
        }
    }

    pub(super) async fn open_tab(&mut self) -> Result<String> {
        let params = json!({"url": "about:blank"});
        text_at(&mut self.send_in_context("Target.createTarget", params).await?, "/targetId")
    }

    /// Under their own names, Chromium would overwrite the files that are there already.
    pub(super) async fn save_downloads(&mut self, folder: &str) -> Result<Value> {
        let params =
            json!({"behavior": "allowAndName", "downloadPath": folder, "eventsEnabled": true});
        self.send_in_context("Browser.setDownloadBehavior", params).await
    }

    pub(super) async fn switch_tab(&mut self, id: &str) -> Result<()> {
        // The tab may have closed.
        _ = self.stop_listening().await;
        self.cdp.switch(id).await?;
        (self.top_frame, self.activity) = (Some(id.into()), Activity::default());
        self.cdp.send(None, "Page.bringToFront", json!({})).await.map(drop)
    }
}
