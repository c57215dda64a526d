//! A run of digit groups, such as `+44 (0)20 7946 0958`, read once for all the rules.

use crate::text::run_end;

const MAX_GROUPS: usize = 10;
const MAX_DIGITS: usize = 19;

#[derive(Clone, Copy, Default)]
pub(super) struct Group {
    /// How many digits it has.
    pub len: usize,
    /// Where it ends in the text.
    pub end: usize,
    /// The first byte of what separates it from the group before, or 0.
    pub separator: u8,
    /// The run could end here: what follows is not more of the same word.
    can_end: bool,
    /// How many digits the run has up to here.
    total: usize,
}

pub(super) struct Run {
    start: usize,
    digits: [u8; MAX_DIGITS],
    groups: [Group; MAX_GROUPS],
    count: usize,
}

/// The first groups of a [`Run`].
#[derive(Clone, Copy)]
pub(super) struct Number<'a> {
    pub start: usize,
    pub end: usize,
    pub digits: &'a [u8],
    pub groups: &'a [Group],
}

impl Run {
    pub(super) fn at(bytes: &[u8], start: usize) -> Self {
        let mut run = Self {
            start,
            digits: [0; MAX_DIGITS],
            groups: [Group::default(); MAX_GROUPS],
            count: 0,
        };
        let (mut at, mut total, mut separator) = (start, 0, 0);
        while run.count < MAX_GROUPS {
            let end = run_end(bytes, at, MAX_DIGITS + 1, |b| b.is_ascii_digit());
            let len = end - at;
            let Some(slot) = run.digits.get_mut(total..total + len) else { break };
            slot.copy_from_slice(&bytes[at..end]);
            total += len;
            let (gap, can_end) = match bytes[end..] {
                [b' ', b'0'..=b'9', ..] => (1, true),
                [b'/', b'0'..=b'9', ..] => (1, total >= 9),
                [b'-' | b'.' | b')' | b'(', b'0'..=b'9', ..] => (1, false),
                [b')', b' ' | b'-' | b'.', b'0'..=b'9', ..] => (2, total >= 7),
                [b' ' | b'-', b'(', b'0'..=b'9', ..] => (2, true),
                [b' ', b'-' | b'/', b' ', b'0'..=b'9', ..] => (3, true),
                [b'x', b'0'..=b'9', ..] => (0, true),
                [b'%', ..] => (0, false),
                [next, ..] => (0, !next.is_ascii_alphabetic()),
                [] => (0, true),
            };
            run.groups[run.count] = Group { len, end, separator, can_end, total };
            run.count += 1;
            if gap == 0 {
                break;
            }
            (at, separator) = (end + gap, bytes[end]);
        }
        run
    }

    /// A quick test of whether the run at `start` could have so many digits. When in doubt, it says yes.
    pub(super) fn may_have(bytes: &[u8], start: usize, digits: usize) -> bool {
        let is_part = |byte: &&u8| matches!(byte, b'-'..=b'9' | b' ' | b'(' | b')');
        // Up to three bytes stand between two groups.
        let run = bytes[start..].iter().take(4 * digits).take_while(is_part);
        run.filter(|byte| byte.is_ascii_digit()).nth(digits - 1).is_some()
    }

    pub(super) fn digit_count(&self) -> usize {
        self.groups[..self.count].last().map_or(0, |group| group.total)
    }

    /// The numbers that the run may begin with, longest first.
    pub(super) fn numbers(&self) -> impl Iterator<Item = Number<'_>> + Clone {
        (0..self.count).rev().filter(|&last| self.groups[last].can_end).map(|last| Number {
            start: self.start,
            end: self.groups[last].end,
            digits: &self.digits[..self.groups[last].total],
            groups: &self.groups[..=last],
        })
    }
}

impl Number<'_> {
    /// Whether the groups have exactly these lengths.
    pub(super) fn is_grouped(&self, lengths: &[usize]) -> bool {
        self.groups.iter().map(|group| group.len).eq(lengths.iter().copied())
    }

    /// Whether every separator is one of `allowed`.
    pub(super) fn is_joined_by(&self, allowed: &[u8]) -> bool {
        self.groups[1..].iter().all(|group| allowed.contains(&group.separator))
    }

    /// The value of the digits from `from` to `to`.
    pub(super) fn value(&self, from: usize, to: usize) -> u32 {
        super::checksum::number(&self.digits[from..to]) as u32
    }
}
