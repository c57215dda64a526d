//! The rendered elements of a frame as a masked tree, and its HTML.
//!
//! Its text is cut from the page's text after that was masked as a whole. So a value that is split
//! across tags, or is known only by the label in another cell, is hidden here as in the view.

use std::ops::Range;

use super::lines::{defused, quoted};
use super::masking::MaskedFrame;
use crate::mask::{Masked, Redactor, masked};

/// Not `value`, `style`, `src` or `data-*`, which hold what a person cannot see and no rule can read.
pub(crate) const HTML_ATTRIBUTES: &[&str] = &[
    "id",
    "class",
    "name",
    "type",
    "role",
    "href",
    "rel",
    "for",
    "placeholder",
    "title",
    "alt",
    "lang",
    "tabindex",
    "autocomplete",
    "aria-label",
    "aria-hidden",
    "disabled",
    "required",
    "readonly",
    "data-testid",
];
const VOID: [&str; 4] = ["input", "img", "hr", "embed"];
const MAX_ATTRIBUTE: usize = 2000;

pub(super) enum Child {
    Text(Masked),
    /// By its index in the outline.
    Element(usize),
}

pub(super) struct Element {
    pub name: Masked,
    pub inline: bool,
    pub attributes: Vec<(&'static str, Masked)>,
    pub r#ref: Option<u32>,
    /// Of a `<pre>`: how far each line is indented.
    pub indents: Vec<usize>,
    pub children: Vec<Child>,
}

/// Parents come before their children, and the root is first.
pub(crate) struct Outline {
    pub(super) elements: Vec<Element>,
    /// Reading stopped at a limit.
    pub partial: bool,
}

impl Element {
    pub(super) fn attribute(&self, name: &str) -> Option<&Masked> {
        self.attributes.iter().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    pub(super) fn is(&self, names: &str) -> bool {
        crate::text::among(&self.name, names)
    }

    pub(super) fn inner(&self) -> impl Iterator<Item = usize> {
        self.children.iter().filter_map(|child| match child {
            Child::Element(index) => Some(*index),
            Child::Text(_) => None,
        })
    }
}

impl Outline {
    pub(super) fn of(frame: &MaskedFrame, redactor: &Redactor) -> Self {
        let (snapshot, end) = (frame.snapshot, frame.snapshot.readable_end());
        let text = |range: Range<usize>| {
            let readable = range.start.min(end)..range.end.min(end);
            let masked = redactor.render(&snapshot.text, readable, &frame.spans);
            (!masked.is_empty())
                .then(|| Child::Text(masked.map_outside(|piece| piece.replace('\u{FFFC}', ""))))
        };
        let attribute = |text: &str| frame.attributes.masked(text, MAX_ATTRIBUTE, redactor);
        let (mut elements, mut open, mut cursor) = (Vec::<Element>::new(), Vec::<usize>::new(), 0);
        for next in snapshot.tags.iter().map(Some).chain([None]) {
            let is_over =
                |open: &mut usize| next.is_none_or(|tag| snapshot.tags[*open].depth >= tag.depth);
            while let Some(done) = open.pop_if(is_over) {
                let until = snapshot.tags[done].end.max(cursor);
                elements[done].children.extend(text(cursor..until));
                cursor = until;
            }
            let Some(tag) = next else { break };
            let (index, start) = (elements.len(), tag.start.max(cursor));
            if let Some(&parent) = open.last() {
                elements[parent].children.extend(text(cursor..start));
                elements[parent].children.push(Child::Element(index));
            }
            cursor = start;
            open.push(index);
            let attributes = tag.attributes.iter().filter_map(|(name, value)| {
                let known = HTML_ATTRIBUTES.iter().find(|known| *known == name)?;
                Some((*known, attribute(value)))
            });
            elements.push(Element {
                name: attribute(&tag.name),
                inline: tag.inline,
                attributes: attributes.collect(),
                r#ref: tag.r#ref,
                indents: tag.indents.clone(),
                children: Vec::new(),
            });
        }
        Self { elements, partial: snapshot.limit.is_some() }
    }

    /// The HTML of the element with this ref, or with `None` of the frame.
    pub(crate) fn html(&self, r#ref: Option<u32>) -> Option<Masked> {
        let index =
            self.elements.iter().position(|element| r#ref.is_none() || element.r#ref == r#ref)?;
        let mut html = Masked::default();
        self.write(index, &mut html);
        Some(html.trimmed())
    }

    /// The element's opening tag, and then its text.
    pub(crate) fn summary(&self, r#ref: u32) -> Option<Masked> {
        let index = self.elements.iter().position(|element| element.r#ref == Some(r#ref))?;
        let mut summary = Masked::default();
        self.opening(index, 100, &mut summary);
        summary.say(" ").push(&quoted(&self.text(index).shortened(300)));
        Some(summary)
    }

    pub(super) fn text(&self, index: usize) -> Masked {
        let mut text = Masked::default();
        for child in &self.elements[index].children {
            match child {
                Child::Text(piece) => text.push(piece),
                Child::Element(inner) => text.push(&self.text(*inner)),
            };
        }
        text
    }

    fn opening(&self, index: usize, longest: usize, html: &mut Masked) {
        let element = &self.elements[index];
        html.say("<").push(&tag_name(element));
        if let Some(r#ref) = element.r#ref {
            html.push(&masked!(" ref=\"e{}\"", r#ref));
        }
        for (name, value) in &element.attributes {
            html.say(" ").say(name).say("=").push(&quoted(&value.shortened(longest)));
        }
        html.say(">");
    }

    fn write(&self, index: usize, html: &mut Masked) {
        let element = &self.elements[index];
        if !element.inline && !html.ends_with('\n') {
            html.say("\n");
        }
        self.opening(index, 300, html);
        for child in &element.children {
            match child {
                Child::Element(inner) => self.write(*inner, html),
                Child::Text(text) => {
                    let text = if element.inline || !html.ends_with('>') {
                        text.clone()
                    } else {
                        let kept = text.trim_start_matches(['\n', '\t']).len();
                        text.slice(text.len() - kept..text.len())
                    };
                    html.push(&text.map_outside(|piece| defused(&piece.replace('<', "&lt;"))));
                }
            }
        }
        if !VOID.contains(&element.name.as_str()) {
            html.say("</").push(&tag_name(element)).say(">");
        }
    }
}

/// A page can name its own elements, and so forge the tags of the prompt.
fn tag_name(element: &Element) -> Masked {
    let is_plain = element.name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    let is_forged =
        element.is("page") || matches!(element.name.as_bytes(), [b'e', b'0'..=b'9', ..]);
    if is_plain && !is_forged { element.name.clone() } else { Masked::fixed("span") }
}
