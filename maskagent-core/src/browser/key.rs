//! A key of the keyboard.

use schemars::JsonSchema;
use serde::Serialize;

/// One key with its modifiers, in the terms of a DOM `KeyboardEvent`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Key {
    /// Such as `Enter` or `a`.
    pub key: String,
    /// Such as `Enter` or `KeyA`.
    pub code: String,
    /// The legacy key code.
    pub key_code: u32,
    /// The text that it would type.
    pub text: String,
    /// Alt is 1, Control 2, Meta 4 and Shift 8.
    pub modifiers: u8,
}

impl Key {
    /// The key that types this character.
    pub(crate) fn typing(character: char) -> Self {
        let key_code = if character.is_ascii_alphanumeric() {
            character.to_ascii_uppercase().into()
        } else {
            0
        };
        Self {
            key: character.into(),
            code: String::new(),
            key_code,
            text: character.into(),
            modifiers: 0,
        }
    }
}
