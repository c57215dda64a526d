//! In a conversation, a question is the label of its answer.

use super::label::{Label, Link};
use super::labelled::{is_password_like, value_at};
use super::vocabulary::{Meaning, Phrase, Source, Strength, phrase_before};
use super::{Finding, finding};
use crate::kind::Kind;
use crate::text::{WordList, among, clipped, floor_boundary, is_word};

/// In bytes.
const MAX_QUESTION: usize = 120;
const MAX_ANSWER: usize = 240;
/// How many of an answer's words may come before the value, as in "Sure, I think it is".
const MAX_LEAD: usize = 8;
const YOURS: WordList =
    WordList::new("your his her their ihr ihre ihren dein deine votre ton ta su tu seu sua tuo uw");

/// The last label in the question that ends at `end`, and where it starts.
fn asked_for(text: &str, end: usize) -> Option<(usize, &'static Phrase)> {
    let reach = floor_boundary(text, end.saturating_sub(MAX_QUESTION));
    let mark = memchr::memrchr3(b'\n', b'?', b'!', &text.as_bytes()[reach..end]);
    let question = &text[mark.map_or(reach, |at| reach + at + 1)..end];
    let is_personal = question.split_ascii_whitespace().any(|word| YOURS.has(word));
    let start = end - question.len();
    let word_ends = question
        .char_indices()
        .rev()
        .filter(|&(at, c)| !is_word(c) && question[..at].ends_with(is_word));
    let earlier_ends = is_personal.then_some(word_ends).into_iter().flatten();
    [end].into_iter().chain(earlier_ends.map(|(at, _)| start + at)).find_map(|at| {
        let (start, phrase) = phrase_before(text, at, Source::Text)?;
        let is_label =
            matches!(phrase.meaning, Meaning::Personal(..)) && phrase.strength == Strength::Label;
        is_label.then_some((start, phrase))
    })
}

/// A line without the time and the speaker's name at its start. It is empty if it has nothing else.
fn speech(line: &str) -> &str {
    let line = line.trim_start_matches(|c: char| !c.is_alphanumeric());
    let head = clipped(line, 50);
    match head.find(": ").or_else(|| head.ends_with(':').then(|| head.len() - 1)) {
        Some(colon) if line[..colon].contains(char::is_alphabetic) => {
            line[colon + 1..].trim_start()
        }
        _ => line,
    }
}

/// The word with which a short answer ends: the last digits of a number, or a name that is also a word.
fn last_word(word: &str, at: usize, label: &Label) -> Option<Finding> {
    let (kind, word) = (label.phrase.meaning.kind()?, word.trim_end_matches(['.', '!', '\r']));
    let fits = match *kind == Kind::PERSON {
        true => super::could_be_name(word),
        false => kind.is_guarded() && word.len() >= 4 && word.bytes().all(|b| b.is_ascii_digit()),
    };
    fits.then(|| finding(kind.clone(), at..at + word.len(), 0.7, "label"))
}

fn value_in(text: &str, answer: &str, label: &Label) -> Option<Finding> {
    let offset = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    let is_one_word = !answer.trim_end().contains(' ');
    answer.split(' ').filter(|word| !word.is_empty()).take(MAX_LEAD).find_map(|word| {
        let is_whole = is_one_word
            && !among(word.trim_end_matches(['.', '!', '\r']), "yes no sure ok okay sorry");
        let link = if is_whole { Link::Sign } else { Link::Copula };
        let Some(found) = value_at(text, offset(word), &Label { link, ..*label }) else {
            let is_last = answer.trim_end().ends_with(word) && answer.split(' ').count() <= 4;
            return if is_last { last_word(word, offset(word), label) } else { None };
        };
        let value = &text[found.range()];
        let is_telling = match found.kind.as_str() {
            "PASSWORD" | "SECRET" | "USERNAME" => is_whole || is_password_like(value),
            "PERSON" => super::could_be_name(value),
            _ => true,
        };
        is_telling.then_some(found)
    })
}

pub(super) fn find(text: &str, found: &mut Vec<Finding>) {
    for mark in memchr::memchr_iter(b'?', text.as_bytes()) {
        let rest = clipped(&text[mark + 1..], MAX_ANSWER);
        if !rest.starts_with(char::is_whitespace) {
            continue;
        }
        let Some((start, phrase)) = asked_for(text, mark) else { continue };
        let label = Label { phrase, start, link: Link::Copula, below: false };
        let mut answers = rest.lines().map(speech).filter(|line| !line.is_empty());
        let Some(answer) = answers.next().filter(|answer| !answer.ends_with('?')) else { continue };
        // "Forgot your password?" is followed by a link, and not by an answer.
        let is_link = phrase.meaning.is(&Kind::PASSWORD)
            && answer.starts_with(char::is_uppercase)
            && !answer.contains(char::is_numeric);
        found.extend(value_in(text, answer, &label).filter(|_| !is_link));
    }
}
