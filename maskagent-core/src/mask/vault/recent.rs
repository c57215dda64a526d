//! Texts that were masked lately. Each request of a chat repeats all its earlier turns, and the
//! rules would find nothing new in those.

use foldhash::HashMap;

use super::Vault;

/// Past this many bytes, all of them are forgotten.
const MAX_BYTES: usize = 4 << 20;

/// It is cleared whenever an entry that exists is to be masked in more places or in another way.
#[derive(Clone, Default)]
pub(super) struct Recent {
    /// By the hash of each text: how many entries the vault had, and the masked text.
    masked: HashMap<u64, (usize, String)>,
    bytes: usize,
}

impl Vault {
    pub(crate) fn is_recent(&self, text: &str) -> bool {
        self.recent.masked.contains_key(&self.hash(text))
    }

    /// The text as it was masked before, unless a value that was learned since stands in it.
    pub(crate) fn masked_as_before(&self, text: &str) -> Option<String> {
        let (known_then, masked) = self.recent.masked.get(&self.hash(text))?;
        let has_new_value = *known_then < self.len()
            && self.occurrences(text).iter().any(|(_, piece)| piece.entry >= *known_then);
        (!has_new_value).then(|| masked.clone())
    }

    pub(crate) fn note_recent(&mut self, text: &str, masked: &str) {
        // Markup and escapes can split a value so that only the reader of that format sees it.
        if text.contains("</") || text.contains('\\') {
            return;
        }
        if self.recent.bytes > MAX_BYTES {
            self.recent = Recent::default();
        }
        let (key, entry) = (self.hash(text), (self.len(), masked.to_owned()));
        self.recent.bytes += masked.len() + size_of_val(&entry);
        self.recent.masked.insert(key, entry);
    }
}
