//! Runs the page script in a sandbox, which is the protocol's isolated world.

use serde_json::{Value, json};

use super::{Bidi, Firefox, text_at};
use crate::browser::PAGE_SCRIPT;
use crate::browser::shared::with_time_limit;
use crate::error::{Error, ErrorKind, Result, error};

/// What a call gives in a document that does not have the script yet.
const MISSING: &str = "the page script is missing";
const MAX_CLOSED_ROOTS: usize = 1000;

fn thrown_by(result: &Value, what: &str) -> Option<Error> {
    let cause = result["exceptionDetails"]["text"].as_str()?;
    Some(Error::new(ErrorKind::Browser, format!("{what} failed: {cause}")))
}

impl<B: Bidi> Firefox<B> {
    /// Calls a function in a frame's sandbox, and returns its value as the protocol writes it.
    pub(super) async fn in_sandbox(
        &mut self,
        context: &str,
        function: &str,
        arguments: &[Value],
    ) -> Result<Value> {
        let params = json!({
            "functionDeclaration": function,
            "arguments": arguments,
            "target": {"context": context, "sandbox": self.sandbox},
            "awaitPromise": true,
            "serializationOptions": {"maxDomDepth": 0},
        });
        let mut result = self.send("script.callFunction", params).await?;
        thrown_by(&result, "the page script").map_or_else(|| Ok(result["result"].take()), Err)
    }

    /// Evaluates an expression of `maskagent` and `values`, and installs the script if the document is new.
    pub(super) async fn invoke(
        &mut self,
        frame: Option<&str>,
        expression: &str,
        values: &[Value],
    ) -> Result<Value> {
        let context = self.context_of(frame).await?;
        // No element of the page can take a symbol as its id.
        let kept = "globalThis[Symbol.for('maskagent')]";
        let call = format!(
            "(...values) => {{ const maskagent = {kept}; return maskagent ? {expression} : '{MISSING}' }}"
        );
        let result = self.in_sandbox(&context, &call, values).await?;
        if result["value"] != MISSING {
            return Ok(result);
        }
        let install = format!(
            "(...values) => {{ const maskagent = {kept} = (() => {{{PAGE_SCRIPT}; return maskagent}})(); return {expression} }}"
        );
        self.in_sandbox(&context, &install, values).await
    }

    pub(super) async fn script(&mut self, frame: Option<&str>, request: &str) -> Result<String> {
        let request = json!({"type": "string", "value": request});
        text_at(
            &self.invoke(frame, "maskagent.handleUnlessLeft(values[0])", &[request]).await?,
            "/value",
        )
    }

    pub(super) async fn child_frame(&mut self, frame: Option<&str>, element: u32) -> Result<Value> {
        let window = format!("maskagent.node({element})?.contentWindow");
        Ok(self.invoke(frame, &window, &[]).await?["value"]["context"].clone())
    }

    /// The protocol tells of an element's closed shadow root, which no script can see for itself.
    pub(super) async fn find_closed_roots(&mut self, frame: Option<&str>) -> Result<()> {
        let (mut roots, mut count) = (Vec::new(), 0);
        loop {
            let hosts = self.invoke(frame, "maskagent.noteAndFindHosts(values)", &roots).await?;
            let hosts = hosts["value"].as_array().into_iter().flatten();
            let ids = hosts.filter_map(|host| host["value"]["shadowRoot"]["sharedId"].as_str());
            roots = ids.map(|id| json!({"sharedId": id})).collect();
            count += roots.len();
            if count > MAX_CLOSED_ROOTS {
                return Err(error!(Limit, "the page has too many closed shadow roots to cover"));
            } else if roots.is_empty() {
                return Ok(());
            }
        }
    }

    pub(super) async fn evaluate(&mut self, script: &str) -> Result<Value> {
        let expression = format!("{}.then(JSON.stringify)", with_time_limit(script));
        let target = json!({"context": self.tab().await?});
        let params = json!({"expression": expression, "target": target, "awaitPromise": true});
        let result = self.send("script.evaluate", params).await?;
        let written = result["result"]["value"].as_str().unwrap_or("null");
        thrown_by(&result, "the script")
            .map_or_else(|| Ok(serde_json::from_str(written).unwrap_or_default()), Err)
    }
}
