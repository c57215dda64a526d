//! A stored profile owns its values, and a saved chat only refers to them.

use serde_json::{Value, json};

use crate::support::*;

fn reopened(saved: &Value, profile: Value) -> TestAgent {
    let page = page([text("Hi Ann Keller"), field("email", "email")]);
    let allow = [url::Url::parse(&page.url).unwrap().host_str().unwrap().to_owned()];
    let options = json!({"saved": saved, "data": profile, "stored_profile": true, "allow": allow});
    agent(page, model([done()]), options)
}

async fn chatted() -> TestAgent {
    let mut agent = reopened(&Value::Null, data());
    agent.chat("Write from ann.keller@example.com to bob@example.com").await;
    agent
}

#[tokio::test]
async fn a_chat_on_disk_has_no_detail_and_their_placeholders_still_work() {
    let saved = json!(chatted().await.save(false));
    assert_no_leak(&saved.to_string(), &[NAME, EMAIL, PHONE]);
    let mut agent = reopened(&saved, data());
    assert_eq!(agent.guard.restore("[PHONE_1] [EMAIL_2]"), format!("{PHONE} bob@example.com"));
    assert_has(&agent.guard.describe_data(), "email: [EMAIL_1]");
    agent.act(typing("input", "[EMAIL_1]")).await.unwrap();
    assert_eq!(agent.browser.entered, [EMAIL]);
}

#[tokio::test]
async fn a_detail_that_is_deleted_or_changed_is_still_masked_and_no_longer_typed_or_saved() {
    let saved = json!(chatted().await.save(true));
    let mut agent = reopened(&saved, json!({"email": "zoe@example.com"}));
    assert_has(&refusal(agent.act(typing("input", "[EMAIL_1]")).await), "deleted or changed");
    assert_has(&agent.view().await.unwrap(), "Hi [PERSON_1]");
    assert_no_leak(&json!(agent.save(false)).to_string(), &[NAME, EMAIL, PHONE]);
    assert_eq!(
        agent
            .guard
            .redactor()
            .without_secrets("ANN KELLER, Ann.Keller@example.com, bob@example.com"),
        "[PERSON], [EMAIL], bob@example.com"
    );

    let mut again = reopened(&json!(agent.save(true)), data());
    again.act(typing("input", "[EMAIL_1]")).await.unwrap();
    assert_eq!(again.browser.entered, [EMAIL]);
}

#[tokio::test]
async fn a_detail_in_a_file_that_names_no_keys_is_withdrawn_too() {
    let mut first = reopened(&Value::Null, data());
    let mut saved = json!(first.save(true));
    for value in saved["values"].as_array_mut().unwrap() {
        value.as_object_mut().unwrap().remove("profile").unwrap();
    }
    reopened(&saved, data()).act(typing("input", "[EMAIL_1]")).await.unwrap();
    refusal(reopened(&saved, json!({})).act(typing("input", "[EMAIL_1]")).await);
}
