//! The fields of an HTML document, which are judged like those of a live page.

use std::ops::Range;

use foldhash::HashMap;

use super::markup::{Attribute, Piece, Tag, pieces, text_until};
use super::pass::{Pass, Style};
use crate::detect::{FieldFacts, Purpose};
use crate::kind::Kind;
use crate::mask::{Content, Field, SEALED, is_roster};
use crate::text::{among, floor_boundary};

/// Inputs whose value is the page's, and not typed by anyone.
const UNTYPED: &str = "checkbox radio button submit reset image file range color";
const MAX_LABEL: usize = 120;

/// What is known of the fields at one point of a document.
#[derive(Default)]
pub(super) struct Form {
    /// By the id of their field.
    labels: HashMap<String, String>,
    /// The text of the `<label>` that is open.
    around: String,
    legend: String,
    /// The open `<select>` asks for something personal.
    pub in_personal_list: bool,
    /// Its options are the same for everyone, such as countries or months.
    pub in_roster: bool,
}

impl Form {
    pub(super) fn new(html: &str, pieces: &[Piece]) -> Self {
        let label = |(index, piece): (usize, &Piece)| match piece {
            Piece::Open(tag) if tag.name == "label" && !tag.get("for").is_empty() => {
                Some((tag.get("for").into(), text_until(html, &pieces[index..], "label")))
            }
            _ => None,
        };
        Self { labels: pieces.iter().enumerate().filter_map(label).collect(), ..Self::default() }
    }

    /// Follows the first of `pieces`. `before` is the page's text so far.
    pub(super) fn follow(&mut self, html: &str, pieces: &[Piece], before: &str) {
        if let Piece::Open(tag) | Piece::Close(tag) = &pieces[0]
            && !among(&tag.name, "option optgroup hr")
        {
            (self.in_personal_list, self.in_roster) = (false, false);
        }
        match &pieces[0] {
            Piece::Open(tag) if tag.name == "label" => {
                self.around = text_until(html, pieces, "label")
            }
            Piece::Open(tag) if tag.name == "legend" => {
                self.legend = text_until(html, pieces, "legend")
            }
            Piece::Open(tag) if tag.name == "select" => {
                let purpose = self.facts(tag, before).purpose();
                self.in_personal_list =
                    matches!(purpose, Purpose::Personal(..) | Purpose::DatePart(_));
                self.in_roster = is_roster(&purpose);
            }
            Piece::Close(tag) if tag.name == "label" => self.around.clear(),
            Piece::Close(tag) if tag.name == "fieldset" => self.legend.clear(),

            _ => {}
        }
    }

    fn facts(&self, tag: &Tag, before: &str) -> FieldFacts {
        let r#type = match tag.name.as_str() {
            "select" | "textarea" => tag.name.clone(),
            _ => tag.get("type").to_ascii_lowercase(),
        };
        let for_it = self.labels.get(tag.get("id")).map_or("", String::as_str);
        let labels = [tag.get("aria-label"), for_it, &self.around, tag.get("title")];
        let tail = &before[floor_boundary(before, before.len().saturating_sub(2 * MAX_LABEL))..];
        let nearby = tail.trim_end().rsplit(['\n', '\t', '\u{FFFC}']).next().unwrap_or_default();
        let may_be_label = nearby.len() <= MAX_LABEL && r#type != "hidden";
        FieldFacts {
            concealed: r#type == "password",
            nearby: if may_be_label { nearby } else { "" }.into(),
            r#type,
            autocomplete: tag.get("autocomplete").into(),
            name: tag.get("name").into(),
            id: tag.get("id").into(),
            class: tag.get("class").into(),
            label: labels.into_iter().find(|label| !label.is_empty()).unwrap_or_default().into(),
            placeholder: tag.get("placeholder").into(),
            group: self.legend.clone(),
            ..FieldFacts::default()
        }
    }

    /// Hides the personal fields of markup that stands in a comment, a script or an attribute.
    pub(super) fn hide_nested(&self, pass: &mut Pass, html: &str, range: Range<usize>) {
        for piece in pieces(&html[range.clone()]) {
            if let Piece::Open(tag) = piece
                && let Some(Attribute { value, value_at, .. }) = tag.find("value")
                && !value.contains(['{', '<', '\\'])
                && matches!(self.facts(&tag, "").purpose(), Purpose::Personal(..))
            {
                let at = range.start + value_at.start..range.start + value_at.end;
                self.hide(pass, &tag, "", value, at);
            }
        }
    }

    /// Hides a field's whole value if its purpose calls for that, and returns whether it did.
    pub(super) fn hide(
        &self,
        pass: &mut Pass,
        tag: &Tag,
        before: &str,
        value: &str,
        at: Range<usize>,
    ) -> bool {
        let field =
            Field { facts: self.facts(tag, before), value: value.into(), ..Field::default() };
        let purpose = field.purpose_among(true);
        let is_personal = matches!(purpose, Purpose::Personal(..));
        let is_shown_field = among(&tag.name, "input textarea") && field.facts.r#type != "hidden";
        let is_typed = !among(&field.facts.r#type, UNTYPED) && (is_personal || is_shown_field);
        if !is_typed || pass.is_verbatim(&at) {
            return false;
        }
        match (field.learn(&purpose, None, pass.redactor, pass.origin), pass.style) {
            (Content::Hidden(slot), _) => pass.hide(at, slot, value),
            (Content::Sealed, Style::Placeholders) => pass.edits.push((at, SEALED.into())),
            (Content::Sealed, Style::Labels) => {
                pass.edits.push((at, format!("[{}]", Kind::PASSWORD)))
            }
            _ => return false,
        }
        true
    }
}
