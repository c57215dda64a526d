//! Carries out actions: clicking and scrolling here, and entering values in `enter`.

use serde::Deserialize;
use serde_json::json;

use super::locate::Element;
use super::{Guard, User};
use crate::action::{Action, FieldValue, risk_of};
use crate::browser::{Browser, BrowserCall};
use crate::error::{Error, ErrorKind, Result, error};
use crate::mask::{Masked, Origin, Site};
use crate::page::quoted;
use crate::page::script::ask;

const DIRECTIONS: [&str; 4] = ["up", "down", "top", "bottom"];

#[derive(Deserialize)]
struct Aim {
    point: Option<[f64; 2]>,
    cover: Option<Cover>,
    #[serde(default)]
    disabled: bool,
}

#[derive(Deserialize)]
struct Cover {
    text: String,
}

impl Guard {
    pub(super) async fn perform(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        action: &Action,
    ) -> Result<Masked> {
        if let Action::Done { .. } = action {
            return Ok(Masked::fixed("done"));
        }
        browser.call(BrowserCall::Begin).await?;
        let result = match action {
            Action::Click { target } => self.click_target(browser, user, target).await,
            Action::Navigate { url } => self.navigate(browser, user, url).await,
            Action::Type { target, value } | Action::Select { target, value } => {
                let field = FieldValue { target: target.clone(), value: value.clone() };
                self.enter_all(browser, user, &[field], action).await
            }
            Action::Fill { fields } => self.enter_all(browser, user, fields, action).await,
            Action::Scroll { target, direction } => {
                self.scroll(browser, target, direction.as_deref()).await
            }
            Action::Done { .. } => unreachable!("handled above"),
        };
        if result.as_ref().is_err_and(Error::is_fatal) {
            return result;
        }
        let notices = browser.call(BrowserCall::Settle).await?;
        let mut outcome = result?;
        for notice in notices.as_array().into_iter().flatten() {
            let text = notice["text"].as_str().unwrap_or_default();
            let lead = match notice["source"].as_str() {
                Some("tab") => {
                    outcome.say(self.open_here(browser, text).await?);
                    continue;
                }
                Some("dialog") => "; the page showed a dialog: ",
                _ => "; the page logged an error: ",
            };
            let message = self.redactor.mask_from(text, Origin::Page(&self.frames[0].site));
            outcome.say(lead).push(&quoted(&message.shortened(300)));
        }
        Ok(outcome)
    }

    /// Brings what the page opened in a new tab into this one.
    async fn open_here(
        &mut self,
        browser: &mut impl Browser,
        address: &str,
    ) -> Result<&'static str> {
        browser.call(BrowserCall::Begin).await?;
        let followed = self.follow(browser, address).await;
        browser.call(BrowserCall::Settle).await?;
        match followed {
            Ok(()) => Ok("; it opened a new tab, whose page is now in this one"),
            Err(error) if error.is_fatal() => Err(error),
            Err(_) => Ok("; it opened a new tab, which was closed"),
        }
    }

    async fn click_target(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        target: &str,
    ) -> Result<Masked> {
        let element = self.locate(browser, target).await?;
        let node = &element.node;
        if node.role == "select" {
            return Err(element.error(" is a select: use SELECT with one of its options"));
        }
        if let Some(site) = Site::of(&node.href).filter(|_| element.frame == 0) {
            self.policy.may_visit(&site)?;
        }
        // Choosing "Pay by card" pays nothing yet.
        let commits = matches!(node.role.as_str(), "button" | "link" | "clickable" | "menuitem");
        if let Some(reason) =
            risk_of(&element.text).or_else(|| risk_of(&node.name)).filter(|_| commits)
        {
            let mut act = Masked::fixed("click ");
            self.confirm(user, reason, &element.site, act.push(&element.title), false).await?;
        }
        self.click(browser, &element).await?;
        let mut outcome = Masked::fixed("clicked ");
        outcome.push(&element.title);
        Ok(outcome)
    }

    pub(super) async fn click(
        &mut self,
        browser: &mut impl Browser,
        element: &Element,
    ) -> Result<()> {
        let at = (element.frame, element.r#ref);
        let mut aim: Aim = self.ask_about(browser, at, json!({"op": "aim"})).await?;
        let mut frame = element.frame;
        while let (Some(point), Some(outer)) = (aim.point, self.frames[frame].parent) {
            aim = self.ask_about(browser, outer, json!({"op": "through", "point": point})).await?;
            frame = outer.0;
        }
        match aim {
            Aim { disabled: true, .. } => Err(element.error(" is disabled")),
            Aim { point: Some([x, y]), .. } => {
                browser.call(BrowserCall::Click { x, y }).await.map(drop)
            }
            Aim { cover: Some(cover), .. } if !cover.text.is_empty() => {
                let text =
                    self.redactor.mask_from(&cover.text, Origin::Page(&self.frames[frame].site));
                let mut message = element.title.clone();
                message
                    .say(" is covered by ")
                    .push(&quoted(&text.shortened(120)))
                    .say(": close that first");
                Err(Error::from_masked(ErrorKind::InvalidAction, &message))
            }
            _ => self.ask_about::<bool>(browser, at, json!({"op": "click"})).await.map(drop),
        }
    }

    async fn scroll(
        &mut self,
        browser: &mut impl Browser,
        target: &str,
        direction: Option<&str>,
    ) -> Result<Masked> {
        let named =
            |word: &str| DIRECTIONS.into_iter().find(|own| own.eq_ignore_ascii_case(word.trim()));
        let moved: bool = if let Some(direction) = named(target) {
            ask(browser, None, json!({"op": "scroll", "ref": null, "direction": direction})).await?
        } else {
            let wrong =
                || error!(InvalidAction, "the direction is one of {}", DIRECTIONS.join(", "));
            let direction = direction.map(|word| named(word).ok_or_else(wrong)).transpose()?;
            let element = self.locate(browser, target).await?;
            let request = json!({"op": "scroll", "direction": direction});
            self.ask_about(browser, (element.frame, element.r#ref), request).await?
        };
        Ok(Masked::fixed(if moved { "scrolled" } else { "nothing moved: it is there already" }))
    }
}

impl Element {
    /// An error that begins with the element's ref and name.
    pub(super) fn error(&self, rest: &'static str) -> Error {
        Error::from_masked(ErrorKind::InvalidAction, self.title.clone().say(rest))
    }
}
