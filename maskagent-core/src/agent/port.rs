//! The crate's I/O traits, implemented by handing each call to a host and waiting for its reply.

use std::future::poll_fn;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Poll;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Event, User};
use crate::action::{Confirmation, Decision};
use crate::browser::{Cdp, CdpEvent};
use crate::error::{Result, error};
use crate::llm::{Http, HttpRequest, Llm, ModelReply, ModelRequest};

/// What a [`Conversation`](super::Conversation) needs next. Each says what to reply with.
///
/// It has no `Debug`, because a DevTools command can hold a real value.
#[derive(Serialize)]
#[serde(tag = "effect", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Effect {
    /// [`Cdp::send`]. Reply with the command's result.
    Cdp { target: Option<String>, method: String, params: Value },
    /// [`Cdp::events`]. Reply with a list of `{method, params}`.
    CdpEvents,
    /// [`Http::send`]. Reply with the status.
    Http { request: HttpRequest },
    /// [`Http::read`]. Reply with a string, or null at the end.
    HttpRead,
    /// [`Llm::complete`], for a model of the host's own. Reply with its text.
    Model { request: ModelRequest },
    /// [`User::confirm`]. Reply with a [`Decision`].
    Confirm { confirmation: Confirmation },
    /// [`User::event`]. Reply with null.
    Event { event: Event },
    /// The request is over, with this result.
    Finished { result: Value },
}

#[derive(Default)]
pub(super) struct Mailbox {
    pub effect: Option<Effect>,
    pub reply: Option<Result<Value>>,
}

#[derive(Clone, Default)]
pub(super) struct Port(Arc<Mutex<Mailbox>>);

impl Port {
    pub(super) fn mailbox(&self) -> MutexGuard<'_, Mailbox> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn exchange<T: DeserializeOwned>(&self, effect: Effect) -> Result<T> {
        self.mailbox().effect = Some(effect);
        let reply =
            poll_fn(|_| self.mailbox().reply.take().map_or(Poll::Pending, Poll::Ready)).await?;
        serde_json::from_value(reply)
            .map_err(|_| error!(Protocol, "the host's reply does not suit the effect"))
    }
}

impl Cdp for Port {
    async fn send(&mut self, target: Option<&str>, method: &str, params: Value) -> Result<Value> {
        self.exchange(Effect::Cdp {
            target: target.map(String::from),
            method: method.into(),
            params,
        })
        .await
    }

    async fn events(&mut self) -> Result<Vec<CdpEvent>> {
        self.exchange(Effect::CdpEvents).await
    }
}

impl Http for Port {
    async fn send(&mut self, request: &HttpRequest) -> Result<u16> {
        self.exchange(Effect::Http { request: request.clone() }).await
    }

    async fn read(&mut self) -> Result<Option<String>> {
        self.exchange(Effect::HttpRead).await
    }
}

impl Llm for Port {
    async fn complete(&mut self, request: &ModelRequest) -> Result<ModelReply> {
        self.exchange::<String>(Effect::Model { request: request.clone() })
            .await
            .map(ModelReply::from)
    }
}

impl User for Port {
    async fn confirm(&mut self, question: &Confirmation) -> Result<Decision> {
        self.exchange(Effect::Confirm { confirmation: question.clone() }).await
    }

    async fn event(&mut self, event: &Event) -> Result<()> {
        self.exchange(Effect::Event { event: event.clone() }).await
    }
}
