//! Reads placeholders as models write them back, and escapes text that looks like one.
//!
//! The full form is `[KIND_n.part~spelling]`. In brackets of any sort, letter case is free. Without
//! brackets the kind must be in capitals, so that `address_1` stays an ordinary word. A look-alike
//! is escaped by a `!` before its number, and restoring takes one `!` away. A revealed part may
//! stand before the closing bracket, as in `[DOB_1 age=42]`, and changes nothing about the meaning.

use std::borrow::Cow;
use std::ops::Range;

use url::form_urlencoded::byte_serialize;
use zeroize::Zeroizing;

use crate::kind::{Kind, Part};
use crate::text::{chars_end, chars_start, floor_boundary, run_end, run_start};

/// Also as Markdown, HTML and addresses escape them.
const BRACKETS: [(&str, &str); 13] = [
    ("\\[", "\\]"),
    ("[", "]"),
    ("{{", "}}"),
    ("{", "}"),
    ("<", ">"),
    ("【", "】"),
    ("&lt;", "&gt;"),
    ("&#91;", "&#93;"),
    ("&#x5B;", "&#x5D;"),
    ("%5B", "%5D"),
    ("%5b", "%5d"),
    ("%7B", "%7D"),
    ("%3C", "%3E"),
];

/// Something in a text that has the form of a placeholder.
pub(crate) struct Token<'a> {
    pub range: Range<usize>,
    pub kind: Kind,
    pub number: usize,
    pub part: Option<&'a str>,
    /// Which spelling of the value, from 1.
    pub spelling: usize,
    /// It is a look-alike from a page, not a placeholder.
    pub escaped: bool,
    /// The offset just past the underscore, where a `!` marks a look-alike.
    pub escape_at: usize,
}

impl Token<'_> {
    /// A value, escaped as the token's brackets are, so that it stays text in an address or in HTML.
    pub(crate) fn escape_alike(&self, text: &str, value: &str) -> Zeroizing<String> {
        Zeroizing::new(match text.as_bytes()[self.range.start] {
            b'%' => byte_serialize(value.as_bytes())
                .map(|piece| if piece == "+" { "%20" } else { piece })
                .collect(),
            b'&' => value
                .replace('&', "&amp;")
                .replace('<', "&lt;")
                .replace('>', "&gt;")
                .replace('"', "&quot;"),
            _ => value.into(),
        })
    }

    /// The text that an escaped token stands for.
    pub(crate) fn unescaped(&self, text: &str) -> String {
        [&text[self.range.start..self.escape_at], &text[self.escape_at + 1..self.range.end]]
            .concat()
    }
}

fn is_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// In characters, as for a domain name.
const MAX_REVEALED: usize = 253;

pub(super) fn may_be_revealed(c: char) -> bool {
    c.is_alphanumeric() || c == '.' || c == '-'
}

/// The end of the revealed part at `at`, such as ` age=42`, or `at` if there is none.
fn revealed_end(text: &str, at: usize) -> usize {
    match [" age=", " domain="].iter().find(|lead| text[at..].starts_with(**lead)) {
        Some(lead) => chars_end(text, at + lead.len(), MAX_REVEALED, may_be_revealed),
        None => at,
    }
}

/// The tokens in `text`. `known` says which kinds exist.
pub(crate) fn tokens<'a>(
    text: &'a str,
    known: impl Fn(&Kind) -> bool,
) -> impl Iterator<Item = Token<'a>> {
    let bytes = text.as_bytes();
    let mut done = 0;
    memchr::memchr2_iter(b'_', b'[', bytes).filter_map(move |anchor| {
        let separator = match bytes[anchor] {
            b'_' => anchor,
            _ => Some(run_end(bytes, anchor + 1, Kind::MAX_LEN, is_name))
                .filter(|&s| bytes.get(s) == Some(&b' '))?,
        };
        let token = token_at(text, separator, &known).filter(|token| token.range.start >= done)?;
        done = token.range.end;
        Some(token)
    })
}

fn token_at<'a>(
    text: &'a str,
    separator: usize,
    known: impl Fn(&Kind) -> bool,
) -> Option<Token<'a>> {
    let bytes = text.as_bytes();
    let number_at = |at: usize| {
        let end = run_end(bytes, at, 9, |b| b.is_ascii_digit());
        text[at..end].parse::<usize>().ok().map(|number| (number, end))
    };
    let escape_at = separator + 1;
    let number_start = run_end(bytes, escape_at, usize::MAX, |b| b == b'!');
    let (number, number_end) = number_at(number_start)?;

    // Markdown writes `PERSON\_1`.
    let is_name = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let name_goes_on =
        |at: usize| at > 0 && (is_name(bytes[at - 1]) || bytes[at - 1..=at] == *b"\\_");
    let mut start = separator;
    while separator - start <= 2 * Kind::MAX_LEN && name_goes_on(start) {
        start -= 1;
    }
    if text[..start].ends_with('%') && bytes[start].is_ascii_digit() && start + 2 < separator {
        start += 2;
    }
    let name = text[start..separator].replace('\\', "");
    let kind = Kind::new(&name).ok()?;
    let in_capitals = name == kind.as_str() && bytes[separator] == b'_';

    let suffix = |any_part: bool| {
        let word_end = run_end(bytes, (number_end + 1).min(bytes.len()), 16, is_name);
        let word = text.get(number_end..word_end).and_then(|word| word.strip_prefix('.'));
        let part =
            word.filter(|word| !word.is_empty() && (any_part || Part::parse(word).is_some()));
        let end = if part.is_some() { word_end } else { number_end };
        let spelling = (bytes.get(end) == Some(&b'~')).then(|| number_at(end + 1)).flatten();
        (part, spelling.unwrap_or((1, end)))
    };
    let token = |range, part, spelling| Token {
        range,
        kind: kind.clone(),
        number,
        part,
        spelling,
        escaped: number_start > escape_at,
        escape_at,
    };

    let (part, (spelling, end)) = suffix(true);
    let open = run_start(bytes, start, 1, |b| b == b' ');
    let close = run_end(bytes, revealed_end(text, end), 1, |b| b == b' ');
    let (before, after) = (&text[..open], &text[close..]);
    let pair =
        BRACKETS.iter().find(|(left, right)| before.ends_with(left) && after.starts_with(right));
    if let Some((left, right)) = pair
        && (bytes[separator] == b'_' || (*left == "[" && open == start))
        && (known(&kind) || (in_capitals && *left == "["))
    {
        return Some(token(open - left.len()..close + right.len(), part, spelling));
    }
    let (part, (spelling, end)) = suffix(false);
    let whole = !bytes.get(end).copied().is_some_and(is_name);
    (in_capitals && whole && known(&kind)).then(|| token(start..end, part, spelling))
}

/// `text` with everything that would be read as a placeholder escaped.
pub(crate) fn escape(text: &str, known: impl Fn(&Kind) -> bool) -> Cow<'_, str> {
    let (mut escaped, mut copied) = (String::new(), 0);
    for token in tokens(text, known) {
        escaped.extend([&text[copied..token.escape_at], "!"]);
        copied = token.escape_at;
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(escaped + &text[copied..]) }
}

/// How much of `text` can be restored now, whatever follows it.
///
/// The first `held` bytes were asked about before, and none of them was settled. They are not
/// searched again, so that a long run of letters costs no more than its length.
pub(crate) fn settled_len(text: &str, held: usize) -> usize {
    let is_open = |at: usize| {
        // Some characters are inside a token only within brackets: `[PERSON 1]`, `[DOB_1 age=42]`.
        let inside = |c: char| may_be_revealed(c) || "_\\!~ =".contains(c);
        let start = chars_start(text, at, 2 * MAX_REVEALED, inside);
        let spaces = text[start..at].bytes().filter(|&b| b == b' ').count();
        // The last two characters of `%5B` look like the start of what it opens.
        let starts = [start, floor_boundary(text, at.min(start + 2))];
        let opens = |at: usize| BRACKETS.iter().any(|(open, _)| text[..at].ends_with(open));
        spaces <= 2 && starts.into_iter().any(opens)
    };
    let settles = |&(at, c): &(usize, char)| match c {
        '[' | '{' | '<' | '【' | '}' | '\\' | '!' | '.' | '~' | '_' | '%' | '&' | '#' => false,
        ';' => !BRACKETS.iter().any(|(open, _)| text[..=at].ends_with(open)),
        _ if c.is_ascii_alphanumeric() => false,
        _ if may_be_revealed(c) || c == ' ' || c == '=' => !is_open(at),
        _ => true,
    };
    let new = text[held..].char_indices().map(|(at, c)| (held + at, c));
    new.rev().find(settles).map_or(0, |(at, c)| at + c.len_utf8())
}
