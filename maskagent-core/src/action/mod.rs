//! What a model may ask for, and the checks between asking and doing.

mod choose;
mod format;
mod keys;
mod padding;
mod parse;
mod receiver;
mod release;
mod risk;
mod shape;
mod table;
mod tools;

pub(crate) use choose::choose_option;
pub(crate) use format::format_for;
pub use keys::Key;
pub(crate) use padding::objection_to_padding;
pub(crate) use parse::{after_thinking, json_objects};
pub(crate) use receiver::{Receiver, Risk, Sign, has_token, risk_of_address, risk_of_choice};
pub use release::{Confirmation, Decision, Reason};
pub(crate) use release::{Destination, Policy};
pub(crate) use risk::{Stance, Words};
pub(crate) use shape::{Shape, check_shape};
pub use table::{Action, AnswerKind, FieldValue};
pub use tools::Tool;
pub(crate) use tools::{BUILT_IN, built_in, is_tool_name};
