//! What a model has written through a relay, so that a chat's history goes back in its own words.
//!
//! The caller gets a reply with its values, and sends that back in the next request. Masking it anew
//! would miss a short part such as a day, and would tell the model which of its guesses are right.

use std::collections::{BTreeSet, VecDeque};
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::RandomState;
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

/// Past this many bytes, the oldest texts are forgotten, and are masked like any other.
const MAX_BYTES: usize = 8 << 20;

#[derive(Clone, Default)]
pub(crate) struct Replies {
    /// Each text as the caller got it, oldest first.
    restored: VecDeque<Zeroizing<String>>,
    /// By the hash of each of those, what the model wrote.
    written: HashMap<u64, String>,
    bytes: usize,
    hasher: RandomState,
    /// The ids of the responses that a provider may keep, with this vault's placeholders in them.
    pub response_ids: BTreeSet<String>,
    /// The ids of the calls whose results a guard has masked.
    pub browser_call_ids: BTreeSet<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SavedReplies {
    texts: Vec<(String, String)>,
    response_ids: BTreeSet<String>,
    browser_call_ids: BTreeSet<String>,
}

impl Replies {
    pub(crate) fn remember(&mut self, restored: &str, written: &str) {
        let (restored, key) = (restored.trim(), self.key(restored));
        if restored.is_empty() || self.written.contains_key(&key) {
            return;
        }
        self.written.insert(key, written.into());
        self.restored.push_back(Zeroizing::new(restored.into()));
        self.bytes += restored.len();
        while self.bytes > MAX_BYTES
            && let Some(oldest) = self.restored.pop_front()
        {
            self.bytes -= oldest.len();
            self.written.remove(&self.key(&oldest));
        }
    }

    /// What the model wrote, if this is a text of its own.
    pub(crate) fn recall(&self, restored: &str) -> Option<&str> {
        self.written.get(&self.key(restored)).map(String::as_str)
    }

    /// Callers often strip a reply before they store it.
    fn key(&self, restored: &str) -> u64 {
        self.hasher.hash_one(restored.trim())
    }

    pub(crate) fn save(&self) -> SavedReplies {
        let pair = |text: &Zeroizing<String>| Some((text.to_string(), self.recall(text)?.into()));
        SavedReplies {
            texts: self.restored.iter().filter_map(pair).collect(),
            response_ids: self.response_ids.clone(),
            browser_call_ids: self.browser_call_ids.clone(),
        }
    }

    pub(crate) fn load(saved: SavedReplies) -> Self {
        let SavedReplies { texts, response_ids, browser_call_ids } = saved;
        let mut replies = Self { response_ids, browser_call_ids, ..Self::default() };
        for (restored, written) in texts {
            replies.remember(&Zeroizing::new(restored), &written);
        }
        replies
    }
}
