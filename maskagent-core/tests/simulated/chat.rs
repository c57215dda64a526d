//! The turns of a chat, and the model's questions to the user.

use maskagent_core::Answer;
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn a_long_history_is_compressed_and_the_summary_request_is_masked() {
    let mut model = model([]).then_with(|request| {
        if prompt_of(request).contains("Summarise this") {
            return json!({"summary": "We spoke of [EMAIL_1]."});
        }
        "Noted. ".repeat(30).into()
    });
    model.info.context_tokens = 4096;
    let mut agent = agent(greeting(), model, json!({}));
    agent.chat("I go by zorblat, at bob@example.org").await;
    agent.browser.show(page([field("text", "username").value("zorblat")]));
    agent.llm.sent.clear();
    for turn in 0..40 {
        assert_complete(&agent.chat(&format!("Remark {turn}: {}", "and so on ".repeat(20))).await);
    }
    let mut summaries = agent.llm.prompts();
    summaries.retain(|prompt| prompt.contains("Summarise this"));
    assert_has(&summaries[0], "I go by [USERNAME_1], at [EMAIL_1]");
    assert!(summaries.len() < 12);
    let histories: Vec<String> = (0..agent.llm.sent.len())
        .map(|index| agent.llm.request(index)["messages"].to_string())
        .collect();
    assert_has(histories.last().unwrap(), "We spoke of [EMAIL_1].");
    assert!(histories.iter().all(|history| history.len() < 3 * 4096));
    agent.llm.assert_never_saw(&["zorblat", "bob@example"]);

    agent.compress().await.unwrap();
    agent.chat("More").await;
    assert_eq!(agent.llm.messages(agent.llm.sent.len() - 1).len(), 4);
}

#[tokio::test]
async fn the_users_answer_is_masked() {
    let asking = |question: &str| json!({"question": question});
    let long_question = "I must go on now. ".repeat(20) + "What is your PIN?";
    let several = json!({"question": "Which?", "kind": "several", "choices": ["S", "M", "L"]});
    for (mut question, answer, seen) in [
        (asking("Who is it for?"), json!("Bob at bob@example.org"), "[EMAIL_1]"),
        (asking("What is your password?"), json!("correct horse"), r#""[PASSWORD_1]""#),
        (
            asking("Your email and password?"),
            json!("bob@example.org horse"),
            r#""[EMAIL_1] [PASSWORD_1]""#,
        ),
        (asking(&long_question), json!("48213"), r#""[PIN_1]""#),
        (asking("What does the letter say?"), json!("QX48213"), r#""[VALUE_1]""#),
        (asking("Which colour?"), json!("the blue one"), r#""the blue one""#),
        (json!({"question": "Go on?", "kind": "yes_no"}), json!(false), "the user said no"),
        (json!({"question": "Which?", "choices": ["S", "M"]}), json!("M"), r#""M""#),
        (several, json!(["S", "L"]), r#""S" "L""#),
    ] {
        question["type"] = "ASK_USER".into();
        let mut agent = agent(greeting(), model([question.clone(), done()]), json!({}));
        agent.user.answers.push_back(serde_json::from_value(answer).unwrap());
        assert_complete(&agent.run("Go").await);
        assert_has(&agent.llm.prompts()[1], seen);
        let asked = &agent.user.questions[0];
        assert_eq!(question["question"], asked.text);
        assert_eq!(question.get("choices").unwrap_or(&json!([])), &json!(asked.choices));
        agent.llm.assert_never_saw(&["bob@example", "horse", "48213"]);
    }
}

#[tokio::test]
async fn an_answer_can_be_typed_and_a_choice_confirms_no_guess() {
    let mut agent = guarded(page([field("password", "")]), json!({"data": data()}));
    agent.user.answers = [NAME, "correct horse"].map(|text| Answer::Text(text.into())).into();
    let choice = json!({"type": "ASK_USER", "question": "You?", "choices": [NAME, "Bo Li"]});
    assert_eq!(agent.act(choice).await.unwrap(), r#"the user answered: "Ann Keller""#);
    agent.act(json!({"type": "ASK_USER", "question": "Password?"})).await.unwrap();
    agent.act(typing("input", "[PASSWORD_1]")).await.unwrap();
    assert_eq!(agent.browser.value_of("input"), "correct horse");
}
