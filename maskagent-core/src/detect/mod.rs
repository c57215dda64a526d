//! Text to findings, and a field's facts to its purpose.

mod access_log;
mod aligned;
mod answers;
mod card;
mod checksum;
mod column;
mod custom;
mod digits;
mod email;
mod endings;
mod evidence;
mod field;
mod headings;
mod iban;
mod id_table;
mod ids;
mod ip;
mod key;
mod label;
mod labelled;
mod options;
mod phone;
mod phone_table;
mod phrasings;
mod pictures;
mod rereading;
mod scan;
mod secrets;
mod spellings;
mod sql;
mod text_tables;
mod vcard;
mod vocabulary;
mod weighing;
pub(crate) mod window;
mod words;

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;
use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use column::{Column, is_filler};
pub use custom::CustomDetector;
pub(crate) use custom::UNCHECKED;
pub(crate) use evidence::{Cell, Evidence, Zone, series_within};
pub(crate) use field::{FieldFacts, Purpose};
pub(crate) use key::Key;
pub use options::Options;
pub(crate) use phone::Plan;
pub(crate) use pictures::{is_picture, pictures_in};
pub(crate) use rereading::LastSearch;
pub(crate) use spellings::{Fit, Spellings};
#[cfg(all(feature = "separate-model", target_family = "wasm"))]
pub use words::load_model;
pub(crate) use words::{could_be_name, is_ordinary};

use self::text_tables::Tables;
use crate::error::{Result, error, quoting};
use crate::kind::Kind;
use crate::text::{Offsets, Plain, Unit, among, fold};
use crate::threads::Threads;

/// A stretch of text that holds personal data. It does not hold the text itself.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// What was found.
    pub kind: Kind,
    /// Where it starts, as an index into the string.
    pub start: usize,
    /// The index just past its end.
    pub end: usize,
    /// How strong the evidence is, from 0 to 1. It ranks findings, and is not a probability.
    pub confidence: f32,
    /// The rule that fired.
    pub rule: &'static str,
}

pub(crate) fn finding(
    kind: Kind,
    range: Range<usize>,
    confidence: f32,
    rule: &'static str,
) -> Finding {
    Finding { kind, start: range.start, end: range.end, confidence, rule }
}

impl Finding {
    /// A finding from a detector of your own, for [`Redactor::mask_with`](crate::Redactor::mask_with).
    pub fn new(kind: Kind, range: Range<usize>) -> Self {
        finding(kind, range, 1.0, "caller")
    }

    /// Findings from the kinds and offsets of a language that does not count in bytes. An offset
    /// outside the text stays outside it, for [`Redactor::mask_with`](crate::Redactor::mask_with) to refuse.
    pub fn from_units(text: &str, unit: Unit, spans: Vec<(String, i64, i64)>) -> Result<Vec<Self>> {
        if spans.is_empty() {
            return Ok(Vec::new());
        }
        let mut offsets = Offsets::new(text, unit);
        let length = offsets.in_units(text.len());
        let mut bytes = |at: i64| {
            let inside = usize::try_from(at).ok().filter(|&at| at <= length);
            inside.map_or(usize::MAX, |at| offsets.in_bytes(at))
        };
        let convert = |(kind, start, end): (String, i64, i64)| {
            Ok(Self::new(Kind::new(&kind)?, bytes(start)..bytes(end)))
        };
        spans.into_iter().map(convert).collect()
    }

    /// Where it stands in the text.
    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }
}

/// The headings of a table, or the first line of a contact's card, that runs to the end of `text`
/// and so may go on in a stream.
pub(crate) fn open_headings(text: &str) -> Option<Range<usize>> {
    let line = || Tables::of(text).open.map(|line| line.start..line.end + 1);
    let aligned = || aligned::find(text, &mut Vec::new());
    sql::rows(text).1.or_else(|| vcard::open_card(text)).or_else(line).or_else(aligned)
}

/// Where a value of many lines begins that may go on after the whole lines of `text`. Its middle lines
/// do not show by themselves what they are, so a stream holds it back.
pub(crate) fn open_value(text: &str) -> Option<usize> {
    secrets::open_private_key(text).or_else(|| pictures::open_picture(text))
}

/// Every kind that MaskAgent detects without being taught.
pub fn built_in_kinds() -> impl Iterator<Item = Kind> {
    Kind::GENERAL.iter().cloned().chain(ids::kinds())
}

impl Kind {
    /// Whether a value of this kind opens something or moves money: a password, code or key, or a
    /// card, bank or government number. It goes only into a field of its own kind.
    pub(crate) fn is_guarded(&self) -> bool {
        const EVERYDAY: &str = "PERSON EMAIL PHONE ADDRESS EXPIRY IP DOB USERNAME PLATE MEMBER_ID \
            PATIENT_ID TERM VALUE";
        built_in_kinds().any(|kind| kind == *self) && !among(self.as_str(), EVERYDAY)
    }
}

/// [`Options`], checked and compiled.
#[derive(Clone)]
pub(crate) struct Detector {
    off: Vec<Kind>,
    min_confidence: f32,
    patterns: Vec<(Kind, Regex)>,
    terms: Spellings<()>,
    keep: Spellings<()>,
    kept: HashSet<String>,
    pub region: Option<&'static Plan>,
    pub custom: Option<CustomDetector>,
    pub threads: Threads,
}

impl Detector {
    pub(crate) fn new(options: &Options) -> Result<Self> {
        let patterns = options.patterns.iter().map(|(name, pattern)| compile(name, pattern));
        let patterns = patterns.collect::<Result<Vec<_>>>()?;
        let mut off = known_kinds(&options.exclude, &patterns)?;
        let min_confidence = options.min_confidence.unwrap_or(0.5);
        if !(0.0..=1.0).contains(&min_confidence) {
            return Err(error!(InvalidOption, "min_confidence must be from 0 to 1"));
        }
        if options.threads == Some(0) {
            return Err(error!(InvalidOption, "threads must be at least 1"));
        }
        if let Some(names) = &options.kinds {
            let on = known_kinds(names, &patterns)?;
            off.extend(built_in_kinds().filter(|kind| !on.contains(kind) && *kind != Kind::TERM));
        }
        let region = options.region.as_deref().map(|region| {
            Plan::of_region(region).ok_or_else(|| {
                quoting!(
                    InvalidOption,
                    "unknown region {region:?}: give two letters, such as \"US\""
                )
            })
        });
        let spellings = |strings: &[String], fit| {
            let mut spellings = Spellings::default();
            strings.iter().for_each(|string| spellings.add(string, fit, ()));
            spellings
        };
        Ok(Self {
            off,
            min_confidence,
            patterns,
            terms: spellings(&options.terms, Fit::Loose),
            keep: spellings(&options.keep, Fit::Words),
            kept: options.keep.iter().map(|text| fold(Plain::new(text).as_str())).collect(),
            region: region.transpose()?,
            custom: None,
            threads: Threads(options.threads),
        })
    }

    pub(crate) fn looks_for(&self, kind: &Kind) -> bool {
        !self.off.contains(kind)
    }

    /// Whether a value of this kind, with this text, is to be masked.
    pub(crate) fn wants(&self, kind: &Kind, value: &str) -> bool {
        self.looks_for(kind) && (*kind == Kind::TERM || !self.kept.contains(&fold(value)))
    }

    pub(crate) fn custom_kinds(&self) -> impl Iterator<Item = &Kind> {
        self.patterns.iter().map(|(kind, _)| kind)
    }

    /// The findings in `text`, with the caller's `extra` ones, in order and without overlaps.
    pub(crate) fn detect(&self, text: &str, extra: &[Finding]) -> Vec<Finding> {
        self.detect_with(text, &Evidence::default(), extra)
    }

    /// Like `detect`, for a text of which a page or a document says more.
    pub(crate) fn detect_with(
        &self,
        text: &str,
        evidence: &Evidence,
        extra: &[Finding],
    ) -> Vec<Finding> {
        self.complete(text, self.search_in(text), evidence, extra)
    }

    /// Like `detect_with`, for a text that may have changed little since its `last` search.
    pub(crate) fn detect_again(
        self: &Arc<Self>,
        text: &str,
        evidence: &Evidence,
        last: &mut LastSearch,
    ) -> Vec<Finding> {
        self.complete(text, last.repeat(self, text), evidence, &[])
    }

    /// Adds to what the rules have `found` all that takes a view of the whole text.
    fn complete(
        &self,
        text: &str,
        mut found: Vec<Finding>,
        evidence: &Evidence,
        extra: &[Finding],
    ) -> Vec<Finding> {
        let Some(own) = self.custom.as_ref().map_or(Some(Vec::new()), |custom| custom.detect(text))
        else {
            return vec![custom::unchecked(text)];
        };
        let Tables { evidence: tables, mut values, first_cells, .. } = Tables::of(text);
        found.retain(|found| {
            first_cells.binary_search(&found.start).is_err() || found.rule != "label"
        });
        for evidence in
            [evidence, &tables].into_iter().filter(|evidence| !evidence.cells.is_empty())
        {
            for (label, cell) in weighing::labelled_cells(evidence) {
                found.extend(self.search_below(label, text, cell));
            }
            found = without_overlaps(text, found);
            weighing::weigh(text, evidence, &mut found);
        }
        found = text_tables::split_at_cells(text, &tables, found);
        // A page or a document sets its own cells apart with tabs, and has had its say about them.
        let is_beside_tab = |value: &Finding| {
            text[..value.start].ends_with('\t') || text[value.end..].starts_with('\t')
        };
        values.retain(|value| evidence.cells.is_empty() || !is_beside_tab(value));
        found.extend(values);
        found.extend(sql::rows(text).0);
        aligned::find(text, &mut found);
        vcard::find(text, &mut found);
        let is_wanted = |found: &Finding| {
            !matches!(found.rule, "name-column" | "name-neighbour" | "column")
                || (found.confidence >= self.min_confidence
                    && self.wants(&found.kind, &text[found.range()]))
        };
        found.retain(is_wanted);
        found.extend(own.into_iter().filter(|found| self.wants(&found.kind, &text[found.range()])));
        found.extend_from_slice(extra);
        without_overlaps(text, found)
    }

    fn search_in(&self, text: &str) -> Vec<Finding> {
        window::search_windows(text, self.threads, |plain| self.search(plain))
    }

    /// What a cell holds, given that `label` stands above it.
    fn search_below(&self, label: &str, text: &str, cell: Range<usize>) -> Vec<Finding> {
        let (Some(value), lead) = (text.get(cell.clone()), label.len() + 1) else {
            return Vec::new();
        };
        let mut found = self.search_in(&format!("{label}\t{value}"));
        found.retain(|found| found.start >= lead);
        for found in &mut found {
            (found.start, found.end) =
                (cell.start + found.start - lead, cell.start + found.end - lead);
        }
        found
    }

    fn search(&self, text: &str) -> Vec<Finding> {
        let mut found = Vec::new();
        scan::scan(text, self.region, &mut found);
        phrasings::find(text, &mut found);
        answers::find(text, &mut found);
        access_log::find(text, &mut found);
        found.extend(labelled::record_numbers(text, &found));
        let [names, addresses] = [Kind::PERSON, Kind::ADDRESS].map(|kind| self.looks_for(&kind));
        if names || addresses {
            words::scan(text, names, addresses, &mut found);
        }
        for (kind, regex) in &self.patterns {
            let matches = regex.find_iter(text);
            found.extend(matches.map(|m| finding(kind.clone(), m.range(), 1.0, "pattern")));
        }
        self.terms.find(text, |range, ()| {
            found.push(finding(Kind::TERM, range, 1.0, "term"));
            true
        });
        found
            .retain(|found| found.confidence >= self.min_confidence && self.looks_for(&found.kind));
        if !self.keep.is_empty() {
            let mut kept = Vec::new();
            self.keep.find(text, |range, ()| {
                kept.push((range, ()));
                true
            });
            window::resolve(text, &mut kept, |_| 0, |_| {});
            found.retain(|found| {
                let before = kept.partition_point(|(range, ())| range.start <= found.start);
                let is_kept =
                    kept[..before].last().is_some_and(|(range, ())| found.end <= range.end);
                // What is both always and never to be masked is masked, as the safer reading.
                !is_kept || found.kind == Kind::TERM
            });
        }
        // Sorted by place after this, a window's findings are in the order that `without_overlaps` needs.
        crate::order::sort(&mut found, |found| (usize::MAX - rank(found) as usize, 0));
        found
    }
}

fn rank(found: &Finding) -> u32 {
    (found.confidence * 100.0) as u32
}

fn without_overlaps(text: &str, mut found: Vec<Finding>) -> Vec<Finding> {
    window::resolve(text, &mut found, rank, |_| {});
    found
}

fn compile(name: &str, pattern: &str) -> Result<(Kind, Regex)> {
    let kind = Kind::new(name)?;
    let regex = RegexBuilder::new(pattern).size_limit(4 << 20).build().map_err(|cause| {
        // The last line has the reason. Those before it quote the pattern, which may be a secret.
        let cause = cause.to_string();
        let reason = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
        quoting!(InvalidOption, "the pattern {kind} is not a valid regular expression: {reason}")
    })?;
    if regex.is_match("") {
        return Err(quoting!(InvalidOption, "the pattern {kind} matches empty text"));
    }
    Ok((kind, regex))
}

fn known_kinds(names: &[String], patterns: &[(Kind, Regex)]) -> Result<Vec<Kind>> {
    let all = || built_in_kinds().chain(patterns.iter().map(|(kind, _)| kind.clone()));
    let find = |name: &String| {
        all().find(|kind| kind.as_str().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let choices: Vec<String> = all().map(|kind| kind.to_string()).collect();
            quoting!(InvalidOption, "unknown kind {name:?}: choose from {}", choices.join(", "))
        })
    };
    names.iter().map(find).collect()
}
