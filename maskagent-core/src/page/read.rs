//! Takes a snapshot of a page and of the frames in it.

use serde_json::json;

use super::script::ask;
use super::snapshot::Snapshot;
use crate::browser::{Browser, BrowserCall, Typed};
use crate::error::{ErrorKind, Result};
use crate::mask::Site;

const MAX_ELEMENTS: usize = 200_000;
const MAX_DEPTH: usize = 400;
/// In UTF-16 units, for all frames together.
const MAX_TEXT: usize = 4_000_000;
const MAX_MILLISECONDS: usize = 10_000;
const MAX_FRAMES: usize = 30;

/// How far from the viewport a view with a budget reaches, in CSS pixels.
pub(super) const REACH: f64 = 1200.0;
/// The script reads this much further, so that nothing shown is a piece of something unread.
const MARGIN: f64 = 200.0;

/// A frame that was read.
#[derive(Clone)]
pub(crate) struct Frame {
    /// The browser's id for it. The top frame has none.
    pub id: Option<String>,
    /// The index of the frame around it, and the ref of its `<iframe>` there.
    pub parent: Option<(usize, u32)>,
    pub site: Site,
    /// The document that was read in it. It is empty for an action that may outlast that document.
    pub document: String,
    /// Its entry in the history.
    pub entry: String,
    /// It has a card's number or code in a field.
    pub holds_card: bool,
    /// The browser shows a PDF in it.
    pub is_pdf: bool,
}

/// A page's frames and their snapshots, parents before children.
pub(crate) struct Page {
    pub frames: Vec<Frame>,
    pub snapshots: Vec<Snapshot>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    NearViewport,
    Whole,
    /// The whole page, since anything may be drawn anywhere. The script keeps watching it.
    ForScreenshot,
    /// The whole page with its tags, and these of their attributes.
    Outline(&'static [&'static str]),
}

pub(crate) async fn read_page(
    browser: &mut impl Browser,
    next_ref: &mut u32,
    extent: Extent,
) -> Result<Page> {
    let mut page = Page { frames: Vec::new(), snapshots: Vec::new() };
    let mut attempt = page.add(browser, None, None, next_ref, extent).await;
    // A navigation can take the document away in mid-read.
    for _ in 0..2 {
        if attempt.as_ref().is_err_and(|error| error.kind() == ErrorKind::Browser) {
            browser.call(BrowserCall::Settle).await?;
            attempt = page.add(browser, None, None, next_ref, extent).await;
        }
    }
    attempt?;

    let (mut index, mut tried) = (0, 0);
    while let Some(snapshot) = page.snapshots.get(index) {
        let inner = snapshot.nodes.iter().filter(|node| node.role == "frame");
        let elements: Vec<u32> =
            inner.filter_map(|node| node.r#ref).take(MAX_FRAMES - tried).collect();
        tried += elements.len();
        for element in elements {
            let call = BrowserCall::ChildFrame { frame: page.frames[index].id.as_deref(), element };
            let added = match browser.reply_to::<Option<String>>(call).await {
                Ok(None) => Ok(()),
                Ok(id) => page.add(browser, id, Some((index, element)), next_ref, extent).await,
                Err(error) => Err(error),
            };
            // A frame that cannot be read is withheld, and the view says so.
            added.or_else(|error| match error.kind() {
                ErrorKind::Browser | ErrorKind::Timeout => Ok(()),
                _ => Err(error),
            })?;
        }
        index += 1;
    }
    if page.frames.len() > 1 {
        // A content script outlives the guard, and the next one must not reuse a frame's refs.
        let reserved = ask::<bool>(browser, None, json!({"op": "reserve", "nextRef": *next_ref}));
        reserved.await.or_else(|error| if error.is_fatal() { Err(error) } else { Ok(false) })?;
    }
    Ok(page)
}

impl Page {
    async fn add(
        &mut self,
        browser: &mut impl Browser,
        id: Option<String>,
        parent: Option<(usize, u32)>,
        next_ref: &mut u32,
        extent: Extent,
    ) -> Result<()> {
        let used: usize = self.snapshots.iter().map(|s| s.text.len() + s.rest.len()).sum();
        let limits = json!({
            "elements": MAX_ELEMENTS,
            "depth": MAX_DEPTH,
            "text": MAX_TEXT.saturating_sub(used).max(20_000),
            "milliseconds": if parent.is_none() { MAX_MILLISECONDS } else { MAX_MILLISECONDS / 10 },
        });
        let watch = extent == Extent::ForScreenshot;
        browser.call(BrowserCall::Survey { frame: id.as_deref(), closed_roots: watch }).await?;
        let reach = (extent == Extent::NearViewport).then_some(REACH + MARGIN);
        let outline =
            if let Extent::Outline(attributes) = extent { Some(attributes) } else { None };
        let mut request = json!({"op": "snapshot", "privateDates": [], "nextRef": *next_ref, "limits": limits, "reach": reach, "watch": watch, "outline": outline});
        // If the answer is lost, the refs that it took must still never be given out again.
        let given = std::mem::replace(next_ref, next_ref.saturating_add(MAX_ELEMENTS as u32));
        let mut snapshot: Snapshot = ask(browser, id.as_deref(), request.clone()).await?;
        // The script cannot tell what a field is for, so it reads again without such a calendar.
        if let private @ [_, ..] = &snapshot.private_dates()[..] {
            request["privateDates"] = json!(private);
            snapshot = ask(browser, id.as_deref(), request).await?;
        }
        *next_ref = snapshot.next_ref.max(given);
        let site = snapshot.place.site(parent.map(|(index, _)| &self.frames[index].site));
        let mut fields = snapshot.nodes.iter().filter_map(|node| node.field.as_deref());
        // The top frame's own fields are looked at anew for each click.
        let holds_card = parent.is_some()
            && fields.any(|field| !field.value.is_empty() && field.facts.asks_for_card());
        let document = snapshot.place.document.clone();
        let entry = snapshot.place.entry.clone();
        self.frames.push(Frame {
            id,
            parent,
            site,
            document,
            entry,
            holds_card,
            is_pdf: snapshot.is_pdf,
        });
        self.snapshots.push(snapshot.in_bytes());
        Ok(())
    }
}
