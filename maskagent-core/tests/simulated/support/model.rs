//! A model that follows a script, and keeps what it was sent.

use std::collections::VecDeque;

use maskagent_core::{Llm, ModelInfo, ModelReply, ModelRequest, Result};
use serde_json::{Value, json};

type Reply = Box<dyn FnMut(&ModelRequest) -> Value>;

/// Gives its replies in turn, and repeats the last. A string is said as it is, anything else as JSON.
#[derive(Default)]
pub struct ScriptedModel {
    pub info: ModelInfo,
    /// Each request, serialised.
    pub sent: Vec<String>,
    replies: VecDeque<Reply>,
}

impl Llm for ScriptedModel {
    async fn prepare(&mut self) -> Result<ModelInfo> {
        Ok(self.info.clone())
    }

    async fn complete(&mut self, request: &ModelRequest) -> Result<ModelReply> {
        self.sent.push(serde_json::to_string(request).unwrap());
        let reply = self.replies.front_mut().expect("the model was not to be asked")(request);
        if self.replies.len() > 1 {
            self.replies.pop_front();
        }
        Ok(reply.as_str().map_or_else(|| reply.to_string(), String::from).into())
    }
}

pub fn model(replies: impl IntoIterator<Item = Value>) -> ScriptedModel {
    replies.into_iter().fold(ScriptedModel::default(), ScriptedModel::then)
}

/// A small model that always takes the first thing that its schema allows.
pub fn first_chooser() -> ScriptedModel {
    model([]).then_with(|request| first_choice(request.schema())).small()
}

impl ScriptedModel {
    pub fn then(self, reply: Value) -> Self {
        self.then_with(move |_| reply.clone())
    }

    pub fn then_with(mut self, reply: impl FnMut(&ModelRequest) -> Value + 'static) -> Self {
        self.replies.push_back(Box::new(reply));
        self
    }

    /// Clicks the control that the prompt shows with this caption.
    pub fn then_click(self, caption: &'static str) -> Self {
        self.then_with(move |request| super::click(&ref_of(prompt_of(request), caption)))
    }

    pub fn small(mut self) -> Self {
        self.info.small = true;
        self
    }

    pub fn request(&self, index: usize) -> Value {
        serde_json::from_str(&self.sent[index]).unwrap()
    }

    pub fn messages(&self, index: usize) -> Vec<String> {
        let content = |message: &Value| message["content"].as_str().unwrap().to_owned();
        self.request(index)["messages"].as_array().unwrap().iter().map(content).collect()
    }

    /// The last message of each request.
    pub fn prompts(&self) -> Vec<String> {
        (0..self.sent.len()).map(|index| self.messages(index).pop().unwrap()).collect()
    }

    #[track_caller]
    pub fn assert_never_saw(&self, values: &[&str]) {
        assert!(!self.sent.is_empty(), "nothing was sent");
        super::assert_no_leak(&self.sent.join(" "), values);
    }
}

pub fn prompt_of(request: &ModelRequest) -> &str {
    request.messages().last().unwrap().content()
}

/// The ref of the first control whose tag holds `text`.
pub fn ref_of(view: &str, text: &str) -> String {
    let tags = regex::Regex::new(r"<(e\d+) [^\n]*?>").unwrap();
    let found = tags.captures_iter(view).find(|tag| tag[0].contains(text));
    found.unwrap_or_else(|| panic!("no control with {text:?} in:\n{view}"))[1].into()
}

fn first_choice(schema: &Value) -> Value {
    if let Some(alternatives) = schema.get("anyOf") {
        return first_choice(&alternatives[0]);
    }
    if let Some(choices) = schema.get("enum") {
        return choices[0].clone();
    }
    if schema["type"] == "object" {
        let keys = schema["required"].as_array().unwrap().iter().map(|key| key.as_str().unwrap());
        return keys.map(|key| (key, first_choice(&schema["properties"][key]))).collect();
    }
    schema.get("const").cloned().unwrap_or(json!(true))
}
