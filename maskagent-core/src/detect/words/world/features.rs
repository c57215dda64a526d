//! What the tagger sees of a unit and its neighbours. The trainer compiles this same file.

use super::super::tokens::Shape;
use super::model::{ROWS, extended};
use super::segments::Segment;
use super::units::{LENGTHS, Script, Unit, gap};

/// The rows for combinations of grades. They carry most of the weight, so no word shares them.
pub(crate) const GRADE_ROWS: usize = ROWS / 8;
pub(crate) const MAX_FEATURES: usize = 40;

/// The rows of a unit's features.
pub(crate) struct Features {
    rows: [u32; MAX_FEATURES],
    count: usize,
}

impl Features {
    pub(crate) fn rows(&self) -> &[u32] {
        &self.rows[..self.count]
    }

    #[inline]
    fn add(&mut self, template: u32, value: u32, first_row: usize, rows: usize) {
        let mixed = extended(template.wrapping_mul(0x2545_F491), value);
        let row = first_row + ((u64::from(mixed) * rows as u64) >> 32) as usize;
        self.rows[self.count] = row as u32;
        self.count += 1;
    }

    #[inline]
    fn grades<const N: usize>(&mut self, template: u32, grades: [u32; N]) {
        let packed = grades.iter().fold(0, |all, grade| all << 6 ^ grade);
        self.add(template, packed, 0, GRADE_ROWS);
    }

    #[inline]
    fn word(&mut self, template: u32, hash: u32) {
        self.add(template, hash, GRADE_ROWS, ROWS - GRADE_ROWS);
    }
}

/// A line's units, and what is true of all of them.
pub(crate) struct Line<'a> {
    text: &'a str,
    pub units: &'a [Unit],
    has_kana: bool,
    /// 0 to 2. With few units it is a caption or a cell, and no sentence.
    length: u32,
    /// 0 to 3. Where most words are unknown, an unknown word is no sign of a name.
    familiarity: u32,
}

fn pair(first: &Unit, second: &Unit) -> u32 {
    extended(extended(second.gap, first.hash), second.hash)
}

/// Its script and its shape.
fn look(unit: &Unit) -> u32 {
    unit.script as u32 * 7 + unit.shape as u32
}

/// Nothing, a space, the edge, or any punctuation.
fn spacing(unit: &Unit) -> u32 {
    unit.gap.min(gap::EDGE + 1)
}

impl<'a> Line<'a> {
    pub(crate) fn new(text: &'a str, units: &'a [Unit]) -> Self {
        let has_kana =
            units.iter().any(|unit| matches!(unit.script, Script::Hiragana | Script::Katakana));
        let known = units.iter().filter(|unit| unit.grades.is_known()).count();
        let length = u32::from(units.len() > 4) + u32::from(units.len() > 12);
        Self { text, units, has_kana, length, familiarity: (4 * known / (units.len() + 1)) as u32 }
    }

    #[inline]
    fn at(&self, index: usize, offset: isize) -> &Unit {
        self.units.get(index.wrapping_add_signed(offset)).unwrap_or(&Unit::EDGE)
    }

    /// Whether a unit is worth the tagger's time. Most words in lower case are not, and in a
    /// sentence a plain character only if the one before it is possibly part of a name.
    #[inline]
    pub(crate) fn is_candidate(&self, index: usize, follows_possible: bool) -> bool {
        let unit = &self.units[index];
        let has_capital = |offset| {
            matches!(self.at(index, offset).shape, Shape::Title | Shape::Upper | Shape::Mixed)
        };
        match (unit.script, unit.shape) {
            (Script::Other, _) => false,
            (script, _) if script.is_by_character() => {
                follows_possible || !unit.is_plain || self.length < 2
            }
            (_, Shape::Lower) => {
                let is_particle = unit.range().len() <= 3 && (has_capital(1) || has_capital(2));
                let is_suffix = unit.gap > gap::EDGE && unit.start - self.at(index, -1).end == 1;
                unit.grades.person() >= 5 || is_particle || (is_suffix && has_capital(-1))
            }
            _ => true,
        }
    }

    #[inline]
    pub(crate) fn features(&self, index: usize) -> Features {
        let mut features = Features { rows: [0; MAX_FEATURES], count: 0 };
        let [before, unit, after] = [-1, 0, 1].map(|offset| self.at(index, offset));
        let script = unit.script as u32 * 2 + u32::from(self.has_kana);
        features.grades(0, [script, spacing(unit), spacing(after), self.length, self.familiarity]);
        features.grades(1, [look(before), spacing(unit), look(unit), spacing(after), look(after)]);
        features.word(2, unit.hash);
        features.word(3, extended(unit.gap, before.hash));
        features.word(4, extended(after.gap, after.hash));
        if unit.gap > gap::EDGE {
            features.word(5, extended(unit.gap, script));
        }
        if after.gap > gap::EDGE {
            features.word(6, extended(after.gap, script));
        }
        if unit.script.is_by_character() {
            self.add_for_character(index, script, &mut features);
        } else {
            self.add_for_word(index, &mut features);
        }
        features
    }

    #[inline]
    fn add_for_word(&self, index: usize, features: &mut Features) {
        let unit = &self.units[index];
        let (grades, english) = (unit.grades, unit.english);
        features.grades(10, [look(unit), grades.person(), grades.listed()]);
        features.grades(11, [unit.script as u32, grades.person() / 2, grades.place_and_group()]);
        features.grades(12, [look(unit), grades.capitals(), grades.frequency()]);
        if unit.script == Script::Latin {
            let known = u32::from(grades.is_known());
            features.grades(
                13,
                [known, english.person().into(), english.given().into(), english.listed().into()],
            );
            features.grades(
                14,
                [known, english.place().into(), english.thing().into(), english.capitals().into()],
            );
        }
        if !grades.is_known() {
            for (template, relative) in [(23, unit.relatives.stem), (24, unit.relatives.head)] {
                let is_place = u32::from(relative.place_and_group() & 3 >= 2);
                let script = unit.script as u32;
                features.grades(
                    template,
                    [script, relative.person() / 2, is_place, relative.frequency()],
                );
            }
        }
        let word = &self.text[unit.range()];
        let mut ending = 0;
        for (place, letter) in (15..).zip(word.chars().rev().take(4)) {
            ending = extended(ending, letter.into());
            features.word(place, ending);
        }
        let mut beginning = 0;
        for (place, letter) in (19..).zip(word.chars().take(3)) {
            beginning = extended(beginning, letter.into());
            features.word(place, beginning);
        }
        features.grades(
            22,
            [unit.script as u32, grades.frequency().min(1), word.len().min(36) as u32 / 2],
        );
        for (template, side) in [(30, -1), (40, 1)] {
            let (near, far) = (self.at(index, side), self.at(index, 2 * side));
            let between = spacing(if side < 0 { unit } else { near });
            let grades = near.grades;
            features.grades(template, [look(near), between, grades.person(), grades.listed()]);
            features.grades(
                template + 1,
                [near.shape as u32, between, grades.place_and_group(), grades.frequency()],
            );
            features.grades(
                template + 2,
                [
                    near.shape as u32,
                    between,
                    near.english.person().into(),
                    near.english.given().into(),
                ],
            );
            features.word(template + 3, far.hash);
        }
    }

    #[inline]
    fn add_for_character(&self, index: usize, script: u32, features: &mut Features) {
        let [far_before, before, unit, after, far_after] =
            [-2, -1, 0, 1, 2].map(|offset| self.at(index, offset));
        features.word(50, pair(before, unit));
        features.word(51, pair(unit, after));
        features.word(52, pair(far_before, before));
        features.word(53, pair(after, far_after));
        features.word(54, far_before.hash);
        features.word(55, extended(spacing(unit) * 4 + spacing(after), unit.hash) ^ script);
        let Segment { hash, place, length } = unit.segment;
        let spot = u32::from(length * 4 + place);
        let grades = unit.grades;
        features.grades(60, [script / 2, u32::from(length), grades.person(), grades.frequency()]);
        features.grades(61, [script, spot, grades.listed(), grades.place_and_group() & 3]);
        features.grades(62, [grades.person() / 2, grades.place_and_group(), grades.listed()]);
        features.word(63, extended(hash, spot));
        let (earlier, later) =
            (self.at(index, -isize::from(place) - 1), self.at(index, isize::from(length - place)));
        for (template, near) in [(64, earlier), (66, later)] {
            features.word(template, near.segment.hash);
            let is_place = u32::from(near.grades.place_and_group() & 3 >= 2);
            features.grades(
                template + 1,
                [
                    near.script as u32,
                    near.segment.length.into(),
                    near.grades.person(),
                    near.grades.listed(),
                    is_place,
                ],
            );
        }
        // A name that the lexicon has counts even where other words were likelier.
        let mut best = (0, 0, 0);
        for extra in 0..LENGTHS {
            for back in 0..extra + 2 {
                let word = self.at(index, -(back as isize)).words[extra];
                best = best.max((word.person(), word.listed(), (extra * 4 + back) as u32));
            }
        }
        features.grades(68, [script / 2, best.0, best.1, best.2]);
    }
}
