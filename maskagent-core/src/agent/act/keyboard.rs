//! PRESS. Keys go to whatever has the focus, so that is looked up before each one.

use serde::Deserialize;
use serde_json::json;

use super::commit::{Attempt, MAX_QUESTIONS, Verdict, kept_changing};
use super::pointer::{carried_out, unsure};
use crate::action::Key;
use crate::agent::{Guard, User};
use crate::browser::{Browser, BrowserCall};
use crate::error::{Result, error};
use crate::mask::Masked;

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
            // Each key is a step of its own: a second Enter may pay a second time.
            self.commits.begin_action();
            let (frame, verdict) = self.check_key(browser, user, key).await?;
            if let (Verdict::Follow(address), "Enter") = (verdict, key.key.as_str()) {
                self.follow(browser, &address).await?;
            } else if !carried_out(browser.call(BrowserCall::Press { key }).await)? {
                let request = json!({"op": "press", "key": key});
                self.ask_frame::<bool>(browser, frame, request).await.map_err(unsure)?;
            }
        }
        Ok(Masked::own(format_args!("pressed {written}")))
    }

    /// Checks a key against what has the focus, and returns the frame that it will go to.
    async fn check_key(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        key: &Key,
    ) -> Result<(usize, Verdict)> {
        for _ in 0..MAX_QUESTIONS {
            let (frame, focus) = self.focus(browser).await?;
            if self.changes_value(key, &focus) {
                return Err(error!(
                    Refused,
                    "PRESS does not change a field's value: use TYPE, CLEAR or SELECT"
                ));
            } else if key.only_moves() {
                return Ok((frame, Verdict::Go));
            }
            let request = json!({"op": "receiverOfKey", "key": key});
            let receiver = self.receiver(browser, frame, request).await?;
            let site = self.frames[frame].site.clone();
            let act = match receiver.as_ref().and_then(|receiver| receiver.r#ref) {
                Some(r#ref) if key.key == "Enter" || key.key == " " => {
                    Masked::fixed("activate ").push(&self.title_of(r#ref)).clone()
                }
                _ => Masked::own(format_args!("press {}", key.key)),
            };
            let attempt = Attempt { frame, site: &site, act: &act };
            let deletes = key.key == "Delete";
            let verdict = match &receiver {
                Some(receiver) => self.may_activate(browser, user, &attempt, receiver).await?,
                None if focus.editable || key.key.starts_with("Arrow") => Verdict::Go,
                None if self.may_press_shortcut(user, &attempt, deletes).await? => {
                    self.check_sighting(browser, None).await?;
                    Verdict::LookAgain
                }
                None => Verdict::Go,
            };
            if verdict != Verdict::LookAgain {
                receiver.inspect(|receiver| self.note_activation(receiver));
                return Ok((frame, verdict));
            }
        }
        Err(kept_changing())
    }

    fn changes_value(&self, key: &Key, focus: &Focus) -> bool {
        let entry = focus.r#ref.and_then(|r#ref| self.observer.entries.get(&r#ref));
        let holds_placeholder = entry.is_some_and(|entry| !entry.literal);
        // Stepping through a list shows where the hidden choice stands in it.
        if focus.list || (focus.range && holds_placeholder) {
            return !matches!(key.key.as_str(), "Tab" | "Escape");
        }
        let steps = matches!(key.key.as_str(), "ArrowUp" | "ArrowDown" | "PageUp" | "PageDown");
        let edits = focus.editable && key.edits() && !(focus.empty && key.text.is_empty());
        (focus.steps && steps) || edits
    }

    async fn focus(&mut self, browser: &mut impl Browser) -> Result<(usize, Focus)> {
        let mut frame = 0;
        loop {
            let request = json!({"op": "focus", "nextRef": self.observer.next_ref});
            let focus: Focus = self.ask_frame(browser, frame, request).await?;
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
