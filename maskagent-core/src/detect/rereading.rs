//! Searches a text that was searched before, such as a page's, only where it has changed.
//!
//! Only the rules' findings are kept. Known values are looked for anew each time, so one that is
//! learned later is still masked in what was read before.

use std::ops::Range;
use std::sync::{Arc, Weak};

use zeroize::Zeroizing;

use super::secrets::{MAX_PRIVATE_KEY, open_private_key};
use super::{Detector, Finding};
use crate::text::{clipped, floor_boundary};

/// In bytes. This near to a change, the findings are made anew.
const NEAR: usize = 2 * 1024;
/// The search reads this much further on both sides, for labels, for the language, and for names
/// that support each other.
const CONTEXT: usize = 6 * 1024;

/// A text as it was last searched, and what was found in it.
#[derive(Default)]
pub(crate) struct LastSearch {
    /// Findings hold only for the options that they were made with.
    detector: Weak<Detector>,
    text: Zeroizing<String>,
    found: Vec<Finding>,
}

/// The stretch of `old` outside which `new` is the same.
fn changed_stretch(old: &str, new: &str) -> Range<usize> {
    // Whole chunks are compared many times as fast as single bytes.
    const CHUNK: usize = 64;
    let same = |(a, b): &(&[u8], &[u8])| a == b;
    let (old, new) = (old.as_bytes(), new.as_bytes());
    let start =
        old.chunks_exact(CHUNK).zip(new.chunks_exact(CHUNK)).take_while(same).count() * CHUNK;
    let ends = old[start..].rchunks_exact(CHUNK).zip(new[start..].rchunks_exact(CHUNK));
    start..old.len() - ends.take_while(same).count() * CHUNK
}

fn moved(found: &Finding, to: impl Fn(usize) -> usize) -> Finding {
    Finding { start: to(found.start), end: to(found.end), ..found.clone() }
}

impl LastSearch {
    /// What the rules of `detector` find in `text`.
    pub(super) fn repeat(&mut self, detector: &Arc<Detector>, text: &str) -> Vec<Finding> {
        if self.detector.as_ptr() != Arc::as_ptr(detector) {
            *self = Self { detector: Arc::downgrade(detector), ..Self::default() };
        }
        self.update(text, |text| detector.search_in(text))
    }

    /// What `search` finds in `text`, which takes the place of the last one.
    fn update(&mut self, text: &str, search: impl Fn(&str) -> Vec<Finding>) -> Vec<Finding> {
        if *self.text != text {
            self.found = self.patched(text, &search).unwrap_or_else(|| search(text));
            self.text = Zeroizing::new(text.into());
        }
        self.found.clone()
    }

    /// `None` if all of the text has to be searched.
    fn patched(&self, text: &str, search: impl Fn(&str) -> Vec<Finding>) -> Option<Vec<Finding>> {
        let changed = changed_stretch(&self.text, text);
        let mut stale = changed.start.saturating_sub(NEAR)..self.text.len().min(changed.end + NEAR);
        let overlaps = |found: &Finding, range: &Range<usize>| {
            found.start < range.end && range.start < found.end
        };
        let near = stale.clone();
        for found in self.found.iter().filter(|found| overlaps(found, &near)) {
            stale = stale.start.min(found.start)..stale.end.max(found.end);
        }
        // The end of a private key may come far behind what was found of it so far.
        if let Some(key) = open_private_key(clipped(&self.text, changed.start)) {
            stale.start = stale.start.min(key);
        }
        let after_change = |at: usize| at + text.len() - self.text.len();
        let fresh = stale.start..after_change(stale.end);
        let start = floor_boundary(text, fresh.start.saturating_sub(CONTEXT));
        let has_open_key = open_private_key(clipped(text, fresh.end)).is_some();
        let end =
            floor_boundary(text, fresh.end + if has_open_key { MAX_PRIVATE_KEY } else { CONTEXT });
        if 2 * (end - start) > text.len() {
            return None;
        }
        let searched = search(&text[start..end]);
        let searched = searched.iter().map(|found| moved(found, |at| start + at));
        let new: Vec<Finding> = searched.filter(|found| overlaps(found, &fresh)).collect();
        let may_be_cut =
            |found: &Finding| found.start + NEAR < fresh.start || found.end > fresh.end + NEAR;
        if new.iter().any(may_be_cut) {
            return None;
        }
        let before = self.found.iter().filter(|found| found.end <= stale.start).cloned();
        let after = self.found.iter().filter(|found| found.start >= stale.end);
        Some(before.chain(new).chain(after.map(|found| moved(found, after_change))).collect())
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use proptest::prelude::*;

    use super::*;
    use crate::detect::{Options, without_overlaps};

    fn rows(count: usize) -> String {
        (0..count)
            .map(|row| {
                format!("Zeile {row} über user{row}@example.com, +44 20 7946 0{:03}\n", row % 1000)
            })
            .collect()
    }

    fn search(text: &str) -> Vec<Finding> {
        let options = Options::default().exclude("PERSON").exclude("ADDRESS");
        Detector::new(&options).unwrap().search_in(text)
    }

    #[test]
    fn a_small_change_to_a_long_text_is_a_short_search() {
        let (mut last, searched) = (LastSearch::default(), Cell::new(0));
        let counting = |text: &str| {
            searched.set(searched.get() + text.len());
            search(text)
        };
        let text = rows(2000);
        last.update(&text, counting);
        last.update(&text, counting);
        assert_eq!(searched.take(), text.len());
        let text = text.replace("Zeile 900 ", "Zeile 900 PIN: 4711 ");
        let found = last.update(&text, counting);
        assert!(found.iter().any(|found| &text[found.range()] == "4711"));
        assert!(searched.get() < text.len() / 5);
    }

    proptest! {
        #![proptest_config(crate::text::seeded(24))]

        #[test]
        fn the_findings_are_those_of_a_whole_search(
            edits in prop::collection::vec((0..60_000usize, 0..3000usize, 0..5usize, 0..3000usize), 1..4),
        ) {
            let (mut last, mut text) = (LastSearch::default(), rows(900));
            last.update(&text, search);
            for (at, removed, sort, size) in edits {
                let new = match sort {
                    0 => String::new(),
                    1 => " password: ".into(),
                    2 => format!(" Bearer {} ", "aZ9".repeat(2 * size)),
                    3 => format!("\n-----BEGIN PRIVATE KEY-----\n{}", "MIIEv\n".repeat(size / 2)),
                    _ => "\n-----END PRIVATE KEY-----\n".into(),
                };
                text.replace_range(floor_boundary(&text, at)..floor_boundary(&text, at + removed), &new);
                let patched = without_overlaps(&text, last.update(&text, search));
                prop_assert_eq!(patched, without_overlaps(&text, search(&text)));
            }
        }
    }
}
