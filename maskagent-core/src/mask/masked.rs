use std::fmt;
use std::ops::{Deref, Range};

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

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

impl Masked {
    /// The text.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Wording of this crate's own.
    pub(crate) fn fixed(text: &'static str) -> Self {
        Self { text: text.into(), outside: Vec::new() }
    }

    /// What the model wrote, or anything else that [`harmless`](Self::harmless) takes.
    pub(crate) fn own(text: impl fmt::Display) -> Self {
        Self { text: text.to_string(), outside: Vec::new() }
    }

    /// Appends wording of this crate's own.
    pub(crate) fn say(&mut self, text: &'static str) -> &mut Self {
        self.text.push_str(text);
        self
    }

    /// Appends what holds nothing of a page or user: a count, a ref, or the model's own words.
    pub(crate) fn harmless(&mut self, text: impl fmt::Display) -> &mut Self {
        fmt::Write::write_fmt(&mut self.text, format_args!("{text}")).expect("a string takes all");
        self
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
            let own = &self.text[std::mem::replace(&mut at, range.end)..range.start];
            [(own, false), (&self.text[range], true)]
        })
    }

    /// The opposite of [`pieces`](Self::pieces).
    pub(crate) fn of(pieces: Vec<(String, bool)>) -> Self {
        let mut masked = Self::default();
        for (piece, outside) in pieces {
            if outside { masked.cleared(&piece) } else { masked.text.push_str(&piece) }
        }
        masked
    }

    /// Rewrites the outside text, for instance to escape it. `change` must add no information.
    pub(crate) fn map_outside(&self, change: impl Fn(&str) -> String) -> Self {
        let mut mapped = Self::default();
        for (piece, outside) in self.pieces() {
            if outside {
                mapped.cleared(&change(piece));
            } else {
                mapped.text.push_str(piece);
            }
        }
        mapped
    }

    pub(super) fn has_outside(&self, range: &Range<usize>) -> bool {
        let next = self.outside.partition_point(|own| own.end <= range.start);
        self.outside.get(next).is_some_and(|own| own.start < range.end)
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
        let most = crate::text::floor_boundary(&self.text, from + limit);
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
