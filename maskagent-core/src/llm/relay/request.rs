//! Masks all the texts of one request together.

use serde_json::Value;

use super::places::{Context, Place, Sort, find, find_in_definitions, memory_key};
use super::{RelayOptions, Unmaskable};
use crate::detect::pictures_in;
use crate::error::{Result, error};
use crate::mask::Redactor;
use crate::text::among;

/// The keys of a request that tell the server how to work, and that no model reads.
const SETTINGS: &str = "model service_tier reasoning reasoning_effort thinking verbosity include modalities audio \
    truncation tool_choice function_call stream_options previous_response_id conversation container mcp_servers \
    betas cache_control prompt_cache_retention inference_geo speed anthropic_version";
const DEFINITIONS: &str = "tools functions response_format text output_config output_format";

/// Refuses a request that would put another vault's placeholders, or a guard's values, in the wrong hands.
fn check(request: &Value, redactor: &Redactor, options: &RelayOptions) -> Result<()> {
    let vault = redactor.vault();
    if request["previous_response_id"]
        .as_str()
        .is_some_and(|id| !vault.replies.response_ids.contains(id))
    {
        return Err(error!(
            UnknownPlaceholder,
            "previous_response_id names a response that this vault has not seen, whose placeholders mean other values: load that chat's vault"
        ));
    }
    let has_tools = request["tools"].as_array().is_some_and(|tools| !tools.is_empty());
    if vault.serves_guard && has_tools && options.browser_tools.is_none() {
        return Err(error!(
            InvalidOption,
            "this vault also serves a guard: list the tools that call the guard in browser_tools, or give an empty list"
        ));
    }
    Ok(())
}

fn let_pass(media: Unmaskable, options: &RelayOptions) -> Result<()> {
    if options.let_pass.contains(&media) {
        return Ok(());
    }
    let (what, name) = match media {
        Unmaskable::Image => ("a picture", "image"),
        Unmaskable::Audio => ("a recording", "audio"),
        _ => ("a file", "file"),
    };
    Err(error!(
        Refused,
        "the request has {}, which cannot be masked: to send it as it is, add \"{}\" to let_pass",
        what,
        name
    ))
}

/// The name and the title of a file that may pass.
fn captions_of(part: &mut Value) -> Vec<&mut Value> {
    let mut captions = Vec::new();
    for (key, value) in part.as_object_mut().into_iter().flatten() {
        if value.is_object() {
            captions.extend(captions_of(value));
        } else if value.is_string() && among(key, "filename title context") {
            captions.push(value);
        }
    }
    captions
}

fn places_in(request: &mut Value) -> Vec<Place<'_>> {
    let (mut places, mut definitions) = (Vec::new(), Vec::new());
    for (key, value) in request.as_object_mut().into_iter().flatten() {
        if key == "metadata" && value.is_object() {
            definitions.push(Place { value, sort: Sort::Json, context: Context::default() });
        } else if among(key, DEFINITIONS) {
            find_in_definitions(value, false, &mut definitions);
        } else if !among(key, SETTINGS) {
            find(value, &Context::default(), &mut places);
        }
    }
    places.extend(definitions);
    places
}

pub(super) fn mask(
    request: &mut Value,
    redactor: &mut Redactor,
    options: &RelayOptions,
) -> Result<()> {
    check(request, redactor, options)?;
    let (mut unmasked, mut from_browser, mut browser_calls) = (Vec::new(), Vec::new(), Vec::new());
    for mut place in places_in(request) {
        let Context { is_by_model, tool, call_id } = &place.context;
        if tool.as_ref().is_some_and(|tool| options.is_browser_tool(tool)) {
            browser_calls.extend(call_id.clone());
        }
        let replies = &redactor.vault().replies;
        let is_of_browser = call_id
            .as_ref()
            .is_some_and(|id| browser_calls.contains(id) || replies.browser_call_ids.contains(id));
        if let Sort::Media(media) = place.sort {
            // The provider has made a picture of its own, and wants it back.
            if !(*is_by_model && tool.as_deref() == Some("image_generation_call")) {
                let_pass(media, options)?;
            }
            let caption = |value| Place { value, sort: Sort::Text, context: Context::default() };
            unmasked.extend(captions_of(place.value).into_iter().map(caption));
        } else if let Some(written) = is_by_model
            .then(|| replies.recall(&memory_key(tool.as_deref(), &place.text())))
            .flatten()
        {
            place.set(written.into());
        } else if is_of_browser {
            from_browser.push(place);
        } else {
            unmasked.push(place);
        }
    }
    let texts: Vec<String> = unmasked.iter().map(readable_text).collect();
    if !redactor.masks_pictures() && texts.iter().any(|text| !pictures_in(text).is_empty()) {
        let_pass(Unmaskable::Image, options)?;
    }
    let keeps_pictures = options.let_pass.contains(&Unmaskable::Image);
    let masked = redactor
        .mask_together(&texts.iter().map(String::as_str).collect::<Vec<_>>(), keeps_pictures);
    for ((mut place, text), masked) in unmasked.into_iter().zip(texts).zip(masked) {
        match place.sort {
            _ if masked == text => {}
            Sort::Participant => place.set(
                masked.replace(['[', ']'], "").replace(|c: char| !c.is_ascii_alphanumeric(), "_"),
            ),
            _ => place.set(masked),
        }
    }
    // The guard has masked these, but the caller's code may have added to them.
    for mut place in from_browser {
        let masked = redactor.mask_known(&place.text());
        place.set(masked.into());
    }
    Ok(())
}

/// A participant's name has underscores for its spaces.
fn readable_text(place: &Place) -> String {
    if place.sort == Sort::Participant { place.text().replace('_', " ") } else { place.text() }
}
