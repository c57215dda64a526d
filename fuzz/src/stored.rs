//! Recordings, audit logs, saved chats and vaults, as a damaged or edited file has them.

use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use maskagent_core::host::{RowPlan, from_json};
use maskagent_core::{
    Agent, Guard, GuardOptions, Llm, ModelReply, ModelRequest, Recording, Redactor, Result,
    Unattended, VaultKey, report,
};
use serde_json::json;

use crate::{NoBrowser, finish};

struct Answering;

impl Llm for Answering {
    async fn complete(&mut self, _: &ModelRequest) -> Result<ModelReply> {
        Ok("It is [PERSON_1.first], [EMAIL_1~2].".into())
    }
}

pub fn stored(text: &str) {
    recording(text);
    if let Ok(html) = report(text) {
        assert!(!html.contains("<marquee"), "the log's text has become markup");
    }
    saved_chat(text);
    vault(text);
}

fn recording(text: &str) {
    let Ok(recording) = Recording::from_json(text) else { return };
    let written = json!(recording).to_string();
    let again = Recording::from_json(&written).expect("what was written opens");
    assert_eq!(json!(again).to_string(), written);
    _ = RowPlan::new(&recording, "name,email\nAnn,ann@example.com\n", &[]);
    let mut guard = Guard::new(GuardOptions::default()).expect("the options are valid");
    finish(guard.replay(&mut NoBrowser, &mut Unattended, &recording));
}

fn open_chat(saved: &str) -> Result<Agent<NoBrowser, Answering>> {
    let options: GuardOptions = from_json(&format!("{{\"saved\": {saved}}}"))?;
    let mut agent = Agent::new(NoBrowser, Answering, Guard::new(options)?);
    agent.options.page = false;
    Ok(agent)
}

fn saved_chat(text: &str) {
    let Ok(mut agent) = open_chat(text) else { return };
    finish(agent.chat("Who is it, Ann Keller or Bob Miller?"));
    let saved = json!(agent.save(true)).to_string();
    open_chat(&saved).expect("what was saved opens");
}

/// The text is encrypted first, or it would never get past the cipher.
fn vault(content: &str) {
    const HEADER: &[u8] = b"MaskAgent vault\n\x01";
    let (key, nonce) = (VaultKey::parse(&"07".repeat(32)).expect("it is a key"), [0; 24]);
    let payload = Payload { msg: content.as_bytes(), aad: HEADER };
    let encrypted = XChaCha20Poly1305::new(&[7; 32].into()).encrypt(&nonce.into(), payload);
    let file = [HEADER, &nonce, &encrypted.expect("it is short")].concat();
    let mut redactor = match Redactor::load(&file, &key) {
        Ok(redactor) => redactor,
        Err(error) => return assert!(!error.message().contains("the key is wrong"), "{error}"),
    };
    redactor.restore("[PERSON_1.first] [PERSON_2~2] [EMAIL_1] [DOB_1.year]");
    redactor.mask("Ann Keller, Bob Miller and Eve Stone: ann@example.com, eve@example.com");
    Redactor::load(&redactor.save(&key), &key).expect("what was saved opens");
}
