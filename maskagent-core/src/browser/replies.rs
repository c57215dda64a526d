//! What a [`Browser`] replies, as types. The JSON at the trait's edge is read here and nowhere else.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Browser, BrowserCall};
use crate::error::{Result, error};

/// A `confirm` or `prompt` dialog that waits for an answer.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct OpenDialog {
    pub r#type: String,
    pub message: String,
    pub url: String,
    pub default_prompt: String,
}

/// Something that the page did while it reacted to an action.
#[derive(Serialize, Deserialize)]
#[serde(tag = "source", rename_all = "lowercase")]
pub(crate) enum Notice {
    /// It showed a dialog that needs no answer, or no longer.
    Dialog {
        text: String,
    },
    /// It logged an error.
    Console {
        text: String,
    },
    /// It opened these tabs, the last of them at the address in `text`.
    Tab {
        text: String,
        ids: Vec<String>,
        /// They can talk to the page that opened them.
        #[serde(default)]
        opener: bool,
    },
    /// The address in `text` asks for a user name and a password.
    Challenge {
        text: String,
    },
    Download(Download),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Download {
    /// The name that the site gives it.
    pub text: String,
    pub state: DownloadState,
    /// The name under which the browser saves it.
    #[serde(default)]
    pub file: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum DownloadState {
    Begun,
    Completed,
    Canceled,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Tab {
    pub id: String,
    pub title: String,
    pub url: String,
    pub current: bool,
}

/// The calls of a browser, each with the type of its reply.
pub(crate) trait Typed: Browser {
    async fn reply_to<T: DeserializeOwned>(&mut self, call: BrowserCall<'_>) -> Result<T> {
        // serde's own message is left out, because it quotes the page.
        serde_json::from_value(self.call(call).await?)
            .map_err(|_| error!(Browser, "the browser gave a reply that could not be read"))
    }

    /// For a call that replies with nothing.
    async fn perform(&mut self, call: BrowserCall<'_>) -> Result<()> {
        self.call(call).await.map(drop)
    }

    async fn open_dialog(&mut self) -> Result<Option<OpenDialog>> {
        self.reply_to(BrowserCall::Dialog).await
    }

    async fn wait_until_settled(&mut self) -> Result<Vec<Notice>> {
        let notices: Option<Vec<Notice>> = self.reply_to(BrowserCall::Settle).await?;
        Ok(notices.unwrap_or_default())
    }
}

impl<B: Browser> Typed for B {}
