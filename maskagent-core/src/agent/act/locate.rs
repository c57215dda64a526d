//! From a target as the model wrote it to an element, as it is now.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::agent::Guard;
use crate::browser::Browser;
use crate::error::{Error, ErrorKind, Result, error};
use crate::mask::{Masked, Site};
use crate::page::script::ask;
use crate::page::{Node, Place, quoted};

const MAX_SELECTOR: usize = 500;

pub(super) struct Element {
    /// Its frame, by index.
    pub frame: usize,
    pub r#ref: u32,
    pub node: Node,
    pub site: Site,
    /// Its own text, unmasked.
    pub text: String,
    /// Its ref and masked name, as in `e4 "Email"`.
    pub title: Masked,
}

#[derive(Deserialize)]
struct Inspected {
    node: Node,
    text: String,
    place: Place,
    rendered: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Found {
    refs: Option<Vec<u32>>,
    count: usize,
    next_ref: u32,
}

/// The number in `e7`, also when a model copies it as `[e7]` or `<e7 button>`.
pub(in crate::agent) fn ref_number(target: &str) -> Option<u32> {
    let inner = target.trim_start_matches(['[', '<', '@']).trim_start_matches("ref=");
    let word = inner.split([' ', ']', '>']).next()?;
    word.strip_prefix(['e', 'E'])?.parse().ok()
}

pub(super) fn stale(r#ref: u32) -> Error {
    error!(
        MissingElement,
        "e{ref} is not on the page, or no longer: use a ref from the current view"
    )
}

/// A child frame that has gone is no reason to stop looking in the others.
fn unless_gone<T>(frame: usize, result: Result<T>) -> Result<Option<T>> {
    let has_gone =
        |error: &Error| matches!(error.kind(), ErrorKind::Browser | ErrorKind::MissingElement);
    match result {
        Err(error) if frame > 0 && has_gone(&error) => Ok(None),
        other => other.map(Some),
    }
}

impl Element {
    /// An error that begins with the element's ref and name.
    pub(super) fn error(&self, rest: &'static str) -> Error {
        Error::from_masked(ErrorKind::InvalidAction, self.title.clone().say(rest))
    }

    pub(super) fn at(&self) -> (usize, u32) {
        (self.frame, self.r#ref)
    }

    /// A result such as `clicked e4 "Send"`.
    pub(super) fn after(&self, verb: &'static str) -> Masked {
        let mut outcome = Masked::fixed(verb);
        outcome.say(" ").push(&self.title);
        outcome
    }
}

impl Guard {
    /// Sends a request to the document that was observed in a frame. Any other refuses it.
    pub(super) async fn ask_frame<T: DeserializeOwned>(
        &self,
        browser: &mut impl Browser,
        frame: usize,
        mut request: Value,
    ) -> Result<T> {
        let frame = &self.frames[frame];
        request["document"] = frame.document.as_str().into();
        ask(browser, frame.id.as_deref(), request).await
    }

    /// Sends a request about an element to its frame.
    pub(super) async fn ask_about<T: DeserializeOwned>(
        &self,
        browser: &mut impl Browser,
        (frame, r#ref): (usize, u32),
        mut request: Value,
    ) -> Result<T> {
        request["ref"] = r#ref.into();
        let answer: Option<T> = self.ask_frame(browser, frame, request).await?;
        answer.ok_or_else(|| stale(r#ref))
    }

    pub(super) async fn locate(
        &mut self,
        browser: &mut impl Browser,
        target: &str,
    ) -> Result<Element> {
        let target = target.trim();
        let r#ref = match ref_number(target) {
            Some(r#ref) => r#ref,
            None => self.select_one(browser, target).await?,
        };
        for frame in 0..self.frames.len() {
            match unless_gone(frame, self.inspect(browser, frame, r#ref).await) {
                Ok(Some(element)) => return Ok(element),
                Err(error) if error.kind() != ErrorKind::MissingElement => return Err(error),
                _ => {}
            }
        }
        Err(stale(r#ref))
    }

    pub(super) async fn inspect(
        &mut self,
        browser: &mut impl Browser,
        frame: usize,
        r#ref: u32,
    ) -> Result<Element> {
        let found: Inspected =
            self.ask_about(browser, (frame, r#ref), json!({"op": "inspect"})).await?;
        if !found.rendered {
            return Err(error!(
                InvalidAction,
                "e{ref} is hidden now: use a ref from the current view"
            ));
        }
        let parent = self.frames[frame].parent.map(|parent| &self.frames[parent.0].site);
        let site = found.place.site(parent);
        let title = self.title_of(r#ref);
        Ok(Element { frame, r#ref, node: found.node, site, text: found.text, title })
    }

    /// An element's ref and its name as the view has it. Its own text, out of its context, could be
    /// half of a value, or one without its label.
    pub(super) fn title_of(&self, r#ref: u32) -> Masked {
        let mut title = Masked::own(format_args!("e{ref}"));
        if let Some(caption) = self.captions.get(&r#ref).filter(|caption| !caption.is_empty()) {
            title.say(" ").push(&quoted(&caption.shortened(60)));
        }
        title
    }

    /// The first refs of the visible elements that a CSS selector matches in the masked page, and
    /// how many there are.
    pub(super) async fn select_all(
        &mut self,
        browser: &mut impl Browser,
        selector: &str,
    ) -> Result<(Vec<u32>, usize)> {
        if selector.is_empty() || selector.len() > MAX_SELECTOR {
            return Err(error!(
                InvalidAction,
                "a target is a ref such as e7, or a CSS selector of up to {MAX_SELECTOR} bytes"
            ));
        }
        let (mut refs, mut count) = (Vec::new(), 0);
        for frame in 0..self.frames.len() {
            let Some(found) = unless_gone(frame, self.select_in(browser, frame, selector).await)?
            else {
                continue;
            };
            self.observer.next_ref = self.observer.next_ref.max(found.next_ref);
            count += found.count;
            refs.extend(found.refs.ok_or_else(|| {
                error!(
                    InvalidAction,
                    "{selector:?} is neither a ref such as e7 nor a valid CSS selector"
                )
            })?);
        }
        Ok((refs, count))
    }

    async fn select_one(&mut self, browser: &mut impl Browser, selector: &str) -> Result<u32> {
        let (refs, count) = self.select_all(browser, selector).await?;
        match refs[..] {
            [only] => {
                self.selected.push((selector.into(), only));
                Ok(only)
            }
            [] => Err(error!(
                MissingElement,
                "nothing visible matches {selector:?}: use a ref from the current view"
            )),
            _ => Err(error!(
                InvalidAction,
                "{selector:?} matches {count} elements: use a ref from the current view"
            )),
        }
    }

    async fn select_in(
        &mut self,
        browser: &mut impl Browser,
        frame: usize,
        selector: &str,
    ) -> Result<Found> {
        let request = json!({"op": "testedValues", "selector": selector});
        let values: Vec<String> = self.ask_frame(browser, frame, request).await?;
        let masked: Vec<_> =
            values.iter().map(|value| (value, self.redactor.redact_unless_echo(value))).collect();
        let next_ref = self.observer.next_ref;
        let request =
            json!({"op": "find", "selector": selector, "masked": masked, "nextRef": next_ref});
        self.ask_frame(browser, frame, request).await
    }
}
