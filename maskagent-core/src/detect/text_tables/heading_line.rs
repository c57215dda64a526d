//! Finds the lines in plain text that hold the headings of a table.

use std::ops::Range;

use super::rows::line_end;
use crate::detect::headings::{Sense, words_of};
use crate::detect::is_ordinary;
use crate::detect::label::label_before;
use crate::detect::labelled::value_at;
use crate::text::{ByteSet, Positions, among, is_word};

// These three are in bytes.
const MAX_LINE: usize = 2_000;
/// A title and a few notes may come before a file's headings.
pub(super) const TOP: usize = 400;
/// The first heading of a table with a space after each separator.
const MAX_FIRST_SPACED: usize = 32;
const SEPARATORS: ByteSet = ByteSet::of(b",;\t|");

/// Whether a cell in a line of `width` cells is a value, as in "Name | Ann Keller".
fn is_value(text: &str, cell: Range<usize>, width: usize) -> bool {
    let written = &text[cell.clone()];
    if written.contains('@') {
        return true;
    }
    let label = label_before(text, cell.start);
    let Some(value) = label.and_then(|label| value_at(text, cell.start, &label)) else {
        return false;
    };
    // Nearly any word can be a password, but in "id, password, created_at" it is a column's name.
    let may_be_any_word = among(value.kind.as_str(), "PASSWORD SECRET USERNAME");
    let is_column_name = written.chars().all(|c| c.is_alphabetic() || matches!(c, '_' | ' '))
        && words_of(written).iter().all(|word| word.len() < 3 || is_ordinary(word));
    let is_exported = width > 2 || text[..cell.start].ends_with('"');
    !(may_be_any_word && is_column_name && is_exported)
}

/// Whether the cells of a line are the headings of columns, of which one says what it holds.
pub(super) fn are_headings(text: &str, cells: &[Range<usize>], separator: u8) -> bool {
    let worded = cells
        .iter()
        .map(|cell| &text[cell.clone()])
        .filter(|cell| cell.contains(char::is_alphabetic));
    // A form's row has one label and its field, and a sentence has longer stretches between its commas.
    let is_prose =
        matches!(separator, b',' | b';') && worded.clone().any(|cell| cell.split(' ').count() > 6);
    if worded.count() < 2 || is_prose {
        return false;
    }
    let senses: Vec<Sense> =
        cells.iter().map(|cell| Sense::of_heading(&text[cell.clone()])).collect();
    let is_value = |cell: &Range<usize>| is_value(text, cell.clone(), cells.len());
    let has_values =
        || cells.iter().zip(&senses).any(|(cell, sense)| sense.says_nothing() && is_value(cell));
    let telling = senses.iter().filter(|sense| !sense.says_nothing()).count();
    let has_label = senses.iter().any(|sense| sense.label.is_some());
    (has_label || telling * 3 >= cells.len().max(3)) && !has_values()
}

/// Whether the byte at `at` has a word or a quote right after it, unlike a comma in a sentence or a number.
fn leads_word(bytes: &[u8], at: usize) -> bool {
    bytes.get(at + 1).is_some_and(|next| next.is_ascii_alphabetic() || *next == b'"' || *next > 127)
}

/// Whether the byte at `at` is a separator early in a line of short cells, and has a space after it.
fn begins_spaced_line(bytes: &[u8], at: usize) -> bool {
    let before = &bytes[at.saturating_sub(MAX_FIRST_SPACED)..at];
    if bytes.get(at + 1) != Some(&b' ') {
        return false;
    }
    let line_break = memchr::memrchr2(b'\n', b'\r', before);
    line_break.is_some_and(|end| has_short_cells(&bytes[at - before.len() + end + 1..], bytes[at]))
}

/// Whether the line at the start of `bytes` has a separator, and one to four words in each cell.
fn has_short_cells(bytes: &[u8], separator: u8) -> bool {
    let (mut separators, mut words, mut is_in_word) = (0, 0, false);
    for &byte in bytes.iter().take(MAX_LINE).take_while(|byte| !matches!(byte, b'\n' | b'\r')) {
        let is_of_word = byte != b' ' && byte != separator;
        words += usize::from(is_of_word && !is_in_word);
        is_in_word = is_of_word;
        if words > 4 || (byte == separator && words == 0) {
            return false;
        }
        if byte == separator {
            (separators, words) = (separators + 1, 0);
        }
    }
    separators > 0 && words > 0
}

fn has_only_words(line: &str, separator: u8) -> bool {
    let is_plain =
        |c: char| is_word(c) || c == char::from(separator) || " _-.#/()'\"?*".contains(c);
    line.len() < MAX_LINE && line.trim_start_matches('\u{FEFF}').chars().all(is_plain)
}

/// Whether a line has nothing but words, with a separator between them and no space after it.
pub(super) fn has_packed_words(line: &str, separator: u8) -> bool {
    memchr::memchr_iter(separator, line.as_bytes()).any(|at| leads_word(line.as_bytes(), at))
        && has_only_words(line, separator)
}

/// Whether a line has nothing but a few words before, between and after its separators.
pub(super) fn has_short_phrases(line: &str, separator: u8) -> bool {
    has_short_cells(line.as_bytes(), separator) && has_only_words(line, separator)
}

/// The lines that may have headings.
pub(super) struct Candidates<'a> {
    text: &'a str,
    separators: Positions<'a>,
    /// Where the next line to look at begins.
    start: usize,
    last_table_end: usize,
}

impl<'a> Candidates<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        let separators = Positions::new(text.as_bytes(), &SEPARATORS);
        Self { text, separators, start: 0, last_table_end: 0 }
    }

    pub(super) fn skip_table(&mut self, end: usize) {
        (self.start, self.last_table_end) = (end, end);
    }

    /// The next such line, and its separator.
    pub(super) fn next_line(&mut self) -> Option<(Range<usize>, u8)> {
        let (bytes, mut from) = (self.text.as_bytes(), self.start);
        loop {
            let at = self.separators.next_from(from)?;
            // Commas are everywhere in prose, so most are ruled out by the bytes around them.
            let is_of_prose = matches!(bytes[at], b',' | b';')
                && at >= TOP
                && !leads_word(bytes, at)
                && !begins_spaced_line(bytes, at);
            if is_of_prose {
                from = at + 1;
                continue;
            }
            let line_break = memchr::memrchr2(b'\n', b'\r', &bytes[self.start..at]);
            let start = line_break.map_or(self.start, |end| self.start + end + 1);
            let line = start..line_end(self.text, at);
            (self.start, from) = (line.end + 1, line.end + 1);
            if line.len() >= MAX_LINE {
                continue;
            }
            if let Some(bar) = memchr::memchr2(b'\t', b'|', &bytes[at..line.end]) {
                return Some((line, bytes[at + bar]));
            }
            if at < TOP || self.begins_table(line.clone(), bytes[at]) {
                return Some((line, bytes[at]));
            }
        }
    }

    /// Whether a line has the look of headings, and the lines above it are no rows of the same table.
    fn begins_table(&self, line: Range<usize>, separator: u8) -> bool {
        let mut above = self.text[self.last_table_end..line.start].lines().rev();
        let line = &self.text[line];
        let separators = |line: &str| memchr::memchr_iter(separator, line.as_bytes()).count();
        let is_as_wide = |row: &str| separators(row) == separators(line);
        if has_packed_words(line, separator) {
            let is_row = |row: &str| is_as_wide(row) && has_packed_words(row, separator);
            return !above.next().is_some_and(is_row);
        }
        let is_row = |row: &&str| {
            is_as_wide(row) && !row.ends_with(['.', '?']) && has_short_phrases(row, separator)
        };
        // One short line with a comma, such as a greeting, is no table yet.
        has_short_phrases(line, separator) && above.take(2).filter(is_row).count() < 2
    }
}
