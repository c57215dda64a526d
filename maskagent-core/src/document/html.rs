//! HTML that no browser has laid out. Its text is read as it would flow, so that a value split
//! across tags is found, and a label in the cell before counts.

use std::ops::Range;

use super::flat::Flat;
use super::form::Form;
use super::json::{self, Tree};
use super::markup::{Attribute, Piece, Tag, decoded, pieces, write_code, write_text};
use super::nesting::Nesting;
use super::pass::Pass;
use crate::detect::{Key, pictures_in};
use crate::text::among;

/// Elements that do not break a line, and so may hold a part of a value.
pub(super) const INLINE: &str = "a abbr b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q s \
    samp small span strike strong sub sup time tt u var wbr";
/// Attributes that hold code or measurements.
const TECHNICAL: &str = "class style id for name type rel role lang charset width height sizes media \
    d points transform viewbox x y x1 x2 y1 y2 cx cy coords integrity nonce xmlns pattern itemprop itemtype property";

/// Stands for a field in the text, so that no label reaches past it.
const FIELD: &str = "\n\u{FFFC}\n";

struct Reader<'a, 'p> {
    html: &'a str,
    pass: &'a mut Pass<'p>,
    form: Form,
    nesting: Nesting,
    /// What a visitor would read.
    shown: Flat,
    /// Attributes, scripts and comments.
    aside: Flat,
    /// How many `<pre>` elements are open.
    preformatted: usize,
    in_cell: bool,
    /// Where pictures stand in Base64, in order.
    pictures: Vec<Range<usize>>,
}

/// Whether a tag or attribute has a well-formed name. Any other is scanned as text, because
/// `<ann@example.com>` parses as a tag too.
fn is_name(name: &str) -> bool {
    let is_allowed = |b: u8| b.is_ascii_alphanumeric() || b"-_:".contains(&b);
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.trim_start_matches('@').bytes().all(is_allowed)
}

impl Reader<'_, '_> {
    fn put_aside(&mut self, label: &str, range: Range<usize>, is_technical: bool, is_raw: bool) {
        if !label.is_empty() {
            self.aside.say(&format!("{label}: "));
        }
        let start = self.aside.text.len();
        if self.html[range.clone()].contains("value=") {
            // Past its first character, so that a comment is not read as one again.
            let skipped = usize::from(self.html[range.clone()].starts_with("<!"));
            self.form.hide_nested(self.pass, self.html, range.start + skipped..range.end);
        }
        for piece in self.around_pictures(range) {
            match is_raw {
                true => write_code(&mut self.aside, self.html, piece),
                false => write_text(&mut self.aside, self.html, piece, false),
            }
            self.aside.divide();
        }
        self.aside.technical.extend(is_technical.then_some(start..self.aside.text.len()));
    }

    /// The pieces of a range that are no picture. The rules would find keys in Base64 by chance.
    fn around_pictures(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let first = self.pictures.partition_point(|picture| picture.start < range.start);
        let (mut pieces, mut start) = (Vec::new(), range.start);
        for picture in self.pictures[first..].iter().take_while(|picture| picture.end <= range.end)
        {
            pieces.push(start..picture.start);
            start = picture.end;
        }
        pieces.push(start..range.end);
        pieces
    }

    fn hide_pictures(&mut self) {
        for range in &self.pictures {
            let written = decoded(self.html, range.clone()).to_string();
            // In a script it has JSON's escapes, which restoring would write as text.
            let address: String =
                serde_json::from_str(&format!("\"{written}\"")).unwrap_or(written);
            self.pass.hide_picture(range.clone(), &address);
        }
    }

    fn attribute(&mut self, tag: &Tag, attribute: &Attribute) {
        let Attribute { name, value, name_at, .. } = attribute;
        let at = attribute.value_at.clone();
        if !is_name(name) {
            self.put_aside("", name_at.clone(), false, true);
        }
        // In a list of birth years, only the choice is personal, so `selected` is removed.
        if name == "selected" && self.form.in_personal_list && !self.pass.is_verbatim(name_at) {
            return self.pass.edits.push((attribute.at.clone(), String::new()));
        }
        let is_font = value.starts_with("data:font/") && value.contains(";base64,");
        let is_field =
            (tag.name == "input" || tag.name.contains('-')) && among(name, "value data-value");
        if value.is_empty()
            || is_font
            || (is_field && self.form.hide(self.pass, tag, &self.shown.text, value, at.clone()))
        {
            return;
        }
        let key = match name.as_str() {
            "content" => ["name", "property", "itemprop"].map(|naming| tag.get(naming)).concat(),
            name => name.strip_prefix("data-").unwrap_or_default().into(),
        };
        let (label, key) = Key::read("", &key);
        if !key.is_some_and(|key| key.is_sure() && self.pass.hide_as(&key, value, at.clone())) {
            let is_technical = among(name, TECHNICAL) || (self.form.in_roster && name == "value");
            self.put_aside(&label, at, is_technical, false);
        }
    }

    /// Reads a tag's attributes, and does to the text what the tag does to its flow.
    fn tag(&mut self, tag: &Tag, opens: bool) {
        let name = tag.name.as_str();
        if !is_name(name) {
            let start = tag.at.start + 1 + usize::from(!opens);
            self.put_aside("", start..start + name.len(), false, true);
        }
        match opens {
            true => self.nesting.open(tag),
            false => self.nesting.close(tag),
        }
        tag.attributes.iter().for_each(|attribute| self.attribute(tag, attribute));
        let gap = match name {
            "td" | "th" if opens && self.in_cell => "\t",
            "td" | "th" if opens => {
                self.in_cell = true;
                "\n"
            }
            "tr" | "table" => {
                self.in_cell = false;
                "\n"
            }
            "td" | "th" | "script" | "style" => return,
            "input" | "textarea" | "select" | "option" => FIELD,
            "img" | "label" | "button" => " ",
            _ if among(name, INLINE) => return,
            // A block inside a cell must not take the cell out of its row.
            _ if self.shown.text.ends_with('\t') => return,
            _ => "\n",
        };
        if name == "pre" {
            self.preformatted =
                if opens { self.preformatted + 1 } else { self.preformatted.saturating_sub(1) };
        }
        self.shown.part(gap);
    }

    /// Hides the text of an element such as `<span itemprop=birthDate>`, and returns whether it did.
    fn hide_property(&mut self, tag: &Tag, range: Range<usize>) -> bool {
        let key = tag.find("itemprop").and_then(|property| Key::alone(&property.value));
        let Some(key) = key.filter(Key::is_sure) else { return false };
        let source = &self.html[range.clone()];
        let start = range.end - source.trim_ascii_start().len();
        let trimmed = start..start + source.trim_ascii().len();
        self.pass.hide_as(&key, &decoded(self.html, trimmed.clone()), trimmed)
    }

    fn text(&mut self, inside: Option<&Tag>, range: Range<usize>) {
        let start = self.shown.text.len();
        match inside.map(|tag| (tag, tag.name.as_str())) {
            Some((_, name @ ("script" | "style"))) => {
                self.put_aside("", range, name == "style", true)
            }
            Some((tag, "textarea")) => {
                let value = decoded(self.html, range.clone());
                let before = self.shown.text.strip_suffix(FIELD).unwrap_or_default();
                if !self.form.hide(self.pass, tag, before, &value, range.clone()) {
                    write_text(&mut self.shown, self.html, range, false);
                }
            }
            Some((tag, _)) if self.hide_property(tag, range.clone()) => {
                self.shown.say(" \u{FFFC} ")
            }
            _ => {
                write_text(&mut self.shown, self.html, range, self.preformatted == 0);
                if !self.form.in_roster {
                    let cell = self.nesting.cell(&mut self.shown.evidence);
                    self.shown.note_cell(start, cell);
                }
            }
        }
        // "Jordan" and "Chad" in a list of countries are no names.
        if self.form.in_roster {
            self.shown.technical.push(start..self.shown.text.len());
        }
    }
}

/// Hides what the fields and keys give away. Returns the texts that are left to scan, and the JSON
/// of the scripts.
pub(super) fn flatten<'a>(pass: &mut Pass, html: &'a str) -> ([Flat; 2], Vec<Tree<'a>>) {
    let pieces = pieces(html);
    let form = Form::new(html, &pieces);
    let (shown, aside) = (Flat::default(), Flat::default());
    let mut reader = Reader {
        html,
        pass,
        form,
        nesting: Nesting::default(),
        shown,
        aside,
        preformatted: 0,
        in_cell: false,
        pictures: pictures_in(html),
    };
    reader.hide_pictures();
    let mut trees = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        reader.form.follow(html, &pieces[index..], &reader.shown.text);
        match piece {
            Piece::Open(tag) => reader.tag(tag, true),
            Piece::Close(tag) => reader.tag(tag, false),
            Piece::Remark(range) => reader.put_aside("", range.clone(), false, true),
            Piece::Text(range) => {
                let inside = match pieces[..index].last() {
                    Some(Piece::Open(tag)) => Some(tag),
                    _ => None,
                };
                let is_json = |tag: &Tag| tag.name == "script" && tag.get("type").ends_with("json");
                if inside.is_some_and(is_json)
                    && let Some(tree) =
                        json::embed(reader.pass, &mut reader.aside, html, range.clone())
                {
                    trees.push(tree);
                } else {
                    reader.text(inside, range.clone());
                }
            }
        }
    }
    ([reader.shown, reader.aside], trees)
}
