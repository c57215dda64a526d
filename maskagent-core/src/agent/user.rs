use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;

use super::Step;
use crate::action::{Confirmation, Decision};
use crate::error::{Result, error};
use crate::llm::ModelInfo;
use crate::mask::Masked;

/// The person on whose behalf the agent works. Returning an error ends the run.
pub trait User {
    /// Asks whether something risky may be done. The model can neither read nor answer this.
    async fn confirm(&mut self, _question: &Confirmation) -> Result<Decision> {
        Ok(Decision::Unanswered)
    }

    /// Tells of progress.
    async fn event(&mut self, _event: &Event) -> Result<()> {
        Ok(())
    }
}

/// Nobody: whatever needs a confirmation is refused.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unattended;

impl User for Unattended {}

/// Progress of a run. Everything in it is masked.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Event {
    /// The model is ready.
    Started { model: ModelInfo },
    /// The model is about to be shown this view of the page.
    Observed { step: usize, view: Masked },
    /// A step is over.
    Step { step: Step },
}

/// Stops a run from another task or thread, before its next step or action.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Asks the run to stop.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Fails once for each request to stop.
    pub(super) fn check(&self) -> Result<()> {
        match self.0.swap(false, Ordering::Relaxed) {
            true => Err(error!(Cancelled, "the run was cancelled")),
            false => Ok(()),
        }
    }
}
