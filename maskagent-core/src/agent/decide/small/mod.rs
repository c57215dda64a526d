//! Leads a small model through a task with narrow questions.
//!
//! Such a model copies words well, and cannot plan, keep to a ref, or think of stopping. So it
//! fills in forms by their labels, chooses a click from a short list of captions, and is asked
//! separately whether the goal is reached. What leaves no choice is done without asking it.

mod form;
mod memory;
mod menu;
mod scene;
mod values;

use serde_json::{Map, Value};

use self::form::Form;
pub(in crate::agent) use self::memory::SmallMemory;
use self::menu::Menu;
use self::scene::Scene;
use super::wording::{Verb, Wording};
use super::{Choice, last_resort};
use crate::action::{Action, after_thinking, is_data, json_objects};
use crate::agent::ask::{Asker, Query, Style, Telling, is_markup, object_schema, string_schema};
use crate::error::Result;
use crate::guard::User;
use crate::llm::{Llm, ModelReply};
use crate::mask::{Masked, MaskedJson, masked};

const MAX_ANSWER: usize = 1500;

/// A question, with the keys that its reply must have and the schema of each.
struct Narrow {
    question: Masked,
    keys: Vec<(Masked, MaskedJson)>,
}

/// The first JSON object of a reply that has one of the keys, or else the reply.
type Answered = std::result::Result<Map<String, Value>, ModelReply>;

impl Narrow {
    fn one(question: Masked, key: &'static str, schema: MaskedJson) -> Self {
        Self { question, keys: vec![(Masked::fixed(key), schema)] }
    }

    async fn ask(
        self,
        asker: &mut Asker<'_, impl Llm, impl User>,
        telling: Option<Telling>,
    ) -> Result<Answered> {
        let keys: Vec<String> = self.keys.iter().map(|(key, _)| key.to_string()).collect();
        let style = Style::Small { with_page: keys != [menu::KEY] };
        let schema = object_schema(self.keys);
        let reply = asker.ask(Query { style, question: self.question, schema, telling }).await?;
        let found = json_objects(&reply.text)
            .find(|object| keys.iter().any(|key| object.contains_key(key)));
        Ok(found.ok_or(reply))
    }
}

fn done(answer: Option<String>, success: bool) -> Choice {
    Ok(Action::Done { answer, success: (!success).then_some(false) })
}

/// The address that the goal says to open.
fn address_in(goal: &str) -> Option<&str> {
    let address = goal
        .split_whitespace()
        .find(|word| word.starts_with("https://") || word.starts_with("http://"))?;
    Wording::new(goal)
        .has_word("go open visit navigate")
        .then(|| address.trim_end_matches(['.', ',', ';']))
}

pub(super) async fn next_action(
    asker: &mut Asker<'_, impl Llm, impl User>,
    memory: &mut SmallMemory,
) -> Result<Choice> {
    asker.state.streamed_answer.clear();
    if !asker.guard.sight.has_page && asker.state.answer_schema.is_none() {
        return answer(asker).await;
    }
    if asker.state.steps.is_empty()
        && let Some(url) = address_in(&asker.state.prompt.goal)
    {
        return Ok(Ok(Action::Navigate { url: url.into() }));
    }
    let scene = Scene::new(asker.guard, asker.state, memory);
    let (form, menu) = (Form::of(&scene), Menu::of(&scene));
    let has_work = scene.view.dialog.is_some() || menu.is_pressing || form.is_pressing;
    if (scene.goal.is_question() || !has_work)
        && let Some(ending) = ending(asker, memory).await?
    {
        return Ok(ending);
    }

    let question = form.question();
    let was_asked = question.is_some();
    let values = match question {
        Some(question) => question.ask(asker, None).await?,
        None => Ok(Map::new()),
    };
    match values.map(|values| form.action(&values)) {
        Ok(Some(action)) => return Ok(Ok(action)),
        Ok(None) if was_asked => memory.handled.extend(form.refs()),
        Ok(None) => {}
        Err(reply) => return Ok(last_resort(&reply)),
    }

    let chosen = match menu.question() {
        None => menu.take(None),
        Some(question) => match question.ask(asker, None).await? {
            Ok(reply) => menu.take(reply.values().find_map(Value::as_str)),
            Err(reply) => return Ok(last_resort(&reply)),
        },
    };
    // With nothing left to try, a form that the page took counts for more than the model's doubt.
    let Some(item) = chosen else { return Ok(done(None, memory.delivered)) };
    memory.pending_mention = item.mention;
    Ok(Ok(item.action))
}

/// How the turn ends, if this is the time.
async fn ending(
    asker: &mut Asker<'_, impl Llm, impl User>,
    memory: &SmallMemory,
) -> Result<Option<Choice>> {
    if let Some(schema) = &asker.state.answer_schema {
        let schema = schema.masked(&mut asker.guard.redactor);
        return extract(asker, schema).await.map(Some);
    }
    let goal = asker.state.prompt.goal.clone();
    let (goal, last) = (Wording::new(&goal), asker.state.steps.last());
    let has_acted = last.is_some_and(|step| step.ok);
    let wants_article = goal.has_word("article artikel articulo artigo")
        && !goal.is_question()
        && goal
            .has_word("extract copy get give return print text markdown extrahiere extrais extrae");
    if wants_article
        && last.is_some_and(|step| matches!(step.action, Some(Action::ReadArticle { .. })))
    {
        let article = has_acted.then(|| asker.guard.texts.latest_name().into());
        return Ok(Some(done(article, has_acted)));
    }
    if wants_article && asker.guard.abilities.has("read_article") {
        return Ok(Some(Ok(Action::ReadArticle { part: None })));
    }
    let orders_nothing =
        ![Verb::Point, Verb::Untick, Verb::Enter, Verb::Send].iter().any(|&verb| goal.has(verb));
    let names_no_control = || {
        let scene = Scene::new(asker.guard, asker.state, memory);
        scene.spots.iter().all(|spot| goal.overlap(&spot.caption) == 0)
    };
    if goal.is_question() || (asker.state.is_chat && orders_nothing && names_no_control()) {
        return answer(asker).await.map(Some);
    }
    if !has_acted {
        return Ok(None);
    }
    let question = Masked::fixed(
        r#"Has the goal been reached? Reply {"goal_reached":true} or {"goal_reached":false}."#,
    );
    let question =
        Narrow::one(question, "goal_reached", MaskedJson::object([("type", "boolean".into())]));
    Ok(match question.ask(asker, None).await? {
        Err(reply) => Action::find(&reply.text),
        // The page's own word that it took the form counts for more than the model's doubt.
        Ok(_) if memory.acknowledged && goal.is_one_entry() => Some(done(None, true)),
        Ok(reply) if reply["goal_reached"] != true => None,
        Ok(_) if orders_nothing && goal.has(Verb::Look) => Some(answer(asker).await?),
        Ok(_) => Some(done(None, true)),
    })
}

async fn extract(asker: &mut Asker<'_, impl Llm, impl User>, schema: MaskedJson) -> Result<Choice> {
    let question = masked!(
        r#"Copy the data from the page, as {"data":…} with this schema: {}"#,
        schema.to_text()
    );
    Ok(match Narrow::one(question, "data", schema).ask(asker, None).await? {
        Ok(mut reply) => {
            Ok(Action::Extract { data: reply.shift_remove("data").unwrap_or_default() })
        }
        Err(reply) => last_resort(&reply),
    })
}

async fn answer(asker: &mut Asker<'_, impl Llm, impl User>) -> Result<Choice> {
    let mut schema = string_schema(MAX_ANSWER);
    schema.set("minLength", 1.into());
    let question =
        Narrow::one(Masked::fixed(r#"Answer the user, as {"answer":"…"}."#), "answer", schema);
    let answer = match question.ask(asker, Some(Telling::Answer)).await? {
        Ok(reply) => {
            reply["answer"].as_str().map_or_else(|| reply["answer"].to_string(), String::from)
        }
        Err(reply) => match after_thinking(&reply.text).trim() {
            text if is_markup(text) && !is_data(text) => return Ok(last_resort(&reply)),
            text => text.into(),
        },
    };
    Ok(done(Some(answer), true))
}
