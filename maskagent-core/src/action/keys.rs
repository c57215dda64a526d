//! Reads the keys of `PRESS`.

use crate::browser::Key;
use crate::error::{Result, error, quoting};

const MAX_KEYS: usize = 30;

/// The name, the Windows key code, and other names.
const NAMED: [(&str, u32, &str); 14] = [
    ("Enter", 13, "return"),
    ("Tab", 9, ""),
    ("Escape", 27, "esc"),
    ("Space", 32, "spacebar"),
    ("Backspace", 8, ""),
    ("Delete", 46, "del"),
    ("ArrowLeft", 37, "left"),
    ("ArrowUp", 38, "up"),
    ("ArrowRight", 39, "right"),
    ("ArrowDown", 40, "down"),
    ("PageUp", 33, "pgup"),
    ("PageDown", 34, "pgdn"),
    ("End", 35, ""),
    ("Home", 36, ""),
];
const ALT: u8 = 1;
const CONTROL: u8 = 2;
const META: u8 = 4;
const SHIFT: u8 = 8;

impl Key {
    pub(crate) fn parse_all(keys: &str) -> Result<Vec<Self>> {
        let keys = keys.replace(" + ", "+");
        if !(1..=MAX_KEYS).contains(&keys.split_whitespace().count()) {
            return Err(error!(
                InvalidAction,
                "PRESS takes 1 to {} keys, with spaces between them", MAX_KEYS
            ));
        }
        keys.split_whitespace().map(Self::parse).collect()
    }

    fn parse(written: &str) -> Result<Self> {
        let unknown = || {
            let names = NAMED.map(|(name, ..)| name).join(", ");
            quoting!(
                InvalidAction,
                "{written:.40} is not a key. Use one character or {names}; for text, use TYPE"
            )
        };
        let (held, name) = match written.rsplit_once('+') {
            Some((held, "")) => (held, "+"),
            split => split.unwrap_or(("", written)),
        };
        let mut modifiers = 0;
        for modifier in held.split('+').filter(|modifier| !modifier.is_empty()) {
            modifiers |= match modifier.to_ascii_lowercase().as_str() {
                "alt" | "option" => ALT,
                "control" | "ctrl" => CONTROL,
                "meta" | "cmd" | "command" => META,
                "shift" => SHIFT,
                _ => return Err(unknown()),
            };
        }
        let is_it = |known: &str| !known.is_empty() && known.eq_ignore_ascii_case(name);
        let named = NAMED.iter().find(|(name, _, alias)| is_it(name) || is_it(alias));
        let (key, code, key_code) = match (named, name.to_ascii_uppercase().as_bytes()) {
            (Some(&(name, number, _)), _) => {
                (if name == "Space" { " " } else { name }, name.into(), number)
            }
            (_, &[letter @ b'A'..=b'Z']) => (name, format!("Key{}", letter as char), letter.into()),
            (_, &[digit @ b'0'..=b'9']) => (name, format!("Digit{name}"), digit.into()),
            (_, &[sign]) if sign.is_ascii_punctuation() => (name, String::new(), 0),
            _ => return Err(unknown()),
        };
        let is_shortcut = modifiers & !SHIFT != 0;
        // The clipboard would carry values past the release rule, and undo brings back halves of them.
        if is_shortcut && matches!(code.as_str(), "KeyC" | "KeyV" | "KeyX" | "KeyY" | "KeyZ")
            || modifiers == SHIFT && key == "Delete"
        {
            return Err(error!(
                Refused,
                "the clipboard and undo cannot be used: TYPE the value or its placeholder"
            ));
        }
        let text = match key {
            _ if is_shortcut => "",
            "Enter" => "\r",
            key if key.len() == 1 => key,
            _ => "",
        };
        Ok(Self { key: key.into(), code, key_code, text: text.into(), modifiers })
    }

    /// Whether it could change a text field's content by a piece. What is left of a value is no
    /// longer recognised, and a guess that is built up key by key would be masked once it is right.
    pub(crate) fn edits(&self) -> bool {
        self.key.len() == 1 || matches!(self.key.as_str(), "Backspace" | "Delete")
    }

    /// Whether it is of no use but to move about in the page.
    pub(crate) fn only_moves(&self) -> bool {
        self.modifiers & !SHIFT == 0
            && crate::text::among(&self.key, "Tab Escape PageUp PageDown Home End")
    }
}
