//! What an action did to the page, from the views before and after it.

use foldhash::{HashMap, HashSet};

use crate::mask::{Masked, masked};
use crate::page::{Control, Line, View, quoted};
use crate::record::Change;

const MAX_LISTED: usize = 3;

fn controls_of(view: &View) -> HashMap<u32, &Control> {
    let all = view.all_lines().iter().flat_map(|line| &line.controls);
    all.map(|control| (control.r#ref, control)).collect()
}

/// The first lines of text that the page did not have before.
pub(crate) fn new_lines(before: &View, after: &View) -> Vec<Masked> {
    let old_text: HashSet<&str> =
        before.all_lines().iter().map(|line| line.words.as_str()).collect();
    // A row under the mouse often swaps its last cell for buttons, which is no new text.
    let was_there = |words: &str| {
        let start = words.trim_end_matches([' ', '|']);
        old_text.contains(words)
            || (start.contains('|') && old_text.iter().any(|old| old.starts_with(start)))
    };
    let is_new =
        |line: &&Line| line.words.contains(char::is_alphanumeric) && !was_there(&line.words);
    after.lines().filter(is_new).take(MAX_LISTED).map(|line| line.words.shortened(100)).collect()
}

/// Nothing can be said while one of the browser's dialogs stops the page.
pub(crate) fn change_between(before: &View, after: &View) -> Option<Change> {
    if before.dialog.is_some() || after.dialog.is_some() {
        return None;
    }
    if before.fingerprint() == after.fingerprint() {
        return Some(Change::Nothing);
    }
    if **before.header() != **after.header() {
        return Some(Change::NewPage { title: after.title().clone() });
    }
    let (old, new) = (controls_of(before), controls_of(after));
    // That a field holds what was entered into it is no news, and neither is a pane's position.
    let is_in_new_state = |control: &&Control| {
        let has_changed = old.get(&control.r#ref).is_some_and(|old| *old.tag != *control.tag);
        has_changed && control.purpose.is_none() && control.role != "scrollable"
    };
    let tags = after.controls().filter(is_in_new_state).take(MAX_LISTED);
    Some(Change::Content {
        lines: new_lines(before, after),
        tags: tags.map(|control| control.tag.clone()).collect(),
        added: new.keys().filter(|r#ref| !old.contains_key(r#ref)).count(),
        removed: old.keys().filter(|r#ref| !new.contains_key(r#ref)).count(),
        opened: after.has_front() && !before.has_front(),
        closed: before.has_front() && !after.has_front(),
    })
}

/// A change in the words that follow an action's result.
pub(crate) fn describe_change(change: &Change) -> Masked {
    let mut words = Masked::default();
    match change {
        Change::Nothing => return Masked::fixed("; the page did not change"),
        Change::NewPage { title } => return masked!("; the page is now Title: {}", quoted(title)),
        Change::Content { lines, tags, added, removed, opened, closed } => {
            if *opened || *closed {
                words.push(&masked!(
                    "; a dialog or menu {}",
                    if *opened { "opened" } else { "closed" }
                ));
            }
            if !lines.is_empty() {
                words.say("; new text: ").push(&Masked::join(lines.iter().map(quoted), ", "));
            }
            if !tags.is_empty() {
                words.say("; now ").push(&Masked::join(tags.iter().cloned(), " "));
            }
            for (what, count) in [("new", *added), ("gone", *removed)] {
                if count > 0 {
                    words.push(&masked!("; controls {}: {}", what, count));
                }
            }
        }
    }
    words
}
