//! What the protocol's events tell of the page's activity.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Bidi, Firefox};
use crate::browser::{DownloadState, Notice, OpenDialog};
use crate::error::Result;

/// The events that a [`Bidi`] session must collect.
pub const BIDI_EVENTS: &[&str] = &[
    "browsingContext.contextDestroyed",
    "browsingContext.domContentLoaded",
    "browsingContext.downloadEnd",
    "browsingContext.downloadWillBegin",
    "browsingContext.fragmentNavigated",
    "browsingContext.navigationCommitted",
    "browsingContext.navigationFailed",
    "browsingContext.navigationStarted",
    "browsingContext.userPromptClosed",
    "browsingContext.userPromptOpened",
    "log.entryAdded",
    "network.beforeRequestSent",
    "network.fetchError",
    "network.responseCompleted",
];

/// An event of WebDriver BiDi.
#[derive(Deserialize)]
pub struct BidiEvent {
    /// Its name, one of [`BIDI_EVENTS`].
    pub method: String,
    /// Its parameters.
    pub params: Value,
}

impl BidiEvent {
    fn text(&self, pointer: &str) -> String {
        self.params.pointer(pointer).and_then(Value::as_str).unwrap_or_default().into()
    }

    fn context(&self) -> String {
        self.text(if self.method.starts_with("log.") { "/source/context" } else { "/context" })
    }
}

/// Each frame of a tree that `browsingContext.getTree` has given.
fn frames_in(tree: &Value) -> Vec<&Value> {
    let mut frames: Vec<&Value> = tree["contexts"].as_array().into_iter().flatten().collect();
    let mut visited = 0;
    while let Some(&frame) = frames.get(visited) {
        frames.extend(frame["children"].as_array().into_iter().flatten());
        visited += 1;
    }
    frames
}

impl<B: Bidi> Firefox<B> {
    /// A session tells of all its tabs, and only this one's events count.
    pub(super) async fn note_events(&mut self) -> Result<()> {
        let (tab, events) = (self.tab().await?, self.bidi.events().await?);
        let is_dialog = |event: &BidiEvent| event.method.ends_with("userPromptOpened");
        let mut tree = Value::Null;
        if events.iter().any(|event| !self.frames.contains(&event.context()) || is_dialog(event)) {
            tree = self.send("browsingContext.getTree", json!({"root": tab})).await?;
            let ids = frames_in(&tree).into_iter().filter_map(|frame| frame["context"].as_str());
            self.frames.extend(ids.map(String::from));
        }
        for event in events {
            if !self.frames.contains(&event.context()) {
                continue;
            } else if is_dialog(&event) {
                self.note_dialog(&event, &tree);
            } else {
                self.note(&event, event.context() == tab);
            }
        }
        Ok(())
    }

    fn note_dialog(&mut self, event: &BidiEvent, tree: &Value) {
        let (r#type, message) = (event.text("/type"), event.text("/message"));
        match r#type.as_str() {
            "alert" => self.activity.add(Notice::Dialog { text: message }),
            "confirm" | "prompt" => {
                self.dialog_frame = event.context();
                let frame = frames_in(tree)
                    .into_iter()
                    .find(|frame| frame["context"] == *self.dialog_frame);
                let url = frame.and_then(|frame| frame["url"].as_str()).unwrap_or_default().into();
                let default_prompt = event.text("/defaultValue");
                self.activity.dialog = Some(OpenDialog { r#type, message, url, default_prompt });
            }
            _ => {}
        }
    }

    fn note(&mut self, event: &BidiEvent, is_top: bool) {
        let (frame, navigation) = (event.context(), &event.params["navigation"]);
        let activity = &mut self.activity;
        match event.method.split_once('.').map_or("", |(_, name)| name) {
            "navigationStarted" => {
                self.has_committed &= !is_top;
                self.navigations.insert(frame.clone(), navigation.clone());
                activity.loading.insert(frame);
            }
            // A navigation also fails because a later one has taken its place.
            "navigationFailed" if self.navigations.get(&frame) != Some(navigation) => {}
            "navigationFailed" | "domContentLoaded" | "fragmentNavigated" => {
                _ = activity.loading.remove(&frame)
            }
            "navigationCommitted" => self.has_committed |= is_top,
            "contextDestroyed" => {
                activity.loading.remove(&frame);
                self.navigations.remove(&frame);
                self.frames.remove(&frame);
            }
            "userPromptClosed" => {
                // The host's own code has answered it.
                if let Some(dialog) = activity.dialog.take() {
                    activity.add(Notice::Dialog { text: dialog.message });
                }
            }
            "entryAdded" if event.text("/level") == "error" => {
                activity.add(Notice::Console { text: event.text("/text") });
            }
            "beforeRequestSent" => {
                if matches!(
                    event.text("/request/initiatorType").as_str(),
                    "fetch" | "xmlhttprequest"
                ) {
                    activity.requests.insert(event.text("/request/request"));
                }
            }
            "responseCompleted" | "fetchError" => {
                _ = activity.requests.remove(&event.text("/request/request"))
            }
            "downloadWillBegin" => {
                activity.loading.remove(&frame);
                // Until it has a file, a download is known by its address.
                activity.begin_download(event.text("/suggestedFilename"), event.text("/url"));
            }
            "downloadEnd" => {
                let url = event.text("/url");
                let Some(download) =
                    activity.downloads.iter_mut().find(|download| download.file == url)
                else {
                    return;
                };
                let is_complete = event.text("/status") == "complete";
                download.state =
                    if is_complete { DownloadState::Completed } else { DownloadState::Canceled };
                download.file =
                    event.text("/filepath").rsplit(['/', '\\']).next().unwrap_or_default().into();
            }
            _ => {}
        }
    }
}
