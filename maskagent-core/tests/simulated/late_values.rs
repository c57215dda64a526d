//! A value that only a later page gives away is masked from then on, wherever it already stands.

use serde_json::{Value, json};

use crate::support::*;

const USERNAME: &str = "zorblat";

fn revealing_page(caption: &str) -> Page {
    let reveal = |page: &mut Page| page.elements = vec![field("text", "username").value(USERNAME)];
    page([button(caption).on_click(reveal)])
}

/// Schemas with the value in each place that can hold text.
fn schemas() -> Vec<Value> {
    let properties = [
        json!({"who": {"type": "string", "description": "such as zorblat"}}),
        json!({"who": {"type": "string", "enum": [USERNAME, "nobody"]}}),
        json!({"who": {"const": USERNAME}}),
        json!({USERNAME: {"type": "string"}}),
    ];
    properties.map(|properties| json!({"type": "object", "properties": properties})).into()
}

/// Runs with JSON replies and with native tools. The first request shows that the value is one that
/// would be sent, and that only the page gives it away.
async fn assert_masked_once_known(options: Value, schema: Option<Value>) {
    for has_tools in [false, true] {
        let mut model = model([click("button"), json!({"type": "DONE", "success": false})]);
        model.info.tools = has_tools;
        let mut agent = agent(revealing_page("Continue"), model, options.clone());
        agent.options.schema = schema.clone();
        agent.run("Go").await;
        assert_has(&agent.llm.sent.remove(0), USERNAME);
        agent.llm.assert_never_saw(&[USERNAME]);
    }
}

#[tokio::test]
async fn a_value_learned_later_is_masked_in_the_history() {
    let model = model([click("button"), done()]);
    let mut agent = agent(revealing_page("Continue as zorblat"), model, json!({}));
    agent.run("Go").await;
    assert_has(&agent.llm.prompts()[1], r#"clicked e1 "Continue as [USERNAME_1]""#);
}

#[tokio::test]
async fn a_value_learned_later_is_masked_in_the_extraction_schema() {
    for schema in schemas() {
        assert_masked_once_known(json!({}), Some(schema)).await;
    }
}

#[tokio::test]
async fn a_value_learned_later_is_masked_in_a_tools_description() {
    let tool = json!({"name": "look_up", "description": "Finds the orders of zorblat"});
    assert_masked_once_known(json!({"tools": [tool]}), None).await;
}

#[tokio::test]
async fn a_value_learned_later_is_masked_in_a_tools_parameters() {
    for schema in schemas() {
        let tool = json!({"name": "look_up", "parameters": schema});
        assert_masked_once_known(json!({"tools": [tool]}), None).await;
    }
}
