//! Makes a recording of a finished run, and runs that again with other data.

mod locator;
mod player;
mod recorder;
mod template;

pub(super) use self::player::Player;
pub(super) use self::recorder::Recorder;
use super::{Cancel, Parties, RunOptions, RunResult, Task};
use crate::browser::Browser;
use crate::error::{Result, error};
use crate::guard::{Guard, User};
use crate::llm::{Llm, ModelReply, ModelRequest};
use crate::record::Recording;

/// Stands where there is no model, and is never asked.
struct NoModel;

impl Llm for NoModel {
    async fn complete(&mut self, _: &ModelRequest) -> Result<ModelReply> {
        Err(error!(ModelMissing, "there is no model"))
    }
}

impl Guard {
    /// The last run or turn, to [`replay`](Self::replay) with other data. It must have been complete.
    pub fn recording(&self) -> Result<&Recording> {
        self.history
            .recording
            .as_ref()
            .ok_or_else(|| error!(InvalidOption, "only a run that was complete can be recorded"))
    }

    /// Repeats a recording with this guard's data and policy. It stops at a step that no longer matches.
    pub async fn replay(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        recording: &Recording,
    ) -> RunResult {
        let parties =
            Parties { guard: self, browser, llm: &mut NoModel, user, cancel: &Cancel::default() };
        parties.work_on(Task::Replay { recording, has_model: false }, &RunOptions::default()).await
    }
}
