//! The one way out of the vault: the release rule, the user's say, and the record of both.

use zeroize::Zeroizing;

use super::{Guard, User};
use crate::action::{Decision, Destination, Reason};
use crate::audit::AuditEntry;
use crate::detect::Purpose;
use crate::error::{ErrorKind, Result, error};
use crate::mask::{Masked, SEALED, Site, Slot};

impl Guard {
    fn masked_name(&self, site: &Site) -> Masked {
        Masked::own(self.redactor.redact(site.as_str()))
    }

    async fn note_release(
        &self,
        user: &mut impl User,
        slot: Slot,
        site: &Site,
        act: &Masked,
    ) -> Result<()> {
        if !self.is_audited {
            return Ok(());
        }
        let (placeholder, site) = (self.redactor.placeholder(slot), self.masked_name(site));
        user.audit(&AuditEntry::Release { placeholder, act: act.clone(), site }).await
    }

    /// Whether a server may have all the values in these texts. The user is asked once for them.
    pub(super) async fn release_together(
        &mut self,
        user: &mut impl User,
        texts: &[&str],
        site: &Site,
        place: &Masked,
    ) -> Result<bool> {
        let (mut slots, mut act, mut is_foreign) = (Vec::new(), Masked::fixed("put"), false);
        for slot in self.slots_in(&texts.join("\n"))? {
            let to = Destination { site, field: None };
            let Ok(objections) = self.policy.objections(self.redactor.vault().entry(slot), &to)
            else {
                return Ok(false);
            };
            is_foreign |= !objections.is_empty();
            if !slots.contains(&slot) {
                act.say(if slots.is_empty() { " " } else { ", " })
                    .push(&self.redactor.placeholder(slot));
                slots.push(slot);
            }
        }
        act.say(" into ").push(place);
        if is_foreign {
            match self.confirm(user, Reason::Tool, site, &act, false).await {
                Err(error) if error.kind() == ErrorKind::Refused => return Ok(false),
                outcome => outcome?,
            }
        }
        for slot in slots {
            self.note_release(user, slot, site, &act).await?;
        }
        Ok(true)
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
        let mut objections = self.policy.objections(entry, to)?;
        // What a search or filter does with a day or a year cannot be masked, and would show it.
        let is_public = to.field.is_some_and(|field| field.purpose() == Purpose::Public);
        let is_part_of_date = entry.kind.is_date() && self.redactor.is_short(slot);
        if is_public && is_part_of_date && !objections.contains(&Reason::OtherField) {
            objections.push(Reason::OtherField);
        }
        for reason in objections {
            self.confirm(user, reason, to.site, act, own_data).await?;
        }
        self.note_release(user, slot, to.site, act).await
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
        let decision = match self.policy.is_approved(reason, site) {
            true => None,
            false => Some(user.confirm(&reason.confirmation(act, site, own_data)).await?),
        };
        if self.is_audited {
            let site = self.masked_name(site);
            user.audit(&AuditEntry::Decision { reason, act: act.clone(), site, decision }).await?;
        }
        match decision {
            None | Some(Decision::Once) => {}
            Some(Decision::Always) => self.policy.remember(reason, site),
            Some(no) => {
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
}
