use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::chat::Chat;
use super::port::{AnyBrowser, AnyModel, Effect, Port};
use super::replay::Player;
use super::runner::{Parties, Runner};
use super::{Cancel, Guard, Recording, RunOptions};
use crate::action::Action;
use crate::browser::Chromium;
use crate::error::{Result, error};
use crate::llm::{Llm, Model, ModelOptions};
use crate::page::Capture;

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
    /// someone for [`Effect::Question`]. Finishes with a [`RunResult`](crate::RunResult).
    Run {
        goal: String,
        options: RunOptions,
        model: Option<ModelOptions>,
        #[serde(default)]
        chat: bool,
        #[serde(default)]
        can_answer: bool,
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
}

struct State {
    guard: Guard,
    browser: AnyBrowser,
    chat: Chat,
}

type Task = Pin<Box<dyn Future<Output = (Box<State>, Result<Value>)> + Send>>;

/// The guard and the agent as a lock-step state machine without I/O, for hosts in other languages.
///
/// The host calls [`start`](Self::start), carries out the [`Effect`] that it gets, and passes the
/// outcome to [`resume`](Self::resume), until the effect is [`Effect::Finished`]. Failures and
/// cancellation are replies like any other.
pub struct Conversation {
    port: Port,
    /// Here while idle, and inside the task otherwise.
    state: Option<Box<State>>,
    task: Option<Task>,
}

impl Conversation {
    /// An idle conversation over a guard, for a host with a DevTools connection.
    pub fn new(guard: Guard) -> Self {
        Self::over(guard, |port| AnyBrowser::Chromium(Box::new(Chromium::new(port))))
    }

    /// The same for a host without one, which carries out each [`Effect::Browser`] itself.
    pub fn with_hosts_browser(mut guard: Guard) -> Self {
        guard.imitates = true;
        Self::over(guard, AnyBrowser::Own)
    }

    fn over(mut guard: Guard, browser: fn(Port) -> AnyBrowser) -> Self {
        let port = Port::default();
        let chat = std::mem::take(&mut guard.resumed);
        let state = Box::new(State { guard, browser: browser(port.clone()), chat });
        Self { port, state: Some(state), task: None }
    }

    /// The guard, between requests.
    pub fn guard(&mut self) -> Result<&mut Guard> {
        self.state.as_mut().map(|state| &mut state.guard).ok_or_else(busy)
    }

    /// Begins a request.
    pub fn start(&mut self, request: Request) -> Result<Effect> {
        let mut state = self.state.take().ok_or_else(busy)?;
        let port = self.port.clone();
        self.task = Some(Box::pin(async move {
            let result = state.serve(port, request).await;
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
                (self.state, self.task) = (Some(state), None);
                result.map(|result| Effect::Finished { result })
            }
        }
    }
}

fn busy() -> crate::Error {
    error!(Protocol, "this guard or agent is busy with another call: wait for that one to end")
}

fn to_json(value: impl Serialize) -> Value {
    json!(value)
}

impl State {
    async fn serve(&mut self, mut port: Port, request: Request) -> Result<Value> {
        let Self { guard, browser, chat } = self;
        let cancel = &Cancel::default();
        match request {
            Request::Observe { screenshot } => guard.look(browser, screenshot).await.map(to_json),
            Request::Act { action } => {
                let action = Action::parse(
                    &action.as_str().map_or_else(|| action.to_string(), String::from),
                )?;
                guard.act(browser, &mut port, &action).await.map(to_json)
            }
            Request::Run { goal, options, model, chat: in_chat, can_answer } => {
                port.mailbox().can_answer = can_answer;
                let llm = &mut AnyModel::new(&port, model)?;
                let parties = Parties { guard, browser, llm, user: &mut port, cancel };
                Ok(to_json(
                    Runner::new(parties, in_chat.then_some(chat), &options).turn(&goal).await,
                ))
            }
            Request::Call { name, arguments } => {
                guard.call(browser, &mut port, &name, &arguments.to_string()).await.map(to_json)
            }
            Request::ShowMasked { on } => guard.show_masked(browser, on).await.map(to_json),
            Request::Replay { recording, options, model, ask, can_answer } => {
                port.mailbox().can_answer = can_answer;
                let recording = Recording::from_json(&recording)?;
                let llm = &mut AnyModel::new(&port, model)?;
                let parties = Parties { guard, browser, llm, user: &mut port, cancel };
                let runner = Runner::new(parties, None, &options);
                Ok(to_json(runner.replay(Player::new(&recording, ask)).await))
            }
            Request::Recording {} => guard.recording().map(to_json),
            Request::Save { secrets } => Ok(to_json(guard.save(chat, secrets))),
            Request::Compress { model } => {
                let llm = &mut AnyModel::new(&port, model)?;
                let parties = Parties { guard, browser, llm, user: &mut port, cancel };
                Runner::new(parties, Some(chat), &RunOptions::default())
                    .compress_all()
                    .await
                    .map(to_json)
            }
            Request::NewChat {} => {
                *chat = Chat::default();
                Ok(Value::Null)
            }
            Request::Tools {} => Ok(to_json(guard.tools())),
            Request::Models { model } => Model::new(port, model)?.models().await.map(to_json),
            Request::Prepare { model } => Model::new(port, model)?.prepare().await.map(to_json),
        }
    }
}
