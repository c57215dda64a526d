//! The phrases of `vocabulary.txt`, in a trie that is read backwards from a value to its label.

use std::sync::LazyLock;

use foldhash::{HashMap, HashMapExt};

use crate::kind::{Kind, Part};
use crate::text::{fold, fold_char, is_edge, is_word};

/// What follows a `numbered` phrase to make it a label.
const NUMBER_WORDS: [&str; 5] = ["number", "no", "nr", "num", "id"];

/// What a phrase says about the value beside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Personal(Kind, Option<Part>),
    /// A search box, a quantity, a coupon.
    Public,
    /// Free text.
    Message,
    /// Something else, listed so that "company name" is not read as "name".
    Other,
    /// An order number, an ISBN: digits that identify a thing.
    Reference,
    /// A verb that announces a phone number.
    Call,
    /// A day, month or year of some date.
    DatePart(Part),
    /// "is": may stand between a label and its value.
    Copula,
    /// "number": may stand between a label and its value.
    Filler,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Strength {
    Label,
    Weak,
    FieldOnly,
}

#[derive(Debug)]
pub(crate) struct Phrase {
    pub meaning: Meaning,
    pub strength: Strength,
    /// Written in capitals, because in lower case it is an ordinary word.
    pub acronym: bool,
    /// The number of folded bytes.
    pub len: usize,
    spaced: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Text,
    /// A field's attributes, where words run together as in `txtfirstname`.
    Field,
}

struct Vocabulary {
    edges: HashMap<(u32, char), u32>,
    /// The phrases that end at each node.
    phrases: Vec<Vec<Phrase>>,
}

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let mut trie = Vocabulary { edges: HashMap::with_capacity(16_384), phrases: vec![Vec::new()] };
    let mut meaning = Meaning::Other;
    for line in include_str!("vocabulary.txt").lines().filter(|line| !line.starts_with('#')) {
        if let Some(section) = line.strip_prefix('[') {
            meaning = section_meaning(section.trim_end_matches(']'));
        }
        let Some((level, phrases)) = line.split_once(": ") else { continue };
        for phrase in phrases.split(", ") {
            let strength = match level {
                "label" => Strength::Label,
                "field" => Strength::FieldOnly,
                _ => Strength::Weak,
            };
            trie.add(phrase, &meaning, strength);
            for word in NUMBER_WORDS.iter().filter(|_| level == "numbered") {
                trie.add(&format!("{phrase} {word}"), &meaning, Strength::Label);
            }
        }
    }
    trie
});

fn section_meaning(section: &'static str) -> Meaning {
    match section {
        "public" => Meaning::Public,
        "message" => Meaning::Message,
        "other" => Meaning::Other,
        "reference" => Meaning::Reference,
        "call" => Meaning::Call,
        "copula" => Meaning::Copula,
        "filler" => Meaning::Filler,
        _ => match (section.split_once('.'), Part::parse(section)) {
            (Some((kind, part)), _) => Meaning::Personal(Kind::named(kind), Part::parse(part)),
            (None, Some(part)) => Meaning::DatePart(part),
            (None, None) => Meaning::Personal(Kind::named(section), None),
        },
    }
}

impl Vocabulary {
    fn add(&mut self, phrase: &str, meaning: &Meaning, strength: Strength) {
        let key = fold(phrase);
        let mut node = 0;
        for c in key.chars().rev() {
            node = *self.edges.entry((node, c)).or_insert_with(|| {
                self.phrases.push(Vec::new());
                self.phrases.len() as u32 - 1
            });
        }
        self.phrases[node as usize].push(Phrase {
            meaning: meaning.clone(),
            strength,
            acronym: phrase.bytes().all(|b| b.is_ascii_uppercase()),
            len: key.len(),
            spaced: phrase.contains(' '),
        });
    }
}

/// The longest phrase that ends at `end`, and where it starts.
pub(crate) fn phrase_before(
    text: &str,
    end: usize,
    source: Source,
) -> Option<(usize, &'static Phrase)> {
    let trie = &*VOCABULARY;
    // How long a phrase must be to count at the end of a longer word.
    let compound = if source == Source::Field { 5 } else { 8 };
    let (mut node, mut gap, mut spaced, mut longest) = (0, 0, false, None);
    for (start, c) in text[..end].char_indices().rev() {
        if !is_word(c) {
            gap += 1;
            spaced |= c != '.' && c != '-';
            if node == 0
                || gap > 2
                || !matches!(c, ' ' | '-' | '_' | '.' | '\'' | '’' | '/' | '[' | ']')
            {
                break;
            }
            continue;
        }
        gap = 0;
        let (mut folded, mut count) = (['\0'; 4], 0);
        fold_char(c, |f| {
            folded[count.min(3)] = f;
            count += 1;
        });
        for &f in folded[..count.min(4)].iter().rev() {
            let Some(&next) = trie.edges.get(&(node, f)) else { return longest };
            node = next;
        }
        let fits = |phrase: &&Phrase| {
            let in_capitals = || !text[start..end].bytes().any(|b| b.is_ascii_lowercase());
            (phrase.len >= compound || is_edge(text, start))
                // "it's in" does not spell SIN.
                && (phrase.len > 4 || phrase.spaced || !spaced)
                && (source == Source::Field
                    || (phrase.strength != Strength::FieldOnly && (!phrase.acronym || in_capitals())))
        };
        let candidates = trie.phrases[node as usize].iter().filter(fits);
        if let Some(phrase) = candidates.min_by_key(|phrase| phrase.strength == Strength::Weak) {
            longest = Some((start, phrase));
        }
    }
    longest
}
