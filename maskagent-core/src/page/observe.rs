//! Reads a page, masks it, and if asked takes its picture.

use std::collections::VecDeque;
use std::sync::Arc;

use serde_json::json;
use zeroize::Zeroizing;

use super::capture::{Capture, Targets, UNSTEADY};
use super::masking::{FrameSearches, MaskedFrame, mask_page};
use super::outline::Outline;
use super::pictures::PictureText;
use super::read::{Extent, Frame, Page, read_page};
use super::script::ask;
use super::shot::Camera;
use super::view::View;
use crate::browser::Browser;
use crate::error::{ErrorKind, Result};
use crate::mask::{Entries, Masked, Redactor, Screenshot};
use crate::picture::{PictureReader, Readings};

/// How often a screenshot is tried before it is withheld.
const ATTEMPTS: usize = 3;
const MAX_ENTRIES: usize = 1000;
const MAX_COMPOSED: usize = 50;

/// What lasts from one observation to the next.
#[derive(Default)]
pub(crate) struct Observer {
    pub next_ref: u32,
    pub entries: Entries,
    searches: Vec<FrameSearches>,
    /// The top document's address, unmasked.
    pub url: String,
    /// The latest addresses that the model composed: each as it was opened, and as it was written.
    composed: VecDeque<(Zeroizing<String>, Masked)>,
    pub budget: Option<usize>,
    show_pictures: bool,
    /// Without an engine, pictures are covered whole.
    pub readings: Option<Readings>,
}

impl Observer {
    pub(crate) fn new(
        budget: Option<usize>,
        show_pictures: bool,
        reader: Option<Arc<dyn PictureReader>>,
    ) -> Self {
        let readings = reader.map(Readings::new);
        Self { next_ref: 1, budget, show_pictures, readings, ..Self::default() }
    }

    /// Moves past the refs that the page script has given out by itself, so that none is used twice.
    pub(crate) fn skip_refs_before(&mut self, next_ref: u32) {
        self.next_ref = self.next_ref.max(next_ref);
    }

    pub(crate) fn note_composed(&mut self, real: &str, written: Masked) {
        self.composed.truncate(MAX_COMPOSED - 1);
        self.composed.push_front((Zeroizing::new(real.into()), written));
    }

    /// An address comes back as the model wrote it. Masking it would confirm a guess.
    pub(crate) fn as_written(&self, url: &str) -> Option<&Masked> {
        self.composed.iter().find(|(real, _)| **real == url).map(|(_, written)| written)
    }

    /// The whole page, whatever the budget.
    pub(crate) async fn whole(
        &mut self,
        browser: &mut impl Browser,
        redactor: &mut Redactor,
    ) -> Result<(View, Vec<Frame>)> {
        let budget = self.budget.take();
        let seen = self.observe(browser, redactor, None).await;
        self.budget = budget;
        seen
    }

    /// The outline of each frame, with these attributes.
    pub(crate) async fn outlines(
        &mut self,
        browser: &mut impl Browser,
        redactor: &mut Redactor,
        attributes: &'static [&'static str],
    ) -> Result<Vec<Outline>> {
        let page = read_page(browser, &mut self.next_ref, Extent::Outline(attributes)).await?;
        let masked = mask_page(&page, &self.entries, &mut self.searches, redactor);
        Ok(masked.iter().map(|frame| Outline::of(frame, redactor)).collect())
    }

    /// Tints what is masked for the user to see, or takes the tint away.
    pub(crate) async fn show_masked(
        &mut self,
        browser: &mut impl Browser,
        redactor: &mut Redactor,
        on: bool,
    ) -> Result<()> {
        let page = read_page(browser, &mut self.next_ref, Extent::ForScreenshot).await?;
        for (frame, masked) in
            page.frames.iter().zip(mask_page(&page, &self.entries, &mut self.searches, redactor))
        {
            let targets = if on { Targets::of(&masked, redactor).places } else { Vec::new() };
            let request = json!({"op": "showMasked", "targets": targets});
            ask::<bool>(browser, frame.id.as_deref(), request).await?;
        }
        Ok(())
    }

    pub(crate) async fn observe(
        &mut self,
        browser: &mut impl Browser,
        redactor: &mut Redactor,
        capture: Option<Capture>,
    ) -> Result<(View, Vec<Frame>)> {
        let Some(capture) = capture else { return self.observe_text(browser, redactor).await };
        let (page, outcome) = self.observe_with_pictures(browser, redactor, Some(capture)).await?;
        let view = outcome.unwrap_or_else(|why_not| {
            let mut view = self.view_without_pictures(&page, redactor);
            view.withhold_screenshot(&why_not);
            view
        });
        Ok((self.fitted(view), page.frames))
    }

    async fn observe_text(
        &mut self,
        browser: &mut impl Browser,
        redactor: &mut Redactor,
    ) -> Result<(View, Vec<Frame>)> {
        let extent = if self.budget.is_some() { Extent::NearViewport } else { Extent::Whole };
        let mut page = self.read(browser, extent).await?;
        let mut why_not = None;
        if self.has_pictures_to_read(browser, &page).await? {
            why_not = match self.observe_with_pictures(browser, redactor, None).await {
                Ok((page, Ok(view))) => return Ok((self.fitted(view), page.frames)),
                Ok((_, Err(why_not))) => Some(why_not),
                Err(error) if error.kind() == ErrorKind::Timeout => {
                    Some(redactor.mask_message(&error))
                }
                Err(error) => return Err(error),
            };
            // A reading for a screenshot starts at the top, and a limit may end it above the viewport.
            page = self.read(browser, extent).await?;
        }
        let mut view = self.view_without_pictures(&page, redactor);
        if let Some(why_not) = why_not {
            view.note_unread_pictures(&why_not);
        }
        Ok((self.fitted(view), page.frames))
    }

    /// The page as it was last read, with its view or why no screenshot could be taken.
    async fn observe_with_pictures(
        &mut self,
        browser: &mut impl Browser,
        redactor: &mut Redactor,
        capture: Option<Capture>,
    ) -> Result<(Page, Result<View, Masked>)> {
        let mut attempt = 1;
        loop {
            let page = match self.read(browser, Extent::ForScreenshot).await {
                Err(error) if error.kind() == ErrorKind::Limit => {
                    let page = self.read(browser, Extent::Whole).await?;
                    return Ok((page, Err(redactor.mask_message(&error))));
                }
                page => page?,
            };
            let masked = mask_page(&page, &self.entries, &mut self.searches, redactor);
            let outcome = match self.photograph(browser, redactor, (&page, &masked), capture).await
            {
                Ok(Some((screenshot, texts))) => {
                    let mut view = self.view_of(&page, &masked, texts, redactor);
                    view.screenshot = screenshot;
                    Ok(view)
                }
                Err(error) if error.kind() == ErrorKind::Limit => {
                    Err(redactor.mask_message(&error))
                }
                Err(error) if error.is_fatal() => return Err(error),
                _ if attempt < ATTEMPTS => {
                    attempt += 1;
                    continue;
                }
                _ => Err(Masked::fixed(UNSTEADY)),
            };
            return Ok((page, outcome));
        }
    }

    fn view_without_pictures(&mut self, page: &Page, redactor: &mut Redactor) -> View {
        let masked = mask_page(page, &self.entries, &mut self.searches, redactor);
        self.view_of(page, &masked, Vec::new(), redactor)
    }

    async fn read(&mut self, browser: &mut impl Browser, extent: Extent) -> Result<Page> {
        let page = read_page(browser, &mut self.next_ref, extent).await?;
        self.url.clone_from(&page.snapshots[0].place.url);
        // Entries outlive their document, which a tab or the history can bring back.
        while self.entries.len() > MAX_ENTRIES {
            let oldest = self.entries.keys().min().copied().unwrap_or_default();
            self.entries.remove(&oldest);
        }
        Ok(page)
    }

    fn view_of(
        &self,
        page: &Page,
        masked: &[MaskedFrame],
        pictures: Vec<PictureText>,
        redactor: &mut Redactor,
    ) -> View {
        let mut view = View::of(page, masked, pictures, self.as_written(&self.url), redactor);
        if page.frames.iter().any(|frame| frame.is_pdf) {
            view.note_pdf(self.readings.is_some());
        }
        view
    }

    fn fitted(&self, mut view: View) -> View {
        view.fit(self.budget.unwrap_or(usize::MAX));
        view
    }

    async fn has_pictures_to_read(&self, browser: &mut impl Browser, page: &Page) -> Result<bool> {
        if self.readings.is_none() {
            return Ok(false);
        }
        for frame in &page.frames {
            match ask(browser, frame.id.as_deref(), json!({"op": "showsPicture"})).await {
                Ok(true) => return Ok(true),
                Err(error) if error.is_fatal() => return Err(error),
                // A frame that has gone since it was read has no pictures.
                _ => {}
            }
        }
        Ok(false)
    }

    /// The masked screenshot if there is a `capture`, and what its pictures say. `None` if the page
    /// has to be read again.
    async fn photograph(
        &mut self,
        browser: &mut impl Browser,
        redactor: &mut Redactor,
        (page, masked): (&Page, &[MaskedFrame<'_>]),
        capture: Option<Capture>,
    ) -> Result<Option<(Option<Screenshot>, Vec<PictureText>)>> {
        let pictures = match (&self.readings, self.show_pictures) {
            (None, true) => "none",
            (None, false) => "large",
            (Some(_), false) if capture.is_some() => "all",
            (Some(_), _) => "content",
        };
        let targets = masked.iter().map(|frame| Targets::of(frame, redactor)).collect();
        let camera = Camera { page, targets, capture: capture.unwrap_or_default(), pictures };
        let Some(mut shot) = camera.shoot(browser).await? else { return Ok(None) };
        let uncovered = self.show_pictures.then(|| (shot.canvas.clone(), shot.labels.clone()));
        let known = redactor.vault().len();
        let texts = shot.mask_pictures(self.readings.as_mut(), redactor).await?;
        // A value that only a picture gave away may stand in the page's text too.
        if redactor.vault().len() > known {
            return Ok(None);
        }
        if let Some(uncovered) = uncovered {
            (shot.canvas, shot.labels) = uncovered;
        }
        Ok(Some((capture.map(|_| shot.finish()).transpose()?, texts)))
    }
}
