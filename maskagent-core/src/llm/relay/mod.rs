//! Masks a caller's own request to a model server, and restores the reply.
//!
//! OpenAI's chat and Responses formats and Anthropic's are read by one walk, in `places`. It takes
//! each string for a text unless it knows the key, so a field that a provider adds is masked too.

mod events;
mod places;
mod reply;
mod request;
mod restoring;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use self::events::Events;
use crate::error::{Result, error};
use crate::mask::{Redactor, Secrets};

/// The ends of the paths whose requests can be masked.
const PATHS: [&str; 6] = [
    "/chat/completions",
    "/responses",
    "/responses/compact",
    "/responses/input_tokens",
    "/messages",
    "/messages/count_tokens",
];

/// What a [`Relay`] cannot mask, and refuses by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Unmaskable {
    /// A picture.
    Image,
    /// A sound recording.
    Audio,
    /// A PDF or another file.
    File,
    /// A request that is no chat, such as one for embeddings or an upload.
    Request,
}

/// What may pass between a caller and a model server.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RelayOptions {
    /// What is sent as it is, although it cannot be masked.
    pub let_pass: Vec<Unmaskable>,
    /// The tools that get real passwords, codes, keys and cards. Others get their placeholders.
    pub secrets_for: Vec<String>,
    /// The tools that call a guard with the same vault. Their arguments keep their placeholders,
    /// so that the guard decides where each value may go.
    pub browser_tools: Option<Vec<String>>,
}

impl RelayOptions {
    fn is_browser_tool(&self, name: &str) -> bool {
        self.browser_tools.iter().flatten().any(|tool| tool == name)
    }

    /// How the model's words for the caller, or for one of its tools, are restored. `None` is not at all.
    fn restoring_for(&self, tool: Option<&str>) -> Option<Secrets> {
        match tool {
            Some(name) if self.is_browser_tool(name) => None,
            Some(name) if !self.secrets_for.iter().any(|tool| tool == name) => {
                Some(Secrets::Withheld)
            }
            _ => Some(Secrets::Restored),
        }
    }
}

enum Reply {
    /// Only white space has come so far.
    Awaited,
    /// One JSON value, which is held until its end.
    Whole(String),
    Streamed(Events),
}

/// One exchange with a model server. The caller does the I/O.
///
/// ```
/// use maskagent_core::{Redactor, Relay, RelayOptions};
///
/// let mut redactor = Redactor::default();
/// let mut relay = Relay::new(RelayOptions::default());
/// let request = r#"{"messages":[{"role":"user","content":"Mail ann@example.com"}]}"#;
/// let masked = relay.mask(&mut redactor, "/v1/chat/completions", request)?;
/// assert_eq!(masked.as_deref(), Some(r#"{"messages":[{"role":"user","content":"Mail [EMAIL_1]"}]}"#));
///
/// let start = relay.push(&mut redactor, r#"{"choices":[{"message":{"content":"To [EMAIL_1]"}}]}"#);
/// let reply = start + &relay.finish(&mut redactor);
/// assert_eq!(reply, r#"{"choices":[{"message":{"content":"To ann@example.com"}}]}"#);
/// # Ok::<(), maskagent_core::Error>(())
/// ```
pub struct Relay {
    options: RelayOptions,
    reply: Reply,
}

impl Relay {
    /// A relay for one request.
    pub fn new(options: RelayOptions) -> Self {
        Self { options, reply: Reply::Awaited }
    }

    /// The body to send to this `path` in place of `body`. With `None`, the request has nothing to
    /// mask or may pass as it is, and so may its reply.
    pub fn mask(&self, redactor: &mut Redactor, path: &str, body: &str) -> Result<Option<String>> {
        if body.is_empty() {
            // A stored response can be fetched again, with its placeholders.
            return Ok(path.contains("/responses/").then(String::new));
        }
        if !PATHS.iter().any(|known| path.trim_end_matches('/').ends_with(known)) {
            if self.options.let_pass.contains(&Unmaskable::Request) {
                return Ok(None);
            }
            return Err(error!(
                Refused,
                "only requests to chat/completions, responses and messages can be masked: to send others as they are, add \"request\" to let_pass"
            ));
        }
        let Ok(mut request @ Value::Object(_)) = serde_json::from_str(body) else {
            return Err(error!(
                InvalidOption,
                "the request is no JSON object, so it cannot be masked"
            ));
        };
        request::mask(&mut request, redactor, &self.options)?;
        redactor.check_detector()?;
        Ok(Some(request.to_string()))
    }

    /// Takes a chunk of a successful reply's body, streamed or not, and returns what is ready of it.
    pub fn push(&mut self, redactor: &mut Redactor, chunk: &str) -> String {
        if let Reply::Awaited = self.reply {
            match chunk.trim_start_matches('\u{FEFF}').trim_start().chars().next() {
                None => return chunk.into(),
                Some('{') => self.reply = Reply::Whole(String::new()),
                Some(_) => self.reply = Reply::Streamed(Events::default()),
            }
        }
        match &mut self.reply {
            Reply::Streamed(events) => return events.push(redactor, &self.options, chunk),
            Reply::Whole(text) => text.push_str(chunk),
            Reply::Awaited => {}
        }
        String::new()
    }

    /// Returns the rest of the reply.
    pub fn finish(&mut self, redactor: &mut Redactor) -> String {
        match std::mem::replace(&mut self.reply, Reply::Awaited) {
            Reply::Awaited => String::new(),
            Reply::Streamed(mut events) => events.finish(redactor, &self.options),
            Reply::Whole(text) => match serde_json::from_str(text.trim_start_matches('\u{FEFF}')) {
                Ok(mut whole) => {
                    reply::restore_whole(&mut whole, redactor, &self.options);
                    whole.to_string()
                }
                Err(_) => text,
            },
        }
    }
}
