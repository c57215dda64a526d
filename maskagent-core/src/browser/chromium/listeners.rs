//! Finds out whether a script would hear of a field's change.

use serde_json::json;

use super::survey::listening_nodes;
use super::{Cdp, Chromium};
use crate::error::Result;

const CHANGES: [&str; 2] = ["change", "input"];
/// Each node costs a round trip. With more listeners than this, one of them is taken to hear it.
const MAX_NODES: usize = 100;
const GROUP: &str = "maskagent-listeners";

impl<C: Cdp> Chromium<C> {
    /// Whether the element with this ref, or one around it, listens for changes.
    pub(super) async fn hears_change(&mut self, frame: Option<&str>, element: u32) -> Result<bool> {
        let id = self.frame_id(frame).await?;
        let Some(world) = self.worlds.get(&id).filter(|world| world.document.is_some()).cloned()
        else {
            return Ok(true);
        };
        let target = world.target.as_deref();
        let params = json!({"objectId": world.document, "depth": -1, "pierce": true});
        let all = self.cdp.send(target, "DOMDebugger.getEventListeners", params).await?;
        let mut nodes: Vec<i64> = listening_nodes(&all, &CHANGES).collect();
        nodes.dedup();
        if nodes.len() > MAX_NODES {
            return Ok(true);
        }
        let mut arguments = vec![json!({"value": element})];
        arguments.extend(self.resolve(&world, &nodes, 0, GROUP).await?);
        let function = "function (ref, ...nodes) { return this.isInsideAny(ref, nodes) }";
        let params = json!({"objectId": world.script, "functionDeclaration": function, "arguments": arguments});
        let answer = self.cdp.send(target, "Runtime.callFunctionOn", params).await?;
        self.cdp.send(target, "Runtime.releaseObjectGroup", json!({"objectGroup": GROUP})).await?;
        Ok(answer["result"]["value"] != false)
    }
}
