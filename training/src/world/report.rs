//! Scores the tagger alone, on the text that was held out.

use std::collections::BTreeMap;

use super::features::Line;
use super::model::Model;
use super::network;
use super::{Sample, overlap, samples, spans};
use crate::inputs::Example;
use crate::lexicon::Lexicon;

#[derive(Default)]
struct Counts {
    names: usize,
    covered: usize,
    findings: usize,
    right: usize,
}

fn count(example: &Example, english: &Lexicon, model: &Model, counts: &mut Counts) {
    let mut readable = Vec::new();
    for Sample { units, is_name, .. } in samples(example, english, model) {
        let scores = network::score(model, &[Line::new(&example.text, &units)]);
        let found = spans::names(&example.text, &units, &scores);
        counts.findings += found.len();
        counts.right +=
            found.iter().filter(|(name, _)| is_name[name.clone()].contains(&true)).count();
        let is_readable = |index: &usize| found.iter().all(|(name, _)| !name.contains(index));
        readable.extend((0..units.len()).filter(is_readable).map(|index| units[index].range()));
    }
    for name in example.names() {
        counts.names += 1;
        counts.covered += usize::from(!readable.iter().any(|unit| overlap(&name, unit)));
    }
}

/// Prints each language's recall and precision.
pub fn print(examples: &[Example], english: &Lexicon, model: &Model) {
    let mut languages: BTreeMap<&str, Counts> = BTreeMap::new();
    for example in examples {
        count(example, english, model, languages.entry(&example.lang).or_default());
    }
    let percent = |part: usize, whole: usize| 100.0 * part as f32 / whole as f32;
    for (language, Counts { names, covered, findings, right }) in languages {
        let (recall, precision) = (percent(covered, names), percent(right, findings));
        println!("held out, {language}: {recall:.0} / {precision:.0}");
    }
}
