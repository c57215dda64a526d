//! Trains the tagger for other languages, and scores it on the text that was held out.

#[allow(dead_code)]
#[path = "../../../maskagent-core/src/detect/words/world/features.rs"]
mod features;
mod learner;
#[allow(dead_code)]
#[path = "../../../maskagent-core/src/detect/words/world/model.rs"]
mod model;
#[allow(dead_code)]
#[path = "../../../maskagent-core/src/detect/words/world/network.rs"]
mod network;
#[path = "../../../maskagent-core/src/detect/words/world/relatives.rs"]
mod relatives;
mod report;
#[path = "../../../maskagent-core/src/detect/words/world/segments.rs"]
mod segments;
#[allow(dead_code)]
#[path = "../../../maskagent-core/src/detect/words/world/spans.rs"]
mod spans;
#[allow(dead_code)]
#[path = "../../../maskagent-core/src/detect/words/world/traits.rs"]
mod traits;
#[allow(dead_code)]
#[path = "../../../maskagent-core/src/detect/words/world/units.rs"]
mod units;

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::Path;

use self::features::Line;
use self::learner::Learner;
use self::model::{COMMON_HAN, HEADER, Model, extended, key_of};
use self::units::{Script, Unit};
use crate::inputs::{Example, pack, read_examples};
use crate::lexicon::{self, Lexicon};
use crate::{Result, tokens};

const EPOCHS: usize = 9;
/// How often a rare word is made unknown, so that the tagger learns to judge words it never saw.
const FORGET: f32 = 0.1;

fn hash_of(word: &str) -> u32 {
    let is_unspaced = |script: Script| script == Script::Katakana || script.is_by_character();
    if word.starts_with(|first| is_unspaced(Script::of(first))) {
        return word.chars().fold(0, |hash, character| extended(hash, character.into()));
    }
    (lexicon::hash(word) >> 32) as u32
}

/// Each line of `pairs` is a traditional character and its simplified form.
fn simplified_table(pairs: &str) -> Vec<u8> {
    let codes = |line: &str| line.chars().map(u32::from).collect::<Vec<_>>();
    let forms: BTreeMap<u32, u32> =
        pairs.lines().map(codes).map(|pair| (pair[0], pair[1])).collect();
    COMMON_HAN.flat_map(|code| (*forms.get(&code).unwrap_or(&code) as u16).to_le_bytes()).collect()
}

/// A line of an example, and which of its units belong to a name.
struct Sample<'a> {
    example: &'a Example,
    units: Vec<Unit>,
    is_name: Vec<bool>,
}

fn samples<'a>(example: &'a Example, english: &Lexicon, model: &Model) -> Vec<Sample<'a>> {
    let (tokens, names) = (tokens::tokenize(&example.text, english), example.names());
    let mut start = 0;
    let sample = |line: &str| {
        let range = start..start + line.len();
        start = range.end + 1;
        let from = |at: usize| tokens.partition_point(|token| token.range().start < at);
        let mut units = Vec::new();
        units::cut_line(
            &example.text,
            range.clone(),
            &tokens[from(range.start)..from(range.end)],
            model,
            &mut units,
        );
        units::look_up(&example.text, model, &mut units);
        let is_name = units
            .iter()
            .map(|unit| names.iter().any(|name| overlap(name, &unit.range())))
            .collect();
        units.shrink_to_fit();
        Sample { example, units, is_name }
    };
    example.text.split(['\n', '\t']).map(sample).collect()
}

fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}

fn forget_some(units: &mut [Unit], random: &mut fastrand::Rng) {
    for unit in &mut *units {
        if !unit.script.is_by_character() && unit.grades.frequency() <= 2 && random.f32() < FORGET {
            (unit.hash, unit.grades, unit.english) =
                (random.u32(..), Default::default(), Default::default());
        }
        for word in unit.words.iter_mut().filter(|word| word.person() >= 4 && word.frequency() <= 2)
        {
            if random.f32() < FORGET {
                *word = Default::default();
            }
        }
    }
    if units.iter().any(|unit| unit.script.is_by_character()) {
        segments::segment(units);
    }
}

pub fn train(work: &Path, output: &Path) -> Result<()> {
    let english = fs::read(output.join("lexicon.bin"))?;
    let english = Lexicon(&english);
    let simplified = simplified_table(&fs::read_to_string(work.join("simplified.txt"))?);
    let packed = pack(&work.join("world.tsv"), |word| key_of(hash_of(word)))?;
    let file =
        |learner: &Learner| [&HEADER[..], &simplified, &learner.to_bytes(), &packed].concat();

    let mut random = fastrand::Rng::with_seed(0);
    let mut learner = Learner::new(&mut random);
    let untrained = file(&learner);
    let model = Model::read(&untrained).ok_or("the model is not whole")?;
    let examples = read_examples(&work.join("world.jsonl"))?;
    let mut all: Vec<Sample> =
        examples.iter().flat_map(|example| samples(example, &english, &model)).collect();
    for epoch in 0..EPOCHS {
        random.shuffle(&mut all);
        let mut loss = 0.0;
        for (index, sample) in all.iter().enumerate() {
            let done = (epoch as f32 + index as f32 / all.len() as f32) / EPOCHS as f32;
            let mut units = sample.units.clone();
            forget_some(&mut units, &mut random);
            let line = Line::new(&sample.example.text, &units);
            loss += f64::from(learner.learn(&line, &sample.is_name, 1.0 - done, &mut random));
        }
        println!("epoch {}: loss {:.4} a line", epoch + 1, loss / all.len() as f64);
    }
    let trained = file(&learner);
    let model = Model::read(&trained).ok_or("the model is not whole")?;
    report::print(&read_examples(&work.join("held-out.jsonl"))?, &english, &model);
    Ok(fs::write(output.join("world/world.bin"), trained)?)
}
