//! The text of a picture that no rule has masked, and that may still be a value. One misread
//! character is enough to break a check digit, or to make a known value look unknown.

use std::ops::Range;

use super::layout::{Layout, PlacedWord, is_on_axis};
use crate::mask::{NearMatcher, Redactor};

/// An engine that is less sure of a word has not read it.
pub(super) const LEAST_CONFIDENCE: f64 = 0.6;
/// A date has eight.
const LEAST_DIGITS: usize = 9;
/// In how many words a known value is looked for.
const MAX_WORDS: usize = 8;

pub(super) fn range_of(words: &[PlacedWord]) -> Range<usize> {
    words[0].range.start..words[words.len() - 1].range.end
}

/// Each run of words that are mostly digits, with how many digits it has.
pub(super) fn numbers(layout: &Layout) -> Vec<(Range<usize>, usize)> {
    let count = |range: Range<usize>, test: fn(&char) -> bool| {
        layout.text[range].chars().filter(test).count()
    };
    let is_number = |word: &PlacedWord| {
        let text = &layout.text[word.range.clone()];
        let digits = count(word.range.clone(), char::is_ascii_digit);
        // An amount or a time has its own punctuation.
        let is_measure = text.trim_end_matches([',', '.']).contains([',', '.', ':', '%']);
        let has_long_run =
            text.split(|c: char| !c.is_ascii_digit()).any(|run| run.len() >= LEAST_DIGITS);
        has_long_run
            || (digits > count(word.range.clone(), char::is_ascii_alphabetic) && !is_measure)
    };
    let runs = layout.lines.iter().flat_map(|line| line.split(|word| !is_number(word)));
    let is_tick = |word: &PlacedWord| is_on_axis(&layout.text[word.range.clone()]);
    let is_axis = |run: &[PlacedWord]| run.len() > 2 && run.iter().all(is_tick);
    let ranges = runs.filter(|run| !run.is_empty() && !is_axis(run)).map(range_of);
    ranges.map(|range| (range.clone(), count(range, char::is_ascii_digit))).collect()
}

/// The stretches to withhold. `is_masked` tells whether placeholders stand for all of one already.
pub(super) fn doubtful(
    layout: &Layout,
    redactor: &Redactor,
    is_masked: impl Fn(&Range<usize>) -> bool,
) -> Vec<Range<usize>> {
    if layout.lines.is_empty() {
        return Vec::new();
    }
    let long_numbers = numbers(layout).into_iter().filter(|(_, digits)| *digits >= LEAST_DIGITS);
    let mut found: Vec<Range<usize>> = long_numbers.map(|(range, _)| range).collect();
    let known = NearMatcher::new(redactor);
    for line in &layout.lines {
        // The word may be the label of the value beside it.
        let is_unsure =
            |word: &PlacedWord| word.confidence < LEAST_CONFIDENCE && !is_masked(&word.range);
        if line.iter().any(is_unsure) {
            found.push(range_of(line));
            continue;
        }
        for (first, word) in line.iter().enumerate() {
            let text = &layout.text[word.range.clone()];
            if text.contains('@') && text.len() > 1 {
                found.push(word.range.clone());
            }
            let ends = (first..line.len()).take(MAX_WORDS);
            let stretches = ends.map(|last| range_of(&line[first..=last]));
            found.extend(stretches.filter(|range| known.is_near(&layout.text[range.clone()])));
        }
    }
    found.retain(|range| !is_masked(range));
    found
}
