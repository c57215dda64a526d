//! Whether a run goes round in circles.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::action::Action;
use crate::mask::Masked;
use crate::page::View;

/// How many steps back a repetition counts.
const WINDOW: usize = 16;
const MAX_REPEATS: usize = 5;
/// Waiting and scrolling do no harm, and can be the way to make a slow page go on.
const MAX_IDLE_REPEATS: usize = 12;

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
