//! Takes a screenshot, and covers what the text view masks and what cannot be read.

use serde_json::{Value, json};

use super::capture::{Capture, Targets};
use super::measuring::{Measurement, Placement, Rect};
use super::read::Page;
use super::script::ask;
use crate::browser::{Browser, BrowserCall, Typed};
use crate::error::{Result, error};
use crate::mask::{Area, Canvas, Screenshot};

pub(super) struct Camera<'a> {
    pub page: &'a Page,
    pub targets: Vec<Targets>,
    pub capture: Capture,
    /// Which pictures to measure, as the page script takes it.
    pub pictures: &'static str,
}

/// A screenshot in which the page's text and fields are covered, and its pictures are not yet.
pub(super) struct Shot<'a> {
    pub page: &'a Page,
    pub canvas: Canvas,
    pub measured: Vec<Measurement>,
    pub placements: Vec<Option<Placement>>,
    /// They are written last, so that no cover hides them and no engine reads them.
    pub labels: Vec<(Area, String)>,
    capture: Capture,
    /// The boxes of the element to crop to.
    kept: Vec<Area>,
}

impl<'a> Camera<'a> {
    /// `None` if the page moved while the picture was taken.
    pub(super) async fn shoot(&self, browser: &mut impl Browser) -> Result<Option<Shot<'a>>> {
        if self.page.snapshots.iter().any(|snapshot| snapshot.limit.is_some()) {
            return Err(error!(
                Limit,
                "the page is past a limit, so not all of it could be measured"
            ));
        }
        let before = self.measure(browser, false).await?;
        let image: String = browser.reply_to(BrowserCall::Screenshot).await?;
        let measured = self.measure(browser, true).await?;
        if before != measured || measured.iter().any(|measurement| measurement.unsure) {
            return Ok(None);
        }
        let canvas = Canvas::decode(&image)?;
        let (whole, viewport) = (canvas.whole(), measured[0].viewport);
        let scale = whole[2] / viewport[2];
        let has_same_shape = (viewport[3] * scale - whole[3]).abs() <= 2.0 + scale;
        if !has_same_shape {
            return Err(error!(Limit, "the picture does not have the shape of the viewport"));
        }
        let placements = Placement::of_frames(self.page, &measured, whole);
        let (page, capture, labels, kept) = (self.page, self.capture, Vec::new(), Vec::new());
        let mut shot = Shot { page, canvas, measured, placements, labels, capture, kept };
        if !cfg!(feature = "masking-off") {
            for (index, targets) in self.targets.iter().enumerate() {
                shot.cover_frame(index, targets);
            }
        }
        Ok(Some(shot))
    }

    async fn measure(&self, browser: &mut impl Browser, last: bool) -> Result<Vec<Measurement>> {
        let mut all = Vec::new();
        for (frame, targets) in self.page.frames.iter().zip(&self.targets) {
            let mut targets = targets.places.clone();
            targets.extend(self.capture.crop.map(Value::from));
            let request = json!({"op": "measure", "targets": targets, "pictures": self.pictures, "last": last});
            all.push(ask(browser, frame.id.as_deref(), request).await?);
        }
        Ok(all)
    }
}

impl Shot<'_> {
    fn cover_frame(&mut self, index: usize, targets: &Targets) {
        let Some(at) = self.placements[index] else { return };
        let (measurement, whole) = (&self.measured[index], self.canvas.whole());
        let cropped = measurement.targets.get(targets.places.len());
        self.kept.extend(cropped.into_iter().flatten().map(|&rect| at.place(rect)));
        for &bubble in &measurement.bubbles {
            // A frame's bubble can reach out of the frame.
            let [_, top, _, bottom] = at.unclipped(bubble);
            self.canvas.cover([0.0, top.max(0.0), whole[2], bottom.min(whole[3])], &[]);
        }
        let mut cover = |rect: Rect, label: &str| {
            self.canvas.cover(at.place(rect), &[]);
            self.labels.push((at.place(rect), label.to_owned()));
        };
        measurement.opaque.iter().for_each(|&rect| cover(rect, ""));
        for (rects, label) in measurement.targets.iter().zip(&targets.labels) {
            let widest = rects.iter().max_by(|a, b| a[2].total_cmp(&b[2]));
            for rect in rects {
                cover(*rect, if Some(rect) == widest { label } else { "" });
            }
        }
        for inner in &measurement.frames {
            let parent = Some((index, inner.r#ref));
            let child = self.page.frames.iter().position(|frame| frame.parent == parent);
            if child.is_none_or(|child| self.placements[child].is_none()) {
                cover(inner.rect, "withheld");
            }
        }
    }

    /// Writes the labels and tags, and crops.
    pub(super) fn finish(mut self) -> Result<Screenshot> {
        if cfg!(feature = "masking-off") {
            return Ok(self.canvas.finish());
        }
        let scale = self.canvas.width as f64 / self.measured[0].viewport[2];
        let size = (scale.round() as usize).max(1);
        for (area, label) in &self.labels {
            self.canvas.label(*area, label, size + 1);
        }
        if self.capture.mark_refs {
            self.tag_controls(size);
        }
        if self.capture.crop.is_none() {
            return Ok(self.canvas.finish());
        }
        let around =
            |a: Area, b: Area| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])];
        let cropped = self.kept.into_iter().reduce(around).and_then(|area| self.canvas.part(area));
        cropped.map(Canvas::finish).ok_or_else(|| error!(Limit, "the element is not on the screen"))
    }

    fn tag_controls(&mut self, size: usize) {
        for (snapshot, placement) in self.page.snapshots.iter().zip(&self.placements) {
            for node in snapshot.nodes.iter().filter(|node| node.role != "frame") {
                let (Some(at), Some(rect), Some(r#ref)) = (placement, node.rect, node.r#ref) else {
                    continue;
                };
                let area @ [left, top, right, bottom] = at.place(rect);
                if left < right && top < bottom {
                    self.canvas.tag(area, &format!("e{ref}"), size);
                }
            }
        }
    }
}
