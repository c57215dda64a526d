//! Writes part of an outline as Markdown.

use super::lines::defused;
use super::outline::{Child, Outline};
use crate::mask::{Masked, masked};

const MAX_COLUMNS: usize = 50;

pub(super) struct Markdown<'a> {
    outline: &'a Outline,
    /// By element.
    skipped: &'a [bool],
    out: Masked,
    /// How many line breaks the next text needs before it.
    breaks: usize,
    /// What each line begins with, inside quotes and lists.
    indent: Masked,
    /// What the next text begins with, such as `## `.
    marker: Masked,
    /// Inside a link, a heading or a table cell, where a line break would end it.
    one_line: bool,
    space: bool,
}

/// Page text must not turn into markup: a link, a picture that loads, or HTML.
fn escaped(text: &Masked) -> Masked {
    text.map_outside(|piece| {
        defused(&piece.replace("](", "]\\(").replace("]:", "]\\:").replace('<', "\\<"))
            .replace('\t', " ")
    })
}

impl<'a> Markdown<'a> {
    pub(super) fn new(outline: &'a Outline, skipped: &'a [bool]) -> Self {
        Self {
            outline,
            skipped,
            out: Masked::default(),
            breaks: 0,
            indent: Masked::default(),
            marker: Masked::default(),
            one_line: false,
            space: false,
        }
    }

    pub(super) fn finish(self) -> Masked {
        self.out
    }

    pub(super) fn title(&mut self, index: usize) {
        self.marker = Masked::fixed("# ");
        let title = escaped(&self.outline.text(index));
        self.words(&title.map_outside(|piece| piece.replace('\n', " ")));
        self.separate(2);
    }

    /// Asks for line breaks before the next text, or for a space where there can be none.
    fn separate(&mut self, breaks: usize) {
        if self.one_line { self.space = true } else { self.breaks = self.breaks.max(breaks) }
    }

    /// Writes text that has no line breaks.
    fn words(&mut self, text: &Masked) {
        self.space |= text.starts_with(' ');
        if text.trim().is_empty() {
            return;
        }
        let breaks = std::mem::take(&mut self.breaks);
        if self.out.is_empty() || breaks > 0 {
            let breaks = if self.out.is_empty() { 0 } else { breaks };
            let is_item = self.marker.starts_with(|c: char| c == '-' || c.is_ascii_digit());
            // An item's marker stands in the last step of its indent.
            let outdent = if is_item && self.indent.ends_with("   ") { 3 } else { 0 };
            let indent = self.indent.slice(0..self.indent.len() - outdent);
            self.out.push(&Masked::repeated("\n", breaks)).push(&indent);
        } else if self.space {
            self.out.say(" ");
        } else if self.out.ends_with(']') && text.starts_with(['(', ':']) {
            self.out.say("\\");
        } else if self.out.ends_with('!') && text.starts_with('[') {
            self.out.say(" ");
        }
        self.out.push(&std::mem::take(&mut self.marker)).push(&text.trimmed());
        self.space = text.ends_with(' ');
    }

    fn children(&mut self, index: usize) {
        for child in &self.outline.elements[index].children {
            match child {
                Child::Element(inner) => self.element(*inner),
                Child::Text(text) => {
                    for (number, line) in escaped(text).split_lines().iter().enumerate() {
                        if number > 0 {
                            self.separate(1);
                        }
                        self.words(line);
                    }
                }
            }
        }
    }

    /// The element's content on one line, by itself.
    fn line(&self, index: usize) -> Masked {
        let mut inner = Self { one_line: true, ..Self::new(self.outline, self.skipped) };
        inner.children(index);
        inner.out
    }

    fn wrapped(&mut self, index: usize, open: &'static str, close: &Masked) {
        let (text, inner) = (self.outline.text(index), self.line(index));
        if text.starts_with('\n') {
            self.separate(1);
        }
        self.space |= text.starts_with([' ', '\t']);
        if !inner.is_empty() {
            self.words(Masked::fixed(open).push(&inner).push(close));
        }
    }

    fn cells(&self, row: usize) -> Vec<usize> {
        let elements = &self.outline.elements;
        elements[row].inner().filter(|&cell| elements[cell].is("td th")).collect()
    }

    fn rows(&self, index: usize) -> Vec<usize> {
        let elements = &self.outline.elements;
        let of =
            |inner: usize| if elements[inner].is("tr") { vec![inner] } else { self.rows(inner) };
        let parts =
            elements[index].inner().filter(|&inner| elements[inner].is("tr thead tbody tfoot"));
        parts.flat_map(of).collect()
    }

    /// Writes a table of data. One that only lays the page out is left to the caller.
    fn table(&mut self, index: usize) -> bool {
        let rows: Vec<Vec<usize>> =
            self.rows(index).into_iter().map(|row| self.cells(row)).collect();
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        if !(2..=MAX_COLUMNS).contains(&width)
            || rows.iter().flatten().any(|&cell| self.outline.text(cell).len() > 600)
        {
            return false;
        }
        for (number, row) in rows.iter().enumerate() {
            let mut line = Masked::fixed("|");
            for column in 0..width {
                let cell = row.get(column).map(|&cell| self.line(cell)).unwrap_or_default();
                line.say(" ").push(&cell.map_outside(|piece| piece.replace('|', "\\|"))).say(" |");
            }
            self.words(&line);
            self.separate(1);
            if number == 0 {
                self.words(&masked!("|{}", Masked::repeated("---|", width)));
                self.separate(1);
            }
        }
        true
    }

    fn code_block(&mut self, index: usize) {
        let code = self.outline.text(index).trimmed();
        let code = code.map_outside(|piece| defused(piece).replace("```", "'''"));
        let lines = masked!("```\n{}\n```", code).split_lines();
        let indents = &self.outline.elements[index].indents;
        // A value that was masked across lines leaves fewer of them, so the indents no longer line up.
        let indents = if indents.len() + 2 == lines.len() { &indents[..] } else { &[] };
        let mut indents = [0].iter().chain(indents);
        for line in &lines {
            let indent = indents.next().map_or(0, |&indent| indent.min(80));
            self.marker.push(&Masked::repeated(" ", indent));
            self.words(line);
            self.separate(1);
        }
    }

    pub(super) fn element(&mut self, index: usize) {
        let element = &self.outline.elements[index];
        if self.skipped[index] {
            return;
        }
        let is_sublist = element.is("ul ol") && self.indent.ends_with("   ");
        let gap = if is_sublist || element.is("li dd dt") { 1 } else { 2 };
        // A list item's first paragraph belongs beside its marker.
        if !element.inline && self.marker.is_empty() {
            self.separate(gap);
        }
        let link = element
            .attribute("href")
            .filter(|href| href.starts_with("http") && !href.ends_with('…'));
        match (element.name.as_str(), link) {
            ("a", Some(href)) if element.inline => {
                let href = href.map_outside(|piece| piece.replace('(', "%28").replace(')', "%29"));
                self.wrapped(index, "[", Masked::fixed("](").push(&href).say(")"));
            }
            ("b" | "strong", _) if element.inline => {
                self.wrapped(index, "**", &Masked::fixed("**"))
            }
            ("i" | "em", _) if element.inline => self.wrapped(index, "*", &Masked::fixed("*")),
            ("code", _) if element.inline => {
                let code = self.outline.text(index);
                self.space |= code.starts_with(' ');
                let code = code
                    .trimmed()
                    .map_outside(|piece| defused(piece).replace('`', "'").replace('\n', " "));
                self.words(Masked::fixed("`").push(&code).say("`"));
            }
            _ if self.one_line => self.children(index),
            (name @ ("h1" | "h2" | "h3" | "h4" | "h5" | "h6"), _) => {
                let (level, text) = (usize::from(name.as_bytes()[1] - b'0'), self.line(index));
                if !text.is_empty() {
                    self.words(&masked!("{} {}", Masked::repeated("#", level), text));
                }
            }
            ("ul" | "ol", _) => {
                for (number, item) in element.inner().enumerate() {
                    self.separate(1);
                    self.marker = if element.is("ol") {
                        masked!("{}. ", number + 1)
                    } else {
                        Masked::fixed("- ")
                    };
                    let outer = self.indent.clone();
                    self.indent.say("   ");
                    self.element(item);
                    self.indent = outer;
                    self.marker = Masked::default();
                }
            }
            ("blockquote", _) => {
                let outer = self.indent.clone();
                self.indent.say("> ");
                self.children(index);
                self.indent = outer;
            }
            ("pre", _) => self.code_block(index),
            ("table", _) if self.table(index) => {}
            _ => self.children(index),
        }
        if !element.inline {
            self.separate(gap);
        }
    }
}
