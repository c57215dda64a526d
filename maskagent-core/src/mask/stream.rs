//! Restoring and redacting text that arrives in pieces.

use zeroize::Zeroizing;

use super::placeholder::settled_len;
use super::redactor::label;
use super::{Redactor, Vault};
use crate::detect::tables;
use crate::detect::window::{AHEAD, BEHIND};
use crate::text::floor_boundary;

/// Restores a model's streamed reply, in which a placeholder may be split between chunks.
///
/// ```
/// # use maskagent_core::{Redactor, RestoreStream};
/// let mut redactor = Redactor::default();
/// redactor.declare("name", "Ann");
/// let mut stream = RestoreStream::default();
/// assert_eq!(stream.push(&redactor, "Hi [PERS"), "Hi ");
/// assert_eq!(stream.push(&redactor, "ON_1]"), "Ann");
/// assert_eq!(stream.finish(&redactor), "");
/// ```
#[derive(Debug, Default)]
pub struct RestoreStream {
    held: String,
}

impl RestoreStream {
    /// Takes a chunk, and returns as much restored text as is certain.
    pub fn push(&mut self, redactor: &Redactor, chunk: &str) -> String {
        self.held.push_str(chunk);
        let settled = settled_len(&self.held, self.held.len() - chunk.len());
        if settled == 0 {
            return String::new();
        }
        let rest = self.held.split_off(settled);
        redactor.restore(&std::mem::replace(&mut self.held, rest))
    }

    /// Returns what was held back.
    pub fn finish(&mut self, redactor: &Redactor) -> String {
        redactor.restore(&std::mem::take(&mut self.held))
    }
}

/// Redacts a text of any length. Its memory grows only with the number of distinct values.
///
/// A value is hidden from the batch in which a rule first finds it onwards.
pub struct RedactStream {
    redactor: Redactor,
    seen: Vault,
    buffer: Zeroizing<String>,
    /// How much of the buffer was written out already, and is kept as context.
    written: usize,
    /// The size at which the buffer is next worked through.
    due: usize,
}

const BATCH: usize = 512 * 1024;

impl RedactStream {
    pub(super) fn new(redactor: Redactor) -> Self {
        let seen = Vault::new(redactor.region());
        Self { redactor, seen, buffer: Zeroizing::default(), written: 0, due: BATCH }
    }

    /// Takes a chunk, and returns redacted text once there is a batch of it.
    pub fn push(&mut self, chunk: &str) -> String {
        self.buffer.push_str(chunk);
        if self.buffer.len() < self.due {
            return String::new();
        }
        // Half of a value at the buffer's end must not be remembered as a value.
        let whole = self.buffer.rfind(['\n', ' ']).filter(|&end| end + AHEAD > self.buffer.len());
        let text = &self.buffer[..whole.unwrap_or(self.buffer.len())];
        let found = self.redactor.find_all(text, &[], &mut self.seen);
        let cut = floor_boundary(text, text.len() - AHEAD);
        let across = found.iter().find(|found| found.start < cut && cut < found.end);
        let cut = across.map_or(cut, |found| found.start).max(self.written);
        let redacted = label(text, self.written..cut, &found);
        let dropped = floor_boundary(text, cut.saturating_sub(BEHIND));
        // Nor must half of one at its start.
        let context = &text[dropped..cut];
        let dropped =
            context.find('\n').or(context.find(' ')).map_or(dropped, |end| dropped + end + 1);
        // A table's headings stay, as the labels of the rows that are still to come.
        let (_, headings) = tables(text);
        let headings = headings
            .filter(|line| line.end < dropped)
            .map_or(0..0, |line| line.start..line.end + 1);
        self.buffer.drain(headings.end..dropped);
        self.buffer.drain(..headings.start);
        self.written = cut - dropped + headings.len();
        self.due = BATCH.max(self.buffer.len() * 2);
        redacted
    }

    /// Returns the rest.
    pub fn finish(&mut self) -> String {
        let text = std::mem::take(&mut self.buffer);
        let found = self.redactor.find_all(&text, &[], &mut self.seen);
        label(&text, std::mem::take(&mut self.written)..text.len(), &found)
    }
}
