//! Keeps a fork apart from the calls that run without the GIL.
//!
//! A child has only the thread that forked. A lock that another thread held at that moment would
//! stay locked in the child for ever, so a fork waits for the running calls, and new ones wait for it.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::sleep;
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyDict;

// These are counters and not a lock, because a child can reset a counter.
static CALLS: AtomicUsize = AtomicUsize::new(0);
static FORKS: AtomicUsize = AtomicUsize::new(0);

fn wait_for_zero(counter: &AtomicUsize) {
    while counter.load(SeqCst) > 0 {
        sleep(Duration::from_micros(200));
    }
}

/// While one exists, no fork begins.
pub struct Call(());

impl Call {
    pub fn begin() -> Self {
        loop {
            CALLS.fetch_add(1, SeqCst);
            let call = Self(());
            if FORKS.load(SeqCst) == 0 {
                return call;
            }
            drop(call);
            wait_for_zero(&FORKS);
        }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        CALLS.fetch_sub(1, SeqCst);
    }
}

/// Runs the user's code from inside a [`Call`]. It may fork, and would otherwise wait for itself.
pub fn allowing<T>(work: impl FnOnce() -> T) -> T {
    CALLS.fetch_sub(1, SeqCst);
    let result = work();
    std::mem::forget(Call::begin());
    result
}

#[pyfunction]
fn before(py: Python) {
    FORKS.fetch_add(1, SeqCst);
    py.detach(|| wait_for_zero(&CALLS));
}

#[pyfunction]
fn after_in_parent() {
    FORKS.fetch_sub(1, SeqCst);
}

#[pyfunction]
fn after_in_child() {
    CALLS.store(0, SeqCst);
    FORKS.store(0, SeqCst);
}

pub fn register(py: Python) -> PyResult<()> {
    if cfg!(windows) {
        return Ok(());
    }
    let hooks = PyDict::new(py);
    hooks.set_item("before", wrap_pyfunction!(before, py)?)?;
    hooks.set_item("after_in_parent", wrap_pyfunction!(after_in_parent, py)?)?;
    hooks.set_item("after_in_child", wrap_pyfunction!(after_in_child, py)?)?;
    py.import("os")?.call_method("register_at_fork", (), Some(&hooks))?;
    Ok(())
}
