//! Plain text that may be Markdown: a table's rows become cells with tabs between them, and the
//! marks for emphasis and code are left out, so that a label stands right before its value.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::flat::Flat;
use super::pass::Pass;
use crate::detect::Column;
use crate::text::{char_at, char_before, is_word};

/// Marks that open and close a stretch of a line. The longer of two that begin alike comes first.
const MARKS: [&str; 5] = ["**", "__", "`", "*", "_"];
/// How far a mark's partner is looked for, in bytes.
const MAX_MARKED: usize = 400;

/// Where the text inside the marks at `at` ends, and the mark, if a marked stretch begins there.
/// A mark inside a word, as in `first_name` or a password, is ordinary text.
fn marked_at(text: &str, at: usize, end: usize) -> Option<(usize, &'static str)> {
    let mark = MARKS.into_iter().find(|mark| text[at..end].starts_with(mark))?;
    let is_outside = |c: Option<char>| c.is_none_or(|c| !is_word(c) && !"*_`".contains(c));
    let inner = at + mark.len();
    let reach = crate::text::floor_boundary(text, end.min(inner + MAX_MARKED));
    let close = inner + text[inner..reach].find(mark)?;
    let is_pair = close > inner
        && is_outside(char_before(text, at))
        && is_outside(char_at(text, close + mark.len()))
        && text[inner..close].trim().len() == close - inner;
    is_pair.then_some((close, mark))
}

fn write_inline(flat: &mut Flat, text: &str, range: Range<usize>) {
    let mut copied = range.start;
    for offset in memchr::memchr3_iter(b'*', b'_', b'`', text[range.clone()].as_bytes()) {
        let at = range.start + offset;
        if at < copied {
            continue;
        }
        let Some((close, mark)) = marked_at(text, at, range.end) else { continue };
        for piece in [copied..at, at + mark.len()..close] {
            flat.push(&text[piece.clone()], text, piece);
        }
        copied = close + mark.len();
    }
    flat.push(&text[copied..range.end], text, copied..range.end);
}

/// The cells of a table's rows, without their padding. The first row has the headings.
type Rows = Vec<Vec<Range<usize>>>;

fn tables(text: &str) -> Vec<Rows> {
    let mut tables: Vec<Rows> = Vec::new();
    if !text.contains('|') {
        return tables;
    }
    let mut row = Vec::new();
    for (event, range) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(Tag::Table(_)) => tables.push(Vec::new()),
            Event::Start(Tag::TableCell) => {
                let start = range.end - text[range.clone()].trim_start().len();
                row.push(start..start + text[range].trim().len());
            }
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                tables.last_mut().into_iter().for_each(|rows| rows.push(std::mem::take(&mut row)));
            }
            _ => {}
        }
    }
    tables
}

/// A cell without the marks around all of it, and for a link its caption.
fn content(text: &str, cell: Range<usize>) -> Range<usize> {
    let caption_len = text[cell.clone()].strip_prefix('[').and_then(|rest| rest.find("]("));
    let cell = caption_len.map_or(cell.clone(), |len| cell.start + 1..cell.start + 1 + len);
    match marked_at(text, cell.start, cell.end) {
        Some((close, mark)) if close + mark.len() == cell.end => cell.start + mark.len()..close,
        _ => cell,
    }
}

/// Writes a table, and notes in `asides` what stands between and after its cells, such as a link's address.
fn write_table(
    pass: &mut Pass,
    flat: &mut Flat,
    text: &str,
    rows: &Rows,
    asides: &mut Vec<Range<usize>>,
) {
    let headings: Vec<String> =
        rows[0].iter().map(|cell| text[content(text, cell.clone())].into()).collect();
    // In `| Name | Ann Keller |`, the first row is a label with its value, like the rows below.
    let labels = Column::all(
        rows[1..].iter().filter_map(|row| Some(&text[content(text, row.first()?.clone())])),
    );
    let is_sideways = headings.len() == 2 && labels.iter().any(Column::is_personal);
    let columns = pass.column_rules.columns(&headings);
    pass.used_rules.extend(pass.column_rules.used_by(&headings).cloned());
    for (number, row) in rows.iter().enumerate() {
        for (index, cell) in row.iter().enumerate() {
            flat.say(if index == 0 { "" } else { "\t" });
            let inner = content(text, cell.clone());
            let column = match number.checked_sub(1) {
                Some(above) if is_sideways => labels.get(above).filter(|_| index == 1),
                Some(_) => columns.get(index),
                None => None,
            };
            let key = column.and_then(|column| column.key_of(&text[inner.clone()]));
            let is_kept = matches!(column, Some(Column::Kept));
            if !is_kept
                && !key.is_some_and(|key| pass.hide_as(key, &text[inner.clone()], inner.clone()))
            {
                write_inline(flat, text, inner.clone());
            }
            asides.push(inner.end..cell.end);
        }
        flat.say("\n");
        // Markdown does not show the cells that a row has too many, but they are in the text.
        asides.extend(row.last().map(|last| last.end..line_end(text, last.end)));
    }
}

fn line_end(text: &str, at: usize) -> usize {
    let is_at_end = text[..at].ends_with('\n');
    if is_at_end { at } else { text[at..].find('\n').map_or(text.len(), |len| at + len) }
}

/// The lines in `taken` are left to another reader.
pub(super) fn flatten(pass: &mut Pass, text: &str, taken: &[Range<usize>]) -> Flat {
    let (mut flat, mut asides, mut copied) = (Flat::default(), Vec::new(), 0);
    let write_lines = |flat: &mut Flat, range: Range<usize>| {
        let mut start = range.start;
        for line in text[range].split_inclusive('\n') {
            let next = taken.partition_point(|range| range.end <= start);
            if taken.get(next).is_none_or(|range| start < range.start) {
                write_inline(flat, text, start..start + line.len());
            }
            start += line.len();
        }
    };
    for rows in tables(text) {
        let mut cells = rows.iter().flatten();
        let (Some(first), Some(last)) = (cells.clone().next(), cells.next_back()) else { continue };
        write_lines(
            &mut flat,
            copied..text[..first.start].trim_end_matches(['|', ' ']).len().max(copied),
        );
        write_table(pass, &mut flat, text, &rows, &mut asides);
        copied = line_end(text, last.end);
    }
    write_lines(&mut flat, copied..text.len());
    for aside in asides.into_iter().filter(|aside| text[aside.clone()].contains(is_word)) {
        flat.divide();
        flat.push(&text[aside.clone()], text, aside);
    }
    flat
}
