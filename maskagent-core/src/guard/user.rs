//! The person and the program on whose behalf a guard works.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::act::MAX_RESULT;
use crate::action::{AnswerKind, Confirmation, Decision};
use crate::error::{Result, error, quoting};
use crate::llm::{Http, HttpRequest, HttpResponse, ModelInfo, read_body};
use crate::mask::Masked;
use crate::record::{AuditEntry, SavedChat, Step};

/// The person, and the program, on whose behalf the agent works. Returning an error ends the run.
pub trait User {
    /// Asks whether something risky may be done. The model can neither read nor answer this.
    async fn confirm(&mut self, _question: &Confirmation) -> Result<Decision> {
        Ok(Decision::Unanswered)
    }

    /// Tells of progress.
    async fn event(&mut self, _event: &Event) -> Result<()> {
        Ok(())
    }

    /// Takes the next entry of the audit log, if [`RunOptions::audit`](crate::RunOptions::audit) is set.
    async fn audit(&mut self, _entry: &AuditEntry) -> Result<()> {
        Ok(())
    }

    /// Takes the next piece of the model's answer as it arrives, with the real values restored.
    async fn text(&mut self, _text: &str) -> Result<()> {
        Ok(())
    }

    /// Like [`text`](Self::text), with the piece as the model has `written` it, placeholders and all.
    async fn text_and_source(&mut self, text: &str, _written: &str) -> Result<()> {
        self.text(text).await
    }

    /// Whether [`progress`](Self::progress) is wanted.
    fn keeps_progress(&self) -> bool {
        false
    }

    /// Before each question to the model and each action, takes the chat as it would be saved if
    /// the turn were cut short there. It holds real values.
    async fn progress(&mut self, _saved: &SavedChat) -> Result<()> {
        Ok(())
    }

    /// Whether there is anyone for [`answer`](Self::answer). If not, the model is not told of `ASK_USER`.
    fn can_answer(&self) -> bool {
        false
    }

    /// Asks a question of the model's. The answer is masked before the model gets it.
    async fn answer(&mut self, _question: &Question) -> Result<Option<Answer>> {
        Ok(None)
    }

    /// Carries out one of [`GuardOptions::tools`](crate::GuardOptions::tools), with real values.
    /// An error goes back to the model, masked, unless it is a cancellation.
    async fn call_tool(&mut self, name: &str, _arguments: &Value) -> Result<Value> {
        Err(quoting!(Tool, "nothing carries out the tool {name}"))
    }

    /// Gives a download its name, unless a file has that name already. Returns whether it did.
    async fn move_file(&mut self, from: &str, to: &str) -> Result<bool> {
        if std::fs::symlink_metadata(to).is_ok() {
            return Ok(false);
        }
        std::fs::rename(from, to).map_err(|_| error!(Tool, "the file could not be moved"))?;
        Ok(true)
    }

    /// Sends a request for `FETCH` or `SEARCH` as an [`Http`](crate::Http) client would, and
    /// returns the response with its body. With the feature `reqwest`, that is done by default.
    async fn fetch(&mut self, _request: &HttpRequest) -> Result<(HttpResponse, String)> {
        #[cfg(feature = "reqwest")]
        return fetch_with(&mut crate::Reqwest::default(), _request).await;
        #[cfg(not(feature = "reqwest"))]
        Err(error!(Tool, "this host cannot fetch"))
    }
}

pub(crate) async fn fetch_with(
    http: &mut impl Http,
    request: &HttpRequest,
) -> Result<(HttpResponse, String)> {
    let response = http.send(request).await?;
    let body = read_body(http, MAX_RESULT).await?;
    let body =
        body.ok_or_else(|| error!(Tool, "the answer has more than {} MB", MAX_RESULT >> 20))?;
    Ok((response, body))
}

/// What the model asks the user, with the real values restored.
#[derive(Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Question {
    /// The question.
    pub text: String,
    /// The kind of answer that it wants.
    pub kind: AnswerKind,
    /// What there is to choose from.
    pub choices: Vec<String>,
}

/// The user's answer to a [`Question`].
#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum Answer {
    /// Yes or no.
    YesNo(bool),
    /// Free text, or one of the choices.
    Text(String),
    /// Some of the choices.
    Choices(Vec<String>),
}

/// Nobody: whatever needs a confirmation is refused.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unattended;

impl User for Unattended {}

/// Progress of a run. Everything in it is masked.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, clippy::large_enum_variant)]
pub enum Event {
    /// The model is ready.
    Started { model: ModelInfo },
    /// The model is about to be shown this view of the page.
    Observed { step: usize, view: Masked },
    /// More of the model's reasoning has arrived.
    Thinking { text: Masked },
    /// The model server has refused something, and the run goes on without it.
    Notice { text: Masked },
    /// A step is over.
    Step { step: Step },
}
