//! The guard around a page, and the loop that asks a model what to do with it.

mod abilities;
mod act;
mod asking;
mod chat;
mod conversation;
mod decide;
mod guard;
mod narrate;
mod offer;
mod port;
mod progress;
mod prompt;
mod run;
mod runner;
mod small;
mod user;
mod wording;

pub use abilities::SearchEngine;
pub use conversation::{Conversation, Request};
pub use guard::{Guard, GuardOptions};
pub use port::Effect;
pub use run::{Agent, RunOptions, RunResult, Status, Step};
pub use user::{Answer, Cancel, Event, Question, Unattended, User};
