//! Reading JSON from callers and files.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Result, quoting};

/// Reads options or a request from JSON. Unlike serde's own errors, this one never quotes a value.
pub fn from_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    let mut deserializer = serde_json::Deserializer::from_str(text.trim_start_matches('\u{FEFF}'));
    let value = serde_path_to_error::deserialize(&mut deserializer).map_err(|failure| {
        let cause = failure.inner().to_string();
        let cause = match cause.rsplit_once(", expected ") {
            Some((_, wanted)) if cause.starts_with("invalid ") => format!("expected {wanted}"),
            _ => cause,
        };
        // Where a value is wrong, its name says more than its position.
        let is_syntax = !failure.inner().is_data();
        let cause =
            if is_syntax { &cause } else { cause.split(" at line ").next().unwrap_or(&cause) };
        match failure.path().to_string().as_str() {
            path if is_syntax || path == "." => quoting!(InvalidOption, "{cause}"),
            path => quoting!(InvalidOption, "{}: {cause}", path.trim_start_matches("detection.")),
        }
    })?;
    deserializer.end().map_err(|cause| quoting!(InvalidOption, "{cause}"))?;
    Ok(value)
}

/// The value with each of its strings and keys changed.
pub(crate) fn map_strings(value: &Value, change: &impl Fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => change(text).into(),
        Value::Array(items) => items.iter().map(|item| map_strings(item, change)).collect(),
        Value::Object(map) => {
            map.iter().map(|(key, item)| (change(key), map_strings(item, change))).collect()
        }
        other => other.clone(),
    }
}

/// Each string and key of a value, in order.
pub(crate) fn strings_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings_in).collect(),
        Value::Object(map) => map
            .iter()
            .flat_map(|(key, item)| [vec![key.as_str()], strings_in(item)].concat())
            .collect(),
        _ => Vec::new(),
    }
}

/// Refuses a document whose `version` is missing, or is past the `newest` that can be read.
pub(crate) fn check_version(document: &Value, what: &str, newest: u64) -> Result<()> {
    match document["version"].as_u64() {
        Some(version @ 1..) if version <= newest => Ok(()),
        Some(version @ 1..) => Err(quoting!(
            InvalidOption,
            "the {what} has version {version}, and this MaskAgent reads up to {newest}: update it"
        )),
        _ => Err(quoting!(InvalidOption, "the {what} is damaged, or is none: it has no version")),
    }
}

/// Reads a stored document of one of the crate's own formats.
pub(crate) fn versioned<T: DeserializeOwned>(
    document: &Value,
    what: &str,
    newest: u64,
) -> Result<T> {
    check_version(document, what, newest)?;
    from_json(&zeroize::Zeroizing::new(document.to_string()))
        .map_err(|cause| quoting!(InvalidOption, "the {what} is damaged: {cause}"))
}
