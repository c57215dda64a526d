//! From the tagger's scores to whole names.

use foldhash::HashSet;

use super::features::is_candidate;
use super::lexicon::{Traits, hash};
use super::likeness::is_thing;
use super::tagger::score;
use super::tokens::{Gap, Shape, Token};
use super::{LEXICON, is_ordinary, world};
use crate::detect::label::{Label, Link};
use crate::detect::vocabulary::{Source, is_phrase_up_to, phrase_before};
use crate::detect::{Finding, finding};
use crate::kind::Kind;
use crate::text::date::month_named;
use crate::text::names::{PARTICLES, TITLES};
use crate::text::vectors::indexes_where;
use crate::text::{among, clipped, is_unspaced, is_word};

// In log-odds. Half a name is a leak, so a name goes on more readily than it starts.
const SURE: f32 = 1.0;
const STARTS_A_NAME: f32 = 0.55;
/// Two such words in a row are enough, too.
const HALF_A_NAME: f32 = -0.7;
const CONTINUES_A_NAME: f32 = -2.0;
const REPEATS_A_NAME: f32 = -3.5;
/// Below this, even the place beside a label does not make a name of a text in another script.
const NO_NAME: f32 = -6.0;
/// A label with its value mostly ends the row, so where more cells follow, it takes more.
const NO_NAME_IN_MID_ROW: f32 = -2.5;
const MAX_WORDS: usize = 7;

/// The rule of a name that rests on nothing but the tagger's guess.
pub(in crate::detect) const TAGGER: &str = "name-tagger";

/// Whether the token at `index` can belong to the same name as the one before.
fn joins(text: &str, tokens: &[Token], index: usize) -> bool {
    let (before, token) = (&tokens[index - 1], &tokens[index]);
    match token.gap {
        Gap::Space | Gap::Hyphen => true,
        Gap::Apostrophe => before.range().len() == 1 && token.range().len() > 1,
        Gap::Stop | Gap::Dot => {
            before.shape == Shape::Initial || among(&text[before.range()], "st")
        }
        _ => false,
    }
}

fn is_title(word: &str) -> bool {
    TITLES.has(word)
}

/// Whether the token at `index` follows "Mr" or the like.
fn has_title(text: &str, tokens: &[Token], index: usize) -> bool {
    let Some(before) = tokens.get(index.wrapping_sub(1)) else { return false };
    let word = &text[before.range()];
    before.shape == Shape::Title
        && matches!(tokens[index].gap, Gap::Space | Gap::Stop)
        && is_title(word)
        && !before.claimed
        && !among(word, "miss sir dame sr")
}

/// Whether a word that is otherwise unknown has an ending that only family names have.
fn ends_like_a_family_name(text: &str, token: &Token) -> bool {
    const ENDINGS: [&str; 25] = [
        "ov", "ova", "ová", "ev", "eva", "enko", "chuk", "sky", "ski", "ska", "wicz", "czyk", "ić",
        "vich", "escu", "eanu", "oğlu", "oglu", "poulos", "akis", "shvili", "dze", "sson",
        "dóttir", "nen",
    ];
    let word = &text[token.range()];
    token.traits == Traits::default()
        && ENDINGS.iter().any(|ending| word.len() >= ending.len() + 4 && word.ends_with(ending))
}

/// Raises the scores of words that are names by their place, although they are mostly something
/// else: after a title, after a given name, or on either side of a middle initial.
fn raise_by_place(text: &str, tokens: &[Token], scores: &mut [f32]) {
    let is_word = |index: usize| {
        tokens.get(index).is_some_and(|token| token.shape == Shape::Title && !token.claimed)
    };
    let is_joined = |index: usize| index < tokens.len() && joins(text, tokens, index);
    let could_be_name = |token: &Token| {
        let is_open = (token.shape == Shape::Title) & !token.claimed & !token.is_foreign;
        is_open & (!token.traits.is_ordinary() | token.traits.is_borne_by_many())
    };
    for index in indexes_where(tokens.iter(), could_be_name).filter(|&index| index > 0) {
        let (traits, before) = (tokens[index].traits, tokens[index - 1].traits);
        let follows_given_name = is_word(index - 1)
            && tokens[index].gap == Gap::Space
            && before.given() >= 2
            && before.place() < 2
            && before.frequency() < 3
            && !before.is_ordinary()
            && (traits.is_borne_by_many() || traits == Traits::default())
            && !(is_joined(index + 1) && is_word(index + 1))
            && !(index > 1
                && is_joined(index - 1)
                && is_word(index - 2)
                && scores[index - 2] < 0.0
                && tokens[index - 2].gap == Gap::Space);
        let follows_initial = index > 1
            && tokens[index - 1].shape == Shape::Initial
            && is_word(index - 2)
            && is_joined(index - 1)
            && is_joined(index)
            && (!tokens[index - 2].traits.is_ordinary() || tokens[index - 2].traits.given() >= 2)
            && scores[index].max(scores[index - 2]) > STARTS_A_NAME;
        let first = match () {
            _ if follows_initial => index - 2,
            _ if follows_given_name => index - 1,
            _ if has_title(text, tokens, index)
                || ends_like_a_family_name(text, &tokens[index]) =>
            {
                index
            }
            _ if is_joined(index)
                && has_title(text, tokens, index - 1)
                && scores[index - 1] > SURE =>
            {
                index
            }
            _ => continue,
        };
        scores[first..=index].iter_mut().for_each(|score| *score = score.max(3.0 * SURE));
    }
}

/// Whether the tagger has taken a product, a drug or a part of a code for a name.
fn names_a_thing(text: &str, words: &[Token], next: Option<&Token>) -> bool {
    let is_in_code = |word: &Token| {
        word.shape == Shape::Upper
            && (word.gap == Gap::Hyphen || next.is_some_and(|next| next.gap == Gap::Hyphen))
    };
    match words {
        [word] => is_in_code(word) || is_thing(&text[word.range()]),
        _ => {
            words.iter().all(|word| word.traits.given() == 0)
                && words.iter().any(|word| is_thing(&text[word.range()]))
                && words.iter().all(|word| word.shape != Shape::Initial)
        }
    }
}

pub(super) fn find(text: &str, tokens: &[Token], found: &mut Vec<Finding>) {
    let mut before = &Token::EDGE;
    let is_wanted = |token| {
        is_candidate(std::mem::replace(&mut before, token), token)
            & !token.claimed
            & !token.is_foreign
    };
    let candidates: Vec<usize> = indexes_where(tokens.iter(), is_wanted).collect();
    let mut scores = vec![f32::MIN; tokens.len()];
    score(text, tokens, &candidates, &mut scores);
    raise_by_place(text, tokens, &mut scores);
    let hopeful: Vec<usize> =
        indexes_where(scores.iter(), |&score| score > REPEATS_A_NAME).collect();

    // Once a full name is known, its parts count wherever the tagger has no strong objection.
    let is_pair =
        |&&i: &&usize| i > 0 && scores[i - 1].min(scores[i]) > 0.0 && joins(text, tokens, i);
    let parts = hopeful.iter().filter(is_pair).flat_map(|&i| &tokens[i - 1..=i]);
    let parts: HashSet<u32> =
        parts.filter(|token| token.range().len() > 2).map(|token| token.hash).collect();
    for &index in &hopeful {
        let (score, token) = (&mut scores[index], &tokens[index]);
        let least = if token.traits.is_ordinary() { CONTINUES_A_NAME } else { REPEATS_A_NAME };
        if (least..SURE).contains(score) && parts.contains(&token.hash) {
            *score = SURE;
        }
    }

    let is_particle = |i: usize| PARTICLES.has(&text[tokens[i].range()]);
    // Beside a name, a capitalised word that means nothing else is more of it.
    let is_obscure = |token: &Token| {
        let traits = token.traits;
        let is_rare = traits.frequency() == 0 && traits.place().max(traits.thing()) < 2;
        matches!(token.shape, Shape::Title | Shape::Mixed)
            && (is_rare || (traits.listed() & 1 == 1 && traits.frequency() < 2))
    };
    let continues = |i: usize| {
        (scores[i] > CONTINUES_A_NAME || (is_obscure(&tokens[i]) && !tokens[i].claimed))
            && !is_title(&text[tokens[i].range()])
    };
    // The "J." of J. Smith, the "O" of O'Neil and the "al" of al-Rashid.
    let is_prefix = |i: usize| match tokens[i + 1].gap {
        Gap::Hyphen => is_particle(i),
        Gap::Apostrophe => true,
        Gap::Space if among(&text[tokens[i].range()], "van von") => true,
        Gap::Space if among(&text[tokens[i].range()], "der den") => {
            i > 0 && among(&text[tokens[i - 1].range()], "van von")
        }
        gap => {
            tokens[i].shape == Shape::Initial
                && (gap != Gap::Space || !among(&text[tokens[i].range()], "a i"))
        }
    };
    let starts = |i: usize| {
        let has_partner = || {
            scores.get(i + 1).is_some_and(|&next| next > HALF_A_NAME) && joins(text, tokens, i + 1)
        };
        let traits = tokens[i].traits;
        // "Bell" and "Moon" are family names, but alone they are mostly words. "Jan 9" is a date.
        let is_word = traits.frequency() >= 2 && traits.capitals() <= 4 && traits.given() < 2;
        let is_date = || {
            tokens.get(i + 1).is_some_and(|next| next.shape == Shape::Number)
                && month_named(&text[tokens[i].range()]).is_some()
        };
        let least = if is_word { 2.0 * SURE } else { STARTS_A_NAME };
        scores[i] > HALF_A_NAME
            && tokens[i].range().len() > 1
            && (scores[i] > least || has_partner())
            && !is_date()
    };
    let mut next = 0;
    for &seed in &hopeful {
        if seed < next || !starts(seed) {
            continue;
        }
        let (mut first, mut last) = (seed, seed);
        while first > next
            && joins(text, tokens, first)
            && (continues(first - 1) || is_prefix(first - 1))
        {
            first -= 1;
        }
        // "van der" and a middle initial belong to the name if more of it follows.
        for index in seed + 1..tokens.len().min(first + MAX_WORDS) {
            if !joins(text, tokens, index) {
                break;
            }
            let bridged = index > last + 1
                && tokens[index].shape == Shape::Title
                && !tokens[index].traits.is_ordinary()
                && tokens[index].traits.place() < 2;
            if (continues(index) || bridged) && !tokens[index].claimed {
                last = index;
            } else if !is_particle(index) && tokens[index].shape != Shape::Initial {
                break;
            }
        }
        let best = scores[first..=last].iter().fold(f32::MIN, |best, &score| best.max(score));
        let confidence = (1.0 / (1.0 + (-best).exp())).clamp(0.5, 0.95);
        let range = tokens[first].range().start..tokens[last].range().end;
        let is_label = |token: &Token| {
            phrase_before(text, token.range().end, Source::Text)
                .is_some_and(|(start, phrase)| start <= range.start && phrase.len > 4)
        };
        if has_title(text, tokens, first) {
            found.push(finding(Kind::PERSON, range, confidence, "name-title"));
        } else if !is_title(&text[range.clone()])
            && !tokens[last..].iter().take(2).any(is_label)
            && !names_a_thing(text, &tokens[first..=last], tokens.get(last + 1))
        {
            found.push(finding(Kind::PERSON, range, confidence, TAGGER));
        }
        next = last + 1;
    }
}

/// The length of the name that `label` announces at the start of `rest`. The words may be unknown.
pub(in crate::detect) fn labelled_name(rest: &str, label: &Label) -> Option<usize> {
    let is_part = |c: char| (is_word(c) && !c.is_numeric()) || "-'’.·・".contains(c);
    let stop = rest.char_indices().take(80).find(|&(_, c)| !is_part(c) && c != ' ');
    let run = stop.map_or(clipped(rest, 80), |(at, _)| &rest[..at]);
    // An apostrophe at the end closes a quotation.
    let run = run.find("' ").map_or(run, |close| &run[..close]).trim_end_matches('\'');
    let fills_cell = rest[run.len()..].chars().next().is_none_or(|c| "\r\n\t\"',;|。".contains(c));
    let is_label = |len: usize| is_phrase_up_to(rest, len);
    // In a row of headings, the cell after "Name" is another heading.
    let is_by_place = label.below || label.link == Link::Cell;
    let least = if rest[run.len()..].starts_with('\t') { NO_NAME_IN_MID_ROW } else { NO_NAME };
    if is_by_place && world::score_alone(run.trim_end()).is_some_and(|score| score < least) {
        return None;
    }
    if run.starts_with(is_unspaced) {
        let name = run.split("です").next()?.trim_end().trim_end_matches(['様', '殿']);
        let name = if name.chars().count() > 12 || rest[name.len()..].starts_with(':') {
            name.split(' ').next()?
        } else {
            name
        };
        let fits = (2..=12).contains(&name.chars().count()) && !is_label(name.len());
        return (fits && label.link > Link::Space && !rest[name.len()..].starts_with(':'))
            .then_some(name.len());
    }

    let lower_case = run.starts_with(char::is_lowercase);
    let (mut len, mut telling, mut at) = (0, false, 0);
    for (count, word) in run.split(' ').take(5).enumerate() {
        let (start, bare) = (at, word.trim_end_matches('.'));
        at += word.len() + 1;
        let traits = LEXICON.traits(hash(bare));
        let fits = if lower_case {
            traits.person() >= 3 || !traits.is_ordinary()
        } else {
            !word.starts_with(char::is_lowercase)
        };
        let starts_next_label = count > 0 && rest[start + bare.len()..].starts_with(':');
        if count > 0 && PARTICLES.has(word) {
            continue;
        } else if !fits || !bare.starts_with(is_word) || starts_next_label {
            break;
        }
        // A bare "Name" also heads files and products, so there the value must look like a name.
        telling |= if label.is_weak() {
            traits.person() >= 4
                || (count == 0
                    && traits.listed() & 1 == 1
                    && label.link == Link::Sign
                    && run.split(' ').count() == 2)
                || (traits == Traits::default() && !lower_case && run.contains(' '))
        } else {
            !is_ordinary(bare) || traits.person() >= 2
        };
        len = start + bare.len();
        if bare.len() < word.len() && bare.len() > 1 && !TITLES.has(bare) {
            break;
        }
    }
    let whole = fills_cell && len >= run.trim_end_matches([' ', '.']).len();
    let announced = match label.link {
        Link::Space => false,
        _ if is_by_place => whole && telling,
        Link::Sign => telling || (!label.is_weak() && !lower_case),
        _ => telling,
    };
    (announced && len > 1 && !is_label(len)).then_some(len)
}
