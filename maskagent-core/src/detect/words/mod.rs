//! What takes a word-by-word reading: people's names and postal addresses.

mod address;
mod aligned;
mod features;
mod layers;
mod lexicon;
mod likeness;
mod name_forms;
mod names;
mod spoken;
mod tagger;
mod tokens;
mod unspaced;
mod world;

pub(crate) use likeness::could_be_name;
pub(super) use likeness::{Likeness, Name};
pub(super) use names::{TAGGER, labelled_name};

#[cfg(all(feature = "separate-model", target_family = "wasm"))]
pub use world::load_model;

use super::Finding;
use crate::kind::Kind;
use lexicon::Lexicon;

#[cfg(not(target_family = "wasm"))]
static LEXICON: Lexicon =
    Lexicon(aligned::include_aligned!("lexicon.bin", first_row: lexicon::HEADER.len()));

/// Puts together again what `build.rs` has rearranged.
#[cfg(target_family = "wasm")]
static LEXICON: std::sync::LazyLock<Lexicon> = std::sync::LazyLock::new(|| {
    let counts = include_bytes!(concat!(env!("OUT_DIR"), "/counts.bin"));
    let entries = include_bytes!(concat!(env!("OUT_DIR"), "/entries.bin"));
    let (fingerprints, traits) = entries.split_at(entries.len() / 2);
    let (mut whole, mut at) = (vec![0; lexicon::HEADER.len() + counts.len() * lexicon::BUCKET], 0);
    for (bucket, &count) in whole[lexicon::HEADER.len()..].chunks_mut(lexicon::BUCKET).zip(counts) {
        let size = 2 * usize::from(count);
        bucket[..size].copy_from_slice(&fingerprints[at..at + size]);
        bucket[16..16 + size].copy_from_slice(&traits[at..at + size]);
        at += size;
    }
    Lexicon(whole.leak())
});

/// Whether `word` is mostly an ordinary word, as "will" and "mark" are.
pub(crate) fn is_ordinary(word: &str) -> bool {
    LEXICON.traits(lexicon::hash(word)).is_ordinary()
}

/// Appends the names and addresses in plain text to what the other rules have `found`.
pub(super) fn scan(text: &str, names: bool, addresses: bool, found: &mut Vec<Finding>) {
    let mut tokens = tokens::tokenize(text, &LEXICON);
    // What a label announced as a name or address may go on past where the label's rule stopped.
    let is_settled = |found: &&Finding| {
        found.confidence >= 0.7
            && !(found.rule == "label" && [Kind::PERSON, Kind::ADDRESS].contains(&found.kind))
    };
    let claim = |tokens: &mut [tokens::Token], found: &[Finding]| {
        for found in found.iter().filter(is_settled) {
            let first = tokens.partition_point(|token| token.range().end <= found.start);
            let inside =
                tokens[first..].iter_mut().take_while(|token| token.range().start < found.end);
            inside.for_each(|token| token.claimed = true);
        }
    };
    claim(&mut tokens, found);
    if addresses {
        let before = found.len();
        address::find(text, &tokens, found);
        claim(&mut tokens, &found[before..]);
    }
    if names {
        world::find(text, &mut tokens, found);
        names::find(text, &tokens, found);
        name_forms::in_slugs(text, &tokens, found);
        name_forms::family_first(text, &tokens, found);
        name_forms::beside_addresses(text, &tokens, found);
    }
    spoken::find(text, &tokens, found);
    if crate::text::has_unspaced(text) {
        unspaced::find(text, names, addresses, found);
    }
}
