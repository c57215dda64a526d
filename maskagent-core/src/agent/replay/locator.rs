//! An element as a person would describe it, which outlasts its id and its place.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::recorder::{Keys, UNKNOWN};
use crate::detect::Purpose;
use crate::error::{Result, error};
use crate::mask::{Masked, Redactor};
use crate::page::View;

/// One that is empty stands for an element that could not be described, and matches none.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Locator {
    pub role: String,
    pub caption: String,
    /// A field's `name`.
    #[serde(skip_serializing_if = "String::is_empty")]
    name: String,
    /// The kind of value that a field asks for.
    #[serde(skip_serializing_if = "String::is_empty")]
    asks: String,
    /// The text beside or above it, if others have the same caption.
    #[serde(skip_serializing_if = "Option::is_none")]
    near: Option<String>,
    /// Its place from 1 and their number, if even that does not tell them apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<[usize; 2]>,
    /// `near` is its own line, and has some of the user's data in it.
    #[serde(skip)]
    is_bound: bool,
}

/// The page's controls by their refs, each with the text near it.
fn describe_all(view: &View, keys: &Keys, redactor: &mut Redactor) -> Vec<(u32, Locator)> {
    let (mut all, mut above) = (Vec::new(), None);
    for line in view.all_lines() {
        let has_words = line.words.contains(char::is_alphanumeric);
        for control in &line.controls {
            let mut plain = |text: &Masked| {
                keys.template(&redactor.rescan_strictly(text), redactor).trim().to_owned()
            };
            let caption = control.caption();
            let is_beside =
                has_words && line.words.trim_matches([' ', ':', '*']) != caption.as_str();
            let near =
                if is_beside { Some(&line.words) } else { above }.map(|own| own.shortened(200));
            let near = near.as_ref().map(&mut plain).unwrap_or_default();
            let locator = Locator {
                is_bound: is_beside && near.replace(UNKNOWN, "").contains("{{"),
                role: control.role.clone(),
                // A name from the markup is as fleeting as an id.
                caption: if control.nameless && *control.name.trim_matches('"') == *caption {
                    String::new()
                } else {
                    plain(&caption)
                },
                name: plain(&control.field_name),
                asks: match &control.purpose {
                    Some(Purpose::Personal(kind, Some(part))) => format!("{kind}.{}", part.name()),
                    Some(Purpose::Personal(kind, None)) => kind.to_string(),
                    _ => String::new(),
                },
                near: Some(near),
                place: None,
            };
            all.push((control.r#ref, locator));
        }
        above = if line.controls.is_empty() && has_words { Some(&line.words) } else { above };
    }
    all
}

type Candidates<'a> = Vec<&'a (u32, Locator)>;

fn same(one: &str, other: &str) -> bool {
    one.to_lowercase().split_whitespace().eq(other.to_lowercase().split_whitespace())
}

impl Locator {
    pub(super) fn read(value: &Value) -> Result<Self> {
        Self::deserialize(value).map_err(|_| error!(InvalidOption, "a target is not valid"))
    }

    pub(super) fn of(
        r#ref: u32,
        view: &View,
        keys: &Keys,
        redactor: &mut Redactor,
    ) -> Option<Self> {
        let all = describe_all(view, keys, redactor);
        let mut own = all.iter().find(|own| own.0 == r#ref)?.1.clone();
        let near = own.near.take();
        if own.is_bound || own.candidates(&all).len() > 1 {
            own.near = near;
            let twins = own.candidates(&all);
            let place = twins.iter().position(|twin| twin.0 == r#ref)? + 1;
            own.place = (twins.len() > 1).then_some([place, twins.len()]);
        }
        Some(own)
    }

    /// A button must keep its caption. A field may instead keep its name, or what it asks for.
    fn candidates<'a>(&self, all: &'a [(u32, Self)]) -> Candidates<'a> {
        let kin = all.iter().filter(|own| own.1.role == self.role);
        let kin: Candidates = kin
            .filter(|own| {
                self.near.as_ref().zip(own.1.near.as_ref()).is_none_or(|(a, b)| same(a, b))
            })
            .collect();
        let facts: [fn(&Self) -> &str; 3] = [|own| &own.caption, |own| &own.name, |own| &own.asks];
        let (mut found, mut is_matched) = (kin, facts.iter().all(|fact| fact(self).is_empty()));
        for fact in facts.into_iter().filter(|fact| !fact(self).is_empty()) {
            // A field that kept its name and now asks for something else is another field.
            let fits = |own: &&(u32, Self)| {
                same(fact(&own.1), fact(self))
                    && (self.asks == own.1.asks || self.asks.is_empty() || own.1.asks.is_empty())
            };
            let narrowed: Candidates = found.iter().copied().filter(fits).collect();
            if !narrowed.is_empty() {
                (found, is_matched) = (narrowed, true);
            }
        }
        let is_bare = facts.iter().all(|fact| fact(self).is_empty());
        found.retain(|own| is_matched && (!is_bare || own.1.caption.is_empty()));
        found
    }

    /// The ref of the one element that fits.
    pub(super) fn find(&self, view: &View, keys: &Keys, redactor: &mut Redactor) -> Option<u32> {
        // Rows that differ only in what is masked may have changed places.
        let mut texts = self.near.iter().chain([&self.caption]);
        if self.place.is_some() && texts.any(|own| own.contains(UNKNOWN)) {
            return None;
        }
        let all = describe_all(view, keys, redactor);
        let found = self.candidates(&all);
        let [place, count] = self.place.unwrap_or([1, 1]);
        Some(found.get(place.checked_sub(1)?).filter(|_| found.len() == count)?.0)
    }
}
