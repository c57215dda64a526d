//! Finds the tables in plain text: in Markdown, and in text separated by tabs, commas or semicolons.

mod heading_line;
mod rows;

use std::ops::Range;

use self::heading_line::{Candidates, TOP, are_headings, has_packed_words, has_short_phrases};
use self::rows::{Row, Shape, Style, row_at};
use super::evidence::{Cell, Evidence, series_within};
use super::{Column, Finding, Key, finding};

#[derive(Default)]
pub(super) struct Tables {
    pub evidence: Evidence,
    /// The cells of personal columns, in the tables that are written as in a CSV or TSV file.
    pub values: Vec<Finding>,
    /// Where the first cells of those tables begin, in order. The heading that ends the line
    /// above is not their label.
    pub first_cells: Vec<usize>,
    /// The line of headings of a table that runs to the end of the text.
    pub open: Option<Range<usize>>,
}

fn style_of(line: &str, separator: u8, columns: &[Column]) -> Style {
    // Code is indented with tabs, and bars are Markdown's, which has a reader of its own.
    if separator == b'|' || line.starts_with('\t') {
        return Style::Loose;
    }
    if has_packed_words(line, separator) {
        return Style::Packed;
    }
    // A sentence has spaces after its commas too, and may well name one personal thing.
    let personal = columns.iter().filter(|column| column.is_personal()).count();
    if personal > 1 && has_short_phrases(line, separator) { Style::Spaced } else { Style::Loose }
}

impl Tables {
    pub(super) fn of(text: &str) -> Self {
        let (mut tables, mut candidates) = (Self::default(), Candidates::of(text));
        while let Some((line, separator)) = candidates.next_line() {
            let (heads, _) = row_at(&text[..line.end], line.start, separator);
            if !are_headings(text, &heads, separator) {
                continue;
            }
            let columns = Column::all(heads.iter().map(|head| &text[head.clone()]));
            let style = style_of(&text[line.clone()], separator, &columns);
            let rows = Shape { separator, width: heads.len(), style }.rows_from(text, line.end + 1);
            candidates.skip_table(rows.end);
            // Two lines of prose have as many commas often enough.
            let may_be_prose =
                style == Style::Loose && matches!(separator, b',' | b';') && line.start >= TOP;
            if !may_be_prose || rows.all.len() > 1 {
                tables.note_cells(text, &heads, &rows.all);
            }
            // A log repeats a word such as "INFO" where a table would have its first heading.
            let repeats_heading = |row: &Row| text[row[0].clone()] == text[heads[0].clone()];
            if style != Style::Loose && !rows.all.first().is_some_and(repeats_heading) {
                tables.note_values(text, &columns, &rows.all);
                let first = rows.all.first().filter(|row| row.len() == heads.len());
                if columns.last().is_some_and(Column::is_personal) {
                    tables.first_cells.extend(first.map(|row| row[0].start));
                }
            }
            if rows.is_open && tables.open.is_none() {
                tables.open = Some(line);
            }
        }
        tables
    }

    fn note_cells(&mut self, text: &str, heads: &Row, rows: &[Row]) {
        let column = |head: &Range<usize>| Cell {
            series: series_within(head.start as u32, "column"),
            heading: self.evidence.index_of(&text[head.clone()]),
            ..Cell::default()
        };
        let columns: Vec<Cell> = heads.iter().map(column).collect();
        let fitting = rows.iter().filter(|row| row.len() == heads.len());
        for (range, column) in fitting.flat_map(|row| row.iter().zip(&columns)) {
            if (1..=Evidence::MAX_CELL).contains(&range.len()) {
                self.evidence.cells.push(Cell { range: range.clone(), ..column.clone() });
            }
        }
    }

    fn note_values(&mut self, text: &str, columns: &[Column], rows: &[Row]) {
        for row in rows {
            for (index, range) in row.iter().enumerate() {
                let cell = &text[range.clone()];
                let Some(key) = Column::key_in_row(columns, row.len(), index, cell) else {
                    continue;
                };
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
