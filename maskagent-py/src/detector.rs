//! Calls a detector that is written in Python.

use maskagent_core::{CustomDetector, host};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

use crate::fork;

/// `function` takes a text, and gives a list of kinds with their starts and ends.
pub fn of(function: Option<Py<PyAny>>) -> Option<CustomDetector> {
    let function = function?;
    Some(host::hosts_detector(host::Unit::CodePoint, move |text| {
        fork::allowing(|| Python::attach(|py| call(py, &function, text)))
    }))
}

/// The spans, or the name of the exception.
fn call(py: Python, function: &Py<PyAny>, text: &str) -> Result<Vec<host::Span>, String> {
    let error = match function.call1(py, (text,)).and_then(|spans| spans.extract(py)) {
        Ok(spans) => return Ok(spans),
        Err(error) => error,
    };
    let name = error.get_type(py).name();
    let name = name.map_or_else(|_| "an exception".into(), |name| name.to_string());
    if error.is_instance_of::<PyKeyboardInterrupt>(py) {
        // No exception passes through the core, so Ctrl-C is signalled anew for the caller.
        _ = py.import("_thread").and_then(|thread| thread.call_method0("interrupt_main"));
    }
    Err(name)
}
