//! Files that an action downloads.

use super::{Actor, DownloadedPdf};
use crate::browser::{Browser, BrowserCall, Download, DownloadState, Typed};
use crate::error::{ErrorKind, Result, error};
use crate::guard::User;
use crate::mask::{Masked, Origin, Site, masked};
use crate::page::quoted;
use crate::text::clipped;

/// How many files of one name a folder may have.
const MAX_NAMESAKES: usize = 1000;

/// A site's name for a file, without what would make it a path or a hidden file, in two parts:
/// `report` and `.csv`.
fn safe_name(name: &str) -> (String, String) {
    let name = name.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "_");
    let name = name.trim_matches(['.', ' ']);
    let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let stem = if stem.is_empty() { "download" } else { stem };
    (clipped(stem, 200).into(), clipped(ending, 20).into())
}

impl<B: Browser, U: User> Actor<'_, B, U> {
    /// The browser is told before each action, since another program may have told it otherwise.
    pub(super) async fn expect_downloads(&mut self) -> Result<()> {
        match &self.guard.abilities.downloads {
            Some(folder) => self.browser.perform(BrowserCall::Downloads { folder }).await,
            None => Ok(()),
        }
    }

    /// Moves a file from the browser's name for it to the site's, and returns the name that it got.
    async fn give_name(&mut self, folder: &str, download: &Download) -> Result<String> {
        let (stem, ending) = safe_name(&download.text);
        let from = format!("{folder}/{}", download.file);
        for number in 0..MAX_NAMESAKES {
            let name = if number == 0 {
                format!("{stem}{ending}")
            } else {
                format!("{stem} ({number}){ending}")
            };
            // Firefox saves a file under the site's name by itself.
            if name == download.file
                || self.user.move_file(&from, &format!("{folder}/{name}")).await?
            {
                return Ok(name);
            }
        }
        Err(error!(Tool, "the folder has too many files of that name"))
    }

    pub(super) async fn keep_download(
        &mut self,
        mut download: Download,
        site: &Site,
    ) -> Result<Masked> {
        let folder = self.guard.abilities.downloads.clone();
        let is_pdf = download.text.to_ascii_lowercase().ends_with(".pdf");
        if is_pdf {
            // The model would take an earlier file for this one.
            self.guard.downloaded_pdf = None;
        }
        if let (Some(folder), DownloadState::Completed) = (&folder, download.state) {
            download.text = match self.give_name(folder, &download).await {
                Err(error) if error.kind() == ErrorKind::Tool => download.file,
                name => name?,
            };
        }
        let name = self.guard.redactor.mask_from(&download.text, Origin::Page(site));
        let shown = quoted(&name.shortened(250));
        Ok(match (download.state, folder) {
            (DownloadState::Canceled, _) => {
                return Err(
                    masked!("the download of {} failed", shown).into_error(ErrorKind::Browser)
                );
            }
            (DownloadState::Begun, _) => masked!("it began to download {}", shown),
            (_, Some(folder)) => {
                self.outcome.downloads.push(name);
                let mut result =
                    masked!("it downloaded {} into the user's folder for downloads", shown);
                if is_pdf && self.guard.abilities.has("read_pdf") {
                    let path = format!("{folder}/{}", download.text);
                    let document = self.guard.sight.frames.first().map(|top| top.document.clone());
                    let (site, document) = (site.clone(), document.unwrap_or_default());
                    self.guard.downloaded_pdf =
                        Some(DownloadedPdf { path, site, document, name: shown });
                    result.say(", and READ_PDF gives its text");
                }
                result
            }
            _ if self.guard.abilities.imitates_input => {
                masked!("it downloaded {} into the browser's folder for downloads", shown)
            }
            _ => masked!(
                "it downloaded {}, which the browser may not keep: the user can name a folder as `downloads`",
                shown
            ),
        })
    }
}
