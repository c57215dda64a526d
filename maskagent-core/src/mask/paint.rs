//! Paints over a screenshot.

use std::fmt;
use std::hash::BuildHasher;
use std::io::Cursor;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use font8x8::legacy::BASIC_LEGACY;
use png::ColorType;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use zeroize::Zeroizing;

use crate::error::{Result, error};

const MAX_PIXELS: usize = 40_000_000;
/// Anthropic takes 5 MB of a picture in Base64, which is the least of the providers.
const MAX_BYTES_FOR_MODELS: usize = 3_750_000;
const BLACK: [u8; 3] = [0; 3];
const WHITE: [u8; 3] = [255; 3];
const YELLOW: [u8; 3] = [255, 221, 0];

/// A picture of the viewport in which everything sensitive is painted over.
#[derive(Clone, JsonSchema)]
#[schemars(inline, with = "String", description = "")]
pub struct Screenshot(Vec<u8>);

impl Screenshot {
    /// The bytes of a PNG file.
    pub fn png(&self) -> &[u8] {
        &self.0
    }

    /// The picture, at half its size as often as it takes for every provider to accept it.
    pub(crate) fn fit_for_models(mut self) -> Self {
        while self.0.len() > MAX_BYTES_FOR_MODELS {
            self = Canvas::of(&self.0).expect("what was encoded can be decoded").halved().finish();
        }
        self
    }
}

impl fmt::Debug for Screenshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Screenshot({} bytes)", self.0.len())
    }
}

/// As Base64.
impl Serialize for Screenshot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

/// Left, top, right and bottom.
pub(crate) type Area = [f64; 4];

/// An unmasked screenshot, being painted.
#[derive(Clone)]
pub(crate) struct Canvas {
    pixels: Zeroizing<Vec<u8>>,
    pub width: usize,
    pub height: usize,
    channels: usize,
}

fn damaged() -> crate::Error {
    error!(Browser, "the browser's screenshot is not a PNG that can be read")
}

impl Canvas {
    pub(crate) fn decode(base64: &str) -> Result<Self> {
        Self::of(&Zeroizing::new(BASE64_STANDARD.decode(base64).map_err(|_| damaged())?))
    }

    pub(crate) fn of(png: &[u8]) -> Result<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(png));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(|_| damaged())?;
        let (width, height) = (reader.info().width as usize, reader.info().height as usize);
        if width.saturating_mul(height) > MAX_PIXELS {
            let millions = MAX_PIXELS / 1_000_000;
            return Err(error!(Limit, "the picture has more than {} million pixels", millions));
        }
        let mut pixels = Zeroizing::new(vec![0; reader.output_buffer_size().ok_or_else(damaged)?]);
        let channels = reader.next_frame(&mut pixels).map_err(|_| damaged())?.color_type.samples();
        let canvas = Self { pixels, width, height, channels };
        // Labels and tags are painted in colour.
        Ok(if channels < 3 { canvas.on_white() } else { canvas })
    }

    /// The picture in red, green and blue, as it looks in front of a white background.
    pub(crate) fn on_white(&self) -> Self {
        let mut pixels = Zeroizing::new(Vec::with_capacity(self.width * self.height * 3));
        for pixel in self.pixels.chunks_exact(self.channels) {
            let (colour, alpha) = match *pixel {
                [grey] => ([grey; 3], 255),
                [grey, alpha] => ([grey; 3], alpha),
                [red, green, blue] => ([red, green, blue], 255),
                _ => ([pixel[0], pixel[1], pixel[2]], pixel[3]),
            };
            let shown = |level: u8| 255 - (u16::from(255 - level) * u16::from(alpha) / 255) as u8;
            pixels.extend(colour.map(shown));
        }
        Self { pixels, channels: 3, ..*self }
    }

    pub(crate) fn whole(&self) -> Area {
        [0.0, 0.0, self.width as f64, self.height as f64]
    }

    pub(crate) fn hash_with(&self, hasher: &impl BuildHasher) -> u64 {
        hasher.hash_one((self.width, &self.pixels[..]))
    }

    /// The pixels that an area touches, cut to the picture.
    fn snapped(&self, [left, top, right, bottom]: Area) -> [usize; 4] {
        let across = |x: f64| (x as usize).min(self.width);
        let down = |y: f64| (y as usize).min(self.height);
        [across(left.floor()), down(top.floor()), across(right.ceil()), down(bottom.ceil())]
    }

    fn fill(&mut self, [left, top, right, bottom]: [usize; 4], [red, green, blue]: [u8; 3]) {
        let (right, colour) = (right.min(self.width), [red, green, blue, 255]);
        if left >= right {
            return;
        }
        for row in top..bottom.min(self.height) {
            let [start, end] = [left, right].map(|x| (row * self.width + x) * self.channels);
            for pixel in self.pixels[start..end].chunks_exact_mut(self.channels) {
                pixel.copy_from_slice(&colour[..pixel.len()]);
            }
        }
    }

    /// Blacks out an area, except for its `holes`.
    pub(crate) fn cover(&mut self, area: Area, holes: &[Area]) {
        let [left, top, right, bottom] = self.snapped(area);
        let inner = |&[l, t, r, b]: &Area| self.snapped([l.ceil(), t.ceil(), r.floor(), b.floor()]);
        let mut holes: Vec<[usize; 4]> = holes.iter().map(inner).collect();
        crate::order::sort(&mut holes, |hole| (hole[0], hole[1]));
        for row in top..bottom {
            let mut from = left;
            for hole in holes.iter().filter(|hole| (hole[1]..hole[3]).contains(&row)) {
                self.fill([from, row, hole[0].min(right), row + 1], BLACK);
                from = from.max(hole[2]);
            }
            self.fill([from, row, right, row + 1], BLACK);
        }
    }

    fn write(&mut self, text: &str, [left, top]: [usize; 2], scale: usize, colour: [u8; 3]) {
        for (index, byte) in text.bytes().enumerate() {
            let glyph =
                BASIC_LEGACY.get(usize::from(byte)).unwrap_or(&BASIC_LEGACY[usize::from(b'?')]);
            let dots = (0..64).map(|bit| (bit / 8, bit % 8));
            for (row, column) in dots.filter(|&(row, column)| glyph[row] >> column & 1 == 1) {
                let (x, y) = (left + (8 * index + column) * scale, top + row * scale);
                self.fill([x, y, x + scale, y + scale], colour);
            }
        }
    }

    /// Writes a label in a covered area, as large as fits, or not at all.
    pub(crate) fn label(&mut self, area: Area, text: &str, largest: usize) {
        let [left, top, right, bottom] = self.snapped(area);
        let (width, height) = (right.saturating_sub(left), bottom.saturating_sub(top));
        let scale = (width / (8 * text.len() + 2)).min(height / 9).min(largest);
        if scale > 0 {
            self.write(text, [left + scale, top + (height - 8 * scale) / 2], scale, WHITE);
        }
    }

    /// Puts a yellow tag on an area's top left corner.
    pub(crate) fn tag(&mut self, area: Area, text: &str, scale: usize) {
        let [left, top, ..] = self.snapped(area);
        let top = top.saturating_sub(8 * scale);
        self.fill([left, top, left + (8 * text.len() + 2) * scale, top + 10 * scale], YELLOW);
        self.write(text, [left + scale, top + scale], scale, BLACK);
    }

    /// A copy of an area, unless nothing of it is in the picture.
    pub(crate) fn part(&self, area: Area) -> Option<Self> {
        let [left, top, right, bottom] = self.snapped(area);
        if left >= right || top >= bottom {
            return None;
        }
        let (width, height, channels) = (right - left, bottom - top, self.channels);
        let mut pixels = Zeroizing::new(Vec::with_capacity(width * height * channels));
        for row in self.pixels.chunks(self.width * channels).take(bottom).skip(top) {
            pixels.extend_from_slice(&row[left * channels..right * channels]);
        }
        Some(Self { pixels, width, height, channels })
    }

    /// Adds another picture below, less the share of its height that the two have in common.
    pub(crate) fn append(&mut self, next: &Self, overlap: f64) -> Result<()> {
        if (next.width, next.channels) != (self.width, self.channels) {
            return Err(error!(Browser, "the window changed its size during the screenshot"));
        }
        let skipped = ((next.height as f64 * overlap).round() as usize).min(next.height);
        self.pixels.extend(&next.pixels[skipped * next.width * next.channels..]);
        self.height += next.height - skipped;
        Ok(())
    }

    /// Each pixel is the mean of four.
    fn halved(&self) -> Self {
        let (width, height, channels) =
            (self.width.div_ceil(2), self.height.div_ceil(2), self.channels);
        let sample = |x: usize, y: usize, channel: usize| {
            let pixel = y.min(self.height - 1) * self.width + x.min(self.width - 1);
            u16::from(self.pixels[pixel * channels + channel])
        };
        let mut pixels = Zeroizing::new(Vec::with_capacity(width * height * channels));
        for y in (0..self.height).step_by(2) {
            for x in (0..self.width).step_by(2) {
                for channel in 0..channels {
                    let upper = sample(x, y, channel) + sample(x + 1, y, channel);
                    let lower = sample(x, y + 1, channel) + sample(x + 1, y + 1, channel);
                    pixels.push(((upper + lower) / 4) as u8);
                }
            }
        }
        Self { pixels, width, height, channels }
    }

    pub(crate) fn finish(self) -> Screenshot {
        Screenshot(self.encode())
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, self.width as u32, self.height as u32);
        encoder.set_color(if self.channels == 4 { ColorType::Rgba } else { ColorType::Rgb });
        encoder.set_compression(png::Compression::Fast);
        let written =
            encoder.write_header().and_then(|mut writer| writer.write_image_data(&self.pixels));
        written.expect("what was decoded can be encoded");
        png
    }
}
