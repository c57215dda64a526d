//! What a page, a table or a document says about the stretches of its text. A person tells a name
//! from a brand by where it stands, and `weighing.rs` does the same with this.

use std::ops::Range;

use foldhash::HashMap;
use serde::Deserialize;

/// The part of a page that a cell is in.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Zone {
    #[default]
    Content,
    /// The application's own words: navigation, buttons, labels and column headings.
    Interface,
    Code,
    /// A person's picture or initials.
    Avatar,
    /// The text of a `mailto:` link.
    MailLink,
}

/// A short text that stands by itself, such as a table's cell, a caption or a JSON value.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "(usize, usize, Zone, u32, usize, usize)")]
pub(crate) struct Cell {
    pub range: Range<usize>,
    pub zone: Zone,
    /// The same for the cells that stand at one place in repeated rows.
    pub series: u32,
    /// Its column's heading, as an index into [`Evidence::texts`].
    pub heading: usize,
    /// Its classes, microdata and the like, with spaces between them. It is an index too.
    pub names: usize,
}

impl From<(usize, usize, Zone, u32, usize, usize)> for Cell {
    fn from(cell: (usize, usize, Zone, u32, usize, usize)) -> Self {
        let (start, end, zone, series, heading, names) = cell;
        Self { range: start..end, zone, series, heading, names }
    }
}

#[derive(Clone, Deserialize)]
pub(crate) struct Evidence {
    /// In reading order.
    pub cells: Vec<Cell>,
    /// Each heading and list of names, once. The first is empty.
    pub texts: Vec<String>,
    #[serde(skip)]
    indexes: HashMap<String, usize>,
}

impl Default for Evidence {
    fn default() -> Self {
        Self { cells: Vec::new(), texts: vec![String::new()], indexes: HashMap::default() }
    }
}

impl Evidence {
    /// A longer text is prose, which speaks for itself.
    pub(crate) const MAX_CELL: usize = 200;

    /// The index by which a cell refers to this heading or these names.
    pub(crate) fn index_of(&mut self, text: &str) -> usize {
        if let Some(&index) = self.indexes.get(text) {
            return index;
        }
        self.indexes.insert(text.into(), self.texts.len());
        self.texts.push(text.into());
        self.texts.len() - 1
    }
}

/// The series of a place that is called `step`, inside the place whose series is `outer`.
pub(crate) fn series_within(outer: u32, step: &str) -> u32 {
    step.bytes()
        .fold(outer ^ 0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
