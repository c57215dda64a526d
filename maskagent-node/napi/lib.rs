//! The core as a Node addon. `maskagent-bridge` has the calls.

use std::cell::{Cell, OnceCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use maskagent_bridge as bridge;
use napi::Env;
use napi::bindgen_prelude::FunctionRef;
use napi_derive::napi;

thread_local!(static PANIC: Cell<String> = const { Cell::new(String::new()) });

// It is never dropped, because its thread's JavaScript has ended by then.
thread_local!(static DETECT: OnceCell<&'static (Env, FunctionRef<String, String>)> = const { OnceCell::new() });

/// Takes the function through which handles call their detectors.
#[napi]
pub fn set_detect(env: Env, function: FunctionRef<String, String>) {
    DETECT.with(|cell| _ = cell.get_or_init(|| Box::leak(Box::new((env, function)))));
}

/// An empty answer counts as a failure.
fn detect(text: &str) -> String {
    let Some((env, function)) = DETECT.with(|cell| cell.get().copied()) else {
        return String::new();
    };
    function.borrow_back(env).and_then(|function| function.call(text.into())).unwrap_or_default()
}

fn guarded<T>(work: impl FnOnce() -> Result<T, String>) -> napi::Result<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| panic::set_hook(Box::new(|panic| PANIC.set(bridge::describe(panic)))));
    // The TypeScript side never uses a handle again after a panic.
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    outcome.unwrap_or_else(|_| Err(PANIC.take())).map_err(napi::Error::from_reason)
}

#[napi]
pub struct Handle(Option<bridge::Handle>);

#[napi]
impl Handle {
    #[napi(constructor)]
    pub fn new(of: String, options: String, has_detector: bool) -> napi::Result<Self> {
        guarded(|| bridge::Handle::new(&of, &options, has_detector.then_some(detect)))
            .map(|handle| Self(Some(handle)))
    }

    #[napi]
    pub fn share(&self, of: String, options: String) -> napi::Result<Handle> {
        let shared =
            guarded(|| self.0.as_ref().expect("a freed handle is not used").share(&of, &options));
        shared.map(|handle| Self(Some(handle)))
    }

    #[napi]
    pub fn call(
        &mut self,
        method: String,
        text: String,
        extra: String,
        checked: bool,
    ) -> napi::Result<Option<String>> {
        guarded(|| {
            self.0
                .as_mut()
                .expect("a freed handle is not used")
                .call(&method, &text, &extra, checked)
        })
    }

    #[napi]
    pub fn free(&mut self) {
        self.0 = None;
    }
}
