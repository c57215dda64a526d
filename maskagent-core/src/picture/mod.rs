//! Masks what an engine has read in a picture: its text by the usual rules, and its faces and codes.

mod doubts;
mod file;
mod inscription;
mod layout;
mod pdf;
mod reader;
mod recent;

pub use file::{MaskedImage, Picture};
pub(crate) use inscription::{Inscription, Surroundings};
pub(crate) use pdf::mask_pdf;
pub use reader::{Pdf, PdfPage, Pending, PictureReader, Reading, Word, reading_from_json};
pub(crate) use recent::Readings;
