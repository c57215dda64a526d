//! Passes a model's answer to the user while it arrives, with the real values restored.

use crate::action::after_thinking;
use crate::error::Result;
use crate::guard::{Event, Guard, User};
use crate::llm::{Delta, Listener};
use crate::mask::placeholder::settled_len;

/// Which of a reply's words are for the user.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::agent) enum Telling {
    /// The `answer` of a `DONE`.
    Done,
    /// That, or a reply in plain words.
    DoneOrPlain,
    /// Any `answer`, or a reply in plain words.
    Answer,
}

pub(super) struct Narrator<'a, U> {
    guard: &'a Guard,
    user: &'a mut U,
    telling: Option<Telling>,
    /// What the user has been given, with its placeholders.
    streamed: &'a mut String,
    /// The reply so far: its text, and the arguments of its call to `done`.
    text: String,
    arguments: String,
    /// A `done` after another call is not carried out.
    has_other_call: bool,
}

/// As much of the string under the key `answer` as there is in a JSON text that may be unfinished.
pub(in crate::agent) fn partial_answer(json: &str) -> Option<String> {
    let value = json.split_once("\"answer\"")?.1.trim_start().strip_prefix(':')?.trim_start();
    if let Some(Ok(whole)) = serde_json::Deserializer::from_str(value).into_iter::<String>().next()
    {
        return Some(whole);
    }
    // The end may be half of an escape, or of a pair of them.
    let ends = (0..=value.len()).rev().filter(|&end| value.is_char_boundary(end));
    ends.take(13).find_map(|end| serde_json::from_str(&format!("{}\"", &value[..end])).ok())
}

/// Whether a reply is, or may yet turn out to be, something other than plain words.
pub(in crate::agent) fn is_markup(reply: &str) -> bool {
    let reply = reply.trim_start();
    ["{", "```json", "```\n{", "<tool_call", "<think"]
        .iter()
        .any(|start| reply.starts_with(start) || start.starts_with(reply))
}

impl<'a, U: User> Narrator<'a, U> {
    pub(super) fn new(
        guard: &'a Guard,
        user: &'a mut U,
        telling: Option<Telling>,
        streamed: &'a mut String,
    ) -> Self {
        Self {
            guard,
            user,
            telling,
            streamed,
            text: String::new(),
            arguments: String::new(),
            has_other_call: false,
        }
    }

    fn answer_so_far(&self) -> Option<String> {
        let (telling, text) = (self.telling?, after_thinking(&self.text));
        if !self.arguments.is_empty() {
            return partial_answer(&self.arguments);
        } else if !is_markup(text) {
            // What follows a brace or a tag may be an action.
            let words = text.split("{\"").next().unwrap_or_default();
            let tag = words.match_indices("\n<").find(|(at, _)| is_markup(&words[*at..]));
            let words = &words[..tag.map_or(words.len(), |(at, _)| at)];
            return (telling != Telling::Done).then(|| words.trim().into());
        }
        let is_done = text
            .split("\"answer\"")
            .next()
            .is_some_and(|start| start.to_uppercase().contains("\"DONE\""));
        if is_done || telling == Telling::Answer { partial_answer(text) } else { None }
    }
}

impl<U: User> Listener for Narrator<'_, U> {
    async fn hear(&mut self, delta: Delta<'_>) -> Result<()> {
        match delta {
            Delta::Thinking(text) => {
                let text = self.guard.redactor.mask_quotation(text);
                return self.user.event(&Event::Thinking { text }).await;
            }
            Delta::Notice(text) => {
                let text = self.guard.redactor.mask_quotation(text);
                return self.user.event(&Event::Notice { text }).await;
            }
            Delta::Text(text) => self.text.push_str(text),
            Delta::Arguments { tool, text }
                if tool.eq_ignore_ascii_case("done") && !self.has_other_call =>
            {
                // Words before the call were a remark of their own.
                if self.arguments.is_empty() && !std::mem::take(self.streamed).is_empty() {
                    self.user.text_and_source("\n\n", "\n\n").await?;
                }
                self.arguments.push_str(text);
            }
            Delta::Arguments { .. } => {
                self.has_other_call = true;
                return Ok(());
            }
        }
        let answer = self.answer_so_far().unwrap_or_default();
        let Some(new) = answer.strip_prefix(self.streamed.as_str()) else { return Ok(()) };
        match &new[..settled_len(new, 0)] {
            "" => Ok(()),
            settled => {
                self.streamed.push_str(settled);
                self.user.text_and_source(&self.guard.restore(settled), settled).await
            }
        }
    }
}
