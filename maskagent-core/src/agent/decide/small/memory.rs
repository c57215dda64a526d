//! What has been done in this turn, as far as it narrows the next choice.

use foldhash::HashSet;

use super::ending::Wish;
use crate::action::Action;
use crate::page::View;

/// A set that grows past this is forgotten, so that a long run stays bounded.
const MAX_CLICKED: usize = 1000;

#[derive(Default)]
pub(in crate::agent) struct SmallMemory {
    pub(super) wish: Option<Wish>,
    /// The controls that were clicked, as targets.
    pub(super) clicked: HashSet<String>,
    /// The fields that the model has set or left, since it last did something else.
    pub(super) settled: HashSet<String>,
    /// The field that the last action set.
    pub(super) last_entry: Option<String>,
    /// The controls that the last action brought up.
    pub(super) fresh: HashSet<u32>,
}

impl SmallMemory {
    pub(in crate::agent) fn note(
        &mut self,
        before: &View,
        after: &View,
        action: &Action,
        ok: bool,
    ) {
        if self.clicked.len() > MAX_CLICKED {
            self.clicked.clear();
        }
        let entry = match action {
            Action::Fill { fields } => fields.last().map(|field| &field.target),
            Action::Type { target, .. } => Some(target),
            _ => None,
        };
        if entry.is_none() && !matches!(action, Action::Scroll { .. }) {
            self.settled.clear();
        }
        self.last_entry = entry.filter(|_| ok).cloned();
        if let Action::Click { target } = action {
            self.clicked.insert(target.clone());
        }
        let old: HashSet<u32> = before.controls().map(|control| control.r#ref).collect();
        let refs = after.controls().map(|control| control.r#ref);
        self.fresh = refs.filter(|r#ref| !old.contains(r#ref)).collect();
    }
}
