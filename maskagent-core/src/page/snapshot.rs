//! The DOM model: what the page script reports. `page-script/src/model.ts` documents each field.
//!
//! None of these types implements `Debug`, because they hold the page unmasked.

use serde::Deserialize;

use crate::detect::{Evidence, FieldFacts};
use crate::mask::{Field, Site};
use crate::text::{Offsets, Unit, floor_boundary, listed};

// The script's names are looked up in these lists, so that only a literal is written into a view.
const ROLES: &str = "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option \
    treeitem combobox textbox slider spinbutton select file clickable scrollable frame dialog menu listbox \
    row cell image canvas video audio embed object";
const STATES: &str = "checked selected expanded pressed disabled required invalid collapsed readonly \
    multiple current unread picker more-above more-below more-left more-right";
const LIMITS: &str = "depth elements text time";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Snapshot {
    pub place: Place,
    pub title: String,
    pub text: String,
    pub nodes: Vec<Node>,
    #[serde(default)]
    pub evidence: Evidence,
    pub tags: Vec<Tag>,
    heights: Vec<i64>,
    pub viewport: [f64; 2],
    pub scroll: [f64; 2],
    pub skipped: [bool; 2],
    pub rest: String,
    pub other_fields: Vec<Field>,
    #[serde(default)]
    pub modal: bool,
    #[serde(default)]
    pub calendars_on: Vec<u32>,
    #[serde(default)]
    pub is_pdf: bool,
    pub limit: Option<String>,
    pub next_ref: u32,
}

#[derive(Deserialize)]
pub(crate) struct Tag {
    pub name: String,
    pub start: usize,
    pub end: usize,
    pub depth: usize,
    pub inline: bool,
    pub attributes: Vec<(String, String)>,
    #[serde(default)]
    pub indents: Vec<usize>,
    pub r#ref: Option<u32>,
}

#[derive(Deserialize)]
pub(crate) struct Place {
    pub document: String,
    pub entry: String,
    pub url: String,
    origin: String,
    inherits: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Node {
    pub role: String,
    pub start: usize,
    pub end: usize,
    pub r#ref: Option<u32>,
    pub name: String,
    pub hint: String,
    pub label_at: Option<[usize; 2]>,
    pub facts: Option<Box<FieldFacts>>,
    pub group: String,
    pub href: String,
    pub level: usize,
    pub states: Vec<String>,
    pub rect: Option<[f64; 4]>,
    pub field: Option<Box<Field>>,
}

impl Node {
    pub(super) fn shown_role(&self) -> &'static str {
        listed(&self.role, ROLES).unwrap_or("element")
    }

    pub(super) fn shown_states(&self) -> Vec<&'static str> {
        let mut states: Vec<_> =
            self.states.iter().filter_map(|state| listed(state, STATES)).collect();
        if self.is_private_choice() {
            states.retain(|state| !matches!(*state, "checked" | "selected" | "current"));
        } else if self.role == "switch" {
            states.retain(|state| *state != "checked");
            states.insert(0, if self.is("checked") { "on" } else { "off" });
        }
        states
    }

    pub(crate) fn is(&self, state: &str) -> bool {
        self.states.iter().any(|held| held == state)
    }
}

impl Place {
    /// The document's site, given that of the frame around it.
    pub(crate) fn site(&self, parent: Option<&Site>) -> Site {
        Site::of(&self.url)
            .or_else(|| Site::of(&self.origin))
            .or_else(|| if self.inherits { parent.cloned() } else { None })
            .unwrap_or_else(|| Site::anonymous(&self.document))
    }
}

impl Snapshot {
    /// The limit at which reading stopped.
    pub(super) fn shown_limit(&self) -> Option<&'static str> {
        Some(listed(self.limit.as_ref()?, LIMITS).unwrap_or("size"))
    }

    /// Turns the script's UTF-16 offsets into byte offsets.
    pub(super) fn in_bytes(mut self) -> Self {
        let mut starts = Offsets::new(&self.text, Unit::Utf16);
        let mut ends = Offsets::new(&self.text, Unit::Utf16);
        let mut labels = Offsets::new(&self.text, Unit::Utf16);
        for node in &mut self.nodes {
            node.start = starts.in_bytes(node.start);
            node.end = ends.in_bytes(node.end).max(node.start);
            node.label_at = node
                .label_at
                .map(|[start, end]| [start, end.max(start)].map(|at| labels.in_bytes(at)));
        }
        for cell in &mut self.evidence.cells {
            let start = labels.in_bytes(cell.range.start);
            cell.range = start..labels.in_bytes(cell.range.end).max(start);
        }
        for tag in &mut self.tags {
            (tag.start, tag.end) = (starts.in_bytes(tag.start), ends.in_bytes(tag.end));
        }
        for offset in self.heights.iter_mut().step_by(2) {
            *offset = starts.in_bytes(*offset as usize) as i64;
        }
        self
    }

    /// When reading stopped at a limit, the end of the text is withheld: it may hold half a value.
    pub(super) fn readable_end(&self) -> usize {
        const TORN_END: usize = 4096;
        let torn = self.limit.as_ref().is_some_and(|limit| limit != "depth");
        floor_boundary(&self.text, self.text.len().saturating_sub(if torn { TORN_END } else { 0 }))
    }

    /// How far below the top of the viewport the text at `offset` stands.
    pub(super) fn height_at(&self, offset: usize) -> f64 {
        let (pairs, offset) = (self.heights.as_chunks::<2>().0, offset as i64);
        let next = pairs.partition_point(|pair| pair[0] <= offset);
        match (pairs[..next].last(), pairs.get(next)) {
            // Inside a long block, text is spread evenly down to where the block ends.
            (Some(&[from, top]), Some(&[to, bottom])) if to - from > 500 && bottom > top => {
                (top + (bottom - top) * (offset - from) / (to - from)) as f64
            }
            (Some(pair), _) | (None, Some(pair)) => pair[1] as f64,
            (None, None) => 0.0,
        }
    }
}
