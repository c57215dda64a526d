//! The guard and the agent as a state machine that a host steps.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use serde::Deserialize;
use serde_json::Value;

use super::mcp::{self, McpSession};
use super::port::{AnyBrowser, AnyModel, Effect, Finished, Port};
use super::sharing::SharedRedactor;
use crate::action::Action;
use crate::agent::{Cancel, Parties, RunOptions, Task, compress_chat};
use crate::browser::{Chromium, Firefox};
use crate::error::{Error, Result, error};
use crate::guard::{Guard, GuardOptions};
use crate::llm::{Llm, Model, ModelOptions};
use crate::page::Capture;
use crate::record::Recording;

/// Something for a [`Conversation`] to do.
#[derive(Deserialize)]
#[serde(tag = "request", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Request {
    /// [`Guard::observe`]. Finishes with a [`View`](crate::View).
    Observe { screenshot: Option<Capture> },
    /// [`Guard::act`], with an action or a model's reply that holds one. Finishes with a string.
    Act { action: Value },
    /// [`Agent::run`](crate::Agent::run), or with `chat` [`Agent::chat`](crate::Agent::chat).
    /// Without a `model`, the host is asked for each reply. `can_answer` says whether it has
    /// someone for [`Effect::Question`], and `keeps_progress` whether it wants [`Effect::Progress`].
    /// Finishes with a [`RunResult`](crate::RunResult).
    Run {
        goal: String,
        options: RunOptions,
        model: Option<ModelOptions>,
        #[serde(default)]
        chat: bool,
        #[serde(default)]
        can_answer: bool,
        #[serde(default)]
        keeps_progress: bool,
    },
    /// [`Guard::call`]. Finishes with the result and the view or null, as a pair.
    Call { name: String, arguments: Value },
    /// [`Guard::show_masked`]. Finishes with null.
    ShowMasked { on: bool },
    /// [`Guard::replay`] of a recording's JSON, or with `ask` [`Agent::replay`](crate::Agent::replay).
    /// The rest is as for `Run`.
    Replay {
        recording: String,
        options: RunOptions,
        model: Option<ModelOptions>,
        ask: bool,
        #[serde(default)]
        can_answer: bool,
        #[serde(default)]
        keeps_progress: bool,
    },
    /// [`Guard::recording`]. Finishes with a [`Recording`].
    Recording {},
    /// [`Agent::save`](crate::Agent::save). Finishes with a [`SavedChat`](crate::SavedChat).
    Save { secrets: bool },
    /// [`Agent::compress`](crate::Agent::compress). Finishes with null.
    Compress { model: Option<ModelOptions> },
    /// [`Agent::new_chat`](crate::Agent::new_chat). Finishes with null.
    NewChat {},
    /// [`Guard::tools`]. Finishes with a list of [`Tool`](crate::Tool)s.
    Tools {},
    /// [`Model::models`]. Finishes with a list of names.
    Models { model: ModelOptions },
    /// [`Llm::prepare`]. Finishes with a [`ModelInfo`](crate::ModelInfo).
    Prepare { model: ModelOptions },
    /// Finishes with an MCP server's `instructions` and `tools`.
    McpServer {},
    /// Calls one of those tools. Finishes with its `text` and `screenshot`.
    McpCall {
        name: String,
        arguments: Value,
        can_answer: bool,
        #[serde(default)]
        audit: bool,
    },
    /// Ends the audit log of those calls. Finishes with null.
    McpEnd {},
}

/// How a host reaches its browser.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Driver {
    /// It passes DevTools messages on.
    DevTools,
    /// It passes WebDriver BiDi messages on.
    Bidi,
    /// It carries out each [`Effect::Browser`] itself.
    Host,
}

struct State {
    guard: Guard,
    browser: AnyBrowser,
    session: McpSession,
}

/// A request that is under way. It gives the state back at its end.
type Work = Pin<Box<dyn Future<Output = (Box<State>, Result<Finished>)> + Send>>;

/// The guard and the agent as a lock-step state machine without I/O, for hosts in other languages.
///
/// The host calls [`start`](Self::start), carries out the [`Effect`] that it gets, and passes the
/// outcome to [`resume`](Self::resume), until the effect is [`Effect::Finished`]. Failures and
/// cancellation are replies like any other.
pub struct Conversation {
    port: Port,
    /// Here while idle, and inside the task otherwise.
    state: Option<Box<State>>,
    task: Option<Work>,
    lender: Option<SharedRedactor>,
}

impl Conversation {
    /// An idle conversation over a new guard. With a `lender`, the guard uses that redactor's vault.
    pub fn new(
        mut options: GuardOptions,
        driver: Driver,
        lender: Option<SharedRedactor>,
    ) -> Result<Self> {
        let port = Port::default();
        if options.host_reads_pictures {
            options.picture_reader = Some(Arc::new(port.clone()));
        }
        let mut guard = match &lender {
            Some(lender) => lender.guard(options)?,
            None => Guard::new(options)?,
        };
        guard.abilities.imitates_input = driver == Driver::Host;
        let browser = match driver {
            Driver::DevTools => AnyBrowser::Chromium(Box::new(Chromium::new(port.clone()))),
            Driver::Bidi => AnyBrowser::Firefox(Box::new(Firefox::new(port.clone()))),
            Driver::Host => AnyBrowser::Hosts(port.clone()),
        };
        let state = Box::new(State { guard, browser, session: McpSession::default() });
        Ok(Self { port, state: Some(state), task: None, lender })
    }

    /// Works with the guard, between requests.
    pub fn with_guard<T>(&mut self, work: impl FnOnce(&mut Guard) -> T) -> Result<T> {
        let mut state = self.take_state()?;
        let result = work(&mut state.guard);
        let checked = state.guard.redactor.check_detector();
        self.put_state(state);
        checked.map(|()| result)
    }

    fn take_state(&mut self) -> Result<Box<State>> {
        if let (Some(lender), Some(state)) = (&self.lender, &mut self.state) {
            lender.lend_to(&mut state.guard)?;
        }
        self.state.take().ok_or_else(busy)
    }

    fn put_state(&mut self, mut state: Box<State>) {
        if let Some(lender) = &self.lender {
            lender.take_back(&mut state.guard);
        }
        self.state = Some(state);
    }

    /// Begins a request.
    pub fn start(&mut self, request: Request) -> Result<Effect> {
        let mut state = self.take_state()?;
        let port = self.port.clone();
        self.task = Some(Box::pin(async move {
            let result = state.serve(port, request).await;
            // A run has reported its own failure, and what else holds an unchecked text must not go out.
            let checked = state.guard.redactor.check_detector();
            let result =
                if matches!(result, Ok(Finished::Ran(_))) { result } else { checked.and(result) };
            (state, result)
        }));
        self.advance()
    }

    /// Goes on, with the outcome of the last effect.
    pub fn resume(&mut self, reply: Result<Value>) -> Result<Effect> {
        self.port.mailbox().reply = self.task.is_some().then_some(reply);
        self.advance()
    }

    /// Ends the current request, if there is one, without any more I/O.
    pub fn abandon(&mut self) {
        while self.task.is_some() {
            _ = self.resume(Err(error!(Cancelled, "the run was cancelled")));
        }
    }

    fn advance(&mut self) -> Result<Effect> {
        let task =
            self.task.as_mut().ok_or_else(|| error!(Protocol, "there is no request to resume"))?;
        match task.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Pending => {
                Ok(self.port.mailbox().effect.take().expect("a task waits only on its port"))
            }
            Poll::Ready((state, result)) => {
                self.task = None;
                self.put_state(state);
                result.map(|result| Effect::Finished { result })
            }
        }
    }
}

/// A borrowed vault must go back, also from the middle of a request.
impl Drop for Conversation {
    fn drop(&mut self) {
        if self.lender.is_some() && !std::thread::panicking() {
            self.abandon();
        }
    }
}

fn busy() -> Error {
    error!(Protocol, "this guard or agent is busy with another call: wait for that one to end")
}

impl State {
    async fn serve(&mut self, mut port: Port, request: Request) -> Result<Finished> {
        let Self { guard, browser, session } = self;
        Ok(match request {
            Request::Observe { screenshot } => {
                Finished::View(guard.look(browser, screenshot).await?.into())
            }
            Request::Act { action } => {
                let action = Action::parse(
                    &action.as_str().map_or_else(|| action.to_string(), String::from),
                )?;
                Finished::Acted(guard.act(browser, &mut port, &action).await?)
            }
            Request::Call { name, arguments } => {
                let (result, view) =
                    guard.call(browser, &mut port, &name, &arguments.to_string()).await?;
                Finished::Called(result, view.map(Box::new))
            }
            Request::Run { goal, options, model, chat, can_answer, keeps_progress } => {
                port.mailbox().keeps_progress = keeps_progress;
                port.mailbox().can_answer = can_answer;
                let task = if chat { Task::Message(&goal) } else { Task::Goal(&goal) };
                self.work_on(task, &options, model, port).await?
            }
            Request::Replay { recording, options, model, ask, can_answer, keeps_progress } => {
                port.mailbox().keeps_progress = keeps_progress;
                port.mailbox().can_answer = can_answer;
                let task =
                    Task::Replay { recording: &Recording::from_json(&recording)?, has_model: ask };
                self.work_on(task, &options, model, port).await?
            }
            Request::ShowMasked { on } => {
                guard.show_masked(browser, on).await?;
                Finished::Nothing
            }
            Request::Compress { model } => {
                compress_chat(guard, &mut AnyModel::new(&port, model)?, &mut port).await?;
                Finished::Nothing
            }
            Request::NewChat {} => {
                guard.new_chat();
                Finished::Nothing
            }
            Request::Recording {} => Finished::Recording(guard.recording()?.clone()),
            Request::Save { secrets } => Finished::Saved(guard.save(secrets)),
            Request::Tools {} => Finished::Tools(guard.tools()),
            Request::Models { model } => Finished::Models(Model::new(port, model)?.models().await?),
            Request::Prepare { model } => {
                Finished::Model(Model::new(port, model)?.prepare().await?)
            }
            Request::McpServer {} => Finished::McpServer(mcp::describe(guard)),
            Request::McpCall { name, arguments, can_answer, audit } => {
                port.mailbox().can_answer = can_answer;
                let call = (name.as_str(), &*arguments.to_string());
                Finished::McpResult(session.call(guard, (browser, &mut port), call, audit).await?)
            }
            Request::McpEnd {} => {
                session.end(guard, &mut port).await?;
                Finished::Nothing
            }
        })
    }

    async fn work_on(
        &mut self,
        task: Task<'_>,
        options: &RunOptions,
        model: Option<ModelOptions>,
        mut port: Port,
    ) -> Result<Finished> {
        let Self { guard, browser, .. } = self;
        // A host cancels through its replies.
        let (llm, cancel) = (&mut AnyModel::new(&port, model)?, &Cancel::default());
        let result =
            Parties { guard, browser, llm, user: &mut port, cancel }.work_on(task, options).await;
        Ok(Finished::Ran(result.into()))
    }
}
