//! Takes a screenshot, and covers what the text view masks and what cannot be read.

use serde::Deserialize;
use serde_json::{Value, json};

use super::masking::MaskedFrame;
use super::read::Page;
use super::script::ask;
use super::snapshot::Node;
use crate::browser::{Browser, BrowserCall, Typed};
use crate::error::{Result, error};
use crate::mask::{Area, Canvas, Content, Redactor, SEALED, Screenshot};
use crate::text::{Offsets, Unit};

pub(super) const UNSTEADY: &str = "the page kept changing, or could not be measured";

/// How to take a screenshot.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Capture {
    /// Tags each control with its ref.
    pub mark_refs: bool,
    /// Scrolls through up to ten screens of the page, and back.
    pub full_page: bool,
    /// Keeps only the element with this ref.
    #[serde(skip)]
    pub(crate) crop: Option<u32>,
}

impl Capture {
    /// For a model that acts on what it sees.
    pub(crate) const TAGGED: Self = Self { mark_refs: true, full_page: false, crop: None };
}

/// x, y, width and height, in a frame's CSS pixels.
type Rect = [f64; 4];

/// `page-script/src/measure.ts` documents each field.
#[derive(PartialEq, Deserialize)]
struct Measurement {
    targets: Vec<Vec<Rect>>,
    pictures: Vec<Picture>,
    opaque: Vec<Rect>,
    bubbles: Vec<Rect>,
    frames: Vec<Inner>,
    viewport: Rect,
    unsure: bool,
}

#[derive(PartialEq, Deserialize)]
struct Picture {
    rect: Rect,
    holes: Vec<Rect>,
}

#[derive(PartialEq, Deserialize)]
struct Inner {
    r#ref: u32,
    rect: Rect,
    upright: bool,
}

/// What to cover in one frame.
pub(super) struct Targets {
    /// Each is a range of the text or a ref, as the page script takes it.
    pub places: Vec<Value>,
    /// What to write over each place.
    labels: Vec<String>,
}

impl Targets {
    pub(super) fn of(frame: &MaskedFrame, redactor: &Redactor) -> Self {
        let mut offsets = Offsets::new(&frame.snapshot.text, Unit::Utf16);
        let texts = frame.spans.iter().map(|(range, slot)| {
            let range = json!([offsets.in_units(range.start), offsets.in_units(range.end)]);
            (range, redactor.vault().placeholder(*slot))
        });
        let nodes = frame.snapshot.nodes.iter();
        let controls =
            nodes.filter_map(|node| Some((node.r#ref?.into(), label_of(node, frame, redactor)?)));
        let (places, labels) = texts.chain(controls).unzip();
        Self { places, labels }
    }
}

/// The label for a control that draws a masked value itself, where no range can reach it.
fn label_of(node: &Node, frame: &MaskedFrame, redactor: &Redactor) -> Option<String> {
    let hides = |text: &str| frame.attributes.hides(text).then(String::new);
    let Some(field) = &node.field else {
        if node.is_private_choice() {
            return Some(String::new());
        }
        // An `<input>` draws its caption or its file's name.
        let has_no_text =
            frame.snapshot.text[node.start..node.end].trim_matches('\u{FFFC}').is_empty();
        return match node.role.as_str() {
            "file" | "calendar" => Some(String::new()),
            "frame" => None,
            _ if has_no_text => hides(&node.name),
            _ => None,
        };
    };
    let has_hidden_option = || {
        let mut texts = field.options.iter().flatten().flat_map(|item| [&item.label, &item.group]);
        texts.any(|text| !redactor.detect(text).is_empty())
    };
    let (_, content) = frame.fields.get(&node.r#ref?)?;
    match content {
        Content::Sealed => Some(SEALED.into()),
        Content::Hidden(slot) => Some(redactor.vault().placeholder(*slot)),
        Content::Written(written) if redactor.tokens(written).next().is_some() => {
            Some(written.to_string())
        }
        _ if has_hidden_option() => Some(String::new()),
        Content::Written(_) => None,
        Content::Text => hides(&field.value),
        Content::Empty => hides(&field.facts.placeholder),
    }
}

/// From a frame's CSS pixels to the picture's.
#[derive(Clone, Copy)]
struct Placement {
    viewport: Rect,
    area: Area,
    /// The part of the picture in which the frame can show.
    clip: Area,
}

impl Placement {
    fn unclipped(&self, [x, y, width, height]: Rect) -> Area {
        let ([left, top, right, bottom], [from_x, from_y, wide, tall]) = (self.area, self.viewport);
        let across = |x: f64| left + (x - from_x) * (right - left) / wide;
        let down = |y: f64| top + (y - from_y) * (bottom - top) / tall;
        [across(x), down(y), across(x + width), down(y + height)]
    }

    fn place(&self, rect: Rect) -> Area {
        let ([left, top, right, bottom], clip) = (self.unclipped(rect), self.clip);
        [left.max(clip[0]), top.max(clip[1]), right.min(clip[2]), bottom.min(clip[3])]
    }
}

pub(super) struct Camera<'a> {
    pub page: &'a Page,
    pub targets: Vec<Targets>,
    pub capture: Capture,
    pub show_pictures: bool,
}

impl Camera<'_> {
    /// The masked picture, or `None` if the page moved while it was taken.
    pub(super) async fn shoot(&self, browser: &mut impl Browser) -> Result<Option<Screenshot>> {
        if self.page.snapshots.iter().any(|snapshot| snapshot.limit.is_some()) {
            return Err(error!(
                Limit,
                "the page is past a limit, so not all of it could be measured"
            ));
        }
        let before = self.measure(browser, false).await?;
        let image: String = browser.reply_to(BrowserCall::Screenshot).await?;
        let after = self.measure(browser, true).await?;
        if before != after || after.iter().any(|measurement| measurement.unsure) {
            return Ok(None);
        }
        let mut canvas = Canvas::decode(&image)?;
        if !cfg!(feature = "masking-off") {
            self.paint(&mut canvas, &after)?;
        }
        Ok(Some(canvas.finish()))
    }

    async fn measure(&self, browser: &mut impl Browser, last: bool) -> Result<Vec<Measurement>> {
        let mut all = Vec::new();
        for (frame, targets) in self.page.frames.iter().zip(&self.targets) {
            let mut targets = targets.places.clone();
            targets.extend(self.capture.crop.map(Value::from));
            let request = json!({"op": "measure", "targets": targets, "pictures": !self.show_pictures, "last": last});
            all.push(ask(browser, frame.id.as_deref(), request).await?);
        }
        Ok(all)
    }

    fn paint(&self, canvas: &mut Canvas, measured: &[Measurement]) -> Result<()> {
        let whole = [0.0, 0.0, canvas.width as f64, canvas.height as f64];
        let viewport = measured[0].viewport;
        let scale = whole[2] / viewport[2];
        let has_same_shape = (viewport[3] * scale - whole[3]).abs() <= 2.0 + scale;
        if !has_same_shape {
            return Err(error!(Limit, "the picture does not have the shape of the viewport"));
        }
        let mut placements = vec![None; measured.len()];
        placements[0] = Some(Placement { viewport, area: whole, clip: whole });
        let (mut labels, mut tags, mut kept) = (Vec::new(), Vec::new(), Vec::new());
        for (index, measurement) in measured.iter().enumerate() {
            let Some(at) = placements[index] else { continue };
            let cropped = measurement.targets.get(self.targets[index].places.len());
            kept.extend(cropped.into_iter().flatten().map(|&rect| at.place(rect)));
            for &bubble in &measurement.bubbles {
                // A frame's bubble can reach out of the frame.
                let [_, top, _, bottom] = at.unclipped(bubble);
                canvas.cover([0.0, top.max(0.0), whole[2], bottom.min(whole[3])], &[]);
            }
            let mut cover = |rect: Rect, holes: &[Area], label: &str| {
                canvas.cover(at.place(rect), holes);
                labels.push((at.place(rect), label.to_owned()));
            };
            for picture in &measurement.pictures {
                let holes: Vec<Area> = picture.holes.iter().map(|&hole| at.place(hole)).collect();
                cover(picture.rect, &holes, if holes.is_empty() { "picture" } else { "" });
            }
            measurement.opaque.iter().for_each(|&rect| cover(rect, &[], ""));
            for (rects, label) in measurement.targets.iter().zip(&self.targets[index].labels) {
                let widest = rects.iter().max_by(|a, b| a[2].total_cmp(&b[2]));
                for rect in rects {
                    cover(*rect, &[], if Some(rect) == widest { label } else { "" });
                }
            }
            for inner in &measurement.frames {
                let parent = Some((index, inner.r#ref));
                let has_size =
                    |child: usize| measured[child].viewport[2..].iter().all(|&side| side > 0.0);
                match self.page.frames.iter().position(|frame| frame.parent == parent) {
                    Some(child) if inner.upright && has_size(child) => {
                        let (area, clip) = (at.unclipped(inner.rect), at.place(inner.rect));
                        placements[child] =
                            Some(Placement { viewport: measured[child].viewport, area, clip });
                    }
                    _ => cover(inner.rect, &[], "withheld"),
                }
            }
            let nodes = self.page.snapshots[index].nodes.iter();
            let controls = nodes.filter(|node| self.capture.mark_refs && node.role != "frame");
            tags.extend(controls.filter_map(|node| Some((at.place(node.rect?), node.r#ref?))));
        }
        let size = (scale.round() as usize).max(1);
        labels.iter().for_each(|(area, label)| canvas.label(*area, label, size + 1));
        tags.retain(|([left, top, right, bottom], _)| left < right && top < bottom);
        for (area, r#ref) in tags {
            canvas.tag(area, &format!("e{ref}"), size);
        }
        let around =
            |a: Area, b: Area| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])];
        let area = kept.into_iter().reduce(around).unwrap_or_default();
        if self.capture.crop.is_some() && !canvas.crop(area) {
            return Err(error!(Limit, "the element is not on the screen"));
        }
        Ok(())
    }
}
