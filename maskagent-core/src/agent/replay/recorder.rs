//! Notes a run's actions, with keys in place of its values.

use serde_json::{Value, json};

use super::locator::Locator;
use super::{Recording, VERSION, has_invalid, is_replayed, is_web, walk};
use crate::action::Action;
use crate::agent::Guard;
use crate::agent::act::ref_number;
use crate::kind::Kind;
use crate::mask::{Masked, Origin, Redactor, Slot};
use crate::page::View;

/// Marks a value that was read on a page, which only a model can find again.
pub(super) const UNKNOWN: &str = "{{?}}";

/// The key of each of the user's values, by its entry in the vault.
pub(super) struct Keys(pub Vec<(String, usize)>);

impl Keys {
    /// A value from a goal or an answer has no key, and is called after its kind.
    pub(super) fn of(guard: &Guard) -> Self {
        let plain = |key: &Masked| key.replace(['{', '}', '|'], " ");
        let mut keys = Self(guard.data.iter().map(|own| (plain(&own.0), own.1.entry)).collect());
        let vault = guard.redactor.vault();
        for slot in vault.user_values() {
            if keys.0.iter().all(|own| own.1 != slot.entry) {
                keys.add(&vault.entry(slot).kind, slot.entry);
            }
        }
        keys
    }

    fn add(&mut self, kind: &Kind, entry: usize) -> String {
        let kind = if *kind == Kind::PERSON { "name".into() } else { kind.as_str().to_lowercase() };
        let mut name = kind.clone();
        for number in 2.. {
            if self.0.iter().all(|own| own.0 != name) {
                break;
            }
            name = format!("{kind}_{number}");
        }
        self.0.push((name.clone(), entry));
        name
    }

    /// The text with `{{key}}` or `{{key|part}}` for each placeholder.
    pub(super) fn template(&self, text: &str, redactor: &Redactor) -> String {
        let (mut template, mut copied) = (String::new(), 0);
        for token in redactor.tokens(text) {
            template += &text[std::mem::replace(&mut copied, token.range.end)..token.range.start];
            let slot = redactor.vault().resolve(&token).ok().map(|own| own.0);
            let key =
                |slot: Slot| Some((&self.0.iter().find(|own| own.1 == slot.entry)?.0, slot.part));
            match slot.and_then(key) {
                _ if token.escaped => template += &token.unescaped(text),
                Some((key, part)) => {
                    let part = part.map_or(String::new(), |part| format!("|{}", part.name()));
                    template.extend(["{{", key, &part, "}}"]);
                }
                None => template += UNKNOWN,
            }
        }
        template + &text[copied..]
    }
}

#[derive(Default)]
pub(in crate::agent) struct Recorder {
    url: String,
    steps: Vec<Value>,
}

/// Masks the values that are known by now, in a text that has placeholders or keys already.
fn scanned(text: &str, redactor: &mut Redactor) -> Masked {
    let mut pieces = Vec::new();
    let keys =
        text.match_indices("{{").filter_map(|(at, _)| Some(at..at + text[at..].find("}}")? + 2));
    let mut kept: Vec<_> = redactor.tokens(text).map(|token| token.range).chain(keys).collect();
    crate::order::sort(&mut kept, |range| (range.start, 0));
    let mut copied = 0;
    for range in kept {
        if range.start >= copied {
            pieces.extend([
                (text[copied..range.start].into(), true),
                (text[range.clone()].into(), false),
            ]);
            copied = range.end;
        }
    }
    pieces.push((text[copied..].into(), true));
    redactor.rescan_strictly(&Masked::of(pieces))
}

impl Recorder {
    pub(in crate::agent) fn new(guard: &Guard) -> Self {
        Self { url: guard.observer.url.clone(), steps: Vec::new() }
    }

    /// Notes an action that was carried out on the page that `view` shows.
    pub(in crate::agent) fn note(&mut self, guard: &mut Guard, view: &View, action: &Action) {
        if !is_replayed(action) {
            return;
        }
        let (mut step, keys) = (json!(action), Keys::of(guard));
        _ = walk(&mut step, &mut |value, is_target| {
            let Some(target) = value.as_str().map(str::trim).filter(|_| is_target) else {
                return Ok(());
            };
            let selected = guard.selected.iter().find(|own| own.0 == target).map(|own| own.1);
            let r#ref = ref_number(target).or(selected);
            match r#ref.and_then(|r#ref| Locator::of(r#ref, view, &keys, &mut guard.redactor)) {
                Some(locator) => *value = json!(locator),
                None if ref_number(target).is_some() => *value = json!(Locator::default()),
                None => {}
            }
            Ok(())
        });
        self.steps.push(step);
    }

    /// `last` is the page at the end.
    pub(in crate::agent) fn finish(
        self,
        guard: &mut Guard,
        goal: &Masked,
        last: &View,
    ) -> Recording {
        let (mut keys, redactor) = (Keys::of(guard), &mut guard.redactor);
        let mut literals = Vec::new();
        for (kind, text) in redactor.literals() {
            literals.push((text.to_owned(), ["{{", &keys.add(kind, usize::MAX), "}}"].concat()));
        }
        let mut template = |text: &str| {
            let text =
                literals.iter().fold(text.to_owned(), |text, own| text.replace(&own.0, &own.1));
            keys.template(&scanned(&text, redactor), redactor)
        };
        let (mut steps, goal) = (self.steps, template(goal));
        for step in &mut steps {
            _ = walk(step, &mut |value, _| {
                let texts: Vec<&mut Value> = match value {
                    Value::Object(locator) => locator.values_mut().skip(1).collect(),
                    other => vec![other],
                };
                for own in texts {
                    if let Value::String(text) = own {
                        *text = template(text);
                    }
                }
                Ok(())
            });
        }
        let bare = self.url.split(['?', '#']).next().unwrap_or_default();
        let mut is_clean =
            |url: &&str| is_web(url) && redactor.mask_from(url, Origin::Elsewhere) == *url;
        let url = [self.url.as_str(), bare].into_iter().find(&mut is_clean).map(String::from);
        let whole = json!(steps).to_string();
        let is_used = |key: &String| {
            let quoted = json!(key).to_string();
            ["}}", "|"]
                .iter()
                .any(|end| whole.contains(&["{{", &quoted[1..quoted.len() - 1], end].concat()))
        };
        let keys = keys.0.into_iter().map(|own| own.0).filter(is_used).collect();
        Recording { version: VERSION, goal, url, keys, steps, ends_valid: !has_invalid(last) }
    }
}
