//! The stand-ins, and the pages, data and actions that several topics share.

mod browser;
mod model;
mod page;
mod user;

use maskagent_core::host::from_json;
use maskagent_core::{Action, Agent, ErrorKind, Guard, Recording, Result, RunResult, Status};
use serde_json::{Value, json};

use self::browser::FakeBrowser;
pub use self::model::{ScriptedModel, first_chooser, model, prompt_of, ref_of};
pub use self::page::*;
use self::user::RecordingUser;

pub const NAME: &str = "Ann Keller";
pub const EMAIL: &str = "ann.keller@example.com";
pub const PHONE: &str = "+1 202 555 0143";
pub const ELSEWHERE: &str = "https://other.example/";

pub type TestAgent = Agent<FakeBrowser, ScriptedModel, RecordingUser>;

pub fn data() -> Value {
    json!({"name": NAME, "email": EMAIL, "phone": PHONE})
}

/// [`data`] with further keys.
pub fn data_and(more: Value) -> Value {
    let mut data = data();
    data.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    data
}

pub fn try_guard(options: Value) -> Result<Guard> {
    Guard::new(from_json(&options.to_string())?)
}

/// `options` are the guard's.
pub fn agent(page: Page, model: ScriptedModel, options: Value) -> TestAgent {
    let guard = try_guard(options).unwrap();
    Agent::new(FakeBrowser::new(page), model, guard).with_user(RecordingUser::default())
}

/// For tests of the guard alone: the model must not be asked.
pub fn guarded(page: Page, options: Value) -> TestAgent {
    agent(page, model([]), options)
}

/// The guard's methods, with the agent's browser and user filled in.
pub trait ThroughGuard {
    async fn view(&mut self) -> Result<String>;
    async fn act(&mut self, action: Value) -> Result<String>;
    async fn replay_without_model(&mut self, recording: &Recording) -> RunResult;
}

impl ThroughGuard for TestAgent {
    async fn view(&mut self) -> Result<String> {
        Ok(self.guard.observe(&mut self.browser).await?.text().to_string())
    }

    async fn act(&mut self, action: Value) -> Result<String> {
        let action = Action::parse(&action.to_string())?;
        Ok(self.guard.act(&mut self.browser, &mut self.user, &action).await?.into())
    }

    async fn replay_without_model(&mut self, recording: &Recording) -> RunResult {
        self.guard.replay(&mut self.browser, &mut self.user, recording).await
    }
}

pub fn greeting() -> Page {
    page([text("Hi")])
}

/// One field of each sort that the release rule tells apart.
pub fn fields() -> Page {
    page([
        field("email", "email"),
        field("search", "find"),
        field("password", "pw"),
        Element { autocomplete: "cc-number", ..field("text", "card") },
        field("textarea", "comment").id("note"),
    ])
}

pub fn done() -> Value {
    json!({"type": "DONE"})
}

pub fn answer(text: &str) -> Value {
    json!({"type": "DONE", "answer": text})
}

pub fn click(target: &str) -> Value {
    json!({"type": "CLICK", "target": target})
}

pub fn typing(target: &str, value: &str) -> Value {
    json!({"type": "TYPE", "target": target, "value": value})
}

pub fn fill(fields: Value) -> Value {
    json!({"type": "FILL", "fields": fields})
}

pub fn opening(url: &str) -> Value {
    json!({"type": "NAVIGATE", "url": url})
}

/// The message of an action that must have been refused.
#[track_caller]
pub fn refusal(result: Result<String>) -> String {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Refused, "{error}");
    error.message().into()
}

#[track_caller]
pub fn assert_complete(result: &RunResult) {
    assert_eq!(result.status, Status::Complete, "{result:#?}");
}

#[track_caller]
pub fn assert_failed(result: &RunResult, kind: ErrorKind) {
    let ending = (result.status, result.error.as_ref().map(|error| error.kind()));
    assert_eq!(ending, (Status::Error, Some(kind)), "{result:#?}");
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[track_caller]
pub fn assert_starts(text: &str, start: &str) {
    assert!(text.starts_with(start), "{start:?} does not start:\n{text}");
}

/// No value is in `text`, whatever its case or separators.
#[track_caller]
pub fn assert_no_leak(text: &str, values: &[&str]) {
    let fold = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let folded = fold(text);
    for value in values {
        assert!(!folded.contains(&fold(value)), "{value:?} is in:\n{text}");
    }
}
