//! Email addresses, read outwards from their `@`.

use super::{Finding, finding};
use crate::kind::Kind;
use crate::text::{among, chars_end, chars_start, is_unspaced, is_word};

/// Endings that make `logo@2x.png` a file. None of them is a top-level domain.
const FILE_ENDINGS: &str = "png jpg jpeg gif svg webp avif ico css js json html";

/// The address around the `@` at `at`.
pub(super) fn around(text: &str, at: usize) -> Option<Finding> {
    let letter = |c: char| is_word(c) && !is_unspaced(c);
    let host_end = chars_end(text, at + 1, 255, |c| letter(c) || c == '.' || c == '-');
    let host = text[at + 1..host_end].split("..").next()?.trim_end_matches(['.', '-']);
    // Drop what cannot be a top-level domain, as in `ann@example.com.2`.
    let host = host.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-');
    let (name, ending) = host.rsplit_once('.')?;
    if name.is_empty() || ending.len() < 2 || among(ending, FILE_ENDINGS) {
        return None;
    }

    let start = chars_start(text, at, 128, |c| letter(c) || "._%+-'".contains(c));
    let local = text[start..at].rsplit("..").next()?.trim_start_matches(['.', '\'', '-', '+', '%']);
    let range = at - local.len()..at + 1 + host.len();
    // `git@host` is the login that everybody shares at a host of repositories.
    (!local.is_empty() && local != "git").then(|| finding(Kind::EMAIL, range, 0.99, "email"))
}
