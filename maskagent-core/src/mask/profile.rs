//! The values of a stored profile, which a chat only borrows.
//!
//! The profile owns them. A saved chat refers to each by its key, so a placeholder works for as
//! long as the profile has the value, and no longer.

use serde::{Deserialize, Serialize};

use super::{Entry, Redactor, Slot};

/// What a value has to do with the user's stored profile.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum InProfile {
    Never,
    /// It is there under the key with this checksum. The key itself could hold a value.
    Under(u32),
    /// The user has deleted or changed it. It is still masked, and is neither released nor saved to a disk.
    Withdrawn,
}

impl InProfile {
    pub(super) fn under(key: &str) -> Self {
        Self::Under(crc32fast::hash(key.as_bytes()))
    }
}

impl Entry {
    pub(crate) fn is_withdrawn(&self) -> bool {
        self.profile == InProfile::Withdrawn
    }

    /// The user has given the value, for the first time or anew.
    pub(super) fn hand_over(&mut self) {
        self.from_user = true;
        if self.is_withdrawn() {
            self.profile = InProfile::Never;
        }
    }
}

impl Redactor {
    /// Notes that these are all the values of the profile, and withdraws those that it had before.
    pub(crate) fn follow_profile(&mut self, profile: &[(&str, Slot)]) {
        let all: Vec<Slot> = self.vault.entries().map(|(slot, _)| slot).collect();
        for slot in all {
            let current = profile.iter().find(|(_, given)| given.entry == slot.entry);
            let entry = self.vault.entry_mut(slot);
            match (current, entry.profile) {
                (Some((key, _)), _) => entry.profile = InProfile::under(key),
                (None, InProfile::Under(_)) => {
                    (entry.profile, entry.from_user) = (InProfile::Withdrawn, false);
                }
                (None, _) => {}
            }
        }
    }
}
