//! The steps so far, as the model is told of them. New steps are only added at the end, and old ones
//! leave many at a time, so that a server's cache stays good.

use crate::action::Action;
use crate::mask::{Masked, masked};
use crate::record::Step;

/// In bytes: how much of a step's result is repeated at least.
pub(super) const BRIEF_RESULT: usize = 600;
/// In bytes: about what a step takes, with its result.
const USUAL_STEP: usize = 400;
const FEWEST_STEPS: usize = 6;
const STEPS_FOR_SMALL: usize = 12;

fn has_notes(step: &Step) -> bool {
    step.ok && matches!(step.action, Some(Action::KeepNotes { .. }))
}

/// What a step did, without what came of it, which the page shows.
fn first_clause(step: &Step) -> Masked {
    let is_reading = step.action.as_ref().is_some_and(Action::is_reading);
    let end = step.result.find("; ").filter(|_| step.ok && !is_reading);
    step.result.slice(0..end.unwrap_or(step.result.len()))
}

/// A text for each step, of which those that read may take `detail` bytes in all.
pub(super) fn history(steps: &[Step], detail: usize, is_small: bool) -> Vec<Masked> {
    let most = if is_small { STEPS_FOR_SMALL } else { (detail / USUAL_STEP).max(FEWEST_STEPS) };
    let (left_out, told) =
        steps.split_at(steps.len().saturating_sub(most).next_multiple_of(most / 2));
    // What was read stays whole for as long as there is room, the newest first.
    let (mut lines, mut room) = (Vec::new(), detail);
    for step in told.iter().rev() {
        let size = if has_notes(step) {
            usize::MAX
        } else if step.action.as_ref().is_some_and(Action::is_reading) {
            room.max(BRIEF_RESULT)
        } else if is_small {
            BRIEF_RESULT / 3
        } else {
            BRIEF_RESULT
        };
        let result =
            if is_small { first_clause(step) } else { step.result.clone() }.shortened(size);
        room = room.saturating_sub(result.len());
        // A small model copies any action that it sees, so it is told only the results.
        let action = if is_small || step.action.is_none() || has_notes(step) {
            Masked::default()
        } else {
            masked!("{} -> ", step.quoted_action)
        };
        let mark = if step.ok { "" } else { "FAILED: " };
        lines.push(masked!("{}. {}{}{}\n", step.step, action, mark, result));
    }
    if !left_out.is_empty() {
        let notes = left_out.iter().rfind(|step| has_notes(step));
        lines.extend(notes.map(|step| masked!("{}. {}\n", step.step, step.result)));
        lines.push(masked!("({} earlier steps are left out.)\n", left_out.len()));
    }
    lines.reverse();
    lines
}
