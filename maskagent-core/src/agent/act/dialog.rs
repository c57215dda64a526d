//! The browser's own `confirm` and `prompt` dialogs, which stop a page until they are answered.

use crate::action::{Destination, risk_of};
use crate::agent::{Guard, User};
use crate::browser::{Browser, BrowserCall};
use crate::detect::FieldFacts;
use crate::error::Result;
use crate::mask::{Masked, Origin, Site};
use crate::page::{View, quoted};

pub(in crate::agent) struct Dialog {
    pub view: View,
    pub site: Site,
    /// Its message, masked and in quotes.
    pub title: Masked,
    /// Its message stands as the label of a field.
    facts: FieldFacts,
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
        // A message is longer than a caption, so it is read a few words at a time.
        let words: Vec<&str> = dialog.facts.label.split_whitespace().take(100).collect();
        let risk =
            (0..words.len()).find_map(|at| risk_of(&words[at..words.len().min(at + 4)].join(" ")));
        if let Some(reason) = risk.filter(|_| accept) {
            self.confirm(user, reason, &dialog.site, Masked::fixed("accept ").push(&place), false)
                .await?;
        }
        let to = Destination { site: &dialog.site, field: Some(&dialog.facts) };
        let real = match text.filter(|_| accept && dialog.view.dialog == Some(true)) {
            Some(text) => Some(self.release_text(user, text, &to, &place).await?),
            None => None,
        };
        let text = real.as_ref().map(|real| real.as_str());
        browser.call(BrowserCall::AnswerDialog { accept, text }).await?;
        Ok(Masked::fixed(if accept { "accepted the dialog" } else { "dismissed the dialog" }))
    }
}
