//! Each top-level module imports only from those that `lib.rs` lists before it, so no two import
//! each other.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        fs::read_dir(path).unwrap().flat_map(|entry| rust_files(&entry.unwrap().path())).collect()
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        vec![path.into()]
    } else {
        Vec::new()
    }
}

fn first_groups(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].into()).collect()
}

/// The module behind `crate::NAME`, which may be one of the root's exports.
fn module_of(name: &str, root: &str) -> String {
    let exporters = first_groups(&format!(r"pub use (\w+)::[^;]*\b{name}\b"), root);
    exporters.into_iter().next().unwrap_or(name.into())
}

/// What a file takes from the crate's root. `depth` is how many `super::` it takes to get there.
fn names_from_root(code: &str, depth: usize) -> Vec<String> {
    let code = Regex::new("//.*").unwrap().replace_all(code, "");
    let root = format!("(?:crate::|(?:super::){{{depth}}})");
    assert!(!Regex::new(&format!(r"{root}[{{*]")).unwrap().is_match(&code), "name each module");
    first_groups(&format!(r"{root}(\w+)"), &code)
}

#[test]
fn modules_import_one_way() {
    let root = fs::read_to_string(source_folder().join("lib.rs")).unwrap();
    let layers = first_groups(r"mod (\w+);", &root);
    let mut imports = 0;
    for file in rust_files(&source_folder()).iter().filter(|file| !file.ends_with("lib.rs")) {
        let path = file.strip_prefix(source_folder()).unwrap().with_extension("");
        let depth = path.iter().filter(|name| *name != "mod").count();
        let module = path.iter().next().unwrap().to_str().unwrap();
        let layer = layers.iter().position(|layer| layer == module).unwrap();
        for name in names_from_root(&fs::read_to_string(file).unwrap(), depth) {
            let imported = module_of(&name, &root);
            assert!(layers[..=layer].contains(&imported), "{path:?} imports from {imported}");
            imports += 1;
        }
    }
    assert!(imports > 100, "the imports were not found");
}
