//! Weighs what the rules have found against the evidence of where each text stands.

use std::ops::Range;

use foldhash::HashMap;

use super::evidence::{Cell, Evidence, Zone};
use super::headings::{Sense, Subject};
use super::words::{Likeness, Name, TAGGER};
use super::{Finding, finding};
use crate::kind::Kind;
use crate::text::is_unspaced;

/// In bytes: an avatar belongs to the text that begins this close behind it.
const BESIDE: usize = 8;

/// A cell with its text, and what its heading and names say.
struct Reading<'a> {
    cell: &'a Cell,
    text: &'a str,
    subject: Subject,
    /// The subject is its heading's. A class may as well be that of a caption.
    is_headed: bool,
    /// The findings that overlap it, by their indexes.
    found: Range<usize>,
}

/// The labels that the cells have by their headings and names.
pub(super) fn labelled_cells(evidence: &Evidence) -> Vec<(&str, Range<usize>)> {
    let (headings, names) = senses(evidence);
    let label = |cell: &Cell| headings.get(&cell.heading)?.label.or(names.get(&cell.names)?.label);
    let cells = evidence.cells.iter().filter(|cell| cell.zone != Zone::Interface);
    cells.filter_map(|cell| Some((label(cell)?, cell.range.clone()))).collect()
}

type Senses<'a> = HashMap<usize, Sense<'a>>;

fn senses(evidence: &Evidence) -> (Senses<'_>, Senses<'_>) {
    let (mut headings, mut names) = (Senses::default(), Senses::default());
    let text = |index: usize| evidence.texts.get(index).map_or("", String::as_str);
    for cell in &evidence.cells {
        headings.entry(cell.heading).or_insert_with(|| Sense::of_heading(text(cell.heading)));
        names.entry(cell.names).or_insert_with(|| Sense::of_names(text(cell.names)));
    }
    (headings, names)
}

/// Takes `found`, in order and without overlaps. Drops the guesses that the evidence speaks against,
/// and appends what it speaks for.
pub(super) fn weigh(text: &str, evidence: &Evidence, found: &mut Vec<Finding>) {
    let (headings, names) = senses(evidence);
    let read = |cell| {
        let cell: &Cell = cell;
        let first = found.partition_point(|found| found.end <= cell.range.start);
        let count = found[first..].iter().take_while(|found| found.start < cell.range.end).count();
        let subject = match headings[&cell.heading].subject {
            Subject::Unknown => names[&cell.names].subject,
            subject => subject,
        };
        Some(Reading {
            cell,
            text: text.get(cell.range.clone())?,
            subject,
            is_headed: headings[&cell.heading].subject == subject,
            found: first..first + count,
        })
    };
    let readings: Vec<Reading> = evidence.cells.iter().filter_map(read).collect();

    let mut added = beside_people(&readings);
    let mut series: HashMap<u32, Vec<&Reading>> = HashMap::default();
    for reading in
        readings.iter().filter(|reading| !matches!(reading.cell.zone, Zone::Avatar | Zone::Code))
    {
        series.entry(reading.cell.series).or_default().push(reading);
    }
    for cells in series.values() {
        added.extend(more_people(cells, found));
        added.extend(more_numbers(cells, found));
    }

    let mut is_wrong = vec![false; found.len()];
    for reading in &readings {
        for index in reading.found.clone().filter(|&index| found[index].rule == TAGGER) {
            is_wrong[index] |= reading.speaks_against(&found[index], text);
        }
    }
    let mut is_wrong = is_wrong.into_iter();
    found.retain(|_| is_wrong.next() == Some(false));
    found.extend(added);
}

impl Reading<'_> {
    fn as_person(&self, name: &Name, rule: &'static str) -> Finding {
        let start = self.cell.range.start;
        finding(Kind::PERSON, start + name.range.start..start + name.range.end, 0.8, rule)
    }

    fn speaks_against(&self, guess: &Finding, text: &str) -> bool {
        let Range { start, end } = self.cell.range;
        if guess.start < start || guess.end > end {
            return false;
        }
        let name = Name::read(&text[guess.range()]);
        // "Mark as done" and "Bill now" begin with a verb.
        let is_verb = name.is_also_a_word && guess.start == start && guess.end < end;
        match (self.cell.zone, self.subject) {
            (_, Subject::People | Subject::Parties) => false,
            (_, Subject::Goods) => {
                name.words == 1 || name.has_ordinary_word || !name.has_given_name
            }
            (_, Subject::Things) => is_verb || !name.has_given_name,
            (Zone::Code, _) => name.likeness < Likeness::Likely,
            (Zone::Interface, _) => is_verb || !(name.is_listed || name.words > 1),
            _ => false,
        }
    }
}

/// The names beside an avatar, and those that a `mailto:` link shows.
fn beside_people(readings: &[Reading]) -> Vec<Finding> {
    let mut found = Vec::new();
    for (index, reading) in readings.iter().enumerate() {
        let Range { start, end } = reading.cell.range;
        let is_its_avatar = |other: &Reading| {
            other.cell.zone == Zone::Avatar
                && (start.saturating_sub(BESIDE)..end).contains(&other.cell.range.end)
        };
        let follows_avatar = reading.cell.zone != Zone::Avatar
            && readings[index.saturating_sub(1)..index].iter().any(is_its_avatar);
        if (follows_avatar || reading.cell.zone == Zone::MailLink)
            && !reading.subject.is_of_things()
        {
            let name = Name::read(reading.text);
            let least = if follows_avatar { Likeness::Possible } else { Likeness::Faint };
            if name.likeness >= least && (name.words > 1 || name.has_given_name) {
                found.push(reading.as_person(&name, "name-neighbour"));
            }
        }
    }
    found
}

/// If a series is of people, by its heading or by most of its cells, so is each cell that could be.
fn more_people(cells: &[&Reading], found: &[Finding]) -> Vec<Finding> {
    let is_person = |cell: &Reading| {
        let inside = found[cell.found.clone()].iter().filter(|found| found.kind == Kind::PERSON);
        inside.map(|found| found.range().len()).sum::<usize>() * 3 >= cell.text.len().max(1)
    };
    let people: Vec<_> = cells.iter().filter(|cell| is_person(cell)).collect();
    let are_most = people.len() >= 2 && people.len() * 2 >= cells.len();
    let are_single_words =
        people.iter().filter(|cell| !cell.text.contains(' ')).count() * 2 >= people.len();
    let judge = |cell: &&Reading| {
        let least = match cell.subject {
            Subject::Things | Subject::Goods => return None,
            Subject::People if cell.is_headed && Sense::of_heading(cell.text).says_nothing() => {
                Likeness::Shaped
            }
            _ if are_most => Likeness::Faint,
            // Half a name is found already.
            Subject::People | Subject::Parties if is_person(cell) => Likeness::Faint,
            Subject::People if cell.cell.zone != Zone::Interface => Likeness::Possible,
            Subject::Parties if !people.is_empty() && people.len() * 4 >= cells.len() => {
                Likeness::Possible
            }
            Subject::Parties | Subject::People => Likeness::Likely,
            Subject::Unknown => return None,
        };
        let name = Name::read(cell.text);
        let least = match () {
            _ if cell.cell.zone == Zone::Interface => least.max(Likeness::Possible),
            // A row of a form or a side bar can be taken for headings, and then stands above captions.
            _ if name.words == 1 && !name.is_ever_a_name => least.max(Likeness::Faint),
            _ => least,
        };
        let is_headed = cell.is_headed && cell.subject == Subject::People;
        // Among full names, a single word is mostly a service or a status.
        let fits_in = name.words > 1
            || name.has_given_name
            || are_single_words
            || is_headed
            || cell.text.starts_with(is_unspaced);
        (name.likeness >= least && fits_in).then(|| cell.as_person(&name, "name-column"))
    };
    cells.iter().filter_map(judge).collect()
}

/// A text with 9 for each digit and A for each run of letters.
fn shape_of(text: &str) -> String {
    let class = |c: char| match c {
        '0'..='9' => '9',
        _ if c.is_alphabetic() => 'A',
        _ => c,
    };
    let mut shape: Vec<char> = text.chars().map(class).collect();
    shape.dedup_by(|a, b| (*a, *b) == ('A', 'A'));
    shape.into_iter().collect()
}

/// If most cells of a series are numbers of one kind, so are the others that are written like them.
fn more_numbers(cells: &[&Reading], found: &[Finding]) -> Vec<Finding> {
    let whole = |cell: &&Reading| match &found[cell.found.clone()] {
        [only] if only.range() == cell.cell.range && cell.text.contains(char::is_numeric) => {
            Some(&only.kind)
        }
        _ => None,
    };
    let known: Vec<(&Kind, &str)> =
        cells.iter().filter_map(|cell| Some((whole(cell)?, cell.text))).collect();
    let Some(&(kind, _)) = known.get(known.len() / 2) else { return Vec::new() };
    let alike: Vec<_> = known.iter().filter(|(other, _)| *other == kind).collect();
    if alike.len() < 2 || alike.len() * 2 < cells.len() {
        return Vec::new();
    }
    let shapes: foldhash::HashSet<String> = alike.iter().map(|(_, text)| shape_of(text)).collect();
    let others =
        cells.iter().filter(|cell| whole(cell).is_none() && shapes.contains(&shape_of(cell.text)));
    others.map(|cell| finding(kind.clone(), cell.cell.range.clone(), 0.7, "column")).collect()
}
