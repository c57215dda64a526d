//! Writes a view without the stretches that a model has read before.

use foldhash::HashMap;

use super::View;
use crate::mask::{Masked, masked};

/// In bytes. A shorter stretch is repeated, which costs little and shows where a change stands.
const LEAST_STRETCH: usize = 120;
const LEAD: &str = "(What is not written out is as you last read it. Anything else has gone.)";

/// The lines of the views that an MCP client has been sent.
#[derive(Default)]
pub(crate) struct SentViews {
    last: Vec<Masked>,
    /// The last one that was not covered by a dialog, to which the page returns when that closes.
    last_page: Vec<Masked>,
}

/// The refs in a line, by their numbers.
fn refs_in(line: &str) -> impl Iterator<Item = u32> {
    line.split("<e").skip(1).filter_map(|tag| tag.split(' ').next()?.parse().ok())
}

fn summary(lines: &[Masked]) -> Masked {
    let end = |line: &Masked, is_first: bool| {
        let mut refs = refs_in(line);
        match if is_first { refs.next() } else { refs.last() } {
            Some(r#ref) => masked!("e{}", r#ref),
            None => masked!("\"{}\"", line.shortened(24)),
        }
    };
    match lines {
        [first, .., last] => masked!("(unchanged: {} to {})", end(first, true), end(last, false)),
        _ => masked!("(unchanged: the line of {})", end(&lines[0], true)),
    }
}

/// The new lines, with a summary for each stretch that the old ones have too.
pub(crate) fn shortened(old: &[Masked], new: &[Masked]) -> Masked {
    let mut places: HashMap<&str, Vec<usize>> = HashMap::default();
    for (index, line) in old.iter().enumerate() {
        places.entry(line).or_default().push(index);
    }
    let (mut written, mut at) = (vec![Masked::fixed(LEAD)], 0);
    while at < new.len() {
        let common = |&from: &usize| {
            old[from..]
                .iter()
                .zip(&new[at..])
                .take_while(|(old, new)| old.as_str() == new.as_str())
                .count()
        };
        let length = places.get(new[at].as_str()).into_iter().flatten().take(50).map(common).max();
        let stretch = &new[at..at + length.unwrap_or(1)];
        if length.is_some() && stretch.iter().map(|line| line.len()).sum::<usize>() >= LEAST_STRETCH
        {
            written.push(summary(stretch));
        } else {
            written.extend_from_slice(stretch);
        }
        at += stretch.len();
    }
    Masked::join(written, "\n")
}

impl SentViews {
    /// Notes a view as sent. Returns its short form, if that saves enough to be worth the reading.
    pub(crate) fn send(&mut self, view: &View) -> Option<Masked> {
        let lines = view.text().split_lines();
        let forms = [&self.last, &self.last_page].map(|old| shortened(old, &lines));
        if !view.is_covered() {
            self.last_page = lines.clone();
        }
        self.last = lines;
        let shortest = forms.into_iter().min_by_key(|form| form.len())?;
        (shortest.len() * 5 < view.text().len() * 4).then_some(shortest)
    }
}
