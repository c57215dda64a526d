//! Writes a masked page as lines of text, with its controls in place.

use std::ops::Range;

use super::lines::{Control, Line, Lines, quoted};
use super::masking::MaskedFrame;
use super::read::Frame;
use super::snapshot::Node;
use crate::mask::{Content, Field, Masked, Origin, Redactor, SEALED, mask_options, masked};
use crate::text::{floor_boundary, listed};

const NAME: usize = 200;
const VALUE: usize = 1000;
const OPTIONS: usize = 40;

pub(super) struct Renderer<'a> {
    pub frames: &'a [Frame],
    pub masked: &'a [MaskedFrame<'a>],
    pub redactor: &'a mut Redactor,
    pub lines: Lines,
}

/// A frame being written, and where its viewport begins.
#[derive(Clone, Copy)]
struct At<'a> {
    index: usize,
    frame: &'a MaskedFrame<'a>,
    top: f64,
}

impl At<'_> {
    fn height(&self, offset: usize) -> f64 {
        self.top + self.frame.snapshot.height_at(offset)
    }

    fn height_of(&self, node: &Node) -> f64 {
        // A tall box is as near as its nearest part.
        let nearest =
            |[_, y, _, height]: [f64; 4]| (self.top + y).max((self.top + y + height).min(0.0));
        node.rect.map_or_else(|| self.height(node.start), nearest)
    }
}

impl<'a> Renderer<'a> {
    pub(super) fn render(mut self) -> Vec<Line> {
        self.frame(0, 0.0);
        self.lines.finish()
    }

    fn frame(&mut self, index: usize, top: f64) {
        let at = At { index, frame: &self.masked[index], top };
        let snapshot = at.frame.snapshot;
        let end = snapshot.readable_end();
        let (mut cursor, mut table_end) = (0, 0);
        let mut dialog_ends: Vec<usize> = Vec::new();
        for (position, node) in snapshot.nodes.iter().enumerate() {
            if node.start >= end {
                break;
            }
            if node.start < cursor {
                continue;
            }
            self.text_and_closings(at, cursor..node.start, &mut dialog_ends);
            cursor = node.start;
            if cursor > table_end {
                self.lines.table = None;
            }
            match (node.role.as_str(), node.r#ref) {
                ("heading", _) => {
                    self.lines.prefix(masked!("{} ", Masked::repeated("#", node.level.clamp(1, 6))))
                }
                ("item", _) => self.lines.prefix(Masked::fixed("- ")),
                ("table", _) => {
                    (table_end, self.lines.table) = (table_end.max(node.end), Some(None))
                }
                ("dialog", _) => {
                    let tag = self.simple_tag(at, node);
                    self.lines.own_line(&tag, at.height(node.start), None);
                    dialog_ends.push(node.end);
                }
                ("frame", _) => self.child_frame(at, node),
                (_, None) => {
                    self.lines.tag(&self.simple_tag(at, node), at.height(node.start), None)
                }
                (role, Some(r#ref)) => {
                    let inner =
                        snapshot.nodes[position + 1..].iter().take_while(|n| n.start < node.end);
                    let holds_all = node.end <= end
                        && node.end - node.start <= NAME
                        && role != "scrollable"
                        && inner.clone().all(|n| n.r#ref.is_none());
                    let picture = inner.take(3).find(|n| holds_all && n.role == "image");
                    self.control(at, node, r#ref, holds_all, picture);
                    cursor = if holds_all { node.end } else { cursor };
                    if holds_all && node.end > table_end && !matches!(role, "link" | "clickable") {
                        self.lines.end_line();
                    }
                }
            }
        }
        self.text_and_closings(at, cursor..end.max(cursor), &mut dialog_ends);
        if let Some(limit) = snapshot.shown_limit() {
            let note =
                masked!("(Part of this page is withheld: it is past the limit on {}.)", limit);
            self.lines.own_line(&note, 0.0, None);
        }
        self.lines.end_line();
    }

    fn text_and_closings(&mut self, at: At, mut range: Range<usize>, dialog_ends: &mut Vec<usize>) {
        while let Some(end) = dialog_ends.pop_if(|end| *end <= range.end) {
            let end = end.max(range.start);
            self.text(at, range.start..end);
            let height = at.height(end.saturating_sub(1));
            self.lines.own_line(&Masked::fixed("</dialog>"), height, None);
            range.start = end;
        }
        self.text(at, range);
    }

    fn text(&mut self, at: At, range: Range<usize>) {
        let text = &at.frame.snapshot.text;
        let mut start = range.start;
        for line in text[range.clone()].split('\n') {
            if start > range.start {
                self.lines.end_line();
            }
            let end = start + line.len();
            if !line.is_empty() {
                let masked = self.redactor.render(text, start..end, &at.frame.spans);
                self.lines.text(&masked, at.height(start), at.height(end - 1));
            }
            start = end + 1;
        }
    }

    fn attribute(&self, at: At, text: &str) -> Masked {
        at.frame.attributes.masked(text, NAME, self.redactor)
    }

    /// `<image "A cat">`.
    fn simple_tag(&self, at: At, node: &Node) -> Masked {
        let mut tag = masked!("<{}", node.shown_role());
        if !node.name.is_empty() {
            tag.say(" ").push(&quoted(&self.attribute(at, &node.name)));
        }
        tag.say(">");
        tag
    }

    fn child_frame(&mut self, at: At, node: &Node) {
        let parent = node.r#ref.map(|element| (at.index, element));
        let height = at.height_of(node);
        let Some(child) = self.frames.iter().position(|frame| frame.parent == parent) else {
            let note = Masked::fixed("(A frame is withheld: it could not be read.)");
            return self.lines.own_line(&note, height, None);
        };
        if !self.masked[child].snapshot.text.is_empty() {
            let [_, y, _, tall] = node.rect.unwrap_or_default();
            self.lines.own_line(&self.simple_tag(at, node), height, None);
            self.frame(child, at.top + y);
            self.lines.own_line(&Masked::fixed("</frame>"), at.top + y + tall, None);
        }
    }

    /// `<e4 link "Terms">`. Unless it `holds_all` of its text, that text follows the tag.
    fn control(
        &mut self,
        at: At,
        node: &Node,
        r#ref: u32,
        holds_all: bool,
        picture: Option<&Node>,
    ) {
        let text = &at.frame.snapshot.text;
        let content = if holds_all { node.start..node.end } else { 0..0 };
        let content = quoted(&self.redactor.render(text, content, &at.frame.spans));
        let label = node.field.as_ref().map_or(&node.name, |field| &field.facts.label);
        let label =
            if label.is_empty() { picture.map_or(label, |picture| &picture.name) } else { label };
        let label = quoted(&self.attribute(at, label));
        let is_blank = |name: &Masked| name.len() <= 2;

        let mut tag = masked!("<e{} {}", r#ref, node.shown_role());
        // Text such as "×" needs its label beside it.
        let needs_label =
            content.chars().filter(|c| c.is_alphanumeric()).count() < 2 && content != label;
        if !is_blank(&content) {
            tag.say(" ").push(&content);
        }
        if needs_label && !is_blank(&label) {
            tag.say(" ").push(&label);
        }
        let mut control = Control {
            r#ref,
            role: node.shown_role(),
            name: if needs_label && !is_blank(&label) { label.clone() } else { content.clone() },
            states: node.states.clone(),
            holds_all,
            ..Control::default()
        };
        if !holds_all && is_blank(&control.name) {
            let start = node.start..floor_boundary(text, node.end.min(node.start + NAME));
            control.name =
                quoted(&self.redactor.render(text, start, &at.frame.spans).shortened(60));
        }
        if let Some(field) = &node.field {
            self.field(at, field, &mut tag, &mut control);
        } else if is_blank(&control.name) && !node.hint.is_empty() {
            control.name = quoted(&at.frame.attributes.masked(&node.hint, 60, self.redactor));
            tag.say(" class=").push(&control.name);
        }
        let href = node.shown_href(text);
        if !href.is_empty() {
            tag.say(" to=").push(&quoted(&self.attribute(at, href)));
        }
        if node.is_private_choice() {
            control.states.retain(|state| state != "checked" && state != "selected");
        }
        for state in node.shown_states() {
            tag.say(" ").say(state);
        }
        tag.say(">");
        if is_blank(&content) && !matches!(node.role.as_str(), "link" | "button" | "clickable") {
            self.lines.absorb(&label);
        }
        self.lines.tag(&tag, at.height_of(node), Some(control));
    }

    fn field(&mut self, at: At, field: &Field, tag: &mut Masked, control: &mut Control) {
        let Some((purpose, content)) = at.frame.fields.get(&control.r#ref) else { return };
        let facts = &field.facts;
        if let Some(input_type) = listed(&facts.r#type, "password date month time number range") {
            tag.say(" type=").say(input_type);
        }
        let fallback =
            [(" hint=", &facts.placeholder), (" name=", &facts.name), (" id=", &facts.id)];
        if let Some((key, text)) = fallback.into_iter().find(|(_, text)| !text.is_empty())
            && (facts.label.is_empty()
                || (key == " hint=" && matches!(content, Content::Empty) && *text != facts.label))
        {
            let shown = quoted(&self.attribute(at, text));
            tag.say(key).push(&shown);
            if facts.label.is_empty() {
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
        for option in control.options.iter().take(OPTIONS) {
            tag.say(" ").push(&quoted(&option.shortened(80)));
        }
        if control.options.len() > OPTIONS {
            tag.push(&masked!(" and {} more", control.options.len() - OPTIONS));
        }
    }
}
