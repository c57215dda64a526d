//! Keeps what an engine has read, so that an unchanged picture is not read again.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::quality::RandomState;
use zeroize::Zeroizing;

use super::{PictureReader, Reading};
use crate::error::Result;
use crate::mask::Canvas;

const MAX_KEPT: usize = 512;

pub(crate) struct Readings {
    pub reader: Arc<dyn PictureReader>,
    /// By a hash of the pixels, with the most recently used last.
    kept: VecDeque<(u64, Reading)>,
    hasher: RandomState,
}

impl Readings {
    pub(crate) fn new(reader: Arc<dyn PictureReader>) -> Self {
        Self { reader, kept: VecDeque::new(), hasher: RandomState::default() }
    }

    pub(crate) async fn of(&mut self, picture: Canvas) -> Result<Reading> {
        let key = picture.hash_with(&self.hasher);
        let place = self.kept.iter().position(|(kept, _)| *kept == key);
        let reading = match place.and_then(|place| self.kept.remove(place)) {
            Some((_, reading)) => reading,
            None => self.reader.read(&Zeroizing::new(picture.encode())).await?,
        };
        reading.check()?;
        if self.kept.len() == MAX_KEPT {
            self.kept.pop_front();
        }
        self.kept.push_back((key, reading.clone()));
        Ok(reading)
    }
}
