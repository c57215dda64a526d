//! Privacy rule 1: outside the crate, no route leads from raw text to a model request.
//!
//! Each attempt is compiled by itself and must fail for its own reason. The compiler's full message
//! is not compared, because its wording changes between releases.

use std::fs;
use std::path::Path;
use std::process::Command;

const ATTEMPTS: &[(&str, &str)] = &[
    ("let _: Masked = raw.into();", "E0277"),
    ("let _: Masked = raw.parse().unwrap();", "E0277"),
    ("let _: Masked = from_json(&raw).unwrap();", "E0277"),
    ("let _: ModelRequest = from_json(&raw).unwrap();", "E0277"),
    ("let _: Message = from_json(&raw).unwrap();", "E0277"),
    ("masked.exempt(&raw);", "E0624"),
    ("masked.say(\"text\");", "E0624"),
    ("masked.make_ascii_uppercase();", "E0596"),
    ("masked.text = raw;", "E0616"),
    (
        "let _ = Message { role: Role::User, content: masked, images: vec![], lasting_lines: vec![] };",
        "E0451",
    ),
    ("let _ = Screenshot(raw.into_bytes());", "E0423"),
    ("let _ = ModelRequest::new;", "E0624"),
];

/// What the compiler says about a program with this statement in it.
fn compile(statement: &str) -> String {
    let deps = std::env::current_exe().unwrap().parent().unwrap().to_owned();
    let is_library = |path: &&Path| {
        let name = path.file_name().unwrap().to_string_lossy();
        name.starts_with("libmaskagent_core-") && name.ends_with(".rlib")
    };
    let files: Vec<_> = fs::read_dir(&deps).unwrap().map(|entry| entry.unwrap().path()).collect();
    let newest = |path: &&Path| path.metadata().unwrap().modified().unwrap();
    let library =
        files.iter().map(|path| path.as_path()).filter(is_library).max_by_key(newest).unwrap();

    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let program = format!(
        "use maskagent_core::{{*, host::*}}; pub fn f(raw: String, mut masked: Masked) {{ {statement} }}"
    );
    fs::write(folder.join("attempt.rs"), program).unwrap();
    let output = Command::new("rustc")
        .args(["--edition=2024", "--crate-type=lib", "--emit=metadata", "-Awarnings", "attempt.rs"])
        .arg(format!("--extern=maskagent_core={}", library.display()))
        .arg(format!("-Ldependency={}", deps.display()))
        .current_dir(folder)
        .output();
    String::from_utf8(output.unwrap().stderr).unwrap()
}

#[test]
fn raw_text_cannot_become_a_model_request() {
    assert_eq!(compile("masked = Redactor::default().mask(&raw);"), "");
    for (statement, code) in ATTEMPTS {
        let complaint = compile(statement);
        assert!(complaint.contains(&format!("error[{code}]")), "{statement}\n{complaint}");
    }
}
