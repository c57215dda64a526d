//! What comes before a turn's first step.

use super::prompt::Prompt;
use super::replay::Recorder;
use super::runner::Runner;
use super::{Attachment, Event, User};
use crate::action::Shape;
use crate::audit::AuditEntry;
use crate::browser::{Browser, BrowserCall};
use crate::error::{Result, error};
use crate::llm::Llm;

impl<B: Browser, L: Llm, U: User> Runner<'_, B, L, U> {
    pub(super) async fn begin(&mut self, goal: &str) -> Result<()> {
        let (options, preset) = (self.options, self.options.preset.as_ref());
        self.with.guard.is_audited = options.audit;
        self.with.guard.has_page = options.page && preset.is_none_or(|preset| preset.page);
        self.audit(AuditEntry::start).await?;
        let guard = &mut *self.with.guard;
        if (goal.trim().is_empty() && self.player.is_none()) || options.max_steps == 0 {
            return Err(error!(InvalidOption, "a run needs a goal and at least one step"));
        }
        preset.map(super::Preset::check).transpose()?;
        if let Some(schema) = &options.schema {
            guard.abilities.require("EXTRACT")?;
            self.shape = Some(Shape::new(schema)?);
        }
        let goal = match &self.player {
            Some(player) => player.check(guard).map(|()| guard.filled(goal))?,
            None => guard.mask(goal),
        };
        self.prompt = Prompt::new(goal, options, guard);
        self.prompt.attached = guard.attach_texts(&options.attachments)?;
        if self.player.is_none() {
            self.meet_model().await?;
        }
        if self.with.guard.has_page {
            self.with.browser.call(BrowserCall::Run { on: true }).await?;
        }
        // The page goes first: it may reveal a value that stands in the goal or the history.
        self.look().await?;
        self.recorder = Recorder::new(self.with.guard);
        if options.attachments.iter().any(|own| !matches!(own, Attachment::Text { .. })) {
            let can_see = self.can_see().then_some(true).or(self.model.vision);
            let guard = &mut *self.with.guard;
            let attached = &mut self.prompt.attached;
            guard
                .attach_from_page(self.with.browser, &options.attachments, can_see, attached)
                .await?;
            self.look().await?;
        }
        self.audit_goal().await?;
        self.compress_to_fit().await
    }

    pub(super) async fn meet_model(&mut self) -> Result<()> {
        self.model = self.with.llm.prepare().await?;
        if self.options.vision && self.model.vision == Some(false) {
            return Err(error!(
                InvalidOption,
                "{} cannot see pictures: choose a vision model, or turn vision off",
                self.model.name
            ));
        }
        self.result.model = Some(self.model.name.clone());
        self.with.user.event(&Event::Started { model: self.model.clone() }).await
    }

    pub(super) async fn audit_goal(&mut self) -> Result<()> {
        let (goal, model) =
            (self.prompt.goal.clone(), self.player.is_none().then(|| self.model.clone()));
        self.audit(|| AuditEntry::Goal { goal, model }).await
    }
}
