//! What DevTools events tell of the page's activity.

use serde::Deserialize;
use serde_json::Value;

use crate::browser::Notice;
use crate::browser::activity::Activity;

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

impl Activity {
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
                self.begin_download(name, file);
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
}
