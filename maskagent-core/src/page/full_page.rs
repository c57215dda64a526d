//! A picture of the whole page, put together from masked pictures of the viewport.

use serde_json::json;

use super::capture::UNSTEADY;
use super::script::ask;
use super::{Capture, Frame, Observer, View};
use crate::browser::Browser;
use crate::error::Result;
use crate::mask::{Canvas, Masked, Redactor, Screenshot};

const MAX_SCREENS: usize = 10;
/// In pixels. Models refuse a taller picture.
const MAX_HEIGHT: usize = 8000;

const GOES_ON: &str = "it goes on below";

/// Why scrolling the page down does not show all of it, if that is so.
async fn hidden_part(browser: &mut impl Browser, frames: &[Frame]) -> Result<Option<&'static str>> {
    for frame in frames {
        if ask(browser, frame.id.as_deref(), json!({"op": "scrollsApart"})).await? {
            return Ok(Some("more of it scrolls in a pane, or sideways"));
        }
    }
    Ok(None)
}

/// How far the page is scrolled afterwards, and the height of its viewport.
async fn scroll_to(browser: &mut impl Browser, top: Option<f64>) -> Result<[f64; 2]> {
    ask(browser, None, json!({"op": "scrollTo", "top": top})).await
}

impl Observer {
    /// The picture, and whether the page goes on below it.
    async fn stitch(
        &mut self,
        browser: &mut impl Browser,
        redactor: &mut Redactor,
        capture: Capture,
    ) -> Result<Option<(Screenshot, bool)>> {
        let (mut whole, mut bottom, mut known) = (None::<Canvas>, 0.0, None);
        let mut is_sound = true;
        for screen in 0..=MAX_SCREENS {
            let [top, height] = scroll_to(browser, Some(bottom)).await?;
            let is_end = top + height < bottom + 1.0;
            if is_end || screen == MAX_SCREENS {
                return Ok(whole.filter(|_| is_sound).map(|whole| (whole.finish(), !is_end)));
            }
            let (view, _) = self.observe(browser, redactor, Some(capture)).await?;
            // What loads or is read further down may give away a value that is not covered further up.
            // The rest is still looked at, so that the next try knows all such values.
            is_sound &= *known.get_or_insert(redactor.vault().len()) == redactor.vault().len();
            let Some(picture) = view.screenshot() else { break };
            let next = Canvas::of(picture.png())?;
            match &mut whole {
                Some(above) if above.height + next.height > MAX_HEIGHT => {
                    return Ok(whole.filter(|_| is_sound).map(|whole| (whole.finish(), true)));
                }
                Some(whole) => whole.append(&next, (bottom - top) / height)?,
                None => whole = Some(next),
            }
            bottom = top + height;
        }
        Ok(None)
    }

    pub(crate) async fn observe_full_page(
        &mut self,
        browser: &mut impl Browser,
        redactor: &mut Redactor,
        capture: Capture,
    ) -> Result<(View, Vec<Frame>)> {
        let [top, _] = scroll_to(browser, None).await?;
        let mut picture = Ok(None);
        for _ in 0..3 {
            if let Ok(None) = picture {
                picture = self.stitch(browser, redactor, capture).await;
            }
        }
        scroll_to(browser, Some(top)).await?;
        let (mut view, frames) = self.observe(browser, redactor, None).await?;
        match picture? {
            Some((picture, goes_on)) => {
                view.screenshot = Some(picture);
                let gap =
                    if goes_on { Some(GOES_ON) } else { hidden_part(browser, &frames).await? };
                if let Some(gap) = gap {
                    view.note_gap_in_screenshot(gap);
                }
            }
            None => view.withhold_screenshot(&Masked::fixed(UNSTEADY)),
        }
        view.fit(self.budget.unwrap_or(usize::MAX));
        Ok((view, frames))
    }
}
