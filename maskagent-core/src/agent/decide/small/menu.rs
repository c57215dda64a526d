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

const MAX_CONTROLS: usize = 12;
/// In a control's rank, a sign that it is due counts as much as one long word of the goal's.
const DUE: usize = 5;

/// What the model can choose to do. Controls are given as targets.
pub(super) enum Move {
    Act(Action),
    /// Set a field, and perhaps those around it.
    Enter {
        field: String,
    },
    /// Click a button that follows empty fields, which the model was not yet asked about.
    Send {
        button: String,
    },
    Stop,
}

pub(super) struct Menu(Vec<(Masked, Move)>);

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

/// The controls that are likeliest to be needed, in the order of the page.
fn shortlist<'a>(scene: &'a Scene) -> Vec<&'a Spot<'a>> {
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
    places.truncate(MAX_CONTROLS);
    let spots = scene.spots.iter().enumerate().filter(|(at, _)| places.contains(at));
    spots.map(|(_, spot)| spot).collect()
}

fn use_of(scene: &Scene, spot: &Spot) -> (Masked, Move) {
    let (control, target) = (spot.control, spot.target.clone());
    let is_blank = |other: &Spot| {
        let is_unticked = other.control.is_toggle() && !other.control.is("checked");
        scene.is_open(other) && (other.control.unfilled || is_unticked)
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
    (masked!("{} {}", verb, spot.full_label()), what)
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
    for (way, has_more) in ["up", "down"].into_iter().zip(scene.view.more) {
        let scroll = Action::Scroll { target: way.into(), direction: None };
        actions.extend(has_more.then(|| (masked!("scroll {}", way), scroll)));
    }
    let tried = scene.progress.tried(scene.view);
    actions.retain(|(_, action)| !tried(action));
    actions
}

impl Menu {
    pub(super) fn of(scene: &Scene) -> Self {
        if scene.view.dialog.is_some() {
            let answer = |label, accept| {
                (Masked::fixed(label), Move::Act(Action::Dialog { accept, text: None }))
            };
            return Self(vec![answer("click OK", true), answer("click Cancel", false)]);
        }
        let mut items: Vec<_> =
            shortlist(scene).into_iter().map(|spot| use_of(scene, spot)).collect();
        let others = other_actions(scene).into_iter();
        items.extend(others.map(|(label, action)| (label, Move::Act(action))));
        items.push((Masked::fixed("stop"), Move::Stop));
        number_repeats(items.iter_mut().map(|(label, _)| label));
        Self(items)
    }

    pub(super) async fn ask(
        mut self,
        asker: &mut Asker<'_, impl Llm, impl User>,
    ) -> Answered<Move> {
        if let [(_, Move::Stop)] = self.0[..] {
            return Ok(Move::Stop);
        }
        let labels: Vec<Masked> = self.0.iter().map(|(label, _)| label.clone()).collect();
        let question = masked!(
            "The choices:\n- {}\nWhich one is the next step for the goal? Reply as {\"next\":…}.",
            Masked::join(labels.clone(), "\n- ")
        );
        let chosen = Narrow::among(question, "next", labels).pick(asker).await?;
        Ok(self.0.swap_remove(chosen).1)
    }
}
