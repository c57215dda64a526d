//! Named sets of instructions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::action::is_tool_name;
use crate::error::{Result, error};
use crate::json::from_json;

const MAX_NAME: usize = 40;
const MAX_DESCRIPTION: usize = 200;
const MAX_INSTRUCTIONS: usize = 8000;
const MAX_TOOLS: usize = 40;

/// A role for the agent, such as a form filler.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Preset {
    /// Up to 40 characters.
    pub name: String,
    /// What it is for, in a line for the user.
    #[serde(default)]
    pub description: String,
    /// For the model. They are masked like the goal.
    pub instructions: String,
    /// The actions and tools that the model should prefer. This switches none on or off.
    #[serde(default)]
    pub tools: Vec<String>,
    /// Whether the model gets the page.
    #[serde(default = "yes")]
    pub page: bool,
}

fn yes() -> bool {
    true
}

impl Preset {
    /// The ten that come with MaskAgent.
    pub fn built_in() -> Vec<Self> {
        serde_json::from_str(include_str!("presets.json")).expect("a test reads them")
    }

    /// Reads and checks one. The error names the field.
    pub fn from_json(text: &str) -> Result<Self> {
        let preset: Self = from_json(text)?;
        preset.check().map(|()| preset)
    }

    pub(super) fn check(&self) -> Result<()> {
        for (field, text, least, most) in [
            ("name", &self.name, 1_usize, MAX_NAME),
            ("description", &self.description, 0, MAX_DESCRIPTION),
            ("instructions", &self.instructions, 1, MAX_INSTRUCTIONS),
        ] {
            if !(least..=most).contains(&text.trim().chars().count()) {
                return Err(error!(
                    InvalidOption,
                    "{}: write {} to {} characters", field, least, most
                ));
            }
        }
        if self.tools.len() > MAX_TOOLS || !self.tools.iter().all(|name| is_tool_name(name)) {
            return Err(error!(
                InvalidOption,
                "tools: list up to {} names of actions or tools", MAX_TOOLS
            ));
        }
        Ok(())
    }
}
