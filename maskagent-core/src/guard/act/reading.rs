//! Actions that read, and WAIT. All of them search only the masked page.

use serde_json::json;

use super::Actor;
use crate::action::ref_number;
use crate::browser::Browser;
use crate::error::{ErrorKind, Result, error};
use crate::guard::User;
use crate::mask::{Masked, Origin, masked};
use crate::page::script::ask;
use crate::page::{ARTICLE_ATTRIBUTES, HTML_ATTRIBUTES, Outline, View, article, defused, quoted};
use crate::text::listed;

const MAX_LINES: usize = 30;
const MAX_SECONDS: f64 = 30.0;
/// How long WAIT pauses between two looks, in seconds.
const PAUSE: f64 = 0.25;
const META_NAMES: &str =
    "description keywords robots viewport og:title og:description og:type canonical";
const WITHHELD: &str = "\n(The rest is withheld: the page is past a limit.)";

/// Without case, extra spaces, or the `~2` that tells a value's spellings apart.
fn comparable(text: &str) -> String {
    let mut pieces = text.split('~');
    let mut whole = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.trim_start_matches(|c: char| c.is_ascii_digit()) {
            rest if rest.starts_with(']') => whole.push_str(rest),
            _ => whole.extend(["~", piece]),
        }
    }
    whole.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn lines_with(view: &View, text: &str) -> Result<Vec<Masked>> {
    let wanted = comparable(text);
    if wanted.is_empty() {
        return Err(error!(InvalidAction, "the text to look for is empty"));
    }
    // A sentence may run through a link's tag.
    let found = view.all_lines().iter().filter(|line| {
        comparable(&line.text).contains(&wanted)
            || comparable(&line.without_tags()).contains(&wanted)
    });
    let mut lines: Vec<Masked> = found.map(|line| line.text.clone()).collect();
    for control in view.all_lines().iter().flat_map(|line| &line.controls) {
        let options =
            control.further_options().iter().filter(|option| comparable(option).contains(&wanted));
        lines.extend(
            options.map(|option| masked!("{} has the option {}", control.target(), quoted(option))),
        );
    }
    Ok(lines)
}

fn list_of(what: &'static str, count: usize, lines: impl IntoIterator<Item = Masked>) -> Masked {
    let mut list = masked!("{}: {}", what, count);
    for line in lines.into_iter().take(MAX_LINES) {
        list.say("\n").push(&line);
    }
    if count > MAX_LINES {
        list.say("\n(Only the first are listed.)");
    }
    list
}

impl<B: Browser, U: User> Actor<'_, B, U> {
    /// One part of a long text, in half of the view's budget.
    pub(super) fn present(&mut self, text: &Masked, part: Option<usize>) -> Result<Masked> {
        let size = self.guard.sight.observer.budget.map_or(usize::MAX, |budget| budget / 2);
        self.guard.texts.present(self.guard.redactor.escape_joined(text), part.unwrap_or(1), size)
    }

    async fn outlines(&mut self, attributes: &'static [&'static str]) -> Result<Vec<Outline>> {
        self.guard.sight.observer.outlines(self.browser, &mut self.guard.redactor, attributes).await
    }

    async fn whole_view(&mut self) -> Result<View> {
        let observed =
            self.guard.sight.observer.whole(self.browser, &mut self.guard.redactor).await?;
        self.guard.sight.adopt(observed, &mut self.guard.policy)
    }

    pub(super) async fn today(&mut self) -> Result<Masked> {
        const DAYS: [&str; 7] =
            ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
        let [year, month, day, weekday]: [usize; 4] =
            ask(self.browser, None, json!({"op": "today"})).await?;
        let two_digits = |number: usize| masked!("{}{}", number / 10, number % 10);
        Ok(masked!(
            "today is {}, {}-{}-{}",
            DAYS[weekday % 7],
            year,
            two_digits(month),
            two_digits(day)
        ))
    }

    pub(super) async fn read_article(&mut self, part: Option<usize>) -> Result<Masked> {
        let frames = self.outlines(ARTICLE_ATTRIBUTES).await?;
        let mut text = article(&frames).ok_or_else(|| {
            error!(InvalidAction, "the page has no article: its text is in the view")
        })?;
        if frames[0].partial {
            text.say(WITHHELD);
        }
        self.present(&text, part)
    }

    pub(super) async fn read_html(&mut self, part: Option<usize>) -> Result<Masked> {
        let mut body = Masked::default();
        for frame in self.outlines(HTML_ATTRIBUTES).await? {
            let separator = if body.is_empty() { "" } else { "\n<!-- a frame -->\n" };
            let note = if frame.partial { WITHHELD } else { "" };
            body.say(separator).push(&frame.html(None).unwrap_or_default()).say(note);
        }
        if body.is_empty() {
            return Err(error!(InvalidAction, "the page shows nothing"));
        }
        let (mut html, site) = (Masked::default(), self.top_site());
        let described: Vec<[String; 2]> = ask(self.browser, None, json!({"op": "head"})).await?;
        for [name, content] in described {
            let Some(name) = listed(&name, META_NAMES) else { continue };
            let content =
                self.guard.redactor.mask_from(&content, Origin::Page(&site)).shortened(400);
            html.push(&masked!("<meta name=\"{}\" content={}>\n", name, quoted(&content)));
        }
        // The head may have given away a value that stands in the body.
        let html = self.guard.redactor.rescan(html.push(&body));
        self.present(&html, part)
    }

    pub(super) async fn read_options(
        &mut self,
        target: &str,
        part: Option<usize>,
    ) -> Result<Masked> {
        let element = self.locate(target).await?;
        let view = self.whole_view().await?;
        let mut controls = view.all_lines().iter().flat_map(|line| &line.controls);
        let Some(select) =
            controls.find(|control| control.r#ref == element.r#ref && !control.options.is_empty())
        else {
            return Err(
                element.error("is no select with options: CLICK another sort of list to open it")
            );
        };
        self.present(&Masked::join(select.options.iter().map(quoted), "\n"), part)
    }

    /// An element's ref, and its HTML and CSS. With `scroll`, it is on the screen afterwards.
    pub(in crate::guard) async fn bring_up(
        &mut self,
        target: &str,
        scroll: bool,
    ) -> Result<(u32, Masked)> {
        let element = self.locate(target).await?;
        if scroll {
            self.apply_to(&element, json!({"op": "scroll", "direction": null})).await?;
        }
        let styles: String = self.ask_about(element.at(), json!({"op": "styles"})).await?;
        let frames = self.outlines(HTML_ATTRIBUTES).await?;
        let html = frames.iter().find_map(|frame| frame.html(Some(element.r#ref)));
        let html = html.ok_or_else(|| element.error("cannot be seen"))?;
        let styles = self.guard.redactor.mask(&styles).map_outside(defused);
        Ok((element.r#ref, masked!("{}\nCSS: {}", html.shortened(4000), styles.shortened(1200))))
    }

    pub(super) async fn query(&mut self, selector: &str) -> Result<Masked> {
        let (refs, count) = self.select_all(selector.trim()).await?;
        let frames = self.outlines(HTML_ATTRIBUTES).await?;
        let lines =
            refs.iter().filter_map(|&r#ref| frames.iter().find_map(|frame| frame.summary(r#ref)));
        Ok(self.guard.redactor.escape_joined(&list_of("matching elements", count, lines)))
    }

    pub(super) async fn find(&mut self, text: &str) -> Result<Masked> {
        let view = self.whole_view().await?;
        let lines = lines_with(&view, text)?;
        let mut list = list_of("lines with that text", lines.len(), lines);
        if view.is_partial() {
            list.say("\n(A part of the page is withheld, and was not searched.)");
        }
        Ok(list)
    }

    async fn is_there(&mut self, text: Option<&str>, target: Option<&str>) -> Result<bool> {
        if let Some(text) = text
            && lines_with(&self.whole_view().await?, text)?.is_empty()
        {
            return Ok(false);
        }
        let Some(target) = target.map(str::trim) else { return Ok(true) };
        // What is waited for may come with another document.
        self.guard.sight.frames.iter_mut().for_each(|frame| frame.document.clear());
        let Some(r#ref) = ref_number(target) else {
            return Ok(self.select_all(target).await?.1 > 0);
        };
        match self.find_in_any_frame(r#ref).await {
            Err(error) if error.is_fatal() => Err(error),
            found => Ok(found.is_ok()),
        }
    }

    /// Pauses, and returns the page's clock in seconds. A page that is being replaced has none.
    pub(super) async fn pause(&mut self, seconds: f64) -> Result<Option<f64>> {
        match ask::<f64>(
            self.browser,
            None,
            json!({"op": "pause", "milliseconds": seconds * 1000.0}),
        )
        .await
        {
            Ok(milliseconds) => Ok(Some(milliseconds / 1000.0)),
            Err(error) if error.kind() == ErrorKind::Browser => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub(super) async fn wait(
        &mut self,
        text: Option<&str>,
        target: Option<&str>,
        gone: bool,
        seconds: Option<f64>,
    ) -> Result<Masked> {
        let [text, target] =
            [text, target].map(|given| given.filter(|given| !given.trim().is_empty()));
        let is_plain_pause = text.is_none() && target.is_none();
        let seconds =
            seconds.unwrap_or(if is_plain_pause { 1.0 } else { 10.0 }).clamp(0.0, MAX_SECONDS);
        // The core has no clock, so the page's counts, and failing that the sum of the pauses.
        let (mut began, mut waited, mut paused) = (None, 0.0, 0.0);
        loop {
            if !is_plain_pause {
                match self.is_there(text, target).await {
                    Ok(is_there) if is_there != gone => {
                        return Ok(Masked::fixed(if gone { "it is gone" } else { "it is there" }));
                    }
                    Err(error) if error.kind() != ErrorKind::Browser => return Err(error),
                    _ => {}
                }
            }
            if waited >= seconds {
                break;
            }
            let now = self.pause(PAUSE.min(seconds - waited)).await?;
            paused += PAUSE;
            waited = now.map_or(0.0, |now| now - *began.get_or_insert(now - PAUSE)).max(paused);
        }
        if is_plain_pause {
            return Ok(masked!("waited {} s", seconds));
        }
        Err(error!(
            MissingElement,
            "after {} s it is {} there",
            seconds,
            if gone { "still" } else { "not" }
        ))
    }
}
