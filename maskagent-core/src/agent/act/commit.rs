//! The question before a step that pays, deletes or submits. It is asked once, at the step that does it.

use serde_json::{Value, json};
use url::Url;

use super::locate::Element;
use crate::action::{
    Reason, Receiver, Risk, Sign, Stance, Words, has_token, risk_of_address, risk_of_choice,
};
use crate::agent::{Guard, User};
use crate::browser::{Browser, BrowserCall};
use crate::error::{Error, ErrorKind, Result, error};
use crate::mask::{Masked, Origin, Site};
use crate::page::quoted;

/// While the user thinks, the page can change, so a step is looked at again after each question. It
/// is given up after this many looks.
pub(super) const MAX_QUESTIONS: usize = 4;

pub(super) fn kept_changing() -> Error {
    error!(InvalidAction, "nothing was done, as the page kept changing while the user was asked")
}

/// What the last steps mean for the next question.
#[derive(Default)]
pub(in crate::agent) struct Commits {
    /// Nothing may be done that could change anything.
    read_only: bool,
    /// The user is asked before anything is sent, whatever it is called.
    confirm_submits: bool,
    /// What the last step said that it leads to, such as a link to a page that deletes.
    announced: Option<Reason>,
    /// The user's yes to the last step, which also answers the page's own "are you sure?".
    granted: Option<Grant>,
    /// What the user has allowed during the action that is under way.
    allowed_now: Vec<Risk>,
}

struct Grant {
    risk: Risk,
    site: Site,
    in_dialog: bool,
}

/// What is to happen to a click or key once it has been judged.
#[derive(PartialEq, Eq)]
pub(super) enum Verdict {
    Go,
    /// The user was asked, and the page may have changed meanwhile.
    LookAgain,
    /// The link's address is to be loaded. A click could start any script around the link.
    Follow(String),
}

/// A step that is about to be taken.
pub(super) struct Attempt<'a> {
    /// Its frame, by index.
    pub frame: usize,
    pub site: &'a Site,
    /// What would be done, such as `click e4 "Send"`.
    pub act: &'a Masked,
}

impl Commits {
    pub(in crate::agent) fn new(read_only: bool, confirm_submits: bool) -> Self {
        Self { read_only, confirm_submits, ..Self::default() }
    }

    pub(super) fn begin_action(&mut self) {
        self.allowed_now.clear();
    }

    /// The model has gone elsewhere, so the next step follows from no earlier one.
    pub(super) fn start_afresh(&mut self) {
        (self.announced, self.granted) = (None, None);
    }
}

impl Grant {
    /// Whether a step only completes the one that the user said yes to.
    fn covers(&self, risk: &Risk, site: &Site, receiver: &Receiver) -> bool {
        let is_same_matter = self.risk.reason == risk.reason && self.site == *site;
        let sends_choice =
            matches!((&self.risk.sign, &risk.sign), (Sign::Choice(a), Sign::Chosen(b)) if a == b);
        let answers = matches!(risk.sign, Sign::Question(_)) && receiver.stance() == Stance::Agrees;
        let (agreed, asked) = (Words::of(self.risk.sign.text()), Words::of(risk.sign.text()));
        let is_in_new_dialog = receiver.around.in_dialog && !self.in_dialog;
        let confirms = is_in_new_dialog
            && (receiver.stance() == Stance::Agrees || asked.only_repeats(&agreed));
        is_same_matter && !asked.goes_beyond(&agreed) && (sends_choice || answers || confirms)
    }
}

fn read_only(act: &Masked) -> Error {
    let mut message = Masked::fixed("refused to ");
    message.push(act).say(": this run is read-only, and can only follow links");
    Error::from_masked(ErrorKind::Refused, &message)
}

impl Guard {
    /// What would receive the event that `request` describes.
    pub(super) async fn receiver(
        &mut self,
        browser: &mut impl Browser,
        frame: usize,
        request: Value,
    ) -> Result<Option<Receiver>> {
        let receiver: Option<Receiver> = self.ask_frame(browser, frame, request.clone()).await?;
        if !receiver.as_ref().is_some_and(|receiver| receiver.opaque) {
            return Ok(receiver);
        }
        let survey =
            BrowserCall::Survey { frame: self.frames[frame].id.as_deref(), closed_roots: true };
        match browser.call(survey).await {
            Err(error) if error.kind() == ErrorKind::Limit => Ok(receiver),
            surveyed => {
                surveyed?;
                self.ask_frame(browser, frame, request).await
            }
        }
    }

    /// Checks a click or key against the policy.
    pub(super) async fn may_activate(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        attempt: &Attempt<'_>,
        receiver: &Receiver,
    ) -> Result<Verdict> {
        if let Some(site) = Site::of(&receiver.href).filter(|_| attempt.frame == 0) {
            self.policy.may_visit(&site)?;
        }
        if receiver.is_inert() {
            return Ok(Verdict::Go);
        }
        let risk = self.risk_of(attempt, receiver);
        let is_strict = self.commits.read_only || self.commits.confirm_submits;
        let is_followed = is_strict
            && attempt.frame == 0
            && receiver.is_plain_link()
            && receiver.href.starts_with("http");
        let only_leads_on = if is_strict {
            is_followed || receiver.only_unfolds()
        } else {
            receiver.only_leads_on()
        };
        if self.commits.read_only && (!only_leads_on || risk.is_some()) {
            return Err(read_only(attempt.act));
        }
        // A second link in a row that says "Delete" is the answer to the page's question.
        let is_first = self.commits.announced != Some(Reason::Deletion);
        let was_asked = match risk {
            risk if receiver.is_choice() => {
                self.may_choose(browser, user, attempt, receiver, risk).await?
            }
            Some(Risk { reason, sign: Sign::Caption(_) }) if only_leads_on && is_first => {
                (self.commits.announced, self.commits.granted) = (Some(reason), None);
                false
            }
            None if only_leads_on => {
                self.commits.start_afresh();
                false
            }
            risk => self.ask_once(user, attempt, receiver, risk).await?,
        };
        if was_asked {
            self.check_sighting(browser, None).await?;
            return Ok(Verdict::LookAgain);
        }
        Ok(if is_followed { Verdict::Follow(receiver.href.clone()) } else { Verdict::Go })
    }

    /// Checks an address that the model composed as a link to it would be checked.
    pub(super) async fn may_request(
        &mut self,
        user: &mut impl User,
        url: &Url,
        site: &Site,
        act: &Masked,
    ) -> Result<()> {
        let risk = risk_of_address(url);
        if risk.is_none() && !has_token(url) {
            return Ok(());
        } else if self.commits.read_only {
            return Err(read_only(act));
        }
        match risk.or(self.commits.confirm_submits.then_some(Reason::Submit)) {
            Some(reason) => self.confirm(user, reason, site, act, false).await,
            None => Ok(()),
        }
    }

    /// Notes where an activation may take the texts that the model has typed.
    pub(super) fn note_activation(&mut self, receiver: &Receiver) {
        if receiver.is_plain_link() && !receiver.href.contains(['?', '#']) {
            self.redactor.authorship.leave();
        } else if !receiver.is_inert() {
            self.redactor.authorship.hop();
        }
    }

    /// Asks about a key that deletes whatever is selected, or under `confirm_submits` about any key
    /// that a page may take for a command. Returns whether the user had to be asked.
    pub(super) async fn may_press_shortcut(
        &mut self,
        user: &mut impl User,
        attempt: &Attempt<'_>,
        deletes: bool,
    ) -> Result<bool> {
        let reason = if deletes { Reason::Deletion } else { Reason::Submit };
        let risk = Risk { reason, sign: Sign::Caption(String::new()) };
        if self.commits.read_only {
            return Err(read_only(attempt.act));
        } else if self.commits.allowed_now.contains(&risk)
            || !(deletes || self.commits.confirm_submits)
        {
            return Ok(false);
        }
        self.confirm(user, reason, attempt.site, attempt.act, false).await?;
        self.commits.allowed_now.push(risk.clone());
        self.commits.granted =
            deletes.then(|| Grant { risk, site: attempt.site.clone(), in_dialog: false });
        Ok(true)
    }

    fn risk_of(&self, attempt: &Attempt, receiver: &Receiver) -> Option<Risk> {
        if receiver.is_choice() {
            let mut captions = receiver.captions.iter().filter(|_| !receiver.checked);
            return captions.find_map(|caption| risk_of_choice(&receiver.role, caption));
        }
        let frames_hold_card = self.frames.iter().any(|frame| {
            let is_in_form =
                |(outer, r#ref)| outer == attempt.frame && receiver.around.frames.contains(&r#ref);
            frame.holds_card && frame.parent.is_some_and(is_in_form)
        });
        let by_surroundings =
            || receiver.risk_of_surroundings(frames_hold_card, self.commits.announced);
        receiver.risk_of_caption().or_else(by_surroundings)
    }

    /// Checks the choice of an option, or the ticking of a box, before any field is changed.
    pub(super) async fn may_set(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        element: &Element,
        option: Option<&str>,
    ) -> Result<()> {
        let risk = option.and_then(|option| risk_of_choice("option", option));
        let captions = [&element.text, &element.node.name];
        let is_risky = |caption: &&String| risk_of_choice(&element.node.role, caption).is_some();
        if risk.is_none() && !captions.iter().any(is_risky) && !self.commits.confirm_submits {
            return Ok(());
        }
        let request = json!({"op": "receiver", "ref": element.r#ref});
        let Some(receiver) = self.receiver(browser, element.frame, request).await? else {
            return Ok(());
        };
        let act = element.after("set");
        let attempt = Attempt { frame: element.frame, site: &element.site, act: &act };
        let risk = if option.is_some() { risk } else { self.risk_of(&attempt, &receiver) };
        self.may_choose(browser, user, &attempt, &receiver, risk).await.map(drop)
    }

    /// A choice that waits for its form to be sent is judged with that form.
    async fn may_choose(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        attempt: &Attempt<'_>,
        receiver: &Receiver,
        risk: Option<Risk>,
    ) -> Result<bool> {
        if risk.is_none() && !self.commits.confirm_submits {
            return Ok(false);
        }
        if let Some(element) = receiver.r#ref.filter(|_| receiver.seems_to_wait()) {
            let frame = self.frames[attempt.frame].id.as_deref();
            match browser.call(BrowserCall::HearsChange { frame, element }).await {
                Ok(Value::Bool(false)) => return Ok(false),
                Err(error) if error.is_fatal() && error.kind() != ErrorKind::Unsupported => {
                    return Err(error);
                }
                _ => {}
            }
        }
        self.ask_once(user, attempt, receiver, risk).await
    }

    /// Asks about a step's risk, unless the user has just said yes to it.
    async fn ask_once(
        &mut self,
        user: &mut impl User,
        attempt: &Attempt<'_>,
        receiver: &Receiver,
        risk: Option<Risk>,
    ) -> Result<bool> {
        let caption = receiver.captions.first().cloned().unwrap_or_default();
        let submit = Risk { reason: Reason::Submit, sign: Sign::Caption(caption) };
        let step = risk.clone().unwrap_or(submit.clone());
        if self.commits.allowed_now.contains(&step) {
            return Ok(false);
        }
        let earlier = self.commits.granted.take();
        let mut was_asked = false;
        if let Some(risk) = risk {
            let is_covered =
                earlier.is_some_and(|grant| grant.covers(&risk, attempt.site, receiver));
            if !is_covered {
                was_asked = !self.policy.is_approved(risk.reason, attempt.site);
                let act = self.with_sign(attempt, &risk.sign);
                self.confirm(user, risk.reason, attempt.site, &act, false).await?;
            }
            // The answer to the page's question is the last step, and covers no further one.
            if !is_covered || matches!(risk.sign, Sign::Chosen(_)) {
                let (site, in_dialog) = (attempt.site.clone(), receiver.around.in_dialog);
                let is_last =
                    matches!(risk.sign, Sign::Question(_)) && receiver.stance() == Stance::Agrees;
                self.commits.granted = (!is_last).then_some(Grant { risk, site, in_dialog });
            }
        }
        if self.commits.confirm_submits && !was_asked {
            was_asked = !self.policy.is_approved(Reason::Submit, attempt.site);
            self.confirm(user, Reason::Submit, attempt.site, attempt.act, false).await?;
        }
        self.commits.announced = None;
        self.commits.allowed_now.push(step);
        Ok(was_asked)
    }

    /// What would be done, and whatever shows the risk if the target's own name does not.
    fn with_sign(&mut self, attempt: &Attempt, sign: &Sign) -> Masked {
        let mut act = attempt.act.clone();
        let (lead, text) = match sign {
            Sign::Card => return act.say(", in a form that holds a card,").clone(),
            Sign::Caption(text) => (", which activates ", text),
            Sign::Choice(text) => (", which chooses ", text),
            Sign::Chosen(text) => (", in a form that is set to ", text),
            Sign::Question(text) => (", in answer to ", text),
        };
        // The text is out of its context here, where it could be half of a value or one without its
        // label. So it is quoted only as far as the view has shown it.
        let masked = self.redactor.mask_from(text, Origin::Elsewhere);
        let shown = quoted(&masked.shortened(160));
        if !text.is_empty()
            && !act.contains(&*quoted(&masked.shortened(60)))
            && self.has_shown(&masked)
        {
            act.say(lead).push(&shown).say(",");
        }
        act
    }

    /// Checks the accepting of one of the browser's own dialogs.
    pub(super) async fn may_accept(
        &mut self,
        user: &mut impl User,
        site: &Site,
        message: &str,
        act: &Masked,
    ) -> Result<()> {
        if self.commits.read_only {
            return Err(read_only(act));
        }
        let reason = Words::of(message).mentions().or(self.commits.announced.take());
        let granted = self.commits.granted.take().filter(|grant| {
            let agreed = Words::of(grant.risk.sign.text());
            grant.site == *site && !Words::of(message).goes_beyond(&agreed)
        });
        let mut was_asked = false;
        if let Some(reason) =
            reason.filter(|reason| granted.is_none_or(|grant| grant.risk.reason != *reason))
        {
            was_asked = !self.policy.is_approved(reason, site);
            self.confirm(user, reason, site, act, false).await?;
        }
        if self.commits.confirm_submits && !was_asked {
            self.confirm(user, Reason::Submit, site, act, false).await?;
        }
        Ok(())
    }
}
