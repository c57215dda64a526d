//! What the user attaches to a message.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Guard;
use crate::browser::Browser;
use crate::error::{ErrorKind, Result, error};
use crate::mask::{Masked, Origin, Screenshot, Site};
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

#[derive(Default)]
pub(super) struct Attached {
    pub texts: Vec<Masked>,
    pub pictures: Vec<Screenshot>,
}

impl Attached {
    /// The texts, in about `size` bytes at most.
    pub(super) fn text(&self, size: usize) -> Masked {
        let mut all = Masked::default();
        for text in &self.texts {
            all.say("The user attached ").push(&text.shortened(size / self.texts.len())).say("\n");
        }
        all
    }
}

impl Guard {
    /// Texts go first: one may give away a value that a picture shows.
    pub(super) fn attach_texts(&mut self, attachments: &[Attachment]) -> Result<Attached> {
        if attachments.len() > MAX_ATTACHMENTS {
            return Err(error!(Limit, "a message may have up to {MAX_ATTACHMENTS} attachments"));
        }
        let (mut attached, site) = (Attached::default(), Site::anonymous("attachment"));
        for attachment in attachments {
            let Attachment::Text { name, text } = attachment else { continue };
            let text = self.mask_result(text, &site).map_err(|_| {
                error!(Limit, "an attachment may have up to {} MB", super::act::MAX_RESULT >> 20)
            })?;
            let name = self.redactor.mask_from(name, Origin::Page(&site)).map_outside(defused);
            let mut told = quoted(&name.shortened(100));
            told.say(":\n").push(&text);
            attached.texts.push(told);
        }
        Ok(attached)
    }

    /// Adds what comes from the page, which must have been observed.
    pub(super) async fn attach_from_page(
        &mut self,
        browser: &mut impl Browser,
        attachments: &[Attachment],
        can_see: Option<bool>,
        attached: &mut Attached,
    ) -> Result<()> {
        for attachment in attachments {
            let (mut told, capture) = match attachment {
                Attachment::Text { .. } => continue,
                _ if !self.has_page => {
                    return Err(error!(
                        InvalidOption,
                        "nothing of a page can be attached without one"
                    ));
                }
                Attachment::Element { target } => {
                    self.attach_element(browser, target, can_see == Some(true)).await?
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
            // Where it is not known whether the model can see, only a picture that was asked for goes.
            if can_see.unwrap_or(capture.crop.is_none()) {
                let picture = self.look(browser, Some(capture)).await?.screenshot().cloned();
                told.say(if picture.is_some() { "" } else { "\n(The picture is withheld.)" });
                attached.pictures.extend(picture);
            }
            attached.texts.push(told);
        }
        Ok(())
    }

    async fn attach_element(
        &mut self,
        browser: &mut impl Browser,
        target: &str,
        can_see: bool,
    ) -> Result<(Masked, Capture)> {
        let r#ref =
            self.find_ref(browser, target, can_see).await.map_err(|error| match error.kind() {
                ErrorKind::MissingElement => {
                    error!(MissingElement, "the attached element is no longer on the page")
                }
                _ => error,
            })?;
        let mut told = Masked::fixed("this element of the page:\n");
        told.push(&self.read_element(browser, &format!("e{ref}")).await?);
        Ok((told, Capture { crop: Some(r#ref), ..Capture::default() }))
    }
}
