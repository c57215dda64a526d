//! Turns the steps that a guard has carried out into a recording, and a recording's steps back into actions.

mod locator;
mod recorder;
mod rejections;
mod template;

use std::sync::OnceLock;

pub(crate) use self::locator::Controls;
pub(crate) use self::recorder::Recorder;
pub(crate) use self::template::{Keys, UNKNOWN};
use super::{Guard, TabNumbering};
use crate::action::Action;
use crate::error::{Result, error};
use crate::record::{Outcome, Recording};

/// What [`Guard::recording`] gives.
#[derive(Default)]
pub(crate) enum Recorded {
    #[default]
    Nothing,
    Run(Recording),
    /// The caller's own actions since the last run. Their recording is made when it is asked for.
    Actions(Recorder, OnceLock<Recording>),
}

impl Guard {
    /// The last run or turn, which must have been complete, or the actions that were carried out
    /// since. A turn comes with the turns before it that led to the page on which it began. It has
    /// no values, and can be [replayed](Self::replay) with other data.
    pub fn recording(&self) -> Result<&Recording> {
        let recording = match (&self.history.recorded, &self.sight.last) {
            (Recorded::Run(recording), _) => recording,
            (Recorded::Actions(recorder, made), last) => made.get_or_init(|| {
                let (keys, last) = (Keys::of(self), last.clone().unwrap_or_default());
                recorder.clone().finish(keys, &mut self.redactor.clone(), &last)
            }),
            (Recorded::Nothing, _) => {
                return Err(error!(
                    InvalidOption,
                    "there is nothing to record: only actions, or a run that was complete, can be recorded"
                ));
            }
        };
        recording.check().map(|()| recording)
    }

    /// The chat's task so far, if the page that was read last is the one that it left.
    pub(crate) fn take_task(&mut self) -> Option<Recorder> {
        let screen = self.sight.screen()?;
        let (recorder, left_on) = self.history.task.take()?;
        (left_on == *screen).then_some(recorder)
    }

    /// Keeps a task for the next turn of the chat to go on with.
    pub(crate) fn keep_task(&mut self, recorder: &Recorder) {
        if let Some(screen) = self.sight.screen().filter(|_| recorder.step_count() > 0) {
            self.history.task = Some((recorder.clone(), screen.clone()));
        }
    }

    /// Notes an action of the caller's that has just succeeded on the page that was read last.
    pub(super) fn record(&mut self, action: &Action, outcome: &Outcome, tabs_before: TabNumbering) {
        if !action.is_replayed() {
            return;
        }
        let mut recorder = match std::mem::take(&mut self.history.recorded) {
            Recorded::Actions(recorder, _) => recorder,
            _ => Recorder::new(self, tabs_before),
        };
        if let Some(view) = &self.sight.last {
            recorder.note(&Keys::of(self), &mut self.redactor, view, action, outcome);
        }
        self.history.recorded = Recorded::Actions(recorder, OnceLock::new());
    }
}
