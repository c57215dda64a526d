//! A detector of the user's own, which sees each text before it is masked.

use std::fmt;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use foldhash::quality::RandomState;

use super::{Finding, finding};
use crate::error::{Error, ErrorKind, Result, error};
use crate::kind::Kind;
use crate::text::is_word;

/// The rule of the finding that covers a whole text which the detector could not check.
pub(crate) const UNCHECKED: &str = "unchecked";
/// A page's texts come again at each step, and a model may take a second over each.
const MAX_REMEMBERED: usize = 4096;

type Function = dyn Fn(&str) -> Result<Vec<Finding>> + Send + Sync;

/// Finds further values, such as with a large model. Its findings are masked like the built-in ones.
///
/// If it fails, the whole text is masked, and the next call that can report an error does. A guard
/// or an agent sends nothing.
///
/// ```
/// use maskagent_core::{CustomDetector, Finding, Kind, Redactor};
///
/// let drugs = CustomDetector::new(|text| {
///     let kind = Kind::new("DRUG")?;
///     let places = text.match_indices("aspirin").map(|(at, word)| at..at + word.len());
///     Ok(places.map(|range| Finding::new(kind.clone(), range)).collect())
/// });
/// let mut redactor = Redactor::default().with_detector(drugs);
/// assert_eq!(redactor.mask("Take aspirin"), "Take [DRUG_1]");
/// redactor.check_detector()?;
/// # Ok::<(), maskagent_core::Error>(())
/// ```
#[derive(Clone)]
pub struct CustomDetector {
    function: Arc<Function>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// By the hashes of texts, so that no value is kept here.
    answers: HashMap<u64, Vec<Finding>>,
    hasher: RandomState,
    failure: Option<Error>,
}

/// The detector's own message is left out, since it may quote the text.
fn failed(cause: &Error) -> Error {
    match cause.kind() {
        ErrorKind::Detector => cause.clone(),
        _ => error!(Detector, "your detector failed, so nothing was masked or sent"),
    }
}

fn within(text: &str, found: Vec<Finding>) -> Result<Vec<Finding>> {
    if found.iter().any(|finding| text.get(finding.range()).is_none_or(str::is_empty)) {
        return Err(error!(
            Detector,
            "your detector gave a finding that is empty, or is not a range of the text"
        ));
    }
    Ok(found)
}

impl CustomDetector {
    /// `function` gets each text, and gives its findings with offsets in bytes. It must give the
    /// same for the same text.
    pub fn new(function: impl Fn(&str) -> Result<Vec<Finding>> + Send + Sync + 'static) -> Self {
        Self { function: Arc::new(function), state: Arc::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The findings, or `None` if the detector has failed and that has not been reported yet.
    pub(super) fn detect(&self, text: &str) -> Option<Vec<Finding>> {
        if !text.contains(is_word) {
            return Some(Vec::new());
        }
        let state = self.state();
        let key = state.hasher.hash_one(text);
        if state.failure.is_some() || state.answers.contains_key(&key) {
            return state.answers.get(&key).cloned();
        }
        drop(state);
        let answer = (self.function)(text).and_then(|found| within(text, found));
        let mut state = self.state();
        match answer {
            Ok(found) => {
                if state.answers.len() == MAX_REMEMBERED {
                    state.answers.clear();
                }
                state.answers.insert(key, found.clone());
                Some(found)
            }
            Err(cause) => {
                state.failure = Some(failed(&cause));
                None
            }
        }
    }

    /// Fails once for each failure of the detector.
    pub(crate) fn check(&self) -> Result<()> {
        self.state().failure.take().map_or(Ok(()), Err)
    }
}

pub(super) fn unchecked(text: &str) -> Finding {
    finding(Kind::VALUE, 0..text.len(), 1.0, UNCHECKED)
}

impl fmt::Debug for CustomDetector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("CustomDetector")
    }
}
