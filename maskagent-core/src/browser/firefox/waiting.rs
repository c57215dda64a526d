//! Waits for a page to finish reacting to an action, or to stop at a dialog.

use serde_json::{Value, json};

use super::{Bidi, Firefox};
use crate::browser::activity::{Activity, Watched};
use crate::browser::{Notice, OpenDialog};
use crate::error::{ErrorKind, Result};

const MAX_DIALOGS: usize = 10;

impl<B: Bidi> Firefox<B> {
    pub(super) async fn begin(&mut self) -> Result<()> {
        let contexts = self.top_contexts().await?;
        self.tabs =
            contexts.iter().filter_map(|tab| tab["context"].as_str().map(String::from)).collect();
        self.note_address(&contexts).await?;
        self.note_events().await?;
        self.activity = Activity::after(std::mem::take(&mut self.activity));
        Ok(())
    }

    pub(super) async fn dialog(&mut self) -> Result<Option<OpenDialog>> {
        let was_open = self.activity.dialog.is_some();
        self.note_events().await?;
        // The host has answered it, so the action that opened it can now come to its end.
        if was_open && self.activity.dialog.is_none() {
            self.settle().await?;
        }
        Ok(self.activity.dialog.clone())
    }

    pub(super) async fn answer_dialog(&mut self, accept: bool, text: Option<&str>) -> Result<()> {
        let dialog = self.activity.dialog.take().unwrap_or_default();
        let mut params = json!({"context": self.dialog_frame, "accept": accept});
        if dialog.r#type == "prompt" {
            params["userText"] = text.unwrap_or(&dialog.default_prompt).into();
        }
        self.send("browsingContext.handleUserPrompt", params).await.map(drop)
    }

    pub(super) async fn settle(&mut self) -> Result<Vec<Notice>> {
        // The page's code, or the host's, may answer one dialog and bring the next.
        for _ in 0..MAX_DIALOGS {
            match self.finish().await {
                Err(error) if error.kind() == ErrorKind::Dialog => self.note_events().await?,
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
        let tab = self.tab().await?;
        self.wait_until_calm(&tab).await?;
        let contexts = self.top_contexts().await?;
        self.note_address(&contexts).await?;
        self.report_new_tabs(&contexts).await?;
        self.activity.report_downloads();
        Ok(())
    }
}

impl<B: Bidi> Watched for Firefox<B> {
    async fn ask_top_frame(&mut self, request: &str) -> Result<String> {
        self.script(None, request).await
    }

    async fn activity_after(&mut self, state: &Value) -> Result<&mut Activity> {
        // A document that comes back from the history's cache never says that it has loaded.
        if self.has_committed && state["calm"] == true {
            let tab = self.tab().await?;
            self.activity.loading.remove(&tab);
        }
        self.note_events().await?;
        Ok(&mut self.activity)
    }
}
