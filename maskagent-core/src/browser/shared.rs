//! What the protocols do alike.

use serde_json::{Value, json};

use crate::error::{ErrorKind, Result};

/// In milliseconds.
pub(super) const MAX_SCRIPT_TIME: u32 = 10_000;

/// Input that makes the page open a dialog has done its work.
pub(super) fn up_to_dialog(outcome: Result<()>) -> Result<Value> {
    match outcome {
        Err(error) if error.kind() != ErrorKind::Dialog => Err(error),
        _ => Ok(Value::Null),
    }
}

/// An expression for a promise of the script's value, which fails if that never settles.
pub(super) fn with_time_limit(script: &str) -> String {
    format!(
        "Promise.race([(async () => (0, eval)({}))(), new Promise((_, fail) => setTimeout(fail, {MAX_SCRIPT_TIME}, 'it took too long'))])",
        json!(script)
    )
}

/// The points that the mouse passes in a drag. Libraries start one only after a few moves.
pub(super) fn drag_path(from: [f64; 2], to: [f64; 2]) -> impl Iterator<Item = [f64; 2]> {
    const MOVES: u32 = 8;
    (1..=MOVES + 1).map(move |step| {
        let share = (f64::from(step) / f64::from(MOVES)).min(1.0);
        [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
    })
}
