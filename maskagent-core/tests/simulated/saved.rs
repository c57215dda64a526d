//! Saved chats, and the built-in presets.

use maskagent_core::{Preset, Redactor};
use serde_json::{Value, json};

use crate::support::*;

/// As version 1 wrote it. It must keep opening.
const STORED: &str = r#"{"version": 1, "next_ref": 9, "approved": [["free_text", "shop.example"]],
"entered": [[3, "Lee", "Lee"]],
"turns": [[[["Write to ", true], ["[EMAIL_1]", false]], [["Done, [PERSON_1.first~2].", false]]]],
"values": [
{"kind": "CARD", "numbered": true},
{"kind": "EMAIL", "role": null, "spellings": [[null, "bob@example.com"]],
 "sites": ["shop.example"],
 "from_user": false, "for_free_text": false, "sealed": false, "numbered": true, "in_place": false},
{"kind": "PERSON", "spellings": [[null, "Bob Miller"], ["first", "Bob"], ["first", "BOB"]],
 "numbered": true}]}"#;

fn account() -> Page {
    page([
        text("Bob Miller, BOB MILLER, bob@example.com, 4000 0566 5566 5556"),
        field("password", "").value("tiger-lily").same_line(),
        field("text", "cvc").value("731").same_line(),
    ])
}

fn resuming(saved: &str) -> Value {
    json!({"saved": serde_json::from_str::<Value>(saved).unwrap()})
}

fn saved_text(agent: &mut TestAgent, secrets: bool) -> String {
    json!(agent.save(secrets)).to_string()
}

#[tokio::test]
async fn a_saved_chat_goes_on_as_if_it_had_never_stopped() {
    let (data, reply) = (data_and(json!({"pin": "12"})), answer("[PERSON_2~2] [CVC_1]"));
    let replies = [answer("Is it Ann? [PERSON_2~2]"), reply.clone()];
    let mut first = agent(account(), model(replies), json!({"data": data}));
    first.chat("Who is that?").await;
    let saved = json!(first.save(true));
    let mut second =
        agent(first.browser.page.clone(), model([reply]), json!({"data": data, "saved": saved}));
    assert_eq!(json!(second.save(true)), saved);
    for agent in [&mut first, &mut second] {
        assert_eq!(agent.chat("Is tiger-lily it?").await.answer.unwrap(), "BOB MILLER 731");
    }
    assert_eq!(first.llm.request(1)["messages"], second.llm.request(0)["messages"]);
    assert_has(&second.llm.sent[0], "Is it Ann?");
    assert_eq!(first.guard.redactor().vault().counts(), second.guard.redactor().vault().counts());
}

#[tokio::test]
async fn without_secrets_it_has_no_password_card_or_unused_data() {
    let mut first =
        agent(account(), model([answer("[EMAIL_1] [CARD_1]")]), json!({"data": data()}));
    first.chat("Hello").await;
    let saved = saved_text(&mut first, false);
    assert_no_leak(&saved, &["tiger-lily", "5556", "731", PHONE]);
    let mut second = guarded(page([field("text", "card")]), resuming(&saved));
    let restored = second.guard.restore("[EMAIL_1] [EMAIL_2] [CARD_1]");
    assert_eq!(restored, format!("{EMAIL} bob@example.com [CARD_1]"));
    assert_eq!(second.guard.mask("4242 4242 4242 4242"), "[CARD_2]");
    let error = second.act(typing("input", "[CARD_1]")).await.unwrap_err();
    assert_has(error.message(), "was not saved");
}

#[tokio::test]
async fn a_stored_chat_of_version_1_opens() {
    let mut agent = agent(page([text("Hi BOB")]), model([answer("[EMAIL_1]")]), resuming(STORED));
    assert_eq!(agent.chat("Again").await.answer.unwrap(), "bob@example.com");
    let said = agent.llm.messages(0);
    assert_eq!(said[1..3], ["Write to [EMAIL_1]", "Done, [PERSON_1.first~2]."]);
    assert_has(&said[3], "Hi [PERSON_1.first~2]");
}

#[test]
fn a_newer_or_damaged_chat_is_refused() {
    for (old, new, cause) in [
        (r#""version": 1"#, r#""version": 2"#, "version 2"),
        (r#""turns""#, r#""t""#, "damaged"),
        (r#""first""#, r#""x""#, "part"),
    ] {
        let error = try_guard(resuming(&STORED.replace(old, new))).unwrap_err();
        assert_has(error.message(), cause);
        assert_no_leak(error.message(), &["bob"]);
    }
}

#[tokio::test]
async fn a_key_that_names_a_secret_keeps_its_value_off_the_disk() {
    for key in ["email password", "password for email", "email api key", "wifi key", "key"] {
        let options = json!({"data": {key: "tulipgarden"}});
        let mut agent = agent(page([text("It is tulipgarden")]), model([done()]), options);
        agent.chat("Hello").await;
        assert_has(&saved_text(&mut agent, true), "tulipgarden");
        assert_no_leak(&saved_text(&mut agent, false), &["tulipgarden"]);
    }
}

#[tokio::test]
async fn a_very_short_secret_takes_nothing_else_with_it() {
    let options = json!({"data": {"expiry month": "12", "address": "12 Main Street"}});
    let mut agent = agent(greeting(), model([answer("[ADDRESS_1] costs 12")]), options);
    agent.chat("Hello").await;
    let saved = saved_text(&mut agent, false);
    assert_has(&saved, "12 Main Street");
    assert_has(&saved, "costs 12");
}

#[tokio::test]
async fn a_raw_value_that_was_edited_into_the_history_is_not_sent() {
    const MESSAGE: usize = 0;
    const REPLY: usize = 1;
    // No rule would find the username: it is known only because it was declared.
    let data = data_and(json!({"username": "zorblat"}));
    let mut first = agent(greeting(), model([answer("Noted.")]), json!({"data": data}));
    first.chat("Hello").await;
    for (value, placeholder) in
        [("zorblat", "[USERNAME_1]"), (EMAIL, "[EMAIL_1]"), ("carol@example.net", "[EMAIL_2]")]
    {
        for (side, is_outside) in [(MESSAGE, true), (MESSAGE, false), (REPLY, true), (REPLY, false)]
        {
            let mut saved = json!(first.save(true));
            saved["turns"][0][side][0] = json!([format!("write to {value} today"), is_outside]);
            let mut second =
                agent(greeting(), model([done()]), json!({"data": data, "saved": saved}));
            assert_complete(&second.chat("Again").await);
            second.llm.assert_never_saw(&[value]);
            assert_has(&second.llm.sent[0], &format!("write to {placeholder} today"));
        }
    }
}

#[test]
fn the_built_in_presets_hold_nothing_that_would_be_masked() {
    assert_eq!(Preset::built_in().len(), 10);
    for preset in Preset::built_in() {
        assert_eq!(Redactor::default().redact(&preset.instructions), preset.instructions);
    }
}
