//! ASK_USER.

use super::Actor;
use crate::action::AnswerKind;
use crate::browser::Browser;
use crate::detect::{FieldFacts, Purpose};
use crate::error::{Result, error};
use crate::guard::{Answer, Question, User};
use crate::kind::{Kind, Part};
use crate::mask::{Masked, Origin, Redactor, Span, gaps, masked};
use crate::page::quoted;
use crate::text::among;

const MAX_CHOICES: usize = 50;
const MAX_ANSWER: usize = 20_000;

impl<B: Browser, U: User> Actor<'_, B, U> {
    pub(super) async fn ask_user(
        &mut self,
        text: &str,
        kind: Option<AnswerKind>,
        choices: &[String],
    ) -> Result<Masked> {
        let kind =
            kind.unwrap_or(if choices.is_empty() { AnswerKind::Text } else { AnswerKind::One });
        let needs_choices = matches!(kind, AnswerKind::One | AnswerKind::Several);
        let choices = if needs_choices { choices } else { &[] };
        if text.trim().is_empty()
            || (needs_choices && choices.is_empty())
            || choices.len() > MAX_CHOICES
        {
            return Err(error!(
                InvalidAction,
                "ASK_USER needs a question, and to choose from, 1 to {} choices", MAX_CHOICES
            ));
        }
        let shown = choices.iter().map(|choice| self.guard.restore(choice)).collect();
        let question = Question { text: self.guard.restore(text), kind, choices: shown };
        let answers = match self.user.answer(&question).await? {
            None => {
                return Err(error!(Refused, "the user gave no answer: go on without one, or stop"));
            }
            Some(Answer::YesNo(is_yes)) => {
                let word = if is_yes { "yes" } else { "no" };
                self.outcome.answers.push(Masked::fixed(word));
                return Ok(masked!("the user said {}", word));
            }
            Some(Answer::Text(answer)) => vec![answer],
            Some(Answer::Choices(answers)) if answers.is_empty() => {
                return Ok(Masked::fixed("the user chose none"));
            }
            Some(Answer::Choices(answers)) => answers,
        };
        if answers.iter().map(String::len).sum::<usize>() > MAX_ANSWER {
            return Err(error!(Tool, "the user's answer has more than {} bytes", MAX_ANSWER));
        }
        for answer in &answers {
            // A choice comes back in the model's own words. Masking it would confirm a guess.
            self.outcome.answers.push(
                match question.choices.iter().position(|choice| choice == answer) {
                    Some(index) => self.guard.redactor.mask_quotation(&choices[index]),
                    None => mask_answer(&mut self.guard.redactor, text, answer.trim()),
                },
            );
        }
        Ok(masked!(
            "the user answered: {}",
            Masked::join(self.outcome.answers.iter().map(quoted), " ")
        ))
    }
}

/// The question is the answer's label, as if it were a field: "hunter2" is no password by itself.
fn mask_answer(redactor: &mut Redactor, question: &str, answer: &str) -> Masked {
    let mut spans = redactor.learn(answer, Origin::Goal);
    let kind_of = |(_, slot): &Span| &redactor.vault().entry(*slot).kind;
    let mut unanswered = kinds_asked_for(question);
    unanswered.retain(|(kind, _)| !spans.iter().any(|span| kind_of(span) == kind));
    let asked =
        unanswered.iter().find(|(kind, _)| kind.is_guarded()).or(unanswered.first()).cloned();
    // A password may well look like a name.
    if asked.as_ref().is_some_and(|(kind, _)| *kind == Kind::PASSWORD) {
        spans.retain(|span| *kind_of(span) != Kind::PERSON);
    }
    // What the rules have left over is what was asked for.
    let has_several_parts = !spans.is_empty();
    for gap in gaps(&spans, answer.len()).collect::<Vec<_>>() {
        let mut value = &answer[gap.clone()];
        if has_several_parts {
            value = value.trim_matches([' ', ',', ';', '/', '\n']);
            value = value.strip_prefix("and ").unwrap_or(value);
        }
        let is_code = !value.contains(' ')
            && value.len() >= 6
            && value.contains(|c: char| c.is_ascii_digit());
        let Some((kind, role)) = asked.clone().or(is_code.then_some((Kind::VALUE, None))) else {
            continue;
        };
        if !value.is_empty() && !among(value, "yes no none skip and") {
            let start = gap.start + answer[gap].rfind(value).unwrap_or(0);
            let slot = redactor.learn_value(&kind, role, value, Origin::Goal);
            spans.extend(slot.map(|slot| (start..start + value.len(), slot)));
        }
    }
    let spans = redactor.cover(answer, spans, Origin::Goal);
    redactor.render(answer, 0..answer.len(), &spans)
}

/// A label is read only so far, and a question can be long or ask for two things. So each run of
/// three words is read as a label too.
fn kinds_asked_for(question: &str) -> Vec<(Kind, Option<Part>)> {
    let words: Vec<&str> = question.split_whitespace().take(500).collect();
    let runs = (0..words.len()).map(|start| words[start..words.len().min(start + 3)].join(" "));
    let mut kinds = Vec::new();
    for label in [question.into()].into_iter().chain(runs) {
        if let Purpose::Personal(kind, role) =
            (FieldFacts { label, ..FieldFacts::default() }).purpose()
        {
            kinds.push((kind, role));
        }
    }
    kinds
}
