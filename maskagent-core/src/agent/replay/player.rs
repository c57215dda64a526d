//! Takes a run's actions from a recording, for as long as they match the page.

use serde_json::{Value, json};

use super::locator::Controls;
use super::template::{Keys, UNKNOWN};
use crate::action::{Action, action_type};
use crate::agent::Cancel;
use crate::agent::decide::Choice;
use crate::browser::Browser;
use crate::error::{Error, ErrorKind, Result, error};
use crate::guard::Guard;
use crate::mask::{Masked, Redactor, masked};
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
}

/// A recorded step as an action on the page that `view` shows.
fn action_for(step: &Value, guard: &mut Guard, view: &View) -> Choice {
    let (mut step, keys) = (step.clone(), Keys::of(guard));
    visit_texts(&mut step, &mut |value, is_target| {
        *value = match value.as_str() {
            Some(text) if text.contains(UNKNOWN) => {
                return Err(error!(InvalidAction, "it enters a value that was read on a page"));
            }
            Some(text) => keys.filled(text, guard).as_str().into(),
            None if is_target && value.is_object() => {
                let locator = Locator::read(value)?;
                let Some(r#ref) = Controls::of(view, &keys, &mut guard.redactor).find(&locator)
                else {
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
    serde_json::from_value(step).map_err(|_| error!(InvalidAction, "it is not valid"))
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
        Self { recording, taken: 0, has_model }
    }

    /// The recording's goal with the guard's data, once it is sure that the guard has all of that.
    pub(in crate::agent) fn goal(&self, guard: &mut Guard) -> Result<Masked> {
        self.recording.check()?;
        let keys = Keys::of(guard);
        let mut missing = self.recording.keys.clone();
        missing.retain(|key| keys.slot_of(key).is_none());
        if !missing.is_empty() {
            let message = masked!(
                "the recording needs data under these keys: {}",
                guard.redactor.mask(&missing.join(", "))
            );
            return Err(message.into_error(ErrorKind::InvalidOption));
        }
        Ok(keys.filled(&self.recording.goal, guard))
    }

    /// While it waits for an element, `view` is kept up to date.
    pub(in crate::agent) async fn next_action(
        &mut self,
        guard: &mut Guard,
        browser: &mut impl Browser,
        view: &mut View,
        cancel: &Cancel,
    ) -> Result<Choice> {
        let Some(step) = self.recording.steps.get(self.taken) else {
            // No model takes over here: it might send the form a second time.
            if self.recording.ends_valid && view.has_invalid_field() {
                return Err(error!(
                    NotReached,
                    "all steps were done, but the page marks a field as invalid"
                ));
            }
            return Ok(Ok(Action::Done { answer: None, success: None }));
        };
        self.taken += 1;
        for round in 0..=MAX_PAUSES {
            match action_for(step, guard, view) {
                Err(error) if error.kind() == ErrorKind::MissingElement => {}
                choice => return Ok(choice),
            }
            cancel.check()?;
            if round > 0 {
                _ = ask::<f64>(
                    browser,
                    None,
                    json!({"op": "pause", "milliseconds": PAUSE_MILLISECONDS}),
                )
                .await;
            }
            *view = look_everywhere(guard, browser).await?;
        }
        Ok(action_for(step, guard, view))
    }

    /// After a failed step, lets the model take over, or else ends the run and names the step. A
    /// refusal always ends it.
    pub(in crate::agent) fn hand_over(self, cause: &Error, redactor: &mut Redactor) -> Result<()> {
        let (kind, verdict) = match cause.kind() {
            ErrorKind::Refused => (ErrorKind::Refused, "was stopped"),
            _ if self.has_model => return Ok(()),
            _ => (ErrorKind::NotReached, "no longer matches"),
        };
        let step = self.recording.steps.get(self.taken.saturating_sub(1));
        let name = step.and_then(|step| action_type(step["type"].as_str()?)).unwrap_or("DONE");
        Err(masked!("step {} ({}) {}: {}", self.taken, name, verdict, redactor.mask_message(cause))
            .into_error(kind))
    }
}
