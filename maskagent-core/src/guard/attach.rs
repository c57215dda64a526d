//! What the user attaches to a message.

use schemars::JsonSchema;
use serde::Deserialize;

use super::act::{Actor, MAX_RESULT, mask_result};
use super::{Guard, User};
use crate::browser::Browser;
use crate::error::{ErrorKind, Result, error};
use crate::mask::{Masked, Origin, Screenshot, Site, masked};
use crate::page::{Capture, defused, quoted};

const MAX_ATTACHMENTS: usize = 12;

/// Something that goes to the model with a goal or message, masked.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Attachment {
    /// An element's HTML and CSS, and its picture if the model can see. The target is a ref or a CSS selector.
    Element { target: String },
    /// A picture of the viewport.
    Viewport {},
    /// A picture of the whole page.
    FullPage {},
    /// A document. Its values belong to no site.
    Text { name: String, text: String },
}

/// A message's attachments as the model gets them.
#[derive(Default)]
pub(crate) struct Attached {
    texts: Vec<Masked>,
    pub pictures: Vec<Screenshot>,
}

impl Attached {
    /// Masks the documents among the attachments. They go first, since one may give away a value
    /// that a picture shows.
    pub(crate) fn with_texts(guard: &mut Guard, attachments: &[Attachment]) -> Result<Self> {
        if attachments.len() > MAX_ATTACHMENTS {
            return Err(error!(Limit, "a message may have up to {} attachments", MAX_ATTACHMENTS));
        }
        let (mut attached, site) = (Self::default(), Site::anonymous("attachment"));
        for attachment in attachments {
            let Attachment::Text { name, text } = attachment else { continue };
            let text = mask_result(&mut guard.redactor, text, &site, &[]).map_err(|_| {
                error!(Limit, "an attachment may have up to {} MB", MAX_RESULT >> 20)
            })?;
            let name = guard.redactor.mask_from(name, Origin::Page(&site)).map_outside(defused);
            attached.texts.push(masked!("{}:\n{}", quoted(&name.shortened(100)), text));
        }
        Ok(attached)
    }

    /// Adds what comes from the page, which must have been observed. `can_see` is `None` if it is
    /// not known whether the model sees pictures.
    pub(crate) async fn add_from_page(
        &mut self,
        guard: &mut Guard,
        (browser, user): (&mut impl Browser, &mut impl User),
        attachments: &[Attachment],
        can_see: Option<bool>,
    ) -> Result<()> {
        for attachment in attachments {
            let (mut text, capture) = match attachment {
                Attachment::Text { .. } => continue,
                _ if !guard.sight.has_page => {
                    return Err(error!(
                        InvalidOption,
                        "nothing of a page can be attached without one"
                    ));
                }
                Attachment::Element { target } => {
                    let mut actor = Actor::new(guard, browser, user);
                    let (r#ref, html) = actor
                        .bring_up(target, can_see == Some(true))
                        .await
                        .map_err(|error| match error.kind() {
                            ErrorKind::MissingElement => error!(
                                MissingElement,
                                "the attached element is no longer on the page"
                            ),
                            _ => error,
                        })?;
                    (
                        masked!("this element of the page:\n{}", html),
                        Capture { crop: Some(r#ref), ..Capture::default() },
                    )
                }
                _ if can_see == Some(false) => {
                    return Err(error!(
                        InvalidOption,
                        "the model cannot see pictures: choose a vision model, or attach none"
                    ));
                }
                Attachment::Viewport {} => {
                    (Masked::fixed("a picture of the page."), Capture::default())
                }
                Attachment::FullPage {} => (
                    Masked::fixed("a picture of the whole page."),
                    Capture { full_page: true, ..Capture::default() },
                ),
            };
            // In doubt, only a picture that was asked for as such is sent.
            if can_see.unwrap_or(capture.crop.is_none()) {
                let view = guard.look(browser, Some(capture)).await?;
                if let Some(gap) = view.screenshot_gap {
                    text = masked!("a picture of a part of the page: {}.", gap);
                }
                match view.screenshot() {
                    Some(picture) => self.pictures.push(picture.clone()),
                    None => _ = text.say("\n(The picture is withheld.)"),
                }
            }
            self.texts.push(text);
        }
        Ok(())
    }

    /// The texts, in about `size` bytes at most.
    pub(crate) fn text(&self, size: usize) -> Masked {
        let line = |text: &Masked| {
            masked!("The user attached {}\n", text.shortened(size / self.texts.len()))
        };
        Masked::join(self.texts.iter().map(line), "")
    }
}
