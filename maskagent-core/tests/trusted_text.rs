//! Privacy rule 1 inside the crate: only a literal or a number gets past the redactor.
//!
//! A copy of the crate gets a module with one attempt on each line, and each must fail to compile
//! for its own reason.

use std::fs;
use std::path::Path;
use std::process::Command;

const IMPORTS: &str =
    "use crate::{*, error::error, mask::{MaskedJson, masked}, action::MaskedTool};";
const ALLOWED: &str = r#"masked!("e{} {} {}", 7u32, "literal", masked); error!(Tool, "{}", 7u32)"#;
const ATTEMPTS: &[(&str, &str)] = &[
    (r#"masked!("{}", raw)"#, "E0277"),
    (r#"masked!("{}", raw.as_str())"#, "E0597"),
    (r#"masked!("{}", format_args!("{raw}"))"#, "E0277"),
    (r#"masked!("{}", json)"#, "E0277"),
    (r#"masked!("{}", raw.chars().next().unwrap())"#, "E0277"),
    (r#"error!(Tool, "{}", raw)"#, "E0277"),
    (r#"error!(Tool, "{}", raw.as_str())"#, "E0597"),
    ("Masked::fixed(&raw)", "E0597"),
    ("masked.say(&raw)", "E0597"),
    ("Masked::join([masked], &raw)", "E0597"),
    ("masked.exempt(&raw)", "E0624"),
    ("masked.cleared(&raw)", "E0624"),
    ("serde_json::from_value::<Masked>(json)", "E0277"),
    ("MaskedJson::fixed(&json)", "E0597"),
    ("ModelRequest::new(&[], vec![], &json, &[], &mut Redactor::default())", "E0308"),
    (
        "ModelRequest::new(&[], vec![], &MaskedJson::Null, &[tool], &mut Redactor::default())",
        "E0308",
    ),
    ("MaskedTool::of_action(&tool)", "E0597"),
    ("impl text::Trusted for Error {}", "E0277"),
];

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        copy(&entry.path(), &to.join(entry.file_name()));
    }
}

/// The compiler's messages, a line of JSON each, for the crate with this module in it.
fn compile_with(module: &str) -> String {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("trusted-text");
    _ = fs::remove_dir_all(folder.join("maskagent-core"));
    copy(&workspace.join("maskagent-core"), &folder.join("maskagent-core"));
    copy(&workspace.join("Cargo.lock"), &folder.join("Cargo.lock"));
    let manifest = fs::read_to_string(workspace.join("Cargo.toml")).unwrap();
    let after_members = &manifest[manifest.find("default-members").unwrap()..];
    let manifest = format!("[workspace]\nmembers = [\"maskagent-core\"]\n{after_members}");
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();

    let source = folder.join("maskagent-core/src");
    let root = fs::read_to_string(source.join("lib.rs")).unwrap();
    fs::write(source.join("lib.rs"), root + "mod attempts;\n").unwrap();
    fs::write(source.join("attempts.rs"), module).unwrap();
    let arguments = ["check", "--offline", "--message-format=json", "--target-dir=target"];
    let output = Command::new(env!("CARGO")).args(arguments).current_dir(folder).output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

#[test]
fn the_crate_itself_cannot_pass_raw_text_as_trusted() {
    let parameters = "raw: String, json: serde_json::Value, tool: Tool, mut masked: Masked";
    let statements = [ALLOWED].into_iter().chain(ATTEMPTS.iter().map(|(statement, _)| *statement));
    let mut module = format!("{IMPORTS}\n");
    for (number, statement) in statements.enumerate() {
        module += &format!("fn attempt_{number}({parameters}) {{ {statement}; }}\n");
    }
    let complaints = compile_with(&module);
    let errors_of = |number: usize| -> String {
        let is_about_it = |line: &&str| line.contains(&format!("fn attempt_{number}("));
        let errors = complaints.lines().filter(|line| line.contains(r#""level":"error""#));
        errors.filter(is_about_it).collect()
    };
    assert_eq!(errors_of(0), "");
    for (index, (statement, code)) in ATTEMPTS.iter().enumerate() {
        let errors = errors_of(index + 1);
        assert!(errors.contains(&format!("error[{code}]")), "{statement}\n{errors}");
    }
}
