//! Finds a page's main article: the element with the most prose, less its links and clutter.

use super::markdown::Markdown;
use super::outline::{Child, Element, Outline};
use crate::mask::Masked;
use crate::text::among;

pub(crate) const ARTICLE_ATTRIBUTES: &[&str] = &["id", "class", "role", "href"];

const CLUTTER_TAGS: &str =
    "nav aside footer button select input textarea dialog svg iframe video audio";
const CLUTTER_ROLES: &str =
    "navigation complementary contentinfo banner search dialog menu toolbar";
/// Words of ids and classes. A wrapper around the article may have one too, as in `has-sidebar`.
const CLUTTER: &str = "nav navbar navigation navbox menu sidebar footer related recommended promo \
    advert advertisement ad ads sponsored share sharing social newsletter signup subscribe cookie \
    breadcrumb breadcrumbs pagination toolbar popup modal trending popular tags skip hidden";
/// Ids and classes of comment sections, which can have more prose than the article.
const DISCUSSION: &str = "comment comments replies disqus";
/// A block with fewer bytes of its own is a caption or a label.
const PROSE: f64 = 80.0;

#[derive(Clone, Copy, Default)]
struct Weight {
    text: f64,
    linked: f64,
    /// Text that is not in a block further down.
    loose: f64,
    loose_linked: f64,
    prose: f64,
    has_title: bool,
    /// It has a heading that is all link, as a teaser for another page does.
    teases: bool,
    /// A comment or a teaser: prose, but not the article's.
    is_aside: bool,
}

fn weigh(outline: &Outline) -> Vec<Weight> {
    let mut weights = vec![Weight::default(); outline.elements.len()];
    for (index, element) in outline.elements.iter().enumerate().rev() {
        let mut weight = Weight { has_title: element.is("h1 main"), ..Weight::default() };
        for child in &element.children {
            let inner = match child {
                Child::Element(inner) => weights[*inner],
                Child::Text(text) => {
                    let text = text.trim().len() as f64;
                    Weight { text, loose: text, ..Weight::default() }
                }
            };
            weight.text += inner.text;
            weight.linked += inner.linked;
            weight.loose += inner.loose;
            weight.loose_linked += inner.loose_linked;
            weight.prose += inner.prose;
            weight.has_title |= inner.has_title;
            weight.teases |= inner.teases;
        }
        if element.is("a") && element.attribute("href").is_some() {
            (weight.linked, weight.loose_linked, weight.prose) = (weight.text, weight.loose, 0.0);
        }
        if !element.inline {
            let is_prose = weight.loose >= PROSE && weight.loose_linked < 0.6 * weight.loose;
            weight.prose += if is_prose { weight.loose } else { 0.0 };
            (weight.loose, weight.loose_linked) = (0.0, 0.0);
        }
        weight.teases |=
            element.is("h2 h3 h4") && weight.text > 0.0 && weight.linked == weight.text;
        if !weight.has_title
            && (is_named(element, DISCUSSION) || (weight.teases && element.is("li")))
        {
            (weight.is_aside, weight.prose) = (true, 0.0);
        }
        weights[index] = weight;
    }
    weights
}

/// Whether a word of the element's id or classes is in the list.
fn is_named(element: &Element, list: &str) -> bool {
    let names = ["id", "class"].into_iter().filter_map(|name| element.attribute(name));
    let mut words =
        names.flat_map(|names| names.split([' ', '-', '_'])).filter(|word| !word.is_empty());
    !element.is("html body article main code span a") && words.any(|word| among(word, list))
}

fn is_clutter(element: &Element, weight: &Weight, page: &Weight) -> bool {
    let is_marked = element.is(CLUTTER_TAGS)
        || element.attribute("role").is_some_and(|role| among(role, CLUTTER_ROLES));
    let holds_article = weight.prose > page.prose * if weight.has_title { 0.1 } else { 0.5 };
    weight.is_aside || ((is_marked || is_named(element, CLUTTER)) && !holds_article)
}

/// The article of one frame, with its merit.
fn find(outline: &Outline) -> Option<(f64, Masked)> {
    let (elements, weights) = (&outline.elements, weigh(outline));
    let is_skipped = |(element, weight)| is_clutter(element, weight, &weights[0]);
    let mut skipped: Vec<bool> = elements.iter().zip(&weights).map(is_skipped).collect();
    // The prose that is left in each element once the clutter is gone, and all its other text.
    let mut kept: Vec<f64> = weights.iter().map(|weight| weight.prose).collect();
    for (index, element) in elements.iter().enumerate().rev() {
        let lost: f64 = element.inner().map(|inner| weights[inner].prose - kept[inner]).sum();
        kept[index] = if skipped[index] { 0.0 } else { (kept[index] - lost).max(0.0) };
    }
    for (index, element) in elements.iter().enumerate() {
        element.inner().for_each(|inner| skipped[inner] |= skipped[index]);
    }
    let merit = |index: usize| {
        let Weight { text, linked, .. } = weights[index];
        let other = text - kept[index];
        kept[index] - 0.3 * other - 0.5 * linked.min(other)
    };
    let candidates = (0..elements.len()).filter(|&index| !skipped[index] && kept[index] > 0.0);
    let mut best = candidates.max_by(|&a, &b| merit(a).total_cmp(&merit(b)))?;
    let worth = kept[best];
    // Long lists of references can outweigh the prose, so that a single section scores best.
    let total = kept[0];
    if worth < 0.4 * total {
        let holders =
            (0..elements.len()).filter(|&index| !skipped[index] && kept[index] >= 0.7 * total);
        best = holders.max().filter(|&holder| holder < best).unwrap_or(best);
    }

    for (index, (element, weight)) in elements.iter().zip(&weights).enumerate() {
        let is_link_list = element.is("div section ul header table")
            && weight.prose == 0.0
            && weight.linked > 0.7 * weight.text;
        skipped[index] |= is_link_list && !weight.has_title && index != best;
    }
    let mut markdown = Markdown::new(outline, &skipped);
    let is_title = |&index: &usize| elements[index].is("h1") && weights[index].text > 0.0;
    if !weights[best].has_title
        && let Some(title) = (0..best).rfind(is_title)
    {
        markdown.title(title);
    }
    markdown.element(best);
    Some((worth, markdown.finish()))
}

/// The main article as Markdown, from whichever frame has it.
pub(crate) fn article(frames: &[Outline]) -> Option<Masked> {
    let found = frames.iter().filter(|outline| !outline.elements.is_empty()).filter_map(find);
    found.max_by(|(one, _), (other, _)| one.total_cmp(other)).map(|(_, markdown)| markdown)
}
