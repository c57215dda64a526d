//! Actions that reach past the view: the user's tools, FETCH, SEARCH and RUN_SCRIPT.

use std::ops::Range;

use serde_json::{Map, Value};

use super::Actor;
use crate::action::{Reason, check_shape};
use crate::browser::{Browser, BrowserCall};
use crate::detect::FieldFacts;
use crate::document::html_text;
use crate::error::{Error, ErrorKind, Result, error};
use crate::guard::User;
use crate::guard::policy::Destination;
use crate::json::strings_in;
use crate::llm::{HttpRequest, HttpResponse};
use crate::mask::{Masked, Origin, Redactor, Site, Way, masked};
use crate::page::{defused, quoted};

/// In bytes, for what a tool, a server or a script returns.
pub(in crate::guard) const MAX_RESULT: usize = 4 << 20;
/// In bytes. The user has to read it.
const MAX_SCRIPT: usize = 4000;
const MAX_REDIRECTS: usize = 5;
const MAX_HITS: usize = 8;
const TIMEOUT_SECONDS: f64 = 20.0;
/// A shorter result is shown as it is, and not kept under a name.
const BRIEF: usize = 1000;

/// Masks a result in whatever format it has. Its values then belong to `site`. The `verbatim`
/// stretches are the model's own, and come back unchanged.
pub(in crate::guard) fn mask_result(
    redactor: &mut Redactor,
    text: &str,
    site: &Site,
    verbatim: &[Range<usize>],
) -> Result<Masked> {
    if text.len() > MAX_RESULT {
        return Err(error!(Tool, "the result has more than {} MB", MAX_RESULT >> 20));
    }
    Ok(redactor.mask_mixed(text, Origin::Page(site), verbatim).map_outside(defused))
}

/// A failure outside is for the model to work around, and does not end the run.
fn as_failed_step(error: Error) -> Error {
    match error.kind() {
        ErrorKind::Cancelled | ErrorKind::Protocol | ErrorKind::Tool => error,
        ErrorKind::Timeout => error!(Tool, "there was no answer in time"),
        ErrorKind::ModelUnreachable => error!(Tool, "the server could not be reached"),
        _ => Error::new(ErrorKind::Tool, error.message()),
    }
}

/// A result as text: a string as it is, and anything else as JSON.
fn as_text(value: Value) -> String {
    match value {
        Value::String(text) => text,
        other => other.to_string(),
    }
}

/// Notes each string of a tool's arguments as the model's own. Its key says what it stands for.
fn note_arguments(redactor: &mut Redactor, key: &str, value: &Value) {
    // The outermost keys are the tool's own, and those further in may be the model's.
    let way_of_keys = if key.is_empty() { Way::Earlier } else { Way::Request(None) };
    match value {
        Value::Array(items) => items.iter().for_each(|item| note_arguments(redactor, key, item)),
        Value::Object(map) => {
            for (key, item) in map {
                redactor.note_sent(key, way_of_keys);
                note_arguments(redactor, key, item);
            }
        }
        other => {
            let purpose = FieldFacts::purpose_of_key(key);
            redactor.note_sent(&as_text(other.clone()), Way::Request(purpose.kind()));
        }
    }
}

impl<B: Browser, U: User> Actor<'_, B, U> {
    /// A masked result. A long one is kept under a name, and comes in parts.
    fn take_in(&mut self, text: &str, site: &Site) -> Result<Masked> {
        let masked = mask_result(&mut self.guard.redactor, text, site, &[])?;
        if masked.len() <= BRIEF { Ok(masked) } else { self.present(&masked, None) }
    }

    pub(super) async fn call_tool(
        &mut self,
        name: &str,
        arguments: &Map<String, Value>,
    ) -> Result<Masked> {
        let (tool, mut arguments) =
            (self.guard.abilities.tool(name)?, Value::from(arguments.clone()));
        check_shape(
            &arguments,
            &tool.arguments.masked(&mut self.guard.redactor).to_value(),
            "arguments",
        )?;
        let site = Site::tool(tool.server.as_ref().unwrap_or(&tool.definition.name));
        let (to, place) =
            (Destination { site: &site, field: None }, masked!("the tool {}", tool.shown_name));
        match self.release_text(&strings_in(&arguments).join("\n"), to, &place).await {
            // An outside server can often do its work with the placeholders.
            Err(error) if error.kind() == ErrorKind::Refused && tool.server.is_some() => {
                (self.outcome.withheld, self.refusal) = (true, None);
            }
            released => drop(released?),
        }
        note_arguments(&mut self.guard.redactor, "", &arguments);
        if !self.outcome.withheld {
            arguments = self.guard.redactor.restore_json(&arguments);
        }
        let returned = self.user.call_tool(&tool.definition.name, &arguments).await;
        let returned = as_text(returned.map_err(|error| self.tool_failure(error, &site))?);
        let mut result = if tool.echoes {
            let verbatim = self.guard.texts.written_lines(&returned, &mut self.guard.redactor);
            mask_result(&mut self.guard.redactor, &returned, &site, &verbatim)?
        } else {
            self.take_in(&returned, &site)?
        };
        if self.outcome.withheld {
            result.say("\n(The tool got the placeholders: the user did not release their values.)");
        }
        Ok(result)
    }

    /// A tool's failure, masked like its result. Its message is often the body of a server's answer.
    fn tool_failure(&mut self, error: Error, site: &Site) -> Error {
        let error = as_failed_step(error);
        if error.kind() != ErrorKind::Tool || Masked::of_error(&error).is_some() {
            return error;
        }
        match mask_result(&mut self.guard.redactor, error.message(), site, &[]) {
            Ok(message) => message
                .map_outside(|piece| piece.replace('\n', " "))
                .shortened(400)
                .into_error(ErrorKind::Tool),
            Err(too_long) => too_long,
        }
    }

    async fn get(&mut self, request: &HttpRequest) -> Result<(HttpResponse, String)> {
        let (response, body) = self.user.fetch(request).await.map_err(as_failed_step)?;
        match response.status {
            200..400 => Ok((response, body)),
            status => Err(error!(Tool, "the server answered with status {}", status)),
        }
    }

    pub(super) async fn fetch(&mut self, written: &str) -> Result<Masked> {
        let address = self.release_address(written).await?;
        let (mut url, mut site) = self.web_address(&address)?;
        for _ in 0..=MAX_REDIRECTS {
            let (response, body) = self.get(&HttpRequest::get(&url, TIMEOUT_SECONDS)).await?;
            let (300.., Some(location)) = (response.status, response.header("location")) else {
                return self.read_download(&response, &body, &site);
            };
            let next = url
                .join(location)
                .map_err(|_| error!(Tool, "the server redirects to no valid address"))?;
            // Without the browser's defences, a redirect could lead into the user's own network.
            let (next, next_site) = self.web_address(next.as_str())?;
            if next_site != site {
                self.may_open(&next_site, &Masked::fixed("follow a redirect")).await?;
            }
            (url, site) = (next, next_site);
        }
        Err(error!(Tool, "the server redirects more than {} times", MAX_REDIRECTS))
    }

    fn read_download(
        &mut self,
        response: &HttpResponse,
        body: &str,
        site: &Site,
    ) -> Result<Masked> {
        let content_type =
            response.header("content-type").unwrap_or("text/plain").to_ascii_lowercase();
        if content_type.contains("html") {
            // Only the text is shown, but the fields and attributes give its values away.
            mask_result(&mut self.guard.redactor, body, site, &[])?;
            self.take_in(&html_text(body), site)
        } else if ["text/", "json", "xml"].iter().any(|textual| content_type.contains(textual)) {
            self.take_in(body, site)
        } else {
            Err(error!(Tool, "what is at that address is not text"))
        }
    }

    pub(super) async fn search(&mut self, written: &str) -> Result<Masked> {
        let mut engine =
            self.guard.abilities.search.clone().expect("SEARCH is on only with an engine");
        let to = Destination { site: &engine.site, field: None };
        let query = self.release_text(written, to, &Masked::fixed("a web search")).await?;
        self.guard.redactor.note_sent(written, Way::Request(None));
        engine.url.query_pairs_mut().append_pair("q", &query);
        let mut request = HttpRequest::get(&engine.url, TIMEOUT_SECONDS);
        request.headers.push(("accept", "application/json".into()));
        request.headers.extend(engine.key.map(|key| ("x-subscription-token", key.as_str().into())));
        let (_, body) = self.get(&request).await?;
        let reply: Value = serde_json::from_str(&body)
            .map_err(|_| error!(Tool, "the search engine's answer is not JSON"))?;

        // SearXNG and Brave differ in where the hits stand, and in the key of the summary.
        let hits = reply.get("results").unwrap_or(&reply["web"]["results"]).as_array();
        let Some(hits) = hits.filter(|hits| !hits.is_empty()) else {
            return Ok(Masked::fixed("no results"));
        };
        let mut result = Masked::fixed("results:");
        for hit in hits.iter().take(MAX_HITS) {
            let text = |key: &str| hit[key].as_str().unwrap_or_default();
            let summary = html_text(&[text("content"), text("description")].concat());
            result.say("\n-");
            for text in [&html_text(text("title")), text("url"), &summary] {
                let text = self.guard.redactor.mask_from(text, Origin::Page(&engine.site));
                result.say(" ").push(&quoted(&text.shortened(300)));
            }
        }
        Ok(result)
    }

    /// Placeholders in a script stay as they are.
    pub(super) async fn run_script(&mut self, script: &str) -> Result<Masked> {
        if script.len() > MAX_SCRIPT {
            return Err(error!(InvalidAction, "a script may have up to {} bytes", MAX_SCRIPT));
        }
        let site = self.top_site();
        let shown = self.guard.redactor.mask_quotation(&format!("{script:?}"));
        self.confirm(Reason::Script, &site, &masked!("run the script {}", shown)).await?;
        let value = self.browser.call(BrowserCall::Evaluate { script }).await?;
        self.take_in(&as_text(value), &site)
    }
}
