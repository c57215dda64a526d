//! The user in a web server's log, as in `10.0.0.1 - ann [10/Oct/2026:13:55:36 +0000] "GET /"`.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::{Finding, finding};
use crate::kind::Kind;
use crate::text::run_start;

/// The length of `[10/Oct/2026:13:55:36 +0000`.
const TIME: usize = 27;
const MAX_USER: usize = 80;

static TIMES_END: LazyLock<Finder> = LazyLock::new(|| Finder::new("] \""));

pub(super) fn find(text: &str, found: &mut Vec<Finding>) {
    let bytes = text.as_bytes();
    for close in TIMES_END.find_iter(bytes) {
        let Some(end) = close.checked_sub(TIME + 1) else { continue };
        let [b' ', b'[', _, _, b'/', _, _, _, b'/', ..] = bytes[end..] else { continue };
        // A user's name may have spaces in it. The field before it is all but always a dash.
        let line = run_start(bytes, end, MAX_USER, |b| b != b'\n');
        let after_dash = memchr::memmem::rfind(&bytes[line..end], b" - ").map(|at| line + at + 3);
        let start = after_dash.unwrap_or_else(|| run_start(bytes, end, MAX_USER, |b| b > b' '));
        if text.get(start..end).is_some_and(|user| user.contains(char::is_alphanumeric)) {
            found.push(finding(Kind::USERNAME, start..end, 0.85, "log"));
        }
    }
}
