//! `maskagent._native`. Structured values cross as JSON, and the typed API is written in Python.

mod column;
mod detector;
mod fork;
mod redactor;

use std::sync::{Mutex, PoisonError};

use maskagent_core::{self as core, host};
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::redactor::{FileStream, Redactor, Relay, RestoreStream};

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
struct Conversation(Mutex<host::Conversation>);

impl Conversation {
    fn with_guard(
        &self,
        py: Python,
        work: impl FnOnce(&mut core::Guard) -> String + Send,
    ) -> PyResult<String> {
        with(py, &self.0, |conversation| conversation.with_guard(work)).map_err(raise)
    }
}

#[pymethods]
impl Conversation {
    #[new]
    #[pyo3(signature = (options, redactor = None, detector = None, bidi = false))]
    fn new(
        py: Python,
        options: &str,
        redactor: Option<&Redactor>,
        detector: Option<Py<PyAny>>,
        bidi: bool,
    ) -> PyResult<Self> {
        let driver = if bidi { host::Driver::Bidi } else { host::Driver::DevTools };
        let lender = redactor.map(|redactor| redactor.0.clone());
        let mut options: core::GuardOptions = from_json(options)?;
        options.detector = detector::of(detector);
        let conversation = py.detach(|| {
            let _call = fork::Call::begin();
            host::Conversation::new(options, driver, lender)
        });
        Ok(Self(Mutex::new(conversation.map_err(raise)?)))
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

#[pyfunction]
fn generate_key() -> String {
    core::VaultKey::generate().to_base64()
}

/// The format that a file's name or its first bytes stand for.
#[pyfunction]
fn file_format(name: &str, start: &[u8]) -> Option<String> {
    let format =
        core::Format::of_name(name).and_then(|format| json!(format).as_str().map(String::from));
    format.or_else(|| host::is_mail(name, start).then(|| "mail".into()))
}

#[pyfunction]
fn may_be_start_of_mail(start: &[u8]) -> bool {
    host::may_be_start_of_mail(start)
}

#[pyfunction]
fn plan_rows(recording: &str, table: &str, given: Vec<String>) -> PyResult<String> {
    let plan = core::Recording::from_json(recording)
        .and_then(|recording| host::RowPlan::new(&recording, table, &given));
    plan.map(to_json).map_err(raise)
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    fork::register(module.py())?;
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("BIDI_EVENTS", core::BIDI_EVENTS)?;
    module.add("CDP_EVENTS", core::CDP_EVENTS)?;
    module.add("MODEL_VARIABLES", host::MODEL_VARIABLES)?;
    module.add_function(wrap_pyfunction!(action_schema, module)?)?;
    module.add_function(wrap_pyfunction!(options_schema, module)?)?;
    module.add_function(wrap_pyfunction!(report, module)?)?;
    module.add_function(wrap_pyfunction!(read_recording, module)?)?;
    module.add_function(wrap_pyfunction!(presets, module)?)?;
    module.add_function(wrap_pyfunction!(mcp_options, module)?)?;
    module.add_function(wrap_pyfunction!(generate_key, module)?)?;
    module.add_function(wrap_pyfunction!(file_format, module)?)?;
    module.add_function(wrap_pyfunction!(may_be_start_of_mail, module)?)?;
    module.add_function(wrap_pyfunction!(plan_rows, module)?)?;
    module.add("KINDS", Vec::from_iter(core::built_in_kinds().map(|kind| kind.to_string())))?;
    module.add_class::<Redactor>()?;
    module.add_class::<RestoreStream>()?;
    module.add_class::<FileStream>()?;
    module.add_class::<Relay>()?;
    module.add_class::<Conversation>()
}
