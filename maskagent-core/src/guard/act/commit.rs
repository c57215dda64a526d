//! Asks the user before a click, key, choice or address that pays, deletes or submits.

use serde_json::{Value, json};
use url::Url;

use super::Actor;
use super::locate::Element;
use crate::action::{Reason, Receiver, Risk, Sign, has_token, risk_of_address, risk_of_choice};
use crate::browser::{Browser, BrowserCall, Typed};
use crate::error::{Error, ErrorKind, Result, error};
use crate::guard::User;
use crate::mask::{Masked, Site, masked};
use crate::page::quoted;

/// While the user thinks, the page can change, so a step is looked at again after each question. It
/// is given up after this many looks.
pub(super) const MAX_QUESTIONS: usize = 4;

pub(super) fn kept_changing() -> Error {
    error!(InvalidAction, "nothing was done, as the page kept changing")
}

fn read_only(act: &Masked) -> Error {
    masked!("refused to {}: this run is read-only, and can only follow links", act)
        .into_error(ErrorKind::Refused)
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

impl<B: Browser, U: User> Actor<'_, B, U> {
    /// What would receive the event that `request` describes.
    pub(super) async fn receiver(
        &mut self,
        frame: usize,
        request: Value,
    ) -> Result<Option<Receiver>> {
        let receiver: Option<Receiver> = self.ask_frame(frame, request.clone()).await?;
        if !receiver.as_ref().is_some_and(|receiver| receiver.opaque) {
            return Ok(receiver);
        }
        let id = self.guard.sight.frames[frame].id.as_deref();
        match self.browser.perform(BrowserCall::Survey { frame: id, closed_roots: true }).await {
            Ok(()) => self.ask_frame(frame, request).await,
            Err(error) if error.kind() == ErrorKind::Limit => Ok(receiver),
            Err(error) => Err(error),
        }
    }

    /// Checks a click or key against the policy.
    pub(super) async fn may_activate(
        &mut self,
        attempt: &Attempt<'_>,
        receiver: &Receiver,
    ) -> Result<Verdict> {
        let is_in_top_frame = attempt.frame == 0;
        if is_in_top_frame && let Some(site) = Site::of(&receiver.href) {
            self.guard.policy.may_visit(&site)?;
        }
        if receiver.is_inert() {
            return Ok(Verdict::Go);
        }
        let risk = self.risk_of(attempt, receiver);
        let commits = &mut self.guard.commits;
        let is_strict = commits.read_only || commits.confirm_submits;
        let is_followed = is_strict
            && is_in_top_frame
            && receiver.is_plain_link()
            && receiver.href.starts_with("http");
        let only_leads_on = if is_strict {
            is_followed || receiver.only_unfolds()
        } else {
            receiver.only_leads_on()
        };
        if commits.read_only && (!only_leads_on || risk.is_some()) {
            return Err(read_only(attempt.act));
        }
        // A second link in a row that says "Delete" is the answer to the page's question.
        let is_first = commits.announced != Some(Reason::Deletion);
        let was_asked = match risk {
            risk if receiver.is_choice() => self.may_choose(attempt, receiver, risk).await?,
            Some(Risk { reason, sign: Sign::Caption(_) }) if only_leads_on && is_first => {
                commits.start_afresh(Some(reason));
                false
            }
            None if only_leads_on => {
                commits.start_afresh(None);
                false
            }
            risk => self.ask_once(attempt, receiver, risk).await?,
        };
        if was_asked {
            return self.look_again().await;
        }
        // What the model has typed may go along to the next page, and be repeated there.
        if receiver.is_plain_link() && !receiver.href.contains(['?', '#']) {
            self.guard.redactor.authorship.leave();
        } else {
            self.guard.redactor.authorship.hop();
        }
        Ok(if is_followed { Verdict::Follow(receiver.href.clone()) } else { Verdict::Go })
    }

    async fn look_again(&mut self) -> Result<Verdict> {
        self.guard.sight.seen.check_page(self.browser, None).await?;
        Ok(Verdict::LookAgain)
    }

    /// Checks an address that the model composed as a link to it would be checked.
    pub(super) async fn may_request(&mut self, url: &Url, site: &Site, act: &Masked) -> Result<()> {
        let risk = risk_of_address(url);
        if risk.is_none() && !has_token(url) {
            return Ok(());
        }
        self.may_commit(risk, site, act).await
    }

    /// Checks a step of which it is known that it may send something, and what it risks.
    pub(super) async fn may_commit(
        &mut self,
        risk: Option<Reason>,
        site: &Site,
        act: &Masked,
    ) -> Result<()> {
        if self.guard.commits.read_only {
            return Err(read_only(act));
        }
        self.ask_about_risk(risk.map(|reason| (reason, act)), site, act).await.map(drop)
    }

    /// Asks about a risk, or failing that under `confirm_submits` about the step as such. Returns
    /// whether the user had to be asked.
    async fn ask_about_risk(
        &mut self,
        risk: Option<(Reason, &Masked)>,
        site: &Site,
        act: &Masked,
    ) -> Result<bool> {
        if let Some((reason, described)) = risk
            && self.confirm(reason, site, described).await?
        {
            return Ok(true);
        }
        Ok(self.guard.commits.confirm_submits && self.confirm(Reason::Submit, site, act).await?)
    }

    /// Asks about a key that deletes whatever is selected, or under `confirm_submits` about any key
    /// that a page may take for a command.
    pub(super) async fn may_press_shortcut(
        &mut self,
        attempt: &Attempt<'_>,
        deletes: bool,
    ) -> Result<Verdict> {
        let reason = if deletes { Reason::Deletion } else { Reason::Submit };
        let step = Risk { reason, sign: Sign::Caption(String::new()) };
        let commits = &self.guard.commits;
        if commits.is_allowed_now(&step)
            || !(deletes || commits.confirm_submits || commits.read_only)
        {
            return Ok(Verdict::Go);
        }
        self.may_commit(deletes.then_some(reason), attempt.site, attempt.act).await?;
        self.guard.commits.allow(step, attempt.site, None, false);
        self.look_again().await
    }

    fn risk_of(&self, attempt: &Attempt, receiver: &Receiver) -> Option<Risk> {
        if receiver.is_choice() && receiver.checked {
            return None;
        }
        if receiver.is_choice() {
            return receiver
                .captions
                .iter()
                .find_map(|caption| risk_of_choice(&receiver.role, caption));
        }
        let is_in_form =
            |(outer, r#ref)| outer == attempt.frame && receiver.around.frames.contains(&r#ref);
        let mut frames = self.guard.sight.frames.iter();
        let frames_hold_card =
            frames.any(|frame| frame.holds_card && frame.parent.is_some_and(is_in_form));
        let by_surroundings =
            || receiver.risk_of_surroundings(frames_hold_card, self.guard.commits.announced);
        receiver.risk_of_caption().or_else(by_surroundings)
    }

    /// Checks the choice of an option, or the ticking of a box, before any field is changed.
    pub(super) async fn may_set(&mut self, element: &Element, option: Option<&str>) -> Result<()> {
        let risk = option.and_then(|option| risk_of_choice("option", option));
        let is_risky = |caption: &&String| risk_of_choice(&element.node.role, caption).is_some();
        let has_risky_caption = [&element.text, &element.node.name].iter().any(is_risky);
        if risk.is_none() && !has_risky_caption && !self.guard.commits.confirm_submits {
            return Ok(());
        }
        let request = json!({"op": "receiver", "ref": element.r#ref});
        let Some(receiver) = self.receiver(element.frame, request).await? else { return Ok(()) };
        let act = masked!("set {}", element.title);
        let attempt = Attempt { frame: element.frame, site: &element.site, act: &act };
        let risk = if option.is_some() { risk } else { self.risk_of(&attempt, &receiver) };
        self.may_choose(&attempt, &receiver, risk).await.map(drop)
    }

    /// A choice that waits for its form to be sent is judged with that form. Returns whether the
    /// user had to be asked.
    async fn may_choose(
        &mut self,
        attempt: &Attempt<'_>,
        receiver: &Receiver,
        risk: Option<Risk>,
    ) -> Result<bool> {
        if risk.is_none() && !self.guard.commits.confirm_submits {
            return Ok(false);
        }
        if receiver.seems_to_wait()
            && let Some(element) = receiver.r#ref
        {
            let frame = self.guard.sight.frames[attempt.frame].id.as_deref();
            match self.browser.reply_to(BrowserCall::HearsChange { frame, element }).await {
                Ok(Some(false)) => return Ok(false),
                Err(error) if error.is_fatal() && error.kind() != ErrorKind::Unsupported => {
                    return Err(error);
                }
                _ => {}
            }
        }
        self.ask_once(attempt, receiver, risk).await
    }

    /// Asks about a step, unless the user has just said yes to it. Returns whether they had to be asked.
    async fn ask_once(
        &mut self,
        attempt: &Attempt<'_>,
        receiver: &Receiver,
        risk: Option<Risk>,
    ) -> Result<bool> {
        let caption = receiver.captions.first().cloned().unwrap_or_default();
        let step =
            risk.clone().unwrap_or(Risk { reason: Reason::Submit, sign: Sign::Caption(caption) });
        if self.guard.commits.is_allowed_now(&step) {
            return Ok(false);
        }
        let is_covered = self.guard.commits.spend_grant(risk.as_ref(), attempt.site, receiver);
        let open_risk = if is_covered { None } else { risk };
        let described =
            open_risk.map(|risk| (risk.reason, self.with_sign(attempt.act, &risk.sign)));
        let described = described.as_ref().map(|(reason, act)| (*reason, act));
        let was_asked = self.ask_about_gaps(attempt, receiver).await?
            | self.ask_about_risk(described, attempt.site, attempt.act).await?;
        self.guard.commits.allow(step, attempt.site, Some(receiver), is_covered);
        Ok(was_asked)
    }

    /// Asks before a form is sent without a value that was not allowed into it. Returns whether the
    /// user had to be asked.
    async fn ask_about_gaps(&mut self, attempt: &Attempt<'_>, receiver: &Receiver) -> Result<bool> {
        let withheld = self.guard.withheld_fields();
        // Under `confirm_submits` the user is asked anyway.
        if withheld.is_empty() || !receiver.sends_form() || self.guard.commits.confirm_submits {
            return Ok(false);
        }
        let act =
            masked!("{}, with nothing entered into {},", attempt.act, Masked::join(withheld, ", "));
        let was_asked = self.confirm(Reason::Submit, attempt.site, &act).await?;
        self.guard.commits.withheld.clear();
        Ok(was_asked)
    }

    /// What would be done, and whatever shows the risk if the target's own name does not.
    fn with_sign(&mut self, act: &Masked, sign: &Sign) -> Masked {
        let lead = match sign {
            Sign::Card => return masked!("{}, in a form that holds a card,", act),
            Sign::Caption(_) => "which activates",
            Sign::Choice(_) => "which chooses",
            Sign::Chosen(_) => "in a form that is set to",
            Sign::Question(_) => "in answer to",
        };
        // The text is out of its context here, where it could be half of a value or one without its
        // label. So it is quoted only as far as the view has shown it.
        let text = self.guard.redactor.mask(sign.text());
        let is_named_already = act.contains(&*quoted(&text.shortened(60)));
        if text.is_empty() || is_named_already || !self.guard.sight.has_shown(&text) {
            return act.clone();
        }
        masked!("{}, {} {},", act, lead, quoted(&text.shortened(160)))
    }
}
