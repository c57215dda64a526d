//! The tabs that a guard knows: the one that it was given, and those opened from it.

use serde::{Deserialize, Serialize};

use crate::action::Action;
use crate::browser::{Browser, BrowserCall, Tab, Typed};
use crate::error::{ErrorKind, Result, error};

/// The number of the user's own tab.
const OWN: usize = 1;

/// How the tabs were numbered when a task began. In a recording of the task, the tab that it began
/// in is 1, and those that it opened follow.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct TabNumbering {
    current: usize,
    last: usize,
}

impl TabNumbering {
    /// A tab that the task neither began in nor opened gets 0, which no replay has.
    pub(crate) fn to_recorded(self, action: &mut Action) {
        if let Action::SwitchTab { tab } | Action::CloseTab { tab } = action {
            *tab = match *tab {
                number if number == self.current => 1,
                number if number > self.last => number - self.last + 1,
                _ => 0,
            };
        }
    }

    pub(crate) fn to_actual(self, action: &mut Action) -> Result<()> {
        if let Action::SwitchTab { tab } | Action::CloseTab { tab } = action {
            *tab = match *tab {
                0 => {
                    return Err(error!(
                        InvalidAction,
                        "it uses a tab that the recorded task did not open"
                    ));
                }
                1 => self.current,
                number => self.last.saturating_add(number - 1),
            };
        }
        Ok(())
    }
}

#[derive(Default)]
pub(crate) struct Tabs {
    /// Each tab's number and the browser's id for it. It is empty until there is more than the first.
    open: Vec<(usize, String)>,
    /// The ids of the tabs that were handed over beside the first, until they have numbers.
    given: Vec<String>,
    /// The numbers that tabs had in a saved chat, until they have them again.
    saved: Vec<(usize, String)>,
    /// The number of the tab that is shown.
    pub current: usize,
    last_number: usize,
}

impl Tabs {
    pub(super) fn with(given: Vec<String>) -> Self {
        Self { given, ..Self::default() }
    }

    /// The tabs' numbers and the last one that was given out, for a saved chat.
    pub(super) fn save(&self) -> (Vec<(usize, String)>, usize) {
        ([&self.saved[..], &self.open[..]].concat(), self.last_number)
    }

    pub(super) fn resume(&mut self, (saved, last_number): (Vec<(usize, String)>, usize)) {
        (self.saved, self.last_number) = (saved, last_number);
    }

    pub(crate) async fn numbering(&mut self, browser: &mut impl Browser) -> Result<TabNumbering> {
        if self.open.is_empty() && !self.given.is_empty() {
            self.refresh(browser).await?;
        }
        Ok(TabNumbering { current: self.current.max(OWN), last: self.last_number.max(OWN) })
    }

    /// Numbers the tabs that were handed over. Those of a saved chat keep their numbers. If the chat
    /// goes on in a tab that the agent opened, the user's own is still the one that it was.
    fn number_first(&mut self, shown: &str) {
        let (given, mut saved) = (std::mem::take(&mut self.given), std::mem::take(&mut self.saved));
        saved.retain(|(number, id)| *number == OWN || given.contains(id));
        if saved.iter().all(|(_, id)| id != shown) {
            saved.retain(|(number, _)| *number != OWN);
            saved.insert(0, (OWN, shown.into()));
        }
        self.open = saved;
        self.last_number = self.last_number.max(OWN);
        for id in given {
            if self.number_of(&id).is_none() {
                self.add(id);
            }
        }
        self.current = self.number_of(shown).unwrap_or(OWN);
    }

    fn number_of(&self, wanted: &str) -> Option<usize> {
        self.open.iter().find(|(_, id)| id == wanted).map(|(number, _)| *number)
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
            self.given.retain(|id| all.iter().any(|tab| tab.id == *id));
            self.number_first(&first.id);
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
        if closing == OWN || self.open.len() == 1 {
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
        if !(is_closed && self.current > OWN && self.leave(browser).await?) {
            return Ok(false);
        }
        // A pop-up's last act is often a message to its opener, which may still be reacting to it.
        browser.perform(BrowserCall::Begin).await?;
        browser.wait_until_settled().await?;
        Ok(true)
    }
}
