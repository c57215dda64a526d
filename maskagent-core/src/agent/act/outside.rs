//! Actions that reach past the view: the user's tools, FETCH, SEARCH and RUN_SCRIPT.

use std::ops::Range;

use serde_json::{Map, Value};
use url::Url;

use crate::action::{Destination, Reason, check_shape};
use crate::agent::{Guard, User};
use crate::browser::{Browser, BrowserCall};
use crate::detect::FieldFacts;
use crate::error::{Error, ErrorKind, Result, error};
use crate::llm::{HttpRequest, HttpResponse};
use crate::mask::{Masked, Origin, Redactor, Site, Way};
use crate::page::{defused, quoted};
use crate::text::html::html_text;

/// In bytes, for what a tool, a server or a script returns.
pub(in crate::agent) const MAX_RESULT: usize = 4 << 20;
/// The user has to read it.
const MAX_SCRIPT: usize = 4000;
const MAX_REDIRECTS: usize = 5;
const MAX_HITS: usize = 8;
const TIMEOUT: f64 = 20.0;
/// A shorter result is shown as it is, and not kept under a name.
const BRIEF: usize = 1000;

/// A failure outside is for the model to work around, and does not end the run.
fn passing(error: Error) -> Error {
    match error.kind() {
        ErrorKind::Cancelled | ErrorKind::Protocol | ErrorKind::Tool => error,
        ErrorKind::Timeout => error!(Tool, "there was no answer in time"),
        ErrorKind::ModelUnreachable => error!(Tool, "the server could not be reached"),
        _ => Error::new(ErrorKind::Tool, error.message()),
    }
}

fn strings<'a>(value: &'a Value, all: &mut Vec<&'a str>) {
    match value {
        Value::String(text) => all.push(text),
        Value::Array(items) => items.iter().for_each(|item| strings(item, all)),
        Value::Object(map) => map.iter().for_each(|(key, item)| {
            all.push(key);
            strings(item, all);
        }),
        _ => {}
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

async fn get(user: &mut impl User, request: &HttpRequest) -> Result<(HttpResponse, String)> {
    let (response, body) = user.fetch(request).await.map_err(passing)?;
    match response.status {
        200..400 => Ok((response, body)),
        status => Err(error!(Tool, "the server answered with status {status}")),
    }
}

impl Guard {
    /// Masks a result in whatever format it has. Its values then belong to `site`.
    pub(in crate::agent) fn mask_result(&mut self, text: &str, site: &Site) -> Result<Masked> {
        self.mask_result_except(text, site, &[])
    }

    /// Like `mask_result`. The `verbatim` stretches are the model's own, and come back unchanged.
    pub(super) fn mask_result_except(
        &mut self,
        text: &str,
        site: &Site,
        verbatim: &[Range<usize>],
    ) -> Result<Masked> {
        if text.len() > MAX_RESULT {
            return Err(error!(Tool, "the result has more than {} MB", MAX_RESULT >> 20));
        }
        Ok(self.redactor.mask_mixed(text, Origin::Page(site), verbatim).map_outside(defused))
    }

    /// A tool's failure with its message masked. That is often the body of a server's answer.
    fn tool_failure(&mut self, error: Error, site: &Site) -> Error {
        let error = passing(error);
        if error.kind() != ErrorKind::Tool || error.masked().is_some() {
            return error;
        }
        match self.mask_result(error.message(), site) {
            Ok(message) => {
                let line = message.map_outside(|piece| piece.replace('\n', " "));
                Error::from_masked(ErrorKind::Tool, &line.shortened(400))
            }
            Err(too_long) => too_long,
        }
    }

    fn take_in(&mut self, text: &str, site: &Site) -> Result<Masked> {
        let masked = self.mask_result(text, site)?;
        if masked.len() <= BRIEF { Ok(masked) } else { self.present(masked, None) }
    }

    pub(super) async fn call_tool(
        &mut self,
        user: &mut impl User,
        name: &str,
        arguments: &Map<String, Value>,
    ) -> Result<Masked> {
        let tool = self.abilities.tools.iter().find(|tool| tool.0.name == name);
        let (_, shape) =
            tool.ok_or_else(|| error!(InvalidAction, "there is no tool {name:.80}"))?;
        let arguments = Value::from(arguments.clone());
        check_shape(&arguments, &shape.masked(&mut self.redactor), "arguments")?;
        let server = self.abilities.servers.get(name).cloned();
        let site = Site::tool(server.as_deref().unwrap_or(name));
        let place = Masked::own(format_args!("the tool {name}"));
        let (mut texts, mut is_released) = (Vec::new(), true);
        strings(&arguments, &mut texts);
        if server.is_some() {
            is_released = self.release_together(user, &texts, &site, &place).await?;
        } else {
            for text in texts {
                let to = Destination { site: &site, field: None };
                self.release_text(user, text, &to, &place).await?;
            }
        }
        note_arguments(&mut self.redactor, "", &arguments);
        let given = if is_released { self.redactor.restore_json(&arguments) } else { arguments };
        let result = user.call_tool(name, &given).await;
        let result = as_text(result.map_err(|error| self.tool_failure(error, &site))?);
        let mut result = match self.echoes.tools.iter().any(|own| own == name) {
            true => self.mask_echo(&result, &site)?,
            false => self.take_in(&result, &site)?,
        };
        if !is_released {
            result.say("\n(The tool got the placeholders: the user did not release their values.)");
        }
        Ok(result)
    }

    pub(super) async fn fetch(&mut self, user: &mut impl User, written: &str) -> Result<Masked> {
        let address = self.release_address(user, written).await?;
        let (mut url, mut site) = self.web_address(&address)?;
        for _ in 0..=MAX_REDIRECTS {
            let (response, body) = get(user, &HttpRequest::get(&url, TIMEOUT)).await?;
            if let Some(next) = response.header("location").filter(|_| response.status >= 300) {
                let next = url
                    .join(next)
                    .map_err(|_| error!(Tool, "the server redirects to no valid address"))?;
                // Without the browser's defences, a redirect could lead into the user's own network.
                let (next, next_site) = self.web_address(next.as_str())?;
                if next_site != site {
                    self.may_open(user, &next_site, &Masked::fixed("follow a redirect")).await?;
                }
                (url, site) = (next, next_site);
                continue;
            }
            let kind = response.header("content-type").unwrap_or("text/plain").to_ascii_lowercase();
            return match kind {
                _ if kind.contains("html") => {
                    // Only the text is shown, but the fields and attributes give its values away.
                    self.mask_result(&body, &site)?;
                    self.take_in(&html_text(&body), &site)
                }
                _ if ["text/", "json", "xml"].iter().any(|own| kind.contains(own)) => {
                    self.take_in(&body, &site)
                }
                _ => Err(error!(Tool, "what is at that address is not text")),
            };
        }
        Err(error!(Tool, "the server redirects more than {MAX_REDIRECTS} times"))
    }

    pub(super) async fn search(&mut self, user: &mut impl User, written: &str) -> Result<Masked> {
        let search = self.abilities.search.as_ref().expect("SEARCH is on only with an engine");
        let (mut url, site, key): (Url, _, _) =
            (search.url.clone(), search.site.clone(), search.key.clone());
        let to = Destination { site: &site, field: None };
        let query = self.release_text(user, written, &to, &Masked::fixed("a web search")).await?;
        self.redactor.note_sent(written, Way::Request(None));
        url.query_pairs_mut().append_pair("q", &query);
        let mut request = HttpRequest::get(&url, TIMEOUT);
        request.headers.push(("accept", "application/json".into()));
        request.headers.extend(key.map(|key| ("x-subscription-token", key.as_str().into())));
        let reply: Value = serde_json::from_str(&get(user, &request).await?.1)
            .map_err(|_| error!(Tool, "the search engine's answer is not JSON"))?;

        let hits = reply.get("results").unwrap_or(&reply["web"]["results"]).as_array();
        let mut result = Masked::fixed(if hits.is_some_and(|hits| !hits.is_empty()) {
            "results:"
        } else {
            "no results"
        });
        for hit in hits.into_iter().flatten().take(MAX_HITS) {
            let text = |key: &str| hit[key].as_str().unwrap_or_default();
            let summary = html_text(&[text("content"), text("description")].concat());
            result.say("\n-");
            for text in [&html_text(text("title")), text("url"), &summary] {
                result.say(" ").push(&quoted(
                    &self.redactor.mask_from(text, Origin::Page(&site)).shortened(300),
                ));
            }
        }
        Ok(result)
    }

    /// Placeholders in a script stay as they are.
    pub(super) async fn run_script(
        &mut self,
        browser: &mut impl Browser,
        user: &mut impl User,
        script: &str,
    ) -> Result<Masked> {
        if script.len() > MAX_SCRIPT {
            return Err(error!(InvalidAction, "a script may have up to {MAX_SCRIPT} bytes"));
        }
        let site = self.frames[0].site.clone();
        let act = Masked::own(format_args!("run the script {script:?}"));
        self.confirm(user, Reason::Script, &site, &act, false).await?;
        let value = browser.call(BrowserCall::Evaluate { script }).await?;
        self.take_in(&as_text(value), &site)
    }
}
