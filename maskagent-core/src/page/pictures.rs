//! Masks the pictures in a screenshot. They are read from its own pixels, so that what is judged is
//! exactly what would be shown.

use super::measuring::{MeasuredPicture, PictureKind, Placement};
use super::shot::Shot;
use crate::error::Result;
use crate::mask::{Area, Canvas, Masked, Origin, Redactor};
use crate::picture::{Inscription, Readings, Surroundings};
use crate::text::{Offsets, Unit};

/// Any further pictures of a screenshot are covered.
const MAX_READ: usize = 150;

/// What a picture says, for the view.
pub(super) struct PictureText {
    pub frame: usize,
    /// Where the picture stands in the frame's text.
    pub offset: usize,
    /// How far below the top of the frame's viewport it begins.
    pub height: f64,
    /// `None` for a card or an identity document.
    pub text: Option<Masked>,
}

/// A picture, in the pixels of the screenshot.
struct PlacedPicture<'a> {
    frame: usize,
    measured: &'a MeasuredPicture,
    /// The part that is on the screen.
    area: Area,
    whole: Area,
    holes: Vec<Area>,
    is_in_veiled_frame: bool,
}

impl<'a> PlacedPicture<'a> {
    fn new(frame: usize, measured: &'a MeasuredPicture, at: &Placement) -> Self {
        let [left, top, right, bottom] = at.place(measured.rect);
        Self {
            frame,
            measured,
            area: [left.floor(), top.floor(), right.ceil(), bottom.ceil()],
            whole: at.unclipped(measured.whole),
            holes: measured.holes.iter().map(|&hole| at.place(hole)).collect(),
            is_in_veiled_frame: at.is_veiled,
        }
    }

    /// An engine misses half a face, and a value whose label is cut off. A picture that is larger than
    /// the screen can never be whole, so it counts from half the screen's size.
    fn shows_enough(&self, screen: Area) -> bool {
        [0, 1].into_iter().all(|axis| {
            let length = |area: Area| area[axis + 2] - area[axis];
            length(self.area) >= (0.9 * length(self.whole)).min(0.5 * length(screen))
        })
    }

    fn surroundings(&self) -> Surroundings {
        let mut cuts = Surroundings::NONE.cuts;
        for (side, cut) in cuts.iter_mut().enumerate() {
            if (self.area[side] - self.whole[side]).abs() > 1.0 {
                *cut = self.area[side] - self.area[side % 2];
            }
        }
        Surroundings { cuts, is_icon: self.measured.kind == PictureKind::Icon }
    }

    /// Its pixels, without the page's solid boxes on top of it. `None` if it is not to be read.
    fn pixels(&self, screenshot: &Canvas) -> Option<Canvas> {
        let is_readable = match self.measured.kind {
            PictureKind::Unreadable => false,
            PictureKind::Icon => true,
            _ => !self.is_in_veiled_frame && self.shows_enough(screenshot.whole()),
        };
        let mut pixels = screenshot.part(self.area).filter(|_| is_readable)?;
        let [x, y, ..] = self.area;
        for [left, top, right, bottom] in &self.holes {
            pixels.cover([left - x, top - y, right - x, bottom - y], &[]);
        }
        Some(pixels)
    }

    fn cover(&self, canvas: &mut Canvas, label: &str) -> (Area, String) {
        canvas.cover(self.area, &self.holes);
        (self.area, if self.holes.is_empty() { label.into() } else { String::new() })
    }
}

impl Shot<'_> {
    /// Covers what is personal in each picture, or without `readings` all of it.
    pub(super) async fn mask_pictures(
        &mut self,
        mut readings: Option<&mut Readings>,
        redactor: &mut Redactor,
    ) -> Result<Vec<PictureText>> {
        let mut pictures = Vec::new();
        for (frame, (measurement, at)) in self.measured.iter().zip(&self.placements).enumerate() {
            let Some(at) = at.filter(|_| !cfg!(feature = "masking-off")) else { continue };
            let measured = measurement.pictures.iter();
            pictures.extend(measured.map(|picture| PlacedPicture::new(frame, picture, &at)));
        }
        let origin_of =
            |picture: &PlacedPicture| Origin::Page(&self.page.frames[picture.frame].site);

        let mut inscriptions = Vec::new();
        for (index, picture) in pictures.iter().enumerate() {
            let readings = readings.as_deref_mut().filter(|_| index < MAX_READ);
            let (Some(readings), Some(pixels)) = (readings, picture.pixels(&self.canvas)) else {
                inscriptions.push(None);
                continue;
            };
            let (reading, origin) = (readings.of(pixels).await?, origin_of(picture));
            inscriptions.push(Some(Inscription::learn(
                reading,
                picture.surroundings(),
                redactor,
                origin,
            )));
        }

        let mut texts = Vec::new();
        for (picture, inscription) in pictures.iter().zip(inscriptions) {
            let Some(inscription) = inscription else {
                // The labels of the page's own values go on top.
                self.labels.insert(0, picture.cover(&mut self.canvas, "picture"));
                continue;
            };
            let verdict = inscription.judge(redactor, origin_of(picture));
            if verdict.is_document {
                self.labels.insert(0, picture.cover(&mut self.canvas, "document"));
            } else {
                let placeholder = |slot| redactor.vault().placeholder(slot);
                self.labels.extend(verdict.paint(&mut self.canvas, picture.area, placeholder));
            }
            let says_something = verdict.is_document || !verdict.text.is_empty();
            if picture.measured.kind == PictureKind::Content && says_something {
                let frames_text = &self.page.snapshots[picture.frame].text;
                texts.push(PictureText {
                    frame: picture.frame,
                    offset: Offsets::new(frames_text, Unit::Utf16)
                        .in_bytes(picture.measured.offset),
                    height: picture.measured.rect[1].max(0.0),
                    text: (!verdict.is_document).then_some(verdict.text),
                });
            }
        }
        Ok(texts)
    }
}
