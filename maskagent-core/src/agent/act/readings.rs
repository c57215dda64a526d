//! Long texts that were read, kept so that a model can hand one to the user without retyping it.

use std::borrow::Cow;
use std::collections::VecDeque;

use crate::error::{Result, error};
use crate::mask::Masked;

const NAME: &str = "PAGE_TEXT_";
const MAX_KEPT: usize = 8;

#[derive(Default)]
pub(in crate::agent) struct Readings {
    kept: VecDeque<(usize, Masked)>,
    count: usize,
}

impl Readings {
    /// Keeps a text, and returns one part of it, of up to `size` bytes, with the name of the whole.
    pub(super) fn present(
        &mut self,
        text: Masked,
        part: Option<usize>,
        size: Option<usize>,
    ) -> Result<Masked> {
        let mut cuts = vec![0];
        while let Some(&from) = cuts.last().filter(|&&from| from < text.len() || cuts.len() == 1) {
            let cut = text.cut_before(from, size.unwrap_or(usize::MAX));
            cuts.push(if cut > from { cut } else { text.len() });
        }
        let (part, parts) = (part.unwrap_or(1), cuts.len() - 1);
        if !(1..=parts).contains(&part) {
            return Err(error!(InvalidAction, "the text has the parts 1 to {parts}"));
        }
        let shown = text.slice(cuts[part - 1]..cuts[part]);
        if self.kept.back().is_none_or(|last| *last.1 != *text) {
            self.count += 1;
            self.kept.drain(..self.kept.len().saturating_sub(MAX_KEPT - 1));
            self.kept.push_back((self.count, text));
        }
        let mut result = Masked::own(format_args!(
            "To give the user this whole text, write {} in your answer; do not retype it.",
            self.latest()
        ));
        if parts > 1 {
            result.harmless(format_args!(" This is part {part} of {parts}."));
        }
        result.say("\n").push(&shown);
        Ok(result)
    }

    pub(in crate::agent) fn latest(&self) -> String {
        format!("[{NAME}{}]", self.count)
    }

    /// Puts each text in place of its name.
    pub(in crate::agent) fn expand<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(text);
        for (number, kept) in &self.kept {
            let name = format!("[{NAME}{number}]");
            if text.contains(&name) {
                text = text.replacen(&name, kept, 1).into();
            }
        }
        text
    }
}
