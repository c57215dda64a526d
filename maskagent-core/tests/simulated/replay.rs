//! Recording a run, and repeating it with other data.

use maskagent_core::{ErrorKind, Recording};
use serde_json::{Value, json};

use crate::support::*;

const GOAL: &str = "Fill out this contact form";
/// As version 1 wrote it. It must keep opening.
const STORED: &str = r#"{"version": 1, "goal": "Sign up as {{name}}", "url": null, "keys": ["name"], "steps": [
{"type": "FILL", "fields": [
  {"target": {"role": "textbox", "caption": "First name", "name": "a", "asks": "PERSON.first"},
   "value": "{{name|first}}"},
  {"target": {"role": "radio", "caption": "Yes", "near": "News?"}, "value": "true"}]},
{"type": "SCROLL", "target": "top"},
{"type": "CLICK",
 "target": {"role": "button", "caption": "Go", "near": "Done?", "place": [2, 2]}}]}"#;

fn other_data() -> Value {
    json!({"name": "Zoe Quill", "email": "zoe@example.org", "phone": "+44 20 7946 0958"})
}

fn contact_form() -> Page {
    page([
        text("Contact us"),
        field("text", "name").label("Full name"),
        field("email", "email").label("Email"),
        field("tel", "phone").label("Phone"),
        submit("Send"),
    ])
}

/// A table with a button in each row, whose id is the row's first cell.
fn rows(cells: &[&str], caption: &str) -> Page {
    page(cells.iter().flat_map(|cell| [text(cell), button(caption).id(cell).next_cell()]))
}

async fn record(page: Page, model: ScriptedModel, goal: &str, data: Value) -> Recording {
    let mut agent = agent(page, model.then(done()), json!({"data": data}));
    assert_complete(&agent.run(goal).await);
    Recording::from_json(&json!(agent.guard.recording().unwrap()).to_string()).unwrap()
}

async fn record_contact() -> Recording {
    let model = model([
        typing("#name", "[PERSON_1]"),
        typing("#email", "[EMAIL_1]"),
        typing("#phone", "[PHONE_1]"),
        click("button"),
        answer("Sent for [PERSON_1]"),
    ]);
    record(contact_form(), model, GOAL, data()).await
}

#[tokio::test]
async fn a_stored_recording_of_version_1_plays() {
    let form = page([
        field("text", "first").label("First name"),
        text("Terms?"),
        radio("Terms", "Yes").value("y").group("Terms?"),
        text("News?"),
        radio("News", "Yes").value("y").group("News?"),
        text("Done?"),
        submit("Go").name("go").value("1"),
        submit("Go").name("go").value("2").same_line(),
    ]);
    let mut agent = guarded(form, json!({"data": other_data()}));
    assert_complete(&agent.replay_without_model(&Recording::from_json(STORED).unwrap()).await);
    assert_eq!(agent.browser.submitted, json!({"first": "Zoe", "News": "y", "go": "2"}));
}

#[tokio::test]
async fn equal_buttons_are_told_apart_by_their_row() {
    let fruit = rows(&["apples", "pears", "plums"], "Choose");
    let recording = record(fruit, model([click("#pears")]), GOAL, data()).await;
    let mut agent = guarded(rows(&["pears", "plums", "apples"], "Choose"), json!({}));
    assert_complete(&agent.replay_without_model(&recording).await);
    assert_eq!(agent.browser.clicked, ["pears"]);
    let mut agent = guarded(rows(&["plums"], "Choose"), json!({}));
    assert_failed(&agent.replay_without_model(&recording).await, ErrorKind::NotReached);
    assert!(agent.browser.clicked.is_empty());
}

#[tokio::test]
async fn the_policy_holds_and_no_model_gets_round_it() {
    let options = json!({"data": other_data(), "stored_profile": true});
    let mut agent = agent(contact_form(), model([done()]), options);
    let result = agent.replay(&record_contact().await).await;
    assert_failed(&result, ErrorKind::Refused);
    assert_starts(result.error.unwrap().message(), "step 1 (TYPE)");
    assert!(agent.browser.entered.is_empty() && agent.llm.sent.is_empty());
}

#[tokio::test]
async fn data_that_is_missing_or_that_the_page_rejects_is_an_error() {
    let recording = record_contact().await;
    let mut agent = guarded(contact_form(), json!({"data": {"name": "Zoe Quill"}}));
    let result = agent.replay_without_model(&recording).await;
    assert!(result.error.unwrap().message().ends_with("keys: email, phone"));
    assert!(result.steps.is_empty());

    let mut data = other_data();
    data["email"] = "nonsense".into();
    let mut agent = guarded(contact_form(), json!({"data": data}));
    let result = agent.replay_without_model(&recording).await;
    assert_has(result.error.unwrap().message(), "marks a field as invalid");
}

#[tokio::test]
async fn no_value_of_the_goal_the_page_or_the_address_is_kept() {
    let page_for = |name: &str| {
        page([
            text("carol@example.com"),
            field("email", "a").same_line(),
            field("email", "b").same_line(),
            button(&format!("Hi {name}")).same_line(),
        ])
        .at("https://shop.example/?m=carol%40example.com")
    };
    let model =
        model([fill(json!({"#a": "[EMAIL_2]"}))]).then_click("Hi").then(typing("#b", "[EMAIL_3]"));
    let recording = record(page_for(NAME), model, "Enter bob@example.com", data()).await;
    assert_no_leak(&json!(recording).to_string(), &["bob@", "carol", "Keller"]);
    assert_eq!(recording.goal, "Enter {{email_2}}");
    assert_eq!(recording.keys, ["name", "email_2"]);

    let mut data = other_data();
    data["email_2"] = "x@example.org".into();
    let mut agent = guarded(page_for("Zoe Quill"), json!({"data": data}));
    let error = agent.replay_without_model(&recording).await.error.unwrap();
    assert_starts(error.message(), "step 3 (TYPE)");
    assert_has(error.message(), "read on a page");
    assert_eq!(agent.browser.value_of("#a"), "x@example.org");
}

#[tokio::test]
async fn only_a_complete_run_is_recorded() {
    let mut agent =
        agent(greeting(), model([json!({"type": "DONE", "success": false})]), json!({}));
    agent.run("Go").await;
    assert_has(agent.guard.recording().err().unwrap().message(), "a run that was complete");
}

#[test]
fn a_newer_or_damaged_recording_is_refused() {
    for (text, cause) in [
        (STORED.replace(r#""version": 1"#, r#""version": 2"#), "has version 2.*update it"),
        (STORED[..200].into(), "damaged"),
        ("[]".into(), "has no version"),
        (STORED.replace("SCROLL", "EXPLODE"), "step 2 is not valid"),
        (STORED.replace("[2, 2]", r#""last""#), "step 3 is not valid"),
        (STORED.replace("null", r#""file:///etc/passwd""#), "not a web address"),
    ] {
        let error = Recording::from_json(&text).err().unwrap();
        assert!(regex::Regex::new(cause).unwrap().is_match(error.message()), "{cause}: {error}");
    }
}

const ANN: &str = "ann@example.com";
const BOB: &str = "bob@example.com";
const EVE: &str = "eve@example.com";
const ZOE: &str = "zoe@example.com";

#[tokio::test]
async fn a_row_that_is_named_by_data_follows_the_data() {
    for (people, bobs_button) in [(vec![BOB], "e1"), (vec![ANN, BOB, EVE], "e2")] {
        let (table, model) = (rows(&people, "Promote"), model([click(bobs_button)]));
        let recording = record(table, model, "Promote bob@example.com", json!({})).await;
        assert_eq!(recording.keys, ["email"]);
        for (people, chosen) in [(vec![ZOE, EVE, BOB], vec![ZOE]), (vec![EVE], vec![])] {
            let mut agent = guarded(rows(&people, "Promote"), json!({"data": {"email": ZOE}}));
            agent.replay_without_model(&recording).await;
            assert_eq!(agent.browser.clicked, chosen);
        }
    }
}

#[tokio::test]
async fn rows_that_differ_only_in_masked_values_are_not_chosen_by_place() {
    let table = rows(&[ANN, BOB, EVE], "Promote");
    let recording = record(table, model([click("e2")]), GOAL, json!({})).await;
    let mut agent = guarded(rows(&[ANN, EVE, BOB], "Promote"), json!({}));
    assert_failed(&agent.replay_without_model(&recording).await, ErrorKind::NotReached);
    assert!(agent.browser.clicked.is_empty());
}

#[tokio::test]
async fn a_password_that_detection_missed_is_neither_recorded_nor_saved() {
    let login = page([field("password", "")]);
    let mut first =
        agent(login.clone(), model([typing("input", "tulipgarden"), done()]), json!({}));
    first.chat("Log in with tulipgarden").await;
    let mut resumed = guarded(login.clone(), json!({"saved": first.save(true)}));
    let recording = first.guard.recording().unwrap();
    assert_no_leak(&json!([recording, resumed.save(false)]).to_string(), &["tulipgarden"]);
    let mut second = guarded(login, json!({"data": {"password": "maple-syrup"}}));
    second.replay_without_model(recording).await;
    assert_eq!(second.browser.value_of("input"), "maple-syrup");
}
