//! Recognises a known value of which an engine has misread a few characters.

use zeroize::Zeroizing;

use super::Redactor;
use crate::text::fold;

/// One character in so many may be wrong, missing or added.
const LETTERS_FOR_AN_ERROR: usize = 6;
const MAX_LETTERS: usize = 100;

pub(crate) struct NearMatcher<'a> {
    redactor: &'a Redactor,
    /// The letters and digits of each value that is masked everywhere.
    values: Vec<Zeroizing<Vec<char>>>,
}

fn letters_of(text: &str) -> Zeroizing<Vec<char>> {
    Zeroizing::new(Zeroizing::new(fold(text)).chars().collect())
}

/// Levenshtein's distance.
fn distance(a: &[char], b: &[char]) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (done, letter) in a.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], done + 1);
        for (at, other) in b.iter().enumerate() {
            let replaced = diagonal + usize::from(letter != other);
            diagonal = row[at + 1];
            row[at + 1] = replaced.min(row[at] + 1).min(diagonal + 1);
        }
    }
    row[b.len()]
}

impl<'a> NearMatcher<'a> {
    pub(crate) fn new(redactor: &'a Redactor) -> Self {
        let vault = &redactor.vault;
        let spellings = vault.entries().map(|(_, entry)| entry.spellings.first());
        let looked_for = spellings
            .filter(|value| value.len() <= 4 * MAX_LETTERS && !vault.occurrences(value).is_empty());
        let values = looked_for
            .map(letters_of)
            .filter(|letters| (LETTERS_FOR_AN_ERROR..=MAX_LETTERS).contains(&letters.len()));
        Self { redactor, values: values.collect() }
    }

    /// Whether the text is nearly a known value, and has no such value in it as it is.
    pub(crate) fn is_near(&self, text: &str) -> bool {
        let letters = letters_of(text);
        let is_near = |value: &Zeroizing<Vec<char>>| {
            let errors = value.len() / LETTERS_FOR_AN_ERROR;
            value.len().abs_diff(letters.len()) <= errors
                && !letters.windows(value.len()).any(|window| window == &value[..])
                && distance(value, &letters) <= errors
        };
        // Withholding the model's own text would tell it that its guess was close.
        self.values.iter().any(is_near) && !self.redactor.authorship.has_spelled_out(text)
    }
}
