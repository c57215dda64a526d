//! The other ways in which a known person's name is written: turned round, inflected, or as initials.

use super::parts::NameParts;
use crate::detect::is_ordinary;

/// For each ending of a name, what takes its place in the other cases. The first that fits counts.
const CASES: [(&str, &str); 26] = [
    // Russian and Ukrainian.
    ("ова", "овой ову овою ової овій"),
    ("ева", "евой еву евою евої евій"),
    ("ина", "иной ину ины ине иною иної"),
    ("ец", "ца цу цом цем це"),
    ("ел", "ла лу лом ле"),
    ("ый", "ого ому ым ом"),
    ("ая", "ой ую"),
    ("ий", "ого ому им ом ия ию ием ии"),
    ("ия", "ии ию ией"),
    ("а", "ы и і е у ой ей ою"),
    ("я", "и і е ю ей ею"),
    ("й", "я ю ем е"),
    ("ь", "я ю ем е и ью"),
    ("ко", "ка ку кові ком"),
    // Polish, Czech and Slovak.
    ("ski", "skiego skiemu skim"),
    ("cki", "ckiego ckiemu ckim"),
    ("ska", "skiej"),
    ("cka", "ckiej"),
    ("ek", "ka kowi kiem ku kovi kem eks"),
    ("ec", "ca cowi cem ce covi"),
    ("tr", "tra trowi trem trze trovi"),
    ("ová", "ové ovou ovej"),
    ("czyk", "czyka czykowi czykiem"),
    ("wicz", "wicza wiczowi wiczem wiczu"),
    // Finnish.
    ("nen", "sen selle selta sella sta"),
    // Greek.
    ("ος", "ο ου ε"),
];
const AFTER_CYRILLIC_CONSONANT: &str = "а у ом ым е ем ові ы ых";
/// The genitive of the Germanic languages.
const AFTER_LATIN: &str = "s";
/// Endings of Polish, Czech, Finnish and Hungarian, which would make too many other words out of
/// the names that are merely found.
const AFTER_DECLARED: &str = "s a u em iem owi ovi n in lle nak nek";

/// The inflected forms of one word of a name.
pub(super) fn inflections(word: &str, is_declared: bool) -> Vec<String> {
    let lower = word.to_lowercase();
    let is_cyrillic = lower.ends_with(|c| ('а'..='я').contains(&c));
    let ends_with =
        |ending: &str| lower.bytes().last() == ending.bytes().last() && lower.ends_with(ending);
    let (ending, others) = match CASES.iter().find(|(ending, _)| ends_with(ending)) {
        Some(&case) => case,
        None if is_cyrillic => ("", AFTER_CYRILLIC_CONSONANT),
        None if is_declared && lower.ends_with('a') && lower.len() > 3 => ("a", "as y i ie ou"),
        None if is_declared && lower.len() > 4 => ("", AFTER_DECLARED),
        None if lower.ends_with(|c: char| c.is_ascii_lowercase() && c != 's') => ("", AFTER_LATIN),
        None => return Vec::new(),
    };
    let stem = &lower[..lower.len() - ending.len()];
    let forms = others.split(' ').map(|other| [stem, other].concat());
    forms.filter(|form| form.chars().count() > 3 && (is_cyrillic || !is_ordinary(form))).collect()
}

/// `akeller` for "Ann Keller", as an address or a login has it.
pub(super) fn as_login(NameParts { first, last, .. }: &NameParts) -> Option<String> {
    let login = format!("{}{last}", first.chars().next().filter(|_| !last.is_empty())?);
    (login.len() > 5 && !is_ordinary(&login)).then_some(login)
}

/// "Keller, Ann" for "Ann Keller", and the other way round.
pub(super) fn turned_round(name: &str, parts: &NameParts) -> Option<String> {
    if let Some((family, given)) = name.split_once(',') {
        return Some(format!("{} {family}", given.trim()));
    }
    let given = name.strip_suffix(&parts.last)?.strip_suffix(' ')?;
    (!parts.last.is_empty()).then(|| [&parts.last, ", ", given].concat())
}

/// Whether `letters` are the initials of this name: of all its words, or of its first and last.
pub(super) fn has_initials(name: &str, letters: &str) -> bool {
    let NameParts { first, middle, last } = NameParts::of(name);
    let [first, middle, last] =
        [first, middle, last].map(|part| part.chars().next()?.to_uppercase().next());
    let orders =
        [[first, None, last], [first, middle, last], [last, None, first], [first, None, None]];
    orders.iter().any(|order| order.iter().flatten().copied().eq(letters.chars()))
}
