//! How far an answer of the user's reaches.

use maskagent_core::{Decision, Reason};
use serde_json::{Value, json};

use crate::support::*;

const THIRD: &str = "https://third.example/";

/// The user's data belongs to no site, so each release of it is asked about.
fn profile() -> Value {
    json!({"data": data(), "stored_profile": true})
}

/// Shows the fields at `url`, and types. Returns whether that was done, and why the user was asked.
async fn enter(agent: &mut TestAgent, url: &str, target: &str, value: &str) -> (bool, Vec<Reason>) {
    agent.browser.show(fields().at(url));
    agent.view().await.unwrap();
    agent.user.confirmations.clear();
    let is_done = agent.act(typing(target, value)).await.is_ok();
    assert_eq!(agent.browser.value_of(target).is_empty(), !is_done);
    (is_done, agent.user.confirmations.iter().map(|question| question.reason).collect())
}

async fn after_always() -> TestAgent {
    let mut agent = guarded(fields(), profile());
    agent.user.decisions.push_back(Decision::Always);
    assert_eq!(
        enter(&mut agent, SHOP, "#email", "[EMAIL_1]").await,
        (true, vec![Reason::OtherSite])
    );
    agent
}

async fn assert_only_that_release_is_remembered(agent: &mut TestAgent) {
    assert_eq!(enter(agent, SHOP, "#email", "[EMAIL_1]").await, (true, vec![]));
    for (url, target, value, reason) in [
        (SHOP, "#email", "[PHONE_1]", Reason::OtherSite),
        (SHOP, "#email", "[EMAIL_1] [PHONE_1]", Reason::OtherSite),
        (ELSEWHERE, "#email", "[EMAIL_1]", Reason::OtherSite),
        (SHOP, "#note", "[EMAIL_1]", Reason::FreeText),
    ] {
        let outcome = enter(agent, url, target, value).await;
        assert_eq!(outcome, (false, vec![reason]), "{value} into {target} on {url}");
    }
}

#[tokio::test]
async fn always_holds_for_these_values_this_site_and_this_reason_only() {
    assert_only_that_release_is_remembered(&mut after_always().await).await;
}

#[tokio::test]
async fn always_survives_saving_and_grows_no_wider() {
    let mut options = profile();
    options["saved"] = json!(after_always().await.save(true));
    // In another order, so that an approval that went by the place in the data would show.
    options["data"] = json!({"phone": PHONE, "name": NAME, "email": EMAIL});
    assert_only_that_release_is_remembered(&mut guarded(fields(), options)).await;
}

#[tokio::test]
async fn a_yes_to_all_own_data_covers_the_users_values_on_that_site_and_nothing_else() {
    let mut agent = guarded(page([text("bob@example.org")]).at(THIRD), profile());
    assert_has(&agent.view().await.unwrap(), "[EMAIL_2]");
    agent.user.decisions.push_back(Decision::AllOwnData);
    for (url, target, value, expected) in [
        (SHOP, "#email", "[EMAIL_1]", (true, vec![Reason::OtherSite])),
        (SHOP, "#email", "[PHONE_1]", (true, vec![])),
        (SHOP, "#email", "[EMAIL_2]", (false, vec![Reason::OtherSite])),
        (SHOP, "#note", "[EMAIL_1]", (false, vec![Reason::FreeText])),
        (ELSEWHERE, "#email", "[EMAIL_1]", (false, vec![Reason::OtherSite])),
    ] {
        let outcome = enter(&mut agent, url, target, value).await;
        assert_eq!(outcome, expected, "{value} into {target} on {url}");
    }
}

#[tokio::test]
async fn a_no_to_all_own_data_ends_the_questions_about_the_users_values_on_that_site() {
    let mut agent = guarded(page([text("bob@example.org")]).at(THIRD), profile());
    assert_has(&agent.view().await.unwrap(), "[EMAIL_2]");
    agent.user.decisions = [Decision::NoOwnData, Decision::Once, Decision::Once].into();
    for (url, value, expected) in [
        (SHOP, "[EMAIL_1]", (false, vec![Reason::OtherSite])),
        (SHOP, "[EMAIL_1]", (false, vec![])),
        (SHOP, "[PHONE_1]", (false, vec![])),
        (SHOP, "[EMAIL_2]", (true, vec![Reason::OtherSite])),
        (ELSEWHERE, "[EMAIL_1]", (true, vec![Reason::OtherSite])),
    ] {
        assert_eq!(enter(&mut agent, url, "#email", value).await, expected, "{value} on {url}");
    }
}

#[tokio::test]
async fn one_question_covers_all_values_of_a_fill() {
    let form = page([field("text", "name").label("Name"), field("email", "email").label("Email")]);
    let action = fill(json!({"#name": "[PERSON_1]", "#email": "[EMAIL_1]"}));
    for (decision, entered) in [(Decision::Once, vec![NAME, EMAIL]), (Decision::Deny, vec![])] {
        let mut agent = guarded(form.clone(), profile());
        agent.user.decisions.push_back(decision);
        assert_eq!(agent.act(action.clone()).await.is_ok(), decision == Decision::Once);
        assert_eq!(agent.browser.entered, entered);
        let [question] = &agent.user.confirmations[..] else {
            panic!("not one question: {:?}", agent.user.confirmations)
        };
        assert_eq!(question.action, r#"put [PERSON_1] into "Name", [EMAIL_1] into "Email""#);
        assert!(question.own_data && question.can_remember && question.site == "shop.example");
    }
}
