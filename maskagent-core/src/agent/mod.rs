//! The guard around a page, and the loop that asks a model what to do with it.

mod act;
mod conversation;
mod enter;
mod guard;
mod locate;
mod navigate;
mod offer;
mod port;
mod prompt;
mod run;
mod runner;
mod user;

pub use conversation::{Conversation, Request};
pub use guard::{Guard, GuardOptions};
pub use port::Effect;
pub use run::{Agent, RunOptions, RunResult, Status, Step};
pub use user::{Cancel, Event, Unattended, User};
