//! A table's column heading is the label of every cell below it.

use super::snapshot::Snapshot;
use crate::detect::{FieldFacts, Purpose};
use crate::mask::{Origin, Redactor, Span};

const MAX_CELL: usize = 200;

pub(super) fn learn_columns(
    snapshot: &Snapshot,
    redactor: &mut Redactor,
    origin: Origin,
) -> Vec<Span> {
    let (text, mut spans) = (&snapshot.text, Vec::new());
    for table in snapshot.nodes.iter().filter(|node| node.role == "table") {
        // The first cell may be empty, and a caption may come first.
        let start = text[..table.start].rfind('\n').map_or(0, |end| end + 1);
        let mut rows = text[start..table.end].split('\n').filter(|row| row.contains('\t'));
        let is_personal = |heading: &&str| {
            let facts = FieldFacts { label: (*heading).into(), ..FieldFacts::default() };
            heading.len() < 60 && matches!(facts.purpose(), Purpose::Personal(..))
        };
        let headings = rows.next().unwrap_or_default().split('\t');
        let headings: Vec<Option<&str>> =
            headings.map(|heading| Some(heading).filter(is_personal)).collect();
        if headings.iter().all(Option::is_none) {
            continue;
        }
        for (heading, cell) in rows.flat_map(|row| headings.iter().zip(row.split('\t'))) {
            let Some(heading) = heading.filter(|_| cell.len() <= MAX_CELL) else { continue };
            let (lead, at) = (heading.len() + 1, cell.as_ptr().addr() - text.as_ptr().addr());
            let found = redactor.learn(&format!("{heading}\t{cell}"), origin).into_iter();
            let in_cell = found.filter(|(range, _)| range.start >= lead);
            spans.extend(
                in_cell.map(|(range, slot)| (at + range.start - lead..at + range.end - lead, slot)),
            );
        }
    }
    spans
}
