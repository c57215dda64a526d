//! Reads back what an action did, once the page has settled. "Done" means that the page holds what
//! was meant, and anything else is an error that says what it holds instead.

use zeroize::Zeroizing;

use super::Actor;
use super::enter::Entry;
use super::locate::Element;
use crate::action::Intent;
use crate::browser::Browser;
use crate::error::{Error, ErrorKind, Result};
use crate::guard::User;
use crate::mask::{Content, Field, Masked, Origin, SEALED, Way, masked};
use crate::page::quoted;
use crate::text::fold;

/// A page may tick a box only once its server has answered. It gets this many pauses for that.
const MAX_PAUSES: usize = 4;
const PAUSE_SECONDS: f64 = 0.2;

pub(super) enum Wanted {
    /// The field was `given` this text, and `held` the other right afterwards.
    Text {
        intent: Intent,
        given: Zeroizing<String>,
        held: Zeroizing<String>,
    },
    /// By its index in a `<select>`.
    Option(usize),
    Checked(bool),
}

pub(super) struct Expectation {
    /// The element's frame and ref.
    at: (usize, u32),
    /// The value as the model wrote it.
    written: String,
    is_hidden: bool,
    wanted: Wanted,
}

impl Wanted {
    fn is_met_by(&self, element: &Element) -> bool {
        match (self, element.node.field.as_deref()) {
            (Self::Checked(wanted), _) => element.node.is("checked") == *wanted,
            (Self::Text { intent, given, held }, Some(field)) => {
                field.value == **held || intent.is_met(given, &field.value)
            }
            (Self::Option(index), Some(Field { options: Some(options), .. })) => {
                options.get(*index).is_some_and(|option| option.selected)
            }
            _ => false,
        }
    }
}

impl<B: Browser, U: User> Actor<'_, B, U> {
    /// A later value for the same element takes the place of an earlier one.
    pub(super) fn expect(&mut self, entry: &Entry, r#ref: u32, wanted: Wanted) {
        let at = (entry.element.frame, r#ref);
        self.expectations.retain(|earlier| earlier.at != at);
        self.expectations.push(Expectation {
            at,
            written: entry.written.into(),
            is_hidden: !entry.slots.is_empty(),
            wanted,
        });
    }

    /// An element that has left the page has been taken at its word, as when a form sends itself.
    pub(super) async fn verify(&mut self) -> Result<()> {
        let (mut problems, mut pauses) = (Vec::new(), 0);
        for expectation in std::mem::take(&mut self.expectations) {
            while let Some(element) = self.inspect_again(expectation.at).await? {
                if expectation.wanted.is_met_by(&element) {
                    self.keep_entered(&expectation, &element);
                } else if pauses < MAX_PAUSES && !matches!(expectation.wanted, Wanted::Text { .. })
                {
                    pauses += 1;
                    self.pause(PAUSE_SECONDS).await?;
                    continue;
                } else {
                    problems.push(self.describe_miss(&expectation, &element));
                }
                break;
            }
        }
        if problems.is_empty() {
            return Ok(());
        }
        let others = if self.outcome.targets.len() > problems.len() {
            "; the other fields are set"
        } else {
            ""
        };
        Err(masked!("{}{}", Masked::join(problems, "; "), others)
            .into_error(ErrorKind::InvalidAction))
    }

    /// The view goes on showing what the model wrote, although the page has written it in its own way.
    fn keep_entered(&mut self, expectation: &Expectation, element: &Element) {
        let entered = self.guard.sight.observer.entries.get_mut(&element.r#ref);
        if let (Wanted::Text { .. }, Some(entered), Some(field)) =
            (&expectation.wanted, entered, &element.node.field)
        {
            entered.held = Zeroizing::new(field.value.clone());
        }
    }

    fn describe_miss(&mut self, expectation: &Expectation, element: &Element) -> Masked {
        let Some(field) = element.node.field.as_deref() else {
            let state = if element.node.is("checked") { "checked" } else { "not checked" };
            return masked!("{} was clicked, but is {}", element.title, state);
        };
        if let Wanted::Text { .. } = expectation.wanted {
            self.note_altered(
                element.r#ref,
                field,
                &expectation.written,
                expectation.is_hidden,
                &field.value,
            );
        }
        masked!("{} was set, but the page changed it: {}", element.title, self.content_of(element))
    }

    /// Deals with a field that holds something other than what was typed into it, and than before.
    pub(super) fn note_remains(&mut self, entry: &Entry, r#ref: u32, field: &Field, held: &str) {
        if held != field.value {
            self.note_altered(r#ref, field, entry.written, !entry.slots.is_empty(), held);
        }
    }

    /// What a page makes of a hidden value stays hidden. If it has only dropped characters from the
    /// model's own text, the rest is still the model's. Anything else is the page's own value.
    fn note_altered(
        &mut self,
        r#ref: u32,
        field: &Field,
        written: &str,
        is_hidden: bool,
        held: &str,
    ) {
        self.guard.sight.observer.entries.remove(&r#ref);
        let purpose = field.facts.purpose();
        let given = fold(written);
        let mut remaining = given.chars();
        let is_remnant = fold(held).chars().all(|letter| remaining.any(|other| other == letter));
        if is_hidden && !field.is_password(&purpose) {
            self.note_entered(r#ref, field, &format!("(changed from) {written}"), held);
        } else if !is_hidden && is_remnant {
            self.guard.redactor.hear(held);
            self.guard.redactor.note_sent(held, Way::Field(purpose.kind()));
            self.note_entered(r#ref, field, held, held);
        }
    }

    /// What a field holds, as the view would show it.
    fn content_of(&mut self, element: &Element) -> Masked {
        let Some(field) = element.node.field.as_deref() else {
            return Masked::fixed("it is no field any more");
        };
        let (redactor, origin) = (&mut self.guard.redactor, Origin::Page(&element.site));
        let entered = self.guard.sight.observer.entries.get(&element.r#ref);
        let content = match field.learn(&field.facts.purpose(), entered, redactor, origin) {
            Content::Empty => return Masked::fixed("it is empty now"),
            Content::Sealed => Masked::fixed(SEALED),
            Content::Hidden(slot) => redactor.placeholder(slot),
            Content::Written(written) => written,
            Content::Text => redactor.mask_from(&field.value, origin),
        };
        masked!("it now holds {}", quoted(&content.shortened(200)))
    }

    /// The error for a field that has a `problem`, with what it holds.
    pub(super) async fn mismatch(&mut self, at: (usize, u32), problem: &'static str) -> Error {
        match self.inspect(at).await {
            Ok(element) => masked!("{} {}: {}", element.title, problem, self.content_of(&element))
                .into_error(ErrorKind::InvalidAction),
            Err(error) => error,
        }
    }
}
