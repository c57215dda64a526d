//! The questions by which a small model ends a turn.

use super::SmallMemory;
use super::narrow::{Answered, Narrow, Stray};
use crate::action::{Action, after_thinking, is_data};
use crate::agent::ask::{Asker, Style, Telling, is_markup, string_schema};
use crate::guard::User;
use crate::llm::Llm;
use crate::mask::{Masked, MaskedJson, masked};
use crate::page::Control;

const MAX_ANSWER: usize = 1500;
const COMMAND: &str = r#"{"kind": "command"}"#;
const QUESTION: &str = r#"{"kind": "question"}"#;
/// Without examples, a small model gives every goal the same answer.
const EXAMPLES: [(&str, &str); 9] = [
    ("Sign me up for the course", COMMAND),
    ("What is the total?", QUESTION),
    ("Sum this up", QUESTION),
    ("Search for red hats", COMMAND),
    ("Give me the text of this story", QUESTION),
    ("Could you open the settings?", COMMAND),
    ("Write in a title that fits", COMMAND),
    ("Thanks!", QUESTION),
    ("Find the blue chair and buy it", COMMAND),
];

/// What the user wants in the end, as the model sees it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wish {
    Deed,
    /// An answer, or extracted data.
    Words,
}

pub(super) fn done(success: bool) -> Action {
    Action::Done { answer: None, success: (!success).then_some(false) }
}

fn labels(all: &[&'static str]) -> Vec<Masked> {
    all.iter().map(|label| Masked::fixed(label)).collect()
}

pub(super) async fn ask_wish(asker: &mut Asker<'_, impl Llm, impl User>) -> Answered<Wish> {
    if asker.state.answer_schema.is_some() {
        return Ok(Wish::Words);
    }
    let question = Masked::fixed(
        "Classify each message as a command (to click, type, choose or send something) or a question (which is answered in words). Reply in JSON.",
    );
    let question = Narrow::among(question, "kind", labels(&["command", "question"]));
    let chosen = Narrow { style: Style::ByExample(&EXAMPLES), ..question }.pick(asker).await?;
    Ok([Wish::Deed, Wish::Words][chosen])
}

/// The action that leads to the end of the turn, if the model thinks that this is the time.
pub(super) async fn ask_if_over(
    asker: &mut Asker<'_, impl Llm, impl User>,
    wish: Wish,
    memory: &SmallMemory,
) -> Answered<Option<Action>> {
    let last = asker.state.steps.last().filter(|step| step.ok);
    if last.is_some_and(|step| matches!(step.action, Some(Action::ReadArticle { .. }))) {
        let answer = Some(asker.guard.texts.latest_name().into());
        return Ok(Some(Action::Done { answer, success: None }));
    }
    match wish {
        Wish::Words => ask_if_known(asker).await,
        Wish::Deed if last.is_none() => Ok(None),
        Wish::Deed => {
            // A click that only opens a form is easily taken for the deed itself.
            let is_new_blank =
                |control: &Control| control.unfilled && memory.fresh.contains(&control.r#ref);
            let has_opened_form = asker.state.view.controls().any(is_new_blank);
            let is_over = ask_if_finished(asker).await?
                && (!has_opened_form || ask_if_succeeded(asker).await?);
            Ok(is_over.then(|| done(true)))
        }
    }
}

/// Asked for a plain yes or no in mid-task, a small model tends to say yes.
async fn ask_if_finished(asker: &mut Asker<'_, impl Llm, impl User>) -> Answered<bool> {
    let question = Masked::fixed(
        r#"Is the goal finished, or is another step needed? Reply {"goal":"finished"} or {"goal":"another step"}."#,
    );
    let question = Narrow::among(question, "goal", labels(&["finished", "another step"]));
    Ok(question.pick(asker).await? == 0)
}

/// For a model that has stopped, or has nothing left to try.
pub(super) async fn ask_if_succeeded(asker: &mut Asker<'_, impl Llm, impl User>) -> Answered<bool> {
    if !asker.state.steps.last().is_some_and(|step| step.ok) {
        return Ok(false);
    }
    let question = Masked::fixed(
        r#"Does the page show that the goal was a success? Reply {"success":true} or {"success":false}."#,
    );
    let schema = MaskedJson::object([("type", "boolean".into())]);
    Narrow::one(question, "success", schema).ask(asker, |reply| reply["success"].as_bool()).await
}

async fn ask_if_known(asker: &mut Asker<'_, impl Llm, impl User>) -> Answered<Option<Action>> {
    // A shorter text can be retyped in an answer.
    let can_copy = asker.state.view.text().len() > MAX_ANSWER
        && asker.state.answer_schema.is_none()
        && asker.guard.abilities.has("read_article");
    let ways = ["answer now", "click on to find out more", "copy the whole article"];
    let ways = labels(if can_copy { &ways } else { &ways[..2] });
    let question = masked!(
        "The choices:\n- {}\nWhich one does the goal need? Reply as {\"choice\":…}.",
        Masked::join(ways.clone(), "\n- ")
    );
    Ok(match Narrow::among(question, "choice", ways).pick(asker).await? {
        0 => Some(report(asker).await?),
        1 => None,
        _ => Some(Action::ReadArticle { part: None }),
    })
}

/// Asks for the data or the answer that the user wants.
pub(super) async fn report(asker: &mut Asker<'_, impl Llm, impl User>) -> Answered<Action> {
    let Some(shape) = &asker.state.answer_schema else {
        return Ok(Action::Done { answer: Some(answer(asker).await?), success: None });
    };
    let schema = shape.masked(&mut asker.guard.redactor);
    let question = masked!(
        r#"Copy the data from the page, as {"data":…} with this schema: {}"#,
        schema.to_text()
    );
    let question = Narrow::one(question, "data", schema);
    Ok(Action::Extract { data: question.ask(asker, |mut reply| reply.shift_remove("data")).await? })
}

async fn answer(asker: &mut Asker<'_, impl Llm, impl User>) -> Answered<String> {
    let mut schema = string_schema(MAX_ANSWER);
    schema.set("minLength", 1.into());
    let question = Masked::fixed(r#"Answer the user, as {"answer":"…"}."#);
    let question =
        Narrow { telling: Some(Telling::Answer), ..Narrow::one(question, "answer", schema) };
    match question.ask(asker, |mut reply| reply.shift_remove("answer")).await {
        Ok(answer) => Ok(answer.as_str().map_or_else(|| answer.to_string(), String::from)),
        Err(Stray::Reply(reply)) => match after_thinking(&reply.text).trim() {
            text if is_markup(text) && !is_data(text) => Err(Stray::Reply(reply)),
            text => Ok(text.into()),
        },
        Err(error) => Err(error),
    }
}
