//! A redactor whose vault also serves guards.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::thread::{self, ThreadId};

use crate::error::{Result, error};
use crate::guard::{Guard, GuardOptions};
use crate::mask::Redactor;

/// A redactor that a host can hand to any number of [`Conversation`](super::Conversation)s. Each
/// borrows the vault for the length of a request, since a guard keeps hold of it across I/O.
#[derive(Clone)]
pub struct SharedRedactor {
    lender: Arc<Mutex<Lender>>,
    /// The thread that works with it. A user's detector runs there, and would wait for itself.
    worker: Arc<Mutex<Option<ThreadId>>>,
}

struct Lender {
    redactor: Redactor,
    is_lent: bool,
}

impl SharedRedactor {
    /// Takes over a redactor.
    pub fn new(redactor: Redactor) -> Self {
        Self {
            lender: Arc::new(Mutex::new(Lender { redactor, is_lent: false })),
            worker: Arc::default(),
        }
    }

    /// Works with the redactor, unless a guard is in the middle of a call.
    pub fn with<T>(&self, work: impl FnOnce(&mut Redactor) -> Result<T>) -> Result<T> {
        let redactor = &mut self.available()?.redactor;
        *self.worker() = Some(thread::current().id());
        let result = work(redactor);
        *self.worker() = None;
        redactor.check_detector().and(result)
    }

    fn lock(&self) -> MutexGuard<'_, Lender> {
        self.lender.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn worker(&self) -> MutexGuard<'_, Option<ThreadId>> {
        self.worker.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn available(&self) -> Result<MutexGuard<'_, Lender>> {
        let is_own_thread = *self.worker() == Some(thread::current().id());
        if is_own_thread && matches!(self.lender.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(error!(Protocol, "a detector cannot use the redactor that has called it"));
        }
        let lender = self.lock();
        if lender.is_lent {
            return Err(error!(
                Protocol,
                "a guard that shares this vault is in the middle of a call: wait for that one to end"
            ));
        }
        Ok(lender)
    }

    /// A guard whose data is in this vault, and which has to borrow the vault before it is used.
    pub(super) fn guard(&self, options: GuardOptions) -> Result<Guard> {
        self.with(|redactor| {
            let mut guard = Guard::with_redactor(redactor.clone(), options)?;
            *redactor.vault_mut() = std::mem::take(guard.redactor.vault_mut());
            Ok(guard)
        })
    }

    pub(super) fn lend_to(&self, guard: &mut Guard) -> Result<()> {
        let mut lender = self.available()?;
        *guard.redactor.vault_mut() = std::mem::take(lender.redactor.vault_mut());
        lender.is_lent = true;
        Ok(())
    }

    pub(super) fn take_back(&self, guard: &mut Guard) {
        let mut lender = self.lock();
        *lender.redactor.vault_mut() = std::mem::take(guard.redactor.vault_mut());
        lender.is_lent = false;
    }
}
