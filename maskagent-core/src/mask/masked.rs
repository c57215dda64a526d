//! Text that a model may see, and the only ways to build it.

use std::fmt;
use std::ops::{Deref, Range};

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::{Slot, Vault};
use crate::error::{Error, ErrorKind, TextSource};
use crate::text::{Trusted, floor_boundary};

/// Text that has passed through a [`Redactor`](crate::Redactor), and so may be shown to a model.
///
/// Outside this crate the only way to get one is to mask something: there is no `From<String>`
/// and no `Deserialize`.
#[derive(Clone, Default, PartialEq, Eq, JsonSchema)]
#[schemars(inline, with = "String", description = "")]
pub struct Masked {
    text: String,
    /// The stretches that came from outside, which are scanned again just before sending.
    ///
    /// The rest is prompt wording, refs, placeholders and the model's own words. Rewriting those
    /// would tell the model which of them a secret happens to equal.
    outside: Vec<Range<usize>>,
}

/// What [`masked!`] takes for a `{}`: a literal, a number, or text that is masked already.
pub(crate) trait Argument: Sync {
    fn append_to(&self, text: &mut Masked);
}

impl<T: Trusted> Argument for T {
    fn append_to(&self, text: &mut Masked) {
        text.exempt(&self.to_string());
    }
}

impl Argument for Masked {
    fn append_to(&self, text: &mut Masked) {
        text.push(self);
    }
}

impl Argument for &Masked {
    fn append_to(&self, text: &mut Masked) {
        text.push(self);
    }
}

/// Builds a [`Masked`] from a template, with an [`Argument`] for each `{}`.
macro_rules! masked {
    ($template:literal $(, $argument:expr)* $(,)?) => {{
        const { $crate::text::check_template($template, <[&str]>::len(&[$(stringify!($argument)),*])) };
        $crate::mask::Masked::from_template($template, &[$(&$argument),*])
    }};
}
pub(crate) use masked;

impl Masked {
    /// The text.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub(super) fn with_capacity(bytes: usize) -> Self {
        Self { text: String::with_capacity(bytes), outside: Vec::new() }
    }

    /// Wording of this crate's own.
    pub(crate) fn fixed(text: &'static str) -> Self {
        Self { text: text.into(), outside: Vec::new() }
    }

    /// Use [`masked!`].
    pub(crate) fn from_template(template: &'static str, arguments: &[&dyn Argument]) -> Self {
        let mut text = Self::default();
        for (index, piece) in template.split("{}").enumerate() {
            text.say(piece);
            if let Some(argument) = arguments.get(index) {
                argument.append_to(&mut text);
            }
        }
        text
    }

    /// A literal, `count` times in a row.
    pub(crate) fn repeated(text: &'static str, count: usize) -> Self {
        Self { text: text.repeat(count), outside: Vec::new() }
    }

    pub(crate) fn join(texts: impl IntoIterator<Item = Self>, separator: &'static str) -> Self {
        let mut joined = Self::default();
        for (index, text) in texts.into_iter().enumerate() {
            joined.say(if index == 0 { "" } else { separator }).push(&text);
        }
        joined
    }

    pub(crate) fn into_error(self, kind: ErrorKind) -> Error {
        Error::holding(kind, self)
    }

    /// An error's message, if a model may see it as it is.
    pub(crate) fn of_error(error: &Error) -> Option<Self> {
        match error.source_of_text() {
            TextSource::Fixed => Some(Self { text: error.message().into(), outside: Vec::new() }),
            TextSource::Masked(message) => message.downcast_ref().cloned(),
            TextSource::Outside | TextSource::Quotation => None,
        }
    }

    /// Appends wording of this crate's own.
    pub(crate) fn say(&mut self, text: &'static str) -> &mut Self {
        self.text.push_str(text);
        self
    }

    /// Appends text that is not scanned again. Only the redactor may decide that a text is such.
    pub(super) fn exempt(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub(super) fn placeholder(&mut self, vault: &Vault, slot: Slot) {
        vault.write_placeholder(slot, &mut self.text);
    }

    pub(crate) fn push(&mut self, other: &Masked) -> &mut Self {
        let shift = self.text.len();
        self.text.push_str(&other.text);
        self.outside.extend(other.outside.iter().map(|r| r.start + shift..r.end + shift));
        self
    }

    /// Appends outside text in which the redactor found nothing.
    pub(super) fn cleared(&mut self, text: &str) {
        if !text.is_empty() {
            self.outside.push(self.text.len()..self.text.len() + text.len());
            self.text.push_str(text);
        }
    }

    /// The text in order, each piece with whether it came from outside.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = (&str, bool)> {
        let end = self.text.len();
        let mut at = 0;
        self.outside.iter().cloned().chain(std::iter::once(end..end)).flat_map(move |range| {
            let exempt = &self.text[std::mem::replace(&mut at, range.end)..range.start];
            [(exempt, false), (&self.text[range], true)]
        })
    }

    /// The text as a JSON string, with its quotes.
    pub(super) fn json_string(&self) -> Self {
        let mut string = Self::fixed("\"");
        for (piece, is_outside) in self.pieces() {
            let quoted = serde_json::Value::from(piece).to_string();
            let escaped = &quoted[1..quoted.len() - 1];
            if is_outside { string.cleared(escaped) } else { string.exempt(escaped) }
        }
        string.say("\"");
        string
    }

    /// Rewrites the outside text, for instance to escape it. `change` must add no information.
    pub(crate) fn map_outside(&self, change: impl Fn(&str) -> String) -> Self {
        let mut mapped = Self::default();
        for (piece, is_outside) in self.pieces() {
            if is_outside { mapped.cleared(&change(piece)) } else { mapped.exempt(piece) }
        }
        mapped
    }

    pub(super) fn has_outside(&self, range: &Range<usize>) -> bool {
        let next = self.outside.partition_point(|stretch| stretch.end <= range.start);
        self.outside.get(next).is_some_and(|stretch| stretch.start < range.end)
    }

    /// Exempts the text from the scan before sending.
    pub(crate) fn settled(mut self) -> Self {
        self.outside.clear();
        self
    }

    /// The text in `range`, which must not cut a placeholder.
    pub(crate) fn slice(&self, range: Range<usize>) -> Self {
        let first = self.outside.partition_point(|r| r.end <= range.start);
        let inside = self.outside[first..].iter().take_while(|r| r.start < range.end);
        let clip = |at: usize| at.clamp(range.start, range.end) - range.start;
        let outside = inside.map(|r| clip(r.start)..clip(r.end)).collect();
        Self { text: self.text[range.clone()].into(), outside }
    }

    /// The first place where the text has `part`, or an empty text.
    pub(crate) fn excerpt(&self, part: &str) -> Self {
        self.find(part).map_or_else(Self::default, |start| self.slice(start..start + part.len()))
    }

    /// For a person, who knows an element by its caption and has no use for its ref.
    pub(crate) fn without_refs(&self) -> String {
        let is_ref =
            |word: &str| word.strip_prefix('e').is_some_and(|number| number.parse::<u32>().is_ok());
        let mut text = String::new();
        for (piece, is_outside) in self.pieces() {
            let mut words = piece.split_inclusive(' ').peekable();
            while let Some(word) = words.next() {
                let bare = word.trim_end_matches([' ', ',', ':']);
                if is_outside || !is_ref(bare) {
                    text.push_str(word);
                } else if !words.peek().is_some_and(|next| next.starts_with('"')) {
                    text.extend(["an element", &word[bare.len()..]]);
                }
            }
        }
        text
    }

    pub(crate) fn trimmed(&self) -> Self {
        let start = self.len() - self.trim_start().len();
        self.slice(start..self.trim_end().len().max(start))
    }

    pub(crate) fn split_lines(&self) -> Vec<Self> {
        let mut start = 0;
        let line = |line: &str| {
            let range = start..start + line.len();
            start = range.end + 1;
            self.slice(range)
        };
        self.split('\n').map(line).collect()
    }

    /// The last space, or failing that the last character, at which the text can be cut to at most
    /// `limit` bytes from `from`. Placeholders and refs stay whole.
    pub(crate) fn cut_before(&self, from: usize, limit: usize) -> usize {
        if self.text.len() - from <= limit {
            return self.text.len();
        }
        let most = floor_boundary(&self.text, from + limit);
        let reached = self.outside.partition_point(|r| r.start <= most);
        let Some(last) = self.outside[..reached].last().filter(|r| r.end > from) else {
            return self.outside.get(reached).map_or(self.text.len(), |next| next.start);
        };
        let (start, end) = (last.start.max(from), last.end.min(most));
        self.text[start..end].rfind(' ').map_or(end, |space| start + space + 1)
    }

    /// At most about `limit` bytes of the text, with an ellipsis if that is not all.
    pub(crate) fn shortened(&self, limit: usize) -> Self {
        let end = self.cut_before(0, limit);
        let mut short = self.slice(0..end);
        if end < self.text.len() {
            short.say("…");
        }
        short
    }
}

impl Deref for Masked {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl From<Masked> for String {
    fn from(masked: Masked) -> Self {
        masked.text
    }
}

impl PartialEq<&str> for Masked {
    fn eq(&self, other: &&str) -> bool {
        self.text == *other
    }
}

impl fmt::Display for Masked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for Masked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.text, f)
    }
}

impl Serialize for Masked {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}
