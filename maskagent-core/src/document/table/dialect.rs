//! Finds where the rows and cells of a CSV text stand. Nothing is copied, so that it can be masked in place.

use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use crate::document::flat::Flat;

/// In bytes. A quote that is not closed by then is taken for a stray one.
const MAX_QUOTED: usize = 4 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Dialect {
    pub delimiter: u8,
    pub quote: u8,
    /// A backslash takes away the meaning of the quote or the delimiter after it.
    pub has_escapes: bool,
}

pub(super) struct Cell {
    /// Without its quotes and padding.
    pub content: Range<usize>,
    /// With them.
    pub whole: Range<usize>,
    pub is_quoted: bool,
}

pub(super) struct Row {
    /// An empty line has one empty cell.
    pub cells: Vec<Cell>,
    /// Where the next row begins.
    pub end: usize,
    /// How many of its cells have a quote that does not work in this dialect.
    pub flaws: usize,
}

impl Row {
    pub(super) fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| cell.content.is_empty())
    }
}

fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let start = range.end - text[range.clone()].trim_start().len();
    start..start + text[range].trim().len()
}

impl Dialect {
    /// Whether the byte at `at` takes away the meaning of the next.
    fn escapes_next(self, bytes: &[u8], at: usize, is_quoted: bool) -> bool {
        match bytes[at..] {
            [b'\\', next, ..] if self.has_escapes => {
                [self.quote, self.delimiter, b'\\', b'\n', b'\r'].contains(&next)
            }
            [one, next, ..] => is_quoted && one == self.quote && next == one,
            _ => false,
        }
    }

    /// Where the first byte stands that would end a cell, in quotes or without.
    pub(super) fn first_stop(self, text: &str, is_quoted: bool) -> Option<usize> {
        let stops = if is_quoted { [self.quote; 3] } else { [self.delimiter, b'\n', b'\r'] };
        let (bytes, mut at) = (text.as_bytes(), 0);
        while at < bytes.len() {
            if self.escapes_next(bytes, at, is_quoted) {
                at += 1;
            } else if stops.contains(&bytes[at]) {
                return Some(at);
            }
            at += 1;
        }
        None
    }

    /// Appends what a cell says, without its escapes.
    pub(super) fn write(self, text: &str, cell: &Cell, flat: &mut Flat) {
        let Range { start: mut copied, end } = cell.content;
        let mut at = copied;
        while at < end {
            if self.escapes_next(&text.as_bytes()[..end], at, cell.is_quoted) {
                flat.push(&text[copied..at], text, copied..at);
                flat.push(&text[at + 1..at + 2], text, at..at + 2);
                (copied, at) = (at + 2, at + 1);
            }
            at += 1;
        }
        flat.push(&text[copied..end], text, copied..end);
    }

    pub(super) fn text_of(self, text: &str, cell: &Cell) -> String {
        let raw = &text[cell.content.clone()];
        if !raw.contains([char::from(self.quote), '\\']) {
            return raw.into();
        }
        let mut flat = Flat::default();
        self.write(text, cell, &mut flat);
        flat.text
    }
}

pub(super) struct RowReader {
    pub dialect: Dialect,
    reader: Reader,
}

impl RowReader {
    pub(super) fn new(dialect: Dialect) -> Self {
        let mut builder = ReaderBuilder::new();
        builder
            .delimiter(dialect.delimiter)
            .quote(dialect.quote)
            .escape(dialect.has_escapes.then_some(b'\\'));
        Self { dialect, reader: builder.build() }
    }

    /// The whole rows at the start of `text`. Unless it `is_complete`, more may follow it.
    pub(super) fn rows(&mut self, text: &str, is_complete: bool) -> impl Iterator<Item = Row> {
        self.rows_from(text, 0, is_complete)
    }

    pub(super) fn rows_from(
        &mut self,
        text: &str,
        start: usize,
        is_complete: bool,
    ) -> impl Iterator<Item = Row> {
        let mut start = text.len() - text[start..].trim_start_matches('\u{FEFF}').len();
        std::iter::from_fn(move || {
            let row = (start < text.len()).then(|| self.row_at(text, start, is_complete))??;
            start = row.end;
            Some(row)
        })
    }

    fn row_at(&mut self, text: &str, mut start: usize, is_complete: bool) -> Option<Row> {
        let mut row = Row { cells: Vec::new(), end: 0, flaws: 0 };
        loop {
            let (cell, is_flawed) = self.cell_at(text, start, is_complete)?;
            start = cell.whole.end + 1;
            let ending = &text.as_bytes()[cell.whole.end..];
            row.cells.push(cell);
            row.flaws += usize::from(is_flawed);
            row.end = match ending {
                [] | [b'\r'] if !is_complete => return None,
                [] => text.len(),
                [b'\r', b'\n', ..] => start + 1,
                [b'\r' | b'\n', ..] => start,
                _ => continue,
            };
            return Some(row);
        }
    }

    /// The length of the field at the start of `rest`, if something ends it.
    fn field_len(&mut self, rest: &str) -> Option<usize> {
        self.reader.reset();
        let (mut read, mut content) = (0, [0; 256]);
        while read < rest.len().min(MAX_QUOTED) {
            let (result, taken, _) = self.reader.read_field(&rest.as_bytes()[read..], &mut content);
            read += taken;
            if let ReadFieldResult::Field { .. } = result {
                return Some(read - 1);
            }
        }
        None
    }

    /// A cell whose quotes do not work is read as if it had none, and is flawed. Otherwise a stray
    /// quote would swallow the rows below it.
    fn cell_at(&mut self, text: &str, start: usize, is_complete: bool) -> Option<(Cell, bool)> {
        let Dialect { delimiter, quote, .. } = self.dialect;
        let rest =
            if delimiter == b' ' { &text[start..] } else { text[start..].trim_start_matches(' ') };
        let (open, quote) = (text.len() - rest.len(), char::from(quote));
        if rest.starts_with(quote) {
            let len = match self.field_len(rest) {
                Some(len) => len,
                None if rest.len() >= MAX_QUOTED => 1,
                None if is_complete => rest.len(),
                None => return None,
            };
            let inner = &rest[1..len];
            if let Some(close) = self.dialect.first_stop(inner, true)
                && inner[close + 1..].trim().is_empty()
            {
                let content = trimmed(text, open + 1..open + 1 + close);
                return Some((Cell { content, whole: start..open + len, is_quoted: true }, false));
            }
        }
        let end =
            self.dialect.first_stop(&text[start..], false).map_or(text.len(), |len| start + len);
        let content = trimmed(text, start..end);
        let is_flawed = [quote, '"'].iter().any(|&quote| text[content.clone()].starts_with(quote));
        Some((Cell { content, whole: start..end, is_quoted: false }, is_flawed))
    }
}
