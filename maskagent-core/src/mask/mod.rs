//! Values to placeholders and back.

mod address_parts;
mod authorship;
mod data;
mod echoes;
mod masked;
mod newly_hidden;
mod paint;
pub(crate) mod parts;
pub(crate) mod placeholder;
mod redactor;
mod saved;
mod sending;
mod site;
mod stream;
mod suffix;
mod vault;
mod writings;

pub(crate) use authorship::SavedText;
pub use data::Data;
pub use masked::Masked;
pub(crate) use newly_hidden::{NewlyHidden, OwnRules};
pub use paint::Screenshot;
pub(crate) use paint::{Area, Canvas};
pub use redactor::Redactor;
pub(crate) use redactor::Span;
pub use saved::Hidden;
pub(crate) use saved::SavedValue;
pub(crate) use sending::{Way, gaps};
pub(crate) use site::Site;
pub use stream::{RedactStream, RestoreStream};
pub use vault::Vault;
pub(crate) use vault::{Entry, Origin, SEALED, Slot};
