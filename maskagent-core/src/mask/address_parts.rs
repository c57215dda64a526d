//! Splits a postal address whose pieces are separated by commas or line breaks.

use crate::kind::Part;
use crate::text::{among, places};

const UNIT_WORDS: &str = "apt apartment suite ste unit flat floor fl room rm building bldg";

fn has_digit(text: &str) -> bool {
    text.bytes().any(|b| b.is_ascii_digit())
}

fn is_unit_word(word: &str) -> bool {
    word.starts_with('#') || among(word.trim_end_matches('.'), UNIT_WORDS)
}

/// The words of a line that make a postcode: `62704`, `SW1A 1AA`, `1012 AB`, `114 55`.
fn postcode_in(words: &[&str]) -> Option<std::ops::Range<usize>> {
    let start = words.iter().position(|word| has_digit(word))?;
    let second = words.get(start + 1).is_some_and(|word| {
        let dutch = start == 0
            && words[0].len() == 4
            && word.len() == 2
            && word.bytes().all(|b| b.is_ascii_uppercase());
        has_digit(word) || dutch
    });
    let range = start..start + 1 + usize::from(second);
    (words[range.clone()].concat().len() >= 4).then_some(range)
}

pub(super) fn address_part(address: &str, part: Part) -> Option<String> {
    let mut lines: Vec<&str> =
        address.split([',', '\n']).map(str::trim).filter(|l| !l.is_empty()).collect();
    // "CA" after a city is California, but after a postcode it is Canada.
    let country = match lines[..] {
        [_, .., before, last]
            if places::country(last).is_some()
                && (places::state(last).is_none() || has_digit(before) && lines.len() > 3) =>
        {
            lines.pop()
        }
        _ => None,
    };
    let starts_unit = |line: &str| line.split(' ').next().is_some_and(is_unit_word);
    let mut unit: Vec<String> = Vec::new();
    while let Some(index) = lines.iter().take(3).position(|line| starts_unit(line)) {
        // After the street, "FL 33101" is Florida and not a floor.
        if lines.len() == 1 || (index > 0 && lines[index].starts_with("FL ")) {
            break;
        }
        unit.push(lines.remove(index).to_owned());
    }

    // "12, rue de la Paix" and "Calle Mayor, 12" are one line each.
    let is_number = |line: &str| has_digit(line) && line.len() <= 4;
    let joined = lines.len() > 2 && (is_number(lines[0]) || is_number(lines[1]));
    let (street, rest) = lines.split_at_checked(1 + usize::from(joined))?;
    let mut street = street.join(", ");
    let words: Vec<&str> = street.split(' ').collect();
    if let Some(index) = words.iter().skip(2).position(|word| is_unit_word(word)) {
        unit.push(words[index + 2..].join(" "));
        street = words[..index + 2].join(" ");
    }

    let mut postcode = None;
    let mut places_named: Vec<String> = Vec::new();
    for line in rest.iter().rev() {
        let mut words: Vec<&str> = line.split_whitespace().filter(|&word| word != "-").collect();
        if postcode.is_none()
            && let Some(range) = postcode_in(&words)
        {
            postcode = Some(words.drain(range).collect::<Vec<_>>().join(" "));
        }
        // "Springfield IL"
        if let [_, .., code] = words[..]
            && code.bytes().all(|b| b.is_ascii_uppercase())
            && places::state(code).is_some()
        {
            places_named.extend(words.pop().map(String::from));
        }
        places_named.extend((!words.is_empty()).then(|| words.join(" ")));
    }
    let is_state = |name: &String| places::state(name).is_some() || name.ends_with("shire");
    let has_state = places_named.len() > 1 && is_state(&places_named[0]);
    let state = has_state.then(|| places_named.remove(0));
    let city = (!places_named.is_empty()).then(|| places_named.remove(0));
    // Whatever is left is a district, which goes on the second line.
    unit.extend(places_named.into_iter().rev());
    match part {
        Part::Street => Some(street),
        Part::Unit => Some(unit.join(", ")),
        Part::City => city,
        Part::State => state,
        Part::Postcode => postcode,
        _ => country.map(String::from),
    }
}
