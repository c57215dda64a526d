//! From the scores of a line's units to whole names.

use std::ops::Range;

use super::super::tokens::Shape;
use super::units::{Script, Unit, gap};

/// In log-odds: what it takes to start a name, and to go on with one. Half a name is a leak, so a
/// name goes on more readily than it starts.
fn thresholds(script: Script) -> (f32, f32) {
    match script {
        Script::Latin => (-1.2, -2.8),
        Script::Cyrillic => (-1.8, -3.2),
        Script::Arabic => (-2.2, -3.6),
        Script::Devanagari => (-1.4, -3.0),
        Script::Katakana | Script::Han | Script::Hiragana => (-1.5, -3.0),
        Script::Hangul => (-1.1, -2.7),
        Script::Other => (f32::MAX, f32::MAX),
    }
}

/// Whether two units in a row can belong to one name.
fn joins(text: &str, before: &Unit, unit: &Unit) -> bool {
    let is_initial = before.shape == Shape::Initial || before.range().len() <= 2;
    match &text[before.end as usize..unit.start as usize] {
        _ if unit.gap <= gap::SPACE => true,
        "-" | "'" | "’" | "·" | "・" | "•" | "‧" | "=" | "\u{200C}" | "\u{200D}" => true,
        "." | ". " => is_initial,
        _ => false,
    }
}

/// Whether one unit can be a name. A Korean family name is followed by more, such as a title.
fn is_name_alone(text: &str, unit: &Unit, next: Option<&Unit>) -> bool {
    match unit.script {
        Script::Han => true,
        Script::Hangul => next.is_some_and(|next| next.gap <= gap::SPACE),
        _ => text[unit.range()].chars().count() > 1,
    }
}

/// Each name, as a range of the units, with its best score.
pub(crate) fn names(text: &str, units: &[Unit], scores: &[f32]) -> Vec<(Range<usize>, f32)> {
    let continues = |index: usize| scores[index] > thresholds(units[index].script).1;
    let (mut found, mut start) = (Vec::new(), 0);
    while start < units.len() {
        let mut end = start + 1;
        if continues(start) {
            while end < units.len() && continues(end) && joins(text, &units[end - 1], &units[end]) {
                end += 1;
            }
            let best = scores[start..end].iter().fold(f32::MIN, |best, &score| best.max(score));
            let is_whole = end - start > 1 || is_name_alone(text, &units[start], units.get(end));
            if best > thresholds(units[start].script).0 && is_whole {
                found.push((start..end, best));
            }
        }
        start = end;
    }
    found
}
