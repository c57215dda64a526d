//! A chat with its vault as JSON, to go on with later.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use zeroize::Zeroizing;

use super::Guard;
use super::chat::{Chat, Turn};
use crate::action::Reason;
use crate::error::{Result, error};
use crate::json::versioned;
use crate::kind::Kind;
use crate::mask::{Masked, SavedValue, Site};
use crate::page::Entered;

const VERSION: u64 = 1;

/// A masked text in pieces, each with whether it came from outside.
type Pieces = Vec<(String, bool)>;

/// A chat with its vault, from [`Agent::save`](crate::Agent::save). It holds real values.
#[derive(Clone, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(transparent)]
#[schemars(inline, with = "serde_json::Map<String, Value>", description = "")]
pub struct SavedChat(Value);

impl std::fmt::Debug for SavedChat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("SavedChat")
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    version: u64,
    pub values: Vec<SavedValue>,
    turns: Vec<(Pieces, Pieces)>,
    approved: Vec<(Reason, Site)>,
    /// For each field that the model filled: its ref, what was written and what it held.
    entered: Vec<(u32, String, String)>,
    next_ref: u32,
    #[serde(default)]
    literals: Vec<(String, String)>,
    #[serde(default)]
    answers: Vec<String>,
}

impl Saved {
    pub(super) fn read(saved: &SavedChat) -> Result<Self> {
        versioned(&saved.0, "saved chat", VERSION)
    }
}

impl Guard {
    pub(super) fn save(&mut self, chat: &Chat, secrets: bool) -> SavedChat {
        let mut pieces = |text: &Masked| -> Pieces {
            let text = self.redactor.rescan(text);
            let own = |(piece, outside): (&str, bool)| match secrets {
                true => (piece.to_owned(), outside),
                false => (self.redactor.without_secrets(piece), outside),
            };
            text.pieces().filter(|piece| !piece.0.is_empty()).map(own).collect()
        };
        let turns = chat.turns.iter().map(|own| (pieces(&own.said), pieces(&own.reply))).collect();
        let whole: Vec<&str> =
            chat.turns.iter().flat_map(|own| [&*own.said, &*own.reply]).collect();
        let literals = self.redactor.literals().filter(|_| secrets);
        let safe =
            |own: &String| if secrets { own.clone() } else { self.redactor.without_secrets(own) };
        let entered = self.observer.entries.iter().filter(|_| secrets);
        SavedChat(json!(Saved {
            version: VERSION,
            values: self.redactor.save(secrets, &whole.join("\n")),
            turns,
            approved: if secrets { self.policy.remembered.clone() } else { Vec::new() },
            entered: entered
                .map(|(r#ref, own)| (*r#ref, own.written.to_string(), own.held.to_string()))
                .collect(),
            next_ref: self.observer.next_ref,
            literals: literals.map(|own| (own.0.to_string(), own.1.into())).collect(),
            answers: self.echoes.answers.iter().map(safe).collect(),
        }))
    }

    /// Takes over all but the values, which must be in the vault before the user's data.
    pub(super) fn resume(&mut self, saved: Saved) -> Result<()> {
        if saved.next_ref == 0 {
            return Err(error!(InvalidOption, "the saved chat is damaged: next_ref"));
        }
        self.observer.next_ref = saved.next_ref;
        saved.approved.iter().for_each(|(reason, site)| self.policy.remember(*reason, site));
        self.echoes.answers = saved.answers;
        for (kind, text) in &saved.literals {
            self.redactor.note_literal(&Kind::new(kind).unwrap_or(Kind::SECRET), text);
        }
        for (r#ref, written, held) in saved.entered {
            let literal = self.redactor.tokens(&written).all(|token| token.escaped);
            let (written, held) = (Masked::own(written), Zeroizing::new(held));
            self.observer.entries.insert(r#ref, Entered { written, held, literal });
        }
        let turn = |(said, reply)| Turn { said: Masked::of(said), reply: Masked::of(reply) };
        self.resumed = Chat { turns: saved.turns.into_iter().map(turn).collect() };
        Ok(())
    }
}
