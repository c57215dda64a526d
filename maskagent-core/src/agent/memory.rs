//! What later turns of a chat are told of earlier ones, and how that is kept short.

use super::ask::{Asker, object_schema, string_schema};
use super::state::TurnState;
use crate::action::{Action, after_thinking, json_objects};
use crate::error::{ErrorKind, Result};
use crate::guard::{Guard, User};
use crate::llm::{Llm, ModelRequest, Role, estimate_tokens};
use crate::mask::{Masked, masked};
use crate::record::{Exchange, Status};
use crate::text::clipped;

/// Earlier turns may take this fraction of the context: one in so many tokens.
const CONTEXT_SHARE: usize = 4;
const MAX_STEPS_TOLD: usize = 8;
const MAX_SUMMARY: usize = 1200;
const SUMMARISE: &str = "Summarise this conversation for your own later use: what the user wanted, what was done, and the facts that were found. Keep words in square brackets exactly as they are. Reply as {\"summary\":\"…\"}.";

/// Adds a turn to the chat. One that failed before anything was done or said is left out, so that
/// the same message can be sent again.
pub(super) fn remember(
    guard: &mut Guard,
    state: &mut TurnState,
    status: Status,
    interrupted: Option<Masked>,
) {
    if state.last_words.is_none() && !state.streamed_answer.is_empty() {
        guard.redactor.hear(&state.streamed_answer);
        state.last_words = Some(guard.redactor.mask_quotation(&state.streamed_answer));
    }
    let has_begun = !state.steps.is_empty() || state.last_words.is_some() || interrupted.is_some();
    if has_begun || (status == Status::Cancelled && !state.prompt.goal.is_empty()) {
        guard.history.chat.push(exchange_of(state, status, interrupted));
    }
}

/// A finished turn as the chat remembers it. `interrupted` is an action that was under way at its end.
pub(super) fn exchange_of(
    state: &TurnState,
    status: Status,
    interrupted: Option<Masked>,
) -> Exchange {
    let mut reply = Masked::default();
    for step in &state.steps[state.steps.len().saturating_sub(MAX_STEPS_TOLD)..] {
        let is_ending =
            step.ok && matches!(step.action, Some(Action::Done { .. } | Action::Extract { .. }));
        if !is_ending {
            reply.push(&masked!(
                "({}{})\n",
                if step.ok { "" } else { "failed: " },
                step.result.shortened(200)
            ));
        }
    }
    if let Some(words) = &state.last_words {
        reply.push(words);
    }
    if let Some(action) = interrupted {
        reply.push(&masked!(
            "({} was interrupted, and may have been done. Do not repeat it unasked.)",
            action
        ));
    }
    match status {
        Status::Complete => {}
        Status::Cancelled => _ = reply.say("\n(This turn was interrupted here.)"),
        _ => _ = reply.say("\n(The goal was not reached.)"),
    }
    let reply = if reply.trim().is_empty() { Masked::fixed("Done.") } else { reply.trimmed() };
    Exchange { said: state.prompt.said(), reply }
}

/// How many of the oldest turns must go for the rest to fit in `tokens`.
fn excess(chat: &[Exchange], tokens: usize) -> usize {
    let mut size = 0;
    let kept = chat.iter().rev().take_while(|turn| {
        size += estimate_tokens(&turn.said) + estimate_tokens(&turn.reply);
        size <= tokens
    });
    chat.len() - kept.count()
}

/// Cuts at the last space within `limit` bytes, so that no placeholder is split. Unlike
/// `Masked::shortened`, this also cuts the model's own words.
fn cut_at_word(text: &Masked, limit: usize) -> Masked {
    if text.len() <= limit {
        return text.clone();
    }
    text.slice(0..clipped(text, limit).rfind([' ', '\n']).unwrap_or(text.len())).shortened(limit)
}

/// The turns as one text of about `size` bytes at most.
fn transcript(turns: &[Exchange], size: usize) -> Masked {
    let each = (size / (2 * turns.len())).max(60);
    let lines = |turn: &Exchange| {
        masked!(
            "User: {}\nYou: {}\n",
            cut_at_word(&turn.said, each),
            cut_at_word(&turn.reply, each)
        )
    };
    Masked::join(turns.iter().map(lines), "")
}

pub(super) async fn compress_to_fit(asker: &mut Asker<'_, impl Llm, impl User>) -> Result<()> {
    let (chat, room) =
        (&asker.guard.history.chat, asker.state.model.context_tokens / CONTEXT_SHARE);
    if !asker.state.is_chat || excess(chat, room) == 0 {
        return Ok(());
    }
    // It goes down to half, so that this is not needed again at the next turn.
    let count = excess(chat, room / 2);
    sum_up(asker, count).await
}

/// Replaces the whole chat with the model's summary of it.
pub(crate) async fn compress_chat(
    guard: &mut Guard,
    llm: &mut impl Llm,
    user: &mut impl User,
) -> Result<()> {
    let work = async {
        let state = &mut TurnState { model: llm.prepare().await?, ..TurnState::default() };
        let count = guard.history.chat.len();
        sum_up(&mut Asker { guard, llm, user, state }, count).await
    };
    work.await.map_err(|error| guard.redactor.mask_error(error))
}

/// Replaces the oldest `count` turns with one that sums them up.
async fn sum_up(asker: &mut Asker<'_, impl Llm, impl User>, count: usize) -> Result<()> {
    if count == 0 {
        return Ok(());
    }
    let old = &asker.guard.history.chat[..count];
    let beginnings = transcript(old, MAX_SUMMARY).shortened(MAX_SUMMARY);
    let messages = [
        (Role::System, Masked::fixed("You write short, exact summaries.")),
        (
            Role::User,
            masked!("{}\n{}", transcript(old, asker.state.model.context_tokens), SUMMARISE),
        ),
    ];
    let schema = object_schema(vec![(Masked::fixed("summary"), string_schema(MAX_SUMMARY))]);
    let request = ModelRequest::new(&messages, Vec::new(), &schema, &[], &mut asker.guard.redactor);
    let reply = match asker.send(&request, None).await {
        Err(error) if error.kind() == ErrorKind::ContextFull => String::new(),
        reply => reply?.text,
    };
    let summary =
        json_objects(&reply).find_map(|object| Some(object.get("summary")?.as_str()?.to_owned()));
    let summary = summary.unwrap_or_else(|| after_thinking(&reply).into());
    let summary: String = summary.trim().chars().take(MAX_SUMMARY).collect();
    asker.guard.redactor.hear(&summary);
    // Without a usable summary, the start of each message is better than nothing.
    let is_usable = !summary.is_empty() && !summary.starts_with('{');
    let reply = if is_usable { asker.guard.redactor.mask_quotation(&summary) } else { beginnings };
    let summed_up = Exchange { said: Masked::fixed("Sum up our conversation so far."), reply };
    asker.guard.history.chat.splice(..count, [summed_up]);
    Ok(())
}
