//! A [`Browser`] over the Chrome DevTools Protocol, so that every host drives Chromium alike.

mod events;
mod input;
mod listeners;
mod survey;
mod tabs;
mod waiting;

use foldhash::{HashMap, HashSet};
use serde_json::{Value, json};

pub use self::events::{CDP_EVENTS, CdpEvent};
use super::activity::Activity;
use super::shared::{MAX_SCRIPT_TIME, up_to_dialog, with_time_limit};
use super::{Browser, BrowserCall, PAGE_SCRIPT};
use crate::error::{Error, ErrorKind, Result};

/// A DevTools connection to a tab.
///
/// While the `Page` domain is enabled, the connection accepts alerts, and leaves `confirm` and
/// `prompt` dialogs open. A command that such a dialog blocks fails at once, with
/// [`ErrorKind::Dialog`]. It blocks all but `Page.handleJavaScriptDialog` and the `Target` domain.
pub trait Cdp {
    /// Sends a command and returns its result. With a `target`, it goes to the out-of-process
    /// frame that has this id.
    async fn send(&mut self, target: Option<&str>, method: &str, params: Value) -> Result<Value>;

    /// The [`CDP_EVENTS`] that the tab has sent since the last call.
    async fn events(&mut self) -> Result<Vec<CdpEvent>>;

    /// Connects to the tab with this target id instead: the first one, or one opened since.
    async fn switch(&mut self, _tab: &str) -> Result<()> {
        Err(Error::new(ErrorKind::Browser, "this connection cannot switch tabs"))
    }
}

/// The page script, running in one document.
#[derive(Clone)]
struct World {
    pub target: Option<String>,
    pub context: Value,
    pub script: String,
    pub document: Option<String>,
}

/// Drives a Chromium tab through a [`Cdp`] connection.
pub struct Chromium<C> {
    cdp: C,
    top_frame: Option<String>,
    worlds: HashMap<String, World>,
    /// For each child frame, the target of the frame around it.
    parents: HashMap<String, Option<String>>,
    activity: Activity,
    /// For each script, the nodes that it was told of.
    noted: HashMap<String, HashSet<i64>>,
    /// The tabs that were open before the action.
    tabs: Vec<String>,
    in_run: bool,
    /// The DevTools domains that send the tab's events are enabled.
    listening: bool,
}

fn text_at(value: &mut Value, pointer: &str) -> Result<String> {
    if let Some(thrown) = value.pointer("/exceptionDetails/exception/description") {
        let line = thrown.as_str().and_then(|text| text.lines().next()).unwrap_or_default();
        return Err(Error::new(ErrorKind::Browser, format!("the page script failed: {line}")));
    }
    match value.pointer_mut(pointer).map(Value::take) {
        Some(Value::String(text)) => Ok(text),
        _ => Err(Error::new(ErrorKind::Browser, format!("the browser's answer lacks {pointer}"))),
    }
}

/// Whether a call failed because its document was gone before the call could start.
fn is_stale(error: &Error) -> bool {
    let signs = ["Cannot find context", "Could not find object", "Invalid remote object"];
    error.kind() == ErrorKind::Browser && signs.iter().any(|sign| error.message().contains(sign))
}

impl<C: Cdp> Chromium<C> {
    /// Takes a connection. Nothing is sent until the first call.
    pub fn new(cdp: C) -> Self {
        Self {
            cdp,
            top_frame: None,
            worlds: HashMap::default(),
            parents: HashMap::default(),
            noted: HashMap::default(),
            tabs: Vec::new(),
            activity: Activity::default(),
            in_run: false,
            listening: false,
        }
    }

    async fn top_frame(&mut self) -> Result<String> {
        if let Some(id) = &self.top_frame {
            return Ok(id.clone());
        }
        let mut tree = self.cdp.send(None, "Page.getFrameTree", json!({})).await?;
        Ok(self.top_frame.insert(text_at(&mut tree, "/frameTree/frame/id")?).clone())
    }

    async fn frame_id(&mut self, frame: Option<&str>) -> Result<String> {
        match frame {
            Some(frame) => Ok(frame.to_owned()),
            None => self.top_frame().await,
        }
    }

    async fn install(&mut self, frame: &str) -> Result<World> {
        // In a shared world, a node that one frame's script touches first keeps that frame's classes.
        let params = json!({"frameId": frame, "worldName": format!("maskagent {frame}")});
        // A frame runs in its parent's process, or else is a target of its own.
        let mut target = self.parents.get(frame).cloned().flatten();
        let mut created =
            self.cdp.send(target.as_deref(), "Page.createIsolatedWorld", params.clone()).await;
        if self.parents.contains_key(frame)
            && created.as_ref().is_err_and(|e| e.kind() == ErrorKind::Browser)
        {
            target = Some(frame.to_owned());
            created = self.cdp.send(target.as_deref(), "Page.createIsolatedWorld", params).await;
        }
        let expression = format!("(() => {{{PAGE_SCRIPT}; return maskagent}})()");
        let context = created?["executionContextId"].take();
        let params = json!({"expression": expression, "contextId": context});
        let mut result = self.cdp.send(target.as_deref(), "Runtime.evaluate", params).await?;
        let script = text_at(&mut result, "/result/objectId")?;
        let world = World { target, context, script, document: None };
        if let Some(old) = self.worlds.insert(frame.to_owned(), world.clone()) {
            self.noted.remove(&old.script);
        }
        Ok(world)
    }

    /// Calls a function of the page script, installing the script first if the document is new.
    async fn invoke(
        &mut self,
        frame: Option<&str>,
        function: &str,
        argument: Value,
    ) -> Result<(World, Value)> {
        let frame = self.frame_id(frame).await?;
        let mut known = self.worlds.get(&frame).cloned();
        loop {
            let fresh = known.is_none();
            let world = match known.take() {
                Some(world) => world,
                None => self.install(&frame).await?,
            };
            let params = json!({
                "objectId": world.script,
                "functionDeclaration": format!("function (argument) {{ return this.{function}(argument) }}"),
                "arguments": [{"value": argument}],
                "awaitPromise": true,
            });
            match self.cdp.send(world.target.as_deref(), "Runtime.callFunctionOn", params).await {
                Ok(result) => return Ok((world, result)),
                Err(error) if fresh || !is_stale(&error) => {
                    // A frame that moved to another process has left its target behind.
                    if world.target.is_some() {
                        self.worlds.remove(&frame);
                    }
                    return Err(error);
                }
                Err(_) => {}
            }
        }
    }

    async fn script(&mut self, frame: Option<&str>, request: &str) -> Result<String> {
        let (_, mut result) = self.invoke(frame, "handle", request.into()).await?;
        text_at(&mut result, "/result/value")
    }

    async fn child_frame(&mut self, frame: Option<&str>, element: u32) -> Result<Value> {
        let (world, mut result) = self.invoke(frame, "node", element.into()).await?;
        let Ok(object) = text_at(&mut result, "/result/objectId") else { return Ok(Value::Null) };
        let (target, params) = (world.target.as_deref(), json!({"objectId": object}));
        let mut node = self.cdp.send(target, "DOM.describeNode", params.clone()).await?;
        self.cdp.send(target, "Runtime.releaseObject", params).await?;
        let Ok(child) = text_at(&mut node, "/node/frameId") else { return Ok(Value::Null) };
        self.parents.insert(child.clone(), world.target);
        Ok(child.into())
    }

    async fn evaluate(&mut self, script: &str) -> Result<Value> {
        // The time limit ends a busy loop, and the race a promise that never settles.
        let expression = with_time_limit(script);
        let params = json!({"expression": expression, "awaitPromise": true, "returnByValue": true, "timeout": MAX_SCRIPT_TIME});
        let mut result = self.cdp.send(None, "Runtime.evaluate", params).await?;
        let thrown = &result["exceptionDetails"]["exception"];
        match thrown["description"].as_str().or(thrown["value"].as_str()) {
            Some(cause) => {
                Err(Error::new(ErrorKind::Browser, format!("the script failed: {cause}")))
            }
            None => Ok(result["result"]["value"].take()),
        }
    }
}

impl<C: Cdp> Browser for Chromium<C> {
    async fn call(&mut self, call: BrowserCall<'_>) -> Result<Value> {
        Ok(match call {
            BrowserCall::Script { frame, request } => self.script(frame, request).await?.into(),
            BrowserCall::ChildFrame { frame, element } => self.child_frame(frame, element).await?,
            BrowserCall::Click { x, y } => up_to_dialog(self.click([x, y], "left", 1).await)?,
            BrowserCall::DoubleClick { x, y } => up_to_dialog(self.click([x, y], "left", 2).await)?,
            BrowserCall::RightClick { x, y } => up_to_dialog(self.click([x, y], "right", 1).await)?,
            BrowserCall::Downloads { folder } => self.save_downloads(folder).await?,
            BrowserCall::Hover { x, y } => {
                up_to_dialog(self.mouse("mouseMoved", [x, y], false).await)?
            }
            BrowserCall::Drag { from, to } => up_to_dialog(self.drag(from, to).await)?,
            BrowserCall::Press { key } => up_to_dialog(self.press(key).await)?,
            BrowserCall::SetFile { frame, element, path } => {
                up_to_dialog(self.set_file(frame, element, path).await)?
            }
            BrowserCall::Evaluate { script } => self.evaluate(script).await?,
            BrowserCall::Neighbour { step } => self.history_entry(step).await?["url"].clone(),
            BrowserCall::Go { step } => up_to_dialog(self.go(step).await)?,
            BrowserCall::Dialog => json!(self.dialog().await?),
            BrowserCall::AnswerDialog { accept, text } => {
                self.answer_dialog(accept, text).await?.into()
            }
            BrowserCall::Tabs => json!(self.list_tabs().await?),
            BrowserCall::OpenTab => self.open_tab().await?.into(),
            BrowserCall::SwitchTab { id } => self.switch_tab(id).await?.into(),
            BrowserCall::CloseTab { id } => {
                self.cdp.send(None, "Target.closeTarget", json!({"targetId": id})).await?
            }
            BrowserCall::Survey { frame, closed_roots } => {
                self.survey(frame, closed_roots).await?.into()
            }
            BrowserCall::HearsChange { frame, element } => {
                self.hears_change(frame, element).await?.into()
            }
            BrowserCall::Screenshot => {
                let params = json!({"format": "png", "optimizeForSpeed": true});
                let mut picture = self.cdp.send(None, "Page.captureScreenshot", params).await?;
                text_at(&mut picture, "/data")?.into()
            }
            BrowserCall::Navigate { url } => up_to_dialog(self.navigate(url).await)?,
            BrowserCall::Run { on } => self.run(on).await?.into(),
            BrowserCall::Begin => self.begin().await?.into(),
            BrowserCall::Settle => json!(self.settle().await?),
        })
    }
}
