//! A column's heading is the label of every cell below it: in a page's tables, in Markdown, and in
//! text separated by tabs, commas or semicolons.

use std::ops::Range;

use super::label::label_before;
use super::labelled::value_at;
use super::vocabulary::Meaning;

const MAX_HEADINGS: usize = 2_000;
/// A title and a few notes may come before a file's headings.
const TOP: usize = 400;
const MAX_CELL: usize = 200;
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

fn is_label(heading: &str) -> bool {
    let heading = heading.trim_end_matches([':', '.', '#', ' ']);
    heading.len() < 40
        && label_before(heading, heading.len())
            .is_some_and(|label| matches!(label.phrase.meaning, Meaning::Personal(..)))
}

/// For each cell of a line that heads columns, whether it is a label.
fn headings(text: &str, cells: &[Range<usize>]) -> Option<Vec<bool>> {
    let labels: Vec<bool> = cells.iter().map(|cell| is_label(&text[cell.clone()])).collect();
    // In "Name | Ann Keller", the label is for the cell beside it.
    let is_value = |cell: &Range<usize>| {
        text[cell.clone()].contains('@')
            || label_before(text, cell.start)
                .is_some_and(|label| value_at(text, cell.start, &label).is_some())
    };
    let is_heading = cells.len() > 1 && labels.contains(&true);
    (is_heading && !cells.iter().zip(&labels).any(|(cell, &label)| !label && is_value(cell)))
        .then_some(labels)
}

/// Calls `each` with every cell that stands below a label, and that label.
pub(super) fn labelled_cells(text: &str, mut each: impl FnMut(&str, Range<usize>)) {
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
    let mut start = 0;
    while let Some(at) = next_separator(start) {
        let line_break = memchr::memrchr2(b'\n', b'\r', &bytes[start..at]);
        let line = line_break.map_or(start, |end| start + end + 1)..line_end(at);
        let separator = char::from(bytes[at]);
        start = line.end + 1;
        let heads = if line.len() < MAX_HEADINGS { cells(text, line, separator) } else { continue };
        let Some(labels) = headings(text, &heads) else { continue };
        let (mut next, mut strays) = (start, 0);
        while next < text.len() && strays < MAX_STRAYS {
            let end = line_end(next);
            let row = cells(text, next..end, separator);
            (next, strays) = (end + 1, strays + usize::from(end > next));
            if row.len() == heads.len() {
                (start, strays) = (next, 0);
                for (column, cell) in row.into_iter().enumerate() {
                    if labels[column] && (1..=MAX_CELL).contains(&cell.len()) {
                        each(&text[heads[column].clone()], cell);
                    }
                }
            }
        }
    }
}
