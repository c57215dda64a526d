//! Trains the tagger for English.

use std::fs;
use std::path::Path;

use crate::inputs::{Example, pack, read_examples};
use crate::lexicon::{self, Lexicon, Traits};
use crate::network::Network;
use crate::{Result, features, tokens};

const EPOCHS: usize = 8;
/// How often a rare word is made unknown, so that the tagger learns to judge words it never saw.
const FORGET: f32 = 0.08;

/// Each candidate word's feature rows, and whether it is part of a name.
fn samples(
    example: &Example,
    lexicon: &Lexicon,
    random: &mut fastrand::Rng,
) -> Vec<(Vec<usize>, bool)> {
    let names = example.names();
    let mut tokens = tokens::tokenize(&example.text, lexicon);
    for token in tokens.iter_mut().filter(|token| token.traits.frequency() == 0) {
        if random.f32() < FORGET {
            token.traits = Traits(0);
        }
    }
    let candidates = (0..tokens.len()).filter(|&index| {
        let before = tokens.get(index.wrapping_sub(1)).unwrap_or(&tokens::Token::EDGE);
        features::is_candidate(before, &tokens[index])
    });
    let sample = |index: usize| {
        let mut rows = Vec::new();
        features::features(&example.text, &tokens, index, |row| rows.push(row));
        (rows, names.iter().any(|name| name.contains(&tokens[index].range().start)))
    };
    candidates.map(sample).collect()
}

pub fn train(work: &Path, output: &Path) -> Result<()> {
    let packed = pack(&work.join("words.tsv"), lexicon::hash)?;
    let examples = read_examples(&work.join("text.jsonl"))?;

    let mut random = fastrand::Rng::with_seed(0);
    let mut network = Network::new(&mut random);
    for epoch in 1..=EPOCHS {
        let mut all: Vec<_> =
            examples.iter().flat_map(|e| samples(e, &Lexicon(&packed), &mut random)).collect();
        random.shuffle(&mut all);
        let rate = 0.012 * (1.0 - (epoch - 1) as f32 / EPOCHS as f32).powi(2);
        let loss: f32 = all
            .iter()
            .map(|(rows, is_name)| network.learn(rows, *is_name, rate, &mut random))
            .sum();
        println!("epoch {epoch}: {} words, loss {:.4}", all.len(), loss / all.len() as f32);
    }
    fs::write(output.join("lexicon.bin"), packed)?;
    Ok(fs::write(output.join("tagger.bin"), network.to_bytes())?)
}
