//! Tabs, each of which is a top-level browsing context, and their downloads.

use serde_json::{Value, json};

use super::{Bidi, Firefox, text_at};
use crate::browser::activity::Activity;
use crate::browser::{Notice, Tab};
use crate::error::Result;

/// A new tab is blank until its page begins to arrive. In milliseconds, and how often.
const BLANK_PAUSE: u32 = 50;
const BLANK_TRIES: usize = 60;

impl<B: Bidi> Firefox<B> {
    pub(super) async fn top_contexts(&mut self) -> Result<Vec<Value>> {
        let mut tree = self.bidi.send("browsingContext.getTree", json!({"maxDepth": 0})).await?;
        Ok(tree["contexts"].as_array_mut().map(std::mem::take).unwrap_or_default())
    }

    async fn description_of(&mut self, tab: &str) -> Result<Value> {
        let mut contexts = self.top_contexts().await?.into_iter();
        Ok(contexts.find(|context| context["context"] == tab).unwrap_or_default())
    }

    /// The value of an expression in another tab, or null where that tab cannot be read.
    async fn look_up(&mut self, tab: &str, expression: &str) -> Result<Value> {
        match self.in_sandbox(tab, &format!("() => {expression}"), &[]).await {
            Ok(mut result) => Ok(result["value"].take()),
            Err(error) if error.is_fatal() => Err(error),
            Err(_) => Ok(Value::Null),
        }
    }

    pub(super) async fn report_new_tabs(&mut self, contexts: &[Value]) -> Result<()> {
        let tab = self.tab().await?;
        let opened = contexts.iter().filter(|context| context["originalOpener"] == *tab);
        let mut ids: Vec<String> =
            opened.filter_map(|context| text_at(context, "/context").ok()).collect();
        ids.retain(|id| !self.tabs.contains(id));
        let Some(last) = ids.last().cloned() else { return Ok(()) };
        self.tabs.extend(ids.clone());
        let mut url = String::new();
        for _ in 0..BLANK_TRIES {
            url = text_at(&self.description_of(&last).await?, "/url").unwrap_or_default();
            if url != "about:blank" {
                break;
            }
            self.script(None, &json!({"op": "pause", "milliseconds": BLANK_PAUSE}).to_string())
                .await?;
        }
        let opener = self.look_up(&last, "window.opener !== null").await? == true;
        self.activity.notices.push(Notice::Tab { text: url, ids, opener });
        Ok(())
    }

    pub(super) async fn list_tabs(&mut self) -> Result<Vec<Tab>> {
        let (current, mut tabs) = (self.tab().await?, Vec::new());
        for context in self.top_contexts().await? {
            let id = text_at(&context, "/context")?;
            // A tab that the user had open beside the first is never looked into.
            let is_own =
                id == current || self.visited.contains(&id) || !context["originalOpener"].is_null();
            let title =
                if is_own { self.look_up(&id, "document.title").await? } else { Value::Null };
            let title = title.as_str().unwrap_or_default().into();
            tabs.push(Tab { current: id == current, id, title, url: text_at(&context, "/url")? });
        }
        Ok(tabs)
    }

    /// The container that holds the tab's cookies.
    async fn user_context(&mut self) -> Result<String> {
        let tab = self.tab().await?;
        text_at(&self.description_of(&tab).await?, "/userContext")
    }

    pub(super) async fn open_tab(&mut self) -> Result<String> {
        let params = json!({"type": "tab", "userContext": self.user_context().await?});
        text_at(&self.send("browsingContext.create", params).await?, "/context")
    }

    pub(super) async fn switch_tab(&mut self, id: &str) -> Result<()> {
        self.bidi.switch(id).await?;
        self.visited.extend(self.tab.replace(id.into()));
        self.activity = Activity::default();
        self.crossings = Default::default();
        self.frames.clear();
        self.send_to_tab("browsingContext.activate", json!({})).await.map(drop)
    }

    pub(super) async fn save_downloads(&mut self, folder: &str) -> Result<Value> {
        let behavior = json!({"type": "allowed", "destinationFolder": folder});
        let params =
            json!({"downloadBehavior": behavior, "userContexts": [self.user_context().await?]});
        self.send("browser.setDownloadBehavior", params).await
    }
}
