//! Prints the JSON Schemas and constants from which the TypeScript types are generated.

use maskagent_core::*;
use schemars::generate::SchemaSettings;
use serde_json::json;

fn main() {
    let mut taken = SchemaSettings::draft07().for_deserialize().into_generator();
    taken.subschema_for::<(Action, Options, GuardOptions, RunOptions, ModelOptions)>();
    let mut given = SchemaSettings::draft07().for_serialize().into_generator();
    given.subschema_for::<(Finding, Event, RunResult, Confirmation, Question, ModelRequest)>();
    given.subschema_for::<(HttpRequest, BrowserCall)>();
    // What goes both ways, such as an action, is described as a caller may write it.
    let mut definitions = given.take_definitions(true);
    definitions.extend(taken.take_definitions(true));
    let constants = json!({
        "VERSION": env!("CARGO_PKG_VERSION"),
        "KINDS": Vec::from_iter(built_in_kinds()),
        "CDP_EVENTS": CDP_EVENTS,
        "MODEL_VARIABLES": MODEL_VARIABLES,
    });
    println!("{}", json!({"definitions": definitions, "constants": constants}));
}
