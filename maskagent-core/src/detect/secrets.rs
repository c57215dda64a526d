//! Keys and tokens that give themselves away by their form or by their place in a URL.

use std::ops::Range;

use super::label::follows;
use super::labelled::names_a_secret;
use super::{Finding, finding};
use crate::kind::Kind;
use crate::text::{WordList, clipped, floor_boundary, run_end, run_start};

/// How each vendor's keys begin, and the fewest characters that follow.
const PREFIXES: &[(&[&str], usize, &str)] = &[
    (&["AKIA", "ASIA"], 16, "aws-key"),
    (&["AIza", "AQ."], 30, "google-key"),
    (&["ya29.", "GOCSPX-"], 20, "google-token"),
    (&["sk-", "sk_"], 20, "secret-key"), // OpenAI, Anthropic, Stripe and others
    (&["rk_live_", "rk_test_", "whsec_"], 16, "stripe-key"),
    (&["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], 20, "github-token"),
    (&["ABSK", "bedrock-api-key-"], 60, "bedrock-key"),
    (&["glpat-", "gloas-", "glrt-", "glrtr-", "glptt-", "gldt-", "glcbt-"], 16, "gitlab-token"),
    (&["glft-", "glimt-", "glagent-", "glwt-", "glsoat-", "glffct-"], 16, "gitlab-token"),
    (&["xoxe.", "xoxc-", "xoxd-", "xwfp-"], 10, "slack-token"),
    (&["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xapp-"], 10, "slack-token"),
    (&["SG."], 40, "sendgrid-key"),
    (&["SK"], 32, "twilio-key"),
    (&["key-"], 32, "mailgun-key"),
    (&["xkeysib-"], 32, "brevo-key"),
    (&["npm_"], 30, "npm-token"),
    (&["pypi-"], 40, "pypi-token"),
    (&["hf_"], 30, "huggingface-token"),
    (&["gsk_", "xai-", "pplx-", "r8_"], 30, "model-key"),
    (&["dop_v1_", "doo_v1_", "dor_v1_"], 40, "digitalocean-token"),
    (&["dckr_pat_"], 20, "docker-token"),
    (&["shpat_", "shpss_", "shpca_", "shppa_"], 30, "shopify-token"),
    (&["sq0atp-", "sq0csp-"], 20, "square-token"),
    (&["EAAA"], 50, "square-token"),
    (&["hvs.", "hvb."], 24, "vault-token"),
    (&["dapi"], 32, "databricks-token"),
    (&["lin_api_"], 30, "linear-key"),
    (&["ntn_", "secret_"], 40, "notion-token"),
    (&["PMAK-"], 40, "postman-key"),
    (&["ATATT"], 40, "atlassian-token"),
    (&["glsa_", "glc_"], 30, "grafana-token"),
    (&["sbp_"], 30, "supabase-token"),
    (&["tskey-"], 20, "tailscale-key"),
    (&["AGE-SECRET-KEY-"], 40, "age-key"),
    (&["eyJ"], 20, "jwt"),
];

/// Query parameters that carry a credential. The vocabulary has those that say so in words.
const PARAMETERS: WordList = WordList::new(
    "code key sig signature auth authorization sid sessid session jsessionid \
    phpsessid jwt otp ticket nonce hmac apikey credential samlresponse assertion",
);
/// Path segments that a token follows.
const SEGMENTS: WordList = WordList::new(
    "token tokens reset reset-password password-reset reset_password verify \
    verification confirm confirmation activate invite invitation invitations magic magic-link auth \
    unsubscribe session services webhooks webhook",
);

/// In bytes.
pub(super) const MAX_PRIVATE_KEY: usize = 12_000;

fn is_token(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

fn secret(range: Range<usize>, confidence: f32, rule: &'static str) -> Finding {
    finding(Kind::SECRET, range, confidence, rule)
}

/// Whether a string has the mix of characters that a random one has, and words do not.
fn looks_random(text: &str) -> bool {
    let class = |b: &u8| u8::from(b.is_ascii_digit()) + 2 * u8::from(b.is_ascii_lowercase());
    let pairs =
        text.as_bytes().windows(2).filter(|pair| pair.iter().all(u8::is_ascii_alphanumeric));
    pairs.filter(|pair| class(&pair[0]) != class(&pair[1])).count() * 8 >= text.len()
}

/// The key in the run of token characters around `at`, or else where that run ends.
pub(super) fn key_around(text: &str, at: usize) -> Result<Finding, usize> {
    let bytes = text.as_bytes();
    let start = run_start(bytes, at, 64, is_token);
    let end = run_end(bytes, at, usize::MAX, is_token);
    let token = text[start..end].trim_end_matches('.');
    if token.len() < 15 {
        return Err(end);
    }
    let end = start + token.len();
    // A Telegram bot's token is its number, a colon and a key.
    let bot = run_start(bytes, start.saturating_sub(1), 11, |b| b.is_ascii_digit());
    if token.starts_with("AA") && token.len() >= 34 && start - bot >= 9 && bytes[start - 1] == b':'
    {
        return Ok(secret(bot..end, 0.95, "telegram-token"));
    }
    let after = |prefix: &&str| {
        let begins_alike = prefix.as_bytes()[0] == bytes[start];
        if begins_alike { token.strip_prefix(prefix) } else { None }
    };
    for &(prefixes, least, rule) in PREFIXES {
        let Some(body) = prefixes.iter().find_map(after) else {
            continue;
        };
        // Short prefixes also begin ordinary names, such as `sk-button-primary-large`.
        let is_word_list = body.split(['-', '_', '.']).all(|word| word.len() < 16)
            && !looks_random(body)
            && !body.contains(char::is_numeric);
        let plausible = match rule {
            "jwt" => body.contains('.'),
            "aws-key" => body.len() == 16 && !body.contains(char::is_lowercase),
            "twilio-key" | "mailgun-key" | "databricks-token" => {
                body.bytes().all(|b| b.is_ascii_hexdigit())
            }
            _ => !is_word_list,
        };
        // These are Base64, which has two more signs.
        let end = match rule {
            "bedrock-key" => run_end(bytes, end, 4096, |b| is_token(b) || b"+/".contains(&b)),
            _ => end,
        };
        if body.len() + (end - start - token.len()) >= least && plausible {
            return Ok(secret(start..run_end(bytes, end, 2, |b| b == b'='), 0.95, rule));
        }
    }
    Err(end)
}

/// The block whose `-----BEGIN ` ends at `at`, if it is a private key. One cut short counts too.
pub(super) fn private_key_at(text: &str, at: usize) -> Option<Finding> {
    let bytes = text.as_bytes();
    let in_title = |b: u8| b.is_ascii_uppercase() || b.is_ascii_digit() || b == b' ';
    let title = run_end(bytes, at, 40, in_title);
    if !text[..at].ends_with("-----BEGIN ") || !text[at..title].contains("PRIVATE KEY") {
        return None;
    }
    let body = run_end(bytes, title, 5, |b| b == b'-');
    let within = &bytes[body..bytes.len().min(body + MAX_PRIVATE_KEY)];
    let end = match memchr::memmem::find(within, b"-----").map(|dashes| body + dashes) {
        Some(dashes) if bytes[dashes..].starts_with(b"-----END") => {
            let name = run_end(bytes, dashes + 5, 44, in_title);
            run_end(bytes, name, 5, |b| b == b'-')
        }
        _ => {
            let base64 = |b: u8| b.is_ascii_alphanumeric() || b"+/=\\\r\n".contains(&b);
            body + text[body..run_end(bytes, body, MAX_PRIVATE_KEY, base64)].trim_end().len()
        }
    };
    Some(secret(at - "-----BEGIN ".len()..end, 0.99, "private-key"))
}

/// Where a private key begins whose end is still to come after `text`.
pub(super) fn open_private_key(text: &str) -> Option<usize> {
    const BEGIN: &str = "-----BEGIN ";
    let reach = floor_boundary(text, text.len().saturating_sub(MAX_PRIVATE_KEY));
    let start = reach + text[reach..].rfind(BEGIN)?;
    private_key_at(text, start + BEGIN.len())?;
    (!text[start..].contains("-----END")).then_some(start)
}

/// The credential after "Bearer " or "Basic ".
pub(super) fn credential_at(text: &str, at: usize) -> Option<Finding> {
    let end = run_end(text.as_bytes(), at, usize::MAX, |b| is_token(b) || b"+/=~|".contains(&b));
    let token = text[at..end].trim_end_matches('.');
    let is_bearer = follows(text, at, "bearer") && token.contains(char::is_numeric);
    (token.len() >= 8 && (is_bearer || (looks_random(token) && token.len() >= 12)))
        .then(|| secret(at..at + token.len(), 0.9, "bearer"))
}

/// The credentials of the `Cookie` or `Authorization` header whose colon is at `colon`.
pub(super) fn in_header(text: &str, colon: usize, found: &mut Vec<Finding>) {
    let name_end = colon - usize::from(text[..colon].ends_with(['"', '\'']));
    let is_cookie = follows(text, name_end, "cookie");
    if !is_cookie && !follows(text, name_end, "authorization") {
        return;
    }
    let start = run_end(text.as_bytes(), colon + 1, 3, |b| b" \"'".contains(&b));
    let line =
        clipped(&text[start..], 8192).split(['\n', '\r', '"', '\'']).next().unwrap_or_default();
    // A further header on the same line gets its own turn.
    let line = line.split(": ").next().unwrap_or_default();
    let values: Vec<&str> = match is_cookie {
        true => {
            line.split(';').filter_map(|pair| pair.split_once('=')?.1.split(' ').next()).collect()
        }
        false => line.split(' ').skip(1).take(1).collect(),
    };
    for value in values
        .into_iter()
        .filter(|value| value.len() >= 12 && looks_random(value) && !names_a_secret(value))
    {
        let at = value.as_ptr().addr() - text.as_ptr().addr();
        found.push(secret(at..at + value.len(), 0.85, "header"));
    }
}

/// The user, password and path tokens of the URL whose `://` is at `colon`.
pub(super) fn in_url(text: &str, colon: usize, found: &mut Vec<Finding>) {
    let bytes = text.as_bytes();
    let ends = |b: u8| b <= b' ' || b"\"<>".contains(&b);
    let start = colon + 3;
    let host_end = run_end(bytes, start, 400, |b| !ends(b) && b != b'/');
    if let Some((login, _host)) = text.get(start..host_end).and_then(|all| all.rsplit_once('@')) {
        let (user, password) = login.split_once(':').unwrap_or((login, ""));
        let at = start + user.len();
        let is_token = password.is_empty() && user.len() >= 20;
        let kind = if is_token { Kind::SECRET } else { Kind::USERNAME };
        for (kind, range) in [(kind, start..at), (Kind::PASSWORD, at + 1..start + login.len())] {
            if !range.is_empty() && login != "git" {
                found.push(finding(kind, range, 0.95, "url-credentials"));
            }
        }
    }
    let (mut at, mut announced) = (host_end, false);
    for _ in 0..12 {
        if bytes.get(at) != Some(&b'/') {
            break;
        }
        let end = run_end(bytes, at + 1, 2000, |b| is_token(b) || b"~=".contains(&b));
        let segment = text[at + 1..end].trim_end_matches('.');
        if announced && segment.len() >= 16 && looks_random(segment) {
            found.push(secret(at + 1..at + 1 + segment.len(), 0.8, "url-token"));
        }
        announced |= SEGMENTS.has(segment);
        at = end;
    }
}

/// The value of the query parameter whose `=` is at `sign`, if its name says that it is a credential.
pub(super) fn parameter_at(text: &str, sign: usize) -> Option<Finding> {
    let bytes = text.as_bytes();
    let start = run_start(bytes, sign, 32, is_token);
    let in_query = matches!(bytes[..start], [.., b'?' | b'&' | b'#' | b';']);
    if !in_query || !PARAMETERS.has(text[start..sign].rsplit(['_', '-']).next()?) {
        return None;
    }
    let end = run_end(bytes, sign + 1, usize::MAX, |b| {
        b.is_ascii_graphic() && !b"&#\"'<>;,)".contains(&b)
    });
    let value = text[sign + 1..end].trim_end_matches('.');
    // `?code=US` and `?key=price` are not secrets.
    let is_opaque = value.len() >= 16
        || (value.len() >= 6
            && !value.bytes().all(|b| b.is_ascii_lowercase() || b"-_".contains(&b)));
    is_opaque.then(|| secret(sign + 1..sign + 1 + value.len(), 0.8, "url-token"))
}
