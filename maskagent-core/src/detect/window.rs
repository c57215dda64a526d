//! Splits a long text so that the copies made while scanning it stay small.

use std::ops::Range;

use crate::text::{Plain, floor_boundary};

const WINDOW: usize = 128 * 1024;
/// How far a rule looks back for a label or the start of a value.
pub(crate) const BEHIND: usize = 512;
/// How far past its window a scan reads. A value that reaches half as far gets a longer scan.
pub(crate) const AHEAD: usize = 16 * 1024;

/// Runs `search` on the plain form of each window of `text`, and returns what it found with
/// ranges in `text`.
pub(crate) fn search_windows<T>(
    text: &str,
    mut search: impl FnMut(&str) -> Vec<(Range<usize>, T)>,
) -> Vec<(Range<usize>, T)> {
    let (mut all, mut start, mut ahead) = (Vec::new(), 0, AHEAD);
    while start < text.len() {
        let end = if text.len() - start <= WINDOW + ahead { text.len() } else { start + WINDOW };
        let from = floor_boundary(text, start.saturating_sub(BEHIND));
        let to = floor_boundary(text, end + ahead);
        let plain = Plain::new(&text[from..to]);
        let kept = all.len();
        for (range, item) in search(plain.as_str()) {
            let range = plain.original(range);
            if (start..end).contains(&(from + range.start)) {
                all.push((from + range.start..from + range.end, item));
            }
        }
        let reach = all[kept..].iter().map(|(range, _)| range.end).max().unwrap_or(0);
        if to < text.len() && reach > end + ahead / 2 {
            all.truncate(kept);
            ahead *= 4;
        } else {
            (start, ahead) = (end.max(reach), AHEAD);
        }
    }
    all
}

/// Sorts `items` and removes their overlaps without uncovering any byte. Of two that start
/// together the longer wins, and of two equal ones the one that `rank` puts higher. `trimmed` is
/// told of each item that loses its start to the one before.
pub(crate) fn resolve<T>(
    text: &str,
    items: &mut Vec<(Range<usize>, T)>,
    rank: impl Fn(&T) -> u32,
    trimmed: impl Fn(&mut T),
) {
    use std::cmp::Reverse;
    items.sort_by_key(|(range, item)| (range.start, Reverse(range.end), Reverse(rank(item))));
    let mut covered = 0;
    items.retain_mut(|(range, item)| {
        if range.start < covered && covered < range.end {
            let rest = text[covered..range.end].trim_start_matches([' ', ',', '\n', '\t']);
            range.start = range.end - rest.len();
            trimmed(item);
        }
        let kept = range.start >= covered && range.start < range.end;
        covered = covered.max(range.end);
        kept
    });
}
