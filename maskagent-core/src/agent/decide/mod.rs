//! Gets the next action out of the model, and checks before believing "done".
//!
//! A small model is instead led through narrow questions, in `small/`.

mod small;

pub(super) use self::small::SmallMemory;
use super::ask::{Asker, Query, Style, Telling, is_markup, step_schema};
use super::later_calls::LaterCalls;
use super::state::TurnState;
use crate::action::{Action, MaskedTool, after_thinking, built_in, is_data};
use crate::error::{ErrorKind, Result, error};
use crate::guard::{Event, User};
use crate::llm::{Llm, ModelReply, first_text_call};
use crate::mask::{Masked, MaskedJson, masked};

/// An action, or why a reply or a recorded step yields none. That fails the step, and not the run.
pub(super) type Choice = Result<Action>;

pub(super) async fn next_action(
    asker: &mut Asker<'_, impl Llm, impl User>,
    memory: &mut SmallMemory,
) -> Result<Choice> {
    // Narrow questions have no place for tools, files or searches that the user wants used.
    let extras = ["tool", "upload", "search", "fetch", "run_script"];
    if asker.state.model.small && !extras.iter().any(|name| asker.guard.abilities.has(name)) {
        return small::next_action(asker, memory).await;
    }
    let is_chat = asker.state.is_chat;
    let mut doubt = doubt_about_ending(asker.state);
    // In a run, plain words may be an answer, an apology or a plan, so they are asked about first.
    let telling = if is_chat { Telling::DoneOrPlain } else { Telling::Done };
    let question = Masked::fixed("What is the next action?");
    let reply = ask_for_action(asker, question, doubt.is_none().then_some(telling)).await?;
    let choice = read_reply(&reply, asker.state);

    let has_tools = asker.state.model.tools;
    if has_tools && !is_chat && reply.calls.is_empty() && !is_markup(after_thinking(&reply.text)) {
        doubt = doubt.or(Some("you called no tool"));
    }
    let (Some(doubt), Ok(Action::Done { success: None | Some(true), .. })) = (doubt, &choice)
    else {
        return Ok(choice);
    };
    let question = masked!(
        "You were about to stop, but {}. If the goal is reached all the same, stop with DONE. If it cannot be reached, stop with \"success\" false. Otherwise, what is the next action?",
        doubt
    );
    let telling = if has_tools { Telling::DoneOrPlain } else { telling };
    let reply = ask_for_action(asker, question, Some(telling)).await?;
    Ok(read_reply(&reply, asker.state))
}

/// What speaks against the goal being reached.
fn doubt_about_ending(state: &TurnState) -> Option<&'static str> {
    let last = state
        .steps
        .iter()
        .rfind(|step| step.action.as_ref().is_some_and(|action| !action.is_reading()))?;
    if state.view.dialog.is_some() {
        Some("a dialog is still open")
    } else if !last.ok {
        Some("your last action failed")
    } else if state.view.has_invalid_field() {
        Some("the page marks a field as invalid")
    } else {
        None
    }
}

/// The actions that are on, less those that this run has no use for.
fn offered(asker: &mut Asker<'_, impl Llm, impl User>) -> Vec<MaskedTool> {
    let mut tools = asker.guard.masked_tools();
    tools.retain(|tool| match tool.name.as_str() {
        "ask_user" => asker.user.can_answer(),
        "screenshot" => asker.state.can_see() && !asker.state.wants_vision,
        _ => true,
    });
    if asker.guard.sight.has_page && asker.guard.abilities.has("keep_notes") {
        let done = tools.iter().position(|tool| tool.name == "done").unwrap_or(tools.len());
        tools.splice(done..done, built_in("keep_notes").map(MaskedTool::of_action));
    }
    if let (Some(schema), Some(extract)) = (&asker.state.answer_schema, built_in("extract")) {
        let mut extract = MaskedTool::of_action(extract);
        extract.parameters.set(
            "properties",
            MaskedJson::object([("data", schema.masked(&mut asker.guard.redactor))]),
        );
        tools.push(extract);
    }
    tools
}

async fn ask_for_action(
    asker: &mut Asker<'_, impl Llm, impl User>,
    question: Masked,
    telling: Option<Telling>,
) -> Result<ModelReply> {
    let tools = offered(asker);
    if asker.state.model.tools {
        let query = Query {
            style: Style::Tools(&tools),
            question: question.clone(),
            schema: MaskedJson::Null,
            telling,
        };
        match asker.ask(query).await {
            Err(error) if error.kind() == ErrorKind::Unsupported => {
                asker.state.model.tools = false;
                let cause = asker.guard.redactor.mask_message(&error);
                let text = masked!("replies are asked for as JSON, since {}", cause);
                asker.user.event(&Event::Notice { text }).await?;
            }
            reply => return reply,
        }
    }
    let schema = step_schema(&tools, &asker.state.view, &asker.state.progress);
    asker.ask(Query { style: Style::Json(&tools), question, schema, telling }).await
}

fn read_reply(reply: &ModelReply, state: &mut TurnState) -> Choice {
    state.later_calls = LaterCalls::after_first(&reply.calls);
    if let Some(call) = reply.calls.first() {
        let choice = Action::from_call(&call.name, &call.arguments);
        return if choice.is_err() && reply.cut_off { last_resort(reply) } else { choice };
    }
    let text = after_thinking(&reply.text).trim();
    // A model that has tools and talks about an action is quoting it, perhaps from the page.
    let found = if state.model.tools && !is_markup(text) { None } else { Action::find(text) };
    let may_be_answer = (state.model.tools || state.is_chat) && !reply.cut_off;
    let is_plain_answer = may_be_answer && !text.is_empty() && !text.starts_with('{');
    match found {
        None | Some(Err(_)) if may_be_answer && is_data(text) => {
            Ok(Action::Done { answer: Some(text.into()), success: None })
        }
        Some(choice) if choice.is_ok() || !reply.cut_off => choice,
        _ if state.model.tools && !reply.cut_off && first_text_call(text).is_some() => {
            Err(error!(InvalidAction, "the tool call is not valid JSON: write it again"))
        }
        _ if is_plain_answer => Ok(Action::Done { answer: Some(text.into()), success: None }),
        _ => last_resort(reply),
    }
}

/// For a reply that is not what was asked for: any action in it, or else what is wrong with it.
fn last_resort(reply: &ModelReply) -> Choice {
    match after_thinking(&reply.text).trim() {
        _ if reply.cut_off => {
            Err(error!(InvalidAction, "the reply was cut off at the limit on its length: be brief"))
        }
        "" => Err(error!(InvalidAction, "the reply was empty: give the next action")),
        text => Action::parse(text),
    }
}
