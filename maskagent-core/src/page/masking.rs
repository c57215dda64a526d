//! Finds everything to hide in a page. All of it is learned before any of it is masked.

use std::ops::Range;

use foldhash::HashMap;

use super::read::Page;
use super::snapshot::{Node, Snapshot};
use crate::detect::{Evidence, FieldFacts, LastSearch, Purpose, Zone};
use crate::mask::{Content, Entries, Masked, Origin, Redactor, Site, Span, mask_options};
use crate::text::{DIVIDER, floor_boundary};

/// A frame's attribute texts, joined so that they are scanned in one go.
#[derive(Default)]
pub(super) struct Attributes<'a> {
    text: String,
    ranges: HashMap<&'a str, Range<usize>>,
    spans: Vec<Span>,
}

impl<'a> Attributes<'a> {
    fn add(&mut self, text: &'a str) {
        if !text.is_empty() && !self.ranges.contains_key(text) {
            self.ranges.insert(text, self.text.len()..self.text.len() + text.len());
            self.text.extend([text, DIVIDER]);
        }
    }

    /// Whether anything in an attribute is masked.
    pub(super) fn hides(&self, text: &str) -> bool {
        self.ranges.get(text).is_some_and(|range| {
            let next = self.spans.partition_point(|(span, _)| span.end <= range.start);
            self.spans.get(next).is_some_and(|(span, _)| span.start < range.end)
        })
    }

    /// The masked form of about the first `limit` bytes of an attribute. One that was not scanned
    /// comes out empty.
    pub(super) fn masked(&self, text: &str, limit: usize, redactor: &Redactor) -> Masked {
        let Some(range) = self.ranges.get(text) else { return Masked::default() };
        let end = range.start + floor_boundary(text, limit);
        let mut masked = redactor.render(&self.text, range.start..end, &self.spans);
        let covered =
            || self.spans.iter().any(|(span, _)| span.start < end && span.end >= range.end);
        if end < range.end && !covered() {
            masked.say("…");
        }
        masked
    }
}

/// What the rules found in a frame's texts at the last observation.
#[derive(Default)]
pub(super) struct FrameSearches {
    text: LastSearch,
    attributes: LastSearch,
    rest: LastSearch,
}

/// One frame, with what to hide in it.
pub(super) struct MaskedFrame<'a> {
    pub snapshot: &'a Snapshot,
    pub site: &'a Site,
    pub spans: Vec<Span>,
    pub attributes: Attributes<'a>,
    /// By ref.
    pub fields: HashMap<u32, (Purpose, Content)>,
}

impl Node {
    /// A link's address is shown only when its text cannot say where it leads.
    pub(super) fn shown_href(&self, text: &str) -> &str {
        let unnamed =
            self.name.is_empty() && text[self.start..self.end].trim_matches('\u{FFFC}').is_empty();
        let is_contact =
            ["mailto:", "tel:", "sms:"].iter().any(|scheme| self.href.starts_with(scheme));
        if is_contact || (unnamed && self.href.starts_with("http")) { &self.href } else { "" }
    }
}

pub(super) fn mask_page<'a>(
    page: &'a Page,
    entries: &Entries,
    searches: &mut Vec<FrameSearches>,
    redactor: &mut Redactor,
) -> Vec<MaskedFrame<'a>> {
    searches.resize_with(page.frames.len(), FrameSearches::default);
    redactor.authorship.begin_page();
    for Snapshot { text, rest, .. } in &page.snapshots {
        redactor.authorship.note_frame(if rest.is_empty() { text } else { rest }, !rest.is_empty());
    }
    let mut frames = Vec::new();
    for ((snapshot, frame), searches) in page.snapshots.iter().zip(&page.frames).zip(&mut *searches)
    {
        frames.push(learn_frame(snapshot, &frame.site, entries, searches, redactor));
    }
    for (frame, searches) in frames.iter().zip(searches) {
        learn_unseen(frame, &mut searches.rest, redactor);
    }
    for MaskedFrame { snapshot, site, spans, attributes, .. } in &mut frames {
        let origin = Origin::Page(site);
        *spans = redactor.cover(&snapshot.text, std::mem::take(spans), origin);
        hide_initials(snapshot, spans, redactor);
        attributes.spans =
            redactor.cover(&attributes.text, std::mem::take(&mut attributes.spans), origin);
    }
    frames
}

fn learn_frame<'a>(
    snapshot: &'a Snapshot,
    site: &'a Site,
    entries: &Entries,
    searches: &mut FrameSearches,
    redactor: &mut Redactor,
) -> MaskedFrame<'a> {
    let origin = Origin::Page(site);
    let mut attributes = Attributes::default();
    let mut fields = HashMap::default();
    let mut widgets = Vec::new();
    let has_address =
        snapshot.nodes.iter().filter_map(Node::field_facts).any(FieldFacts::asks_for_address);
    attributes.add(&snapshot.title);
    attributes.add(&snapshot.place.url);
    for node in &snapshot.nodes {
        for text in [&node.name, &node.hint, node.shown_href(&snapshot.text)] {
            attributes.add(text);
        }
        let entered = node.r#ref.and_then(|r#ref| entries.get(&r#ref));
        widgets.extend(node.learn_widget(&snapshot.text, entered, has_address, redactor, origin));
        let (Some(field), Some(r#ref)) = (&node.field, node.r#ref) else { continue };
        let purpose = field.purpose_among(has_address);
        let content = field.learn(&purpose, entered, redactor, origin);
        let facts = &field.facts;
        for text in [&facts.label, &facts.placeholder, &facts.name, &facts.id] {
            attributes.add(text);
        }
        if matches!(content, Content::Text) {
            attributes.add(&field.value);
        }
        if let Some(options) = &field.options {
            mask_options(options.iter().map(|o| o.label.as_str()), &purpose, redactor, origin);
        }
        fields.insert(r#ref, (purpose, content));
    }
    for tag in &snapshot.tags {
        attributes.add(&tag.name);
        tag.attributes.iter().for_each(|(_, value)| attributes.add(value));
    }
    let text = with_controls_apart(snapshot);
    let mut spans = redactor.learn_again(&text, &snapshot.evidence, origin, &mut searches.text);
    spans.extend(widgets);
    crate::order::sort(&mut spans, |(range, _)| (range.start, 0));
    attributes.spans = redactor.learn_again(
        &attributes.text,
        &Evidence::default(),
        origin,
        &mut searches.attributes,
    );
    MaskedFrame { snapshot, site, spans, attributes, fields }
}

/// The text with a tab for the space between a control or an avatar and a capitalised word, so that
/// the name in "Ann Keller <button>Edit" ends where the button begins. Offsets stay the same.
fn with_controls_apart(snapshot: &Snapshot) -> String {
    let text = &snapshot.text;
    let mut apart = text.clone();
    let controls = snapshot.nodes.iter().filter(|node| node.r#ref.is_some());
    for space in controls.flat_map(|node| [node.start.wrapping_sub(1), node.end]) {
        let Some(after) = text.get(space..).and_then(|rest| rest.strip_prefix(' ')) else {
            continue;
        };
        let word_before = text[..space].rsplit(char::is_whitespace).next().unwrap_or_default();
        if after.starts_with(char::is_uppercase)
            && !word_before.starts_with(char::is_lowercase)
            && word_before.ends_with(char::is_alphanumeric)
        {
            apart.replace_range(space..=space, "\t");
        }
    }
    for avatar in avatars(snapshot).filter(|avatar| text[avatar.end..].starts_with(' ')) {
        apart.replace_range(avatar.end..=avatar.end, "\t");
    }
    apart
}

/// Where the avatars show initials.
fn avatars(snapshot: &Snapshot) -> impl Iterator<Item = Range<usize>> {
    let cells = snapshot.evidence.cells.iter().filter(|cell| cell.zone == Zone::Avatar);
    cells.map(|cell| cell.range.clone()).filter(|range| !range.is_empty())
}

/// Adds the initials of known people to the `spans`.
fn hide_initials(snapshot: &Snapshot, spans: &mut Vec<Span>, redactor: &mut Redactor) {
    let mut found = Vec::new();
    for avatar in avatars(snapshot) {
        let next = spans.partition_point(|(span, _)| span.end <= avatar.start);
        if spans.get(next).is_some_and(|(span, _)| span.start < avatar.end) {
            continue;
        }
        let beside = spans[next..].iter().take(1).filter(|(span, _)| span.start < avatar.end + 40);
        let slot =
            redactor.initials(&snapshot.text[avatar.clone()], beside.map(|(_, slot)| *slot).next());
        found.extend(slot.map(|slot| (avatar, slot)));
    }
    spans.extend(found);
    crate::order::sort(spans, |(range, _)| (range.start, 0));
}

/// What is out of sight can still give away a value that is in sight.
fn learn_unseen(frame: &MaskedFrame, last: &mut LastSearch, redactor: &mut Redactor) {
    let origin = Origin::Page(frame.site);
    for field in &frame.snapshot.other_fields {
        let purpose = field.facts.purpose();
        if matches!(purpose, Purpose::Personal(..)) {
            field.learn(&purpose, None, redactor, origin);
        }
    }
    redactor.learn_again(&frame.snapshot.rest, &Evidence::default(), origin, last);
}
