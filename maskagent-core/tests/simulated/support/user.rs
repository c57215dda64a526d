//! A user who answers from lists, and keeps all that they are asked and told.

use std::collections::VecDeque;

use maskagent_core::{
    Answer, AuditEntry, Cancel, Confirmation, Decision, Event, HttpRequest, HttpResponse, Question,
    Result, User,
};
use serde_json::{Value, json};

#[derive(Default)]
pub struct RecordingUser {
    /// When these run out, there is nobody to ask.
    pub decisions: VecDeque<Decision>,
    pub answers: VecDeque<Answer>,
    /// What every tool returns.
    pub tool_result: Value,
    /// Is used at the first event.
    pub canceller: Option<Cancel>,
    pub confirmations: Vec<Confirmation>,
    pub questions: Vec<Question>,
    /// The arguments of each call to a tool.
    pub tool_calls: Vec<Value>,
    pub log: Vec<Value>,
}

impl User for RecordingUser {
    async fn confirm(&mut self, question: &Confirmation) -> Result<Decision> {
        self.confirmations.push(question.clone());
        Ok(self.decisions.pop_front().unwrap_or(Decision::Unanswered))
    }

    async fn event(&mut self, _: &Event) -> Result<()> {
        if let Some(canceller) = self.canceller.take() {
            canceller.cancel();
        }
        Ok(())
    }

    async fn audit(&mut self, entry: &AuditEntry) -> Result<()> {
        self.log.push(json!(entry));
        Ok(())
    }

    fn can_answer(&self) -> bool {
        !self.answers.is_empty()
    }

    async fn answer(&mut self, question: &Question) -> Result<Option<Answer>> {
        self.questions.push(question.clone());
        Ok(self.answers.pop_front())
    }

    async fn call_tool(&mut self, _: &str, arguments: &Value) -> Result<Value> {
        self.tool_calls.push(arguments.clone());
        Ok(self.tool_result.clone())
    }

    /// The trait's default would open a real connection.
    async fn fetch(&mut self, request: &HttpRequest) -> Result<(HttpResponse, String)> {
        panic!("nothing was to be fetched, but {} was", request.url)
    }
}
