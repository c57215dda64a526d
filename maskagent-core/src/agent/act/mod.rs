//! Carries out actions. Each family has a file, and this one chooses among them.

mod ask;
mod commit;
mod dialog;
mod echoes;
mod enter;
mod keyboard;
mod locate;
mod navigate;
mod outside;
mod pointer;
mod reading;
mod readings;
mod sighting;
mod tabs;
mod upload;

pub(super) use commit::Commits;
pub(super) use echoes::Echoes;
pub(super) use locate::ref_number;
pub(super) use outside::MAX_RESULT;
pub(super) use readings::Readings;
pub(super) use sighting::Sighting;
pub(super) use tabs::Tabs;

use super::{Guard, User};
use crate::action::{Action, FieldValue};
use crate::browser::{Browser, BrowserCall};
use crate::error::{Error, Result, error};
use crate::mask::{Masked, Origin, Site};
use crate::page::quoted;

impl Guard {
    pub(super) async fn perform(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        action: &Action,
    ) -> Result<Masked> {
        let dialog = self.open_dialog(browser).await?;
        if dialog.is_none() && action.is_about_page() {
            self.check_sighting(browser, Some(action)).await?;
        }
        self.commits.begin_action();
        if action.leaves_page() {
            self.commits.start_afresh();
            self.redactor.authorship.leave();
        }
        match (action, dialog) {
            (Action::Done { .. } | Action::Extract { .. }, _) => Ok(Masked::fixed("done")),
            (Action::AskUser { question, kind, choices }, _) => {
                self.ask_user(user, question, *kind, choices).await
            }
            (Action::Tool { name, arguments }, _) => self.call_tool(user, name, arguments).await,
            (Action::Fetch { url }, None) => self.fetch(user, url).await,
            (Action::Search { query }, None) => self.search(user, query).await,
            (Action::Dialog { accept, text }, Some(dialog)) => {
                let result = self.answer(browser, user, &dialog, *accept, text.as_deref()).await?;
                self.settle(browser, Ok(result), &dialog.site, false).await
            }
            (Action::Dialog { .. }, None) => {
                Err(error!(InvalidAction, "no browser dialog is open: CLICK a button of the page"))
            }
            (_, Some(_)) => {
                Err(error!(Dialog, "a browser dialog is open: answer it with DIALOG first"))
            }
            _ if self.frames.is_empty() => {
                Err(error!(InvalidAction, "the dialog has just closed: look at the page again"))
            }
            (Action::OpenTab { url }, _) => {
                let result = self.open_tab(browser, user, url).await?;
                self.move_on(browser).await.map(|()| result)
            }
            (Action::ListTabs {}, _) => self.list_tabs(browser).await,
            (Action::SwitchTab { tab }, _) => {
                let result = self.switch_tab(browser, *tab).await?;
                self.move_on(browser).await.map(|()| result)
            }
            (Action::CloseTab { tab }, _) => {
                let result = self.close_tab(browser, *tab).await?;
                self.move_on(browser).await.map(|()| result)
            }
            (Action::ReadArticle { part }, _) => self.read_article(browser, *part).await,
            (Action::ReadHtml { part }, _) => self.read_html(browser, *part).await,
            (Action::Find { text }, _) => self.find(browser, text).await,
            (Action::Query { selector }, _) => self.query(browser, selector).await,
            (Action::Inspect { target }, _) => self.read_element(browser, target).await,
            (Action::Today {}, _) => reading::today(browser).await,
            (Action::Screenshot {}, _) => {
                self.wants_picture = true;
                Ok(Masked::fixed("the next view comes with a screenshot"))
            }
            (Action::Highlight { target }, _) => self.highlight(browser, target).await,
            _ => {
                let site = self.frames[0].site.clone();
                browser.call(BrowserCall::Begin).await?;
                // Waiting is no way to take over a page that someone else has opened.
                let is_idle =
                    matches!(action, Action::Wait { .. }) && !self.sighting.awaits_own_doing();
                let seen = self.sighting.clone();
                let result = self.operate(browser, user, action).await;
                let has_values = matches!(action, Action::Type { .. } | Action::Fill { .. })
                    && self
                        .redactor
                        .tokens(&serde_json::json!(action).to_string())
                        .next()
                        .is_some();
                let result = self.settle(browser, result, &site, has_values).await;
                if is_idle {
                    self.sighting = seen;
                }
                result
            }
        }
    }

    /// The model's action may have changed the page, which is read again before the next one.
    pub(super) async fn move_on(&mut self, browser: &mut impl Browser) -> Result<()> {
        self.frames.clear();
        self.follow_sighting(browser).await
    }

    /// The actions that a page reacts to.
    async fn operate(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        action: &Action,
    ) -> Result<Masked> {
        let one =
            |target: &str, value: &str| [FieldValue { target: target.into(), value: value.into() }];
        match action {
            Action::Type { target, value } | Action::Select { target, value } => {
                self.enter_all(browser, user, &one(target, value), action).await
            }
            Action::Clear { target } => {
                self.enter_all(browser, user, &one(target, ""), action).await
            }
            Action::Check { target, checked } => {
                let field = one(target, &checked.unwrap_or(true).to_string());
                self.enter_all(browser, user, &field, action).await
            }
            Action::Fill { fields } => self.enter_all(browser, user, fields, action).await,
            Action::Click { target } => self.click_target(browser, user, target).await,
            Action::Hover { target } => self.hover(browser, target).await,
            Action::Drag { target, to } => self.drag(browser, user, target, to).await,
            Action::Scroll { target, direction } => {
                self.scroll(browser, target, direction.as_deref()).await
            }
            Action::Press { keys, target } => {
                self.press(browser, user, keys, target.as_deref()).await
            }
            Action::Upload { target, file } => self.upload(browser, user, target, file).await,
            Action::Wait { text, target, gone, seconds } => {
                self.wait(
                    browser,
                    text.as_deref(),
                    target.as_deref(),
                    *gone == Some(true),
                    *seconds,
                )
                .await
            }
            Action::Navigate { url } => {
                let address = self.release_address(user, url).await?;
                self.follow(browser, &address).await.map(|()| Masked::fixed("opened the address"))
            }
            Action::Back {} => self.go(browser, -1).await,
            Action::Reload {} => self.go(browser, 0).await,
            Action::Forward {} => self.go(browser, 1).await,
            Action::RunScript { script } => self.run_script(browser, user, script).await,
            _ => unreachable!("`perform` has all other actions"),
        }
    }

    /// Waits for the page on `site` to react, and adds what it said to the result.
    async fn settle(
        &mut self,
        browser: &mut impl Browser,
        result: Result<Masked>,
        site: &Site,
        has_typed_values: bool,
    ) -> Result<Masked> {
        if result.as_ref().is_err_and(Error::is_fatal) {
            return result;
        }
        let notices = browser.call(BrowserCall::Settle).await?;
        let dialog = self.open_dialog(browser).await?;
        let mut outcome = match result {
            Ok(outcome) => outcome,
            Err(error) if error.kind() == crate::ErrorKind::Dialog => {
                Masked::fixed("a dialog came in between")
            }
            // Whatever the tab shows now, this action did not lead there.
            Err(error) => return Err(error),
        };
        for notice in notices.as_array().into_iter().flatten() {
            let text = notice["text"].as_str().unwrap_or_default();
            let lead = match notice["source"].as_str() {
                Some("tab") => {
                    let ids = serde_json::from_value(notice["ids"].clone()).unwrap_or_default();
                    outcome.push(&self.meet_new_tabs(browser, text, ids).await?);
                    continue;
                }
                Some("dialog") => "; the page showed a dialog: ",
                // A script that logs at each keystroke has seen pieces too short to be recognised.
                _ if has_typed_values => {
                    outcome.say("; the page logged an error");
                    continue;
                }
                _ => "; the page logged an error: ",
            };
            let message = self.redactor.mask_from(text, Origin::Page(site));
            outcome.say(lead).push(&quoted(&message.shortened(300)));
        }
        if let Some(dialog) = dialog {
            outcome.say("; the page waits for an answer to its dialog ").push(&dialog.title);
            self.sighting.see_dialog(dialog.message());
            self.frames.clear();
        } else {
            self.move_on(browser).await?;
        }
        Ok(outcome)
    }
}
