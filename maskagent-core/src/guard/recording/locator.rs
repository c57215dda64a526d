//! Describes a control so that it can be found again on another day, and finds it.

use super::template::{Keys, UNKNOWN};
use crate::detect::Purpose;
use crate::mask::{Masked, Redactor};
use crate::page::{Control, View};
use crate::record::Locator;

/// A control of the page, with all that could tell it from others.
struct Described {
    r#ref: u32,
    locator: Locator,
    /// It stands in a line with some of the user's data, as the button in their own row does.
    is_bound_to_data: bool,
}

/// All controls of a page.
pub(crate) struct Controls(Vec<Described>);

fn asked_for(control: &Control) -> String {
    match &control.purpose {
        Some(Purpose::Personal(kind, Some(part))) => format!("{kind}.{}", part.name()),
        Some(Purpose::Personal(kind, None)) => kind.to_string(),
        _ => String::new(),
    }
}

fn reads_alike(one: &str, other: &str) -> bool {
    let words = |text: &str| text.to_lowercase().replace('|', " ");
    words(one).split_whitespace().eq(words(other).split_whitespace())
}

impl Controls {
    pub(crate) fn of(view: &View, keys: &Keys, redactor: &mut Redactor) -> Self {
        Self::described(view, |text| keys.template(&redactor.rescan_strictly(text), redactor))
    }

    /// With the real values in their texts.
    pub(crate) fn unmasked(view: &View, redactor: &Redactor) -> Self {
        Self::described(view, |text| redactor.restore(text))
    }

    fn described(view: &View, mut write: impl FnMut(&Masked) -> String) -> Self {
        let mut template = |text: &Masked| write(text).trim().to_owned();
        let (mut all, mut text_above) = (Vec::new(), None);
        for line in view.all_lines() {
            let has_words = line.words.contains(char::is_alphanumeric);
            for control in &line.controls {
                let caption = control.caption();
                let has_text_beside =
                    has_words && line.words.trim_matches([' ', ':', '*']) != caption.as_str();
                let near = if has_text_beside { Some(&line.words) } else { text_above };
                let near = near.map(|text| template(&text.shortened(200))).unwrap_or_default();
                // A name from the markup is as fleeting as an id.
                let is_from_markup =
                    control.nameless && *control.name.trim_matches('"') == *caption;
                let is_bound_to_data = has_text_beside && near.replace(UNKNOWN, "").contains("{{");
                let locator = Locator {
                    role: control.role.into(),
                    caption: if is_from_markup { String::new() } else { template(&caption) },
                    name: template(&control.field_name),
                    asks: asked_for(control),
                    near: Some(near),
                    place: None,
                };
                all.push(Described { r#ref: control.r#ref, locator, is_bound_to_data });
            }
            if line.controls.is_empty() && has_words {
                text_above = Some(&line.words);
            }
        }
        Self(all)
    }

    /// As little as it takes to tell the control with this ref from the others.
    pub(crate) fn locator_of(&self, r#ref: u32) -> Option<Locator> {
        let control = self.0.iter().find(|control| control.r#ref == r#ref)?;
        let mut locator = Locator { near: None, ..control.locator.clone() };
        if control.is_bound_to_data || self.matching(&locator).len() > 1 {
            locator.near.clone_from(&control.locator.near);
            let twins = self.matching(&locator);
            let place = twins.iter().position(|&twin| twin == r#ref)? + 1;
            locator.place = (twins.len() > 1).then_some([place, twins.len()]);
        }
        Some(locator)
    }

    /// The ref of the one control that fits.
    pub(crate) fn find(&self, locator: &Locator) -> Option<u32> {
        // Rows that differ only in what is masked may have changed places.
        let mut texts = locator.near.iter().chain([&locator.caption]);
        if locator.place.is_some() && texts.any(|text| text.contains(UNKNOWN)) {
            return None;
        }
        let (found, [place, count]) = (self.matching(locator), locator.place.unwrap_or([1, 1]));
        if found.len() == count { found.get(place.checked_sub(1)?).copied() } else { None }
    }

    /// A button must keep its caption. A field may instead keep its name, or what it asks for.
    fn matching(&self, wanted: &Locator) -> Vec<u32> {
        const FACTS: [fn(&Locator) -> &str; 3] = [|of| &of.caption, |of| &of.name, |of| &of.asks];
        let is_kin = |Described { locator, .. }: &&Described| {
            let nearby = wanted.near.as_ref().zip(locator.near.as_ref());
            locator.role == wanted.role && nearby.is_none_or(|(one, other)| reads_alike(one, other))
        };
        let mut found: Vec<&Described> = self.0.iter().filter(is_kin).collect();
        let facts: Vec<_> = FACTS.into_iter().filter(|fact| !fact(wanted).is_empty()).collect();
        let mut is_matched = facts.is_empty();
        if facts.is_empty() {
            found.retain(|control| control.locator.caption.is_empty());
        }
        for fact in facts {
            let fits = |Described { locator, .. }: &&Described| {
                // A field that kept its name and now asks for something else is another field.
                let asks_alike = wanted.asks == locator.asks
                    || wanted.asks.is_empty()
                    || locator.asks.is_empty();
                asks_alike && reads_alike(fact(locator), fact(wanted))
            };
            if found.iter().any(fits) {
                found.retain(fits);
                is_matched = true;
            }
        }
        if is_matched { found.iter().map(|control| control.r#ref).collect() } else { Vec::new() }
    }
}
