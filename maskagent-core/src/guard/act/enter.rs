//! TYPE, SELECT, FILL, CLEAR and CHECK: where a placeholder becomes a real value in a page.

use serde::Deserialize;
use serde_json::json;
use zeroize::Zeroizing;

use super::Actor;
use super::locate::Element;
use super::permission::Release;
use crate::action::{Action, format_for, objection_to_padding, option_for};
use crate::browser::{Browser, BrowserCall, Typed};
use crate::error::{Result, error};
use crate::guard::User;
use crate::guard::policy::Destination;
use crate::mask::{Entered, Field, Masked, Origin, Slot, Way, masked};
use crate::page::TOGGLES;
use crate::text::{among, fold};

const MAX_FIELDS: usize = 100;
const MAX_VALUE: usize = 100_000;
const ONLY_TOGGLES: &str = "takes \"true\" or \"false\"";

/// One value of an action, and the element that it is for.
struct Entry<'a> {
    element: Element,
    /// As the model wrote it.
    written: &'a str,
    /// The values behind its placeholders.
    slots: Vec<Slot>,
    /// It is one placeholder and nothing else, so it can be formatted to suit the field.
    whole: Option<Slot>,
}

/// What is to be done to an element.
enum Command {
    Type(Zeroizing<String>),
    Choose {
        index: usize,
        label: String,
    },
    Toggle,
    /// The box is as it should be.
    Leave,
}

/// The page script's answer to `type`.
#[derive(Deserialize)]
struct Typing {
    /// What the field holds now. It has none if it could not take the focus.
    value: Option<String>,
    /// What the script gave it.
    #[serde(default)]
    given: String,
}

/// Refuses an element of the wrong sort for the action.
fn check_role(element: &Element, action: &Action) -> Result<()> {
    let role = element.node.role.as_str();
    let is_toggle = TOGGLES.contains(&role);
    let problem = match action {
        Action::Select { .. } if role != "select" => {
            "is not a select: CLICK it, then CLICK the option"
        }
        Action::Check { .. } if !is_toggle => "is not a checkbox, radio button or switch",
        Action::Clear { .. } if role != "textbox" => "is not a text field",
        _ if element.node.field.is_none() && !is_toggle => "is not a field: it can only be clicked",
        _ => return Ok(()),
    };
    Err(element.error(problem))
}

fn toggle_command(element: &Element, written: &str) -> Result<Command> {
    let wanted = match written.trim() {
        word if among(word, "true yes on checked 1") => true,
        word if among(word, "false no off unchecked 0") => false,
        _ => return Err(element.error(ONLY_TOGGLES)),
    };
    if wanted == element.node.is("checked") {
        return Ok(Command::Leave);
    }
    if !wanted && element.node.role == "radio" {
        return Err(element.error("is a radio button: choose another one instead"));
    }
    Ok(Command::Toggle)
}

impl<B: Browser, U: User> Actor<'_, B, U> {
    /// Enters a value into each target. All are checked first, so that a refused action changes nothing.
    pub(super) async fn enter_all(
        &mut self,
        action: &Action,
        fields: &[(&str, &str)],
    ) -> Result<Masked> {
        if !(1..=MAX_FIELDS).contains(&fields.len()) {
            return Err(error!(InvalidAction, "FILL takes 1 to {} fields", MAX_FIELDS));
        }
        let mut entries = Vec::new();
        for (target, written) in fields {
            let element = self.locate(target).await?;
            check_role(&element, action)?;
            entries.push(self.read_entry(element, written)?);
        }
        self.check_all(&entries).await?;

        let verb = if matches!(action, Action::Clear { .. }) { "cleared" } else { "set" };
        let moves_on = matches!(action, Action::Fill { .. });
        let mut done = Vec::new();
        for mut entry in entries {
            match self.enter(&mut entry, !done.is_empty(), moves_on).await {
                Ok(()) => done.push(entry.element.title),
                Err(error) if done.is_empty() || error.is_fatal() => return Err(error),
                Err(error) => {
                    let cause = self.guard.redactor.mask_message(&error);
                    let message =
                        masked!("{} {}, but no more: {}", verb, Masked::join(done, ", "), cause);
                    return Err(message.into_error(error.kind()));
                }
            }
        }
        Ok(masked!("{} {}", verb, Masked::join(done, ", ")))
    }

    fn read_entry<'a>(&self, element: Element, written: &'a str) -> Result<Entry<'a>> {
        if written.len() > MAX_VALUE {
            return Err(error!(InvalidAction, "a value may have up to {} bytes", MAX_VALUE));
        }
        let slots = self.slots_in(written)?;
        if element.node.field.is_none() && !slots.is_empty() {
            return Err(element.error(ONLY_TOGGLES));
        }
        let is_alone = self.guard.redactor.tokens(written).any(|token| {
            let around = [&written[..token.range.start], &written[token.range.end..]].concat();
            around.chars().all(|c| " []{}<>".contains(c))
        });
        let whole = if is_alone { slots.first().copied() } else { None };
        Ok(Entry { element, written, slots, whole })
    }

    async fn check_all(&mut self, entries: &[Entry<'_>]) -> Result<()> {
        let mut releases = Vec::new();
        for Entry { element, slots, .. } in entries {
            let field = element.node.field.as_ref().map(|field| &field.facts);
            let to = Destination { site: &element.site, field };
            releases.extend(slots.iter().map(|&slot| Release { slot, to, place: &element.title }));
        }
        self.release(&releases).await?;
        for entry in entries {
            self.checked_command(entry).await?;
            // Choosing a country can bring the states, so what follows a list is checked in its turn.
            if entry.element.node.role == "select" {
                break;
            }
        }
        // The page may have moved on while the user was asked.
        self.guard.sight.seen.check_page(self.browser, None).await
    }

    /// What to do to the element as it is now, once the policy allows that.
    async fn checked_command(&mut self, entry: &Entry<'_>) -> Result<Command> {
        let element = &entry.element;
        if element.node.is("disabled") || element.node.is("readonly") {
            return Err(element.error("is disabled or read-only"));
        }
        let command = match &element.node.field {
            None => toggle_command(element, entry.written)?,
            Some(field) => self.field_command(entry, field)?,
        };
        match &command {
            Command::Toggle => self.may_set(element, None).await?,
            Command::Choose { label, .. } => self.may_set(element, Some(label)).await?,
            Command::Type(_) | Command::Leave => {}
        }
        Ok(command)
    }

    fn field_command(&mut self, entry: &Entry, field: &Field) -> Result<Command> {
        let (element, redactor) = (&entry.element, &mut self.guard.redactor);
        if let Some(options) = &field.options {
            let index = option_for(
                field,
                entry.written,
                entry.whole,
                redactor,
                Origin::Page(&element.site),
            );
            let index = index.ok_or_else(|| element.error("has no such option"))?;
            return Ok(Command::Choose { index, label: options[index].label.clone() });
        }
        let text = if let Some(slot) = entry.whole {
            format_for(field, slot, &redactor.vault().value(slot).unwrap_or_default(), redactor)
        } else if let Some(objection) = objection_to_padding(field, entry.written, redactor) {
            return Err(element.error(objection));
        } else {
            Zeroizing::new(redactor.restore(entry.written))
        };
        // A box of one character may be the first of several.
        if field.max_length.is_some_and(|most| most > 1 && text.encode_utf16().count() > most) {
            return Err(element.error("is too short for that value: try a part of it"));
        }
        Ok(Command::Type(text))
    }

    /// An element that is not the first `may_have_changed`. If the action `moves_on` to further
    /// fields, this one is left as a person would leave it.
    async fn enter(
        &mut self,
        entry: &mut Entry<'_>,
        may_have_changed: bool,
        moves_on: bool,
    ) -> Result<()> {
        if may_have_changed {
            entry.element = self.inspect(entry.element.at()).await?;
        }
        let command = self.checked_command(entry).await?;
        match (command, entry.element.node.field.as_deref()) {
            (Command::Type(text), Some(field)) => {
                self.type_into(entry, field, &text, moves_on).await
            }
            (Command::Choose { index, label }, Some(field)) => {
                self.apply_to(&entry.element, json!({"op": "choose", "index": index})).await?;
                if moves_on {
                    self.browser.wait_until_settled().await?;
                    self.browser.perform(BrowserCall::Begin).await?;
                }
                if entry.slots.is_empty() {
                    self.guard
                        .redactor
                        .note_sent(entry.written, Way::Field(field.facts.purpose().kind()));
                }
                self.note_entered(entry, field, entry.written, label);
                Ok(())
            }
            (Command::Toggle, _) => self.click(&entry.element).await,
            _ => Ok(()),
        }
    }

    async fn type_into(
        &mut self,
        entry: &Entry<'_>,
        field: &Field,
        text: &str,
        moves_on: bool,
    ) -> Result<()> {
        let (element, purpose) = (&entry.element, field.facts.purpose());
        if entry.slots.is_empty()
            && let Some(kind) = purpose.kind()
        {
            self.guard.redactor.note_literal(kind, entry.written);
        }
        self.guard.redactor.note_sent(entry.written, Way::Field(purpose.kind()));
        self.has_typed_value |= !entry.slots.is_empty();
        let typing: Typing = self
            .ask_about(element.at(), json!({"op": "type", "text": text, "leave": moves_on}))
            .await?;
        let held = typing
            .value
            .ok_or_else(|| element.error("takes no text now: something else has the focus"))?;
        if held.is_empty() && !text.trim().is_empty() {
            return Err(element.error("did not accept that value"));
        }
        if fold(&held) == fold(&typing.given) {
            self.note_entered(entry, field, entry.written, held);
        } else {
            self.note_altered(entry, field, &typing.given, held);
        }
        Ok(())
    }

    /// Has the view show `written` for as long as the field holds `held`.
    fn note_entered(&mut self, entry: &Entry, field: &Field, written: &str, held: String) {
        let (redactor, literal) = (&mut self.guard.redactor, entry.slots.is_empty());
        if literal {
            redactor.authorship.note_field(&field.identity(), held.trim());
        }
        let written = redactor.mask_quotation(&written.replace('\n', " ").replace('"', "'"));
        let entered = Entered { written, held: Zeroizing::new(held), literal };
        self.guard.sight.observer.entries.insert(entry.element.r#ref, entered);
    }

    /// Deals with a field that holds something other than what was typed into it. If the page has
    /// only dropped characters, the rest is still the model's text, or a piece of a hidden value.
    /// Anything else is the page's own value, and is masked as such.
    fn note_altered(&mut self, entry: &Entry, field: &Field, given: &str, held: String) {
        self.guard.sight.observer.entries.remove(&entry.element.r#ref);
        let (given, kept) = (fold(given), fold(&held));
        let mut remaining = given.chars();
        let is_remnant = kept.chars().all(|letter| remaining.any(|other| other == letter));
        if !is_remnant || held == field.value {
            return;
        }
        let purpose = field.facts.purpose();
        if entry.slots.is_empty() {
            self.guard.redactor.hear(&held);
            self.guard.redactor.note_sent(&held, Way::Field(purpose.kind()));
            self.note_entered(entry, field, &held, held.clone());
        } else if !field.is_password(&purpose) {
            self.note_entered(entry, field, &format!("(a part of) {}", entry.written), held);
        }
    }
}
