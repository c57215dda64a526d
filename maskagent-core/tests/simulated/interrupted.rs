//! Turns that are stopped or refused, and tasks that take several turns.

use maskagent_core::{Decision, ErrorKind, Status};
use serde_json::json;

use crate::support::*;

fn form() -> Page {
    page([field("email", "email").label("Email").id("email"), submit("Send").id("send")])
}

fn asking(replies: ScriptedModel, decisions: &[Decision]) -> TestAgent {
    let mut agent = agent(form(), replies, json!({"data": data(), "stored_profile": true}));
    agent.user.decisions.extend(decisions);
    agent
}

#[tokio::test]
async fn a_form_is_not_sent_without_a_value_that_was_refused() {
    let replies = [typing("#email", "[EMAIL_1]"), click("#send"), done()];
    let mut agent = asking(model(replies), &[Decision::Deny]);
    let result = agent.chat("Fill out this form").await;
    assert_failed(&result, ErrorKind::Refused);
    assert_has(result.error.unwrap().message(), "nothing was entered into");
    assert_eq!(agent.browser.clicked, [""; 0]);
    let [value, sending] = &agent.user.confirmations[..] else { panic!("two questions") };
    assert_eq!(value.places, [("[EMAIL_1]".into(), "\"Email\"".into())]);
    assert_has(&sending.action, "with nothing entered into \"Email\"");
}

#[tokio::test]
async fn a_small_model_sends_no_empty_form_either() {
    let mut agent = asking(first_chooser(), &[Decision::NoOwnData]);
    assert_eq!(agent.chat("Fill out this form and send it").await.status, Status::Error);
    assert_eq!(agent.browser.clicked, [""; 0]);
}

#[tokio::test]
async fn another_value_or_a_yes_lets_the_form_go() {
    let refused = typing("#email", "[EMAIL_1]");
    let other = [refused.clone(), typing("#email", "a@b.example"), click("#send"), done()];
    for (replies, decisions) in [
        (model(other), &[Decision::Deny][..]),
        (model([refused, click("#send"), done()]), &[Decision::Deny, Decision::Once]),
    ] {
        let mut agent = asking(replies, decisions);
        assert_complete(&agent.chat("Fill out this form").await);
        assert_eq!(agent.browser.clicked, ["send"]);
    }
}

#[tokio::test]
async fn a_message_that_was_stopped_is_remembered() {
    let mut agent = agent(greeting(), model([done()]), json!({}));
    agent.user.canceller = Some(agent.canceller());
    assert_eq!(agent.chat("Write to bob@example.com").await.status, Status::Cancelled);
    agent.chat("Go on").await;
    let said = agent.llm.messages(0);
    assert_eq!(said[1..3], ["Write to [EMAIL_1]", "(This turn was interrupted here.)"]);
}

#[tokio::test]
async fn a_task_is_recorded_across_turns_until_the_user_leaves_its_page() {
    let filling = [typing("#email", "[EMAIL_1]"), done(), answer("Yes.")];
    let mut first = agent(form(), model(filling), json!({"data": data()}));
    first.chat("Fill it in").await;
    first.chat("Is that all?").await;
    let options = json!({"data": data(), "saved": first.save(true)});
    for (has_left, goal, steps) in [(false, "Fill it in\nSend it", 2), (true, "Send it", 1)] {
        let sending = model([click("#send"), done()]);
        let mut second = agent(first.browser.page.clone(), sending, options.clone());
        if has_left {
            second.browser.show(form());
        }
        assert_complete(&second.chat("Send it").await);
        let recording = second.guard.recording().unwrap();
        assert_eq!((&*recording.goal, recording.steps.len()), (goal, steps));
    }
}

#[tokio::test]
async fn json_that_is_no_action_is_the_answer() {
    for (reply, expected) in [
        (json!({"title": "Hi", "to": "[EMAIL_1]"}), json!({"title": "Hi", "to": EMAIL})),
        (json!({"type": "Product", "price": 3}), json!({"type": "Product", "price": 3})),
        (json!([{"type": "select"}]), json!([{"type": "select"}])),
        (json!({"type": "DONE", "answer": {"price": 3}}), json!({"price": 3})),
    ] {
        for small in [false, true] {
            let first = [json!({"kind": "question"}), json!({"choice": "answer now"})];
            let replies = first.into_iter().filter(|_| small).chain([reply.clone()]);
            let mut agent = agent(greeting(), model(replies), json!({"data": data()}));
            agent.llm.info.small = small;
            let answer = agent.chat("What is it, as JSON?").await.answer.unwrap();
            assert_eq!(serde_json::from_str::<serde_json::Value>(&answer).unwrap(), expected);
        }
    }
    for attempt in [json!({"type": "SUBMIT", "target": "e1"}), json!({"type": "CLICK"})] {
        let mut agent = agent(greeting(), model([attempt]), json!({}));
        assert_failed(&agent.chat("Go").await, ErrorKind::InvalidAction);
    }
}
