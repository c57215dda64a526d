//! A page, from the script's snapshots to the masked view.

mod capture;
mod fields;
mod lines;
mod masking;
mod observe;
mod read;
mod render;
pub(crate) mod script;
mod snapshot;
mod view;

pub use capture::Capture;
pub(crate) use fields::{Entered, mask_options};
pub(crate) use lines::{Control, quoted};
pub(crate) use observe::Observer;
pub(crate) use read::Frame;
pub(crate) use snapshot::{Choice, Field, Node, Place};
pub use view::View;
