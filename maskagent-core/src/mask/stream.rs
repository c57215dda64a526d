//! Restoring and redacting text that arrives in pieces.

use std::ops::Range;

use zeroize::Zeroizing;

use super::placeholder::settled_len;
use super::redactor::label;
use super::{Origin, Redactor, Vault};
use crate::detect::window::AHEAD;
use crate::detect::{open_headings, open_value};
use crate::text::{clipped, floor_boundary};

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
    secrets: Secrets,
}

/// What becomes of the placeholders of passwords, codes, keys and cards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Secrets {
    #[default]
    Restored,
    Withheld,
}

impl RestoreStream {
    pub(crate) fn with(secrets: Secrets) -> Self {
        Self { held: String::new(), secrets }
    }

    /// Takes a chunk, and returns as much restored text as is certain.
    pub fn push(&mut self, redactor: &Redactor, chunk: &str) -> String {
        self.held.push_str(chunk);
        let settled = settled_len(&self.held, self.held.len() - chunk.len());
        if settled == 0 {
            return String::new();
        }
        let rest = self.held.split_off(settled);
        redactor.restore_with(&std::mem::replace(&mut self.held, rest), self.secrets)
    }

    /// Returns what was held back.
    pub fn finish(&mut self, redactor: &Redactor) -> String {
        redactor.restore_with(&std::mem::take(&mut self.held), self.secrets)
    }
}

/// Redacts a text of any length. Its memory grows only with the number of distinct values.
///
/// A value is hidden from the batch in which a rule first finds it onwards.
pub struct RedactStream {
    redactor: Redactor,
    batches: Batches,
}

impl RedactStream {
    pub(super) fn new(redactor: Redactor) -> Self {
        Self { batches: Batches::redacting(&redactor), redactor }
    }

    /// Takes a chunk, and returns redacted text once there is a batch of it.
    pub fn push(&mut self, chunk: &str) -> String {
        self.batches.push(&mut self.redactor, chunk)
    }

    /// Returns the rest.
    pub fn finish(&mut self) -> String {
        self.batches.finish(&mut self.redactor)
    }
}

/// It is the same for any number of threads, so that the output is too.
const BATCH: usize = 2 << 20;
/// So much of what was written out stays, since a label or a heading there may still count.
const CONTEXT: usize = 16 * 1024;

/// Works through a long text in batches that overlap, so that no value is cut in two.
pub(crate) struct Batches {
    /// What the rules have found, if labels are written. Otherwise the redactor's own vault has that.
    seen: Option<Vault>,
    buffer: Zeroizing<String>,
    /// How much of the buffer was written out already, and is kept as context.
    written: usize,
    /// The size at which the buffer is next worked through.
    due: usize,
}

/// The last place up to `cut` that is inside none of the `stretches`.
fn clear_of(mut stretches: impl Iterator<Item = Range<usize>>, cut: usize) -> usize {
    stretches
        .find(|stretch| stretch.start < cut && cut < stretch.end)
        .map_or(cut, |across| across.start)
}

/// Where the last line ends that has its line break.
pub(crate) fn whole_lines(text: &str) -> usize {
    text.rfind('\n').map_or(0, |at| at + 1)
}

/// Where the whole lines end that can be written out before more text has come.
pub(crate) fn settled_lines(text: &str) -> usize {
    let end = whole_lines(text);
    open_value(&text[..end]).map_or(end, |value| whole_lines(&text[..value]))
}

/// Drops what no longer counts as context before `cut`, from a buffer that was read up to `end`.
/// Returns where `cut` is then.
pub(crate) fn trim_to_context(buffer: &mut String, end: usize, cut: usize) -> usize {
    let text = &buffer[..end];
    let dropped = floor_boundary(text, cut.saturating_sub(CONTEXT));
    // Half of a value at the context's start must not be remembered as a value either.
    let start = clipped(&text[dropped..cut], CONTEXT / 2);
    let partial = start.find('\n').or(start.find(' ')).filter(|_| dropped > 0);
    let dropped = partial.map_or(dropped, |end| dropped + end + 1);
    // A table's headings stay, as the labels of the rows that are still to come.
    let headings = open_headings(text).filter(|headings| headings.start < dropped).unwrap_or(0..0);
    let dropped = dropped.max(headings.end).min(cut);
    let headings = headings.start..headings.end.min(dropped);
    buffer.drain(headings.end..dropped);
    buffer.drain(..headings.start);
    cut - dropped + headings.len()
}

impl Batches {
    pub(crate) fn masking() -> Self {
        Self { seen: None, buffer: Zeroizing::default(), written: 0, due: BATCH }
    }

    pub(crate) fn redacting(redactor: &Redactor) -> Self {
        Self { seen: Some(Vault::new(&redactor.detector)), ..Self::masking() }
    }

    pub(crate) fn push(&mut self, redactor: &mut Redactor, chunk: &str) -> String {
        self.buffer.push_str(chunk);
        if self.buffer.len() < self.due {
            return String::new();
        }
        // Half of a value at the buffer's end must not be remembered as a value.
        let whole = self.buffer.rfind(['\n', ' ']).filter(|&end| end + AHEAD > self.buffer.len());
        let end = whole.unwrap_or(self.buffer.len());
        self.write_up_to(redactor, end, floor_boundary(&self.buffer, end - AHEAD))
    }

    /// Returns the whole lines that have come, without a look at what follows them.
    pub(crate) fn flush(&mut self, redactor: &mut Redactor) -> String {
        let end = settled_lines(&self.buffer);
        if end > self.written { self.write_up_to(redactor, end, end) } else { String::new() }
    }

    /// Takes the start of the text as context alone, since it was written out in another way.
    pub(crate) fn skip(&mut self, start: &str) {
        self.buffer.push_str(start);
        self.written = self.buffer.len();
    }

    /// How many of the bytes that it has taken are not written out yet.
    pub(crate) fn pending(&self) -> usize {
        self.buffer.len() - self.written
    }

    /// Like `hide`, and then drops what is no longer needed as context.
    fn write_up_to(&mut self, redactor: &mut Redactor, end: usize, cut: usize) -> String {
        let (hidden, cut) = self.hide(redactor, end, cut);
        self.written = trim_to_context(&mut self.buffer, end, cut);
        self.due = BATCH.max(self.buffer.len() * 2);
        hidden
    }

    pub(crate) fn finish(&mut self, redactor: &mut Redactor) -> String {
        let (hidden, _) = self.hide(redactor, self.buffer.len(), self.buffer.len());
        (self.buffer, self.written) = (Zeroizing::default(), 0);
        hidden
    }

    /// Reads the buffer up to `end`. Returns its new text up to about `cut`, and where that really ends.
    fn hide(&mut self, redactor: &mut Redactor, end: usize, cut: usize) -> (String, usize) {
        let text = &self.buffer[..end];
        if let Some(seen) = &mut self.seen {
            let found = redactor.find_all(text, &[], seen);
            let cut = clear_of(found.iter().map(|found| found.range()), cut).max(self.written);
            return (label(text, self.written..cut, &found), cut);
        }
        let learned = redactor.learn(text, Origin::Elsewhere);
        let mut spans = redactor.cover(text, learned, Origin::Elsewhere);
        // If a value goes on from lines that were written out, its rest gets a placeholder of its own.
        let across = spans
            .iter_mut()
            .find(|(range, _)| range.start < self.written && self.written < range.end);
        if let Some((range, slot)) = across {
            range.start = self.written;
            *slot = redactor.respell(*slot, &text[range.clone()]);
        }
        // A look-alike is escaped only if it is seen whole.
        let cut = clear_of(redactor.tokens(text).map(|token| token.range), cut);
        let cut = clear_of(spans.iter().map(|(range, _)| range.clone()), cut).max(self.written);
        (redactor.render(text, self.written..cut, &spans).into(), cut)
    }
}
