//! Carries out one action. Each family of actions has a file, and this one chooses among them.

mod commit;
mod dialog;
mod download;
mod enter;
mod keyboard;
mod lists;
mod locate;
mod navigate;
mod outside;
mod pdf;
mod permission;
mod pointer;
mod question;
mod reading;
mod sign_in;
mod tabs;
mod typing;
mod upload;
mod verify;

use serde_json::json;

pub(super) use self::outside::{MAX_RESULT, mask_result};
pub(super) use self::pdf::DownloadedPdf;
use self::pointer::Click;
use self::sign_in::Credentials;
use self::verify::Expectation;
use super::{Guard, User};
use crate::action::{Action, Decision, Reason, ref_number};
use crate::browser::{Browser, BrowserCall, Notice, Typed};
use crate::error::{Error, ErrorKind, Result, error};
use crate::mask::{Masked, Origin, Site, masked};
use crate::page::quoted;
use crate::record::{Failure, Outcome};

/// In bytes. Notes are part of every later prompt.
const MAX_NOTES: usize = 3000;

/// All that one action needs, for as long as it takes.
pub(super) struct Actor<'a, B, U> {
    guard: &'a mut Guard,
    browser: &'a mut B,
    user: &'a mut U,
    outcome: Outcome,
    /// The objection that stopped the action, and the user's answer to it.
    refusal: Option<(Reason, Decision)>,
    /// A real value has been typed into the page.
    has_typed_value: bool,
    /// What the page must hold once it has settled.
    expectations: Vec<Expectation>,
    /// What the page said while the action was still under way.
    notices: Vec<Notice>,
    /// Those that the model wrote into an address.
    credentials: Option<Credentials>,
}

impl<'a, B: Browser, U: User> Actor<'a, B, U> {
    pub(super) fn new(guard: &'a mut Guard, browser: &'a mut B, user: &'a mut U) -> Self {
        Self {
            guard,
            browser,
            user,
            outcome: Outcome::default(),
            refusal: None,
            has_typed_value: false,
            expectations: Vec::new(),
            notices: Vec::new(),
            credentials: None,
        }
    }

    pub(super) async fn act(mut self, action: &Action) -> (Result<Masked>, Outcome) {
        let error = match self.check_and_perform(action).await {
            Ok(result) => return (Ok(result), self.outcome),
            Err(error) => error,
        };
        let message = self.guard.redactor.mask_message(&error);
        let (reason, decision) = self.refusal.unzip();
        self.outcome.failure =
            Some(Failure { kind: error.kind(), cause: message.without_refs(), reason, decision });
        (Err(message.into_error(error.kind())), self.outcome)
    }

    async fn check_and_perform(&mut self, action: &Action) -> Result<Masked> {
        self.guard.abilities.require(&action.name(), self.guard.sight.has_page)?;
        if self.guard.sight.frames.is_empty() {
            self.guard.read_unseen(self.browser).await?;
        }
        let mut result = self.perform(action).await;
        if self.guard.tabs.fall_back(self.browser, &result).await? {
            result = Ok(Masked::fixed("the tab closed itself, and the one before is shown"));
            self.guard.sight.move_on(self.browser).await?;
        }
        if !self.guard.sight.seen.has_page() {
            self.guard.sight.frames.clear();
        }
        result
    }

    async fn perform(&mut self, action: &Action) -> Result<Masked> {
        let dialog = self.guard.sight.open_dialog(self.browser, &mut self.guard.redactor).await?;
        if dialog.is_none() && action.is_about_page() {
            let target = json!(action)["target"].as_str().and_then(ref_number);
            self.guard.sight.seen.check_page(self.browser, target).await?;
        }
        self.guard.commits.begin_action();
        if action.leaves_page() {
            self.guard.commits.start_afresh(None);
            self.guard.redactor.authorship.leave();
        }
        match (action, dialog) {
            (Action::Done { .. } | Action::Extract { .. }, _) => Ok(Masked::fixed("done")),
            (Action::AskUser { question, kind, choices }, _) => {
                self.ask_user(question, *kind, choices).await
            }
            (Action::KeepNotes { text }, _) if text.len() > MAX_NOTES => {
                Err(error!(InvalidAction, "notes may have {} bytes: be brief", MAX_NOTES))
            }
            (Action::KeepNotes { text }, _) => {
                Ok(masked!("your notes: {}", self.guard.redactor.mask_quotation(text)))
            }
            (Action::Tool { name, arguments }, _) => self.call_tool(name, arguments).await,
            (Action::Dialog { accept, text }, Some(dialog)) => {
                let result = self.answer_dialog(&dialog, *accept, text.as_deref()).await?;
                self.settle(Ok(result), &dialog.site).await
            }
            (Action::Dialog { .. }, None) => {
                Err(error!(InvalidAction, "no browser dialog is open: CLICK a button of the page"))
            }
            (_, Some(_)) => {
                Err(error!(Dialog, "a browser dialog is open: answer it with DIALOG first"))
            }
            (Action::Fetch { url }, None) => self.fetch(url).await,
            (Action::Search { query }, None) => self.search(query).await,
            _ if self.guard.sight.frames.is_empty() => {
                Err(error!(InvalidAction, "the dialog has just closed: look at the page again"))
            }
            _ => self.perform_on_page(action).await,
        }
    }

    async fn perform_on_page(&mut self, action: &Action) -> Result<Masked> {
        match action {
            Action::OpenTab { url } => self.open_tab(url).await,
            Action::ListTabs {} => self.list_tabs().await,
            Action::SwitchTab { tab } => self.switch_tab(*tab).await,
            Action::CloseTab { tab } => self.close_tab(*tab).await,
            Action::ReadArticle { part } => self.read_article(*part).await,
            Action::ReadPdf { part } => self.read_pdf(*part).await,
            Action::ReadHtml { part } => self.read_html(*part).await,
            Action::ReadOptions { target, part } => self.read_options(target, *part).await,
            Action::Find { text } => self.find(text).await,
            Action::Query { selector } => self.query(selector).await,
            Action::Inspect { target } => Ok(self.bring_up(target, false).await?.1),
            Action::Today {} => self.today().await,
            Action::Highlight { target } => self.highlight(target).await,
            Action::Screenshot {} => {
                self.guard.sight.wants_picture = true;
                Ok(Masked::fixed("the next view comes with a screenshot"))
            }
            _ => {
                let (site, seen) = (self.top_site(), self.guard.sight.seen.clone());
                self.expect_downloads().await?;
                self.browser.perform(BrowserCall::Begin).await?;
                let result = self.operate(action).await;
                let result = self.settle(result, &site).await;
                // Waiting is no way to take over a page that someone else has opened.
                if matches!(action, Action::Wait { .. }) && !seen.awaits_own_doing() {
                    self.guard.sight.seen = seen;
                }
                result
            }
        }
    }

    /// The actions that a page reacts to.
    async fn operate(&mut self, action: &Action) -> Result<Masked> {
        match action {
            Action::Type { target, value } | Action::Select { target, value } => {
                self.enter_all(action, &[(target, value)]).await
            }
            Action::Clear { target } => self.enter_all(action, &[(target, "")]).await,
            Action::Check { target, checked } => {
                let value = if *checked == Some(false) { "false" } else { "true" };
                self.enter_all(action, &[(target, value)]).await
            }
            Action::Fill { fields } => {
                let fields: Vec<(&str, &str)> =
                    fields.iter().map(|field| (&*field.target, &*field.value)).collect();
                self.enter_all(action, &fields).await
            }
            Action::Click { target } => self.click_target(target, Click::Single).await,
            Action::DoubleClick { target } => self.click_target(target, Click::Double).await,
            Action::RightClick { target } => self.click_target(target, Click::Right).await,
            Action::Hover { target } => self.hover(target).await,
            Action::Drag { target, to } => self.drag(target, to).await,
            Action::Scroll { target, direction } => self.scroll(target, direction.as_deref()).await,
            Action::Press { keys, target } => self.press(keys, target.as_deref()).await,
            Action::Upload { target, file } => self.upload(target, file).await,
            Action::Wait { text, target, gone, seconds } => {
                self.wait(text.as_deref(), target.as_deref(), *gone == Some(true), *seconds).await
            }
            Action::Navigate { url } => self.navigate(url).await,
            Action::Back {} => self.go(-1, "went back").await,
            Action::Reload {} => self.go(0, "loaded the page again").await,
            Action::Forward {} => self.go(1, "went forward").await,
            Action::RunScript { script } => self.run_script(script).await,
            _ => unreachable!("`perform` and `perform_on_page` have all other actions"),
        }
    }

    fn top_site(&self) -> Site {
        self.guard.sight.frames[0].site.clone()
    }

    /// Lets the page react to one step of an action that has several.
    async fn settle_in_between(&mut self) -> Result<()> {
        let notices = self.browser.wait_until_settled().await?;
        self.notices.extend(notices);
        self.browser.perform(BrowserCall::Begin).await
    }

    /// Waits for the page on `site` to react, and adds what it said to the result.
    async fn settle(&mut self, result: Result<Masked>, site: &Site) -> Result<Masked> {
        if result.as_ref().is_err_and(Error::is_fatal) {
            return result;
        }
        let mut notices = std::mem::take(&mut self.notices);
        notices.extend(self.browser.wait_until_settled().await?);
        let dialog = self.guard.sight.open_dialog(self.browser, &mut self.guard.redactor).await?;
        let mut result = match result {
            Err(error) if error.kind() == ErrorKind::Dialog => {
                Masked::fixed("a dialog came in between")
            }
            // After any other failure, this action did not lead to whatever the tab shows now.
            result => result?,
        };
        let mut failure = if dialog.is_none() { self.verify().await.err() } else { None };
        for notice in notices {
            match self.describe_notice(notice, site).await {
                Ok(description) => _ = result.say("; ").push(&description),
                Err(error) if error.is_fatal() => return Err(error),
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        if let Some(dialog) = dialog {
            result.say("; the page waits for an answer to its dialog ").push(&dialog.title());
            self.guard.sight.seen.note_dialog(&dialog);
            self.guard.sight.frames.clear();
        } else {
            self.guard.sight.move_on(self.browser).await?;
        }
        failure.map_or(Ok(result), Err)
    }

    async fn describe_notice(&mut self, notice: Notice, site: &Site) -> Result<Masked> {
        let (lead, text) = match notice {
            Notice::Tab { text, ids, opener } => {
                return self.meet_new_tabs(&text, ids, opener).await;
            }
            Notice::Challenge { text } => return self.sign_in(&text).await,
            Notice::Download(download) => return self.keep_download(download, site).await,
            Notice::Dialog { text } => ("the page showed a dialog", text),
            // A script that logs at each keystroke has seen pieces too short to be recognised.
            Notice::Console { .. } if self.has_typed_value => {
                return Ok(Masked::fixed("the page logged an error"));
            }
            Notice::Console { text } => ("the page logged an error", text),
        };
        let message = self.guard.redactor.mask_from(&text, Origin::Page(site));
        Ok(masked!("{}: {}", lead, quoted(&message.shortened(300))))
    }
}
