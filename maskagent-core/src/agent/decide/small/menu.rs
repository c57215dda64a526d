//! A short list of things to do next, each in words.

use std::cmp::Reverse;

use super::Narrow;
use super::scene::{Scene, Spot};
use crate::action::Action;
use crate::agent::ask::choice_schema;
use crate::agent::decide::wording::{Mention, Verb, Wording, words};
use crate::mask::{Masked, masked};
use crate::text::among;

/// What the model's choice is called in its reply.
pub(super) const KEY: &str = "click";
const MAX_CHOICES: usize = 12;
/// Captions of controls that reveal others.
const OPENERS: &str = "more menu options expand overflow ellipsis actions";

pub(super) struct Item {
    label: Masked,
    pub action: Action,
    /// The place in the goal that asks for it.
    pub mention: Option<usize>,
}

#[derive(Default)]
pub(super) struct Menu {
    choices: Vec<Item>,
    /// The goal cannot be reached before one of them is done.
    pub is_pressing: bool,
}

fn plain(label: &'static str, action: Action) -> Item {
    Item { label: Masked::fixed(label), action, mention: None }
}

fn click(spot: &Spot, mention: Option<&Mention>) -> Item {
    let mut label = spot.label();
    if let Some(row) = spot.row.as_ref().filter(|row| !row.is_empty()) {
        let row = row.shortened(40).map_outside(|piece| piece.replace('"', "'"));
        label.push(&masked!(" ({})", row));
    }
    Item {
        label,
        action: Action::Click { target: spot.target.clone() },
        mention: mention.map(|mention| mention.span.start),
    }
}

/// What can be clicked to some purpose. Of repeated controls, only those whose item fits the goal best.
fn clickable<'a>(scene: &'a Scene) -> Vec<&'a Spot<'a>> {
    let (tried, may_send) = (scene.progress.tried(scene.view), scene.goal.sending() != Some(false));
    let is_twin =
        |spot: &Spot, other: &Spot| other.row.is_some() && *other.caption == *spot.caption;
    let is_useful = |&(at, spot): &(usize, &Spot)| {
        let control = spot.control;
        let is_wrapper = !control.holds_all
            && scene.spots.get(at + 1).is_some_and(|inner| {
                !inner.caption.is_empty() && spot.caption.starts_with(&*inner.caption)
            });
        let is_forbidden = (!may_send && control.is("submit"))
            || scene.mentions(spot).iter().any(|mention| mention.negated);
        control.purpose.is_none()
            && control.role != "file"
            && (!spot.caption.is_empty() || control.role != "clickable")
            && !is_wrapper
            && !is_forbidden
            && !(control.is_toggle() && scene.is_handled(spot))
            && !tried(&Action::Click { target: spot.target.clone() })
    };
    let useful = scene.spots.iter().enumerate().filter(is_useful);
    let all: Vec<_> = useful.map(|(_, spot)| (spot, scene.row_fit(spot))).collect();
    let is_best = |&&(spot, fit): &&(&Spot, usize)| {
        spot.row.is_none()
            || !all.iter().any(|&(twin, its_fit)| its_fit > fit && is_twin(spot, twin))
    };
    all.iter().filter(is_best).map(|&(spot, _)| spot).collect()
}

/// The controls that the goal says to click next. The other value is whether it first quotes one
/// that is not on the page.
fn named(scene: &Scene, spots: &[&Spot]) -> (Vec<Item>, bool) {
    let is_due = |mention: &Mention| {
        mention.is_target() && !scene.memory.followed.contains(&mention.span.start)
    };
    let quotes: Vec<Mention> =
        scene.goal.quotations().map(|(quote, _)| quote).filter(Mention::is_target).collect();
    // In `click the link "Help"`, the word "link" is no caption.
    let is_description = |mention: &Mention| {
        !mention.quoted
            && quotes.iter().any(|quote| quote.span.start.abs_diff(mention.span.start) <= 3)
    };
    let mut found: Vec<(Mention, &Spot)> = Vec::new();
    for spot in spots.iter().filter(|spot| !spot.control.is_toggle()) {
        for mention in scene.mentions(spot) {
            if is_due(&mention) && !is_description(&mention) {
                found.push((mention, *spot));
            }
        }
    }
    let rank =
        |mention: &Mention| (mention.span.start, Reverse(mention.span.len()), !mention.exact);
    let best = found.iter().map(|(mention, _)| rank(mention)).min();
    let is_on_page = |quote: &Mention| {
        let texts =
            scene.spots.iter().flat_map(|spot| spot.control.options.iter().chain([&spot.caption]));
        texts.flat_map(|text| scene.goal.mentions(text)).any(|mention| mention.span == quote.span)
    };
    let lacks = quotes.iter().any(|quote| {
        is_due(quote)
            && !is_on_page(quote)
            && best.is_none_or(|(start, ..)| quote.span.start < start)
    });
    found.retain(|(mention, _)| Some(rank(mention)) == best);
    (found.iter().map(|(mention, spot)| click(spot, Some(mention))).collect(), lacks)
}

/// The ways to finish an entry in `field`.
fn sending(scene: &Scene, spots: &[&Spot], field: &str) -> Vec<Item> {
    let Some(place) = scene.spots.iter().position(|spot| spot.target == field) else {
        return Vec::new();
    };
    let after = || {
        spots.iter().filter(|spot| {
            scene.spots[place..].iter().any(|later| later.control.r#ref == spot.control.r#ref)
        })
    };
    let is_suggestion = |spot: &&&Spot| {
        scene.memory.fresh.contains(&spot.control.r#ref)
            && spot.control.role != "button"
            && spot.control.holds_all
    };
    let mut choices: Vec<Item> =
        spots.iter().filter(is_suggestion).map(|spot| click(spot, None)).collect();
    let mut buttons: Vec<_> = after().filter(|spot| spot.control.is("submit")).take(3).collect();
    if buttons.is_empty() {
        let sends = |spot: &Spot| {
            spot.control.role == "button" || Wording::new(&spot.caption).has(Verb::Send)
        };
        buttons.extend(after().filter(|spot| sends(spot)).take(3));
    }
    let may_send = scene.goal.sending() != Some(false);
    if may_send {
        choices.extend(buttons.into_iter().map(|spot| click(spot, None)));
    }
    let control = scene.spots[place].control;
    let is_one_line = control.role == "textbox" && !control.multiline;
    if choices.is_empty() && may_send && is_one_line && scene.guard.abilities.has("press") {
        let related = spots.iter().filter(|spot| scene.goal.overlap(&spot.caption) > 0);
        choices.extend(related.map(|spot| click(spot, None)));
        let enter = Action::Press { keys: "Enter".into(), target: Some(field.into()) };
        choices.push(plain("press Enter", enter));
    }
    choices
}

fn scrolling(scene: &Scene) -> Vec<Item> {
    let tried = scene.progress.tried(scene.view);
    let ways = [("scroll up", "up"), ("scroll down", "down")];
    let ways = ways.into_iter().zip(scene.view.more).filter(|&(_, has_more)| has_more);
    let choices = ways.map(|((label, target), _)| {
        plain(label, Action::Scroll { target: target.into(), direction: None })
    });
    choices.filter(|choice| !tried(&choice.action)).collect()
}

impl Menu {
    pub(super) fn of(scene: &Scene) -> Self {
        let pressing = |choices: Vec<Item>| Self { choices, is_pressing: true }.numbered();
        if scene.view.dialog.is_some() {
            let answer = |label, accept| plain(label, Action::Dialog { accept, text: None });
            return pressing(vec![answer("OK", true), answer("Cancel", false)]);
        }
        let mut spots = clickable(scene);
        let (named, lacks) = named(scene, &spots);
        let wants_opening = scene.goal.has_word("expand unfold") && scene.memory.handled.is_empty();
        let is_opener = |spot: &&&Spot| {
            let reveals = spot.control.is("collapsed")
                || words(&spot.caption).iter().any(|word| among(&word.key, OPENERS));
            (lacks || wants_opening) && reveals && !scene.is_handled(spot)
        };
        let mut openers: Vec<Item> =
            spots.iter().filter(is_opener).map(|spot| click(spot, None)).collect();
        if lacks && scene.view.more[1] {
            openers.extend(scrolling(scene).pop());
        }
        let unsent = scene.memory.unsent.as_ref();
        let sending = unsent.map(|field| sending(scene, &spots, field)).unwrap_or_default();
        if let Some(choices) =
            [openers, named, sending].into_iter().find(|choices| !choices.is_empty())
        {
            return pressing(choices);
        }
        if spots.is_empty() {
            let fields = scene.spots.iter().filter(|spot| spot.control.role == "textbox");
            spots.extend(fields.filter(|spot| !scene.is_handled(spot)));
        }
        // An item that is called by a value of the goal's is what the goal is about.
        let literals = [scene.goal.literals(), scene.goal.names()].concat();
        let is_called = |spot: &&Spot| {
            !scene.is_handled(spot)
                && literals
                    .iter()
                    .any(|literal| !Wording::new(&spot.caption).mentions(literal).is_empty())
        };
        if spots.iter().any(is_called) {
            spots.retain(is_called);
        }
        spots.sort_by_cached_key(|spot| {
            let fit = (scene.goal.overlap(&spot.caption), scene.row_fit(spot));
            (scene.is_handled(spot), Reverse(fit))
        });
        let clicks = spots.iter().take(MAX_CHOICES).map(|spot| click(spot, None));
        Self { choices: clicks.chain(scrolling(scene)).collect(), is_pressing: false }.numbered()
    }

    /// Tells equal labels apart.
    fn numbered(mut self) -> Self {
        self.choices.truncate(MAX_CHOICES + 2);
        for at in (0..self.choices.len()).rev() {
            let label = self.choices[at].label.as_str();
            let earlier = self.choices[..at].iter().filter(|other| other.label == label).count();
            if earlier > 0 {
                self.choices[at].label.push(&masked!(" {}", earlier + 1));
            }
        }
        self
    }

    /// The question about the items, if there is more than one.
    pub(super) fn question(&self) -> Option<Narrow> {
        let labels = || self.choices.iter().map(|item| item.label.clone());
        let question = masked!(
            "The choices:\n- {}\nWhich one should be clicked next for the goal? Reply as {\"click\":…}.",
            Masked::join(labels(), "\n- ")
        );
        (self.choices.len() > 1).then(|| Narrow::one(question, KEY, choice_schema(labels())))
    }

    /// The choice with this label, or without one the only choice.
    pub(super) fn take(self, label: Option<&str>) -> Option<Item> {
        let is_only = self.choices.len() == 1;
        self.choices.into_iter().find(|choice| {
            is_only || label.is_some_and(|label| choice.label.eq_ignore_ascii_case(label.trim()))
        })
    }
}
