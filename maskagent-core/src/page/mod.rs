//! A page, from the script's snapshots to the masked view.

mod fields;
mod lines;
mod masking;
mod read;
mod render;
pub(crate) mod script;
mod snapshot;
mod view;

pub(crate) use fields::{Entered, Entries, mask_options};
pub(crate) use lines::{Control, quoted};
pub(crate) use read::{Frame, read_page};
pub(crate) use snapshot::{Choice, Field, Node, Place};
pub use view::View;
