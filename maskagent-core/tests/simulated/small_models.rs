//! The aids for small models, with a stand-in that takes the first thing that it is allowed.

use maskagent_core::{ErrorKind, Status};
use serde_json::json;

use crate::support::*;

async fn after_run(page: Page, goal: &str) -> TestAgent {
    let mut agent = agent(page, first_chooser(), json!({}));
    agent.run(goal).await;
    agent
}

/// A small model that never thinks that the goal is reached.
fn doubter() -> ScriptedModel {
    model([json!({"goal_reached": false})]).small()
}

fn buttons(captions: &[&str]) -> Page {
    page(captions.iter().map(|caption| button(caption).same_line()))
}

#[tokio::test]
async fn what_the_goal_names_is_clicked() {
    let links = page(["Boots", "Hats"].map(|caption| link(caption, "https://shop.example/#")));
    let goods = page([text("Lamp"), button("Add").id("a"), text("Desk"), button("Add").id("b")]);
    for (page, goal, clicked) in [
        (buttons(&["Save all", "save", "Save"]), r#"Press "Save""#, vec!["Save"]),
        (buttons(&["Next", "Print"]), "Click Print, then click Next", vec!["Print", "Next"]),
        (buttons(&["Reset", "Apply"]), "Do not click Reset. Keep the changes", vec!["Apply"]),
        (buttons(&["Weiter", "Hilfe"]), "Klicke auf „Hilfe“", vec!["Hilfe"]),
        (links, "Open the second link", vec!["Hats"]),
        (goods, "Click Add for the desk", vec!["b"]),
    ] {
        let mut agent = agent(page, first_chooser(), json!({}));
        assert_complete(&agent.run(goal).await);
        assert_eq!(agent.browser.clicked, clicked, "{goal}");
    }
}

#[tokio::test]
async fn the_boxes_lists_and_fields_that_the_goal_names_are_set() {
    let form = page([
        checkbox("a", "Cheese"),
        checkbox("b", "Extra cheese"),
        Element { checked: true, ..checkbox("c", "Olives") },
        select("size", &[("Small", "Small"), ("Large", "Large")]),
        field("text", "note").label("Note"),
        submit("Go"),
    ]);
    let goal =
        r#"Choose Large and tick extra cheese. Untick olives. Write "ring twice" as the note"#;
    let submitted = after_run(form, goal).await.browser.submitted;
    assert_eq!(submitted, json!({"b": "on", "size": "Large", "note": "ring twice"}));
}

#[tokio::test]
async fn a_search_box_without_a_button_is_sent_with_enter() {
    let agent = after_run(page([field("search", "q")]), r#"Search for "red bikes""#).await;
    assert_eq!(agent.browser.submitted, json!({"q": "red bikes"}));
}

#[tokio::test]
async fn a_question_is_answered_and_nothing_is_filled_in() {
    let page =
        page([text("Open 9 to 5. Mail bob@example.org"), field("email", ""), submit("Join")]);
    let model = model([json!({"answer": "Mail [EMAIL_2]"})]).small();
    let mut agent = agent(page, model, json!({"data": data()}));
    assert_eq!(agent.run("How do I reach them?").await.answer.unwrap(), "Mail bob@example.org");
    assert_eq!(agent.browser.value_of("input"), "");
}

#[tokio::test]
async fn with_nothing_left_to_try_it_says_that_it_failed() {
    let result = agent(buttons(&["Idle"]), doubter(), json!({})).run("Book a table").await;
    assert_failed(&result, ErrorKind::NotReached);
}

#[tokio::test]
async fn an_order_is_not_taken_for_a_question() {
    for goal in ["Resume my plan", "Can you resume my plan?"] {
        assert_eq!(after_run(buttons(&["Resume"]), goal).await.browser.clicked, ["Resume"]);
    }
}

#[tokio::test]
async fn a_value_of_the_goals_that_the_page_reveals_is_masked_in_the_schema() {
    let page = page([text("Account number: 48213377"), field("search", ""), field("search", "")]);
    let mut agent = agent(page, first_chooser(), json!({}));
    agent.options.max_steps = 1;
    let result = agent.run(r#"Enter "48213377" and "blue" in the boxes"#).await;
    agent.llm.assert_never_saw(&["48213377"]);
    assert_no_leak(&format!("{result:?} {}", json!(result)), &["48213377"]);
}

#[tokio::test]
async fn a_form_that_the_page_took_is_no_failure() {
    let mut agent = agent(page([field("text", "q"), submit("Go")]), doubter(), json!({}));
    assert_complete(&agent.run(r#"Enter "hello""#).await);
    assert_eq!(agent.browser.submitted, json!({"q": "hello"}));
}

#[tokio::test]
async fn thanks_for_a_form_end_a_goal_that_asks_no_more() {
    for (goal, says, clicked) in [
        (r#"Enter "hello" and send it"#, "Thank you!", vec!["Go"]),
        (r#"Enter "hello" and send it"#, "Sorry, it was not sent.", vec!["Go", "Shop"]),
        (r#"Enter "hello", and then buy a hat"#, "Thank you!", vec!["Go", "Shop"]),
    ] {
        let go = button("Go")
            .on_click(move |page| page.elements = vec![text(says), button("Shop").same_line()]);
        let mut agent = agent(page([field("text", "q"), go]), doubter(), json!({}));
        agent.run(goal).await;
        assert_eq!(agent.browser.clicked, clicked, "{goal}: {says}");
    }
}

#[tokio::test]
async fn a_name_that_is_not_masked_is_a_value_too() {
    let shop = page([text("We sell Blue Widgets."), field("search", "q")]);
    let agent = after_run(shop, "Search for Blue Widgets").await;
    assert_eq!(agent.browser.submitted, json!({"q": "Blue Widgets"}));
    let agent = after_run(buttons(&["Gadgets", "Widgets"]), "I need help with Widgets").await;
    assert_eq!(agent.browser.clicked, ["Widgets"]);
}

#[tokio::test]
async fn a_page_that_is_only_drawn_anew_is_no_progress() {
    let list = || Element { disabled: true, ..checkbox("", "") };
    let refresh = button("Refresh").on_click(move |page| page.elements[1] = list());
    let mut agent = agent(page([refresh, list()]), doubter(), json!({}));
    assert_eq!(agent.run("Book a table").await.status, Status::Error);
    assert_eq!(agent.browser.clicked, ["Refresh"]);
}

#[tokio::test]
async fn a_capital_alone_makes_no_value() {
    for goal in ["Fülle das Formular aus", "Fill Out Contact Details"] {
        let mut agent = agent(page([field("text", "q")]), first_chooser(), json!({}));
        agent.options.max_steps = 1;
        agent.run(goal).await;
        let request = agent.llm.request(0);
        let properties = request["schema"]["properties"].as_object().unwrap();
        let types: Vec<_> = properties.values().map(|property| &property["type"]).collect();
        assert_eq!(types, ["string"], "{goal}");
    }
}

#[tokio::test]
async fn a_field_that_is_named_by_its_place_is_the_only_one_filled() {
    let form =
        page([field("text", "a").id("field-a"), field("text", "b").id("field-b"), submit("Go")]);
    let agent = after_run(form, r#"Write "tea" in the second field"#).await;
    assert_eq!(agent.browser.submitted, json!({"b": "tea"}));
}
