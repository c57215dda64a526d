//! Splits a long text so that the copies made while scanning it stay small, and threads can share it.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Finding;
use crate::text::{Plain, floor_boundary};
use crate::threads::Threads;

const WINDOW: usize = 128 * 1024;
/// How far a rule looks back for a label or the start of a value.
pub(crate) const BEHIND: usize = 512;
/// How far past its window a scan reads. A value that reaches half as far gets a longer scan.
pub(crate) const AHEAD: usize = 16 * 1024;

/// What may stand between two values, and belongs to neither.
const BETWEEN_VALUES: [char; 4] = [' ', ',', '\n', '\t'];

/// Something that stands at a range of a text.
pub(crate) trait Placed {
    fn range(&self) -> Range<usize>;
    fn move_to(&mut self, range: Range<usize>);
}

impl Placed for Finding {
    fn range(&self) -> Range<usize> {
        self.start..self.end
    }

    fn move_to(&mut self, range: Range<usize>) {
        (self.start, self.end) = (range.start, range.end);
    }
}

impl<T> Placed for (Range<usize>, T) {
    fn range(&self) -> Range<usize> {
        self.0.clone()
    }

    fn move_to(&mut self, range: Range<usize>) {
        self.0 = range;
    }
}

/// Runs `search` on the plain form of each window of `text`, and returns what it found with
/// ranges in `text`.
pub(crate) fn search_windows<T: Placed + Send>(
    text: &str,
    threads: Threads,
    search: impl Fn(&str) -> Vec<T> + Sync,
) -> Vec<T> {
    search_windows_and_sift(text, threads, search, &|_| {})
}

/// Like `search_windows`. `sift` thins out each window's results, so that those which are not needed
/// take no memory.
pub(crate) fn search_windows_and_sift<T: Placed + Send>(
    text: &str,
    threads: Threads,
    search: impl Fn(&str) -> Vec<T> + Sync,
    sift: &dyn Fn(&mut Vec<T>),
) -> Vec<T> {
    if text.len() <= WINDOW + AHEAD {
        let mut found = search_window(text, 0..text.len(), 0, &search);
        sift(&mut found);
        return found;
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
        crate::order::sort(&mut found, by_place);
        found
    };
    let mut all = Vec::new();
    threads.in_order(text.len().div_ceil(WINDOW), scan, |index, mut found| {
        if is_covered(index) {
            return;
        }
        let reach = |found: &[T]| found.iter().map(|item| item.range().end).max();
        let (end, mut ahead) = (window(index).end, AHEAD);
        while end + ahead < text.len() && reach(&found) > Some(end + ahead / 2) {
            ahead *= 4;
            found = search_window(text, window(index), ahead, &search);
        }
        let covered_before = covered.fetch_max(reach(&found).unwrap_or(0), Ordering::Relaxed);
        sift(&mut found);
        all.extend(found.into_iter().filter(|item| item.range().end > covered_before));
    });
    all
}

/// What starts in one window, if the scan reads `ahead` bytes past it.
fn search_window<T: Placed>(
    text: &str,
    window: Range<usize>,
    ahead: usize,
    search: &impl Fn(&str) -> Vec<T>,
) -> Vec<T> {
    let from = floor_boundary(text, window.start.saturating_sub(BEHIND));
    let plain = Plain::new(&text[from..floor_boundary(text, window.end + ahead)]);
    let mut found = search(plain.as_str());
    found.retain_mut(|item| {
        let original = plain.original(item.range());
        item.move_to(from + original.start..from + original.end);
        window.contains(&item.range().start)
    });
    found
}

/// Sorts `items` and removes their overlaps without uncovering any byte. Of two that start
/// together the longer wins, and of two equal ones the one that `rank` puts higher. `trimmed` is
/// told of each item that loses its start to the one before.
pub(crate) fn resolve<T: Placed>(
    text: &str,
    items: &mut Vec<T>,
    rank: impl Fn(&T) -> u32,
    trimmed: impl Fn(&mut T),
) {
    items.sort_by(|a, b| by_place(a).cmp(&by_place(b)).then_with(|| rank(b).cmp(&rank(a))));
    let mut covered = 0;
    items.retain_mut(|item| {
        let mut range = item.range();
        if range.start < covered && covered < range.end {
            let rest = text[covered..range.end].trim_start_matches(BETWEEN_VALUES);
            range.start = range.end - rest.len();
            item.move_to(range.clone());
            trimmed(item);
        }
        let kept = range.start >= covered && range.start < range.end;
        covered = covered.max(range.end);
        kept
    });
}

/// Drops the `items` that add nothing to the `found` ones, which are in order: those inside one, and
/// those made of the end of one and the start of the next, as when a card's number is written twice.
pub(crate) fn drop_repeats<F: Placed>(text: &str, items: &mut Vec<impl Placed>, found: &[F]) {
    let starts = items.iter().map(|item| item.range().start);
    let (Some(first), Some(last)) = (starts.clone().min(), starts.max()) else { return };
    // In a long text, the few that are near these items are searched much faster than all.
    let near = &found[found.partition_point(|one| one.range().end <= first)..];
    let near = &near[..near.len().min(near.partition_point(|one| one.range().start <= last) + 1)];
    items.retain(|item| {
        let range = item.range();
        let index = near.partition_point(|one| one.range().end <= range.start);
        let Some(one) = near.get(index).map(F::range) else { return true };
        let is_inside = one.start <= range.start && range.end <= one.end;
        let straddles = |next: Range<usize>| {
            let between = text.get(one.end..next.start);
            one.start < range.start
                && (next.start..=next.end).contains(&range.end)
                && between.is_some_and(|signs| signs.trim_matches(BETWEEN_VALUES).is_empty())
        };
        !is_inside && !near.get(index + 1).map(F::range).is_some_and(straddles)
    });
}

/// Orders by the start, and then the longest first.
fn by_place(item: &impl Placed) -> (usize, usize) {
    (item.range().start, usize::MAX - item.range().end)
}
