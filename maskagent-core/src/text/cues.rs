//! Finds many short fixed strings in one pass, with vector instructions also in wasm.
//!
//! The strings are dealt into buckets, eight to a group. For each of a string's first bytes, two
//! tables say which buckets allow that byte's lower half and which its upper half. Only where one
//! bucket allows all of them is the text compared with that bucket's strings.

use super::vectors::{Simd, SimdBase, SimdMask, load, look_up, set_bits, with_simd};

/// How many of a string's first bytes the tables know.
const KNOWN: usize = 4;
/// With more strings, a bucket would allow too many ordinary words.
const PER_BUCKET: usize = 2;

pub(crate) struct Cues {
    strings: Vec<&'static str>,
    groups: Vec<Group>,
}

#[derive(Default)]
struct Group {
    /// By the place in a string, and then for the lower and the upper half of its byte.
    tables: [[[u8; 16]; 2]; KNOWN],
    /// The indexes of each bucket's strings.
    buckets: [Vec<usize>; 8],
}

/// Where a string begins, and its index in the list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cue {
    pub start: usize,
    pub end: usize,
    pub index: usize,
}

impl Group {
    fn add(&mut self, bucket: usize, index: usize, string: &[u8]) {
        self.buckets[bucket].push(index);
        for (place, [lower, upper]) in self.tables.iter_mut().enumerate() {
            match string.get(place) {
                Some(&byte) => {
                    lower[usize::from(byte & 15)] |= 1 << bucket;
                    upper[usize::from(byte >> 4)] |= 1 << bucket;
                }
                None => lower.iter_mut().chain(upper).for_each(|allowed| *allowed |= 1 << bucket),
            }
        }
    }
}

impl Cues {
    pub(crate) fn new(strings: impl IntoIterator<Item = &'static str>) -> Self {
        let strings: Vec<&str> = strings.into_iter().collect();
        // Strings that begin alike share a bucket, and short ones keep to themselves.
        let mut order: Vec<usize> = (0..strings.len()).collect();
        crate::order::sort(&mut order, |&index| {
            let head = strings[index].bytes().take(KNOWN);
            (head.len(), head.fold(0, |all, byte| all << 8 | usize::from(byte)))
        });
        let group = |indexes: &[usize]| {
            let mut group = Group::default();
            for (place, &index) in indexes.iter().enumerate() {
                group.add(place * 8 / indexes.len(), index, strings[index].as_bytes());
            }
            group
        };
        Self { groups: order.chunks(8 * PER_BUCKET).map(group).collect(), strings }
    }

    /// All matches, also those that overlap, by their starts and then by their indexes.
    pub(crate) fn find(&self, text: &str) -> Vec<Cue> {
        let mut found = Vec::new();
        with_simd!(simd => self.find_with(simd, text.as_bytes(), &mut found));
        crate::order::sort(&mut found, |cue| (cue.start, cue.index));
        found
    }

    #[inline(always)]
    fn find_with<S: Simd>(&self, simd: S, bytes: &[u8], found: &mut Vec<Cue>) {
        for at in (0..bytes.len()).step_by(S::u8s::LEN) {
            let mut halves = [[S::u8s::splat(simd, 0); 2]; KNOWN];
            for (place, halves) in halves.iter_mut().enumerate() {
                let vector: S::u8s = load(simd, bytes, at + place);
                *halves = [vector & 15, vector >> 4];
            }
            for group in &self.groups {
                let mut allowed = S::u8s::splat(simd, u8::MAX);
                for ([lower, upper], [low, high]) in group.tables.iter().zip(halves) {
                    allowed &= look_up(simd, lower, low) & look_up(simd, upper, high);
                }
                for offset in set_bits(allowed.simd_ne(0).to_bitmask()) {
                    self.compare(bytes, at + offset, group, allowed.as_slice()[offset], found);
                }
            }
        }
    }

    #[inline(never)]
    fn compare(
        &self,
        bytes: &[u8],
        start: usize,
        group: &Group,
        buckets: u8,
        found: &mut Vec<Cue>,
    ) {
        let rest = bytes.get(start..).unwrap_or_default();
        for &index in set_bits(buckets.into()).flat_map(|bucket| &group.buckets[bucket]) {
            let string = self.strings[index].as_bytes();
            if string.len() <= rest.len() && string.iter().zip(rest).all(|(a, b)| a == b) {
                found.push(Cue { start, end: start + string.len(), index });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::text::seeded(64))]

        #[test]
        fn each_match_is_found(
            strings in prop::collection::vec("[abqé ]{1,6}", 1..40),
            text in "[abqré \0]{0,300}",
        ) {
            let strings: Vec<&str> = strings.into_iter().map(|string| &*string.leak()).collect();
            let mut expected = Vec::new();
            for start in 0..text.len() {
                for (index, string) in strings.iter().enumerate() {
                    if text.as_bytes()[start..].starts_with(string.as_bytes()) {
                        expected.push(Cue { start, end: start + string.len(), index });
                    }
                }
            }
            prop_assert_eq!(Cues::new(strings).find(&text), expected);
        }
    }
}
