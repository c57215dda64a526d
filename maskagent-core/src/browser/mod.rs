//! What the core needs from a browser.

mod activity;
mod chromium;
mod firefox;
mod key;
mod replies;
mod shared;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

pub use chromium::{CDP_EVENTS, Cdp, CdpEvent, Chromium};
pub use firefox::{BIDI_EVENTS, Bidi, BidiEvent, Firefox};
pub use key::Key;
pub(crate) use replies::{Download, DownloadState, Notice, OpenDialog, Tab, Typed};

use crate::error::Result;

/// The program that runs inside each frame. It defines `maskagent.handle(json) -> Promise<json>`,
/// and belongs in an isolated world, out of reach of the page's own scripts.
pub const PAGE_SCRIPT: &str = include_str!("../../page-script/bundle.js");

/// One thing for a browser to do. A frame is named by an id of the browser's own choosing, and
/// `None` is the top frame.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "call", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum BrowserCall<'a> {
    /// Pass `request` to [`PAGE_SCRIPT`] in a frame. Returns its answer, a string.
    Script { frame: Option<&'a str>, request: &'a str },
    /// Returns the id of the frame inside the `<iframe>` with this ref, or null.
    ChildFrame { frame: Option<&'a str>, element: u32 },
    /// Click at a point of the top frame's viewport, in CSS pixels. A `Hover` comes first.
    Click { x: f64, y: f64 },
    /// Click there twice.
    DoubleClick { x: f64, y: f64 },
    /// Click there with the right button.
    RightClick { x: f64, y: f64 },
    /// Move the mouse to such a point.
    Hover { x: f64, y: f64 },
    /// Drag from one such point to another.
    Drag { from: [f64; 2], to: [f64; 2] },
    /// Press a key, wherever the focus is.
    Press { key: &'a Key },
    /// Put a local file into the file input with this ref.
    SetFile { frame: Option<&'a str>, element: u32, path: &'a str },
    /// Run JavaScript among the top frame's own scripts. Returns its value.
    Evaluate { script: &'a str },
    /// Tell the frame's script, through its `note`, of the elements that listen for clicks, and with
    /// `closed_roots` of the shadow roots that it cannot see into.
    Survey { frame: Option<&'a str>, closed_roots: bool },
    /// Returns false if no script listens for changes of the field with this ref, on it or around it.
    /// A browser that cannot tell returns null.
    HearsChange { frame: Option<&'a str>, element: u32 },
    /// Returns a PNG of the viewport, in Base64.
    Screenshot,
    /// Open an address in the tab.
    Navigate { url: &'a str },
    /// Returns the address of the page one `step` back (-1) or forward (1), or null.
    Neighbour { step: i8 },
    /// Go to that page, or with 0 load this one again.
    Go { step: i8 },
    /// Returns the `confirm` or `prompt` dialog that waits for an answer, as
    /// `{"type", "message", "url"}`, or null.
    Dialog,
    /// Answer that dialog.
    AnswerDialog { accept: bool, text: Option<&'a str> },
    /// Returns the browser's tabs: an array of `{"id", "title", "url", "current"}`.
    Tabs,
    /// Open an empty tab. Returns its id.
    OpenTab,
    /// Make all further calls go to this tab.
    SwitchTab { id: &'a str },
    /// Close a tab other than the current one.
    CloseTab { id: &'a str },
    /// Save all further downloads in this folder, each under a name of the browser's choosing.
    Downloads { folder: &'a str },
    /// A run of many actions starts or ends, so what each `Begin` sets up can stay in place.
    Run { on: bool },
    /// An action is about to start.
    Begin,
    /// Wait for the page to finish reacting to the action. Returns what it said meanwhile: an
    /// array of `{"source", "text"}`. The source is `dialog` or `console`; `challenge`, with the address
    /// that asks for a user name and password; `tab`, with the address, the `ids` of the new tabs and
    /// whether they have an `opener`; or `download`, with the file's name, its `state` (`begun`,
    /// `completed` or `canceled`) and the `file` that it is saved as.
    Settle,
}

/// A browser, one tab at a time. [`Chromium`] implements this for any DevTools connection, and
/// [`Firefox`] for any WebDriver BiDi session.
///
/// One without a mouse and keyboard fails `Hover`, `Drag` and `Press` with
/// [`Unsupported`](crate::ErrorKind::Unsupported). The page script then imitates their events.
pub trait Browser {
    /// Carries out a call. Error messages may quote the page: they are masked afterwards.
    async fn call(&mut self, call: BrowserCall<'_>) -> Result<Value>;
}
