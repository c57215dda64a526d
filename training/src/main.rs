//! Packs a lexicon and trains a tagger.
//!
//! Usage: maskagent-training english|world WORK_FOLDER OUTPUT_FOLDER
//!
//! The core's own tokenizer and features are compiled in, so training and use cannot drift apart.

mod english;
#[allow(dead_code)]
#[path = "../../maskagent-core/src/detect/words/features.rs"]
mod features;
mod inputs;
#[path = "../../maskagent-core/src/detect/words/layers.rs"]
mod layers;
#[allow(dead_code)]
#[path = "../../maskagent-core/src/detect/words/lexicon.rs"]
mod lexicon;
mod network;
#[path = "../../maskagent-core/src/order.rs"]
mod order;
#[allow(dead_code, unused_imports)]
#[path = "../../maskagent-core/src/text/mod.rs"]
mod text;
#[path = "../../maskagent-core/src/detect/words/tokens.rs"]
#[allow(dead_code)]
mod tokens;
mod world;

use std::path::Path;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    match &std::env::args().collect::<Vec<_>>()[1..] {
        [which, work, output] if which == "english" => {
            english::train(Path::new(work), Path::new(output))
        }
        [which, work, output] if which == "world" => {
            world::train(Path::new(work), Path::new(output))
        }
        _ => Err("usage: maskagent-training english|world WORK_FOLDER OUTPUT_FOLDER".into()),
    }
}
