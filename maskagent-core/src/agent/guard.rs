use std::fmt;

use serde::Deserialize;

use super::User;
use crate::Decision;
use crate::action::{Action, Destination, Policy, Reason};
use crate::browser::Browser;
use crate::detect::Options;
use crate::error::{Error, Result, error};
use crate::mask::{Data, Masked, Origin, Redactor, Site, Slot};
use crate::page::{Capture, Frame, Observer, View};

const DEFAULT_BUDGET: usize = 12_000;
const LEAST_BUDGET: usize = 1_000;

/// What a [`Guard`] hides, and where it lets values go.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GuardOptions {
    /// What to detect.
    pub detection: Options,
    /// The user's own values.
    pub data: Data,
    /// The sites that `data` may go to without asking.
    pub allow: Vec<String>,
    /// If not empty, the only sites that the tab may be on.
    pub confine: Vec<String>,
    /// The address of the page that `data` was given for. Its site counts as allowed. Without one,
    /// that is the first page observed.
    pub start_url: Option<String>,
    /// `data` is a stored profile, and was not given for any page.
    pub stored_profile: bool,
    /// What needs no confirmation: a [`Reason`] such as `free_text`, or `free_text@shop.example`.
    pub approve: Vec<String>,
    /// The size of a view in bytes. With `None`, a view has the whole page.
    pub budget: Option<usize>,
    /// Leaves pictures, canvases and videos uncovered in screenshots. What they show is not masked.
    pub show_pictures: bool,
}

impl Default for GuardOptions {
    fn default() -> Self {
        Self {
            detection: Options::default(),
            data: Data::default(),
            allow: Vec::new(),
            confine: Vec::new(),
            show_pictures: false,
            start_url: None,
            stored_profile: false,
            approve: Vec::new(),
            budget: Some(DEFAULT_BUDGET),
        }
    }
}

/// Stands between a model and a page: masks what the model sees, and checks what it does.
pub struct Guard {
    pub(super) redactor: Redactor,
    pub(super) policy: Policy,
    /// The user's data, each value with its masked key.
    pub(super) data: Vec<(Masked, Slot)>,
    /// The frames of the last observation. Empty once an action may have changed them.
    pub(super) frames: Vec<Frame>,
    pub(super) observer: Observer,
    /// The first page observed is to be the starting site.
    awaits_start: bool,
}

impl Guard {
    /// Checks the options and puts the user's data in the vault, where it is numbered first.
    pub fn new(options: GuardOptions) -> Result<Self> {
        if options.budget.is_some_and(|budget| budget < LEAST_BUDGET) {
            return Err(error!(
                InvalidOption,
                "the view's budget must be at least {LEAST_BUDGET} bytes"
            ));
        }
        let mut redactor = Redactor::new(options.detection)?;
        let mut policy = Policy::new(&options.allow, &options.confine, &options.approve)?;
        let start =
            options.start_url.as_deref().and_then(Site::of).filter(|_| !options.stored_profile);
        let awaits_start = start.is_none() && !options.stored_profile;
        policy.allowed.extend(start);

        let given = || options.data.iter().filter(|(_, value)| !value.trim().is_empty());
        let slots: Vec<Slot> =
            given().map(|(key, value)| redactor.declare_slot(key, value)).collect();
        let keys = given().map(|(key, _)| redactor.mask_from(key, Origin::Elsewhere));
        let data = keys.zip(slots).collect();
        let observer = Observer::new(options.budget, options.show_pictures);
        Ok(Self { redactor, policy, data, frames: Vec::new(), observer, awaits_start })
    }

    /// The redactor, for restoring a model's words.
    pub fn redactor(&self) -> &Redactor {
        &self.redactor
    }

    /// Masks something that the user says to the model. Its values count as the user's own.
    pub fn mask(&mut self, text: &str) -> Masked {
        self.redactor.mask_from(text, Origin::Goal)
    }

    /// The user's data as a model may see it: a line for each key, with its placeholders.
    pub fn describe_data(&self) -> Masked {
        let (vault, mut lines) = (self.redactor.vault(), Masked::default());
        for (key, slot) in &self.data {
            lines.push(key).say(": ").push(&self.redactor.placeholder(*slot));
            let parts = vault.parts(*slot).map(|part| Slot { part: Some(part), ..*slot });
            for (index, part) in parts.enumerate() {
                lines
                    .say(if index == 0 { ", in parts: " } else { " " })
                    .push(&self.redactor.placeholder(part));
            }
            lines.say("\n");
        }
        lines
    }

    /// Reads the page and masks it.
    pub async fn observe(&mut self, browser: &mut impl Browser) -> Result<View> {
        self.look(browser, None).await
    }

    /// Reads the page, and takes a screenshot in which the same things are covered.
    pub async fn observe_with_screenshot(
        &mut self,
        browser: &mut impl Browser,
        capture: Capture,
    ) -> Result<View> {
        self.look(browser, Some(capture)).await
    }

    pub(super) async fn look(
        &mut self,
        browser: &mut impl Browser,
        capture: Option<Capture>,
    ) -> Result<View> {
        let seen = self.observer.observe(browser, &mut self.redactor, capture).await;
        let seen = seen.and_then(|(view, frames)| {
            self.policy.may_visit(&frames[0].site).map(|()| (view, frames))
        });
        let (view, frames) = seen.map_err(|error| self.cleaned(error))?;
        if std::mem::take(&mut self.awaits_start) {
            self.policy.allowed.push(frames[0].site.clone());
        }
        self.frames = frames;
        Ok(view)
    }

    /// Checks an action against the page and the policy, puts the real values in, carries it out
    /// and waits for the page to settle. Returns what happened.
    pub async fn act(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        action: &Action,
    ) -> Result<Masked> {
        if self.frames.is_empty() {
            self.observe(browser).await?;
        }
        let result = self.perform(browser, user, action).await;
        self.frames.clear();
        result.map_err(|error| self.cleaned(error))
    }

    /// The release rule. Every value passes here before it goes anywhere.
    pub(super) async fn release(
        &mut self,
        user: &mut impl User,
        slot: Slot,
        to: &Destination<'_>,
        act: &Masked,
    ) -> Result<()> {
        let entry = self.redactor.vault().entry(slot);
        let own_data = entry.from_user;
        for reason in self.policy.objections(entry, to)? {
            self.confirm(user, reason, to.site, act, own_data).await?;
        }
        Ok(())
    }

    /// Gets the user's yes, unless it was given before. `act` is what would be done.
    pub(super) async fn confirm(
        &mut self,
        user: &mut impl User,
        reason: Reason,
        site: &Site,
        act: &Masked,
        own_data: bool,
    ) -> Result<()> {
        if self.policy.is_approved(reason, site) {
            return Ok(());
        }
        match user.confirm(&reason.confirmation(act, site)).await? {
            Decision::Once => {}
            Decision::Always => self.policy.remember(reason, site),
            no => {
                return Err(reason.refusal(no, act, &self.redactor.mask(site.as_str()), own_data));
            }
        }
        Ok(())
    }

    /// The error with its message masked, and on one line. A driver's errors quote the page.
    pub(super) fn cleaned(&mut self, error: Error) -> Error {
        if error.masked().is_some() {
            return error;
        }
        let masked =
            self.redactor.mask(error.message()).map_outside(|piece| piece.replace('\n', " "));
        Error::from_masked(error.kind(), &masked.shortened(400))
    }
}

impl fmt::Debug for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Guard").field("redactor", &self.redactor).finish_non_exhaustive()
    }
}
