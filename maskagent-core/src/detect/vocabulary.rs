//! The phrases of `vocabulary.txt`, in a trie that is read backwards from a value to its label.

use std::sync::LazyLock;

use foldhash::{HashMap, HashMapExt};

use super::endings::Endings;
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
    /// A property of a thing and not of a person: a product's name, a price, a due date.
    Thing,
    /// Something else, listed so that "IP address" is not read as "address".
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

impl Meaning {
    pub(super) fn kind(&self) -> Option<&Kind> {
        match self {
            Self::Personal(kind, _) => Some(kind),
            _ => None,
        }
    }

    /// Whether it names this kind, or a part of it.
    pub(super) fn is(&self, kind: &Kind) -> bool {
        self.kind() == Some(kind)
    }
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
    /// From a node and a letter to the next node, and the phrases that end there. Small entries keep
    /// the table in the processor's cache.
    edges: HashMap<u32, Edge>,
    /// Indexed by [`Edge::phrases`]. The first list is empty, for the nodes where no phrase ends.
    phrases: Vec<Vec<Phrase>>,
    /// By [`Wanted`].
    endings: [Endings; 2],
}

#[derive(Clone, Copy)]
struct Edge {
    node: u16,
    phrases: u16,
}

/// The vocabulary has no letter beyond 16 bits.
fn edge_key(node: u16, letter: char) -> Option<u32> {
    Some(u32::from(node) << 16 | u32::from(u16::try_from(letter).ok()?))
}

/// The phrases that a caller has a use for.
#[derive(Clone, Copy)]
pub(super) enum Wanted {
    Any,
    /// In text, those that announce a value which has no form of its own, and the words that may follow them.
    Announcing,
}

/// Whether a phrase could end at `end`. When in doubt, it says yes.
#[inline(always)]
pub(super) fn may_end_phrase(bytes: &[u8], end: usize, wanted: Wanted) -> bool {
    VOCABULARY.endings[wanted as usize].may_end(bytes, end)
}

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let mut trie = Vocabulary {
        edges: HashMap::with_capacity(14_000),
        phrases: vec![Vec::new()],
        endings: [Endings::new(), Endings::new()],
    };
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
            if level == "numbered" {
                for word in NUMBER_WORDS {
                    trie.add(&format!("{phrase} {word}"), &meaning, Strength::Label);
                }
            }
        }
    }
    trie
});

fn section_meaning(section: &'static str) -> Meaning {
    match section {
        "public" => Meaning::Public,
        "message" => Meaning::Message,
        "thing" => Meaning::Thing,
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
        let is_announcing = match meaning {
            Meaning::Personal(kind, _) => ![Kind::EMAIL, Kind::PHONE, Kind::UPI].contains(kind),
            other => matches!(other, Meaning::Copula | Meaning::Filler),
        };
        self.endings[Wanted::Any as usize].add(phrase, &key);
        if is_announcing && strength != Strength::FieldOnly {
            self.endings[Wanted::Announcing as usize].add(phrase, &key);
        }
        let mut edge = Edge { node: 0, phrases: 0 };
        for (index, letter) in key.char_indices().rev() {
            let node =
                u16::try_from(self.edges.len() + 1).expect("the trie has under 65,536 nodes");
            let key = edge_key(edge.node, letter).expect("the vocabulary's letters fit in 16 bits");
            let next = self.edges.entry(key).or_insert(Edge { node, phrases: 0 });
            if index == 0 && next.phrases == 0 {
                next.phrases = self.phrases.len() as u16;
                self.phrases.push(Vec::new());
            }
            edge = *next;
        }
        self.phrases[usize::from(edge.phrases)].push(Phrase {
            meaning: meaning.clone(),
            strength,
            acronym: phrase.bytes().all(|b| b.is_ascii_uppercase()),
            len: key.len(),
            spaced: phrase.contains(' '),
        });
    }
}

/// Whether all of `text` up to `end` is one phrase.
pub(super) fn is_phrase_up_to(text: &str, end: usize) -> bool {
    matches!(phrase_before(text, end, Source::Text), Some((0, _)))
}

/// The longest phrase that ends at `end`, and where it starts.
pub(crate) fn phrase_before(
    text: &str,
    end: usize,
    source: Source,
) -> Option<(usize, &'static Phrase)> {
    if source == Source::Text && !may_end_phrase(text.as_bytes(), end, Wanted::Any) {
        return None;
    }
    longest_phrase_before(text, end, source)
}

/// The same, for a caller that has made the quick test itself.
pub(super) fn longest_phrase_before(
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
            let is_joiner = matches!(c, ' ' | '-' | '_' | '.' | '\'' | '’' | '/' | '[' | ']');
            if node == 0 || gap > 2 || !is_joiner {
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
        let mut phrases = 0;
        for &f in folded[..count.min(4)].iter().rev() {
            let Some(edge) = edge_key(node, f).and_then(|key| trie.edges.get(&key)) else {
                return longest;
            };
            (node, phrases) = (edge.node, usize::from(edge.phrases));
        }
        let fits = |phrase: &&Phrase| {
            let in_capitals = || !text[start..end].bytes().any(|b| b.is_ascii_lowercase());
            (phrase.len >= compound || is_edge(text, start))
                // "it's in" does not spell SIN.
                && (phrase.len > 4 || phrase.spaced || !spaced)
                && (source == Source::Field
                    || (phrase.strength != Strength::FieldOnly && (!phrase.acronym || in_capitals())))
        };
        let candidates = trie.phrases[phrases].iter().filter(fits);
        if let Some(phrase) = candidates.min_by_key(|phrase| phrase.strength == Strength::Weak) {
            longest = Some((start, phrase));
        }
    }
    longest
}
