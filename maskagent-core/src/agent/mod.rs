//! The loop that observes, asks a model, acts and repeats. `turn` is the loop itself, `ask/` builds
//! a request, `decide/` gets an action out of the model, and `replay/` out of a recording.

mod ask;
mod cancel;
mod decide;
mod later_calls;
mod memory;
mod options;
mod preset;
mod progress;
mod replay;
mod result;
mod state;
mod turn;

pub use self::cancel::Cancel;
pub(crate) use self::memory::compress_chat;
pub use self::options::RunOptions;
pub use self::preset::Preset;
pub use self::replay::{PlannedRow, RowPlan};
pub use self::result::RunResult;
pub(crate) use self::turn::{Parties, Task};
use crate::browser::Browser;
use crate::error::Result;
use crate::guard::{Guard, Unattended, User};
use crate::llm::Llm;
use crate::record::{Recording, SavedChat};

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

    async fn work_on(&mut self, task: Task<'_>) -> RunResult {
        let Self { browser, llm, user, guard, options, cancel } = self;
        Parties { guard, browser, llm, user, cancel }.work_on(task, options).await
    }

    /// Runs until the goal is reached, the steps run out, or something fails.
    pub async fn run(&mut self, goal: &str) -> RunResult {
        self.work_on(Task::Goal(goal)).await
    }

    /// Like [`run`](Self::run), as the next turn of a chat: the model remembers the turns before,
    /// and a plain reply ends this one.
    pub async fn chat(&mut self, message: &str) -> RunResult {
        self.work_on(Task::Message(message)).await
    }

    /// Repeats a recording with the guard's data. If a step no longer matches, the model takes over.
    pub async fn replay(&mut self, recording: &Recording) -> RunResult {
        self.work_on(Task::Replay { recording, has_model: true }).await
    }

    /// Has the model summarise the chat so far. That also happens whenever it outgrows the context.
    pub async fn compress(&mut self) -> Result<()> {
        compress_chat(&mut self.guard, &mut self.llm, &mut self.user).await
    }

    /// The chat and its vault, for [`GuardOptions::saved`](crate::GuardOptions::saved). Without
    /// `secrets`, passwords, codes, keys, cards and unused data are left out.
    pub fn save(&mut self, secrets: bool) -> SavedChat {
        self.guard.save(secrets)
    }

    /// Starts a new chat. The placeholders stay as they are.
    pub fn new_chat(&mut self) {
        self.guard.new_chat();
    }
}
