//! How long a model's client waits, which tests with a real clock could only guess at.

use std::cell::RefCell;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use maskagent_core::*;
use serde_json::{Value, json};

/// Answers each chat request with the next status and headers, and then succeeds.
struct Server<'a> {
    failures: Vec<(u16, Vec<(&'static str, &'static str)>)>,
    delays: &'a RefCell<Vec<f64>>,
    body: Option<String>,
}

impl Http for Server<'_> {
    async fn send(&mut self, request: &HttpRequest) -> Result<HttpResponse> {
        let message = json!({"content": r#"{"type": "DONE"}"#});
        self.body = Some(json!({"models": [], "message": message, "done": true}).to_string());
        let is_chat = request.url.ends_with("/api/chat");
        self.delays.borrow_mut().extend(is_chat.then_some(request.delay));
        let (status, headers) = if is_chat && !self.failures.is_empty() {
            self.failures.remove(0)
        } else {
            (200, Vec::new())
        };
        let headers =
            headers.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
        Ok(HttpResponse { status, headers })
    }

    async fn read(&mut self) -> Result<Option<String>> {
        Ok(self.body.take())
    }
}

/// A page that is stopped by a dialog, which is the simplest that can be observed.
struct Stopped;

impl Browser for Stopped {
    async fn call(&mut self, _: BrowserCall<'_>) -> Result<Value> {
        Ok(json!({"type": "confirm", "message": "Stay?"}))
    }
}

#[test]
fn the_wait_doubles_unless_the_server_names_one() {
    let dated = vec![
        ("Date", "Fri, 25 Dec 2026 10:00:00 GMT"),
        ("Retry-After", "Fri, 25 Dec 2026 10:00:09 GMT"),
    ];
    let failures = vec![
        (503, vec![]),
        (500, vec![("retry-after", "soon")]),
        (429, vec![("Retry-After", "7")]),
        (429, dated),
        (502, vec![]),
    ];
    let (delays, mut options) = (RefCell::default(), Provider::Ollama.model("any"));
    options.retries = 5;
    let model = Model::new(Server { failures, delays: &delays, body: None }, options).unwrap();
    let mut agent = Agent::new(Stopped, model, Guard::new(GuardOptions::default()).unwrap());
    let Poll::Ready(result) = pin!(agent.run("Go")).poll(&mut Context::from_waker(Waker::noop()))
    else {
        panic!("nothing here waits");
    };
    assert_eq!(result.status, Status::Complete, "{result:?}");
    assert_eq!(*delays.borrow(), [0.0, 0.5, 1.0, 7.0, 9.0, 8.0]);
}
