//! Reads a page, masks it, and if asked takes its picture.

use std::collections::VecDeque;

use zeroize::Zeroizing;

use super::capture::{Camera, Capture, Targets, UNSTEADY};
use super::masking::mask_page;
use super::outline::Outline;
use super::read::{Extent, Frame, read_page};
use super::view::View;
use crate::browser::Browser;
use crate::error::{ErrorKind, Result};
use crate::mask::{Entries, Masked, Redactor};

/// How often a screenshot is tried before it is withheld.
const ATTEMPTS: usize = 3;
const MAX_ENTRIES: usize = 1000;
const MAX_COMPOSED: usize = 50;

/// What lasts from one observation to the next.
#[derive(Default)]
pub(crate) struct Observer {
    pub next_ref: u32,
    pub entries: Entries,
    /// The top document's address, unmasked.
    pub url: String,
    /// The latest addresses that the model composed: each as it was opened, and as it was written.
    composed: VecDeque<(Zeroizing<String>, Masked)>,
    pub budget: Option<usize>,
    show_pictures: bool,
}

impl Observer {
    pub(crate) fn new(budget: Option<usize>, show_pictures: bool) -> Self {
        Self { next_ref: 1, budget, show_pictures, ..Self::default() }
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
        let masked = mask_page(&page, &self.entries, redactor);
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
        for (frame, masked) in page.frames.iter().zip(mask_page(&page, &self.entries, redactor)) {
            let targets = if on { Targets::of(&masked, redactor).places } else { Vec::new() };
            let request = serde_json::json!({"op": "showMasked", "targets": targets});
            super::script::ask::<bool>(browser, frame.id.as_deref(), request).await?;
        }
        Ok(())
    }

    pub(crate) async fn observe(
        &mut self,
        browser: &mut impl Browser,
        redactor: &mut Redactor,
        capture: Option<Capture>,
    ) -> Result<(View, Vec<Frame>)> {
        let mut extent = match (capture, self.budget) {
            (Some(_), _) => Extent::ForScreenshot,
            (None, None) => Extent::Whole,
            (None, Some(_)) => Extent::NearViewport,
        };
        let (mut attempt, mut obstacle) = (1, None);
        loop {
            let page = match read_page(browser, &mut self.next_ref, extent).await {
                Err(error)
                    if error.kind() == ErrorKind::Limit && extent == Extent::ForScreenshot =>
                {
                    (extent, obstacle) = (Extent::Whole, Some(error));
                    continue;
                }
                page => page?,
            };
            let place = &page.snapshots[0].place;
            self.url.clone_from(&place.url);
            // Entries outlive their document, which a tab or the history can bring back.
            while self.entries.len() > MAX_ENTRIES {
                let oldest = self.entries.keys().min().copied().unwrap_or_default();
                self.entries.remove(&oldest);
            }
            let masked = mask_page(&page, &self.entries, redactor);
            let mut view = View::of(&page, &masked, self.as_written(&self.url), redactor);
            if let Some(capture) = capture {
                let targets = masked.iter().map(|frame| Targets::of(frame, redactor)).collect();
                let camera =
                    Camera { page: &page, targets, capture, show_pictures: self.show_pictures };
                let shot = match obstacle.take() {
                    Some(error) => Err(error),
                    None => camera.shoot(browser).await,
                };
                match shot {
                    Ok(Some(screenshot)) => view.screenshot = Some(screenshot),
                    Err(error) if error.kind() == ErrorKind::Limit => {
                        view.withhold_screenshot(&redactor.mask_message(&error))
                    }
                    Err(error) if error.is_fatal() => return Err(error),
                    _ if attempt < ATTEMPTS => {
                        attempt += 1;
                        continue;
                    }
                    _ => view.withhold_screenshot(&Masked::fixed(UNSTEADY)),
                }
            }
            view.fit(self.budget.unwrap_or(usize::MAX));
            return Ok((view, page.frames));
        }
    }
}
