//! Cuts HTML into tags and what stands between them, each with its place in the source.
//!
//! A tokenizer from a library, with its table of references, does not fit into the wasm module. This
//! one need not agree with a browser on broken markup: every piece is scanned, whatever its type.

use std::ops::Range;

use super::flat::Flat;
use crate::text::entity::entity_at;
use crate::text::{among, run_end};

/// Elements whose content has no tags.
const RAW: &str = "script style textarea title";

pub(super) struct Attribute {
    pub name: String,
    /// With its character references read.
    pub value: String,
    /// With the white space before it.
    pub at: Range<usize>,
    pub name_at: Range<usize>,
    pub value_at: Range<usize>,
}

pub(super) struct Tag {
    pub name: String,
    pub at: Range<usize>,
    pub attributes: Vec<Attribute>,
}

pub(super) enum Piece {
    Open(Tag),
    Close(Tag),
    Text(Range<usize>),
    /// A comment or a doctype.
    Remark(Range<usize>),
}

impl Tag {
    pub(super) fn find(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// Whether it is written as `<name/>`, and so has no content.
    pub(super) fn closes_itself(&self, html: &str) -> bool {
        html[self.at.clone()].ends_with("/>")
    }

    pub(super) fn get(&self, name: &str) -> &str {
        self.find(name).map_or("", |attribute| &attribute.value)
    }
}

/// The tag whose name starts at `name`. The document's end closes it, since pages are often cut short.
fn read_tag(html: &str, start: usize, name: usize) -> Tag {
    let bytes = html.as_bytes();
    let blank = |at| run_end(bytes, at, usize::MAX, |b| b.is_ascii_whitespace());
    let word = |at, stops: &[u8]| {
        run_end(bytes, at, usize::MAX, |b| !b.is_ascii_whitespace() && !stops.contains(&b))
    };
    let mut at = word(name, b"/>");
    let (name, mut attributes) = (html[name..at].to_ascii_lowercase(), Vec::new());
    loop {
        let after_last = at;
        at = run_end(bytes, at, usize::MAX, |b| b.is_ascii_whitespace() || b == b'/');
        if bytes.get(at).is_none_or(|&byte| byte == b'>') {
            return Tag { name, at: start..html.len().min(at + 1), attributes };
        }
        let name_at = at..word(at + 1, b"/>=");
        at = name_at.end;
        let mut value_at = at..at;
        if bytes.get(blank(at)) == Some(&b'=') {
            at = blank(blank(at) + 1);
            let quote = bytes.get(at).filter(|quote| matches!(quote, b'"' | b'\''));
            value_at = match quote {
                Some(&quote) => at + 1..run_end(bytes, at + 1, usize::MAX, |b| b != quote),
                None => at..word(at, b">"),
            };
            at = html.len().min(value_at.end + usize::from(quote.is_some()));
        }
        let name = html[name_at.clone()].to_ascii_lowercase();
        let value = decoded(html, value_at.clone());
        attributes.push(Attribute { name, value, at: after_last..at, name_at, value_at });
    }
}

/// All of `html`, in order.
pub(super) fn pieces(html: &str) -> Vec<Piece> {
    let bytes = html.as_bytes();
    let mut pieces = Vec::new();
    let (mut done, mut from) = (0, 0);
    while let Some(start) = memchr::memchr(b'<', &bytes[from..]).map(|at| from + at) {
        from = start + 1;
        let past =
            |end: &str| html[start..].find(end).map_or(html.len(), |at| start + at + end.len());
        let inside = match pieces.last() {
            Some(Piece::Open(tag)) if among(&tag.name, RAW) && !tag.closes_itself(html) => {
                Some(tag.name.as_bytes())
            }
            _ => None,
        };
        let ends_it = |name: &[u8]| {
            let written = bytes.get(from + 1..from + 1 + name.len());
            bytes.get(from) == Some(&b'/')
                && written.is_some_and(|written| written.eq_ignore_ascii_case(name))
        };
        let piece = match bytes[from..] {
            _ if inside.is_some_and(|name| !ends_it(name)) => continue,
            [b'!', b'-', b'-', ..] => Piece::Remark(start..past("-->")),
            [b'!' | b'?', ..] => Piece::Remark(start..past(">")),
            [b'/', first, ..] if first.is_ascii_alphabetic() => {
                Piece::Close(read_tag(html, start, start + 2))
            }
            [first, ..] if first.is_ascii_alphabetic() => {
                Piece::Open(read_tag(html, start, start + 1))
            }
            _ => continue,
        };

        pieces.extend((done < start).then_some(Piece::Text(done..start)));
        let (Piece::Open(Tag { at, .. })
        | Piece::Close(Tag { at, .. })
        | Piece::Text(at)
        | Piece::Remark(at)) = &piece;
        (done, from) = (at.end, at.end);
        pieces.push(piece);
    }
    pieces.extend((done < html.len()).then_some(Piece::Text(done..html.len())));
    pieces
}

/// A range of `html` with its character references read.
pub(super) fn decoded(html: &str, range: Range<usize>) -> String {
    let mut flat = Flat::default();
    write_text(&mut flat, html, range, false);
    flat.text
}

/// Appends a range of `html` as it reads. With `collapse`, each run of white space is one space.
pub(super) fn write_text(flat: &mut Flat, html: &str, range: Range<usize>, collapse: bool) {
    let mut at = range.start;
    while at < range.end {
        let rest = &html[at..range.end];
        let blank = rest.len() - rest.trim_ascii_start().len();
        let entity = rest.starts_with('&').then(|| entity_at(rest)).flatten();
        let read = entity.map(|entity| {
            (String::from_iter([entity.character].into_iter().chain(entity.accent)), entity.len)
        });
        let (text, length) = match &read {
            Some((text, length)) => (text.as_str(), *length),
            None if collapse && blank > 0 => {
                (if flat.text.ends_with([' ', '\n', '\t']) { "" } else { " " }, blank)
            }
            None => {
                let is_special = |b: u8| b == b'&' || (collapse && b.is_ascii_whitespace());
                let length =
                    rest.bytes().skip(1).position(is_special).map_or(rest.len(), |at| at + 1);
                (&rest[..length], length)
            }
        };
        flat.push(text, html, at..at + length);
        at += length;
    }
}

/// Appends a script or a comment. In `"hi\nann@example.com"`, the address begins after the escape.
pub(super) fn write_code(flat: &mut Flat, html: &str, range: Range<usize>) {
    let mut done = range.start;
    for (at, _) in html[range.clone()].match_indices('\\') {
        let at = range.start + at;
        if matches!(html.as_bytes()[at..range.end], [_, b'n' | b'r' | b't', ..]) {
            flat.push(&html[done..at], html, done..at);
            flat.push("\n", html, at..at + 2);
            done = at + 2;
        }
    }
    flat.push(&html[done..range.end], html, done..range.end);
}

/// The words of the pieces up to the end of the element `name`, or up to a field.
pub(super) fn text_until(html: &str, pieces: &[Piece], name: &str) -> String {
    const MAX_PIECES: usize = 40;
    let mut flat = Flat::default();
    for piece in pieces.iter().take(MAX_PIECES) {
        match piece {
            Piece::Text(range) => write_text(&mut flat, html, range.clone(), true),
            Piece::Close(tag) if tag.name == name => break,
            Piece::Open(tag) if matches!(tag.name.as_str(), "select" | "textarea") => break,
            _ => {}
        }
    }
    flat.text.trim().into()
}
