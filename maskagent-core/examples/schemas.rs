//! Prints the JSON Schemas and constants from which the TypeScript types are generated.

use maskagent_core::host::{Hidden, MODEL_VARIABLES};
use maskagent_core::*;
use schemars::generate::SchemaSettings;
use serde_json::json;

fn main() {
    let mut taken = SchemaSettings::draft07().for_deserialize().into_generator();
    taken
        .subschema_for::<(Action, Options, GuardOptions, RunOptions, ModelOptions, RelayOptions)>();
    taken.subschema_for::<(Reading, PdfPage)>();
    let mut given = SchemaSettings::draft07().for_serialize().into_generator();
    given.subschema_for::<(Finding, Event, RunResult, Confirmation, Question, ModelRequest)>();
    given.subschema_for::<(HttpRequest, BrowserCall, AuditEntry, Hidden, Recording)>();
    // What goes both ways, such as an action, is described as a caller may write it.
    let mut definitions = given.take_definitions(true);
    definitions.extend(taken.take_definitions(true));
    let mut all = GuardOptions::default();
    (all.enable, all.max_tabs) = (vec!["FETCH".into(), "HIGHLIGHT".into(), "RUN_SCRIPT".into()], 2);
    all.search = Some(SearchEngine::Searxng { url: "http://localhost".into() });
    all.files.insert("file".into(), "file".into());
    let tools = Guard::new(all).expect("the options are valid").tools().into_iter();
    let tools: serde_json::Map<_, _> =
        tools.map(|tool| (tool.name, tool.description.into())).collect();
    let constants = json!({
        "VERSION": env!("CARGO_PKG_VERSION"),
        "KINDS": Vec::from_iter(built_in_kinds()),
        "PRESETS": Preset::built_in(),
        "TOOLS": tools,
        "BIDI_EVENTS": BIDI_EVENTS,
        "CDP_EVENTS": CDP_EVENTS,
        "MODEL_VARIABLES": MODEL_VARIABLES,
    });
    println!("{}", json!({"definitions": definitions, "constants": constants}));
}
