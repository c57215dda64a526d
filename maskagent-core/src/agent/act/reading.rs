//! Actions that read, and WAIT. All of them search only the masked page.

use serde_json::json;

use super::locate::ref_number;
use crate::agent::Guard;
use crate::browser::Browser;
use crate::error::{ErrorKind, Result, error};
use crate::mask::{Masked, Origin};
use crate::page::script::ask;
use crate::page::{ARTICLE_ATTRIBUTES, HTML_ATTRIBUTES, article, quoted};

const MAX_LINES: usize = 30;
const MAX_SECONDS: f64 = 30.0;
const WITHHELD: &str = "\n(The rest is withheld: the page is past a limit.)";

/// Without case, extra spaces, or the marks that tell a value's spellings apart.
fn comparable(text: &str) -> String {
    let mut pieces = text.split('~');
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| match piece.trim_start_matches(|c: char| c.is_ascii_digit()) {
        rest if rest.starts_with(']') => rest.into(),
        _ => format!("~{piece}"),
    });
    let whole: String = [first.into()].into_iter().chain(rest).collect();
    whole.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn listed(what: &str, count: usize, lines: impl Iterator<Item = Masked>) -> Masked {
    let mut list = Masked::own(format_args!("{what}: {count}"));
    lines.take(MAX_LINES).for_each(|line| _ = list.say("\n").push(&line));
    list.say(if count > MAX_LINES { "\n(Only the first are listed.)" } else { "" });
    list
}

pub(super) async fn today(browser: &mut impl Browser) -> Result<Masked> {
    const DAYS: [&str; 7] =
        ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
    let [year, month, day, weekday]: [usize; 4] =
        ask(browser, None, json!({"op": "today"})).await?;
    Ok(Masked::own(format_args!("today is {}, {year}-{month:02}-{day:02}", DAYS[weekday % 7])))
}

impl Guard {
    pub(super) fn present(&mut self, text: Masked, part: Option<usize>) -> Result<Masked> {
        self.readings.present(
            self.redactor.escape_joined(&text),
            part,
            self.observer.budget.map(|budget| budget / 2),
        )
    }

    pub(super) async fn read_article(
        &mut self,
        browser: &mut impl Browser,
        part: Option<usize>,
    ) -> Result<Masked> {
        let frames =
            self.observer.outlines(browser, &mut self.redactor, ARTICLE_ATTRIBUTES).await?;
        let mut text = article(&frames).ok_or_else(|| {
            error!(InvalidAction, "the page has no article: its text is in the view")
        })?;
        text.say(if frames[0].partial { WITHHELD } else { "" });
        self.present(text, part)
    }

    pub(super) async fn read_html(
        &mut self,
        browser: &mut impl Browser,
        part: Option<usize>,
    ) -> Result<Masked> {
        let mut html = Masked::default();
        for frame in self.observer.outlines(browser, &mut self.redactor, HTML_ATTRIBUTES).await? {
            html.say(if html.is_empty() { "" } else { "\n<!-- a frame -->\n" });
            html.push(&frame.html(None).unwrap_or_default()).say(if frame.partial {
                WITHHELD
            } else {
                ""
            });
        }
        if html.is_empty() {
            return Err(error!(InvalidAction, "the page shows nothing"));
        }
        let (mut whole, site) = (Masked::default(), self.frames[0].site.clone());
        for [name, content] in ask::<Vec<[String; 2]>>(browser, None, json!({"op": "head"})).await?
        {
            let content = self.redactor.mask_from(&content, Origin::Page(&site)).shortened(400);
            whole.harmless(format_args!("<meta name=\"{name}\" content="));
            whole.push(&quoted(&content)).say(">\n");
        }
        whole.push(&html);
        let whole = self.redactor.rescan(&whole);
        self.present(whole, part)
    }

    pub(in crate::agent) async fn read_element(
        &mut self,
        browser: &mut impl Browser,
        target: &str,
    ) -> Result<Masked> {
        let element = self.locate(browser, target).await?;
        let styles: String = self.ask_about(browser, element.at(), json!({"op": "styles"})).await?;
        let frames = self.observer.outlines(browser, &mut self.redactor, HTML_ATTRIBUTES).await?;
        let html = frames.iter().find_map(|frame| frame.html(Some(element.r#ref)));
        let mut result = html.ok_or_else(|| element.error(" cannot be seen"))?.shortened(4000);
        result
            .say("\nCSS: ")
            .push(&self.redactor.mask(&styles).map_outside(crate::page::defused).shortened(1200));
        Ok(result)
    }

    pub(super) async fn query(
        &mut self,
        browser: &mut impl Browser,
        selector: &str,
    ) -> Result<Masked> {
        let (refs, count) = self.select_all(browser, selector.trim()).await?;
        let frames = self.observer.outlines(browser, &mut self.redactor, HTML_ATTRIBUTES).await?;
        let lines =
            refs.iter().filter_map(|&r#ref| frames.iter().find_map(|frame| frame.summary(r#ref)));
        Ok(self.redactor.escape_joined(&listed("matching elements", count, lines)))
    }

    /// The lines, and whether a part of the page could not be searched.
    async fn lines_with(
        &mut self,
        browser: &mut impl Browser,
        text: &str,
    ) -> Result<(Vec<Masked>, bool)> {
        let wanted = comparable(text);
        if wanted.is_empty() {
            return Err(error!(InvalidAction, "the text to look for is empty"));
        }
        let seen = self.observer.whole(browser, &mut self.redactor).await?;
        let view = self.adopt(seen)?;
        // A sentence may run through a link's tag.
        let has = |line: &&crate::page::Line| {
            let text = comparable(&line.text);
            text.contains(&wanted) || comparable(&line.without_tags()).contains(&wanted)
        };
        let is_partial = view.all_lines().iter().any(|line| {
            line.text.starts_with('(') && line.words.is_empty() && line.text.contains("is withheld")
        });
        Ok((
            view.all_lines().iter().filter(has).map(|line| line.text.clone()).collect(),
            is_partial,
        ))
    }

    pub(super) async fn find(&mut self, browser: &mut impl Browser, text: &str) -> Result<Masked> {
        let (lines, is_partial) = self.lines_with(browser, text).await?;
        let mut list = listed("lines with that text", lines.len(), lines.into_iter());
        list.say(if is_partial {
            "\n(A part of the page is withheld, and was not searched.)"
        } else {
            ""
        });
        Ok(list)
    }

    async fn is_there(
        &mut self,
        browser: &mut impl Browser,
        text: Option<&str>,
        target: Option<&str>,
    ) -> Result<bool> {
        let has_text = match text {
            Some(text) => !self.lines_with(browser, text).await?.0.is_empty(),
            None => true,
        };
        // What is waited for may come with another document.
        self.frames.iter_mut().for_each(|frame| frame.document.clear());
        let has_target = match target.map(str::trim) {
            Some(target) if ref_number(target).is_some() => {
                match self.locate(browser, target).await {
                    Err(error) if error.is_fatal() => return Err(error),
                    located => located.is_ok(),
                }
            }
            Some(selector) => self.select_all(browser, selector).await?.1 > 0,
            None => true,
        };
        Ok(has_text && has_target)
    }

    pub(super) async fn wait(
        &mut self,
        browser: &mut impl Browser,
        text: Option<&str>,
        target: Option<&str>,
        gone: bool,
        seconds: Option<f64>,
    ) -> Result<Masked> {
        const PAUSE: f64 = 0.25;
        let [text, target] =
            [text, target].map(|given| given.filter(|given| !given.trim().is_empty()));
        let is_plain = text.is_none() && target.is_none();
        let seconds = seconds.unwrap_or(if is_plain { 1.0 } else { 10.0 }).clamp(0.0, MAX_SECONDS);
        // The core has no clock, so the page's counts. A page that is being replaced has none either.
        let (mut began, mut waited, mut rounds) = (None, 0.0, 0.0);
        loop {
            let round = async {
                if !is_plain && self.is_there(browser, text, target).await? != gone {
                    return Ok(None);
                }
                let pause = PAUSE.min(seconds - waited).max(0.0) * 1000.0;
                ask::<f64>(browser, None, json!({"op": "pause", "milliseconds": pause}))
                    .await
                    .map(Some)
            };
            let now = match round.await {
                Ok(None) => {
                    return Ok(Masked::fixed(if gone { "it is gone" } else { "it is there" }));
                }
                Err(error) if error.kind() != ErrorKind::Browser => return Err(error),
                now => now.ok().flatten().map(|now| now / 1000.0),
            };
            if waited >= seconds {
                break;
            }
            rounds += PAUSE;
            waited = now.map_or(0.0, |now| now - *began.get_or_insert(now - PAUSE)).max(rounds);
        }
        match is_plain {
            true => Ok(Masked::own(format_args!("waited {seconds} s"))),
            false => Err(error!(
                MissingElement,
                "after {seconds} s it is {} there",
                if gone { "still" } else { "not" }
            )),
        }
    }
}
