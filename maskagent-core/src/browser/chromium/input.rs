//! The mouse, the keyboard and file fields.

use serde_json::json;

use super::{Cdp, Chromium, text_at};
use crate::browser::Key;
use crate::browser::shared::drag_path;
use crate::error::Result;

impl<C: Cdp> Chromium<C> {
    pub(super) async fn mouse(&mut self, event: &str, [x, y]: [f64; 2], held: bool) -> Result<()> {
        let button = if held || event == "mouseReleased" { "left" } else { "none" };
        let params = json!({"type": event, "x": x, "y": y, "button": button, "buttons": u8::from(held), "clickCount": 1});
        self.cdp.send(None, "Input.dispatchMouseEvent", params).await.map(drop)
    }

    pub(super) async fn click(&mut self, [x, y]: [f64; 2], button: &str, times: u8) -> Result<()> {
        let held = if button == "right" { 2 } else { 1 };
        for count in 1..=times {
            for (event, buttons) in [("mousePressed", held), ("mouseReleased", 0)] {
                let params = json!({"type": event, "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": count});
                self.cdp.send(None, "Input.dispatchMouseEvent", params).await?;
            }
        }
        Ok(())
    }

    /// A native drag would be handed to the desktop, so it is intercepted and played out here.
    pub(super) async fn drag(&mut self, from: [f64; 2], to: [f64; 2]) -> Result<()> {
        self.cdp.send(None, "Input.setInterceptDrags", json!({"enabled": true})).await?;
        self.mouse("mouseMoved", from, false).await?;
        self.mouse("mousePressed", from, true).await?;
        for at in drag_path(from, to) {
            self.mouse("mouseMoved", at, true).await?;
            self.note_events().await?;
            if self.activity.dragged.is_some() {
                break;
            }
        }
        self.cdp.send(None, "Input.setInterceptDrags", json!({"enabled": false})).await?;
        if let Some(data) = self.activity.dragged.take() {
            for event in ["dragEnter", "dragOver", "drop"] {
                let params = json!({"type": event, "x": to[0], "y": to[1], "data": data});
                self.cdp.send(None, "Input.dispatchDragEvent", params).await?;
            }
        }
        self.mouse("mouseReleased", to, false).await
    }

    pub(super) async fn press(&mut self, key: &Key) -> Result<()> {
        let down = if key.text.is_empty() { "rawKeyDown" } else { "keyDown" };
        for (event, text) in [(down, key.text.as_str()), ("keyUp", "")] {
            let params = json!({
                "type": event, "key": key.key, "code": key.code, "text": text,
                "windowsVirtualKeyCode": key.key_code, "modifiers": key.modifiers,
            });
            self.cdp.send(None, "Input.dispatchKeyEvent", params).await?;
        }
        Ok(())
    }

    pub(super) async fn set_file(
        &mut self,
        frame: Option<&str>,
        element: u32,
        path: &str,
    ) -> Result<()> {
        let (world, mut result) = self.invoke(frame, "node", element.into()).await?;
        let params =
            json!({"objectId": text_at(&mut result, "/result/objectId")?, "files": [path]});
        self.cdp.send(world.target.as_deref(), "DOM.setFileInputFiles", params).await.map(drop)
    }
}
