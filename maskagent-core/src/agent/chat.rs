//! The earlier turns of a chat, masked, and their compression.

use serde_json::json;

use super::offer::object;
use super::runner::Runner;
use super::{RunResult, User};
use crate::action::{Action, after_thinking, json_objects};
use crate::browser::Browser;
use crate::error::{ErrorKind, Result};
use crate::llm::{Llm, ModelRequest, Role, estimate_tokens};
use crate::mask::Masked;

/// The share of the context that earlier turns may take.
const SHARE: usize = 4;
const MAX_STEPS_TOLD: usize = 8;
const MAX_SUMMARY: usize = 1200;
const SUMMARISE: &str = "Summarise this conversation for your own later use: what the user wanted, what was done, and the facts that were found. Keep words in square brackets exactly as they are. Reply as {\"summary\":\"…\"}.";

pub(super) struct Turn {
    pub said: Masked,
    pub reply: Masked,
}

#[derive(Default)]
pub(super) struct Chat {
    pub turns: Vec<Turn>,
}

impl Turn {
    fn tokens(&self) -> usize {
        estimate_tokens(&self.said) + estimate_tokens(&self.reply)
    }
}

impl Chat {
    /// `unfinished` is an action that was under way when the turn ended.
    pub(super) fn add(&mut self, said: &Masked, result: &RunResult, unfinished: Option<&Action>) {
        let mut reply = Masked::default();
        for step in &result.steps[result.steps.len().saturating_sub(MAX_STEPS_TOLD)..] {
            match &step.action {
                Some(Action::Done { answer, .. }) => {
                    reply.harmless(answer.as_deref().unwrap_or("Done."))
                }
                Some(Action::Extract { data }) => reply.harmless(data),
                _ => reply
                    .say(if step.ok { "(" } else { "(failed: " })
                    .push(&step.result.shortened(200))
                    .say(")\n"),
            };
        }
        if let Some(action) = unfinished {
            reply.harmless(format_args!("({:.300}", json!(action).to_string()));
            reply.say(" was interrupted, and may have been done. Do not repeat it unasked.)");
        }
        reply.say(if result.status == super::Status::Complete {
            ""
        } else {
            "\n(The goal was not reached.)"
        });
        let reply = if reply.trim().is_empty() { Masked::fixed("Done.") } else { reply.trimmed() };
        self.turns.push(Turn { said: said.clone(), reply });
    }

    pub(super) fn messages(&self) -> impl Iterator<Item = (Role, Masked)> {
        self.turns.iter().flat_map(|turn| {
            [(Role::User, turn.said.clone()), (Role::Assistant, turn.reply.clone())]
        })
    }

    /// How many of the oldest turns must go for the rest to fit in `tokens`.
    fn excess(&self, tokens: usize) -> usize {
        let mut size = 0;
        let kept = self.turns.iter().rev().take_while(|turn| {
            size += turn.tokens();
            size <= tokens
        });
        self.turns.len() - kept.count()
    }
}

/// The turns as one text of about `size` bytes at most.
fn transcript(turns: &[Turn], size: usize) -> Masked {
    let each = (size / (2 * turns.len())).max(60);
    let mut text = Masked::default();
    for turn in turns {
        // The model's own words cannot be cut by `shortened`, which keeps them whole.
        let cut = |said: &Masked| {
            said.slice(
                0..said[..crate::text::floor_boundary(said, each)]
                    .rfind([' ', '\n'])
                    .filter(|_| said.len() > each)
                    .unwrap_or(said.len()),
            )
            .shortened(each)
        };
        text.say("User: ").push(&cut(&turn.said)).say("\nYou: ").push(&cut(&turn.reply)).say("\n");
    }
    text
}

impl<B: Browser, L: Llm, U: User> Runner<'_, B, L, U> {
    pub(super) async fn compress_to_fit(&mut self) -> Result<()> {
        let room = self.model.context_tokens / SHARE;
        match self.chat.as_deref().filter(|chat| chat.excess(room) > 0) {
            // Down to half, so that it is not needed again at the next turn.
            Some(chat) => self.compress(chat.excess(room / 2)).await,
            None => Ok(()),
        }
    }

    pub(super) async fn compress_all(&mut self) -> Result<()> {
        let work = async {
            self.model = self.with.llm.prepare().await?;
            self.compress(self.chat.as_ref().map_or(0, |chat| chat.turns.len())).await
        };
        work.await.map_err(|error| self.with.guard.cleaned(error))
    }

    /// Replaces the oldest turns with one that sums them up.
    async fn compress(&mut self, count: usize) -> Result<()> {
        let Some(chat) = self.chat.as_deref().filter(|_| count > 0) else { return Ok(()) };
        let old = &chat.turns[..count];
        let (gist, mut text) = (
            transcript(old, MAX_SUMMARY).shortened(MAX_SUMMARY),
            transcript(old, self.model.context_tokens),
        );
        text.say("\n").say(SUMMARISE);
        let schema =
            object([("summary".into(), json!({"type": "string", "maxLength": MAX_SUMMARY}))]);
        let messages = [
            (Role::System, Masked::fixed("You write short, exact summaries.")),
            (Role::User, text),
        ];
        let request = ModelRequest::new(
            &messages,
            Vec::new(),
            schema,
            Vec::new(),
            &mut self.with.guard.redactor,
        );
        let reply = match self.send(&request, None).await {
            Err(error) if error.kind() == ErrorKind::ContextFull => String::new(),
            reply => reply?.text,
        };
        let written = json_objects(&reply)
            .find_map(|object| Some(object.get("summary")?.as_str()?.to_owned()));
        let written = written.unwrap_or_else(|| after_thinking(&reply).into());
        // Without a usable summary, the start of each message is better than nothing.
        let is_usable = !written.trim().is_empty() && !written.trim_start().starts_with('{');
        let reply = if is_usable {
            Masked::own(format_args!("{:.MAX_SUMMARY$}", written.trim()))
        } else {
            gist
        };
        let summary = Turn { said: Masked::fixed("Sum up our conversation so far."), reply };
        if let Some(chat) = &mut self.chat {
            chat.turns.splice(..count, [summary]);
        }
        Ok(())
    }
}
