//! A document's text without its syntax, which knows where each stretch came from.

use std::ops::Range;

use crate::detect::{Cell, Evidence};

/// A stretch of the text, and the stretch of the source that it came from.
struct Run {
    text: Range<usize>,
    source: Range<usize>,
    /// The two are spelled alike. If not, as for `&amp;`, the run cannot be split.
    literal: bool,
}

#[derive(Default)]
pub(super) struct Flat {
    pub text: String,
    runs: Vec<Run>,
    /// Stretches of code, such as a class list or a path's numbers, where guesses are mostly wrong.
    pub technical: Vec<Range<usize>>,
    pub evidence: Evidence,
}

impl Flat {
    /// Appends what is not in the source: a label, or a break.
    pub(super) fn say(&mut self, context: &str) {
        self.text.push_str(context);
    }

    /// Appends a gap, in place of any weaker one that the text ends in.
    pub(super) fn part(&mut self, gap: &str) {
        if gap == " " && self.text.ends_with(' ') {
            return;
        }
        // Only white space is given up, which then stays in the source as it is.
        let end =
            self.text.trim_end_matches(if gap == "\t" { &[' ', '\n'][..] } else { &[' '] }).len();

        self.text.truncate(end);
        while let Some(mut last) = self.runs.pop_if(|last| last.text.end > end) {
            if last.text.start < end {
                last.source.end -= if last.literal { last.text.end - end } else { 0 };
                last.text.end = end;
                self.runs.push(last);
            }
        }
        let is_redundant = match gap {
            " " => self.text.ends_with(['\n', '\t']),
            "\n" => self.text.ends_with('\n'),
            _ => false,
        };
        if !is_redundant {
            self.text.push_str(gap);
        }
    }

    /// Notes what was appended since `start` as a cell, with the other facts of `cell`.
    pub(super) fn note_cell(&mut self, start: usize, cell: Cell) {
        let added = self.text.get(start..).unwrap_or_default();
        let start = self.text.len() - added.trim_start().len();
        let range = start..start + added.trim().len();
        if (1..=Evidence::MAX_CELL).contains(&range.len()) {
            self.evidence.cells.push(Cell { range, ..cell });
        }
    }

    /// Keeps what follows apart from what came before, so that no value is seen across the two.
    pub(super) fn divide(&mut self) {
        self.say(crate::text::DIVIDER);
    }

    /// Appends `text`, which is what `range` of the source stands for.
    pub(super) fn push(&mut self, text: &str, source: &str, range: Range<usize>) {
        let (start, literal) = (self.text.len(), *text == source[range.clone()]);
        self.text.push_str(text);
        let adjoins = |run: &Run| run.text.end == start && run.source.end == range.start;
        match self.runs.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if literal && last.literal && adjoins(last) => {
                last.text.end = self.text.len();
                last.source.end = range.end;
            }
            _ => self.runs.push(Run { text: start..self.text.len(), source: range, literal }),
        }
    }

    /// The stretches of the source behind a range of the text.
    pub(super) fn sources(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.runs_in(&range).map(move |run| {
            let at = |at: usize| {
                run.source.start + at.clamp(run.text.start, run.text.end) - run.text.start
            };
            if run.literal { at(range.start)..at(range.end) } else { run.source.clone() }
        })
    }

    fn runs_in(&self, range: &Range<usize>) -> impl Iterator<Item = &Run> + use<'_> {
        let first = self.runs.partition_point(|run| run.text.end <= range.start);
        let end = range.end;
        self.runs[first..].iter().take_while(move |run| run.text.start < end)
    }

    /// The pieces of a range of the text, between the breaks that are not in the source.
    pub(super) fn unbroken_pieces(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let mut pieces: Vec<Range<usize>> = Vec::new();
        for run in self.runs_in(&range) {
            let (start, end) = (run.text.start.max(range.start), run.text.end.min(range.end));
            match pieces.last_mut() {
                Some(last) if last.end == start => last.end = end,
                _ => pieces.push(start..end),
            }
        }
        pieces
    }

    /// A range of the text, with its white space as the source has it.
    pub(super) fn with_source_spaces(&self, range: Range<usize>, source: &str) -> String {
        let (mut text, mut copied) = (String::new(), range.start);
        for run in self.runs_in(&range).filter(|run| !run.literal) {
            let spaces = &source[run.source.clone()];
            if spaces.trim_ascii().is_empty() && run.text.start >= copied {
                text.extend([&self.text[copied..run.text.start], spaces]);
                copied = run.text.end.min(range.end);
            }
        }
        text + &self.text[copied..range.end]
    }

    pub(super) fn is_technical(&self, at: usize) -> bool {
        let next = self.technical.partition_point(|range| range.end <= at);
        self.technical.get(next).is_some_and(|range| range.start <= at)
    }
}
