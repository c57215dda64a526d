//! Addresses: those that the model composes, those that the page gives, and the history.

use url::Url;
use url::form_urlencoded::byte_serialize;
use zeroize::Zeroizing;

use super::Actor;
use super::permission::Release;
use crate::action::Reason;
use crate::browser::{Browser, BrowserCall, Typed};
use crate::error::{Error, Result, error};
use crate::guard::User;
use crate::guard::policy::Destination;
use crate::mask::{Masked, Site, masked};
use crate::text::clipped;

const MAX_URL: usize = 8_000;
/// Stands for each value while an address is judged, so that no refusal depends on one.
const STAND_IN: &str = "maskedvalue";

fn placeholder_in_host() -> Error {
    error!(Refused, "a placeholder cannot be part of a host name")
}

pub(super) fn push_encoded(address: &mut String, value: &str) {
    address.extend(
        byte_serialize(value.as_bytes()).map(|piece| if piece == "+" { "%20" } else { piece }),
    );
}

impl<B: Browser, U: User> Actor<'_, B, U> {
    /// An address, which may be relative to the page, if the tab may go there.
    pub(super) fn web_address(&self, address: &str) -> Result<(Url, Site)> {
        let base = Url::parse(&self.guard.sight.observer.url).ok();
        let url = match Url::options().base_url(base.as_ref()).parse(address.trim()) {
            Ok(url) if address.len() <= MAX_URL => url,
            _ => return Err(error!(InvalidAction, "that is not a web address")),
        };
        let (Some(site), "http" | "https") = (Site::of(url.as_str()), url.scheme()) else {
            return Err(error!(Refused, "only http and https addresses can be opened"));
        };
        self.guard.policy.check_port(&site)?;
        // The error leaves out the site's name, which the model may have made of guesses.
        self.guard
            .policy
            .may_visit(&site)
            .map_err(|_| error!(Refused, "that is not one of the sites in `confine`"))?;
        Ok((url, site))
    }

    pub(super) async fn navigate(&mut self, written: &str) -> Result<Masked> {
        let written = self.without_credentials(written);
        let address = self.release_address(&written).await?;
        self.follow(&address).await?;
        Ok(Masked::fixed("opened the address"))
    }

    /// Opens an address that the page itself gave, or that has been released.
    pub(super) async fn follow(&mut self, address: &str) -> Result<()> {
        let (url, _) = self.web_address(address)?;
        self.browser.perform(BrowserCall::Navigate { url: url.as_str() }).await
    }

    /// Goes one `step` back (-1) or forward (1) in the history, or with 0 loads the page again.
    pub(super) async fn go(&mut self, step: i8, result: &'static str) -> Result<Masked> {
        if step != 0 {
            let address: Option<String> =
                self.browser.reply_to(BrowserCall::Neighbour { step }).await?;
            let site = address
                .filter(|address| address.starts_with("http"))
                .and_then(|address| Site::of(&address));
            if site.is_none() && step < 0 && self.close_popup().await? {
                return Ok(Masked::fixed("closed the pop-up"));
            }
            let site =
                site.ok_or_else(|| error!(InvalidAction, "there is no page to go to that way"))?;
            self.guard.policy.may_visit(&site)?;
        }
        self.browser.perform(BrowserCall::Go { step }).await?;
        Ok(Masked::fixed(result))
    }

    /// Asks about a site that is neither the current one nor an allowed one.
    pub(super) async fn may_open(&mut self, site: &Site, act: &Masked) -> Result<()> {
        let is_current = self.guard.sight.frames.first().is_some_and(|top| top.site == *site);
        if !is_current && !self.guard.policy.allows(site) {
            self.confirm(Reason::Navigation, site, act).await?;
        }
        Ok(())
    }

    /// An address that the model composed, with its real values, once it may be opened.
    pub(super) async fn release_address(&mut self, written: &str) -> Result<Zeroizing<String>> {
        let slots = self.slots_in(written)?;
        let redactor = &self.guard.redactor;
        let (url, site) = self
            .web_address(&redactor.restore_as(written, |address, _| address.push_str(STAND_IN)))?;
        if url[..url::Position::BeforePath].contains(STAND_IN) {
            return Err(placeholder_in_host());
        }
        let shown =
            redactor.mask_quotation(&clipped(written, 300).replace('"', "'").replace('\n', " "));
        let (act, place) = (masked!("open {}", shown), masked!("the address {}", shown));
        self.may_open(&site, &act).await?;
        self.may_request(&url, &site, &act).await?;
        let to = Destination { site: &site, field: None };
        let releases: Vec<_> =
            slots.into_iter().map(|slot| Release { slot, to, place: &place }).collect();
        self.release(&releases).await?;

        let real = Zeroizing::new(self.guard.redactor.restore_as(written, push_encoded));
        let (mut url, real_site) = self.web_address(&real)?;
        if real_site != site {
            return Err(placeholder_in_host());
        }
        self.keep_from_searching(&mut url, written);
        self.guard.redactor.note_sent_address(written);
        self.guard.sight.observer.note_composed(url.as_str(), shown);
        Ok(Zeroizing::new(url.into()))
    }

    /// The browser scrolls to a fragment by the unmasked page, which would confirm a guess.
    fn keep_from_searching(&self, url: &mut Url, written: &str) {
        let Some(fragment) = url.fragment().map(String::from) else { return };
        let anchor = fragment.split(":~:").next().unwrap_or_default();
        let as_written = written.split_once('#').map_or("", |(_, fragment)| fragment);
        let is_guess =
            !anchor.starts_with(['/', '!']) && self.guard.redactor.has_known_value(as_written);
        // With a sign after it, the anchor matches no element, just like a wrong guess.
        let sign = if is_guess && !anchor.is_empty() { "_" } else { "" };
        url.set_fragment(Some(&[anchor, sign].concat()));
    }
}
