//! Postal addresses. From each number, a street is looked for on either side, and then whatever
//! goes with it: a unit, a town, a state, a postcode, a country.

use super::address_words::*;
use super::tokens::{Gap, Shape, Token};
use crate::detect::{Finding, finding};
use crate::kind::Kind;
use crate::text::{among, places};

struct Words<'a> {
    text: &'a str,
    tokens: &'a [Token],
}

/// Some tokens, and how much they speak for an address. [`ENOUGH`] makes one.
#[derive(Clone, Copy)]
struct Stretch {
    first: usize,
    last: usize,
    evidence: u32,
}

const ENOUGH: u32 = 3;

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
        found.push(finding(
            Kind::ADDRESS,
            range,
            (0.4 + 0.1 * address.evidence as f32).min(0.95),
            "address",
        ));
        free = address.last + 1;
    }
}

impl Words<'_> {
    fn token(&self, index: usize) -> &Token {
        self.tokens.get(index).filter(|token| !token.claimed).unwrap_or(&Token::EDGE)
    }

    fn word(&self, index: usize) -> &str {
        &self.text[self.token(index).range()]
    }

    fn is(&self, index: usize, class: u16) -> bool {
        classes(self.token(index)) & class != 0
    }

    fn is_number(&self, index: usize) -> bool {
        self.token(index).shape == Shape::Number && (1..=7).contains(&self.word(index).len())
    }

    fn digits(&self, index: usize) -> usize {
        let word = self.word(index);
        if word.bytes().all(|b| b.is_ascii_digit()) { word.len() } else { 0 }
    }

    fn is_year(&self, index: usize) -> bool {
        self.digits(index) == 4 && ["18", "19", "20"].contains(&&self.word(index)[..2])
    }

    fn is_ordinal(&self, index: usize) -> bool {
        self.is_number(index)
            && ["st", "nd", "rd", "th", "TH"].iter().any(|end| self.word(index).ends_with(end))
    }

    fn is_name(&self, index: usize) -> bool {
        (self.token(index).is_capitalised() || self.is_ordinal(index)) && !self.is(index, NEVER)
    }

    /// Whether a token carries on the phrase of the one before. A short word may end in a dot.
    fn follows(&self, index: usize) -> bool {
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
    fn continues(&self, index: usize) -> bool {
        let (Some(before), Some(token)) =
            (self.tokens.get(index.wrapping_sub(1)), self.tokens.get(index))
        else {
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
                let evidence = street.evidence
                    + tail.evidence
                    + 2 * u32::from(cued)
                    + u32::from(first < street.first);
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
        let (first, last) = match other.filter(|_| is_and(street.first - 1)) {
            Some(first) => (first, street.last),
            None if after_corner(street.first) && is_and(street.last + 1) => {
                (street.first, self.names_from(street.last + 2, 4, false).unwrap_or(street.last))
            }
            None => return street,
        };
        let article = usize::from(self.word(first.wrapping_sub(3)).eq_ignore_ascii_case("the"));
        Stretch { first: first - 2 - article, last, evidence: street.evidence + ENOUGH }
    }

    /// The last token of a house number such as `12-14`, `7/2` or `5 bis`.
    fn number_end(&self, mut last: usize) -> usize {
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
    fn names_from(&self, first: usize, most: usize, any_case: bool) -> Option<usize> {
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

    /// "12 High Street", "5 rue de la Paix".
    fn street_after(&self, number: usize) -> Option<Stretch> {
        let first = self.number_end(number) + 1;
        let stretch = |last, evidence| Some(Stretch { first: number, last, evidence });
        if !matches!(self.token(first).gap, Gap::Space | Gap::Comma) || self.digits(number) > 6 {
            return None;
        }
        if self.is(first, PREFIX) || (self.is(first, MILD_PREFIX) && self.word(first).len() > 4) {
            let last = self
                .names_from(first + 1, 6, self.is(first, PREFIX))
                .filter(|_| self.follows(first + 1));
            if let Some(last) = last {
                return stretch(last, if self.is_year(number) { 2 } else { ENOUGH });
            }
        }
        let mut best = None;
        let mut in_capitals = true;
        for index in (first..first + 6).take_while(|&index| index == first || self.follows(index)) {
            let token = self.token(index);
            let named = index > first || self.word(index).eq_ignore_ascii_case("broadway");
            let evidence = match classes(token) {
                _ if !named => 0,
                class if class & SUFFIX != 0 && (in_capitals || token.shape == Shape::Lower) => {
                    ENOUGH
                }
                class if class & MILD_SUFFIX != 0 && in_capitals && token.is_capitalised() => {
                    ENOUGH
                }
                class if class & MILD_SUFFIX != 0 && self.word(index).len() == 2 => ENOUGH,
                class if class & (MILD_SUFFIX | WEAK_SUFFIX) != 0 => {
                    1 + u32::from(in_capitals && token.is_capitalised())
                }
                _ => 0,
            };
            let doubtful = self.is_year(number) && !self.is(index, SUFFIX)
                || self.token(first).gap == Gap::Comma && !self.is(index, SUFFIX);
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
            if !self.is_name(index)
                && !is_lower_name
                && !(index > first && self.is(index, PARTICLE) && self.word(index) != "the")
            {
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
            None if self.is_year(number)
                || self.token(first).gap == Gap::Comma
                || !self.is_name(first) =>
            {
                None
            }
            None => stretch(self.names_from(first, 4, false)?, self.rarity(first)),
        }
    }

    /// A street without a street word has only its rare name to speak for it.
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
        if !is_postfix
            && self.token(end).traits.frequency() == 3
            && !self.token(end).is_capitalised()
        {
            return None;
        }
        let stretch = |first, evidence: u32| {
            let evidence = evidence
                .saturating_sub(2 * u32::from(self.is_year(number) && evidence < ENOUGH + 1));
            Some(Stretch { first, last: self.number_end(number), evidence })
        };
        let mut first = None;
        let mut in_capitals = true;
        for index in (end.saturating_sub(6)..=end)
            .rev()
            .take_while(|&index| index == end || self.follows(index + 1))
        {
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
                return stretch(
                    index,
                    2 + u32::from(
                        token.is_capitalised()
                            && self.word(index).len() > 1
                            && self.rarity(end) > 0,
                    ),
                );
            } else if self.is_name(index)
                && in_capitals
                && !(token.traits.frequency() == 3
                    && token.traits.is_ordinary()
                    && token.gap != Gap::Space
                    && index < end)
            {
                first = Some(index).filter(|_| end - index < 4).or(first);
            } else if !(self.is(index, PARTICLE) || (index == end && is_postfix)) {
                in_capitals = false;
                if token.shape != Shape::Lower || token.traits.frequency() == 3 {
                    break;
                }
            }
        }
        if !self.token(end).traits.is_ordinary()
            && !after_comma
            && is_compound_street(self.word(end))
        {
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
        let lead = match () {
            () if self.is(number.wrapping_sub(1), BOX) && word(1).len() > 3 || word(1) == "PSC" => {
                1
            }
            () if is(1, "box") && is(2, "po") || is(1, "postal") && is(2, "caixa") => 2,
            () if is(1, "box")
                && (is(2, "o") && is(3, "p")
                    || is(2, "office") && is(3, "post")
                    || is(3, "unit")) =>
            {
                3
            }
            () => return None,
        };
        Some(Stretch { first: number - lead, last: number, evidence: ENOUGH })
    }

    /// "Apt 4B" by itself.
    fn dwelling(&self, number: usize) -> Option<Stretch> {
        let unit = number
            .checked_sub(1)
            .filter(|&unit| self.is(unit, DWELLING) && self.token(unit).is_capitalised())?;
        let is_title = self.follows(unit) && self.token(unit.wrapping_sub(1)).is_capitalised();
        let evidence = if self.word(unit).len() == 3 || !is_title && !self.is_year(number) {
            ENOUGH
        } else {
            1
        };
        let street = self
            .continues(number + 1)
            .then(|| self.street_after(number + 1))
            .flatten()
            .filter(|_| self.is_number(number + 1));
        self.continues(number).then(|| Stretch {
            first: unit,
            last: street.map_or(number, |street| street.last),
            evidence,
        })
    }

    /// The first token of the units and numbers that stand before a street.
    fn head(&self, mut first: usize) -> usize {
        for _ in 0..3 {
            let Some(before) = first.checked_sub(1).filter(|_| self.continues(first)) else {
                break;
            };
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

    /// The last token of the postcode at `index`, and whether its form alone gives it away.
    fn postcode(&self, index: usize) -> Option<(usize, bool)> {
        let shape = |index: usize| -> String {
            self.word(index)
                .bytes()
                .take(9)
                .map(|b| {
                    if b.is_ascii_digit() {
                        '9'
                    } else if b.is_ascii_uppercase() {
                        'A'
                    } else {
                        '?'
                    }
                })
                .collect()
        };
        (self.is_number(index)
            && (self.digits(index) == 0 || self.digits(index) + self.digits(index + 1) >= 4))
            .then_some(())?;
        let second = match self.token(index + 1).gap {
            Gap::Space => shape(index + 1),
            Gap::Hyphen => format!("-{}", shape(index + 1)),
            _ => String::new(),
        };
        match (shape(index).as_str(), second.as_str()) {
            ("A9" | "A99" | "AA9" | "AA99" | "A9A" | "AA9A", "9AA") | ("A9A", "9A9") => {
                Some((index + 1, true))
            }
            ("A9A9A9", _) => Some((index, true)),
            ("99999", "-9999" | "-999")
            | ("9999", "-999" | "AA")
            | ("99", "-999")
            | ("999", "99" | "999" | "-9999") => Some((index + 1, false)),
            ("9999" | "99999" | "999999" | "9999AA" | "AA99AA" | "A99AA" | "AA999AA", _) => {
                Some((index, false))
            }
            _ => None,
        }
    }

    fn phrase(&self, first: usize, last: usize) -> &str {
        &self.text[self.token(first).range().start..self.token(last).range().end]
    }

    fn is_region(&self, first: usize, last: usize) -> bool {
        let name = self.phrase(first, last);
        let in_capitals = name.len() > 3 || !name.contains(char::is_lowercase);
        in_capitals && (places::state(name).is_some() || places::country(name).is_some())
    }

    /// The last of the words from `first` that could name a place. An address that is all in
    /// `lower_case` has no capitals to go by.
    fn place_from(&self, first: usize, lower_case: bool) -> Option<usize> {
        let token = self.token(first);
        let is_lower_name = lower_case
            && token.shape == Shape::Lower
            && (token.traits.place() >= 2 || !token.traits.is_ordinary());
        (self.is_name(first) || is_lower_name)
            .then(|| self.names_from(first, 5, lower_case).or(Some(first)))?
    }

    /// The units, places and postcode after a street.
    fn tail(&self, street: usize) -> Stretch {
        let lower_case =
            !(street.saturating_sub(2)..=street).any(|index| self.token(index).is_capitalised());
        let mut tail = Stretch { first: street, last: street, evidence: 0 };
        let (mut next, mut unsure) = (street + 1, 0);
        let (mut has_unit, mut has_place, mut has_postcode) = (false, false, false);
        while self.continues(next) && unsure < 4 && next < street + 24 {
            let gap = self.token(next).gap;
            let (last, evidence) = if let Some(last) = self.unit_at(next) {
                has_unit = true;
                (last, 2)
            } else if let Some((last, telling)) = self.postcode(next).filter(|_| !has_postcode) {
                let has_town =
                    has_place || unsure > 0 || (self.follows(last + 1) && self.is_name(last + 1));
                let goes_on =
                    matches!(self.token(last + 1).gap, Gap::Hyphen | Gap::Dot | Gap::Code)
                        && self.is_number(last + 1);
                let is_year =
                    self.is_year(next) && last == next && !(has_place && gap == Gap::Space);
                if goes_on || is_year || !(telling || has_town || self.digits(next) >= 5) {
                    break;
                }
                has_postcode = true;
                (last, 1 + u32::from(telling || has_town && (has_place || self.digits(next) != 4)))
            } else if let Some(last) = self.place_from(next, lower_case) {
                let after = self.token(last + 1);
                let starts_sentence = gap == Gap::Line
                    && after.gap == Gap::Space
                    && after.shape == Shape::Lower
                    && self.word(last + 1).len() > 1
                    && !self.is_number(last + 2);
                if after.gap == Gap::Colon || starts_sentence {
                    break;
                }
                let is_region = (next..=last).any(|first| self.is_region(first, last));
                let is_known =
                    is_region || (next..=last).any(|index| self.token(index).traits.place() >= 2);
                // An unknown town counts where a town is due: after a comma, a unit or the postcode.
                let is_due = !has_place
                    && unsure == 0
                    && (gap == Gap::Comma || has_unit || has_postcode && gap == Gap::Space)
                    && !self.token(last).traits.is_ordinary();
                if !is_known && !is_due {
                    (next, unsure) =
                        (last + 1, unsure + if has_postcode && has_place { 4 } else { 1 });
                    continue;
                }
                let evidence = u32::from(
                    is_known
                        && (!has_place || is_region)
                        && (gap != Gap::Line || tail.evidence > 0),
                );
                has_place = true;
                (last, evidence)
            } else if (has_place || unsure > 0)
                && self.word(next).len() <= 3
                && self.digits(next + 1) >= 4
                && !self.is_year(next + 1)
            {
                // A region's code, in any case or in digits, between the town and the postcode.
                (next, unsure) = (next + 1, unsure + 1);
                continue;
            } else {
                break;
            };
            tail = Stretch { last, evidence: tail.evidence + evidence, ..tail };
            (next, unsure) = (last + 1, 0);
        }
        // Places alone do not make "Route 66, Arizona" or a table of results into an address.
        Stretch { evidence: if has_postcode || has_unit { tail.evidence } else { 0 }, ..tail }
    }

    /// The last token of "Apt 4B", "#12" or "3rd floor" at `index`.
    fn unit_at(&self, index: usize) -> Option<usize> {
        let has_id = self.is_number(index + 1) || self.token(index + 1).shape == Shape::Initial;
        if self.is(index, UNIT) && has_id && self.continues(index + 1) {
            return Some(self.number_end(index + 1));
        }
        let is_floor =
            self.is(index + 1, UNIT) && self.follows(index + 1) && !self.is_number(index + 2);
        (self.is_number(index) && (is_floor || self.token(index).gap == Gap::Tag))
            .then(|| index + usize::from(is_floor))
    }

    /// A US forces address: a ship or unit, then "FPO AE 09501".
    fn forces(&self, number: usize) -> Option<Stretch> {
        let office = number.checked_sub(2).filter(|&office| {
            self.digits(number) == 5 && among(self.word(office), "apo fpo dpo")
        })?;
        let ship = (office.saturating_sub(4)..office)
            .find(|&index| among(self.word(index), "uss usns usnv uscgc"));
        Some(Stretch { first: ship.unwrap_or(office), last: number, evidence: ENOUGH })
    }

    /// "Springfield, IL 62704", "London SW1A 1AA", "10115 Berlin": an address without its street.
    fn town_and_postcode(&self, number: usize) -> Option<Stretch> {
        (!self.is_year(number) || self.token(number.wrapping_sub(1)).shape == Shape::Upper)
            .then_some(())?;
        let (last, telling) = self.postcode(number)?;
        let is_town = |index: usize| self.is_name(index) && self.token(index).traits.place() == 3;
        let before = number.wrapping_sub(1);
        let near = self.continues(number) && self.token(number).gap != Gap::Line;
        let in_state = near
            && self.is_name(before)
            && (before.saturating_sub(1)..=before).any(|first| {
                self.is_name(first)
                    && self.is_region(first, before)
                    && places::state(self.phrase(first, before)).is_some()
            });
        let is_sure = match self.digits(number) {
            5 => {
                in_state
                    || (self.follows(last + 1)
                        && is_town(last + 1)
                        && self.token(number).gap != Gap::Space)
            }
            6 => in_state || (near && is_town(before)),
            4 => in_state && self.word(before).len() == 3,
            _ => telling,
        };
        is_sure.then_some(())?;
        let mut first = number;
        let mut commas = 0;
        while first > 0
            && number - first < 5
            && self.is_name(first - 1)
            && self.continues(first)
            && self.token(first).gap != Gap::Line
        {
            commas += usize::from(!self.follows(first) && first < number);
            if commas > usize::from(in_state)
                || self.token(first - 1).traits.frequency() == 3
                    && self.token(first - 1).traits.is_ordinary()
                    && first < before
            {
                break;
            }
            first -= 1;
        }
        Some(Stretch {
            first,
            last: self.tail(before.min(number)).last.max(last),
            evidence: ENOUGH,
        })
    }
}
