//! A finished run as a recording, and running that again with other data.

mod locator;
mod player;
mod recorder;

pub(super) use player::Player;
pub(super) use recorder::Recorder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::locator::Locator;
use super::runner::{Parties, Runner};
use super::{Cancel, Guard, RunOptions, RunResult, User};
use crate::action::Action;
use crate::browser::Browser;
use crate::error::{Result, error};
use crate::json::versioned;
use crate::llm::{Llm, ModelReply, ModelRequest};
use crate::page::View;

const VERSION: u64 = 1;
const MAX_STEPS: usize = 1000;
/// The keys of an action that name an element.
const TARGETS: [&str; 2] = ["target", "to"];
/// Those whose text is neither a value nor a target.
const FIXED: [&str; 6] = ["type", "keys", "direction", "name", "file", "script"];

/// What a run did, without its values. `{{email}}` stands for the data under that key.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Recording {
    /// The version of the format.
    pub version: u64,
    /// The goal, for a model that has to take over.
    pub goal: String,
    /// Where the run began, unless that address holds a value.
    pub url: Option<String>,
    /// The keys of the data that it needs.
    pub keys: Vec<String>,
    /// The actions, with a description of each element in place of its ref.
    pub steps: Vec<Value>,
    /// At its end the page marked no field as invalid, so a replay after which it does has failed.
    #[serde(default)]
    pub ends_valid: bool,
}

/// Calls `visit` with each target and text of an action, and says whether it is a target.
fn walk(action: &mut Value, visit: &mut dyn FnMut(&mut Value, bool) -> Result<()>) -> Result<()> {
    fn texts(
        value: &mut Value,
        visit: &mut dyn FnMut(&mut Value, bool) -> Result<()>,
    ) -> Result<()> {
        match value {
            Value::String(_) => visit(value, false),
            Value::Array(all) => all.iter_mut().try_for_each(|own| texts(own, visit)),
            Value::Object(all) => all.values_mut().try_for_each(|own| texts(own, visit)),
            _ => Ok(()),
        }
    }
    for (key, value) in action.as_object_mut().into_iter().flatten() {
        match (key.as_str(), value) {
            (key, _) if FIXED.contains(&key) => {}
            ("fields", Value::Array(all)) => all.iter_mut().try_for_each(|own| walk(own, visit))?,
            (key, value) if TARGETS.contains(&key) => visit(value, true)?,
            (_, value) => texts(value, visit)?,
        }
    }
    Ok(())
}

impl Recording {
    /// Reads and checks a recording. A newer or damaged one is refused.
    pub fn from_json(text: &str) -> Result<Self> {
        let json = crate::from_json(text)
            .map_err(|cause| error!(InvalidOption, "the recording is damaged: {cause}"))?;
        let recording: Self = versioned(&json, "recording", VERSION)?;
        recording.check().map(|()| recording)
    }

    fn check(&self) -> Result<()> {
        crate::json::check_version(
            &serde_json::json!({"version": self.version}),
            "recording",
            VERSION,
        )?;
        if self.steps.len() > MAX_STEPS {
            return Err(error!(Limit, "a recording may have up to {MAX_STEPS} steps"));
        } else if self.url.as_ref().is_some_and(|url| !is_web(url)) {
            return Err(error!(
                InvalidOption,
                "the recording is damaged: url is not a web address"
            ));
        }
        for (number, step) in (1..).zip(&self.steps) {
            let mut step = step.clone();
            let located = walk(&mut step, &mut |value, is_target| {
                if is_target && value.is_object() {
                    Locator::read(value)?;
                    *value = "e1".into();
                }
                Ok(())
            });
            if located.is_err() || !serde_json::from_value(step).is_ok_and(|own| is_replayed(&own))
            {
                return Err(error!(
                    InvalidOption,
                    "the recording is damaged: step {number} is not valid"
                ));
            }
        }
        Ok(())
    }
}

fn has_invalid(view: &View) -> bool {
    view.controls().any(|control| control.is("invalid"))
}

fn is_web(url: &str) -> bool {
    url.starts_with("http://") || url.starts_with("https://")
}

/// Reading is for a model, and an answer holds only for its own run.
pub(super) fn is_replayed(action: &Action) -> bool {
    match action {
        Action::Tool { .. } | Action::RunScript { .. } => true,
        Action::Done { .. } | Action::Extract { .. } => false,
        other => !other.is_reading(),
    }
}

/// Stands where there is no model, and is never asked.
struct Nobody;

impl Llm for Nobody {
    async fn complete(&mut self, _: &ModelRequest) -> Result<ModelReply> {
        Err(error!(ModelMissing, "there is no model"))
    }
}

impl Guard {
    /// The last run or turn, to [`replay`](Self::replay) with other data. It must have been complete.
    pub fn recording(&self) -> Result<&Recording> {
        let recording = self.recording.as_ref();
        recording
            .ok_or_else(|| error!(InvalidOption, "only a run that was complete can be recorded"))
    }

    /// Repeats a recording with this guard's data and policy. It stops at a step that no longer matches.
    pub async fn replay(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        recording: &Recording,
    ) -> RunResult {
        let (llm, cancel) = (&mut Nobody, &Cancel::default());
        let parties = Parties { guard: self, browser, llm, user, cancel };
        Runner::new(parties, None, &RunOptions::default())
            .replay(Player::new(recording, false))
            .await
    }
}
