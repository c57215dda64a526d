//! An audit log as one HTML file. The log may be anyone's, so all of it is escaped.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::error::{Result, error};

const HEAD: &str = include_str!("head.html");
const CAVEAT: &str = "<p class=note>This file holds what the model was sent and what it replied. \
Masked values are not in it, only their placeholders. <b>Whatever detection missed is in it</b>, \
just as the model saw it, so read it before you share it.</p>";

fn escaped(value: &Value) -> String {
    let text = value.as_str().map_or_else(|| value.to_string(), String::from);
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Escaped, with the placeholders marked.
fn marked(value: &Value) -> String {
    let text = escaped(value);
    let mut pieces = text.split('[');
    let mut html = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_name = |name: &str| {
            name.starts_with(|c: char| c.is_ascii_uppercase())
                && name.contains('_')
                && name.bytes().all(|b| b.is_ascii_alphanumeric() || b"_.~".contains(&b))
        };
        match piece.split_once(']') {
            Some((name, rest)) if is_name(name) => html.extend(["<mark>[", name, "]</mark>", rest]),
            _ => html.extend(["[", piece]),
        }
    }
    html
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn seconds(from: &Value, to: &Value) -> String {
    let time = |entry: &Value| entry["time"].as_u64().unwrap_or(0);
    let hundredths = time(to).saturating_sub(time(from)) / 10;
    format!("{}.{:02} s", hundredths / 100, hundredths % 100)
}

fn tokens(entries: &[Value]) -> String {
    let sum =
        |key| entries.iter().filter_map(|entry| entry[key].as_u64()).fold(0, u64::saturating_add);
    format!("{} + {} tokens", sum("prompt_tokens"), sum("reply_tokens"))
}

fn request(request: &Value) -> String {
    let mut html = String::new();
    let mut messages = items(&request["messages"]).peekable();
    while let Some(message) = messages.next() {
        let open = if messages.peek().is_none() { " open" } else { "" };
        let (role, text) = (escaped(&message["role"]), marked(&message["content"]));
        html +=
            &format!("<details{open}><summary>Sent: {role}</summary><pre>{text}</pre></details>");
        for png in items(&message["images"]).map(escaped) {
            html +=
                &format!("<img alt=\"The masked screenshot\" src=\"data:image/png;base64,{png}\">");
        }
    }
    for key in ["schema", "tools"].into_iter().filter(|key| !request[key].is_null()) {
        let json = marked(&request[key]);
        html += &format!("<details><summary>Sent: {key}</summary><pre>{json}</pre></details>");
    }
    html
}

fn decision(entry: &Value) -> String {
    let outcome = match entry["decision"].as_str() {
        None => "approved beforehand",
        Some("once") => "allowed once",
        Some("always") => "allowed from now on",
        Some("all_own_data") => "allowed for all of the user's data",
        Some("deny" | "no_own_data") => "refused by the user",
        Some(_) => "refused, with nobody to ask",
    };
    let [reason, act, site] = ["reason", "act", "site"].map(|key| marked(&entry[key]));
    format!("<p><b>Policy</b> ({reason}): {act} on {site} was <b>{outcome}</b>.</p>")
}

/// The entries of one step. `before` is the last entry of the one before.
fn step(number: usize, before: &Value, entries: &[Value]) -> String {
    let last = entries.last().unwrap_or(before);
    let (time, tokens) = (seconds(before, last), tokens(entries));
    let mut html = format!("<section><h3>Step {number} <small>{time}, {tokens}</small></h3>");
    let has = |kind: &str| entries.iter().any(|entry| entry["type"] == kind);
    html += if has("request") { "" } else { "<p>The model was not asked.</p>" };
    for entry in entries {
        let field = |key: &str| marked(&entry[key]);
        html += &match entry["type"].as_str().unwrap_or_default() {
            "request" => request(&entry["request"]),
            "reply" => format!("<p><b>Reply</b></p><pre>{}</pre>", field("text")),
            "action" => format!("<p><b>Action</b> <code>{}</code></p>", field("action")),
            "decision" => decision(entry),
            "release" => {
                format!("<p><b>Policy</b>: allowed to {} on {}.</p>", field("act"), field("site"))
            }
            "step" => {
                let is_quiet = has("action") && !has("decision") && !has("release");
                let (ok, result) = (entry["step"]["ok"] == true, marked(&entry["step"]["result"]));
                let policy =
                    if is_quiet && ok { "<p><b>Policy</b>: no objection.</p>" } else { "" };
                let (class, word) = if ok { ("ok", "Result") } else { ("bad", "Failed") };
                format!("{policy}<p><b class={class}>{word}</b></p><pre>{result}</pre>")
            }
            _ => continue,
        };
    }
    html += if has("step") { "" } else { "<p class=bad>This step did not end.</p>" };
    html + "</section>"
}

fn table(title: &str, headings: &str, rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: String = rows.map(|row| format!("<tr><td>{}", row.join("<td>"))).collect();
    if rows.is_empty() {
        return format!("<h3>{title}</h3><p>Nothing.</p>");
    }
    format!("<h3>{title}</h3><table><tr>{headings}{rows}</table>")
}

fn run(entries: &[Value]) -> String {
    let find =
        |kind: &str| entries.iter().rfind(|entry| entry["type"] == kind).unwrap_or(&Value::Null);
    let (goal, end, last) = (find("goal"), find("end"), &entries[entries.len() - 1]);
    let model = match &goal["model"] {
        Value::Null => "none".into(),
        model if model["remote"] == true => escaped(&model["name"]) + " (remote)",
        model => escaped(&model["name"]) + " (local)",
    };
    let status = match (&end["status"], &end["error"]) {
        (Value::Null, _) => "interrupted: the log has no end".into(),
        (status, Value::Null) => escaped(status),
        (status, error) => format!("{}: {}", escaped(status), marked(error)),
    };
    let calls = entries.iter().filter(|entry| entry["type"] == "request").count();
    let mut html = format!(
        "<h2>{}</h2><dl><dt>Outcome<dd>{status}<dt>Model<dd>{model}<dt>Requests<dd>{calls}, with {}<dt>Time<dd>{}</dl>",
        if goal.is_null() { "A run that did not begin".into() } else { marked(&goal["goal"]) },
        tokens(entries),
        seconds(&entries[0], last),
    );
    let is_framing =
        |entry: &Value| matches!(entry["type"].as_str(), Some("start" | "goal" | "end"));
    let first = entries.iter().position(|entry| !is_framing(entry)).unwrap_or(entries.len());
    let inner =
        entries.get(first..entries.len() - usize::from(is_framing(last))).unwrap_or_default();
    let steps = || (1..).zip(inner.split_inclusive(|entry| entry["type"] == "step"));
    if let Some(masked) = end["masked"].as_object() {
        let rows = masked.iter().map(|(kind, n)| vec![escaped(&kind.as_str().into()), escaped(n)]);
        html += &table("Kept from the model", "<th>Kind<th>Values", rows);
    }
    let mut releases = BTreeMap::new();
    for (number, step_entries) in steps() {
        let failed = if step_entries[step_entries.len() - 1]["step"]["ok"] == true {
            ""
        } else {
            " (failed)"
        };
        for entry in step_entries.iter().filter(|entry| entry["type"] == "release") {
            let mut row = Vec::from(["placeholder", "site", "act"].map(|key| marked(&entry[key])));
            row.push(format!("{number}{failed}"));
            releases.insert((row[0].clone(), releases.len()), row);
        }
    }
    html += &table("Released", "<th>Value<th>To<th>How<th>Step", releases.into_values());
    let mut before = &entries[first - 1];
    for (number, step_entries) in steps() {
        html += &step(number, before, step_entries);
        before = &step_entries[step_entries.len() - 1];
    }
    html
}

/// A self-contained HTML report from the JSON Lines of one or more runs. The last line may be cut off.
pub fn report(log: &str) -> Result<String> {
    let lines: Vec<&str> = log.trim_start_matches('\u{FEFF}').trim_end().lines().collect();
    let mut entries = Vec::new();
    for (number, line) in (1..).zip(&lines).filter(|(_, line)| !line.trim().is_empty()) {
        match serde_json::from_str::<Value>(line) {
            Ok(entry) if entry["type"] == "start" => {
                crate::json::check_version(&entry, "audit log", super::audit::VERSION.into())?;
                entries.push(entry);
            }
            _ if entries.is_empty() => break,
            Ok(entry) if entry["type"].is_string() => entries.push(entry),
            _ if number == lines.len() => {}
            _ => return Err(error!(InvalidOption, "the audit log is damaged in line {}", number)),
        }
    }
    if entries.is_empty() {
        return Err(error!(InvalidOption, "that is not an audit log: it has no start"));
    }
    let runs: String = entries.chunk_by(|_, next| next["type"] != "start").map(run).collect();
    Ok([HEAD, CAVEAT, &runs, "</main>\n"].concat())
}
