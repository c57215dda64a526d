//! Judges a word that the lexicon lacks by a known word inside it.

use super::super::lexicon::hash;
use super::model::Model;
use super::traits::Grades;
use super::units::Script;

/// In letters. Shorter words turn up inside others by chance.
const MIN_STEM: usize = 3;
const MIN_HEAD: usize = 4;
const MAX_HEAD: usize = 9;
const MAX_ENDING: usize = 3;

#[derive(Clone, Copy, Default)]
pub(crate) struct Relatives {
    /// The word without an ending, or in Arabic without the particles that are written before it.
    pub stem: Grades,
    /// The last part of a compound, as "Schiff" is of "Schlachtschiff".
    pub head: Grades,
}

pub(crate) fn relatives_of(word: &str, script: Script, model: &Model) -> Relatives {
    let known = |part: &str| Some(model.grades((hash(part) >> 32) as u32)).filter(|g| g.is_known());
    let letters = word.chars().count();
    let cuts = || word.char_indices().map(|(at, _)| at);

    let particles = word.chars().take(2).take_while(|&letter| "وفبلك".contains(letter)).count();
    let without_particles = cuts().skip(1).take(particles).map(|at| &word[at..]);
    let endings = letters.saturating_sub(MIN_STEM).min(MAX_ENDING);
    let without_ending = cuts().rev().take(endings).map(|at| &word[..at]);
    let stem = without_particles.chain(without_ending).find_map(known);

    let heads = cuts().take((letters + 1).saturating_sub(MIN_HEAD));
    let mut heads =
        heads.skip(letters.saturating_sub(MAX_HEAD).max(MIN_STEM)).map(|at| &word[at..]);
    let head = if script == Script::Latin { heads.find_map(known) } else { None };
    Relatives { stem: stem.unwrap_or_default(), head: head.unwrap_or_default() }
}
