//! Tabs. The guard knows only the one that it was given, and those opened from it.

use serde::Deserialize;

use crate::agent::{Guard, User};
use crate::browser::{Browser, BrowserCall};
use crate::error::{ErrorKind, Result, error};
use crate::mask::{Masked, Origin, Site};
use crate::page::quoted;

#[derive(Default)]
pub(in crate::agent) struct Tabs {
    /// Each tab's number and id. It is empty until there is more than the first.
    open: Vec<(usize, String)>,
    /// The ids of the tabs that were handed over beside the first, until they have numbers.
    given: Vec<String>,
    current: usize,
    last_number: usize,
}

#[derive(Deserialize)]
struct Tab {
    id: String,
    title: String,
    url: String,
    current: bool,
}

impl Tabs {
    pub(in crate::agent) fn with(given: Vec<String>) -> Self {
        Self { given, ..Self::default() }
    }

    fn add(&mut self, id: String) -> usize {
        self.last_number += 1;
        self.open.push((self.last_number, id));
        self.last_number
    }

    fn id(&self, number: usize) -> Result<String> {
        let tab = self.open.iter().find(|tab| tab.0 == number);
        tab.map(|tab| tab.1.clone())
            .ok_or_else(|| error!(InvalidAction, "there is no tab {number}: use LIST_TABS"))
    }
}

impl Guard {
    fn has_room_for_tab(&self) -> bool {
        self.tabs.open.len().max(1) + self.tabs.given.len() < self.abilities.max_tabs
    }

    /// A click from a script may not open a tab: the browser takes that for a pop-up.
    pub(super) fn keeps_links_in_tab(&self) -> bool {
        self.imitates || !self.has_room_for_tab()
    }

    /// The guard's own tabs that are still open, with their numbers.
    async fn own_tabs(&mut self, browser: &mut impl Browser) -> Result<Vec<(usize, Tab)>> {
        let all: Vec<Tab> = serde_json::from_value(browser.call(BrowserCall::Tabs).await?)
            .map_err(|_| error!(Browser, "the browser's list of tabs could not be read"))?;
        if let Some(first) = all.iter().find(|tab| tab.current && self.tabs.open.is_empty()) {
            self.tabs.current = self.tabs.add(first.id.clone());
            for id in std::mem::take(&mut self.tabs.given).into_iter().filter(|id| *id != first.id)
            {
                self.tabs.add(id);
            }
        }
        self.tabs.open.retain(|own| all.iter().any(|tab| tab.id == own.1));
        let number = |tab: Tab| Some((self.tabs.open.iter().find(|own| own.1 == tab.id)?.0, tab));
        let mut own: Vec<_> = all.into_iter().filter_map(number).collect();
        crate::order::sort(&mut own, |tab| (tab.0, 0));
        Ok(own)
    }

    async fn show_tab(&mut self, browser: &mut impl Browser, number: usize) -> Result<()> {
        browser.call(BrowserCall::SwitchTab { id: &self.tabs.id(number)? }).await?;
        self.tabs.current = number;
        Ok(())
    }

    /// Goes to the newest of the other tabs, and forgets the current one.
    async fn leave_tab(&mut self, browser: &mut impl Browser) -> Result<bool> {
        let current = self.tabs.current;
        self.tabs.open.retain(|tab| tab.0 != current);
        while let Some(&(number, _)) = self.tabs.open.last() {
            match self.show_tab(browser, number).await {
                Err(error)
                    if matches!(error.kind(), ErrorKind::Browser | ErrorKind::PageClosed) =>
                {
                    self.tabs.open.pop()
                }
                shown => return shown.map(|()| true),
            };
        }
        Ok(false)
    }

    /// Whether the outcome is that of a pop-up that closed itself, and another tab is now shown.
    pub(in crate::agent) async fn falls_back<T>(
        &mut self,
        browser: &mut impl Browser,
        outcome: &Result<T>,
    ) -> Result<bool> {
        let is_closed = outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::PageClosed);
        Ok(is_closed && self.tabs.current > 1 && self.leave_tab(browser).await?)
    }

    /// Opens `address` in the current tab, or just waits for it to load.
    async fn load(&mut self, browser: &mut impl Browser, address: Option<&str>) -> Result<()> {
        browser.call(BrowserCall::Begin).await?;
        let followed = match address {
            Some(address) => self.follow(browser, address).await,
            None => Ok(()),
        };
        browser.call(BrowserCall::Settle).await?;
        followed
    }

    /// Keeps a tab that the page opened if there is room, and otherwise brings its page into this one.
    pub(super) async fn meet_new_tabs(
        &mut self,
        browser: &mut impl Browser,
        address: &str,
        mut ids: Vec<String>,
    ) -> Result<Masked> {
        let is_allowed = self.web_address(address).is_ok() || matches!(address, "" | "about:blank");
        let kept = ids.pop_if(|_| is_allowed && self.has_room_for_tab());
        for id in &ids {
            browser.call(BrowserCall::CloseTab { id }).await?;
        }
        let loaded = match kept {
            Some(id) => {
                self.own_tabs(browser).await?;
                let number = self.tabs.add(id);
                self.show_tab(browser, number).await?;
                let told =
                    Masked::own(format_args!("; it opened tab {number}, which is now shown"));
                self.load(browser, None).await.map(|()| told)
            }
            None => {
                let told = Masked::fixed("; it opened a new tab, whose page is now in this one");
                self.load(browser, Some(address)).await.map(|()| told)
            }
        };
        match loaded {
            Err(error) if !error.is_fatal() => {
                Ok(Masked::fixed("; it opened a new tab, which was closed"))
            }
            loaded => loaded,
        }
    }

    pub(super) async fn open_tab(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        written: &str,
    ) -> Result<Masked> {
        self.own_tabs(browser).await?;
        if !self.has_room_for_tab() {
            return Err(error!(
                Refused,
                "at most {} tabs may be open: close one first", self.abilities.max_tabs
            ));
        }
        let address = self.release_address(user, written).await?;
        let id = browser.call(BrowserCall::OpenTab).await?;
        let number = self.tabs.add(id.as_str().unwrap_or_default().into());
        self.show_tab(browser, number).await?;
        if let Err(error) = self.load(browser, Some(&address)).await {
            self.close_tab(browser, number).await?;
            return Err(error);
        }
        Ok(Masked::own(format_args!("opened tab {number}, which is now shown")))
    }

    pub(super) async fn list_tabs(&mut self, browser: &mut impl Browser) -> Result<Masked> {
        let mut list = Masked::fixed("the tabs:");
        for (number, tab) in self.own_tabs(browser).await? {
            let site = Site::of(&tab.url);
            list.harmless(format_args!("\n{number}{}:", if tab.current { " (shown)" } else { "" }));
            let origin = site.as_ref().map_or(Origin::Elsewhere, Origin::Page);
            // A page without a title goes by its address.
            let is_address = tab.title.contains(['/', '#', '?']) && !tab.title.contains(' ')
                || tab.url.contains(&tab.title);
            let title = self.redactor.mask_from(if is_address { "" } else { &tab.title }, origin);
            let url = self.observer.as_written(&tab.url).cloned();
            let url = url.unwrap_or_else(|| self.redactor.mask_from(&tab.url, origin));
            [title, url]
                .iter()
                .for_each(|text| _ = list.say(" ").push(&quoted(&text.shortened(200))));
        }
        Ok(list)
    }

    pub(super) async fn switch_tab(
        &mut self,
        browser: &mut impl Browser,
        number: usize,
    ) -> Result<Masked> {
        self.own_tabs(browser).await?;
        self.show_tab(browser, number).await?;
        Ok(Masked::own(format_args!("tab {number} is now shown")))
    }

    pub(super) async fn close_tab(
        &mut self,
        browser: &mut impl Browser,
        number: usize,
    ) -> Result<Masked> {
        self.own_tabs(browser).await?;
        let id = self.tabs.id(number)?;
        if number == 1 || self.tabs.open.len() == 1 {
            return Err(error!(Refused, "the user's own tab, and the last one, stay open"));
        } else if number == self.tabs.current {
            self.leave_tab(browser).await?;
        }
        browser.call(BrowserCall::CloseTab { id: &id }).await?;
        self.tabs.open.retain(|tab| tab.0 != number);
        Ok(Masked::own(format_args!("closed tab {number}; tab {} is shown", self.tabs.current)))
    }
}
