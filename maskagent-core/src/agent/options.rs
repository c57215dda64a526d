//! The options of a run.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::Preset;
use crate::guard::Attachment;

/// How a run goes.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RunOptions {
    /// How many actions the model gets, failed ones included.
    pub max_steps: usize,
    /// Shows the model a masked screenshot at each step, beside the text.
    pub vision: bool,
    /// Further standing instructions for the model. They are masked like the goal.
    pub instructions: String,
    /// The language to reply in, such as `German` or `de-CH`.
    pub language: Option<String>,
    /// A JSON Schema. With one, the run ends with [`RunResult::data`](super::RunResult::data) in that shape.
    pub schema: Option<Value>,
    /// What goes to the model with the goal.
    pub attachments: Vec<Attachment>,
    /// A role for the model.
    pub preset: Option<Preset>,
    /// Whether the model gets the page. Without it, the browser is not touched.
    pub page: bool,
    /// Keeps an audit log, through [`User::audit`](crate::User::audit).
    pub audit: bool,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self {
            max_steps: 30,
            vision: false,
            instructions: String::new(),
            language: None,
            schema: None,
            attachments: Vec::new(),
            preset: None,
            page: true,
            audit: false,
        }
    }
}

/// Leaves out the user's words, which are not masked yet.
impl std::fmt::Debug for RunOptions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RunOptions")
            .field("max_steps", &self.max_steps)
            .field("vision", &self.vision)
            .finish_non_exhaustive()
    }
}
