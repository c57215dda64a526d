//! Numbers that are written out digit by digit, as a transcript of a call has them.

use super::tokens::{Gap, Token};
use crate::detect::label::label_before;
use crate::detect::{Finding, finding};
use crate::kind::Kind;
use crate::text::WordList;

const DIGITS: WordList =
    WordList::new("zero oh one two three four five six seven eight nine double triple");

pub(super) fn find(text: &str, tokens: &[Token], found: &mut Vec<Finding>) {
    let is_digit = |token: &Token| DIGITS.has(&text[token.range()]);
    let joins =
        |token: &Token| matches!(token.gap, Gap::Space | Gap::Comma | Gap::Hyphen | Gap::Dash);
    // The shortest run has three words, so that most tokens need no look.
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        if !is_digit(token) {
            index += 3;
            continue;
        }
        let before = (0..index)
            .rev()
            .take_while(|&at| is_digit(&tokens[at]) && joins(&tokens[at + 1]))
            .count();
        let after =
            tokens[index + 1..].iter().take_while(|next| is_digit(next) && joins(next)).count();
        let range = tokens[index - before].range().start..tokens[index + after].range().end;
        let label = label_before(text, range.start).and_then(|label| label.phrase.meaning.kind());
        let is_counting =
            text[range.clone()].to_lowercase().replace(',', "").contains("one two three four");
        match (label, before + 1 + after) {
            (Some(kind), 3..) if kind.is_guarded() => {
                found.push(finding(kind.clone(), range, 0.8, "spoken"))
            }
            (_, 7..) if !is_counting => found.push(finding(Kind::PHONE, range, 0.7, "spoken")),
            _ => {}
        }
        index += after + 1;
    }
}
