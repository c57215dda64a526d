//! Leads a small model through a task with narrow questions.
//!
//! Such a model copies words well, and cannot plan, keep to a ref, or think of stopping. So it
//! chooses from a short list of captions, fills in forms by their labels, and is asked separately
//! whether the goal is reached. Every action is the model's answer to one of these questions.

mod ending;
mod form;
mod memory;
mod menu;
mod narrow;
mod ranking;
mod scene;
mod values;

use self::ending::Wish;
use self::form::Form;
pub(in crate::agent) use self::memory::SmallMemory;
use self::menu::{Menu, Move};
use self::narrow::{Answered, Stray};
use self::scene::Scene;
use super::{Choice, doubt_about_ending, last_resort};
use crate::action::Action;
use crate::agent::ask::Asker;
use crate::error::{Result, error};
use crate::guard::User;
use crate::llm::Llm;

pub(super) async fn next_action(
    asker: &mut Asker<'_, impl Llm, impl User>,
    memory: &mut SmallMemory,
) -> Result<Choice> {
    asker.state.streamed_answer.clear();
    match lead(asker, memory).await {
        Ok(action) => Ok(Ok(action)),
        Err(Stray::Reply(reply)) => Ok(last_resort(&reply)),
        Err(Stray::Error(error)) => Err(error),
    }
}

async fn lead(
    asker: &mut Asker<'_, impl Llm, impl User>,
    memory: &mut SmallMemory,
) -> Answered<Action> {
    if !asker.guard.sight.has_page {
        return ending::report(asker).await;
    }
    let wish = match memory.wish {
        Some(wish) => wish,
        None => *memory.wish.insert(ending::ask_wish(asker).await?),
    };
    // An entry is seldom the end, and a small model that is asked after one tends to say that it is.
    let may_be_over = asker.state.view.dialog.is_none()
        && memory.last_entry.is_none()
        && (wish == Wish::Words || doubt_about_ending(asker.state).is_none());
    if may_be_over && let Some(action) = ending::ask_if_over(asker, wish, memory).await? {
        return Ok(action);
    }

    let menu = Menu::of(&Scene::new(asker.guard, asker.state, memory));
    match menu.ask(asker).await? {
        Move::Act(action) => Ok(action),
        Move::Enter { field } => {
            let entry = fill_in(asker, memory, &field).await?;
            Ok(entry.ok_or_else(|| error!(InvalidAction, "no value was given for the field"))?)
        }
        // A small model is apt to go for the button first.
        Move::Send { button } => {
            Ok(fill_in(asker, memory, &button).await?.unwrap_or(Action::Click { target: button }))
        }
        Move::Stop if wish == Wish::Words => ending::report(asker).await,
        Move::Stop => Ok(ending::done(ending::ask_if_succeeded(asker).await?)),
    }
}

/// Asks for the values of the form that has the control `chosen`. The model may leave it as it is.
async fn fill_in(
    asker: &mut Asker<'_, impl Llm, impl User>,
    memory: &mut SmallMemory,
    chosen: &str,
) -> Answered<Option<Action>> {
    let form = Form::around(&Scene::new(asker.guard, asker.state, memory), chosen);
    let action = form.ask(asker).await?;
    memory.settled.extend(form.targets());
    Ok(action)
}
