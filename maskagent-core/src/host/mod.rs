//! What the bindings for other languages use. A Rust program needs none of it.
//!
//! A binding holds a [`Conversation`], and carries out the [`Effect`]s that it asks for.

mod conversation;
mod detector;
mod mcp;
mod port;
mod sharing;

pub use self::conversation::{Conversation, Driver, Request};
pub use self::mcp::mcp_options;
pub use self::port::{Effect, Finished};
pub use self::sharing::SharedRedactor;
pub use crate::agent::{PlannedRow, RowPlan};
#[cfg(all(feature = "separate-model", target_family = "wasm"))]
pub use crate::detect::load_model;
#[cfg(feature = "mail")]
pub use crate::document::{is_mail, may_be_start_of_mail};
pub use crate::json::from_json;
pub use crate::llm::MODEL_VARIABLES;
pub use crate::mask::Hidden;
pub use crate::picture::reading_from_json;
#[cfg(feature = "choose-vectors")]
pub use crate::text::vectors::with_each_instruction_set;
pub use crate::text::{Offsets, Unit};
pub use detector::{Span, hosts_detector};
