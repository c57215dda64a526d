//! What the page is still busy with, as told by DevTools events.

use foldhash::HashSet;
use serde::Deserialize;
use serde_json::Value;

/// The events that a [`Cdp`](super::Cdp) connection must collect.
pub const CDP_EVENTS: &[&str] = &[
    "Page.frameRequestedNavigation",
    "Page.frameStartedLoading",
    "Page.frameStoppedLoading",
    "Page.domContentEventFired",
    "Page.javascriptDialogOpening",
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
    pub dialogs: Vec<String>,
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
            "Page.javascriptDialogOpening" => self.dialogs.push(text("message")),
            "Network.requestWillBeSent" if matches!(text("type").as_str(), "XHR" | "Fetch") => {
                self.requests.insert(text("requestId"));
            }
            "Network.loadingFinished" | "Network.loadingFailed" => {
                self.requests.remove(&text("requestId"));
            }
            _ => {}
        }
    }

    /// How many milliseconds in all it is worth waiting for what is under way.
    pub(super) fn patience(&self, top_frame: &str) -> u64 {
        match (self.loading.contains(top_frame), self.loading.len() + self.requests.len()) {
            (true, _) => 10_000,
            (false, 1..) => 3_000,
            (false, 0) => 0,
        }
    }
}
