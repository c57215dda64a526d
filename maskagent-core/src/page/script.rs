//! Requests to the page script. `page-script/src/main.ts` has the other side of each.

use serde::de::DeserializeOwned;
use serde_json::Value;
use zeroize::Zeroizing;

use crate::browser::{Browser, BrowserCall, Typed};
use crate::error::{Result, error};

pub(crate) async fn ask<T: DeserializeOwned>(
    browser: &mut impl Browser,
    frame: Option<&str>,
    request: Value,
) -> Result<T> {
    let request = Zeroizing::new(request.to_string());
    let answer: String = browser.reply_to(BrowserCall::Script { frame, request: &request }).await?;
    if answer == r#""another document""# {
        return Err(error!(
            MissingElement,
            "the page or frame has gone to another document since it was observed: look at it again"
        ));
    }
    // serde's own message is left out, because it quotes the page.
    serde_json::from_str(&answer)
        .map_err(|_| error!(Browser, "the page script gave an answer that could not be read"))
}
