//! Where else a known value shows: whole, in parts, by its last digits, or as a date in another format.

use std::collections::hash_map::Entry::Vacant;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::quality::RandomState;

use super::name_forms::{as_login, inflections, turned_round};
use super::parts::{NameParts, part_of, parts_of};
use crate::detect::{Fit, Plan, Spellings, is_ordinary};
use crate::kind::{Kind, Part};
use crate::text::date::{Date, date_at, month_named};
use crate::text::{ByteSet, Plain, Positions, char_before, floor_boundary, fold, is_word, run_end};

/// Words that announce the last digits of a number.
const ENDING: &str =
    "ending,ends in,ends with,last 4,last four,endet,endung,termin,final,尾号,末尾,下4桁";

/// The year within its century, the month and the day.
pub(super) type Day = (u32, u32, u32);

/// A value, or a part of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Piece {
    pub entry: usize,
    pub part: Option<Part>,
}

#[derive(Clone, Default)]
pub(super) struct KnownValues {
    spellings: Spellings<Piece>,
    dates: HashMap<Day, usize>,
    /// By their hashes, the inflected names that are looked for. Of people who share one, the first has it.
    inflected: HashMap<u64, Piece>,
    hasher: RandomState,
}

/// Whether masking `value` everywhere would hide more than it, or give it away by elimination.
pub(super) fn is_too_common(kind: &Kind, role: Option<Part>, value: &str) -> bool {
    // Most values are settled by their length, and need no folding.
    let may_be_common_at_any_length = match kind.as_str() {
        "EXPIRY" | "CVC" | "PASSWORD" => true,
        "USERNAME" | "VALUE" => value.chars().all(char::is_alphabetic),
        _ => false,
    };
    let is_long = value.bytes().filter(u8::is_ascii_alphanumeric).nth(4).is_some();
    if is_long && !may_be_common_at_any_length {
        return role.is_some_and(Part::is_common);
    }
    let key = fold(value);
    let digits = key.bytes().all(|b| b.is_ascii_digit());
    let is_year = digits && key.len() == 4 && (key.starts_with("19") || key.starts_with("20"));
    let least = match kind.as_str() {
        _ if role.is_some_and(Part::is_common) || is_year => return true,
        "EXPIRY" | "CVC" => return true,
        // Masking the password "password" would blank every caption that says so, and give it away.
        "PASSWORD" if key == "password" => return true,
        "PASSWORD" | "SECRET" | "PIN" | "OTP" | "ACCESS_CODE" => return value.chars().count() < 4,
        "PERSON" => return key.chars().count() < 2,
        "USERNAME" if value.starts_with('@') => return key.len() < 2,
        _ if digits => 5,
        _ => 4,
    };
    // A user called "admin", or "Blue" in a field of unclear purpose.
    let is_word = matches!(kind.as_str(), "USERNAME" | "VALUE")
        && is_ordinary(value)
        && value.chars().all(char::is_alphabetic);
    key.len() < least || is_word
}

/// Whether a text is made of everyday words and short numbers, or is a date.
pub(super) fn are_ordinary(text: &str) -> bool {
    let is_date = date_at(text).is_some_and(|(_, len)| len == text.len());
    let is_plain = |word: &str| {
        word.len() <= 2 || is_ordinary(word) || (word.len() <= 4 && word.parse::<u32>().is_ok())
    };
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    is_date || (digits < 7 && text.split(|c| !is_word(c)).all(is_plain))
}

/// The other ways in which `value` is written, each with the part that it stands for.
pub(super) fn other_forms(
    kind: &Kind,
    value: &str,
    region: Option<&Plan>,
) -> Vec<(Option<Part>, String)> {
    if *kind == Kind::PERSON {
        let is_telling =
            |&(part, text): &(Part, &str)| text != value && !is_too_common(kind, Some(part), text);
        return NameParts::of(value)
            .iter()
            .filter(is_telling)
            .map(|(part, text)| (Some(part), text.into()))
            .collect();
    }
    let part = |part| part_of(kind, value, part, region);
    let mut forms = Vec::new();
    if *kind == Kind::PHONE
        && let Some(national) = part(Part::National)
        && national.len() >= 7
    {
        if let Some(code) = part(Part::Code) {
            let zeros = code.replace('+', "00");
            for prefix in [code.clone(), format!("{code}0"), zeros] {
                forms.push((None, prefix + &national));
            }
        }
        forms.extend([(None, format!("0{national}")), (None, national)]);
    }
    for &name in parts_of(kind) {
        if !matches!(name, Part::National | Part::Unit)
            && let Some(text) = part(name)
            && text != value
            && (name == Part::Last4 || !is_too_common(kind, Some(name), &text))
        {
            forms.push((Some(name), text));
        }
    }
    // A street is also named without its house number. Only an address has this part.
    let street = part(Part::Street).unwrap_or_default();
    let name = street.trim_matches(|c: char| c.is_ascii_digit() || c == ' ');
    if name != street && name.len() >= 8 {
        forms.push((Some(Part::Street), name.into()));
    }
    forms
}

/// Each full date in a text, with the dates that it may mean.
pub(super) fn dates_in(text: &str) -> Vec<(Range<usize>, Vec<Day>)> {
    let mut digits = Positions::new(text.as_bytes(), const { &ByteSet::within(b'0'..=b'9') });
    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(at) = digits.next_from(from) {
        from = run_end(text.as_bytes(), at, usize::MAX, |b| b.is_ascii_digit());
        let before = &text[floor_boundary(text, at.saturating_sub(16))..at];
        let word_end = before.trim_end_matches([' ', '.', '-']);
        let word = &word_end[word_end.trim_end_matches(is_word).len()..];
        let month = (word.len() > 2 && month_named(word).is_some())
            .then(|| at - before.len() + word_end.len() - word.len());
        for start in month.into_iter().chain([at]) {
            if let Some((date, len)) = date_at(&text[start..]) {
                found.push((start..start + len, readings(date).collect()));
            }
        }
    }
    found
}

impl KnownValues {
    pub(super) fn is_empty(&self) -> bool {
        self.spellings.is_empty()
    }

    pub(super) fn add(&mut self, kind: &Kind, text: &str, piece: Piece) {
        let is_word = kind == &Kind::PERSON && !text.contains(' ');
        let fit = match piece.part {
            _ if *kind == Kind::IP => Fit::Exact,
            None if text.starts_with('@') && fold(text).len() < 4 => Fit::Handle,
            None if *kind == Kind::PERSON && text.contains(',') => Fit::Alone,
            _ if (is_word || piece.part == Some(Part::City)) && is_ordinary(text) => {
                Fit::ProperNoun
            }
            None | Some(Part::Street) if !is_word => Fit::Loose,
            _ => Fit::Words,
        };
        self.spellings.add(text, fit, piece);
        if *kind == Kind::DOB
            && let Some((date, _)) = date_at(Plain::new(text).as_str())
        {
            for date in readings(date) {
                self.dates.entry(date).or_insert(piece.entry);
            }
        }
    }

    /// Adds a person's name with its family name first, and its words in their other cases.
    pub(super) fn add_name_forms(&mut self, name: &str, piece: Piece, is_declared: bool) {
        let parts = NameParts::of(name);
        if let Some(turned) = turned_round(name, &parts) {
            self.spellings.add(
                &turned,
                if turned.contains(',') { Fit::Alone } else { Fit::Loose },
                piece,
            );
        }
        if is_declared && let Some(login) = as_login(&parts) {
            self.spellings.add(&login, Fit::Words, piece);
        }
        for (part, word) in parts.iter() {
            let part = (word != name).then_some(part);
            for form in inflections(word, is_declared) {
                if let Vacant(place) = self.inflected.entry(self.hasher.hash_one(&form)) {
                    let piece = *place.insert(Piece { part, ..piece });
                    self.spellings.add(&form, Fit::ProperNoun, piece);
                }
            }
        }
    }

    /// The part of a name of which `word` is an inflected form.
    pub(super) fn inflected_part(&self, word: &str) -> Option<Piece> {
        self.inflected.get(&self.hasher.hash_one(word.to_lowercase())).copied()
    }

    /// Adds each beginning of a value, which a page may have repeated while it was typed.
    pub(super) fn add_beginnings(&mut self, value: &str, piece: Piece) {
        for (end, _) in value.char_indices().skip(4).take(64) {
            let beginning = &value[..end];
            if beginning.ends_with(is_word) && !are_ordinary(beginning) {
                self.spellings.add(beginning, Fit::Words, piece);
            }
        }
    }

    /// The known values in plain text. They may overlap.
    pub(super) fn find(&self, text: &str) -> Vec<(Range<usize>, Piece)> {
        let mut found = Vec::new();
        self.spellings.find(text, |range, &piece| {
            let counts = piece.part != Some(Part::Last4) || announces_ending(text, range.start);
            found.extend(counts.then_some((range, piece)));
            counts
        });
        if !self.dates.is_empty() {
            for (range, days) in dates_in(text) {
                if let Some(&entry) = days.iter().find_map(|day| self.dates.get(day)) {
                    found.push((range, Piece { entry, part: None }));
                }
            }
        }
        found
    }
}

/// The dates that a written one may mean. The century is left out, as it often is in writing.
fn readings(date: Date) -> impl Iterator<Item = Day> {
    let both = [date].into_iter().chain(date.ambiguous.then(|| date.swapped()));
    both.map(|date| (date.year % 100, date.month, date.day))
}

/// Whether the digits at `at` follow "ending in", a row of dots or a card's brand.
fn announces_ending(text: &str, at: usize) -> bool {
    let before = text[floor_boundary(text, at.saturating_sub(28))..at].to_lowercase();
    let lead = before.trim_end_matches([' ', '-', '(', ')', ':', '\n', '\t']);
    let blanked = char_before(lead, lead.len()).is_some_and(|c| "*•●·∙…#".contains(c));
    let lead_ins = ["xx", "..", " x", "visa", "mastercard", "amex", "card"];
    blanked
        || lead_ins.iter().any(|end| lead.ends_with(end))
        || ENDING.split(',').any(|word| before.contains(word))
}
