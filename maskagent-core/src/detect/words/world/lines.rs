//! Finds the lines that are not in English, by their script or by their words.

use std::ops::Range;

use super::super::lexicon::Traits;
use super::super::tokens::{Gap, Shape, Token};
use super::model::Model;
use crate::text::Positions;

/// A line is settled once this many more of its words speak for one side than for the other.
const LEAD: i32 = 3;

/// Whether the English lexicon finds a word strange. Most English lines have none, and cost no more.
fn is_strange(token: &Token, is_in_short_line: bool) -> bool {
    let is_unknown = token.traits == Traits::default() || token.traits.capitals() == 7;
    is_unknown && (token.shape == Shape::Lower || (is_in_short_line && token.shape == Shape::Title))
}

/// Above 0 if a line's words are of another language, and below if they are English.
fn foreignness(line: &[Token], model: &Model) -> i32 {
    if !line.iter().any(|token| is_strange(token, line.len() <= 4)) {
        return -i32::from(line.len() > 4) * LEAD;
    }
    let mut lead = 0;
    for token in line.iter().filter(|token| matches!(token.shape, Shape::Lower | Shape::Title)) {
        lead += model.grades(token.hash).foreignness();
        if lead.abs() == LEAD {
            break;
        }
    }
    lead
}

/// Marks the words of each line that is in another language. A caption or a name by itself shows no
/// language, and goes with the rest of the text.
pub(super) fn mark_foreign(tokens: &mut [Token], model: &Model) {
    let same_line = |_: &Token, next: &Token| next.gap != Gap::Line;
    let leads: Vec<i32> = tokens.chunk_by(same_line).map(|line| foreignness(line, model)).collect();
    let whole = leads.iter().sum::<i32>().signum();
    for (line, lead) in tokens.chunk_by_mut(same_line).zip(leads) {
        if 2 * lead + 3 * whole > 0 {
            line.iter_mut().for_each(|token| token.is_foreign = true);
        }
    }
}

/// The lines that have a marked word, or letters of another script than Latin.
pub(super) fn foreign_lines(text: &str, tokens: &[Token]) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    // These begin the characters of the tagger's scripts, and no Latin letter or punctuation.
    let mut letters = Positions::new(bytes, |b| b.within(0xD0, 0xE0) | b.within(0xE3, 0xED));
    let mut marked =
        tokens.iter().filter(|token| token.is_foreign).map(|token| token.range().start).peekable();
    let (mut lines, mut end, mut letter) = (Vec::new(), 0, letters.next_from(0));
    loop {
        while marked.next_if(|&start| start < end).is_some() {}
        if letter.is_some_and(|at| at < end) {
            letter = letters.next_from(end);
        }
        let Some(inside) = letter.into_iter().chain(marked.peek().copied()).min() else {
            return lines;
        };
        let start = memchr::memrchr2(b'\n', b'\t', &bytes[..inside]).map_or(0, |at| at + 1);
        end = memchr::memchr2(b'\n', b'\t', &bytes[inside..]).map_or(bytes.len(), |at| inside + at);
        lines.push(start..end);
    }
}
