//! Whether a replay has ended as its recording did.

use super::player::locate;
use crate::guard::{Guard, new_lines};
use crate::mask::{Masked, masked};
use crate::page::{View, quoted};
use crate::record::{Recording, Rejection};

/// A sign that the page has not accepted what was entered.
#[derive(Clone, Copy)]
pub(super) enum Doubt {
    InvalidField,
    FormStays,
    Status(usize),
    SignedOut,
    OtherPage,
}

/// `the page rejects "Email": "It is taken."`, for each field.
pub(super) fn list(rejections: &[Rejection]) -> Masked {
    let describe = |Rejection { field, reason }: &Rejection| match reason.is_empty() {
        true => quoted(field),
        false => masked!("{}: {}", quoted(field), quoted(reason)),
    };
    masked!("the page rejects {}", Masked::join(rejections.iter().map(describe), ", "))
}

impl Doubt {
    pub(super) fn about(
        recording: &Recording,
        guard: &mut Guard,
        view: &View,
        status: usize,
    ) -> Option<Self> {
        let ending = &recording.ending;
        let headline = guard.redactor.restore(&view.headline()).to_lowercase();
        let shared_words = ending.words.iter().filter(|word| headline.contains(*word)).count();
        let mut found = |field| locate(field, guard, view);
        if recording.ends_valid && view.has_invalid_field() {
            Some(Self::InvalidField)
        } else if ending.gone.iter().any(|field| found(field).is_some())
            || ending.emptied.iter().filter_map(found).any(|r#ref| view.is_filled(r#ref))
        {
            Some(Self::FormStays)
        } else if recording.ends_valid && status >= 400 {
            Some(Self::Status(status))
        } else if ending.without_password && view.asks_for_password() {
            Some(Self::SignedOut)
        } else if shared_words * 2 < ending.words.len() {
            Some(Self::OtherPage)
        } else {
            None
        }
    }

    /// Whether it may be gone in a moment.
    pub(super) fn may_pass(self) -> bool {
        matches!(self, Self::FormStays | Self::OtherPage)
    }

    /// `before` is the page before the last step.
    pub(super) fn describe(self, rejections: &[Rejection], before: &View, after: &View) -> Masked {
        let mut cause = match self {
            Self::InvalidField => Masked::fixed("the page marks a field as invalid"),
            Self::FormStays => Masked::fixed("the form is still there"),
            Self::Status(status) => masked!("the server answered with status {}", status),
            Self::OtherPage => Masked::fixed("the page is not the one that the recording ended on"),
            Self::SignedOut => Masked::fixed("the page asks for a password"),
        };
        let lines = new_lines(before, after);
        if !rejections.is_empty() {
            cause.say("; ").push(&list(rejections));
        } else if !lines.is_empty() {
            cause.say("; the page says ").push(&Masked::join(lines.iter().map(quoted), ", "));
        }
        cause
    }
}
