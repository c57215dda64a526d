//! Works out, from the start of a CSV text, how it is written and where its headings are.

use std::collections::BTreeMap;
use std::ops::Range;

use super::dialect::{Dialect, Row, RowReader};
use crate::detect::{Column, Key};
use crate::error::{Result, quoting};
use crate::kind::Kind;
use crate::text::{Plain, clipped, fold};

/// In bytes and in rows: how much of the text is looked at.
pub(super) const SAMPLE: usize = 256 * 1024;
pub(super) const SAMPLE_ROWS: usize = 200;
/// No text has the first, which stands for a table of one column.
const DELIMITERS: &[u8] = b"\0,;\t|";
/// These are also common inside a cell, so they need two personal headings to speak for them.
const RARE_DELIMITERS: &[u8] = b": ^~\x01\x1F";

fn is_same_name(heading: &str, name: &str) -> bool {
    fold(Plain::new(heading).as_str()) == fold(name)
}

/// Whether a cell is a number, an address or a placeholder, as few headings are.
fn is_value(cell: &str) -> bool {
    let digits = cell.bytes().filter(u8::is_ascii_digit).count();
    cell.contains('@')
        || cell.starts_with('[')
        || digits > 4
        || (digits > 0 && !cell.contains(char::is_alphabetic))
}

/// What the user says about columns, by their headings.
#[derive(Clone, Default)]
pub(crate) struct ColumnRules(Vec<(String, Column)>);

impl ColumnRules {
    /// Each rule is a kind, or "keep".
    pub(crate) fn new(rules: &BTreeMap<String, String>) -> Result<Self> {
        let read = |(heading, rule): (&String, &String)| {
            if fold(heading).is_empty() {
                return Err(quoting!(InvalidOption, "the rule {rule:?} names no column"));
            }
            let column = match rule.trim() {
                keep if keep.eq_ignore_ascii_case("keep") => Column::Kept,
                kind => Column::Personal(Key::certain(Kind::new(kind)?, None)),
            };
            Ok((heading.clone(), column))
        };
        rules.iter().map(read).collect::<Result<_>>().map(Self)
    }

    /// The columns under these headings.
    pub(crate) fn columns(&self, headings: &[String]) -> Vec<Column> {
        let mut columns = Column::all(headings.iter().map(String::as_str));
        for (name, rule) in &self.0 {
            let is_named = |(heading, _): &(&String, &mut Column)| is_same_name(heading, name);
            for (_, column) in headings.iter().zip(&mut columns).filter(is_named) {
                *column = rule.clone();
            }
        }
        columns
    }

    /// The names of the rules that apply to one of these headings.
    pub(crate) fn used_by(&self, headings: &[String]) -> impl Iterator<Item = &String> {
        let names = self.0.iter().map(|(name, _)| name);
        names.filter(|name| headings.iter().any(|heading| is_same_name(heading, name)))
    }

    /// How many of the headings are personal or named by a rule, and how many more say something.
    pub(super) fn telling(&self, headings: &[String]) -> (usize, usize) {
        let values = headings.iter().filter(|cell| is_value(cell)).count();
        let filled = headings.iter().filter(|cell| !cell.is_empty()).count();
        if filled * 2 < headings.len() {
            return (0, 0);
        }
        let words =
            headings.iter().map(|cell| if is_value(cell) { String::new() } else { cell.clone() });
        let columns = self.columns(&words.collect::<Vec<_>>());
        let sure = columns
            .iter()
            .filter(|column| matches!(column, Column::Personal(_) | Column::Kept))
            .count();
        let hinting = columns
            .iter()
            .filter(|column| matches!(column, Column::Hinted | Column::Mentions(_)))
            .count();
        // Dates and years can be headings too.
        if sure > 0 || hinting > values { (sure, hinting) } else { (0, 0) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Headings {
    None,
    /// In the row with this index.
    InRow(usize),
    /// Each row begins with its own.
    InFirstColumn,
}

pub(super) struct Layout {
    pub dialect: Dialect,
    pub headings: Headings,
    /// How many cells a row has.
    width: usize,
    personal_headings: usize,
    /// How many rows there are from the headings on, how many of them have that width, and how many
    /// cells have a flaw.
    rows: usize,
    fitting_rows: usize,
    flaws: usize,
    quoted_cells: usize,
    /// Most delimiters have no space after them, as they would in a sentence.
    is_tight: bool,
    /// A column repeats its heading, as a log repeats "INFO".
    repeats_heading: bool,
}

/// The number of cells that most of the rows have. Of two as common, the greater.
fn usual_width(rows: &[Vec<String>]) -> usize {
    let count = |width: &usize| (rows.iter().filter(|row| row.len() == *width).count(), *width);
    rows.iter().map(Vec::len).max_by_key(count).unwrap_or(0)
}

/// The row that reads most like headings, with how many of them are personal.
fn heading_row(rows: &[Vec<String>], rules: &ColumnRules) -> Option<(usize, usize)> {
    let mut best = None;
    for (index, row) in rows.iter().enumerate() {
        let below = &rows[index + 1..rows.len().min(index + 12)];
        let width = if below.is_empty() { row.len() } else { usual_width(below) };
        if row.len() * 2 < width {
            continue;
        }
        let (personal, hinting) = rules.telling(row);
        // A word that its own column repeats is a value, as "email" is under "Channel".
        let is_repeated = |other: &Vec<String>| {
            let same = row.iter().zip(other).filter(|(one, other)| one == other && !one.is_empty());
            other != row && same.count() >= (personal + hinting).max(1)
        };
        let score = (2 * personal + hinting, row.len() == width);
        let is_full =
            |row: &Vec<String>| row.len() == width && row.iter().all(|cell| !cell.is_empty());
        let has_values = row.iter().any(|cell| is_value(cell));
        let follows_full_row = width > 1 && rows[..index].iter().any(is_full);
        let is_of_values = match (has_values, follows_full_row) {
            (true, true) => personal < 2,
            (false, false) => false,
            _ => rows[index + 1..].iter().any(is_repeated),
        };
        if score.0 == 0 || is_of_values {
            continue;
        }
        if best.is_none_or(|(_, _, best)| score > best) {
            best = Some((index, personal, score));
        }
        // Below a row that the next ones match, only values follow.
        let is_settled = (personal >= 2 && row.len() == width)
            || (personal == 1
                && width != 2
                && is_full(row)
                && (width > 1 || rows.iter().all(|row| row.len() == 1)));
        if is_settled {
            break;
        }
    }
    best.map(|(index, personal, _)| (index, personal))
}

/// How many personal kinds the first cells of the rows name.
fn kinds_in_first_column(rows: &[Vec<String>], rules: &ColumnRules) -> usize {
    let firsts: Vec<String> =
        rows.iter().filter(|row| row.len() > 1).map(|row| row[0].clone()).collect();
    let mut kinds = Vec::new();
    for (first, column) in firsts.iter().zip(rules.columns(&firsts)) {
        match column {
            Column::Personal(key) if !first.contains(['@', '[']) && !kinds.contains(&key.kind) => {
                kinds.push(key.kind)
            }
            _ => {}
        }
    }
    kinds.len()
}

impl Layout {
    /// Of all dialects, the one in which the text has the best headings and the most even rows.
    pub(super) fn of(text: &str, is_complete: bool, rules: &ColumnRules) -> Self {
        let delimiters = [DELIMITERS, RARE_DELIMITERS].concat();
        Self::best(&delimiters, text, is_complete, rules)
            .expect("the layout of one column, or a wider one, is left")
    }

    /// For a text of no stated format, if it clearly is a table.
    pub(super) fn recognise(text: &str, is_complete: bool, rules: &ColumnRules) -> Option<Self> {
        Self::best(&likely_delimiters(text), text, is_complete, rules).filter(Self::is_convincing)
    }

    fn best(delimiters: &[u8], text: &str, is_complete: bool, rules: &ColumnRules) -> Option<Self> {
        let sample = clipped(text, SAMPLE);
        let is_complete = is_complete && sample.len() == text.len();
        let mut layouts = Vec::new();
        for &delimiter in delimiters {
            for (quote, has_escapes) in [(b'"', false), (b'"', true), (b'\'', false), (b'\'', true)]
            {
                let has = |byte: u8| sample.as_bytes().contains(&byte);
                if (delimiter == 0 || has(delimiter))
                    && (quote == b'"' || has(quote))
                    && (!has_escapes || has(b'\\'))
                {
                    layouts.push(Self::as_dialect(
                        sample,
                        is_complete,
                        Dialect { delimiter, quote, has_escapes },
                        rules,
                    ));
                }
            }
        }
        let is_usual = |layout: &Self| DELIMITERS.contains(&layout.dialect.delimiter);
        let is_settled = layouts
            .iter()
            .any(|layout| is_usual(layout) && layout.width > 1 && layout.personal_headings > 0);
        layouts.retain(|layout| {
            is_usual(layout) || (!is_settled && layout.personal_headings >= 2 && layout.is_even())
        });
        // Read as one column, any table has even rows.
        if layouts.iter().any(|layout| {
            layout.width > 1 && layout.rows >= 3 && layout.is_even() && layout.is_tight
        }) {
            layouts.retain(|layout| layout.width > 1);
        }
        let merit = |layout: &Self| {
            let evenness =
                (100 * layout.fitting_rows.saturating_sub(layout.flaws)) / layout.rows.max(1);
            (
                layout.personal_headings,
                evenness + 50 * usize::from(layout.width > 1),
                layout.width,
                layout.quoted_cells,
            )
        };
        layouts.into_iter().rev().max_by_key(merit)
    }

    fn as_dialect(sample: &str, is_complete: bool, dialect: Dialect, rules: &ColumnRules) -> Self {
        let all: Vec<Row> =
            RowReader::new(dialect).rows(sample, is_complete).take(SAMPLE_ROWS).collect();
        // Excel's first line `sep=;` is no row.
        let is_row = |(_, row): &(usize, &Row)| {
            !row.is_blank() && !sample[row.cells[0].content.start..].starts_with("sep=")
        };
        let (indexes, rows): (Vec<usize>, Vec<&Row>) =
            all.iter().enumerate().filter(is_row).unzip();
        let texts: Vec<Vec<String>> = rows
            .iter()
            .map(|row| row.cells.iter().map(|cell| dialect.text_of(sample, cell)).collect())
            .collect();
        let (found, sideways) = (heading_row(&texts, rules), kinds_in_first_column(&texts, rules));
        let (headings, personal_headings, first) = match found {
            _ if sideways > found.map_or(0, |(_, personal)| personal).max(1) => {
                (Headings::InFirstColumn, sideways, 0)
            }
            Some((index, personal)) => (Headings::InRow(indexes[index]), personal, index),
            None => (Headings::None, 0, 0),
        };
        let width = if let Headings::InRow(_) = headings {
            texts[first].len()
        } else {
            usual_width(&texts)
        };
        let cells = || rows.iter().flat_map(|row| &row.cells);
        let later_cells = || rows.iter().flat_map(|row| &row.cells[1..]);
        let padded =
            later_cells().filter(|cell| sample[cell.whole.clone()].starts_with(' ')).count();
        Self {
            dialect,
            headings,
            width,
            personal_headings,
            rows: texts.len() - first,
            fitting_rows: texts[first..].iter().filter(|row| row.len() == width).count(),
            flaws: rows.iter().map(|row| row.flaws).sum(),
            quoted_cells: cells().filter(|cell| cell.is_quoted).count(),
            repeats_heading: texts
                .iter()
                .skip(first + 1)
                .any(|row| *row != texts[first] && row[0] == texts[first][0] && !row[0].is_empty()),
            is_tight: padded * 2 < later_cells().count(),
        }
    }

    fn is_even(&self) -> bool {
        self.fitting_rows * 10 >= self.rows * 8
    }

    pub(super) fn has_personal_headings(&self) -> bool {
        self.width > 1 && self.personal_headings > 0
    }

    fn is_convincing(&self) -> bool {
        if self.personal_headings == 1 && self.repeats_heading {
            return false;
        }
        let has_headings = self.personal_headings > 0
            && self.rows >= 2
            && (self.is_tight || self.personal_headings > 1);
        let is_regular = self.width >= 3
            && self.rows >= 3
            && self.fitting_rows == self.rows
            && self.is_tight
            && self.flaws == 0;
        self.width > 1 && self.is_even() && (has_headings || is_regular)
    }
}

/// Whether a line has the delimiter with no space after it, and is not in some other format.
fn may_be_row(line: &str, delimiter: u8) -> bool {
    let is_other_format = line.starts_with(['{', '<', '|', '('])
        || line.ends_with(");")
        || line.starts_with("[{")
        || line.starts_with("[\"");
    let is_tight = |at: usize| line.as_bytes().get(at + 1) != Some(&b' ');
    !is_other_format && memchr::memchr_iter(delimiter, line.as_bytes()).any(is_tight)
}

/// The runs of lines in a longer text, such as a prompt, that could be tables.
pub(crate) fn table_stretches(text: &str) -> Vec<Range<usize>> {
    // A table may have a few blank rows, or cells of several lines.
    const MAX_GAP: usize = 3;
    let (mut stretches, mut start, mut gap): (Vec<Range<usize>>, _, _) =
        (Vec::new(), 0, usize::MAX);
    for line in text.split_inclusive('\n') {
        let (range, line) = (start..start + line.len(), line.trim_end_matches(['\r', '\n']));
        start = range.end;
        if !DELIMITERS.iter().any(|&delimiter| may_be_row(line, delimiter)) {
            gap = if line.starts_with(['<', '`']) { usize::MAX } else { gap.saturating_add(1) };
            continue;
        }
        match stretches.last_mut() {
            Some(last) if gap <= MAX_GAP => last.end = range.end,
            _ => stretches.push(range),
        }
        gap = 0;
    }
    stretches
}

/// The delimiters that half of the first lines have. This spares prose, code and logs the search for a layout.
fn likely_delimiters(text: &str) -> Vec<u8> {
    let text = clipped(text, SAMPLE).trim_start_matches('\u{FEFF}').trim_start();
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    let lines: Vec<&str> = text
        .split(line_end)
        .map(|line| line.trim_end_matches('\r'))
        .filter(|line| !line.is_empty())
        .take(60)
        .collect();
    let has_rows = |delimiter: &u8| {
        lines.iter().filter(|line| may_be_row(line, *delimiter)).count()
            >= lines.len().div_ceil(2).max(2)
    };
    let is_markdown =
        lines.iter().any(|line| line.bytes().all(|b| b"|-:> ".contains(&b)) && line.contains("--"));
    DELIMITERS
        .iter()
        .copied()
        .filter(|&delimiter| delimiter != b'|' || !is_markdown)
        .filter(has_rows)
        .collect()
}
