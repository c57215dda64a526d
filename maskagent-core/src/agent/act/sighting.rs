//! Ties each action to the document that was observed. The user, or the page itself, may have gone
//! elsewhere while the model was thinking.

use serde_json::json;
use url::Url;

use super::locate::ref_number;
use crate::action::Action;
use crate::agent::Guard;
use crate::browser::Browser;
use crate::error::{ErrorKind, Result, error};
use crate::page::script::ask;
use crate::page::{Frame, Place};

/// What the model knows to be in the tab. Before the first observation it knows of nothing, and its
/// caller answers for where an action goes.
#[derive(Clone, Default)]
pub(in crate::agent) struct Sighting {
    page: Option<Screen>,
    /// The message of the browser dialog that it was last told of.
    dialog: Option<String>,
    /// The model has acted since it last looked, so a page that is still to come is its own doing.
    has_acted: bool,
}

/// A document, and the route within it of an application that changes its address without loading.
#[derive(Clone, PartialEq, Eq)]
struct Screen {
    document: String,
    entry: String,
    route: String,
}

impl Screen {
    /// Pages rewrite their query and fragment as they are used, which counts only with a new entry.
    fn of(document: &str, entry: &str, address: &str) -> Self {
        let route = Url::parse(address).map_or(String::new(), |url| {
            let inner = url.fragment().filter(|fragment| fragment.starts_with(['/', '!']));
            let inner = inner.and_then(|fragment| fragment.split('?').next());
            [url.path(), inner.unwrap_or_default()].concat()
        });
        Self { document: document.into(), entry: entry.into(), route }
    }

    async fn current(browser: &mut impl Browser) -> Result<Self> {
        let place: Place = ask(browser, None, json!({"op": "place"})).await?;
        Ok(Self::of(&place.document, &place.entry, &place.url))
    }
}

impl Sighting {
    pub(in crate::agent) fn see_page(&mut self, top: &Frame, address: &str) {
        let page = Some(Screen::of(&top.document, &top.entry, address));
        *self = Self { page, ..Self::default() };
    }

    pub(super) fn awaits_own_doing(&self) -> bool {
        self.has_acted || self.page.is_none()
    }

    pub(in crate::agent) fn see_dialog(&mut self, message: &str) {
        self.dialog = Some(message.into());
    }

    pub(in crate::agent) fn has_seen_page(&self) -> bool {
        self.page.is_some()
    }

    pub(super) fn check_dialog(&self, message: &str) -> Result<()> {
        let has_seen_nothing = self.page.is_none() && self.dialog.is_none();
        if has_seen_nothing || self.dialog.as_deref() == Some(message) {
            return Ok(());
        }
        Err(error!(Refused, "the dialog is not the one that was observed: look at the page again"))
    }
}

impl Guard {
    /// Refuses an action if the tab no longer shows what the model saw.
    pub(super) async fn check_sighting(
        &self,
        browser: &mut impl Browser,
        action: Option<&Action>,
    ) -> Result<()> {
        let Some(seen) = &self.sighting.page else { return Ok(()) };
        if Screen::current(browser).await? == *seen {
            return Ok(());
        }
        const CAUSE: &str = "the tab has gone to another page since it was observed";
        match json!(action)["target"].as_str().and_then(ref_number) {
            Some(r#ref) => Err(error!(
                MissingElement,
                "e{ref} is no longer there, as {CAUSE}: use a ref from the current view"
            )),
            None => Err(error!(Refused, "nothing was done, as {CAUSE}: look at the page again")),
        }
    }

    /// Takes the page that the model's own action has led to for the one that it knows.
    pub(in crate::agent) async fn follow_sighting(
        &mut self,
        browser: &mut impl Browser,
    ) -> Result<()> {
        if self.sighting.page.is_none() {
            return Ok(());
        }
        self.sighting.has_acted = true;
        match Screen::current(browser).await {
            Ok(screen) => self.sighting.page = Some(screen),
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            // The action is done, and the next one finds out what is wrong with the page.
            Err(_) => {}
        }
        Ok(())
    }
}
