//! The tool calls of a reply after its first. They were written for the page as it was then.

use std::collections::VecDeque;

use crate::action::Action;
use crate::error::Result;
use crate::llm::ToolCall;
use crate::mask::masked;
use crate::page::View;
use crate::record::{Change, Step};

#[derive(Default)]
pub(super) struct LaterCalls(VecDeque<Result<Action>>);

impl LaterCalls {
    pub(super) fn after_first(calls: &[ToolCall]) -> Self {
        Self(
            calls
                .iter()
                .skip(1)
                .map(|call| Action::from_call(&call.name, &call.arguments))
                .collect(),
        )
    }

    pub(super) fn take_next(&mut self) -> Option<Result<Action>> {
        self.0.pop_front()
    }

    /// Drops them if `step` has taken their ground away, and says so in its result.
    pub(super) fn check_after(&mut self, step: &mut Step, view: &View) {
        let cause = match self.0.front() {
            None => return,
            _ if !step.ok => "this one failed",
            // The model must see what its actions did before it says that the goal is reached.
            Some(Ok(Action::Done { .. } | Action::Extract { .. })) => {
                "you must see the result before you stop"
            }
            _ if has_page_changed(step, view) => "the page has changed",
            _ => return,
        };
        let count = std::mem::take(&mut self.0).len();
        step.result = masked!(
            "(calls after this one that were not carried out: {}, as {}) {}",
            count,
            cause,
            step.result
        );
    }
}

/// Controls that are only added or set leave the others as the model saw them.
fn has_page_changed(step: &Step, view: &View) -> bool {
    let has_switched = step.action.as_ref().is_some_and(|action| {
        action.leaves_page() || matches!(action, Action::Dialog { .. } | Action::CloseTab { .. })
    });
    match &step.outcome.change {
        _ if has_switched || view.dialog.is_some() => true,
        None | Some(Change::Nothing) => false,
        Some(Change::NewPage { .. }) => true,
        Some(Change::Content { removed, opened, closed, .. }) => *removed > 0 || *opened || *closed,
    }
}
