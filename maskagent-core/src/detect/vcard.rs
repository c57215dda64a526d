//! A contact's card, as address books export it: `ADR;TYPE=HOME:;;12 Elm Street;Dayton`.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::{Finding, finding};
use crate::kind::Kind;

static BEGIN: LazyLock<Finder> = LazyLock::new(|| Finder::new("BEGIN:VCARD"));

fn kind_of(property: &str) -> Option<Kind> {
    // A group may come before the name, as in `item1.ADR`, and parameters after it.
    let name = property.split(';').next()?.rsplit('.').next()?;
    Some(match name.to_ascii_uppercase().as_str() {
        "FN" | "N" | "NICKNAME" => Kind::PERSON,
        "BDAY" => Kind::DOB,
        "ADR" | "LABEL" | "GEO" => Kind::ADDRESS,
        "TEL" => Kind::PHONE,
        _ => return None,
    })
}

/// The first line of a card whose end is still to come after `text`.
pub(super) fn open_card(text: &str) -> Option<Range<usize>> {
    let begin = BEGIN.find_iter(text.as_bytes()).last()?;
    let line_end = begin + text[begin..].find('\n')? + 1;
    (!text[line_end..].contains("END:VCARD")).then_some(begin..line_end)
}

pub(super) fn find(text: &str, found: &mut Vec<Finding>) {
    let Some(begin) = BEGIN.find(text.as_bytes()) else { return };
    let offset = |piece: &str| piece.as_ptr().addr() - text.as_ptr().addr();
    let (mut is_in_card, mut kind, mut keywords) = (false, None, Vec::new());
    for line in text[begin..].lines() {
        // A line that begins with a space goes on with the one before.
        let mut value = line;
        if let (false, Some((property, rest))) =
            (line.starts_with([' ', '\t']), line.split_once(':'))
        {
            if rest.trim() == "VCARD" {
                is_in_card = property == "BEGIN";
                keywords.push(offset(rest));
            }
            (kind, value) = (kind_of(property).filter(|_| is_in_card), rest);
        }
        let Some(kind) = &kind else { continue };
        for part in value.split(';').map(str::trim).filter(|part| !part.is_empty()) {
            found.push(finding(
                kind.clone(),
                offset(part)..offset(part) + part.len(),
                0.9,
                "column",
            ));
        }
    }
    found.retain(|found| keywords.binary_search(&found.start).is_err());
}
