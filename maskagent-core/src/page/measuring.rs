//! Where things are on the screen, as the page script reports it, and where that is in a screenshot.

use serde::Deserialize;

use super::read::Page;
use crate::mask::Area;

/// x, y, width and height, in a frame's CSS pixels.
pub(super) type Rect = [f64; 4];

/// `page-script/src/measure.ts` documents each field.
#[derive(PartialEq, Deserialize)]
pub(super) struct Measurement {
    pub targets: Vec<Vec<Rect>>,
    pub pictures: Vec<MeasuredPicture>,
    pub opaque: Vec<Rect>,
    pub bubbles: Vec<Rect>,
    pub frames: Vec<InnerFrame>,
    pub viewport: Rect,
    pub unsure: bool,
}

#[derive(PartialEq, Deserialize)]
pub(super) struct MeasuredPicture {
    pub kind: PictureKind,
    pub rect: Rect,
    pub whole: Rect,
    pub holes: Vec<Rect>,
    pub offset: usize,
}

/// `page-script/src/pictures.ts` documents each.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum PictureKind {
    Content,
    Drawing,
    Background,
    Icon,
    Unreadable,
}

#[derive(PartialEq, Deserialize)]
pub(super) struct InnerFrame {
    pub r#ref: u32,
    pub rect: Rect,
    upright: bool,
    veiled: bool,
}

/// From a frame's CSS pixels to the screenshot's.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    viewport: Rect,
    area: Area,
    /// The part of the screenshot in which the frame can show.
    clip: Area,
    /// A dialog of a frame around it lies on top of it.
    pub is_veiled: bool,
}

impl Placement {
    /// The placement of each frame. One that is turned, or has no size, has none.
    pub(super) fn of_frames(
        page: &Page,
        measured: &[Measurement],
        whole: Area,
    ) -> Vec<Option<Self>> {
        let mut placements = vec![Some(Self {
            viewport: measured[0].viewport,
            area: whole,
            clip: whole,
            is_veiled: false,
        })];
        for (frame, measurement) in page.frames.iter().zip(measured).skip(1) {
            let viewport = measurement.viewport;
            let has_size = viewport[2] > 0.0 && viewport[3] > 0.0;
            let placement = frame.parent.filter(|_| has_size).and_then(|(parent, r#ref)| {
                let outer = placements[parent]?;
                let mut frames = measured[parent].frames.iter();
                let inner = frames.find(|inner| inner.r#ref == r#ref && inner.upright)?;
                Some(Self {
                    viewport,
                    area: outer.unclipped(inner.rect),
                    clip: outer.place(inner.rect),
                    is_veiled: outer.is_veiled || inner.veiled,
                })
            });
            placements.push(placement);
        }
        placements
    }

    pub(super) fn unclipped(&self, [x, y, width, height]: Rect) -> Area {
        let ([left, top, right, bottom], [from_x, from_y, wide, tall]) = (self.area, self.viewport);
        let across = |x: f64| left + (x - from_x) * (right - left) / wide;
        let down = |y: f64| top + (y - from_y) * (bottom - top) / tall;
        [across(x), down(y), across(x + width), down(y + height)]
    }

    pub(super) fn place(&self, rect: Rect) -> Area {
        let ([left, top, right, bottom], clip) = (self.unclipped(rect), self.clip);
        [left.max(clip[0]), top.max(clip[1]), right.min(clip[2]), bottom.min(clip[3])]
    }
}
