//! What is kept of a run. All of it is plain data, and each stored format has a version.

mod audit;
mod chat;
mod recording;
mod report;
mod step;

pub use audit::AuditEntry;
pub use chat::SavedChat;
pub(crate) use chat::{Approval, Chat, ChatFile, Exchange, Scope};
pub use recording::Recording;
pub(crate) use recording::{Ending, Locator, entries_of, names_in, visit_texts};
pub use report::report;
pub use step::{Change, Failure, Outcome, Rejection, Status, Step, Target};
