//! The guard around a page, and the loop that asks a model what to do with it.

mod abilities;
mod act;
mod asking;
mod attach;
mod beginning;
mod chat;
mod conversation;
mod decide;
mod guard;
mod narrate;
mod offer;
mod port;
mod preset;
mod progress;
mod prompt;
mod releasing;
mod replay;
mod run;
mod runner;
mod saved;
mod small;
mod user;
mod wording;

pub use abilities::SearchEngine;
pub use attach::Attachment;
pub use conversation::{Conversation, Request};
pub use guard::{Guard, GuardOptions};
pub use port::Effect;
pub use preset::Preset;
pub use replay::Recording;
pub use run::{Agent, RunOptions, RunResult, Status, Step};
pub use saved::SavedChat;
pub use user::{Answer, Cancel, Event, Question, Unattended, User};
