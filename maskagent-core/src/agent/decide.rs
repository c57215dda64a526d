//! Asks a capable model for its next action, and checks before believing "done".

use super::User;
use super::asking::Ask;
use super::narrate::{Telling, is_markup};
use super::offer::schema;
use super::prompt::Style;
use super::runner::Runner;
use super::wording::Wording;
use crate::action::{Action, Tool, after_thinking, built_in};
use crate::browser::Browser;
use crate::error::{ErrorKind, Result, error};
use crate::llm::{Llm, ModelReply};
use crate::mask::Masked;

/// The error for a reply that holds nothing to go on.
pub(super) fn unusable(reply: &ModelReply) -> Result<Action> {
    match after_thinking(&reply.text).trim() {
        _ if reply.cut_off => {
            Err(error!(InvalidAction, "the reply was cut off at the limit on its length: be brief"))
        }
        "" => Err(error!(InvalidAction, "the reply was empty: give the next action")),
        text => Action::parse(text),
    }
}

impl<B: Browser, L: Llm, U: User> Runner<'_, B, L, U> {
    /// The actions that are on, less those that this run has no use for.
    fn offered(&mut self) -> Vec<Tool> {
        let mut tools = self.with.guard.tools();
        tools.retain(|tool| match tool.name.as_str() {
            "ask_user" => self.with.user.can_answer(),
            "screenshot" => self.can_see() && !self.options.vision,
            _ => true,
        });
        if let (Some(shape), Some(mut extract)) = (&self.shape, built_in("extract").cloned()) {
            extract.parameters["properties"]["data"] = shape.masked(&mut self.with.guard.redactor);
            tools.push(extract);
        }
        tools
    }

    /// What speaks against the goal being reached.
    fn doubt(&self) -> Option<&'static str> {
        let last = self
            .result
            .steps
            .iter()
            .rfind(|step| step.action.as_ref().is_some_and(|action| !action.is_reading()))?;
        let entered = matches!(
            last.action,
            Some(
                Action::Fill { .. }
                    | Action::Type { .. }
                    | Action::Select { .. }
                    | Action::Check { .. }
            )
        );
        let has = |state| self.view.controls().any(|control| control.is(state));
        match () {
            () if self.view.dialog.is_some() => Some("a dialog is still open"),
            () if !last.ok => Some("your last action failed"),
            () if has("invalid") => Some("the page marks a field as invalid"),
            () if entered
                && has("submit")
                && Wording::new(&self.prompt.goal).sending() == Some(true) =>
            {
                Some("the form has not been sent")
            }
            () => None,
        }
    }

    /// The model's next action. The inner error is for a reply that holds none.
    pub(super) async fn decide(&mut self) -> Result<Result<Action>> {
        let doubt = self.doubt();
        // In a run, plain words may be an answer, an apology or a plan, so they are asked about first.
        let usual = if self.chat.is_some() { Telling::DoneOrPlain } else { Telling::Done };
        let reply = self
            .ask_for_action(
                Masked::fixed("What is the next action?"),
                doubt.is_none().then_some(usual),
            )
            .await?;
        let action = self.read(&reply);
        let is_plain = self.chat.is_none()
            && reply.calls.is_empty()
            && !is_markup(after_thinking(&reply.text));
        let doubt = doubt.or((is_plain && self.model.tools).then_some("you called no tool"));
        let (Some(doubt), Ok(Action::Done { success: None | Some(true), .. })) = (doubt, &action)
        else {
            return Ok(action);
        };
        let mut question = Masked::fixed("You were about to stop, but ");
        question.say(doubt).say(". If the goal is reached all the same, stop with DONE. If it cannot be reached, stop with \"success\" false. Otherwise, what is the next action?");
        let reply = self
            .ask_for_action(
                question,
                Some(if self.model.tools { Telling::DoneOrPlain } else { usual }),
            )
            .await?;
        Ok(self.read(&reply))
    }

    async fn ask_for_action(
        &mut self,
        question: Masked,
        telling: Option<Telling>,
    ) -> Result<ModelReply> {
        let tools = self.offered();
        if self.model.tools {
            let ask = Ask {
                style: Style::Tools,
                question: question.clone(),
                schema: Default::default(),
                tools: &tools,
                telling,
            };
            match self.ask(ask).await {
                Err(error) if error.kind() == ErrorKind::Unsupported => self.model.tools = false,
                reply => return reply,
            }
        }
        let schema = schema(&tools, &self.view, &self.progress);
        self.ask(Ask { style: Style::Json(&tools), question, schema, tools: &[], telling }).await
    }

    fn read(&self, reply: &ModelReply) -> Result<Action> {
        if let Some(call) = reply.calls.first() {
            return Action::from_call(&call.name, &call.arguments)
                .or_else(|error| if reply.cut_off { unusable(reply) } else { Err(error) });
        }
        let text = after_thinking(&reply.text).trim();
        // A model that has tools and talks about an action is quoting it, perhaps from the page.
        let found = Action::find(text).filter(|_| !self.model.tools || is_markup(text));
        let may_be_plain = (self.model.tools || self.chat.is_some())
            && !reply.cut_off
            && !text.is_empty()
            && !text.starts_with('{');
        match found {
            Some(action) if action.is_ok() || !reply.cut_off => action,
            _ if may_be_plain => Ok(Action::Done { answer: Some(text.into()), success: None }),
            _ => unusable(reply),
        }
    }
}
