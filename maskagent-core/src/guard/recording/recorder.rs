//! Notes a run's actions, with keys in place of its values.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::locator::Controls;
use super::template::Keys;
use crate::action::{Action, ref_number};
use crate::guard::{Guard, TabNumbering};
use crate::mask::Redactor;
use crate::page::View;
use crate::record::{Ending, Locator, Outcome, Recording, entries_of, visit_texts};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Recorder {
    /// Where the task began, unmasked.
    url: String,
    tabs: TabNumbering,
    /// The masked messages that led to steps.
    goals: Vec<String>,
    steps: Vec<Value>,
}

/// Puts a key in place of each value that is known by now, in a text that may have keys already.
fn with_keys(text: &str, keys: &Keys, redactor: &mut Redactor) -> String {
    let (mut template, mut rest) = (String::new(), text);
    loop {
        let key =
            rest.find("{{").and_then(|start| Some(start..start + rest[start..].find("}}")? + 2));
        let plain = &rest[..key.as_ref().map_or(rest.len(), |key| key.start)];
        template += &keys.template(&redactor.mask_known(plain), redactor);
        let Some(key) = key else { return template };
        template += &rest[key.clone()];
        rest = &rest[key.end..];
    }
}

/// Rewrites each text of a step, also those in its locators.
fn rewrite(step: &mut Value, change: &mut impl FnMut(&str) -> String) {
    _ = visit_texts(step, &mut |value, _| {
        let texts: Vec<&mut Value> = match value {
            // A locator's role is never a value.
            Value::Object(locator) => {
                locator.iter_mut().filter(|(key, _)| *key != "role").map(|(_, text)| text).collect()
            }
            other => vec![other],
        };
        for text in texts {
            if let Value::String(text) = text {
                *text = change(text);
            }
        }
        Ok(())
    });
}

impl Recorder {
    pub(crate) fn new(guard: &Guard, tabs: TabNumbering) -> Self {
        Self { url: guard.sight.observer.url.clone(), tabs, ..Self::default() }
    }

    pub(crate) fn step_count(&self) -> usize {
        self.steps.len()
    }

    pub(crate) fn note_goal(&mut self, goal: &str) {
        self.goals.push(goal.into());
    }

    /// Notes a step that was taken on the page that `view` shows, if a replay is to repeat it.
    pub(crate) fn note(
        &mut self,
        keys: &Keys,
        redactor: &mut Redactor,
        view: &View,
        action: &Action,
        outcome: &Outcome,
    ) {
        // One step past the limit is enough for the recording to be refused.
        if !action.is_replayed() || self.steps.len() > Recording::MAX_STEPS {
            return;
        }
        let controls = Controls::of(view, keys, redactor);
        let mut action = action.clone();
        self.tabs.to_recorded(&mut action);
        let mut recorded = json!(action);
        _ = visit_texts(&mut recorded, &mut |value, is_target| {
            let (true, Some(written)) = (is_target, value.as_str().map(str::trim)) else {
                return Ok(());
            };
            let located = outcome.targets.iter().find(|target| target.written == written);
            let r#ref = ref_number(written).or(located.map(|target| target.r#ref));
            match r#ref.and_then(|r#ref| controls.locator_of(r#ref)) {
                Some(locator) => *value = json!(locator),
                None if ref_number(written).is_some() => *value = json!(Locator::default()),
                // An element that is no control keeps its CSS selector.
                None => {}
            }
            Ok(())
        });
        self.steps.push(recorded);
    }

    /// The address to start on, with as much of its query as holds no value.
    fn start(&self, redactor: &mut Redactor) -> Option<String> {
        let without_query = self.url.split(['?', '#']).next().unwrap_or_default();
        let is_clean = |url: &&str| Recording::can_start_at(url) && redactor.mask(url) == *url;
        [self.url.as_str(), without_query].into_iter().find(is_clean).map(String::from)
    }

    /// `last` is the page at the end.
    pub(crate) fn finish(
        mut self,
        mut keys: Keys,
        redactor: &mut Redactor,
        last: &View,
    ) -> Recording {
        // A secret that the model wrote out itself is in no vault, and gets a key all the same.
        let mut secrets = Vec::new();
        for (kind, secret) in redactor.literals() {
            secrets.push((secret.to_owned(), ["{{", &keys.add(kind, usize::MAX), "}}"].concat()));
        }
        let mut template = |text: &str| {
            let text = secrets
                .iter()
                .fold(text.to_owned(), |text, (secret, key)| text.replace(secret, key));
            with_keys(&text, &keys, redactor)
        };
        let goal = template(&self.goals.join("\n"));
        self.steps.iter_mut().for_each(|step| rewrite(step, &mut template));
        let mut ending = self.ending(&Controls::of(last, &keys, redactor), last);
        let headline = redactor.rescan_strictly(&last.headline());
        // A placeholder or a number differs from run to run.
        let is_word = |word: &&str| word.len() > 2 && word.chars().all(char::is_alphabetic);
        let words = headline
            .split_whitespace()
            .map(|word| word.trim_end_matches([',', '.', '!', ':']))
            .filter(is_word);
        ending.words = words.take(20).map(str::to_lowercase).collect();
        let all_text = crate::json::strings_in(&json!(self.steps)).join("\n");
        let is_used = |key: &&str| {
            ["}}", "|"].iter().any(|end| all_text.contains(&["{{", key, end].concat()))
        };
        Recording {
            version: Recording::VERSION,
            goal,
            url: self.start(redactor),
            keys: keys.names().filter(is_used).map(String::from).collect(),
            steps: self.steps,
            ends_valid: !last.has_invalid_field(),
            ending,
        }
    }

    /// What has become of the text fields that were filled in.
    fn ending(&mut self, controls: &Controls, last: &View) -> Ending {
        let mut ending =
            Ending { without_password: !last.asks_for_password(), ..Ending::default() };
        let targets = self
            .steps
            .iter_mut()
            .flat_map(entries_of)
            .filter_map(|entry| Locator::read(&entry["target"]).ok());
        for field in targets.filter(|target| target.role == "textbox") {
            match controls.find(&field).map(|r#ref| last.is_filled(r#ref)) {
                None if last.is_whole() => ending.gone.push(field),
                Some(false) => ending.emptied.push(field),
                _ => {}
            }
        }
        ending
    }
}
