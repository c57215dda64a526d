//! What the bindings for other languages use. A Rust program needs none of it.
//!
//! A binding holds a [`Conversation`], and carries out the [`Effect`]s that it asks for.

mod conversation;
mod mcp;
mod port;
mod shortening;

pub use self::conversation::{Conversation, Request};
pub use self::mcp::mcp_options;
pub use self::port::{Effect, Finished};
pub use crate::json::from_json;
pub use crate::llm::MODEL_VARIABLES;
pub use crate::mask::Hidden;
pub use crate::text::{Offsets, Unit};
