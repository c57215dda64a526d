//! Reads the value that a label announces. Each kind has a shape.

use std::ops::Range;

use super::label::{Label, Link, follows};
use super::vocabulary::{Meaning, is_phrase_up_to};
use super::words::{is_ordinary, labelled_name};
use super::{Finding, finding};
use crate::kind::{Kind, Part};
use crate::text::date::{date_at, day_and_month_at, expiry_at};
use crate::text::{
    WordList, among, char_at, char_before, chars_end, clipped, floor_boundary, is_unspaced,
    is_word, run_end,
};

/// Words that follow "password:" or "password is" without being one.
const NOT_VALUES: WordList = WordList::new(
    "a an the your my this that it not no none null nil true false undefined \
    required optional missing invalid incorrect wrong correct valid empty hidden too very at in on \
    of to for and or if must should can please enter forgot forgotten reset change changed expired \
    string str text unknown weak strong case being now still already only also used stored sent \
    taken available unavailable bearer basic",
);

/// In bytes, of a password, key or user name.
const MAX_JUDGED: usize = 128;

/// The value at `at`, if it has the shape that `label` calls for.
pub(super) fn value_at(text: &str, at: usize, label: &Label) -> Option<Finding> {
    let Meaning::Personal(kind, part) = &label.phrase.meaning else { return None };
    let digit_first = text.as_bytes().get(at)?.is_ascii_digit();
    let rest = &text[at..];
    let span = |len: usize| at..at + len;
    let explicit =
        label.link == Link::Sign || (label.link > Link::Space && label.stands_alone(text));
    let is_theirs = || follows(text, label.start, "his her their our");
    let range = match (kind.as_str(), part) {
        ("EMAIL" | "PHONE" | "UPI", _) => return None,
        ("PERSON", _) if label.is_weak() && !label.stands_alone(text) && !is_theirs() => {
            return None;
        }
        ("PERSON", _) => span(labelled_name(rest, label)?),
        _ if label.is_weak() && !explicit && kind != &Kind::PIN => return None,
        ("PASSWORD" | "SECRET" | "USERNAME", _) => token(text, at, kind, label)?,
        ("DOB", _) => span(birth_date(rest, label)?),
        ("EXPIRY", _) if digit_first && date_at(rest).is_none() => {
            let (_month, _year, len) = expiry_at(rest)?;
            rest[..len].contains('/').then(|| span(len))?
        }
        ("EXPIRY", _) => return None,
        ("CVC" | "PIN" | "OTP", _) => {
            let (len, size) = identifier(rest)?;
            let least = if kind == &Kind::CVC { 3 } else { 4 };
            (least..=10).contains(&size).then(|| span(len))?
        }
        ("ACCESS_CODE", _) => span(access_code(rest, explicit)?),
        ("ADDRESS", Some(Part::Postcode)) => {
            let (len, size) = identifier(rest)?;
            (3..=10).contains(&size).then(|| span(len))?
        }
        ("ADDRESS", _) if explicit && (!label.is_weak() || label.stands_alone(text)) => {
            span(address_line(rest, label)?)
        }
        ("ADDRESS", _) => return None,
        ("MEMBER_ID" | "PATIENT_ID", _) if explicit && identifier(rest).is_none() => {
            let number = number_in_cell(rest)?;
            at + number.start..at + number.end
        }
        _ => {
            // A Chinese or Japanese plate starts with its place of issue.
            let lead = if kind == &Kind::PLATE { chars_end(rest, 0, 4, is_unspaced) } else { 0 };
            let (len, size) = identifier(&rest[lead..])?;
            let least = match (kind.as_str(), label.link) {
                ("CARD", _) => 12,
                (_, Link::Sign) if !label.is_weak() => 4,
                _ => 5,
            };
            let is_date = date_at(rest).is_some_and(|(_, date_len)| date_len == len) && len > size;
            (size >= least && !is_date).then(|| span(lead + len))?
        }
    };
    // "Security code" also names the longer codes that arrive by text message.
    let kind = if kind == &Kind::CVC && range.len() > 4 { Kind::OTP } else { kind.clone() };
    Some(finding(kind, range, 0.85, "label"))
}

/// The rest of the line, if it reads like an address in any country's form.
fn address_line(rest: &str, label: &Label) -> Option<usize> {
    let end = rest.char_indices().take(160).find(|&(_, c)| "\r\n\t\"|;。\u{FFFC}".contains(c));
    let mut line = end.map_or(clipped(rest, 160), |(at, _)| &rest[..at]);
    // It ends with its sentence, or before the next label. The dot of a short word, as in "St.", ends nothing.
    let mut sentences = line.match_indices(". ").map(|(at, _)| &line[..at]);
    let ends_in_long_word = |head: &&str| head.rsplit(' ').next().is_some_and(|w| w.len() > 4);
    line = sentences.find(ends_in_long_word).unwrap_or(line);
    if let Some((head, _)) = line.split_once(':') {
        (line, _) = head.rsplit_once([' ', ','])?;
    }
    let line = line.trim_end_matches([' ', ',', '.']);
    let has_number = line.contains(char::is_numeric) || (line.contains(", ") && !label.below);
    let is_lower = |word: &&str| word.starts_with(char::is_lowercase) && !word.ends_with('.');
    let lower = line.split(' ').filter(is_lower).count();
    let is_prose =
        lower * 2 > line.split(' ').count() && (label.below || !line.starts_with(char::is_numeric));
    let has_words =
        line.contains(is_unspaced) || (line.contains(' ') && line.contains(char::is_alphabetic));
    (has_number && has_words && !is_prose && !line.contains(['@', '='])).then_some(line.len())
}

/// A code may be all capitals, if the label leaves no doubt.
fn access_code(rest: &str, is_announced: bool) -> Option<usize> {
    let word = run_end(rest.as_bytes(), 0, 40, |b| b.is_ascii_uppercase() || b == b'-');
    let is_all_capitals = is_announced && word >= 6 && !rest[word..].starts_with(is_word);
    identifier(rest)
        .filter(|&(_, size)| size >= 4)
        .map(|(len, _)| len)
        .or(is_all_capitals.then_some(word))
}

/// The long number that follows an insurer's name in a cell, as in "Acme Health (AH-4419823)".
fn number_in_cell(rest: &str) -> Option<Range<usize>> {
    let cell = clipped(rest, 80).split(['\n', '\t', '|']).next()?;
    let starts = [0].into_iter().chain(cell.match_indices([' ', '(']).map(|(at, _)| at + 1));
    starts.filter(|&at| date_at(&cell[at..]).is_none()).find_map(|at| {
        let len = run_end(cell.as_bytes(), at, 40, |b| b.is_ascii_alphanumeric() || b == b'-') - at;
        let mut runs = cell[at..at + len].split(|c: char| !c.is_ascii_digit());
        runs.any(|digits| digits.len() >= 6).then_some(at..at + len)
    })
}

/// A line with a birth date is a person's record, and a long number further along it is theirs too.
pub(super) fn record_numbers(text: &str, found: &[Finding]) -> Vec<Finding> {
    let in_its_line = |birth: &Finding| {
        let line = clipped(&text[birth.end..], 160).split('\n').next()?;
        line.split(['\t', '|', ',', ';']).find_map(|cell| {
            let (at, number) = (cell.as_ptr().addr() - text.as_ptr().addr(), number_in_cell(cell)?);
            let has_letters = cell[number.clone()].starts_with(char::is_uppercase);
            has_letters.then(|| {
                finding(Kind::MEMBER_ID, at + number.start..at + number.end, 0.6, "record")
            })
        })
    };
    found.iter().filter(|found| found.kind == Kind::DOB).filter_map(in_its_line).collect()
}

/// Whether a word has the mix of letters with digits or signs that people make passwords of.
pub(super) fn is_password_like(word: &str) -> bool {
    let inner = word.trim_matches(['"', '\'', '(', ')', '!', '?', ':', '*']);
    let has_sign = inner.contains(|c: char| c.is_ascii_digit() || "!#$%&*+^~".contains(c));
    inner.len() >= 6
        && has_sign
        && inner.contains(char::is_lowercase)
        && !inner.contains(['@', '[', '=', '<'])
        && !among(inner, "oauth2 office365 microsoft365 base64 sha256")
}

/// Whether a value is code that fetches a secret, such as `$TOKEN` or `os.environ["KEY"]`.
pub(super) fn names_a_secret(value: &str) -> bool {
    const HOLDERS: &str =
        "os process env secrets self this config settings request req args params var ENV System";
    let is_name = |name: &str| {
        !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphabetic() || b"_.".contains(&b))
    };
    let variable = value.trim_matches(['$', '%', '{', '}']);
    let is_variable = value.starts_with(['$', '%'])
        && is_name(variable)
        && !variable.contains(char::is_lowercase);
    let path = value.split(['(', '[']).next().unwrap_or_default();
    let is_call =
        ["(\"", "('", "[\"", "['", "()"].iter().any(|open| value[path.len()..].starts_with(open));
    let is_member = path
        .split_once('.')
        .is_some_and(|(holder, _)| HOLDERS.split(' ').any(|known| known == holder));
    is_variable || value.starts_with("$(") || (is_name(path) && (is_call || is_member))
}

fn birth_date(rest: &str, label: &Label) -> Option<usize> {
    let year = || {
        let digits = run_end(rest.as_bytes(), 0, 5, |b| b.is_ascii_digit());
        (label.link > Link::Space && digits == 4 && rest.starts_with(['1', '2'])).then_some(4)
    };
    date_at(rest).map(|(_, len)| len).or_else(|| day_and_month_at(rest)).or_else(year)
}

/// Groups of digits and capitals, such as `AB 12-345`: the length, and how many of them there are.
fn identifier(rest: &str) -> Option<(usize, usize)> {
    let bytes = rest.as_bytes();
    let (mut at, mut end, mut size, mut has_digit) = (0, 0, 0, false);
    while size < 40 {
        let group = &bytes[at..run_end(bytes, at, 64, |b| b.is_ascii_alphanumeric())];
        let digits = group.iter().any(u8::is_ascii_digit);
        let most = if at > 0 && bytes[at - 1] == b' ' { 3 } else { 8 };
        let capitals =
            (1..=most).contains(&group.len()) && group.iter().all(u8::is_ascii_uppercase);
        let next = at + group.len();
        // A lone "I" or "A" before a word starts a sentence.
        let is_prose = group.len() == 1
            && bytes.get(next) == Some(&b' ')
            && bytes.get(next + 1).is_some_and(u8::is_ascii_lowercase);
        if !digits && (!capitals || (is_prose && b"IA".contains(&group[0]))) {
            break;
        }
        (end, size, has_digit) = (next, size + group.len(), has_digit | digits);
        if !matches!(bytes.get(end), Some(b' ' | b'-' | b'.' | b'/')) {
            break;
        }
        at = end + 1;
    }
    let is_amount = matches!(bytes[end..], [b',', b'0'..=b'9', ..] | [b'%', ..]);
    (has_digit && !is_amount).then_some((end, size))
}

/// A password, key or user name: whatever is in quotes, or else everything up to a space.
fn token(text: &str, at: usize, kind: &Kind, label: &Label) -> Option<Range<usize>> {
    let line_end = |limit| run_end(text.as_bytes(), at, limit, |b| !b"\r\n\t".contains(&b));
    let quote = char_before(text, at).and_then(closing_quote);
    let quoted = match quote {
        // JSON inside a JSON string.
        Some('"') if text[..at].ends_with("\\\"") => {
            text[at..floor_boundary(text, at + 8192)].find("\\\"")
        }
        _ => quote.and_then(|quote| quoted_len(&text[at..], quote)),
    };
    // A password may itself begin with a byte that was taken for part of the gap.
    let lead = [" #", " >", " \\", " |"].iter().any(|lead| text[..at].ends_with(lead));
    let start = at - usize::from(lead && label.link == Link::Sign && kind == &Kind::PASSWORD);
    // Only the start of a long value is judged. Otherwise a text that has a label every few bytes
    // and no space would be read to its end from each of them.
    let judged = clipped(text, at + MAX_JUDGED);
    let range = quoted.map_or_else(|| start..at + bare_len(judged, at, label), |len| at..at + len);
    let value = &text[range.clone()];
    if value.starts_with('<') && text[..at].ends_with('>') {
        return None;
    }
    let is_template = value.starts_with("${") || value.starts_with("{{") || is_bracketed(value);
    let is_blanked = value.chars().all(|c| "*•●.-_xX…".contains(c));
    // SQL declares a column as `password varchar(255)`.
    let is_type = value
        .split_once('(')
        .is_some_and(|(name, _)| among(name, "char varchar nvarchar varchar2 varbinary binary"));
    if is_blanked
        || is_template
        || is_type
        || names_a_secret(value)
        || value.contains("***REDACTED")
    {
        return None;
    }
    let wordlike = is_wordlike(value);
    let is_label = || is_phrase_up_to(value, value.trim_end_matches([':', '?']).len());
    let lower = !value.starts_with(char::is_uppercase);
    let fills_cell = range.end == line_end(range.len() + 2);
    // A passphrase: a few plain words that fill the label's line.
    let line = text.get(at..line_end(80)).unwrap_or_default().trim_end();
    let is_phrase = kind == &Kind::PASSWORD
        && wordlike
        && (label.link, label.below) == (Link::Sign, false)
        && label.stands_alone(text)
        && line.len() < 80
        && line.split(' ').all(|word| word.chars().all(char::is_alphanumeric))
        && line.split(' ').filter(|word| NOT_VALUES.has(word)).count() * 3
            < line.split(' ').count();
    let accepted = match (kind.as_str(), label.link) {
        ("SECRET", link) if label.is_weak() || link < Link::Sign => {
            value.len() >= 8 && !wordlike && value.bytes().any(|b| b.is_ascii_digit())
        }
        _ if label.is_weak() && !label.stands_alone(text) && !text[..at].ends_with('=') => false,
        _ if quoted.is_some() => !label.below || fills_cell,
        _ if is_phrase && line.len() > value.len() => return Some(at..at + line.len()),
        _ if wordlike && NOT_VALUES.has(value) => false,
        _ if label.below || label.link == Link::Cell => {
            let is_rare_word = || !label.below && !is_ordinary(value);
            let may_be_value = || !wordlike || (lower && value.is_ascii()) || is_rare_word();
            fills_cell && may_be_value() && !is_label() && value.len() > 2
        }
        // "User:" also names who speaks in a chat.
        ("USERNAME", Link::Sign) if label.is_weak() && !fills_cell && is_ordinary(value) => false,
        (_, Link::Sign) => !label.is_weak() || !wordlike || (lower && value.is_ascii()),
        (_, Link::Copula) => {
            !wordlike || follows(text, label.start, "my his her our their mein mon mi minha")
        }
        _ => {
            (!wordlike
                && value.len() > 5
                && !value.starts_with('(')
                && !value.contains(['=', '/'])
                && value.contains(|c: char| !c.is_alphabetic()))
                || (wordlike && follows(text, label.start, "with using") && lower)
        }
    };
    accepted.then(|| if quoted.is_some() { range } else { start..at + bare_len(text, at, label) })
}

/// Letters that read as a word, with at most a capital in front and hyphens inside.
fn is_wordlike(value: &str) -> bool {
    let letters = value.trim_end_matches(['?', '!', ':']);
    letters
        .chars()
        .all(|c| c.is_alphabetic() || (is_word(c) && !c.is_ascii()) || "-'’/".contains(c))
        && !letters.chars().skip(1).any(char::is_uppercase)
}

/// `[PASSWORD]` or `<your key>`: a stand-in, not a value.
fn is_bracketed(value: &str) -> bool {
    let inner = |open, close| value.strip_prefix(open)?.strip_suffix(close);
    inner('[', ']').is_some_and(|name| Kind::new(name).is_ok() && name == name.to_uppercase())
        || inner('<', '>')
            .is_some_and(|name| name.chars().all(|c| c.is_alphabetic() || "-_ ".contains(c)))
}

fn closing_quote(open: char) -> Option<char> {
    [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('「', '」'), ('«', '»')]
        .iter()
        .find_map(|&(left, right)| (left == open).then_some(right))
}

fn quoted_len(rest: &str, quote: char) -> Option<usize> {
    let mut escaped = false;
    for (len, c) in rest.char_indices().take(8192).take_while(|&(_, c)| c != '\n') {
        if c == quote && !escaped {
            return Some(len);
        }
        escaped = c == '\\' && !escaped;
    }
    None
}

fn starts_parameter(rest: &str) -> bool {
    let name = run_end(rest.as_bytes(), 0, 32, |b| b.is_ascii_lowercase() || b == b'_');
    name > 0 && rest[name..].starts_with('=')
}

/// The code from `start` to `end` in "482913 is your verification code".
pub(super) fn code_before_label(text: &str, start: usize, end: usize) -> Option<Finding> {
    let rest = text[end..].strip_prefix(" is your ")?;
    let mut words = clipped(rest, 60).split(|c: char| !c.is_alphanumeric()).take(5);
    let is_code_word = |word| among(word, "code otp pin passcode password");
    ((4..=8).contains(&(end - start)) && words.any(is_code_word))
        .then(|| finding(Kind::OTP, start..end, 0.85, "label"))
}

/// The length of a value without quotes, which ends at a space or at the syntax around it.
fn bare_len(text: &str, at: usize, label: &Label) -> usize {
    let in_query = text[..at].ends_with('=')
        && text[..label.start]
            .trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_')
            .ends_with(['?', '&', '#', ';']);
    let unspaced = char_at(text, at).is_some_and(is_unspaced);
    let stops = |(i, c): &(usize, char)| {
        c.is_whitespace()
            || "、。」”\u{FFFC}".contains(*c)
            || (is_unspaced(*c) && !unspaced)
            || (in_query && "&;#\"'".contains(*c))
            || (*c == '&' && text[..at].ends_with('=') && starts_parameter(&text[at + i + 1..]))
            || (*c == '<' && text[at + i..].starts_with("</"))
    };
    let rest = &text[at..];
    let mut value = &rest[..rest.char_indices().find(stops).map_or(rest.len(), |(len, _)| len)];
    // Punctuation that belongs to the sentence. After a colon, a final full stop may be the value's.
    let ends_line = rest[value.len()..].chars().next().is_none_or(|c| c != ' ');
    if !(label.link == Link::Sign && ends_line) || value.ends_with([',', ';']) {
        value = value.strip_suffix([',', ';', '.']).unwrap_or(value);
    }
    if value.ends_with(')')
        && !value.contains('(')
        && text[floor_boundary(text, label.start.saturating_sub(60))..at].contains('(')
    {
        value = &value[..value.len() - 1];
    }
    value.len()
}
