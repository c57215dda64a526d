//! Which actions a guard carries out, and what they need.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use super::GuardOptions;
use crate::action::{BUILT_IN, Shape, Tool, built_in};
use crate::error::{Result, error};
use crate::llm::ApiKey;
use crate::mask::{Masked, Redactor, Site};
use crate::text::among;

/// They reach past the tab, or need someone watching it, so they are off unless the user names them.
const OPT_IN: &str = "fetch run_script highlight";
/// All others need a page.
pub(super) const WITHOUT_PAGE: &str = "done extract ask_user tool search fetch";
const FOR_TABS: &str = "open_tab list_tabs switch_tab close_tab";
/// A read-only run has none of these.
const CHANGING: &str = "type select fill clear check drag upload run_script";
const BRAVE: &str = "https://api.search.brave.com/res/v1/web/search";

/// A web search engine for `SEARCH`.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(tag = "engine", rename_all = "lowercase", deny_unknown_fields)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum SearchEngine {
    /// A SearXNG server, with its `json` format switched on.
    Searxng { url: String },
    /// Brave's search API.
    Brave { api_key: String, url: Option<String> },
}

/// Leaves out the key.
impl std::fmt::Debug for SearchEngine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if matches!(self, Self::Brave { .. }) { "Brave" } else { "Searxng" })
    }
}

pub(super) struct Search {
    pub url: Url,
    pub site: Site,
    pub key: Option<ApiKey>,
}

pub(super) struct Abilities {
    /// The built-in actions that are on.
    pub actions: Vec<&'static Tool>,
    pub tools: Vec<(Tool, Shape)>,
    /// By a tool's name, the server that it belongs to.
    pub servers: BTreeMap<String, String>,
    /// Each file's key as the model sees it, and its path.
    pub files: Vec<(Masked, String)>,
    pub search: Option<Search>,
    pub max_tabs: usize,
    read_only: bool,
}

impl Search {
    fn new(engine: &SearchEngine) -> Result<Self> {
        let (address, key) = match engine {
            SearchEngine::Searxng { url } => (
                format!(
                    "{}/search?format=json",
                    url.trim_end_matches('/').trim_end_matches("/search")
                ),
                None,
            ),
            SearchEngine::Brave { api_key, url } => {
                let key = ApiKey::new(Some(api_key))?
                    .ok_or_else(|| error!(InvalidOption, "Brave's search needs an API key"))?;
                (url.clone().unwrap_or(BRAVE.into()), Some(key))
            }
        };
        match (Url::parse(&address), Site::of(&address)) {
            (Ok(url), Some(site)) if address.starts_with("http") => Ok(Self { url, site, key }),
            _ => Err(error!(
                InvalidOption,
                "the search engine's address must begin with http:// or https://"
            )),
        }
    }
}

/// A page shows the name of a file that it was given, and that often has a person's name in it.
fn declare_files(
    files: &BTreeMap<String, String>,
    redactor: &mut Redactor,
) -> Vec<(Masked, String)> {
    for path in files.values() {
        redactor.declare_slot("file", path.rsplit(['/', '\\']).next().unwrap_or(path));
    }
    files.iter().map(|(key, path)| (redactor.mask(key), path.clone())).collect()
}

impl Abilities {
    pub(super) fn new(options: &GuardOptions, redactor: &mut Redactor) -> Result<Self> {
        let is_tool = |name: &str| options.tools.iter().any(|tool| tool.name == name);
        let mut named = options.enable.iter().chain(&options.disable);
        if let Some(name) = named.find(|name| built_in(name).is_none() && !is_tool(name)) {
            let names: Vec<_> = BUILT_IN.iter().map(|action| action.name.to_uppercase()).collect();
            return Err(error!(
                InvalidOption,
                "there is no action {name:?}: choose from {}",
                names.join(", ")
            ));
        }
        let has =
            |list: &[String], name: &str| list.iter().any(|own| own.eq_ignore_ascii_case(name));
        if has(&options.disable, "done") || options.max_tabs == 0 {
            return Err(error!(
                InvalidOption,
                "DONE cannot be switched off, and max_tabs must be at least 1"
            ));
        } else if has(&options.enable, "search") && options.search.is_none() {
            return Err(error!(
                InvalidOption,
                "SEARCH needs a search engine: give one as `search`"
            ));
        }
        let mut tools: Vec<(Tool, Shape)> = Vec::new();
        for tool in options.tools.iter().filter(|tool| !has(&options.disable, &tool.name)) {
            if tools.iter().any(|own| own.0.name == tool.name) {
                return Err(error!(InvalidOption, "two tools are called {}", tool.name));
            }
            tools.push((tool.clone(), tool.check()?));
        }
        let is_on = |action: &&Tool| match action.name.as_str() {
            name if has(&options.disable, name) => false,
            name if options.read_only && among(name, CHANGING) => false,
            name if among(name, OPT_IN) => has(&options.enable, name),
            name if among(name, FOR_TABS) => options.max_tabs > 1,
            "search" => options.search.is_some(),
            "upload" => !options.files.is_empty(),
            "tool" => !tools.is_empty(),
            _ => true,
        };
        Ok(Self {
            actions: BUILT_IN.iter().filter(is_on).collect(),
            tools,
            servers: options.tool_servers.clone(),
            files: declare_files(&options.files, redactor),
            search: options.search.as_ref().map(Search::new).transpose()?,
            max_tabs: options.max_tabs,
            read_only: options.read_only,
        })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.actions.iter().any(|action| action.name.eq_ignore_ascii_case(name))
    }

    pub(super) fn require(&self, name: &str) -> Result<()> {
        let remedy = match name {
            _ if self.has(name) => return Ok(()),
            _ if self.read_only && among(name, CHANGING) => "switch `read_only` off",
            _ if among(name, OPT_IN) => "add it to `enable`",
            _ if among(name, FOR_TABS) && self.max_tabs == 1 => "raise `max_tabs`",
            "SEARCH" if self.search.is_none() => "give a search engine as `search`",
            "UPLOAD" if self.files.is_empty() => "declare `files`",
            "TOOL" if self.tools.is_empty() => {
                return Err(error!(InvalidAction, "there is no such action or tool"));
            }
            _ => "take it out of `disable`",
        };
        Err(error!(Refused, "{name} is switched off. The user can {remedy}"))
    }
}
