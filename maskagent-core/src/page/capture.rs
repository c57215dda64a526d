//! How a screenshot is asked for, and what of a page's text and fields it must cover.

use serde::Deserialize;
use serde_json::{Value, json};

use super::masking::MaskedFrame;
use super::snapshot::Node;
use crate::mask::{Content, Redactor, SEALED};
use crate::text::{Offsets, Unit};

pub(super) const UNSTEADY: &str = "the page kept changing, or could not be measured";

/// How to take a screenshot.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Capture {
    /// Tags each control with its ref.
    pub mark_refs: bool,
    /// Scrolls through up to ten screens of the page, and back.
    pub full_page: bool,
    /// Keeps only the element with this ref.
    #[serde(skip)]
    pub(crate) crop: Option<u32>,
}

impl Capture {
    /// For a model that acts on what it sees.
    pub(crate) const TAGGED: Self = Self { mark_refs: true, full_page: false, crop: None };
}

/// What to cover in one frame.
pub(super) struct Targets {
    /// Each is a range of the text or a ref, as the page script takes it.
    pub places: Vec<Value>,
    /// What to write over each place.
    pub labels: Vec<String>,
}

impl Targets {
    pub(super) fn of(frame: &MaskedFrame, redactor: &Redactor) -> Self {
        let mut offsets = Offsets::new(&frame.snapshot.text, Unit::Utf16);
        let texts = frame.spans.iter().map(|(range, slot)| {
            let range = json!([offsets.in_units(range.start), offsets.in_units(range.end)]);
            (range, redactor.vault().placeholder(*slot))
        });
        let nodes = frame.snapshot.nodes.iter();
        let controls =
            nodes.filter_map(|node| Some((node.r#ref?.into(), label_of(node, frame, redactor)?)));
        let (places, labels) = texts.chain(controls).unzip();
        Self { places, labels }
    }
}

/// The label for a control that draws a masked value itself, where no range can reach it.
fn label_of(node: &Node, frame: &MaskedFrame, redactor: &Redactor) -> Option<String> {
    let hides = |text: &str| frame.attributes.hides(text).then(String::new);
    let Some(field) = &node.field else {
        if node.is_private_choice() {
            return Some(String::new());
        }
        // An `<input>` draws its caption or its file's name.
        let has_no_text =
            frame.snapshot.text[node.start..node.end].trim_matches('\u{FFFC}').is_empty();
        return match node.role.as_str() {
            "file" | "calendar" => Some(String::new()),
            "frame" => None,
            _ if has_no_text => hides(&node.name),
            _ => None,
        };
    };
    let has_hidden_option = || {
        let mut texts = field.options.iter().flatten().flat_map(|item| [&item.label, &item.group]);
        texts.any(|text| !redactor.detect(text).is_empty())
    };
    let (_, content) = frame.fields.get(&node.r#ref?)?;
    match content {
        Content::Sealed => Some(SEALED.into()),
        Content::Hidden(slot) => Some(redactor.vault().placeholder(*slot)),
        Content::Written(written) if redactor.tokens(written).next().is_some() => {
            Some(written.to_string())
        }
        _ if has_hidden_option() => Some(String::new()),
        Content::Written(_) => None,
        Content::Text => hides(&field.value),
        Content::Empty => hides(&field.facts.placeholder),
    }
}
