//! The user's tools, and the actions that reach past the page.

use maskagent_core::Decision;
use serde_json::{Value, json};

use crate::support::*;

fn calling(name: &str, arguments: Value) -> Value {
    json!({"type": "TOOL", "name": name, "arguments": arguments})
}

#[tokio::test]
async fn a_tool_gets_real_values_only_with_the_users_yes() {
    let tool = json!({
        "name": "look_up",
        "description": "Finds a customer, such as ann.keller@example.com.",
        "parameters": {"type": "object", "properties": {"email": {"type": "string"}}, "required": ["email"]},
    });
    let look_up = calling("look_up", json!({"email": "[EMAIL_1]"}));
    let (page, mut options) = (page([field("tel", "")]), json!({"data": data(), "tools": [tool]}));
    let mut unapproved = guarded(page.clone(), options.clone());
    assert_has(&refusal(unapproved.act(look_up.clone()).await), "tool@look_up");
    assert!(unapproved.user.tool_calls.is_empty());

    options["approve"] = json!(["tool@look_up"]);
    let mut agent = agent(page, model([look_up, typing("input", "[PHONE_2]"), done()]), options);
    agent.user.tool_result =
        json!({"email": EMAIL, "password": "Tr0ub4dor-3", "phone": "+44 20 7946 0958"});
    let [called, typed, _] = &agent.run("Go").await.steps[..] else { panic!("not three steps") };
    assert_eq!(agent.user.tool_calls, [json!({"email": EMAIL})]);
    assert_has(&called.result, r#""phone":"[PHONE_2]""#);
    assert!(!typed.ok);
    assert_has(&typed.result, "does not belong");
    assert_has(&agent.llm.messages(0)[0], "such as [EMAIL_1]");
    agent.llm.assert_never_saw(&[EMAIL, "Tr0ub4dor", "7946"]);
}

#[tokio::test]
async fn values_hidden_deep_in_arguments_are_checked_too() {
    let options =
        json!({"data": data(), "tools": [{"name": "keep", "parameters": {"type": "object"}}]});
    let mut agent = guarded(page([field("password", "").value("hunter2hunter2")]), options);
    for arguments in [
        json!({"a": [{"b": "x EMAIL_1"}]}),
        json!({"[PHONE_1]": 1}),
        json!({"a": "***REDACTED***"}),
    ] {
        refusal(agent.act(calling("keep", arguments)).await);
    }
    agent.act(calling("keep", json!({"a": "plain"}))).await.unwrap();
    assert_eq!(agent.user.tool_calls, [json!({"a": "plain"})]);
}

#[tokio::test]
async fn escapes_in_a_result_hide_no_value() {
    for returned in [json!({"all": "x\nzörblat"}), json!(r#"{"all": "x\nzörblat"}"#)] {
        let options = json!({"data": {"username": "zörblat"}, "tools": [{"name": "list"}]});
        let mut agent = guarded(greeting(), options);
        agent.user.tool_result = returned;
        let result = agent.act(json!({"type": "TOOL", "name": "list"})).await;
        assert_has(&result.unwrap(), "[USERNAME_1]");
    }
}

#[test]
fn a_bad_tool_is_refused() {
    for (tools, cause) in [
        (json!([{"name": "click"}]), "built-in"),
        (json!([{"name": "a b"}]), "cannot name"),
        (json!([{"name": "a"}, {"name": "a"}]), "two tools"),
    ] {
        assert_has(try_guard(json!({"tools": tools})).unwrap_err().message(), cause);
    }
}

#[tokio::test]
async fn fetching_searching_and_scripts_are_off_by_default() {
    for action in [
        json!({"type": "FETCH", "url": "/"}),
        json!({"type": "SEARCH", "query": "x"}),
        json!({"type": "RUN_SCRIPT", "script": "1"}),
    ] {
        let mut agent = guarded(greeting(), json!({}));
        agent.user.decisions.push_back(Decision::Once);
        assert_has(agent.act(action).await.unwrap_err().message(), "is switched off");
    }
}
