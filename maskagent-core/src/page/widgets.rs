//! Controls that hold a personal value without being a form field.

use std::ops::Range;

use super::snapshot::{Node, Snapshot};
use crate::detect::{FieldFacts, Purpose};
use crate::kind::Kind;
use crate::mask::{Entered, Field, Origin, Redactor, Span};

fn purpose_of_label(label: &str) -> Purpose {
    FieldFacts { label: label.into(), ..FieldFacts::default() }.purpose()
}

impl Node {
    /// Whether it is one of the options for a part of a birth date or the like. Which of them is
    /// chosen is hidden, as it is in a `<select>`.
    pub(super) fn is_private_choice(&self) -> bool {
        let purpose = || purpose_of_label(&self.group);
        !self.group.is_empty() && purpose().kind().is_some_and(Kind::is_date)
    }

    /// The stretch of `text` that it holds, without the arrow or icon around its words.
    pub(super) fn words_range(&self, text: &str) -> Range<usize> {
        let is_ornament = |c: char| c.is_whitespace() || "\u{FFFC}▾▼▴▲⌄⏷∨×✕".contains(c);
        let held = &text[self.start..self.end];
        let start = self.end - held.trim_start_matches(is_ornament).len();
        start..start + held.trim_matches(is_ornament).len()
    }

    pub(super) fn field_facts(&self) -> Option<&FieldFacts> {
        self.facts.as_deref().or(self.field.as_ref().map(|field| &field.facts))
    }

    /// The widget as the field that it stands for.
    fn as_field(&self, text: &str) -> Field {
        let mut facts = self
            .field_facts()
            .cloned()
            .unwrap_or_else(|| FieldFacts { label: self.name.clone(), ..FieldFacts::default() });
        facts.nearby = self.label_at.map_or("", |[start, end]| &text[start..end]).into();
        facts.group.clear();
        Field { facts, value: text[self.words_range(text)].into(), ..Field::default() }
    }

    /// Hides the value that a custom list or stepper shows as its text, if its label asks for
    /// something personal or the model has chosen it by a placeholder.
    pub(super) fn learn_widget(
        &self,
        text: &str,
        entered: Option<&Entered>,
        has_address: bool,
        redactor: &mut Redactor,
        origin: Origin,
    ) -> Option<Span> {
        if !matches!(self.role.as_str(), "combobox" | "spinbutton" | "slider") {
            return None;
        }
        let range = self.words_range(text);
        let shown = &text[range.clone()];
        if let Some(entered) = entered
            .filter(|entered| !entered.held.is_empty() && shown.contains(entered.held.as_str()))
        {
            let (_, values) = redactor.with_values(&entered.written);
            let start = range.start + shown.find(entered.held.as_str())?;
            return values.first().map(|(_, slot)| (start..start + entered.held.len(), *slot));
        }
        let Purpose::Personal(kind, role) = self.as_field(text).purpose_among(has_address) else {
            return None;
        };
        let is_prompt = shown.ends_with(['…', '.'])
            || ["select", "choose"].iter().any(|word| shown.to_lowercase().starts_with(word))
            || purpose_of_label(shown) != Purpose::Unclear;
        if is_prompt || !shown.contains(char::is_alphanumeric) || shown.contains('\n') {
            return None;
        }
        Some((range, redactor.learn_choice(&kind, role, shown, origin)?))
    }
}

impl Snapshot {
    /// The fields for a birth date or the like on which a calendar shows that date.
    pub(super) fn private_dates(&self) -> Vec<u32> {
        let is_private = |node: &&Node| {
            let purpose = node.field.as_ref().map(|field| field.facts.purpose());
            purpose.is_some_and(|purpose| purpose.kind().is_some_and(Kind::is_date))
        };
        let has_calendar =
            |node: &&Node| node.r#ref.is_some_and(|r#ref| self.calendars_on.contains(&r#ref));
        self.nodes
            .iter()
            .filter(has_calendar)
            .filter(is_private)
            .filter_map(|node| node.r#ref)
            .collect()
    }
}
