//! People's names in languages other than English. `training/README.md` says how the model is made.

mod features;
mod lines;
mod model;
mod network;
mod relatives;
mod segments;
mod spans;
mod traits;
mod units;

use foldhash::HashSet;

use self::features::Line;
use self::model::Model;
use self::network::{NEVER, POSSIBLE};
use self::units::{Script, Unit};
use super::tokens::{Token, tokenize};
use super::unspaced::without_title;
use super::{LEXICON, TAGGER};
use crate::detect::{Finding, finding};
use crate::kind::Kind;

/// In log-odds: a word that is this sure somewhere is a name wherever else it is possible.
const SURE: f32 = 2.5;

#[cfg(not(all(feature = "separate-model", target_family = "wasm")))]
fn model() -> Model<'static> {
    let bytes = super::aligned::include_aligned!("world.bin", first_row: model::FIRST_BUCKET);
    Model::read(bytes).expect("the embedded model is whole")
}

#[cfg(all(feature = "separate-model", target_family = "wasm"))]
static LOADED: std::sync::OnceLock<Vec<u8>> = std::sync::OnceLock::new();

#[cfg(all(feature = "separate-model", target_family = "wasm"))]
fn model() -> Model<'static> {
    LOADED.get().and_then(|bytes| Model::read(bytes)).expect("the host loads the model first")
}

/// Takes the bytes of `world.bin`, before anything is detected. Returns whether they are that file.
#[cfg(all(feature = "separate-model", target_family = "wasm"))]
pub fn load_model(bytes: Vec<u8>) -> bool {
    const CHECKSUM: &[u8; 4] = include_bytes!(concat!(env!("OUT_DIR"), "/world.crc"));
    crc32fast::hash(&bytes).to_le_bytes() == *CHECKSUM && LOADED.set(bytes).is_ok()
}

/// The units of the lines that are not in English, each with its score.
fn scored_units(
    text: &str,
    tokens: &mut [Token],
    marked: &[usize],
    model: &Model,
) -> (Vec<Unit>, Vec<f32>) {
    /// So many lines are cut first and looked up after, so that their cache misses overlap.
    const AT_ONCE: usize = 8;
    let (mut units, mut places, mut next_token) = (Vec::new(), Vec::new(), 0);
    for lines in lines::foreign_lines(text, marked).chunks(AT_ONCE) {
        for line in lines {
            next_token +=
                tokens[next_token..].partition_point(|token| token.range().start < line.start);
            let rest = &tokens[next_token..];
            let count = rest.iter().take_while(|token| token.range().start < line.end).count();
            let first = units.len();
            units::cut_line(text, line.clone(), &rest[..count], model, &mut units);
            places.push((first..units.len(), next_token..next_token + count));
            next_token += count;
        }
        for (own_units, _) in &places[places.len() - lines.len()..] {
            units::look_up(text, model, &mut units[own_units.clone()]);
        }
    }
    let lines = places.iter().map(|(own_units, _)| Line::new(text, &units[own_units.clone()]));
    let mut scores = network::score(model, &lines.collect::<Vec<_>>());
    for (own_units, own_tokens) in places {
        let mut own = tokens[own_tokens].iter_mut().peekable();
        for (unit, score) in units[own_units.clone()].iter().zip(&mut scores[own_units]) {
            let Some(token) = own.next_if(|token| token.range() == unit.range()) else { continue };
            // Latin words among those of another script stay with the English tagger.
            token.is_foreign =
                unit.script != Script::Other && (token.is_foreign || unit.script != Script::Latin);
            if unit.claimed || !token.is_foreign {
                *score = NEVER;
            }
        }
    }
    (units, scores)
}

fn spread_sure_words(units: &[Unit], scores: &mut [f32]) {
    let is_word = |unit: &Unit| {
        !unit.script.is_by_character() && unit.range().len() > 3 && unit.grades.frequency() < 4
    };
    let sure = units.iter().zip(&*scores).filter(|(unit, score)| **score > SURE && is_word(unit));
    let sure: HashSet<u32> = sure.map(|(unit, _)| unit.hash).collect();
    for (unit, score) in units.iter().zip(scores) {
        if (POSSIBLE..0.0).contains(score) && sure.contains(&unit.hash) {
            *score = 0.0;
        }
    }
}

/// Appends the names in other languages, and marks the tokens that the English tagger is to pass over.
pub(super) fn find(text: &str, tokens: &mut [Token], found: &mut Vec<Finding>) {
    let model = model();
    let marked = lines::mark_foreign(tokens, &model);
    let (units, mut scores) = scored_units(text, tokens, &marked, &model);
    spread_sure_words(&units, &mut scores);
    for (name, best) in spans::names(text, &units, &scores) {
        let start = units[name.start].range().start;
        let name = without_title(&text[start..units[name.end - 1].range().end]);
        let confidence = (1.0 / (1.0 + (-best).exp())).clamp(0.5, 0.95);
        if !name.is_empty() {
            found.push(finding(Kind::PERSON, start..start + name.len(), confidence, TAGGER));
        }
    }
}

/// The log-odds that a short text is a name and nothing else, unless its script is Latin or unlearned.
pub(super) fn score_alone(text: &str) -> Option<f32> {
    let is_own = |character| !matches!(Script::of(character), Script::Latin | Script::Other);
    if !text.starts_with(is_own) {
        return None;
    }
    let (_, scores) = scored_units(text, &mut tokenize(text, &LEXICON), &[], &model());
    (!scores.is_empty()).then(|| scores.iter().sum::<f32>() / scores.len() as f32)
}
