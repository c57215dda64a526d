//! Reads a masked goal: which things it names, and what it wants done with them.
//!
//! It knows the common verbs of a few languages. Where it understands nothing, the model is left to
//! choose among everything.

use std::ops::Range;

use crate::mask::{Masked, masked};
use crate::text::{among, fold, is_unspaced, is_word};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verb {
    /// Click it, or choose it.
    Point,
    Untick,
    Enter,
    Send,
    /// Find something out.
    Look,
}

const VERBS: [(Verb, &str); 5] = [
    (
        Verb::Point,
        "click clicking press pressing hit tap push select selecting choose pick tick check open switch follow \
        klicke klick drucke wahle offne clique cliquez appuie appuyez choisis choisissez ouvre pulsa clic elige selecciona abre escolha",
    ),
    (Verb::Untick, "untick uncheck deselect"),
    (
        Verb::Enter,
        "enter type fill write put input insert paste set change search log login sign register \
        gib fulle schreibe suche saisis saisissez remplis remplissez ecris cherche escribe introduce rellena busca digite preencha",
    ),
    (
        Verb::Send,
        "submit submitting send sending absenden abschicken sende envoie envoyer envoyez soumettre envia enviar envies",
    ),
    (Verb::Look, "find get look show read finde trouve encuentra"),
];
const NEGATIONS: &str = "not don dont never without except nicht ohne pas sans sin nao sem";
/// Words that begin a question even without its mark.
const ASKING: &str = "what which who where why how summarise summarize explain describe translate";
const TELLING: &str = "tell say give list";
const FILLER: &str = "a an the to of in on into at by for from with and or then that this it as is my me i you your please \
    der die das und le la les de du et el los y o";
const ARTICLES: &str = "a an the this my our der die das den dem des ein eine einen einem einer \
    diese dieses diesen diesem mein meine meinen meinem im am ins zum zur vom";
const JOINTS: &str = "and then please und dann et puis y luego";
const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth";
const QUOTES: [(char, char); 5] = [('"', '"'), ('“', '”'), ('„', '“'), ('«', '»'), ('\'', '\'')];

/// A word or a placeholder, in a form that can be compared.
pub(super) struct Word {
    pub range: Range<usize>,
    pub key: String,
}

pub(super) fn words(text: &str) -> Vec<Word> {
    let (mut words, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let inside =
            rest.strip_prefix('[').and_then(|rest| rest.split_once(']')).map(|(name, _)| name);
        let placeholder = inside.filter(|name| name.contains('_') && !name.contains([' ', '[']));
        let (length, key) = match placeholder {
            Some(name) => (name.len() + 2, format!("[{}]", name.split('~').next().unwrap_or(name))),
            None => {
                let end = rest.find(|c| !is_word(c) || is_unspaced(c)).unwrap_or(rest.len());
                let length = end.max(first.len_utf8());
                let key = fold(&rest[..length]);
                let place = ORDINALS.split(' ').position(|word| word == key);
                (length, place.map_or(key, |place| ordinal(place + 1).into()))
            }
        };
        words.extend((!key.is_empty()).then(|| Word { range: at..at + length, key }));
        at += length;
    }
    words
}

pub(super) fn ordinal(number: usize) -> Masked {
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    masked!("{}{}", number, ending)
}

/// Where a goal names something.
#[derive(Clone)]
pub(super) struct Mention {
    /// By word.
    pub span: Range<usize>,
    /// The verb that it follows, and how many words stand between them.
    pub verb: Option<(Verb, usize)>,
    pub quoted: bool,
    /// It has the same letter case and punctuation.
    pub exact: bool,
    pub negated: bool,
    /// It stands where an order's verb does, as in "open the mail and forward it".
    pub leads: bool,
}

impl Mention {
    /// Whether the goal says in so many words to click or choose it.
    pub(super) fn is_target(&self) -> bool {
        let is_pointed_at =
            matches!(self.verb, Some((Verb::Point, distance)) if self.quoted || distance <= 3);
        (is_pointed_at || self.leads) && !self.negated
    }
}

pub(super) struct Wording<'a> {
    text: &'a str,
    words: Vec<Word>,
    quotes: Vec<Quote>,
}

/// What stands between a pair of quotation marks.
struct Quote {
    words: Range<usize>,
    bytes: Range<usize>,
}

impl<'a> Wording<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let (words, mut quotes, mut at) = (words(text), Vec::new(), 0);
        // An apostrophe follows a letter, and an opening quote does not.
        let opens = |&(at, c): &(usize, char)| {
            QUOTES.iter().any(|&(opening, _)| opening == c)
                && !text[..at].ends_with(char::is_alphanumeric)
        };
        while let Some((open, mark)) =
            text.char_indices().skip_while(|&(byte, _)| byte < at).find(opens)
        {
            at = open + mark.len_utf8();
            let pair = QUOTES.iter().find(|&&(opening, _)| opening == mark);
            let close =
                pair.and_then(|&(_, closing)| Some((at + text[at..].find(closing)?, closing)));
            if let Some((end, mark)) = close {
                let word_at = |byte| words.partition_point(|word| word.range.start < byte);
                quotes.push(Quote { words: word_at(at)..word_at(end), bytes: at..end });
                at = end + mark.len_utf8();
            }
        }
        Self { text, words, quotes }
    }

    fn is_quoted(&self, word: usize) -> bool {
        self.quotes.iter().any(|quote| quote.words.contains(&word))
    }

    fn verb_at(&self, word: usize) -> Option<Verb> {
        let (verb, _) = VERBS.iter().find(|(_, list)| among(&self.words[word].key, list))?;
        (!self.is_quoted(word)).then_some(*verb)
    }

    /// The words of the same sentence before this one, the nearest first.
    fn before(&self, word: usize) -> impl Iterator<Item = usize> {
        let goes_on = |&at: &usize| {
            let gap = &self.text[self.words[at].range.end
                ..self.words.get(at + 1).map_or(self.text.len(), |next| next.range.start)];
            ![". ", "; ", "! ", "? ", "\n"].iter().any(|stop| gap.contains(stop))
        };
        (0..word).rev().take_while(goes_on)
    }

    fn is_negated(&self, word: usize) -> bool {
        self.before(word)
            .take(3)
            .any(|at| among(&self.words[at].key, NEGATIONS) && !self.is_quoted(at))
    }

    fn mention(&self, span: Range<usize>, name: &str) -> Mention {
        let verb = self.before(span.start).find_map(|at| Some((self.verb_at(at)?, at)));
        let quote = self.quotes.iter().find(|quote| quote.words == span);
        let bare = || self.words[span.start].range.start..self.words[span.end - 1].range.end;
        Mention {
            verb: verb.map(|(verb, at)| (verb, span.start - at - 1)),
            quoted: quote.is_some(),
            leads: quote.is_none()
                && matches!(self.verb_at(span.start), None | Some(Verb::Send | Verb::Enter))
                && self.text[bare()].starts_with(char::is_alphabetic)
                && self
                    .before(span.start)
                    .next()
                    .is_none_or(|at| among(&self.words[at].key, JOINTS)),
            exact: self.text[quote.map_or_else(bare, |quote| quote.bytes.clone())].trim()
                == name.trim(),
            negated: self.is_negated(span.start) || verb.is_some_and(|(_, at)| self.is_negated(at)),
            span,
        }
    }

    /// The places where the goal has all of `name`. Half of a quotation does not count.
    pub(super) fn mentions(&self, name: &str) -> Vec<Mention> {
        let wanted = words(name);
        let starts = 0..(self.words.len() + 1).saturating_sub(wanted.len());
        let matches = |&at: &usize| {
            !wanted.is_empty()
                && self.words[at..].iter().zip(&wanted).all(|(word, other)| word.key == other.key)
        };
        let found = starts.filter(matches).map(|at| self.mention(at..at + wanted.len(), name));
        found.filter(|mention| mention.quoted || !self.is_quoted(mention.span.start)).collect()
    }

    /// Each quotation, with its text.
    pub(super) fn quotations(&self) -> impl Iterator<Item = (Mention, &'a str)> {
        let filled = self.quotes.iter().filter(|quote| !quote.words.is_empty());
        filled.map(|quote| (self.mention(quote.words.clone(), ""), &self.text[quote.bytes.clone()]))
    }

    /// What the goal spells out that could be typed: quotations, placeholders, numbers and dates.
    pub(super) fn literals(&self) -> Vec<&'a str> {
        let quoted = self.quotations().filter(|(mention, _)| !mention.is_target());
        let mut found: Vec<_> = quoted.map(|(mention, text)| (mention.span.start, text)).collect();
        let mut done = 0;
        for (at, word) in self.words.iter().enumerate().filter(|&(at, _)| !self.is_quoted(at)) {
            let rest = &self.text[word.range.start..];
            let token = rest.split(' ').next().unwrap_or(rest);
            let number = token.trim_end_matches(['.', ',', ';', '!', '?', ')']);
            let is_number = number.starts_with(|c: char| c.is_ascii_digit())
                && !number.ends_with(char::is_alphabetic);
            if word.key.starts_with('[') {
                found.push((at, &self.text[word.range.clone()]));
            } else if is_number && word.range.start >= done {
                let half_of_day =
                    rest[number.len()..].get(..3).filter(|next| among(next.trim_start(), "am pm"));
                let number = &rest[..number.len() + half_of_day.map_or(0, str::len)];
                done = word.range.start + number.len();
                found.push((at, number));
            }
        }
        crate::order::sort(&mut found, |&(at, _)| (at, 0));
        found.into_iter().map(|(_, literal)| literal).collect()
    }

    /// The names in the goal that are not masked, such as a town's or a firm's: capitalised words in
    /// mid-sentence that it does not say to click.
    pub(super) fn names(&self) -> Vec<&'a str> {
        let is_capitalised = |at: usize| {
            let word = &self.text[self.words[at].range.clone()];
            word.starts_with(char::is_uppercase)
                && word.contains(char::is_lowercase)
                && !self.is_quoted(at)
                && self.verb_at(at).is_none()
                && self.before(at).next().is_some()
        };
        // German capitalises all its nouns, and a heading all its words.
        let is_noun = |at: usize| among(&self.words[at - 1].key, ARTICLES);
        let is_lower = |word: &Word| self.text[word.range.clone()].starts_with(char::is_lowercase);
        if !self.words.iter().any(is_lower) {
            return Vec::new();
        }
        let all: Vec<usize> = (0..self.words.len()).filter(|&at| is_capitalised(at)).collect();
        let is_next = |&a: &usize, &b: &usize| {
            self.text[self.words[a].range.end..self.words[b].range.start] == *" "
        };
        let spans = all.chunk_by(is_next).map(|run| run[0]..run[run.len() - 1] + 1);
        spans
            .filter(|span| !is_noun(span.start) && !self.mention(span.clone(), "").is_target())
            .map(|span| self.words[span.start].range.start..self.words[span.end - 1].range.end)
            .map(|bytes| &self.text[bytes])
            .collect()
    }

    /// Whether all that it asks for is to fill something in and send it.
    pub(super) fn is_one_entry(&self) -> bool {
        let is_joint = |at: usize| among(&self.words[at].key, JOINTS);
        let leads = |&at: &usize| {
            !is_joint(at) && !self.is_quoted(at) && self.before(at).next().is_none_or(is_joint)
        };
        (0..self.words.len()).filter(leads).all(|at| {
            let key = &self.words[at].key;
            matches!(self.verb_at(at), Some(Verb::Enter | Verb::Send))
                || (at > 0 && (among(key, FILLER) || !key.starts_with(char::is_alphabetic)))
        })
    }

    /// How much of `text` is also in the goal. A value counts for more than a word.
    pub(super) fn overlap(&self, text: &str) -> usize {
        let theirs = words(text);
        let stem = |key: &str| -> String {
            key.chars().take(if key.starts_with(char::is_alphabetic) { 5 } else { 99 }).collect()
        };
        let shared = self.words.iter().enumerate().filter(|(_, word)| {
            !among(&word.key, FILLER)
                && theirs.iter().any(|other| stem(&other.key) == stem(&word.key))
        });
        shared
            .map(|(at, word)| if word.key.starts_with('[') || self.is_quoted(at) { 2 } else { 1 })
            .sum()
    }

    pub(super) fn has(&self, verb: Verb) -> bool {
        (0..self.words.len()).any(|at| self.verb_at(at) == Some(verb) && !self.is_negated(at))
    }

    pub(super) fn has_word(&self, list: &str) -> bool {
        self.words.iter().any(|word| among(&word.key, list))
    }

    /// Whether the goal says to send a form, or not to.
    pub(super) fn sending(&self) -> Option<bool> {
        let sends = (0..self.words.len()).filter(|&at| self.verb_at(at) == Some(Verb::Send));
        sends.map(|at| !self.is_negated(at)).min()
    }

    /// Whether it wants an answer in words, and nothing done.
    pub(super) fn is_question(&self) -> bool {
        let keys = self.words.iter().map(|word| word.key.as_str());
        let mut words = keys.filter(|&word| word != "please").peekable();
        // "Can you delete it?" is an order.
        let is_request = words.next_if(|word| among(word, "can could would will")).is_some()
            && words.next_if_eq(&"you").is_some();
        let first = words.next().unwrap_or_default();
        let wants_words = among(first, TELLING)
            && words.next().is_some_and(|next| among(next, "me the all what"));
        among(first, ASKING)
            || wants_words
            || (!is_request && self.text.trim_end().ends_with(['?', '？']))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::agent::ask::partial_answer;
    use crate::document::html_text;

    const TEXT: &str = r#"(click|type|not|and|Oslo|3|10:24|pm|\[A_1\]|é|中|İ|<p|<!--|</|<script|"answer":|\\u|[ "'“”„«».,>=\[\]_\\\n]){0,14}"#;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::with_cases(3000) })]

        #[test]
        fn no_text_panics_a_reader(text in TEXT, name in TEXT) {
            let goal = Wording::new(&text);
            prop_assert!(goal.literals().iter().all(|literal| text.contains(literal)));
            prop_assert!(goal.names().iter().all(|name| text.contains(name)));
            _ = goal.is_one_entry();
            prop_assert!(goal.mentions(&name).iter().all(|mention| !mention.span.is_empty()));
            _ = (goal.overlap(&name), goal.is_question(), goal.sending(), partial_answer(&text));
            prop_assert!(html_text(&text).len() <= text.len());
        }
    }
}
