//! What has been done in this turn, as far as it narrows the next choice.

use foldhash::HashSet;

use crate::action::Action;
use crate::agent::decide::wording::words;
use crate::page::View;
use crate::text::among;

const THANKS: &str = "thank thanks success successful successfully sent received submitted saved \
    danke dank erfolgreich gesendet merci succes envoye gracias exito enviado obrigado sucesso";
const TROUBLE: &str = "not error failed sorry unable nicht fehler erreur echec pas erro";

/// How many words of the list the page has.
fn says(view: &View, list: &str) -> usize {
    let all = view.lines().flat_map(|line| words(&line.words));
    all.filter(|word| among(&word.key, list)).count()
}

#[derive(Default)]
pub(in crate::agent) struct SmallMemory {
    /// The controls that were clicked, set or passed over, as targets.
    pub handled: HashSet<String>,
    /// The values that were entered.
    pub entered: HashSet<String>,
    /// The places in the goal, by word, whose control was clicked.
    pub followed: HashSet<usize>,
    /// The place in the goal that the action under way follows.
    pub pending_mention: Option<usize>,
    /// The last field that was set, until something is done to send it.
    pub unsent: Option<String>,
    /// The last action sent an entry, and the page took it: the field is gone.
    pub delivered: bool,
    /// It also said so, in words that were not there before.
    pub acknowledged: bool,
    /// The controls that the last action brought up.
    pub fresh: HashSet<u32>,
}

impl SmallMemory {
    pub(in crate::agent) fn note(
        &mut self,
        before: &View,
        after: &View,
        action: &Action,
        ok: bool,
    ) {
        // Both sets are forgotten, so that a long run stays bounded.
        if self.handled.len() + self.entered.len() > 1000 {
            self.handled.clear();
            self.entered.clear();
        }
        let is_gone = |field: &String| after.controls().all(|control| *control.target() != *field);
        self.delivered = ok && self.unsent.as_ref().is_some_and(is_gone);
        self.acknowledged = self.delivered
            && says(after, THANKS) > says(before, THANKS)
            && says(after, TROUBLE) <= says(before, TROUBLE);
        let pending_mention = self.pending_mention.take();
        self.followed.extend(if ok { pending_mention } else { None });
        match action {
            Action::Fill { fields } => {
                self.handled.extend(fields.iter().map(|field| field.target.clone()));
                self.entered.extend(fields.iter().map(|field| field.value.clone()));
                self.unsent =
                    if ok { fields.last().map(|field| field.target.clone()) } else { None };
            }
            Action::Type { target, value } | Action::Select { target, value } => {
                self.handled.insert(target.clone());
                self.entered.insert(value.clone());
                self.unsent = ok.then(|| target.clone());
            }
            Action::Click { target } => {
                self.handled.insert(target.clone());
                // A suggestion or a checkbox is part of the entry.
                let clicked = before.controls().find(|control| *control.target() == *target);
                let is_entry = clicked.is_some_and(|control| {
                    control.is_toggle()
                        || (control.role != "button" && self.fresh.contains(&control.r#ref))
                });
                if !is_entry {
                    self.unsent = None;
                }
            }
            Action::Press { .. } => self.unsent = None,
            _ => {}
        }
        let old: HashSet<u32> = before.controls().map(|control| control.r#ref).collect();
        let refs = after.controls().map(|control| control.r#ref);
        self.fresh = refs.filter(|r#ref| !old.contains(r#ref)).collect();
    }
}
