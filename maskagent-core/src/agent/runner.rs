//! The one loop, for every host. A run is a chat of one turn.

use super::chat::Chat;
use super::progress::{Progress, changes};
use super::prompt::Prompt;
use super::replay::{Player, Recorder};
use super::small::Memory;
use super::{Cancel, Event, Guard, RunOptions, RunResult, Status, Step, User};
use crate::action::{Action, Shape, check_shape};
use crate::audit::AuditEntry;
use crate::browser::{Browser, BrowserCall};
use crate::error::{Error, ErrorKind, Result, error};
use crate::json::map_strings;
use crate::llm::{Llm, ModelInfo};
use crate::mask::Masked;
use crate::page::{Capture, View};

/// The run ends after this many failed steps in a row.
const MAX_FAILURES: usize = 4;

pub(super) struct Parties<'a, B, L, U> {
    pub guard: &'a mut Guard,
    pub browser: &'a mut B,
    pub llm: &'a mut L,
    pub user: &'a mut U,
    pub cancel: &'a Cancel,
}

/// One turn. `beginning`, `decide`, `asking`, `small`, `chat` and `replay` have more of its methods.
pub(super) struct Runner<'a, B, L, U> {
    pub with: Parties<'a, B, L, U>,
    pub chat: Option<&'a mut Chat>,
    pub options: &'a RunOptions,
    pub model: ModelInfo,
    pub prompt: Prompt,
    pub view: View,
    pub shape: Option<Shape>,
    pub progress: Progress,
    pub memory: Memory,
    /// How much of the model's latest words the user has been given, masked.
    pub told: String,
    pub result: RunResult,
    /// It gives the actions for as long as it is there.
    pub player: Option<Player<'a>>,
    pub recorder: Recorder,
    /// The action that was under way when the turn ended.
    unfinished: Option<Action>,
}

impl<'a, B: Browser, L: Llm, U: User> Runner<'a, B, L, U> {
    pub(super) fn new(
        with: Parties<'a, B, L, U>,
        chat: Option<&'a mut Chat>,
        options: &'a RunOptions,
    ) -> Self {
        let result = RunResult {
            status: Status::Error,
            answer: None,
            data: None,
            steps: Vec::new(),
            error: None,
            masked: Default::default(),
            model: None,
            model_calls: 0,
            prompt_tokens: 0,
            reply_tokens: 0,
        };
        let (model, prompt, view, shape, progress, memory, told) = Default::default();
        let (player, recorder, unfinished) = Default::default();
        Self {
            with,
            chat,
            options,
            model,
            prompt,
            view,
            shape,
            progress,
            memory,
            told,
            result,
            player,
            recorder,
            unfinished,
        }
    }

    pub(super) async fn audit(&mut self, entry: impl FnOnce() -> AuditEntry) -> Result<()> {
        if self.options.audit { self.with.user.audit(&entry()).await } else { Ok(()) }
    }

    pub(super) async fn replay(mut self, player: Player<'a>) -> RunResult {
        let goal = &player.recording.goal;
        self.player = Some(player);
        self.turn(goal).await
    }

    pub(super) async fn turn(mut self, goal: &str) -> RunResult {
        let outcome = self.pursue(goal).await;
        // After a cancellation or a closed page this fails too, and changes nothing.
        if self.with.guard.has_page {
            _ = self.with.browser.call(BrowserCall::Run { on: false }).await;
        }
        match outcome {
            Ok(status) => self.result.status = status,
            Err(error) => {
                if error.kind() == ErrorKind::Cancelled {
                    self.result.status = Status::Cancelled;
                }
                self.result.error = Some(self.with.guard.cleaned(error));
            }
        }
        let has_begun = !self.result.steps.is_empty() || self.unfinished.is_some();
        if let Some(chat) = self.chat.as_mut().filter(|_| has_begun) {
            chat.add(&self.prompt.said(), &self.result, self.unfinished.as_ref());
        }
        let (guard, recorder) = (&mut *self.with.guard, std::mem::take(&mut self.recorder));
        (guard.has_page, guard.is_audited) = (true, false);
        guard.recording = (self.result.status == Status::Complete)
            .then(|| recorder.finish(guard, &self.prompt.goal, &self.view));
        self.result.masked = guard.redactor.vault().counts();
        let (status, masked) = (self.result.status, self.result.masked.clone());
        let error = self.result.error.as_ref().map(ToString::to_string);
        // The run is over, whether or not that can be noted.
        _ = self.audit(|| AuditEntry::End { status, error, masked }).await;
        self.result
    }

    /// Observes the page, and returns the view before.
    pub(super) async fn look(&mut self) -> Result<View> {
        let capture = (self.options.vision && self.player.is_none()).then_some(Capture::TAGGED);
        self.with.guard.wants_picture &= self.can_see();
        let view = self.with.guard.look(self.with.browser, capture).await?;
        // Words of the goal also go into schemas, which are not scanned before sending.
        self.prompt.goal = self.with.guard.redactor.rescan(&self.prompt.goal);
        Ok(std::mem::replace(&mut self.view, view))
    }

    /// Narrow questions have no place for tools, files or searches that the user wants used.
    fn is_led(&self) -> bool {
        let abilities = &self.with.guard.abilities;
        self.model.small
            && !["tool", "upload", "search", "fetch", "run_script"]
                .iter()
                .any(|name| abilities.has(name))
    }

    pub(super) fn can_see(&self) -> bool {
        self.options.vision || self.model.vision == Some(true)
    }

    async fn pursue(&mut self, goal: &str) -> Result<Status> {
        self.begin(goal).await?;
        let mut steps_left = self.options.max_steps;
        while steps_left > 0 {
            let (step, is_replayed) = (self.result.steps.len() + 1, self.player.is_some());
            steps_left -= usize::from(!is_replayed);
            self.with.cancel.check()?;
            self.with.user.event(&Event::Observed { step, view: self.view.text().clone() }).await?;
            let action = match () {
                () if is_replayed => self.replayed().await?,
                () if self.is_led() => self.decide_small().await?,
                () => self.decide().await?,
            };
            self.with.cancel.check()?;
            if let Ok(action) = &action {
                self.audit(|| AuditEntry::Action { action: action.clone() }).await?;
            }
            let (action, outcome) = match action {
                Ok(action @ (Action::Done { .. } | Action::Extract { .. })) => {
                    match self.check_ending(&action) {
                        Ok(()) => return self.end(step, action).await,
                        Err(error) => (Some(action), Err(error)),
                    }
                }
                Ok(action) => {
                    let outcome =
                        self.with.guard.act(self.with.browser, self.with.user, &action).await;
                    (Some(action), outcome)
                }
                Err(error) => (None, Err(error)),
            };
            let mismatch = outcome.as_ref().err().filter(|_| is_replayed).cloned();
            self.take_stock(step, action, outcome).await?;
            if let Some(cause) = mismatch {
                self.leave_recording(cause)?;
                self.meet_model().await?;
                self.audit_goal().await?;
            }
        }
        Ok(Status::MaxSteps)
    }

    /// Records what a step did, and ends a run that gets nowhere.
    async fn take_stock(
        &mut self,
        step: usize,
        action: Option<Action>,
        outcome: Result<Masked>,
    ) -> Result<()> {
        let (mut result, failure) = match outcome {
            Ok(result) => (result, None),
            Err(error) if error.is_fatal() => {
                self.unfinished = action.filter(super::replay::is_replayed);
                return Err(error);
            }
            Err(error) => (error.masked().cloned().unwrap_or_default(), Some(error)),
        };
        if let Some(action) = action.as_ref().filter(|_| failure.is_none()) {
            self.recorder.note(self.with.guard, &self.view, action);
        }
        let before = match self.look().await {
            Ok(before) => before,
            // The caller must know that the action was done, or may do it again.
            Err(error) => {
                _ = self.record(Step { step, action, result, ok: failure.is_none() }).await;
                return Err(error);
            }
        };
        let mut is_stuck = false;
        if let Some(action) = &action {
            if failure.is_none() && !action.is_reading() {
                result.push(&changes(&before, &self.view));
            }
            is_stuck = self.progress.note(&before, action, &mut result);
            self.memory.note(&before, &self.view, action, failure.is_none());
        }
        self.record(Step { step, action, result, ok: failure.is_none() }).await?;
        let failures = self.result.steps.iter().rev().take_while(|step| !step.ok).count();
        if let Some(last) = failure.filter(|_| failures >= MAX_FAILURES) {
            let mut message =
                Masked::own(format_args!("{failures} steps in a row failed, the last with: "));
            return Err(Error::from_masked(
                last.kind(),
                message.push(last.masked().unwrap_or(&Masked::default())),
            ));
        } else if is_stuck {
            return Err(error!(
                NotReached,
                "the goal was not reached: the model kept repeating itself"
            ));
        }
        Ok(())
    }

    fn check_ending(&mut self, action: &Action) -> Result<()> {
        match (action, &self.shape) {
            (Action::Extract { data }, Some(shape)) => {
                check_shape(data, &shape.masked(&mut self.with.guard.redactor), "data")
            }
            (Action::Extract { .. }, None) => {
                Err(error!(InvalidAction, "no data was asked for: answer with DONE"))
            }
            (Action::Done { success: None | Some(true), .. }, Some(_)) => {
                Err(error!(InvalidAction, "the user wants data: hand it over with EXTRACT"))
            }
            _ => Ok(()),
        }
    }

    async fn end(&mut self, step: usize, action: Action) -> Result<Status> {
        let mut gave_up = false;
        match &action {
            Action::Extract { data } => {
                self.result.data = Some(map_strings(data, &|text| self.with.guard.restore(text)))
            }
            Action::Done { answer, success } => {
                gave_up = *success == Some(false);
                self.give_answer(answer.as_deref()).await?;
            }
            _ => {}
        }
        let result = Masked::fixed(if gave_up { "gave up" } else { "done" });
        self.record(Step { step, action: Some(action), result, ok: true }).await?;
        if gave_up {
            Err(error!(NotReached, "the goal was not reached: the model gave up"))
        } else {
            Ok(Status::Complete)
        }
    }

    /// Sets the result's answer, and tells the user whatever of it was not streamed.
    pub(super) async fn give_answer(&mut self, answer: Option<&str>) -> Result<()> {
        let Some(answer) = answer else { return Ok(()) };
        self.with.guard.note_answer(answer);
        self.result.answer = Some(self.with.guard.restore(answer));
        match answer.strip_prefix(self.told.as_str()).unwrap_or(answer) {
            "" => Ok(()),
            rest => self.with.user.text(&self.with.guard.restore(rest)).await,
        }
    }

    async fn record(&mut self, step: Step) -> Result<()> {
        self.result.steps.push(step.clone());
        if self.options.audit {
            // As the model will get it: the page may just have given away a value in it.
            let result = self.with.guard.redactor.rescan(&step.result);
            self.with
                .user
                .audit(&AuditEntry::Step { step: Step { result, ..step.clone() } })
                .await?;
        }
        self.with.user.event(&Event::Step { step }).await
    }
}
