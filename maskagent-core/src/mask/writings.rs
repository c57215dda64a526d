//! The spellings of one value and of its parts.

use zeroize::Zeroizing;

use crate::kind::Part;

/// For the whole value and for each part, its spellings in the order in which they were seen.
#[derive(Clone)]
pub(super) struct Writings(Vec<(Option<Part>, Vec<Zeroizing<String>>)>);

impl Writings {
    pub(super) fn new(value: &str) -> Self {
        Self(vec![(None, vec![Zeroizing::new(value.into())])])
    }

    /// The value as it was first seen.
    pub(super) fn first(&self) -> &str {
        &self.0[0].1[0]
    }

    pub(super) fn of(&self, part: Option<Part>) -> &[Zeroizing<String>] {
        self.0.iter().find(|(known, _)| *known == part).map_or(&[], |(_, texts)| texts)
    }

    /// Adds a spelling, and returns its number, from 1.
    pub(super) fn push(&mut self, part: Option<Part>, text: &str) -> usize {
        let text = Zeroizing::new(text.into());
        match self.0.iter_mut().find(|(known, _)| *known == part) {
            Some((_, texts)) => texts.push(text),
            None => self.0.push((part, vec![text])),
        }
        self.of(part).len()
    }

    /// Each spelling with its part and its number. The value itself comes first.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Option<Part>, usize, &str)> {
        self.0.iter().flat_map(|(part, texts)| {
            (1..).zip(texts).map(|(number, text)| (*part, number, text.as_str()))
        })
    }
}
