//! From a target as the model wrote it to an element, as it is now.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Actor;
use crate::action::ref_number;
use crate::browser::Browser;
use crate::detect::FieldFacts;
use crate::error::{Error, ErrorKind, Result, error, quoting};
use crate::guard::User;
use crate::mask::{Masked, Site, masked};
use crate::page::script::ask;
use crate::page::{Node, Place};
use crate::record::Target;

const MAX_SELECTOR: usize = 500;

pub(super) struct Element {
    /// Its frame, by index.
    pub frame: usize,
    pub r#ref: u32,
    pub node: Node,
    pub site: Site,
    /// Its own text, unmasked.
    pub text: String,
    /// Its ref and masked caption, as in `e4 "Email"`.
    pub title: Masked,
    /// The row of short boxes that begins with it, if there is one.
    pub boxes: Vec<ShortBox>,
}

#[derive(Deserialize)]
pub(super) struct ShortBox {
    pub r#ref: u32,
    /// How many characters it takes, or 0 if it does not say.
    pub size: usize,
}

/// The page script's answer to `inspect`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Inspected {
    node: Node,
    text: String,
    place: Place,
    rendered: bool,
    boxes: Vec<ShortBox>,
    next_ref: u32,
}

/// The page script's answer to `find`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Found {
    /// `None` is for a selector that is not valid.
    refs: Option<Vec<u32>>,
    count: usize,
    next_ref: u32,
}

pub(super) fn stale(r#ref: u32) -> Error {
    error!(
        MissingElement,
        "e{} is not on the page, or no longer: use a ref from the current view", r#ref
    )
}

/// A child frame that has gone is no reason to stop looking in the others.
fn is_from_lost_frame(error: &Error, frame: usize) -> bool {
    frame > 0 && matches!(error.kind(), ErrorKind::Browser | ErrorKind::MissingElement)
}

impl Element {
    /// An error that says what is wrong with the element, such as "is disabled".
    pub(super) fn error(&self, problem: &'static str) -> Error {
        masked!("{} {}", self.title, problem).into_error(ErrorKind::InvalidAction)
    }

    /// What it asks for, if it is a field or a list.
    pub(super) fn facts(&self) -> Option<&FieldFacts> {
        self.node.field.as_ref().map(|field| &field.facts).or(self.node.facts.as_deref())
    }

    /// Its frame and its ref.
    pub(super) fn at(&self) -> (usize, u32) {
        (self.frame, self.r#ref)
    }
}

impl<B: Browser, U: User> Actor<'_, B, U> {
    /// Sends a request to the document that was observed in a frame. Any other refuses it.
    pub(super) async fn ask_frame<T: DeserializeOwned>(
        &mut self,
        frame: usize,
        mut request: Value,
    ) -> Result<T> {
        let frame = &self.guard.sight.frames[frame];
        request["document"] = frame.document.as_str().into();
        ask(self.browser, frame.id.as_deref(), request).await
    }

    /// Sends a request about an element to its frame.
    pub(super) async fn ask_about<T: DeserializeOwned>(
        &mut self,
        (frame, r#ref): (usize, u32),
        mut request: Value,
    ) -> Result<T> {
        request["ref"] = r#ref.into();
        let answer: Option<T> = self.ask_frame(frame, request).await?;
        answer.ok_or_else(|| stale(r#ref))
    }

    /// Has the page script do something to an element.
    pub(super) async fn apply_to(&mut self, element: &Element, request: Value) -> Result<()> {
        self.ask_about::<bool>(element.at(), request).await.map(drop)
    }

    /// The element that an action names. It is noted in the action's outcome.
    pub(super) async fn locate(&mut self, target: &str) -> Result<Element> {
        let target = target.trim();
        let r#ref = match ref_number(target) {
            Some(r#ref) => r#ref,
            None => self.select_one(target).await?,
        };
        let caption = self.guard.sight.caption_of(r#ref);
        self.outcome.targets.push(Target { r#ref, caption, written: target.into() });
        self.find_in_any_frame(r#ref).await
    }

    pub(super) async fn find_in_any_frame(&mut self, r#ref: u32) -> Result<Element> {
        for frame in 0..self.guard.sight.frames.len() {
            match self.inspect((frame, r#ref)).await {
                Err(error)
                    if error.kind() == ErrorKind::MissingElement
                        || is_from_lost_frame(&error, frame) => {}
                found => return found,
            }
        }
        Err(stale(r#ref))
    }

    /// The element as it is now, unless it is hidden or has left the page.
    pub(super) async fn inspect_again(&mut self, at: (usize, u32)) -> Result<Option<Element>> {
        match self.inspect(at).await {
            Err(error) if error.is_fatal() || error.kind() == ErrorKind::Dialog => Err(error),
            found => Ok(found.ok()),
        }
    }

    pub(super) async fn inspect(&mut self, (frame, r#ref): (usize, u32)) -> Result<Element> {
        let request = json!({"op": "inspect", "nextRef": self.guard.sight.observer.next_ref});
        let found: Inspected = self.ask_about((frame, r#ref), request).await?;
        self.guard.sight.observer.skip_refs_before(found.next_ref);
        if !found.rendered {
            return Err(error!(
                InvalidAction,
                "e{} is hidden now: use a ref from the current view", r#ref
            ));
        }
        let sight = &self.guard.sight;
        let outer_site = sight.frames[frame].parent.map(|(outer, _)| &sight.frames[outer].site);
        let (site, title) = (found.place.site(outer_site), sight.title_of(r#ref));
        Ok(Element {
            frame,
            r#ref,
            node: found.node,
            site,
            text: found.text,
            title,
            boxes: found.boxes,
        })
    }

    /// The first refs of the visible elements that a CSS selector matches in the masked page, and
    /// how many there are.
    pub(super) async fn select_all(&mut self, selector: &str) -> Result<(Vec<u32>, usize)> {
        if selector.is_empty() || selector.len() > MAX_SELECTOR {
            return Err(error!(
                InvalidAction,
                "a target is a ref such as e7, or a CSS selector of up to {} bytes", MAX_SELECTOR
            ));
        }
        let (mut refs, mut count) = (Vec::new(), 0);
        for frame in 0..self.guard.sight.frames.len() {
            let found = match self.select_in(frame, selector).await {
                Err(error) if is_from_lost_frame(&error, frame) => continue,
                found => found?,
            };
            self.guard.sight.observer.skip_refs_before(found.next_ref);
            count += found.count;
            let invalid = || {
                quoting!(
                    InvalidAction,
                    "{selector:?} is neither a ref such as e7 nor a valid CSS selector"
                )
            };
            refs.extend(found.refs.ok_or_else(invalid)?);
        }
        Ok((refs, count))
    }

    async fn select_one(&mut self, selector: &str) -> Result<u32> {
        let (refs, count) = self.select_all(selector).await?;
        match refs[..] {
            [only] => Ok(only),
            [] => Err(quoting!(
                MissingElement,
                "nothing visible matches {selector:?}: use a ref from the current view"
            )),
            _ => Err(quoting!(
                InvalidAction,
                "{selector:?} matches {count} elements: use a ref from the current view"
            )),
        }
    }

    /// The selector runs against a copy of the frame, in which each attribute that it tests is masked.
    async fn select_in(&mut self, frame: usize, selector: &str) -> Result<Found> {
        let values: Vec<String> =
            self.ask_frame(frame, json!({"op": "testedValues", "selector": selector})).await?;
        let masked: Vec<_> = values
            .iter()
            .map(|value| (value, self.guard.redactor.redact_unless_echo(value)))
            .collect();
        let next_ref = self.guard.sight.observer.next_ref;
        self.ask_frame(
            frame,
            json!({"op": "find", "selector": selector, "masked": masked, "nextRef": next_ref}),
        )
        .await
    }
}
