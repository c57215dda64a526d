//! Masks, redacts or restores a file of any length, piece by piece.

use std::collections::BTreeMap;

use zeroize::Zeroizing;

use super::pass::{Pass, Style};
use super::table::{ColumnRules, Table};
use super::{FileOptions, Format, Mode, Remarks, json, mixed};
use crate::error::{Result, error};
use crate::mask::placeholder::settled_len;
use crate::mask::{Batches, Redactor, settled_lines, trim_to_context, whole_lines};

/// In bytes. A document is held in memory whole, and a longer one is read as plain text.
const MAX_DOCUMENT: usize = 64_000_000;
/// While a table is redacted, it forgets its values whenever it has this many, so that its memory stays flat.
const MAX_REMEMBERED: usize = 20_000;

enum Reading {
    /// Too little has come to tell.
    Undecided,
    Document(Format),
    /// They are written out batch by batch.
    JsonLines,
    Table(Box<Table>),
    Text(Box<Batches>),
}

/// How much of what has come is to be written out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    /// What no further text could change.
    Batch,
    Lines,
    All,
}

/// Works through one file. Plain text and CSV may have any length.
///
/// ```
/// use maskagent_core::{FileOptions, FileStream, Redactor};
///
/// let mut redactor = Redactor::default();
/// let mut stream = FileStream::new(FileOptions::default())?;
/// let start = stream.push(&mut redactor, "id;password\n7;correct ho")?;
/// let rest = stream.push(&mut redactor, "rse\n")? + &stream.finish(&mut redactor)?;
/// assert_eq!(start + &rest, "id;password\n7;[PASSWORD]\n");
/// # Ok::<(), maskagent_core::Error>(())
/// ```
pub struct FileStream {
    mode: Mode,
    format: Option<Format>,
    rules: ColumnRules,
    reading: Reading,
    /// What has come and is not worked through yet.
    buffer: Zeroizing<String>,
    /// The size at which the buffer is next worked through.
    due: usize,
    /// How much of the buffer was written out before its format was settled.
    passed: usize,
    /// Among JSON Lines, what still counts of the plain text since the last record.
    text_since_record: Zeroizing<String>,
    /// A copy of the redactor that learns in its place while labels are written.
    scratch: Option<Redactor>,
    remarks: Remarks,
}

impl FileStream {
    /// Checks the options.
    pub fn new(options: FileOptions) -> Result<Self> {
        Ok(Self {
            mode: options.mode,
            format: options.format,
            rules: ColumnRules::new(&options.columns)?,
            reading: Reading::Undecided,
            buffer: Zeroizing::default(),
            due: Table::LEAST_START,
            passed: 0,
            text_since_record: Zeroizing::default(),
            scratch: None,
            remarks: Remarks::default(),
        })
    }

    /// Takes a chunk, and returns output once there is a batch of it.
    pub fn push(&mut self, redactor: &mut Redactor, chunk: &str) -> Result<String> {
        self.buffer.push_str(chunk);
        if self.buffer.len() < self.due {
            return Ok(String::new());
        }
        let output = self.work(redactor, Extent::Batch)?;
        // What is left over must not be read again for each small chunk.
        self.due = Table::LEAST_START.max(2 * self.buffer.len()).min(MAX_DOCUMENT + 1);
        Ok(output)
    }

    /// Returns the output for the whole lines or rows that have come, for a source that has paused.
    ///
    /// What comes later cannot give away a value in them any more. HTML, Markdown and a JSON
    /// document wait for their end.
    pub fn flush(&mut self, redactor: &mut Redactor) -> Result<String> {
        self.work(redactor, Extent::Lines)
    }

    /// Returns the rest.
    pub fn finish(&mut self, redactor: &mut Redactor) -> Result<String> {
        self.work(redactor, Extent::All)
    }

    /// What it has to say so far.
    pub fn remarks(&self) -> &Remarks {
        &self.remarks
    }

    fn as_text(&self, redactor: &Redactor) -> Reading {
        Reading::Text(Box::new(if self.mode == Mode::Redact {
            Batches::redacting(redactor)
        } else {
            Batches::masking()
        }))
    }

    fn decide(&self, redactor: &Redactor, start: &str, is_last: bool) -> Reading {
        let lines = if is_last { start } else { &start[..whole_lines(start)] };
        let table = match self.format {
            Some(Format::Csv) => Some(Table::new(start, is_last, &self.rules)),
            Some(Format::Text) => None,
            Some(format) => return Reading::Document(format),
            None if self.passed == 0 && json::is_document(start, is_last) => {
                return Reading::Document(Format::Json);
            }
            None if json::has_records(lines) => return Reading::JsonLines,
            None => Table::recognise(start, is_last, &self.rules),
        };
        table.map_or_else(|| self.as_text(redactor), |table| Reading::Table(Box::new(table)))
    }

    fn work(&mut self, redactor: &mut Redactor, extent: Extent) -> Result<String> {
        let text = std::mem::take(&mut self.buffer);
        let (output, taken) = match self.reading {
            Reading::Undecided => self.read_start(redactor, &text, extent),
            _ => self.read(redactor, &text, extent),
        };
        self.buffer = text;
        self.buffer.drain(..taken);
        if self.buffer.len() > MAX_DOCUMENT {
            return Err(error!(Limit, "a row may have up to {} MB", MAX_DOCUMENT / 1_000_000));
        }
        Ok(output)
    }

    /// The first lines of a slow source may not show yet that it is a table. So they are kept, and the
    /// format is decided anew at each pause, until there is enough to settle it.
    fn read_start(
        &mut self,
        redactor: &mut Redactor,
        text: &str,
        extent: Extent,
    ) -> (String, usize) {
        self.reading = self.decide(redactor, text, extent == Extent::All);
        self.catch_up(redactor, &text[..self.passed]);
        let is_provisional = extent == Extent::Lines
            && !matches!(self.reading, Reading::Document(_))
            && !Table::has_enough_rows(text);
        if !is_provisional {
            let (output, taken) = self.read(redactor, &text[self.passed..], extent);
            return (output, self.passed + taken);
        }
        // Half of a row must not go out as plain text, if it may yet turn out to be one.
        let lines = &text[..whole_lines(text)];
        let end = Table::whole_rows(lines, &self.rules).unwrap_or(lines.len()).max(self.passed);
        let (output, taken) = self.read(redactor, &text[self.passed..end], extent);
        let pending =
            if let Reading::Text(batches) = &self.reading { batches.pending() } else { 0 };
        (self.reading, self.passed) = (Reading::Undecided, self.passed + taken - pending);
        (output, 0)
    }

    /// Tells a new reading of the lines that were written out before it was chosen.
    fn catch_up(&mut self, redactor: &mut Redactor, passed: &str) {
        let is_table = matches!(self.reading, Reading::Table(_)) && !passed.is_empty();
        if is_table && self.read(redactor, passed, Extent::Lines).1 < passed.len() {
            // They end inside a row, of which a table would write the start again.
            self.reading = self.as_text(redactor);
        }
        match &mut self.reading {
            Reading::Text(batches) => batches.skip(passed),
            Reading::JsonLines => {
                self.text_since_record.clear();
                self.read_json_lines(redactor, passed, true);
            }
            _ => {}
        }
    }

    /// The output, and how much of `text` is dealt with.
    fn read(&mut self, redactor: &mut Redactor, text: &str, extent: Extent) -> (String, usize) {
        let is_last = extent == Extent::All;
        let (output, taken) = match (&mut self.reading, self.mode) {
            (Reading::Document(format), _) => {
                let format = *format;
                return self.read_document(redactor, text, format, extent);
            }
            (Reading::JsonLines, _) => return self.read_json_lines(redactor, text, is_last),
            (Reading::Table(table), Mode::Restore) => table.restore(redactor, text, is_last),
            (Reading::Table(table), mode) => {
                let mut pass = pass_for(mode, redactor, &mut self.scratch);
                let (flat, end) = table.flatten(&mut pass, text, 0, is_last);
                pass.scan(text, &[&flat]);
                self.remarks.used_columns.clone_from(&table.used_rules);
                (pass.write_reversibly(&text[..end]), end)
            }
            (Reading::Text(batches), Mode::Redact | Mode::Mask) => {
                let mut output = batches.push(redactor, text);
                match extent {
                    Extent::Batch => {}
                    Extent::Lines => output += &batches.flush(redactor),
                    Extent::All => output += &batches.finish(redactor),
                }
                (output, text.len())
            }
            _ => {
                let end = if is_last { text.len() } else { settled_len(text, 0) };
                (redactor.restore(&text[..end]), end)
            }
        };
        if self.mode == Mode::Restore {
            self.remarks.note_unknown(redactor, &text[..taken]);
        }
        (output, taken)
    }

    fn read_document(
        &mut self,
        redactor: &mut Redactor,
        text: &str,
        format: Format,
        extent: Extent,
    ) -> (String, usize) {
        let cannot_wait = extent == Extent::Lines || text.len() > MAX_DOCUMENT;
        let obstacle = match extent {
            _ if format == Format::Json && cannot_wait && json::starts_with_record(text) => {
                self.reading = Reading::JsonLines;
                return self.read(redactor, text, extent);
            }
            _ if text.len() > MAX_DOCUMENT => {
                format!("it has over {} MB", MAX_DOCUMENT / 1_000_000)
            }
            // One document may follow another, as from a command that watches something.
            Extent::Lines if format == Format::Json => {
                let lines = &text[..whole_lines(text)];
                let whole = json::checked(lines)
                    .and_then(|lines| self.whole_document(redactor, lines, format));
                return whole.map_or((String::new(), 0), |output| (output, lines.len()));
            }
            Extent::All => match self.whole_document(redactor, text, format) {
                Ok(output) => return (output, text.len()),
                Err(error) => error.to_string(),
            },
            _ => return (String::new(), 0),
        };
        self.remarks.notes.push(format!("is read as plain text, since {obstacle}"));
        self.reading = self.as_text(redactor);
        self.read(redactor, text, extent)
    }

    fn read_json_lines(
        &mut self,
        redactor: &mut Redactor,
        text: &str,
        is_last: bool,
    ) -> (String, usize) {
        let end = if is_last { text.len() } else { settled_lines(text) };
        let lines = &text[..end];
        let bad = json::lines_that_are_no_json(lines);
        if self.mode == Mode::Restore {
            self.remarks.note_unknown(redactor, lines);
            return (json::restore_lines(redactor, lines, bad), end);
        }
        let pass = pass_for(self.mode, redactor, &mut self.scratch);
        let output = json::on_text_after(&self.text_since_record, pass, lines, bad);
        self.note_text_since_record(lines);
        (output, end)
    }

    fn note_text_since_record(&mut self, lines: &str) {
        let plain =
            lines.split_inclusive('\n').rev().take_while(|line| !json::starts_with_record(line));
        let start = lines.len() - plain.map(str::len).sum::<usize>();
        let text = &mut self.text_since_record;
        if start > 0 {
            text.clear();
        }
        text.push_str(&lines[start..]);
        let end = text.len();
        trim_to_context(text, end, end);
    }

    fn whole_document(
        &mut self,
        redactor: &mut Redactor,
        text: &str,
        format: Format,
    ) -> Result<String> {
        if self.mode == Mode::Restore {
            self.remarks.note_unknown(redactor, text);
            return Ok(match format {
                #[cfg(feature = "html")]
                Format::Html => redactor.restore_html(text),
                Format::Json => json::restore_lines(redactor, text, json::bad_lines(text)?),
                _ => redactor.restore(text),
            });
        }
        let mut pass = pass_for(self.mode, redactor, &mut self.scratch);
        Ok(match format {
            #[cfg(feature = "html")]
            Format::Html => super::html_in_place::mask(pass, text),
            Format::Json => json::on_text(pass, text, json::bad_lines(text)?),
            _ => {
                pass.column_rules = self.rules.clone();
                mixed::read(&mut pass, text, 0);
                self.remarks.used_columns.extend(std::mem::take(&mut pass.used_rules));
                pass.write_reversibly(text)
            }
        })
    }
}

/// Redacting leaves the redactor as it was.
fn pass_for<'a>(
    mode: Mode,
    redactor: &'a mut Redactor,
    scratch: &'a mut Option<Redactor>,
) -> Pass<'a> {
    if mode == Mode::Mask {
        return Pass::new(redactor, Style::Placeholders);
    }
    scratch.take_if(|scratch| scratch.vault().len() > redactor.vault().len() + MAX_REMEMBERED);
    Pass::new(scratch.get_or_insert_with(|| redactor.clone()), Style::Labels)
}

impl Redactor {
    /// Works through a whole text at once, as a [`FileStream`] would.
    pub fn convert(&mut self, text: &str, options: FileOptions) -> Result<(String, Remarks)> {
        let mut stream = FileStream::new(options)?;
        stream.buffer.push_str(text);
        Ok((stream.finish(self)?, stream.remarks))
    }

    /// Masks, redacts or restores a CSV or TSV text. A rule for a column that it lacks is an error.
    ///
    /// ```
    /// use maskagent_core::{Mode, Redactor};
    ///
    /// let (mut redactor, rules) = (Redactor::default(), [("notes".into(), "NOTE".into())].into());
    /// let masked = redactor.convert_csv("surname,notes\nQorvath,late\n", Mode::Mask, rules)?;
    /// assert_eq!(masked, "surname,notes\n[PERSON_1],[NOTE_1]\n");
    /// # Ok::<(), maskagent_core::Error>(())
    /// ```
    pub fn convert_csv(
        &mut self,
        text: &str,
        mode: Mode,
        columns: BTreeMap<String, String>,
    ) -> Result<String> {
        let options = FileOptions { mode, format: Some(Format::Csv), columns: columns.clone() };
        let (output, remarks) = self.convert(text, options)?;
        match columns.keys().find(|name| !remarks.used_columns.contains(*name)) {
            Some(name) => Err(crate::error::quoting!(InvalidOption, "there is no column {name:?}")),
            None => Ok(output),
        }
    }
}
