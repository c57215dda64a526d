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
//! or through [`Cdp`] and [`Http`] beneath [`Chromium`] and [`Model`]. Bindings for other
//! languages step a [`Conversation`].
//!
//! # Features
//!
//! - `html`: `Redactor::mask_html` and its kin, which need no browser.
//! - `reqwest`: `Model::connect`, which reaches a model server from a Tokio runtime.

#![warn(missing_docs)]
// The traits are deliberately free of `Send` bounds, so that they work in wasm.
#![allow(async_fn_in_trait)]

mod action;
mod agent;
mod audit;
mod browser;
mod detect;
mod document;
mod error;
mod json;
mod kind;
mod llm;
mod mask;
mod order;
mod page;
mod text;

pub use action::{Action, AnswerKind, Confirmation, Decision, FieldValue, Key, Reason, Tool};
pub use agent::{
    Agent, Answer, Attachment, Cancel, Conversation, Effect, Event, Guard, GuardOptions, Preset,
    Question, Recording, Request, RunOptions, RunResult, SavedChat, SearchEngine, Status, Step,
    Unattended, User,
};
pub use audit::{AuditEntry, report};
pub use browser::{Browser, BrowserCall, CDP_EVENTS, Cdp, CdpEvent, Chromium, PAGE_SCRIPT};
pub use detect::{Finding, Options, built_in_kinds};
pub use error::{Error, ErrorKind, Result};
pub use json::from_json;
pub use kind::Kind;
#[cfg(feature = "reqwest")]
pub use llm::Reqwest;
pub use llm::{
    Delta, Http, HttpRequest, HttpResponse, Listener, Llm, MODEL_VARIABLES, Message, Model,
    ModelInfo, ModelOptions, ModelReply, ModelRequest, Provider, Role, ToolCall,
};
pub use mask::{Data, Hidden, Masked, RedactStream, Redactor, RestoreStream, Screenshot, Vault};
pub use page::{Capture, View};
pub use text::{Offsets, Unit};
