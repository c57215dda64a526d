//! Recognises pictures in Base64, which cannot be masked, and which any change would damage.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

/// HTML, an address and JSON each escape some of the characters, and long data may be wrapped.
static DATA_ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    let header = r#"data:image(?:/|\\|%2f|&#)[[:graph:]&&[^,"'<>]]{1,80};base64, ?"#;
    let data =
        r"(?:(?:\r?\n[ \t]*)?(?:[a-z0-9+/=]|\\[/rn]|(?:%|\\u00)[0-9a-f]{2}|&#x?[0-9a-f]{1,4};))+";
    Regex::new(&format!("(?i-u){header}{data}")).expect("the pattern is valid")
});

/// PNG, JPEG, GIF and WebP begin this way.
const STARTS: [&str; 4] = ["iVBORw0KGgo", "/9j", "R0lGOD", "UklGR"];
/// In characters. Anything shorter may be a key that begins alike.
const LEAST_LEN: usize = 80;

/// The backslash is for the escapes of JSON.
fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/=\\\r\n".contains(&byte)
}

/// Whether a string is nothing but a picture, bare or as a `data:` address.
pub(crate) fn is_picture(text: &str) -> bool {
    let address = text.strip_prefix("data:image").and_then(|rest| rest.split_once(";base64,"));
    let data = address.map_or(text, |(_, data)| data).trim_start_matches('\\');
    STARTS.iter().any(|start| data.starts_with(start))
        && data.len() >= LEAST_LEN
        && data.bytes().all(is_base64)
}

/// Whether a picture stands somewhere in a text, as it may in Markdown or a tool's result.
pub(crate) fn has_picture(text: &str) -> bool {
    let goes_on = |at: usize| {
        text.as_bytes()
            .get(at..at + LEAST_LEN)
            .is_some_and(|data| data.iter().copied().all(is_base64))
    };
    // Within other Base64, such as a certificate, the same letters occur by chance.
    let begins = |at: &usize| {
        !text[..*at].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '+' || c == '/')
    };
    let is_there = |start: &&str| {
        memchr::memmem::find_iter(text.as_bytes(), start).filter(begins).any(goes_on)
    };
    STARTS.iter().any(is_there)
}

/// Where the `data:` addresses of pictures in Base64 stand in HTML or Markdown.
pub(super) fn data_addresses(html: &str) -> Vec<Range<usize>> {
    DATA_ADDRESS.find_iter(html.as_bytes()).map(|found| found.range()).collect()
}
