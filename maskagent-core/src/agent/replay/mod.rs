//! Runs a recording again with other data.

mod ending;
mod player;
mod rows;

pub(super) use self::player::Player;
pub use self::rows::{PlannedRow, RowPlan};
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
