//! Finds the tables in plain text: in Markdown, and in text separated by tabs, commas or semicolons.

use std::ops::Range;

use super::Finding;
use super::evidence::{Cell, Evidence, series_within};
use super::headings::Sense;
use super::label::label_before;
use super::labelled::value_at;

const MAX_HEADINGS: usize = 2_000;
/// A title and a few notes may come before a file's headings.
const TOP: usize = 400;
/// A table ends after this many lines in a row that are not rows of it.
const MAX_STRAYS: usize = 4;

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

/// The cells of all tables, and the line of headings of a table that runs to the end of the text.
pub(super) fn tables(text: &str) -> (Evidence, Option<Range<usize>>) {
    let bytes = text.as_bytes();
    let line_end = |from: usize| {
        memchr::memchr2(b'\n', b'\r', &bytes[from..]).map_or(text.len(), |at| from + at)
    };
    let next_separator = |start: usize| {
        // Commas are everywhere in prose, so they count only where a file's headings may be.
        let line = bytes.get(start..)?;
        let near_top = &line[..line.len().min(TOP.saturating_sub(start))];
        let comma = memchr::memchr2(b',', b';', near_top);
        let reach = comma.map_or(line.len(), |comma| line_end(start + comma) - start);
        let bar = memchr::memchr2(b'\t', b'|', &line[..reach]);
        bar.or(comma).map(|at| start + at)
    };
    let (mut evidence, mut open, mut start) = (Evidence::default(), None, 0);
    while let Some(at) = next_separator(start) {
        let line_break = memchr::memrchr2(b'\n', b'\r', &bytes[start..at]);
        let line = line_break.map_or(start, |end| start + end + 1)..line_end(at);
        let separator = char::from(bytes[at]);
        start = line.end + 1;
        let heads =
            if line.len() < MAX_HEADINGS { cells(text, line.clone(), separator) } else { continue };
        if !are_headings(text, &heads, separator) {
            continue;
        }
        let column = |head: &Range<usize>| Cell {
            series: series_within(head.start as u32, "column"),
            heading: evidence.index_of(&text[head.clone()]),
            ..Cell::default()
        };
        let columns: Vec<Cell> = heads.iter().map(column).collect();
        let (mut next, mut strays) = (start, 0);
        while next < text.len() && strays < MAX_STRAYS {
            let end = line_end(next);
            let row = cells(text, next..end, separator);
            (next, strays) = (end + 1, strays + usize::from(end > next));
            if row.len() == heads.len() {
                (start, strays) = (next, 0);
                let row = row
                    .into_iter()
                    .zip(&columns)
                    .filter(|(cell, _)| (1..=Evidence::MAX_CELL).contains(&cell.len()));
                evidence.cells.extend(row.map(|(range, column)| Cell { range, ..column.clone() }));
            }
        }
        if strays < MAX_STRAYS && open.is_none() {
            open = Some(line);
        }
    }
    (evidence, open)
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
