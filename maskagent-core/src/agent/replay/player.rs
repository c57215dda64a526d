//! Takes a run's actions from a recording, for as long as they match the page.

use serde_json::{Value, json};

use super::ending::{Doubt, list};
use crate::action::{Action, action_type};
use crate::agent::Cancel;
use crate::agent::decide::Choice;
use crate::agent::state::TurnState;
use crate::browser::Browser;
use crate::error::{Error, ErrorKind, Result, error};
use crate::guard::{Controls, Guard, Keys, TabNumbering, UNKNOWN};
use crate::mask::{Masked, masked};
use crate::page::script::ask;
use crate::page::{View, quoted};
use crate::record::{Locator, Recording, visit_texts};

/// An element that is not there yet gets this many pauses.
const MAX_PAUSES: usize = 12;
const PAUSE_MILLISECONDS: usize = 250;

pub(in crate::agent) struct Player<'a> {
    recording: &'a Recording,
    /// How many steps have been taken from it.
    taken: usize,
    /// A model may take over.
    has_model: bool,
    /// How the tabs were numbered when the replay began.
    pub tabs: TabNumbering,
    /// The page before the latest step.
    view_before: View,
}

/// The ref of the control that a locator describes. This run's data may have a word in it that
/// also stands in a caption, or lack one that the recorded data had, so the real texts count too.
pub(super) fn locate(locator: &Locator, guard: &mut Guard, view: &View) -> Option<u32> {
    let keys = Keys::of(guard);
    Controls::of(view, &keys, &mut guard.redactor).find(locator).or_else(|| {
        let mut real = |template: &str| {
            let filled = keys.filled(template, guard);
            guard.redactor.restore(&filled)
        };
        let (caption, name) = (real(&locator.caption), real(&locator.name));
        let locator =
            Locator { caption, name, near: locator.near.as_deref().map(real), ..locator.clone() };
        Controls::unmasked(view, &guard.redactor).find(&locator)
    })
}

/// The step without the fields for which the data is blank, unless nothing is left of it.
fn without_blanks(step: &Value, guard: &Guard) -> Option<Value> {
    let (mut step, keys) = (step.clone(), Keys::of(guard));
    let is_blank = |entry: &Value| {
        // A radio button is chosen by its caption.
        let choice =
            entry["target"]["caption"].as_str().filter(|_| entry["target"]["role"] == "radio");
        [entry["value"].as_str(), choice]
            .into_iter()
            .flatten()
            .any(|template| keys.leaves_blank(template, &guard.redactor))
    };
    if let Some(Value::Array(fields)) = step.get_mut("fields") {
        fields.retain(|field| !is_blank(field));
        return (!fields.is_empty()).then_some(step);
    }
    (!is_blank(&step)).then_some(step)
}

/// A recorded step as an action on the page that `view` shows.
fn action_for(step: &Value, tabs: TabNumbering, guard: &mut Guard, view: &View) -> Choice {
    let (mut step, keys) = (step.clone(), Keys::of(guard));
    visit_texts(&mut step, &mut |value, is_target| {
        *value = match value.as_str() {
            Some(text) if text.contains(UNKNOWN) => {
                return Err(error!(InvalidAction, "it enters a value that was read on a page"));
            }
            Some(text) => keys.filled(text, guard).as_str().into(),
            None if is_target && value.is_object() => {
                let locator = Locator::read(value)?;
                let Some(r#ref) = locate(&locator, guard, view) else {
                    let role = guard.redactor.mask(&locator.role).shortened(20);
                    let caption = quoted(&keys.filled(&locator.caption, guard).shortened(80));
                    return Err(masked!("the page has no one {} {}", role, caption)
                        .into_error(ErrorKind::MissingElement));
                };
                format!("e{ref}").into()
            }
            None => Value::Null,
        };
        Ok(())
    })?;
    let mut action =
        serde_json::from_value(step).map_err(|_| error!(InvalidAction, "it is not valid"))?;
    tabs.to_actual(&mut action)?;
    Ok(action)
}

/// Gives the page some time, from the second `round` on, and reads all of it again.
async fn look_again(
    round: usize,
    guard: &mut Guard,
    browser: &mut impl Browser,
    cancel: &Cancel,
) -> Result<View> {
    cancel.check()?;
    if round > 0 {
        _ = ask::<f64>(browser, None, json!({"op": "pause", "milliseconds": PAUSE_MILLISECONDS}))
            .await;
    }
    look_everywhere(guard, browser).await
}

/// Observes all of the page, since an element may have moved far down.
async fn look_everywhere(guard: &mut Guard, browser: &mut impl Browser) -> Result<View> {
    let budget = guard.sight.observer.budget.take();
    let view = guard.observe(browser).await;
    guard.sight.observer.budget = budget;
    let mut view = view?;
    view.fit(budget.unwrap_or(usize::MAX));
    Ok(view)
}

impl<'a> Player<'a> {
    pub(in crate::agent) fn new(recording: &'a Recording, has_model: bool) -> Self {
        Self {
            recording,
            taken: 0,
            has_model,
            tabs: TabNumbering::default(),
            view_before: View::default(),
        }
    }

    /// The recording's goal with the guard's data, once it is sure that the guard has all of that.
    pub(in crate::agent) fn goal(&self, guard: &mut Guard) -> Result<Masked> {
        self.recording.check()?;
        let keys = Keys::of(guard);
        let mut missing = self.recording.keys.clone();
        missing.retain(|key| keys.slot_of(key).is_none() && !keys.is_blank(key));
        if !missing.is_empty() {
            let message = masked!(
                "the recording needs data under these keys: {}",
                guard.redactor.mask(&missing.join(", "))
            );
            return Err(message.into_error(ErrorKind::InvalidOption));
        }
        Ok(keys.filled(&self.recording.goal, guard))
    }

    /// While it waits for an element, the state's view is kept up to date.
    pub(in crate::agent) async fn next_action(
        &mut self,
        guard: &mut Guard,
        browser: &mut impl Browser,
        state: &mut TurnState,
        cancel: &Cancel,
    ) -> Result<Choice> {
        let step = loop {
            let Some(recorded) = self.recording.steps.get(self.taken) else {
                // No model takes over here: it might send the form a second time.
                self.check_ending(guard, browser, state, cancel).await?;
                return Ok(Ok(Action::Done { answer: None, success: None }));
            };
            self.taken += 1;
            if let Some(step) = without_blanks(recorded, guard) {
                break step;
            }
        };
        self.view_before = state.view.clone();
        for round in 0..=MAX_PAUSES {
            match action_for(&step, self.tabs, guard, &state.view) {
                Err(error) if error.kind() == ErrorKind::MissingElement => {}
                choice => return Ok(choice),
            }
            state.view = look_again(round, guard, browser, cancel).await?;
        }
        Ok(action_for(&step, self.tabs, guard, &state.view))
    }

    /// Fails unless the page ends as it did when it was recorded. A form that is sent in the
    /// background gets some time for that.
    async fn check_ending(
        &self,
        guard: &mut Guard,
        browser: &mut impl Browser,
        state: &mut TurnState,
        cancel: &Cancel,
    ) -> Result<()> {
        let mut round = 0;
        loop {
            let (rejections, status) = guard.rejections(browser).await?;
            let Some(doubt) = Doubt::about(self.recording, guard, &state.view, status) else {
                return Ok(());
            };
            if round == MAX_PAUSES || !rejections.is_empty() || !doubt.may_pass() {
                let cause = doubt.describe(&rejections, &self.view_before, &state.view);
                state.rejections = rejections;
                return Err(
                    masked!("all steps were done, but {}", cause).into_error(ErrorKind::NotReached)
                );
            }
            round += 1;
            state.view = look_again(round, guard, browser, cancel).await?;
        }
    }

    /// After a failed step, lets the model take over, or else ends the run and names the step. A
    /// refusal always ends it.
    pub(in crate::agent) async fn hand_over(
        self,
        cause: &Error,
        guard: &mut Guard,
        browser: &mut impl Browser,
        state: &mut TurnState,
    ) -> Result<()> {
        let (kind, verdict) = match cause.kind() {
            ErrorKind::Refused => (ErrorKind::Refused, "was stopped"),
            _ if self.has_model => return Ok(()),
            _ => (ErrorKind::NotReached, "no longer matches"),
        };
        let step = self.recording.steps.get(self.taken.saturating_sub(1));
        let name = step.and_then(|step| action_type(step["type"].as_str()?)).unwrap_or("DONE");
        let mut message = masked!(
            "step {} ({}) {}: {}",
            self.taken,
            name,
            verdict,
            guard.redactor.mask_message(cause)
        );
        // The form before this one may have been turned down.
        (state.rejections, _) = guard.rejections(browser).await?;
        if !state.rejections.is_empty() {
            message.say("; ").push(&list(&state.rejections));
        }
        Err(message.into_error(kind))
    }
}
