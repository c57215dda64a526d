//! Texts that are kept for later: long ones that the model has read, and code that it has written.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;

use foldhash::HashSet;

use crate::error::{Result, error};
use crate::mask::{Masked, Redactor, Way, masked};

const MAX_READ: usize = 8;
const MAX_ANSWERS: usize = 6;

#[derive(Default)]
pub(crate) struct KeptTexts {
    /// Each has a number, by which the model can hand it to the user without retyping it.
    read: VecDeque<(usize, Masked)>,
    last_number: usize,
    /// The model's latest answers that have a block of code, which a tool may read back.
    pub(super) answers: Vec<Masked>,
}

fn name_of(number: usize) -> Masked {
    masked!("[PAGE_TEXT_{}]", number)
}

/// Cuts a text into one or more parts of up to `size` bytes, at the end of a line if one is near.
fn parts_of(text: &Masked, size: usize) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), 0);
    while start < text.len() || parts.is_empty() {
        let cut = text.cut_before(start, size);
        let line_end = text[start..cut.max(start)]
            .rfind('\n')
            .filter(|&len| len > size / 2 && cut < text.len());
        let cut = line_end.map_or(cut, |len| start + len);
        let end = if cut > start { cut } else { text.len() };
        parts.push(start..end);
        start = end;
    }
    parts
}

impl KeptTexts {
    /// Keeps a text, and returns one part of it with the name of the whole.
    pub(super) fn present(&mut self, text: Masked, part: usize, size: usize) -> Result<Masked> {
        let parts = parts_of(&text, size);
        let range = parts.get(part.wrapping_sub(1));
        let range = range
            .ok_or_else(|| error!(InvalidAction, "the text has the parts 1 to {}", parts.len()))?;
        let shown = text.slice(range.clone());
        if self.read.back().is_none_or(|(_, last)| **last != *text) {
            self.last_number += 1;
            self.read.drain(..self.read.len().saturating_sub(MAX_READ - 1));
            self.read.push_back((self.last_number, text));
        }
        let mut result = masked!(
            "To give the user this whole text, write {} in your answer; do not retype it.",
            self.latest_name()
        );
        if parts.len() > 1 {
            result.push(&masked!(" This is part {} of {}.", part, parts.len()));
        }
        Ok(masked!("{}\n{}", result, shown))
    }

    pub(crate) fn latest_name(&self) -> Masked {
        name_of(self.last_number)
    }

    /// Puts each text in place of its name.
    pub(super) fn expand<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(text);
        for (number, kept) in &self.read {
            let name = name_of(*number);
            if text.contains(name.as_str()) {
                text = text.replacen(name.as_str(), kept, 1).into();
            }
        }
        text
    }

    pub(crate) fn note_answer(&mut self, answer: &Masked, redactor: &mut Redactor) {
        if answer.contains("```") || answer.contains("~~~") {
            self.answers.drain(..self.answers.len().saturating_sub(MAX_ANSWERS - 1));
            self.answers.push(answer.clone());
            // It is noted as sent, so that a line which the user has edited still counts as the model's.
            redactor.note_sent(answer, Way::Earlier);
        }
    }

    /// The lines of `text` that the model wrote in its answers. They come back unchanged, since
    /// masking them would confirm its guesses.
    pub(super) fn written_lines(&self, text: &str, redactor: &mut Redactor) -> Vec<Range<usize>> {
        self.answers.iter().for_each(|answer| redactor.hear(answer));
        let written: HashSet<&str> =
            self.answers.iter().flat_map(|answer| answer.lines()).map(str::trim).collect();
        let (mut lines, mut start) = (Vec::new(), 0);
        for line in text.split_inclusive('\n') {
            if written.contains(line.trim()) && !line.trim().is_empty() {
                lines.push(start..start + line.len());
            }
            start += line.len();
        }
        lines
    }
}
