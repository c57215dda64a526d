//! What is sent to a model.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::action::{MaskedTool, Tool};
use crate::mask::{Masked, MaskedJson, Redactor, Screenshot};

/// Who speaks in a [`Message`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// The standing instructions.
    System,
    /// The goal, the history and the page.
    User,
    /// The model.
    Assistant,
}

/// One message of a [`ModelRequest`].
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Message {
    role: Role,
    content: Masked,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    images: Vec<Screenshot>,
    /// After these many lines, a piece ends that the next request begins with too.
    #[serde(skip)]
    lasting_lines: Vec<usize>,
}

impl Message {
    /// Who speaks.
    pub fn role(&self) -> Role {
        self.role
    }

    /// What is said.
    pub fn content(&self) -> &Masked {
        &self.content
    }

    /// The content as the pieces that will be sent again, and the rest.
    pub(super) fn lasting_and_rest(&self) -> (Vec<&str>, &str) {
        let line_ends: Vec<usize> =
            self.content.match_indices('\n').map(|(at, _)| at + 1).collect();
        let (mut pieces, mut start) = (Vec::new(), 0);
        for &end in self.lasting_lines.iter().filter_map(|line| line_ends.get(line.checked_sub(1)?))
        {
            // Anthropic refuses a blank piece, which a value that was masked across lines could leave.
            let piece = &self.content.as_str()[start..end];
            if !piece.trim().is_empty() {
                pieces.push(piece);
                start = end;
            }
        }
        (pieces, &self.content.as_str()[start..])
    }

    /// What is shown.
    pub fn images(&self) -> &[Screenshot] {
        &self.images
    }
}

/// Everything that is sent to a model in one call.
///
/// Only the agent can build one, and only from [`Masked`] text.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ModelRequest {
    messages: Vec<Message>,
    schema: Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Tool>,
}

impl ModelRequest {
    /// Scans all of its text once more, for values that became known after it was masked.
    pub(crate) fn new(
        messages: &[(Role, Masked)],
        pictures: Vec<Screenshot>,
        schema: &MaskedJson,
        tools: &[MaskedTool],
        redactor: &mut Redactor,
    ) -> Self {
        let scan = |(role, text): &(Role, Masked)| Message {
            role: *role,
            content: redactor.rescan(text),
            images: Vec::new(),
            lasting_lines: Vec::new(),
        };
        let mut messages: Vec<Message> = messages.iter().map(scan).collect();
        if let Some(last) = messages.last_mut() {
            last.images = pictures.into_iter().map(Screenshot::fit_for_models).collect();
        }
        let tools = tools.iter().map(|tool| tool.rescanned(redactor)).collect();
        Self { messages, schema: schema.rescanned(redactor), tools }
    }

    pub(crate) fn with_lasting_lines(mut self, lines: Vec<usize>) -> Self {
        if let Some(last) = self.messages.last_mut() {
            last.lasting_lines = lines;
        }
        self
    }

    /// The tools to offer natively. There are none unless [`ModelInfo`](crate::ModelInfo) says so.
    pub fn tools(&self) -> &[Tool] {
        &self.tools
    }

    /// The conversation so far.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// The JSON Schema that the reply should fit, if there are no tools.
    pub fn schema(&self) -> &Value {
        &self.schema
    }
}

/// A high guess at how many tokens `text` has, whatever the tokenizer.
pub(crate) fn estimate_tokens(text: &str) -> usize {
    let twelfths = text.bytes().map(|byte| match byte {
        b'a'..=b'z' | b' ' => 3,
        b'A'..=b'Z' => 7,
        0x80.. => 8,
        _ => 12,
    });
    twelfths.sum::<usize>() / 12 + 8
}
