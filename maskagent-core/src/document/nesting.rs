//! The elements that are open at a point of an HTML document, as evidence about the text there.

use super::markup::Tag;
use crate::detect::{Cell, Evidence, Zone, series_within};
use crate::text::{among, clipped};

const VOID: &str = "area base br col embed hr img input link meta source track wbr";
/// Elements whose end tag may be left out.
const SELF_ENDING: &str = "td th tr li p option dt dd";
const MAX_DEPTH: usize = 200;

struct Open {
    name: String,
    zone: Zone,
    series: u32,
    names: String,
    children: usize,
}

#[derive(Default)]
pub(super) struct Nesting(Vec<Open>);

fn zone_of(tag: &Tag) -> Zone {
    match tag.name.as_str() {
        "nav" | "button" | "label" | "legend" | "thead" => Zone::Interface,
        "code" | "pre" | "kbd" | "samp" => Zone::Code,
        "a" if tag.get("href").starts_with("mailto:") => Zone::MailLink,
        _ => Zone::Content,
    }
}

impl Nesting {
    pub(super) fn open(&mut self, tag: &Tag) {
        if among(&tag.name, VOID) || self.0.len() == MAX_DEPTH {
            return;
        }
        if tag.name == "tr" {
            self.0.pop_if(|last| among(&last.name, "td th"));
        }
        self.0.pop_if(|last| last.name == tag.name && among(&tag.name, SELF_ENDING));
        let (mut zone, mut series, mut column) = (zone_of(tag), 0, 0);
        if let Some(parent) = self.0.last_mut() {
            parent.children += 1;
            (series, column) = (parent.series, parent.children);
            zone = if zone == Zone::Content { parent.zone } else { zone };
        }
        let step = match tag.name.as_str() {
            "td" | "th" => format!("td {column}"),
            "tr" | "li" => tag.name.clone(),
            name => format!("{name} {}", tag.get("class").split(' ').next().unwrap_or_default()),
        };
        let names = ["itemprop", "data-field", "data-label", "class"]
            .map(|name| clipped(tag.get(name), 100));
        let (series, names) = (series_within(series, &step), names.join(" ").trim().into());
        self.0.push(Open { name: tag.name.clone(), zone, series, names, children: 0 });
    }

    pub(super) fn close(&mut self, tag: &Tag) {
        if let Some(index) = self.0.iter().rposition(|open| open.name == tag.name) {
            self.0.truncate(index);
        }
    }

    /// The facts of a text that stands here.
    pub(super) fn cell(&self, evidence: &mut Evidence) -> Cell {
        let Some(Open { zone, series, names, .. }) = self.0.last() else { return Cell::default() };
        Cell { zone: *zone, series: *series, names: evidence.index_of(names), ..Cell::default() }
    }
}
