//! The one loop, for every host. A run is a chat of one turn.

use super::ask::{Asker, Prompt};
use super::decide::{self, Choice, SmallMemory};
use super::memory::{compress_to_fit, exchange_of, remember};
use super::replay::Player;
use super::state::TurnState;
use super::{Cancel, Preset, RunOptions, RunResult};
use crate::action::{Action, Shape, check_shape};
use crate::browser::{Browser, BrowserCall, Typed};
use crate::error::{Error, ErrorKind, Result, error, quoting};
use crate::guard::{
    Attached, Attachment, Event, Guard, Keys, Recorded, Recorder, User, change_between,
    describe_change,
};
use crate::json::map_strings;
use crate::llm::Llm;
use crate::mask::{Masked, masked};
use crate::page::{Capture, View};
use crate::record::{AuditEntry, Failure, Outcome, Recording, Status, Step};

/// The run ends after this many failed steps in a row.
const MAX_FAILURES: usize = 4;

/// What a turn is to do.
#[derive(Clone, Copy)]
pub(crate) enum Task<'a> {
    Goal(&'a str),
    /// The next message of a chat.
    Message(&'a str),
    /// With `has_model`, the model takes over at a step that no longer matches.
    Replay {
        recording: &'a Recording,
        has_model: bool,
    },
}

/// Everyone who takes part in a turn.
pub(crate) struct Parties<'a, B, L, U> {
    pub guard: &'a mut Guard,
    pub browser: &'a mut B,
    pub llm: &'a mut L,
    pub user: &'a mut U,
    pub cancel: &'a Cancel,
}

struct Turn<'a, B, L, U> {
    parties: Parties<'a, B, L, U>,
    options: &'a RunOptions,
    state: TurnState,
    /// Set during a replay: steps come from the recording, and the model is not asked.
    player: Option<Player<'a>>,
    recorder: Recorder,
    /// How many of the recorder's steps come from earlier turns.
    inherited_steps: usize,
    small_memory: SmallMemory,
    /// The action that was under way when the turn ended, as JSON.
    interrupted: Option<Masked>,
    has_met_model: bool,
}

impl<'a, B: Browser, L: Llm, U: User> Parties<'a, B, L, U> {
    pub(crate) async fn work_on(self, task: Task<'a>, options: &'a RunOptions) -> RunResult {
        let (goal, player) = match task {
            Task::Goal(goal) | Task::Message(goal) => (goal, None),
            Task::Replay { recording, has_model } => {
                (recording.goal.as_str(), Some(Player::new(recording, has_model)))
            }
        };
        let is_chat = matches!(task, Task::Message(_));
        let mut turn = Turn {
            parties: self,
            options,
            state: TurnState { is_chat, wants_vision: options.vision, ..TurnState::default() },
            player,
            recorder: Recorder::default(),
            inherited_steps: 0,
            small_memory: SmallMemory::default(),
            interrupted: None,
            has_met_model: false,
        };
        let ending = turn.pursue(goal).await;
        turn.finish(ending).await
    }
}

impl<B: Browser, L: Llm, U: User> Turn<'_, B, L, U> {
    async fn pursue(&mut self, goal: &str) -> Result<Status> {
        self.begin(goal).await?;
        let mut steps_left = self.options.max_steps;
        while steps_left > 0 {
            // Only the model's steps count.
            steps_left -= usize::from(self.player.is_none());
            if self.take_step().await? {
                return Ok(Status::Complete);
            }
        }
        Ok(Status::MaxSteps)
    }

    /// Returns whether the goal is reached.
    async fn take_step(&mut self) -> Result<bool> {
        let number = self.state.steps.len() + 1;
        self.parties.cancel.check()?;
        self.parties
            .user
            .event(&Event::Observed { step: number, view: self.state.view.text().clone() })
            .await?;
        self.save_progress(None).await?;
        let choice = self.next_action().await?;
        self.parties.cancel.check()?;

        let Parties { guard, user, .. } = &mut self.parties;
        let action = choice.as_ref().ok().cloned();
        let quoted_action = action.as_ref().map(|action| guard.hear(action)).unwrap_or_default();
        if let Some(action) = action.clone() {
            guard.audit(*user, |_| AuditEntry::Action { action }).await?;
        }
        let step = Step {
            step: number,
            action,
            quoted_action,
            result: Masked::default(),
            ok: true,
            outcome: Outcome::default(),
        };
        let (result, outcome) = match choice {
            Ok(ending @ (Action::Done { .. } | Action::Extract { .. })) => {
                match self.check_ending(&ending) {
                    Ok(()) => return self.end(step, &ending).await.map(|()| true),
                    Err(error) => (Err(error), Outcome::default()),
                }
            }
            Ok(action) => {
                self.save_progress(action.is_replayed().then(|| step.quoted_action.clone()))
                    .await?;
                let Parties { guard, browser, user, .. } = &mut self.parties;
                guard.carry_out(*browser, *user, &action).await
            }
            Err(error) => (Err(error), Outcome::default()),
        };
        let failure = result.as_ref().err().cloned();
        self.take_stock(Step { outcome, ..step }, result).await?;
        if let Some(cause) = failure
            && let Some(player) = self.player.take()
        {
            let Parties { guard, browser, .. } = &mut self.parties;
            player.hand_over(&cause, guard, *browser, &mut self.state).await?;
            self.meet_model().await?;
            self.audit_goal().await?;
        }
        Ok(false)
    }

    /// Hands the user the chat as it would be if the turn were cut short now, during `under_way`.
    async fn save_progress(&mut self, under_way: Option<Masked>) -> Result<()> {
        let Parties { guard, user, .. } = &mut self.parties;
        if !user.keeps_progress() {
            return Ok(());
        }
        let saved = if self.state.is_chat {
            guard.save_with(exchange_of(&self.state, Status::Cancelled, under_way))
        } else {
            guard.save(true)
        };
        user.progress(&saved).await
    }

    fn asker(&mut self) -> Asker<'_, L, U> {
        let Parties { guard, llm, user, .. } = &mut self.parties;
        Asker { guard, llm, user, state: &mut self.state }
    }

    async fn next_action(&mut self) -> Result<Choice> {
        let Parties { guard, browser, llm, user, cancel } = &mut self.parties;
        if let Some(choice) = self.state.later_calls.take_next() {
            return Ok(choice);
        }
        match &mut self.player {
            Some(player) => player.next_action(guard, *browser, &mut self.state, cancel).await,
            None => {
                let mut asker = Asker { guard, llm: *llm, user: *user, state: &mut self.state };
                match decide::next_action(&mut asker, &mut self.small_memory).await {
                    // The server could not read its model's reply, which fails only this step.
                    Err(error) if error.kind() == ErrorKind::InvalidAction => Ok(Err(error)),
                    choice => choice,
                }
            }
        }
    }

    /// Checks the options, masks the goal, and reads the page for the first time.
    async fn begin(&mut self, goal: &str) -> Result<()> {
        let (options, Parties { guard, user, .. }) = (self.options, &mut self.parties);
        guard.begin_turn();
        guard.history.is_audited = options.audit;
        guard.sight.has_page =
            options.page && options.preset.as_ref().is_none_or(|preset| preset.page);
        guard.audit(*user, |_| AuditEntry::start()).await?;
        if (goal.trim().is_empty() && self.player.is_none()) || options.max_steps == 0 {
            return Err(error!(InvalidOption, "a run needs a goal and at least one step"));
        }
        options.preset.as_ref().map(Preset::check).transpose()?;
        if let Some(schema) = &options.schema {
            guard.abilities.require("EXTRACT", guard.sight.has_page)?;
            self.state.answer_schema = Some(Shape::new(schema)?);
        }
        let goal = match &self.player {
            Some(player) => player.goal(guard)?,
            None => match guard.history.chat.last().filter(|_| self.state.is_chat) {
                Some(last) => guard.redactor.mask_reply(&last.reply, goal),
                None => guard.mask(goal),
            },
        };
        self.state.prompt = Prompt::new(goal, options, guard);
        self.state.prompt.attached = Attached::with_texts(guard, &options.attachments)?;
        if self.player.is_none() {
            self.meet_model().await?;
        }
        if self.parties.guard.sight.has_page {
            self.parties.browser.perform(BrowserCall::Run { on: true }).await?;
        }
        // The page goes first: it may reveal a value that stands in the goal or the history.
        self.look().await?;
        self.begin_recording().await?;
        self.attach_from_page().await?;
        self.audit_goal().await?;
        compress_to_fit(&mut self.asker()).await
    }

    async fn begin_recording(&mut self) -> Result<()> {
        let Parties { guard, browser, .. } = &mut self.parties;
        if !guard.sight.has_page {
            return Ok(());
        }
        let tabs = guard.tabs.numbering(*browser).await?;
        if let Some(player) = &mut self.player {
            player.tabs = tabs;
        }
        let earlier = guard.take_task().filter(|_| self.state.is_chat);
        self.recorder = earlier.unwrap_or_else(|| Recorder::new(guard, tabs));
        self.inherited_steps = self.recorder.step_count();
        Ok(())
    }

    async fn attach_from_page(&mut self) -> Result<()> {
        let attachments = &self.options.attachments;
        if attachments.iter().all(|attachment| matches!(attachment, Attachment::Text { .. })) {
            return Ok(());
        }
        let can_see = if self.state.can_see() { Some(true) } else { self.state.model.vision };
        let Parties { guard, browser, user, .. } = &mut self.parties;
        self.state
            .prompt
            .attached
            .add_from_page(guard, (*browser, *user), attachments, can_see)
            .await?;
        self.look().await.map(drop)
    }

    async fn meet_model(&mut self) -> Result<()> {
        let model = self.parties.llm.prepare().await?;
        if self.options.vision && model.vision == Some(false) {
            return Err(quoting!(
                InvalidOption,
                "{} cannot see pictures: choose a vision model, or turn vision off",
                model.name
            ));
        }
        (self.state.model, self.has_met_model) = (model.clone(), true);
        self.parties.user.event(&Event::Started { model }).await
    }

    async fn audit_goal(&mut self) -> Result<()> {
        let (goal, model) =
            (self.state.prompt.goal.clone(), self.has_met_model.then(|| self.state.model.clone()));
        self.parties.guard.audit(self.parties.user, |_| AuditEntry::Goal { goal, model }).await
    }

    /// Observes the page, and returns the view before.
    async fn look(&mut self) -> Result<View> {
        let Parties { guard, browser, .. } = &mut self.parties;
        let capture = (self.options.vision && self.player.is_none()).then_some(Capture::TAGGED);
        guard.sight.wants_picture &= self.state.can_see();
        let view = guard.look(*browser, capture).await?;
        // The prompt's parts are compared with the page, so both must have the same placeholders.
        self.state.prompt.rescan(&mut guard.redactor);
        Ok(std::mem::replace(&mut self.state.view, view))
    }

    /// Records what a step did, and ends a run that gets nowhere.
    async fn take_stock(&mut self, mut step: Step, result: Result<Masked>) -> Result<()> {
        match result {
            Ok(result) => step.result = result,
            Err(error) if error.is_fatal() => {
                self.interrupted = step
                    .action
                    .is_some_and(|action| action.is_replayed())
                    .then_some(step.quoted_action);
                return Err(error);
            }
            Err(error) => {
                (step.result, step.ok) = (self.parties.guard.redactor.mask_message(&error), false);
                let cause = step.result.without_refs();
                step.outcome.failure.get_or_insert(Failure {
                    kind: error.kind(),
                    cause,
                    reason: None,
                    decision: None,
                });
            }
        }
        if let Some(action) = step.action.as_ref().filter(|_| step.ok) {
            let guard = &mut *self.parties.guard;
            self.recorder.note(
                &Keys::of(guard),
                &mut guard.redactor,
                &self.state.view,
                action,
                &step.outcome,
            );
        }
        let before = match self.look().await {
            Ok(before) => before,
            Err(error) => {
                // The caller must know that the action was done, or may do it again.
                _ = self.record(step).await;
                return Err(error);
            }
        };
        let mut is_stuck = false;
        if let Some(action) = &step.action {
            if step.ok && !action.is_reading() {
                step.outcome.change = change_between(&before, &self.state.view);
                step.result
                    .push(&step.outcome.change.as_ref().map(describe_change).unwrap_or_default());
            }
            is_stuck = self.state.progress.note(&before, action, &mut step.result);
            self.small_memory.note(&before, &self.state.view, action, step.ok);
        }
        self.state.later_calls.check_after(&mut step, &self.state.view);
        self.record(step).await?;
        self.check_failures()?;
        if is_stuck {
            return Err(error!(
                NotReached,
                "the goal was not reached: the model kept repeating itself"
            ));
        }
        Ok(())
    }

    fn check_failures(&self) -> Result<()> {
        let failed: Vec<&Step> =
            self.state.steps.iter().rev().take_while(|step| !step.ok).collect();
        match failed.first().and_then(|last| Some((last, last.outcome.failure.as_ref()?))) {
            Some((last, failure)) if failed.len() >= MAX_FAILURES => Err(masked!(
                "{} steps in a row failed, the last with: {}",
                failed.len(),
                last.result
            )
            .into_error(failure.kind)),
            _ => Ok(()),
        }
    }

    /// Whether the turn may end with this action.
    fn check_ending(&mut self, action: &Action) -> Result<()> {
        match (action, &self.state.answer_schema) {
            (Action::Extract { data }, Some(schema)) => check_shape(
                data,
                &schema.masked(&mut self.parties.guard.redactor).to_value(),
                "data",
            ),
            (Action::Extract { .. }, None) => {
                Err(error!(InvalidAction, "no data was asked for: answer with DONE"))
            }
            (Action::Done { success: None | Some(true), .. }, Some(_)) => {
                Err(error!(InvalidAction, "the user wants data: hand it over with EXTRACT"))
            }
            _ => Ok(()),
        }
    }

    /// Takes the model's last step. It is an error if the model gives up.
    async fn end(&mut self, step: Step, action: &Action) -> Result<()> {
        let guard = &self.parties.guard;
        let withheld = guard.withheld_fields();
        match action {
            // A bare "Done." would hide that the form was left empty.
            Action::Done { answer: None, .. } if !withheld.is_empty() => {
                let fields = Masked::join(withheld, ", ");
                self.record(Step { result: Masked::fixed("gave up"), ..step }).await?;
                return Err(masked!(
                    "nothing was entered into {}, as that was not allowed",
                    fields
                )
                .into_error(ErrorKind::Refused));
            }
            Action::Extract { data } => {
                self.state.data = Some(map_strings(data, &|text| guard.restore(text)));
                self.state.last_words = Some(guard.redactor.mask_quotation(&data.to_string()));
            }
            Action::Done { answer: Some(answer), .. } => {
                self.state.last_words = Some(self.asker().give_answer(answer).await?);
            }
            _ => self.state.last_words = Some(Masked::fixed("Done.")),
        }
        let gave_up = matches!(action, Action::Done { success: Some(false), .. });
        self.record(Step {
            result: Masked::fixed(if gave_up { "gave up" } else { "done" }),
            ..step
        })
        .await?;
        if gave_up {
            return Err(error!(NotReached, "the goal was not reached: the model gave up"));
        }
        Ok(())
    }

    async fn record(&mut self, mut step: Step) -> Result<()> {
        let Parties { guard, user, .. } = &mut self.parties;
        // The page may just have given away a value that stands in the step.
        step.rescan(&mut guard.redactor);
        self.state.steps.push(step.clone());
        guard.audit(*user, |_| AuditEntry::Step { step: step.clone() }).await?;
        user.event(&Event::Step { step }).await
    }

    async fn finish(self, ending: Result<Status>) -> RunResult {
        let Self { parties: Parties { guard, browser, user, .. }, mut state, mut recorder, .. } =
            self;
        if guard.sight.has_page {
            // After a cancellation or a closed page this fails too, and changes nothing.
            _ = browser.perform(BrowserCall::Run { on: false }).await;
        }
        let (status, error) = match ending.map_err(|error| guard.redactor.mask_error(error)) {
            Ok(status) => (status, None),
            Err(error) if error.kind() == ErrorKind::Cancelled => (Status::Cancelled, Some(error)),
            Err(error) => (Status::Error, Some(error)),
        };
        if self.inherited_steps == 0 || recorder.step_count() > self.inherited_steps {
            recorder.note_goal(&state.prompt.goal);
        }
        if state.is_chat {
            // Whether an interrupted action was done is not known, so no recording can go on from it.
            if self.interrupted.is_none() {
                guard.keep_task(&recorder);
            }
            remember(guard, &mut state, status, self.interrupted);
        }
        guard.history.recorded = match status {
            Status::Complete => {
                Recorded::Run(recorder.finish(Keys::of(guard), &mut guard.redactor, &state.view))
            }
            _ => Recorded::Nothing,
        };
        let masked = guard.redactor.vault().counts();
        let end = AuditEntry::End {
            status,
            error: error.as_ref().map(Error::to_string),
            masked: masked.clone(),
        };
        // The run is over, whether or not that can be noted.
        _ = guard.audit(user, |_| end).await;
        (guard.sight.has_page, guard.history.is_audited) = (true, false);
        RunResult {
            status,
            answer: state.answer,
            data: state.data,
            steps: state.steps,
            error,
            rejections: state.rejections,
            masked,
            model: self.has_met_model.then_some(state.model.name),
            model_calls: state.usage.model_calls,
            prompt_tokens: state.usage.prompt_tokens,
            cached_tokens: state.usage.cached_tokens,
            reply_tokens: state.usage.reply_tokens,
        }
    }
}
