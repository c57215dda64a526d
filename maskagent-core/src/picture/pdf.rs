//! Masks the pages of a PDF. All are learned before any is masked.

use zeroize::Zeroizing;

use super::inscription::has_machine_zone;
use super::{Inscription, PdfPage, Surroundings};
use crate::error::Result;
use crate::mask::{Masked, Origin, Redactor, Span, masked};

const WITHHELD: &str = "(A card or an identity document is withheld.)";

enum LearnedPage {
    Text(Zeroizing<String>, Vec<Span>),
    Scan(Inscription),
}

pub(crate) fn mask_pdf(
    pages: Vec<PdfPage>,
    redactor: &mut Redactor,
    origin: Origin,
) -> Result<Masked> {
    let mut learned = Vec::new();
    for page in pages {
        learned.push(match page {
            PdfPage::Text(text) => {
                let spans = redactor.learn(&text, origin);
                LearnedPage::Text(Zeroizing::new(text), spans)
            }
            PdfPage::Scan(reading) => {
                reading.check()?;
                LearnedPage::Scan(Inscription::learn(reading, Surroundings::NONE, redactor, origin))
            }
        });
    }
    let pages = learned.into_iter().zip(1usize..).map(|(page, number)| {
        let text = match page {
            LearnedPage::Text(text, _) if has_machine_zone(&text) => Masked::fixed(WITHHELD),
            LearnedPage::Text(text, spans) => {
                let spans = redactor.cover(&text, spans, origin);
                redactor.render(&text, 0..text.len(), &spans)
            }
            LearnedPage::Scan(inscription) => match inscription.judge(redactor, origin) {
                verdict if verdict.is_document => Masked::fixed(WITHHELD),
                verdict => verdict.text,
            },
        };
        masked!("(Page {})\n{}", number, text)
    });
    Ok(Masked::join(pages, "\n"))
}
