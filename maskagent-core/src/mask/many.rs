//! Masks or redacts many texts, such as a table's column, on all cores.

use std::ops::Range;
use std::sync::Arc;

use super::{Masked, Redactor};
use crate::error::Result;
use crate::threads::Threads;

/// In bytes. A thread takes about this much at a time, which is worth the handing over.
const SHARE: usize = 32 * 1024;
/// Even an empty text costs as much as this many bytes.
const OVERHEAD: usize = 64;

fn shares(texts: &[impl AsRef<str>]) -> Vec<Range<usize>> {
    let (mut shares, mut start, mut size) = (Vec::new(), 0, 0);
    for (end, text) in (1..).zip(texts) {
        size += text.as_ref().len() + OVERHEAD;
        if size >= SHARE || end == texts.len() {
            shares.push(start..end);
            (start, size) = (end, 0);
        }
    }
    shares
}

impl Redactor {
    /// Gives what [`mask`](Self::mask) gives for each text in turn, but works on all cores.
    ///
    /// ```
    /// let mut redactor = maskagent_core::Redactor::default();
    /// let masked = redactor.mask_many(&["ann@example.com", "bob@example.com, ann@example.com"])?;
    /// assert_eq!(masked, ["[EMAIL_1]", "[EMAIL_2], [EMAIL_1]"]);
    /// # Ok::<(), maskagent_core::Error>(())
    /// ```
    pub fn mask_many(&mut self, texts: &[impl AsRef<str> + Sync]) -> Result<Vec<Masked>> {
        if self.detector.custom.is_some() {
            return texts.iter().map(|text| self.mask_with(text.as_ref(), &[])).collect();
        }
        let (detector, shares) = (Arc::clone(&self.detector), shares(texts));
        let own = |share: usize| texts[shares[share].clone()].iter().map(AsRef::as_ref);
        let detect = |share| Vec::from_iter(own(share).map(|text| detector.detect(text, &[])));
        let mut masked = Vec::with_capacity(texts.len());
        // A placeholder's number depends on all the texts before, so this half keeps to one thread.
        detector.threads.in_order(shares.len(), detect, |share, found| {
            masked.extend(own(share).zip(found).map(|(text, found)| self.mask_found(text, found)));
        });
        Ok(masked)
    }

    /// Gives what [`redact`](Self::redact) gives for each text, but works on all cores.
    pub fn redact_many(&self, texts: &[impl AsRef<str> + Sync]) -> Result<Vec<String>> {
        // A detector in Python or JavaScript can be called only on the thread that called us.
        let threads =
            if self.detector.custom.is_some() { Threads::ONE } else { self.detector.threads };
        let shares = shares(texts);
        let own = |share: usize| texts[shares[share].clone()].iter().map(AsRef::as_ref);
        let redact = |share| Vec::from_iter(own(share).map(|text| self.redact(text)));
        let mut redacted = Vec::with_capacity(texts.len());
        threads.in_order(shares.len(), redact, |_, share| redacted.extend(share));
        self.check_detector()?;
        Ok(redacted)
    }
}
