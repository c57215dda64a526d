//! ASK_USER.

use crate::action::AnswerKind;
use crate::agent::{Answer, Guard, Question, User};
use crate::detect::{FieldFacts, Purpose};
use crate::error::{Result, error};
use crate::kind::Kind;
use crate::mask::{Masked, Origin};
use crate::page::quoted;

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
        let kind = kind.unwrap_or(if choices.is_empty() { AnswerKind::Text } else { AnswerKind::One });
        let choices = if matches!(kind, AnswerKind::One | AnswerKind::Several) { choices } else { &[] };
        let lacks_choices = matches!(kind, AnswerKind::One | AnswerKind::Several) && choices.is_empty();
        if text.trim().is_empty() || lacks_choices || choices.len() > MAX_CHOICES {
            return Err(error!(InvalidAction, "ASK_USER needs a question, and to choose from, 1 to {MAX_CHOICES} choices"));
        }
        let shown = choices.iter().map(|choice| self.restore(choice)).collect();
        let question = Question { text: self.restore(text), kind, choices: shown };
        let answers = match user.answer(&question).await? {
            None => return Err(error!(Refused, "the user gave no answer: go on without one, or stop")),
            Some(Answer::YesNo(yes)) => return Ok(Masked::fixed(if yes { "the user said yes" } else { "the user said no" })),
            Some(Answer::Text(answer)) => vec![answer],
            Some(Answer::Choices(answers)) => answers,
        };
        if answers.iter().map(String::len).sum::<usize>() > MAX_ANSWER {
            return Err(error!(Tool, "the user's answer has more than {MAX_ANSWER} bytes"));
        }
        let mut result = Masked::fixed(if answers.is_empty() { "the user chose none" } else { "the user answered:" });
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
        let is_code = !answer.contains(' ') && answer.len() >= 6 && answer.contains(|c: char| c.is_ascii_digit());
        let purpose = FieldFacts { label: question.into(), ..FieldFacts::default() }.purpose();
        let found = self.redactor.detect(answer);
        let kind = match purpose {
            Purpose::Personal(kind, role) if found.is_empty() || kind.is_guarded() => Some((kind, role)),
            _ if is_code && found.iter().all(|found| found.range().len() < answer.len()) => Some((Kind::VALUE, None)),
            _ => None,
        };
        let is_reply = crate::text::among(answer, "yes no none skip");
        let slot = kind.filter(|_| !is_reply && !answer.is_empty() && !cfg!(feature = "masking-off"));
        match slot.and_then(|(kind, role)| self.redactor.learn_value(&kind, role, answer, Origin::Goal)) {
            Some(slot) => self.redactor.placeholder(slot),
            None => self.mask(answer),
        }
    }
}
