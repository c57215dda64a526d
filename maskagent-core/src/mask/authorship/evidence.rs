//! The signs that a value on a page is the model's echo, and not the page's own.
//!
//! A model that wants to see a value can try to fake each sign, by writing its guesses in the words
//! that it expects around the value. So a sign counts only where it leaves room for very few guesses.

use std::ops::Range;

use memchr::memmem;

use super::letters::{Letters, letters_of};
use super::sent::{Run, Sent};
use crate::text::{floor_boundary, is_word};

/// Whether the page repeats what the model wrote beside the value, on a side where the model has
/// put no other guess after the same words.
pub(super) fn has_telling_context(
    all: &[Sent],
    page: &Letters,
    value: &Range<usize>,
    run: &Run,
) -> bool {
    let guess = &page.bytes[value.clone()];
    let before = &page.bytes[run.page.start..value.start];
    let after = &page.bytes[value.end..run.page.end];
    let mut texts = all.iter().map(|sent| &sent.letters.bytes);
    let leads_only_here = !before.is_empty()
        && texts.clone().all(|text| {
            memmem::find_iter(text, before).all(|at| text[at + before.len()..].starts_with(guess))
        });
    let ends_with_guess =
        |text: &[u8]| memmem::find_iter(text, after).all(|at| text[..at].ends_with(guess));
    leads_only_here || (!after.is_empty() && texts.all(|text| ends_with_guess(text)))
}

/// Whether the page repeats all of a text, and that is not one hit among many texts that it ignores.
pub(super) fn is_whole_echo(all: &[Sent], sent: &Sent, page: &Letters, run: &Run) -> bool {
    const ALWAYS_TOLERATED: usize = 3;
    if run.page.len() < sent.letters.bytes.len() {
        return false;
    }
    let rivals = all.iter().filter(|other| other.is_fresh() && other.is_rival_of(sent));
    let (shown, ignored): (Vec<_>, Vec<_>) =
        rivals.partition(|rival| memmem::find(&page.bytes, &rival.letters.bytes).is_some());
    ignored.len() <= ALWAYS_TOLERATED.max(shown.len())
}

/// Whether the value is an item of a list that the page has made of the model's text, as a field
/// for tags does: other items nearby have other pieces of that text between the same words.
pub(super) fn is_listed(sent: &Sent, text: &str, value: &Range<usize>) -> bool {
    const ITEM_ENDS: [char; 4] = ['\n', '\t', ',', ';'];
    const REACH: usize = 400;
    let before = &text[floor_boundary(text, value.start.saturating_sub(REACH))..value.start];
    let after = &text[value.end..floor_boundary(text, value.end + REACH)];
    let (earlier, lead) = before.rsplit_once(ITEM_ENDS).unwrap_or(("", before));
    let (trail, later) = after.split_once(ITEM_ENDS).unwrap_or((after, ""));
    // Items differ in their numbering and counts, so numbers are left out of the comparison.
    let words = |text: &str| -> Vec<String> {
        let words = text.split(|c| !is_word(c)).filter(|word| !word.is_empty());
        words.map(|word| word.replace(char::is_numeric, "")).collect()
    };
    let (lead, trail) = (words(lead), words(trail));
    let value_letters = letters_of(&text[value.clone()]);
    let mut pieces = Vec::new();
    for item in earlier.split(ITEM_ENDS).chain(later.split(ITEM_ENDS)) {
        let all = words(item);
        let is_alike = all.starts_with(&lead) && all.ends_with(&trail);
        if !is_alike || all.len() <= lead.len() + trail.len() {
            continue;
        }
        let inner = item.split(|c| !is_word(c)).filter(|word| !word.is_empty());
        let inner: String = inner.take(all.len() - trail.len()).skip(lead.len()).collect();
        let piece = letters_of(&inner);
        let is_new = piece != value_letters && !pieces.contains(&piece);
        if is_new && piece.len() > 1 && sent.spells_out(piece.as_bytes()) {
            pieces.push(piece);
        }
    }
    let listed: usize = pieces.iter().map(|piece| piece.len()).sum();
    // It takes two other items, or one that together with the value makes up the model's whole text.
    pieces.len() >= 2 || (listed > 0 && listed + value_letters.len() >= sent.letters.bytes.len())
}
