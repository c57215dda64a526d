//! The words of an HTML document without its markup, for a page that was fetched.

use super::flat::Flat;
use super::html::INLINE;
use super::markup::{Piece, pieces, write_text};
use crate::text::among;

/// Elements whose content is not text for a visitor.
const SILENT: &str = "script style template noscript svg textarea";

/// A line for each block and a tab between cells. Attributes and comments are left out.
pub(crate) fn html_text(html: &str) -> String {
    let mut flat = Flat::default();
    let mut silenced_by: Option<String> = None;
    for piece in pieces(html) {
        match piece {
            Piece::Close(tag) if silenced_by.as_ref() == Some(&tag.name) => silenced_by = None,
            _ if silenced_by.is_some() => {}
            Piece::Open(tag) if among(&tag.name, SILENT) && !tag.closes_itself(html) => {
                flat.say("\n");
                silenced_by = Some(tag.name);
            }
            Piece::Text(range) => write_text(&mut flat, html, range, true),
            Piece::Close(tag) if among(&tag.name, "td th") => flat.say("\t"),
            Piece::Open(tag) | Piece::Close(tag)
                if !among(&tag.name, INLINE) && !among(&tag.name, "td th") =>
            {
                flat.say("\n")
            }
            _ => {}
        }
    }
    let lines = flat.text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join("\n").replace('\u{A0}', " ")
}
