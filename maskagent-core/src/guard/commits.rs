//! Which steps need a question because they pay, delete or submit, so that each is asked about once.
//!
//! The page's words are read in `action/receiver.rs`, and the user is asked in `act/commit.rs`.

use crate::action::{Reason, Receiver, Risk, Sign, Stance, Words};
use crate::mask::Site;

/// What the last steps mean for the next question.
#[derive(Default)]
pub(super) struct Commits {
    /// Nothing may be done that could change anything.
    pub read_only: bool,
    /// The user is asked before anything is sent, whatever it is called.
    pub confirm_submits: bool,
    /// What the last step said that it leads to, such as a link to a page that deletes.
    pub announced: Option<Reason>,
    /// The refs of the fields into which a value was not allowed, and that have got no other since.
    pub withheld: Vec<u32>,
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

/// Whether a step is the yes to a question that the page asks.
fn answers_question(risk: &Risk, receiver: &Receiver) -> bool {
    matches!(risk.sign, Sign::Question(_)) && receiver.stance() == Stance::Agrees
}

impl Grant {
    fn is_about(&self, reason: Reason, site: &Site, words: &str) -> bool {
        let agreed = Words::of(self.risk.sign.text());
        self.risk.reason == reason && self.site == *site && !Words::of(words).goes_beyond(&agreed)
    }

    /// Whether a step only completes the one that the user said yes to.
    fn covers(&self, risk: &Risk, site: &Site, receiver: &Receiver) -> bool {
        let sends_choice = matches!((&self.risk.sign, &risk.sign), (Sign::Choice(made), Sign::Chosen(sent)) if made == sent);
        let repeats = Words::of(risk.sign.text()).only_repeats(&Words::of(self.risk.sign.text()));
        let is_in_new_dialog = receiver.around.in_dialog && !self.in_dialog;
        let confirms = is_in_new_dialog && (receiver.stance() == Stance::Agrees || repeats);
        self.is_about(risk.reason, site, risk.sign.text())
            && (sends_choice || answers_question(risk, receiver) || confirms)
    }
}

impl Commits {
    pub(super) fn new(read_only: bool, confirm_submits: bool) -> Self {
        Self { read_only, confirm_submits, ..Self::default() }
    }

    pub(super) fn begin_action(&mut self) {
        self.allowed_now.clear();
    }

    /// The next step follows from no earlier one, unless this one has `announced` what it leads to.
    pub(super) fn start_afresh(&mut self, announced: Option<Reason>) {
        (self.announced, self.granted) = (announced, None);
    }

    pub(super) fn is_allowed_now(&self, step: &Risk) -> bool {
        self.allowed_now.contains(step)
    }

    /// Uses up the yes to the last step. Returns whether it covers this one.
    pub(super) fn spend_grant(
        &mut self,
        risk: Option<&Risk>,
        site: &Site,
        receiver: &Receiver,
    ) -> bool {
        self.granted
            .take()
            .zip(risk)
            .is_some_and(|(grant, risk)| grant.covers(risk, site, receiver))
    }

    /// The same for one of the browser's own dialogs. Returns the risk that is left to ask about.
    pub(super) fn risk_of_dialog(&mut self, site: &Site, message: &str) -> Option<Reason> {
        let (announced, granted) = (self.announced.take(), self.granted.take());
        let reason = Words::of(message).mentions().or(announced)?;
        let is_covered = granted.is_some_and(|grant| grant.is_about(reason, site, message));
        (!is_covered).then_some(reason)
    }

    /// Notes a step that may go ahead. If it `was_covered`, the user said yes only to the one before.
    pub(super) fn allow(
        &mut self,
        step: Risk,
        site: &Site,
        receiver: Option<&Receiver>,
        was_covered: bool,
    ) {
        // The answer to the page's question is the last step, and covers no further one.
        let is_last = receiver.is_some_and(|receiver| answers_question(&step, receiver));
        let may_lead_on = !was_covered || matches!(step.sign, Sign::Chosen(_));
        let in_dialog = receiver.is_some_and(|receiver| receiver.around.in_dialog);
        let grant = Grant { risk: step.clone(), site: site.clone(), in_dialog };
        self.granted = (step.reason != Reason::Submit && may_lead_on && !is_last).then_some(grant);
        self.announced = None;
        self.allowed_now.push(step);
    }
}
