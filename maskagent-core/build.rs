//! For wasm, rearranges the lexicon so that it gzips 80 KB smaller: each bucket's number of
//! entries, then all fingerprints, then all traits. `detect/words/mod.rs` undoes that. It also notes
//! the checksum of the model for other languages, which a host may load from a file of its own.

use std::path::Path;
use std::{env, fs, io};

const LEXICON: &str = "src/detect/words/lexicon.bin";
const MODEL: &str = "src/detect/words/world/world.bin";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={LEXICON}");
    println!("cargo::rerun-if-changed={MODEL}");
    if !env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family.contains("wasm")) {
        return Ok(());
    }
    let [mut counts, mut fingerprints, mut traits] = [(); 3].map(|()| Vec::new());
    for bucket in fs::read(LEXICON)?[8..].chunks(32) {
        let count = bucket[..16].chunks(2).take_while(|entry| *entry != [0, 0]).count();
        counts.push(count as u8);
        fingerprints.extend(&bucket[..2 * count]);
        traits.extend(&bucket[16..16 + 2 * count]);
    }
    let out = env::var_os("OUT_DIR").expect("cargo sets it");
    let checksum = crc32fast::hash(&fs::read(MODEL)?);
    fs::write(Path::new(&out).join("world.crc"), checksum.to_le_bytes())?;
    fs::write(Path::new(&out).join("counts.bin"), counts)?;
    fs::write(Path::new(&out).join("entries.bin"), [fingerprints, traits].concat())
}
