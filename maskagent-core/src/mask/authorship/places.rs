//! Remembers where values have stood, so that the same place is judged the same way next time.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use serde::{Deserialize, Serialize};
use zeroize::Zeroize;

use super::letters::{common_end, common_start, letters_of};
use crate::text::{DIVIDER, floor_boundary};

/// How many bytes are kept on each side of a value.
const REACH: usize = 160;
/// How many letters must agree, past those that the model itself may have put there.
const AGREEMENT: usize = 10;
const MAX_PLACES_OF_VALUE: usize = 32;
const MAX_VALUES: usize = 50_000;

/// The text on both sides of a value.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    before: String,
    after: String,
}

impl Drop for Place {
    fn drop(&mut self) {
        self.before.zeroize();
        self.after.zeroize();
    }
}

/// How one side of two places compares. All counts are in letters.
struct Side {
    shared: usize,
    /// Both sides are the same up to where they end.
    is_same: bool,
    /// How far the value's line or cell goes on this side, in each of the places.
    lines: [usize; 2],
    /// How much of this side the model's text has too.
    echoed: usize,
}

impl Side {
    fn has_same_line(&self) -> bool {
        let is_long = self.lines[0] > self.echoed + AGREEMENT;
        if is_long {
            return self.shared >= self.echoed + AGREEMENT;
        }
        self.lines[0] == self.lines[1] && self.shared >= self.lines[0].max(self.echoed)
    }

    /// Whether the side tells the place from others with more than the model's own words.
    fn is_telling(&self) -> bool {
        self.lines[0] > self.echoed || self.is_same || self.shared >= self.echoed + AGREEMENT
    }
}

impl Place {
    pub(super) fn of(text: &str, value: &Range<usize>) -> Self {
        let before = &text[floor_boundary(text, value.start.saturating_sub(REACH))..value.start];
        let after = &text[value.end..floor_boundary(text, value.end + REACH)];
        Self {
            before: before.rsplit(DIVIDER).next().unwrap_or_default().into(),
            after: after.split(DIVIDER).next().unwrap_or_default().into(),
        }
    }

    /// Whether two places are one. `echoed` says how many letters before and after the value the
    /// model has written too. Those prove nothing, since it can copy them from the page.
    fn is_same_as(&self, other: &Self, echoed: [usize; 2]) -> bool {
        const BREAKS: [char; 2] = ['\n', '\t'];
        let both = [self, other];
        let [one, another] = both.map(|place| letters_of(&place.before));
        let line_start = |place: &Self| place.before.rsplit(BREAKS).next().map(letters_of);
        let before = Side {
            shared: common_end(one.as_bytes(), another.as_bytes()),
            is_same: one == another,
            lines: both.map(|place| line_start(place).map_or(0, |line| line.len())),
            echoed: echoed[0],
        };
        let [one, another] = both.map(|place| letters_of(&place.after));
        let line_end = |place: &Self| place.after.split(BREAKS).next().map(letters_of);
        let after = Side {
            shared: common_start(one.as_bytes(), another.as_bytes()),
            is_same: one == another,
            lines: both.map(|place| line_end(place).map_or(0, |line| line.len())),
            echoed: echoed[1],
        };
        before.has_same_line()
            && after.has_same_line()
            && (before.is_telling() || after.is_telling())
    }
}

/// The latest places of each value, by a hash of its letters.
#[derive(Clone, Default)]
pub(super) struct Places(HashMap<u64, VecDeque<Place>>);

fn key_of(letters: &[u8]) -> u64 {
    FixedState::default().hash_one(letters)
}

impl Places {
    pub(super) fn remember(&mut self, letters: &[u8], place: Place) {
        if self.0.len() >= MAX_VALUES {
            self.0.clear();
        }
        let places = self.0.entry(key_of(letters)).or_default();
        places.retain(|known| *known != place);
        places.truncate(MAX_PLACES_OF_VALUE - 1);
        places.push_front(place);
    }

    pub(super) fn of(&self, letters: &[u8]) -> impl Iterator<Item = &Place> {
        self.0.get(&key_of(letters)).into_iter().flatten()
    }

    pub(super) fn has(&self, letters: &[u8], place: &Place, echoed: [usize; 2]) -> bool {
        self.of(letters).any(|known| place.is_same_as(known, echoed))
    }
}
