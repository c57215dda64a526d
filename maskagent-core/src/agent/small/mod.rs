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

pub(super) use memory::Memory;
use serde_json::{Map, Value, json};

use self::form::Form;
use self::menu::Menu;
use self::scene::Scene;
use super::User;
use super::asking::Ask;
use super::decide::unusable;
use super::narrate::{Telling, is_markup};
use super::offer::object;
use super::prompt::Style;
use super::runner::Runner;
use super::wording::{Verb, Wording};
use crate::action::{Action, after_thinking, json_objects};
use crate::browser::Browser;
use crate::error::Result;
use crate::llm::{Llm, ModelReply};
use crate::mask::Masked;

const MAX_ANSWER: usize = 1500;

/// The first JSON object of a reply that has one of the keys that were asked for.
type Answered = std::result::Result<Map<String, Value>, ModelReply>;

fn done(answer: Option<String>, success: bool) -> Action {
    Action::Done { answer, success: (!success).then_some(false) }
}

impl<B: Browser, L: Llm, U: User> Runner<'_, B, L, U> {
    async fn put(
        &mut self,
        question: Masked,
        properties: Vec<(String, Value)>,
        telling: Option<Telling>,
    ) -> Result<Answered> {
        let keys: Vec<String> = properties.iter().map(|property| property.0.clone()).collect();
        let style = Style::Small { with_page: keys != [menu::KEY] };
        let reply = self
            .ask(Ask { style, question, schema: object(properties), tools: &[], telling })
            .await?;
        let found = json_objects(&reply.text)
            .find(|object| keys.iter().any(|key| object.contains_key(key)));
        Ok(found.ok_or(reply))
    }

    fn scene(&self) -> Scene<'_> {
        Scene::new(self.with.guard, &self.view, &self.prompt.goal, &self.memory, &self.progress)
    }

    /// The next action. The inner error is for a reply that holds none.
    pub(super) async fn decide_small(&mut self) -> Result<Result<Action>> {
        self.told.clear();
        if !self.with.guard.has_page && self.shape.is_none() {
            return self.answer().await;
        }
        let is_address = |word: &&str| word.starts_with("https://") || word.starts_with("http://");
        let address = self
            .prompt
            .goal
            .split_whitespace()
            .find(is_address)
            .filter(|_| self.result.steps.is_empty());
        let scene = self.scene();
        if let Some(url) = address.filter(|_| scene.goal.has_word("go open visit navigate")) {
            return Ok(Ok(Action::Navigate { url: url.trim_end_matches(['.', ',', ';']).into() }));
        }
        let (form, menu) = (Form::of(&scene), Menu::of(&scene));
        let has_work = self.view.dialog.is_some() || menu.is_pressing || form.is_pressing;
        let is_question = scene.goal.is_question();
        if (is_question || !has_work)
            && let Some(ending) = self.ending().await?
        {
            return Ok(ending);
        }
        if let Some(question) = form.question() {
            match self.put(question, form.properties(), None).await? {
                Ok(values) => match form.action(&values) {
                    Some(action) => return Ok(Ok(action)),
                    None => self.memory.pass_over(form.refs()),
                },
                Err(reply) => return Ok(unusable(&reply)),
            }
        } else if let Some(action) = form.action(&Map::new()) {
            return Ok(Ok(action));
        }

        let chosen = match menu.question() {
            None => menu.take(None),
            Some((question, property)) => match self.put(question, vec![property], None).await? {
                Ok(reply) => menu.take(reply.values().find_map(Value::as_str)),
                Err(reply) => return Ok(unusable(&reply)),
            },
        };
        // With nothing left to try, a form that the page took counts for more than the model's doubt.
        let Some(choice) = chosen else { return Ok(Ok(done(None, self.memory.delivered))) };
        self.memory.meant = choice.mention;
        Ok(Ok(choice.action))
    }

    /// How the turn ends, if this is the time.
    async fn ending(&mut self) -> Result<Option<Result<Action>>> {
        let goal = self.prompt.goal.clone();
        let (goal, last) = (Wording::new(&goal), self.result.steps.last());
        let has_acted = last.is_some_and(|step| step.ok);
        if let Some(shape) = &self.shape {
            let data = shape.masked(&mut self.with.guard.redactor);
            let question = Masked::own(format_args!(
                "Copy the data from the page, as {{\"data\":…}} with this schema: {data}"
            ));
            return Ok(Some(match self.put(question, vec![("data".into(), data)], None).await? {
                Ok(mut reply) => {
                    Ok(Action::Extract { data: reply.shift_remove("data").unwrap_or_default() })
                }
                Err(reply) => unusable(&reply),
            }));
        }
        let wants_article = goal.has_word("article artikel articulo artigo")
            && !goal.is_question()
            && goal.has_word(
                "extract copy get give return print text markdown extrahiere extrais extrae",
            );
        match last.map(|step| &step.action) {
            Some(Some(Action::ReadArticle { .. })) if wants_article => {
                return Ok(Some(Ok(done(
                    has_acted.then(|| self.with.guard.readings.latest()),
                    has_acted,
                ))));
            }
            _ if wants_article && self.with.guard.abilities.has("read_article") => {
                return Ok(Some(Ok(Action::ReadArticle { part: None })));
            }
            _ => {}
        }
        let wants_nothing = [Verb::Point, Verb::Untick, Verb::Enter, Verb::Send]
            .iter()
            .all(|&verb| !goal.has(verb));
        let is_talk = self.chat.is_some()
            && wants_nothing
            && self.scene().spots.iter().all(|spot| goal.overlap(&spot.caption) == 0);
        if goal.is_question() || is_talk {
            return self.answer().await.map(Some);
        } else if !has_acted {
            return Ok(None);
        }
        let question = Masked::fixed(
            r#"Has the goal been reached? Reply {"goal_reached":true} or {"goal_reached":false}."#,
        );
        Ok(
            match self
                .put(question, vec![("goal_reached".into(), json!({"type": "boolean"}))], None)
                .await?
            {
                Err(reply) => Action::find(&reply.text),
                // The page's own word that it took the form counts for more than the model's doubt.
                Ok(_) if self.memory.acknowledged && goal.is_one_entry() => {
                    Some(Ok(done(None, true)))
                }
                Ok(reply) if reply["goal_reached"] != true => None,
                Ok(_) if wants_nothing && goal.has(Verb::Look) => Some(self.answer().await?),
                Ok(_) => Some(Ok(done(None, true))),
            },
        )
    }

    async fn answer(&mut self) -> Result<Result<Action>> {
        let question = Masked::fixed(r#"Answer the user, as {"answer":"…"}."#);
        let answer =
            ("answer".into(), json!({"type": "string", "minLength": 1, "maxLength": MAX_ANSWER}));
        Ok(match self.put(question, vec![answer], Some(Telling::Answer)).await? {
            Ok(reply) => Ok(done(
                Some(
                    reply["answer"]
                        .as_str()
                        .map_or_else(|| reply["answer"].to_string(), String::from),
                ),
                true,
            )),
            Err(reply) if is_markup(after_thinking(&reply.text)) => unusable(&reply),
            Err(reply) => Ok(done(Some(after_thinking(&reply.text).trim().into()), true)),
        })
    }
}
