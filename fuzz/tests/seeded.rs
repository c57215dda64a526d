//! A short run of every target: on its seeds, and on the same mutations of them each time.

use std::fs;
use std::panic::catch_unwind;
use std::path::Path;

use fastrand::Rng;
use maskagent_fuzz::TARGETS;

const MUTATIONS: usize = 150;
const INSERTS: [&str; 16] = [
    "\"",
    "\\",
    "\n",
    "<",
    ">",
    "{",
    "}",
    "[",
    "]",
    ",",
    "_1",
    "%40",
    "é",
    "王",
    "-1",
    "99999999999999999999",
];

fn seeds(target: &str) -> Vec<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("seeds").join(target);
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

fn mutated(seeds: &[Vec<u8>], chance: &mut Rng) -> Vec<u8> {
    let mut input = chance.choice(seeds).unwrap().clone();
    for _ in 0..chance.usize(1..4) {
        let other = chance.choice(seeds).unwrap();
        let from = chance.usize(..other.len());
        let new = match chance.u8(..3) {
            0 => &[][..],
            1 => chance.choice(INSERTS).unwrap().as_bytes(),
            _ => &other[from..other.len().min(from + chance.usize(1..40))],
        };
        let at = chance.usize(..=input.len());
        input.splice(at..input.len().min(at + chance.usize(..4)), new.iter().copied());
    }
    input
}

#[test]
fn no_target_fails() {
    for (name, target) in TARGETS {
        let (seeds, mut chance) = (seeds(name), Rng::with_seed(1));
        let mutations: Vec<_> = (0..MUTATIONS).map(|_| mutated(&seeds, &mut chance)).collect();
        for input in seeds.iter().chain(&mutations) {
            let text = String::from_utf8_lossy(input);
            assert!(catch_unwind(|| target(&text)).is_ok(), "{name} failed on {text:?}");
        }
    }
}
