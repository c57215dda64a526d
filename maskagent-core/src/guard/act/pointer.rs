//! The clicks, HOVER, DRAG, SCROLL and HIGHLIGHT.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Actor;
use super::commit::{Attempt, MAX_QUESTIONS, Verdict, kept_changing};
use super::locate::{Element, stale};
use crate::action::Reason;
use crate::browser::{Browser, BrowserCall, Typed};
use crate::error::{Error, ErrorKind, Result, error};
use crate::guard::User;
use crate::mask::{Masked, Origin, masked};
use crate::page::quoted;
use crate::text::Listed;

const DIRECTIONS: [&str; 6] = ["up", "down", "left", "right", "top", "bottom"];

type Point = [f64; 2];

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Click {
    Single,
    Double,
    Right,
}

impl Click {
    fn verb(self) -> &'static str {
        match self {
            Self::Single => "click",
            Self::Double => "double-click",
            Self::Right => "right-click",
        }
    }

    fn at(self, [x, y]: Point) -> BrowserCall<'static> {
        match self {
            Self::Single => BrowserCall::Click { x, y },
            Self::Double => BrowserCall::DoubleClick { x, y },
            Self::Right => BrowserCall::RightClick { x, y },
        }
    }
}

/// Where the mouse can reach an element. It is the page script's answer to `aim` and `through`.
#[derive(Deserialize)]
struct Aim {
    /// In the top frame's viewport.
    point: Option<Point>,
    /// The same point in the viewport of the element's own frame.
    #[serde(skip)]
    in_frame: Option<Point>,
    /// What stands in front of the element.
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
pub(super) fn is_carried_out(result: Result<()>) -> Result<bool> {
    match result {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::Unsupported => Ok(false),
        Err(error) => Err(error),
    }
}

/// Input whose answer was lost ends the run, since a model would try it again.
pub(super) fn unsure(error: Error) -> Error {
    if error.kind() != ErrorKind::Browser {
        return error;
    }
    error!(
        NotReached,
        "the page went away in mid-action, which may or may not have been done: check before repeating it"
    )
}

fn direction_named(word: &str) -> Option<&'static str> {
    DIRECTIONS.into_iter().find(|direction| direction.eq_ignore_ascii_case(word.trim()))
}

impl<B: Browser, U: User> Actor<'_, B, U> {
    pub(super) async fn highlight(&mut self, target: &str) -> Result<Masked> {
        let element = self.locate(target).await?;
        self.apply_to(&element, json!({"op": "highlight"})).await?;
        Ok(masked!("showed the user {}", element.title))
    }

    pub(super) async fn click_target(&mut self, target: &str, how: Click) -> Result<Masked> {
        let element = self.locate(target).await?;
        if element.node.role == "select" {
            return Err(element.error("is a select: use SELECT with one of its options"));
        }
        self.click(&element, how).await?;
        Ok(masked!("{}ed {}", how.verb(), element.title))
    }

    pub(super) async fn click(&mut self, element: &Element, how: Click) -> Result<()> {
        let act = masked!("{} {}", how.verb(), element.title);
        for _ in 0..MAX_QUESTIONS {
            let aim = self.approach(element).await?;
            match (self.may_click(element, &aim, &act).await?, aim.point) {
                (Verdict::LookAgain, _) => {}
                (Verdict::Follow(address), _) if how != Click::Right => {
                    return self.follow(&address).await;
                }
                (_, Some(point)) => {
                    if self.press_mouse(element, how.at(point)).await? {
                        return Ok(());
                    }
                }
                (_, None) => {
                    return self
                        .apply_to(element, json!({"op": "click", "how": how}))
                        .await
                        .map_err(unsure);
                }
            }
        }
        Err(kept_changing())
    }

    /// Returns false if the page moved at the last moment. The script has then stopped the click.
    async fn press_mouse(&mut self, element: &Element, click: BrowserCall<'_>) -> Result<bool> {
        self.apply_to(element, json!({"op": "expectClick"})).await?;
        self.browser.perform(click).await?;
        match self.ask_frame::<bool>(element.frame, json!({"op": "clickMissed"})).await {
            Err(error) if error.is_fatal() => Err(error),
            // Any other failure comes from the page or dialog that the click has brought.
            missed => Ok(missed != Ok(true)),
        }
    }

    /// Checks a click on whatever is at the point of `aim`, or for an imitated one on the element.
    async fn may_click(&mut self, element: &Element, aim: &Aim, act: &Masked) -> Result<Verdict> {
        let request = match aim.in_frame {
            Some(point) => json!({"op": "receiverAt", "point": point}),
            None => json!({"op": "receiver", "ref": element.r#ref, "imitated": true}),
        };
        let receiver =
            self.receiver(element.frame, request).await?.ok_or_else(|| stale(element.r#ref))?;
        if receiver.role == "frame" {
            return Err(
                element.error("has a frame in front of it: use a ref from inside the frame")
            );
        }
        self.may_activate(&Attempt { frame: element.frame, site: &element.site, act }, &receiver)
            .await
    }

    /// Where the element is in the top frame's viewport.
    async fn aim(&mut self, element: &Element, may_scroll: bool) -> Result<Aim> {
        let request = json!({"op": "aim", "stay": may_scroll && self.keeps_links_in_tab(), "scroll": may_scroll});
        let mut aim: Aim = self.ask_about(element.at(), request).await?;
        let (mut frame, editable, in_frame) = (element.frame, aim.editable, aim.point);
        while let (Some(point), Some(iframe)) = (aim.point, self.guard.sight.frames[frame].parent) {
            aim = self.ask_about(iframe, json!({"op": "through", "point": point})).await?;
            (frame, _) = iframe;
        }
        if aim.disabled {
            return Err(element.error("is disabled"));
        }
        if let Some(cover) = aim.cover.as_ref().filter(|cover| !cover.text.is_empty()) {
            let text = self
                .guard
                .redactor
                .mask_from(&cover.text, Origin::Page(&self.guard.sight.frames[frame].site));
            let message = masked!(
                "{} is covered by {}: close that first",
                element.title,
                quoted(&text.shortened(120))
            );
            return Err(message.into_error(ErrorKind::InvalidAction));
        }
        Ok(Aim { editable, in_frame: aim.point.and(in_frame), ..aim })
    }

    /// Moves the mouse onto an element. Returns false if there is no mouse, and the move was imitated.
    async fn move_to(&mut self, element: &Element, [x, y]: Point) -> Result<bool> {
        let has_mouse = is_carried_out(self.browser.perform(BrowserCall::Hover { x, y }).await)?;
        if !has_mouse {
            self.apply_to(element, json!({"op": "hover"})).await?;
        }
        Ok(has_mouse)
    }

    /// Brings the mouse onto an element, and returns its last aim. That has no point if the click is
    /// to be imitated.
    async fn approach(&mut self, element: &Element) -> Result<Aim> {
        let first = self.aim(element, true).await?;
        let Some(point) = first.point else { return Ok(first) };
        let has_mouse = self.move_to(element, point).await?;
        // The mouse's arrival can move an element, bring it out, or have the page draw it anew.
        let aim = self.aim(element, false).await?;
        Ok(if has_mouse { aim } else { Aim { point: None, in_frame: None, ..aim } })
    }

    pub(super) async fn hover(&mut self, target: &str) -> Result<Masked> {
        let element = self.locate(target).await?;
        let point = self.aim(&element, true).await?.point;
        let point = point.ok_or_else(|| element.error("is out of the mouse's reach"))?;
        let mut result = masked!("the mouse is over {}", element.title);
        if !self.move_to(&element, point).await? {
            result.say("; only the page's scripts notice that, so CLICK it if nothing opened");
        }
        Ok(result)
    }

    /// What is dragged is up to the page, so no drag may end in a field, or unasked on another site.
    pub(super) async fn drag(&mut self, target: &str, to: &str) -> Result<Masked> {
        let (start, end) = (self.locate(target).await?, self.locate(to).await?);
        let act = masked!("drag {} to {}", start.title, end.title);
        if start.site != end.site {
            self.confirm(Reason::OtherSite, &end.site, &act).await?;
        }
        let (from, to) = self.aim_drag(&start, &end, &act).await?;
        if !is_carried_out(self.browser.perform(BrowserCall::Drag { from, to }).await)? {
            if start.frame != end.frame {
                return Err(error!(
                    InvalidAction,
                    "this browser cannot drag from one frame to another"
                ));
            }
            self.apply_to(&start, json!({"op": "drag", "to": end.r#ref})).await?;
        }
        Ok(masked!("dragged {} to {}", start.title, end.title))
    }

    /// The two points of a drag, which must be on the screen together.
    async fn aim_drag(
        &mut self,
        start: &Element,
        end: &Element,
        act: &Masked,
    ) -> Result<(Point, Point)> {
        for _ in 0..MAX_QUESTIONS {
            self.aim(start, true).await?;
            if let Some(to) = self.aim_drag_end(end, true, act).await?
                && let Some(from) = self.aim_drag_end(start, false, act).await?
            {
                return Ok((from, to));
            }
        }
        Err(kept_changing())
    }

    /// A press and a release on one element, or on one around the other, is a click, so each end is
    /// checked like one. There is no point if the user had to be asked.
    async fn aim_drag_end(
        &mut self,
        element: &Element,
        may_scroll: bool,
        act: &Masked,
    ) -> Result<Option<Point>> {
        let aim = self.aim(element, may_scroll).await?;
        if aim.editable {
            return Err(error!(
                Refused,
                "nothing can be dragged into or out of a text field or a whole frame: use TYPE"
            ));
        }
        let point = aim
            .point
            .ok_or_else(|| error!(InvalidAction, "both ends of a drag must fit on the screen"))?;
        let verdict = self.may_click(element, &aim, act).await?;
        Ok((verdict != Verdict::LookAgain).then_some(point))
    }

    pub(super) async fn scroll(&mut self, target: &str, direction: Option<&str>) -> Result<Masked> {
        let has_moved: bool = if let Some(direction) = direction_named(target) {
            self.ask_frame(0, json!({"op": "scroll", "ref": null, "direction": direction})).await?
        } else {
            let unknown =
                || error!(InvalidAction, "the direction is one of {}", Listed(DIRECTIONS.into()));
            let direction =
                direction.map(|word| direction_named(word).ok_or_else(unknown)).transpose()?;
            let element = self.locate(target).await?;
            self.ask_about(element.at(), json!({"op": "scroll", "direction": direction})).await?
        };
        Ok(Masked::fixed(if has_moved { "scrolled" } else { "nothing moved: it is there already" }))
    }
}
