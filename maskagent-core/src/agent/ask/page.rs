//! The page as the model is told of it. A long page that has changed little is repeated as it was
//! first sent, followed by the changes, so that a server can take it from its cache.

use crate::mask::Masked;
use crate::page::shortened;

/// In bytes: a shorter page is soon read again.
const LEAST_KEPT: usize = 1000;
/// The changes may take this fraction of the page's length: one in so many bytes.
const CHANGES_SHARE: usize = 3;

/// A page that was sent whole.
#[derive(Clone, Default)]
pub(super) struct SentPage {
    pub text: Masked,
    /// How many steps had been taken then.
    pub steps: usize,
}

impl SentPage {
    /// The page `now` without the stretches that it shares with this one, if little is left.
    pub(super) fn changes_to(&self, now: &Masked) -> Option<Masked> {
        if now.len() < LEAST_KEPT {
            return None;
        }
        let changes = shortened(&self.text.split_lines(), &now.split_lines());
        (changes.len() <= now.len() / CHANGES_SHARE).then_some(changes)
    }
}
