//! Gets a text into a field. Each attempt is read back, and if the field holds something else, the
//! next form of the value or the next way of typing is tried.

use serde::Deserialize;
use serde_json::json;
use zeroize::Zeroizing;

use super::Actor;
use super::enter::{Entry, READ_ONLY};
use super::verify::Wanted;
use crate::action::Intent;
use crate::browser::{Browser, BrowserCall, Key, Typed};
use crate::error::{Error, Result};
use crate::guard::User;
use crate::mask::{Field, Way};
use crate::text::among;
use crate::text::date::Date;

/// A longer text is not typed with the browser's own keys.
const MAX_KEYSTROKES: usize = 300;
/// The way that needs the browser's keyboard. The script has the others, as `Way` in `typing.ts`.
const REAL_KEYS: &str = "real";

/// The page script's answer to `type`. `page-script/src/typing.ts` documents each field.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Attempt {
    value: Option<String>,
    whole: Option<String>,
    given: String,
    consumed: bool,
}

impl Attempt {
    fn held(&self) -> &str {
        self.value.as_deref().unwrap_or_default()
    }

    fn meets(&self, intent: &Intent) -> bool {
        intent.is_met(&self.given, self.whole.as_deref().unwrap_or(self.held()))
    }
}

impl<B: Browser, U: User> Actor<'_, B, U> {
    /// The ways of typing that suit a field, in the order in which they are tried.
    fn ways_into(&self, entry: &Entry, field: &Field, text: &str) -> Vec<&'static str> {
        if among(&field.facts.r#type, "date month week time datetime-local range color") {
            return vec!["value"];
        } else if field.facts.r#type == "editable" {
            return vec!["whole", "slow"];
        }
        // A hidden value goes in at once, so that a page which echoes each keystroke shows no part of it.
        let is_hidden = !entry.slots.is_empty();
        let mut ways = vec![if is_hidden { "whole" } else { "keys" }, "slow", "value"];
        // Real keys go to whatever has the focus, which another site's frame can take at any moment.
        let mut frames = self.guard.sight.frames.iter();
        let is_safe = !is_hidden || frames.all(|frame| frame.site == entry.element.site);
        let is_plain = text.len() <= MAX_KEYSTROKES && !text.contains(char::is_control);
        if is_safe && is_plain && !self.guard.abilities.imitates_input {
            ways.push(REAL_KEYS);
        }
        ways
    }

    async fn attempt(
        &mut self,
        entry: &Entry<'_>,
        r#ref: u32,
        text: &str,
        way: &str,
        leave: bool,
    ) -> Result<Attempt> {
        let (at, hidden) = ((entry.element.frame, r#ref), !entry.slots.is_empty());
        let script_way = if way == REAL_KEYS { "none" } else { way };
        let request = json!({"op": "type", "text": text, "way": script_way, "leave": leave, "hidden": hidden});
        let attempt: Attempt = self.ask_about(at, request).await?;
        if attempt.value.is_none() {
            return Err(entry.element.error("takes no text now: something else has the focus"));
        } else if way != REAL_KEYS {
            return Ok(attempt);
        }
        for key in text.chars().map(Key::typing) {
            // Outside the field, a key could be one of the page's shortcuts.
            if !self.ask_about::<bool>(at, json!({"op": "hasFocus"})).await? {
                break;
            }
            self.browser.perform(BrowserCall::Press { key: &key }).await?;
        }
        self.ask_about(at, json!({"op": "finish", "text": text, "leave": leave})).await
    }

    /// Tries each form in each way, and returns the last attempt.
    async fn try_all(
        &mut self,
        entry: &Entry<'_>,
        r#ref: u32,
        intent: &Intent,
        ways: &[&str],
        leave: bool,
    ) -> Result<Attempt> {
        let (mut attempt, mut is_watched) = (Attempt::default(), false);
        for way in ways {
            for form in intent.forms.iter() {
                attempt = self.attempt(entry, r#ref, form, way, leave).await?;
                if attempt.meets(intent) || attempt.consumed {
                    return Ok(attempt);
                }
                // The page has seen a part of the value, or will see it key by key.
                if let Some(slot) = entry.whole.filter(|_| !is_watched) {
                    self.guard.redactor.watch_beginnings(slot);
                    is_watched = true;
                }
            }
        }
        Ok(attempt)
    }

    fn note_typing(&mut self, entry: &Entry, field: &Field) {
        let (redactor, purpose) = (&mut self.guard.redactor, field.facts.purpose());
        if entry.slots.is_empty()
            && let Some(kind) = purpose.kind()
        {
            redactor.note_literal(kind, entry.written);
        }
        redactor.note_sent(entry.written, Way::Field(purpose.kind()));
        self.has_typed_value |= !entry.slots.is_empty();
    }

    /// With `leave`, the field loses the focus afterwards.
    pub(super) async fn type_into(
        &mut self,
        entry: &Entry<'_>,
        field: &Field,
        mut intent: Intent,
        leave: bool,
    ) -> Result<()> {
        self.note_typing(entry, field);
        let (element, ways) = (&entry.element, self.ways_into(entry, field, &intent.forms[0]));
        let takes_no_keys = element.node.is("readonly") || element.node.is("picker");
        let is_plain_input = among(&field.facts.r#type, "text tel") && !field.facts.search;
        let date = if is_plain_input { intent.date } else { None };
        if let Some(date) = date
            && (takes_no_keys || !intent.knows_order)
            && self.pick_date(entry, field, date, takes_no_keys).await?
        {
            return Ok(());
        } else if takes_no_keys {
            return Err(element.error(READ_ONLY));
        }
        let attempt = match date {
            Some(date) if !intent.knows_order => {
                self.type_date(entry, date, &mut intent, &ways, leave).await?
            }
            _ => self.try_all(entry, element.r#ref, &intent, &ways, leave).await?,
        };
        if !attempt.meets(&intent) {
            return Err(self.give_up(entry, element.r#ref, field, &attempt).await);
        }
        self.note_success(entry, field, attempt.held());
        let (given, held) =
            (Zeroizing::new(attempt.given.clone()), Zeroizing::new(attempt.held().into()));
        self.expect(entry, element.r#ref, Wanted::Text { intent, given, held });
        Ok(())
    }

    fn note_success(&mut self, entry: &Entry, field: &Field, held: &str) {
        // The page may repeat the model's own text as the field writes it.
        if entry.slots.is_empty() && held != entry.written {
            self.guard.redactor.note_sent(held, Way::Field(field.facts.purpose().kind()));
        }
        self.note_entered(entry.element.r#ref, field, entry.written, held);
    }

    /// Picks a date in the field's calendar. Returns false if it has none, or the date is to be typed after all.
    async fn pick_date(
        &mut self,
        entry: &Entry<'_>,
        field: &Field,
        date: Date,
        takes_no_keys: bool,
    ) -> Result<bool> {
        let request = json!({"op": "pickDate", "date": [date.year, date.month, date.day], "hidden": !entry.slots.is_empty()});
        let answer: String = self.ask_about(entry.element.at(), request).await?;
        if answer == "no calendar" {
            return Ok(false);
        }
        self.settle_in_between().await?;
        let Some(now) = self.inspect_again(entry.element.at()).await? else {
            return Ok(answer == "picked");
        };
        let held = now.node.field.map(|field| field.value).unwrap_or_default();
        // The calendar has shown the month, which is all there is to go by if the date is in another language.
        if answer == "picked" && Intent::reads_as(&held, date).unwrap_or(held != field.value) {
            self.note_success(entry, field, &held);
            return Ok(true);
        }
        if takes_no_keys || answer == "disabled" {
            self.note_remains(entry, entry.element.r#ref, field, &held);
            return Err(self
                .mismatch(entry.element.at(), "does not offer that date in its calendar")
                .await);
        }
        Ok(false)
    }

    /// Types a date into a field that does not say in which order it wants it. If that stays
    /// unknown, the date goes in only as it was declared.
    async fn type_date(
        &mut self,
        entry: &Entry<'_>,
        date: Date,
        intent: &mut Intent,
        ways: &[&str],
        leave: bool,
    ) -> Result<Attempt> {
        let r#ref = entry.element.r#ref;
        intent.forms.truncate(1);
        let declared = &intent.forms[0];
        // The page cannot mistake a year that comes first, or a month's name.
        let is_clear =
            declared.contains(char::is_alphabetic) || declared.starts_with(&date.year.to_string());
        if is_clear || entry.slots.is_empty() {
            let attempt = self.try_all(entry, r#ref, intent, &ways[..1], leave).await?;
            if attempt.meets(intent) || attempt.consumed {
                return Ok(attempt);
            }
        }
        if let Some(order) = self.order_of_mask(entry).await? {
            intent.write_date_as(date, &order);
        }
        self.try_all(entry, r#ref, intent, ways, leave).await
    }

    /// The one order in which a field's mask takes a date. If the empty mask does not show it,
    /// harmless dates are tried.
    async fn order_of_mask(&mut self, entry: &Entry<'_>) -> Result<Option<String>> {
        let r#ref = entry.element.r#ref;
        if let Some(order) =
            Intent::order_shown_by(self.attempt(entry, r#ref, "", "slow", false).await?.held())
        {
            return Ok(Some(order));
        }
        let mut accepted = Vec::new();
        for (order, probe) in Intent::date_probes() {
            if Intent::took_probe(
                &probe,
                self.attempt(entry, r#ref, &probe, "keys", true).await?.held(),
            ) {
                accepted.push(order);
            }
        }
        Ok(if let [order] = accepted[..] { Some(order.into()) } else { None })
    }

    /// Types one piece into each box of a row.
    pub(super) async fn spread(
        &mut self,
        entry: &Entry<'_>,
        field: &Field,
        pieces: &[String],
    ) -> Result<()> {
        self.note_typing(entry, field);
        for (short, piece) in entry.element.boxes.iter().zip(pieces) {
            let intent = Intent::of_text(field, piece);
            let attempt =
                self.try_all(entry, short.r#ref, &intent, &["keys", "value"], false).await?;
            if !attempt.meets(&intent) {
                return Err(self.give_up(entry, short.r#ref, field, &attempt).await);
            }
            let written = if entry.slots.is_empty() {
                piece.clone()
            } else {
                format!("(a part of) {}", entry.written)
            };
            self.note_entered(short.r#ref, field, &written, attempt.held());
            let (given, held) =
                (Zeroizing::new(piece.clone()), Zeroizing::new(attempt.held().into()));
            self.expect(entry, short.r#ref, Wanted::Text { intent, given, held });
        }
        Ok(())
    }

    /// The error for a field that would not hold the text. What is left of a hidden value is taken
    /// out again, since no rule would recognise it.
    async fn give_up(
        &mut self,
        entry: &Entry<'_>,
        r#ref: u32,
        field: &Field,
        last: &Attempt,
    ) -> Error {
        let mut held = last.held().to_owned();
        if !entry.slots.is_empty() && !held.is_empty() && held != field.value {
            match self.attempt(entry, r#ref, "", "keys", true).await {
                Ok(emptied) => held = emptied.held().into(),
                Err(error) if error.is_fatal() => return error,
                Err(_) => {}
            }
        }
        self.note_remains(entry, r#ref, field, &held);
        let is_date =
            field.facts.r#type == "text" && Intent::of_text(field, &last.given).date.is_some();
        let problem = if last.consumed {
            "had the text taken out of it by the page"
        } else if is_date {
            "did not accept that value (if the page shows how it writes a date, write its parts that way)"
        } else {
            "did not accept that value"
        };
        self.mismatch((entry.element.frame, r#ref), problem).await
    }
}
