//! TYPE, SELECT, FILL, CLEAR and CHECK: where a placeholder becomes a real value in a page.

use serde::Deserialize;
use serde_json::json;
use zeroize::Zeroizing;

use super::locate::Element;
use crate::action::{
    Action, Destination, FieldValue, choose_option, format_for, objection_to_padding,
};
use crate::agent::{Guard, User};
use crate::browser::{Browser, BrowserCall};
use crate::detect::Purpose;
use crate::error::{Error, Result, error};
use crate::kind::Part;
use crate::mask::placeholder::Token;
use crate::mask::{Masked, Origin, Slot, Way};
use crate::page::{Choice, Entered, Field, mask_options};
use crate::text::{among, fold};

const MAX_FIELDS: usize = 100;
const MAX_VALUE: usize = 100_000;

/// A value that has passed the release rule, and the element that it is for.
struct Checked<'a> {
    element: Element,
    written: &'a str,
    real: Zeroizing<String>,
    /// The placeholders in it.
    slots: Vec<Slot>,
    /// It is one placeholder and nothing else, so it can be formatted to suit the field.
    whole: Option<Slot>,
}

#[derive(Deserialize)]
struct Typed {
    value: Option<String>,
    #[serde(default)]
    given: String,
}

impl Guard {
    /// Checks every field first, so that a refused action changes nothing.
    pub(super) async fn enter_all(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        fields: &[FieldValue],
        action: &Action,
    ) -> Result<Masked> {
        if !(1..=MAX_FIELDS).contains(&fields.len()) {
            return Err(error!(InvalidAction, "FILL takes 1 to {MAX_FIELDS} fields"));
        }
        let mut all: Vec<Checked> = Vec::new();
        let mut after_list = false;
        for field in fields {
            let element = self.locate(browser, &field.target).await?;
            let is_list = element.node.role == "select";
            if matches!(action, Action::Select { .. }) && !is_list {
                return Err(element.error(" is not a select: CLICK it, then CLICK the option"));
            }
            if matches!(action, Action::Check { .. }) && !element.is_toggle() {
                return Err(element.error(" is not a checkbox, radio button or switch"));
            } else if matches!(action, Action::Clear { .. }) && element.node.role != "textbox" {
                return Err(element.error(" is not a text field"));
            }
            let checked = self.check(user, element, &field.value).await?;
            // Choosing a country can bring the states, so what follows a list is checked in its turn.
            if !after_list {
                let command = self.command(&checked)?;
                self.may_carry_out(browser, user, &checked.element, &command).await?;
            }
            after_list |= is_list;
            all.push(checked);
        }

        // The user may have been asked meanwhile.
        self.check_sighting(browser, None).await?;
        let mut outcome =
            Masked::fixed(if matches!(action, Action::Clear { .. }) { "cleared" } else { "set" });
        let leave = matches!(action, Action::Fill { .. });
        for (index, mut checked) in all.into_iter().enumerate() {
            if let Err(error) = self.enter(browser, user, &mut checked, index > 0, leave).await {
                if index == 0 || error.is_fatal() {
                    return Err(error);
                }
                let error = self.cleaned(error);
                outcome.say(", but no more: ").push(error.masked().unwrap_or(&Masked::default()));
                return Err(Error::from_masked(error.kind(), &outcome));
            }
            outcome.say(if index == 0 { " " } else { ", " }).push(&checked.element.title);
        }
        Ok(outcome)
    }

    /// Resolves the placeholders of a value, and applies the release rule to each.
    async fn check<'a>(
        &mut self,
        user: &mut impl User,
        element: Element,
        written: &'a str,
    ) -> Result<Checked<'a>> {
        if written.len() > MAX_VALUE {
            return Err(error!(InvalidAction, "a value may have up to {MAX_VALUE} bytes"));
        }
        let slots = self.slots_in(written)?;
        let is_alone = |token: Token| {
            let around = [&written[..token.range.start], &written[token.range.end..]].concat();
            around.chars().all(|c| " []{}<>".contains(c))
        };
        let whole = slots.first().copied().filter(|_| self.redactor.tokens(written).any(is_alone));
        let real = match &element.node.field {
            None if !element.is_toggle() => {
                return Err(element.error(" is not a field: it can only be clicked"));
            }
            None if !slots.is_empty() => return Err(element.error(" takes \"true\" or \"false\"")),
            None => Zeroizing::default(),
            Some(field) => {
                let to = Destination { site: &element.site, field: Some(&field.facts) };
                self.release_text(user, written, &to, &element.title).await?
            }
        };
        let real = whole.and_then(|slot| self.redactor.vault().value(slot)).unwrap_or(real);
        Ok(Checked { element, written, real, slots, whole })
    }

    /// What to do to the element as it is now.
    fn command(&mut self, checked: &Checked) -> Result<Command> {
        let element = &checked.element;
        if element.node.is("disabled") || element.node.is("readonly") {
            return Err(element.error(" is disabled or read-only"));
        }
        let Some(field) = &element.node.field else {
            let wanted = match checked.written.trim() {
                word if among(word, "true yes on checked 1") => true,
                word if among(word, "false no off unchecked 0") => false,
                _ => return Err(element.error(" takes \"true\" or \"false\"")),
            };
            if !wanted && element.node.role == "radio" && element.node.is("checked") {
                return Err(element.error(" is a radio button: choose another one instead"));
            }
            return Ok(Command::Toggle(wanted != element.node.is("checked")));
        };
        if let Some(options) = &field.options {
            let index = self.option_for(checked, field, options);
            let index = index.ok_or_else(|| element.error(" has no such option"))?;
            return Ok(Command::Choose(index, options[index].label.clone()));
        }
        let text = match checked.whole {
            Some(slot) => format_for(field, slot, &checked.real, &self.redactor),
            None => checked.real.clone(),
        };
        if checked.whole.is_none()
            && let Some(objection) = objection_to_padding(field, checked.written, &self.redactor)
        {
            return Err(element.error(objection));
        }
        // A box of one character may be the first of several.
        if field.max_length.is_some_and(|most| most > 1 && text.encode_utf16().count() > most) {
            return Err(element.error(" is too short for that value: try a part of it"));
        }
        Ok(Command::Type(text))
    }

    fn option_for(
        &mut self,
        checked: &Checked,
        field: &Field,
        options: &[Choice],
    ) -> Option<usize> {
        let purpose = field.facts.purpose();
        let asked = match purpose {
            Purpose::Personal(_, part) => part,
            Purpose::DatePart(part) => Some(part),
            _ => None,
        };
        let pick = |texts: &[[&str; 2]], wanted: &str, part: Option<Part>| {
            let enabled: Vec<_> = options
                .iter()
                .zip(texts)
                .map(|(o, &texts)| (!o.disabled).then_some(texts))
                .collect();
            choose_option(&enabled, wanted, part)
        };
        // The model's own words are matched against the masked options only. Otherwise it could
        // test guesses against what is hidden.
        let origin = Origin::Page(&checked.element.site);
        let labels = mask_options(
            options.iter().map(|o| o.label.as_str()),
            &purpose,
            &mut self.redactor,
            origin,
        );
        let values: Vec<String> = options
            .iter()
            .zip(&labels)
            .map(|(option, label)| {
                if **label == option.label {
                    self.redactor.redact_unless_echo(&option.value)
                } else {
                    String::new()
                }
            })
            .collect();
        let masked: Vec<_> =
            labels.iter().zip(&values).map(|(label, value)| [label.as_str(), value]).collect();
        let Some(slot) = checked.whole else { return pick(&masked, checked.written, asked) };

        let vault = self.redactor.vault();
        let real: Vec<_> =
            options.iter().map(|option| [option.label.as_str(), &option.value]).collect();
        let part = slot.part.or(vault.entry(slot).role);
        // A whole date given to the list of months means its month.
        let narrowed =
            vault.value(Slot { part: asked, spelling: 1, ..slot }).filter(|_| part.is_none());
        labels
            .iter()
            .position(|label| **label == *checked.written)
            .or_else(|| pick(&real, narrowed.as_ref().unwrap_or(&checked.real), part.or(asked)))
    }

    async fn enter(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        checked: &mut Checked<'_>,
        look_again: bool,
        leave: bool,
    ) -> Result<()> {
        let at = checked.element.at();
        if look_again {
            checked.element = self.inspect(browser, at.0, at.1).await?;
        }
        let command = self.command(checked)?;
        self.may_carry_out(browser, user, &checked.element, &command).await?;
        let field = checked.element.node.field.as_deref();
        let purpose = field.map_or(Purpose::Unclear, |field| field.facts.purpose());
        let held = match command {
            Command::Toggle(false) => return Ok(()),
            Command::Toggle(true) => return self.click(browser, user, &checked.element).await,
            Command::Choose(index, label) => {
                self.ask_about::<bool>(browser, at, json!({"op": "choose", "index": index}))
                    .await?;
                if leave {
                    browser.call(BrowserCall::Settle).await?;
                    browser.call(BrowserCall::Begin).await?;
                }
                if checked.slots.is_empty() {
                    self.redactor.note_sent(checked.written, Way::Field(purpose.kind()));
                }
                label
            }
            Command::Type(text) => {
                if let Some(kind) = purpose.kind().filter(|_| checked.slots.is_empty()) {
                    self.redactor.note_literal(kind, checked.written);
                }
                self.redactor.note_sent(checked.written, Way::Field(purpose.kind()));
                let request = json!({"op": "type", "text": *text, "leave": leave});
                let typed: Typed = self.ask_about(browser, at, request).await?;
                let held = typed.value.ok_or_else(|| {
                    checked.element.error(" takes no text now: something else has the focus")
                })?;
                if held.is_empty() && !text.trim().is_empty() {
                    return Err(checked.element.error(" did not accept that value"));
                }
                if fold(&held) != fold(&typed.given) {
                    self.observer.entries.remove(&at.1);
                    self.note_altered(checked, &typed.given, &held);
                    return Ok(());
                }
                held
            }
        };
        self.note_entered(checked, checked.written, held);
        Ok(())
    }

    async fn may_carry_out(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        element: &Element,
        command: &Command,
    ) -> Result<()> {
        match command {
            Command::Toggle(true) => self.may_set(browser, user, element, None).await,
            Command::Choose(_, label) => self.may_set(browser, user, element, Some(label)).await,
            Command::Toggle(false) | Command::Type(_) => Ok(()),
        }
    }

    /// Has the view show `written` for as long as the field holds `held`.
    fn note_entered(&mut self, checked: &Checked, written: &str, held: String) {
        let literal = checked.slots.is_empty();
        if let Some(field) = checked.element.node.field.as_ref().filter(|_| literal) {
            self.redactor.authorship.note_field(&field.identity(), held.trim());
        }
        let written = Masked::own(written.replace('\n', " ").replace('"', "'"));
        let entered = Entered { written, held: Zeroizing::new(held), literal };
        self.observer.entries.insert(checked.element.r#ref, entered);
    }

    /// Deals with a field that holds something other than what was typed into it. If the page has
    /// only dropped characters, the rest is still the model's text, or a piece of a hidden value.
    /// Anything else is the page's own value, and is masked as such.
    fn note_altered(&mut self, checked: &Checked, given: &str, held: &str) {
        let Some(field) = checked.element.node.field.as_deref() else { return };
        let (given, kept) = (fold(given), fold(held));
        let mut remaining = given.chars();
        let is_remnant = kept.chars().all(|letter| remaining.any(|other| other == letter));
        if !is_remnant || held == field.value {
            return;
        }
        if checked.slots.is_empty() {
            self.redactor.note_sent(held, Way::Field(field.facts.purpose().kind()));
            self.note_entered(checked, held, held.into());
        } else if !field.is_password(&field.facts.purpose()) {
            self.note_entered(checked, &format!("(a part of) {}", checked.written), held.into());
        }
    }
}

enum Command {
    Type(Zeroizing<String>),
    /// The option's index and label.
    Choose(usize, String),
    /// Whether the box needs a click.
    Toggle(bool),
}

impl Element {
    fn is_toggle(&self) -> bool {
        crate::page::TOGGLES.contains(&self.node.role.as_str())
    }
}
