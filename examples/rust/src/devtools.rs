//! Starts Chromium, and implements `Cdp` for one tab over its WebSocket.

use std::collections::HashMap;
use std::error::Error as StdError;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use maskagent_core::{CDP_EVENTS, Cdp, CdpEvent, Error, ErrorKind, Result};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async};

const PATIENCE: Duration = Duration::from_secs(30);

/// Chromium and its profile, which go when this is dropped.
struct Process(Child, PathBuf);

impl Drop for Process {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait(), std::fs::remove_dir_all(&self.1));
    }
}

pub struct Tab {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    /// By target id. The tab's own is under the empty one.
    sessions: HashMap<String, Value>,
    events: Vec<CdpEvent>,
    last_id: u64,
    /// A `confirm` or `prompt` dialog is open.
    blocked: bool,
    _process: Process,
}

impl Tab {
    pub async fn open(url: &str) -> Result<Self, Box<dyn StdError>> {
        let profile = std::env::temp_dir().join(format!("maskagent-{}", std::process::id()));
        let program = std::env::var("MASKAGENT_CHROMIUM").unwrap_or("chromium".into());
        let child = Command::new(&program)
            .args(["--headless", "--remote-debugging-port=0", "--disable-background-networking"])
            .arg(format!("--user-data-dir={}", profile.display()))
            .args(std::env::args().skip(2))
            .stderr(Stdio::null())
            .spawn()
            .map_err(|cause| format!("cannot start {program}: {cause}. Set MASKAGENT_CHROMIUM"))?;
        let process = Process(child, profile.clone());

        let address = async {
            loop {
                let written = std::fs::read_to_string(profile.join("DevToolsActivePort"));
                if let Some((port, path)) = written.unwrap_or_default().split_once('\n') {
                    return format!("ws://127.0.0.1:{port}{path}");
                }
                sleep(Duration::from_millis(50)).await;
            }
        };
        let address = timeout(PATIENCE, address).await.map_err(|_| "Chromium did not start")?;
        let (socket, (sessions, events)) = (connect_async(address).await?.0, Default::default());
        let mut tab =
            Self { socket, sessions, events, last_id: 0, blocked: false, _process: process };

        let created =
            tab.call(&Value::Null, "Target.createTarget", json!({"url": "about:blank"})).await?;
        let session = tab.attach(&created["targetId"]).await?;
        tab.sessions.insert(String::new(), session);
        if let Some(cause) =
            tab.send(None, "Page.navigate", json!({"url": url})).await?.get("errorText")
        {
            return Err(format!("the page did not load: {cause}").into());
        }
        let loaded = "new Promise(go => document.readyState == 'complete' ? go() : addEventListener('load', go))";
        tab.send(None, "Runtime.evaluate", json!({"expression": loaded, "awaitPromise": true}))
            .await?;
        Ok(tab)
    }

    async fn attach(&mut self, target: &Value) -> Result<Value> {
        let params = json!({"targetId": target, "flatten": true});
        Ok(self.call(&Value::Null, "Target.attachToTarget", params).await?["sessionId"].take())
    }

    async fn post(&mut self, session: &Value, method: &str, params: Value) -> Result<u64> {
        self.last_id += 1;
        let mut message = json!({"id": self.last_id, "method": method, "params": params});
        if !session.is_null() {
            message["sessionId"] = session.clone();
        }
        self.socket.send(message.to_string().into()).await.map_err(|_| closed())?;
        Ok(self.last_id)
    }

    async fn call(&mut self, session: &Value, method: &str, params: Value) -> Result<Value> {
        let can_block = !method.starts_with("Target.") && method != "Page.handleJavaScriptDialog";
        let blocked = || Error::new(ErrorKind::Dialog, "a dialog is waiting for an answer");
        if can_block && self.blocked {
            return Err(blocked());
        }
        let id = self.post(session, method, params).await?;
        while !(can_block && self.blocked) {
            let next = timeout(PATIENCE, self.socket.next()).await;
            let next =
                next.map_err(|_| Error::new(ErrorKind::Timeout, "the page did not answer"))?;
            let bytes = next.and_then(Result::ok).ok_or_else(closed)?.into_data();
            let mut message: Value = serde_json::from_slice(&bytes).unwrap_or_default();
            match (message["id"] == id, message["error"]["message"].as_str()) {
                (true, Some(cause)) => return Err(Error::new(ErrorKind::Browser, cause)),
                (true, None) => return Ok(message["result"].take()),
                (false, _) => self.hear(message).await?,
            }
        }
        Err(blocked())
    }

    async fn hear(&mut self, message: Value) -> Result<()> {
        let Some(&method) = CDP_EVENTS.iter().find(|&&method| message["method"] == method) else {
            return Ok(());
        };
        if method.starts_with("Page.javascriptDialog") {
            self.blocked = matches!(message["params"]["type"].as_str(), Some("confirm" | "prompt"));
            if method.ends_with("Opening") && !self.blocked {
                let accept = json!({"accept": true});
                self.post(&message["sessionId"], "Page.handleJavaScriptDialog", accept).await?;
            }
        }
        self.events.push(CdpEvent { method: method.into(), params: message["params"].clone() });
        Ok(())
    }
}

fn closed() -> Error {
    Error::new(ErrorKind::PageClosed, "the browser was closed")
}

impl Cdp for Tab {
    async fn send(&mut self, target: Option<&str>, method: &str, params: Value) -> Result<Value> {
        let target = target.unwrap_or_default();
        if !self.sessions.contains_key(target) {
            let session = self.attach(&target.into()).await?;
            self.sessions.insert(target.into(), session);
        }
        self.call(&self.sessions[target].clone(), method, params).await
    }

    async fn events(&mut self) -> Result<Vec<CdpEvent>> {
        Ok(std::mem::take(&mut self.events))
    }
}
