//! Plain text that may be Markdown: a table's rows become cells with tabs between them, and the
//! marks for emphasis and code are left out, so that a label stands right before its value.

use std::ops::Range;

use super::flat::Flat;
use crate::text::{char_at, char_before, is_word};

/// Marks that open and close a stretch of a line. The longer of two that begin alike comes first.
const MARKS: [&str; 5] = ["**", "__", "`", "*", "_"];
/// How far a mark's partner is looked for, in bytes.
const MAX_MARKED: usize = 400;

/// The line of dashes under a table's headings.
fn is_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.bytes().all(|b| b"|-: \t\r\n".contains(&b))
}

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
    for (offset, _) in text[range.clone()].match_indices(['*', '_', '`']) {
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

/// The cells of a row without their padding. A bar after a backslash is part of its cell.
fn cells(text: &str, row: Range<usize>) -> Vec<Range<usize>> {
    let bars = text[row.clone()].match_indices('|').map(|(offset, _)| row.start + offset);
    let bars = bars.filter(|&bar| !text[..bar].ends_with('\\'));
    let (mut cells, mut start) = (Vec::new(), row.start);
    for end in bars.chain([row.end]) {
        let cell = &text[start..end];
        let first = end - cell.trim_start().len();
        // The bars at a row's ends open and close no cell.
        if first < end || (start > row.start && end < row.end) {
            cells.push(first..first + cell.trim().len());
        }
        start = end + 1;
    }
    cells
}

pub(super) fn flatten(text: &str) -> Flat {
    let (mut flat, mut addresses) = (Flat::default(), Vec::new());
    let mut lines = text.split_inclusive('\n').peekable();
    let (mut start, mut in_table) = (0, false);
    while let Some(line) = lines.next() {
        let range = start..start + line.len();
        start = range.end;
        let heads_table = lines.peek().is_some_and(|next| is_rule(next));
        in_table = line.contains('|') && (in_table || heads_table || line.starts_with('|'));
        if !in_table {
            write_inline(&mut flat, text, range);
        } else if !is_rule(line) {
            for (index, cell) in cells(text, range).into_iter().enumerate() {
                flat.say(if index == 0 { "" } else { "\t" });
                let link = text[cell.clone()].strip_prefix('[').and_then(|rest| rest.find("]("));
                let Some(caption_len) = link else {
                    write_inline(&mut flat, text, cell);
                    continue;
                };
                let caption_end = cell.start + 1 + caption_len;
                write_inline(&mut flat, text, cell.start + 1..caption_end);
                addresses.push(caption_end..cell.end);
            }
            flat.say("\n");
        }
    }
    for address in addresses {
        flat.divide();
        flat.push(&text[address.clone()], text, address);
    }
    flat
}
