//! Each target takes any text, and panics if the core breaks one of its promises on it.
//!
//! `seeds/` has a folder of first inputs for each. Inputs that once failed are kept there too.

mod documents;
mod replies;
mod stored;
mod text;

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use maskagent_core::{Browser, BrowserCall, Error, ErrorKind, Redactor, Result};
use serde_json::Value;

pub type Target = fn(&str);

pub const TARGETS: [(&str, Target); 7] = [
    ("placeholders", text::placeholders),
    ("vectors", text::vectors),
    ("replies", replies::replies),
    ("html", documents::html),
    ("json", documents::json),
    ("files", documents::files),
    ("stored", stored::stored),
];

/// It is declared, so no output may hold it.
const EMAIL: &str = "ann.keller@example.com";

fn redactor() -> Redactor {
    let mut redactor = Redactor::default();
    for (key, value) in [("name", "Ann Keller"), ("email", EMAIL), ("dob", "1990-03-14")] {
        redactor.declare(key, value);
    }
    redactor
}

#[track_caller]
fn assert_hidden(output: &str) {
    assert!(!output.contains(EMAIL), "a declared value is in {output:?}");
}

/// The text in pieces of a few characters, as a stream delivers it.
fn pieces(text: &str) -> Vec<String> {
    let characters: Vec<char> = text.chars().collect();
    characters.chunks(1 + text.len() % 7).map(String::from_iter).collect()
}

struct NoBrowser;

impl Browser for NoBrowser {
    async fn call(&mut self, _: BrowserCall<'_>) -> Result<Value> {
        Err(Error::new(ErrorKind::PageClosed, "there is no page"))
    }
}

fn finish<T>(work: impl Future<Output = T>) -> T {
    match pin!(work).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => panic!("nothing here waits"),
    }
}
