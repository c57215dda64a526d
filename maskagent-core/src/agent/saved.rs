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
use crate::mask::{Masked, NewlyHidden, OwnRules, SavedText, SavedValue, Site, Slot};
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
    /// The texts that the model has sent out, whose echoes may still come back.
    #[serde(default)]
    sent: Vec<SavedText>,
    #[serde(default)]
    rules: OwnRules,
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
            sent: if secrets { self.redactor.authorship.save() } else { Vec::new() },
            rules: if secrets { self.own_rules.clone() } else { OwnRules::default() },
        }))
    }

    /// Takes over all but the values, which must be in the vault before the user's data.
    /// `given_before` are those of them that the user had handed over.
    pub(super) fn resume(&mut self, saved: Saved, given_before: &[Slot]) -> Result<()> {
        if saved.next_ref == 0 {
            return Err(error!(InvalidOption, "the saved chat is damaged: next_ref"));
        }
        self.observer.next_ref = saved.next_ref;
        saved.approved.iter().for_each(|(reason, site)| self.policy.remember(*reason, site));
        let redactor = &mut self.redactor;
        let hidden = NewlyHidden::new(redactor, given_before, &self.own_rules, &saved.rules)?;
        self.echoes.answers =
            saved.answers.iter().map(|answer| hidden.mask(answer, redactor)).collect();
        for (kind, text) in &saved.literals {
            self.redactor.note_literal(&Kind::new(kind).unwrap_or(Kind::SECRET), text);
        }
        for (r#ref, written, held) in saved.entered {
            let written = hidden.mask(&written, &mut self.redactor);
            let literal = self.redactor.tokens(&written).all(|token| token.escaped);
            let (written, held) = (Masked::own(written), Zeroizing::new(held));
            self.observer.entries.insert(r#ref, Entered { written, held, literal });
        }
        let mut masked = |pieces| hidden.mask_pieces(pieces, &mut self.redactor);
        let turn = |(said, reply)| Turn { said: masked(said), reply: masked(reply) };
        self.resumed = Chat { turns: saved.turns.into_iter().map(turn).collect() };
        for text in saved.sent.into_iter().filter(|text| !hidden.is_in(&text.written)) {
            self.redactor.load_sent(text);
        }
        Ok(())
    }
}
