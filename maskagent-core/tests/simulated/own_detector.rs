//! A detector of the user's own.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use maskagent_core::{CustomDetector, ErrorKind, Finding, Guard, GuardOptions, Kind, Redactor};
use serde_json::json;

use crate::support::*;

/// Finds "zolpidem", and fails on a text that has "poison".
fn drugs() -> CustomDetector {
    CustomDetector::new(|text| {
        let kind = Kind::new(if text.contains("poison") { "not a kind" } else { "DRUG" })?;
        let places = text.match_indices("zolpidem").map(|(at, word)| at..at + word.len());
        Ok(places.map(|range| Finding::new(kind.clone(), range)).collect())
    })
}

fn agent_with_detector(page: Page, model: ScriptedModel) -> TestAgent {
    let mut options = GuardOptions::default();
    options.detector = Some(drugs());
    let mut agent = agent(page, model, json!({}));
    agent.guard = Guard::new(options).unwrap();
    agent
}

#[tokio::test]
async fn its_findings_are_masked_in_the_goal_and_on_the_page() {
    let page = page([text("Prescribed: zolpidem")]).titled("About zolpidem");
    let mut agent = agent_with_detector(page, model([answer("It is [DRUG_1]")]));
    let result = agent.run("Is zolpidem listed?").await;
    assert_eq!(result.answer.as_deref(), Some("It is zolpidem"));
    agent.llm.assert_never_saw(&["zolpidem"]);
}

#[tokio::test]
async fn nothing_is_sent_if_it_fails_on_the_goal_or_on_the_page() {
    for (goal, shown) in [("Find the poison", "Hello"), ("Read it", "Some poison")] {
        let mut agent = agent_with_detector(page([text(shown)]), model([done()]));
        assert_failed(&agent.run(goal).await, ErrorKind::Detector);
        assert!(agent.llm.prompts().is_empty());
    }
}

#[tokio::test]
async fn a_guard_works_again_after_a_failure() {
    let mut agent = agent_with_detector(page([text("Some poison")]), model([]));
    assert_eq!(agent.view().await.unwrap_err().kind(), ErrorKind::Detector);
    agent.browser.show(page([text("Take zolpidem")]));
    assert_has(&agent.view().await.unwrap(), "Take [DRUG_1]");
}

#[test]
fn a_text_that_it_could_not_check_is_masked_whole() {
    let mut redactor = Redactor::default().with_detector(drugs());
    assert_eq!(redactor.mask("zolpidem is no poison"), "[VALUE_1]");
    assert_eq!(redactor.check_detector().unwrap_err().kind(), ErrorKind::Detector);
    assert_eq!(redactor.mask("Take zolpidem"), "Take [DRUG_1]");
    assert!(redactor.check_detector().is_ok());
}

#[test]
fn it_is_asked_once_about_a_text_that_comes_again() {
    let calls = Arc::new(AtomicUsize::new(0));
    let counted = Arc::clone(&calls);
    let mut redactor = Redactor::default().with_detector(CustomDetector::new(move |_| {
        counted.fetch_add(1, Ordering::Relaxed);
        Ok(Vec::new())
    }));
    for text in ["One line", "Another line", "One line"] {
        redactor.mask(text);
    }
    assert_eq!(calls.load(Ordering::Relaxed), 2);
}
