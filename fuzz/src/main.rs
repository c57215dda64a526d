//! Runs the target that `FUZZ_TARGET` names under libFuzzer. `make fuzz` builds and starts it.

#![no_main]

use std::sync::LazyLock;

use maskagent_fuzz::{TARGETS, Target};

static CHOSEN: LazyLock<Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").expect("FUZZ_TARGET is set");
    TARGETS.iter().find(|(known, _)| *known == name).expect("FUZZ_TARGET names a target").1
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| CHOSEN(&String::from_utf8_lossy(input)));
