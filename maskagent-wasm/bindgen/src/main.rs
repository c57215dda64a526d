//! `maskagent-bindgen MODULE.wasm FOLDER`. Cargo.lock pins it, so no one has to install the matching CLI.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: maskagent-bindgen MODULE.wasm FOLDER".into());
    };
    Ok(Bindgen::new()
        .input_path(module)
        .no_modules(true)?
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .generate(folder)?)
}
