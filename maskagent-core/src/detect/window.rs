//! Splits a long text so that the copies made while scanning it stay small, and threads can share it.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::text::{Plain, floor_boundary};
use crate::threads::Threads;

const WINDOW: usize = 128 * 1024;
/// How far a rule looks back for a label or the start of a value.
pub(crate) const BEHIND: usize = 512;
/// How far past its window a scan reads. A value that reaches half as far gets a longer scan.
pub(crate) const AHEAD: usize = 16 * 1024;

/// Runs `search` on the plain form of each window of `text`, and returns what it found with
/// ranges in `text`.
pub(crate) fn search_windows<T: Send>(
    text: &str,
    threads: Threads,
    search: impl Fn(&str) -> Vec<(Range<usize>, T)> + Sync,
) -> Vec<(Range<usize>, T)> {
    if text.len() <= WINDOW + AHEAD {
        return search_window(text, 0..text.len(), 0, &search);
    }
    let window = |index: usize| index * WINDOW..text.len().min((index + 1) * WINDOW);
    // How far the findings so far reach. A window inside one long value needs no scan.
    let covered = AtomicUsize::new(0);
    let is_covered = |index| window(index).end <= covered.load(Ordering::Relaxed);
    let scan = |index| {
        if is_covered(index) {
            return Vec::new();
        }
        let mut found = search_window(text, window(index), AHEAD, &search);
        // Here this is shared among the threads, and leaves little to the sort in `resolve`.
        crate::order::sort(&mut found, |(range, _)| (range.start, usize::MAX - range.end));
        found
    };
    let mut all = Vec::new();
    threads.in_order(text.len().div_ceil(WINDOW), scan, |index, mut found| {
        if is_covered(index) {
            return;
        }
        let reach = |found: &[(Range<usize>, T)]| found.iter().map(|(range, _)| range.end).max();
        let (end, mut ahead) = (window(index).end, AHEAD);
        while end + ahead < text.len() && reach(&found) > Some(end + ahead / 2) {
            ahead *= 4;
            found = search_window(text, window(index), ahead, &search);
        }
        let covered_before = covered.fetch_max(reach(&found).unwrap_or(0), Ordering::Relaxed);
        all.extend(found.into_iter().filter(|(range, _)| range.end > covered_before));
    });
    all
}

/// What starts in one window, if the scan reads `ahead` bytes past it.
fn search_window<T>(
    text: &str,
    window: Range<usize>,
    ahead: usize,
    search: &impl Fn(&str) -> Vec<(Range<usize>, T)>,
) -> Vec<(Range<usize>, T)> {
    let from = floor_boundary(text, window.start.saturating_sub(BEHIND));
    let plain = Plain::new(&text[from..floor_boundary(text, window.end + ahead)]);
    let mut found = search(plain.as_str());
    found.retain_mut(|(range, _)| {
        let original = plain.original(range.clone());
        *range = from + original.start..from + original.end;
        window.contains(&range.start)
    });
    found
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
    items.sort_by(|(a, first), (b, second)| {
        let by_place = (a.start, Reverse(a.end)).cmp(&(b.start, Reverse(b.end)));
        by_place.then_with(|| rank(second).cmp(&rank(first)))
    });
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
