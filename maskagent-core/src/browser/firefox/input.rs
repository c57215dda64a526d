//! The mouse, the keyboard and file fields. Firefox passes no input on to a frame of another site, so
//! each is sent to the frame that it is for.

use serde_json::{Value, json};

use super::{Bidi, Firefox, text_at};
use crate::browser::Key;
use crate::browser::shared::drag_path;
use crate::error::{Result, error};

pub(super) const LEFT: u8 = 0;
pub(super) const RIGHT: u8 = 2;

/// WebDriver writes a key that types nothing as a character for private use.
const KEYS: [(&str, char); 13] = [
    ("Backspace", '\u{E003}'),
    ("Tab", '\u{E004}'),
    ("Enter", '\u{E006}'),
    ("Escape", '\u{E00C}'),
    ("PageUp", '\u{E00E}'),
    ("PageDown", '\u{E00F}'),
    ("End", '\u{E010}'),
    ("Home", '\u{E011}'),
    ("ArrowLeft", '\u{E012}'),
    ("ArrowUp", '\u{E013}'),
    ("ArrowRight", '\u{E014}'),
    ("ArrowDown", '\u{E015}'),
    ("Delete", '\u{E017}'),
];
/// By their bits in [`Key::modifiers`]: Alt, Control, Meta and Shift.
const MODIFIERS: [(u8, char); 4] =
    [(1, '\u{E00A}'), (2, '\u{E009}'), (4, '\u{E03D}'), (8, '\u{E008}')];

fn value_of(key: &Key) -> String {
    let named = KEYS.iter().find(|(name, _)| *name == key.key);
    named.map_or_else(|| key.key.clone(), |(_, value)| value.to_string())
}

fn move_to([x, y]: [f64; 2]) -> Value {
    json!({"type": "pointerMove", "x": x, "y": y})
}

fn down_and_up(button: u8) -> [Value; 2] {
    ["pointerDown", "pointerUp"].map(|way| json!({"type": way, "button": button}))
}

impl<B: Bidi> Firefox<B> {
    async fn perform(&mut self, context: &str, device: &str, actions: Vec<Value>) -> Result<()> {
        let source =
            json!({"type": device, "id": format!("maskagent {device}"), "actions": actions});
        self.send("input.performActions", json!({"context": context, "actions": [source]}))
            .await
            .map(drop)
    }

    /// A dialog may have left a button down, and Firefox counts two clicks in one place as a double click.
    async fn start_afresh(&mut self, context: &str) -> Result<()> {
        self.send("input.releaseActions", json!({"context": context})).await.map(drop)
    }

    /// The innermost frame at a point of the tab, and that point in its viewport.
    async fn frame_at(&mut self, [mut x, mut y]: [f64; 2]) -> Result<(String, [f64; 2])> {
        let mut context = self.tab().await?;
        loop {
            let inner =
                self.invoke(Some(&context), &format!("maskagent.frameAt({x}, {y})"), &[]).await?;
            let Ok(frame) = text_at(&inner, "/value/0/value/context") else {
                return Ok((context, [x, y]));
            };
            context = frame;
            [x, y] = [1, 2].map(|at| inner["value"][at]["value"].as_f64().unwrap_or(0.0));
        }
    }

    async fn focused_frame(&mut self) -> Result<String> {
        let mut context = self.tab().await?;
        loop {
            let inner = self.invoke(Some(&context), "maskagent.focusedFrame()", &[]).await?;
            match text_at(&inner, "/value/context") {
                Ok(frame) => context = frame,
                Err(_) => return Ok(context),
            }
        }
    }

    pub(super) async fn hover(&mut self, at: [f64; 2]) -> Result<()> {
        let (context, at) = self.frame_at(at).await?;
        self.perform(&context, "pointer", vec![move_to(at)]).await
    }

    pub(super) async fn click(&mut self, at: [f64; 2], button: u8, times: usize) -> Result<()> {
        let (context, at) = self.frame_at(at).await?;
        self.start_afresh(&context).await?;
        let mut actions = vec![move_to(at)];
        actions.extend((0..times).flat_map(|_| down_and_up(button)));
        self.perform(&context, "pointer", actions).await
    }

    pub(super) async fn drag(&mut self, from: [f64; 2], to: [f64; 2]) -> Result<()> {
        let (context, from @ [x, y]) = self.frame_at(from).await?;
        let (last_context, to) = self.frame_at(to).await?;
        let is_native =
            self.invoke(Some(&context), &format!("maskagent.isDraggableAt({x}, {y})"), &[]).await?;
        if is_native["value"] == true || last_context != context {
            return Err(error!(
                Unsupported,
                "Firefox's mouse starts no native drag, and stays in its frame"
            ));
        }
        self.start_afresh(&context).await?;
        let [down, up] = down_and_up(LEFT);
        let mut actions = vec![move_to(from), down];
        actions.extend(drag_path(from, to).map(move_to));
        actions.push(up);
        self.perform(&context, "pointer", actions).await
    }

    pub(super) async fn press(&mut self, key: &Key) -> Result<()> {
        let held = MODIFIERS.iter().filter(|(bit, _)| key.modifiers & bit != 0);
        let mut values: Vec<String> = held.map(|(_, value)| value.to_string()).collect();
        values.push(value_of(key));
        let downs = values.iter().map(|value| json!({"type": "keyDown", "value": value}));
        let ups = values.iter().rev().map(|value| json!({"type": "keyUp", "value": value}));
        let context = self.focused_frame().await?;
        self.perform(&context, "key", downs.chain(ups).collect()).await
    }

    pub(super) async fn set_file(
        &mut self,
        frame: Option<&str>,
        element: u32,
        path: &str,
    ) -> Result<()> {
        let field = self.invoke(frame, &format!("maskagent.node({element})"), &[]).await?;
        let element = json!({"sharedId": text_at(&field, "/sharedId")?});
        let params =
            json!({"context": self.context_of(frame).await?, "element": element, "files": [path]});
        self.send("input.setFiles", params).await.map(drop)
    }
}
