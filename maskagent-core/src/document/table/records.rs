//! A table as records, for entering each row into a form.

use std::collections::BTreeMap;

use super::dialect::RowReader;
use super::layout::{ColumnRules, Headings, Layout};
use crate::error::{Result, error};

/// The rows of a CSV text, below its headings.
pub(crate) struct Records {
    pub headings: Vec<String>,
    /// The rows that are not blank.
    pub rows: Vec<Record>,
}

/// One row of [`Records`].
pub(crate) struct Record {
    /// The row's number, as a spreadsheet shows it.
    pub number: usize,
    /// Its cells. There may be more or fewer than there are headings.
    pub cells: Vec<String>,
}

impl Records {
    /// Reads any dialect. The `expected` headings tell their row from a title above it.
    pub(crate) fn read(text: &str, expected: &[String]) -> Result<Self> {
        let rules: BTreeMap<_, _> =
            expected.iter().map(|name| (name.clone(), "keep".into())).collect();
        let rules = ColumnRules::new(&rules)?;
        let layout = Layout::of(text, true, &rules);
        let Headings::InRow(first) = layout.headings else {
            return Err(error!(
                InvalidOption,
                "no row of it has headings for the recording's data"
            ));
        };
        let mut reader = RowReader::new(layout.dialect);
        let mut rows = Vec::new();
        for (index, row) in
            reader.rows(text, true).enumerate().skip(first).filter(|(_, row)| !row.is_blank())
        {
            let cells = row.cells.iter().map(|cell| layout.dialect.text_of(text, cell)).collect();
            rows.push(Record { number: index + 1, cells });
        }
        let headings = rows.remove(0).cells;
        rows.retain(|row| row.cells != headings);
        Ok(Self { headings, rows })
    }
}
