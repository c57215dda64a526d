//! What a model may ask for, and the checks between asking and doing.

mod choose;
mod format;
mod parse;
mod release;
mod risk;
mod table;

pub(crate) use choose::choose_option;
pub(crate) use format::format_for;
pub(crate) use parse::json_objects;
pub use release::{Confirmation, Decision, Reason};
pub(crate) use release::{Destination, Policy};
pub(crate) use risk::risk_of;
pub use table::{Action, FieldValue};
