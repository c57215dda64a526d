//! Finds the lines that are not in English, by their script or by their words.

use std::ops::Range;

use super::super::lexicon::Traits;
use super::super::tokens::{Gap, Shape, Token};
use super::model::Model;
use crate::text::vectors::indexes_where;
use crate::text::{ByteSet, Positions};

/// A line is settled once this many more of its words speak for one side than for the other.
const LEAD: i32 = 3;
/// After several English lines, one with fewer strange words than one in so many is English too.
const WORDS_TO_A_STRANGE_ONE: usize = 20;

/// A line's tokens, and how many of them the English lexicon finds strange.
struct Line {
    tokens: Range<usize>,
    strange: usize,
}

fn lines_of(tokens: &[Token]) -> Vec<Line> {
    // Branches on these would be mispredicted at every other word.
    let is_unknown =
        |token: &Token| (token.traits == Traits::default()) | (token.traits.capitals() == 7);
    let starts = indexes_where(tokens.iter(), |token| token.gap == Gap::Line).chain([tokens.len()]);
    let mut start = 0;
    let line = |end| Line { tokens: std::mem::replace(&mut start, end)..end, strange: 0 };
    let mut lines: Vec<Line> = starts.skip(1).map(line).collect();
    let mut current = 0;
    let is_doubtful = |token: &Token| is_unknown(token) & is_telling(token);
    for index in indexes_where(tokens.iter(), is_doubtful) {
        current += lines[current..].iter().take_while(|line| line.tokens.end <= index).count();
        let line = &mut lines[current];
        line.strange +=
            usize::from((tokens[index].shape == Shape::Lower) | (line.tokens.len() <= 4));
    }
    lines
}

/// Whether a word has a shape that can show its language.
#[inline(always)]
fn is_telling(token: &Token) -> bool {
    matches!(token.shape, Shape::Lower | Shape::Title)
}

impl Line {
    fn looks_english(&self, follows_english: bool) -> bool {
        let has_few = self.strange * WORDS_TO_A_STRANGE_ONE < self.tokens.len();
        (self.strange == 0) | (follows_english & has_few)
    }

    /// Above 0 if its words are of another language, and below if they are English.
    fn foreignness(&self, tokens: &[Token], follows_english: bool, model: &Model) -> i32 {
        if self.looks_english(follows_english) {
            return -i32::from(self.tokens.len() > 4) * LEAD;
        }
        let mut lead = 0;
        for token in tokens[self.tokens.clone()].iter().filter(|token| is_telling(token)) {
            lead += model.grades(token.hash).foreignness();
            if lead.abs() == LEAD {
                break;
            }
        }
        lead
    }
}

/// Marks the words of each line that is in another language. A caption or a name by itself shows no
/// language, and goes with the rest of the text. Returns where each of these lines has its first word.
pub(super) fn mark_foreign(tokens: &mut [Token], model: &Model) -> Vec<usize> {
    let lines = lines_of(tokens);
    for index in indexes_where(lines.iter(), |line| !line.looks_english(true)) {
        let first_words = tokens[lines[index].tokens.clone()].iter().take(2 * LEAD as usize);
        first_words.for_each(|token| model.prefetch_grades(token.hash));
    }
    let (mut leads, mut total) = (Vec::with_capacity(lines.len()), 0);
    for line in &lines {
        let lead = line.foreignness(tokens, total < -3 * LEAD, model);
        leads.push(lead);
        total += lead;
    }
    let mut starts = Vec::new();
    for (line, lead) in lines.into_iter().zip(leads) {
        if 2 * lead + 3 * total.signum() > 0 {
            starts.push(tokens[line.tokens.start].range().start);
            tokens[line.tokens].iter_mut().for_each(|token| token.is_foreign = true);
        }
    }
    starts
}

/// The lines that have one of the `marked` offsets, or letters of another script than Latin.
pub(super) fn foreign_lines(text: &str, marked: &[usize]) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    // These begin the characters of the tagger's scripts, and no Latin letter or punctuation.
    const FIRST_BYTES: ByteSet = ByteSet::within(0xD0..=0xE0).and(0xE3..=0xED);
    let mut letters = Positions::new(bytes, &FIRST_BYTES);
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
