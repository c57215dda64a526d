//! Lets a language model operate a web browser without learning the user's personal data.
//!
//! There are three layers, each useful alone:
//!
//! - [`Redactor`] swaps personal data in text for placeholders, and back.
//! - [`Guard`] turns a page into a masked [`View`], and checks an [`Action`] before it puts the
//!   real values in and carries it out.
//! - [`Agent`] observes, asks a model, acts, and repeats.
//!
//! ```
//! let mut redactor = maskagent_core::Redactor::default();
//! let masked = redactor.mask("Write to ann@example.com or call +1 202 555 0143");
//! assert_eq!(masked, "Write to [EMAIL_1] or call [PHONE_1]");
//! assert_eq!(redactor.restore("I wrote to [EMAIL_1]"), "I wrote to ann@example.com");
//! ```
//!
//! The crate does no I/O. A Rust program supplies it through the [`Browser`] and [`Llm`] traits,
//! or through [`Cdp`], [`Bidi`] and [`Http`] beneath [`Chromium`], [`Firefox`] and [`Model`].
//! Bindings for other languages use the module [`host`].
//!
//! # Features
//!
//! - `html`: `Redactor::mask_html` and its kin, which need no browser.
//! - `mail`: that, and `Redactor::convert_mail`.
//! - `reqwest`: `Model::connect`, which reaches a model server from a Tokio runtime.

#![warn(missing_docs)]
// The traits are deliberately free of `Send` bounds, so that they work in wasm.
#![allow(async_fn_in_trait)]

// Each module imports only from those above it. `tests/layers.rs` checks that.
mod order;
mod text;
mod threads;

mod error;

mod json;
mod kind;

mod detect;

mod mask;

mod browser;
mod document;
mod picture;

mod page;

mod action;

mod llm;

mod record;

mod guard;

mod agent;

pub mod host;

pub use action::{Action, AnswerKind, Confirmation, Decision, FieldValue, Reason, Tool};
pub use agent::{Agent, Cancel, Preset, RunOptions, RunResult};
pub use browser::{
    BIDI_EVENTS, Bidi, BidiEvent, Browser, BrowserCall, CDP_EVENTS, Cdp, CdpEvent, Chromium,
    Firefox, Key, PAGE_SCRIPT,
};
pub use detect::{CustomDetector, Finding, Options, built_in_kinds};
pub use document::{FileOptions, FileStream, Format, Mode, Remarks};
pub use error::{Error, ErrorKind, Result};
pub use guard::{
    Answer, Attachment, Event, Guard, GuardOptions, Question, SearchEngine, Unattended, User,
};
pub use kind::Kind;
#[cfg(feature = "reqwest")]
pub use llm::Reqwest;
pub use llm::{
    Delta, Http, HttpRequest, HttpResponse, Listener, Llm, Message, Model, ModelInfo, ModelOptions,
    ModelReply, ModelRequest, Provider, Relay, RelayOptions, Role, ToolCall, Unmaskable,
};
pub use mask::{Data, Masked, RedactStream, Redactor, RestoreStream, Screenshot, Vault, VaultKey};
pub use page::{Capture, View};
pub use picture::{MaskedImage, Pdf, PdfPage, Pending, Picture, PictureReader, Reading, Word};
pub use record::{
    AuditEntry, Change, Failure, Outcome, Recording, Rejection, SavedChat, Status, Step, Target,
    report,
};
