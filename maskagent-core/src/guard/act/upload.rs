//! UPLOAD. A file is the user's data, and goes only where that may go.

use serde::Deserialize;
use serde_json::json;

use super::Actor;
use crate::action::Reason;
use crate::browser::{Browser, BrowserCall, Typed};
use crate::error::{ErrorKind, Result};
use crate::guard::User;
use crate::guard::policy::Objection;
use crate::mask::{Masked, masked};
use crate::record::Scope;

/// The page script's answer to `fileInput`: the field that an element is, or stands in front of.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FileInput {
    r#ref: Option<u32>,
    next_ref: u32,
}

impl<B: Browser, U: User> Actor<'_, B, U> {
    pub(super) async fn upload(&mut self, target: &str, key: &str) -> Result<Masked> {
        let files = &self.guard.abilities.files;
        let Some(file) =
            files.iter().find(|file| file.key.eq_ignore_ascii_case(key.trim())).cloned()
        else {
            let keys = Masked::join(files.iter().map(|file| file.key.clone()), ", ");
            return Err(masked!("only the user's own files can be uploaded, by key: {}", keys)
                .into_error(ErrorKind::Refused));
        };
        let element = self.locate(target).await?;
        let request = json!({"op": "fileInput", "nextRef": self.guard.sight.observer.next_ref});
        let input: FileInput = self.ask_about(element.at(), request).await?;
        self.guard.sight.observer.skip_refs_before(input.next_ref);
        let input = input.r#ref.ok_or_else(|| element.error("is not a file field"))?;
        let act = masked!("put the file {} into {}", file.key, element.title);
        if !self.guard.policy.allows(&element.site) {
            let objection =
                Objection { reason: Reason::OtherSite, site: element.site, own_data: true };
            self.overcome(&objection, &[Scope::Value(file.name.entry)], &act, Vec::new()).await?;
        }
        let frame = self.guard.sight.frames[element.frame].id.as_deref();
        self.browser
            .perform(BrowserCall::SetFile { frame, element: input, path: &file.path })
            .await?;
        Ok(act)
    }
}
