//! Masks a picture that is a file, and no part of a page.

use std::fmt;

use serde::Serialize;
use zeroize::Zeroizing;

use super::{Inscription, Reading, Surroundings};
use crate::error::{ErrorKind, Result, error};
use crate::mask::{Canvas, Masked, Origin, Redactor, Screenshot, Slot, Vault};

const LARGEST_LABEL: usize = 4;

/// An unmasked picture, with only what a viewer would show: it has no metadata, and no colours
/// hidden under transparency.
pub struct Picture(Canvas);

impl Picture {
    /// Reads a PNG file, and puts it on white.
    pub fn from_png(png: &[u8]) -> Result<Self> {
        match Canvas::of(png) {
            Ok(canvas) => Ok(Self(canvas.on_white())),
            Err(error) if error.kind() == ErrorKind::Limit => Err(error),
            Err(_) => Err(error!(InvalidOption, "the picture is not a PNG file, or is damaged")),
        }
    }

    /// The PNG for an engine to read.
    pub fn png(&self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new(self.0.encode())
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({}x{})", self.0.width, self.0.height)
    }
}

/// A picture in which the values, faces and codes are covered.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MaskedImage {
    /// The new picture.
    pub image: Screenshot,
    /// Its masked text. A card or an identity document is covered whole, and has none.
    pub text: Masked,
}

impl Redactor {
    /// Covers the values, faces and codes that an engine has found in [`Picture::png`], and writes
    /// each value's placeholder over it.
    ///
    /// ```
    /// use maskagent_core::{Picture, PictureReader, Redactor, Result};
    ///
    /// async fn masked(file: &[u8], engine: &impl PictureReader) -> Result<Vec<u8>> {
    ///     let picture = Picture::from_png(file)?;
    ///     let reading = engine.read(&picture.png()).await?;
    ///     Ok(Redactor::default().mask_image(picture, reading)?.image.png().to_vec())
    /// }
    /// ```
    pub fn mask_image(&mut self, picture: Picture, reading: Reading) -> Result<MaskedImage> {
        self.cover_image(picture, reading, Vault::placeholder)
    }

    /// Like [`mask_image`](Self::mask_image), with each value's kind alone. Nothing is remembered.
    pub fn redact_image(&self, picture: Picture, reading: Reading) -> Result<Screenshot> {
        let kind_of = |vault: &Vault, slot| format!("[{}]", vault.entry(slot).kind);
        Ok(self.clone().cover_image(picture, reading, kind_of)?.image)
    }

    fn cover_image(
        &mut self,
        Picture(mut canvas): Picture,
        reading: Reading,
        label_of: fn(&Vault, Slot) -> String,
    ) -> Result<MaskedImage> {
        reading.check()?;
        let inscription = Inscription::learn(reading, Surroundings::NONE, self, Origin::Elsewhere);
        let verdict = inscription.judge(self, Origin::Elsewhere);
        self.check_detector()?;
        let whole = canvas.whole();
        if verdict.is_document {
            canvas.cover(whole, &[]);
            canvas.label(whole, "document", LARGEST_LABEL);
            return Ok(MaskedImage { image: canvas.finish(), text: Masked::default() });
        }
        for (area, label) in verdict.paint(&mut canvas, whole, |slot| label_of(self.vault(), slot))
        {
            canvas.label(area, &label, LARGEST_LABEL);
        }
        Ok(MaskedImage { image: canvas.finish(), text: verdict.text })
    }
}
