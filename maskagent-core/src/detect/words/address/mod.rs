//! Postal addresses. From each number, a street is looked for on either side, and then whatever
//! goes with it: a unit, a town, a state, a postcode, a country.

mod classes;
mod patterns;
mod reading;
mod tail;

use classes::*;
use reading::{ENOUGH, Stretch, Words};

use super::tokens::{Gap, Shape, Token};
use crate::detect::{Finding, finding};
use crate::kind::Kind;

pub(super) fn find(text: &str, tokens: &[Token], found: &mut Vec<Finding>) {
    let words = Words { text, tokens };
    let mut free = 0;
    for (index, token) in tokens.iter().enumerate() {
        if token.shape != Shape::Number || token.claimed || index < free || token.range().len() > 7
        {
            continue;
        }
        let Some(address) = words.address_at(index) else { continue };
        let range = tokens[address.first.max(free)].range().start..tokens[address.last].range().end;
        let confidence = (0.4 + 0.1 * address.evidence as f32).min(0.95);
        found.push(finding(Kind::ADDRESS, range, confidence, "address"));
        free = address.last + 1;
    }
    patterns::find(text, found);
}

impl Words<'_> {
    fn address_at(&self, number: usize) -> Option<Stretch> {
        let before = &self.text[..self.token(number).range().start];
        let is_fraction = matches!(self.token(number).gap, Gap::Dot | Gap::Comma | Gap::Code)
            && matches!(before.as_bytes(), [.., b'0'..=b'9', _]);
        if is_fraction || before.ends_with(['$', '€', '£']) {
            return None;
        }
        // Nearly all numbers have only ordinary lower-case words around them.
        let is_telling = |index: usize| {
            self.token(index).is_capitalised() || self.is(index, !(PARTICLE | NEVER | MILD_PREFIX))
        };
        if !(number.saturating_sub(3)..number + 4).any(is_telling)
            && self.token(number.wrapping_sub(1)).traits.is_ordinary()
            && self.digits(number) > 0
        {
            return None;
        }
        let streets = [
            self.post_box(number),
            self.street_after(number),
            self.street_before(number),
            self.dwelling(number),
        ];
        let whole = streets
            .into_iter()
            .flatten()
            .filter(|street| street.evidence > 0 || !self.is_year(number))
            .map(|street| {
                let tail = self.tail(street.last);
                let first = self.head(street.first);
                let cued = (1..=5).any(|back| self.is(first.wrapping_sub(back), CUE));
                let lead_evidence = 2 * u32::from(cued) + u32::from(first < street.first);
                let evidence = lead_evidence + street.evidence + tail.evidence;
                self.crossing(Stretch { first, last: tail.last, evidence })
            });
        let best = whole
            .filter(|address| address.evidence >= ENOUGH)
            .max_by_key(|a| (a.last - a.first, a.evidence));
        best.or_else(|| self.forces(number)).or_else(|| self.town_and_postcode(number))
    }

    /// Both streets of "the corner of High Street and Mill Lane".
    fn crossing(&self, street: Stretch) -> Stretch {
        let is_and = |index: usize| {
            self.word(index) == "and"
                && self.continues(index) | (self.token(index).gap == Gap::Stop)
        };
        let after_corner = |first: usize| {
            self.word(first.wrapping_sub(1)) == "of" && self.word(first.wrapping_sub(2)) == "corner"
        };
        let other = (street.first.saturating_sub(5)..street.first.saturating_sub(1))
            .find(|&first| after_corner(first));
        let (first, last) = match other {
            Some(first) if is_and(street.first - 1) => (first, street.last),
            _ if after_corner(street.first) && is_and(street.last + 1) => {
                (street.first, self.names_from(street.last + 2, 4, false).unwrap_or(street.last))
            }
            _ => return street,
        };
        let article = usize::from(self.word(first.wrapping_sub(3)).eq_ignore_ascii_case("the"));
        Stretch { first: first - 2 - article, last, evidence: street.evidence + ENOUGH }
    }

    /// "12 High Street", "5 rue de la Paix".
    fn street_after(&self, number: usize) -> Option<Stretch> {
        let first = self.number_end(number) + 1;
        let stretch = |last, evidence| Some(Stretch { first: number, last, evidence });
        if !matches!(self.token(first).gap, Gap::Space | Gap::Comma) || self.digits(number) > 6 {
            return None;
        }
        let is_prefix = self.is(first, PREFIX);
        if (is_prefix || (self.is(first, MILD_PREFIX) && self.word(first).len() > 4))
            && self.follows(first + 1)
            && let Some(last) = self.names_from(first + 1, 6, is_prefix)
        {
            return stretch(last, if self.is_year(number) { 2 } else { ENOUGH });
        }
        let doubtful_number = self.is_year(number) || self.token(first).gap == Gap::Comma;
        let mut best = None;
        let mut in_capitals = true;
        for index in (first..first + 6).take_while(|&index| index == first || self.follows(index)) {
            let token = self.token(index);
            let named = index > first || self.word(index).eq_ignore_ascii_case("broadway");
            let class = classes(token);
            let all_capitalised = in_capitals && token.is_capitalised();
            let evidence = match class {
                _ if !named => 0,
                _ if class & SUFFIX != 0 && (in_capitals || token.shape == Shape::Lower) => ENOUGH,
                _ if class & MILD_SUFFIX != 0
                    && (all_capitalised || self.word(index).len() == 2) =>
                {
                    ENOUGH
                }
                _ if class & (MILD_SUFFIX | WEAK_SUFFIX) != 0 => 1 + u32::from(all_capitalised),
                _ => 0,
            };
            let doubtful = doubtful_number && class & SUFFIX == 0;
            let evidence = evidence.saturating_sub(u32::from(doubtful));
            if evidence > 0 && best.is_none_or(|(_, most)| evidence >= most) {
                best = Some((index, evidence));
            }
            // In lower case, only a few words that are not the grammar of a sentence can be a name.
            let is_grammar = token.traits.frequency() == 3
                && !self.is(index, DIRECTION | WEAK_SUFFIX)
                && self.word(index).len() < 4;
            let is_lower_name = token.shape == Shape::Lower
                && index < first + 2
                && !is_grammar
                && !self.is(index, NEVER);
            let is_inner = index > first && self.is(index, PARTICLE) && self.word(index) != "the";
            if !(self.is_name(index) || is_lower_name || is_inner) {
                break;
            }
            in_capitals &= !is_lower_name || self.is(index, PARTICLE);
        }
        match best {
            Some((last, evidence)) => {
                let has_direction = self.follows(last + 1)
                    && self.is(last + 1, DIRECTION)
                    && self.is_name(last + 1);
                stretch(last + usize::from(has_direction), evidence)
            }
            None if doubtful_number || !self.is_name(first) => None,
            None => stretch(self.names_from(first, 4, false)?, self.rarity(first)),
        }
    }

    /// The evidence for a street with no word such as "Road": 1 if its name is a rare word.
    fn rarity(&self, index: usize) -> u32 {
        u32::from(!self.token(index).traits.is_ordinary() && self.word(index).len() > 2)
    }

    /// "Hauptstraße 5", "Calle Mayor, 12".
    fn street_before(&self, number: usize) -> Option<Stretch> {
        let named = self.is(number.wrapping_sub(1), NUMBER) && number > 1;
        let end = number.checked_sub(1 + usize::from(named))?;
        let after_comma = self.token(end + 1).gap == Gap::Comma;
        if !(self.follows(end + 1) || after_comma)
            || self.token(number).gap == Gap::Hyphen
            || self.digits(number) > 5
            || self.is(end, UNIT | NEVER)
        {
            return None;
        }
        let is_postfix = self.is(end, POSTFIX);
        let last_word = self.token(end);
        if !is_postfix && last_word.traits.frequency() == 3 && !last_word.is_capitalised() {
            return None;
        }
        let stretch = |first, evidence: u32| {
            let evidence = evidence
                .saturating_sub(2 * u32::from(self.is_year(number) && evidence < ENOUGH + 1));
            Some(Stretch { first, last: self.number_end(number), evidence })
        };
        let mut first = None;
        let mut in_capitals = true;
        let joined = |&index: &usize| index == end || self.follows(index + 1);
        for index in (end.saturating_sub(6)..=end).rev().take_while(joined) {
            let token = self.token(index);
            let abbreviated = self.word(index).len() > 2 || self.token(index + 1).gap != Gap::Space;
            if index < end && self.is(index, PREFIX) {
                return stretch(index, ENOUGH + 1);
            } else if index < end
                && self.is(index, MILD_PREFIX)
                && in_capitals
                && first.is_some()
                && (token.is_capitalised() || self.word(index).len() <= 3)
                && abbreviated
            {
                let is_word = token.is_capitalised() && self.word(index).len() > 1;
                return stretch(index, 2 + u32::from(is_word && self.rarity(end) > 0));
            } else if self.is_name(index)
                && in_capitals
                && !(self.is_everyday(index) && token.gap != Gap::Space && index < end)
            {
                if end - index < 4 {
                    first = Some(index);
                }
            } else if !(self.is(index, PARTICLE) || (index == end && is_postfix)) {
                in_capitals = false;
                if token.shape != Shape::Lower || token.traits.frequency() == 3 {
                    break;
                }
            }
        }
        if !last_word.traits.is_ordinary() && !after_comma && is_compound_street(self.word(end)) {
            // In "Karl-Marx-Allee" the hyphens say what belongs to the name.
            let hyphenated = (end.saturating_sub(3)..=end)
                .rev()
                .find(|&index| self.token(index).gap != Gap::Hyphen);
            return stretch(hyphenated.unwrap_or(end), ENOUGH + 1);
        }
        let first = first?;
        let is_english = self.is(end, SUFFIX | WEAK_SUFFIX)
            || self.word(end).len() <= 2 && self.token(number).gap != Gap::Stop;
        match is_postfix && first < end {
            true if !after_comma && !is_english => stretch(first, ENOUGH + 1),
            _ if after_comma => None,
            true => stretch(first, 2),
            false => stretch(first, self.rarity(end)),
        }
    }

    /// "P.O. Box 12", "Postfach 12", and the military's "PSC 12, Box 34".
    fn post_box(&self, number: usize) -> Option<Stretch> {
        let word = |back: usize| self.word(number.wrapping_sub(back));
        let is = |back: usize, text: &str| word(back).eq_ignore_ascii_case(text);
        let is_box = is(1, "box");
        let is_spelled_out = is(2, "o") && is(3, "p") || is(2, "office") && is(3, "post");
        let lead = if self.is(number.wrapping_sub(1), BOX) && word(1).len() > 3 || word(1) == "PSC"
        {
            1
        } else if is_box && is(2, "po") || is(1, "postal") && is(2, "caixa") {
            2
        } else if is_box && (is_spelled_out || is(3, "unit")) {
            3
        } else {
            return None;
        };
        Some(Stretch { first: number - lead, last: number, evidence: ENOUGH })
    }

    /// "Apt 4B" by itself.
    fn dwelling(&self, number: usize) -> Option<Stretch> {
        let unit = number.checked_sub(1)?;
        if !self.is(unit, DWELLING) || !self.token(unit).is_capitalised() || !self.continues(number)
        {
            return None;
        }
        let is_title = self.follows(unit) && self.token(unit.wrapping_sub(1)).is_capitalised();
        let is_sure = self.word(unit).len() == 3 || !is_title && !self.is_year(number);
        let has_house_number = self.continues(number + 1) && self.is_number(number + 1);
        let street = if has_house_number { self.street_after(number + 1) } else { None };
        let last = street.map_or(number, |street| street.last);
        Some(Stretch { first: unit, last, evidence: if is_sure { ENOUGH } else { 1 } })
    }

    /// The first token of the units and numbers that stand before a street.
    fn head(&self, mut first: usize) -> usize {
        for _ in 0..3 {
            if !self.continues(first) {
                break;
            }
            let before = first - 1;
            if self.is_number(before)
                && self.is(before.wrapping_sub(1), UNIT | NUMBER)
                && self.continues(before)
            {
                first -= 2;
            } else if self.is(before, NUMBER) && self.is_number(first)
                || self.is_number(before)
                    && self.follows(first)
                    && !self.is_year(before)
                    && !self.is_ordinal(before)
                    && matches!(self.token(before).gap, Gap::Space | Gap::Line | Gap::Colon)
            {
                first -= 1;
            } else {
                break;
            }
        }
        first
    }
}
