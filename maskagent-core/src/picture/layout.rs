//! Puts a picture's lines in reading order, so that a label stands before its value.

use std::ops::Range;

use zeroize::Zeroizing;

use super::Word;
use crate::mask::Area;
use crate::text::is_unspaced;

/// A picture's text. Lines that stand side by side are the cells of one row.
#[derive(Default)]
pub(super) struct Layout {
    pub text: Zeroizing<String>,
    pub lines: Vec<Vec<PlacedWord>>,
}

pub(super) struct PlacedWord {
    /// Where it stands in the text.
    pub range: Range<usize>,
    pub area: Area,
    pub confidence: f64,
}

fn centre([left, top, right, bottom]: Area) -> [f64; 2] {
    [(left + right) / 2.0, (top + bottom) / 2.0]
}

/// How far the text falls for each pixel to the right, as in a photo that was not taken straight.
fn slope_of(lines: &[&[Word]]) -> f64 {
    let (mut fall, mut run) = (0.0, 0.0);
    for line in lines {
        let [first, last] = [&line[0], &line[line.len() - 1]].map(|word| centre(word.area));
        if last[0] > first[0] {
            fall += last[1] - first[1];
            run += last[0] - first[0];
        }
    }
    if run > 0.0 { fall / run } else { 0.0 }
}

fn rows_of(mut lines: Vec<&[Word]>) -> Vec<Vec<&[Word]>> {
    let slope = slope_of(&lines);
    let level = |line: &[Word]| {
        let [x, y] = centre(line[0].area);
        y - slope * x
    };
    let height = |line: &[Word]| line[0].area[3] - line[0].area[1];
    lines.sort_by(|a, b| level(a).total_cmp(&level(b)));
    let mut rows: Vec<Vec<&[Word]>> = Vec::new();
    for line in lines {
        match rows.last_mut() {
            Some(row) if level(line) - level(row[0]) < height(line).min(height(row[0])) / 2.0 => {
                row.push(line)
            }
            _ => rows.push(vec![line]),
        }
    }
    for row in &mut rows {
        row.sort_by(|a, b| a[0].area[0].total_cmp(&b[0].area[0]));
    }
    rows
}

/// A year or a round number, as the axis of a chart has them.
pub(super) fn is_on_axis(word: &str) -> bool {
    word.parse::<u32>().is_ok_and(|number| {
        number <= 12
            || (1900..2100).contains(&number)
            || (number % 5 == 0 && number < 100)
            || number % 50 == 0
    })
}

/// The groups of a card's number can stand so far apart that an engine finds a line for each.
fn is_one_number(before: &[Word], after: &[Word]) -> bool {
    let ends = [&before[before.len() - 1], &after[0]].map(|word| word.text.trim());
    let is_group =
        |text: &&str| (4..=6).contains(&text.len()) && text.bytes().all(|b| b.is_ascii_digit());
    ends.iter().all(is_group) && !ends.into_iter().all(is_on_axis)
}

impl Layout {
    pub(super) fn of(lines: &[Vec<Word>]) -> Self {
        let lines = lines.iter().filter(|line| !line.is_empty()).map(Vec::as_slice);
        let mut layout = Self::default();
        for row in rows_of(lines.collect()) {
            for (column, line) in row.iter().enumerate() {
                if column > 0 && is_one_number(row[column - 1], line) {
                    layout.add_words(line);
                    continue;
                }
                if !layout.text.is_empty() {
                    layout.text.push(if column == 0 { '\n' } else { '\t' });
                }
                layout.lines.push(Vec::new());
                layout.add_words(line);
            }
        }
        layout
    }

    /// Adds words to the last line.
    fn add_words(&mut self, words: &[Word]) {
        let mut line = self.lines.pop().unwrap_or_default();
        for word in words {
            let written = word.text.trim();
            let is_joined = self.text.ends_with(is_unspaced) && written.starts_with(is_unspaced);
            if !line.is_empty() && !is_joined {
                self.text.push(' ');
            }
            let start = self.text.len();
            // What could not be read still keeps its neighbours apart.
            self.text.push_str(if written.is_empty() { "\u{FFFC}" } else { written });
            let confidence = if written.is_empty() { 0.0 } else { word.confidence };
            line.push(PlacedWord { range: start..self.text.len(), area: word.area, confidence });
        }
        self.lines.push(line);
    }
}
