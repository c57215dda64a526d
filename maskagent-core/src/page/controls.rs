//! Writes the tag of one control, such as `<e4 textbox "Email" empty required>`.

use super::lines::{Control, SHOWN_OPTIONS, quoted, quoted_cells};
use super::render::{At, NAME, Renderer};
use super::snapshot::Node;
use crate::mask::{Content, Field, Masked, Origin, SEALED, mask_options, masked};
use crate::text::{floor_boundary, listed};

const VALUE: usize = 1000;
/// In bytes, for a name that is taken from the text beside a control.
const BORROWED_NAME: usize = 60;

/// Whether there is nothing between the quotes.
fn is_blank(quoted: &Masked) -> bool {
    quoted.len() <= 2
}

impl Renderer<'_> {
    /// What the page calls a control other than by its own text, in quotes.
    fn label(&self, at: At, node: &Node, picture: Option<&Node>) -> Masked {
        let declared = node.field.as_ref().map_or(&node.name, |field| &field.facts.label);
        match (declared.is_empty(), picture, node.label_at) {
            (true, Some(picture), _) => quoted(&self.attribute(at, &picture.name)),
            (true, None, Some([start, end])) => {
                let text =
                    self.redactor.render(&at.frame.snapshot.text, start..end, &at.frame.spans);
                quoted(&text.shortened(BORROWED_NAME))
            }
            _ => quoted(&self.attribute(at, declared)),
        }
    }

    /// A control's own text, in quotes.
    fn content(&self, at: At, node: &Node) -> Masked {
        let text = &at.frame.snapshot.text;
        let range =
            if node.role == "combobox" { node.words_range(text) } else { node.start..node.end };
        let content = self.redactor.render(text, range, &at.frame.spans);
        // Two pieces are a caption with its icon or its count.
        let has_cells = content.matches(['\t', '\n']).count() > 1;
        let is_row = has_cells && matches!(node.role.as_str(), "clickable" | "link" | "option");
        if is_row { quoted_cells(&content) } else { quoted(&content) }
    }

    /// Unless a control `holds_all` of its text, that text follows its tag.
    pub(super) fn control(
        &mut self,
        at: At,
        node: &Node,
        r#ref: u32,
        holds_all: bool,
        picture: Option<&Node>,
    ) {
        let content = if holds_all { self.content(at, node) } else { Masked::fixed("\"\"") };
        let label = self.label(at, node, picture);
        let mut control = Control {
            r#ref,
            role: node.shown_role(),
            tag: masked!("<e{} {}", r#ref, node.shown_role()),
            states: node.states.clone(),
            holds_all,
            ..Control::default()
        };
        write_names(node, &content, &label, &mut control);
        let text = &at.frame.snapshot.text;
        if !holds_all && is_blank(&control.name) {
            let start = node.start..floor_boundary(text, node.end.min(node.start + NAME));
            control.name = quoted(
                &self.redactor.render(text, start, &at.frame.spans).shortened(BORROWED_NAME),
            );
        }
        if let Some(field) = &node.field {
            self.field(at, field, &mut control);
        } else if is_blank(&control.name) && !node.hint.is_empty() {
            control.name =
                quoted(&at.frame.attributes.masked(&node.hint, BORROWED_NAME, self.redactor));
            control.tag.say(" class=").push(&control.name);
        }
        let href = node.shown_href(text);
        if !href.is_empty() {
            control.tag.say(" to=").push(&quoted(&self.attribute(at, href)));
        }
        if node.is_private_choice() {
            control.states.retain(|state| state != "checked" && state != "selected");
        }
        for state in node.shown_states() {
            control.tag.say(" ").say(state);
        }
        control.tag.say(">");
        // A name that a box has borrowed from its row stays in the row, whose columns would shift without it.
        let is_from_row = node.label_at.is_some() && self.lines.is_in_row();
        let is_labelled = node.role == "combobox"
            || (is_blank(&content)
                && !matches!(node.role.as_str(), "link" | "button" | "clickable"));
        if is_labelled && !is_from_row {
            self.lines.absorb(&label);
        }
        self.lines.tag(&control.tag.clone(), at.height_of(node), Some(control));
    }

    fn field(&mut self, at: At, field: &Field, control: &mut Control) {
        let Some((purpose, content)) = at.frame.fields.get(&control.r#ref) else { return };
        let (facts, tag) = (&field.facts, &mut control.tag);
        let is_named = control.name.len() > 2;
        if let Some(input_type) = listed(&facts.r#type, "password date month time number range") {
            tag.say(" type=").say(input_type);
        }
        let fallback =
            [(" hint=", &facts.placeholder), (" name=", &facts.name), (" id=", &facts.id)];
        if let Some((key, text)) = fallback.into_iter().find(|(_, text)| !text.is_empty())
            && (!is_named
                || (key == " hint=" && matches!(content, Content::Empty) && *text != facts.label))
        {
            let shown = quoted(&self.attribute(at, text));
            tag.say(key).push(&shown);
            if !is_named {
                (control.name, control.nameless) = (shown, key != " hint=");
            }
        }
        let value = match content {
            Content::Empty => None,
            Content::Sealed => Some(Masked::fixed(SEALED)),
            Content::Hidden(slot) => Some(self.redactor.placeholder(*slot)),
            Content::Written(written) => Some(written.clone()),
            Content::Text => Some(at.frame.attributes.masked(&field.value, VALUE, self.redactor)),
        };
        match &value {
            Some(value) => tag.say(" value=").push(&quoted(value)),
            None => tag.say(" empty"),
        };
        control.purpose = Some(purpose.clone());
        control.field_name = self.attribute(at, &facts.name);
        control.multiline = facts.is_multiline();
        control.unfilled =
            value.is_none() || (field.options.is_some() && !matches!(content, Content::Written(_)));

        let Some(options) = &field.options else { return };
        let labels =
            options.iter().filter(|o| !o.disabled && !o.value.is_empty()).map(|o| o.label.as_str());
        control.options = mask_options(labels, purpose, self.redactor, Origin::Page(at.frame.site));
        tag.say(" options:");
        for option in control.options.iter().take(SHOWN_OPTIONS) {
            tag.say(" ").push(&quoted(&option.shortened(80)));
        }
        if control.options.len() > SHOWN_OPTIONS {
            tag.push(&masked!(
                " and {} more (READ_OPTIONS)",
                control.options.len() - SHOWN_OPTIONS
            ));
        }
    }
}

/// Writes a control's text and its label, as far as each says something.
fn write_names(node: &Node, content: &Masked, label: &Masked, control: &mut Control) {
    let has_label = !is_blank(label) && label != content;
    // Text such as "×" needs its label beside it.
    let says_little = content.chars().filter(|c| c.is_alphanumeric()).count() < 2;
    let is_value = node.role == "combobox" || node.field.is_some();
    control.name =
        if has_label && (says_little || is_value) { label.clone() } else { content.clone() };
    if has_label && is_value {
        control.tag.say(" ").push(label);
        if node.field.is_none() && !is_blank(content) {
            control.tag.say(" value=").push(content);
        }
        return;
    }
    if !is_blank(content) {
        control.tag.say(" ").push(content);
    }
    if has_label && says_little {
        control.tag.say(" ").push(label);
    }
}
