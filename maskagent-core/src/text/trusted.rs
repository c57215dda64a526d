//! What may go into a message for a model without passing the redactor: literals and numbers.

use std::fmt::{self, Display, Write};

mod sealed {
    /// No other module can name this trait, so none can make a further type trusted.
    pub trait Sealed {}
}

/// Something that can hold nothing of a page or a user.
pub(crate) trait Trusted: sealed::Sealed + Display + Sync {}

macro_rules! trust {
    ($($type:ty),+) => {$(
        impl sealed::Sealed for $type {}
        impl Trusted for $type {}
    )+};
}

trust!(&'static str, u16, u32, u64, usize, f64, Listed);

/// Literals, written with commas between them.
pub(crate) struct Listed(pub Vec<&'static str>);

impl Display for Listed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join(", "))
    }
}

/// The template with an argument in place of each `{}`.
pub(crate) fn fill(template: &'static str, arguments: &[&dyn Trusted]) -> String {
    let mut text = String::new();
    for (index, piece) in template.split("{}").enumerate() {
        text.push_str(piece);
        if let Some(argument) = arguments.get(index) {
            _ = write!(text, "{argument}");
        }
    }
    text
}

/// Stops the build unless the template has one `{}` for each argument. It also stops at a
/// `{name}`, which `format!` would fill with any variable.
pub(crate) const fn check_template(template: &str, arguments: usize) {
    let bytes = template.as_bytes();
    let (mut holes, mut at) = (0, 1);
    while at < bytes.len() {
        if bytes[at - 1] == b'{' {
            assert!(
                !bytes[at].is_ascii_alphabetic() && bytes[at] != b':',
                "write {{}} and pass the value"
            );
            holes += (bytes[at] == b'}') as usize;
        }
        at += 1;
    }
    assert!(holes == arguments, "the template needs one {{}} for each argument");
}

/// The entry of a space-separated list that equals `word`. That turns a name which came from
/// outside into a literal, if it is a known one.
pub(crate) fn listed(word: &str, list: &'static str) -> Option<&'static str> {
    list.split_ascii_whitespace().find(|entry| *entry == word)
}
