//! One call to the model, with as much of the page and the history as fits its context.

mod history;
mod narrate;
mod page;
mod prompt;
mod schema;

use self::narrate::Narrator;
pub(super) use self::narrate::{Telling, is_markup, partial_answer};
use self::prompt::Draft;
pub(super) use self::prompt::{Prompt, Style};
pub(super) use self::schema::{choice_schema, object_schema, step_schema, string_schema};
use super::state::TurnState;
use crate::action::{MaskedTool, after_thinking};
use crate::error::{ErrorKind, Result, error};
use crate::guard::{Guard, User};
use crate::llm::{Llm, ModelReply, ModelRequest, estimate_tokens};
use crate::mask::{Masked, MaskedJson, masked};
use crate::record::AuditEntry;

/// This fraction of the context is kept free for the reply: one in so many tokens.
const REPLY_SHARE: usize = 8;
const PICTURE_TOKENS: usize = 1500;
/// In bytes.
const LEAST_VIEW: usize = 600;

/// All that it takes to ask the model something.
pub(super) struct Asker<'a, L, U> {
    pub guard: &'a mut Guard,
    pub llm: &'a mut L,
    pub user: &'a mut U,
    pub state: &'a mut TurnState,
}

/// What the model is asked at the end of its prompt, and how it is to reply.
pub(super) struct Query<'a> {
    pub style: Style<'a>,
    pub question: Masked,
    pub schema: MaskedJson,
    /// Which words of the reply are passed on to the user as they arrive.
    pub telling: Option<Telling>,
}

fn tokens_of(tool: &MaskedTool) -> usize {
    const FOR_ITS_KEYS: usize = 42;
    // Quotes and braces merge into few tokens.
    (FOR_ITS_KEYS + tool.name.len() + tool.description.len() + tool.parameters.to_text().len()) / 4
}

impl<L: Llm, U: User> Asker<'_, L, U> {
    pub(super) async fn ask(&mut self, query: Query<'_>) -> Result<ModelReply> {
        let TurnState { model, prompt, view, .. } = &*self.state;
        let pictures: Vec<_> = match query.style {
            Style::ByExample(_) => Vec::new(),
            _ => prompt.attached.pictures.iter().chain(view.screenshot()).cloned().collect(),
        };
        let whole_room = model.context_tokens - model.context_tokens / REPLY_SHARE;
        let mut room =
            whole_room.saturating_sub(PICTURE_TOKENS * pictures.len()).max(whole_room / 2);
        let native_tools = if let Style::Tools(tools) = query.style { tools } else { &[] };
        let tool_tokens: usize = native_tools.iter().map(tokens_of).sum();
        let (mut can_shrink, full_detail) = (true, prompt.detail);
        loop {
            let TurnState { is_chat, prompt, view, steps, .. } = &*self.state;
            let chat = if *is_chat { &self.guard.history.chat[..] } else { &[] };
            let Draft { messages, lasting_lines, page } =
                prompt.messages(&query, chat, steps, view);
            let size =
                tool_tokens + messages.iter().map(|(_, text)| estimate_tokens(text)).sum::<usize>();
            if size > room && can_shrink {
                can_shrink = self.shrink(room, size);
                continue;
            }
            let request = ModelRequest::new(
                &messages,
                pictures.clone(),
                &query.schema,
                native_tools,
                &mut self.guard.redactor,
            )
            .with_lasting_lines(lasting_lines);
            match self.send(&request, query.telling).await {
                // The server's count is the one that matters.
                Err(error) if error.kind() == ErrorKind::ContextFull && can_shrink => {
                    room = size * 2 / 3
                }
                reply => {
                    self.state.prompt.detail = full_detail;
                    self.state.prompt.sent_page = page;
                    let reply = reply?;
                    self.check_answer_is_whole(&reply).await?;
                    return Ok(reply);
                }
            }
        }
    }

    /// Cuts the view and the history by the share that a prompt of `size` tokens is too large for
    /// `room`. Returns whether they could be cut further.
    fn shrink(&mut self, room: usize, size: usize) -> bool {
        let TurnState { view, prompt, .. } = &mut *self.state;
        let (view_before, detail_before) = (view.text().len(), prompt.detail);
        let share = |bytes: usize| bytes * room / size * 9 / 10;
        view.fit(share(view_before).max(LEAST_VIEW).min(view_before + LEAST_VIEW));
        prompt.detail = share(detail_before);
        view.text().len() < view_before || detail_before > LEAST_VIEW
    }

    pub(super) async fn send(
        &mut self,
        request: &ModelRequest,
        telling: Option<Telling>,
    ) -> Result<ModelReply> {
        self.guard.redactor.check_detector()?;
        self.state.streamed_answer.clear();
        self.guard.audit(self.user, |_| AuditEntry::Request { request: request.clone() }).await?;
        let mut narrator =
            Narrator::new(self.guard, self.user, telling, &mut self.state.streamed_answer);
        let reply = self.llm.stream(request, &mut narrator).await?;
        let usage = &mut self.state.usage;
        usage.model_calls += 1;
        usage.prompt_tokens += reply.prompt_tokens;
        usage.cached_tokens += reply.cached_tokens;
        usage.reply_tokens += reply.reply_tokens;
        self.guard.redactor.hear(&reply.written());
        self.guard.audit(self.user, |_| AuditEntry::of_reply(&reply)).await?;
        if reply.refused {
            let reason = self.guard.redactor.mask_quotation(reply.text.trim()).shortened(300);
            let lead = if reason.is_empty() { "" } else { ": " };
            let message = masked!("the model or its server refused to answer{}{}", lead, reason);
            return Err(message.into_error(ErrorKind::NotReached));
        }
        Ok(reply)
    }

    /// Asking again would only repeat an answer that the user has begun to read. So one that was cut
    /// off is kept as far as it got, and ends the turn.
    async fn check_answer_is_whole(&mut self, reply: &ModelReply) -> Result<()> {
        if !reply.cut_off || self.state.streamed_answer.is_empty() {
            return Ok(());
        }
        let text = after_thinking(&reply.text);
        let answer = match reply.calls.first() {
            Some(call) => partial_answer(&call.arguments),
            None if is_markup(text) => partial_answer(text),
            None => Some(text.trim().into()),
        };
        let Some(answer) = answer else { return Ok(()) };
        self.give_answer(&answer).await?;
        Err(error!(Limit, "the answer was cut off at the limit on its length: raise reply_tokens"))
    }

    /// Makes this the turn's answer, tells the user whatever of it was not streamed, and returns it masked.
    pub(super) async fn give_answer(&mut self, answer: &str) -> Result<Masked> {
        let masked = self.guard.redactor.mask_quotation(answer);
        self.guard.texts.note_answer(&masked, &mut self.guard.redactor);
        self.state.answer = Some(self.guard.restore(answer));
        let untold = answer.strip_prefix(&self.state.streamed_answer).unwrap_or(answer);
        if !untold.is_empty() {
            self.user.text_and_source(&self.guard.restore(untold), untold).await?;
        }
        Ok(masked)
    }
}
