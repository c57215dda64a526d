//! JSON, with each key as the context of its value.

use std::ops::Range;

use foldhash::HashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

use super::flat::Flat;
use super::pass::{Edit, Pass, Style};
use crate::detect::{Cell, Key, is_picture, series_within};
use crate::error::{Result, quoting};
use crate::kind::Kind;
use crate::mask::{Redactor, Span, gaps};
use crate::text::{among, clipped, run_end};

/// The keys that name the `value` beside them, as in `{"name": "password", "value": …}`.
const NAMING: &str = "name key label field";

/// In characters.
const MAX_KEY: usize = 80;

/// A string without its quotes, or a number.
struct Leaf {
    range: Range<usize>,
    is_number: bool,
    /// The leaf that is its key, or for a key itself `None`. In an array, it is the array's key.
    key: Option<usize>,
    is_key: bool,
    /// The nearest object around it, by index.
    object: usize,
}

/// A JSON text's strings and numbers in order, and for each object the leaf that is its key.
pub(super) struct Tree<'a> {
    source: &'a str,
    leaves: Vec<Leaf>,
    objects: Vec<Option<usize>>,
}

pub(super) fn checked(text: &str) -> Result<&str> {
    let mut values =
        Deserializer::from_str(text.trim_start_matches('\u{FEFF}')).into_iter::<IgnoredAny>();
    match values.find_map(std::result::Result::err) {
        // With nothing to fit the values to, serde can only complain of syntax, and quotes nothing.
        Some(cause) => Err(quoting!(InvalidOption, "the text is not valid JSON: {cause}")),
        None => Ok(text),
    }
}

/// The stretches of JSON Lines that are not valid, as a line is that was cut short. A text that is
/// neither JSON nor mostly JSON Lines is an error.
pub(super) fn bad_lines(text: &str) -> Result<Vec<Range<usize>>> {
    let Err(error) = checked(text) else { return Ok(Vec::new()) };
    let bad = lines_that_are_no_json(text);
    let records = text.split_inclusive('\n').filter(|line| starts_with_record(line)).count();
    if records >= bad.len() { Ok(bad) } else { Err(error) }
}

pub(super) fn lines_that_are_no_json(text: &str) -> Vec<Range<usize>> {
    let (mut bad, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        if checked(line).is_err() {
            bad.push(start..start + line.len());
        }
        start += line.len();
    }
    bad
}

/// Whether a text begins with a record, and at least four in five of its first lines are records.
pub(super) fn has_records(text: &str) -> bool {
    const SAMPLE_LINES: usize = 200;
    let lines = || text.lines().filter(|line| !line.trim().is_empty()).take(SAMPLE_LINES);
    starts_with_record(text.trim_start())
        && lines().filter(|line| starts_with_record(line)).count() * 5 >= lines().count() * 4
}

/// Whether a text is one object or array, or the start of one that takes more than its first line.
pub(super) fn is_document(text: &str, is_complete: bool) -> bool {
    let json = text.trim_start_matches('\u{FEFF}').trim_start();
    json.starts_with(['{', '['])
        && match serde_json::from_str::<IgnoredAny>(json) {
            Ok(_) => is_complete || !starts_with_record(json),
            Err(cause) => !is_complete && cause.is_eof(),
        }
}

/// Whether the first line is a whole object or array.
pub(super) fn starts_with_record(text: &str) -> bool {
    let line = text.lines().next().unwrap_or_default();
    line.trim_start_matches('\u{FEFF}').starts_with(['{', '[']) && checked(line).is_ok()
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
fn unescape(text: &str) -> (String, usize) {
    let read = |length| {
        Some((serde_json::from_str(&format!("\"{}\"", text.get(..length)?)).ok()?, length))
    };
    [2, 6, 12].into_iter().find_map(read).unwrap_or(("\u{FFFD}".into(), 6))
}

impl<'a> Tree<'a> {
    /// `range` of the source must be valid JSON.
    pub(super) fn read(source: &'a str, range: Range<usize>) -> Self {
        let (bytes, mut at) = (&source.as_bytes()[..range.end], range.start);
        let mut tree = Self { source, leaves: Vec::new(), objects: vec![None] };
        // The current object and key, and those to go back to.
        let (mut object, mut key, mut outer) = (0, None, Vec::new());
        while let Some(&byte) = bytes.get(at) {
            let start = at;
            at += 1;
            let (range, is_number) = match byte {
                b'"' => {
                    while bytes[at] != b'"' {
                        at += if bytes[at] == b'\\' { 2 } else { 1 };
                    }
                    at += 1;
                    (start + 1..at - 1, false)
                }
                b'-' | b'0'..=b'9' => {
                    at = run_end(bytes, at, usize::MAX, |b| b"0123456789+-.eE".contains(&b));
                    (start..at, true)
                }
                b'{' => {
                    outer.push((object, key));
                    object = tree.objects.len();
                    tree.objects.push(key);
                    continue;
                }
                b'}' => {
                    (object, key) = outer.pop().expect("valid JSON closes only what it has opened");
                    continue;
                }
                _ => continue,
            };
            let is_key = bytes[at..].trim_ascii_start().starts_with(b":");
            if is_key {
                key = Some(tree.leaves.len());
            }
            let key = if is_key { None } else { key };
            tree.leaves.push(Leaf { range, is_number, key, is_key, object });
        }
        tree
    }

    fn write(&self, leaf: &Leaf, flat: &mut Flat) {
        let (source, Range { start: mut at, end }) = (self.source, leaf.range.clone());
        while at < end {
            let plain = source[at..end].find('\\').map_or(end, |length| at + length);
            flat.push(&source[at..plain], source, at..plain);
            at = plain;
            if at < end {
                let (text, length) = unescape(&source[at..end]);
                flat.push(&text, source, at..at + length);
                at += length;
            }
        }
    }

    /// Each string that is a value: where it stands, and its text without the escapes.
    pub(super) fn strings(&self) -> impl Iterator<Item = (Range<usize>, Flat)> {
        self.leaves.iter().filter(|leaf| !leaf.is_number && !leaf.is_key).map(|leaf| {
            let mut flat = Flat::default();
            self.write(leaf, &mut flat);
            (leaf.range.clone(), flat)
        })
    }

    fn text(&self, leaf: &Leaf) -> String {
        let mut flat = Flat::default();
        self.write(leaf, &mut flat);
        flat.text
    }

    /// For each leaf that is a key: the label of its values, and what they are if that is certain.
    fn meanings(&self) -> HashMap<usize, (String, Option<Key>)> {
        let is_naming = |leaf: &Leaf| {
            let key = leaf.key.map(|key| &self.source[self.leaves[key].range.clone()]);
            !leaf.is_number && key.is_some_and(|key| among(key, NAMING))
        };
        // Each is read once, and cut short, since one key can stand over any number of values.
        let short = |leaf: &Leaf| self.text(leaf).chars().take(MAX_KEY).collect();
        let text_of =
            |leaf: &Leaf| if leaf.is_key || is_naming(leaf) { short(leaf) } else { String::new() };
        let texts: Vec<String> = self.leaves.iter().map(text_of).collect();
        let mut names = HashMap::default();
        for (leaf, text) in self.leaves.iter().zip(&texts).filter(|(leaf, _)| is_naming(leaf)) {
            names.entry(leaf.object).or_insert(text);
        }
        let parents: Vec<&str> =
            self.objects.iter().map(|key| key.map_or("", |key| &texts[key])).collect();
        let mut kinds: Vec<Vec<Kind>> =
            parents.iter().map(|key| Vec::from_iter(Key::subject(key))).collect();
        let mut meanings = HashMap::default();
        for (index, leaf) in self.leaves.iter().enumerate().filter(|(_, leaf)| leaf.is_key) {
            let written = &texts[index];
            let (label, key) = match names.get(&leaf.object) {
                Some(naming) if among(written, "value") => Key::read("", naming),
                _ => Key::read(parents[leaf.object], written),
            };
            let known = &mut kinds[leaf.object];
            let sure = key.as_ref().filter(|key| key.is_sure() && !known.contains(&key.kind));
            known.extend(sure.map(|key| key.kind.clone()));
            meanings.insert(index, (label, key));
        }
        for (index, (_, key)) in &mut meanings {
            key.take_if(|key| !key.holds_among(&kinds[self.leaves[*index].object]));
        }
        meanings
    }

    pub(super) fn flatten(&self, pass: &mut Pass, flat: &mut Flat) {
        let meanings = self.meanings();
        for leaf in &self.leaves {
            // A picture that may stay must not be damaged by what the rules make of its letters.
            if is_picture(&self.source[leaf.range.clone()]) {
                pass.hide_picture(leaf.range.clone(), &self.text(leaf));
                continue;
            }
            let meaning = leaf.key.map(|key| &meanings[&key]);
            if let Some((label, Some(key))) = meaning
                // A number under a plural, such as `max_tokens`, is a count and not a secret.
                && !(leaf.is_number && key.kind == Kind::SECRET && label.ends_with(['s', 'S']))
                && pass.hide_as(key, &self.text(leaf), leaf.range.clone())
            {
                continue;
            }
            if let Some((label, _)) = meaning {
                flat.say(label);
                flat.say(": ");
            }
            let start = flat.text.len();
            self.write(leaf, flat);
            if let Some(key) = leaf.key {
                let name =
                    |key: usize| clipped(&self.source[self.leaves[key].range.clone()], MAX_KEY);
                let parent = self.objects[leaf.object].map_or("", name);
                let series = series_within(series_within(0, parent), name(key));
                // The `name` of a `product` is no person's.
                let names = if among(name(key), "name") {
                    format!("{parent}_name")
                } else {
                    name(key).into()
                };
                let names = flat.evidence.index_of(&names);
                flat.note_cell(start, Cell { series, names, ..Cell::default() });
            }
            // A key such as "Bill" or "Price" is no name.
            if leaf.is_key
                && flat.text[start..].bytes().all(|b| b.is_ascii_alphabetic() || b == b'_')
            {
                flat.technical.push(start..flat.text.len());
            }
            flat.divide();
        }
    }

    /// The further edits that keep the JSON valid and whole, once the pass has scanned it.
    pub(super) fn mends(&self, pass: &Pass) -> Vec<Edit> {
        let (mut mends, mut changed_keys) = (Vec::new(), HashMap::<usize, usize>::default());
        for Leaf { range, is_number, is_key, object, .. } in &self.leaves {
            let next = pass.edits.partition_point(|(edited, _)| edited.end <= range.start);
            if pass.edits.get(next).is_none_or(|(edited, _)| edited.start >= range.end) {
                continue;
            } else if *is_number {
                mends.extend([range.start, range.end].map(|at| (at..at, "\"".into())));
            } else if *is_key && pass.style == Style::Labels {
                let count = changed_keys.entry(*object).or_default();
                *count += 1;
                mends.extend((*count > 1).then(|| (range.end..range.end, format!(" #{count}"))));
            }
        }
        mends
    }
}

/// Adds the JSON in a `<script>` to a page's text, if it is valid.
pub(super) fn embed<'a>(
    pass: &mut Pass,
    flat: &mut Flat,
    source: &'a str,
    range: Range<usize>,
) -> Option<Tree<'a>> {
    checked(&source[range.clone()]).ok()?;
    let tree = Tree::read(source, range);
    tree.flatten(pass, flat);
    Some(tree)
}

/// The `bad_lines` are masked as plain text.
pub(super) fn on_text(pass: Pass, text: &str, bad_lines: Vec<Range<usize>>) -> String {
    on_text_after("", pass, text, bad_lines)
}

/// The same after plain text that was written out already, whose labels and headings still count.
pub(super) fn on_text_after(
    earlier: &str,
    mut pass: Pass,
    text: &str,
    bad_lines: Vec<Range<usize>>,
) -> String {
    let (mut trees, mut flat, mut start) = (Vec::new(), Flat::default(), 0);
    flat.say(earlier);
    for bad in bad_lines.into_iter().chain(std::iter::once(text.len()..text.len())) {
        let tree = Tree::read(text, start..bad.start);
        // Lines of text that follow each other stay together, as those of a private key must.
        if !tree.leaves.is_empty() {
            flat.divide();
        }
        tree.flatten(&mut pass, &mut flat);
        trees.push(tree);
        start = bad.end;
        flat.push(&text[bad.clone()], text, bad);
    }
    flat.divide();
    let spans = pass.scan(text, &[&flat]).remove(0);
    if pass.style == Style::Placeholders {
        escape_look_alikes(&mut pass, &flat, &spans);
    }
    let mends: Vec<Edit> = trees.iter().flat_map(|tree| tree.mends(&pass)).collect();
    pass.edits.extend(mends);
    let mut masked = String::with_capacity(text.len());
    pass.apply(text.len(), |_, kept, edit| masked.extend([&text[kept], edit]));
    masked
}

/// Each stretch between two values is read by itself, as it will be once they are placeholders: in
/// `EMAIL_1Ann`, the look-alike ends where the name begins.
fn escape_look_alikes(pass: &mut Pass, flat: &Flat, spans: &[Span]) {
    for gap in gaps(spans, flat.text.len()) {
        for token in pass.redactor.tokens(&flat.text[gap.clone()]) {
            let mark = gap.start + token.escape_at;
            let place = flat.sources(mark..mark + 1).next();
            pass.edits.extend(place.map(|place| (place.start..place.start, "!".into())));
        }
    }
    pass.sort_edits();
}

pub(super) fn on_value(pass: Pass, value: &Value) -> Value {
    let text = on_text(pass, &value.to_string(), Vec::new());
    let mut deserializer = Deserializer::from_str(&text);
    // It is no deeper than the value that it came from.
    deserializer.disable_recursion_limit();
    Value::deserialize(&mut deserializer).expect("masking keeps JSON valid")
}

/// `text` must be valid.
pub(super) fn restore(redactor: &Redactor, text: &str, keeps_layout: bool) -> String {
    let is_kept = |c: &char| keeps_layout || !(c.is_whitespace() || *c == '\u{FEFF}');
    let tree = Tree::read(text, 0..text.len());
    let (mut restored, mut copied) = (String::with_capacity(text.len()), 0);
    for leaf in tree.leaves.iter().filter(|leaf| !leaf.is_number) {
        let (masked, quoted) = (tree.text(leaf), leaf.range.start - 1..leaf.range.end + 1);
        restored.extend(text[copied..quoted.start].chars().filter(is_kept));
        copied = quoted.end;
        match redactor.restore(&masked) {
            real if real == masked => restored.push_str(&text[quoted]),
            real => restored.push_str(&Value::from(real).to_string()),
        }
    }
    restored.extend(text[copied..].chars().filter(is_kept));
    restored
}

/// Restores a text that may have `bad_lines`, and keeps its layout.
pub(super) fn restore_lines(
    redactor: &Redactor,
    text: &str,
    bad_lines: Vec<Range<usize>>,
) -> String {
    let (mut restored, mut start) = (String::with_capacity(text.len()), 0);
    for bad in bad_lines {
        restored += &restore(redactor, &text[start..bad.start], true);
        start = bad.end;
        restored += &redactor.restore(&text[bad]);
    }
    restored + &restore(redactor, &text[start..], true)
}
