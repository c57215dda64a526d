//! Saves a chat with its vault, and goes on with a saved one.

use serde_json::json;
use zeroize::Zeroizing;

use super::Guard;
use crate::error::{Result, error};
use crate::kind::Kind;
use crate::mask::{Entered, Masked, Reopener, Slot};
use crate::record::{Approval, ChatFile, Exchange, SavedChat, Scope};

impl Guard {
    /// Without `secrets`, passwords, codes, keys, cards and unused data are left out.
    pub(crate) fn save(&mut self, secrets: bool) -> SavedChat {
        let Self { redactor, history, sight, texts, policy, tabs, .. } = self;
        let mut file = ChatFile { next_ref: sight.observer.next_ref, ..ChatFile::default() };
        let mut storable = |text: &Masked| {
            let text = redactor.rescan(text);
            if secrets { text } else { redactor.masked_without_secrets(&text) }
        };
        for Exchange { said, reply } in &history.chat {
            file.turns.push((
                file.checksums.store(&storable(said)),
                file.checksums.store(&storable(reply)),
            ));
        }
        for answer in &texts.answers {
            file.answers.push(file.checksums.store_whole(&storable(answer)));
        }
        let all_text: Vec<&str> =
            history.chat.iter().flat_map(|turn| [&*turn.said, &*turn.reply]).collect();
        file.values = redactor.save_values(secrets, &all_text.join("\n"));
        if !secrets {
            return file.finish();
        }
        for (r#ref, entered) in &sight.observer.entries {
            file.entered.push((
                *r#ref,
                file.checksums.store_whole(&entered.written),
                entered.held.to_string(),
            ));
        }
        file.remembered = policy.remembered.clone();
        file.literals =
            redactor.literals().map(|(kind, text)| (kind.to_string(), text.into())).collect();
        file.sent = redactor.authorship.save();
        file.rules = history.rules.clone();
        file.tabs = tabs.save();
        file.task = json!(history.task);
        file.finish()
    }

    /// The chat as it would be saved if the turn that is under way ended now, with `unfinished`.
    pub(crate) fn save_with(&mut self, unfinished: Exchange) -> SavedChat {
        self.history.chat.push(unfinished);
        let saved = self.save(true);
        self.history.chat.pop();
        saved
    }

    /// Takes over all but the values, which must be in the vault before the user's data.
    /// `given_before` are those of them that the user had handed over.
    pub(super) fn resume(&mut self, file: ChatFile, given_before: &[Slot]) -> Result<()> {
        let Self { redactor, history, sight, texts, policy, tabs, .. } = self;
        sight.observer.next_ref = file.next_ref;
        tabs.resume(file.tabs);
        history.task = serde_json::from_value(file.task)
            .map_err(|_| error!(InvalidOption, "the saved chat is damaged: task"))?;
        let for_anything = |(reason, site)| Approval { reason, site, scope: Scope::Anything };
        policy.remembered =
            file.approved.into_iter().map(for_anything).chain(file.remembered).collect();
        for (kind, text) in &file.literals {
            redactor.note_literal(&Kind::new(kind).unwrap_or(Kind::SECRET), text);
        }
        let reopener =
            Reopener::new(file.checksums, redactor, given_before, [&file.rules, &history.rules])?;
        for (said, reply) in &file.turns {
            history.chat.push(Exchange {
                said: reopener.reopen(said, redactor),
                reply: reopener.reopen(reply, redactor),
            });
        }
        texts.answers = file
            .answers
            .into_iter()
            .map(|answer| reopener.reopen_whole(answer, redactor))
            .collect();
        for (r#ref, written, held) in file.entered {
            let written = reopener.reopen_whole(written, redactor);
            let literal = redactor.tokens(&written).all(|token| token.escaped);
            sight
                .observer
                .entries
                .insert(r#ref, Entered { written, held: Zeroizing::new(held), literal });
        }
        for text in file.sent.into_iter().filter(|text| !reopener.has_newly_hidden(&text.written)) {
            redactor.load_sent(text);
        }
        Ok(())
    }
}
