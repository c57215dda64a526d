//! Names that their form or their neighbours give away, whatever the tagger makes of their words.

use std::cell::LazyCell;

use super::likeness::{Likeness, Name};
use super::tokens::{Gap, Shape, Token};
use crate::detect::{Finding, finding};
use crate::kind::Kind;
use crate::text::vectors::indexes_where;
use crate::text::{among, fold};

/// Words that stand before a comma and a given name without being its family name.
const GREETINGS: &str =
    "best hi hey hello dear thanks cheers love regards morning well yes no ok sorry bye";
/// In tokens: how far from an email address its owner's name is looked for.
const NEAR: usize = 8;

fn is_given(token: &Token) -> bool {
    token.traits.given() >= 2 && !token.traits.is_ordinary()
}

fn is_family(token: &Token) -> bool {
    token.traits.listed() > 0 && token.traits.person() >= 4 && !token.traits.is_ordinary()
}

/// A given name, and a capitalised word that means nothing else.
fn are_given_and_rare(first: &Token, second: &Token) -> bool {
    let are_capitalised = (first.shape, second.shape) == (Shape::Title, Shape::Title);
    are_capitalised
        && first.traits.given() == 3
        && is_given(first)
        && second.traits.frequency() == 0
}

/// `ann.keller` and `Keller_Ann`, in a path, an address or a file's name.
pub(super) fn in_slugs(text: &str, tokens: &[Token], found: &mut Vec<Finding>) {
    let is_joined_to_given = |pair: &[Token]| {
        matches!(pair[1].gap, Gap::Dot | Gap::Code | Gap::Hyphen)
            & (pair[0].traits.given().max(pair[1].traits.given()) >= 2)
    };
    for index in indexes_where(tokens.windows(2), is_joined_to_given) {
        let (first, second) = (&tokens[index], &tokens[index + 1]);
        if (are_given_and_rare(first, second)
            || (is_given(first) && is_family(second))
            || (is_family(first) && is_given(second)))
            && among(&text[first.range().end..second.range().start], ". _ - +")
            && (second.gap != Gap::Hyphen
                || (first.shape, second.shape) == (Shape::Lower, Shape::Lower))
            && !(first.claimed || second.claimed)
        {
            found.push(finding(
                Kind::PERSON,
                first.range().start..second.range().end,
                0.7,
                "name-slug",
            ));
        }
    }
}

/// "KELLER, ANN M", where it fills a cell or follows a label. In a sentence it could be two people.
pub(super) fn family_first(text: &str, tokens: &[Token], found: &mut Vec<Finding>) {
    let is_given_after_comma =
        |token: &Token| (token.gap == Gap::Comma) & (token.traits.given() > 0);
    for index in indexes_where(tokens.iter(), is_given_after_comma) {
        let (family, given) = (&tokens[index - 1], &tokens[index]);
        let is_word =
            |token: &Token| matches!(token.shape, Shape::Title | Shape::Upper | Shape::Mixed);
        if !is_word(family) || !is_word(given) || family.claimed {
            continue;
        }
        let is_compound = index > 1 && matches!(family.gap, Gap::Hyphen | Gap::Apostrophe);
        let first = &tokens[index - 1 - usize::from(is_compound)];
        let has_middle = tokens.get(index + 1).is_some_and(|next| {
            &text[given.range().end..next.range().start] == " "
                && (next.shape == Shape::Initial || is_given(next))
        });
        let last = &tokens[index + usize::from(has_middle)];
        let rest = text[last.range().end..].trim_start_matches('.');
        let stands_alone = matches!(first.gap, Gap::Line | Gap::Colon | Gap::Open | Gap::Dash)
            && (rest.is_empty()
                || ["\n", "\r", "\t", "  ", "\"", " (", " <", " |"]
                    .iter()
                    .any(|end| rest.starts_with(end)));
        let could_be_family = Name::read(&text[family.range()]).likeness >= Likeness::Faint
            && !among(&text[family.range()], GREETINGS)
            && family.traits.given() < 3;
        let is_place = family.traits.place() >= 2 && given.traits.place() >= 2;
        let is_known = is_given(given) || is_family(family);
        if stands_alone && could_be_family && is_known && !is_place {
            found.push(finding(
                Kind::PERSON,
                first.range().start..last.range().end,
                0.8,
                "name-family-first",
            ));
        }
    }
}

/// Whether a mailbox such as `m.park` or `michelle` is made from these two words.
fn is_named_after(mailbox: &str, first: &str, last: &str) -> bool {
    let initial = |word: &str| word.chars().take(1).collect::<String>();
    let forms = [
        [first, last].concat(),
        [last, first].concat(),
        initial(first) + last,
        first.to_owned() + &initial(last),
    ];
    forms.iter().any(|form| form == mailbox)
        || (mailbox.len() > 2 && [first, last].contains(&mailbox))
}

/// The two capitalised words near an email address that its mailbox is made from.
pub(super) fn beside_addresses(text: &str, tokens: &[Token], found: &mut Vec<Finding>) {
    let mut names = Vec::new();
    for email in found.iter().filter(|found| found.kind == Kind::EMAIL) {
        let Some((mailbox, domain)) = text[email.range()].split_once('@') else { continue };
        let mailbox = LazyCell::new(|| fold(mailbox).replace(char::is_numeric, ""));
        let start = tokens.partition_point(|token| token.range().end <= email.start);
        let end = tokens.partition_point(|token| token.range().start < email.end);
        for pair in tokens[start.saturating_sub(NEAR)..tokens.len().min(end + NEAR)].windows(2) {
            let [first, last] = pair else { continue };
            let is_word = |token: &Token| token.is_capitalised() && !token.claimed;
            if last.gap != Gap::Space || !is_word(first) || !is_word(last) {
                continue;
            }
            let (range, words) = (
                first.range().start..last.range().end,
                [first, last].map(|word| fold(&text[word.range()])),
            );
            // "Customer Service" and "Acme Billing" have mailboxes too.
            let is_whole = mailbox.len() > words[0].len().max(words[1].len());
            let least = if is_whole { Likeness::Faint } else { Likeness::Possible };
            if is_named_after(&mailbox, &words[0], &words[1])
                && (Name::read(&text[range.clone()]).likeness >= least
                    || (is_whole && first.traits.listed() & 1 == 1))
                && (is_whole || !fold(domain).starts_with(&words[0]))
            {
                names.push(finding(Kind::PERSON, range, 0.85, "name-neighbour"));
            }
        }
    }
    found.extend(names);
}
