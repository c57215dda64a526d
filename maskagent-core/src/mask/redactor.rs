//! The public methods that mask, redact and restore a text.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::authorship::{Authorship, Incoming};
use super::learning::intern_all;
use super::placeholder::{Token, tokens};
use super::quotation::Utterances;
use super::{Masked, Origin, RedactStream, Secrets, Slot, Vault};
use crate::detect::window::resolve;
use crate::detect::{CustomDetector, Detector, Finding, Options, Plan, built_in_kinds, finding};
use crate::error::{Result, error, quoting};
use crate::kind::{Kind, Part};
use crate::text::{Offsets, Unit};

/// A stretch of text, and the value that it is.
pub(crate) type Span = (Range<usize>, Slot);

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
    options: Arc<Options>,
    pub(super) detector: Arc<Detector>,
    pub(super) vault: Vault,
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
        let mut vault = Vault::new(&detector);
        vault.revealed =
            options.reveal.iter().map(|name| revealable(name)).collect::<Result<_>>()?;
        Ok(Self {
            options: Arc::new(options),
            vault,
            detector: Arc::new(detector),
            authorship: Authorship::default(),
            utterances: Utterances::default(),
        })
    }

    /// The same redactor, which also masks what a detector of your own finds.
    pub fn with_detector(mut self, detector: impl Into<Option<CustomDetector>>) -> Self {
        Arc::make_mut(&mut self.detector).custom = detector.into();
        self
    }

    /// Fails if your detector has failed since this was last asked. Each text since was masked whole.
    pub fn check_detector(&self) -> Result<()> {
        self.detector.custom.as_ref().map_or(Ok(()), CustomDetector::check)
    }

    /// The values that it knows.
    pub fn vault(&self) -> &Vault {
        &self.vault
    }

    pub(crate) fn vault_mut(&mut self) -> &mut Vault {
        &mut self.vault
    }

    /// What it looks for.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Gives each value that is still to come this number or a higher one.
    pub(crate) fn number_from(&mut self, number: usize) {
        self.vault.least_number = number;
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
        let found = self.find_all(text, &[], &mut Vault::new(&self.detector));
        label(text, 0..text.len(), &found)
    }

    /// Like [`mask`](Self::mask), and also masks what a detector of your own has found.
    pub fn mask_with(&mut self, text: &str, extra: &[Finding]) -> Result<Masked> {
        let found = self.detector.detect(text, checked_spans(text, extra)?);
        self.check_detector()?;
        Ok(self.mask_found(text, found))
    }

    pub(super) fn mask_found(&mut self, text: &str, found: Vec<Finding>) -> Masked {
        let learned = intern_all(&mut self.vault, text, found);
        let spans = self.cover(text, learned, Origin::Elsewhere);
        self.render(text, 0..text.len(), &spans)
    }

    /// Like [`redact`](Self::redact), and also hides what a detector of your own has found.
    pub fn redact_with(&self, text: &str, extra: &[Finding]) -> Result<String> {
        let found =
            self.find_all(text, checked_spans(text, extra)?, &mut Vault::new(&self.detector));
        self.check_detector()?;
        Ok(label(text, 0..text.len(), &found))
    }

    /// Redacts a text of any length piece by piece.
    pub fn into_redact_stream(self) -> RedactStream {
        RedactStream::new(self)
    }

    /// Puts the real values back. Placeholders that were never issued stay as they are.
    pub fn restore(&self, text: &str) -> String {
        self.restore_with(text, Secrets::Restored)
    }

    /// Like [`restore`](Self::restore), but a placeholder that was never issued is an error. It is
    /// made up, or comes from another vault.
    pub fn restore_strictly(&self, text: &str) -> Result<String> {
        match self.unknown_placeholders(text).first() {
            Some(unknown) => {
                Err(quoting!(UnknownPlaceholder, "{unknown} was never issued by this vault"))
            }
            None => Ok(self.restore(text)),
        }
    }

    /// The placeholders in `text` that it cannot restore, as they are written there.
    pub fn unknown_placeholders<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let is_unknown = |token: &Token| !token.escaped && self.vault.resolve(token).is_err();
        self.tokens(text).filter(is_unknown).map(|token| &text[token.range]).collect()
    }

    pub(crate) fn restore_with(&self, text: &str, secrets: Secrets) -> String {
        self.restore_each(text, |restored, token, value| {
            // A card's last digits are no secret.
            let is_secret =
                token.kind.is_secret() && token.part.and_then(Part::parse) != Some(Part::Last4);
            if is_secret && secrets == Secrets::Withheld {
                restored.push_str(&text[token.range.clone()]);
            } else {
                restored.push_str(&token.escape_alike(text, value));
            }
        })
    }

    /// `write` appends a value.
    pub(crate) fn restore_as(&self, text: &str, write: impl Fn(&mut String, &str)) -> String {
        self.restore_each(text, |restored, _, value| write(restored, value))
    }

    fn restore_each(&self, text: &str, write: impl Fn(&mut String, &Token, &str)) -> String {
        let (mut restored, mut copied) = (String::with_capacity(text.len()), 0);
        for token in self.tokens(text) {
            restored.push_str(&text[copied..token.range.start]);
            copied = token.range.end;
            match self.vault.resolve(&token) {
                _ if token.escaped => restored.push_str(&token.unescaped(text)),
                Ok((_, value)) => write(&mut restored, &token, &value),
                Err(_) => restored.push_str(&text[token.range]),
            }
        }
        restored + &text[copied..]
    }

    pub(crate) fn masks_pictures(&self) -> bool {
        self.detector.looks_for(&Kind::PICTURE)
    }

    pub(crate) fn region(&self) -> Option<&'static Plan> {
        self.detector.region
    }

    /// Like [`redact`](Self::redact), for a page's text that the model may test but not read.
    pub(crate) fn redact_unless_echo(&mut self, text: &str) -> String {
        let mut found = self.find_all(text, &[], &mut Vault::new(&self.detector));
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

    pub(crate) fn placeholder(&self, slot: Slot) -> Masked {
        let mut masked = Masked::default();
        masked.placeholder(&self.vault, slot);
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

    pub(super) fn knows(&self, kind: &Kind) -> bool {
        self.vault.has_kind(kind)
            || built_in_kinds().any(|known| known == *kind)
            || self.detector.custom_kinds().any(|known| known == kind)
    }

    /// Everything to hide in `text`, with `seen` as the memory of what the rules found.
    pub(super) fn find_all(&self, text: &str, extra: &[Finding], seen: &mut Vault) -> Vec<Finding> {
        let found = self.detector.detect(text, extra);
        // A picture is large, and is found again without being remembered.
        let values = found.iter().filter(|found| found.kind != Kind::PICTURE);
        intern_all(seen, text, values.cloned().collect());
        with_known(text, found, &[&self.vault, seen])
    }
}

fn revealable(name: &str) -> Result<Part> {
    match Part::parse(name) {
        Some(part @ (Part::Age | Part::Domain)) => Ok(part),
        _ => Err(quoting!(InvalidOption, "cannot reveal {name:?}: choose from age, domain")),
    }
}

fn checked_spans<'a>(text: &str, extra: &'a [Finding]) -> Result<&'a [Finding]> {
    match extra.iter().position(|finding| text.get(finding.range()).is_none_or(str::is_empty)) {
        Some(index) => {
            Err(error!(InvalidOption, "span {} is empty, or is not a range of the text", index))
        }
        None => Ok(extra),
    }
}

fn with_known(text: &str, found: Vec<Finding>, vaults: &[&Vault]) -> Vec<Finding> {
    let mut echoes = Vec::new();
    for vault in vaults {
        for (range, piece) in vault.occurrences_beyond(text, &found) {
            let kind = &vault.entry(Slot::first(piece.entry, None)).kind;
            echoes.push(finding(kind.clone(), range, 1.0, "known"));
        }
    }
    if echoes.is_empty() {
        return found;
    }
    without_overlaps(text, found.into_iter().chain(echoes).collect())
}

fn without_overlaps(text: &str, mut found: Vec<Finding>) -> Vec<Finding> {
    resolve(text, &mut found, |found| u32::from(found.rule != "known"), |_| {});
    found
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
