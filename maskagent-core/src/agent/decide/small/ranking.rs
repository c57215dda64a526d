//! How much a caption has in common with the goal. It orders the choices, and takes none.

use foldhash::HashSet;

use crate::text::{fold, is_unspaced, is_word};

/// Words are compared by so many letters, which evens out most inflections.
const STEM: usize = 5;

/// The placeholders of a text, and the stems of its words.
pub(super) struct Stems(HashSet<String>);

impl Stems {
    pub(super) fn of(text: &str) -> Self {
        let (mut stems, mut rest) = (HashSet::default(), text);
        while let Some(first) = rest.chars().next() {
            let inside = rest.strip_prefix('[').and_then(|rest| rest.split_once(']'));
            let (stem, length) = match inside {
                Some((name, _)) if name.contains('_') && !name.contains([' ', '[']) => {
                    // Other spellings and parts of a value are the same value.
                    let value = name.split(['~', '.']).next().unwrap_or(name);
                    (format!("[{value}]"), name.len() + 2)
                }
                _ => {
                    let end = rest.find(|c| !is_word(c) || is_unspaced(c)).unwrap_or(rest.len());
                    let length = end.max(first.len_utf8());
                    let letters = if first.is_numeric() { usize::MAX } else { STEM };
                    (fold(&rest[..length]).chars().take(letters).collect(), length)
                }
            };
            stems.insert(stem);
            rest = &rest[length..];
        }
        Self(stems)
    }

    /// Each shared stem counts by its length, since short words are common in any language.
    pub(super) fn overlap(&self, text: &str) -> usize {
        Self::of(text).0.intersection(&self.0).map(String::len).sum()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::agent::ask::partial_answer;
    use crate::document::html_text;

    const TEXT: &str = r#"(click|Oslo|3|10:24|\[A_1\]|é|中|İ|<p|<!--|</|<script|"answer":|\\u|[ "'“”.,>=\[\]_\\\n]){0,14}"#;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::with_cases(3000) })]

        #[test]
        fn no_text_panics_a_reader(text in TEXT, caption in TEXT) {
            prop_assert_eq!(Stems::of(&text).overlap(&caption), Stems::of(&caption).overlap(&text));
            _ = partial_answer(&text);
            prop_assert!(html_text(&text).len() <= text.len());
        }
    }
}
