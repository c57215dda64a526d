//! Whether a run gets anywhere: what each action changed, and whether it goes round in circles.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::FixedState;

use crate::action::Action;
use crate::mask::Masked;
use crate::page::{Line, View, quoted};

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
        let times = self.0.iter().filter(|&&own| own == now).count();
        if times > 1 {
            result.say("; you did the same on the same page before, so try something else");
        }
        let is_idle = matches!(action, Action::Wait { .. } | Action::Scroll { .. });
        times >= if is_idle { MAX_IDLE_REPEATS } else { MAX_REPEATS }
    }
}

/// What an action did to the page, to follow its result.
pub(super) fn changes(before: &View, after: &View) -> Masked {
    if before.dialog.is_some() || after.dialog.is_some() {
        return Masked::default();
    } else if before.fingerprint() == after.fingerprint() {
        return Masked::fixed("; the page did not change");
    } else if **before.header() != **after.header() {
        let mut told = Masked::fixed("; the page is now ");
        told.push(&after.header().split_lines()[0]);
        return told;
    }
    // A control that has only changed its value or state is no news.
    let refs =
        |view: &View| -> HashSet<u32> { view.controls().map(|control| control.r#ref).collect() };
    let (old_refs, new_refs) = (refs(before), refs(after));
    let old: HashSet<&str> = before.all_lines().iter().map(|line| line.words.as_str()).collect();
    let is_new = |line: &&Line| !line.words.trim().is_empty() && !old.contains(line.words.as_str());
    let mut told = Masked::default();
    for (index, line) in after.lines().filter(is_new).take(MAX_NEW_LINES).enumerate() {
        told.say(if index == 0 { "; new text: " } else { ", " })
            .push(&quoted(&line.words.shortened(100)));
    }
    for (count, what) in [
        (new_refs.difference(&old_refs).count(), "new"),
        (old_refs.difference(&new_refs).count(), "gone"),
    ] {
        if count > 0 {
            told.harmless(format_args!("; controls {what}: {count}"));
        }
    }
    told
}
