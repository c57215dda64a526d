//! Text whose format nobody has named, such as a tool's result or an attachment.
//!
//! It is often several formats at once: Markdown with HTML in it, a sentence before a block of JSON,
//! or JSON whose strings are HTML. So each reader that applies reads it, and all their finds count.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::flat::Flat;
use super::json::Tree;
use super::markup::{Piece, pieces};
use super::pass::{Pass, Style};
use super::{html, markdown};
use crate::mask::{Masked, Origin, Redactor};

/// How deep a document inside a JSON string inside a document is followed.
const MAX_NESTING: usize = 4;
/// How many brackets that start no JSON are tried, so that a text full of them stays cheap.
const MAX_FALSE_STARTS: usize = 200;

/// The JSON objects and arrays that have a string in them, in order.
fn json_blocks(text: &str) -> Vec<Range<usize>> {
    let (mut blocks, mut done, mut false_starts) = (Vec::new(), 0, 0);
    for (start, _) in text.match_indices(['{', '[']) {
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

/// Reads a JSON string that holds a document of its own.
fn read_nested(pass: &mut Pass, string: &Flat, depth: usize) {
    let mut inner = Pass { origin: pass.origin, ..Pass::new(pass.redactor, Style::Placeholders) };
    read(&mut inner, &string.text, depth + 1);
    for (range, placeholder) in inner.edits {
        let mut sources = string.sources(range);
        pass.edits.extend(sources.next().map(|first| (first, placeholder)));
        pass.edits.extend(sources.map(|rest| (rest, String::new())));
    }
}

fn read(pass: &mut Pass, text: &str, depth: usize) {
    let blocks = json_blocks(text);
    let mut data = Flat::default();
    for block in &blocks {
        let tree = Tree::read(text, block.clone());
        for (at, string) in tree.strings() {
            let may_be_document = string.text.contains(['<', '{', '|', '*', '`']);
            if may_be_document && depth < MAX_NESTING && !pass.is_verbatim(&at) {
                read_nested(pass, &string, depth);
            }
        }
        tree.flatten(pass, &mut data);
    }
    let mut flats = vec![data];
    let is_only_json = matches!(&blocks[..], [block] if block.len() == text.trim().len());
    if !is_only_json {
        if tags(text).is_some() {
            flats.extend(html::flatten(pass, text).0);
        }
        // As plain text it keeps its lines, and XML its element names, which are labels.
        let mut plain = markdown::flatten(text);
        plain.technical = tags(&plain.text).unwrap_or_default();
        flats.push(plain);
    }
    pass.scan(text, &flats.iter().collect::<Vec<_>>());
}

impl Redactor {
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
