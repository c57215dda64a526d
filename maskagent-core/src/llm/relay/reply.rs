//! Restores a reply that has come whole, or an item of one.

use serde_json::Value;

use super::RelayOptions;
use super::places::{Context, Sort, find};
use super::restoring::Restorer;
use crate::mask::Redactor;

/// Restores what the model wrote in a reply of any of the formats, and leaves the rest.
pub(super) fn restore_whole(reply: &mut Value, redactor: &mut Redactor, options: &RelayOptions) {
    if let (Some("response"), Some(id)) = (reply["object"].as_str(), reply["id"].as_str()) {
        redactor.vault_mut().replies.response_ids.insert(id.into());
    }
    for key in ["choices", "output", "output_text", "content", "data"] {
        if let Some(written) = reply.get_mut(key) {
            restore_part(written, &Context::of_model(), redactor, options);
        }
    }
}

pub(super) fn restore_part(
    part: &mut Value,
    context: &Context,
    redactor: &mut Redactor,
    options: &RelayOptions,
) {
    let mut places = Vec::new();
    find(part, context, &mut places);
    for mut place in
        places.into_iter().filter(|place| matches!(place.sort, Sort::Text | Sort::Json))
    {
        let mut restorer = Restorer::new(place.context.clone(), options);
        let restored = restorer.push(redactor, &place.text()) + &restorer.finish(redactor);
        place.set(restored);
    }
}
