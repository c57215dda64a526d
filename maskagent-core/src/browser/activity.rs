//! What the page is still busy with, as told by DevTools events.

use std::mem::discriminant;

use foldhash::HashSet;
use serde::Deserialize;
use serde_json::Value;

use super::{Download, DownloadState, Notice, OpenDialog};

/// The events that a [`Cdp`](super::Cdp) connection must collect.
pub const CDP_EVENTS: &[&str] = &[
    "Page.frameRequestedNavigation",
    "Page.frameStartedLoading",
    "Page.frameStoppedLoading",
    "Page.domContentEventFired",
    "Page.javascriptDialogOpening",
    "Page.javascriptDialogClosed",
    "Input.dragIntercepted",
    "Page.windowOpen",
    "Page.downloadWillBegin",
    "Page.downloadProgress",
    "Network.responseReceived",
    "Runtime.consoleAPICalled",
    "Runtime.exceptionThrown",
    "Network.requestWillBeSent",
    "Network.loadingFinished",
    "Network.loadingFailed",
];

/// An event of the Chrome DevTools Protocol.
#[derive(Deserialize)]
pub struct CdpEvent {
    /// Its name, one of [`CDP_EVENTS`].
    pub method: String,
    /// Its parameters.
    pub params: Value,
}

/// Loads and requests that began since an action started, and are not over.
#[derive(Default)]
pub(super) struct Activity {
    loading: HashSet<String>,
    requests: HashSet<String>,
    /// Dialogs and console errors, as [`BrowserCall::Settle`](super::BrowserCall::Settle) returns them.
    pub notices: Vec<Notice>,
    /// The address of a tab that the page opened.
    pub opened: Option<String>,
    /// The dialog that waits for an answer.
    pub dialog: Option<OpenDialog>,
    /// What the mouse has picked up.
    pub dragged: Option<Value>,
    /// Those whose end has not been told yet.
    pub downloads: Vec<Download>,
    /// One of them began with this action, which therefore waits for it.
    pub has_new_download: bool,
    /// The page has done what usually begins a download.
    pub expects_download: bool,
}

impl Activity {
    /// A fresh start. Only a dialog that is still open and the downloads carry over.
    pub(super) fn after(earlier: Self) -> Self {
        Self { dialog: earlier.dialog, downloads: earlier.downloads, ..Self::default() }
    }

    pub(super) fn note(&mut self, event: CdpEvent, top_frame: &str) {
        let text = |name: &str| event.params[name].as_str().unwrap_or_default().to_owned();
        match event.method.as_str() {
            "Page.frameRequestedNavigation" if text("disposition") != "currentTab" => {}
            "Page.frameRequestedNavigation" | "Page.frameStartedLoading" => {
                self.loading.insert(text("frameId"));
            }
            "Page.frameStoppedLoading" => _ = self.loading.remove(&text("frameId")),
            // The page is usable now. Its pictures and advertisements can take their time.
            "Page.domContentEventFired" => _ = self.loading.remove(top_frame),
            "Page.javascriptDialogOpening" => match text("type").as_str() {
                "confirm" | "prompt" => self.dialog = serde_json::from_value(event.params).ok(),
                "alert" => self.add(Notice::Dialog { text: text("message") }),
                _ => {}
            },
            "Page.javascriptDialogClosed" => {
                // The host's own code has answered it.
                if let Some(dialog) = self.dialog.take() {
                    self.add(Notice::Dialog { text: dialog.message });
                }
            }
            "Input.dragIntercepted" => self.dragged = Some(event.params["data"].clone()),
            "Page.windowOpen" => self.opened = Some(text("url")),
            "Runtime.consoleAPICalled" if text("type") == "error" => {
                let arguments = event.params["args"].as_array().into_iter().flatten();
                let words: Vec<&str> = arguments
                    .filter_map(|a| a["value"].as_str().or(a["description"].as_str()))
                    .collect();
                self.add(Notice::Console { text: words.join(" ") });
            }
            "Runtime.exceptionThrown" => {
                let thrown = event.params.pointer("/exceptionDetails/exception/description");
                let stack = thrown.and_then(Value::as_str).unwrap_or_default();
                let message = stack.split("\n    at ").next().unwrap_or_default();
                self.add(Notice::Console { text: message.into() });
            }
            "Network.requestWillBeSent" if matches!(text("type").as_str(), "XHR" | "Fetch") => {
                self.requests.insert(text("requestId"));
            }
            "Network.responseReceived"
                if text("type") == "Document" && text("frameId") == top_frame =>
            {
                self.note_response(&event.params["response"]);
            }
            "Page.downloadWillBegin" => {
                let (name, file) = (text("suggestedFilename"), text("guid"));
                self.downloads.push(Download { text: name, state: DownloadState::Begun, file });
                (self.has_new_download, self.expects_download) = (true, false);
            }
            "Page.downloadProgress" => {
                let download =
                    self.downloads.iter_mut().find(|download| download.file == text("guid"));
                if let (Some(download), Ok(state)) =
                    (download, serde_json::from_value(text("state").into()))
                {
                    download.state = state;
                }
            }
            "Network.loadingFinished" | "Network.loadingFailed" => {
                self.requests.remove(&text("requestId"));
            }
            _ => {}
        }
    }

    fn note_response(&mut self, response: &Value) {
        let mut headers = response["headers"].as_object().into_iter().flatten();
        let asks_for_password = headers.any(|(name, value)| {
            let schemes = value.as_str().unwrap_or_default().to_ascii_lowercase();
            name.eq_ignore_ascii_case("www-authenticate")
                && (schemes.contains("basic") || schemes.contains("digest"))
        });
        if response["status"] == 401 && asks_for_password {
            self.add(Notice::Challenge {
                text: response["url"].as_str().unwrap_or_default().into(),
            });
        }
        // A document that is not shown is about to become a download.
        let is_page = response["mimeType"].as_str().is_some_and(|kind| kind.contains("html"));
        let is_attachment = response["headers"].to_string().contains("attachment");
        self.expects_download |=
            !self.has_new_download && (is_attachment || !is_page) && response["status"] == 200;
    }

    /// Tells of the downloads that have ended, or have begun with this action.
    pub(super) fn report_downloads(&mut self) {
        let is_news =
            |download: &&Download| self.has_new_download || download.state != DownloadState::Begun;
        self.notices.extend(self.downloads.iter().filter(is_news).cloned().map(Notice::Download));
        self.downloads.retain(|download| download.state == DownloadState::Begun);
        self.has_new_download = false;
    }

    fn add(&mut self, notice: Notice) {
        const MAX_OF_A_SORT: usize = 2;
        let is_alike = |other: &&Notice| discriminant(*other) == discriminant(&notice);
        if self.notices.iter().filter(is_alike).count() < MAX_OF_A_SORT {
            self.notices.push(notice);
        }
    }

    /// How many milliseconds in all it is worth waiting for what is under way.
    pub(super) fn patience(&self, top_frame: &str) -> u64 {
        let is_begun = |download: &Download| download.state == DownloadState::Begun;
        if self.has_new_download && self.downloads.iter().any(is_begun) {
            20_000
        } else if self.loading.contains(top_frame) {
            10_000
        } else if self.loading.len() + self.requests.len() > 0 {
            3_000
        } else if self.expects_download {
            1_500
        } else {
            0
        }
    }
}
