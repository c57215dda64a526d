//! The one error type, and how far its message may be trusted.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::{Trusted, fill};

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
    /// The user's own detector failed, so nothing was masked or sent.
    Detector,
    /// A host broke the protocol of `host::Conversation`.
    Protocol,
    /// MaskAgent has a bug. Only the JavaScript package reports a panic this way.
    Internal,
}

/// A failure, with its cause and where possible its remedy.
///
/// Errors that MaskAgent returns never quote a masked value.
#[derive(Clone, Serialize, Deserialize, thiserror::Error, JsonSchema)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    #[serde(skip)]
    source_of_text: TextSource,
}

/// Where an error's message comes from, which decides what the redactor must still do to it.
#[derive(Clone, Default)]
pub(crate) enum TextSource {
    /// A driver, a host or a tool wrote it, and it may quote a page.
    #[default]
    Outside,
    /// It quotes the model, its server, or the caller's options.
    Quotation,
    /// It has only literals and numbers.
    Fixed,
    /// It is masked already. This holds the `Masked`, which is defined in a later module.
    Masked(Arc<dyn Any + Send + Sync>),
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Error").field("kind", &self.kind).field("message", &self.message).finish()
    }
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.message == other.message
    }
}

impl Eq for Error {}

impl Error {
    /// Makes an error. Hosts use this to report failures of their own I/O.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), source_of_text: TextSource::Outside }
    }

    /// Use [`error!`].
    pub(crate) fn fixed(
        kind: ErrorKind,
        template: &'static str,
        arguments: &[&dyn Trusted],
    ) -> Self {
        Self { kind, message: fill(template, arguments), source_of_text: TextSource::Fixed }
    }

    /// Use [`quoting!`].
    pub(crate) fn quoting(kind: ErrorKind, message: String) -> Self {
        Self { kind, message, source_of_text: TextSource::Quotation }
    }

    /// Use `Masked::into_error`. A message of any other type counts as outside text.
    pub(crate) fn holding(kind: ErrorKind, message: impl Any + fmt::Display + Send + Sync) -> Self {
        Self {
            kind,
            message: message.to_string(),
            source_of_text: TextSource::Masked(Arc::new(message)),
        }
    }

    pub(crate) fn source_of_text(&self) -> &TextSource {
        &self.source_of_text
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

/// Makes an [`Error`] of literals and numbers, which a model may see as it is. Each `{}` takes an argument.
macro_rules! error {
    ($kind:ident, $template:literal $(, $argument:expr)* $(,)?) => {{
        const { $crate::text::check_template($template, <[&str]>::len(&[$(stringify!($argument)),*])) };
        $crate::Error::fixed($crate::ErrorKind::$kind, $template, &[$(&$argument),*])
    }};
}

/// Makes an [`Error`] that quotes the model, its server or the caller's options, as `format!` would.
/// The guard masks the known values in it.
macro_rules! quoting {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::quoting($crate::ErrorKind::$kind, format!($($message)+))
    };
}

pub(crate) use {error, quoting};
