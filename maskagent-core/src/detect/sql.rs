//! The rows in SQL, whose columns are named once, before all of them: `(name, dob) VALUES (…), (…)`
//! and PostgreSQL's `COPY people (name, dob) FROM stdin;`.

use std::ops::Range;

use memchr::memmem;

use super::{Column, Finding, finding};
use crate::text::{floor_boundary, run_end};

/// In bytes, for the list of columns.
const MAX_HEADINGS: usize = 4_000;
/// In bytes. A longer row is left to the other rules.
const MAX_ROW: usize = 64 * 1024;
const COPY: &str = "FROM stdin;";

/// A statement up to its first row.
struct Head {
    range: Range<usize>,
    columns: Vec<Column>,
}

impl Head {
    /// Reads the list of columns that stands before `keyword`.
    fn before(text: &str, keyword: Range<usize>) -> Option<Self> {
        let reach = floor_boundary(text, keyword.start.saturating_sub(MAX_HEADINGS));
        let before = text[reach..keyword.start].trim_end().strip_suffix(')')?;
        let open = before.rfind(['(', ')']).filter(|&at| before[at..].starts_with('('))?;
        let names = before[open + 1..].split(',').map(|name| name.trim().trim_matches(['[', ']']));
        Some(Self { range: reach + open..keyword.end, columns: Column::all(names) })
    }

    fn judge(&self, text: &str, row: Vec<Range<usize>>, found: &mut Vec<Finding>) {
        if row.len() != self.columns.len() {
            return;
        }
        for (cell, column) in row.into_iter().zip(&self.columns) {
            let key = column.key_of(&text[cell.clone()]);
            found.extend(key.map(|key| finding(key.kind.clone(), cell, 0.9, "column")));
        }
    }
}

/// Where the quote stands that closes a string. Inside it, one is doubled or follows a backslash.
fn closing_quote(bytes: &[u8], open: usize) -> Option<usize> {
    let mut at = open + 1;
    loop {
        match bytes.get(at..)? {
            [] => return None,
            [b'\\', ..] => at += 2,
            [one, next, ..] if *one == bytes[open] && next == one => at += 2,
            [one, ..] if *one == bytes[open] => return Some(at),
            _ => at += 1,
        }
    }
}

/// The values in the brackets that open at `open`, and where those close. A value is a string
/// without its quotes, or a number. For anything else, such as `?` or `NULL`, the range is empty.
fn row_at(text: &str, open: usize) -> Option<(Vec<Range<usize>>, usize)> {
    let bytes = &text.as_bytes()[..text.len().min(open + MAX_ROW)];
    let (mut row, mut start, mut string) = (Vec::new(), open + 1, None);
    let (mut at, mut depth) = (open + 1, 0);
    loop {
        match *bytes.get(at)? {
            b'\'' | b'"' => {
                let close = closing_quote(bytes, at)?;
                string = string.or(Some(at + 1..close));
                at = close;
            }
            b'(' => depth += 1,
            b')' if depth > 0 => depth -= 1,
            end @ (b',' | b')') if depth == 0 => {
                let first = run_end(bytes, start, usize::MAX, |b| b.is_ascii_whitespace());
                let number = first..run_end(bytes, first, usize::MAX, |b| b.is_ascii_digit());
                row.push(string.take().unwrap_or(number));
                if end == b')' {
                    return Some((row, at + 1));
                }
                start = at + 1;
            }
            _ => {}
        }
        at += 1;
    }
}

/// Reads the rows after `VALUES`. Returns where they end, unless they run to the end of the text.
fn inserted_rows(text: &str, head: &Head, found: &mut Vec<Finding>) -> Option<usize> {
    let skip_space = |at| run_end(text.as_bytes(), at, usize::MAX, |b| b.is_ascii_whitespace());
    let mut at = skip_space(head.range.end);
    if !text[at..].starts_with('(') {
        // A stream keeps the head, and goes on in the middle of some later row.
        let near = crate::text::clipped(&text[at..], MAX_HEADINGS);
        let Some(next) =
            ["),(", "), (", "),\n", "),\r\n"].iter().filter_map(|gap| near.find(gap)).min()
        else {
            return Some(at);
        };
        at = skip_space(at + next + 2);
    }
    while text[at..].starts_with('(') {
        let Some((row, end)) = row_at(text, at) else {
            return (at + MAX_ROW < text.len()).then_some(at + MAX_ROW);
        };
        head.judge(text, row, found);
        at = skip_space(end);
        if text[at..].starts_with(',') {
            at = skip_space(at + 1);
        }
    }
    (at < text.len()).then_some(at)
}

/// The same for the rows after `COPY`, which have tabs between their cells.
fn copied_rows(text: &str, head: &Head, found: &mut Vec<Finding>) -> Option<usize> {
    for line in text[head.range.end..].lines() {
        let offset = |piece: &str| piece.as_ptr().addr() - text.as_ptr().addr();
        if line == "\\." {
            return Some(offset(line));
        }
        head.judge(
            text,
            line.split('\t').map(|cell| offset(cell)..offset(cell) + cell.len()).collect(),
            found,
        );
    }
    None
}

/// The values in the rows of all statements, and the head of one that runs to the end of the text.
pub(super) fn rows(text: &str) -> (Vec<Finding>, Option<Range<usize>>) {
    let mut keywords = Vec::new();
    for keyword in ["VALUES", "values", "Values", COPY] {
        keywords
            .extend(memmem::find_iter(text.as_bytes(), keyword).map(|at| at..at + keyword.len()));
    }
    crate::order::sort(&mut keywords, |keyword| (keyword.start, 0));
    let (mut found, mut done) = (Vec::new(), 0);
    for keyword in keywords {
        let read = if &text[keyword.clone()] == COPY { copied_rows } else { inserted_rows };
        let Some(head) = (keyword.start >= done).then(|| Head::before(text, keyword)).flatten()
        else {
            continue;
        };
        match read(text, &head, &mut found) {
            Some(end) => done = end,
            None => {
                let has_space = text[head.range.end..].starts_with([' ', '\n']);
                return (found, Some(head.range.start..head.range.end + usize::from(has_space)));
            }
        }
    }
    (found, None)
}
