//! What a field is meant to hold, and whether it does.
//!
//! A page may write a value in its own way, as `(415) 555-0173` or `1,000.00`. It may also turn it
//! into another value, as `(141) 555-5017`. This file tells the two apart.

use zeroize::Zeroizing;

use super::format::{date_template, fill, forms_for, template_in};
use crate::kind::Kind;
use crate::mask::parts::birth_date;
use crate::mask::{Field, Redactor, Slot};
use crate::text::date::{Date, date_at};
use crate::text::{Plain, among, fold};

/// The orders in which an input mask may want a date, if its page does not say.
const DATE_ORDERS: [&str; 3] = ["DD/MM/YYYY", "MM/DD/YYYY", "YYYY/MM/DD"];
/// A date that only one of those orders can hold.
const PROBE: Date = Date { year: 1999, month: 12, day: 28, ambiguous: false };

#[derive(Clone, Copy, PartialEq, Eq)]
enum Comparison {
    /// A password.
    Exact,
    /// The browser itself parses it, and empties the field if it is not valid.
    Parsed,
    /// Any of its forms, with any separators.
    Phone,
    /// Its letters and digits, with any separators.
    Code,
    Text,
}

#[derive(Clone)]
pub(crate) struct Intent {
    /// The ways to write it, the most likely first. There is at least one.
    pub forms: Zeroizing<Vec<String>>,
    /// Set if it is a whole date.
    pub date: Option<Date>,
    /// The field says in which order it wants a date.
    pub knows_order: bool,
    comparison: Comparison,
}

fn digits_of(text: &str) -> String {
    text.chars().filter(char::is_ascii_digit).collect()
}

fn numbers_in(text: &str) -> Vec<u64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// The value of `1,234.5` if `point` is `.`, or of `1.234,5` if it is `,`.
fn amount(text: &str, point: char) -> Option<f64> {
    let start = text.find(|c: char| c.is_ascii_digit() || c == point)?;
    let number = text[start..].trim_end_matches(|c: char| !c.is_ascii_digit());
    let (whole, fraction) = number.split_once(point).unwrap_or((number, "0"));
    let groups: Vec<&str> = whole.split([',', '.', '\'', ' ', '\u{a0}', '\u{202f}']).collect();
    let is_grouped = groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3);
    let sign = if text[..start].contains(['-', '−']) { "-" } else { "" };
    let is_plain = (groups.len() == 1 || is_grouped) && !number.contains(['e', 'E']);
    if is_plain { format!("{sign}{}.{fraction}", groups.concat()).parse().ok() } else { None }
}

/// Whether two texts are the same amount, or `None` if one of them is no amount.
fn is_same_amount(given: &str, held: &str) -> Option<bool> {
    let is_code = matches!(given.as_bytes(), [b'0', b'0'..=b'9', ..]) || given.len() > 18;
    if is_code || given.contains(char::is_alphabetic) {
        return None;
    }
    let wanted = amount(given, '.').or_else(|| amount(given, ','))?;
    let readings = [amount(held, '.'), amount(held, ',')];
    (readings != [None, None]).then(|| readings.contains(&Some(wanted)))
}

/// The page may change the letter case and add separators. It may drop them only from a code.
fn is_same_text(given: &str, held: &str) -> bool {
    if let Some(is_same) = is_same_amount(given, held) {
        return is_same;
    }
    let is_code =
        given.contains(|c: char| c.is_ascii_digit()) && !given.contains(char::is_lowercase);
    let (wanted, kept) = (given.trim().to_lowercase(), held.to_lowercase());
    let mut remaining = kept.chars();
    let has_all_signs = wanted.chars().all(|sign| remaining.any(|other| other == sign));
    fold(given) == fold(held) && (is_code || has_all_signs)
}

fn is_same_date(date: Date, given: &str, held: &str) -> bool {
    let is_bare = |text: &str| numbers_in(text).len() == 1;
    if is_bare(given) || is_bare(held) {
        return digits_of(given) == digits_of(held);
    }
    // A mask cannot change the order, so a page that does has understood the date.
    let is_clear = date_at(given).is_some_and(|(given, _)| !given.ambiguous);
    numbers_in(given) == numbers_in(held)
        || (is_clear && Intent::reads_as(held, date) == Some(true))
}

impl Intent {
    fn new(field: &Field, forms: Zeroizing<Vec<String>>, date: Option<Date>, kind: &Kind) -> Self {
        let comparison = match kind.as_str() {
            _ if among(&field.facts.r#type, "date month week time datetime-local") => {
                Comparison::Parsed
            }
            "PASSWORD" | "SECRET" => Comparison::Exact,
            "PHONE" => Comparison::Phone,
            "EXPIRY" => Comparison::Code,
            _ if kind.is_guarded() => Comparison::Code,
            _ => Comparison::Text,
        };
        Self { forms, date, knows_order: date_template(field).is_some(), comparison }
    }

    /// For one of the vault's values.
    pub(crate) fn of_value(field: &Field, slot: Slot, redactor: &Redactor) -> Self {
        let value = redactor.vault().value(slot).unwrap_or_default();
        let entry = redactor.vault().entry(slot);
        let is_whole = slot.part.or(entry.role).is_none();
        let date = match &entry.kind {
            kind if *kind == Kind::DOB && is_whole => {
                birth_date(Plain::new(&value).as_str(), redactor.region())
            }
            _ => Self::clear_date(&value),
        };
        let kind = if is_whole { &entry.kind } else { &Kind::VALUE };
        Self::new(field, forms_for(field, slot, &value, redactor), date, kind).in_field_order(field)
    }

    /// For any other text.
    pub(crate) fn of_text(field: &Field, text: &str) -> Self {
        let purpose = field.facts.purpose();
        let takes_date = !field.facts.is_multiline() && !field.is_password(&purpose);
        let date = if takes_date { Self::clear_date(text) } else { None };
        let kind = if field.facts.r#type == "password" { &Kind::PASSWORD } else { &Kind::VALUE };
        Self::new(field, Zeroizing::new(vec![text.into()]), date, kind).in_field_order(field)
    }

    /// The date that a text is and can only be.
    fn clear_date(text: &str) -> Option<Date> {
        let (date, length) = date_at(text.trim())?;
        let has_year = numbers_in(text).contains(&date.year.into());
        (length == text.trim().len() && has_year && !date.ambiguous).then_some(date)
    }

    fn in_field_order(mut self, field: &Field) -> Self {
        if let (Some(date), Some(template)) = (self.date, date_template(field))
            && template.contains("DD")
        {
            self.write_date_as(date, &template);
        }
        self
    }

    /// From now on the date is written in this order only. Another would be wrong even if it went in.
    pub(crate) fn write_date_as(&mut self, date: Date, order: &str) {
        let written = fill(order, date.year, date.month, date.day);
        self.forms = Zeroizing::new(vec![written]);
    }

    /// For each order of a date, a harmless one that is written in it.
    pub(crate) fn date_probes() -> impl Iterator<Item = (&'static str, String)> {
        DATE_ORDERS
            .into_iter()
            .map(|order| (order, fill(order, PROBE.year, PROBE.month, PROBE.day)))
    }

    /// The order that an empty mask shows, as in `dd/mm/yyyy`.
    pub(crate) fn order_shown_by(empty: &str) -> Option<String> {
        template_in(empty).filter(|template| template.contains("DD"))
    }

    pub(crate) fn took_probe(probe: &str, held: &str) -> bool {
        numbers_in(probe) == numbers_in(held)
    }

    /// Whether a text is this date, in either order of day and month. It is `None` if it reads as no date.
    pub(crate) fn reads_as(text: &str, date: Date) -> Option<bool> {
        // A picker may put the day of the week first.
        let (held, _) = date_at(text).or_else(|| date_at(text.split_once(' ')?.1))?;
        let is_it = |held: Date| {
            (held.year % 100, held.month, held.day) == (date.year % 100, date.month, date.day)
        };
        Some(is_it(held) || (held.ambiguous && is_it(held.swapped())))
    }

    /// Whether a field that was `given` one of the forms holds what was meant.
    pub(crate) fn is_met(&self, given: &str, held: &str) -> bool {
        if self.comparison == Comparison::Exact {
            return given == held;
        }
        if given.split_whitespace().eq(held.split_whitespace()) {
            return true;
        }
        if given.trim().is_empty() {
            // An empty mask still shows its pattern, as in `+1 (___) ___-____`.
            return fold(held).is_empty() || held.contains("___");
        }
        let significant = |text: &str| digits_of(text).trim_start_matches('0').to_owned();
        match (self.comparison, self.date) {
            (Comparison::Parsed, _) => {
                !held.is_empty() && digits_of(given).starts_with(&digits_of(held))
            }
            (_, Some(date)) => is_same_date(date, given, held),
            (Comparison::Phone, _) => {
                self.forms.iter().any(|form| significant(form) == significant(held))
            }
            (Comparison::Code, _) => fold(given) == fold(held),
            _ => is_same_text(given, held),
        }
    }

    /// The value's pieces for a row of boxes with these sizes, if it belongs in several. A size of 0 is unknown.
    pub(crate) fn split_over(&self, sizes: &[usize]) -> Option<Zeroizing<Vec<String>>> {
        let first = *sizes.first()?;
        // The order of a date's boxes cannot be told from their sizes.
        if self.date.is_some() || self.forms[0].chars().count() <= first {
            return None;
        }
        let may_end_early = self.comparison == Comparison::Code && first > 2;
        let split =
            |is_exact: bool| self.forms.iter().find_map(|form| split(form, sizes, is_exact));
        split(true).or_else(|| if may_end_early { split(false) } else { None }).map(Zeroizing::new)
    }
}

/// Unless it `is_exact`, the last piece may be shorter than its box.
fn split(form: &str, sizes: &[usize], is_exact: bool) -> Option<Vec<String>> {
    let groups: Vec<&str> =
        form.split(|c: char| !c.is_alphanumeric()).filter(|group| !group.is_empty()).collect();
    let mut rest: Vec<char> = groups.concat().chars().collect();
    if sizes.contains(&0) {
        if sizes.len() >= 4 && rest.len() == sizes.len() {
            return Some(rest.iter().map(char::to_string).collect());
        }
        let is_numeric = rest.iter().all(char::is_ascii_digit);
        let has_its_groups = is_numeric && sizes.len() >= 3 && groups.len() == sizes.len();
        return has_its_groups.then(|| groups.iter().map(|group| group.to_string()).collect());
    }
    let mut pieces: Vec<String> = Vec::new();
    for &size in sizes {
        if rest.is_empty() || (is_exact && rest.len() < size) {
            break;
        }
        pieces.push(rest.drain(..size.min(rest.len())).collect());
    }
    let tears_groups = is_exact && groups.len() == pieces.len() && groups != pieces;
    let leaves_boxes = sizes[0] == 1 && pieces.len() < sizes.len();
    (rest.is_empty() && pieces.len() > 1 && !tears_groups && !leaves_boxes).then_some(pieces)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn intent(text: &str) -> Intent {
        Intent::of_text(&Field::default(), text)
    }

    #[test]
    fn a_page_may_write_a_value_in_its_own_way() {
        for (given, held) in [
            ("1000", "$1,000.00"),
            ("1234.5", "1.234,50 €"),
            ("ab12 3cd", "AB12 3CD"),
            ("4155550173", "(415) 555-0173"),
            ("1984-11-23", "11/23/1984"),
            ("", "(___) ___-____"),
        ] {
            assert!(intent(given).is_met(given, held), "{given} as {held}");
        }
    }

    #[test]
    fn another_value_is_not_what_was_meant() {
        for (given, held) in [
            ("12.5", "125"),
            ("-3", "3"),
            ("007", "7"),
            ("Ann Keller", "A"),
            ("a.b@example.com", "ab@example.com"),
            ("1984-11-03", "19/84/1103"),
            ("hello", "hellohello"),
        ] {
            assert!(!intent(given).is_met(given, held), "{given} as {held}");
        }
    }

    #[test]
    fn a_value_is_spread_only_over_boxes_that_it_fits() {
        let pieces =
            |text, sizes: &[usize]| intent(text).split_over(sizes).map(|all| all.join("|"));
        assert_eq!(pieces("219-09-9999", &[3, 2, 4]).as_deref(), Some("219|09|9999"));
        assert_eq!(pieces("4821", &[1, 1, 1, 1]).as_deref(), Some("4|8|2|1"));
        assert_eq!(pieces("482", &[1, 1, 1, 1]), None);
        assert_eq!(pieces("21-909-9999", &[3, 2, 4]), None);
    }
}
