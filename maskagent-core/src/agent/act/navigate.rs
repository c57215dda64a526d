//! Addresses: those that the model composes, those that the page gives, and the history.

use url::Url;
use url::form_urlencoded::byte_serialize;
use zeroize::Zeroizing;

use crate::action::{Destination, Reason};
use crate::agent::{Guard, User};
use crate::browser::{Browser, BrowserCall};
use crate::error::{Result, error};
use crate::mask::{Masked, Site};

const MAX_URL: usize = 8_000;

impl Guard {
    pub(super) fn web_address(&self, address: &str) -> Result<(Url, Site)> {
        let base = Url::parse(&self.observer.url).ok();
        let url = Url::options().base_url(base.as_ref()).parse(address.trim()).ok();
        let url = url
            .filter(|_| address.len() <= MAX_URL)
            .ok_or_else(|| error!(InvalidAction, "that is not a web address"))?;
        let site = Site::of(url.as_str()).filter(|_| matches!(url.scheme(), "http" | "https"));
        let site =
            site.ok_or_else(|| error!(Refused, "only http and https addresses can be opened"))?;
        // Without the site's name, which the model may have made of guesses.
        self.policy
            .may_visit(&site)
            .map_err(|_| error!(Refused, "that is not one of the sites in `confine`"))?;
        Ok((url, site))
    }

    /// Follows an address that the page itself gave.
    pub(super) async fn follow(&mut self, browser: &mut impl Browser, address: &str) -> Result<()> {
        let (url, _) = self.web_address(address)?;
        browser.call(BrowserCall::Navigate { url: url.as_str() }).await.map(drop)
    }

    pub(super) async fn go(&mut self, browser: &mut impl Browser, step: i8) -> Result<Masked> {
        if step != 0 {
            let address = browser.call(BrowserCall::Neighbour { step }).await?;
            let site =
                address.as_str().filter(|address| address.starts_with("http")).and_then(Site::of);
            self.policy.may_visit(
                &site.ok_or_else(|| error!(InvalidAction, "there is no page to go to that way"))?,
            )?;
        }
        browser.call(BrowserCall::Go { step }).await?;
        Ok(Masked::fixed(
            ["went back", "loaded the page again", "went forward"][(step + 1) as usize],
        ))
    }

    pub(super) async fn may_open(
        &mut self,
        user: &mut impl User,
        site: &Site,
        act: &Masked,
    ) -> Result<()> {
        if self.frames.first().is_some_and(|top| top.site == *site)
            || self.policy.allowed.contains(site)
        {
            return Ok(());
        }
        self.confirm(user, Reason::Navigation, site, act, false).await
    }

    /// The browser scrolls to a fragment by the unmasked page, which would confirm a guess.
    fn keep_from_searching(&self, url: &mut Url, written: &str) {
        let Some(fragment) = url.fragment().map(String::from) else { return };
        let anchor = fragment.split(":~:").next().unwrap_or_default();
        let as_written = written.split_once('#').map_or("", |(_, fragment)| fragment);
        let is_guess = !anchor.starts_with(['/', '!']) && self.redactor.has_known_value(as_written);
        // With a sign after it, the anchor matches no element, just like a wrong guess.
        let sign = if is_guess && !anchor.is_empty() { "_" } else { "" };
        url.set_fragment(Some(&[anchor, sign].concat()));
    }

    /// An address that the model composed, with its real values, once it may be opened.
    pub(super) async fn release_address(
        &mut self,
        user: &mut impl User,
        written: &str,
    ) -> Result<Zeroizing<String>> {
        // The site is decided without the values, so that no refusal depends on one.
        let (mut real, mut blank) = (Zeroizing::new(String::new()), String::new());
        let (mut slots, mut copied) = (Vec::new(), 0);
        for token in self.redactor.tokens(written).filter(|token| !token.escaped) {
            let (slot, value) = self.redactor.vault().resolve(&token)?;
            let before =
                &written[std::mem::replace(&mut copied, token.range.end)..token.range.start];
            real.push_str(before);
            real.extend(
                byte_serialize(value.as_bytes())
                    .map(|piece| if piece == "+" { "%20" } else { piece }),
            );
            blank.extend([before, "maskedvalue"]);
            slots.push(slot);
        }
        real.push_str(&written[copied..]);
        let (url, site) = self.web_address(&(blank + &written[copied..]))?;
        if url[..url::Position::BeforePath].contains("maskedvalue") {
            return Err(error!(Refused, "a placeholder cannot be part of a host name"));
        }

        let mut act = Masked::fixed("open ");
        act.harmless(format_args!("{written:.300}"));
        self.may_open(user, &site, &act).await?;
        self.may_request(user, &url, &site, &act).await?;
        for slot in slots {
            self.release(user, slot, &Destination { site: &site, field: None }, &act).await?;
        }
        match self.web_address(&real)? {
            (mut url, own) if own == site => {
                self.keep_from_searching(&mut url, written);
                self.redactor.note_sent_address(written);
                self.observer.note_composed(url.as_str(), written);
                Ok(Zeroizing::new(url.into()))
            }
            _ => Err(error!(Refused, "a placeholder cannot be part of a host name")),
        }
    }
}
