//! Text whose format nobody has named, such as a tool's result or an attachment.
//!
//! It is often several formats at once: Markdown with HTML in it, a sentence before a block of JSON,
//! or JSON whose strings are HTML. So each reader that applies reads it, and all their finds count.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::flat::Flat;
use super::json::Tree;
use super::markup::{Piece, pieces};
use super::pass::{Edit, Pass, Style};
use super::table::{Table, table_stretches};
use super::{html, markdown};
use crate::detect::pictures_in;
use crate::mask::{Masked, Origin, Redactor, Span};
use crate::text::among;

/// How deep a document inside a JSON string inside a document is followed.
const MAX_NESTING: usize = 4;
/// How many brackets that start no JSON are tried, so that a text full of them stays cheap.
const MAX_FALSE_STARTS: usize = 200;

/// The JSON objects and arrays that have a string in them, in order.
fn json_blocks(text: &str) -> Vec<Range<usize>> {
    let (mut blocks, mut done, mut false_starts) = (Vec::new(), 0, 0);
    for start in memchr::memchr2_iter(b'{', b'[', text.as_bytes()) {
        let opens_json = || text[start + 1..].trim_start().starts_with(['"', '{', '[']);
        if start < done || !opens_json() {
            continue;
        }
        let mut values =
            serde_json::Deserializer::from_str(&text[start..]).into_iter::<IgnoredAny>();
        if let Some(Ok(_)) = values.next() {
            done = start + values.byte_offset();
            blocks.push(start..done);
        } else if false_starts == MAX_FALSE_STARTS {
            break;
        } else {
            false_starts += 1;
        }
    }
    blocks
}

/// Where the tags stand, if the text has markup. A lone `<ann@example.com>` does not count.
fn tags(text: &str) -> Option<Vec<Range<usize>>> {
    let (mut tags, mut is_markup) = (Vec::new(), false);
    for piece in pieces(text) {
        match piece {
            Piece::Open(tag) => {
                is_markup |= tag.attributes.iter().any(|attribute| !attribute.value.is_empty())
                    || matches!(tag.name.as_str(), "td" | "br" | "p" | "li");
                tags.push(tag.at);
            }
            Piece::Close(tag) => {
                is_markup = true;
                tags.push(tag.at);
            }
            Piece::Text(_) | Piece::Remark(_) => {}
        }
    }
    is_markup.then_some(tags)
}

/// A prompt often wraps its parts in tags of its own, whose lines must stay lines.
fn is_html(text: &str) -> bool {
    const ELEMENTS: &str = "html body div span p br a b i u em strong small font mark sub sup wbr code pre table td th \
        li dt dd h1 h2 h3 h4 form label input select textarea script";
    let is_element = |piece| match piece {
        Piece::Open(tag) => {
            among(&tag.name, ELEMENTS)
                || tag.attributes.iter().any(|attribute| !attribute.value.is_empty())
        }
        _ => false,
    };
    tags(text).is_some() && pieces(text).into_iter().any(is_element)
}

/// Reads a JSON string or a table's cell that holds a document of its own.
pub(super) fn read_nested(pass: &mut Pass, string: &Flat, depth: usize) {
    let (origin, keeps_pictures) = (pass.origin, pass.keeps_pictures);
    let mut inner = Pass { origin, keeps_pictures, ..Pass::new(pass.redactor, pass.style) };
    read(&mut inner, &string.text, depth + 1);
    for (range, placeholder) in inner.edits {
        let mut sources = string.sources(range);
        pass.edits.extend(sources.next().map(|first| (first, placeholder)));
        pass.edits.extend(sources.map(|rest| (rest, String::new())));
    }
}

/// The text as each reader that applies sees it, and its tree if all of it is JSON.
fn flatten<'a>(pass: &mut Pass, text: &'a str, depth: usize) -> (Vec<Flat>, Option<Tree<'a>>) {
    let mut data = Flat::default();
    for block in json_blocks(text) {
        let tree = Tree::read(text, block.clone());
        for (at, string) in tree.strings() {
            let may_be_document = string.text.contains(['<', '{', '|', '*', '`']);
            if may_be_document && depth < MAX_NESTING && !pass.is_verbatim(&at) {
                read_nested(pass, &string, depth);
            }
        }
        tree.flatten(pass, &mut data);
        if block.len() == text.trim().len() {
            return (vec![data], Some(tree));
        }
    }
    let mut flats = vec![data];
    if is_html(text) {
        flats.extend(html::flatten(pass, text).0);
    }
    let mut tables = Vec::new();
    for range in table_stretches(text).into_iter().filter(|_| pass.verbatim.is_empty()) {
        if let Some(mut table) = Table::recognise(&text[range.clone()], true, &pass.column_rules) {
            flats.push(table.flatten(pass, &text[..range.end], range.start, true).0);
            pass.used_rules.extend(table.used_rules);
            tables.push(range);
        }
    }
    // As plain text it keeps its lines, and XML its element names, which are labels.
    let mut plain = markdown::flatten(pass, text, &tables);
    plain.technical = tags(&plain.text).unwrap_or_default();
    flats.push(plain);
    flats.retain(|flat| !flat.text.is_empty());
    (flats, None)
}

pub(super) fn read(pass: &mut Pass, text: &str, depth: usize) {
    let (flats, _) = flatten(pass, text, depth);
    pass.scan(text, &flats.iter().collect::<Vec<_>>());
}

/// A text whose values are in the vault, and which is still to be masked.
struct Reading<'a> {
    edits: Vec<Edit>,
    flats: Vec<Flat>,
    tree: Option<Tree<'a>>,
    learned: Vec<Vec<Span>>,
}

impl<'a> Reading<'a> {
    fn of(text: &'a str, redactor: &mut Redactor, keeps_pictures: bool) -> Self {
        let mut pass = Pass { keeps_pictures, ..Pass::new(redactor, Style::Placeholders) };
        let (flats, tree) = flatten(&mut pass, text, 0);
        let learned = pass.learn(&flats.iter().collect::<Vec<_>>());
        Self { edits: pass.edits, flats, tree, learned }
    }

    fn mask(self, text: &str, redactor: &mut Redactor) -> String {
        let mut pass = Pass { edits: self.edits, ..Pass::new(redactor, Style::Placeholders) };
        pass.cover(text, &self.flats.iter().collect::<Vec<_>>(), self.learned);
        let mends = self.tree.map(|tree| tree.mends(&pass)).unwrap_or_default();
        pass.edits.extend(mends);
        pass.write(text)
    }
}

impl Redactor {
    /// Masks texts that go out together, so that a value which the last one gives away is masked in
    /// the first. One that is JSON stays valid.
    pub(crate) fn mask_together(&mut self, texts: &[&str], keeps_pictures: bool) -> Vec<String> {
        let read = |text, redactor: &mut Self| Reading::of(text, redactor, keeps_pictures);
        let readings: Vec<Option<Reading>> = texts
            .iter()
            .map(|text| (!self.vault().is_recent(text)).then(|| read(text, self)))
            .collect();
        let mut all = Vec::new();
        for (text, reading) in texts.iter().zip(readings) {
            if let Some(masked) =
                reading.is_none().then(|| self.vault().masked_as_before(text)).flatten()
            {
                all.push(masked);
                continue;
            }
            let masked = reading.unwrap_or_else(|| read(text, self)).mask(text, self);
            // The next request may come through a transport that lets no picture pass.
            if !keeps_pictures || pictures_in(&masked).is_empty() {
                self.vault_mut().note_recent(text, &masked);
            }
            all.push(masked);
        }
        all
    }

    /// Masks a text in any of the formats. The `verbatim` stretches are the model's own, and come
    /// back as they are, placeholders included.
    pub(crate) fn mask_mixed(
        &mut self,
        text: &str,
        origin: Origin,
        verbatim: &[Range<usize>],
    ) -> Masked {
        let mut pass = Pass { origin, verbatim, ..Pass::new(self, Style::Placeholders) };
        read(&mut pass, text, 0);
        let mut masked = Masked::default();
        pass.apply(text.len(), |redactor, kept, placeholder| {
            let mut copied = kept.start;
            let first = verbatim.partition_point(|stretch| stretch.end <= kept.start);
            for stretch in verbatim[first..].iter().take_while(|stretch| stretch.start < kept.end) {
                let (start, end) = (stretch.start.max(kept.start), stretch.end.min(kept.end));
                masked.push(&redactor.render(text, copied..start, &[]));
                masked.push(&redactor.mask_quotation(&text[start..end]));
                copied = end;
            }
            masked.push(&redactor.render(text, copied..kept.end, &[]));
            masked.push(&redactor.mask_quotation(placeholder));
        });
        // A value that one reader found late may also stand where another had already looked.
        self.rescan(&masked)
    }
}
