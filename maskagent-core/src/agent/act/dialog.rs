//! The browser's own `confirm` and `prompt` dialogs, which stop a page until they are answered.

use crate::action::Destination;
use crate::agent::{Guard, User};
use crate::browser::{Browser, BrowserCall};
use crate::detect::FieldFacts;
use crate::error::Result;
use crate::mask::{Masked, Origin, Site, Way};
use crate::page::{View, quoted};

pub(in crate::agent) struct Dialog {
    pub view: View,
    pub site: Site,
    /// Its message, masked and in quotes.
    pub title: Masked,
    /// Its message stands as the label of a field.
    facts: FieldFacts,
}

impl Dialog {
    /// Unmasked.
    pub(in crate::agent) fn message(&self) -> &str {
        &self.facts.label
    }
}

impl Guard {
    pub(in crate::agent) async fn open_dialog(
        &mut self,
        browser: &mut impl Browser,
    ) -> Result<Option<Dialog>> {
        if !self.has_page {
            return Ok(None);
        }
        let dialog = browser.call(BrowserCall::Dialog).await?;
        let Some(message) = dialog["message"].as_str() else { return Ok(None) };
        let site =
            dialog["url"].as_str().and_then(Site::of).unwrap_or_else(|| Site::anonymous("dialog"));
        let masked = self.redactor.mask_from(message, Origin::Page(&site));
        Ok(Some(Dialog {
            view: View::of_dialog(&masked, dialog["type"] == "prompt"),
            site,
            title: quoted(&masked.shortened(300)),
            facts: FieldFacts { label: message.into(), ..FieldFacts::default() },
        }))
    }

    pub(super) async fn answer(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        dialog: &Dialog,
        accept: bool,
        text: Option<&str>,
    ) -> Result<Masked> {
        let mut place = Masked::fixed("the dialog ");
        place.push(&dialog.title);
        self.sighting.check_dialog(dialog.message())?;
        if accept {
            let act = Masked::fixed("accept ").push(&place).clone();
            self.may_accept(user, &dialog.site, dialog.message(), &act).await?;
        } else {
            self.commits.start_afresh();
        }
        let to = Destination { site: &dialog.site, field: Some(&dialog.facts) };
        let real = match text.filter(|_| accept && dialog.view.dialog == Some(true)) {
            Some(text) => Some(self.release_text(user, text, &to, &place).await?),
            None => None,
        };
        if let Some(text) = text.filter(|_| real.is_some()) {
            self.redactor.note_sent(text, Way::Request(dialog.facts.purpose().kind()));
        }
        let text = real.as_ref().map(|real| real.as_str());
        browser.call(BrowserCall::AnswerDialog { accept, text }).await?;
        Ok(Masked::fixed(if accept { "accepted the dialog" } else { "dismissed the dialog" }))
    }
}
