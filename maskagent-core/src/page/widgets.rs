//! Controls that hold a personal value without being a form field.

use super::snapshot::Node;
use crate::detect::{FieldFacts, Purpose};
use crate::kind::Kind;
use crate::mask::{Origin, Redactor, Slot};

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

    /// Puts the value in the vault that a custom list or stepper shows as its text, if its label
    /// asks for something personal.
    pub(super) fn learn_widget(
        &self,
        shown: &str,
        redactor: &mut Redactor,
        origin: Origin,
    ) -> Option<Slot> {
        if !matches!(self.role.as_str(), "combobox" | "spinbutton" | "slider") {
            return None;
        }
        let Purpose::Personal(kind, role) = purpose_of_label(&self.name) else { return None };
        let is_prompt = shown.ends_with(['…', '.'])
            || ["select", "choose"].iter().any(|word| shown.to_lowercase().starts_with(word))
            || purpose_of_label(shown) != Purpose::Unclear;
        if is_prompt || !shown.contains(char::is_alphanumeric) || shown.contains('\n') {
            return None;
        }
        redactor.learn_choice(&kind, role, shown, origin)
    }
}
