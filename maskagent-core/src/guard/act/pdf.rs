//! READ_PDF: the masked text of a PDF that the tab shows or has downloaded.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;
use zeroize::Zeroizing;

use super::Actor;
use crate::browser::Browser;
use crate::error::{Result, error};
use crate::guard::User;
use crate::mask::{Masked, Origin, Site, masked};
use crate::page::defused;
use crate::page::script::ask;
use crate::picture::{Pdf, mask_pdf};

const MAX_BYTES: usize = 30_000_000;

#[derive(Clone)]
pub(in crate::guard) struct DownloadedPdf {
    pub path: String,
    /// Its values belong to the site that it came from.
    pub site: Site,
    /// The document from which it was downloaded.
    pub document: String,
    /// Masked, and in quotes.
    pub name: Masked,
}

impl<B: Browser, U: User> Actor<'_, B, U> {
    pub(super) async fn read_pdf(&mut self, part: Option<usize>) -> Result<Masked> {
        let (frames, downloaded) = (&self.guard.sight.frames, self.guard.downloaded_pdf.clone());
        // A page may show one file in a frame, and have the model download another.
        let is_download_newer =
            downloaded.as_ref().is_some_and(|file| file.document == frames[0].document);
        let shown = frames.iter().find(|frame| frame.is_pdf && !is_download_newer).cloned();
        let (source, text) = match (shown, downloaded) {
            (Some(frame), _) => {
                let bytes = self.bytes_of_pdf(frame.id.as_deref()).await?;
                (
                    Masked::fixed("the PDF in the tab"),
                    self.text_of(Pdf::Bytes(&bytes), &frame.site).await?,
                )
            }
            (None, Some(file)) => (
                masked!("the download {}", file.name),
                self.text_of(Pdf::File(&file.path), &file.site).await?,
            ),
            (None, None) => {
                return Err(error!(
                    InvalidAction,
                    "the tab shows no PDF, and none has been downloaded into the folder `downloads`"
                ));
            }
        };
        Ok(masked!("read {}. {}", source, self.present(&text, part)?))
    }

    async fn bytes_of_pdf(&mut self, frame: Option<&str>) -> Result<Zeroizing<Vec<u8>>> {
        let request = json!({"op": "pdf", "limit": MAX_BYTES});
        let encoded: Option<String> = ask(self.browser, frame, request).await?;
        let bytes =
            encoded.and_then(|encoded| BASE64_STANDARD.decode(Zeroizing::new(encoded)).ok());
        bytes.map(Zeroizing::new).ok_or_else(|| {
            let megabytes = MAX_BYTES / 1_000_000;
            error!(Tool, "the PDF did not load, or it has over {} MB", megabytes)
        })
    }

    async fn text_of(&mut self, pdf: Pdf<'_>, site: &Site) -> Result<Masked> {
        let readings = self.guard.sight.observer.readings.as_ref();
        let reader = readings.expect("READ_PDF is on only with a reader").reader.clone();
        let pages = reader.read_pdf(pdf).await?;
        let text = mask_pdf(pages, &mut self.guard.redactor, Origin::Page(site))?;
        Ok(text.map_outside(|piece| defused(piece).replace('\t', " | ")))
    }
}
