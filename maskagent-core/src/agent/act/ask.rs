//! ASK_USER.

use crate::action::AnswerKind;
use crate::agent::{Answer, Guard, Question, User};
use crate::detect::{FieldFacts, Purpose};
use crate::error::{Result, error};
use crate::kind::{Kind, Part};
use crate::mask::{Masked, Origin};
use crate::page::quoted;
use crate::text::among;

const MAX_CHOICES: usize = 50;
const MAX_ANSWER: usize = 20_000;

impl Guard {
    pub(super) async fn ask_user(
        &mut self,
        user: &mut impl User,
        text: &str,
        kind: Option<AnswerKind>,
        choices: &[String],
    ) -> Result<Masked> {
        let kind =
            kind.unwrap_or(if choices.is_empty() { AnswerKind::Text } else { AnswerKind::One });
        let choices =
            if matches!(kind, AnswerKind::One | AnswerKind::Several) { choices } else { &[] };
        let lacks_choices =
            matches!(kind, AnswerKind::One | AnswerKind::Several) && choices.is_empty();
        if text.trim().is_empty() || lacks_choices || choices.len() > MAX_CHOICES {
            return Err(error!(
                InvalidAction,
                "ASK_USER needs a question, and to choose from, 1 to {MAX_CHOICES} choices"
            ));
        }
        let shown = choices.iter().map(|choice| self.restore(choice)).collect();
        let question = Question { text: self.restore(text), kind, choices: shown };
        let answers = match user.answer(&question).await? {
            None => {
                return Err(error!(Refused, "the user gave no answer: go on without one, or stop"));
            }
            Some(Answer::YesNo(yes)) => {
                return Ok(Masked::fixed(if yes {
                    "the user said yes"
                } else {
                    "the user said no"
                }));
            }
            Some(Answer::Text(answer)) => vec![answer],
            Some(Answer::Choices(answers)) => answers,
        };
        if answers.iter().map(String::len).sum::<usize>() > MAX_ANSWER {
            return Err(error!(Tool, "the user's answer has more than {MAX_ANSWER} bytes"));
        }
        let mut result = Masked::fixed(if answers.is_empty() {
            "the user chose none"
        } else {
            "the user answered:"
        });
        for answer in &answers {
            // A choice comes back in the model's own words. Masking it would confirm a guess.
            let masked = match question.choices.iter().position(|choice| choice == answer) {
                Some(index) => Masked::own(&choices[index]),
                None => self.mask_answer(text, answer.trim()),
            };
            result.say(" ").push(&quoted(&masked));
        }
        Ok(result)
    }

    /// The question is the answer's label, as if it were a field: "hunter2" is no password by itself.
    fn mask_answer(&mut self, question: &str, answer: &str) -> Masked {
        let mut spans = self.redactor.learn(answer, Origin::Goal);
        let found: Vec<Kind> =
            spans.iter().map(|span| self.redactor.vault().entry(span.1).kind.clone()).collect();
        let mut asked = kinds_asked_for(question);
        asked.retain(|own| !found.contains(&own.0));
        crate::order::sort(&mut asked, |own| (usize::from(!own.0.is_guarded()), 0));
        if let Some((kind, _)) = asked.first().filter(|own| own.0.is_guarded()) {
            // A password may well look like a name.
            spans.retain(|span| {
                self.redactor.vault().entry(span.1).kind != Kind::PERSON || *kind != Kind::PASSWORD
            });
        }
        let edges: Vec<usize> = [0]
            .into_iter()
            .chain(spans.iter().flat_map(|span| [span.0.start, span.0.end]))
            .chain([answer.len()])
            .collect();
        for gap in edges.chunks(2) {
            let rest = &answer[gap[0]..gap[1]];
            let bare =
                if edges.len() == 2 { rest } else { rest.trim_matches([' ', ',', ';', '/', '\n']) };
            let bare = bare.strip_prefix("and ").filter(|_| edges.len() > 2).unwrap_or(bare);
            let is_code = !bare.contains(' ')
                && bare.len() >= 6
                && bare.contains(|c: char| c.is_ascii_digit());
            let kind = asked.first().cloned().or(is_code.then_some((Kind::VALUE, None)));
            let Some((kind, role)) =
                kind.filter(|_| !bare.is_empty() && !among(bare, "yes no none skip and"))
            else {
                continue;
            };
            let start = gap[0] + rest.rfind(bare).unwrap_or(0);
            let slot = self.redactor.learn_value(&kind, role, bare, Origin::Goal);
            spans.extend(slot.map(|slot| (start..start + bare.len(), slot)));
        }
        let spans = self.redactor.cover(answer, spans, Origin::Goal);
        self.redactor.render(answer, 0..answer.len(), &spans)
    }
}

/// A label is read only so far, and a question can be long or ask for two things.
fn kinds_asked_for(question: &str) -> Vec<(Kind, Option<Part>)> {
    let words: Vec<&str> = question.split_whitespace().take(500).collect();
    let pieces = (0..words.len()).map(|at| words[at..words.len().min(at + 3)].join(" "));
    let purposes = [question.into()]
        .into_iter()
        .chain(pieces)
        .map(|label| FieldFacts { label, ..FieldFacts::default() }.purpose());
    purposes
        .filter_map(|purpose| {
            if let Purpose::Personal(kind, role) = purpose { Some((kind, role)) } else { None }
        })
        .collect()
}
