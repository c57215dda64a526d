//! The audit log, and the report that is made of it.

use maskagent_core::report;
use serde_json::json;

use crate::support::*;

const HOSTILE: &str = r#"</pre><img src=x onerror="self.ran = 1"><script>self.ran = 1</script>"#;

#[tokio::test]
async fn a_cancelled_run_has_an_end() {
    let mut agent = agent(greeting(), model([done()]), json!({}));
    agent.options.audit = true;
    agent.user.canceller = Some(agent.canceller());
    agent.run("Go").await;
    assert_eq!(agent.user.log.last().unwrap()["status"], "cancelled");
}

#[test]
fn a_newer_or_damaged_log_is_refused() {
    for (log, cause) in [
        (r#"{"type": "start", "version": 2}"#, "has version 2"),
        ("{\"type\": \"start\", \"version\": 1}\n{oops\n{\"type\": \"end\"}", "damaged in line 2"),
        ("", "no start"),
    ] {
        assert_has(report(log).unwrap_err().message(), cause);
    }
}

#[test]
fn a_doctored_log_cannot_add_markup() {
    let mut entry = json!({
        "request": {"messages": [{"role": HOSTILE, "content": HOSTILE, "images": [HOSTILE]}]},
        "masked": {HOSTILE: HOSTILE}, "model": {"name": HOSTILE}, "step": {"result": HOSTILE},
    });
    for key in "goal text action reason act site placeholder status error".split(' ') {
        entry[key] = HOSTILE.into();
    }
    let mut lines = vec![json!({"type": "start", "version": 1}).to_string()];
    for kind in "goal request reply action decision release step end".split(' ') {
        entry["type"] = kind.into();
        lines.push(entry.to_string());
    }
    let html = report(&lines.join("\n")).unwrap();
    assert!(!html.contains("<script") && !html.contains("onerror=\""));
    assert!(html.matches("&lt;script").count() > 12);
}
