//! Usage: maskagent-training WORDS.tsv TEXT.jsonl OUTPUT_FOLDER
//!
//! The core's own tokenizer and features are compiled in, so training and use cannot drift apart.

#[allow(dead_code)]
#[path = "../../maskagent-core/src/detect/words/features.rs"]
mod features;
#[allow(dead_code)]
#[path = "../../maskagent-core/src/detect/words/lexicon.rs"]
mod lexicon;
mod network;
#[allow(dead_code, unused_imports)]
#[path = "../../maskagent-core/src/text/mod.rs"]
mod text;
#[path = "../../maskagent-core/src/detect/words/tokens.rs"]
#[allow(dead_code)]
mod tokens;

use std::error::Error;
use std::fs;
use std::path::Path;

use lexicon::{BUCKET, Lexicon, Traits};
use network::Network;
use serde::Deserialize;
use text::{Offsets, Unit};

const EPOCHS: usize = 8;
/// How often a rare word is made unknown, so that the tagger learns to judge words it never saw.
const FORGET: f32 = 0.08;

#[derive(Deserialize)]
struct Example {
    text: String,
    spans: Vec<Span>,
}

#[derive(Deserialize)]
struct Span {
    start: usize,
    end: usize,
}

/// Of two words that fold alike or share a fingerprint, the earlier and more useful one stays.
fn pack(words: &str) -> Result<Vec<u8>, Box<dyn Error>> {
    let count = words.lines().count() * 100 / 88 / 8;
    let mut buckets = vec![[0u16; BUCKET / 2]; count];
    for line in words.lines() {
        let (word, traits) = line.split_once('\t').ok_or("a line lacks its tab")?;
        let (first, fingerprint) = lexicon::home(lexicon::hash(word), count);
        for bucket in buckets[first..].iter_mut().take(3) {
            let Some(slot) = bucket[..8].iter().position(|&f| f == 0 || f == fingerprint) else {
                continue;
            };
            if bucket[slot] == 0 {
                (bucket[slot], bucket[8 + slot]) = (fingerprint, traits.parse()?);
            }
            break;
        }
    }
    let entries = buckets.iter().flatten().flat_map(|entry| entry.to_le_bytes());
    Ok(lexicon::HEADER.iter().copied().chain(entries).collect())
}

/// Each candidate word's feature rows, and whether it is part of a name.
fn samples(
    example: &Example,
    lexicon: &Lexicon,
    random: &mut fastrand::Rng,
) -> Vec<(Vec<usize>, bool)> {
    let mut offsets = Offsets::new(&example.text, Unit::CodePoint);
    let names: Vec<_> =
        example.spans.iter().map(|s| offsets.in_bytes(s.start)..offsets.in_bytes(s.end)).collect();
    let mut tokens = tokens::tokenize(&example.text, lexicon);
    for token in tokens.iter_mut().filter(|token| token.traits.frequency() == 0) {
        if random.f32() < FORGET {
            token.traits = Traits(0);
        }
    }
    let candidates = (0..tokens.len()).filter(|&index| features::is_candidate(&tokens, index));
    let sample = |index: usize| {
        let mut rows = Vec::new();
        features::features(&example.text, &tokens, index, |row| rows.push(row));
        (rows, names.iter().any(|name| name.contains(&tokens[index].range().start)))
    };
    candidates.map(sample).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, words, text, output] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: maskagent-training WORDS.tsv TEXT.jsonl OUTPUT_FOLDER".into());
    };
    let packed = pack(&fs::read_to_string(words)?)?;
    let examples: Vec<Example> =
        fs::read_to_string(text)?.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;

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
    fs::write(Path::new(output).join("lexicon.bin"), packed)?;
    Ok(fs::write(Path::new(output).join("tagger.bin"), network.to_bytes())?)
}
