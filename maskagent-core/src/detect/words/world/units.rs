//! Cuts a line into what the tagger judges: words, and single characters where no space ends a word.

use std::ops::Range;

use super::super::lexicon::Traits;
use super::super::tokens::{Shape, Token};
use super::model::{Model, extended};
use super::relatives::{Relatives, relatives_of};
use super::segments::{Segment, segment};
use super::traits::Grades;

/// The lexicon has words of two to four characters.
pub(crate) const LENGTHS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Script {
    Latin,
    Cyrillic,
    Arabic,
    Devanagari,
    /// A run of katakana is one word, and mostly a foreign one.
    Katakana,
    /// This and the next two are read character by character.
    Han,
    Hiragana,
    /// Korean has spaces, but its particles are written onto the name.
    Hangul,
    /// A number, or a script that the tagger has not learned.
    Other,
}

impl Script {
    pub(crate) fn of(character: char) -> Self {
        match character {
            'A'..='Z' | 'a'..='z' | 'À'..='\u{24F}' | '\u{1E00}'..='\u{1EFF}' => Self::Latin,
            '\u{400}'..='\u{52F}' => Self::Cyrillic,
            '\u{620}'..='\u{6D3}' => Self::Arabic,
            '\u{900}'..='\u{963}' => Self::Devanagari,
            '\u{30A1}'..='\u{30FA}' | 'ー' => Self::Katakana,
            '々'
            | '\u{3400}'..='\u{9FFF}'
            | '\u{F900}'..='\u{FAFF}'
            | '\u{20000}'..='\u{2FFFF}' => Self::Han,
            '\u{3041}'..='\u{3096}' => Self::Hiragana,
            '\u{AC00}'..='\u{D7A3}' => Self::Hangul,
            _ => Self::Other,
        }
    }

    pub(crate) fn is_by_character(self) -> bool {
        matches!(self, Self::Han | Self::Hiragana | Self::Hangul)
    }
}

/// What stands before a unit: nothing, a space, a line's edge, or a hash of its punctuation.
pub(crate) mod gap {
    pub(crate) const NONE: u32 = 0;
    pub(crate) const SPACE: u32 = 1;
    pub(crate) const EDGE: u32 = 2;
}

#[derive(Clone, Copy)]
pub(crate) struct Unit {
    pub start: u32,
    pub end: u32,
    /// Of a word's folded letters, or a character's code.
    pub hash: u32,
    pub gap: u32,
    pub script: Script,
    pub shape: Shape,
    /// It is part of something that was already found.
    pub claimed: bool,
    pub grades: Grades,
    pub relatives: Relatives,
    /// What the English lexicon says, which knows the names of many countries.
    pub english: Traits,
    /// The words of each length that begin with this character.
    pub words: [Grades; LENGTHS],
    pub segment: Segment,
    /// It is a character with which no name is expected to begin.
    pub is_plain: bool,
}

impl Unit {
    /// What lies beyond either end of the line.
    pub(crate) const EDGE: Self = Self {
        start: 0,
        end: 0,
        hash: 0,
        gap: gap::EDGE,
        script: Script::Other,
        shape: Shape::Number,
        claimed: false,
        grades: Grades(0),
        relatives: Relatives { stem: Grades(0), head: Grades(0) },
        english: Traits(0),
        words: [Grades(0); LENGTHS],
        segment: Segment { hash: 0, place: 0, length: 1 },
        is_plain: false,
    };

    pub(crate) fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

fn gap_of(between: &str) -> u32 {
    match between.as_bytes() {
        [] => gap::NONE,
        [b' '] => gap::SPACE,
        _ if between.contains('\u{FFFC}') => gap::EDGE,
        _ => {
            // Corpora put spaces around punctuation where people do not, so spaces are passed over.
            let marks = between.chars().filter(|&mark| mark != ' ').take(2);
            marks.fold(gap::SPACE, |hash, mark| extended(hash, mark.into()))
        }
    }
}

/// Appends the unspaced characters of a stretch that has no token.
fn push_characters(text: &str, stretch: Range<usize>, model: &Model, units: &mut Vec<Unit>) {
    for (offset, character) in text[stretch.clone()].char_indices() {
        let script = Script::of(character);
        if script != Script::Katakana && !script.is_by_character() {
            continue;
        }
        let start = (stretch.start + offset) as u32;
        let (end, code) = (start + character.len_utf8() as u32, model.code_of(character));
        let unit = Unit { start, end, hash: code, script, shape: Shape::Caseless, ..Unit::EDGE };
        match units.last_mut() {
            _ if script != Script::Katakana => units.push(unit),
            Some(run) if run.script == script && run.end == start => {
                (run.end, run.hash) = (end, extended(run.hash, code));
            }
            _ => units.push(Unit { hash: extended(0, code), ..unit }),
        }
    }
}

/// The hashes of the runs of two and more characters that begin with the first of these units.
#[inline]
fn runs_from(units: &[Unit]) -> impl Iterator<Item = u32> {
    let goes_on = |next: &&Unit| next.gap == gap::NONE && next.script.is_by_character();
    units[1..].iter().take(LENGTHS).take_while(goes_on).scan(
        extended(0, units[0].hash),
        |hash, next| {
            *hash = extended(*hash, next.hash);
            Some(*hash)
        },
    )
}

/// Has the processor fetch all that a line will look up at once, and not wait for each in turn.
fn prefetch(units: &[Unit], model: &Model) {
    for (index, unit) in units.iter().enumerate() {
        match unit.script.is_by_character() {
            true => runs_from(&units[index..]).for_each(|hash| model.prefetch_grades(hash)),
            false => model.prefetch_grades(unit.hash),
        }
    }
}

/// Appends the units of a line, whose spaced words are `tokens`. They are yet to be [`look_up`]ed.
pub(crate) fn cut_line(
    text: &str,
    line: Range<usize>,
    tokens: &[Token],
    model: &Model,
    units: &mut Vec<Unit>,
) {
    let first = units.len();
    let mut read = line.start;
    for token in tokens {
        let Range { start, end } = token.range();
        if start - read > 2 {
            push_characters(text, read..start, model, units);
        }
        let first = text[start..].chars().next().filter(|_| token.shape != Shape::Number);
        units.push(Unit {
            start: start as u32,
            end: end as u32,
            hash: first.map_or(0, |_| token.hash),
            script: first.map_or(Script::Other, Script::of),
            shape: token.shape,
            claimed: token.claimed,
            english: token.traits,
            ..Unit::EDGE
        });
        read = end;
    }
    push_characters(text, read..line.end, model, units);
    let units = &mut units[first..];
    for index in 1..units.len() {
        units[index].gap =
            gap_of(&text[units[index - 1].end as usize..units[index].start as usize]);
    }
    prefetch(units, model);
}

/// Fills in what the lexicon knows of a line's units.
pub(crate) fn look_up(text: &str, model: &Model, units: &mut [Unit]) {
    for index in 0..units.len() {
        match units[index].script {
            Script::Other => {}
            script if script.is_by_character() => {
                let mut words = [Grades(0); LENGTHS];
                for (word, hash) in words.iter_mut().zip(runs_from(&units[index..])) {
                    *word = model.grades(hash);
                }
                units[index].words = words;
            }
            script => {
                let unit = &mut units[index];
                unit.grades = model.grades(unit.hash);
                if !unit.grades.is_known()
                    && unit.shape != Shape::Lower
                    && script != Script::Katakana
                {
                    unit.relatives = relatives_of(&text[unit.range()], script, model);
                }
            }
        }
    }
    if units.iter().any(|unit| unit.script.is_by_character()) {
        segment(units);
    }
}
