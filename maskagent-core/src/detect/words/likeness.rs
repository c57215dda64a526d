//! How much a short text that stands by itself looks like a person's name.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashSet;

use super::lexicon::{Traits, hash};
use super::{LEXICON, world};
use crate::text::names::{PARTICLES, SUFFIXES, TITLES};
use crate::text::{among, is_unspaced, is_word};

const MAX_WORDS: usize = 6;
/// In bytes.
const MAX_OTHER_SCRIPT: usize = 90;
const COMPANY_FORMS: &str = "ltd inc llc llp plc corp co pty gmbh ag sa sas srl bv nv oy ab group";
/// What a column of people shows where it has nobody.
const NOBODY: &str = "none nobody anyone everyone all any unknown unassigned anonymous system me you self total other";
/// The stems by which the WHO's names for drugs tell their class.
const DRUG_STEMS: &str = "pril olol sartan statin azole prazole cillin mycin micin cycline floxacin mab tinib \
    dipine thiazide semide azepam zolam oxetine triptyline afil gliptin gliflozin glutide formin parin \
    caine codone profen coxib terol lukast isone olone tidine tadine dronate cobalamin ciferol thyroxine \
    pentin setron triptan xaban ovir avir";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::detect) enum Likeness {
    No,
    /// A few capitalised words, as a caption has them too.
    Shaped,
    /// Ordinary words that are names as well, such as "Young".
    Faint,
    Possible,
    /// A given name, and more.
    Likely,
}

pub(in crate::detect) struct Name {
    /// The name without its title and its degrees.
    pub range: Range<usize>,
    pub likeness: Likeness,
    pub words: usize,
    pub has_given_name: bool,
    /// A word of it is well known as a name.
    pub is_listed: bool,
    /// A word of it is on a list of names, however rare it is as one.
    pub is_ever_a_name: bool,
    pub has_ordinary_word: bool,
    /// It is one word, and an ordinary one too, as "Mark" is.
    pub is_also_a_word: bool,
}

/// Whether a word names a well-known product, a drug or the like.
pub(super) fn is_thing(word: &str) -> bool {
    static THINGS: LazyLock<HashSet<u64>> = LazyLock::new(|| {
        let lines = include_str!("things.txt").lines().filter(|line| !line.starts_with('#'));
        lines.flat_map(str::split_whitespace).map(hash).collect()
    });
    let key = hash(word);
    let has_stem = |stem: &str| word.len() > stem.len() + 2 && word.ends_with(stem);
    // "Telehealth" and "Timesheet" end in a word that no name ends in.
    let ends_in_word = |at: usize| {
        let ending = word.get(at..).map_or(Traits::default(), |end| LEXICON.traits(hash(end)));
        ending.frequency() >= 2 && ending.is_ordinary() && ending.person() == 0
    };
    let is_unlisted = || {
        let traits = LEXICON.traits(key);
        traits.listed() == 0 && traits.person() < 4
    };
    THINGS.contains(&key)
        || (is_unlisted()
            && (DRUG_STEMS.split_whitespace().any(has_stem)
                || (3..word.len().saturating_sub(5)).any(ends_in_word)))
}

fn likeness_of_word(word: &str) -> Likeness {
    let traits = LEXICON.traits(hash(word));
    let is_inflected =
        ["ed", "ing", "tion", "ment", "ous"].iter().any(|ending| word.ends_with(ending));
    if word.starts_with(char::is_lowercase)
        || word.contains(char::is_numeric)
        || among(word, COMPANY_FORMS)
    {
        Likeness::No
    } else if traits.given() >= 2 && (traits.listed() > 0 || !is_inflected) {
        Likeness::Possible
    } else if traits.is_ordinary()
        || traits.place() >= 3
        || traits.thing() >= 2
        || is_inflected
        || is_thing(word)
    {
        if traits.is_borne_by_many() { Likeness::Faint } else { Likeness::No }
    } else {
        Likeness::Possible
    }
}

impl Name {
    pub(in crate::detect) fn read(text: &str) -> Self {
        let name = Self::read_as_english(text);
        let is_short = name.range.len() <= MAX_OTHER_SCRIPT && !text.contains(char::is_numeric);
        match is_short.then(|| world::score_alone(&text[name.range.clone()])).flatten() {
            Some(score) => name.in_other_script(score),
            None => name,
        }
    }

    /// The English lexicon knows little of other scripts, so there the tagger's log-odds decide.
    fn in_other_script(self, score: f32) -> Self {
        let likeness = match score {
            2.0.. => Likeness::Likely,
            -1.0.. => Likeness::Possible,
            -4.0.. => Likeness::Faint,
            _ => self.likeness.min(Likeness::Shaped),
        };
        let is_likely = likeness == Likeness::Likely;
        Self {
            likeness,
            has_given_name: is_likely,
            is_listed: is_likely,
            is_ever_a_name: likeness >= Likeness::Faint,
            has_ordinary_word: !is_likely,
            is_also_a_word: false,
            ..self
        }
    }

    fn read_as_english(text: &str) -> Self {
        let mut words: Vec<&str> =
            text.split(|c| !is_word(c)).filter(|word| !word.is_empty()).take(12).collect();
        while words.len() > 1 && TITLES.has(words[0]) {
            words.remove(0);
        }
        while words.len() > 2 && words.last().is_some_and(|last| SUFFIXES.has(last)) {
            words.pop();
        }
        let offset = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
        let range = match (words.first(), words.last()) {
            (Some(first), Some(last)) => offset(first)..offset(last) + last.len(),
            _ => 0..0,
        };
        let is_plain =
            text[range.clone()].chars().all(|c| is_word(c) || " \u{a0},.-'’·・".contains(c));
        let is_filler = |word: &str| {
            (word.chars().count() == 1 && !word.contains(char::is_numeric)) || PARTICLES.has(word)
        };
        let fits = is_plain && words.len() <= MAX_WORDS;
        words.retain(|word| !is_filler(word) || word.starts_with(is_unspaced));

        let traits: Vec<Traits> = words.iter().map(|word| LEXICON.traits(hash(word))).collect();
        let has_given_name = traits.iter().any(|traits| traits.given() >= 2);
        // After a given name, even a rare family name will do, as in "Brad Key".
        let ends_in_family_name =
            matches!(traits[..], [first, .., last] if first.given() == 3 && last.listed() >= 2);
        let judged = &words[..words.len() - usize::from(ends_in_family_name)];
        let grades = judged.iter().map(|word| likeness_of_word(word));
        let is_acronym =
            matches!(words[..], [word] if word.len() <= 4 && !word.contains(char::is_lowercase));
        let is_shaped = !words.is_empty()
            && words.iter().all(|word| {
                !word.starts_with(char::is_lowercase)
                    && !word.contains(char::is_numeric)
                    && !among(word, COMPANY_FORMS)
                    && !among(word, NOBODY)
            });
        let begins_with_given_name = traits.first().is_some_and(|first| first.listed() & 1 == 1);
        let likeness = match (grades.clone().min(), grades.max()) {
            _ if !fits || !is_shaped || is_acronym => Likeness::No,
            _ if text.starts_with(is_unspaced) => {
                let letters = text.chars().filter(|&c| is_word(c)).count();
                if (2..=5).contains(&letters) { Likeness::Faint } else { Likeness::No }
            }
            (Some(Likeness::No), best)
                if words.len() == 2
                    && (begins_with_given_name || best >= Some(Likeness::Possible)) =>
            {
                Likeness::Faint
            }
            (Some(Likeness::No), _) | (_, None) if words.len() <= 3 => Likeness::Shaped,
            (Some(Likeness::No), _) | (_, None) => Likeness::No,
            _ if has_given_name && words.len() > 1 => Likeness::Likely,
            (_, Some(best)) => best,
        };
        Self {
            range,
            likeness,
            words: words.len(),
            has_given_name,
            is_listed: has_given_name
                || traits.iter().any(|traits| traits.listed() > 0 && traits.person() >= 5),
            is_ever_a_name: traits.iter().any(|traits| traits.listed() > 0),
            has_ordinary_word: traits.iter().any(|traits| traits.is_ordinary()),
            is_also_a_word: matches!(traits[..], [only] if only.frequency() >= 2 && only.capitals() <= 5),
        }
    }
}

/// Whether a text could be a person's name.
pub(crate) fn could_be_name(text: &str) -> bool {
    Name::read(text).likeness >= Likeness::Faint
}
