//! Tools that read back what the model wrote, such as a preview's source.

use crate::agent::Guard;
use crate::error::Result;
use crate::mask::{Masked, Site, Way};

const MAX_ANSWERS: usize = 6;

#[derive(Default)]
pub(in crate::agent) struct Echoes {
    /// The names of those tools.
    pub tools: Vec<String>,
    /// The model's latest answers that have a block of code.
    pub answers: Vec<String>,
}

impl Guard {
    /// Keeps an answer that has a block of code, which a tool may read back.
    pub(in crate::agent) fn note_answer(&mut self, answer: &str) {
        if answer.contains("```") || answer.contains("~~~") {
            let answers = &mut self.echoes.answers;
            answers.drain(..answers.len().saturating_sub(MAX_ANSWERS - 1));
            answers.push(answer.into());
            // A line that the user has edited is no longer found whole, but still repeats it.
            self.redactor.note_sent(answer, Way::Earlier);
        }
    }

    /// The model's own lines come back unchanged. Masking them would confirm its guesses.
    pub(super) fn mask_echo(&mut self, text: &str, site: &Site) -> Result<Masked> {
        let answers = self.echoes.answers.join("\n");
        let own: foldhash::HashSet<&str> = answers.lines().map(str::trim).collect();
        let (mut verbatim, mut start) = (Vec::new(), 0);
        for line in text.split_inclusive('\n') {
            if own.contains(line.trim()) && !line.trim().is_empty() {
                verbatim.push(start..start + line.len());
            }
            start += line.len();
        }
        self.mask_result_except(text, site, &verbatim)
    }
}
