use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::runner::Runner;
use super::{Cancel, Guard, Unattended, User};
use crate::action::Action;
use crate::browser::Browser;
use crate::error::Error;
use crate::kind::Kind;
use crate::llm::Llm;
use crate::mask::Masked;

/// How a run is bounded.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RunOptions {
    /// How many actions the model gets, failed ones included.
    pub max_steps: usize,
    /// Shows the model a masked screenshot at each step, beside the text.
    pub vision: bool,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self { max_steps: 10, vision: false }
    }
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// The model says that the goal is reached.
    Complete,
    /// The steps ran out first.
    MaxSteps,
    /// The caller stopped it.
    Cancelled,
    /// It could not go on.
    Error,
}

/// One entry of a run's history. It is masked.
#[derive(Clone, Debug, Serialize)]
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
#[derive(Clone, Serialize)]
#[non_exhaustive]
pub struct RunResult {
    /// How it ended.
    pub status: Status,
    /// The model's answer, with the real values restored.
    pub answer: Option<String>,
    /// The history.
    pub steps: Vec<Step>,
    /// Why it ended, if it was cancelled or failed.
    pub error: Option<Error>,
    /// How many distinct values of each kind were kept from the model.
    pub masked: BTreeMap<Kind, usize>,
    /// The model's name, once it was reached.
    pub model: Option<String>,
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
pub struct Agent<B, L, U = Unattended> {
    /// The tab.
    pub browser: B,
    /// The model.
    pub llm: L,
    /// Who confirms and hears of progress.
    pub user: U,
    /// The guard. Its placeholders stay the same from one run to the next.
    pub guard: Guard,
    /// The step limit.
    pub options: RunOptions,
    cancel: Cancel,
}

impl<B: Browser, L: Llm> Agent<B, L> {
    /// An agent with nobody to ask.
    pub fn new(browser: B, llm: L, guard: Guard) -> Self {
        Self {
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
        let Self { browser, llm, guard, options, cancel, .. } = self;
        Agent { browser, llm, user, guard, options, cancel }
    }

    /// A handle that stops the current run.
    pub fn canceller(&self) -> Cancel {
        self.cancel.clone()
    }

    /// Runs until the goal is reached, the steps run out, or something fails.
    pub async fn run(&mut self, goal: &str) -> RunResult {
        let Self { browser, llm, user, guard, options, cancel } = self;
        Runner::new(guard, browser, llm, user, cancel).run(goal, options).await
    }
}
