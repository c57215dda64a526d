//! Finds the lines that are not in English, by their script or by their words.

use std::ops::Range;

use super::super::lexicon::Traits;
use super::super::tokens::{Gap, Shape, Token};
use super::model::Model;
use crate::text::Positions;

/// A line is settled once this many more of its words speak for one side than for the other.
const LEAD: i32 = 3;
/// After several English lines, one with fewer strange words than one in so many is English too.
const WORDS_TO_A_STRANGE_ONE: usize = 20;

/// Whether the English lexicon finds a word strange.
fn is_strange(token: &Token, is_in_short_line: bool) -> bool {
    // Branches on these would be mispredicted at every other word.
    let is_unknown = (token.traits == Traits::default()) | (token.traits.capitals() == 7);
    is_unknown
        & ((token.shape == Shape::Lower) | (is_in_short_line & (token.shape == Shape::Title)))
}

/// Above 0 if a line's words are of another language, and below if they are English.
fn foreignness(line: &[Token], follows_english: bool, model: &Model) -> i32 {
    let strange = line.iter().filter(|token| is_strange(token, line.len() <= 4)).count();
    if strange == 0 || (follows_english && strange * WORDS_TO_A_STRANGE_ONE < line.len()) {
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
/// language, and goes with the rest of the text. Returns where each of these lines has its first word.
pub(super) fn mark_foreign(tokens: &mut [Token], model: &Model) -> Vec<usize> {
    let (mut leads, mut total) = (Vec::new(), 0);
    for line in tokens.chunk_by(|_, next| next.gap != Gap::Line) {
        let lead = foreignness(line, total < -3 * LEAD, model);
        leads.push((line.len(), lead));
        total += lead;
    }
    let (mut first, mut starts) = (0, Vec::new());
    for (count, lead) in leads {
        if 2 * lead + 3 * total.signum() > 0 {
            tokens[first..first + count].iter_mut().for_each(|token| token.is_foreign = true);
            starts.push(tokens[first].range().start);
        }
        first += count;
    }
    starts
}

/// The lines that have one of the `marked` offsets, or letters of another script than Latin.
pub(super) fn foreign_lines(text: &str, marked: &[usize]) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    // These begin the characters of the tagger's scripts, and no Latin letter or punctuation.
    let mut letters = Positions::new(bytes, |b| b.within(0xD0, 0xE0) | b.within(0xE3, 0xED));
    let mut marked = marked.iter().copied().peekable();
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
