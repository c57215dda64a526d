//! A [`Browser`] over WebDriver BiDi, so that every host drives Firefox alike.

mod events;
mod history;
mod input;
mod scripts;
mod tabs;
mod waiting;

use foldhash::{HashMap, HashSet};
use serde_json::{Value, json};

pub use self::events::{BIDI_EVENTS, BidiEvent};
use self::history::Crossings;
use super::activity::Activity;
use super::shared::up_to_dialog;
use super::{Browser, BrowserCall};
use crate::error::{Error, ErrorKind, Result, error};

/// A WebDriver BiDi session that leaves dialogs unhandled, and is subscribed to [`BIDI_EVENTS`].
///
/// The connection accepts the tab's alerts. While a `confirm` or `prompt` dialog is open there, a
/// command of the modules `script` and `input`, or one that navigates or takes a screenshot, fails
/// at once with [`ErrorKind::Dialog`]. So does one that is under way when the dialog opens.
pub trait Bidi {
    /// Sends a command and returns its result. An error's message has the protocol's error code in it.
    async fn send(&mut self, method: &str, params: Value) -> Result<Value>;

    /// The events since the last call.
    async fn events(&mut self) -> Result<Vec<BidiEvent>>;

    /// The id of the tab's browsing context.
    async fn tab(&mut self) -> Result<String>;

    /// Makes another browsing context the tab.
    async fn switch(&mut self, _tab: &str) -> Result<()> {
        Err(Error::new(ErrorKind::Browser, "this connection cannot switch tabs"))
    }
}

/// Drives a Firefox tab through a [`Bidi`] session.
pub struct Firefox<B> {
    bidi: B,
    tab: Option<String>,
    /// The name of the isolated world. Each driver has its own, since a world outlives it.
    sandbox: String,
    activity: Activity,
    /// The tab's frames, as far as they are known.
    frames: HashSet<String>,
    /// The latest navigation of each frame.
    navigations: HashMap<String, Value>,
    /// The top frame's new document is there, and may still be loading.
    has_committed: bool,
    /// The frame in which the open dialog was raised.
    dialog_frame: String,
    /// The tabs that were open before the action.
    tabs: Vec<String>,
    /// The tabs that were worked in before this one.
    visited: HashSet<String>,
    crossings: Crossings,
}

fn text_at(value: &Value, pointer: &str) -> Result<String> {
    let text = value.pointer(pointer).and_then(Value::as_str).map(String::from);
    text.ok_or_else(|| {
        Error::new(ErrorKind::Browser, format!("the browser's answer lacks {pointer}"))
    })
}

impl<B: Bidi> Firefox<B> {
    /// Takes a session. Nothing is sent until the first call.
    pub fn new(bidi: B) -> Self {
        let number = getrandom::u64().expect("the system has a source of random numbers");
        Self {
            bidi,
            tab: None,
            sandbox: format!("maskagent {number}"),
            activity: Activity::default(),
            frames: HashSet::default(),
            navigations: HashMap::default(),
            has_committed: false,
            dialog_frame: String::new(),
            tabs: Vec::new(),
            visited: HashSet::default(),
            crossings: Crossings::default(),
        }
    }

    async fn tab(&mut self) -> Result<String> {
        if let Some(tab) = &self.tab {
            return Ok(tab.clone());
        }
        let tab = self.bidi.tab().await?;
        Ok(self.tab.insert(tab).clone())
    }

    async fn context_of(&mut self, frame: Option<&str>) -> Result<String> {
        match frame {
            Some(frame) => Ok(frame.into()),
            None => self.tab().await,
        }
    }

    /// Firefox has the same error for a frame that has gone and for a tab that was closed.
    async fn send(&mut self, method: &str, params: Value) -> Result<Value> {
        let outcome = self.bidi.send(method, params).await;
        if outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Browser) {
            let tab = self.tab().await?;
            if !self.top_contexts().await?.iter().any(|context| context["context"] == *tab) {
                return Err(error!(PageClosed, "the page was closed"));
            }
        }
        outcome
    }

    /// Sends a command whose `context` is the tab.
    async fn send_to_tab(&mut self, method: &str, mut params: Value) -> Result<Value> {
        params["context"] = self.tab().await?.into();
        self.send(method, params).await
    }
}

impl<B: Bidi> Browser for Firefox<B> {
    async fn call(&mut self, call: BrowserCall<'_>) -> Result<Value> {
        Ok(match call {
            BrowserCall::Script { frame, request } => self.script(frame, request).await?.into(),
            BrowserCall::ChildFrame { frame, element } => self.child_frame(frame, element).await?,
            BrowserCall::Click { x, y } => up_to_dialog(self.click([x, y], input::LEFT, 1).await)?,
            BrowserCall::DoubleClick { x, y } => {
                up_to_dialog(self.click([x, y], input::LEFT, 2).await)?
            }
            BrowserCall::RightClick { x, y } => {
                up_to_dialog(self.click([x, y], input::RIGHT, 1).await)?
            }
            BrowserCall::Hover { x, y } => up_to_dialog(self.hover([x, y]).await)?,
            BrowserCall::Drag { from, to } => up_to_dialog(self.drag(from, to).await)?,
            BrowserCall::Press { key } => up_to_dialog(self.press(key).await)?,
            BrowserCall::SetFile { frame, element, path } => {
                up_to_dialog(self.set_file(frame, element, path).await)?
            }
            BrowserCall::Evaluate { script } => self.evaluate(script).await?,
            BrowserCall::Survey { frame, closed_roots: true } => {
                self.find_closed_roots(frame).await?.into()
            }
            // The protocol cannot list a page's listeners, and events come whether or not a run is on.
            BrowserCall::Survey { .. }
            | BrowserCall::HearsChange { .. }
            | BrowserCall::Run { .. } => Value::Null,
            BrowserCall::Screenshot => {
                let picture =
                    self.send_to_tab("browsingContext.captureScreenshot", json!({})).await?;
                text_at(&picture, "/data")?.into()
            }
            BrowserCall::Navigate { url } => up_to_dialog(self.navigate(url).await)?,
            BrowserCall::Neighbour { step } => self.neighbour(step).await?.into(),
            BrowserCall::Go { step } => up_to_dialog(self.go(step).await)?,
            BrowserCall::Dialog => json!(self.dialog().await?),
            BrowserCall::AnswerDialog { accept, text } => {
                self.answer_dialog(accept, text).await?.into()
            }
            BrowserCall::Tabs => json!(self.list_tabs().await?),
            BrowserCall::OpenTab => self.open_tab().await?.into(),
            BrowserCall::SwitchTab { id } => self.switch_tab(id).await?.into(),
            BrowserCall::CloseTab { id } => {
                self.send("browsingContext.close", json!({"context": id})).await?
            }
            BrowserCall::Downloads { folder } => self.save_downloads(folder).await?,
            BrowserCall::Begin => self.begin().await?.into(),
            BrowserCall::Settle => json!(self.settle().await?),
        })
    }
}
