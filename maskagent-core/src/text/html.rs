//! The text of an HTML document, for a page that no browser has laid out.

use super::among;

const SILENT: &str = "script style template noscript svg textarea";
pub(crate) const INLINE: &str =
    "a abbr b bdi cite code em font i kbd mark q s small span strong sub sup time u wbr";
const ENTITIES: [(&str, &str); 7] = [
    ("&nbsp;", " "),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&quot;", "\""),
    ("&#39;", "'"),
    ("&#x27;", "'"),
    ("&amp;", "&"),
];

/// Where a tag ends. A `>` inside a quoted value does not end it.
fn tag_end(tag: &str) -> Option<usize> {
    let (mut quote, mut after_equals) = (None, false);
    tag.bytes().position(|byte| {
        match (quote, byte) {
            (None, b'>') => return true,
            (None, b'"' | b'\'') if after_equals => quote = Some(byte),
            _ => _ = quote.take_if(|quote| *quote == byte),
        }
        after_equals = byte == b'=' || (after_equals && byte == b' ');
        false
    })
}

/// A line for each block and a tab between cells. Attributes and comments are left out.
pub(crate) fn html_text(html: &str) -> String {
    let (lower, mut text, mut at) = (html.to_ascii_lowercase(), String::new(), 0);
    while at < html.len() {
        let is_tag = |&(open, _): &(usize, &str)| {
            lower[at + open + 1..]
                .starts_with(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c))
        };
        let open =
            lower[at..].match_indices('<').find(is_tag).map_or(html.len(), |found| at + found.0);
        text.extend(html[at..open].chars().map(|c| if c.is_whitespace() { ' ' } else { c }));
        let tag = &lower[open..];
        let name =
            tag.trim_start_matches(['<', '/']).split(|c: char| !c.is_ascii_alphanumeric()).next();
        let name = name.unwrap_or_default();
        let end = match tag {
            _ if tag.starts_with("<!--") => tag.find("-->").map(|end| end + 2),
            _ if among(name, SILENT) && !tag.starts_with("</") => {
                tag.find(&format!("</{name}")).map(|end| end - 1)
            }
            _ => tag_end(tag),
        };
        at = end.map_or(html.len(), |end| open + end + 1);
        match name {
            "td" | "th" => text.push_str(if tag.starts_with("</") { "\t" } else { "" }),
            _ if name.is_empty() || among(name, INLINE) => {}
            _ => text.push('\n'),
        }
    }
    let tidy = |line: &str| {
        line.trim().split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    };
    let lines: Vec<String> = text.lines().map(tidy).filter(|line| !line.is_empty()).collect();
    ENTITIES.iter().fold(lines.join("\n"), |text, (entity, plain)| text.replace(entity, plain))
}
