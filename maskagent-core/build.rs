//! For wasm, writes the lexicon with its fingerprints apart from its traits, which gzips 42 KB smaller.

use std::path::Path;
use std::{env, fs, io};

const LEXICON: &str = "src/detect/words/lexicon.bin";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={LEXICON}");
    if env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family.contains("wasm")) {
        let whole = fs::read(LEXICON)?;
        let halves = |first| whole[8..].chunks(16).skip(first).step_by(2).flatten().copied();
        let out = env::var_os("OUT_DIR").expect("cargo sets it");
        fs::write(Path::new(&out).join("lexicon.bin"), Vec::from_iter(halves(0).chain(halves(1))))?;
    }
    Ok(())
}
