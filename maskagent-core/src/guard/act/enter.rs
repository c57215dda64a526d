//! TYPE, SELECT, FILL, CLEAR and CHECK: where a placeholder becomes a real value in a page.

use serde_json::json;
use zeroize::Zeroizing;

use super::Actor;
use super::locate::Element;
use super::permission::Release;
use super::pointer::Click;
use super::verify::Wanted;
use crate::action::{Action, Intent, objection_to_padding, option_for};
use crate::browser::Browser;
use crate::error::{Result, error};
use crate::guard::User;
use crate::guard::policy::Destination;
use crate::mask::{Entered, Field, Masked, Origin, Slot, Way, masked};
use crate::page::TOGGLES;
use crate::text::among;

const MAX_FIELDS: usize = 100;
const MAX_VALUE: usize = 100_000;
pub(super) const READ_ONLY: &str = "is disabled or read-only";
const ONLY_TOGGLES: &str = "takes \"true\" or \"false\"";

/// One value of an action, and the element that it is for.
pub(super) struct Entry<'a> {
    pub element: Element,
    /// As the model wrote it.
    pub written: &'a str,
    /// The values behind its placeholders.
    pub slots: Vec<Slot>,
    /// It is one placeholder and nothing else, so it can be formatted to suit the field.
    pub whole: Option<Slot>,
    /// It names an option of a list that is no `<select>`.
    is_choice: bool,
}

/// What is to be done to an element.
enum Command {
    Type(Intent),
    /// These pieces go into a row of short boxes.
    Spread(Zeroizing<Vec<String>>),
    Choose {
        index: usize,
        label: String,
    },
    ChooseInList,
    Toggle {
        to: bool,
    },
    /// The box is as it should be.
    Leave,
}

/// Whether the action chooses from a list that is no `<select>`.
fn is_choice(element: &Element, action: &Action) -> bool {
    let node = &element.node;
    let unfolds = node.is("collapsed") || node.is("expanded");
    match (node.role.as_str(), action) {
        ("select", _) | (_, Action::Check { .. } | Action::Clear { .. }) => false,
        ("combobox" | "listbox", _) | ("textbox", Action::Select { .. }) => true,
        ("textbox", _) => unfolds && node.is("readonly"),
        (_, Action::Select { .. }) => unfolds,
        _ => false,
    }
}

/// Refuses an element of the wrong sort for the action.
fn check_role(element: &Element, action: &Action) -> Result<()> {
    let role = element.node.role.as_str();
    let is_toggle = TOGGLES.contains(&role);
    let problem = match action {
        _ if is_choice(element, action) => return Ok(()),
        Action::Select { .. } if role != "select" => {
            "is not a list: CLICK it, then CLICK the option"
        }
        Action::Check { .. } if !is_toggle => "is not a checkbox, radio button or switch",
        Action::Clear { .. } if role != "textbox" => "is not a text field",
        _ if element.node.field.is_none() && !is_toggle => "is not a field: it can only be clicked",
        _ => return Ok(()),
    };
    Err(element.error(problem))
}

/// `value` may come from the user's data, where a spreadsheet has written it in its own language.
fn toggle_command(element: &Element, value: &str) -> Result<Command> {
    let wanted = match value.trim().to_lowercase().as_str() {
        word if among(word, "true t yes y x ✓ on checked 1 ja wahr oui vrai sí si sim да 是") => {
            true
        }
        word if among(word, "false f no n off unchecked 0 nein falsch non faux não нет 否") => {
            false
        }
        _ => return Err(element.error(ONLY_TOGGLES)),
    };
    if wanted == element.node.is("checked") {
        return Ok(Command::Leave);
    }
    if !wanted && element.node.role == "radio" {
        return Err(element.error("is a radio button: choose another one instead"));
    }
    Ok(Command::Toggle { to: wanted })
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
            entries.push(self.read_entry(element, written, action)?);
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

    fn read_entry<'a>(
        &self,
        element: Element,
        written: &'a str,
        action: &Action,
    ) -> Result<Entry<'a>> {
        if written.len() > MAX_VALUE {
            return Err(error!(InvalidAction, "a value may have up to {} bytes", MAX_VALUE));
        }
        let slots = self.slots_in(written)?;
        let is_choice = is_choice(&element, action);
        let is_alone = self.guard.redactor.tokens(written).any(|token| {
            let around = [&written[..token.range.start], &written[token.range.end..]].concat();
            around.chars().all(|c| " []{}<>".contains(c))
        });
        let whole = if is_alone { slots.first().copied() } else { None };
        if element.node.field.is_none() && !is_choice && !slots.is_empty() && !self.is_flag(whole) {
            return Err(element.error(ONLY_TOGGLES));
        }
        Ok(Entry { element, written, slots, whole, is_choice })
    }

    /// Whether a value may set a checkbox. The view shows the box, so no secret and no part of a value may.
    fn is_flag(&self, whole: Option<Slot>) -> bool {
        whole.is_some_and(|slot| {
            let entry = self.guard.redactor.vault().entry(slot);
            entry.from_user
                && slot.part.is_none()
                && entry.role.is_none()
                && !entry.kind.is_secret()
        })
    }

    async fn check_all(&mut self, entries: &[Entry<'_>]) -> Result<()> {
        let mut releases = Vec::new();
        for Entry { element, slots, .. } in entries {
            let to = Destination { site: &element.site, field: element.facts() };
            releases.extend(slots.iter().map(|&slot| Release { slot, to, place: &element.title }));
        }
        let released = self.release(&releases).await;
        let withheld = &mut self.guard.commits.withheld;
        withheld.retain(|r#ref| entries.iter().all(|entry| entry.element.r#ref != *r#ref));
        if released.is_err() {
            withheld.extend(entries.iter().map(|entry| entry.element.r#ref));
        }
        released?;
        for entry in entries {
            self.checked_command(entry).await?;
            // Choosing a country can bring the states, so what follows a list is checked in its turn.
            if entry.element.node.role == "select" || entry.is_choice {
                break;
            }
        }
        // The page may have moved on while the user was asked.
        self.guard.sight.seen.check_page(self.browser, None).await
    }

    /// What to do to the element as it is now, once the policy allows that.
    async fn checked_command(&mut self, entry: &Entry<'_>) -> Result<Command> {
        let element = &entry.element;
        if element.node.is("disabled") {
            return Err(element.error(READ_ONLY));
        }
        let command = match &element.node.field {
            _ if entry.is_choice => Command::ChooseInList,
            None => toggle_command(element, &self.guard.redactor.restore(entry.written))?,
            Some(field) => self.field_command(entry, field)?,
        };
        match &command {
            Command::Toggle { .. } => self.may_set(element, None).await?,
            Command::Choose { label, .. } => self.may_set(element, Some(label)).await?,
            _ => {}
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
        let intent = if let Some(slot) = entry.whole {
            Intent::of_value(field, slot, redactor)
        } else if let Some(objection) = objection_to_padding(field, entry.written, redactor) {
            return Err(element.error(objection));
        } else {
            Intent::of_text(field, &Zeroizing::new(redactor.restore(entry.written)))
        };
        // A field that takes no keys may still take a date from its calendar.
        if element.node.is("picker") && intent.date.is_none() {
            return Err(
                element.error("takes a whole date from its calendar: give one, as in 2030-12-31")
            );
        } else if element.node.is("readonly") && intent.date.is_none() {
            return Err(element.error(READ_ONLY));
        }
        let sizes: Vec<usize> = element.boxes.iter().map(|short| short.size).collect();
        if let Some(pieces) = intent.split_over(&sizes) {
            return Ok(Command::Spread(pieces));
        }
        if field.max_length.is_some_and(|most| intent.forms[0].encode_utf16().count() > most) {
            return Err(element.error("is too short for that value: try a part of it"));
        }
        Ok(Command::Type(intent))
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
            (Command::Type(intent), Some(field)) => {
                self.type_into(entry, field, intent, moves_on).await
            }
            (Command::Spread(pieces), Some(field)) => self.spread(entry, field, &pieces).await,
            (Command::Choose { index, label }, Some(field)) => {
                self.apply_to(&entry.element, json!({"op": "choose", "index": index})).await?;
                if entry.slots.is_empty() {
                    self.guard
                        .redactor
                        .note_sent(entry.written, Way::Field(field.facts.purpose().kind()));
                }
                self.note_entered(entry.element.r#ref, field, entry.written, &label);
                self.expect(entry, entry.element.r#ref, Wanted::Option(index));
                if moves_on { self.settle_in_between().await } else { Ok(()) }
            }
            (Command::ChooseInList, _) => self.choose_in_list(entry).await,
            (Command::Toggle { to }, _) => {
                self.click(&entry.element, Click::Single).await?;
                self.expect(entry, entry.element.r#ref, Wanted::Checked(to));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Has the view show `written` for as long as the field holds `held`.
    pub(super) fn note_entered(&mut self, r#ref: u32, field: &Field, written: &str, held: &str) {
        let redactor = &mut self.guard.redactor;
        let literal = redactor.tokens(written).all(|token| token.escaped);
        if literal {
            redactor.authorship.note_field(&field.identity(), held.trim());
        }
        let written = redactor.mask_quotation(&written.replace('\n', " ").replace('"', "'"));
        let entered = Entered { written, held: Zeroizing::new(held.into()), literal };
        self.guard.sight.observer.entries.insert(r#ref, entered);
    }
}
