//! Decides whether a value in a text from outside is an echo, by the rules in the parent module.

use std::cell::OnceCell;
use std::ops::Range;

use foldhash::HashSet;

use super::letters::{Letters, letters_of};
use super::places::Place;
use super::sent::Run;
use super::{Authorship, LEAST_DISTINCT, days_in, evidence, field_line};
use crate::kind::Kind;
use crate::mask::Span;
use crate::mask::known::Day;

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

impl Authorship {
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
            let repeats_most = 2 * repeated >= sent.dates.len();
            was_echo || (sent.is_fresh() && suits_label && repeats_most && ignored <= 3)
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
}
