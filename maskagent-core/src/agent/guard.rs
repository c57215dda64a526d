use std::collections::BTreeMap;
use std::fmt;

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::abilities::{Abilities, SearchEngine, WITHOUT_PAGE};
use super::act::{Commits, Echoes, Readings, Sighting, Tabs};
use super::chat::Chat;
use super::saved::{Saved, SavedChat};
use super::{Recording, User};
use crate::action::{Action, Policy, Tool};
use crate::browser::{Browser, BrowserCall};
use crate::detect::Options;
use crate::error::{Error, ErrorKind, Result, error};
use crate::mask::{Data, Masked, Origin, OwnRules, Redactor, Site, Slot};
use crate::page::{Capture, Frame, Observer, View};
use crate::text::{among, fold};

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
    /// What needs no confirmation: a [`Reason`](crate::Reason) such as `free_text`, or `free_text@shop.example`.
    pub approve: Vec<String>,
    /// The model can read, scroll and follow plain links, and can neither enter nor send anything.
    pub read_only: bool,
    /// Asks before each step that may send something, whatever the page calls it.
    pub confirm_submits: bool,
    /// The size of a view in bytes. With `None`, a view has the whole page.
    pub budget: Option<usize>,
    /// Leaves pictures, canvases and videos uncovered in screenshots. What they show is not masked.
    pub show_pictures: bool,
    /// Actions that are off by default, to switch on: `FETCH`, `HIGHLIGHT` and `RUN_SCRIPT`.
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
    /// By a tool's name, the outside server that it calls. Values are released to the server as a
    /// whole, and without the user's yes the tool is called with the placeholders.
    pub tool_servers: BTreeMap<String, String>,
    /// The tools that read back code from the model's answers. Its own lines come back unmasked.
    pub echo_tools: Vec<String>,
    /// The browser's ids of further tabs that the agent may use and close.
    pub tabs: Vec<String>,
    /// A saved chat to go on with.
    pub saved: Option<SavedChat>,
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
            read_only: false,
            confirm_submits: false,
            budget: Some(DEFAULT_BUDGET),
            enable: Vec::new(),
            disable: Vec::new(),
            max_tabs: 1,
            files: BTreeMap::new(),
            search: None,
            tools: Vec::new(),
            tool_servers: BTreeMap::new(),
            echo_tools: Vec::new(),
            tabs: Vec::new(),
            saved: None,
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
    pub(super) sighting: Sighting,
    pub(super) commits: Commits,
    pub(super) observer: Observer,
    /// The last view's lines, with and without their tags.
    shown: String,
    /// The captions of the last view's controls, by ref.
    pub(super) captions: HashMap<u32, Masked>,
    pub(super) abilities: Abilities,
    pub(super) tabs: Tabs,
    pub(super) readings: Readings,
    pub(super) echoes: Echoes,
    /// `SCREENSHOT` has asked for a picture with the next view.
    pub(super) wants_picture: bool,
    /// The first page observed is to be the starting site.
    awaits_start: bool,
    /// The CSS selectors of the last action, each with the ref that it matched.
    pub(super) selected: Vec<(String, u32)>,
    /// The browser has no mouse and keyboard.
    pub(super) imitates: bool,
    // These two are for the length of a run.
    pub(super) has_page: bool,
    pub(super) is_audited: bool,
    /// The turns of a saved chat, until an agent takes them.
    pub(super) resumed: Chat,
    pub(super) own_rules: OwnRules,
    /// Of the last run, if it was complete.
    pub(super) recording: Option<Recording>,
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
        redactor.authorship.is_on = true;
        let mut saved = options.saved.as_ref().map(Saved::read).transpose()?;
        if let Some(saved) = &mut saved {
            redactor.load(std::mem::take(&mut saved.values))?;
        }
        let given_before: Vec<Slot> = redactor.vault().user_values().collect();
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
        let (frames, captions, readings, selected, resumed) = Default::default();
        let mut guard = Self {
            redactor,
            policy,
            data,
            frames,
            sighting: Sighting::default(),
            commits: Commits::new(options.read_only, options.confirm_submits),
            observer,
            shown: String::new(),
            captions,
            abilities,
            tabs: Tabs::with(options.tabs),
            readings,
            echoes: Echoes { tools: options.echo_tools, answers: Vec::new() },
            wants_picture: false,
            awaits_start,
            selected,
            imitates: false,
            has_page: true,
            is_audited: false,
            resumed,
            own_rules: OwnRules::of(&options.detection),
            recording: None,
        };
        if let Some(saved) = saved {
            guard.resume(saved, &given_before)?;
        }
        Ok(guard)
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
            .filter(|tool| !matches!(tool.name.as_str(), "tool" | "extract"))
            .filter(|tool| self.has_page || among(&tool.name, WITHOUT_PAGE));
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

    /// Tints the masked values on the page for the user to see, or takes the tint away.
    pub async fn show_masked(&mut self, browser: &mut impl Browser, on: bool) -> Result<()> {
        let shown = self.observer.show_masked(browser, &mut self.redactor, on).await;
        shown.map_err(|error| self.cleaned(error))
    }

    pub(super) async fn look(
        &mut self,
        browser: &mut impl Browser,
        capture: Option<Capture>,
    ) -> Result<View> {
        if !self.has_page {
            self.frames.clear();
            return Ok(View::of_nothing());
        }
        let asked = std::mem::take(&mut self.wants_picture).then_some(Capture::TAGGED);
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
                self.sighting.see_dialog(dialog.message());
                return Ok(dialog.view);
            }
            let (observer, redactor) = (&mut self.observer, &mut self.redactor);
            let seen = match capture.filter(|capture| capture.full_page) {
                Some(capture) => observer.observe_full_page(browser, redactor, capture).await,
                None => observer.observe(browser, redactor, capture).await,
            };
            match seen {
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
        self.shown = view
            .all_lines()
            .iter()
            .map(|line| [line.text.as_str(), "\n", &line.words, "\n"].concat())
            .collect();
        self.sighting.see_page(&frames[0], &self.observer.url);
        self.frames = frames;
        Ok(view)
    }

    /// Whether the last view had this text in it.
    pub(super) fn has_shown(&self, text: &Masked) -> bool {
        fold(&self.shown).contains(&fold(text))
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
        self.selected.clear();
        if !self.has_page && !among(&action.name(), WITHOUT_PAGE) {
            return Err(error!(InvalidAction, "the user has shared no page: answer with DONE"));
        } else if self.frames.is_empty() {
            // This reading is for the guard alone: the model has seen no more than before.
            let wants_picture = std::mem::take(&mut self.wants_picture);
            let sighting = self.sighting.clone();
            let read = self.observe(browser).await;
            (self.wants_picture, self.sighting) = (wants_picture, sighting);
            read?;
        }
        let mut result = self.perform(browser, user, action).await;
        if self.falls_back(browser, &result).await? {
            result = Ok(Masked::fixed("the tab closed itself, and the one before is shown"));
            self.move_on(browser).await?;
        }
        if !self.sighting.has_seen_page() {
            self.frames.clear();
        }
        result.map_err(|error| self.cleaned(error))
    }

    /// Carries out a native call to one of [`tools`](Self::tools), for a model in someone else's
    /// loop. The view follows the result, unless the action only read.
    pub async fn call(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        name: &str,
        arguments: &str,
    ) -> Result<(Masked, Option<View>)> {
        let action = Action::from_call(name, arguments)?;
        let mut result = self.act(browser, user, &action).await?;
        if action.is_reading() && !self.wants_picture {
            return Ok((result, None));
        }
        let view = self.observe(browser).await;
        if let Err(error) = &view {
            // The caller must know that the action was done, or may do it again.
            let cause = error.masked().cloned().unwrap_or_default();
            result.say("; then the page could not be read: ").push(&cause);
        }
        // The page may give away a value that stands in the result.
        Ok((self.redactor.rescan(&result), view.ok()))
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
