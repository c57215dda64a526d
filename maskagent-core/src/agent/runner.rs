//! The one loop, for every host.

use serde_json::{Value, json};

use super::offer::{Offer, Sending};
use super::prompt::{Prompt, Question};
use super::{Cancel, Event, Guard, RunOptions, RunResult, Status, Step, User};
use crate::action::{Action, json_objects};
use crate::browser::Browser;
use crate::error::{Error, ErrorKind, Result, error};
use crate::llm::{Llm, ModelInfo, ModelRequest, estimate_tokens};
use crate::mask::Masked;
use crate::page::{Capture, View};

/// The run ends after this many failed steps in a row.
const MAX_FAILURES: usize = 4;
/// The share of the context that is kept free for the reply.
const REPLY_SHARE: usize = 8;
const PICTURE_TOKENS: usize = 1500;
const LEAST_VIEW: usize = 600;

pub(super) struct Runner<'a, B, L, U> {
    guard: &'a mut Guard,
    browser: &'a mut B,
    llm: &'a mut L,
    user: &'a mut U,
    cancel: &'a Cancel,
    model: ModelInfo,
    /// Actions that changed nothing on the page as it is now.
    useless: Vec<Action>,
    result: RunResult,
}

impl<'a, B: Browser, L: Llm, U: User> Runner<'a, B, L, U> {
    pub(super) fn new(
        guard: &'a mut Guard,
        browser: &'a mut B,
        llm: &'a mut L,
        user: &'a mut U,
        cancel: &'a Cancel,
    ) -> Self {
        let result = RunResult {
            status: Status::Error,
            answer: None,
            steps: Vec::new(),
            error: None,
            masked: Default::default(),
            model: None,
            prompt_tokens: 0,
            reply_tokens: 0,
        };
        Self {
            guard,
            browser,
            llm,
            user,
            cancel,
            model: ModelInfo::default(),
            useless: Vec::new(),
            result,
        }
    }

    pub(super) async fn run(mut self, goal: &str, options: &RunOptions) -> RunResult {
        match self.pursue(goal, options).await {
            Ok(status) => self.result.status = status,
            Err(error) => {
                if error.kind() == ErrorKind::Cancelled {
                    self.result.status = Status::Cancelled;
                }
                self.result.error = Some(self.guard.cleaned(error));
            }
        }
        self.result.masked = self.guard.redactor.vault().counts();
        self.result
    }

    async fn pursue(&mut self, goal: &str, options: &RunOptions) -> Result<Status> {
        if goal.trim().is_empty() || options.max_steps == 0 {
            return Err(error!(InvalidOption, "a run needs a goal and at least one step"));
        }
        let goal = self.guard.mask(goal);
        self.model = self.llm.prepare().await?;
        if options.vision && self.model.vision == Some(false) {
            return Err(error!(
                InvalidOption,
                "{} cannot see pictures: choose a vision model, or turn vision off",
                self.model.name
            ));
        }
        let capture = options.vision.then_some(Capture { mark_refs: true });
        self.result.model = Some(self.model.name.clone());
        self.user.event(&Event::Started { model: self.model.clone() }).await?;
        let prompt = Prompt::new(&goal, &self.guard.describe_data(), self.model.small);

        let mut view = self.guard.look(self.browser, capture).await?;
        let mut may_be_done = false;
        for step in 1..=options.max_steps {
            let action = self.decide(&prompt, &mut view, step, may_be_done).await?;
            self.cancel.check()?;
            if let Ok(Action::Done { answer }) = &action {
                self.result.answer =
                    answer.as_deref().map(|answer| self.guard.redactor.restore(answer));
                self.record(Step {
                    step,
                    action: action.ok(),
                    result: Masked::fixed("done"),
                    ok: true,
                })
                .await?;
                return Ok(Status::Complete);
            }
            let (action, outcome) = match action {
                Ok(action) => {
                    let outcome = self.guard.act(self.browser, self.user, &action).await;
                    (Some(action), outcome)
                }
                Err(error) => (None, Err(error)),
            };
            let (mut result, failure) = match outcome {
                Ok(result) => (result, None),
                Err(error) if error.is_fatal() => return Err(error),
                Err(error) => (error.masked().cloned().unwrap_or_default(), Some(error)),
            };

            let before =
                std::mem::replace(&mut view, self.guard.look(self.browser, capture).await?);
            let changed = view.differs_from(&before);
            if changed {
                self.useless.clear();
            } else {
                self.useless.extend(action.clone());
                if failure.is_none() {
                    result.say("; the page did not change");
                }
            }
            may_be_done = failure.is_none();
            self.record(Step { step, action, result, ok: failure.is_none() }).await?;
            let failures = self.result.steps.iter().rev().take_while(|step| !step.ok).count();
            if let Some(last) = failure.filter(|_| failures >= MAX_FAILURES) {
                let mut message = Masked::default();
                message.harmless(format_args!("{failures} steps in a row failed, the last with: "));
                return Err(Error::from_masked(
                    last.kind(),
                    message.push(last.masked().unwrap_or(&Masked::default())),
                ));
            }
        }
        Ok(Status::MaxSteps)
    }

    fn offer<'v>(&'v self, prompt: &Prompt, view: &'v View) -> Offer<'v> {
        let last =
            self.result.steps.iter().rfind(|step| step.ok).and_then(|step| step.action.as_ref());
        let entered =
            matches!(last, Some(Action::Fill { .. } | Action::Type { .. } | Action::Select { .. }));
        let sending = match prompt.forbids_sending() {
            true => Sending::Forbidden,
            false if entered => Sending::Due,
            false => Sending::Open,
        };
        Offer { view, guard: self.guard, useless: &self.useless, sending }
    }

    async fn record(&mut self, step: Step) -> Result<()> {
        self.result.steps.push(step.clone());
        self.user.event(&Event::Step { step }).await
    }

    /// The model's next action. The inner error is for a reply that holds none.
    async fn decide(
        &mut self,
        prompt: &Prompt,
        view: &mut View,
        step: usize,
        may_be_done: bool,
    ) -> Result<Result<Action>> {
        self.cancel.check()?;
        self.user.event(&Event::Observed { step, view: view.text().clone() }).await?;
        // A small model never thinks of stopping, so that is a question of its own.
        if self.model.small && may_be_done && !self.offer(prompt, view).has_work_left() {
            let reply = self.ask(prompt, view, Question::Finished).await?;
            if let Ok(action) = Action::parse(&reply) {
                return Ok(Ok(action));
            }
            if json_objects(&reply)
                .any(|object| object.get("goal_reached") == Some(&Value::Bool(true)))
            {
                return Ok(Ok(Action::Done { answer: None }));
            }
        }
        Ok(Action::parse(&self.ask(prompt, view, Question::NextAction).await?))
    }

    /// Asks the model, with as much of the page as fits its context.
    async fn ask(
        &mut self,
        prompt: &Prompt,
        view: &mut View,
        question: Question,
    ) -> Result<String> {
        let mut room = self.model.context_tokens - self.model.context_tokens / REPLY_SHARE;
        if view.screenshot().is_some() {
            room = room.saturating_sub(PICTURE_TOKENS).max(room / 2);
        }
        let mut can_shrink = true;
        loop {
            let messages = prompt.messages(&self.result.steps, view, question);
            let size: usize = messages.iter().map(|message| estimate_tokens(&message.1)).sum();
            let length = view.text().len();
            can_shrink &= length > LEAST_VIEW;
            if size > room && can_shrink {
                view.fit((view.text().len() * room / size * 9 / 10).max(LEAST_VIEW));
                can_shrink = view.text().len() < length;
                continue;
            }
            let offer = self.offer(prompt, view);
            let schema = match question {
                Question::Finished => json!({
                    "type": "object",
                    "properties": {"goal_reached": {"type": "boolean"}},
                    "required": ["goal_reached"],
                    "additionalProperties": false,
                }),
                Question::NextAction if self.model.small => offer.narrow_schema(),
                Question::NextAction => offer.schema(),
            };
            let request =
                ModelRequest::new(&messages, view.screenshot(), schema, &mut self.guard.redactor);
            match self.llm.complete(&request).await {
                // The server's count is the one that matters.
                Err(error) if error.kind() == ErrorKind::ContextFull && can_shrink => {
                    room = size * 2 / 3
                }
                Err(error) => return Err(error),
                Ok(reply) => {
                    self.result.prompt_tokens += reply.prompt_tokens;
                    self.result.reply_tokens += reply.reply_tokens;
                    return Ok(reply.text);
                }
            }
        }
    }
}
