//! What the page is still busy with, and the wait until it is done.

use std::mem::discriminant;

use foldhash::HashSet;
use serde_json::{Value, json};

use super::{Download, DownloadState, Notice, OpenDialog};
use crate::error::{ErrorKind, Result};

/// How long the DOM must stay unchanged to count as settled, in milliseconds.
const QUIET: u64 = 40;
/// How long to wait for a DOM that keeps changing.
const RESTLESS: u64 = 1_200;

/// Loads and requests that began since an action started, and are not over.
#[derive(Default)]
pub(super) struct Activity {
    pub loading: HashSet<String>,
    pub requests: HashSet<String>,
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

    pub(super) fn begin_download(&mut self, name: String, file: String) {
        self.downloads.push(Download { text: name, state: DownloadState::Begun, file });
        (self.has_new_download, self.expects_download) = (true, false);
    }

    /// Tells of the downloads that have ended, or have begun with this action.
    pub(super) fn report_downloads(&mut self) {
        let is_news =
            |download: &&Download| self.has_new_download || download.state != DownloadState::Begun;
        self.notices.extend(self.downloads.iter().filter(is_news).cloned().map(Notice::Download));
        self.downloads.retain(|download| download.state == DownloadState::Begun);
        self.has_new_download = false;
    }

    pub(super) fn add(&mut self, notice: Notice) {
        const MAX_OF_A_SORT: usize = 2;
        let is_alike = |other: &&Notice| discriminant(*other) == discriminant(&notice);
        if self.notices.iter().filter(is_alike).count() < MAX_OF_A_SORT {
            self.notices.push(notice);
        }
    }

    /// How many milliseconds in all it is worth waiting for what is under way.
    fn patience(&self, top_frame: &str) -> u64 {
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

/// A tab whose activity is known.
pub(super) trait Watched {
    /// Passes a request to the page script of the top frame.
    async fn ask_top_frame(&mut self, request: &str) -> Result<String>;

    /// The activity with the latest events in it. `state` is the page script's answer to `settle`.
    async fn activity_after(&mut self, state: &Value) -> Result<&mut Activity>;

    async fn wait_until_calm(&mut self, top_frame: &str) -> Result<()> {
        let request = json!({"op": "settle", "quiet": QUIET, "most": 10 * QUIET}).to_string();
        let (mut waited, mut was_busy) = (0, false);
        loop {
            let state = match self.ask_top_frame(&request).await {
                Ok(answer) => serde_json::from_str(&answer).unwrap_or(Value::Null),
                // The document went away while it was being watched.
                Err(error) if error.kind() == ErrorKind::Browser => Value::Null,
                Err(error) => return Err(error),
            };
            waited += state["waited"].as_u64().unwrap_or(QUIET).max(QUIET);
            let activity = self.activity_after(&state).await?;
            activity.expects_download |= state["downloading"] == true && !activity.has_new_download;
            let busy = activity.patience(top_frame);
            // A reply that has just arrived needs one more round to show.
            let calm = !was_busy && state["calm"] == true;
            was_busy = busy > 0;
            if waited >= busy.max(if calm { 0 } else { RESTLESS }) {
                return Ok(());
            }
        }
    }
}
