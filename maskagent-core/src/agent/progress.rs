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

/// A page that is loaded anew has new refs, so a click is known by its control's place.
fn situation(page: u64, view: &View, action: &Action) -> u64 {
    let place = match action {
        Action::Click { target } => view.place_of(target),
        _ => None,
    };
    let deed = place.map_or_else(|| serde_json::json!(action), Into::into);
    FixedState::default().hash_one((page, deed.to_string()))
}

impl Progress {
    /// Tells whether an action was already done on the page exactly as it is now.
    pub(super) fn tried(&self, view: &View) -> impl Fn(&Action) -> bool {
        let page = view.fingerprint();
        move |action| self.0.contains(&situation(page, view, action))
    }

    /// Warns of a repetition in `result`. Returns whether it is time to give up.
    pub(super) fn note(&mut self, before: &View, action: &Action, result: &mut Masked) -> bool {
        let now = situation(before.fingerprint(), before, action);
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
