//! The second round of masking: finds the vault's values in a text, and writes their placeholders.

use std::ops::Range;

use super::authorship::Incoming;
use super::known::Piece;
use super::placeholder::escape;
use super::{Masked, Origin, Redactor, Slot, Span};
use crate::detect::window::resolve;

/// Why a stretch of text is to be masked.
enum Claim {
    /// A rule or a field has just given it away.
    Learned(Slot),
    Known(Piece),
    /// The model put it there, by this placeholder.
    Typed(Slot),
    /// What is left of a value that overlaps the one before.
    Remainder(usize),
}

impl Claim {
    /// Of two claims to one stretch, the higher wins.
    fn rank(&self) -> u32 {
        match self {
            Self::Learned(_) => 2,
            Self::Known(_) | Self::Remainder(_) => 1,
            Self::Typed(_) => 0,
        }
    }
}

impl Redactor {
    /// Adds all known values to the spans that `learn` found, but for the model's own text.
    pub(crate) fn cover(&mut self, text: &str, learned: Vec<Span>, origin: Origin) -> Vec<Span> {
        self.cover_some(text, learned, origin, |_| true)
    }

    /// Like `cover`, for the known values whose ranges are `wanted`.
    pub(crate) fn cover_some(
        &mut self,
        text: &str,
        learned: Vec<Span>,
        origin: Origin,
        wanted: impl Fn(&Range<usize>) -> bool,
    ) -> Vec<Span> {
        let mut known = self.vault.occurrences_beyond(text, &learned);
        known.retain(|(range, _)| wanted(range));
        let mut typed = Vec::new();
        if self.authorship.is_on && !matches!(origin, Origin::Goal) {
            let mut incoming = Incoming::new(text);
            typed = self.authorship.repeated_values(&incoming);
            // A longer value goes first, since what holds for it holds for the parts inside it.
            crate::order::sort(&mut known, |(range, _)| (range.start, usize::MAX - range.end));
            let mut masked_until = 0;
            known.retain(|(range, _)| {
                let next = learned.partition_point(|(span, _)| span.start <= range.start);
                let learned_until = learned[..next].last().map_or(0, |(span, _)| span.end);
                if range.end <= masked_until.max(learned_until) {
                    return true;
                }
                match self.authorship.judge(&mut incoming, range, None) {
                    Some(values) => typed.extend(values),
                    None => masked_until = range.end,
                }
                range.end <= masked_until
            });
        }
        let learned = learned.into_iter().map(|(range, slot)| (range, Claim::Learned(slot)));
        // Collected by themselves, the learned spans keep their memory.
        let mut claims: Vec<_> = learned.collect();
        claims.extend(known.into_iter().map(|(range, piece)| (range, Claim::Known(piece))));
        claims.extend(typed.into_iter().map(|(range, slot)| (range, Claim::Typed(slot))));
        self.settle_claims(text, claims, origin)
    }

    /// Gives each stretch of text to one value, and each new spelling its slot.
    fn settle_claims(
        &mut self,
        text: &str,
        mut claims: Vec<(Range<usize>, Claim)>,
        origin: Origin,
    ) -> Vec<Span> {
        if cfg!(feature = "masking-off") {
            return Vec::new();
        }
        resolve(
            text,
            &mut claims,
            |(_, claim)| claim.rank(),
            |(_, claim)| {
                if let Claim::Learned(Slot { entry, .. }) | Claim::Known(Piece { entry, .. }) =
                    *claim
                {
                    *claim = Claim::Remainder(entry);
                }
            },
        );
        let spans = claims.into_iter().map(|(range, claim)| {
            let written = &text[range.clone()];
            let slot = match claim {
                Claim::Learned(slot) => slot,
                Claim::Known(piece) => self.vault.spelling(piece, written),
                Claim::Typed(slot) => return (range, slot),
                Claim::Remainder(entry) => {
                    return (range, self.vault.spelling(Piece { entry, part: None }, written));
                }
            };
            self.vault.saw(slot, origin);
            (range, slot)
        });
        spans.collect()
    }

    pub(crate) fn mask_from(&mut self, text: &str, origin: Origin) -> Masked {
        let learned = self.learn(text, origin);
        let spans = self.cover(text, learned, origin);
        self.render(text, 0..text.len(), &spans)
    }

    /// The masked form of `range`. A span belongs to the range in which it starts.
    pub(crate) fn render(&self, text: &str, range: Range<usize>, spans: &[Span]) -> Masked {
        let mut masked = Masked::with_capacity(range.len() + range.len() / 8);
        let first = spans.partition_point(|(span, _)| span.start < range.start);
        let mut copied =
            spans[..first].last().map_or(0, |(span, _)| span.end).clamp(range.start, range.end);
        for (span, slot) in spans[first..].iter().take_while(|(span, _)| span.start < range.end) {
            masked.cleared(&escape(&text[copied..span.start], |kind| self.knows(kind)));
            masked.placeholder(&self.vault, *slot);
            copied = span.end.min(range.end);
        }
        masked.cleared(&escape(&text[copied..range.end], |kind| self.knows(kind)));
        masked
    }

    /// Escapes the look-alikes that arose when pieces of outside text were joined.
    pub(crate) fn escape_joined(&self, masked: &Masked) -> Masked {
        let (mut safe, mut copied) = (Masked::default(), 0);
        for token in self.tokens(masked) {
            if !token.escaped && masked.has_outside(&(token.escape_at - 1..token.escape_at + 1)) {
                safe.push(&masked.slice(copied..token.escape_at)).say("!");
                copied = token.escape_at;
            }
        }
        safe.push(&masked.slice(copied..masked.len()));
        safe
    }

    /// Masks the values that became known after `masked` was made. What the model has written out
    /// itself was judged in its context then, and stays as it is.
    pub(crate) fn rescan(&mut self, masked: &Masked) -> Masked {
        self.scan_again(masked, |redactor, value| !redactor.authorship.has_spelled_out(value))
    }

    /// Like `rescan`, for a text that no model reads, in which a right guess is a value like any other.
    pub(crate) fn rescan_strictly(&mut self, masked: &Masked) -> Masked {
        self.scan_again(masked, |_, _| true)
    }

    fn scan_again(&mut self, masked: &Masked, wanted: fn(&Self, &str) -> bool) -> Masked {
        let mut again = Masked::default();
        for (piece, outside) in masked.pieces() {
            if !outside {
                again.exempt(piece);
                continue;
            }
            let known = self.vault.occurrences(piece).into_iter();
            let known = known.filter(|(range, _)| wanted(self, &piece[range.clone()]));
            let claims = known.map(|(range, value)| (range, Claim::Known(value))).collect();
            let mut copied = 0;
            for (range, slot) in self.settle_claims(piece, claims, Origin::Elsewhere) {
                again.cleared(&piece[copied..range.start]);
                again.placeholder(&self.vault, slot);
                copied = range.end;
            }
            again.cleared(&piece[copied..]);
        }
        again
    }
}
