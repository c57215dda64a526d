//! A redactor, and the streams that work with its vault.

use std::collections::BTreeMap;

use maskagent_core::host::Span;
use maskagent_core::{self as core, VaultKey, host};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString};

use crate::{column, detector, fork, from_json, raise, to_json};

#[pyclass(frozen)]
pub struct Redactor(pub host::SharedRedactor);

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

fn findings(text: &str, spans: Vec<Span>) -> core::Result<Vec<core::Finding>> {
    core::Finding::from_units(text, host::Unit::CodePoint, spans)
}

fn convert_many(
    redactor: &mut core::Redactor,
    mode: &str,
    texts: &[impl AsRef<str> + Sync],
) -> core::Result<Vec<String>> {
    match mode {
        "mask" => Ok(redactor.mask_many(texts)?.into_iter().map(String::from).collect()),
        _ => redactor.redact_many(texts),
    }
}

impl Redactor {
    /// Runs `work` without the GIL.
    fn attempt<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut core::Redactor) -> core::Result<T> + Send,
    ) -> PyResult<T> {
        let outcome = py.detach(|| {
            let _call = fork::Call::begin();
            self.0.with(work)
        });
        outcome.map_err(raise)
    }

    fn run<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut core::Redactor) -> T + Send,
    ) -> PyResult<T> {
        self.attempt(py, |redactor| Ok(work(redactor)))
    }
}

#[pymethods]
impl Redactor {
    #[new]
    #[pyo3(signature = (options, detector = None))]
    fn new(options: &str, detector: Option<Py<PyAny>>) -> PyResult<Self> {
        let redactor = core::Redactor::new(from_json(options)?).map_err(raise)?;
        Ok(Self(host::SharedRedactor::new(redactor.with_detector(detector::of(detector)))))
    }

    #[staticmethod]
    fn load(saved: &[u8], key: &str, options: &str, detector: Option<Py<PyAny>>) -> PyResult<Self> {
        let key = VaultKey::parse(key).map_err(raise)?;
        let redactor =
            core::Redactor::load_with(saved, &key, from_json(options)?).map_err(raise)?;
        Ok(Self(host::SharedRedactor::new(redactor.with_detector(detector::of(detector)))))
    }

    fn save<'py>(&self, py: Python<'py>, key: &str) -> PyResult<Bound<'py, PyBytes>> {
        let saved = self.attempt(py, |redactor| Ok(redactor.save(&VaultKey::parse(key)?)))?;
        Ok(PyBytes::new(py, &saved))
    }

    fn options(&self, py: Python) -> PyResult<String> {
        self.run(py, |redactor| to_json(redactor.options()))
    }

    fn declare(&self, py: Python, key: &str, value: &str) -> PyResult<String> {
        self.run(py, |redactor| redactor.declare(key, value).into())
    }

    /// The findings as columns: kind, start, end, confidence and rule.
    fn detect<'py>(&self, text: &Bound<'py, PyString>) -> PyResult<[Bound<'py, PyList>; 5]> {
        // Borrowing a `&str` is slower, and leaves a UTF-8 copy in the caller's string for good.
        let (py, encoded) = (text.py(), text.encode_utf8()?);
        let text = str::from_utf8(encoded.as_bytes()).expect("Python has just encoded it");
        let found = self.run(py, |redactor| redactor.detect_in(text, host::Unit::CodePoint))?;
        Ok([
            names(py, found.iter().map(|finding| finding.kind.as_str()))?,
            PyList::new(py, found.iter().map(|finding| finding.start))?,
            PyList::new(py, found.iter().map(|finding| finding.end))?,
            PyList::new(py, found.iter().map(|finding| finding.confidence))?,
            names(py, found.iter().map(|finding| finding.rule))?,
        ])
    }

    fn mask(&self, py: Python, spans: Vec<Span>, text: &str) -> PyResult<String> {
        self.attempt(py, |redactor| {
            redactor.mask_with(text, &findings(text, spans)?).map(String::from)
        })
    }

    fn redact(&self, py: Python, spans: Vec<Span>, text: &str) -> PyResult<String> {
        self.attempt(py, |redactor| redactor.redact_with(text, &findings(text, spans)?))
    }

    /// `mode` is "mask" or "redact".
    fn convert_many(&self, py: Python, mode: &str, texts: Vec<String>) -> PyResult<Vec<String>> {
        self.attempt(py, |redactor| convert_many(redactor, mode, &texts))
    }

    /// The same for the buffers of an Arrow column.
    fn convert_column<'py>(
        &self,
        py: Python<'py>,
        mode: &str,
        offsets: &[u8],
        content: &[u8],
    ) -> PyResult<(Bound<'py, PyBytes>, Bound<'py, PyBytes>)> {
        let texts = py.detach(|| column::texts(offsets, content));
        let texts =
            texts.ok_or_else(|| PyValueError::new_err("the column is damaged, or is not UTF-8"))?;
        let (offsets, content) = self
            .attempt(py, |redactor| Ok(column::buffers(&convert_many(redactor, mode, &texts)?)))?;
        Ok((PyBytes::new(py, &offsets), PyBytes::new(py, content.as_bytes())))
    }

    fn restore(&self, py: Python, text: &str) -> PyResult<String> {
        self.run(py, |redactor| redactor.restore(text))
    }

    fn restore_strictly(&self, py: Python, text: &str) -> PyResult<String> {
        self.attempt(py, |redactor| redactor.restore_strictly(text))
    }

    fn unknown_placeholders<'a>(&self, py: Python, text: &'a str) -> PyResult<Vec<&'a str>> {
        self.run(py, |redactor| redactor.unknown_placeholders(text))
    }

    fn mask_json(&self, py: Python, text: &str) -> PyResult<String> {
        self.attempt(py, |redactor| redactor.mask_json_text(text))
    }

    fn redact_json(&self, py: Python, text: &str) -> PyResult<String> {
        self.attempt(py, |redactor| redactor.redact_json_text(text))
    }

    fn restore_json(&self, py: Python, text: &str) -> PyResult<String> {
        self.attempt(py, |redactor| redactor.restore_json_text(text))
    }

    fn mask_html(&self, py: Python, text: &str) -> PyResult<String> {
        self.run(py, |redactor| redactor.mask_html(text))
    }

    fn redact_html(&self, py: Python, text: &str) -> PyResult<String> {
        self.run(py, |redactor| redactor.redact_html(text))
    }

    fn restore_html(&self, py: Python, text: &str) -> PyResult<String> {
        self.run(py, |redactor| redactor.restore_html(text))
    }

    fn convert_csv(&self, py: Python, options: &str, text: &str) -> PyResult<String> {
        let options: core::FileOptions = from_json(options)?;
        self.attempt(py, |redactor| redactor.convert_csv(text, options.mode, options.columns))
    }

    /// The new file, and the remarks.
    fn convert_mail<'py>(
        &self,
        py: Python<'py>,
        options: &str,
        file: &[u8],
    ) -> PyResult<(Bound<'py, PyBytes>, String)> {
        let options = from_json(options)?;
        let (file, remarks) = self.attempt(py, |redactor| redactor.convert_mail(file, options))?;
        Ok((PyBytes::new(py, &file), to_json(remarks)))
    }

    /// The new PNG. `reading` is the JSON of what an engine has found in this one.
    fn mask_image<'py>(
        &self,
        py: Python<'py>,
        png: &[u8],
        reading: &str,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let masked = self.attempt(py, |redactor| {
            redactor.mask_image(core::Picture::from_png(png)?, host::reading_from_json(reading)?)
        })?;
        Ok(PyBytes::new(py, masked.image.png()))
    }

    fn redact_image<'py>(
        &self,
        py: Python<'py>,
        png: &[u8],
        reading: &str,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let image = self.attempt(py, |redactor| {
            redactor.redact_image(core::Picture::from_png(png)?, host::reading_from_json(reading)?)
        })?;
        Ok(PyBytes::new(py, image.png()))
    }

    fn counts(&self, py: Python) -> PyResult<String> {
        self.run(py, |redactor| to_json(redactor.vault().counts()))
    }
}

#[pyclass]
pub struct RestoreStream(Py<Redactor>, core::RestoreStream);

#[pymethods]
impl RestoreStream {
    #[new]
    fn new(redactor: Py<Redactor>) -> Self {
        Self(redactor, core::RestoreStream::default())
    }

    fn push(&mut self, py: Python, chunk: &str) -> PyResult<String> {
        self.0.get().run(py, |redactor| self.1.push(redactor, chunk))
    }

    fn finish(&mut self, py: Python) -> PyResult<String> {
        self.0.get().run(py, |redactor| self.1.finish(redactor))
    }
}

#[pyclass]
pub struct FileStream(Py<Redactor>, core::FileStream);

#[pymethods]
impl FileStream {
    #[new]
    fn new(redactor: Py<Redactor>, options: &str) -> PyResult<Self> {
        Ok(Self(redactor, core::FileStream::new(from_json(options)?).map_err(raise)?))
    }

    fn push(&mut self, py: Python, chunk: &str) -> PyResult<String> {
        self.0.get().attempt(py, |redactor| self.1.push(redactor, chunk))
    }

    fn finish(&mut self, py: Python) -> PyResult<String> {
        self.0.get().attempt(py, |redactor| self.1.finish(redactor))
    }

    fn flush(&mut self, py: Python) -> PyResult<String> {
        self.0.get().attempt(py, |redactor| self.1.flush(redactor))
    }

    fn remarks(&self) -> String {
        to_json(self.1.remarks())
    }
}

#[pyclass]
pub struct Relay(Py<Redactor>, core::Relay);

#[pymethods]
impl Relay {
    #[new]
    fn new(redactor: Py<Redactor>, options: &str) -> PyResult<Self> {
        Ok(Self(redactor, core::Relay::new(from_json(options)?)))
    }

    fn mask(&self, py: Python, path: &str, body: &str) -> PyResult<Option<String>> {
        self.0.get().attempt(py, |redactor| self.1.mask(redactor, path, body))
    }

    fn push(&mut self, py: Python, chunk: &str) -> PyResult<String> {
        self.0.get().run(py, |redactor| self.1.push(redactor, chunk))
    }

    fn finish(&mut self, py: Python) -> PyResult<String> {
        self.0.get().run(py, |redactor| self.1.finish(redactor))
    }
}
