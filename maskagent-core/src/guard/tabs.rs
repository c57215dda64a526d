//! The tabs that a guard knows: the one that it was given, and those opened from it.

use crate::browser::{Browser, BrowserCall, Tab, Typed};
use crate::error::{ErrorKind, Result, error};

#[derive(Default)]
pub(super) struct Tabs {
    /// Each tab's number and the browser's id for it. It is empty until there is more than the first.
    open: Vec<(usize, String)>,
    /// The ids of the tabs that were handed over beside the first, until they have numbers.
    given: Vec<String>,
    /// The number of the tab that is shown.
    pub current: usize,
    last_number: usize,
}

impl Tabs {
    pub(super) fn with(given: Vec<String>) -> Self {
        Self { given, ..Self::default() }
    }

    pub(super) fn count(&self) -> usize {
        self.open.len().max(1) + self.given.len()
    }

    /// Returns the tab's number.
    pub(super) fn add(&mut self, id: String) -> usize {
        self.last_number += 1;
        self.open.push((self.last_number, id));
        self.last_number
    }

    fn id_of(&self, wanted: usize) -> Result<String> {
        let tab = self.open.iter().find(|(number, _)| *number == wanted);
        tab.map(|(_, id)| id.clone())
            .ok_or_else(|| error!(InvalidAction, "there is no tab {}: use LIST_TABS", wanted))
    }

    /// Forgets the tabs that have closed, and returns the others with their numbers.
    pub(super) async fn refresh(
        &mut self,
        browser: &mut impl Browser,
    ) -> Result<Vec<(usize, Tab)>> {
        let mut all: Vec<Tab> = browser.reply_to(BrowserCall::Tabs).await?;
        if self.open.is_empty()
            && let Some(first) = all.iter().find(|tab| tab.current)
        {
            self.current = self.add(first.id.clone());
            for id in std::mem::take(&mut self.given).into_iter().filter(|id| *id != first.id) {
                self.add(id);
            }
        }
        let mut known = Vec::new();
        self.open.retain(|(number, id)| {
            let index = all.iter().position(|tab| tab.id == *id);
            known.extend(index.map(|index| (*number, all.swap_remove(index))));
            index.is_some()
        });
        Ok(known)
    }

    pub(super) async fn show(&mut self, browser: &mut impl Browser, number: usize) -> Result<()> {
        browser.perform(BrowserCall::SwitchTab { id: &self.id_of(number)? }).await?;
        self.current = number;
        Ok(())
    }

    pub(super) async fn close(&mut self, browser: &mut impl Browser, closing: usize) -> Result<()> {
        self.refresh(browser).await?;
        let id = self.id_of(closing)?;
        if closing == 1 || self.open.len() == 1 {
            return Err(error!(Refused, "the user's own tab, and the last one, stay open"));
        }
        if closing == self.current {
            self.leave(browser).await?;
        }
        browser.perform(BrowserCall::CloseTab { id: &id }).await?;
        self.open.retain(|(number, _)| *number != closing);
        Ok(())
    }

    /// Forgets the current tab, and goes to the newest of the others. Returns whether there was one.
    async fn leave(&mut self, browser: &mut impl Browser) -> Result<bool> {
        let current = self.current;
        self.open.retain(|(number, _)| *number != current);
        while let Some(&(number, _)) = self.open.last() {
            match self.show(browser, number).await {
                Ok(()) => return Ok(true),
                Err(error)
                    if matches!(error.kind(), ErrorKind::Browser | ErrorKind::PageClosed) =>
                {
                    self.open.pop()
                }
                Err(error) => return Err(error),
            };
        }
        Ok(false)
    }

    /// If `result` is that of a pop-up that closed itself, shows another tab. Returns whether it did.
    pub(super) async fn fall_back<T>(
        &mut self,
        browser: &mut impl Browser,
        result: &Result<T>,
    ) -> Result<bool> {
        let is_closed = result.as_ref().is_err_and(|error| error.kind() == ErrorKind::PageClosed);
        Ok(is_closed && self.current > 1 && self.leave(browser).await?)
    }
}
