//! CLICK, HOVER, DRAG and SCROLL.

use serde::Deserialize;
use serde_json::json;

use super::commit::{Attempt, MAX_QUESTIONS, Verdict, kept_changing};
use super::locate::{Element, stale};
use crate::action::Reason;
use crate::agent::{Guard, User};
use crate::browser::{Browser, BrowserCall};
use crate::error::{Error, ErrorKind, Result, error};
use crate::mask::{Masked, Origin};
use crate::page::quoted;

const DIRECTIONS: [&str; 4] = ["up", "down", "top", "bottom"];

#[derive(Deserialize)]
struct Aim {
    /// In the top frame's viewport.
    point: Option<[f64; 2]>,
    /// The same point in the viewport of the element's own frame.
    #[serde(skip)]
    in_frame: Option<[f64; 2]>,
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

    /// Checks a click on whatever is at the point of `aim`, or for an imitated one on the element.
    async fn may_click(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        (element, point): (&Element, Option<[f64; 2]>),
        act: &Masked,
    ) -> Result<Verdict> {
        let request = match point {
            Some(point) => json!({"op": "receiverAt", "point": point}),
            None => json!({"op": "receiver", "ref": element.r#ref, "imitated": true}),
        };
        let receiver = self.receiver(browser, element.frame, request).await?;
        let receiver = receiver.ok_or_else(|| stale(element.r#ref))?;
        if receiver.role == "frame" {
            return Err(
                element.error(" has a frame in front of it: use a ref from inside the frame")
            );
        }
        let attempt = Attempt { frame: element.frame, site: &element.site, act };
        let verdict = self.may_activate(browser, user, &attempt, &receiver).await?;
        if verdict != Verdict::LookAgain {
            self.note_activation(&receiver);
        }
        Ok(verdict)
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
        self.click(browser, user, &element).await?;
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
        let (mut frame, editable, in_frame) = (element.frame, aim.editable, aim.point);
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
            aim => Ok(Aim { editable, in_frame: aim.point.and(in_frame), ..aim }),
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

    /// Brings the mouse onto an element, and returns its last aim. That has no point if the click is
    /// to be imitated.
    async fn approach(&mut self, browser: &mut impl Browser, element: &Element) -> Result<Aim> {
        let first = self.aim(browser, element, true).await?;
        let Some(point) = first.point else { return Ok(first) };
        let has_mouse = self.move_to(browser, element, point).await?;
        // The mouse's arrival can move an element, or swap its picture.
        let aim = match self.aim(browser, element, false).await {
            // The page has drawn another in its place.
            Err(error) if error.kind() == ErrorKind::MissingElement => first,
            aim => aim?,
        };
        Ok(if has_mouse { aim } else { Aim { point: None, in_frame: None, ..aim } })
    }

    pub(super) async fn click(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        element: &Element,
    ) -> Result<()> {
        let act = element.after("click");
        for _ in 0..MAX_QUESTIONS {
            let aim = self.approach(browser, element).await?;
            match self.may_click(browser, user, (element, aim.in_frame), &act).await? {
                Verdict::LookAgain => continue,
                Verdict::Follow(address) => return self.follow(browser, &address).await,
                Verdict::Go => {}
            }
            return match aim.point {
                Some([x, y]) => browser.call(BrowserCall::Click { x, y }).await.map(drop),
                None => {
                    let clicked =
                        self.ask_about::<bool>(browser, element.at(), json!({"op": "click"}));
                    clicked.await.map(drop).map_err(unsure)
                }
            };
        }
        Err(kept_changing())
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

    /// The two points of a drag. A press and a release on one element, or on one around the other, is
    /// a click, so each end is checked like one.
    async fn aim_drag(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        ends: &[Element; 2],
        act: &Masked,
    ) -> Result<[[f64; 2]; 2]> {
        'aiming: for _ in 0..MAX_QUESTIONS {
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
                let end = (&ends[index], aim.in_frame);
                if self.may_click(browser, user, end, act).await? == Verdict::LookAgain {
                    continue 'aiming;
                }
            }
            return Ok(points);
        }
        Err(kept_changing())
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
        let points = self.aim_drag(browser, user, &ends, &act).await?;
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
            let request = json!({"op": "scroll", "ref": null, "direction": direction});
            self.ask_frame(browser, 0, request).await?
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
