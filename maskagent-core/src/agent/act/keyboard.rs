//! PRESS. Keys go to whatever has the focus, so that is looked up before each one.

use serde::Deserialize;
use serde_json::json;

use super::pointer::{carried_out, unsure};
use crate::action::Key;
use crate::agent::{Guard, User};
use crate::browser::{Browser, BrowserCall};
use crate::error::{Result, error};
use crate::mask::Masked;
use crate::page::script::ask;

/// `page-script/src/focus.ts` documents each field.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Focus {
    r#ref: Option<u32>,
    frame: bool,
    editable: bool,
    empty: bool,
    steps: bool,
    range: bool,
    list: bool,
    submit: Option<u32>,
    next_ref: u32,
}

impl Guard {
    pub(super) async fn press(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        written: &str,
        target: Option<&str>,
    ) -> Result<Masked> {
        let keys = Key::parse_all(written)?;
        if let Some(target) = target.filter(|target| !target.trim().is_empty()) {
            let element = self.locate(browser, target).await?;
            let request = json!({"op": "takeFocus", "stay": self.keeps_links_in_tab()});
            if !self.ask_about::<bool>(browser, element.at(), request).await? {
                return Err(
                    element.error(" cannot take the focus: CLICK it, or leave the target out")
                );
            }
        }
        for key in &keys {
            let (frame, focus) = self.focus(browser).await?;
            let entry = focus.r#ref.and_then(|r#ref| self.observer.entries.get(&r#ref));
            let holds_placeholder = entry.is_some_and(|entry| !entry.literal);
            // Stepping through a list shows where the hidden choice stands in it.
            let changes = match () {
                () if focus.list || (focus.range && holds_placeholder) => {
                    !matches!(key.key.as_str(), "Tab" | "Escape")
                }
                () if focus.steps
                    && matches!(
                        key.key.as_str(),
                        "ArrowUp" | "ArrowDown" | "PageUp" | "PageDown"
                    ) =>
                {
                    true
                }
                () => focus.editable && key.edits() && !(focus.empty && key.text.is_empty()),
            };
            if changes {
                return Err(error!(
                    Refused,
                    "PRESS does not change a field's value: use TYPE, CLEAR or SELECT"
                ));
            }
            if let Some(r#ref) = focus
                .submit
                .filter(|_| key.key == "Enter")
                .or(focus.r#ref)
                .filter(|_| key.activates())
            {
                let element = self.describe(browser, frame, r#ref).await?;
                self.may_activate(user, &element).await?;
            }
            if !carried_out(browser.call(BrowserCall::Press { key }).await)? {
                let request = json!({"op": "press", "key": key});
                ask::<bool>(browser, self.frames[frame].id.as_deref(), request)
                    .await
                    .map_err(unsure)?;
            }
        }
        Ok(Masked::own(format_args!("pressed {written}")))
    }

    async fn focus(&mut self, browser: &mut impl Browser) -> Result<(usize, Focus)> {
        let mut frame = 0;
        loop {
            let request = json!({"op": "focus", "nextRef": self.observer.next_ref});
            let focus: Focus = ask(browser, self.frames[frame].id.as_deref(), request).await?;
            self.observer.next_ref = self.observer.next_ref.max(focus.next_ref);
            let Some(element) = focus.r#ref.filter(|_| focus.frame) else {
                return Ok((frame, focus));
            };
            let inner = self.frames.iter().position(|inner| inner.parent == Some((frame, element)));
            frame = inner.ok_or_else(|| {
                error!(Refused, "the focus is in a frame that cannot be read: give a target")
            })?;
        }
    }
}
