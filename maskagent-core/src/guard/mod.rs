//! The guard: what may be done (`abilities`), where a value may go (`policy`), what the model has
//! seen (`sight`), and doing an action (`act/`).

mod abilities;
mod act;
mod attach;
mod change;
mod commits;
mod kept_texts;
mod options;
mod policy;
mod recording;
mod saving;
mod sight;
mod tabs;
mod user;

use std::fmt;

use serde_json::json;

use self::abilities::Abilities;
use self::act::{Actor, DownloadedPdf};
pub(crate) use self::attach::Attached;
pub use self::attach::Attachment;
pub(crate) use self::change::{change_between, describe_change, new_lines};
use self::commits::Commits;
use self::kept_texts::KeptTexts;
pub use self::options::{GuardOptions, SearchEngine};
use self::policy::Policy;
pub(crate) use self::recording::{Controls, Keys, Recorded, Recorder, UNKNOWN};
use self::sight::{Screen, Sight};
pub(crate) use self::tabs::TabNumbering;
use self::tabs::Tabs;
pub(crate) use self::user::fetch_with;
pub use self::user::{Answer, Event, Question, Unattended, User};
use crate::action::{Action, MaskedTool, Tool};
use crate::browser::Browser;
use crate::detect::Options;
use crate::error::{ErrorKind, Result, error};
use crate::json::strings_in;
use crate::mask::{Masked, Origin, Redactor, Slot, UserRules, masked};
use crate::page::{Capture, View};
use crate::record::{AuditEntry, Chat, ChatFile, Outcome};

/// A placeholder's number has up to nine digits.
const MAX_FIRST_NUMBER: u32 = 900_000_000;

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
    pub(crate) redactor: Redactor,
    /// The user's data, each value with its masked key.
    pub(crate) data: Vec<(Masked, Slot)>,
    /// The keys that the user gave with no value. A replay leaves their fields alone.
    blank_keys: Vec<String>,
    pub(crate) abilities: Abilities,
    policy: Policy,
    commits: Commits,
    pub(crate) sight: Sight,
    pub(crate) tabs: Tabs,
    pub(crate) texts: KeptTexts,
    downloaded_pdf: Option<DownloadedPdf>,
    pub(crate) history: History,
}

/// What a guard keeps of the runs that it serves.
#[derive(Default)]
pub(crate) struct History {
    pub chat: Chat,
    pub recorded: Recorded,
    /// What the latest turns of the chat did, and the page that they left. A turn that begins on
    /// that page goes on with their task.
    pub task: Option<(Recorder, Screen)>,
    /// The run that is under way keeps an audit log.
    pub is_audited: bool,
    /// The terms and patterns under which the chat's texts are masked.
    rules: UserRules,
}

impl Guard {
    /// Checks the options and puts the user's data in the vault, where it is numbered first.
    pub fn new(options: GuardOptions) -> Result<Self> {
        let mut redactor =
            Redactor::new(options.detection.clone())?.with_detector(options.detector.clone());
        let mut saved = options.saved.as_ref().map(ChatFile::read).transpose()?;
        if let Some(saved) = &mut saved {
            if options.stored_profile {
                saved.values.iter_mut().for_each(|value| value.borrow_from(&options.data));
            }
            redactor.load_values(std::mem::take(&mut saved.values))?;
        }
        Self::build(redactor, &options, saved)
    }

    /// A guard that goes on with a redactor's vault and detection options.
    /// [`redactor_mut`](Self::redactor_mut) then masks other texts with the same placeholders.
    pub fn with_redactor(redactor: Redactor, options: GuardOptions) -> Result<Self> {
        let saved = options.saved.as_ref().map(ChatFile::read).transpose()?;
        if saved.as_ref().is_some_and(|saved| !redactor.has_values(&saved.values)) {
            return Err(error!(
                InvalidOption,
                "the saved chat has another vault than the redactor"
            ));
        }
        let differs =
            options.detection != Options::default() && options.detection != *redactor.options();
        if differs || options.detector.is_some() {
            return Err(error!(
                InvalidOption,
                "a guard detects what its redactor does: give the detection options to the redactor"
            ));
        }
        Self::build(redactor, &options, saved)
    }

    fn build(
        mut redactor: Redactor,
        options: &GuardOptions,
        saved: Option<ChatFile>,
    ) -> Result<Self> {
        if !(1..=MAX_FIRST_NUMBER).contains(&options.first_number) {
            return Err(error!(
                InvalidOption,
                "first_number must be from 1 to {}", MAX_FIRST_NUMBER
            ));
        }
        redactor.authorship.is_on = true;
        redactor.vault_mut().serves_guard = true;
        redactor.number_from(1);
        let given_before: Vec<Slot> = redactor.vault().user_values().collect();
        let given = || options.data.iter().filter(|(_, value)| !value.trim().is_empty());
        let slots: Vec<Slot> =
            given().map(|(key, value)| redactor.declare_slot(key, value)).collect();
        if options.stored_profile {
            let profile: Vec<_> = given().map(|(key, _)| key).zip(slots.iter().copied()).collect();
            redactor.follow_profile(&profile);
        }
        redactor.number_from(options.first_number as usize);
        let keys = given().map(|(key, _)| redactor.mask_from(key, Origin::Elsewhere));
        let data = keys.zip(slots).collect();
        let blank = options.data.iter().filter(|(_, value)| value.trim().is_empty());
        let mut guard = Self {
            data,
            blank_keys: blank.map(|(key, _)| key.into()).collect(),
            // An error quotes the option, into which a value may have slipped.
            policy: Policy::new(options).map_err(|error| redactor.mask_error(error))?,
            abilities: Abilities::new(options, &mut redactor)
                .map_err(|error| redactor.mask_error(error))?,
            commits: Commits::new(options.read_only, options.confirm_submits),
            sight: Sight::new(options)?,
            tabs: Tabs::with(options.tabs.clone()),
            texts: KeptTexts::default(),
            downloaded_pdf: None,
            history: History { rules: UserRules::of(redactor.options()), ..History::default() },
            redactor,
        };
        if let Some(saved) = saved {
            guard.resume(saved, &given_before)?;
        }
        guard.redactor.check_detector()?;
        Ok(guard)
    }

    /// The redactor, for restoring a model's words.
    pub fn redactor(&self) -> &Redactor {
        &self.redactor
    }

    /// The redactor, for masking what the caller's own tools return.
    pub fn redactor_mut(&mut self) -> &mut Redactor {
        &mut self.redactor
    }

    /// Masks something that the user says to the model. Its values count as the user's own.
    pub fn mask(&mut self, text: &str) -> Masked {
        self.redactor.mask_from(text, Origin::Goal)
    }

    /// Puts the real values back into a model's words, and the texts that it names as `[PAGE_TEXT_1]`.
    pub fn restore(&self, text: &str) -> String {
        self.redactor.restore(&self.texts.expand(text))
    }

    /// The actions that are on and the user's tools, as a model may see them.
    /// [`Action::from_call`] reads a call to one.
    pub fn tools(&mut self) -> Vec<Tool> {
        self.masked_tools().iter().map(|tool| tool.rescanned(&mut self.redactor)).collect()
    }

    pub(crate) fn masked_tools(&mut self) -> Vec<MaskedTool> {
        self.abilities.offered(self.sight.has_page, &mut self.redactor)
    }

    /// The user's data as a model may see it: a line for each key, with its placeholders.
    pub fn describe_data(&self) -> Masked {
        let mut lines = Masked::default();
        for (key, slot) in &self.data {
            let parts = self.redactor.vault().parts(*slot);
            let parts =
                parts.map(|part| self.redactor.placeholder(Slot { part: Some(part), ..*slot }));
            let parts = Masked::join(parts, " ");
            let lead = if parts.is_empty() { "" } else { ", in parts: " };
            lines.push(&masked!(
                "{}: {}{}{}\n",
                key,
                self.redactor.placeholder(*slot),
                lead,
                parts
            ));
        }
        for file in &self.abilities.files {
            lines.push(&file.key).say(": a file to upload\n");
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

    pub(crate) async fn look(
        &mut self,
        browser: &mut impl Browser,
        capture: Option<Capture>,
    ) -> Result<View> {
        let asked_for = std::mem::take(&mut self.sight.wants_picture).then_some(Capture::TAGGED);
        let capture = capture.or(asked_for);
        let Self { sight, redactor, policy, tabs, .. } = self;
        let mut view = sight.read(browser, redactor, policy, capture).await;
        if tabs.fall_back(browser, &view).await? {
            view = sight.read(browser, redactor, policy, capture).await;
        }
        redactor.check_detector()?;
        view.map_err(|error| redactor.mask_error(error))
    }

    /// Tints the masked values on the page for the user to see, or takes the tint away.
    pub async fn show_masked(&mut self, browser: &mut impl Browser, on: bool) -> Result<()> {
        let shown = self.sight.observer.show_masked(browser, &mut self.redactor, on).await;
        shown.map_err(|error| self.redactor.mask_error(error))
    }

    /// Checks an action against the page and the policy, puts the real values in, carries it out
    /// and waits for the page to settle. Returns what happened, and what that changed.
    pub async fn act(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        action: &Action,
    ) -> Result<Masked> {
        let mut result = self.act_for_caller(browser, user, action).await?;
        let before = self.sight.last.clone();
        if action.is_reading() || matches!(action, Action::Done { .. } | Action::Extract { .. }) {
            return Ok(result);
        }
        match self.read_unseen(browser).await {
            Ok(view) => _ = result.push(&what_changed(before, &view)),
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            // The action is done, and the next call finds out what is wrong with the page.
            Err(_) => {}
        }
        self.sight.frames.clear();
        Ok(self.redactor.rescan(&result))
    }

    async fn act_for_caller(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        action: &Action,
    ) -> Result<Masked> {
        self.hear(action);
        let tabs_before = self.tabs.numbering(browser).await?;
        let (result, outcome) = self.carry_out(browser, user, action).await;
        result.inspect(|_| self.record(action, &outcome, tabs_before))
    }

    /// Reads the page for the guard alone. The model has then seen no more than before.
    async fn read_unseen(&mut self, browser: &mut impl Browser) -> Result<View> {
        let wants_picture = std::mem::take(&mut self.sight.wants_picture);
        let seen = self.sight.seen.clone();
        let view = self.observe(browser).await;
        (self.sight.wants_picture, self.sight.seen) = (wants_picture, seen);
        view
    }

    /// Notes an action as the model's own words, and returns it as JSON.
    pub(crate) fn hear(&mut self, action: &Action) -> Masked {
        const LONGEST_QUOTED: usize = 600;
        let action = json!(action);
        let written = action.to_string();
        // In JSON, an escape such as `\n` puts a letter between two words.
        self.redactor.hear(&[strings_in(&action).join(" "), written.clone()].concat());
        self.redactor.mask_quotation(crate::text::clipped(&written, LONGEST_QUOTED))
    }

    /// Like [`act`](Self::act) for an action that was [heard](Self::hear), with its outcome.
    pub(crate) async fn carry_out(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        action: &Action,
    ) -> (Result<Masked>, Outcome) {
        let (result, outcome) = Actor::new(self, browser, user).act(action).await;
        (self.redactor.check_detector().and(result), outcome)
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
        let mut result = self.act_for_caller(browser, user, &action).await?;
        let before = self.sight.last.take();
        if action.is_reading() && !self.sight.wants_picture {
            self.sight.last = before;
            return Ok((result, None));
        }
        let view = self.observe(browser).await;
        if let (Ok(view), false) = (&view, action.is_reading()) {
            result.push(&what_changed(before, view));
        }
        if let Err(error) = &view {
            // The caller must know that the action was done, or may do it again.
            result
                .say("; then the page could not be read: ")
                .push(&self.redactor.mask_message(error));
        }
        // The page may give away a value that stands in the result.
        Ok((self.redactor.rescan(&result), view.ok()))
    }

    /// The captions of the page's fields that are left empty because a value was not allowed into them.
    pub(crate) fn withheld_fields(&self) -> Vec<Masked> {
        let on_page = self.commits.withheld.iter().filter(|&&r#ref| self.sight.has(r#ref));
        on_page.map(|&r#ref| self.sight.title_of(r#ref)).collect()
    }

    /// The user speaks again, and knows what was left empty.
    pub(crate) fn begin_turn(&mut self) {
        self.commits.withheld.clear();
    }

    /// Starts a new chat. The placeholders stay as they are.
    pub(crate) fn new_chat(&mut self) {
        self.history.chat.clear();
        self.history.task = None;
    }

    /// Adds an entry to the audit log, if the run keeps one.
    pub(crate) async fn audit(
        &mut self,
        user: &mut impl User,
        entry: impl FnOnce(&mut Redactor) -> AuditEntry,
    ) -> Result<()> {
        if !self.history.is_audited {
            return Ok(());
        }
        user.audit(&entry(&mut self.redactor)).await
    }
}

fn what_changed(before: Option<View>, after: &View) -> Masked {
    let change = before.and_then(|before| change_between(&before, after));
    change.as_ref().map(describe_change).unwrap_or_default()
}

impl fmt::Debug for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Guard").field("redactor", &self.redactor).finish_non_exhaustive()
    }
}
