//! What the messages of model servers mean. No two servers use the same words.

fn has_any(complaint: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| complaint.contains(phrase))
}

/// The server could not read a tool call that its own model wrote. The message may quote the call.
pub(super) fn is_malformed_call(complaint: &str) -> bool {
    let ollamas = ["error parsing tool call", "tool call parsing failed", "failed to parse JSON"];
    has_any(complaint, &ollamas)
        || has_any(
            complaint,
            &["XML syntax error", "> closed by </", "Failed to parse input at pos"],
        )
}

pub(super) fn is_context_full(complaint: &str) -> bool {
    let is_past = has_any(complaint, &["exceed", "longer", "greater", "maximum", "overflow"]);
    has_any(complaint, &["prompt is too long", ">= n_ctx"])
        || (complaint.contains("context") && is_past)
}

/// OpenRouter has the model, and none of its providers can take this request.
pub(super) fn has_no_provider(complaint: &str) -> bool {
    complaint.contains("No endpoints")
}

/// OpenAI takes this request only through its Responses API.
pub(super) fn names_responses_api(complaint: &str) -> bool {
    complaint.contains("v1/responses")
}

pub(super) fn is_about_tools(complaint: &str) -> bool {
    complaint.contains("tool")
}
