use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Masked;

/// The cause of an [`Error`]. The snake-case names are the same in every language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// An option, pattern or piece of declared data is not valid.
    InvalidOption,
    /// An action or a model's reply is malformed, or does not suit its target.
    InvalidAction,
    /// No element matches the target, or the element has left the page.
    MissingElement,
    /// The placeholder was never issued, or its value has no such part.
    UnknownPlaceholder,
    /// The privacy policy does not allow the action.
    Refused,
    /// The browser reported a failure.
    Browser,
    /// The page or the browser was closed.
    PageClosed,
    /// The model server could not be reached.
    ModelUnreachable,
    /// The model is not installed on the server.
    ModelMissing,
    /// The model server reported a failure.
    Model,
    /// The prompt does not fit the model's context.
    ContextFull,
    /// The page or the model did not answer in time.
    Timeout,
    /// The caller cancelled the work.
    Cancelled,
    /// The input is past a stated limit.
    Limit,
    /// A dialog of the page is waiting for an answer.
    Dialog,
    /// A tool, a fetch or a search failed.
    Tool,
    /// The model cannot call tools natively, or the browser has no mouse and keyboard.
    Unsupported,
    /// The model gave up, or went round in circles.
    NotReached,
    /// A report or a recording could not be written.
    File,
    /// A host broke the protocol of [`Conversation`](crate::Conversation).
    Protocol,
    /// MaskAgent has a bug. Only the JavaScript package reports a panic this way.
    Internal,
}

/// A failure, with its cause and where possible its remedy.
///
/// Errors that MaskAgent returns never quote a masked value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error, JsonSchema)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    /// The message, if it is known to be fit for a model.
    #[serde(skip)]
    masked: Option<Box<Masked>>,
}

impl Error {
    /// Makes an error. Hosts use this to report failures of their own I/O.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), masked: None }
    }

    pub(crate) fn from_masked(kind: ErrorKind, message: &Masked) -> Self {
        Self { kind, message: message.to_string(), masked: Some(Box::new(message.clone())) }
    }

    pub(crate) fn masked(&self) -> Option<&Masked> {
        self.masked.as_deref()
    }

    /// Whether no other action could do better, so that the run must end.
    pub(crate) fn is_fatal(&self) -> bool {
        use ErrorKind::*;
        !matches!(
            self.kind,
            InvalidAction | MissingElement | UnknownPlaceholder | Refused | Browser | Dialog | Tool
        )
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// One line for a person or a model to read.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// A result with MaskAgent's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Makes an [`Error`] that may be shown to a model as it is. Text from a page or a driver must not
/// go in: [`Error::new`] is for that, and such an error is masked before anyone sees it.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::from_masked(
            $crate::ErrorKind::$kind,
            $crate::Masked::default().harmless(format_args!($($message)+)),
        )
    };
}
pub(crate) use error;
