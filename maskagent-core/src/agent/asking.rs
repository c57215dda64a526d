//! One call to the model, with as much of the page and the history as fits its context.

use serde_json::{Value, json};

use super::User;
use super::narrate::{Narrator, Telling, is_markup, partial_answer};
use super::prompt::Style;
use super::runner::Runner;
use crate::action::{Tool, after_thinking};
use crate::audit::AuditEntry;
use crate::browser::Browser;
use crate::error::{ErrorKind, Result, error};
use crate::llm::{Llm, ModelReply, ModelRequest, estimate_tokens};
use crate::mask::Masked;

/// The share of the context that is kept free for the reply.
const REPLY_SHARE: usize = 8;
const PICTURE_TOKENS: usize = 1500;
const LEAST_VIEW: usize = 600;

pub(super) struct Ask<'a> {
    pub style: Style<'a>,
    pub question: Masked,
    pub schema: Value,
    /// To call natively.
    pub tools: &'a [Tool],
    pub telling: Option<Telling>,
}

impl<B: Browser, L: Llm, U: User> Runner<'_, B, L, U> {
    pub(super) async fn ask(&mut self, ask: Ask<'_>) -> Result<ModelReply> {
        let mut room = self.model.context_tokens - self.model.context_tokens / REPLY_SHARE;
        let pictures: Vec<_> =
            self.prompt.attached.pictures.iter().chain(self.view.screenshot()).cloned().collect();
        room = room.saturating_sub(PICTURE_TOKENS * pictures.len()).max(room / 2);
        // Quotes and braces merge into few tokens.
        let tools = if ask.tools.is_empty() { 0 } else { json!(ask.tools).to_string().len() / 4 };
        let (mut can_shrink, detail) = (true, self.prompt.detail);
        loop {
            let messages = self.prompt.messages(
                &ask.style,
                self.chat.as_deref(),
                &self.result.steps,
                &self.view,
                &ask.question,
            );
            let size =
                tools + messages.iter().map(|message| estimate_tokens(&message.1)).sum::<usize>();
            if size > room && can_shrink {
                let (length, before) = (self.view.text().len(), self.prompt.detail);
                let share = |bytes: usize| bytes * room / size * 9 / 10;
                self.view.fit(share(length).max(LEAST_VIEW).min(length + LEAST_VIEW));
                self.prompt.detail = share(before);
                can_shrink = self.view.text().len() < length || before > LEAST_VIEW;
                continue;
            }
            let redactor = &mut self.with.guard.redactor;
            let request = ModelRequest::new(
                &messages,
                pictures.clone(),
                ask.schema.clone(),
                ask.tools.to_vec(),
                redactor,
            );
            match self.send(&request, ask.telling).await {
                // The server's count is the one that matters.
                Err(error) if error.kind() == ErrorKind::ContextFull && can_shrink => {
                    room = size * 2 / 3
                }
                reply => {
                    self.prompt.detail = detail;
                    return self.unless_answer_is_cut(reply?, ask.telling).await;
                }
            }
        }
    }

    pub(super) async fn send(
        &mut self,
        request: &ModelRequest,
        telling: Option<Telling>,
    ) -> Result<ModelReply> {
        self.told.clear();
        self.audit(|| AuditEntry::Request { request: request.clone() }).await?;
        let (guard, user, told) = (&*self.with.guard, &mut *self.with.user, &mut self.told);
        let mut narrator =
            Narrator { guard, user, telling, told, text: String::new(), arguments: String::new() };
        let reply = self.with.llm.stream(request, &mut narrator).await?;
        self.result.model_calls += 1;
        self.result.prompt_tokens += reply.prompt_tokens;
        self.result.reply_tokens += reply.reply_tokens;
        self.audit(|| AuditEntry::of_reply(&reply)).await?;
        Ok(reply)
    }

    /// Asking again would only repeat an answer that the user has begun to read, so it is kept as far as it got.
    async fn unless_answer_is_cut(
        &mut self,
        reply: ModelReply,
        telling: Option<Telling>,
    ) -> Result<ModelReply> {
        let text = after_thinking(&reply.text);
        let answer = match reply.calls.first() {
            _ if !reply.cut_off || self.told.is_empty() => None,
            Some(call) => partial_answer(&call.arguments),
            None if is_markup(text) => partial_answer(text),
            None => telling.map(|_| text.trim().into()),
        };
        if answer.is_none() {
            return Ok(reply);
        }
        self.give_answer(answer.as_deref()).await?;
        Err(error!(Limit, "the answer was cut off at the limit on its length: raise reply_tokens"))
    }
}
