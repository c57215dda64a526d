//! The one table of actions. The doc comments here are also what a model is told.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::{Map, Value};

/// One step in a browser. A target is a ref from the view, such as `e7`, or a CSS selector.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Action {
    /// Click a button, link, checkbox or other element.
    Click {
        #[serde(deserialize_with = "target")]
        target: String,
    },
    /// Replace the content of a text field or editor, or set a date picker or slider.
    Type {
        #[serde(deserialize_with = "target")]
        target: String,
        #[serde(deserialize_with = "text", alias = "text")]
        value: String,
    },
    /// Choose an option of a select, combobox or other list, without opening it first.
    Select {
        #[serde(deserialize_with = "target")]
        target: String,
        #[serde(deserialize_with = "text", alias = "option")]
        value: String,
    },
    /// Set several fields, selects or checkboxes in one step.
    Fill {
        #[serde(deserialize_with = "fields")]
        fields: Vec<FieldValue>,
    },
    /// Scroll "up", "down", "left", "right", to the "top" or "bottom", or to an element.
    Scroll {
        #[serde(deserialize_with = "target")]
        target: String,
        /// Moves the scrolling pane that the target names.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        direction: Option<String>,
    },
    /// Move the mouse over an element.
    Hover {
        #[serde(deserialize_with = "target")]
        target: String,
    },
    /// Click twice, as to edit a cell.
    DoubleClick {
        #[serde(deserialize_with = "target")]
        target: String,
    },
    /// Open an element's context menu.
    RightClick {
        #[serde(deserialize_with = "target")]
        target: String,
    },
    /// Empty a text field.
    Clear {
        #[serde(deserialize_with = "target")]
        target: String,
    },
    /// Tick a checkbox, radio button or switch, or with "checked" false untick it.
    Check {
        #[serde(deserialize_with = "target")]
        target: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        checked: Option<bool>,
    },
    /// Press keys, such as "Enter", "Escape" or "Shift+Tab ArrowDown". It does not edit text.
    Press {
        #[serde(deserialize_with = "keys", alias = "key")]
        keys: String,
        /// The element to focus first.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<String>,
    },
    /// Drag an element onto another.
    Drag {
        #[serde(deserialize_with = "target")]
        target: String,
        #[serde(deserialize_with = "target")]
        to: String,
    },
    /// Wait until a text or element is there, or with "gone" until it is not. Or just wait.
    Wait {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        text: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        gone: Option<bool>,
        /// At most 30.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        seconds: Option<f64>,
    },
    /// Answer the browser dialog that the page has opened.
    Dialog {
        accept: bool,
        /// For a dialog that asks for text.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        text: Option<String>,
    },
    /// Put one of the user's files, by its key, into a file field.
    Upload {
        #[serde(deserialize_with = "target")]
        target: String,
        file: String,
    },
    /// Open a web address in the tab. Prefer the page's own links.
    Navigate { url: String },
    /// Go back one page.
    Back {},
    /// Go forward one page.
    Forward {},
    /// Load the page again.
    Reload {},
    /// Open a web address in a new tab, and switch to it.
    OpenTab { url: String },
    /// List the tabs, with their numbers.
    ListTabs {},
    /// Switch to the tab with this number.
    SwitchTab { tab: usize },
    /// Close the tab with this number.
    CloseTab { tab: usize },
    /// Read the text of the PDF that the tab shows, or else of the one that was last downloaded.
    ReadPdf {
        /// Which part of a long text, from 1.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        part: Option<usize>,
    },
    /// Read the page's main article as Markdown.
    ReadArticle {
        /// Which part of a long text, from 1.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        part: Option<usize>,
    },
    /// Find the lines of the whole page that have a text in them.
    Find {
        #[serde(deserialize_with = "text")]
        text: String,
    },
    /// List the elements that match a CSS selector, with their text.
    Query { selector: String },
    /// Read an element's HTML and CSS.
    Inspect {
        #[serde(deserialize_with = "target")]
        target: String,
    },
    /// Read the HTML of what the page shows.
    ReadHtml {
        /// Which part of a long text, from 1.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        part: Option<usize>,
    },
    /// Read all options of a select that has more than the view shows.
    ReadOptions {
        #[serde(deserialize_with = "target")]
        target: String,
        /// Which part of a long text, from 1.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        part: Option<usize>,
    },
    /// See a picture of the page with the next view.
    Screenshot {},
    /// Point out an element to the user.
    Highlight {
        #[serde(deserialize_with = "target")]
        target: String,
    },
    /// Get today's date.
    Today {},
    /// Ask the user something that the goal and the page do not tell.
    AskUser {
        question: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        kind: Option<AnswerKind>,
        /// For the kinds "one" and "several".
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        choices: Vec<String>,
    },
    /// Download a web address as text, without the browser.
    Fetch { url: String },
    /// Search the web.
    Search { query: String },
    /// Run JavaScript in the page and get its last value. The user must confirm each script.
    RunScript { script: String },
    /// On a long task, write down your plan and the facts that you will need on later pages. It replaces your earlier notes.
    KeepNotes {
        #[serde(deserialize_with = "text")]
        text: String,
    },
    /// Call one of the user's tools.
    Tool {
        name: String,
        #[serde(default)]
        arguments: Map<String, Value>,
    },
    /// Hand over the data that the user asked for, and stop.
    Extract { data: Value },
    /// Stop and answer the user. Set "success" to false if the goal could not be reached.
    Done {
        #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "answer")]
        answer: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        success: Option<bool>,
    },
}

/// One field to fill in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FieldValue {
    /// A ref or a CSS selector.
    #[serde(deserialize_with = "target")]
    pub target: String,
    /// Text for a field, an option for a select, or "true" or "false" for a checkbox.
    #[serde(deserialize_with = "text")]
    pub value: String,
}

/// What kind of answer [`Action::AskUser`] wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum AnswerKind {
    Text,
    YesNo,
    One,
    Several,
}

impl Action {
    /// Its type, such as `CLICK`.
    pub fn name(&self) -> String {
        serde_json::json!(self)["type"].as_str().unwrap_or_default().into()
    }

    /// Whether it only reads, so that its result is what counts and the page is meant to stay.
    pub(crate) fn is_reading(&self) -> bool {
        use Action::*;
        matches!(
            self,
            ListTabs {}
                | ReadArticle { .. }
                | ReadPdf { .. }
                | Find { .. }
                | Query { .. }
                | Inspect { .. }
                | ReadHtml { .. }
                | ReadOptions { .. }
                | Screenshot {}
                | Highlight { .. }
                | Today {}
                | AskUser { .. }
                | Fetch { .. }
                | Search { .. }
                | RunScript { .. }
                | KeepNotes { .. }
                | Tool { .. }
        )
    }

    /// Whether a replay repeats it. Reading is for a model, and an answer holds only for its own run.
    pub(crate) fn is_replayed(&self) -> bool {
        match self {
            Self::Tool { .. } | Self::RunScript { .. } => true,
            Self::Done { .. } | Self::Extract { .. } => false,
            other => !other.is_reading(),
        }
    }

    /// Whether it acts on the page that was observed, or reads that page, and so suits no other.
    pub(crate) fn is_about_page(&self) -> bool {
        use Action::*;
        !matches!(
            self,
            Wait { .. }
                | Screenshot {}
                | Today {}
                | OpenTab { .. }
                | ListTabs {}
                | SwitchTab { .. }
                | CloseTab { .. }
                | AskUser { .. }
                | Fetch { .. }
                | Search { .. }
                | KeepNotes { .. }
                | Tool { .. }
                | Extract { .. }
                | Done { .. }
        )
    }

    /// Whether it goes to another page without sending anything of this one.
    pub(crate) fn leaves_page(&self) -> bool {
        use Action::*;
        matches!(self, Navigate { .. } | Back {} | Forward {} | OpenTab { .. } | SwitchTab { .. })
    }

    /// The JSON Schema of all actions.
    pub fn schema() -> Value {
        let settings =
            schemars::generate::SchemaSettings::default().with(|s| s.inline_subschemas = true);
        settings.into_generator().into_root_schema_for::<Self>().to_value()
    }
}

/// The number in a target such as `e7`, also when a model copies it as `[e7]` or `<e7 button>`.
pub(crate) fn ref_number(target: &str) -> Option<u32> {
    let inner = target.trim_start_matches(['[', '<', '@']).trim_start_matches("ref=");
    let word = inner.split([' ', ']', '>']).next()?;
    word.strip_prefix(['e', 'E'])?.parse().ok()
}

// Models write numbers for strings and maps for lists, and mean the same.

fn scalar<E: de::Error>(value: Value) -> Result<String, E> {
    match value {
        Value::String(text) => Ok(text),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => Err(E::custom("a target or value must be a string")),
    }
}

fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    scalar(Value::deserialize(deserializer)?)
}

fn target<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Number(number) => Ok(format!("e{number}")),
        other => scalar(other),
    }
}

fn keys<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Array(keys) => {
            Ok(keys.into_iter().map(scalar).collect::<Result<Vec<_>, _>>()?.join(" "))
        }
        other => scalar(other),
    }
}

fn answer<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(match Value::deserialize(deserializer)? {
        Value::Null => None,
        Value::String(text) => Some(text),
        other => Some(other.to_string()),
    })
}

fn fields<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<FieldValue>, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Object(map) => map
            .into_iter()
            .map(|(target, value)| Ok(FieldValue { target, value: scalar(value)? }))
            .collect(),
        list @ Value::Array(_) => serde_json::from_value(list)
            .map_err(|_| de::Error::custom("each field needs a target and a value")),
        _ => Err(de::Error::custom("fields must be a list of targets with values")),
    }
}
