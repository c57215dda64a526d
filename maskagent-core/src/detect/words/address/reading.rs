//! The questions that the address rules ask of a word and its neighbours.

use super::classes::*;
use crate::detect::words::tokens::{Gap, Shape, Token};

pub(super) struct Words<'a> {
    pub text: &'a str,
    pub tokens: &'a [Token],
}

/// Some tokens, and how much they speak for an address. [`ENOUGH`] makes one.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub first: usize,
    pub last: usize,
    pub evidence: u32,
}

pub(super) const ENOUGH: u32 = 3;

impl Words<'_> {
    pub(super) fn token(&self, index: usize) -> &Token {
        self.tokens.get(index).filter(|token| !token.claimed).unwrap_or(&Token::EDGE)
    }

    pub(super) fn word(&self, index: usize) -> &str {
        &self.text[self.token(index).range()]
    }

    pub(super) fn is(&self, index: usize, class: u16) -> bool {
        classes(self.token(index)) & class != 0
    }

    pub(super) fn is_number(&self, index: usize) -> bool {
        self.token(index).shape == Shape::Number && (1..=7).contains(&self.word(index).len())
    }

    pub(super) fn digits(&self, index: usize) -> usize {
        let word = self.word(index);
        if word.bytes().all(|b| b.is_ascii_digit()) { word.len() } else { 0 }
    }

    pub(super) fn is_year(&self, index: usize) -> bool {
        self.digits(index) == 4 && ["18", "19", "20"].contains(&&self.word(index)[..2])
    }

    pub(super) fn is_ordinal(&self, index: usize) -> bool {
        self.is_number(index)
            && ["st", "nd", "rd", "th", "TH"].iter().any(|end| self.word(index).ends_with(end))
    }

    /// Whether it is one of the commonest ordinary words, such as "the" or "home".
    pub(super) fn is_everyday(&self, index: usize) -> bool {
        let traits = self.token(index).traits;
        traits.frequency() == 3 && traits.is_ordinary()
    }

    pub(super) fn is_name(&self, index: usize) -> bool {
        (self.token(index).is_capitalised() || self.is_ordinal(index)) && !self.is(index, NEVER)
    }

    /// Whether a token carries on the phrase of the one before. A short word may end in a dot.
    pub(super) fn follows(&self, index: usize) -> bool {
        match self.token(index).gap {
            Gap::Space | Gap::Hyphen | Gap::Apostrophe => true,
            Gap::Stop | Gap::Dot => {
                let short = self.word(index.wrapping_sub(1));
                short.chars().count() <= 2
                    || (short.len() <= 5 && self.is(index - 1, !(CUE | NEVER | WEAK_SUFFIX)))
            }
            // Spanish "C/ Mayor".
            Gap::And | Gap::Code => self.word(index.wrapping_sub(1)) == "C",
            _ => false,
        }
    }

    /// Whether a token carries on the address of the one before, perhaps as its next line.
    pub(super) fn continues(&self, index: usize) -> bool {
        let Some([before, token, ..]) = self.tokens.get(index.wrapping_sub(1)..) else {
            return false;
        };
        let gap = &self.text[before.range().end..token.range().start];
        // A new line may begin with a quote mark or a bullet.
        let end_of_line = gap.split('\n').next().unwrap_or_default();
        let is_plain = gap.len() <= 16 && end_of_line.bytes().all(|b| b" ,.-#()\r\t".contains(&b));
        // Several languages put a dot after the house number.
        let ends_sentence = matches!(token.gap, Gap::Stop | Gap::Dot)
            && !gap.starts_with(".,")
            && !self.is(index, UNIT);
        self.follows(index) || (is_plain && !ends_sentence && gap.matches('\n').count() <= 2)
    }

    /// The last token of a house number such as `12-14`, `7/2` or `5 bis`.
    pub(super) fn number_end(&self, mut last: usize) -> usize {
        let limit = last + 3;
        while last < limit {
            let (next, word) = (self.token(last + 1), self.word(last + 1));
            let tight = matches!(next.gap, Gap::Hyphen | Gap::Code)
                && (self.is_number(last + 1) || word.len() == 1);
            if !(tight || next.gap == Gap::Space && ["bis", "ter"].contains(&word)) {
                break;
            }
            last += 1;
        }
        last
    }

    /// The last of up to `most` names from `first`, with particles between them.
    pub(super) fn names_from(&self, first: usize, most: usize, any_case: bool) -> Option<usize> {
        let mut last = None;
        for index in
            (first..first + most).take_while(|&index| index == first || self.follows(index))
        {
            let token = self.token(index);
            let is_rare = any_case && token.shape == Shape::Lower && token.traits.frequency() < 3;
            let starts_street = last.is_some_and(|last| last + 1 < index)
                && self.is(index, PREFIX | MILD_PREFIX)
                && !self.is(index, PARTICLE);
            if starts_street || (self.is(index, UNIT | NUMBER) && self.is_number(index + 1)) {
                break;
            } else if self.is_name(index) || (is_rare && !self.is(index, PARTICLE)) {
                last = Some(index);
            } else if !self.is(index, PARTICLE) {
                break;
            }
        }
        last
    }
}
