//! What a relay sends for a request, and gives back for a reply, in each format.

use maskagent_core::{ErrorKind, Guard, GuardOptions, Redactor, Relay, RelayOptions, Result};
use serde_json::{Value, json};

const CHAT: &str = "/v1/chat/completions";
const NAME: &str = "Ann \"Annie\" Keller";

fn relay(options: Value) -> Relay {
    Relay::new(serde_json::from_value::<RelayOptions>(options).unwrap())
}

fn redactor() -> Redactor {
    let mut redactor = Redactor::default();
    for (key, value) in [
        ("name", NAME),
        ("password", "Tr0ub\\4dor"),
        ("dob", "1984-11-03"),
        ("first name", "Claude"),
    ] {
        redactor.declare(key, value);
    }
    redactor
}

fn mask(redactor: &mut Redactor, options: Value, request: Value) -> Result<Value> {
    let masked = relay(options).mask(redactor, CHAT, &request.to_string())?;
    Ok(serde_json::from_str(&masked.unwrap()).unwrap())
}

/// The body goes in one character at a time.
fn restore(redactor: &mut Redactor, options: Value, body: &str) -> String {
    let mut relay = relay(options);
    let start: String = body.chars().map(|c| relay.push(redactor, &c.to_string())).collect();
    start + &relay.finish(redactor)
}

fn restore_events(redactor: &mut Redactor, events: impl IntoIterator<Item = Value>) -> Vec<Value> {
    let body: String = events
        .into_iter()
        .map(|event| format!("event: x\r\ndata: {event}\r\n\r\n: ping\r\n\r\n"))
        .collect();
    let restored = restore(redactor, json!({}), &body);
    restored
        .lines()
        .filter_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok())
        .collect()
}

fn joined(events: &[Value], pointer: &str) -> String {
    events.iter().filter_map(|event| event.pointer(pointer)?.as_str()).collect()
}

#[test]
fn every_text_is_masked_and_the_protocol_is_not() {
    let request = |[email, name, surname, phone]: [&str; 4]| {
        json!({
            "model": "claude-sonnet-4-5",
            "system": [{"type": "text", "text": format!("Help {surname}"), "cache_control": {"type": "ephemeral"}}],
            "messages": [
                {"role": "user", "name": name, "content": [{"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": email}}]},
                {"role": "assistant", "tool_calls": [{"id": "call_4242424242424242", "type": "function", "function": {"name": "Claude", "arguments": format!(r#"{{"phone":{phone}}}"#)}}]},
                {"role": "assistant", "content": [{"type": "tool_use", "id": "t", "name": "find", "input": {"id": email}}]},
                {"role": "tool", "tool_call_id": "t", "content": format!(r#"{{"surname": "{surname}"}}"#)},
                {"type": "function_call_output", "call_id": "t", "output": {"id": email}},
            ],
            "tools": [{"name": "find", "description": format!("Such as {email}"), "input_schema": {"properties": {"description": {"type": "string", "enum": [email]}}}}],
            "metadata": {"user_id": email},
            "a_new_field": [email],
        })
    };
    let masked = mask(
        &mut redactor(),
        json!({}),
        request(["ann@example.com", "Claude", "Qorvath", "2025550143"]),
    );
    assert_eq!(masked.unwrap(), request(["[EMAIL_1]", "PERSON_2", "[PERSON_3]", "\"[PHONE_1]\""]));
}

#[test]
fn a_picture_within_a_text_is_sent_only_if_it_may_pass() {
    let picture = format!("data:image/png;base64,iVBORw0KGgo{}", "A".repeat(90));
    for place in ["See ![it](@)", r#"{"shot": "@"}"#, r#"{"page": "<img src='@'>"}"#] {
        let request = |picture| json!({"messages": [{"role": "user", "content": place.replace('@', picture)}]});
        let masked = mask(&mut redactor(), json!({}), request(&picture));
        assert_eq!(masked.unwrap(), request("[PICTURE_1]"));
        let mut shared = redactor();
        let passed = mask(&mut shared, json!({"let_pass": ["image"]}), request(&picture));
        assert_eq!(passed.unwrap(), request(&picture));
        let masked = mask(&mut shared, json!({}), request(&picture));
        assert_eq!(masked.unwrap(), request("[PICTURE_1]"));

        let mut options = maskagent_core::Options::default();
        options.kinds = Some(vec!["EMAIL".into()]);
        let refusal = mask(&mut Redactor::new(options).unwrap(), json!({}), request(&picture));
        assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Refused);
    }
}

#[test]
fn what_cannot_be_masked_is_refused_unless_it_may_pass() {
    let picture = format!("data:image/png;base64,iVBORw0KGgo{}", "A".repeat(90));
    for (part, name) in [
        (json!({"type": "image_url", "image_url": {"url": picture}}), "image"),
        (
            json!({"type": "tool_result", "content": [{"type": "image", "source": {"type": "url", "url": "https://a.example/a.png"}}]}),
            "image",
        ),
        (json!({"type": "input_audio", "input_audio": {"data": "4242424242424242"}}), "audio"),
        (json!({"type": "input_file", "file_id": "f"}), "file"),
        (
            json!({"type": "document", "source": {"type": "base64", "data": "4242424242424242"}}),
            "file",
        ),
    ] {
        let request = json!({"messages": [{"role": "user", "content": [part]}]});
        let refusal = mask(&mut redactor(), json!({}), request.clone()).unwrap_err();
        assert!(
            refusal.kind() == ErrorKind::Refused
                && refusal.message().contains(&format!("\"{name}\""))
        );
        assert_eq!(
            mask(&mut redactor(), json!({"let_pass": [name]}), request.clone()).unwrap(),
            request
        );
    }
    let embed =
        |options| relay(options).mask(&mut redactor(), "/v1/embeddings", r#"{"input": "Claude"}"#);
    assert_eq!(embed(json!({})).unwrap_err().kind(), ErrorKind::Refused);
    assert_eq!(embed(json!({"let_pass": ["request"]})), Ok(None));
    assert!(relay(json!({})).mask(&mut redactor(), CHAT, "[\"Claude\"").is_err());
}

#[test]
fn a_secret_goes_only_to_a_tool_that_may_have_it_and_history_goes_back_as_it_was_written() {
    let message = |text: &str, who: &str, [for_login, for_search]: [&str; 2]| {
        let call = |name, secret| json!({"type": "tool_use", "id": name, "name": name, "input": {"who": who, "secret": secret}});
        json!({"role": "assistant", "content": [{"type": "text", "text": text}, call("login", for_login), call("search", for_search)]})
    };
    let written = message(
        "On the [DOB_1.day]th, or 1984-11-03? [PASSWORD_1]",
        "[PERSON_1]",
        ["[PASSWORD_1]"; 2],
    );
    let (mut redactor, options) = (redactor(), json!({"secrets_for": ["login"]}));
    let restored: Value =
        serde_json::from_str(&restore(&mut redactor, options.clone(), &written.to_string()))
            .unwrap();
    assert_eq!(
        restored,
        message("On the 03th, or 1984-11-03? Tr0ub\\4dor", NAME, ["Tr0ub\\4dor", "[PASSWORD_1]"])
    );

    let as_user = json!({"role": "user", "content": restored["content"][0]["text"]});
    let masked = mask(&mut redactor, options, json!({"messages": [restored, as_user]})).unwrap();
    assert_eq!(masked["messages"][0], written);
    assert_eq!(masked["messages"][1]["content"], "On the 03th, or [DOB_1]? [PASSWORD_1]");
}

const PROSE: &str = "Hi [PERSON_1], or PERSON_2";
const ARGUMENTS: &str =
    r#"{"a": "x\nPERSON_1 \u005bPERSON_2] \ud83d\ude00", "b": ["[PASSWORD_1]", 1]}"#;

fn pieces(text: &str, size: usize) -> Vec<String> {
    text.chars().collect::<Vec<_>>().chunks(size).map(String::from_iter).collect()
}

#[track_caller]
fn check_stream(prose: String, arguments: String) {
    assert_eq!(prose, format!("Hi {NAME}, or Claude"));
    let expected = json!({"a": format!("x\n{NAME} Claude 😀"), "b": ["[PASSWORD_1]", 1]});
    assert_eq!(serde_json::from_str::<Value>(&arguments).unwrap(), expected);
}

#[test]
fn a_chat_stream_is_restored_however_it_is_cut() {
    let chunk = |delta, reason: Option<&str>| json!({"id": "c", "choices": [{"index": 0, "delta": delta, "finish_reason": reason}]});
    for size in [1, 2, 3, 7, 100] {
        let mut events: Vec<Value> =
            pieces(PROSE, size).iter().map(|text| chunk(json!({"content": text}), None)).collect();
        events.push(chunk(
            json!({"tool_calls": [{"index": 0, "id": "c", "function": {"name": "f"}}]}),
            None,
        ));
        events.extend(pieces(ARGUMENTS, size).iter().map(|text| {
            chunk(json!({"tool_calls": [{"index": 0, "function": {"arguments": text}}]}), None)
        }));
        events.push(chunk(json!({}), Some("tool_calls")));
        let events = restore_events(&mut redactor(), events);
        check_stream(
            joined(&events, "/choices/0/delta/content"),
            joined(&events, "/choices/0/delta/tool_calls/0/function/arguments"),
        );
        assert_eq!(events.last().unwrap()["choices"][0]["finish_reason"], "tool_calls");
    }
}

#[test]
fn an_anthropic_stream_is_restored_however_it_is_cut() {
    for size in [1, 3, 100] {
        let mut events = Vec::new();
        for (index, block, key, text) in [
            (0, json!({"type": "text", "text": ""}), "text", PROSE),
            (1, json!({"type": "tool_use", "name": "f", "input": {}}), "partial_json", ARGUMENTS),
        ] {
            events.push(
                json!({"type": "content_block_start", "index": index, "content_block": block}),
            );
            events.extend(pieces(text, size).iter().map(
                |text| json!({"type": "content_block_delta", "index": index, "delta": {key: text}}),
            ));
            events.push(json!({"type": "content_block_stop", "index": index}));
        }
        let events = restore_events(&mut redactor(), events);
        let first_stop =
            events.iter().position(|event| event["type"] == "content_block_stop").unwrap();
        check_stream(
            joined(&events[..first_stop], "/delta/text"),
            joined(&events, "/delta/partial_json"),
        );
    }
}

#[test]
fn a_responses_stream_is_restored_in_its_pieces_and_its_wholes() {
    let items = [
        json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": PROSE}]}),
        json!({"type": "function_call", "name": "f", "arguments": ARGUMENTS}),
    ];
    let mut events = vec![
        json!({"type": "response.output_item.added", "output_index": 1, "item": {"type": "function_call", "name": "f", "arguments": ""}}),
    ];
    for (index, kind, key, text) in
        [(0, "output_text", "text", PROSE), (1, "function_call_arguments", "arguments", ARGUMENTS)]
    {
        events.extend(pieces(text, 3).iter().map(|text| json!({"type": format!("response.{kind}.delta"), "output_index": index, "delta": text})));
        events.push(
            json!({"type": format!("response.{kind}.done"), "output_index": index, key: text}),
        );
    }
    events.push(json!({"type": "response.completed", "response": {"object": "response", "id": "resp_1", "output": items}}));
    let mut redactor = redactor();
    let events = restore_events(&mut redactor, events);
    let (prose, call): (Vec<_>, Vec<_>) =
        events.iter().cloned().partition(|event| event["output_index"] == 0);
    check_stream(joined(&prose, "/delta"), joined(&call, "/delta"));
    check_stream(joined(&events, "/text"), joined(&events, "/arguments"));
    check_stream(
        joined(&events, "/response/output/0/content/0/text"),
        joined(&events, "/response/output/1/arguments"),
    );

    assert!(mask(&mut redactor, json!({}), json!({"previous_response_id": "resp_1"})).is_ok());
    let foreign = mask(&mut redactor, json!({}), json!({"previous_response_id": "resp_2"}));
    assert_eq!(foreign.unwrap_err().kind(), ErrorKind::UnknownPlaceholder);
}

#[test]
fn an_answer_in_json_stays_valid_and_prose_gets_no_escapes() {
    let escaped = NAME.replace('"', "\\\"");
    for answer in [
        r#"{"who": "JSON"}"#,
        r#""who": "JSON"}"#,
        "\"PROSE\" is:\n```json\n[\"JSON\"]\n```\nSay \"PROSE\"",
    ] {
        let written = answer.replace("JSON", "[PERSON_1]").replace("PROSE", "[PERSON_1]");
        for size in [1, 100] {
            let events = pieces(&written, size)
                .into_iter()
                .map(|text| json!({"choices": [{"delta": {"content": text}}]}));
            let restored =
                joined(&restore_events(&mut redactor(), events), "/choices/0/delta/content");
            assert_eq!(restored, answer.replace("JSON", &escaped).replace("PROSE", NAME));
        }
    }
}

#[test]
fn a_table_in_the_middle_of_a_prompt_is_read_as_one() {
    let lead = "Look at these rows, and say what they have in common. ".repeat(10);
    for [open, close] in [["<data>", "</data>"], ["```csv", "```"], ["", ""]] {
        let prompt = |row: &str| json!({"input": format!("{lead}\n{open}\nsurname,id,password\n{row}\n{close}\nBe brief.")});
        let masked = mask(&mut Redactor::default(), json!({}), prompt("qorvath,1,correct horse"));
        assert_eq!(masked.unwrap(), prompt("[PERSON_1],1,[PASSWORD_1]"));
    }
}

#[test]
fn a_guards_tools_get_placeholders_so_that_its_rules_hold() {
    let mut guard = Guard::with_redactor(redactor(), GuardOptions::default()).unwrap();
    let (redactor, options) = (guard.redactor_mut(), json!({"browser_tools": ["act"]}));
    let call = json!({"type": "function_call", "call_id": "c", "name": "act", "arguments": r#"{"value":"[PERSON_1]"}"#});
    let reply = json!({"output": [call]}).to_string();
    assert_eq!(restore(redactor, options.clone(), &reply), reply);

    let request = |output: &str| json!({"tools": [{"name": "act"}], "input": [{"type": "function_call_output", "call_id": "c", "output": output}]});
    assert_eq!(
        mask(redactor, options, request("[PERSON_1], Claude")).unwrap(),
        request("[PERSON_1], [PERSON_2]")
    );
    assert!(
        mask(redactor, json!({}), request("")).unwrap_err().message().contains("browser_tools")
    );
}

#[test]
fn a_value_that_a_later_request_gives_away_is_masked_in_the_turns_before() {
    let mut redactor = Redactor::default();
    let first_of = |redactor: &mut Redactor, later: &str| {
        let request = json!({"input": ["ask qorvath or zkeller at ann@example.com", later]});
        mask(redactor, json!({}), request).unwrap()["input"][0].clone()
    };
    assert_eq!(first_of(&mut redactor, "Zed Keller"), "ask qorvath or zkeller at [EMAIL_1]");
    assert_eq!(
        first_of(&mut redactor, r#"{"surname": "qorvath"}"#),
        "ask [PERSON_2] or zkeller at [EMAIL_1]"
    );
    redactor.declare("name", "Zed Keller");
    assert_eq!(first_of(&mut redactor, ""), "ask [PERSON_2] or [PERSON_1~2] at [EMAIL_1]");
}
