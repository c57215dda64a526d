//! The aids for small models narrow each choice, and leave it to the model.

use maskagent_core::{ErrorKind, Status};
use serde_json::{Value, json};

use crate::support::*;

/// A small model that takes the goal for an order, and then gives these replies.
fn ordered(replies: impl IntoIterator<Item = Value>) -> ScriptedModel {
    model([json!({"kind": "command"})].into_iter().chain(replies)).small()
}

fn next(label: &str) -> Value {
    json!({"next": label})
}

/// It answers both questions about the end.
fn verdict(is_done: bool) -> Value {
    json!({"goal": if is_done { "finished" } else { "another step" }, "success": is_done})
}

fn buttons(captions: &[&str]) -> Page {
    page(captions.iter().map(|caption| button(caption).same_line()))
}

fn schema_of(agent: &TestAgent, request: usize, key: &str) -> Value {
    agent.llm.request(request)["schema"]["properties"][key].clone()
}

fn menu(agent: &TestAgent, request: usize) -> Value {
    schema_of(agent, request, "next")["enum"].clone()
}

#[tokio::test]
async fn only_what_the_model_chose_is_clicked_whatever_the_goal_says() {
    for goal in [r#"Click "Save""#, "Do not click Print", "Klicke auf „Save“", "点击保存"] {
        let model = ordered([next("click Print"), verdict(true)]);
        let mut agent = agent(buttons(&["Save", "Print"]), model, json!({}));
        assert_complete(&agent.run(goal).await);
        assert_eq!(agent.browser.clicked, ["Print"], "{goal}");
        assert_eq!(menu(&agent, 1).as_array().unwrap().len(), 3, "{goal}");
    }
}

#[tokio::test]
async fn even_the_only_button_is_not_clicked_unasked() {
    let mut agent = agent(buttons(&["Save"]), ordered([next("stop")]), json!({}));
    assert_failed(&agent.run(r#"Click "Save""#).await, ErrorKind::NotReached);
    assert_eq!(agent.browser.clicked, [""; 0]);
}

#[tokio::test]
async fn a_filled_form_is_sent_only_if_the_model_chooses_to() {
    for (choice, submitted) in [("stop", json!({})), ("click Go", json!({"q": "hello"}))] {
        let replies =
            [next("type into Note"), json!({"Note": "hello"}), next(choice), verdict(true)];
        let form = page([field("text", "q").label("Note"), submit("Go")]);
        let mut agent = agent(form, ordered(replies), json!({}));
        assert_complete(&agent.run(r#"Enter "hello" and submit"#).await);
        assert_eq!(agent.browser.submitted, submitted, "{choice}");
    }
}

#[tokio::test]
async fn the_fields_before_a_button_are_asked_about_at_once_and_first() {
    let form = page([
        checkbox("a", "Cheese"),
        checkbox("b", "Ham"),
        Element { checked: true, ..checkbox("c", "Olives") },
        select("size", &[("Small", "Small"), ("Large", "Large")]).label("Size"),
        field("text", "note").label("Note"),
        submit("Go"),
        field("email", "news").label("Newsletter"),
    ]);
    let values = json!({"Size": "Large", "Note": "", "select": ["Ham"], "untick": ["Olives"]});
    let model = ordered([next("click Go"), values, next("click Go"), verdict(true)]);
    let mut agent = agent(form, model, json!({"data": data()}));
    assert_complete(&agent.run("A large one with ham, and no olives").await);
    assert_eq!(agent.browser.submitted, json!({"b": "on", "size": "Large"}));
    let asked = &agent.llm.request(2)["schema"]["required"];
    assert_eq!(*asked, json!(["Size", "Note", "select", "untick"]));
}

#[tokio::test]
async fn a_field_takes_only_placeholders_of_its_kind_and_may_be_left() {
    let form = page([field("email", "email").label("Email"), field("tel", "tel").label("Phone")]);
    let values = json!({"Email": "[EMAIL_1]", "Phone": ""});
    let model = ordered([next("type into Email"), values, next("press Enter"), verdict(true)]);
    let mut agent = agent(form, model, json!({"data": data()}));
    assert_complete(&agent.run("Sign up").await);
    assert_eq!(schema_of(&agent, 2, "Email")["enum"], json!(["[EMAIL_1]"]));
    assert_eq!(schema_of(&agent, 2, "Phone")["enum"], json!(["[PHONE_1]", ""]));
    assert_eq!(agent.browser.submitted, json!({"email": EMAIL}));
}

#[tokio::test]
async fn a_button_is_not_clicked_while_a_required_field_lacks_the_users_value() {
    let email = Element { required: true, ..field("email", "email").label("Email") };
    let form = page([field("text", "q").label("Note"), email, submit("Go")]);
    let filling = [next("type into Note"), json!({"Note": "hi", "Email": ""})];
    let sending =
        [next("click Go"), json!({"Email": "[EMAIL_1]"}), next("click Go"), verdict(true)];
    let mut agent =
        agent(form, ordered(filling.into_iter().chain(sending)), json!({"data": data()}));
    assert_complete(&agent.run("Say hi").await);
    assert_eq!(schema_of(&agent, 4, "Email")["enum"], json!(["[EMAIL_1]"]));
    assert_eq!(agent.browser.submitted, json!({"q": "hi", "email": EMAIL}));
}

#[tokio::test]
async fn finished_is_checked_after_a_click_that_opens_a_form() {
    let open =
        button("Reply").on_click(|page| page.elements.push(field("text", "q").label("Text")));
    let replies =
        [next("click Reply"), verdict(true), verdict(false), next("stop"), verdict(false)];
    let mut agent = agent(page([open]), ordered(replies), json!({}));
    assert_failed(&agent.run("Reply to it").await, ErrorKind::NotReached);
    assert_eq!(menu(&agent, 4)[0], "type into Text");
}

#[tokio::test]
async fn a_long_page_is_cut_to_the_controls_that_share_most_with_the_goal() {
    let topics = (1..40).map(|number| button(&format!("Topic {number}")));
    let page = page(topics.chain([button("Rechnungen")]));
    let mut agent = agent(page, ordered([next("stop")]), json!({}));
    agent.run("Zeige meine Rechnung").await;
    let labels = menu(&agent, 1);
    assert_eq!(labels[0], "click Rechnungen");
    assert_eq!(labels.as_array().unwrap()[12..], ["stop", "show other choices"]);
}

#[tokio::test]
async fn the_controls_that_were_cut_can_be_asked_for() {
    let page = page((1..40).map(|number| button(&format!("Topic {number}"))));
    let model = ordered([next("show other choices"), next("click Topic 13"), verdict(true)]);
    let mut agent = agent(page, model, json!({}));
    assert_complete(&agent.run("Unlucky for some").await);
    assert_eq!(agent.browser.clicked, ["Topic 13"]);
}

#[tokio::test]
async fn equal_captions_are_told_apart_by_their_rows() {
    let goods = page([text("Lamp"), button("Add").id("a"), text("Desk"), button("Add").id("b")]);
    let mut agent = agent(goods, ordered([next("click Add (Desk)"), verdict(true)]), json!({}));
    assert_complete(&agent.run("Buy the desk").await);
    assert_eq!(agent.browser.clicked, ["b"]);
}

#[tokio::test]
async fn an_address_in_the_goal_is_offered_and_not_opened_unasked() {
    let mut agent = agent(greeting(), ordered([next("stop")]), json!({}));
    let result = agent.run("Go to https://shop.example/sale.").await;
    assert_eq!(menu(&agent, 1), json!(["open https://shop.example/sale", "stop"]));
    assert_eq!(result.steps.len(), 1);
}

#[tokio::test]
async fn a_question_is_answered_and_nothing_is_filled_in() {
    let page =
        page([text("Open 9 to 5. Mail bob@example.org"), field("email", ""), submit("Join")]);
    let replies = [
        json!({"kind": "question"}),
        json!({"choice": "answer now"}),
        json!({"answer": "[EMAIL_2]"}),
    ];
    let mut agent = agent(page, model(replies).small(), json!({"data": data()}));
    assert_eq!(agent.run("How do I reach them?").await.answer.unwrap(), "bob@example.org");
    assert_eq!(agent.browser.value_of("input"), "");
}

#[tokio::test]
async fn a_reply_that_is_no_choice_does_nothing() {
    let mut agent = agent(buttons(&["Save"]), ordered([next("click Sve")]), json!({}));
    assert_failed(&agent.run("Save it").await, ErrorKind::InvalidAction);
    assert_eq!(agent.browser.clicked, [""; 0]);
}

#[tokio::test]
async fn a_value_of_the_goals_that_the_page_reveals_is_masked_in_the_schema() {
    let page = page([text("Account number: 48213377"), button("Close 48213377")]);
    let mut agent = agent(page, first_chooser(), json!({}));
    agent.options.max_steps = 1;
    let result = agent.run("Open https://shop.example/48213377").await;
    assert_eq!(menu(&agent, 1).as_array().unwrap().len(), 3);
    agent.llm.assert_never_saw(&["48213377"]);
    assert_no_leak(&format!("{result:?} {}", json!(result)), &["48213377"]);
}

#[tokio::test]
async fn a_click_that_only_draws_the_page_anew_is_withdrawn() {
    let list = || Element { disabled: true, ..checkbox("", "") };
    let refresh = button("Refresh").on_click(move |page| page.elements[1] = list());
    let model = ordered([next("click Refresh"), verdict(false)]);
    let mut agent = agent(page([refresh, list()]), model, json!({}));
    assert_eq!(agent.run("Book a table").await.status, Status::Error);
    assert_eq!((agent.llm.sent.len(), agent.browser.clicked), (4, vec!["Refresh".into()]));
}
