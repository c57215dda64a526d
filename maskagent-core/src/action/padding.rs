//! Keeps a field's limits from measuring a hidden value.
//!
//! A model that may add its own characters to a placeholder can add one more at a time, until a
//! `maxlength`, a `minlength` or a password's rules answer differently. So such a text is judged
//! without a look at the values in it.

use std::ops::Range;

use crate::mask::{Field, Redactor, Span, gaps};
use crate::text::{among, is_word};

/// How many characters a placeholder counts for in a field with a limit. A longer value counts for
/// the next multiple of this.
const ASSUMED_LENGTH: usize = 64;

/// Whether a text is one value, or its parts or several codes in a row with only a separator between
/// them. Such a text has no length for the model to vary.
fn is_unpadded(real: &str, values: &[Span], redactor: &Redactor) -> bool {
    let slots: Vec<_> = values.iter().map(|(_, slot)| *slot).collect();
    let is_distinct = |index: usize| {
        let slot = slots[index];
        !slots[..index].iter().any(|other| other.entry == slot.entry && other.part == slot.part)
    };
    let belong_together = slots.iter().all(|slot| slot.entry == slots[0].entry)
        || slots.iter().all(|slot| redactor.vault().entry(*slot).kind.is_secret());
    let is_separator = |(index, gap): (usize, Range<usize>)| {
        let most = if index == 0 || index == values.len() { 0 } else { 2 };
        gap.len() <= most && !real[gap].contains(is_word)
    };
    belong_together
        && (0..slots.len()).all(is_distinct)
        && gaps(values, real.len()).enumerate().all(is_separator)
}

/// Why a text with placeholders in it cannot go into a field, in words that follow the field's name.
pub(crate) fn objection_to_padding(
    field: &Field,
    written: &str,
    redactor: &Redactor,
) -> Option<&'static str> {
    let (real, values) = redactor.with_values(written);
    if values.is_empty() || is_unpadded(&real, &values, redactor) {
        return None;
    }
    let units = |range: Range<usize>| real[range].encode_utf16().count();
    let padding: usize = gaps(&values, real.len()).map(units).sum();
    let assumed =
        values.iter().map(|(range, _)| units(range.clone()).next_multiple_of(ASSUMED_LENGTH));
    let longest = padding + assumed.sum::<usize>();
    let shortest = padding + values.len();
    let is_parsed = among(&field.facts.r#type, "date month week time datetime-local number range");
    if field.is_password(&field.facts.purpose()) || field.pattern.is_some() || is_parsed {
        Some("takes a placeholder only by itself, with no other text")
    } else if field.max_length.is_some_and(|most| longest > most) {
        Some("may be too short for that: type the placeholder by itself, or less text beside it")
    } else if field.min_length.is_some_and(|least| shortest < least) {
        Some("may need more than that: type the placeholder by itself, or more text beside it")
    } else {
        None
    }
}
