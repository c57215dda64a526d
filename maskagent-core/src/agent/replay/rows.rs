//! Fits a recording to a table, so that it can be replayed once for each row.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use crate::detect::{FieldFacts, Purpose};
use crate::document::{Record, Records};
use crate::error::{Result, error, quoting};
use crate::json::strings_in;
use crate::record::{Ending, Recording, entries_of, names_in};
use crate::text::{among, fold};

/// How to enter the rows of a table.
#[derive(Serialize)]
pub struct RowPlan {
    /// The steps that sign in, which are done once. Each row then starts where they end.
    pub sign_in: Option<Recording>,
    /// The steps for each row.
    pub recording: Recording,
    /// The rows that are not blank.
    pub rows: Vec<PlannedRow>,
    /// The headings of the columns that go into no field.
    pub unused: Vec<String>,
}

/// One row of a [`RowPlan`].
#[derive(Serialize)]
pub struct PlannedRow {
    /// As a spreadsheet numbers it.
    pub number: usize,
    /// Its cells, by the recording's keys.
    pub data: BTreeMap<String, String>,
    /// Why it cannot be entered.
    pub problem: Option<String>,
}

fn keys_in(value: &Value) -> Vec<String> {
    let names = strings_in(value).into_iter().flat_map(names_in);
    names.map(|(_, name)| name.split('|').next().unwrap_or(name).to_owned()).collect()
}

/// What a step's target is called on the page and in the markup.
fn names_of(entry: &Value) -> impl Iterator<Item = &str> {
    ["caption", "name"].into_iter().filter_map(|key| entry["target"][key].as_str())
}

/// Which column each key takes its data from.
struct Columns<'a> {
    headings: &'a [String],
    by_key: BTreeMap<String, usize>,
}

impl Columns<'_> {
    /// The one free column whose heading `fits`.
    fn only(&self, wanted: &str, fits: impl Fn(&str) -> bool) -> Result<Option<usize>> {
        let is_free = |index: &usize| !self.by_key.values().any(|taken| taken == index);
        let mut found =
            (0..self.headings.len()).filter(is_free).filter(|&index| fits(&self.headings[index]));
        match (found.next(), found.next()) {
            (Some(one), Some(other)) => Err(quoting!(
                InvalidOption,
                "both {:?} and {:?} could be the column for {wanted:?}: rename one",
                self.headings[one],
                self.headings[other]
            )),
            (found, _) => Ok(found),
        }
    }

    fn named(&self, name: &str) -> Result<Option<usize>> {
        self.only(name, |heading| !fold(name).is_empty() && fold(heading) == fold(name))
    }

    /// The column that is called like an entry's field, under a key of its own.
    fn bind_field(&mut self, entry: &Value) -> Result<Option<String>> {
        for name in names_of(entry) {
            if let Some(index) = self.named(name)? {
                let key = self.headings[index].replace(['{', '}', '|'], " ");
                self.by_key.insert(key.clone(), index);
                return Ok(Some(["{{", &key, "}}"].concat()));
            }
        }
        Ok(None)
    }

    /// Has each field take the column with its name, unless its value comes from data already.
    fn bind_fields(&mut self, step: &mut Value, given: &[String]) -> Result<()> {
        let is_click = step["type"] == "CLICK" || step["type"] == "CHECK";
        match step["target"]["role"].as_str() {
            Some("checkbox" | "switch") if is_click => {
                if let Some(value) = self.bind_field(step)? {
                    *step = json!({"type": "FILL", "fields": [{"target": step["target"], "value": value}]});
                }
            }
            Some("radio") if is_click => {
                if let Some(caption) =
                    self.bind_field(&json!({"target": {"name": step["target"]["name"]}}))?
                {
                    step["target"]["caption"] = caption.into();
                }
            }
            _ => {}
        }
        for entry in entries_of(step) {
            let keys = keys_in(&entry["value"]);
            let has_data = !keys.is_empty()
                && keys.iter().all(|key| self.by_key.contains_key(key) || is_among(key, given));
            if !has_data && let Some(value) = self.bind_field(entry)? {
                entry["value"] = value.into();
            }
        }
        Ok(())
    }
}

fn is_among(key: &str, given: &[String]) -> bool {
    given.iter().any(|other| other.eq_ignore_ascii_case(key))
}

/// How many of the first steps sign in: those up to the click after a password or code that no row gives.
fn sign_in_len(steps: &mut [Value], columns: &Columns) -> usize {
    let uses_row = |step: &Value| keys_in(step).iter().any(|key| columns.by_key.contains_key(key));
    let first_of_row = steps.iter().position(uses_row).unwrap_or(0);
    let enters_secret = |step: &mut Value| {
        entries_of(step).iter().any(|entry| {
            entry["target"]["asks"].as_str().is_some_and(|kind| among(kind, "PASSWORD OTP"))
        })
    };
    let Some(last_secret) = steps[..first_of_row].iter_mut().rposition(enters_secret) else {
        return 0;
    };
    let sends = |step: &Value| {
        step["type"] == "PRESS" || (step["type"] == "CLICK" && step["target"]["role"] != "checkbox")
    };
    steps[last_secret..first_of_row]
        .iter()
        .position(sends)
        .map_or(0, |after| last_secret + after + 1)
}

fn with_steps(recording: &Recording, steps: Vec<Value>) -> Recording {
    let mut keys = keys_in(&json!(steps));
    keys.retain(|key| key != "?");
    keys.sort();
    keys.dedup();
    Recording { keys, steps, ..recording.clone() }
}

fn planned(Record { number, mut cells }: Record, columns: &Columns) -> PlannedRow {
    let width = columns.headings.len();
    while cells.len() > width && cells.last().is_some_and(String::is_empty) {
        cells.pop();
    }
    let named_width =
        columns.headings.iter().rposition(|heading| !heading.is_empty()).map_or(0, |last| last + 1);
    let problem = (!(named_width..=width).contains(&cells.len()))
        .then(|| format!("it has {} cells, and there are {named_width} headings", cells.len()));
    let cell = |(key, &index): (&String, &usize)| {
        (key.clone(), cells.get(index).cloned().unwrap_or_default())
    };
    PlannedRow { number, data: columns.by_key.iter().map(cell).collect(), problem }
}

impl RowPlan {
    /// A column gives a key its data if it has the key's name, or the name of the key's field, or
    /// else if it is the only one of the key's kind. `given` are the keys that are the same for all rows.
    pub fn new(recording: &Recording, table: &str, given: &[String]) -> Result<Self> {
        let mut steps = recording.steps.clone();
        let mut expected = recording.keys.clone();
        for step in &mut steps {
            expected.extend(
                entries_of(step).iter().flat_map(|entry| names_of(entry)).map(String::from),
            );
        }
        expected.retain(|name| !fold(name).is_empty());
        let Records { headings, rows } = Records::read(table, &expected)?;
        let mut columns = Columns { headings: &headings, by_key: BTreeMap::new() };
        for key in &recording.keys {
            if let Some(index) = columns.named(key)? {
                columns.by_key.insert(key.clone(), index);
            }
        }
        for step in &mut steps {
            columns.bind_fields(step, given)?;
        }
        for key in with_steps(recording, steps.clone()).keys {
            if columns.by_key.contains_key(&key) || is_among(&key, given) {
                continue;
            }
            let purpose = FieldFacts::purpose_of_key(&key);
            let is_same_kind = |heading: &str| {
                matches!(purpose, Purpose::Personal(..))
                    && FieldFacts::purpose_of_key(heading) == purpose
            };
            let Some(index) = columns.only(&key, is_same_kind)? else {
                return Err(quoting!(
                    InvalidOption,
                    "it has no column {key:?}, and the data has no such key"
                ));
            };
            columns.by_key.insert(key, index);
        }
        if columns.by_key.is_empty() {
            return Err(error!(
                InvalidOption,
                "none of its columns goes into a field of the recording"
            ));
        }
        let sign_in_len = sign_in_len(&mut steps, &columns);
        let for_rows = steps.split_off(sign_in_len);
        let is_unused = |(index, heading): &(usize, &String)| {
            !heading.is_empty() && !columns.by_key.values().any(|used| used == index)
        };
        Ok(Self {
            sign_in: (!steps.is_empty())
                .then(|| Recording { ending: Ending::default(), ..with_steps(recording, steps) }),
            recording: with_steps(recording, for_rows),
            rows: rows.into_iter().map(|row| planned(row, &columns)).collect(),
            unused: headings
                .iter()
                .enumerate()
                .filter(is_unused)
                .map(|(_, heading)| heading.clone())
                .collect(),
        })
    }
}
