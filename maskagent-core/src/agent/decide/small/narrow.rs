//! A narrow question, whose schema leaves the model only replies that make sense.

use serde_json::{Map, Value};

use crate::action::json_objects;
use crate::agent::ask::{Asker, Query, Style, Telling, choice_schema, object_schema};
use crate::error::Error;
use crate::guard::User;
use crate::llm::{Llm, ModelReply};
use crate::mask::{Masked, MaskedJson};

/// What came instead of an answer.
pub(super) enum Stray {
    /// The server did not hold its model to the schema. The reply may still have an action in it.
    Reply(Box<ModelReply>),
    Error(Error),
}

impl From<Error> for Stray {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

pub(super) type Answered<T> = Result<T, Stray>;

pub(super) struct Narrow {
    pub question: Masked,
    /// The keys that the reply must have, and the schema of each.
    pub keys: Vec<(Masked, MaskedJson)>,
    pub style: Style<'static>,
    pub telling: Option<Telling>,
}

impl Narrow {
    pub(super) fn new(question: Masked, keys: Vec<(Masked, MaskedJson)>) -> Self {
        Self { question, keys, style: Style::Small, telling: None }
    }

    pub(super) fn one(question: Masked, key: &'static str, schema: MaskedJson) -> Self {
        Self::new(question, vec![(Masked::fixed(key), schema)])
    }

    /// A question whose answer is one of `labels`.
    pub(super) fn among(question: Masked, key: &'static str, labels: Vec<Masked>) -> Self {
        Self::one(question, key, choice_schema(labels))
    }

    /// Returns what `read` makes of the reply's first JSON object that has one of the keys.
    pub(super) async fn ask<T>(
        self,
        asker: &mut Asker<'_, impl Llm, impl User>,
        read: impl FnOnce(Map<String, Value>) -> Option<T>,
    ) -> Answered<T> {
        let Self { question, keys, style, telling } = self;
        let names: Vec<String> = keys.iter().map(|(key, _)| key.to_string()).collect();
        let schema = object_schema(keys);
        let reply = asker.ask(Query { style, question, schema, telling }).await?;
        let found = json_objects(&reply.text)
            .find(|object| names.iter().any(|name| object.contains_key(name)));
        found.and_then(read).ok_or_else(|| Stray::Reply(Box::new(reply)))
    }

    /// Asks a question made by [`among`](Self::among), and returns the place of the chosen label.
    pub(super) async fn pick(self, asker: &mut Asker<'_, impl Llm, impl User>) -> Answered<usize> {
        let (key, schema) = &self.keys[0];
        let (key, labels) = (key.to_string(), schema.get("enum").to_value());
        self.ask(asker, |reply| {
            labels.as_array()?.iter().position(|label| Some(label) == reply.get(&key))
        })
        .await
    }
}
