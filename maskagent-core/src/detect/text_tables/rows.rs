//! Reads the rows below a line of headings in plain text, and tells where the table ends.

use std::ops::Range;

use crate::detect::Column;
use crate::text::run_end;

/// A table ends after this many lines in a row that are not rows of it.
const MAX_STRAYS: usize = 4;
/// In bytes. A quote that closes further below its line was never meant to open a cell.
const MAX_FURTHER_LINES: usize = 8_000;

/// The cells of a row, without their padding and quotes.
pub(super) type Row = Vec<Range<usize>>;

/// How a table is written.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub separator: u8,
    pub width: usize,
    pub style: Style,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// As in a CSV or TSV file.
    Packed,
    /// The same, with a space after each separator.
    Spaced,
    /// It may as well be code or prose, so its headings only help the rules.
    Loose,
}

#[derive(Default)]
pub(super) struct Rows {
    /// Some may have too few or too many cells.
    pub all: Vec<Row>,
    /// Where the last of them ends.
    pub end: usize,
    /// More could follow the text.
    pub is_open: bool,
}

pub(super) fn line_end(text: &str, from: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[from..]).map_or(text.len(), |at| from + at)
}

/// Where the quotes close that the cell at `start` stands in, if it does.
fn closing_quote(bytes: &[u8], start: usize, separator: u8) -> Option<usize> {
    let after_spaces = |at: usize| run_end(bytes, at, 8, |b| b == b' ');
    let mut at = after_spaces(start);
    if separator == b'|' || bytes.get(at) != Some(&b'"') {
        return None;
    }
    loop {
        at += 1 + memchr::memchr(b'"', &bytes[at + 1..])?;
        match bytes.get(after_spaces(at + 1)) {
            None | Some(b'\n' | b'\r') => return Some(at),
            Some(&next) if next == separator => return Some(at),
            _ if bytes[at - 1] == b'\\' => {}
            _ if bytes[at + 1] == b'"' => at += 1,
            _ => return None,
        }
    }
}

/// The row that begins at `start`, and where it ends. A cell in quotes may run over several lines.
pub(super) fn row_at(text: &str, mut start: usize, separator: u8) -> (Row, usize) {
    let (bytes, mut row) = (text.as_bytes(), Row::new());
    let is_padding = |c: char| " \"\u{FEFF}".contains(c) || (c == '*' && separator == b'|');
    loop {
        let from = closing_quote(bytes, start, separator).unwrap_or(start);
        let length = memchr::memchr3(separator, b'\n', b'\r', &bytes[from..]);
        let end = length.map_or(text.len(), |length| from + length);
        let cell = text[start..end].trim_start_matches(is_padding);
        row.push(end - cell.len()..end - cell.len() + cell.trim_end_matches(is_padding).len());
        if bytes.get(end) != Some(&separator) {
            return (row, end);
        }
        start = end + 1;
    }
}

/// Whether a row has the headings of personal columns, and no values.
fn has_other_headings(text: &str, line: &str, row: &Row) -> bool {
    if row.len() < 2 || line.contains(|c| matches!(c, '@' | '0'..='9')) {
        return false;
    }
    let columns = Column::all(row.iter().map(|cell| &text[cell.clone()]));
    let telling = columns.iter().filter(|column| !matches!(column, Column::Unknown));
    columns.iter().any(Column::is_personal) && telling.count() * 2 > row.len()
}

impl Shape {
    /// The row at `start` and where it ends.
    fn row_at(self, text: &str, start: usize) -> (Row, usize) {
        let first_end = line_end(text, start);
        let (row, end) = row_at(text, start, self.separator);
        if end - first_end <= MAX_FURTHER_LINES {
            return (row, end);
        }
        row_at(&text[..first_end], start, self.separator)
    }

    /// Whether a separator in the line has no space after it, and is not the comma of "1,000".
    fn is_packed(self, line: &str) -> bool {
        let bytes = line.as_bytes();
        let is_in_number = |at: usize| {
            self.separator == b','
                && bytes[..at].last().is_some_and(u8::is_ascii_digit)
                && run_end(bytes, at + 1, 4, |b| b.is_ascii_digit()) == at + 4
        };
        let is_packed =
            |at: usize| bytes.get(at + 1).is_some_and(|&b| b != b' ') && !is_in_number(at);
        memchr::memchr_iter(self.separator, bytes).any(is_packed)
    }

    fn is_sentence(self, line: &str) -> bool {
        let is_long = |cell: &str| cell.split_ascii_whitespace().nth(6).is_some();
        matches!(self.separator, b',' | b';')
            && !self.is_packed(line)
            && (line.ends_with(['.', '!', '?', ':'])
                || line.split(char::from(self.separator)).any(is_long))
    }

    /// Whether a line with the wrong number of cells is written as the table's rows are.
    fn is_written_alike(self, line: &str) -> bool {
        match self.style {
            Style::Packed => self.is_packed(line),
            Style::Spaced => !self.is_sentence(line),
            Style::Loose => false,
        }
    }

    /// The rows from `start` on.
    pub(super) fn rows_from(self, text: &str, start: usize) -> Rows {
        let mut rows = Rows { end: start, ..Rows::default() };
        // These count only if the table goes on below them.
        let mut doubtful = Vec::new();
        let (mut next, mut strays) = (start, 0);
        while next < text.len() && strays < MAX_STRAYS {
            let (row, end) = self.row_at(text, next);
            let (above, line) = (&text[..next], &text[next..end]);
            next = end + 1;
            if line.is_empty() {
                continue;
            }
            let follows_empty_line = above.ends_with("\n\n") || above.ends_with("\n\r\n");
            let fits = row.len() == self.width;
            if (follows_empty_line || !fits) && has_other_headings(text, line, &row) {
                return rows;
            }
            let is_adjacent = strays == 0 && !follows_empty_line;
            let is_row = if fits {
                // Only among packed rows does a sentence show by its spaces that it is none.
                (is_adjacent && self.style != Style::Packed) || !self.is_sentence(line)
            } else {
                is_adjacent && row.len() > 1 && self.is_written_alike(line)
            };
            if is_row {
                rows.all.append(&mut doubtful);
                rows.all.push(row);
                (rows.end, strays) = (next, 0);
            } else {
                strays += 1;
                if row.len() > 1 && !self.is_sentence(line) {
                    doubtful.push(row);
                }
            }
        }
        rows.is_open = strays < MAX_STRAYS;
        rows
    }
}
