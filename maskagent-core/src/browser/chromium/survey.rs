//! Finds what no script can see for itself: listeners, and closed shadow roots.

use serde_json::{Value, json};

use super::{Cdp, Chromium, World, text_at};
use crate::error::{ErrorKind, Result, error};

const CLICKS: [&str; 7] =
    ["click", "dblclick", "contextmenu", "mousedown", "mouseup", "pointerdown", "pointerup"];
/// Each new node costs a round trip. Listeners past this many wait for the next observation.
const MAX_NODES: usize = 100;
const GROUP: &str = "maskagent-survey";

/// The closed shadow roots of a document, without those of its frames.
fn closed_roots(node: &Value, found: &mut Vec<i64>) {
    let mut stack = vec![node];
    while let Some(node) = stack.pop() {
        if node["shadowRootType"] == "closed" {
            found.extend(node["backendNodeId"].as_i64());
        }
        for key in ["children", "shadowRoots"] {
            stack.extend(node[key].as_array().into_iter().flatten());
        }
    }
}

/// The nodes that listen for one of these events, from a reply to `DOMDebugger.getEventListeners`.
pub(super) fn listening_nodes(reply: &Value, events: &[&str]) -> impl Iterator<Item = i64> {
    let all = reply["listeners"].as_array().into_iter().flatten();
    let wanted = all.filter(|listener| events.iter().any(|name| listener["type"] == *name));
    wanted.filter_map(|listener| listener["backendNodeId"].as_i64())
}

impl<C: Cdp> Chromium<C> {
    pub(super) async fn survey(
        &mut self,
        frame: Option<&str>,
        with_closed_roots: bool,
    ) -> Result<()> {
        // The document's handle is kept, which saves a round trip until the frame navigates.
        let id = self.frame_id(frame).await?;
        if let Some(world) = self.worlds.get(&id).filter(|world| world.document.is_some()).cloned()
        {
            match self.search(&world, with_closed_roots).await {
                Err(error) if error.kind() == ErrorKind::Browser => {}
                outcome => return outcome,
            }
        }
        let (mut world, mut result) = self.invoke(frame, "node", 0.into()).await?;
        // The handle must be from the page's own world. Asked from another, Chromium mixes up the
        // objects of the two, and may crash.
        let target = world.target.as_deref();
        let params = json!({"objectId": text_at(&mut result, "/result/objectId")?});
        let document = if frame.is_none() {
            let params = json!({"expression": "document"});
            let mut found = self.cdp.send(target, "Runtime.evaluate", params).await?;
            text_at(&mut found, "/result/objectId")?
        } else {
            let node = self.cdp.send(target, "DOM.describeNode", params).await?;
            let params = json!({"backendNodeId": node["node"]["backendNodeId"]});
            let mut found = self.cdp.send(target, "DOM.resolveNode", params).await?;
            text_at(&mut found, "/object/objectId")?
        };
        world.document = Some(document);
        self.worlds.entry(id).and_modify(|known| known.document.clone_from(&world.document));
        self.search(&world, with_closed_roots).await
    }

    async fn search(&mut self, world: &World, with_closed_roots: bool) -> Result<()> {
        let target = world.target.as_deref();
        let params = json!({"objectId": world.document, "depth": -1, "pierce": true});
        let mut nodes = Vec::new();
        if with_closed_roots {
            // DevTools cannot describe a tree that is more than about 150 levels deep.
            let tree = match self.cdp.send(target, "DOM.describeNode", params.clone()).await {
                Err(error) if error.message().contains("stack limit") => {
                    return Err(error!(
                        Limit,
                        "the page is too deep to search for closed shadow roots"
                    ));
                }
                tree => tree?,
            };
            closed_roots(&tree["node"], &mut nodes);
            if nodes.len() > 10 * MAX_NODES {
                return Err(error!(Limit, "the page has too many closed shadow roots to cover"));
            }
        }
        let required = nodes.len();

        let all = self.cdp.send(target, "DOMDebugger.getEventListeners", params).await?;
        let clicks = listening_nodes(&all, &CLICKS);
        let noted = self.noted.entry(world.script.clone()).or_default();
        nodes.extend(clicks.filter(|&node| noted.insert(node)).take(MAX_NODES));
        let double: Vec<i64> =
            listening_nodes(&all, &["dblclick"]).filter(|node| nodes.contains(node)).collect();
        self.note(world, "note", &nodes, required).await?;
        self.note(world, "noteDoubleClicks", &double, 0).await
    }

    /// The nodes as arguments for a call to the script. A node that has left the page is skipped,
    /// unless it is among the first `required`: then the call fails.
    pub(super) async fn resolve(
        &mut self,
        world: &World,
        nodes: &[i64],
        required: usize,
        group: &str,
    ) -> Result<Vec<Value>> {
        let (target, mut arguments) = (world.target.as_deref(), Vec::new());
        for (index, node) in nodes.iter().enumerate() {
            let params = json!({"backendNodeId": node, "executionContextId": world.context, "objectGroup": group});
            match self.cdp.send(target, "DOM.resolveNode", params).await {
                Ok(found) => arguments
                    .extend(found.pointer("/object/objectId").map(|id| json!({"objectId": id}))),
                Err(error) if index < required || error.is_fatal() => return Err(error),
                Err(_) => {}
            }
        }
        Ok(arguments)
    }

    /// Hands nodes to a function of the script. `required` is as in [`resolve`](Self::resolve).
    async fn note(
        &mut self,
        world: &World,
        name: &str,
        nodes: &[i64],
        required: usize,
    ) -> Result<()> {
        if nodes.is_empty() {
            return Ok(());
        }
        let arguments = self.resolve(world, nodes, required, GROUP).await?;
        let target = world.target.as_deref();
        let function = format!("function (...nodes) {{ this.{name}(...nodes) }}");
        let params = json!({"objectId": world.script, "functionDeclaration": function, "arguments": arguments});
        self.cdp.send(target, "Runtime.callFunctionOn", params).await?;
        let params = json!({"objectGroup": GROUP});
        self.cdp.send(target, "Runtime.releaseObjectGroup", params).await.map(drop)
    }
}
