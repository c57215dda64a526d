//! `cases/shared.json`, which Python, napi and wasm run too. A finding is given by its kind and
//! its text, so that each language's own offsets are checked.

use maskagent_core::{Finding, Kind, Options, Redactor, RestoreStream, Result};
use serde_json::{Value, json};

fn call(redactor: &mut Redactor, name: &str, with: &[Value]) -> Result<Value> {
    let text = |index: usize| with[index].as_str().unwrap();
    let is_text = with.first().is_some_and(Value::is_string);
    Ok(match name {
        "mask" => json!(redactor.mask(text(0))),
        "redact" => json!(redactor.redact(text(0))),
        "restore" => json!(redactor.restore(text(0))),
        "declare" => json!(redactor.declare(text(0), text(1))),
        "masked" => json!(redactor.vault().counts()),
        "mask_html" => json!(redactor.mask_html(text(0))),
        "redact_html" => json!(redactor.redact_html(text(0))),
        "restore_html" => json!(redactor.restore_html(text(0))),
        "mask_json" if is_text => json!(redactor.mask_json_text(text(0))?),
        "redact_json" if is_text => json!(redactor.redact_json_text(text(0))?),
        "restore_json" if is_text => json!(redactor.restore_json_text(text(0))?),
        "mask_json" => redactor.mask_json(&with[0]),
        "redact_json" => redactor.redact_json(&with[0]),
        "restore_json" => redactor.restore_json(&with[0]),
        "detect" => redactor
            .detect(text(0))
            .iter()
            .map(|found| json!([found.kind, text(0)[found.range()]]))
            .collect(),
        "mask_spans" => {
            let start = text(0).find(text(2)).unwrap();
            let span = Finding::new(Kind::new(text(1))?, start..start + text(2).len());
            json!(redactor.mask_with(text(0), &[span])?)
        }
        "stream" => {
            let mut stream = RestoreStream::default();
            let mut pieces: Vec<_> =
                (0..with.len()).map(|index| stream.push(redactor, text(index))).collect();
            pieces.push(stream.finish(redactor));
            json!(pieces)
        }
        _ => panic!("no such call: {name}"),
    })
}

#[test]
fn every_case_gives_its_result() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("cases/shared.json")).unwrap();
    for case in cases {
        let options = case.get("options").map_or("{}".into(), Value::to_string);
        let made = Options::from_json(&options).and_then(Redactor::new);
        assert_eq!(
            json!(made.as_ref().err().map(|error| error.kind())),
            case["fails"],
            "{}",
            case["name"]
        );
        let Ok(mut redactor) = made else { continue };
        for step in case["steps"].as_array().unwrap() {
            match call(
                &mut redactor,
                step["call"].as_str().unwrap(),
                step["with"].as_array().unwrap(),
            ) {
                Ok(result) => assert_eq!(result, step["gives"], "{step}"),
                Err(error) => assert_eq!(json!(error.kind()), step["fails"], "{step}"),
            }
        }
    }
}
