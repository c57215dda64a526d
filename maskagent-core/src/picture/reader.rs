//! What the core needs from an engine that reads pictures.

use std::fmt;
use std::pin::Pin;

use schemars::JsonSchema;
use serde::Deserialize;
use zeroize::Zeroize;

use crate::error::{Result, error};

/// An engine's answer, which may take a while.
pub type Pending<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + Send + 'a>>;

/// Finds the text, faces and codes in a picture. It gets the picture unmasked, so it must run on the
/// user's machine. Whatever it does not report stays visible.
///
/// ```
/// use maskagent_core::{Pending, PictureReader, Reading, Word};
///
/// struct Engine;
///
/// impl PictureReader for Engine {
///     fn read<'a>(&'a self, png: &'a [u8]) -> Pending<'a, Reading> {
///         Box::pin(async move { Ok(Reading { lines: recognise(png), ..Reading::default() }) })
///     }
/// }
/// # fn recognise(_: &[u8]) -> Vec<Vec<Word>> { Vec::new() }
/// ```
pub trait PictureReader: Send + Sync {
    /// Reads a PNG that has no transparency.
    fn read<'a>(&'a self, png: &'a [u8]) -> Pending<'a, Reading>;

    /// The pages of a PDF. An error of the kind `Tool` says that this file cannot be read.
    fn read_pdf<'a>(&'a self, _pdf: Pdf<'a>) -> Pending<'a, Vec<PdfPage>> {
        Box::pin(async { Err(error!(Tool, "the picture reader does not read PDFs")) })
    }
}

impl fmt::Debug for dyn PictureReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PictureReader")
    }
}

/// Where a PDF is.
#[derive(Clone, Copy)]
pub enum Pdf<'a> {
    /// The tab shows it, and these are its bytes.
    Bytes(&'a [u8]),
    /// It was downloaded to this path.
    File(&'a str),
}

/// A page of a PDF.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum PdfPage {
    /// Its text, with a tab between the cells of a row.
    Text(String),
    /// What was read in a page that is a picture.
    Scan(Reading),
}

/// All that an engine has found in a picture. An area is left, top, right and bottom, in pixels.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reading {
    /// The lines of text in any order, each with its words in reading order.
    pub lines: Vec<Vec<Word>>,
    /// The area of each face.
    pub faces: Vec<[f64; 4]>,
    /// The area of each QR code and bar code.
    pub codes: Vec<[f64; 4]>,
}

/// A word in a picture, or a character of a script without spaces.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Word {
    /// It is empty for text that was found and could not be read.
    pub text: String,
    /// Left, top, right and bottom, in pixels.
    pub area: [f64; 4],
    /// From 0 to 1: how sure the engine is of the least certain character.
    pub confidence: f64,
}

impl Drop for Word {
    fn drop(&mut self) {
        self.text.zeroize();
    }
}

impl Reading {
    /// An engine that gives widths and heights, or percentages, would leave its findings uncovered.
    pub(crate) fn check(&self) -> Result<()> {
        let words = || self.lines.iter().flatten();
        let mut areas = words().map(|word| &word.area).chain(&self.faces).chain(&self.codes);
        if !areas.all(|[left, top, right, bottom]| left < right && top < bottom) {
            return Err(error!(
                Detector,
                "the picture reader gave an area that is not left, top, right and bottom"
            ));
        }
        if !words().all(|word| (0.0..=1.0).contains(&word.confidence)) {
            return Err(error!(Detector, "the picture reader gave a confidence outside 0 to 1"));
        }
        Ok(())
    }
}

/// What an engine in a host's language has returned. serde's own message could quote the picture.
pub fn reading_from_json(json: &str) -> Result<Reading> {
    serde_json::from_str(json).map_err(|_| {
        error!(
            Detector,
            "the picture reader must give `lines`, `faces` and `codes`, and each word's `text`, `area` and `confidence`"
        )
    })
}
