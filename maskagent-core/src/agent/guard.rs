use std::collections::BTreeMap;
use std::fmt;

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Deserialize;
use zeroize::Zeroizing;

use super::User;
use super::abilities::{Abilities, SearchEngine};
use super::act::{Readings, Tabs};
use crate::Decision;
use crate::action::{Action, Destination, Policy, Reason, Tool};
use crate::browser::{Browser, BrowserCall};
use crate::detect::Options;
use crate::error::{Error, ErrorKind, Result, error};
use crate::mask::{Data, Masked, Origin, Redactor, SEALED, Site, Slot};
use crate::page::{Capture, Frame, Observer, View};

const DEFAULT_BUDGET: usize = 12_000;
const LEAST_BUDGET: usize = 1_000;

/// What a [`Guard`] hides, and where it lets values go.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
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
    /// Actions that are off by default, to switch on: `FETCH` and `RUN_SCRIPT`.
    pub enable: Vec<String>,
    /// Actions and tools to switch off.
    pub disable: Vec<String>,
    /// How many tabs may be open. With more than one, the actions for tabs are on.
    pub max_tabs: usize,
    /// The files that may be uploaded: a key for the model, and a path on the browser's machine.
    pub files: BTreeMap<String, String>,
    /// Switches `SEARCH` on.
    pub search: Option<SearchEngine>,
    /// The user's own tools, which [`User::call_tool`] carries out.
    pub tools: Vec<Tool>,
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
            enable: Vec::new(),
            disable: Vec::new(),
            max_tabs: 1,
            files: BTreeMap::new(),
            search: None,
            tools: Vec::new(),
        }
    }
}

/// Stands between a model and a page: masks what the model sees, and checks what it does.
///
/// ```
/// use maskagent_core::{Action, Browser, Data, Guard, GuardOptions, Result, Unattended};
///
/// let mut options = GuardOptions::default();
/// options.data = Data::from([("email", "ann@example.com")]);
/// let guard = Guard::new(options)?;
/// assert_eq!(guard.describe_data(), "email: [EMAIL_1]\n");
///
/// async fn step(guard: &mut Guard, tab: &mut impl Browser, ask: impl Fn(&str) -> String) -> Result<()> {
///     let reply = ask(guard.observe(tab).await?.text());
///     guard.act(tab, &mut Unattended, &Action::parse(&reply)?).await.map(drop)
/// }
/// # Ok::<(), maskagent_core::Error>(())
/// ```
pub struct Guard {
    pub(super) redactor: Redactor,
    pub(super) policy: Policy,
    /// The user's data, each value with its masked key.
    pub(super) data: Vec<(Masked, Slot)>,
    /// The frames of the last observation. Empty once an action may have changed them.
    pub(super) frames: Vec<Frame>,
    pub(super) observer: Observer,
    /// The captions of the last view's controls, by ref.
    pub(super) captions: HashMap<u32, Masked>,
    pub(super) abilities: Abilities,
    pub(super) tabs: Tabs,
    pub(super) readings: Readings,
    /// `SCREENSHOT` has asked for a picture with the next view.
    pub(super) wants_picture: bool,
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
        let mut redactor = Redactor::new(options.detection.clone())?;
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
        let abilities = Abilities::new(&options, &mut redactor)?;
        let (frames, captions, tabs, readings) = Default::default();
        Ok(Self {
            redactor,
            policy,
            data,
            frames,
            observer,
            captions,
            abilities,
            tabs,
            readings,
            wants_picture: false,
            awaits_start,
        })
    }

    /// The redactor, for restoring a model's words.
    pub fn redactor(&self) -> &Redactor {
        &self.redactor
    }

    /// Puts the real values back into a model's words, and the texts that it names as `[PAGE_TEXT_1]`.
    pub fn restore(&self, text: &str) -> String {
        self.redactor.restore(&self.readings.expand(text))
    }

    /// The actions that are on and the user's tools, as a model may see them.
    /// [`Action::from_call`] reads a call to one.
    pub fn tools(&mut self) -> Vec<Tool> {
        let built_in = self
            .abilities
            .actions
            .iter()
            .filter(|tool| !matches!(tool.name.as_str(), "tool" | "extract"));
        let own = self.abilities.tools.iter().map(|(tool, shape)| Tool {
            name: tool.name.clone(),
            description: self.redactor.mask(&tool.description).into(),
            parameters: shape.masked(&mut self.redactor),
        });
        built_in.map(|&tool| tool.clone()).chain(own).collect()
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
        for (key, _) in &self.abilities.files {
            lines.push(key).say(": a file to upload\n");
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
        let asked = std::mem::take(&mut self.wants_picture).then_some(Capture { mark_refs: true });
        let mut seen = self.read(browser, capture.or(asked)).await;
        if self.falls_back(browser, &seen).await? {
            seen = self.read(browser, capture.or(asked)).await;
        }
        seen.map_err(|error| self.cleaned(error))
    }

    async fn read(&mut self, browser: &mut impl Browser, capture: Option<Capture>) -> Result<View> {
        let mut tries = 0;
        loop {
            if let Some(dialog) = self.open_dialog(browser).await? {
                return Ok(dialog.view);
            }
            match self.observer.observe(browser, &mut self.redactor, capture).await {
                // It opened just now.
                Err(error) if error.kind() == ErrorKind::Dialog && tries < 3 => {
                    browser.call(BrowserCall::Settle).await?;
                    tries += 1;
                }
                seen => return self.adopt(seen?),
            }
        }
    }

    /// Makes an observation the one that actions refer to.
    pub(super) fn adopt(&mut self, (view, frames): (View, Vec<Frame>)) -> Result<View> {
        self.policy.may_visit(&frames[0].site)?;
        if std::mem::take(&mut self.awaits_start) {
            self.policy.allowed.push(frames[0].site.clone());
        }
        let controls = view.all_lines().iter().flat_map(|line| &line.controls);
        self.captions = controls.map(|control| (control.r#ref, control.caption())).collect();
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
        self.abilities.require(&action.name())?;
        if self.frames.is_empty() {
            let wants_picture = std::mem::take(&mut self.wants_picture);
            self.observe(browser).await?;
            self.wants_picture = wants_picture;
        }
        let mut result = self.perform(browser, user, action).await;
        if self.falls_back(browser, &result).await? {
            result = Ok(Masked::fixed("the tab closed itself, and the one before is shown"));
        }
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

    /// The model's text with its real values, once each has passed the release rule.
    pub(super) async fn release_text(
        &mut self,
        user: &mut impl User,
        written: &str,
        to: &Destination<'_>,
        place: &Masked,
    ) -> Result<Zeroizing<String>> {
        if written.contains(SEALED) {
            return Err(error!(Refused, "{SEALED} hides a password for good, and cannot be typed"));
        }
        for slot in self.slots_in(written)? {
            let mut act = Masked::fixed("put ");
            act.push(&self.redactor.placeholder(slot)).say(" into ").push(place);
            self.release(user, slot, to, &act).await?;
        }
        Ok(Zeroizing::new(self.redactor.restore(written)))
    }

    pub(super) fn slots_in(&self, written: &str) -> Result<Vec<Slot>> {
        let tokens = self.redactor.tokens(written).filter(|token| !token.escaped);
        tokens.map(|token| Ok(self.redactor.vault().resolve(&token)?.0)).collect()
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
                // Masking a name that the model made up would confirm its guesses.
                let name = match site.tool_name().unwrap_or(site.as_str()) {
                    name if self.frames.iter().any(|frame| frame.site == *site) => {
                        self.redactor.mask(name)
                    }
                    name if act.contains(name) => Masked::own(name),
                    _ => Masked::fixed("its site"),
                };
                return Err(reason.refusal(no, act, &name, own_data));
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
