//! The crate's I/O traits, implemented by handing each call to a host and waiting for its reply.

use std::future::poll_fn;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Poll;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::mcp::{McpResult, McpServer};
use crate::action::{Confirmation, Decision, Tool};
use crate::agent::RunResult;
use crate::browser::{Bidi, BidiEvent, Browser, BrowserCall, Cdp, CdpEvent, Chromium, Firefox};
use crate::error::{Result, error};
use crate::guard::{Answer, Event, Question, User, fetch_with};
use crate::llm::{
    Http, HttpRequest, HttpResponse, Listener, Llm, Model, ModelInfo, ModelOptions, ModelReply,
    ModelRequest,
};
use crate::mask::Masked;
use crate::page::View;
use crate::picture::{Pdf, PdfPage, Pending, PictureReader, Reading, reading_from_json};
use crate::record::{AuditEntry, Recording, SavedChat};

/// What a [`Conversation`](super::Conversation) needs next. Each says what to reply with.
///
/// It has no `Debug`, because a DevTools command can hold a real value.
#[derive(Serialize)]
#[serde(tag = "effect", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Effect {
    /// [`Cdp::send`]. Reply with the command's result.
    Cdp { target: Option<String>, method: String, params: Value },
    /// [`Cdp::events`]. Reply with a list of `{method, params}`.
    CdpEvents,
    /// [`Cdp::switch`]. Reply with null.
    CdpSwitch { tab: String },
    /// [`Bidi::send`]. Reply with the command's result.
    Bidi { method: String, params: Value },
    /// [`Bidi::events`]. Reply with a list of `{method, params}`.
    BidiEvents,
    /// [`Bidi::tab`]. Reply with a string.
    BidiTab,
    /// [`Bidi::switch`]. Reply with null.
    BidiSwitch { tab: String },
    /// [`Browser::call`], for [`Driver::Host`](super::Driver::Host). Reply with its result.
    Browser { call: Value },
    /// [`Http::send`]. Reply with `{status, headers}`, the headers as pairs.
    Http { request: HttpRequest },
    /// [`Http::read`], after [`Http::heard`] if `heard`. Reply with a string, or null at the end.
    HttpRead { heard: bool },
    /// [`Llm::complete`], for a model of the host's own. Reply with its text.
    Model { request: ModelRequest },
    /// [`User::confirm`]. Reply with a [`Decision`].
    Confirm { confirmation: Confirmation },
    /// [`User::event`]. Reply with null.
    Event { event: Event },
    /// [`User::audit`]. Reply with null, also after a cancellation.
    Audit { entry: AuditEntry },
    /// [`User::text_and_source`]. Reply with null.
    Text { text: String, written: String },
    /// [`User::progress`]. Reply with null.
    Progress { saved: SavedChat },
    /// [`User::answer`]. Reply with a boolean, a string, a list of strings, or null.
    Question { question: Question },
    /// [`User::call_tool`]. Reply with the tool's result.
    Tool { name: String, arguments: Value },
    /// [`User::move_file`]. Reply with a boolean.
    MoveFile { from: String, to: String },
    /// [`PictureReader::read`], with the PNG in Base64. Reply with a [`Reading`].
    ReadPicture { png: String },
    /// [`PictureReader::read_pdf`], with either the file in Base64 or its path. Reply with a list of [`PdfPage`]s.
    ReadPdf { bytes: Option<String>, path: Option<String> },
    /// The request is over, with this result.
    Finished { result: Finished },
}

/// What a [`Request`](super::Request) ends with. Each is written as the JSON of what it holds.
#[derive(Serialize)]
#[serde(untagged)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Finished {
    Nothing,
    View(Box<View>),
    Acted(Masked),
    Called(Masked, Option<Box<View>>),
    Ran(Box<RunResult>),
    Recording(Recording),
    Saved(SavedChat),
    Tools(Vec<Tool>),
    Models(Vec<String>),
    Model(ModelInfo),
    McpServer(McpServer),
    McpResult(McpResult),
}

#[derive(Default)]
pub(super) struct Mailbox {
    pub effect: Option<Effect>,
    pub reply: Option<Result<Value>>,
    pub can_answer: bool,
    pub keeps_progress: bool,
    heard: bool,
}

#[derive(Clone, Default)]
pub(super) struct Port(Arc<Mutex<Mailbox>>);

impl Port {
    pub(super) fn mailbox(&self) -> MutexGuard<'_, Mailbox> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn exchange<T: DeserializeOwned>(&self, effect: Effect) -> Result<T> {
        self.mailbox().effect = Some(effect);
        let reply =
            poll_fn(|_| self.mailbox().reply.take().map_or(Poll::Pending, Poll::Ready)).await?;
        serde_json::from_value(reply)
            .map_err(|_| error!(Protocol, "the host's reply does not suit the effect"))
    }
}

impl Cdp for Port {
    async fn send(&mut self, target: Option<&str>, method: &str, params: Value) -> Result<Value> {
        self.exchange(Effect::Cdp {
            target: target.map(String::from),
            method: method.into(),
            params,
        })
        .await
    }

    async fn events(&mut self) -> Result<Vec<CdpEvent>> {
        self.exchange(Effect::CdpEvents).await
    }

    async fn switch(&mut self, tab: &str) -> Result<()> {
        self.exchange(Effect::CdpSwitch { tab: tab.into() }).await
    }
}

impl Bidi for Port {
    async fn send(&mut self, method: &str, params: Value) -> Result<Value> {
        self.exchange(Effect::Bidi { method: method.into(), params }).await
    }

    async fn events(&mut self) -> Result<Vec<BidiEvent>> {
        self.exchange(Effect::BidiEvents).await
    }

    async fn tab(&mut self) -> Result<String> {
        self.exchange(Effect::BidiTab).await
    }

    async fn switch(&mut self, tab: &str) -> Result<()> {
        self.exchange(Effect::BidiSwitch { tab: tab.into() }).await
    }
}

/// Chromium or Firefox over the host's connection, or a browser of the host's own.
pub(super) enum AnyBrowser {
    Chromium(Box<Chromium<Port>>),
    Firefox(Box<Firefox<Port>>),
    Hosts(Port),
}

impl Browser for AnyBrowser {
    async fn call(&mut self, call: BrowserCall<'_>) -> Result<Value> {
        match self {
            Self::Chromium(chromium) => chromium.call(call).await,
            Self::Firefox(firefox) => firefox.call(call).await,
            Self::Hosts(port) => {
                port.exchange(Effect::Browser { call: serde_json::json!(call) }).await
            }
        }
    }
}

impl Http for Port {
    async fn send(&mut self, request: &HttpRequest) -> Result<HttpResponse> {
        self.exchange(Effect::Http { request: request.clone() }).await
    }

    async fn read(&mut self) -> Result<Option<String>> {
        let heard = std::mem::take(&mut self.mailbox().heard);
        self.exchange(Effect::HttpRead { heard }).await
    }

    fn heard(&mut self) {
        self.mailbox().heard = true;
    }
}

/// A model on a server, or one of the host's own.
pub(super) enum AnyModel {
    Served(Box<Model<Port>>),
    Hosts(Port),
}

impl AnyModel {
    pub(super) fn new(port: &Port, options: Option<ModelOptions>) -> Result<Self> {
        Ok(match options {
            Some(options) => Self::Served(Box::new(Model::new(port.clone(), options)?)),
            None => Self::Hosts(port.clone()),
        })
    }
}

impl Llm for AnyModel {
    async fn prepare(&mut self) -> Result<ModelInfo> {
        match self {
            Self::Served(model) => model.prepare().await,
            Self::Hosts(_) => Ok(ModelInfo::default()),
        }
    }

    async fn complete(&mut self, request: &ModelRequest) -> Result<ModelReply> {
        self.stream(request, &mut ()).await
    }

    async fn stream(
        &mut self,
        request: &ModelRequest,
        listener: &mut impl Listener,
    ) -> Result<ModelReply> {
        match self {
            Self::Served(model) => model.stream(request, listener).await,
            Self::Hosts(port) => port
                .exchange::<String>(Effect::Model { request: request.clone() })
                .await
                .map(ModelReply::from),
        }
    }
}

impl User for Port {
    async fn confirm(&mut self, question: &Confirmation) -> Result<Decision> {
        self.exchange(Effect::Confirm { confirmation: question.clone() }).await
    }

    async fn event(&mut self, event: &Event) -> Result<()> {
        self.exchange(Effect::Event { event: event.clone() }).await
    }

    async fn audit(&mut self, entry: &AuditEntry) -> Result<()> {
        self.exchange(Effect::Audit { entry: entry.clone() }).await
    }

    async fn text_and_source(&mut self, text: &str, written: &str) -> Result<()> {
        self.exchange(Effect::Text { text: text.into(), written: written.into() }).await
    }

    fn keeps_progress(&self) -> bool {
        self.mailbox().keeps_progress
    }

    async fn progress(&mut self, saved: &SavedChat) -> Result<()> {
        self.exchange(Effect::Progress { saved: saved.clone() }).await
    }

    fn can_answer(&self) -> bool {
        self.mailbox().can_answer
    }

    async fn answer(&mut self, question: &Question) -> Result<Option<Answer>> {
        self.exchange(Effect::Question { question: question.clone() }).await
    }

    async fn call_tool(&mut self, name: &str, arguments: &Value) -> Result<Value> {
        self.exchange(Effect::Tool { name: name.into(), arguments: arguments.clone() }).await
    }

    async fn move_file(&mut self, from: &str, to: &str) -> Result<bool> {
        self.exchange(Effect::MoveFile { from: from.into(), to: to.into() }).await
    }

    async fn fetch(&mut self, request: &HttpRequest) -> Result<(HttpResponse, String)> {
        fetch_with(self, request).await
    }
}

impl PictureReader for Port {
    fn read<'a>(&'a self, png: &'a [u8]) -> Pending<'a, Reading> {
        Box::pin(async move {
            let reply: Value =
                self.exchange(Effect::ReadPicture { png: BASE64_STANDARD.encode(png) }).await?;
            reading_from_json(&reply.to_string())
        })
    }

    fn read_pdf<'a>(&'a self, pdf: Pdf<'a>) -> Pending<'a, Vec<PdfPage>> {
        let (bytes, path) = match pdf {
            Pdf::Bytes(bytes) => (Some(BASE64_STANDARD.encode(bytes)), None),
            Pdf::File(path) => (None, Some(path.into())),
        };
        Box::pin(self.exchange(Effect::ReadPdf { bytes, path }))
    }
}
