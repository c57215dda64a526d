//! Tools that read back what the model wrote, such as a preview's source.

use crate::agent::Guard;
use crate::error::Result;
use crate::mask::{Masked, Site};

const MAX_ANSWERS: usize = 6;

#[derive(Default)]
pub(in crate::agent) struct Echoes {
    /// The names of those tools.
    pub tools: Vec<String>,
    /// The model's latest answers that have a block of code.
    pub answers: Vec<String>,
}

impl Echoes {
    pub(in crate::agent) fn note(&mut self, answer: &str) {
        if answer.contains("```") || answer.contains("~~~") {
            self.answers.drain(..self.answers.len().saturating_sub(MAX_ANSWERS - 1));
            self.answers.push(answer.into());
        }
    }
}

impl Guard {
    /// The model's own lines come back unchanged. Masking them would confirm its guesses.
    pub(super) fn mask_echo(&mut self, text: &str, site: &Site) -> Result<Masked> {
        let answers = self.echoes.answers.join("\n");
        let own: foldhash::HashSet<&str> = answers.lines().map(str::trim).collect();
        let (mut masked, mut other) = (Masked::default(), String::new());
        for line in text.split_inclusive('\n') {
            if own.contains(line.trim()) && !line.trim().is_empty() {
                masked.push(&self.mask_result(&std::mem::take(&mut other), site)?).harmless(line);
            } else {
                other += line;
            }
        }
        masked.push(&self.mask_result(&other, site)?);
        Ok(masked)
    }
}
