//! CLICK, HOVER, DRAG and SCROLL.

use serde::Deserialize;
use serde_json::json;

use super::locate::Element;
use crate::action::{Reason, risk_of};
use crate::agent::{Guard, User};
use crate::browser::{Browser, BrowserCall};
use crate::error::{Error, ErrorKind, Result, error};
use crate::mask::{Masked, Origin, Site};
use crate::page::quoted;
use crate::page::script::ask;

const DIRECTIONS: [&str; 4] = ["up", "down", "top", "bottom"];

#[derive(Deserialize)]
struct Aim {
    point: Option<[f64; 2]>,
    cover: Option<Cover>,
    #[serde(default)]
    disabled: bool,
    #[serde(default)]
    editable: bool,
}

#[derive(Deserialize)]
struct Cover {
    text: String,
}

/// Whether the browser gave the input itself. If not, it is for the page script to imitate.
pub(super) fn carried_out<T>(outcome: Result<T>) -> Result<bool> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::Unsupported => Ok(false),
        outcome => outcome.map(|_| true),
    }
}

/// Input whose answer was lost ends the run, since a model would try it again.
pub(super) fn unsure(error: Error) -> Error {
    match error.kind() {
        ErrorKind::Browser => error!(
            NotReached,
            "the page went away in mid-action, which may or may not have been done: check before repeating it"
        ),
        _ => error,
    }
}

impl Guard {
    pub(super) async fn highlight(
        &mut self,
        browser: &mut impl Browser,
        target: &str,
    ) -> Result<Masked> {
        let element = self.locate(browser, target).await?;
        self.ask_about::<bool>(browser, element.at(), json!({"op": "highlight"})).await?;
        Ok(element.after("showed the user"))
    }

    /// The target's ref. With `scroll`, the element is on the screen afterwards.
    pub(in crate::agent) async fn find_ref(
        &mut self,
        browser: &mut impl Browser,
        target: &str,
        scroll: bool,
    ) -> Result<u32> {
        let element = self.locate(browser, target).await?;
        if scroll {
            let request = json!({"op": "scroll", "direction": null});
            self.ask_about::<bool>(browser, element.at(), request).await?;
        }
        Ok(element.r#ref)
    }

    /// Whether the element may be clicked, by the mouse or by a key.
    pub(super) async fn may_activate(
        &mut self,
        user: &mut impl User,
        element: &Element,
    ) -> Result<()> {
        let node = &element.node;
        if let Some(site) = Site::of(&node.href).filter(|_| element.frame == 0) {
            self.policy.may_visit(&site)?;
        }
        // Choosing "Pay by card" pays nothing yet.
        let commits = matches!(node.role.as_str(), "button" | "link" | "clickable" | "menuitem");
        match risk_of(&element.text).or_else(|| risk_of(&node.name)).filter(|_| commits) {
            Some(reason) => {
                self.confirm(user, reason, &element.site, &element.after("click"), false).await
            }
            None => Ok(()),
        }
    }

    pub(super) async fn click_target(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        target: &str,
    ) -> Result<Masked> {
        let element = self.locate(browser, target).await?;
        if element.node.role == "select" {
            return Err(element.error(" is a select: use SELECT with one of its options"));
        }
        self.may_activate(user, &element).await?;
        self.click(browser, &element).await?;
        Ok(element.after("clicked"))
    }

    /// Where the element is in the top frame's viewport.
    async fn aim(
        &mut self,
        browser: &mut impl Browser,
        element: &Element,
        scroll: bool,
    ) -> Result<Aim> {
        let request =
            json!({"op": "aim", "stay": scroll && self.keeps_links_in_tab(), "scroll": scroll});
        let mut aim: Aim = self.ask_about(browser, element.at(), request).await?;
        let (mut frame, editable) = (element.frame, aim.editable);
        while let (Some(point), Some(outer)) = (aim.point, self.frames[frame].parent) {
            aim = self.ask_about(browser, outer, json!({"op": "through", "point": point})).await?;
            frame = outer.0;
        }
        match aim {
            Aim { disabled: true, .. } => Err(element.error(" is disabled")),
            Aim { cover: Some(cover), .. } if !cover.text.is_empty() => {
                let text =
                    self.redactor.mask_from(&cover.text, Origin::Page(&self.frames[frame].site));
                let mut message = element.title.clone();
                message
                    .say(" is covered by ")
                    .push(&quoted(&text.shortened(120)))
                    .say(": close that first");
                Err(Error::from_masked(ErrorKind::InvalidAction, &message))
            }
            aim => Ok(Aim { editable, ..aim }),
        }
    }

    /// Moves the mouse onto an element. Returns false if there is none, and the move was imitated.
    async fn move_to(
        &self,
        browser: &mut impl Browser,
        element: &Element,
        [x, y]: [f64; 2],
    ) -> Result<bool> {
        let moved = carried_out(browser.call(BrowserCall::Hover { x, y }).await)?;
        if !moved {
            self.ask_about::<bool>(browser, element.at(), json!({"op": "hover"})).await?;
        }
        Ok(moved)
    }

    pub(super) async fn click(
        &mut self,
        browser: &mut impl Browser,
        element: &Element,
    ) -> Result<()> {
        let mut point = self.aim(browser, element, true).await?.point;
        // The mouse's arrival can move an element, or swap its picture.
        if let Some([x, y]) = point {
            let has_mouse = self.move_to(browser, element, [x, y]).await?;
            point = match self.aim(browser, element, false).await {
                // The page has drawn another in its place.
                Err(error) if error.kind() == ErrorKind::MissingElement => point,
                aim => aim?.point,
            }
            .filter(|_| has_mouse);
        }
        match point {
            Some([x, y]) => browser.call(BrowserCall::Click { x, y }).await.map(drop),
            None => self
                .ask_about::<bool>(browser, element.at(), json!({"op": "click"}))
                .await
                .map(drop)
                .map_err(unsure),
        }
    }

    pub(super) async fn hover(
        &mut self,
        browser: &mut impl Browser,
        target: &str,
    ) -> Result<Masked> {
        let element = self.locate(browser, target).await?;
        let point = self.aim(browser, &element, true).await?.point;
        let point = point.ok_or_else(|| element.error(" is out of the mouse's reach"))?;
        let has_mouse = self.move_to(browser, &element, point).await?;
        let mut outcome = element.after("the mouse is over");
        outcome.say(if has_mouse {
            ""
        } else {
            "; only the page's scripts notice that, so CLICK it if nothing opened"
        });
        Ok(outcome)
    }

    /// What is dragged is up to the page, so no drag may end in a field, or unasked on another site.
    pub(super) async fn drag(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        target: &str,
        to: &str,
    ) -> Result<Masked> {
        let ends = [self.locate(browser, target).await?, self.locate(browser, to).await?];
        let mut act = ends[0].after("drag");
        act.say(" to ").push(&ends[1].title);
        if ends[0].site != ends[1].site {
            self.confirm(user, Reason::OtherSite, &ends[1].site, &act, false).await?;
        }
        // A press and a release on one element, or on one around the other, is a click.
        for end in &ends {
            self.may_activate(user, end).await?;
        }
        self.aim(browser, &ends[0], true).await?;
        let mut points = [[0.0; 2]; 2];
        for (index, may_scroll) in [(1, true), (0, false)] {
            let aim = self.aim(browser, &ends[index], may_scroll).await?;
            if aim.editable {
                return Err(error!(
                    Refused,
                    "nothing can be dragged into or out of a text field or a whole frame: use TYPE"
                ));
            }
            points[index] = aim.point.ok_or_else(|| {
                error!(InvalidAction, "both ends of a drag must fit on the screen")
            })?;
        }
        if !carried_out(browser.call(BrowserCall::Drag { from: points[0], to: points[1] }).await)? {
            if ends[0].frame != ends[1].frame {
                return Err(error!(
                    InvalidAction,
                    "this browser cannot drag from one frame to another"
                ));
            }
            self.ask_about::<bool>(
                browser,
                ends[0].at(),
                json!({"op": "drag", "to": ends[1].r#ref}),
            )
            .await?;
        }
        let mut outcome = ends[0].after("dragged");
        outcome.say(" to ").push(&ends[1].title);
        Ok(outcome)
    }

    pub(super) async fn scroll(
        &mut self,
        browser: &mut impl Browser,
        target: &str,
        direction: Option<&str>,
    ) -> Result<Masked> {
        let named =
            |word: &str| DIRECTIONS.into_iter().find(|own| own.eq_ignore_ascii_case(word.trim()));
        let moved: bool = if let Some(direction) = named(target) {
            ask(browser, None, json!({"op": "scroll", "ref": null, "direction": direction})).await?
        } else {
            let wrong =
                || error!(InvalidAction, "the direction is one of {}", DIRECTIONS.join(", "));
            let direction = direction.map(|word| named(word).ok_or_else(wrong)).transpose()?;
            let element = self.locate(browser, target).await?;
            self.ask_about(browser, element.at(), json!({"op": "scroll", "direction": direction}))
                .await?
        };
        Ok(Masked::fixed(if moved { "scrolled" } else { "nothing moved: it is there already" }))
    }
}
