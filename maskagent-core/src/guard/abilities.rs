//! Which actions and tools a guard carries out, and what they need.

use url::Url;

use super::{GuardOptions, SearchEngine};
use crate::action::{BUILT_IN, MaskedTool, Shape, Tool, action_type, built_in};
use crate::error::{Result, error, quoting};
use crate::llm::ApiKey;
use crate::mask::{Masked, Redactor, Site, Slot, masked};
use crate::text::among;

/// These reach past the tab, or need someone watching it, so they are off unless the user names them.
const OPT_IN: &str = "fetch run_script highlight";
/// All other actions need a page.
const WITHOUT_PAGE: &str = "done extract ask_user tool search fetch";
const FOR_TABS: &str = "open_tab list_tabs switch_tab close_tab";
/// A read-only run has none of these.
const CHANGING: &str = "type select fill clear check drag upload run_script";
const BRAVE: &str = "https://api.search.brave.com/res/v1/web/search";

#[derive(Clone)]
pub(super) struct Search {
    pub url: Url,
    pub site: Site,
    pub key: Option<ApiKey>,
}

/// One of the user's tools.
#[derive(Clone)]
pub(super) struct UserTool {
    pub definition: Tool,
    /// The name by which the model knows it.
    pub shown_name: Masked,
    pub arguments: Shape,
    /// The outside server that it calls.
    pub server: Option<String>,
    /// It reads back code from the model's answers.
    pub echoes: bool,
}

/// A file that may be uploaded.
#[derive(Clone)]
pub(super) struct File {
    pub key: Masked,
    pub path: String,
    /// Its name in the vault. A page shows that name, and it often has a person's in it.
    pub name: Slot,
}

pub(crate) struct Abilities {
    /// The built-in actions that are on.
    actions: Vec<&'static Tool>,
    tools: Vec<UserTool>,
    pub(super) files: Vec<File>,
    pub(super) search: Option<Search>,
    pub(super) max_tabs: usize,
    pub(super) downloads: Option<String>,
    read_only: bool,
    /// The browser has no mouse and keyboard, so the page script imitates them.
    pub imitates_input: bool,
}

impl Search {
    fn new(engine: &SearchEngine) -> Result<Self> {
        let (address, key) = match engine {
            SearchEngine::Searxng { url } => {
                let root = url.trim_end_matches('/').trim_end_matches("/search");
                (format!("{root}/search?format=json"), None)
            }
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

fn names(list: &[String], name: &str) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(name))
}

fn check_switches(options: &GuardOptions) -> Result<()> {
    let exists =
        |name: &str| built_in(name).is_some() || options.tools.iter().any(|tool| tool.name == name);
    if let Some(name) = options.enable.iter().chain(&options.disable).find(|name| !exists(name)) {
        let all: Vec<_> = BUILT_IN.iter().map(|action| action.name.to_uppercase()).collect();
        return Err(quoting!(
            InvalidOption,
            "there is no action {name:?}: choose from {}",
            all.join(", ")
        ));
    }
    if names(&options.disable, "done") || options.max_tabs == 0 {
        return Err(error!(
            InvalidOption,
            "DONE cannot be switched off, and max_tabs must be at least 1"
        ));
    }
    if names(&options.enable, "search") && options.search.is_none() {
        return Err(error!(InvalidOption, "SEARCH needs a search engine: give one as `search`"));
    }
    Ok(())
}

fn user_tools(options: &GuardOptions, redactor: &Redactor) -> Result<Vec<UserTool>> {
    let mut tools: Vec<UserTool> = Vec::new();
    for tool in options.tools.iter().filter(|tool| !names(&options.disable, &tool.name)) {
        if tools.iter().any(|other| other.definition.name == tool.name) {
            return Err(quoting!(InvalidOption, "two tools are called {}", tool.name));
        }
        let mut shown_name = redactor.mask_quotation(&tool.name);
        // No provider takes a name with a placeholder in it.
        if *shown_name != tool.name {
            shown_name = masked!("user_tool_{}", tools.len() + 1);
        }
        tools.push(UserTool {
            definition: tool.clone(),
            shown_name,
            arguments: tool.check()?,
            server: options.tool_servers.get(&tool.name).cloned(),
            echoes: options.echo_tools.contains(&tool.name),
        });
    }
    Ok(tools)
}

fn declare_files(options: &GuardOptions, redactor: &mut Redactor) -> Vec<File> {
    let declare = |path: &String| {
        redactor.declare_slot("file", path.rsplit(['/', '\\']).next().unwrap_or(path))
    };
    let names: Vec<Slot> = options.files.values().map(declare).collect();
    let files = options.files.iter().zip(names);
    files
        .map(|((key, path), name)| File { key: redactor.mask(key), path: path.clone(), name })
        .collect()
}

impl Abilities {
    pub(super) fn new(options: &GuardOptions, redactor: &mut Redactor) -> Result<Self> {
        check_switches(options)?;
        let tools = user_tools(options, redactor)?;
        let is_on = |action: &&Tool| match action.name.as_str() {
            name if names(&options.disable, name) => false,
            name if options.read_only && among(name, CHANGING) => false,
            name if among(name, OPT_IN) => names(&options.enable, name),
            name if among(name, FOR_TABS) => options.max_tabs > 1,
            "search" => options.search.is_some(),
            "read_pdf" => options.picture_reader.is_some(),
            "upload" => !options.files.is_empty(),
            "tool" => !tools.is_empty(),
            _ => true,
        };
        Ok(Self {
            actions: BUILT_IN.iter().filter(is_on).collect(),
            tools,
            files: declare_files(options, redactor),
            search: options.search.as_ref().map(Search::new).transpose()?,
            max_tabs: options.max_tabs,
            downloads: options.downloads.clone(),
            read_only: options.read_only,
            imitates_input: false,
        })
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.actions.iter().any(|action| action.name.eq_ignore_ascii_case(name))
    }

    pub(super) fn tool(&self, shown_name: &str) -> Result<UserTool> {
        let tool = self.tools.iter().find(|tool| tool.shown_name == shown_name);
        tool.cloned().ok_or_else(|| quoting!(InvalidAction, "there is no tool {shown_name:.80}"))
    }

    /// What a model can call by name. `TOOL`, `EXTRACT` and `KEEP_NOTES` are offered in other ways.
    pub(super) fn offered(&self, has_page: bool, redactor: &mut Redactor) -> Vec<MaskedTool> {
        let actions = self.actions.iter().filter(|action| {
            !among(&action.name, "tool extract keep_notes")
                && (has_page || among(&action.name, WITHOUT_PAGE))
        });
        let tools = self.tools.iter().map(|tool| MaskedTool {
            name: tool.shown_name.clone(),
            description: redactor.mask(&tool.definition.description),
            parameters: tool.arguments.masked(redactor),
        });
        actions.map(|action| MaskedTool::of_action(action)).chain(tools).collect()
    }

    /// Refuses an action that is off, and says how to switch it on.
    pub(crate) fn require(&self, name: &str, has_page: bool) -> Result<()> {
        let name = action_type(name).unwrap_or_default();
        if self.has(name) && !has_page && !among(name, WITHOUT_PAGE) {
            return Err(error!(InvalidAction, "the user has shared no page: answer with DONE"));
        }
        let remedy = match name {
            _ if self.has(name) => return Ok(()),
            _ if self.read_only && among(name, CHANGING) => "switch `read_only` off",
            _ if among(name, OPT_IN) => "add it to `enable`",
            _ if among(name, FOR_TABS) && self.max_tabs == 1 => "raise `max_tabs`",
            "SEARCH" if self.search.is_none() => "give a search engine as `search`",
            "READ_PDF" => "give a `picture_reader`, and keep the action out of `disable`",
            "UPLOAD" if self.files.is_empty() => "declare `files`",
            "TOOL" if self.tools.is_empty() => {
                return Err(error!(InvalidAction, "there is no such action or tool"));
            }
            _ => "take it out of `disable`",
        };
        Err(error!(Refused, "{} is switched off. The user can {}", name, remedy))
    }
}
