//! The rows in SQL, whose columns are named once, before all of them: `(name, dob) VALUES (…), (…)`
//! and PostgreSQL's `COPY people (name, dob) FROM stdin;`. A dump may name them only in `CREATE TABLE`.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::{Column, Finding, finding};
use crate::text::{Cues, among, clipped, floor_boundary, is_word, run_end};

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

    /// Reads the `CREATE TABLE` at `keyword`. Also returns the table's name.
    fn of_definition(text: &str, keyword: Range<usize>) -> Option<(&str, Self)> {
        let open = keyword.end + clipped(&text[keyword.end..], 200).find('(')?;
        let (mut depth, mut starts, mut end) = (0, vec![open + 1], None);
        for (offset, mark) in clipped(&text[open..], MAX_ROW).match_indices(['(', ')', ',']) {
            match mark {
                "(" => depth += 1,
                "," if depth == 1 => starts.push(open + offset + 1),
                ")" if depth == 1 => {
                    end = Some(open + offset + 1);
                    break;
                }
                ")" => depth -= 1,
                _ => {}
            }
        }
        let names = starts.into_iter().filter_map(|start| text[start..].split_whitespace().next());
        let names = names.filter(|name| {
            !among(name, "primary key unique constraint foreign index check fulltext")
        });
        let columns = Column::all(names.map(|name| name.trim_matches(['[', ']', ',', ')'])));
        Some((table_before(text, open), Self { range: keyword.start..end?, columns }))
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

fn table_before(text: &str, end: usize) -> &str {
    let name = text[..end].trim_end_matches(|c| !is_word(c) && c != ')');
    &name[name.trim_end_matches(|c| is_word(c) || c == '_').len()..]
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
fn inserted_rows(text: &str, start: usize, head: &Head, found: &mut Vec<Finding>) -> Option<usize> {
    let skip_space = |at| run_end(text.as_bytes(), at, usize::MAX, |b| b.is_ascii_whitespace());
    let mut at = skip_space(start);
    if at < text.len() && !text[at..].starts_with('(') {
        // A stream keeps the head, and goes on in the middle of some later row.
        let near = clipped(&text[at..], MAX_HEADINGS);
        let near = near.split(";\n").next().unwrap_or(near);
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
fn copied_rows(text: &str, start: usize, head: &Head, found: &mut Vec<Finding>) -> Option<usize> {
    for line in text[start..].lines() {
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

/// The values in the rows of all statements, and the head that may hold for rows after the text's end.
pub(super) fn rows(text: &str) -> (Vec<Finding>, Option<Range<usize>>) {
    static KEYWORDS: LazyLock<Cues> = LazyLock::new(|| {
        Cues::new(["VALUES", "values", "Values", COPY, "CREATE TABLE", "create table"])
    });
    let (mut found, mut done, mut open) = (Vec::new(), 0, None);
    let mut defined: HashMap<&str, Head> = HashMap::default();
    for keyword in KEYWORDS.find(text).into_iter().map(|cue| cue.start..cue.end) {
        let (word, start) = (&text[keyword.clone()], keyword.end);
        let end = if keyword.start < done {
            continue;
        } else if word.eq_ignore_ascii_case("CREATE TABLE") {
            let Some((table, head)) = Head::of_definition(text, keyword) else { continue };
            // In a stream, this is the head that was kept, and the middle of a row follows it.
            let end = inserted_rows(text, head.range.end, &head, &mut found);
            open = Some(head.range.clone());
            defined.insert(table, head);
            end
        } else if let Some(head) = Head::before(text, keyword.clone()) {
            let read = if word == COPY { copied_rows } else { inserted_rows };
            let end = read(text, start, &head, &mut found);
            let has_space = text[start..].starts_with([' ', '\n']);
            open = end.is_none().then(|| head.range.start..start + usize::from(has_space));
            end
        } else if let Some(head) = defined.get(table_before(text, keyword.start)) {
            open = Some(head.range.clone());
            inserted_rows(text, start, head, &mut found)
        } else {
            continue;
        };
        let Some(end) = end else { break };
        done = end;
    }
    (found, open)
}
