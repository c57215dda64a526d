//! What a model may ask for: the table of actions, how one is read, and what each would risk.

mod choose;
mod confirmation;
mod format;
mod intent;
mod keys;
mod padding;
mod parse;
mod receiver;
mod risk;
mod shape;
mod table;
mod tools;

pub(crate) use choose::option_for;
pub use confirmation::{Confirmation, Decision, Reason};
pub(crate) use intent::Intent;
pub(crate) use padding::objection_to_padding;
pub(crate) use parse::{after_thinking, is_data, json_objects};
pub(crate) use receiver::{Receiver, Risk, Sign, has_token, risk_of_address, risk_of_choice};
pub(crate) use risk::{Stance, Words};
pub(crate) use shape::{Shape, check_shape};
pub(crate) use table::ref_number;
pub use table::{Action, AnswerKind, FieldValue};
pub use tools::Tool;
pub(crate) use tools::{BUILT_IN, MaskedTool, action_type, built_in, is_tool_name};
