//! Takes a run's actions from a recording, for as long as they match the page.

use serde_json::{Value, json};

use super::locator::Locator;
use super::recorder::{Keys, UNKNOWN};
use super::{Recording, has_invalid, walk};
use crate::action::Action;
use crate::agent::runner::Runner;
use crate::agent::{Guard, User};
use crate::browser::Browser;
use crate::error::{Error, ErrorKind, Result, error};
use crate::kind::Part;
use crate::llm::Llm;
use crate::mask::{Masked, Origin, Slot};
use crate::page::quoted;
use crate::page::script::ask;

/// An element that is not there yet gets this many pauses of 250 ms.
const PATIENCE: usize = 12;

pub(in crate::agent) struct Player<'a> {
    pub recording: &'a Recording,
    /// How many steps have been taken from it.
    taken: usize,
    /// A model may take over.
    pub has_model: bool,
}

impl Guard {
    fn slot_for(&self, key: &str) -> Option<Slot> {
        let own = Keys::of(self).0.into_iter().find(|own| own.0.eq_ignore_ascii_case(key))?;
        Some(Slot { entry: own.1, part: None, spelling: 1 })
    }

    /// A recording's text with placeholders. The rest is masked, since anyone may have edited it.
    pub(in crate::agent) fn filled(&mut self, template: &str) -> Masked {
        let (mut filled, mut rest, mut from) = (Masked::default(), template, 0);
        // It was entered on the page before, so it may be again.
        let site = self.frames.first().map(|top| top.site.clone());
        let origin = site.as_ref().map_or(Origin::Elsewhere, Origin::Page);
        while let Some(start) = rest[from..].find("{{").map(|at| from + at) {
            let name = rest[start + 2..].split_once("}}").map_or("", |pair| pair.0);
            let (key, part) = name.split_once('|').unwrap_or((name, ""));
            let Some(slot) = self.slot_for(key) else {
                from = start + 1;
                continue;
            };
            filled.push(&self.redactor.mask_from(&rest[..start], origin));
            filled.push(&self.redactor.placeholder(Slot { part: Part::parse(part), ..slot }));
            (rest, from) = (&rest[start + name.len() + 4..], 0);
        }
        filled.push(&self.redactor.mask_from(rest, origin));
        filled
    }
}

impl<'a> Player<'a> {
    pub(in crate::agent) fn new(recording: &'a Recording, has_model: bool) -> Self {
        Self { recording, taken: 0, has_model }
    }

    pub(in crate::agent) fn check(&self, guard: &mut Guard) -> Result<()> {
        self.recording.check()?;
        let keys = self.recording.keys.iter().filter(|key| guard.slot_for(key).is_none());
        let missing = keys.map(String::as_str).collect::<Vec<_>>().join(", ");
        if missing.is_empty() {
            return Ok(());
        }
        let mut message = Masked::fixed("the recording needs data under these keys: ");
        Err(Error::from_masked(
            ErrorKind::InvalidOption,
            message.push(&guard.redactor.mask(&missing)),
        ))
    }
}

impl<B: Browser, L: Llm, U: User> Runner<'_, B, L, U> {
    /// The step as an action on the page as it was last seen, or else why it is none.
    fn action_for(&mut self, step: &Value) -> Result<Action> {
        let (mut step, guard) = (step.clone(), &mut *self.with.guard);
        walk(&mut step, &mut |value, is_target| {
            *value = match value.as_str() {
                Some(text) if text.contains(UNKNOWN) => {
                    return Err(error!(InvalidAction, "it enters a value that was read on a page"));
                }
                Some(text) => guard.filled(text).as_str().into(),
                None if is_target && value.is_object() => {
                    let (locator, keys) = (Locator::read(value)?, Keys::of(guard));
                    let Some(r#ref) = locator.find(&self.view, &keys, &mut guard.redactor) else {
                        let mut why = Masked::fixed("the page has no one ");
                        why.push(&guard.redactor.mask(&locator.role).shortened(20)).say(" ");
                        why.push(&quoted(&guard.filled(&locator.caption).shortened(80)));
                        return Err(Error::from_masked(ErrorKind::MissingElement, &why));
                    };
                    format!("e{ref}").into()
                }
                None => Value::Null,
            };
            Ok(())
        })?;
        serde_json::from_value(step).map_err(|_| error!(InvalidAction, "it is not valid"))
    }

    /// The recording's next action. The inner error is for a step that no longer matches.
    pub(in crate::agent) async fn replayed(&mut self) -> Result<Result<Action>> {
        let player = self.player.as_mut().expect("it is called only during a replay");
        let Some(step) = player.recording.steps.get(player.taken) else {
            // No model takes over here: it might send the form a second time.
            if player.recording.ends_valid && has_invalid(&self.view) {
                return Err(error!(
                    NotReached,
                    "all steps were done, but the page marks a field as invalid"
                ));
            }
            return Ok(Ok(Action::Done { answer: None, success: None }));
        };
        player.taken += 1;
        for round in 0..=PATIENCE {
            match self.action_for(step) {
                Err(error) if error.kind() == ErrorKind::MissingElement => {}
                action => return Ok(action),
            }
            self.with.cancel.check()?;
            if round > 0 {
                let pause = json!({"op": "pause", "milliseconds": 250});
                _ = ask::<f64>(self.with.browser, None, pause).await;
            }
            // It may have moved far down the page.
            let budget = self.with.guard.observer.budget.take();
            let seen = self.with.guard.look(self.with.browser, None).await;
            self.with.guard.observer.budget = budget;
            self.view = seen?;
            self.view.fit(budget.unwrap_or(usize::MAX));
        }
        Ok(self.action_for(step))
    }

    /// Hands the run over to the model, or ends it and names the step. A refusal always ends it.
    pub(in crate::agent) fn leave_recording(&mut self, cause: Error) -> Result<()> {
        let Some(player) = self.player.take() else { return Ok(()) };
        let is_refused = cause.kind() == ErrorKind::Refused;
        if player.has_model && !is_refused {
            return Ok(());
        }
        let step = player.recording.steps.get(player.taken.saturating_sub(1));
        let name = step.and_then(|step| step["type"].as_str()).unwrap_or("DONE");
        let verb = if is_refused { "was stopped" } else { "no longer matches" };
        let mut message = Masked::own(format_args!("step {} ({name}) {verb}: ", player.taken));
        let kind = if is_refused { ErrorKind::Refused } else { ErrorKind::NotReached };
        let cause = self.with.guard.cleaned(cause);
        Err(Error::from_masked(kind, message.push(cause.masked().unwrap_or(&Masked::default()))))
    }
}
