//! The one way out of the vault: the policy is applied, the user is asked, and both are logged.

use zeroize::Zeroizing;

use super::Actor;
use crate::action::{Confirmation, Decision, Reason};
use crate::browser::Browser;
use crate::error::{Error, ErrorKind, Result, error};
use crate::guard::User;
use crate::guard::policy::{Destination, Objection};
use crate::mask::{Masked, Redactor, SEALED, Site, Slot, masked};
use crate::record::{AuditEntry, Scope};

/// A value on its way out.
pub(super) struct Release<'a> {
    pub slot: Slot,
    pub to: Destination<'a>,
    /// What the user would call that, such as `e4 "Email"`.
    pub place: &'a Masked,
}

/// `put [A], [B] into e1, [C] into e2`.
fn describe(releases: &[&Release], redactor: &Redactor) -> Masked {
    let by_place = releases.chunk_by(|one, next| one.place == next.place).map(|together| {
        let placeholders = together.iter().map(|release| redactor.placeholder(release.slot));
        masked!("{} into {}", Masked::join(placeholders, ", "), together[0].place)
    });
    masked!("put {}", Masked::join(by_place, ", "))
}

/// For the log. The model may have made a site's name of guesses, so nothing is learned from it.
fn logged_name(site: &Site, redactor: &mut Redactor) -> Masked {
    redactor.mask_quotation(&redactor.redact(site.as_str()))
}

fn confirmation(
    objection: &Objection,
    act: &Masked,
    places: Vec<(String, String)>,
) -> Confirmation {
    let Objection { reason, site, own_data } = objection;
    let place =
        if site.tool_name().is_some() { String::new() } else { format!(" on {}", site.name()) };
    Confirmation {
        reason: *reason,
        site: site.name().into(),
        question: format!("The agent wants to {act}{place}. {} Allow it?", reason.concern()),
        action: act.without_refs(),
        places,
        concern: reason.concern().into(),
        own_data: *own_data,
        can_remember: *reason != Reason::Script,
    }
}

impl<B: Browser, U: User> Actor<'_, B, U> {
    /// The values that the placeholders of a text stand for.
    pub(super) fn slots_in(&self, written: &str) -> Result<Vec<Slot>> {
        if written.contains(SEALED) {
            return Err(error!(
                Refused,
                "{} hides a password for good, and cannot be typed", SEALED
            ));
        }
        let redactor = &self.guard.redactor;
        let mut slots = Vec::new();
        for token in redactor.tokens(written).filter(|token| !token.escaped) {
            let (slot, _) = redactor.vault().resolve(&token)?;
            if !slots.contains(&slot) {
                slots.push(slot);
            }
        }
        Ok(slots)
    }

    /// The model's text with its real values, once they have passed the release rule.
    pub(super) async fn release_text(
        &mut self,
        written: &str,
        to: Destination<'_>,
        place: &Masked,
    ) -> Result<Zeroizing<String>> {
        let releases: Vec<_> =
            self.slots_in(written)?.into_iter().map(|slot| Release { slot, to, place }).collect();
        self.release(&releases).await?;
        Ok(Zeroizing::new(self.guard.redactor.restore(written)))
    }

    /// The release rule, which every value passes before it goes anywhere. The user gets one
    /// question for all the values that meet the same objection.
    pub(super) async fn release(&mut self, releases: &[Release<'_>]) -> Result<()> {
        let mut questions: Vec<(Objection, Vec<&Release>)> = Vec::new();
        for release in releases {
            for objection in
                self.guard.policy.objections(&self.guard.redactor, release.slot, release.to)?
            {
                match questions.iter_mut().find(|(other, _)| *other == objection) {
                    Some((_, affected)) => affected.push(release),
                    None => questions.push((objection, vec![release])),
                }
            }
        }
        for (objection, affected) in questions {
            let scopes: Vec<Scope> =
                affected.iter().map(|release| Scope::Value(release.slot.entry)).collect();
            let redactor = &self.guard.redactor;
            let places = affected.iter().map(|release| {
                (redactor.placeholder(release.slot).into(), release.place.without_refs())
            });
            self.overcome(&objection, &scopes, &describe(&affected, redactor), places.collect())
                .await?;
        }
        for release in releases {
            let entry = |redactor: &mut Redactor| AuditEntry::Release {
                placeholder: redactor.placeholder(release.slot),
                act: describe(&[release], redactor),
                site: logged_name(release.to.site, redactor),
            };
            self.guard.audit(self.user, entry).await?;
        }
        Ok(())
    }

    /// Gets the user's yes to a step that releases no value. Returns whether they had to be asked.
    pub(super) async fn confirm(
        &mut self,
        reason: Reason,
        site: &Site,
        act: &Masked,
    ) -> Result<bool> {
        self.overcome(
            &Objection { reason, site: site.clone(), own_data: false },
            &[Scope::Step],
            act,
            Vec::new(),
        )
        .await
    }

    /// Asks the user, unless the answer is known. `act` is what would be done, such as "click e4".
    /// Returns whether they had to be asked.
    pub(super) async fn overcome(
        &mut self,
        objection: &Objection,
        scopes: &[Scope],
        act: &Masked,
        places: Vec<(String, String)>,
    ) -> Result<bool> {
        let Objection { reason, site, .. } = objection;
        let decision =
            if scopes.iter().all(|scope| self.guard.policy.is_approved(*reason, site, *scope)) {
                None
            } else if self.guard.policy.is_barred(objection) {
                Some(Decision::Deny)
            } else {
                Some(self.user.confirm(&confirmation(objection, act, places)).await?)
            };
        let entry = |redactor: &mut Redactor| AuditEntry::Decision {
            reason: *reason,
            act: act.clone(),
            site: logged_name(site, redactor),
            decision,
        };
        self.guard.audit(self.user, entry).await?;
        let Some(decision) = decision else { return Ok(false) };
        self.guard.policy.learn(objection, scopes, decision);
        if matches!(decision, Decision::Once | Decision::Always | Decision::AllOwnData) {
            return Ok(true);
        }
        self.refusal = Some((*reason, decision));
        Err(self.refused(objection, decision, act))
    }

    /// The error for a step that got no yes. With nobody to ask, it names the option that allows it.
    fn refused(&mut self, objection: &Objection, decision: Decision, act: &Masked) -> Error {
        let Objection { reason, site, .. } = objection;
        // Masking a name that the model made up would confirm its guesses.
        let name = if self.guard.sight.frames.iter().any(|frame| frame.site == *site) {
            self.guard.redactor.mask(site.name())
        } else if act.contains(site.name()) {
            act.excerpt(site.name())
        } else {
            Masked::fixed("its site")
        };
        let remedy = if decision != Decision::Unanswered {
            Masked::fixed("The user said no.")
        } else if *reason == Reason::Script {
            Masked::fixed("Only a person can allow it, through `confirm`.")
        } else if *reason == Reason::Navigation || objection.is_about_own_data() {
            Masked::fixed("The user can allow it by adding the site to `allow`.")
        } else {
            masked!("The user can allow it by adding {}@{} to `approve`.", reason.name(), name)
        };
        let place =
            if *reason == Reason::Tool { Masked::default() } else { masked!(" on {}", name) };
        masked!("refused to {}{}. {} {}", act.shortened(400), place, reason.concern(), remedy)
            .into_error(ErrorKind::Refused)
    }
}
