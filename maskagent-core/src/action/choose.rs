//! Finds the option of a list that a value names.

use crate::kind::Part;
use crate::text::date::month_named;
use crate::text::{fold, places};

/// An option's label and value. A disabled option is `None`.
type Texts<'a> = Option<[&'a str; 2]>;

/// The index of the option that `wanted` names. `part` says what else it may be called: the
/// month "03" is "March", and the state "IL" is "Illinois".
pub(crate) fn choose_option(options: &[Texts], wanted: &str, part: Option<Part>) -> Option<usize> {
    // All labels go before any value, since months are often numbered from 0 in the markup.
    let find = |test: &dyn Fn(&str) -> bool| {
        (0..2).find_map(|side| {
            options.iter().position(|option| option.is_some_and(|texts| test(texts[side])))
        })
    };
    let numbers = |text: &str| -> Vec<u32> {
        text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
    };
    let month = |text: &str| month_named(text).or_else(|| numbers(text).first().copied());
    let called = |names: &mut dyn Iterator<Item = &str>| {
        let names: Vec<String> = names.map(fold).collect();
        find(&|text| names.contains(&fold(text)))
    };
    let by_part = match (part, &numbers(wanted)[..]) {
        (Some(Part::Month), _) => {
            month(wanted).and_then(|wanted| find(&|text| month(text) == Some(wanted)))
        }
        (Some(Part::Day), &[day]) => find(&|text| numbers(text) == [day]),
        (Some(Part::Year), &[year]) => find(
            &|text| matches!(numbers(text)[..], [own] if own == year || (own.min(year) < 100 && own % 100 == year % 100)),
        ),
        (Some(Part::Code), &[code]) => find(&|text| numbers(text).first() == Some(&code)),
        (Some(Part::State), _) => places::state(wanted).and_then(|mut names| called(&mut names)),
        (Some(Part::Country), _) => {
            places::country(wanted).and_then(|mut names| called(&mut names))
        }
        _ => None,
    };
    let key = fold(wanted);
    by_part
        .or_else(|| find(&|text| text == wanted))
        .or_else(|| find(&|text| !key.is_empty() && fold(text) == key))
        .or_else(|| {
            // "Visa" for "Visa (credit)", if no other option begins that way.
            let begins = |option: &Texts| {
                key.len() > 2 && option.is_some_and(|o| fold(o[0]).starts_with(&key))
            };
            options
                .iter()
                .position(begins)
                .filter(|&first| !options[first + 1..].iter().any(begins))
        })
}
