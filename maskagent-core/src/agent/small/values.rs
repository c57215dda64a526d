//! The user's values that suit a field.

use super::scene::Scene;
use crate::detect::Purpose;
use crate::kind::{Kind, Part};
use crate::mask::Slot;
use crate::page::Control;

/// The user's placeholders that are of the kind that a field asks for.
pub(super) fn values_for(scene: &Scene, control: &Control) -> Vec<String> {
    let vault = scene.guard.redactor.vault();
    let shown = |slot| match vault.value(slot).filter(|_| cfg!(feature = "masking-off")) {
        Some(value) => value.to_string(),
        None => vault.placeholder(slot),
    };
    let (kinds, part): (&[Kind], _) = match &control.purpose {
        Some(Purpose::Personal(kind, part)) if *kind == Kind::USERNAME => {
            (&[Kind::USERNAME, Kind::EMAIL], *part)
        }
        Some(Purpose::Personal(kind, part)) => (std::slice::from_ref(kind), *part),
        Some(Purpose::DatePart(part)) => (&[Kind::DOB, Kind::EXPIRY], Some(*part)),
        // Data under a key of the user's own, such as "company".
        _ => {
            let is_for_it =
                |key: &str| crate::text::fold(key) == crate::text::fold(&control.caption());
            return scene
                .guard
                .data
                .iter()
                .filter(|own| is_for_it(&own.0))
                .map(|own| shown(own.1))
                .collect();
        }
    };
    let own = |wanted: Option<Part>| -> Vec<String> {
        let slots = vault.user_values().filter(|&slot| kinds.contains(&vault.entry(slot).kind));
        let suiting = slots.filter_map(|slot| match vault.entry(slot).role {
            role if role == wanted => Some(slot),
            None => vault
                .parts(slot)
                .find(|&part| Some(part) == wanted)
                .map(|_| Slot { part: wanted, ..slot }),
            Some(_) => None,
        });
        suiting.map(shown).collect()
    };
    let has_city = || {
        let city = Some(Purpose::Personal(Kind::ADDRESS, Some(Part::City)));
        scene.spots.iter().any(|spot| spot.control.purpose == city)
    };
    match (own(part), part, kinds[0].as_str()) {
        // Beside a field for the city, "Address" means the street.
        (_, None, "ADDRESS") if has_city() => own(Some(Part::Street)),
        (none, None, "PERSON") if none.is_empty() => own(Some(Part::First))
            .iter()
            .zip(own(Some(Part::Last)))
            .map(|(first, last)| format!("{first} {last}"))
            .collect(),
        (values, ..) => values,
    }
}
