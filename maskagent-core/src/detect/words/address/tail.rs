//! What follows a street: units, places and the postcode.

use super::classes::*;
use super::reading::{ENOUGH, Stretch, Words};
use crate::detect::words::tokens::{Gap, Shape};
use crate::text::{among, places};

impl Words<'_> {
    /// The last token of the postcode at `index`, and whether only postcodes have its form, as
    /// with "SW1A 1AA".
    fn postcode(&self, index: usize) -> Option<(usize, bool)> {
        let digits = self.digits(index);
        if !self.is_number(index) || (digits > 0 && digits + self.digits(index + 1) < 4) {
            return None;
        }
        let symbol = |byte| match byte {
            b'0'..=b'9' => '9',
            b'A'..=b'Z' => 'A',
            _ => '?',
        };
        let shape = |index| self.word(index).bytes().take(9).map(symbol).collect::<String>();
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
    pub(super) fn tail(&self, street: usize) -> Stretch {
        let lower_case =
            !(street.saturating_sub(2)..=street).any(|index| self.token(index).is_capitalised());
        let mut tail = Stretch { first: street, last: street, evidence: 0 };
        let (mut next, mut unsure) = (street + 1, 0);
        let (mut has_unit, mut has_place, mut has_postcode) = (false, false, false);
        while self.continues(next) && unsure < 4 && next < street + 24 {
            let gap = self.token(next).gap;
            let (last, evidence) = if let Some(last) = self.unit_at(next) {
                has_unit = true;
                // "#7" also numbers an issue or an order.
                (last, if gap == Gap::Tag { 1 } else { 2 })
            } else if !has_postcode && let Some((last, telling)) = self.postcode(next) {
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
                let adds_place = is_known && (!has_place || is_region);
                has_place = true;
                (last, u32::from(adds_place && (gap != Gap::Line || tail.evidence > 0)))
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
    pub(super) fn forces(&self, number: usize) -> Option<Stretch> {
        let office = number.checked_sub(2).filter(|&office| {
            self.digits(number) == 5 && among(self.word(office), "apo fpo dpo")
        })?;
        let ship = (office.saturating_sub(4)..office)
            .find(|&index| among(self.word(index), "uss usns usnv uscgc"));
        Some(Stretch { first: ship.unwrap_or(office), last: number, evidence: ENOUGH })
    }

    /// "Springfield, IL 62704", "London SW1A 1AA", "10115 Berlin": an address without its street.
    pub(super) fn town_and_postcode(&self, number: usize) -> Option<Stretch> {
        if self.is_year(number) && self.token(number.wrapping_sub(1)).shape != Shape::Upper {
            return None;
        }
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
        let town_follows = || self.follows(last + 1) && is_town(last + 1);
        let is_sure = match self.digits(number) {
            5 => in_state || (town_follows() && self.token(number).gap != Gap::Space),
            6 => in_state || (near && is_town(before)),
            4 => in_state && self.word(before).len() == 3,
            _ => telling,
        };
        if !is_sure {
            return None;
        }
        let mut first = number;
        let mut commas = 0;
        while first > 0
            && number - first < 5
            && self.is_name(first - 1)
            && self.continues(first)
            && self.token(first).gap != Gap::Line
        {
            commas += usize::from(!self.follows(first) && first < number);
            if commas > usize::from(in_state) || (self.is_everyday(first - 1) && first < before) {
                break;
            }
            first -= 1;
        }
        let last = self.tail(before.min(number)).last.max(last);
        Some(Stretch { first, last, evidence: ENOUGH })
    }
}
