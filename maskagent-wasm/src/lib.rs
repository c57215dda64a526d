//! The core as a wasm module. `maskagent-bridge` has the calls.

use maskagent_bridge as bridge;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    /// A panic is a trap here, which carries no message. So its place is thrown first.
    #[wasm_bindgen(js_name = throwPanic)]
    fn throw_panic(failure: &str);

    #[wasm_bindgen(js_name = callDetector)]
    fn call_detector(text: &str) -> String;
}

/// Takes the bytes of `maskagent.model`. Returns whether they are the ones that this module needs.
#[cfg(target_family = "wasm")]
#[wasm_bindgen(js_name = loadModel)]
pub fn load_model(bytes: Vec<u8>) -> bool {
    maskagent_core::host::load_model(bytes)
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| throw_panic(&bridge::describe(panic))));
}

#[wasm_bindgen]
pub struct Handle(bridge::Handle);

#[wasm_bindgen]
impl Handle {
    #[wasm_bindgen(constructor)]
    pub fn new(of: &str, options: &str, has_detector: bool) -> Result<Self, String> {
        bridge::Handle::new(of, options, has_detector.then_some(call_detector)).map(Self)
    }

    pub fn share(&self, of: &str, options: &str) -> Result<Self, String> {
        self.0.share(of, options).map(Self)
    }

    pub fn call(
        &mut self,
        method: &str,
        text: &str,
        extra: &str,
        checked: bool,
    ) -> Result<Option<String>, String> {
        self.0.call(method, text, extra, checked)
    }
}
