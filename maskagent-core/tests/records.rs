//! Saved chats, the audit log and replay through the Rust API, in a chat that has no page.

use maskagent_core::host::from_json;
use maskagent_core::*;
use serde_json::{Value, json};

struct NoBrowser;

impl Browser for NoBrowser {
    async fn call(&mut self, _: BrowserCall<'_>) -> Result<Value> {
        Err(Error::new(ErrorKind::PageClosed, "there is no page"))
    }
}

struct Scripted(Vec<&'static str>);

impl Llm for Scripted {
    async fn complete(&mut self, _: &ModelRequest) -> Result<ModelReply> {
        Ok(self.0.remove(0).into())
    }
}

#[derive(Default)]
struct Host {
    log: String,
    calls: Vec<Value>,
}

impl User for Host {
    async fn audit(&mut self, entry: &AuditEntry) -> Result<()> {
        self.log += &entry.line(0);
        Ok(())
    }

    async fn call_tool(&mut self, _: &str, arguments: &Value) -> Result<Value> {
        self.calls.push(arguments.clone());
        Ok("sent".into())
    }
}

fn agent(options: Value, replies: &[&'static str]) -> Agent<NoBrowser, Scripted, Host> {
    let mut options: GuardOptions = from_json(&options.to_string()).unwrap();
    options.tools = from_json(r#"[{"name": "invite"}]"#).unwrap();
    options.approve = vec!["tool".into()];
    let agent = Agent::new(NoBrowser, Scripted(replies.to_vec()), Guard::new(options).unwrap());
    let mut agent = agent.with_user(Host::default());
    (agent.options.page, agent.options.audit) = (false, true);
    agent
}

#[tokio::test]
async fn a_chat_is_audited_saved_and_replayed() {
    let invite = r#"{"type": "TOOL", "name": "invite", "arguments": {"to": "[EMAIL_1]"}}"#;
    let mut first = agent(json!({"data": {"email": "ann@example.com"}}), &[invite, "Invited."]);
    assert_eq!(first.chat("Invite me").await.status, Status::Complete);
    let html = report(&first.user.log).unwrap();
    assert!(html.contains("approved beforehand") && !html.contains("ann@"));

    let saved = first.save(true);
    assert!(!format!("{saved:?}").contains("ann@"));
    let answer = agent(json!({"saved": saved}), &["It was [EMAIL_1]."]).chat("Who?").await.answer;
    assert_eq!(answer.as_deref(), Some("It was ann@example.com."));

    let recording = json!(first.guard.recording().unwrap()).to_string();
    let recording = Recording::from_json(&recording).unwrap();
    let mut second = agent(json!({"data": {"email": "zoe@example.org"}}), &[]);
    assert_eq!(second.replay(&recording).await.status, Status::Complete);
    assert_eq!(second.user.calls, [json!({"to": "zoe@example.org"})]);

    let mut guard = Guard::new(GuardOptions::default()).unwrap();
    let result = guard.replay(&mut NoBrowser, &mut Unattended, &recording).await;
    assert!(result.error.unwrap().message().ends_with("keys: email"));
}

#[test]
fn the_built_in_presets_are_valid_and_name_real_actions() {
    let schema = Action::schema().to_string().to_lowercase();
    for preset in Preset::built_in() {
        Preset::from_json(&json!(preset).to_string()).unwrap();
        let is_known =
            |name: &String| name == "read_preview" || schema.contains(&format!("\"{name}\""));
        assert!(preset.tools.iter().all(is_known), "{}", preset.name);
    }
}
