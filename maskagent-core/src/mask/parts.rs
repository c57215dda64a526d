//! Splits a whole value into the parts that forms ask for.

use super::address_parts::address_part;
use crate::detect::Plan;
use crate::kind::{Kind, Part};
use crate::text::date::{Date, date_at, expiry_at};
use crate::text::names::{PARTICLES, SUFFIXES, TITLES};
use crate::text::{Plain, WordList, among, is_unspaced};

/// Regions that write the month before the day.
const MONTH_FIRST: &str = "US PH FM GU PR";

/// The parts that a value of this kind may have.
pub(crate) fn parts_of(kind: &Kind) -> &'static [Part] {
    use Part::*;
    match kind.as_str() {
        "PERSON" => &[First, Middle, Last],
        "DOB" => &[Day, Month, Year, Age],
        "EMAIL" => &[Domain],
        "EXPIRY" => &[Month, Year],
        "ADDRESS" => &[Street, Unit, City, State, Postcode, Country],
        "PHONE" => &[Code, National, Last4],
        "PASSWORD" | "SECRET" | "PIN" | "OTP" | "CVC" | "ACCESS_CODE" => &[],
        _ if kind.is_guarded() => &[Last4],
        _ => &[],
    }
}

/// That part of `value`, if it has one.
pub(crate) fn part_of(
    kind: &Kind,
    value: &str,
    part: Part,
    region: Option<&Plan>,
) -> Option<String> {
    if !parts_of(kind).contains(&part) {
        return None;
    }
    let plain = Plain::new(value);
    let value = plain.as_str().trim();
    let found = match (kind.as_str(), part) {
        (_, Part::Last4) => {
            let compact: String = value.chars().filter(char::is_ascii_alphanumeric).collect();
            (compact.len() >= 7).then(|| compact[compact.len() - 4..].to_owned())
        }
        ("PERSON", _) => {
            NameParts::of(value).iter().find(|(it, _)| *it == part).map(|(_, text)| text.into())
        }
        ("ADDRESS", _) => address_part(value, part),
        ("PHONE", _) => phone_part(value, part, region),
        ("EMAIL", _) => value.rsplit_once('@').map(|(_, domain)| domain.to_lowercase()),
        ("DOB", Part::Age) => age(value, region, today()).map(|age| age.to_string()),
        ("DOB", Part::Year) => date_at(value).map(|(date, _)| date.year.to_string()),
        ("DOB", Part::Month) => birth_date(value, region).map(|date| format!("{:02}", date.month)),
        ("DOB", _) => birth_date(value, region).map(|date| format!("{:02}", date.day)),
        (_, Part::Month) => expiry_at(value).map(|(month, ..)| format!("{month:02}")),
        _ => expiry_at(value).map(|(_, year, _)| year.to_string()),
    };
    found.filter(|part| !part.is_empty())
}

/// The date, unless only a region could tell its day from its month and none is set.
pub(crate) fn birth_date(value: &str, region: Option<&Plan>) -> Option<Date> {
    let (date, _) = date_at(value)?;
    match region {
        _ if !date.ambiguous => Some(date),
        Some(plan) if among(plan.region, MONTH_FIRST) => Some(date.swapped()),
        Some(_) => Some(date),
        // Nobody writes the month first with dots.
        None => value.contains('.').then_some(date),
    }
}

/// In UTC.
fn today() -> Date {
    let elapsed = web_time::UNIX_EPOCH.elapsed().unwrap_or_default();
    // It reads "Sun, 06 Nov 1994 08:49:37 GMT".
    let written = httpdate::fmt_http_date(std::time::UNIX_EPOCH + elapsed);
    date_at(&written[5..16]).expect("the clock gives a valid date").0
}

/// Whole years. A date whose day and month could be swapped has an age if both readings agree on it.
fn age(value: &str, region: Option<&Plan>, today: Date) -> Option<u32> {
    let age_of = |born: Date| {
        let awaits_birthday = (today.month, today.day) < (born.month, born.day);
        today.year.checked_sub(born.year + u32::from(awaits_birthday))
    };
    if let Some(born) = birth_date(value, region) {
        return age_of(born);
    }
    let (born, _) = date_at(value)?;
    age_of(born).filter(|&age| Some(age) == age_of(born.swapped()))
}

/// The first, middle and last name of a person. One that the name lacks is empty.
pub(super) struct NameParts {
    pub first: String,
    pub middle: String,
    pub last: String,
}

impl NameParts {
    pub(super) fn of(name: &str) -> Self {
        let plain = Plain::new(name);
        let is_one_of = |word: &str, list: &WordList| list.has(word.trim_matches([',', '.']));
        let all: Vec<&str> = plain.as_str().split_whitespace().collect();
        let mut words = &all[..];
        while words.len() > 1 && is_one_of(words[0], &TITLES) {
            words = &words[1..];
        }
        while words.len() > 2 && is_one_of(words[words.len() - 1], &SUFFIXES) {
            words = &words[..words.len() - 1];
        }
        let family_first =
            words.iter().position(|word| word.ends_with(',')).filter(|&i| i + 1 < words.len());
        match (words, family_first) {
            ([], _) => Self::joined(&[], &[]),
            // Chinese and Korean family names are one character, and Japanese ones mostly two.
            ([whole], _) if whole.chars().all(is_unspaced) => {
                match whole.char_indices().nth(if whole.chars().count() > 3 { 2 } else { 1 }) {
                    Some((split, _)) => Self::joined(&[&whole[split..]], &[&whole[..split]]),
                    None => Self::joined(&[], &[]),
                }
            }
            ([family, given @ ..], _) if family.chars().all(is_unspaced) => {
                Self::joined(given, &[family])
            }
            (_, Some(comma)) => Self::joined(&words[comma + 1..], &words[..=comma]),
            _ => {
                let particle = words.iter().skip(1).position(|word| PARTICLES.has(word));
                let split = particle.map_or(words.len() - 1, |i| i + 1).max(1);
                Self::joined(&words[..split], &words[split..])
            }
        }
    }

    fn joined(given: &[&str], family: &[&str]) -> Self {
        let join = |words: &[&str]| {
            let mut joined = words.join(" ");
            joined.truncate(joined.trim_end_matches(',').len());
            joined
        };
        let (first, middle) = given.split_at(given.len().min(1));
        Self { first: join(first), middle: join(middle), last: join(family) }
    }

    /// Those that the name has.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Part, &str)> {
        let all =
            [(Part::First, &*self.first), (Part::Middle, &self.middle), (Part::Last, &self.last)];
        all.into_iter().filter(|(_, text)| !text.is_empty())
    }
}

fn phone_part(number: &str, part: Part, region: Option<&Plan>) -> Option<String> {
    let number = number.split(['x', 'e', 'X', 'E']).next()?.replace("(0)", "");
    let digits: String = number.chars().filter(char::is_ascii_digit).collect();
    let has_plus = number.trim_start_matches('(').starts_with('+');
    let international = if has_plus { Some(digits.as_str()) } else { digits.strip_prefix("00") };
    let (code, national) = match international {
        Some(digits) => {
            let (plans, len) = Plan::of_number(digits.as_bytes())?;
            (Some(plans[0].code), &digits[len..])
        }
        None => {
            let is_american = digits.len() == 11 && number.starts_with("1-");
            let trunk = region.map_or(if is_american { "1" } else { "0" }, |plan| plan.trunk);
            (region.map(|plan| plan.code), digits.strip_prefix(trunk).unwrap_or(&digits))
        }
    };
    if part == Part::Code { code.map(|code| format!("+{code}")) } else { Some(national.to_owned()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_age_counts_whole_years() {
        let today = Date { year: 2026, month: 6, day: 15, ambiguous: false };
        let ages = ["1984-06-15", "1984-06-16", "03/04/1990", "03/11/1990", "2027-01-01"]
            .map(|born| age(born, None, today));
        assert_eq!(ages, [Some(42), Some(41), Some(36), None, None]);
    }
}
