//! What a table's heading says about every cell of its column.

use super::headings::Sense;
use super::labelled::is_password_like;
use super::{FieldFacts, Key, Purpose, could_be_name};
use crate::kind::Kind;
use crate::text::date::date_at;
use crate::text::{Plain, among, is_word};

/// In bytes. A longer cell is no heading.
const MAX_HEADING: usize = 120;
/// How far a cell may have slipped in a row that is too short.
const MAX_SLIP: usize = 3;

#[derive(Clone)]
pub(crate) enum Column {
    /// Each cell is a value of this kind.
    Personal(Key),
    /// The heading mentions the kind, as "Passport expiry" does. A cell is one if it looks like one.
    Mentions(Key),
    /// The heading names people or things, as "Author" and "Product" do, which helps the rules.
    Hinted,
    Unknown,
    /// The user wants it as it is.
    Kept,
}

/// A heading without what stands in brackets, such as a date's format, and without marks at its ends.
fn bare(heading: &str) -> String {
    let (mut words, mut depth) = (String::new(), 0usize);
    for c in Plain::new(heading).as_str().chars() {
        match c {
            '(' | '[' | '（' => depth += 1,
            ')' | ']' | '）' => depth = depth.saturating_sub(1),
            _ if depth == 0 => words.push(if c.is_whitespace() { ' ' } else { c }),
            _ => {}
        }
    }
    words.trim_matches(|c| !is_word(c)).into()
}

/// Whether a cell stands for "nothing here".
pub(crate) fn is_filler(cell: &str) -> bool {
    cell.len() < 4 && cell.is_ascii() && !cell.contains(char::is_alphanumeric)
        || among(cell, "n/a #n/a null none nan \\N true false")
}

/// Whether a cell has the look of a value of this kind.
fn resembles(kind: &Kind, cell: &str) -> bool {
    let is_date = date_at(cell).is_some_and(|(_, len)| len >= 6);
    let digits = cell.bytes().filter(u8::is_ascii_digit).count();
    let is_amount = cell.replace(',', ".").parse::<f64>().is_ok() && digits < cell.len();
    match kind.as_str() {
        "DOB" => is_date,
        "EMAIL" => cell.contains('@'),
        "PERSON" | "ADDRESS" | "USERNAME" | "EXPIRY" | "CVC" | "IP" => false,
        "PASSWORD" | "SECRET" => !is_date && !cell.contains(' ') && is_password_like(cell),
        _ => digits >= 5 && cell.len() <= 40 && !is_amount && (!is_date || digits == cell.len()),
    }
}

impl Column {
    /// The columns under a row of headings. An ambiguous one, such as "Name", is personal only
    /// beside one that leaves no doubt.
    pub(crate) fn all<'a>(headings: impl Iterator<Item = &'a str>) -> Vec<Self> {
        let headings: Vec<String> = headings
            .map(|heading| if heading.len() <= MAX_HEADING { bare(heading) } else { String::new() })
            .collect();
        let keys: Vec<Option<Key>> = headings.iter().map(|heading| Key::alone(heading)).collect();
        let sure = keys.iter().flatten().filter(|key| key.is_sure());
        let kinds: Vec<Kind> = sure.map(|key| key.kind.clone()).collect();
        headings.iter().zip(keys).map(|(heading, key)| Self::under(heading, key, &kinds)).collect()
    }

    fn under(heading: &str, key: Option<Key>, kinds: &[Kind]) -> Self {
        let sense = Sense::of_heading(heading);
        match key {
            // "Key" heads the numbers of tickets, and "Tokens" a count.
            Some(key) if key.kind == Kind::SECRET && (key.is_weak() || heading.ends_with('s')) => {
                return Self::Mentions(key);
            }
            Some(key) if key.is_weak() && sense.subject.is_of_things() => {}
            Some(key) if key.holds_among(kinds) => return Self::Personal(key),
            _ => {}
        }
        let facts = FieldFacts { label: heading.replace('_', " "), ..FieldFacts::default() };
        match facts.purpose() {
            _ if !sense.says_nothing() && sense.label.is_none() => Self::Hinted,
            Purpose::Personal(kind, part) if !facts.is_guess() => {
                Self::Mentions(Key::certain(kind, part))
            }
            _ if sense.says_nothing() => Self::Unknown,
            _ => Self::Hinted,
        }
    }

    pub(crate) fn is_personal(&self) -> bool {
        matches!(self, Self::Personal(_))
    }

    /// What a cell of this column is as a whole, if the heading settles that.
    pub(crate) fn key_of(&self, cell: &str) -> Option<&Key> {
        match self {
            // A shop calls its order "#1001" by name.
            Self::Personal(key)
                if key.kind == Kind::PERSON
                    && !Plain::new(cell).as_str().contains(char::is_alphabetic) =>
            {
                None
            }
            Self::Personal(key) if !is_filler(cell) => Some(key),
            Self::Mentions(key) if resembles(&key.kind, cell) => Some(key),
            _ => None,
        }
    }

    /// The same for the cell at `index` of a row of `length` cells. If that length is wrong, nothing
    /// says which cell is missing or extra. So each column counts that the cell may have slipped from.
    pub(crate) fn key_in_row<'a>(
        columns: &'a [Self],
        length: usize,
        index: usize,
        cell: &str,
    ) -> Option<&'a Key> {
        let missing = columns.len().saturating_sub(length).min(MAX_SLIP);
        let extra = length.saturating_sub(columns.len());
        let own = columns.get(index).and_then(|column| column.key_of(cell));
        let mut others = columns.iter().take(index + missing + 1).skip(index.saturating_sub(extra));
        own.or_else(|| others.find_map(|column| column.key_of_stray(cell)))
    }

    /// For a cell that may have slipped out of this column.
    fn key_of_stray(&self, cell: &str) -> Option<&Key> {
        let key = self.key_of(cell)?;
        let fits = match key.kind.as_str() {
            "PASSWORD" | "SECRET" | "USERNAME" | "ADDRESS" => true,
            "PERSON" => could_be_name(cell) || cell.chars().all(char::is_alphabetic),
            "EMAIL" => cell.contains('@'),
            _ => cell.contains(char::is_numeric),
        };
        fits.then_some(key)
    }
}
