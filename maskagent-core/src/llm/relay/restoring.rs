//! Restores one text of a reply as it streams. In JSON, each value is escaped for the string that it is in.

use serde_json::Value;
use zeroize::Zeroizing;

use super::RelayOptions;
use super::places::{Context, memory_key};
use crate::mask::{Redactor, RestoreStream};

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// Too little has come to tell prose from JSON.
    Opening,
    Prose,
    BetweenStrings,
    InString,
}

pub(super) struct Restorer {
    pub context: Context,
    /// A browser's tool has none, and gets its placeholders.
    stream: Option<RestoreStream>,
    state: State,
    /// All that has come, and how much of it has been read.
    written: String,
    read: usize,
    restored: Zeroizing<String>,
}

/// In bytes.
const MAX_KEY: usize = 60;

/// Whether a text begins as JSON does, and not as `[PERSON_1]` or `{PERSON_1}`.
fn opens_json(text: &str) -> Option<bool> {
    let mut marks = text.chars().filter(|c| !c.is_whitespace());
    match marks.next()? {
        '{' => Some(matches!(marks.next()?, '"' | '}')),
        '[' => Some(matches!(marks.next()?, '"' | '{')),
        // The caller has begun the reply with a brace, and the model goes on with a key.
        '"' => match text.trim_start()[1..].split_once('"') {
            Some((_, rest)) => Some(rest.trim_start().chars().next()? == ':'),
            None => (text.len() > MAX_KEY).then_some(false),
        },
        _ => Some(false),
    }
}

/// The character of the escape at the start of `text` and the escape's length, once all of it is there.
/// An escape that is not valid stands for its backslash.
fn escape_at(text: &str, is_last: bool) -> Option<(String, usize)> {
    const LENGTHS: [usize; 3] = [2, 6, 12];
    let read = |len| Some((serde_json::from_str(&format!("\"{}\"", text.get(..len)?)).ok()?, len));
    let may_go_on = !is_last && (text.len() < 2 || (text.starts_with("\\u") && text.len() < 12));
    LENGTHS.into_iter().find_map(read).or_else(|| (!may_go_on).then(|| ("\\".into(), 1)))
}

fn escaped(text: String) -> String {
    let quoted = Value::from(text).to_string();
    quoted[1..quoted.len() - 1].into()
}

impl Restorer {
    pub(super) fn new(context: Context, options: &RelayOptions) -> Self {
        let stream = options.restoring_for(context.tool.as_deref()).map(RestoreStream::with);
        Self {
            context,
            stream,
            state: State::Opening,
            written: String::new(),
            read: 0,
            restored: Zeroizing::default(),
        }
    }

    pub(super) fn push(&mut self, redactor: &Redactor, chunk: &str) -> String {
        self.written.push_str(chunk);
        self.advance(redactor, false)
    }

    /// Returns what was held back, and has the vault remember the text as the model's own.
    pub(super) fn finish(&mut self, redactor: &mut Redactor) -> String {
        let rest = self.advance(redactor, true);
        let replies = &mut redactor.vault_mut().replies;
        replies.remember(
            &Zeroizing::new(memory_key(self.context.tool.as_deref(), &self.restored)),
            &self.written,
        );
        if self.stream.is_none() {
            replies.browser_call_ids.extend(self.context.call_id.clone());
        }
        rest
    }

    fn advance(&mut self, redactor: &Redactor, is_last: bool) -> String {
        let mut output = String::new();
        while let Some((piece, len)) = self.next_piece(redactor, is_last) {
            output += &piece;
            self.read += len;
        }
        if is_last && let Some(stream) = &mut self.stream {
            let held = stream.finish(redactor);
            output += &if self.state == State::InString { escaped(held) } else { held };
        }
        self.restored.push_str(&output);
        output
    }

    /// The output for the next stretch of what has come, and that stretch's length.
    fn next_piece(&mut self, redactor: &Redactor, is_last: bool) -> Option<(String, usize)> {
        let rest = Some(&self.written[self.read..]).filter(|rest| !rest.is_empty())?;
        let Some(stream) = &mut self.stream else { return Some((rest.into(), rest.len())) };
        Some(match self.state {
            State::Opening => {
                let is_json = opens_json(rest).or(is_last.then_some(false))?;
                self.state = if is_json { State::BetweenStrings } else { State::Prose };
                (String::new(), 0)
            }
            State::Prose => {
                let len = rest.find('\n').map_or(rest.len(), |end| end + 1);
                if self.written[..self.read + len].ends_with("```json\n") {
                    self.state = State::Opening;
                }
                (stream.push(redactor, &rest[..len]), len)
            }
            State::BetweenStrings if rest.trim_start().starts_with('`') => {
                self.state = State::Prose;
                (String::new(), 0)
            }
            State::BetweenStrings => {
                let len = rest.find(['"', '\n']).map_or(rest.len(), |end| end + 1);
                if rest[..len].ends_with('"') {
                    self.state = State::InString;
                }
                // A sentence may follow the JSON. Nothing of the JSON itself is held back, since an
                // SDK takes a tool's arguments for whole when the next call begins.
                let ready = stream.push(redactor, &rest[..len]);
                let is_closed = rest[..len].trim_end().ends_with('}');
                (if is_closed { ready + &stream.finish(redactor) } else { ready }, len)
            }
            State::InString if rest.starts_with('"') => {
                self.state = State::BetweenStrings;
                (escaped(stream.finish(redactor)) + "\"", 1)
            }
            State::InString if rest.starts_with('\\') => {
                let (character, len) = escape_at(rest, is_last)?;
                (escaped(stream.push(redactor, &character)), len)
            }
            State::InString => {
                let len = rest.find(['"', '\\']).unwrap_or(rest.len());
                (escaped(stream.push(redactor, &rest[..len])), len)
            }
        })
    }
}
