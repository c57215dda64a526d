//! PRESS. Keys go to whatever has the focus, so that is looked up before each one.

use serde::Deserialize;
use serde_json::json;

use super::Actor;
use super::commit::{Attempt, MAX_QUESTIONS, Verdict, kept_changing};
use super::pointer::{is_carried_out, unsure};
use crate::browser::{Browser, BrowserCall, Key, Typed};
use crate::error::{Result, error};
use crate::guard::User;
use crate::mask::{Masked, masked};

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
    next_ref: u32,
}

impl<B: Browser, U: User> Actor<'_, B, U> {
    pub(super) async fn press(&mut self, written: &str, target: Option<&str>) -> Result<Masked> {
        let keys = Key::parse_all(written)?;
        if let Some(target) = target.filter(|target| !target.trim().is_empty()) {
            let element = self.locate(target).await?;
            let request = json!({"op": "takeFocus", "stay": self.keeps_links_in_tab()});
            if !self.ask_about::<bool>(element.at(), request).await? {
                return Err(
                    element.error("cannot take the focus: CLICK it, or leave the target out")
                );
            }
        }
        for key in &keys {
            // Each key is a step of its own: a second Enter may pay a second time.
            self.guard.commits.begin_action();
            let (frame, verdict) = self.check_key(key).await?;
            if let (Verdict::Follow(address), "Enter") = (verdict, key.key.as_str()) {
                self.follow(&address).await?;
            } else if !is_carried_out(self.browser.perform(BrowserCall::Press { key }).await)? {
                self.ask_frame::<bool>(frame, json!({"op": "press", "key": key}))
                    .await
                    .map_err(unsure)?;
            }
        }
        Ok(masked!("pressed {}", self.guard.redactor.mask_quotation(written)))
    }

    /// Checks a key against what has the focus. Returns the frame that it will go to, and the verdict.
    async fn check_key(&mut self, key: &Key) -> Result<(usize, Verdict)> {
        for _ in 0..MAX_QUESTIONS {
            let (frame, focus) = self.focus().await?;
            if self.changes_value(key, &focus) {
                return Err(error!(
                    Refused,
                    "PRESS does not change a field's value: use TYPE, CLEAR or SELECT"
                ));
            }
            if key.only_moves() {
                return Ok((frame, Verdict::Go));
            }
            let receiver = self.receiver(frame, json!({"op": "receiverOfKey", "key": key})).await?;
            let site = self.guard.sight.frames[frame].site.clone();
            let act = match receiver.as_ref().and_then(|receiver| receiver.r#ref) {
                Some(r#ref) if key.key == "Enter" || key.key == " " => {
                    masked!("activate {}", self.guard.sight.title_of(r#ref))
                }
                _ => masked!("press {}", self.guard.redactor.mask_quotation(&key.key)),
            };
            let attempt = Attempt { frame, site: &site, act: &act };
            let verdict = match &receiver {
                Some(receiver) => self.may_activate(&attempt, receiver).await?,
                None if focus.editable || key.key.starts_with("Arrow") => Verdict::Go,
                None => self.may_press_shortcut(&attempt, key.key == "Delete").await?,
            };
            if verdict != Verdict::LookAgain {
                return Ok((frame, verdict));
            }
        }
        Err(kept_changing())
    }

    fn changes_value(&self, key: &Key, focus: &Focus) -> bool {
        let entry = focus.r#ref.and_then(|r#ref| self.guard.sight.observer.entries.get(&r#ref));
        let holds_placeholder = entry.is_some_and(|entry| !entry.literal);
        // Stepping through a list shows where the hidden choice stands in it.
        if focus.list || (focus.range && holds_placeholder) {
            return !matches!(key.key.as_str(), "Tab" | "Escape");
        }
        let steps = matches!(key.key.as_str(), "ArrowUp" | "ArrowDown" | "PageUp" | "PageDown");
        let edits = focus.editable && key.edits() && !(focus.empty && key.text.is_empty());
        (focus.steps && steps) || edits
    }

    /// What has the focus, and the frame that it is in.
    async fn focus(&mut self) -> Result<(usize, Focus)> {
        let mut frame = 0;
        loop {
            let request = json!({"op": "focus", "nextRef": self.guard.sight.observer.next_ref});
            let focus: Focus = self.ask_frame(frame, request).await?;
            self.guard.sight.observer.skip_refs_before(focus.next_ref);
            let (true, Some(iframe)) = (focus.frame, focus.r#ref) else {
                return Ok((frame, focus));
            };
            let inner = self
                .guard
                .sight
                .frames
                .iter()
                .position(|inner| inner.parent == Some((frame, iframe)));
            frame = inner.ok_or_else(|| {
                error!(Refused, "the focus is in a frame that cannot be read: give a target")
            })?;
        }
    }
}
