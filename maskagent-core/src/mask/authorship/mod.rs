//! Tells the model's own text, when a page or tool repeats it, from the values that stand there anyway.
//!
//! If an echo were masked, a model could type a list of guesses and see which one turns into a
//! placeholder. If everything that equals the model's text were left alone, the same list would
//! uncover the real value elsewhere on the page. So each value is judged where it stands:
//!
//! 1. Where it has stood before as the page's own, it is masked.
//! 2. Where it has stood before as an echo, or the words around it are the model's too, it is an echo.
//! 3. Just after the model has sent a text, a repetition of all of it is an echo, and so is a list
//!    made of its pieces.
//! 4. Anything else is masked.

mod evidence;
mod letters;
mod places;
mod sent;

use std::cell::OnceCell;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use self::letters::{Letters, letters_of};
use self::places::{Place, Places};
use self::sent::{Run, Sent};
use super::known::{Day, dates_in};
use super::{Slot, Span};
use crate::kind::Kind;

const MAX_TEXTS: usize = 2_000;
const MAX_LETTERS: usize = 4 << 20;
/// An echo with fewer letters may as well be a page number or a price.
const LEAST_DISTINCT: usize = 6;

/// What the model has sent out, and where values have stood.
#[derive(Clone, Default)]
pub(crate) struct Authorship {
    /// Only a guard has a model whose text can come back. A redactor by itself skips all of this.
    pub is_on: bool,
    sent: Vec<Sent>,
    /// Where values have stood that were not the model's.
    page_places: Places,
    echo_places: Places,
    /// The fields that have held a hidden value, each with how often the model has overwritten it.
    hidden_fields: HashMap<String, u32>,
    last_page: Vec<FrameText>,
}

/// All the text of a frame, also what was too far from the viewport to be shown.
#[derive(Clone)]
struct FrameText {
    text: Zeroizing<String>,
    is_unread: bool,
}

/// A text that the model sends out.
pub(crate) struct Outgoing<'a> {
    pub written: &'a str,
    /// With the real values.
    pub real: &'a str,
    /// Where each of them stands in `real`.
    pub values: &'a [Span],
    pub asked_for: Option<Kind>,
    /// It is one password, card or the like.
    pub is_secret: bool,
    /// How many clicks or keys may follow before a page echoes it.
    pub hops: u8,
}

/// A text from outside that is being masked.
pub(crate) struct Incoming<'a> {
    text: &'a str,
    /// They are worked out only if the text has something of the model's in it.
    letters: OnceCell<Letters>,
    days: OnceCell<HashSet<Day>>,
    /// The last echo that was found, with the index of its text. A list of guesses has thousands of
    /// values in one echo.
    last_echo: Option<(usize, Run)>,
}

impl<'a> Incoming<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, letters: OnceCell::new(), days: OnceCell::new(), last_echo: None }
    }

    fn letters(&self) -> &Letters {
        self.letters.get_or_init(|| Letters::of(self.text))
    }
}

/// A sent text in a saved chat, with the places where all of it has stood.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedText {
    pub written: String,
    page_places: Vec<Place>,
    echo_places: Vec<Place>,
}

/// The dates of a text. One that begins inside the one before is made of two others' pieces.
fn days_in(text: &str) -> HashSet<Day> {
    let (mut days, mut end) = (HashSet::default(), 0);
    for (range, readings) in dates_in(text) {
        if range.start >= end {
            days.extend(readings);
            end = range.end;
        }
    }
    days
}

/// A field as a line of text, so that it has a place like any other.
fn field_line(field: &str, value: &str) -> (Zeroizing<String>, Range<usize>) {
    let line = Zeroizing::new(format!("field {field}: {value}"));
    let value = line.len() - value.len()..line.len();
    (line, value)
}

impl Authorship {
    pub(crate) fn note(&mut self, text: Outgoing) {
        let letters = Letters::of(text.real);
        if !self.is_on || letters.bytes.is_empty() {
            return;
        }
        let values = text.values.iter().map(|(range, slot)| (letters.within(range), *slot));
        let values: Vec<(Range<usize>, Slot)> =
            values.filter(|value| !value.0.is_empty()).collect();
        let Outgoing { written, asked_for, is_secret, hops, .. } = text;
        let dates = days_in(written);
        let sent =
            Sent { written: written.into(), letters, values, dates, is_secret, asked_for, hops };
        if !sent.values.is_empty() && sent.letters.bytes.len() < LEAST_DISTINCT {
            self.note_chance_matches(&sent);
        }
        self.sent.retain(|known| known.written != sent.written);
        self.sent.push(sent);
        self.forget_excess();
    }

    /// A short value may stand on the page already, as one day of a calendar does. Masking it there
    /// would give it away.
    fn note_chance_matches(&mut self, sent: &Sent) {
        for text in self.last_page.iter().map(|frame| &frame.text) {
            let page = Letters::of(text);
            for run in sent.runs_into_values(&page) {
                let (letters, place) =
                    (&sent.letters.bytes, Place::of(text, &page.source(run.page)));
                if !self.echo_places.has(letters, &place, [0, 0]) {
                    self.page_places.remember(letters, place);
                }
            }
        }
    }

    /// Starts on a new reading of a page.
    pub(crate) fn begin_page(&mut self) {
        self.last_page.clear();
    }

    /// Keeps a frame's whole text. `is_unread` says that only a part of it is being masked.
    pub(crate) fn note_frame(&mut self, text: &str, is_unread: bool) {
        self.last_page.push(FrameText { text: Zeroizing::new(text.into()), is_unread });
    }

    /// The texts of the last page whose values have not been given their places yet.
    pub(crate) fn take_unread(&mut self) -> Vec<Zeroizing<String>> {
        let mut unread = Vec::new();
        for frame in &mut self.last_page {
            if std::mem::take(&mut frame.is_unread) {
                unread.push(frame.text.clone());
            }
        }
        unread
    }

    /// A long text holds the most guesses, so a flood of short ones must not push it out.
    fn forget_excess(&mut self) {
        if self.sent.len() > MAX_TEXTS {
            let sizes = self.sent[..MAX_TEXTS / 2].iter().map(|sent| sent.letters.bytes.len());
            let shortest = sizes.enumerate().min_by_key(|&(_, size)| size);
            self.sent.remove(shortest.map_or(0, |(index, _)| index));
        }
        while self.sent.iter().map(|sent| sent.letters.bytes.len()).sum::<usize>() > MAX_LETTERS {
            self.sent.remove(0);
        }
    }

    /// The model has clicked or pressed something that may take its text to another page.
    pub(crate) fn hop(&mut self) {
        self.sent.iter_mut().for_each(|sent| sent.hops = sent.hops.saturating_sub(1));
    }

    /// The model has gone to a page that none of its text went to.
    pub(crate) fn leave(&mut self) {
        self.sent.iter_mut().for_each(|sent| sent.hops = 0);
    }

    /// A field still holds this text, so it is yet to be sent.
    pub(crate) fn keep_fresh(&mut self, held: &str) {
        let held = letters_of(held);
        for sent in self.sent.iter_mut().filter(|sent| *sent.letters.bytes == held.as_bytes()) {
            sent.hops = 2;
        }
    }

    /// The model has put its own text into a field, where the history can bring it back.
    pub(crate) fn note_field(&mut self, field: &str, held: &str) {
        let (line, value) = field_line(field, held);
        self.echo_places.remember(letters_of(held).as_bytes(), Place::of(&line, &value));
        self.hidden_fields.entry(field.into()).and_modify(|overwritten| *overwritten += 1);
    }

    pub(crate) fn note_hidden_field(&mut self, field: &str) {
        if self.is_on && self.hidden_fields.len() < MAX_TEXTS {
            self.hidden_fields.entry(field.into()).or_default();
        }
    }

    /// How often the model has overwritten a field that held a hidden value, if it ever has.
    pub(crate) fn times_overwritten(&self, field: &str) -> Option<u32> {
        self.hidden_fields.get(field).copied().filter(|&times| times > 0)
    }

    /// Whether the model has written this out itself.
    pub(crate) fn has_spelled_out(&self, text: &str) -> bool {
        let (letters, days) = (letters_of(text), days_in(text));
        let has_it =
            |sent: &Sent| sent.spells_out(letters.as_bytes()) || !sent.dates.is_disjoint(&days);
        !letters.is_empty() && self.sent.iter().any(has_it)
    }

    /// [`judge`](Self::judge) for all that a field, or a key of a document, holds.
    pub(crate) fn judge_field(
        &mut self,
        field: &str,
        value: &str,
        label: Option<&Kind>,
    ) -> Option<Vec<Span>> {
        if !self.is_on {
            return None;
        }
        let (line, range) = field_line(field, value);
        let values = self.judge(&mut Incoming::new(&line), &range, label)?;
        let in_value = |at: usize| at.max(range.start) - range.start;
        let shifted = |(at, slot): Span| (in_value(at.start)..in_value(at.end), slot);
        Some(values.into_iter().map(shifted).collect())
    }

    /// Judges something that is about to be masked. For an echo, it returns the values in it that
    /// the model wrote as placeholders. `label` is the kind that a label beside it announces.
    pub(crate) fn judge(
        &mut self,
        incoming: &mut Incoming,
        range: &Range<usize>,
        label: Option<&Kind>,
    ) -> Option<Vec<Span>> {
        if !self.is_on {
            return None;
        }
        let value = letters_of(&incoming.text[range.clone()]);
        let place = Place::of(incoming.text, range);
        let Some((index, run)) = self.find_echo(incoming, range, value.as_bytes(), &place, label)
        else {
            if self.is_reformatted_date(incoming, range, value.as_bytes(), &place, label) {
                self.echo_places.remember(value.as_bytes(), place);
                return Some(Vec::new());
            }
            self.page_places.remember(value.as_bytes(), place);
            return None;
        };
        self.echo_places.remember(value.as_bytes(), place);
        let page = incoming.letters();
        let values = self.sent[index].values_in(&run, &page.within(range), page);
        incoming.last_echo = Some((index, run));
        Some(values)
    }

    /// Whether a value is a date of the model's in another format, along with most of its others.
    fn is_reformatted_date(
        &self,
        incoming: &Incoming,
        range: &Range<usize>,
        letters: &[u8],
        place: &Place,
        label: Option<&Kind>,
    ) -> bool {
        let mut with_dates = self.sent.iter().filter(|sent| !sent.dates.is_empty()).peekable();
        if with_dates.peek().is_none() || self.page_places.has(letters, place, [0, 0]) {
            return false;
        }
        let value = days_in(&incoming.text[range.clone()]);
        let was_echo = self.echo_places.has(letters, place, [0, 0]);
        with_dates.filter(|sent| !sent.dates.is_disjoint(&value)).any(|sent| {
            let suits_label = label.is_none_or(|kind| sent.asked_for.as_ref() == Some(kind));
            let on_page = incoming.days.get_or_init(|| days_in(incoming.text));
            let repeated = sent.dates.intersection(on_page).count();
            let rivals =
                self.sent.iter().filter(|other| other.is_fresh() && !other.dates.is_empty());
            let ignored = rivals.filter(|other| other.dates.is_disjoint(on_page)).count();
            was_echo
                || (sent.is_fresh()
                    && suits_label
                    && 2 * repeated >= sent.dates.len()
                    && ignored <= 3)
        })
    }

    /// The sent text that a value is an echo of, by its index, and how much of it is repeated.
    fn find_echo(
        &self,
        incoming: &Incoming,
        range: &Range<usize>,
        letters: &[u8],
        place: &Place,
        label: Option<&Kind>,
    ) -> Option<(usize, Run)> {
        if letters.is_empty() || !self.sent.iter().any(|sent| sent.contains(letters)) {
            return None;
        }
        let page = incoming.letters();
        let value = page.within(range);
        if let Some((index, run)) = &incoming.last_echo
            && run.page.start <= value.start
            && value.end <= run.page.end
        {
            let is_typed = self.sent[*index].is_from_placeholders(run.in_sent(&value));
            return (!is_typed).then(|| (*index, run.clone()));
        }
        for (index, sent) in self.sent.iter().enumerate().rev() {
            // Under a label of its kind, a value is the page's unless the model filled in that kind.
            let may_be_new_echo =
                sent.is_fresh() && label.is_none_or(|kind| sent.asked_for.as_ref() == Some(kind));
            for run in sent.runs_around(page, &value) {
                let echoed = [value.start - run.page.start, run.page.end - value.end];
                if self.page_places.has(letters, place, echoed) {
                    continue;
                }
                let is_echo = evidence::has_telling_context(&self.sent, page, &value, &run)
                    || self.echo_places.has(letters, place, echoed)
                    || (may_be_new_echo && evidence::is_whole_echo(&self.sent, sent, page, &run))
                    || (may_be_new_echo && evidence::is_listed(sent, incoming.text, range));
                if is_echo {
                    return Some((index, run));
                }
            }
        }
        None
    }

    /// The values that the model wrote as placeholders, wherever the text repeats them with the words
    /// around them. That finds what the vault cannot: a value that is glued to other letters, cut
    /// short by the page, or too short to be masked everywhere.
    pub(crate) fn repeated_values(&mut self, incoming: &Incoming) -> Vec<Span> {
        let mut spans = Vec::new();
        for (index, sent) in self.sent.iter().enumerate() {
            if sent.values.is_empty() {
                continue;
            }
            let page = incoming.letters();
            if sent.asked_for.is_none() {
                spans.extend(sent.scattered_words(page));
            }
            for run in sent.runs_into_values(page) {
                // A later list of guesses has the same letters somewhere among its others.
                let is_guess = self.sent[index + 1..].iter().any(|later| {
                    let runs = later.runs_around(page, &run.page);
                    let is_listed = |around: &Run| around.page.len() > run.page.len();
                    later.values.is_empty() && runs.iter().any(is_listed)
                });
                if is_guess && run.page.len() < LEAST_DISTINCT {
                    continue;
                }
                let letters = &page.bytes[run.page.clone()];
                let place = Place::of(incoming.text, &page.source(run.page.clone()));
                let is_echo = letters.len() >= LEAST_DISTINCT
                    || sent.is_fresh()
                    || self.echo_places.has(letters, &place, [0, 0]);
                if is_echo && !self.page_places.has(letters, &place, [0, 0]) {
                    self.echo_places.remember(letters, place);
                    spans.extend(sent.values_in(&run, &run.page, page));
                }
            }
        }
        spans
    }

    pub(crate) fn save(&self) -> Vec<SavedText> {
        let save = |sent: &Sent| SavedText {
            written: sent.written.clone(),
            page_places: self.page_places.of(&sent.letters.bytes).cloned().collect(),
            echo_places: self.echo_places.of(&sent.letters.bytes).cloned().collect(),
        };
        self.sent.iter().map(save).collect()
    }

    /// Takes over the places of a saved text. `real` is that text with its values.
    pub(crate) fn load_places(&mut self, saved: SavedText, real: &str) {
        let letters = letters_of(real);
        for place in saved.page_places {
            self.page_places.remember(letters.as_bytes(), place);
        }
        for place in saved.echo_places {
            self.echo_places.remember(letters.as_bytes(), place);
        }
    }
}
