//! How a run goes on, and how it ends.

use maskagent_core::{ErrorKind, Status};
use serde_json::{Value, json};

use crate::support::*;

fn checkout() -> Page {
    page([
        field("text", "first").label("First name"),
        field("text", "last").label("Last name"),
        field("email", "email").label("Email"),
        Element { max_length: Some(10), ..field("tel", "phone").label("Phone") },
        field("text", "street").label("Address"),
        field("text", "city").label("City"),
        select("state", &[("", "Choose"), ("14", "Idaho"), ("15", "Illinois")]).label("State"),
        field("text", "zip").label("ZIP"),
        field("text", "card").label("Card number"),
        text("Expiry"),
        select("month", &[("", "Month"), ("1", "February"), ("2", "March")]).group("Expiry"),
        select("year", &[("", "Year"), ("28", "28"), ("29", "29")]).group("Expiry"),
        field("text", "cvc").label("CVC"),
        submit("Continue"),
    ])
    .titled("Checkout")
}

fn shopper() -> Value {
    let data = data_and(json!({
        "address": "742 Evergreen Terrace, Springfield, IL 62704",
        "card": "4000 0566 5566 5556", "expiry": "03/2029", "cvc": "739",
    }));
    json!({"data": data, "approve": ["payment"]})
}

fn order() -> Value {
    json!({
        "first": "Ann", "last": "Keller", "email": EMAIL, "phone": "2025550143",
        "street": "742 Evergreen Terrace", "city": "Springfield", "state": "15", "zip": "62704",
        "card": "4000 0566 5566 5556", "month": "2", "year": "29", "cvc": "739",
    })
}

#[tokio::test]
async fn a_checkout_is_filled_from_whole_values() {
    let values = json!({
        "#first": "[PERSON_1.first]", "#last": "[PERSON_1.last]", "#email": "[EMAIL_1]",
        "#phone": "[PHONE_1]", "#street": "[ADDRESS_1.street]", "#city": "[ADDRESS_1.city]",
        "#state": "[ADDRESS_1.state]", "#zip": "[ADDRESS_1.postcode]", "#card": "[CARD_1]",
        "#month": "[EXPIRY_1.month]", "#year": "[EXPIRY_1.year]", "#cvc": "[CVC_1]",
    });
    let model = model([fill(values.clone())]).then_click("Continue").then(done());
    let mut agent = agent(checkout(), model, shopper());
    assert_complete(&agent.run("Check out").await);
    assert_eq!(agent.browser.submitted, order());
    for value in values.as_object().unwrap().values() {
        assert_has(&agent.llm.prompts()[0], value.as_str().unwrap());
    }
    agent.llm.assert_never_saw(&["Keller", "example.com", "555 0143"]);
    agent.llm.assert_never_saw(&["Evergreen", "Springfield", "62704", "5556", "2029"]);
}

#[tokio::test]
async fn a_small_models_schema_alone_leads_through_a_form() {
    let mut agent = agent(checkout(), first_chooser(), shopper());
    assert_complete(&agent.run("Check out").await);
    assert_eq!(agent.browser.submitted, order());
}

#[tokio::test]
async fn mistakes_go_back_to_the_model() {
    let model = model([
        json!("Let me think about that."),
        click("#missing"),
        typing("input", "[EMAIL_9]"),
        json!(format!("Here:\n```json\n{}\n```", typing("input", "[EMAIL_1]"))),
        done(),
    ]);
    let mut agent = agent(page([field("email", "")]), model, json!({"data": data()}));
    let result = agent.run("Fill it in").await;
    let went_well: Vec<bool> = result.steps.iter().map(|step| step.ok).collect();
    assert_eq!(went_well, [false, false, false, true, true]);
    for cause in ["no action found", "nothing visible matches", "[EMAIL_9] was never issued"] {
        assert_has(&agent.llm.prompts()[3], cause);
    }
    assert_eq!(agent.browser.value_of("input"), EMAIL);
}

#[tokio::test]
async fn retries_are_bounded() {
    let mut agent = agent(greeting(), model([json!("nonsense")]), json!({}));
    agent.options.max_steps = 50;
    assert_failed(&agent.run("Go").await, ErrorKind::InvalidAction);
    assert_eq!(agent.llm.sent.len(), 4);
}

#[tokio::test]
async fn the_step_limit_is_thirty() {
    let notes = (0..40).map(|number| json!({"type": "KEEP_NOTES", "text": number}));
    let result = agent(greeting(), model(notes), json!({})).run("Go").await;
    assert_eq!((result.status, result.steps.len()), (Status::MaxSteps, 30));
}

#[tokio::test]
async fn a_bad_schema_is_refused() {
    for schema in [json!({"items": {"$ref": "#"}}), json!({"$ref": "other.json"}), json!([1])] {
        let mut agent = agent(greeting(), model([done()]), json!({}));
        agent.options.schema = Some(schema);
        assert_failed(&agent.run("List").await, ErrorKind::InvalidOption);
        assert!(agent.llm.sent.is_empty());
    }
}

#[tokio::test]
async fn a_model_that_gives_up_says_so() {
    let model = model([json!({"type": "DONE", "success": false, "answer": "There is no form"})]);
    let result = agent(greeting(), model, json!({})).run("Send the form").await;
    assert_failed(&result, ErrorKind::NotReached);
    assert_eq!(result.answer.unwrap(), "There is no form");
}

#[tokio::test]
async fn done_is_checked_before_it_is_believed() {
    let model = model([typing("input", "hello"), click("#none"), done(), click("button"), done()]);
    let mut agent = agent(page([field("text", "q"), submit("Go")]), model, json!({}));
    let result = agent.run("Send hello").await;
    assert_has(&agent.llm.prompts()[3], "your last action failed");
    assert_complete(&result);
    assert_eq!((result.steps.len(), agent.browser.submitted), (4, json!({"q": "hello"})));
}

#[tokio::test]
async fn an_action_is_on_record_even_if_the_run_ends_with_it() {
    let page = page([button("Go").on_click(|page| page.url = ELSEWHERE.into())]);
    let result = agent(page, model([click("e1")]), json!({"confine": [SHOP]})).run("Go").await;
    assert_failed(&result, ErrorKind::Refused);
    assert!(result.steps.len() == 1 && result.steps[0].ok);
}

#[tokio::test]
async fn going_round_in_circles_ends_the_run() {
    let flip = button("Flip").on_click(|page| page.elements[2].hidden ^= true);
    let page = page([flip, link("Other", "https://shop.example/#"), text("On")]);
    let mut agent = agent(page, model([]).then_click("Flip"), json!({}));
    agent.options.max_steps = 50;
    let result = agent.run("Go").await;
    assert_failed(&result, ErrorKind::NotReached);
    assert_eq!(result.steps.len(), 9);
    assert_has(&result.steps[2].result, "try something else");
    let schema = &agent.llm.request(2)["schema"];
    assert_eq!(schema["anyOf"][0]["properties"]["target"], json!({"enum": ["e2"]}));
}
