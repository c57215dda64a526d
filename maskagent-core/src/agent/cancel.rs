//! Stopping a run from outside.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Result, error};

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
        if self.0.swap(false, Ordering::Relaxed) {
            return Err(error!(Cancelled, "the run was cancelled"));
        }
        Ok(())
    }
}
