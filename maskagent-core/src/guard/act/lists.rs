//! SELECT in a list that is no `<select>`. It is opened, searched and clicked as a person would.

use serde::Deserialize;
use serde_json::json;
use zeroize::Zeroizing;

use super::Actor;
use super::enter::Entry;
use super::locate::Element;
use super::pointer::Click;
use crate::action::option_for;
use crate::browser::Browser;
use crate::error::{ErrorKind, Result};
use crate::guard::User;
use crate::mask::{Choice, Field, Origin, Way, masked};
use crate::text::fold;

/// A list may fetch its options, and wait for the typing to end before it does.
const MAX_PAUSES: usize = 8;
const PAUSE_SECONDS: f64 = 0.2;

/// `page-script/src/lists.ts` documents each field.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct List {
    shown: Vec<String>,
    options: Vec<ListOption>,
    is_open: bool,
    can_search: bool,
    next_ref: u32,
}

#[derive(Clone, Deserialize)]
struct ListOption {
    r#ref: u32,
    label: String,
    pieces: Vec<String>,
    selected: bool,
    disabled: bool,
}

impl List {
    /// The text by which the closed list shows this option as chosen. If what it shows `has_changed`,
    /// that may also be a shorter or longer form of the option's.
    fn text_for(&self, option: &ListOption, has_changed: bool) -> Option<&String> {
        let names: Vec<String> =
            option.pieces.iter().chain([&option.label]).map(|name| fold(name)).collect();
        let label = fold(&option.label);
        let mut texts = self.shown.iter().filter(|text| !fold(text).is_empty());
        let overlaps = |text: &&String| {
            has_changed && (label.contains(&fold(text)) || fold(text).contains(&label))
        };
        texts.clone().find(|text| names.contains(&fold(text))).or_else(|| texts.find(overlaps))
    }

    fn has_selected(&self, option: &ListOption) -> bool {
        self.options.iter().any(|other| other.selected && fold(&other.label) == fold(&option.label))
    }

    /// Each text that names one option: its label, and each piece of it that no other has.
    fn names(&self) -> Vec<(&ListOption, &String)> {
        let pieces = || {
            self.options
                .iter()
                .flat_map(|option| option.pieces.iter().map(move |piece| (option, piece)))
        };
        let mut counts = foldhash::HashMap::<&String, usize>::default();
        pieces().for_each(|(_, piece)| *counts.entry(piece).or_default() += 1);
        let labels = self.options.iter().map(|option| (option, &option.label));
        labels.chain(pieces().filter(|(_, piece)| counts[piece] == 1)).collect()
    }
}

fn as_field(element: &Element) -> Field {
    Field { facts: element.facts().cloned().unwrap_or_default(), ..Field::default() }
}

impl<B: Browser, U: User> Actor<'_, B, U> {
    async fn list(&mut self, element: &Element, was_clicked: bool) -> Result<List> {
        let request = json!({"op": "list", "clicked": was_clicked, "nextRef": self.guard.sight.observer.next_ref});
        let list: List = self.ask_about(element.at(), request).await?;
        self.guard.sight.observer.skip_refs_before(list.next_ref);
        Ok(list)
    }

    async fn click_and_list(&mut self, element: &Element) -> Result<List> {
        self.click(element, Click::Single).await?;
        self.settle_in_between().await?;
        self.list(element, true).await
    }

    fn option_in(&mut self, list: &List, entry: &Entry) -> Option<ListOption> {
        let names = list.names();
        let choices = names.iter().map(|(option, name)| Choice {
            label: name.to_string(),
            disabled: option.disabled,
            ..Choice::default()
        });
        let field = Field { options: Some(choices.collect()), ..as_field(&entry.element) };
        let origin = Origin::Page(&entry.element.site);
        let index =
            option_for(&field, entry.written, entry.whole, &mut self.guard.redactor, origin)?;
        Some(names[index].0.clone())
    }

    /// Types the value into the list's search field, and takes it out again if that finds nothing.
    async fn search_list(&mut self, entry: &Entry<'_>) -> Result<Option<ListOption>> {
        let element = &entry.element;
        let text = Zeroizing::new(self.guard.redactor.restore(entry.written));
        self.has_typed_value |= !entry.slots.is_empty();
        self.apply_to(element, json!({"op": "searchList", "text": *text, "way": "whole"})).await?;
        for _ in 0..MAX_PAUSES {
            self.settle_in_between().await?;
            let list = self.list(element, true).await?;
            if let Some(option) = self.option_in(&list, entry) {
                return Ok(Some(option));
            }
            self.pause(PAUSE_SECONDS).await?;
        }
        self.apply_to(element, json!({"op": "searchList", "text": "", "way": "keys"})).await?;
        Ok(None)
    }

    pub(super) async fn choose_in_list(&mut self, entry: &Entry<'_>) -> Result<()> {
        let (element, field) = (&entry.element, as_field(&entry.element));
        let before = self.list(element, false).await?;
        let opened = if before.is_open { None } else { Some(self.click_and_list(element).await?) };
        let list = opened.as_ref().unwrap_or(&before);
        let mut option = self.option_in(list, entry);
        // A mixed text is no search for a hidden value, and its length could measure one.
        let may_search = list.can_search && (entry.slots.is_empty() || entry.whole.is_some());
        if entry.slots.is_empty() || (option.is_none() && may_search) {
            self.guard.redactor.note_sent(entry.written, Way::Field(field.facts.purpose().kind()));
        }
        if option.is_none() && may_search {
            option = self.search_list(entry).await?;
        }
        let Some(option) = option else {
            let problem = if list.is_open {
                "has no such option: look at its list"
            } else {
                "showed no such option, and no list"
            };
            return Err(element.error(problem));
        };
        let looks_chosen = option.selected
            && (before.shown.is_empty() && opened.is_none()
                || before.text_for(&option, false).is_some());
        if !looks_chosen {
            self.click_option(element, &option).await?;
        } else if opened.is_some() {
            self.choose_again(entry, &option).await?;
        }
        let shown = match self.check_choice(element, &before, &option).await {
            // The choice has led to another page, or closed the dialog that the list was in.
            Err(error)
                if matches!(error.kind(), ErrorKind::MissingElement | ErrorKind::Browser) =>
            {
                return Ok(());
            }
            shown => shown?,
        };
        self.note_entered(element.r#ref, &field, entry.written, &shown);
        Ok(())
    }

    async fn click_option(&mut self, list: &Element, option: &ListOption) -> Result<()> {
        let mut target = self.inspect((list.frame, option.r#ref)).await?;
        target.title = masked!("an option of {}", list.title);
        self.click(&target, Click::Single).await?;
        self.settle_in_between().await
    }

    /// A list may show its first option without having chosen it, so that one is clicked too. In a
    /// list that takes several options the click takes it out, and another puts it back.
    async fn choose_again(&mut self, entry: &Entry<'_>, option: &ListOption) -> Result<()> {
        let element = &entry.element;
        self.click_option(element, option).await?;
        if self.inspect_again(element.at()).await?.is_none() {
            return Ok(());
        }
        let mut list = self.list(element, true).await?;
        if list.text_for(option, false).is_some() {
            return Ok(());
        }
        if !list.is_open {
            self.list(element, false).await?;
            list = self.click_and_list(element).await?;
        }
        match self.option_in(&list, entry) {
            Some(option) if !option.selected => self.click_option(element, &option).await,
            _ => Ok(()),
        }
    }

    async fn close_list(&mut self, element: &Element) -> Result<()> {
        match self.click_and_list(element).await {
            Err(error) if error.is_fatal() => Err(error),
            // A list that covers its own button stays open, which the view shows.
            _ => Ok(()),
        }
    }

    /// Returns the text by which the list shows the option as chosen.
    async fn check_choice(
        &mut self,
        element: &Element,
        before: &List,
        option: &ListOption,
    ) -> Result<String> {
        let after = self.list(element, true).await?;
        let shown = after.text_for(option, after.shown != before.shown);
        // While the list is open, its text may be what was typed to search it.
        let is_only_typed = after.is_open && element.node.field.is_some();
        if (shown.is_some() && !is_only_typed) || after.has_selected(option) {
            return Ok(shown.unwrap_or(&option.label).clone());
        }
        if self.inspect_again(element.at()).await?.is_none() {
            return Ok(option.label.clone());
        }
        // A menu for sorting or filtering shows its choice only while it is open.
        if !after.is_open {
            self.list(element, false).await?;
            let is_selected = self.click_and_list(element).await?.has_selected(option);
            self.close_list(element).await?;
            if is_selected {
                return Ok(option.label.clone());
            }
        }
        Err(element
            .error("had that option clicked, but does not show it as chosen: look at the page"))
    }
}
