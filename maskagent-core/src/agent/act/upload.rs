//! UPLOAD. A file is the user's data, and goes only where that may go.

use serde::Deserialize;
use serde_json::json;

use crate::action::Reason;
use crate::agent::{Guard, User};
use crate::browser::{Browser, BrowserCall};
use crate::error::{Result, error};
use crate::mask::Masked;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FileInput {
    r#ref: Option<u32>,
    next_ref: u32,
}

impl Guard {
    pub(super) async fn upload(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        target: &str,
        key: &str,
    ) -> Result<Masked> {
        let files = &self.abilities.files;
        let Some((key, path)) =
            files.iter().find(|file| file.0.eq_ignore_ascii_case(key.trim())).cloned()
        else {
            let keys: Vec<&str> = files.iter().map(|file| file.0.as_str()).collect();
            return Err(error!(
                Refused,
                "only the user's own files can be uploaded, by key: {}",
                keys.join(", ")
            ));
        };
        let element = self.locate(browser, target).await?;
        let request = json!({"op": "fileInput", "nextRef": self.observer.next_ref});
        let input: FileInput = self.ask_about(browser, element.at(), request).await?;
        self.observer.next_ref = self.observer.next_ref.max(input.next_ref);
        let input = input.r#ref.ok_or_else(|| element.error(" is not a file field"))?;
        let mut act = Masked::fixed("put the file ");
        act.push(&key).say(" into ").push(&element.title);
        if !self.policy.allowed.contains(&element.site) {
            self.confirm(user, Reason::OtherSite, &element.site, &act, true).await?;
        }
        let frame = self.frames[element.frame].id.as_deref();
        browser.call(BrowserCall::SetFile { frame, element: input, path: &path }).await?;
        Ok(act)
    }
}
