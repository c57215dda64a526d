//! A page, from the script's snapshots to the masked view.

mod article;
mod capture;
mod controls;
mod full_page;
mod lines;
mod markdown;
mod masking;
mod measuring;
mod observe;
mod outline;
mod pictures;
mod read;
mod render;
pub(crate) mod script;
mod shortening;
mod shot;
mod snapshot;
mod view;
mod widgets;

pub(crate) use article::{ARTICLE_ATTRIBUTES, article};
pub use capture::Capture;
pub(crate) use lines::{Control, Line, TOGGLES, defused, quoted};
pub(crate) use observe::Observer;
pub(crate) use outline::{HTML_ATTRIBUTES, Outline};
pub(crate) use read::Frame;
pub(crate) use shortening::{SentViews, shortened};
pub(crate) use snapshot::{Node, Place};
pub use view::View;
