//! Registrable domains, by the Public Suffix List. The crate `psl` has the list as code, which is
//! five times as large in wasm. It is the test's reference.

use std::sync::LazyLock;

static RULES: LazyLock<Vec<&str>> =
    LazyLock::new(|| include_str!("suffixes.txt").lines().skip(1).collect());

/// The public suffix of a lower-case ASCII host name with the label before it, if there is one.
pub(super) fn registrable_domain(host: &str) -> Option<&str> {
    let has = |rule: &str| {
        RULES.binary_search_by(|listed| listed.bytes().rev().cmp(rule.bytes().rev())).is_ok()
    };
    let (mut longer, mut name) = (None, host);
    while let Some((_, parent)) = name.split_once('.') {
        if has(&format!("!{name}")) {
            return Some(name);
        } else if has(name) || has(&format!("*.{parent}")) {
            break;
        }
        (longer, name) = (Some(name), parent);
    }
    longer
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_reference_around_every_rule() {
        for rule in RULES.iter().chain(&["localhost", "example"]) {
            let name = rule.trim_start_matches('!').replace('*', "any");
            for host in [format!("a.b.{name}"), format!("b.{name}"), name] {
                assert_eq!(registrable_domain(&host), psl::domain_str(&host), "{host}");
            }
        }
    }
}
