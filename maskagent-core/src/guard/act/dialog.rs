//! DIALOG, which answers one of the browser's own dialogs.

use super::Actor;
use crate::browser::{Browser, BrowserCall, Typed};
use crate::detect::FieldFacts;
use crate::error::Result;
use crate::guard::User;
use crate::guard::policy::Destination;
use crate::guard::sight::Dialog;
use crate::mask::{Masked, Way, masked};

impl<B: Browser, U: User> Actor<'_, B, U> {
    pub(super) async fn answer_dialog(
        &mut self,
        dialog: &Dialog,
        accept: bool,
        text: Option<&str>,
    ) -> Result<Masked> {
        self.guard.sight.seen.check_dialog(dialog)?;
        if !accept {
            self.guard.commits.start_afresh(None);
            self.browser.perform(BrowserCall::AnswerDialog { accept, text: None }).await?;
            return Ok(Masked::fixed("dismissed the dialog"));
        }
        let place = masked!("the dialog {}", dialog.title());
        let risk = self.guard.commits.risk_of_dialog(&dialog.site, &dialog.message);
        self.may_commit(risk, &dialog.site, &masked!("accept {}", place)).await?;
        let mut real = None;
        if dialog.asks_for_text
            && let Some(text) = text
        {
            // The message stands as the label of a field.
            let field = FieldFacts { label: dialog.message.clone(), ..FieldFacts::default() };
            let to = Destination { site: &dialog.site, field: Some(&field) };
            real = Some(self.release_text(text, to, &place).await?);
            self.guard.redactor.note_sent(text, Way::Request(field.purpose().kind()));
        }
        let text = real.as_ref().map(|real| real.as_str());
        self.browser.perform(BrowserCall::AnswerDialog { accept, text }).await?;
        Ok(Masked::fixed("accepted the dialog"))
    }
}
