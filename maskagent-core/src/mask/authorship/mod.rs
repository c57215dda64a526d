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
mod judging;
mod letters;
mod places;
mod sent;

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

pub(crate) use self::judging::Incoming;
use self::letters::{Letters, letters_of};
use self::places::{Place, Places};
use self::sent::Sent;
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

/// A sent text in a saved chat, with the places where all of it has stood.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedText {
    pub written: String,
    page_places: Vec<Place>,
    echo_places: Vec<Place>,
}

/// The dates of a text. One that begins inside the date before is skipped, since it is only the end
/// of that date joined to the start of the next.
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
            values.filter(|(range, _)| !range.is_empty()).collect();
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
                let letters = &sent.letters.bytes;
                let place = Place::of(text, &page.source(run.page));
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
