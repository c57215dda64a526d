//! Masks JSON, HTML, tables and mail in place, so that every byte that is no value stays as it was.

mod file;
mod file_options;
mod flat;
mod form;
mod html;
#[cfg(feature = "html")]
mod html_in_place;
mod html_text;
mod json;
#[cfg(feature = "mail")]
mod mail;
mod markdown;
mod markup;
mod mixed;
mod nesting;
mod pass;
mod table;

use serde::de::IgnoredAny;
use serde_json::Value;

pub use self::file::FileStream;
pub use self::file_options::{FileOptions, Format, Mode, Remarks};
pub(crate) use self::html_text::html_text;
#[cfg(feature = "mail")]
pub use self::mail::{is_mail, may_be_start_of_mail};
use self::pass::{Pass, Style};
pub(crate) use self::table::{Record, Records};
use crate::error::Result;
use crate::mask::Redactor;

impl Redactor {
    /// Masks every string, number and key of a JSON value. A key says what its value is, so that
    /// no rule has to know the value. A number that is masked becomes a string.
    ///
    /// ```
    /// use serde_json::json;
    ///
    /// let mut redactor = maskagent_core::Redactor::default();
    /// let user = json!({"surname": "Qorvath", "note": "Ask Qorvath", "visits": 3});
    /// let masked = redactor.mask_json(&user);
    /// assert_eq!(masked, json!({"surname": "[PERSON_1]", "note": "Ask [PERSON_1]", "visits": 3}));
    /// assert_eq!(redactor.restore_json(&masked), user);
    /// ```
    pub fn mask_json(&mut self, value: &Value) -> Value {
        json::on_value(Pass::new(self, Style::Placeholders), value)
    }

    /// Like [`mask_json`](Self::mask_json), with each value's kind alone. Nothing is remembered.
    pub fn redact_json(&self, value: &Value) -> Value {
        json::on_value(Pass::new(&mut self.clone(), Style::Labels), value)
    }

    /// Restores every string and key of a JSON value, such as a tool call's arguments.
    pub fn restore_json(&self, value: &Value) -> Value {
        crate::json::map_strings(value, &|text| self.restore(text))
    }

    /// [`mask_json`](Self::mask_json) for a JSON or JSON Lines text, whose layout is kept.
    pub fn mask_json_text(&mut self, text: &str) -> Result<String> {
        Ok(json::on_text(Pass::new(self, Style::Placeholders), text, json::bad_lines(text)?))
    }

    /// [`redact_json`](Self::redact_json) for a JSON or JSON Lines text, whose layout is kept.
    pub fn redact_json_text(&self, text: &str) -> Result<String> {
        Ok(json::on_text(Pass::new(&mut self.clone(), Style::Labels), text, json::bad_lines(text)?))
    }

    /// [`restore_json`](Self::restore_json) for JSON Lines, or for a JSON text, which comes back
    /// without white space.
    pub fn restore_json_text(&self, text: &str) -> Result<String> {
        let is_one =
            serde_json::from_str::<IgnoredAny>(text.trim_start_matches('\u{FEFF}')).is_ok();
        Ok(json::restore(self, json::checked(text)?, !is_one))
    }

    /// Masks the text, attributes, fields, scripts and comments of an HTML document or fragment.
    ///
    /// ```
    /// let mut redactor = maskagent_core::Redactor::default();
    /// let html = "<p><b>ann</b>@example.com <input type=password value=hunter2>";
    /// let masked = "<p><b>[EMAIL_1]</b> <input type=password value=***REDACTED***>";
    /// assert_eq!(redactor.mask_html(html), masked);
    /// ```
    #[cfg(feature = "html")]
    pub fn mask_html(&mut self, html: &str) -> String {
        html_in_place::mask(Pass::new(self, Style::Placeholders), html)
    }

    /// Like [`mask_html`](Self::mask_html), with each value's kind alone. Nothing is remembered.
    #[cfg(feature = "html")]
    pub fn redact_html(&self, html: &str) -> String {
        html_in_place::mask(Pass::new(&mut self.clone(), Style::Labels), html)
    }

    /// Puts the real values back into HTML, escaped so that each stays text.
    #[cfg(feature = "html")]
    pub fn restore_html(&self, html: &str) -> String {
        html_in_place::restore(self, html)
    }
}
