//! Finds the option of a list that a value names.

use crate::detect::Purpose;
use crate::kind::Part;
use crate::mask::{Field, Origin, Redactor, Slot, mask_options};
use crate::text::date::month_named;
use crate::text::{fold, places};

/// An option's label and value. A disabled option is `None`.
type Texts<'a> = Option<[&'a str; 2]>;

/// The index of the option that `wanted` names. `part` says what else it may be called: the
/// month "03" is "March", and the state "IL" is "Illinois".
fn choose_option(options: &[Texts], wanted: &str, part: Option<Part>) -> Option<usize> {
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
    // A two-digit year matches any century: "27" is 2027.
    let is_same_year = |a: u32, b: u32| a == b || (a.min(b) < 100 && a % 100 == b % 100);
    let by_part = match (part, &numbers(wanted)[..]) {
        (Some(Part::Month), _) => {
            month(wanted).and_then(|wanted| find(&|text| month(text) == Some(wanted)))
        }
        (Some(Part::Day), &[day]) => find(&|text| numbers(text) == [day]),
        (Some(Part::Year), &[year]) => {
            find(&|text| matches!(numbers(text)[..], [listed] if is_same_year(listed, year)))
        }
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
            let first = options.iter().position(begins)?;
            (!options[first + 1..].iter().any(begins)).then_some(first)
        })
}

/// The index of the option that the model means by `written`. That is the value `whole`, if it is
/// one placeholder and nothing else.
pub(crate) fn option_for(
    field: &Field,
    written: &str,
    whole: Option<Slot>,
    redactor: &mut Redactor,
    origin: Origin,
) -> Option<usize> {
    let (options, purpose) = (field.options.as_ref()?, field.facts.purpose());
    let asked = match purpose {
        Purpose::Personal(_, part) => part,
        Purpose::DatePart(part) => Some(part),
        _ => None,
    };
    let pick = |texts: Vec<[&str; 2]>, wanted: &str, part: Option<Part>| {
        let pairs = options.iter().zip(texts);
        let enabled: Vec<_> =
            pairs.map(|(option, texts)| (!option.disabled).then_some(texts)).collect();
        choose_option(&enabled, wanted, part)
    };
    let labels = options.iter().map(|option| option.label.as_str());
    let labels = mask_options(labels, &purpose, redactor, origin);
    let Some(slot) = whole else {
        // The model's own words are matched against the masked options only. Otherwise it could
        // test guesses against what is hidden.
        let mut values = Vec::new();
        for (option, label) in options.iter().zip(&labels) {
            let is_open = **label == option.label;
            let value = is_open.then(|| redactor.redact_unless_echo(&option.value));
            values.push(value.unwrap_or_default());
        }
        let texts = labels.iter().zip(&values).map(|(label, value)| [label.as_str(), value]);
        return pick(texts.collect(), written, asked);
    };
    if let Some(index) = labels.iter().position(|label| **label == *written) {
        return Some(index);
    }
    let vault = redactor.vault();
    let part = slot.part.or(vault.entry(slot).role);
    // A whole date given to the list of months means its month.
    let narrowed =
        if part.is_none() { vault.value(Slot { part: asked, spelling: 1, ..slot }) } else { None };
    let wanted = narrowed.or_else(|| vault.value(slot))?;
    let texts = options.iter().map(|option| [option.label.as_str(), &option.value]);
    pick(texts.collect(), &wanted, part.or(asked))
}
