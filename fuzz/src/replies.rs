//! What a model or its server sends, in each provider's format.

use std::cell::RefCell;

use maskagent_core::{
    Action, Agent, Guard, GuardOptions, Http, HttpRequest, HttpResponse, Model, Provider, Relay,
    RelayOptions, Result,
};

use crate::{NoBrowser, assert_hidden, finish, pieces, redactor};

/// Gives the same reply to every request.
struct Server<'a> {
    reply: &'a str,
    unread: Vec<String>,
    requests: &'a RefCell<Vec<String>>,
}

impl Http for Server<'_> {
    async fn send(&mut self, request: &HttpRequest) -> Result<HttpResponse> {
        self.requests.borrow_mut().extend(request.body.clone());
        self.unread = pieces(self.reply).into_iter().rev().collect();
        Ok(HttpResponse { status: 200, headers: Vec::new() })
    }

    async fn read(&mut self) -> Result<Option<String>> {
        Ok(self.unread.pop())
    }
}

pub fn replies(reply: &str) {
    if let Ok(action) = Action::parse(reply) {
        let written = serde_json::to_string(&action).expect("an action is JSON");
        assert_eq!(Action::parse(&written).ok(), Some(action));
    }
    [Provider::Ollama, Provider::OpenAi, Provider::Anthropic]
        .into_iter()
        .for_each(|provider| chat(provider, reply));
    ["/v1/chat/completions", "/v1/responses", "/v1/messages"]
        .into_iter()
        .for_each(|path| relay(path, reply));
}

fn chat(provider: Provider, reply: &str) {
    let mut options = provider.model("any");
    options.base_url = Some("http://127.0.0.1:9".into());
    (options.context_tokens, options.native_tools, options.retries) = (Some(32_000), Some(true), 0);
    let requests = RefCell::default();
    let server = Server { reply, unread: Vec::new(), requests: &requests };
    let model = Model::new(server, options).expect("the options are valid");
    let guard =
        Guard::with_redactor(redactor(), GuardOptions::default()).expect("the options are valid");
    let mut agent = Agent::new(NoBrowser, model, guard);
    (agent.options.page, agent.options.max_steps) = (false, 2);
    finish(agent.chat(&format!("Write to {}", crate::EMAIL)));
    // What a model has written out itself goes back to it unchanged.
    if !reply.contains("keller") {
        requests.borrow().iter().for_each(|request| assert_hidden(request));
    }
}

fn relay(path: &str, reply: &str) {
    let mut redactor = redactor();
    let mut relay = Relay::new(RelayOptions::default());
    // The same text also serves as a caller's request.
    _ = relay.mask(&mut redactor, path, reply);
    pieces(reply).iter().for_each(|piece| drop(relay.push(&mut redactor, piece)));
    relay.finish(&mut redactor);
}
