//! The lines of a view while it is being written.

use crate::detect::Purpose;
use crate::mask::{Masked, masked};

/// A longer line is wrapped, so that a budget can cut a wall of text.
const LINE: usize = 600;

/// How many options of a select stand in its tag.
pub(super) const SHOWN_OPTIONS: usize = 40;

/// The roles that are either on or off.
pub(crate) const TOGGLES: &[&str] = &["checkbox", "radio", "switch", "menuitemcheckbox"];

/// What the agent needs to know about a control to offer actions on it.
#[derive(Clone, Default)]
pub(crate) struct Control {
    pub r#ref: u32,
    pub role: &'static str,
    /// The whole of its tag.
    pub tag: Masked,
    /// In quotes.
    pub name: Masked,
    /// Its name is only an id from the markup.
    pub nameless: bool,
    /// A field's `name` in the markup.
    pub field_name: Masked,
    /// The text just before it.
    pub lead: Masked,
    /// It has no other control inside.
    pub holds_all: bool,
    pub multiline: bool,
    pub states: Vec<String>,
    /// Only fields have one.
    pub purpose: Option<Purpose>,
    /// It is blank, or a list in which the model has not chosen yet.
    pub unfilled: bool,
    pub options: Vec<Masked>,
}

impl Control {
    /// Its ref, as an action names it.
    pub(crate) fn target(&self) -> Masked {
        masked!("e{}", self.r#ref)
    }

    /// The options that its tag has no room for.
    pub(crate) fn further_options(&self) -> &[Masked] {
        self.options.get(SHOWN_OPTIONS..).unwrap_or_default()
    }

    pub(crate) fn is_usable(&self) -> bool {
        !self.is("readonly") && !self.is("disabled")
    }

    /// Whether SELECT suits it.
    pub(crate) fn is_list(&self) -> bool {
        matches!(self.role, "select" | "combobox" | "listbox")
            || self.is("collapsed")
            || self.is("expanded")
    }

    pub(crate) fn is_toggle(&self) -> bool {
        TOGGLES.contains(&self.role)
    }

    pub(crate) fn is(&self, state: &str) -> bool {
        self.states.iter().any(|held| held == state)
    }

    /// What a person would call it, without quotes. It may be empty.
    pub(crate) fn caption(&self) -> Masked {
        let (is_unnamed, lead) = (self.nameless || self.name.len() <= 2, bare(&self.lead));
        let is_labelled = self.purpose.is_some()
            && is_unnamed
            && (1..=40).contains(&lead.len())
            && !lead.contains(['|', '.']);
        let text = if is_labelled { quoted(&self.lead) } else { self.name.clone() };
        let inner = text.trim_matches(|c| "\" |".contains(c)).trim_end_matches([':', '*', ' ']);
        let start = text.find(inner).unwrap_or(0);
        text.slice(start..start + inner.len())
    }
}

/// Where a line stands when a dialog or menu is open.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Layer {
    #[default]
    Page,
    /// It is in the dialog or menu, and comes first.
    Front,
    /// It is behind one, and is left out.
    Covered,
}

#[derive(Clone, Default)]
pub(crate) struct Line {
    pub layer: Layer,
    pub text: Masked,
    /// The text without the tags.
    pub words: Masked,
    /// How far below the top of the viewport it stands.
    pub height: f64,
    pub controls: Vec<Control>,
    /// For a table's row, the index of the line with its headings.
    pub headings: Option<usize>,
}

impl Line {
    /// The text with each control's name in place of its tag.
    pub(crate) fn without_tags(&self) -> String {
        let (mut plain, mut rest) = (String::new(), self.text.as_str());
        for control in &self.controls {
            let Some((before, tag)) = rest.split_once(&format!("<e{} ", control.r#ref)) else {
                continue;
            };
            let mut in_quotes = false;
            let is_end = |c: char| {
                in_quotes ^= c == '"';
                c == '>' && !in_quotes
            };
            rest = tag.split_once(is_end).map_or("", |(_, after)| after);
            let name = if control.holds_all { control.name.trim_matches('"') } else { "" };
            plain.extend([before, name]);
        }
        plain + rest
    }
}

#[derive(Default)]
pub(super) struct Lines {
    done: Vec<Line>,
    current: Line,
    /// Where in the current line's words the last tag stands.
    tagged_at: usize,
    /// Waits for the line's first content, as in `## `.
    prefix: Option<Masked>,
    /// A control's name, to be dropped if the text after the control only repeats it.
    absorbed_name: Option<String>,
    /// Inside a table: the index of its first row, once there is one.
    pub table: Option<Option<usize>>,
    /// Inside a row that can be clicked as a whole.
    pub in_row: bool,
    /// Of the lines that begin from now on.
    pub layer: Layer,
}

/// Keeps page text from passing for the view's own tags, or for a chat template's.
pub(crate) fn defused(text: &str) -> String {
    const TAGS: [&str; 6] = ["page", "frame", "picture", "dialog", "menu", "|"];
    let mut pieces = text.split('<');
    let mut safe = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let name = piece.trim_start_matches(['/', ' ']).as_bytes();
        let is_tag = |tag: &&str| {
            name.get(..tag.len()).is_some_and(|n| n.eq_ignore_ascii_case(tag.as_bytes()))
        };
        let forged = matches!(name, [b'e', b'0'..=b'9', ..]) || TAGS.iter().any(is_tag);
        safe.extend([if forged { "‹" } else { "<" }, piece]);
    }
    safe.retain(|c| c != '\u{FFFC}' && (!c.is_control() || c == '\t' || c == '\n'));
    safe
}

/// The text on one line, in quotes that it cannot close.
pub(crate) fn quoted(text: &Masked) -> Masked {
    let inner =
        text.map_outside(|piece| defused(piece).replace('"', "'").replace(['\n', '\t'], " "));
    masked!("\"{}\"", inner.trimmed())
}

/// The same for a row, with a bar between its cells.
pub(super) fn quoted_cells(text: &Masked) -> Masked {
    let barred = text.map_outside(|piece| {
        let piece = piece.replace('\u{FFFC}', "").replace("\n\n", "\n").replace("\n\t", "\t");
        piece.replace(['\n', '\t'], " | ")
    });
    let inner = barred.trim_matches([' ', '|']);
    quoted(&barred.excerpt(inner))
}

fn bare(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || ":*|\"".contains(c))
}

impl Lines {
    pub(super) fn prefix(&mut self, prefix: Masked) {
        if self.current.text.is_empty() {
            self.prefix = Some(prefix);
        }
    }

    pub(super) fn is_between_lines(&self) -> bool {
        self.current.text.is_empty() && self.prefix.is_none()
    }

    pub(super) fn is_in_row(&self) -> bool {
        self.in_row || self.table.is_some()
    }

    fn open(&mut self, height: f64) -> &mut Masked {
        if self.current.text.is_empty() {
            (self.current.height, self.current.layer) = (height, self.layer);
            self.current.text.push(&self.prefix.take().unwrap_or_default());
        }
        &mut self.current.text
    }

    /// Adds page text without line breaks. `bottom` is where it ends.
    pub(super) fn text(&mut self, text: &Masked, top: f64, bottom: f64) {
        let text = text.map_outside(|piece| defused(piece).replace('\t', " | "));
        let mut at =
            if self.current.text.is_empty() { text.len() - text.trim_start().len() } else { 0 };
        if at == text.len() || self.absorbed_name.take().is_some_and(|name| name == bare(&text)) {
            return;
        }
        while at < text.len() {
            let end = text.cut_before(at, LINE);
            let end = if end > at { end } else { text.len() };
            let piece = text.slice(at..end);
            self.open(top + (bottom - top) * at as f64 / text.len() as f64).push(&piece);
            self.current.words.push(&piece);
            at = end;
            if at < text.len() {
                self.end_line();
            }
        }
    }

    /// Drops the text around the next tag if it only repeats `name`.
    pub(super) fn absorb(&mut self, name: &Masked) {
        let name = bare(name);
        let repeats = |line: &Line| line.controls.is_empty() && bare(&line.text) == name;
        if name.is_empty() {
            return;
        }
        if repeats(&self.current) {
            self.current = Line::default();
        } else if self.current.text.is_empty()
            && self.table.is_none()
            && self.done.last().is_some_and(repeats)
        {
            self.done.pop();
        } else {
            self.absorbed_name = Some(name.into());
        }
    }

    pub(super) fn tag(&mut self, tag: &Masked, height: f64, mut control: Option<Control>) {
        let words = &self.current.words;
        let starts_line = self.current.text.is_empty();
        let above = self.done.last().filter(|line| starts_line && line.controls.is_empty());
        if let Some(control) = &mut control {
            let since = self.tagged_at.min(words.len())..words.len();
            control.lead = above.map_or_else(|| words.slice(since), |line| line.words.clone());
        }
        self.tagged_at = words.len();
        let line = self.open(height);
        if !line.is_empty() && !line.ends_with([' ', '(']) {
            line.say(" ");
        }
        line.push(tag);
        self.current.controls.extend(control);
    }

    pub(super) fn own_line(&mut self, tag: &Masked, height: f64, control: Option<Control>) {
        self.end_line();
        self.tag(tag, height, control);
        self.end_line();
    }

    pub(super) fn end_line(&mut self) {
        let mut line = std::mem::take(&mut self.current);
        self.tagged_at = 0;
        if !bare(&line.text).is_empty() {
            line.text = line.text.slice(0..line.text.trim_end().len());
            let is_covered = |control: &Control| control.is("covered");
            if bare(&line.words).is_empty()
                && !line.controls.is_empty()
                && line.controls.iter().all(is_covered)
            {
                line.layer = Layer::Covered;
            }
            if let Some(first_row) = &mut self.table
                && line.text.contains('|')
            {
                line.headings = *first_row;
                first_row.get_or_insert(self.done.len());
            }
            self.done.push(line);
        }
    }

    pub(super) fn finish(mut self) -> Vec<Line> {
        self.end_line();
        self.done
    }
}
