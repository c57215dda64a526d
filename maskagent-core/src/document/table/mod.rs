//! CSV and TSV in any dialect. A heading says what its column holds, and no finding crosses a cell.

mod dialect;
mod layout;
mod records;

use std::collections::BTreeSet;

use self::dialect::{Cell, Row, RowReader};
pub(super) use self::layout::{ColumnRules, table_stretches};
use self::layout::{Headings, Layout, SAMPLE, SAMPLE_ROWS};
pub(crate) use self::records::{Record, Records};
use super::flat::Flat;
use super::mixed::read_nested;
use super::pass::Pass;
use crate::detect::{self, Column, Zone, is_filler, is_ordinary, series_within};
use crate::mask::Redactor;
use crate::text::is_word;

/// Reads one table from its start, in as many stretches as it comes in.
pub(super) struct Table {
    reader: RowReader,
    place_of_headings: Headings,
    rules: ColumnRules,
    headings: Vec<String>,
    columns: Vec<Column>,
    rows_read: usize,
    follows_blank_row: bool,
    /// The names of the rules that have found their column.
    pub used_rules: BTreeSet<String>,
}

impl Table {
    /// How much of a text must be there before a table is made of it.
    pub(super) const LEAST_START: usize = SAMPLE;

    /// Whether further rows could no longer change how a short text is read.
    pub(super) fn has_enough_rows(start: &str) -> bool {
        start.lines().filter(|line| !line.trim().is_empty()).nth(SAMPLE_ROWS).is_some()
    }

    /// Where the last whole row ends, if the text has the headings of personal columns.
    pub(super) fn whole_rows(start: &str, rules: &ColumnRules) -> Option<usize> {
        let layout = Some(Layout::of(start, false, rules)).filter(Layout::has_personal_headings)?;
        Some(RowReader::new(layout.dialect).rows(start, false).last().map_or(0, |row| row.end))
    }

    pub(super) fn new(start: &str, is_complete: bool, rules: &ColumnRules) -> Self {
        Self::with_layout(Layout::of(start, is_complete, rules), rules)
    }

    /// For a text of no stated format.
    pub(super) fn recognise(start: &str, is_complete: bool, rules: &ColumnRules) -> Option<Self> {
        Layout::recognise(start, is_complete, rules).map(|layout| Self::with_layout(layout, rules))
    }

    fn with_layout(layout: Layout, rules: &ColumnRules) -> Self {
        Self {
            reader: RowReader::new(layout.dialect),
            place_of_headings: layout.headings,
            rules: rules.clone(),
            headings: Vec::new(),
            columns: Vec::new(),
            rows_read: 0,
            follows_blank_row: false,
            used_rules: BTreeSet::new(),
        }
    }

    /// Hides the cells that a heading gives away, and flattens the rest for the rules. Also returns
    /// where the last whole row of `text` ends.
    pub(super) fn flatten(
        &mut self,
        pass: &mut Pass,
        text: &str,
        start: usize,
        is_complete: bool,
    ) -> (Flat, usize) {
        let rows: Vec<Row> = self.reader.rows_from(text, start, is_complete).collect();
        let mut flat = Flat::default();
        for row in &rows {
            let cells: Vec<String> =
                row.cells.iter().map(|cell| self.reader.dialect.text_of(text, cell)).collect();
            if self.is_heading_row(&cells) {
                self.adopt_headings(cells);
                self.write_headings(text, row, &mut flat);
            } else if self.place_of_headings == Headings::InFirstColumn {
                self.read_labelled_row(pass, text, row, &cells, &mut flat);
            } else if self.columns.is_empty() {
                self.write_as_line(text, row.cells.iter(), &mut flat);
            } else {
                self.read_row(pass, text, row, &cells, &mut flat);
            }
            (self.rows_read, self.follows_blank_row) = (self.rows_read + 1, row.is_blank());
        }
        (flat, if is_complete { text.len() } else { rows.last().map_or(0, |row| row.end) })
    }

    /// Joined files repeat their headings, and a blank row may lead to another table.
    fn is_heading_row(&self, cells: &[String]) -> bool {
        match self.place_of_headings {
            Headings::InRow(index) if self.rows_read <= index => self.rows_read == index,
            Headings::InFirstColumn => false,
            _ if cells.len() > 1 && cells == self.headings => true,
            _ if self.follows_blank_row && cells.len() > 1 => {
                let (personal, hinting) = self.rules.telling(cells);
                let has_values = cells.iter().any(|cell| cell.contains(char::is_numeric));
                !has_values && personal > 0 && (personal + hinting) * 2 > cells.len()
            }
            _ => false,
        }
    }

    fn adopt_headings(&mut self, headings: Vec<String>) {
        self.used_rules.extend(self.rules.used_by(&headings).cloned());
        (self.columns, self.headings) = (self.rules.columns(&headings), headings);
    }

    /// A heading can be a person's name, as in a rota. One of everyday words stays whatever the cells hold.
    fn write_headings(&self, text: &str, row: &Row, flat: &mut Flat) {
        for ((cell, heading), column) in row.cells.iter().zip(&self.headings).zip(&self.columns) {
            let is_plain = !heading.contains(|c: char| c == '@' || c.is_numeric())
                && heading.split(|c| !is_word(c)).all(|word| word.len() < 3 || is_ordinary(word));
            if !is_plain && !matches!(column, Column::Kept) {
                let start = flat.text.len();
                self.reader.dialect.write(text, cell, flat);
                flat.note_cell(
                    start,
                    detect::Cell { zone: Zone::Interface, ..detect::Cell::default() },
                );
                flat.divide();
            }
        }
    }

    /// A row under no headings reads as a line, in which one cell can be the label of the next.
    fn write_as_line<'a>(
        &self,
        text: &str,
        cells: impl Iterator<Item = &'a Cell>,
        flat: &mut Flat,
    ) {
        for (index, cell) in cells.enumerate() {
            let is_in_sentence = text[cell.whole.clone()].starts_with(' ') && !cell.is_quoted;
            flat.say(if index == 0 {
                ""
            } else if is_in_sentence {
                ", "
            } else {
                "\t"
            });
            let start = flat.text.len();
            self.reader.dialect.write(text, cell, flat);
            flat.note_cell(
                start,
                detect::Cell {
                    series: series_within(index as u32, "cell"),
                    ..detect::Cell::default()
                },
            );
        }
        flat.say("\n");
    }

    fn read_labelled_row(
        &mut self,
        pass: &mut Pass,
        text: &str,
        row: &Row,
        cells: &[String],
        flat: &mut Flat,
    ) {
        // The table is about a person, so an ambiguous label such as "Name" is personal.
        self.adopt_headings(vec![cells[0].clone(), "email".into()]);
        let column = &self.columns[0];
        let mut rest = vec![&row.cells[0]];
        for (cell, value) in row.cells.iter().zip(cells).skip(1) {
            let is_hidden = column
                .key_of(value)
                .is_some_and(|key| pass.hide_as(key, value, cell.content.clone()));
            if !is_hidden && !matches!(column, Column::Kept) {
                rest.push(cell);
            }
        }
        self.write_as_line(text, rest.into_iter(), flat);
    }

    fn read_row(&self, pass: &mut Pass, text: &str, row: &Row, cells: &[String], flat: &mut Flat) {
        for (index, (cell, value)) in row.cells.iter().zip(cells).enumerate() {
            let key = Column::key_in_row(&self.columns, cells.len(), index, value);
            let is_kept = cells.len() == self.columns.len()
                && match &self.columns[index] {
                    Column::Kept => true,
                    column => column.is_personal() && is_filler(value),
                };
            if value.is_empty()
                || is_kept
                || key.is_some_and(|key| pass.hide_as(key, value, cell.content.clone()))
            {
                continue;
            }
            if value.starts_with(['{', '[', '<']) {
                let mut document = Flat::default();
                self.reader.dialect.write(text, cell, &mut document);
                read_nested(pass, &document, 0);
            }
            let start = flat.text.len();
            self.reader.dialect.write(text, cell, flat);
            let heading =
                flat.evidence.index_of(self.headings.get(index).map_or("", String::as_str));
            flat.note_cell(
                start,
                detect::Cell {
                    series: series_within(index as u32, "column"),
                    heading,
                    ..detect::Cell::default()
                },
            );
            flat.divide();
        }
    }

    /// Puts the values back into the whole rows of `text`, so that each stays in its cell. Also
    /// returns where those rows end.
    pub(super) fn restore(
        &mut self,
        redactor: &Redactor,
        text: &str,
        is_complete: bool,
    ) -> (String, usize) {
        let dialect = self.reader.dialect;
        let quote = char::from(dialect.quote).to_string();
        // A value that was masked in a table has its escapes already.
        let stays_inside = |value: &str, is_quoted| {
            [false, true].into_iter().any(|has_escapes| {
                dialect::Dialect { has_escapes, ..dialect }.first_stop(value, is_quoted).is_none()
            })
        };
        let (mut restored, mut copied, mut end) = (String::with_capacity(text.len()), 0, 0);
        for row in self.reader.rows(text, is_complete) {
            end = row.end;
            for cell in row.cells {
                let masked = &text[cell.content.clone()];
                let mut real = redactor.restore(masked);
                if real == masked {
                    continue;
                }
                if !stays_inside(&real, cell.is_quoted) {
                    real = redactor.restore_as(masked, |cell, value| {
                        cell.push_str(&value.replace(&quote, &quote.repeat(2)))
                    });
                    if !cell.is_quoted {
                        real = format!("{quote}{real}{quote}");
                    }
                }
                restored.extend([&text[copied..cell.content.start], &real]);
                copied = cell.content.end;
            }
        }
        let end = if is_complete { text.len() } else { end };
        (restored + &text[copied..end], end)
    }
}
