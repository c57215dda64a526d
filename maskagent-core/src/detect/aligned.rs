//! Tables that are lined up with spaces, as pandas and many commands print them.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::{Column, Finding, finding};
use crate::text::is_word;

/// In bytes.
const MAX_LINE: usize = 600;

static TWO_SPACES: LazyLock<Finder> = LazyLock::new(|| Finder::new("  "));

/// Whether a line has nothing but three or more words, some of them set apart.
fn may_be_headings(line: &str) -> bool {
    line.len() <= MAX_LINE
        && line.chars().all(|c| is_word(c) || " _-.#/()".contains(c))
        && line.split_whitespace().count() >= 3
}

/// The columns, in characters: what stands between the places where all lines have a space.
fn stretches(lines: &[&str]) -> Vec<Range<usize>> {
    let mut is_inked = Vec::new();
    for (place, c) in lines.iter().flat_map(|line| line.chars().enumerate()) {
        is_inked.resize(is_inked.len().max(place + 1), false);
        is_inked[place] |= c != ' ';
    }
    let mut stretches: Vec<Range<usize>> = Vec::new();
    for place in (0..is_inked.len()).filter(|&place| is_inked[place]) {
        match stretches.last_mut() {
            Some(last) if last.end == place => last.end += 1,
            _ => stretches.push(place..place + 1),
        }
    }
    stretches
}

fn cell<'a>(line: &'a str, column: &Range<usize>) -> &'a str {
    let offset = |place: usize| line.char_indices().nth(place).map_or(line.len(), |(at, _)| at);
    line[offset(column.start)..offset(column.end)].trim()
}

/// The same, with the words of a value or a heading joined where their spaces happen to line up.
fn columns_of(lines: &[&str]) -> Vec<Range<usize>> {
    // Such a table is aligned to the right, so a value's first word stands under no heading.
    let is_right_aligned = lines[0].starts_with(' ');
    let mut columns: Vec<Range<usize>> = Vec::new();
    for stretch in stretches(lines) {
        let is_half = |column: &Range<usize>| {
            cell(lines[0], column).is_empty()
                || lines[1..].iter().all(|line| cell(line, column).is_empty())
        };
        match columns.last_mut() {
            Some(last)
                if last.end + 1 == stretch.start
                    && last.start > 0
                    && is_right_aligned
                    && is_half(last) =>
            {
                last.end = stretch.end
            }
            Some(last)
                if last.end + 1 == stretch.start && !is_right_aligned && is_half(&stretch) =>
            {
                last.end = stretch.end
            }
            _ => columns.push(stretch),
        }
    }
    columns
}

/// Also returns the line of headings of a table that runs to the end of the text.
pub(super) fn find(text: &str, found: &mut Vec<Finding>) -> Option<Range<usize>> {
    let (mut done, mut open) = (0, None);
    for gap in TWO_SPACES.find_iter(text.as_bytes()) {
        if gap < done {
            continue;
        }
        let start =
            memchr::memrchr(b'\n', &text.as_bytes()[done..gap]).map_or(done, |end| done + end + 1);
        let mut lines = text[start..].lines();
        let headings = lines.next().unwrap_or_default();
        done = start + headings.len();
        let is_first = start == 0
            || text[..start].lines().next_back().is_none_or(|above| !above.contains("  "));
        if !is_first
            || !may_be_headings(headings)
            || !Column::all(headings.split_whitespace()).iter().any(Column::is_personal)
        {
            continue;
        }
        let is_row = |line: &&str| {
            line.contains("  ") && line.len() <= MAX_LINE || line.len() == headings.len()
        };
        let lines: Vec<&str> = [headings].into_iter().chain(lines.take_while(is_row)).collect();
        let last = lines[lines.len() - 1];
        let end = last.as_ptr().addr() - text.as_ptr().addr() + last.len();
        if text[end..].trim_start().is_empty() {
            open =
                Some(start..start + text[start..].find('\n').map_or(headings.len(), |at| at + 1));
        }
        let places = columns_of(&lines);
        if lines.len() < 2 || places.len() < 3 {
            continue;
        }
        let columns = Column::all(places.iter().map(|place| cell(headings, place)));
        for line in lines[1..].iter().filter(|line| line.contains(is_word)) {
            for (place, column) in places.iter().zip(&columns) {
                let value = cell(line, place);
                let at = value.as_ptr().addr() - text.as_ptr().addr();
                found.extend(
                    column
                        .key_of(value)
                        .map(|key| finding(key.kind.clone(), at..at + value.len(), 0.8, "column")),
                );
            }
        }
    }
    open
}
