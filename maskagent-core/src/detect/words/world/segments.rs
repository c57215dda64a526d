//! Finds the likeliest words in a run of characters, by how frequent the lexicon says that they are.

use super::model::extended;
use super::traits::Grades;
use super::units::{Script, Unit, gap};

/// The word that a character belongs to.
#[derive(Clone, Copy)]
pub(crate) struct Segment {
    pub hash: u32,
    /// The character's place in it, from 0.
    pub place: u8,
    pub length: u8,
}

/// In tenths of a power of ten: how unlikely a character is as a word by itself.
const SINGLE: u32 = 43;

fn cost_of(word: Grades) -> u32 {
    77 - 10 * word.frequency()
}

/// Gives each character its `segment`, and that word's `grades`.
pub(crate) fn segment(units: &mut [Unit]) {
    // The cost of the rest of the line from each of the next four units on.
    let mut ahead = [0; 4];
    for unit in units.iter_mut().rev() {
        let (mut least, mut length) = (SINGLE + ahead[0], 1);
        for (extra, &word) in unit.words.iter().enumerate() {
            let cost = cost_of(word) + ahead[extra + 1];
            if word.is_known() && cost < least {
                (least, length) = (cost, extra as u8 + 2);
            }
        }
        unit.segment.length = length;
        ahead = [least, ahead[0], ahead[1], ahead[2]];
    }
    let mut rest = &mut *units;
    while let Some(&first) = rest.first() {
        let length = first.segment.length;
        let (word, after) = rest.split_at_mut(length.into());
        let hash = word.iter().fold(0, |hash, unit| extended(hash, unit.hash));
        for (place, unit) in (0..).zip(word) {
            unit.segment = Segment { hash, place, length };
            if unit.script.is_by_character() {
                unit.grades =
                    if length > 1 { first.words[usize::from(length) - 2] } else { Grades(0) };
            }
        }
        rest = after;
    }
    mark_plain(units);
}

/// Marks the characters of common words and of endings, unless they are in a name that the lexicon has.
fn mark_plain(units: &mut [Unit]) {
    let mut name_end = 0;
    for (index, unit) in units.iter_mut().enumerate() {
        if let Some(extra) = unit.words.iter().rposition(|word| word.person() >= 3) {
            name_end = name_end.max(index + extra + 2);
        }
        let is_common = unit.grades.person() <= 1 && unit.grades.frequency() >= 2;
        let is_ending = unit.script == Script::Hiragana
            || (unit.script == Script::Hangul && unit.gap == gap::NONE);
        unit.is_plain = (is_common || is_ending) && index >= name_end;
    }
}
