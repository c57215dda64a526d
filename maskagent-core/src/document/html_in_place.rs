//! Masks an HTML text and restores it, for callers with no browser.

use std::ops::Range;

use super::html::flatten;
use super::markup::{Piece, pieces};
use super::pass::Pass;
use crate::mask::Redactor;

pub(super) fn mask(mut pass: Pass, html: &str) -> String {
    let ([shown, aside], scripts) = flatten(&mut pass, html);
    pass.scan(html, &[&shown, &aside]);
    let mends: Vec<_> = scripts.iter().flat_map(|tree| tree.mends(&pass)).collect();
    pass.edits.extend(mends);
    pass.write(html)
}

/// Restores with the characters of `special` written by `escape`.
fn restore_as(redactor: &Redactor, text: &str, special: &str, escape: fn(u32) -> String) -> String {
    redactor.restore_as(text, |restored, value| {
        for c in value.chars() {
            match special.contains(c) {
                true => restored.push_str(&escape(c.into())),
                false => restored.push(c),
            }
        }
    })
}

pub(super) fn restore(redactor: &Redactor, html: &str) -> String {
    let as_text = |text, special| restore_as(redactor, text, special, |code| format!("&#{code};"));
    let (mut restored, mut copied) = (String::with_capacity(html.len()), 0);
    let mut put = |at: &Range<usize>, text: String| {
        restored += &as_text(&html[std::mem::replace(&mut copied, at.end)..at.start], "&<>\"'");
        restored += &text;
    };
    let mut in_script = false;
    for piece in pieces(html) {
        match &piece {
            Piece::Text(at) if in_script => {
                let escape = |code| format!("\\u{code:04x}");
                put(at, restore_as(redactor, &html[at.clone()], "<>\"'`$\\\n\r\t", escape));
            }
            Piece::Open(tag) => {
                let values = tag.attributes.iter().map(|attribute| &attribute.value_at);
                for at in values.filter(|at| !html[..at.start].ends_with(['"', '\''])) {
                    put(at, as_text(&html[at.clone()], "&<>\"' \t\n\r\x0C=`"));
                }
            }
            _ => {}
        }
        in_script = matches!(piece, Piece::Open(tag) if tag.name == "script");
    }
    put(&(html.len()..html.len()), String::new());
    restored
}
