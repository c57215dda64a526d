use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::chat::Chat;
use super::replay::Player;
use super::runner::{Parties, Runner};
use super::{Attachment, Cancel, Guard, Preset, Recording, SavedChat, Unattended, User};
use crate::action::Action;
use crate::browser::Browser;
use crate::error::Error;
use crate::kind::Kind;
use crate::llm::Llm;
use crate::mask::Masked;

/// How a run goes.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RunOptions {
    /// How many actions the model gets, failed ones included.
    pub max_steps: usize,
    /// Shows the model a masked screenshot at each step, beside the text.
    pub vision: bool,
    /// Further standing instructions for the model. They are masked like the goal.
    pub instructions: String,
    /// The language to reply in, such as `German` or `de-CH`.
    pub language: Option<String>,
    /// A JSON Schema. With one, the run ends with [`RunResult::data`] in that shape.
    pub schema: Option<Value>,
    /// What goes to the model with the goal.
    pub attachments: Vec<Attachment>,
    /// A role for the model.
    pub preset: Option<Preset>,
    /// Whether the model gets the page. Without it, the browser is not touched.
    pub page: bool,
    /// Keeps an audit log, through [`User::audit`].
    pub audit: bool,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self {
            max_steps: 10,
            vision: false,
            instructions: String::new(),
            language: None,
            schema: None,
            attachments: Vec::new(),
            preset: None,
            page: true,
            audit: false,
        }
    }
}

/// Leaves out the user's words, which are not masked yet.
impl std::fmt::Debug for RunOptions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RunOptions")
            .field("max_steps", &self.max_steps)
            .field("vision", &self.vision)
            .finish_non_exhaustive()
    }
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// The model says that the goal is reached.
    Complete,
    /// The steps ran out first.
    MaxSteps,
    /// The caller stopped it.
    Cancelled,
    /// It could not go on, or the model gave up.
    Error,
}

/// One entry of a run's history. It is masked.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Step {
    /// Its number, from 1.
    pub step: usize,
    /// What the model asked for, unless its reply held no action.
    pub action: Option<Action>,
    /// What happened, or why nothing did.
    pub result: Masked,
    /// Whether the action was carried out.
    pub ok: bool,
}

/// The outcome of a run.
#[derive(Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RunResult {
    /// How it ended.
    pub status: Status,
    /// The model's answer, with the real values restored.
    pub answer: Option<String>,
    /// What was extracted for [`RunOptions::schema`], with the real values restored.
    pub data: Option<Value>,
    /// The history.
    pub steps: Vec<Step>,
    /// Why it ended, if it was cancelled or failed.
    pub error: Option<Error>,
    /// How many distinct values of each kind were kept from the model.
    pub masked: BTreeMap<Kind, usize>,
    /// The model's name, once it was reached.
    pub model: Option<String>,
    /// How often the model was asked.
    pub model_calls: usize,
    /// The tokens of all prompts, if the server reports them.
    pub prompt_tokens: usize,
    /// The tokens of all replies, if the server reports them.
    pub reply_tokens: usize,
}

/// Leaves out the answer, which holds real values.
impl std::fmt::Debug for RunResult {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RunResult")
            .field("status", &self.status)
            .field("steps", &self.steps)
            .field("error", &self.error)
            .finish_non_exhaustive()
    }
}

/// Works towards a goal: observes the page, asks the model, checks its action, acts, and repeats.
///
/// ```
/// use maskagent_core::{Agent, Cdp, Chromium, Data, Guard, GuardOptions, Llm, Result, Status};
///
/// async fn fill(tab: impl Cdp, model: impl Llm) -> Result<bool> {
///     let mut options = GuardOptions::default();
///     options.data = Data::from([("name", "Ann Keller"), ("email", "ann@example.com")]);
///     let mut agent = Agent::new(Chromium::new(tab), model, Guard::new(options)?);
///     Ok(agent.run("Fill out this contact form").await.status == Status::Complete)
/// }
/// ```
pub struct Agent<B, L, U = Unattended> {
    /// The tab.
    pub browser: B,
    /// The model.
    pub llm: L,
    /// Who confirms and hears of progress.
    pub user: U,
    /// The guard. Its placeholders stay the same from one run to the next.
    pub guard: Guard,
    /// How each run and turn goes.
    pub options: RunOptions,
    chat: Chat,
    cancel: Cancel,
}

impl<B: Browser, L: Llm> Agent<B, L> {
    /// An agent with nobody to ask.
    pub fn new(browser: B, llm: L, mut guard: Guard) -> Self {
        Self {
            chat: std::mem::take(&mut guard.resumed),
            browser,
            llm,
            user: Unattended,
            guard,
            options: RunOptions::default(),
            cancel: Cancel::default(),
        }
    }
}

impl<B: Browser, L: Llm, U: User> Agent<B, L, U> {
    /// The same agent, with someone to ask and to tell.
    pub fn with_user<V: User>(self, user: V) -> Agent<B, L, V> {
        let Self { browser, llm, guard, options, chat, cancel, .. } = self;
        Agent { browser, llm, user, guard, options, chat, cancel }
    }

    /// A handle that stops the current run.
    pub fn canceller(&self) -> Cancel {
        self.cancel.clone()
    }

    /// Runs until the goal is reached, the steps run out, or something fails.
    pub async fn run(&mut self, goal: &str) -> RunResult {
        let Self { browser, llm, user, guard, options, cancel, .. } = self;
        Runner::new(Parties { guard, browser, llm, user, cancel }, None, options).turn(goal).await
    }

    /// Like [`run`](Self::run), as the next turn of a chat: the model remembers the turns before,
    /// and a plain reply ends this one.
    pub async fn chat(&mut self, message: &str) -> RunResult {
        let Self { browser, llm, user, guard, options, chat, cancel } = self;
        Runner::new(Parties { guard, browser, llm, user, cancel }, Some(chat), options)
            .turn(message)
            .await
    }

    /// Has the model summarise the chat so far. That also happens whenever it outgrows the context.
    pub async fn compress(&mut self) -> crate::Result<()> {
        let Self { browser, llm, user, guard, options, chat, cancel } = self;
        Runner::new(Parties { guard, browser, llm, user, cancel }, Some(chat), options)
            .compress_all()
            .await
    }

    /// The chat and its vault, for [`GuardOptions::saved`](crate::GuardOptions::saved). Without
    /// `secrets`, passwords, codes, keys, cards and unused data are left out.
    pub fn save(&mut self, secrets: bool) -> SavedChat {
        self.guard.save(&self.chat, secrets)
    }

    /// Repeats a recording with the guard's data. If a step no longer matches, the model takes over.
    pub async fn replay(&mut self, recording: &Recording) -> RunResult {
        let Self { browser, llm, user, guard, options, cancel, .. } = self;
        let runner = Runner::new(Parties { guard, browser, llm, user, cancel }, None, options);
        runner.replay(Player::new(recording, true)).await
    }

    /// Starts a new chat. The placeholders stay as they are.
    pub fn new_chat(&mut self) {
        self.chat = Chat::default();
    }
}
