use std::fmt;
use std::ops::Range;

use super::authorship::{Authorship, Incoming};
use super::known::Piece;
use super::placeholder::{Token, escape, tokens};
use super::quotation::Utterances;
use super::{Masked, Origin, RedactStream, Slot, Vault};
use crate::detect::window::resolve;
use crate::detect::{
    Detector, FieldFacts, Finding, Options, Plan, Purpose, built_in_kinds, finding,
};
use crate::error::{Result, error};
use crate::kind::{Kind, Part};
use crate::text::{Offsets, Unit};

/// A stretch of text, and the value that it is.
pub(crate) type Span = (Range<usize>, Slot);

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

/// Swaps personal data in text for placeholders, and back.
///
/// ```
/// let mut redactor = maskagent_core::Redactor::default();
/// assert_eq!(redactor.mask("mail ann@example.com"), "mail [EMAIL_1]");
/// assert_eq!(redactor.restore("Sent to {EMAIL_1}"), "Sent to ann@example.com");
/// assert_eq!(redactor.redact("mail ann@example.com"), "mail [EMAIL]");
/// ```
#[derive(Clone)]
pub struct Redactor {
    detector: Detector,
    vault: Vault,
    pub(crate) authorship: Authorship,
    pub(super) utterances: Utterances,
}

impl Default for Redactor {
    fn default() -> Self {
        Self::new(Options::default()).expect("the default options are valid")
    }
}

impl Redactor {
    /// Checks and compiles the options.
    pub fn new(options: Options) -> Result<Self> {
        let detector = Detector::new(&options)?;
        Ok(Self {
            vault: Vault::new(detector.region),
            detector,
            authorship: Authorship::default(),
            utterances: Utterances::default(),
        })
    }

    /// The values that it knows.
    pub fn vault(&self) -> &Vault {
        &self.vault
    }

    /// Makes a value known, so that it is masked wherever it appears, and returns its placeholder.
    /// The key gives the kind: `name` is a `PERSON`, and `order_ref` an `ORDER_REF`.
    pub fn declare(&mut self, key: &str, value: &str) -> Masked {
        let slot = self.declare_slot(key, value);
        self.placeholder(slot)
    }

    /// What the rules find in `text`, and the values already known, in order and without overlaps.
    pub fn detect(&self, text: &str) -> Vec<Finding> {
        with_known(text, self.detector.detect(text, &[]), &[&self.vault])
    }

    /// Like [`detect`](Self::detect), with offsets in another language's units.
    pub fn detect_in(&self, text: &str, unit: Unit) -> Vec<Finding> {
        let (mut offsets, mut found) = (Offsets::new(text, unit), self.detect(text));
        for found in &mut found {
            (found.start, found.end) = (offsets.in_units(found.start), offsets.in_units(found.end));
        }
        found
    }

    /// Replaces each value with a placeholder that stays the same for the life of this redactor.
    pub fn mask(&mut self, text: &str) -> Masked {
        self.mask_from(text, Origin::Elsewhere)
    }

    /// Replaces each value with its kind alone, such as `[EMAIL]`. Nothing is remembered.
    pub fn redact(&self, text: &str) -> String {
        let found = self.find_all(text, &[], &mut Vault::new(self.region()));
        label(text, 0..text.len(), &found)
    }

    /// Like [`mask`](Self::mask), and also masks what a detector of your own has found.
    pub fn mask_with(&mut self, text: &str, extra: &[Finding]) -> Result<Masked> {
        let learned =
            intern_all(&mut self.vault, text, &self.detector.detect(text, within(text, extra)?));
        let spans = self.cover(text, learned, Origin::Elsewhere);
        Ok(self.render(text, 0..text.len(), &spans))
    }

    /// Like [`redact`](Self::redact), and also hides what a detector of your own has found.
    pub fn redact_with(&self, text: &str, extra: &[Finding]) -> Result<String> {
        let found = self.find_all(text, within(text, extra)?, &mut Vault::new(self.region()));
        Ok(label(text, 0..text.len(), &found))
    }

    /// Redacts a text of any length piece by piece.
    pub fn into_redact_stream(self) -> RedactStream {
        RedactStream::new(self)
    }

    /// Puts the real values back. Placeholders that were never issued stay as they are.
    pub fn restore(&self, text: &str) -> String {
        self.restore_as(text, String::push_str)
    }

    /// `write` appends a value.
    pub(crate) fn restore_as(&self, text: &str, write: impl Fn(&mut String, &str)) -> String {
        let (mut restored, mut copied) = (String::with_capacity(text.len()), 0);
        for token in self.tokens(text) {
            restored.push_str(&text[copied..token.range.start]);
            copied = token.range.end;
            match self.vault.resolve(&token) {
                _ if token.escaped => restored.push_str(&token.unescaped(text)),
                Ok((_, value)) => write(&mut restored, &value),
                Err(_) => restored.push_str(&text[token.range]),
            }
        }
        restored + &text[copied..]
    }
}

// Masking a page takes two rounds: first `learn` every text of it, then `cover` each. That way a
// value is masked even where it stands before the label that gave it away.
impl Redactor {
    pub(crate) fn region(&self) -> Option<&'static Plan> {
        self.detector.region
    }

    pub(super) fn vault_mut(&mut self) -> &mut Vault {
        &mut self.vault
    }

    pub(super) fn wants(&self, kind: &Kind, value: &str) -> bool {
        self.detector.wants(kind, value)
    }

    pub(crate) fn declare_slot(&mut self, key: &str, value: &str) -> Slot {
        let purpose = FieldFacts::purpose_of_key(key);
        let own = Kind::new(&key.trim().replace([' ', '-', '.'], "_")).ok();
        let own = own.filter(|_| self.detect(key).iter().all(|found| found.rule == "name-tagger"));
        let (kind, role) = match &purpose {
            _ if own.as_ref().is_some_and(|own| self.detector.custom_kinds().any(|k| k == own)) => {
                (own, None)
            }
            Purpose::Personal(kind, role) => (Some(kind.clone()), *role),
            _ => match &self.detector.detect(value, &[])[..] {
                [whole] if whole.range() == (0..value.len()) && whole.confidence >= 0.9 => {
                    (Some(whole.kind.clone()), None)
                }
                _ => (own, None),
            },
        };
        let slot = self.vault.declare(&kind.unwrap_or(Kind::VALUE), role, value);
        self.vault.entry_mut(slot).for_free_text |= purpose == Purpose::FreeText;
        slot
    }

    /// Runs the rules, and puts what they find in the vault.
    pub(crate) fn learn(&mut self, text: &str, origin: Origin) -> Vec<Span> {
        self.learn_some(text, origin, |_| true)
    }

    /// Like `learn`, for the findings that are `wanted`.
    pub(crate) fn learn_some(
        &mut self,
        text: &str,
        origin: Origin,
        wanted: impl Fn(&Finding) -> bool,
    ) -> Vec<Span> {
        let mut found = self.detector.detect(text, &[]);
        found.retain(wanted);
        if !matches!(origin, Origin::Goal) {
            self.drop_echoes(text, &mut found);
        }
        let spans = intern_all(&mut self.vault, text, &found);
        spans.iter().for_each(|span| self.vault.saw(span.1, origin));
        spans
    }

    /// Drops the findings that only repeat what the model wrote.
    fn drop_echoes(&mut self, text: &str, found: &mut Vec<Finding>) {
        let mut incoming = Incoming::new(text);
        found.retain(|found| {
            let label = (found.rule == "label").then_some(&found.kind);
            self.authorship.judge(&mut incoming, &found.range(), label).is_none()
        });
    }

    /// Like [`redact`](Self::redact), for a page's text that the model may test but not read.
    pub(crate) fn redact_unless_echo(&mut self, text: &str) -> String {
        let mut found = self.find_all(text, &[], &mut Vault::new(self.region()));
        let mut incoming = Incoming::new(text);
        let repeated = self.authorship.repeated_values(&incoming);
        found.retain(|found| {
            let values = self.authorship.judge(&mut incoming, &found.range(), None);
            values.is_none_or(|values| !values.is_empty())
        });
        let kind_of = |slot| self.vault.entry(slot).kind.clone();
        found.extend(repeated.into_iter().map(|(range, slot)| Finding::new(kind_of(slot), range)));
        label(text, 0..text.len(), &without_overlaps(text, found))
    }

    /// The slot for another way of writing the value behind `slot`, or a piece of it.
    pub(crate) fn respell(&mut self, slot: Slot, written: &str) -> Slot {
        if self.vault.value(slot).is_some_and(|value| *value == written) {
            return slot;
        }
        self.vault.spelling(Piece { entry: slot.entry, part: slot.part }, written)
    }

    /// Hides what a field holds under a placeholder that tells nothing of what it equals.
    pub(crate) fn learn_apart(
        &mut self,
        (kind, role): (&Kind, Option<Part>),
        value: &str,
        occasion: (&str, u32),
        origin: Origin,
    ) -> Slot {
        let slot = self.vault.intern_apart(kind, role, value, occasion);
        self.vault.saw(slot, origin);
        slot
    }

    /// Puts a field's whole value in the vault, unless the options exempt it.
    pub(crate) fn learn_value(
        &mut self,
        kind: &Kind,
        role: Option<Part>,
        value: &str,
        origin: Origin,
    ) -> Option<Slot> {
        let slot =
            self.detector.wants(kind, value).then(|| self.vault.intern(kind, role, value))?;
        self.vault.saw(slot, origin);
        Some(slot)
    }

    /// Puts a list's chosen option in the vault, without masking that option in the list.
    pub(crate) fn learn_choice(
        &mut self,
        kind: &Kind,
        role: Option<Part>,
        value: &str,
        origin: Origin,
    ) -> Option<Slot> {
        let slot = self
            .detector
            .wants(kind, value)
            .then(|| self.vault.intern_in_place(kind, role, value))?;
        self.vault.saw(slot, origin);
        Some(slot)
    }

    /// Masks the content of a password field for good.
    pub(crate) fn seal(&mut self, kind: &Kind, value: &str) {
        self.vault.seal(kind, value);
    }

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
        let mut known = self.vault.occurrences(text);
        known.retain(|(range, _)| wanted(range));
        let mut typed = Vec::new();
        if self.authorship.is_on && !matches!(origin, Origin::Goal) {
            let mut incoming = Incoming::new(text);
            typed = self.authorship.repeated_values(&incoming);
            // A longer value goes first, since what holds for it holds for the parts inside it.
            crate::order::sort(&mut known, |(range, _)| (range.start, usize::MAX - range.end));
            let mut masked_until = 0;
            known.retain(|(range, _)| {
                let next = learned.partition_point(|span| span.0.start <= range.start);
                let learned_until = learned[..next].last().map_or(0, |span| span.0.end);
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
        let known = known.into_iter().map(|(range, piece)| (range, Claim::Known(piece)));
        let typed = typed.into_iter().map(|(range, slot)| (range, Claim::Typed(slot)));
        self.settle_claims(text, learned.chain(known).chain(typed).collect(), origin)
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
        resolve(text, &mut claims, Claim::rank, |claim| {
            if let Claim::Learned(Slot { entry, .. }) | Claim::Known(Piece { entry, .. }) = *claim {
                *claim = Claim::Remainder(entry);
            }
        });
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
        let mut masked = Masked::default();
        let first = spans.partition_point(|span| span.0.start < range.start);
        let mut copied =
            spans[..first].last().map_or(0, |span| span.0.end).clamp(range.start, range.end);
        for (span, slot) in spans[first..].iter().take_while(|span| span.0.start < range.end) {
            masked.cleared(&escape(&text[copied..span.start], |kind| self.knows(kind)));
            masked.exempt(&self.vault.placeholder(*slot));
            copied = span.end.min(range.end);
        }
        masked.cleared(&escape(&text[copied..range.end], |kind| self.knows(kind)));
        masked
    }

    /// Escapes the look-alikes that arose when pieces of outside text were joined.
    pub(crate) fn escape_joined(&self, masked: &Masked) -> Masked {
        let (mut safe, mut copied) = (Masked::default(), 0);
        for token in self
            .tokens(masked)
            .filter(|token| !token.escaped && masked.has_outside(&(token.mark - 1..token.mark + 1)))
        {
            safe.push(&masked.slice(std::mem::replace(&mut copied, token.mark)..token.mark))
                .say("!");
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
                again.exempt(&self.vault.placeholder(slot));
                copied = range.end;
            }
            again.cleared(&piece[copied..]);
        }
        again
    }

    pub(crate) fn placeholder(&self, slot: Slot) -> Masked {
        let mut masked = Masked::default();
        masked.exempt(&self.vault.placeholder(slot));
        masked
    }

    /// What a model writes to enter a value: its placeholder, unless the build has masking off.
    pub(crate) fn token_for(&self, slot: Slot) -> Masked {
        #[cfg(feature = "masking-off")]
        if let Some(value) = self.vault.value(slot) {
            return self.mask_quotation(&value);
        }
        self.placeholder(slot)
    }

    /// Like [`without_secrets`](Self::without_secrets), which keeps the text masked.
    pub(crate) fn masked_without_secrets(&self, text: &Masked) -> Masked {
        let mut safe = Masked::default();
        for (piece, is_outside) in text.pieces() {
            let piece = self.without_secrets(piece);
            if is_outside { safe.cleared(&piece) } else { safe.exempt(&piece) }
        }
        safe
    }

    pub(crate) fn tokens<'a>(&self, text: &'a str) -> impl Iterator<Item = Token<'a>> {
        tokens(text, |kind| self.knows(kind))
    }

    fn knows(&self, kind: &Kind) -> bool {
        self.vault.has_kind(kind)
            || built_in_kinds().any(|known| known == *kind)
            || self.detector.custom_kinds().any(|known| known == kind)
    }

    /// Everything to hide in `text`, with `seen` as the memory of what the rules found.
    pub(super) fn find_all(&self, text: &str, extra: &[Finding], seen: &mut Vault) -> Vec<Finding> {
        let found = self.detector.detect(text, extra);
        intern_all(seen, text, &found);
        with_known(text, found, &[&self.vault, seen])
    }
}

fn within<'a>(text: &str, extra: &'a [Finding]) -> Result<&'a [Finding]> {
    match extra.iter().position(|finding| text.get(finding.range()).is_none_or(str::is_empty)) {
        Some(index) => {
            Err(error!(InvalidOption, "span {} is empty, or is not a range of the text", index))
        }
        None => Ok(extra),
    }
}

fn intern_all(vault: &mut Vault, text: &str, found: &[Finding]) -> Vec<Span> {
    // Full names go first, so that "Ann" is a part of "Ann Keller" wherever that stands.
    let is_lone_name =
        |found: &&Finding| found.kind == Kind::PERSON && !text[found.range()].contains(' ');
    let in_order =
        found.iter().filter(|found| !is_lone_name(found)).chain(found.iter().filter(is_lone_name));
    let mut spans: Vec<Span> =
        in_order.map(|f| (f.range(), vault.intern(&f.kind, None, &text[f.range()]))).collect();
    crate::order::sort(&mut spans, |span| (span.0.start, 0));
    spans
}

fn with_known(text: &str, found: Vec<Finding>, vaults: &[&Vault]) -> Vec<Finding> {
    if vaults.iter().all(|vault| vault.is_empty()) {
        return found;
    }
    let echoes = vaults.iter().flat_map(|vault| {
        vault.occurrences(text).into_iter().map(|(range, piece)| {
            let kind = &vault.entry(Slot { entry: piece.entry, part: None, spelling: 1 }).kind;
            finding(kind.clone(), range, 1.0, "known")
        })
    });
    without_overlaps(text, found.into_iter().chain(echoes).collect())
}

fn without_overlaps(text: &str, found: Vec<Finding>) -> Vec<Finding> {
    let mut all: Vec<_> = found.into_iter().map(|found| (found.range(), found)).collect();
    resolve(text, &mut all, |found| u32::from(found.rule != "known"), |_| {});
    all.into_iter().map(|(r, found)| Finding { start: r.start, end: r.end, ..found }).collect()
}

/// The text of `range`, with each finding that starts in it replaced by its kind.
pub(super) fn label(text: &str, range: Range<usize>, found: &[Finding]) -> String {
    let (mut labelled, mut copied) = (String::with_capacity(range.len()), range.start);
    for found in found.iter().filter(|found| found.end > range.start && found.start < range.end) {
        labelled.extend([&text[copied..found.start.max(copied)], "[", found.kind.as_str(), "]"]);
        copied = found.end.min(range.end);
    }
    labelled + &text[copied..range.end]
}

impl fmt::Debug for Redactor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Redactor").field("vault", &self.vault).finish_non_exhaustive()
    }
}
