//! The options of a guard.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::action::Tool;
use crate::detect::{CustomDetector, Options};
use crate::mask::Data;
use crate::picture::PictureReader;
use crate::record::SavedChat;

const DEFAULT_BUDGET: usize = 12_000;

/// What a [`Guard`](super::Guard) hides, and where it lets values go.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GuardOptions {
    /// What to detect.
    pub detection: Options,
    /// A detector of your own, beside the built-in ones.
    #[serde(skip)]
    pub detector: Option<CustomDetector>,
    /// The user's own values.
    pub data: Data,
    /// The sites that `data` may go to without asking.
    pub allow: Vec<String>,
    /// If not empty, the only sites that the tab may be on.
    pub confine: Vec<String>,
    /// The port on which the browser takes DevTools commands. It lists every tab, so it is never opened.
    pub debugging_port: Option<u16>,
    /// The address of the page that `data` was given for. Its site counts as allowed. Without one,
    /// that is the first page observed.
    pub start_url: Option<String>,
    /// `data` is a stored profile, and was not given for any page. A saved chat only refers to its
    /// values, and can no longer use one that the profile has lost.
    pub stored_profile: bool,
    /// What needs no confirmation: a [`Reason`](crate::Reason) such as `free_text`, or `free_text@shop.example`.
    pub approve: Vec<String>,
    /// The model can read, scroll and follow plain links, and can neither enter nor send anything.
    pub read_only: bool,
    /// Asks before each step that may send something, whatever the page calls it.
    pub confirm_submits: bool,
    /// The size of a view in bytes. With `None`, a view has the whole page.
    pub budget: Option<usize>,
    /// Leaves pictures, canvases and videos uncovered in screenshots. What they show is not masked.
    pub show_pictures: bool,
    /// An engine that reads pictures and PDFs. Without one, pictures are covered whole.
    #[serde(skip)]
    pub picture_reader: Option<Arc<dyn PictureReader>>,
    /// The host of a [`Conversation`](crate::host::Conversation) has such an engine.
    #[doc(hidden)]
    #[schemars(skip)]
    pub host_reads_pictures: bool,
    /// Actions that are off by default, to switch on: `FETCH`, `HIGHLIGHT` and `RUN_SCRIPT`.
    pub enable: Vec<String>,
    /// Actions and tools to switch off.
    pub disable: Vec<String>,
    /// How many tabs may be open. With more than one, the actions for tabs are on.
    pub max_tabs: usize,
    /// The files that may be uploaded: a key for the model, and a path on the browser's machine.
    pub files: BTreeMap<String, String>,
    /// The folder that downloads are saved in, as a whole path on the browser's machine.
    pub downloads: Option<String>,
    /// Switches `SEARCH` on.
    pub search: Option<SearchEngine>,
    /// The user's own tools, which [`User::call_tool`](super::User::call_tool) carries out.
    pub tools: Vec<Tool>,
    /// By a tool's name, the outside server that it calls. Values are released to the server as a
    /// whole, and without the user's yes the tool is called with the placeholders.
    pub tool_servers: BTreeMap<String, String>,
    /// The tools that read back code from the model's answers. Its own lines come back unmasked.
    pub echo_tools: Vec<String>,
    /// The browser's ids of further tabs that the agent may use and close.
    pub tabs: Vec<String>,
    /// A saved chat to go on with.
    pub saved: Option<SavedChat>,
    /// The number from which values are numbered that are not in `data`. With a different one for
    /// each vault, the placeholders of one are refused by the others.
    pub first_number: u32,
}

impl Default for GuardOptions {
    fn default() -> Self {
        Self {
            detection: Options::default(),
            detector: None,
            data: Data::default(),
            allow: Vec::new(),
            confine: Vec::new(),
            debugging_port: None,
            show_pictures: false,
            picture_reader: None,
            host_reads_pictures: false,
            start_url: None,
            stored_profile: false,
            approve: Vec::new(),
            read_only: false,
            confirm_submits: false,
            budget: Some(DEFAULT_BUDGET),
            enable: Vec::new(),
            disable: Vec::new(),
            max_tabs: 1,
            files: BTreeMap::new(),
            downloads: None,
            search: None,
            tools: Vec::new(),
            tool_servers: BTreeMap::new(),
            echo_tools: Vec::new(),
            tabs: Vec::new(),
            saved: None,
            first_number: 1,
        }
    }
}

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
