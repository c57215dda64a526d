//! `maskagent._native`. Structured values cross as JSON, and the typed API is written in Python.

mod fork;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use maskagent_core::{self as core, host};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

fn raise(error: core::Error) -> PyErr {
    Python::attach(|py| {
        let kind = json!(error.kind());
        let class = py.import("maskagent._errors")?.getattr("MaskAgentError")?;
        Ok(PyErr::from_value(class.call1((error.message(), kind.as_str()))?))
    })
    .unwrap_or_else(|failure| failure)
}

fn from_json<T: DeserializeOwned>(text: &str) -> PyResult<T> {
    host::from_json(text).map_err(raise)
}

fn to_json(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("the core's types have string keys")
}

/// Runs `work` without the GIL. The lock is taken only then, so that threads cannot deadlock.
fn with<T: Send, R: Send>(
    py: Python,
    shared: &Mutex<T>,
    work: impl FnOnce(&mut T) -> R + Send,
) -> R {
    py.detach(|| {
        let _call = fork::Call::begin();
        let mut locked = shared.lock().unwrap_or_else(PoisonError::into_inner);
        work(&mut locked)
    })
}

#[pyclass(frozen)]
struct Redactor(Mutex<core::Redactor>);

/// A list in which equal names are one string. There are few distinct ones.
fn names<'a, 'py>(
    py: Python<'py>,
    all: impl ExactSizeIterator<Item = &'a str>,
) -> PyResult<Bound<'py, PyList>> {
    let mut made = BTreeMap::new();
    PyList::new(
        py,
        all.map(|name| made.entry(name).or_insert_with(|| PyString::new(py, name)).clone()),
    )
}

/// Kind, start and end.
type Span = (String, i64, i64);

fn findings(text: &str, spans: Vec<Span>) -> core::Result<Vec<core::Finding>> {
    core::Finding::from_units(text, host::Unit::CodePoint, spans)
}

#[pymethods]
impl Redactor {
    #[new]
    fn new(options: &str) -> PyResult<Self> {
        Ok(Self(Mutex::new(core::Redactor::new(from_json(options)?).map_err(raise)?)))
    }

    fn declare(&self, py: Python, key: &str, value: &str) -> String {
        with(py, &self.0, |redactor| redactor.declare(key, value).into())
    }

    /// The findings as columns: kind, start, end, confidence and rule.
    fn detect<'py>(&self, text: &Bound<'py, PyString>) -> PyResult<[Bound<'py, PyList>; 5]> {
        // Borrowing a `&str` is slower, and leaves a UTF-8 copy in the caller's string for good.
        let (py, encoded) = (text.py(), text.encode_utf8()?);
        let text = str::from_utf8(encoded.as_bytes()).expect("Python has just encoded it");
        let found = with(py, &self.0, |redactor| redactor.detect_in(text, host::Unit::CodePoint));
        Ok([
            names(py, found.iter().map(|finding| finding.kind.as_str()))?,
            PyList::new(py, found.iter().map(|finding| finding.start))?,
            PyList::new(py, found.iter().map(|finding| finding.end))?,
            PyList::new(py, found.iter().map(|finding| finding.confidence))?,
            names(py, found.iter().map(|finding| finding.rule))?,
        ])
    }

    fn mask(&self, py: Python, spans: Vec<Span>, text: &str) -> PyResult<String> {
        let masked =
            with(py, &self.0, |redactor| redactor.mask_with(text, &findings(text, spans)?));
        masked.map(String::from).map_err(raise)
    }

    fn redact(&self, py: Python, spans: Vec<Span>, text: &str) -> PyResult<String> {
        with(py, &self.0, |redactor| redactor.redact_with(text, &findings(text, spans)?))
            .map_err(raise)
    }

    fn restore(&self, py: Python, text: &str) -> String {
        with(py, &self.0, |redactor| redactor.restore(text))
    }

    fn mask_json(&self, py: Python, text: &str) -> PyResult<String> {
        with(py, &self.0, |redactor| redactor.mask_json_text(text)).map_err(raise)
    }

    fn redact_json(&self, py: Python, text: &str) -> PyResult<String> {
        with(py, &self.0, |redactor| redactor.redact_json_text(text)).map_err(raise)
    }

    fn restore_json(&self, py: Python, text: &str) -> PyResult<String> {
        with(py, &self.0, |redactor| redactor.restore_json_text(text)).map_err(raise)
    }

    fn mask_html(&self, py: Python, text: &str) -> String {
        with(py, &self.0, |redactor| redactor.mask_html(text))
    }

    fn redact_html(&self, py: Python, text: &str) -> String {
        with(py, &self.0, |redactor| redactor.redact_html(text))
    }

    fn restore_html(&self, py: Python, text: &str) -> String {
        with(py, &self.0, |redactor| redactor.restore_html(text))
    }

    fn counts(&self, py: Python) -> String {
        with(py, &self.0, |redactor| to_json(redactor.vault().counts()))
    }
}

#[pyclass]
struct RestoreStream(Py<Redactor>, core::RestoreStream);

#[pymethods]
impl RestoreStream {
    #[new]
    fn new(redactor: Py<Redactor>) -> Self {
        Self(redactor, core::RestoreStream::default())
    }

    fn push(&mut self, py: Python, chunk: &str) -> String {
        with(py, &self.0.get().0, |redactor| self.1.push(redactor, chunk))
    }

    fn finish(&mut self, py: Python) -> String {
        with(py, &self.0.get().0, |redactor| self.1.finish(redactor))
    }
}

#[pyclass(frozen)]
struct RedactStream(Mutex<core::RedactStream>);

#[pymethods]
impl RedactStream {
    #[new]
    fn new(options: &str) -> PyResult<Self> {
        let redactor = core::Redactor::new(from_json(options)?).map_err(raise)?;
        Ok(Self(Mutex::new(redactor.into_redact_stream())))
    }

    fn push(&self, py: Python, chunk: &str) -> String {
        with(py, &self.0, |stream| stream.push(chunk))
    }

    fn finish(&self, py: Python) -> String {
        with(py, &self.0, core::RedactStream::finish)
    }
}

#[pyclass(frozen)]
struct Conversation(Mutex<host::Conversation>);

impl Conversation {
    fn with_guard(
        &self,
        py: Python,
        work: impl FnOnce(&mut core::Guard) -> String + Send,
    ) -> PyResult<String> {
        with(py, &self.0, |conversation| conversation.guard().map(work)).map_err(raise)
    }
}

#[pymethods]
impl Conversation {
    #[new]
    fn new(options: &str) -> PyResult<Self> {
        let guard = core::Guard::new(from_json(options)?).map_err(raise)?;
        Ok(Self(Mutex::new(host::Conversation::new(guard))))
    }

    fn start(&self, py: Python, request: &str) -> PyResult<String> {
        let request = from_json(request)?;
        with(py, &self.0, |conversation| conversation.start(request).map(to_json)).map_err(raise)
    }

    /// `reply` is `{"Ok": value}` or `{"Err": {"kind": .., "message": ..}}`.
    fn resume(&self, py: Python, reply: &str) -> PyResult<String> {
        let reply: Result<Value, core::Error> = host::from_json(reply).unwrap_or_else(Err);
        with(py, &self.0, |conversation| conversation.resume(reply).map(to_json)).map_err(raise)
    }

    fn abandon(&self, py: Python) {
        with(py, &self.0, host::Conversation::abandon);
    }

    fn mask(&self, py: Python, text: &str) -> PyResult<String> {
        self.with_guard(py, |guard| guard.mask(text).into())
    }

    fn restore(&self, py: Python, text: &str) -> PyResult<String> {
        self.with_guard(py, |guard| guard.restore(text))
    }

    fn describe_data(&self, py: Python) -> PyResult<String> {
        self.with_guard(py, |guard| guard.describe_data().into())
    }

    fn counts(&self, py: Python) -> PyResult<String> {
        self.with_guard(py, |guard| to_json(guard.redactor().vault().counts()))
    }
}

#[pyfunction]
fn action_schema() -> String {
    to_json(core::Action::schema())
}

#[pyfunction]
fn options_schema() -> String {
    to_json(core::Options::schema())
}

#[pyfunction]
fn report(log: &str) -> PyResult<String> {
    core::report(log).map_err(raise)
}

#[pyfunction]
fn read_recording(text: &str) -> PyResult<String> {
    core::Recording::from_json(text).map(to_json).map_err(raise)
}

#[pyfunction]
fn presets() -> String {
    to_json(core::Preset::built_in())
}

#[pyfunction]
fn mcp_options(approve: Vec<String>) -> String {
    to_json(host::mcp_options(approve))
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    fork::register(module.py())?;
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("CDP_EVENTS", core::CDP_EVENTS)?;
    module.add("MODEL_VARIABLES", host::MODEL_VARIABLES)?;
    module.add_function(wrap_pyfunction!(action_schema, module)?)?;
    module.add_function(wrap_pyfunction!(options_schema, module)?)?;
    module.add_function(wrap_pyfunction!(report, module)?)?;
    module.add_function(wrap_pyfunction!(read_recording, module)?)?;
    module.add_function(wrap_pyfunction!(presets, module)?)?;
    module.add_function(wrap_pyfunction!(mcp_options, module)?)?;
    module.add("KINDS", Vec::from_iter(core::built_in_kinds().map(|kind| kind.to_string())))?;
    module.add_class::<Redactor>()?;
    module.add_class::<RestoreStream>()?;
    module.add_class::<RedactStream>()?;
    module.add_class::<Conversation>()
}
