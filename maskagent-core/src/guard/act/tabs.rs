//! The actions for tabs, and tabs that the page opens.

use super::Actor;
use crate::browser::{Browser, BrowserCall, Notice, Tab, Typed};
use crate::error::{Result, error};
use crate::guard::User;
use crate::mask::{Masked, Origin, Site, masked};
use crate::page::quoted;

/// How many pop-ups may be open beyond the limit on tabs, one on top of the other.
const MAX_POPUPS: usize = 3;

impl<B: Browser, U: User> Actor<'_, B, U> {
    fn has_room_for_tab(&self) -> bool {
        self.guard.tabs.count() < self.guard.abilities.max_tabs
    }

    /// An imitated click may not open a tab: the browser takes that for a pop-up.
    pub(super) fn keeps_links_in_tab(&self) -> bool {
        self.guard.abilities.imitates_input || !self.has_room_for_tab()
    }

    /// Opens `address` in the current tab, or just waits for the tab to load.
    pub(super) async fn load(&mut self, address: Option<&str>) -> Result<Vec<Notice>> {
        self.browser.perform(BrowserCall::Begin).await?;
        let followed = match address {
            Some(address) => self.follow(address).await,
            None => Ok(()),
        };
        let notices = self.browser.wait_until_settled().await?;
        followed.map(|()| notices)
    }

    /// Deals with a new tab's address being a download, or asking for a password.
    async fn with_notices(&mut self, mut result: Masked, notices: Vec<Notice>) -> Result<Masked> {
        for notice in notices {
            let description = match notice {
                Notice::Challenge { text } => self.sign_in(&text).await?,
                Notice::Download(download) => {
                    self.keep_download(download, &Site::anonymous("download")).await?
                }
                _ => continue,
            };
            result.say("; ").push(&description);
        }
        Ok(result)
    }

    /// Closes the pop-up that is shown, if one is.
    pub(super) async fn close_popup(&mut self) -> Result<bool> {
        let current = self.guard.tabs.current;
        if current <= 1 || self.guard.tabs.count() <= self.guard.abilities.max_tabs {
            return Ok(false);
        }
        self.guard.tabs.close(self.browser, current).await?;
        self.browser.perform(BrowserCall::Begin).await?;
        Ok(true)
    }

    /// Keeps a tab that the page opened if there is room, or as a pop-up if it talks to its `opener`.
    /// Otherwise its page is brought into this one.
    pub(super) async fn meet_new_tabs(
        &mut self,
        address: &str,
        mut ids: Vec<String>,
        opener: bool,
    ) -> Result<Masked> {
        let is_allowed = self.web_address(address).is_ok() || matches!(address, "" | "about:blank");
        let has_room = self.has_room_for_tab();
        let is_popup =
            opener && self.guard.tabs.count() < self.guard.abilities.max_tabs + MAX_POPUPS;
        let kept = if is_allowed && (has_room || is_popup) { ids.pop() } else { None };
        for id in &ids {
            self.browser.perform(BrowserCall::CloseTab { id }).await?;
        }
        let (loaded, result) = if let Some(id) = kept {
            self.guard.tabs.refresh(self.browser).await?;
            let number = self.guard.tabs.add(id);
            self.guard.tabs.show(self.browser, number).await?;
            let result = if has_room {
                masked!("it opened tab {}, which is now shown", number)
            } else {
                Masked::fixed("it opened a pop-up, which is shown until it closes or you go BACK")
            };
            (self.load(None).await, result)
        } else {
            (
                self.load(Some(address)).await,
                Masked::fixed("it opened a new tab, whose page is now in this one"),
            )
        };
        if self.guard.tabs.fall_back(self.browser, &loaded).await? {
            return Ok(Masked::fixed("it opened a pop-up, which closed itself"));
        }
        match loaded {
            Ok(notices) => self.with_notices(result, notices).await,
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
        let loaded = self.load(Some(&address)).await;
        if loaded.is_err() {
            self.guard.tabs.close(self.browser, number).await?;
        }
        let result =
            self.with_notices(masked!("opened tab {}, which is now shown", number), loaded?).await;
        self.guard.sight.move_on(self.browser).await?;
        result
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
