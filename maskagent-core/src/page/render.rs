//! Writes a masked page as lines of text, with its controls in place.

use std::ops::Range;

use super::lines::{Layer, Line, Lines, quoted, quoted_cells};
use super::masking::MaskedFrame;
use super::pictures::PictureText;
use super::read::Frame;
use super::snapshot::Node;
use crate::mask::{Masked, Redactor, masked};

/// In bytes: the longest text that goes into a tag.
pub(super) const NAME: usize = 200;

/// A dialog or menu that is being written.
struct OpenLayer {
    role: &'static str,
    end: usize,
    /// The layer of the lines around it.
    outer: Layer,
}

pub(super) struct Renderer<'a> {
    pub frames: &'a [Frame],
    pub masked: &'a [MaskedFrame<'a>],
    /// Those that are still to be written.
    pub pictures: Vec<PictureText>,
    pub redactor: &'a mut Redactor,
    pub lines: Lines,
}

/// A frame being written, and where its viewport begins.
#[derive(Clone, Copy)]
pub(super) struct At<'a> {
    index: usize,
    pub frame: &'a MaskedFrame<'a>,
    top: f64,
}

impl At<'_> {
    fn height(&self, offset: usize) -> f64 {
        self.top + self.frame.snapshot.height_at(offset)
    }

    pub(super) fn height_of(&self, node: &Node) -> f64 {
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
        let (mut cursor, mut table_end, mut row_end) = (0, 0, 0);
        let mut layers: Vec<OpenLayer> = Vec::new();
        let frames_layer = self.lines.layer;
        if snapshot.modal {
            self.lines.layer = Layer::Covered;
        }
        for (position, node) in snapshot.nodes.iter().enumerate() {
            if node.start >= end {
                break;
            }
            if node.start < cursor {
                continue;
            }
            self.text_and_closings(at, cursor..node.start, &mut layers);
            cursor = node.start;
            self.pictures_before(at, cursor);
            if cursor > table_end {
                self.lines.table = None;
            }
            self.lines.in_row = cursor < row_end;
            match (node.role.as_str(), node.r#ref) {
                ("heading", _) => {
                    self.lines.prefix(masked!("{} ", Masked::repeated("#", node.level.clamp(1, 6))))
                }
                ("item", _) => self.lines.prefix(Masked::fixed("- ")),
                ("table", _) => {
                    (table_end, self.lines.table) = (table_end.max(node.end), Some(None))
                }
                ("dialog" | "menu", _) => {
                    layers.push(OpenLayer {
                        role: node.shown_role(),
                        end: node.end,
                        outer: self.lines.layer,
                    });
                    self.lines.end_line();
                    if node.is("front") && frames_layer != Layer::Covered {
                        self.lines.layer = Layer::Front;
                    }
                    self.lines.own_line(&self.simple_tag(at, node), at.height(node.start), None);
                }
                ("calendar", _) => {
                    let note = Masked::fixed(
                        "(A calendar is withheld, as it shows a private date. TYPE into its field.)",
                    );
                    self.lines.own_line(&note, at.height_of(node), None);
                }
                ("closed", _) => {
                    let note =
                        Masked::fixed("(A part of the page is withheld: it is closed to reading.)");
                    self.lines.own_line(&note, at.height(node.start), None);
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
                    let is_in_row = node.end <= table_end.max(row_end);
                    let is_inline = matches!(role, "link" | "clickable" | "cell");
                    if role == "scrollable" || (holds_all && !is_in_row && !is_inline) {
                        self.lines.end_line();
                    } else if !holds_all && is_inline {
                        row_end = row_end.max(node.end);
                    }
                }
            }
        }
        self.text_and_closings(at, cursor..end.max(cursor), &mut layers);
        self.lines.end_line();
        self.pictures_before(at, usize::MAX);
        (self.lines.layer, self.lines.in_row) = (frames_layer, false);
        if let Some(limit) = snapshot.shown_limit() {
            let note =
                masked!("(Part of this page is withheld: it is past the limit on {}.)", limit);
            self.lines.own_line(&note, 0.0, None);
        }
        self.lines.end_line();
    }

    fn text_and_closings(&mut self, at: At, mut range: Range<usize>, layers: &mut Vec<OpenLayer>) {
        while let Some(layer) = layers.pop_if(|layer| layer.end <= range.end) {
            let end = layer.end.max(range.start);
            self.text(at, range.start..end);
            let height = at.height(end.saturating_sub(1));
            self.lines.own_line(&masked!("</{}>", layer.role), height, None);
            self.lines.layer = layer.outer;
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
                self.pictures_before(at, start);
            }
            let end = start + line.len();
            if !line.is_empty() {
                let masked = self.redactor.render(text, start..end, &at.frame.spans);
                self.lines.text(&masked, at.height(start), at.height(end - 1));
            }
            start = end + 1;
        }
    }

    /// Writes what the pictures before `offset` say, unless that would break up a line.
    fn pictures_before(&mut self, at: At, offset: usize) {
        if !self.lines.is_between_lines() {
            return;
        }
        let is_due =
            |picture: &mut PictureText| picture.frame == at.index && picture.offset < offset;
        for picture in self.pictures.extract_if(.., is_due) {
            let height = at.top + picture.height;
            let Some(text) = picture.text else {
                let tag = Masked::fixed("<picture of a card or an identity document, withheld>");
                self.lines.own_line(&tag, height, None);
                continue;
            };
            let rows = text.split_lines();
            if let [row] = &rows[..] {
                self.lines.own_line(&masked!("<picture text={}>", quoted_cells(row)), height, None);
                continue;
            }
            self.lines.own_line(&Masked::fixed("<picture>"), height, None);
            for row in &rows {
                self.lines.text(row, height, height);
                self.lines.end_line();
            }
            self.lines.own_line(&Masked::fixed("</picture>"), height, None);
        }
    }

    pub(super) fn attribute(&self, at: At, text: &str) -> Masked {
        at.frame.attributes.masked(text, NAME, self.redactor)
    }

    /// `<image "A cat">`.
    fn simple_tag(&self, at: At, node: &Node) -> Masked {
        let mut tag = masked!("<{}", node.shown_role());
        if !node.name.is_empty() {
            tag.say(" ").push(&quoted(&self.attribute(at, &node.name)));
        }
        for state in node.shown_states() {
            tag.say(" ").say(state);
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
        let has_picture_text = self.pictures.iter().any(|picture| picture.frame == child);
        if has_picture_text || !self.masked[child].snapshot.text.is_empty() {
            let [_, y, _, tall] = node.rect.unwrap_or_default();
            self.lines.own_line(&self.simple_tag(at, node), height, None);
            self.frame(child, at.top + y);
            self.lines.own_line(&Masked::fixed("</frame>"), at.top + y + tall, None);
        }
    }
}
