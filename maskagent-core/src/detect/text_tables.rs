//! Finds the tables in plain text: in Markdown, and in text separated by tabs, commas or semicolons.

use std::ops::Range;

use super::evidence::{Cell, Evidence, series_within};
use super::headings::Sense;
use super::label::label_before;
use super::labelled::value_at;
use super::{Column, Finding, Key, finding};
use crate::text::{ByteSet, Positions, is_word};

const MAX_HEADINGS: usize = 2_000;
/// A title and a few notes may come before a file's headings.
const TOP: usize = 400;
/// A table ends after this many lines in a row that are not rows of it.
const MAX_STRAYS: usize = 4;
const SEPARATORS: ByteSet = ByteSet::of(b",;\t|");

#[derive(Default)]
pub(super) struct Tables {
    pub evidence: Evidence,
    /// The cells of personal columns, in the tables that are written as in a CSV or TSV file.
    pub values: Vec<Finding>,
    /// The line of headings of a table that runs to the end of the text.
    pub open: Option<Range<usize>>,
}

/// The cells of a line, without their padding and quotes.
fn cells(text: &str, line: Range<usize>, separator: char) -> Vec<Range<usize>> {
    let mut quoted = false;
    let splits = |c: char| {
        quoted ^= c == '"' && matches!(separator, ',' | ';');
        c == separator && !quoted
    };
    let range = |cell: &str| {
        let cell = cell.trim_matches([' ', '"', '\r', '*', '\u{FEFF}']);
        let start = cell.as_ptr().addr() - text.as_ptr().addr();
        start..start + cell.len()
    };
    text[line].split(splits).map(range).collect()
}

/// Whether the cells of a line are the headings of columns, of which one says what it holds.
fn are_headings(text: &str, cells: &[Range<usize>], separator: char) -> bool {
    let worded = cells
        .iter()
        .map(|cell| &text[cell.clone()])
        .filter(|cell| cell.contains(char::is_alphabetic));
    // A form's row has one label and its field, and a sentence has longer stretches between its commas.
    let is_prose =
        matches!(separator, ',' | ';') && worded.clone().any(|cell| cell.split(' ').count() > 6);
    if worded.count() < 2 || is_prose {
        return false;
    }
    let senses: Vec<Sense> =
        cells.iter().map(|cell| Sense::of_heading(&text[cell.clone()])).collect();
    // In "Name | Ann Keller", the label is for the cell beside it.
    let is_value = |cell: &Range<usize>| {
        text[cell.clone()].contains('@')
            || label_before(text, cell.start)
                .is_some_and(|label| value_at(text, cell.start, &label).is_some())
    };
    let has_values =
        || cells.iter().zip(&senses).any(|(cell, sense)| sense.says_nothing() && is_value(cell));
    let telling = senses.iter().filter(|sense| !sense.says_nothing()).count();
    let has_label = senses.iter().any(|sense| sense.label.is_some());
    (has_label || telling * 3 >= cells.len().max(3)) && !has_values()
}

fn line_end(text: &str, from: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[from..]).map_or(text.len(), |at| from + at)
}

/// Whether the byte at `at` has a word or a quote right after it, unlike a comma in a sentence or a number.
fn leads_word(bytes: &[u8], at: usize) -> bool {
    bytes.get(at + 1).is_some_and(|next| next.is_ascii_alphabetic() || *next == b'"' || *next > 127)
}

/// Whether a line has nothing but words, with a separator between them and no space after it.
fn has_packed_words(line: &str, separator: u8) -> bool {
    let is_plain =
        |c: char| is_word(c) || c == char::from(separator) || " _-.#/()'\"?*".contains(c);
    line.len() < MAX_HEADINGS
        && line.trim_start_matches('\u{FEFF}').chars().all(is_plain)
        && memchr::memchr_iter(separator, line.as_bytes()).any(|at| leads_word(line.as_bytes(), at))
}

/// The next line from `start` on that may have headings, and its separator.
fn next_candidate(
    text: &str,
    separators: &mut Positions,
    mut start: usize,
) -> Option<(Range<usize>, u8)> {
    let (bytes, mut from) = (text.as_bytes(), start);
    loop {
        let at = separators.next_from(from)?;
        // Commas are everywhere in prose. Below a file's top, they count only as a program writes them.
        if matches!(bytes[at], b',' | b';') && at >= TOP && !leads_word(bytes, at) {
            from = at + 1;
            continue;
        }
        let line_break = memchr::memrchr2(b'\n', b'\r', &bytes[start..at]);
        let line = line_break.map_or(start, |end| start + end + 1)..line_end(text, at);
        if let Some(bar) = memchr::memchr2(b'\t', b'|', &bytes[at..line.end]) {
            return Some((line, bytes[at + bar]));
        }
        let is_packed = |line: &str| has_packed_words(line, bytes[at]);
        let follows_row = || text[..line.start].lines().next_back().is_some_and(is_packed);
        if at < TOP || (is_packed(&text[line.clone()]) && !follows_row()) {
            return Some((line, bytes[at]));
        }
        (start, from) = (line.end + 1, line.end + 1);
    }
}

/// Whether a row below an empty line has the headings of another table.
fn starts_another_table(text: &str, line: Range<usize>, row: &[Range<usize>]) -> bool {
    let above = &text[..line.start];
    let follows_empty_line = above.ends_with("\n\n") || above.ends_with("\n\r\n");
    if !follows_empty_line || row.len() < 2 || text[line].contains(|c| matches!(c, '@' | '0'..='9'))
    {
        return false;
    }
    let columns = Column::all(row.iter().map(|cell| &text[cell.clone()]));
    let telling = columns.iter().filter(|column| !matches!(column, Column::Unknown));
    columns.iter().any(Column::is_personal) && telling.count() * 2 > row.len()
}

/// The rows below the headings that have as many cells, from `start` on. Also returns where the
/// last of them ends, and whether more could follow the text.
fn rows_from(
    text: &str,
    start: usize,
    separator: char,
    width: usize,
) -> (Vec<Vec<Range<usize>>>, usize, bool) {
    let (mut rows, mut end, mut next, mut strays) = (Vec::new(), start, start, 0);
    while next < text.len() && strays < MAX_STRAYS {
        let line = next..line_end(text, next);
        let row = cells(text, line.clone(), separator);
        if starts_another_table(text, line.clone(), &row) {
            return (rows, end, false);
        }
        (next, strays) = (line.end + 1, strays + usize::from(!line.is_empty()));
        if row.len() == width {
            rows.push(row);
            (end, strays) = (next, 0);
        }
    }
    (rows, end, strays < MAX_STRAYS)
}

impl Tables {
    pub(super) fn of(text: &str) -> Self {
        let (mut tables, mut start) = (Self::default(), 0);
        let mut separators = Positions::new(text.as_bytes(), &SEPARATORS);
        while let Some((line, separator)) = next_candidate(text, &mut separators, start) {
            start = line.end + 1;
            if line.len() >= MAX_HEADINGS {
                continue;
            }
            let heads = cells(text, line.clone(), separator.into());
            if !are_headings(text, &heads, separator.into()) {
                continue;
            }
            let (rows, end, is_open) = rows_from(text, start, separator.into(), heads.len());
            start = end;
            tables.note_cells(text, &heads, &rows);
            // Code is indented with tabs, and bars are Markdown's, which has a reader of its own.
            let is_as_in_file = separator != b'|'
                && !text[line.clone()].starts_with('\t')
                && has_packed_words(&text[line.clone()], separator);
            if is_as_in_file {
                tables.note_values(text, &heads, &rows);
            }
            if is_open && tables.open.is_none() {
                tables.open = Some(line);
            }
        }
        tables
    }

    fn note_cells(&mut self, text: &str, heads: &[Range<usize>], rows: &[Vec<Range<usize>>]) {
        let column = |head: &Range<usize>| Cell {
            series: series_within(head.start as u32, "column"),
            heading: self.evidence.index_of(&text[head.clone()]),
            ..Cell::default()
        };
        let columns: Vec<Cell> = heads.iter().map(column).collect();
        for (range, column) in rows.iter().flat_map(|row| row.iter().zip(&columns)) {
            if (1..=Evidence::MAX_CELL).contains(&range.len()) {
                self.evidence.cells.push(Cell { range: range.clone(), ..column.clone() });
            }
        }
    }

    fn note_values(&mut self, text: &str, heads: &[Range<usize>], rows: &[Vec<Range<usize>>]) {
        // A log repeats a word such as "INFO" where a table would have its first heading.
        if rows.first().is_none_or(|row| text[row[0].clone()] == text[heads[0].clone()]) {
            return;
        }
        let columns = Column::all(heads.iter().map(|head| &text[head.clone()]));
        for row in rows {
            for (index, (range, column)) in row.iter().zip(&columns).enumerate() {
                let cell = &text[range.clone()];
                let Some(key) = column.key_of(cell) else { continue };
                // A table on its side has labels of other kinds in its first column.
                let is_label = index == 0
                    && Key::alone(cell).is_some_and(|own| own.is_sure() && own.kind != key.kind);
                if !is_label {
                    self.values.push(finding(key.kind.clone(), range.clone(), 0.8, "column"));
                }
            }
        }
    }
}

/// Cuts each finding where it runs from one cell into the next, so that masking keeps the table's shape.
pub(super) fn split_at_cells(text: &str, tables: &Evidence, found: Vec<Finding>) -> Vec<Finding> {
    if tables.cells.is_empty() {
        return found;
    }
    let mut pieces = Vec::with_capacity(found.len());
    for mut rest in found {
        let first = tables.cells.partition_point(|cell| cell.range.end <= rest.start);
        for pair in tables.cells[first..].windows(2) {
            let gap = pair[0].range.end..pair[1].range.start;
            if gap.start >= rest.end || text[gap.clone()].contains(char::is_alphanumeric) {
                break;
            }
            pieces.push(Finding { end: gap.start, ..rest.clone() });
            rest.start = gap.end.min(rest.end);
        }
        pieces.extend((rest.start < rest.end).then_some(rest));
    }
    pieces
}
