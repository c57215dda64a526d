//! A short list of things to do next, each in words.

use std::cmp::Reverse;

use super::narrow::{Answered, Narrow};
use super::ranking::Stems;
use super::scene::{Scene, Spot, number_repeats};
use super::values::values_for;
use crate::action::Action;
use crate::agent::ask::Asker;
use crate::guard::User;
use crate::llm::Llm;
use crate::mask::{Masked, masked};

const CONTROLS_AT_ONCE: usize = 12;
const MAX_PANES: usize = 2;
/// In a control's rank, a sign that it is due counts as much as one long word of the goal's.
const DUE: usize = 5;

/// What the model can choose to do. Controls are given as targets.
pub(super) enum Move {
    Act(Action),
    /// Set a field, and perhaps those around it.
    Enter {
        field: String,
    },
    /// Click a button that follows empty fields, which it needs or the model was not yet asked about.
    Send {
        button: String,
    },
    Stop,
}

type Item = (Masked, Move);

pub(super) struct Menu {
    /// The controls, a few at a time, the likeliest first.
    pages: Vec<Vec<Item>>,
    /// What is offered beside each of them.
    others: Vec<(Masked, Action)>,
}

fn is_offered(scene: &Scene, at: usize, tried: &impl Fn(&Action) -> bool) -> bool {
    let spot = &scene.spots[at];
    if spot.is_field() {
        return scene.is_open(spot);
    }
    let is_wrapper = !spot.control.holds_all
        && scene.spots.get(at + 1).is_some_and(|inner| {
            !inner.caption.is_empty() && spot.caption.starts_with(&*inner.caption)
        });
    !is_wrapper && !tried(&Action::Click { target: spot.target.clone() })
}

/// The places of the spots that are offered, those that are likeliest to be needed first.
fn ranked(scene: &Scene) -> Vec<usize> {
    let (goal, tried) = (Stems::of(scene.goal), scene.progress.tried(scene.view));
    let last_entry = scene.memory.last_entry.as_ref();
    let sender = last_entry.and_then(|field| scene.group_of(field).last());
    let rank = |spot: &Spot| {
        let signs = [
            spot.is_field() && spot.control.unfilled,
            spot.is_field() && !values_for(scene, spot.control).is_empty(),
            scene.memory.fresh.contains(&spot.control.r#ref),
            sender.is_some_and(|sender| sender.target == spot.target),
            !scene.memory.clicked.contains(&spot.target),
        ];
        let row = spot.row.as_ref().map_or(0, |row| goal.overlap(row));
        goal.overlap(&spot.label()) + row + DUE * signs.into_iter().filter(|&sign| sign).count()
    };
    let mut places: Vec<usize> = (0..scene.spots.len()).collect();
    places.retain(|&at| is_offered(scene, at, &tried));
    places.sort_by_cached_key(|&at| Reverse(rank(&scene.spots[at])));
    places
}

fn use_of(scene: &Scene, spot: &Spot) -> Item {
    let (control, target) = (spot.control, spot.target.clone());
    let is_blank = |other: &Spot| {
        let is_unticked = other.control.is_toggle() && !other.control.is("checked");
        scene.is_missing(other) || (scene.is_open(other) && (other.control.unfilled || is_unticked))
    };
    let (verb, what) = match control.role {
        _ if control.is_toggle() && control.is("checked") => {
            ("untick", Move::Enter { field: target })
        }
        _ if control.is_toggle() => ("select", Move::Enter { field: target }),
        "select" => ("choose from", Move::Enter { field: target }),
        _ if spot.is_field() => ("type into", Move::Enter { field: target }),
        "button" if scene.group_of(&target).iter().any(is_blank) => {
            ("click", Move::Send { button: target })
        }
        _ => ("click", Move::Act(Action::Click { target })),
    };
    let again = if scene.memory.clicked.contains(&spot.target) { " again" } else { "" };
    (masked!("{} {}{}", verb, spot.full_label(), again), what)
}

/// The actions that are about no one control.
fn other_actions(scene: &Scene) -> Vec<(Masked, Action)> {
    let mut actions = Vec::new();
    let is_one_line = |spot: &&Spot| {
        Some(&spot.target) == scene.memory.last_entry.as_ref()
            && spot.control.role == "textbox"
            && !spot.control.multiline
    };
    if let Some(field) = scene.spots.iter().find(is_one_line)
        && scene.guard.abilities.has("press")
        && scene.group_of(&field.target).last().is_some_and(|last| last.control.role != "button")
    {
        let target = Some(field.target.clone());
        actions
            .push((Masked::fixed("press Enter"), Action::Press { keys: "Enter".into(), target }));
    }
    let is_address = |word: &&str| word.starts_with("https://") || word.starts_with("http://");
    for address in scene.goal.split_whitespace().filter(is_address) {
        let address = address.trim_end_matches(['.', ',', ';']);
        let label = masked!("open {}", scene.goal.excerpt(address));
        actions.push((label, Action::Navigate { url: address.into() }));
    }
    let ways = [("up", "more-above"), ("down", "more-below")];
    for ((way, state), page_has_more) in ways.into_iter().zip(scene.view.more) {
        let label = masked!("scroll {} to see more", way);
        let panes = scene.view.controls().filter(|control| control.is(state));
        for pane in panes.take(MAX_PANES) {
            let (target, direction) = (pane.target().into(), Some(way.into()));
            actions.push((label.clone(), Action::Scroll { target, direction }));
        }
        if page_has_more {
            actions.push((label, Action::Scroll { target: way.into(), direction: None }));
        }
    }
    let tried = scene.progress.tried(scene.view);
    actions.retain(|(_, action)| !tried(action));
    actions
}

impl Menu {
    pub(super) fn of(scene: &Scene) -> Self {
        if scene.view.dialog.is_some() {
            let answer =
                |label, accept| (Masked::fixed(label), Action::Dialog { accept, text: None });
            let others = vec![answer("click OK", true), answer("click Cancel", false)];
            return Self { pages: Vec::new(), others };
        }
        let items =
            |places: &[usize]| places.iter().map(|&at| use_of(scene, &scene.spots[at])).collect();
        let pages = ranked(scene).chunks(CONTROLS_AT_ONCE).map(items).collect();
        Self { pages, others: other_actions(scene) }
    }

    pub(super) async fn ask(self, asker: &mut Asker<'_, impl Llm, impl User>) -> Answered<Move> {
        let mut pages = self.pages.into_iter().peekable();
        loop {
            let mut items = pages.next().unwrap_or_default();
            items.extend(
                self.others.iter().cloned().map(|(label, action)| (label, Move::Act(action))),
            );
            if items.is_empty() {
                return Ok(Move::Stop);
            }
            items.push((Masked::fixed("stop"), Move::Stop));
            let mut labels: Vec<Masked> = items.iter().map(|(label, _)| label.clone()).collect();
            labels.extend(pages.peek().map(|_| Masked::fixed("show other choices")));
            number_repeats(&mut labels);
            let question = masked!(
                "The choices:\n- {}\nWhich one is the next step for the goal? Reply as {\"next\":…}.",
                Masked::join(labels.clone(), "\n- ")
            );
            let chosen = Narrow::among(question, "next", labels).pick(asker).await?;
            if let Some((_, what)) = items.into_iter().nth(chosen) {
                return Ok(what);
            }
        }
    }
}
