//! One step of a run: what was asked for, and what came of it.

use schemars::JsonSchema;
use serde::Serialize;

use crate::action::{Action, Decision, Reason};
use crate::error::ErrorKind;
use crate::mask::{Masked, Redactor};

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// The model says that the goal is reached.
    Complete,
    /// The steps ran out first.
    MaxSteps,
    /// The caller stopped it.
    Cancelled,
    /// It could not go on, or the model gave up.
    Error,
}

/// One entry of a run's history. It is masked.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Step {
    /// Its number, from 1.
    pub step: usize,
    /// What the model asked for, unless its reply held no action.
    pub action: Option<Action>,
    /// What happened, or why nothing did, in the words that the model is told.
    pub result: Masked,
    /// Whether the action was carried out.
    pub ok: bool,
    /// The same facts as `result`, for a program to read.
    pub outcome: Outcome,
    /// The action as JSON, for the model's history.
    #[serde(skip)]
    pub(crate) quoted_action: Masked,
}

impl Step {
    /// Masks the values that have become known since its texts were made.
    pub(crate) fn rescan(&mut self, redactor: &mut Redactor) {
        let Outcome { targets, answers, downloads, failure, .. } = &mut self.outcome;
        let captions = targets.iter_mut().map(|target| &mut target.caption);
        for text in captions.chain(answers).chain(downloads).chain([&mut self.result]) {
            *text = redactor.rescan(text);
        }
        if let Some(failure) = failure {
            failure.cause = redactor.mask_quotation(&failure.cause).into();
        }
    }
}

/// What an action was done to, what it changed, and why it failed if it did.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Outcome {
    /// The elements that the action named, in its order.
    pub targets: Vec<Target>,
    /// What it did to the page. An action that only reads, or that failed, has none.
    pub change: Option<Change>,
    /// Why it failed.
    pub failure: Option<Failure>,
    /// What the user answered to `ASK_USER`.
    pub answers: Vec<Masked>,
    /// The names of the files that it saved in the folder for downloads.
    pub downloads: Vec<Masked>,
    /// A tool got placeholders, because the user did not release their values.
    pub withheld: bool,
}

/// An element that an action named.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Target {
    /// The number in its ref.
    pub r#ref: u32,
    /// What the view calls it. It may be empty.
    pub caption: Masked,
    /// The ref or CSS selector as the action has it.
    #[serde(skip)]
    pub(crate) written: String,
}

/// What an action did to the page.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Change {
    /// The page reads as before.
    Nothing,
    /// The title or the address is another.
    NewPage { title: Masked },
    /// The page is the same one, with up to three new `lines` of text and three controls in a new
    /// state, by their `tags`. Controls were `added` and `removed`, and a dialog or menu `opened` or `closed`.
    Content {
        lines: Vec<Masked>,
        tags: Vec<Masked>,
        added: usize,
        removed: usize,
        opened: bool,
        closed: bool,
    },
}

/// Why a step failed.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Failure {
    /// The kind of failure.
    pub kind: ErrorKind,
    /// Its cause for a person to read, without the refs of elements.
    pub cause: String,
    /// If the policy objected: why.
    pub reason: Option<Reason>,
    /// If the policy objected: what the user said, or that nobody could be asked.
    pub decision: Option<Decision>,
}

/// What a page has against one field of a form.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Rejection {
    /// The field's caption, masked.
    pub field: Masked,
    /// The page's words, masked. They are empty if it only marks the field.
    pub reason: Masked,
}
