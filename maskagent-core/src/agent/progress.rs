//! Whether a run gets anywhere: what each action changed, and whether it goes round in circles.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::FixedState;

use crate::action::Action;
use crate::mask::{Masked, masked};
use crate::page::{Line, View, quoted};
use crate::record::Change;

/// How many steps back a repetition counts.
const WINDOW: usize = 16;
const MAX_REPEATS: usize = 5;
/// Waiting and scrolling do no harm, and can be the way to make a slow page go on.
const MAX_IDLE_REPEATS: usize = 12;
const MAX_NEW_LINES: usize = 3;

/// The latest actions, each hashed with the page that it was done on.
#[derive(Default)]
pub(super) struct Progress(VecDeque<u64>);

fn situation(page: u64, action: &Action) -> u64 {
    FixedState::default().hash_one((page, serde_json::json!(action).to_string()))
}

impl Progress {
    /// Tells whether an action was already done on the page exactly as it is now.
    pub(super) fn tried(&self, view: &View) -> impl Fn(&Action) -> bool {
        let page = view.fingerprint();
        move |action| self.0.contains(&situation(page, action))
    }

    /// Warns of a repetition in `result`. Returns whether it is time to give up.
    pub(super) fn note(&mut self, before: &View, action: &Action, result: &mut Masked) -> bool {
        let now = situation(before.fingerprint(), action);
        self.0.drain(..self.0.len().saturating_sub(WINDOW - 1));
        self.0.push_back(now);
        let times = self.0.iter().filter(|&&earlier| earlier == now).count();
        if times > 1 {
            result.say("; you did the same on the same page before, so try something else");
        }
        let is_idle = matches!(action, Action::Wait { .. } | Action::Scroll { .. });
        times >= if is_idle { MAX_IDLE_REPEATS } else { MAX_REPEATS }
    }
}

/// What an action did to the page. Nothing can be said while a dialog stops it.
pub(super) fn change_between(before: &View, after: &View) -> Option<Change> {
    if before.dialog.is_some() || after.dialog.is_some() {
        return None;
    }
    if before.fingerprint() == after.fingerprint() {
        return Some(Change::Nothing);
    }
    if **before.header() != **after.header() {
        return Some(Change::NewPage { title: after.title().clone() });
    }
    // A control that has only changed its value or state is no news.
    let refs =
        |view: &View| -> HashSet<u32> { view.controls().map(|control| control.r#ref).collect() };
    let (old_refs, new_refs) = (refs(before), refs(after));
    let old_text: HashSet<&str> =
        before.all_lines().iter().map(|line| line.words.as_str()).collect();
    let is_new =
        |line: &&Line| !line.words.trim().is_empty() && !old_text.contains(line.words.as_str());
    let new_lines = after.lines().filter(is_new).take(MAX_NEW_LINES);
    Some(Change::Content {
        lines: new_lines.map(|line| line.words.shortened(100)).collect(),
        added: new_refs.difference(&old_refs).count(),
        removed: old_refs.difference(&new_refs).count(),
    })
}

/// A change in the words that follow an action's result.
pub(super) fn describe_change(change: &Change) -> Masked {
    let (new_text, counts) = match change {
        Change::Nothing => return Masked::fixed("; the page did not change"),
        Change::NewPage { title } => return masked!("; the page is now Title: {}", quoted(title)),
        Change::Content { lines, added, removed } => (lines, [("new", *added), ("gone", *removed)]),
    };
    let mut words = Masked::default();
    if !new_text.is_empty() {
        words.say("; new text: ").push(&Masked::join(new_text.iter().map(quoted), ", "));
    }
    for (what, count) in counts.into_iter().filter(|(_, count)| *count > 0) {
        words.push(&masked!("; controls {}: {}", what, count));
    }
    words
}
