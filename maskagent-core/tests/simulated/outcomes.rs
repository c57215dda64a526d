//! What a step reports: in words to the model, and as an outcome to a program.

use maskagent_core::{Decision, ErrorKind, Reason, Step};
use serde_json::{Value, json};

use crate::support::*;

async fn step_of(page: Page, action: Value) -> Step {
    let mut agent = agent(page, model([action, done()]), json!({"data": data()}));
    agent.run("Go").await.steps.remove(0)
}

#[tokio::test]
async fn a_step_reports_what_changed() {
    let go = button("Go").on_click(|page| {
        let next = link("Next", "https://shop.example/next").same_line();
        page.elements.extend([text("Mailed bob@example.org"), next]);
    });
    let model = model([click("button"), click("a"), done()]);
    let steps = agent(page([go]), model, json!({})).run("Go").await.steps;
    assert_eq!(steps.len(), 3);
    assert_eq!(
        steps[0].result,
        r#"clicked e1 "Go"; new text: "Mailed [EMAIL_1]"; controls new: 1"#
    );
    assert_has(&steps[1].result, "the page is now");
}

#[tokio::test]
async fn targets_come_in_the_actions_order_with_masked_captions() {
    let form = page([field("text", "a").label("Topic"), checkbox("b", "Copy to Ann Keller")]);
    let step = step_of(form, fill(json!({"#b": "true", "e1": "Bikes"}))).await;
    let targets =
        json!([{"ref": 2, "caption": "Copy to [PERSON_1]"}, {"ref": 1, "caption": "Topic"}]);
    assert_eq!(json!(step.outcome.targets), targets);
    assert!(step.ok && step.outcome.failure.is_none());
}

#[tokio::test]
async fn each_kind_of_change_is_told_apart() {
    let replace = button("Go").on_click(|page| {
        page.elements =
            vec![text("Sent to ann.keller@example.com"), button("Undo"), button("More")];
    });
    let retitle = button("Go").on_click(|page| page.title = "Hello Ann Keller".into());
    let content = json!({
        "type": "content", "lines": ["Sent to [EMAIL_1]"], "tags": [],
        "added": 2, "removed": 1, "opened": false, "closed": false,
    });
    for (control, change) in [
        (button("Go"), json!({"type": "nothing"})),
        (replace, content),
        (retitle, json!({"type": "new_page", "title": "Hello [PERSON_1]"})),
        (link("Go", ELSEWHERE), json!({"type": "new_page", "title": ""})),
    ] {
        assert_eq!(json!(step_of(page([control]), click("e1")).await.outcome.change), change);
    }
}

#[tokio::test]
async fn an_action_that_only_reads_has_no_change() {
    let step = step_of(greeting(), json!({"type": "FIND", "text": "Hi"})).await;
    assert!(step.ok && step.outcome.change.is_none(), "{step:?}");
}

#[tokio::test]
async fn a_refusal_has_its_reason_and_the_users_decision() {
    for decision in [Decision::Deny, Decision::Unanswered] {
        let model = model([click("e1"), done()]);
        let mut agent = agent(page([button("Pay now")]), model, json!({}));
        agent.user.decisions.push_back(decision);
        let outcome = agent.run("Go").await.steps.remove(0).outcome;
        assert_eq!(json!(outcome.targets), json!([{"ref": 1, "caption": "Pay now"}]));
        assert!(outcome.change.is_none());
        let failure = outcome.failure.unwrap();
        assert_eq!(failure.kind, ErrorKind::Refused);
        assert_eq!((failure.reason, failure.decision), (Some(Reason::Payment), Some(decision)));
        assert_starts(&failure.cause, r#"refused to click "Pay now""#);
    }
}

#[tokio::test]
async fn any_other_failure_has_neither_reason_nor_decision() {
    for (reply, kind) in [
        (click("#missing"), ErrorKind::MissingElement),
        (json!("nonsense"), ErrorKind::InvalidAction),
    ] {
        let failure = step_of(greeting(), reply).await.outcome.failure.unwrap();
        assert_eq!((failure.kind, failure.reason, failure.decision), (kind, None, None));
    }
}
