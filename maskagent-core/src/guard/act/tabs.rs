//! The actions for tabs, and tabs that the page opens.

use super::Actor;
use crate::browser::{Browser, BrowserCall, Tab, Typed};
use crate::error::{Result, error};
use crate::guard::User;
use crate::mask::{Masked, Origin, Site, masked};
use crate::page::quoted;

impl<B: Browser, U: User> Actor<'_, B, U> {
    fn has_room_for_tab(&self) -> bool {
        self.guard.tabs.count() < self.guard.abilities.max_tabs
    }

    /// An imitated click may not open a tab: the browser takes that for a pop-up.
    pub(super) fn keeps_links_in_tab(&self) -> bool {
        self.guard.abilities.imitates_input || !self.has_room_for_tab()
    }

    /// Opens `address` in the current tab, or just waits for the tab to load.
    async fn load(&mut self, address: Option<&str>) -> Result<()> {
        self.browser.perform(BrowserCall::Begin).await?;
        let followed = match address {
            Some(address) => self.follow(address).await,
            None => Ok(()),
        };
        self.browser.wait_until_settled().await?;
        followed
    }

    /// Keeps a tab that the page opened if there is room, and otherwise brings its page into this one.
    pub(super) async fn meet_new_tabs(
        &mut self,
        address: &str,
        mut ids: Vec<String>,
    ) -> Result<Masked> {
        let is_allowed = self.web_address(address).is_ok() || matches!(address, "" | "about:blank");
        let kept = if is_allowed && self.has_room_for_tab() { ids.pop() } else { None };
        for id in &ids {
            self.browser.perform(BrowserCall::CloseTab { id }).await?;
        }
        let (loaded, result) = if let Some(id) = kept {
            self.guard.tabs.refresh(self.browser).await?;
            let number = self.guard.tabs.add(id);
            self.guard.tabs.show(self.browser, number).await?;
            (self.load(None).await, masked!("it opened tab {}, which is now shown", number))
        } else {
            (
                self.load(Some(address)).await,
                Masked::fixed("it opened a new tab, whose page is now in this one"),
            )
        };
        match loaded {
            Ok(()) => Ok(result),
            Err(error) if error.is_fatal() => Err(error),
            Err(_) => Ok(Masked::fixed("it opened a new tab, which was closed")),
        }
    }

    pub(super) async fn open_tab(&mut self, written: &str) -> Result<Masked> {
        self.guard.tabs.refresh(self.browser).await?;
        if !self.has_room_for_tab() {
            return Err(error!(
                Refused,
                "at most {} tabs may be open: close one first", self.guard.abilities.max_tabs
            ));
        }
        let address = self.release_address(written).await?;
        let number = self.guard.tabs.add(self.browser.reply_to(BrowserCall::OpenTab).await?);
        self.guard.tabs.show(self.browser, number).await?;
        if let Err(error) = self.load(Some(&address)).await {
            self.guard.tabs.close(self.browser, number).await?;
            return Err(error);
        }
        self.guard.sight.move_on(self.browser).await?;
        Ok(masked!("opened tab {}, which is now shown", number))
    }

    pub(super) async fn list_tabs(&mut self) -> Result<Masked> {
        let mut list = Masked::fixed("the tabs:");
        for (number, tab) in self.guard.tabs.refresh(self.browser).await? {
            let state = if tab.current { " (shown)" } else { "" };
            list.push(&masked!("\n{}{}: {}", number, state, self.describe_tab(&tab)));
        }
        Ok(list)
    }

    /// Its title and its address.
    fn describe_tab(&mut self, tab: &Tab) -> Masked {
        let (redactor, site) = (&mut self.guard.redactor, Site::of(&tab.url));
        let origin = site.as_ref().map_or(Origin::Elsewhere, Origin::Page);
        // A page without a title goes by its address.
        let is_address = (tab.title.contains(['/', '#', '?']) && !tab.title.contains(' '))
            || tab.url.contains(&tab.title);
        let title = redactor.mask_from(if is_address { "" } else { &tab.title }, origin);
        let url = self.guard.sight.observer.as_written(&tab.url).cloned();
        let url = url.unwrap_or_else(|| redactor.mask_from(&tab.url, origin));
        masked!("{} {}", quoted(&title.shortened(200)), quoted(&url.shortened(200)))
    }

    pub(super) async fn switch_tab(&mut self, number: usize) -> Result<Masked> {
        self.guard.tabs.refresh(self.browser).await?;
        self.guard.tabs.show(self.browser, number).await?;
        self.guard.sight.move_on(self.browser).await?;
        Ok(masked!("tab {} is now shown", number))
    }

    pub(super) async fn close_tab(&mut self, number: usize) -> Result<Masked> {
        self.guard.tabs.close(self.browser, number).await?;
        self.guard.sight.move_on(self.browser).await?;
        Ok(masked!("closed tab {}; tab {} is shown", number, self.guard.tabs.current))
    }
}
