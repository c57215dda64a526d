//! The user's values that suit a field.

use super::scene::Scene;
use crate::detect::Purpose;
use crate::kind::{Kind, Part};
use crate::mask::{Masked, Redactor, Slot, masked};
use crate::page::Control;
use crate::text::fold;

/// The placeholders of the user's values of these kinds, or of this part of each.
fn placeholders(redactor: &Redactor, kinds: &[Kind], wanted: Option<Part>) -> Vec<Masked> {
    let vault = redactor.vault();
    let slots = vault.user_values().filter(|&slot| kinds.contains(&vault.entry(slot).kind));
    let suiting = slots.filter_map(|slot| match vault.entry(slot).role {
        role if role == wanted => Some(slot),
        None if vault.parts(slot).any(|part| Some(part) == wanted) => {
            Some(Slot { part: wanted, ..slot })
        }
        _ => None,
    });
    suiting.map(|slot| redactor.token_for(slot)).collect()
}

/// The user's placeholders that are of the kind that a field asks for.
pub(super) fn values_for(scene: &Scene, control: &Control) -> Vec<Masked> {
    let redactor = &scene.guard.redactor;
    let (kinds, part): (&[Kind], _) = match &control.purpose {
        Some(Purpose::Personal(kind, part)) if *kind == Kind::USERNAME => {
            (&[Kind::USERNAME, Kind::EMAIL], *part)
        }
        Some(Purpose::Personal(kind, part)) => (std::slice::from_ref(kind), *part),
        Some(Purpose::DatePart(part)) => (&[Kind::DOB, Kind::EXPIRY], Some(*part)),
        // Data under a key of the user's own, such as "company".
        _ => {
            let named =
                scene.guard.data.iter().filter(|(key, _)| fold(key) == fold(&control.caption()));
            return named.map(|(_, slot)| redactor.token_for(*slot)).collect();
        }
    };
    let of_part = |part| placeholders(redactor, kinds, part);
    let city = Some(Purpose::Personal(Kind::ADDRESS, Some(Part::City)));
    let values = of_part(part);
    match (kinds[0].as_str(), part) {
        // Beside a field for the city, "Address" means the street.
        ("ADDRESS", None) if scene.spots.iter().any(|spot| spot.control.purpose == city) => {
            of_part(Some(Part::Street))
        }
        ("PERSON", None) if values.is_empty() => {
            let names = of_part(Some(Part::First)).into_iter().zip(of_part(Some(Part::Last)));
            names.map(|(first, last)| masked!("{} {}", first, last)).collect()
        }
        _ => values,
    }
}
