//! IPv4 and IPv6 addresses.

use std::net::{Ipv4Addr, Ipv6Addr};

use super::label::follows;
use super::{Finding, finding};
use crate::kind::Kind;
use crate::text::{run_end, run_start};

/// The end of four dotted numbers at `start`, and the address if they are somebody's. A version, a
/// netmask and loopback are not.
pub(super) fn v4_at(text: &str, start: usize) -> Option<(usize, Option<Finding>)> {
    let bytes = text.as_bytes();
    let run = &text[start..run_end(bytes, start, 20, |b| b.is_ascii_digit() || b == b'.')];
    let written = run.trim_end_matches('.');
    let mut octets = written.split('.').map(|octet| octet.parse::<u8>().ok());
    let address = Ipv4Addr::new(octets.next()??, octets.next()??, octets.next()??, octets.next()??);
    let end = start + written.len();
    // As in the end of `1.2.3.4.5`, and in `Chrome/120.0.0.0`.
    let is_inside_version = match bytes[..start] {
        [.., b'0'..=b'9', b'.'] => true,
        [.., b'a'..=b'z', b'/'] => written.ends_with(".0"),
        _ => false,
    };
    let is_version =
        is_inside_version || follows(text, start, "version v release build section chapter");
    let runs_on = octets.next().is_some() || bytes.get(end).is_some_and(u8::is_ascii_alphabetic);
    let is_nobodys = address.is_loopback() || matches!(address.octets()[0], 0 | 255);
    let found = (!is_version && !is_nobodys).then(|| finding(Kind::IP, start..end, 0.9, "ipv4"));
    (!runs_on).then_some((end, found))
}

/// The IPv6 address whose first colon is at `colon`.
pub(super) fn v6_around(text: &str, colon: usize) -> Option<Finding> {
    let bytes = text.as_bytes();
    let end = run_end(bytes, colon, 48, |b| b.is_ascii_hexdigit() || b == b':' || b == b'.');
    if end - colon < 3 || bytes.get(end).is_some_and(u8::is_ascii_alphabetic) {
        return None;
    }
    let start = run_start(bytes, colon, 5, |b| b.is_ascii_alphanumeric());
    let run = text[start..end].trim_end_matches('.');
    let written = if run.ends_with("::") { run } else { run.trim_end_matches(':') };
    let address: Ipv6Addr = written.parse().ok()?;
    // `add::face` is a path in some program.
    let plausible = written.bytes().any(|b| b.is_ascii_digit()) && written.len() >= 6;
    (plausible && !address.is_loopback())
        .then(|| finding(Kind::IP, start..start + written.len(), 0.95, "ipv6"))
}
