//! The calls of the napi module and the wasm module. Their arguments and results are strings,
//! with JSON for anything structured, and a failure is the JSON of an [`Error`]. The typed API is written in TypeScript.

use std::collections::HashMap;
use std::panic::PanicHookInfo;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use maskagent_core::host::{
    Conversation, Driver, SharedRedactor, Span, Unit, from_json, hosts_detector, reading_from_json,
};
use maskagent_core::{
    Action, Error, ErrorKind, FileOptions, Finding, GuardOptions, Picture, Preset, Recording,
    Redactor, Relay, RestoreStream, Result, VaultKey,
};
use serde::Serialize;
use serde_json::Value;

/// An object of the core.
pub enum Handle {
    /// With its streams by name.
    Redactor(SharedRedactor, HashMap<String, RestoreStream>),
    Relay(SharedRedactor, Box<Relay>),
    Conversation(Conversation),
}

fn to_json(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("the core's types have string keys")
}

/// A panic as a failure. Its message is left out, because Rust's own quote the text at hand.
pub fn describe(panic: &PanicHookInfo) -> String {
    let place = panic.location().map_or(String::new(), |place| {
        let file = place.file().rsplit(['/', '\\']).next().unwrap_or_default();
        format!(" in {file}, line {}", place.line())
    });
    to_json(Error::new(
        ErrorKind::Internal,
        format!("MaskAgent has a bug{place}: please report it"),
    ))
}

/// Calls the JavaScript detector of the handle at work. It gives the JSON of `{"Ok": spans}`, or
/// of `{"Err": name}` with the name of its exception.
pub type Detect = fn(&str) -> String;

fn spans_from(detect: Detect, text: &str) -> Result<Vec<Span>, String> {
    from_json(&detect(text)).unwrap_or_else(|_| Err("an answer that is no list of spans".into()))
}

impl Handle {
    /// `of` is `redactor` or `saved_redactor`, or for a conversation what its host speaks: `cdp`, `bidi` or `browser`.
    pub fn new(of: &str, options: &str, detect: Option<Detect>) -> Result<Self, String> {
        Self::make(of, options, None, detect).map_err(to_json)
    }

    /// A conversation or a `relay` that uses this redactor's vault.
    pub fn share(&self, of: &str, options: &str) -> Result<Self, String> {
        let Self::Redactor(redactor, _) = self else { unreachable!("only a redactor is shared") };
        Self::make(of, options, Some(redactor.clone()), None).map_err(to_json)
    }

    fn make(
        of: &str,
        options: &str,
        lender: Option<SharedRedactor>,
        detect: Option<Detect>,
    ) -> Result<Self> {
        let detector =
            detect.map(|detect| hosts_detector(Unit::Utf16, move |text| spans_from(detect, text)));
        let of_redactor = |redactor: Redactor| {
            Self::Redactor(
                SharedRedactor::new(redactor.with_detector(detector.clone())),
                HashMap::new(),
            )
        };
        let conversation = |driver, lender| {
            let mut options: GuardOptions = from_json(options)?;
            options.detector = detector.clone();
            Conversation::new(options, driver, lender).map(Self::Conversation)
        };
        Ok(match (of, lender) {
            ("redactor", None) => of_redactor(Redactor::new(from_json(options)?)?),
            ("saved_redactor", None) => {
                let (saved, key, changed): (String, String, _) = from_json(options)?;
                let saved = STANDARD.decode(saved).expect("the TypeScript side has encoded it");
                of_redactor(Redactor::load_with(&saved, &VaultKey::parse(&key)?, changed)?)
            }
            ("relay", Some(redactor)) => {
                Self::Relay(redactor, Box::new(Relay::new(from_json(options)?)))
            }
            ("cdp", lender) => conversation(Driver::DevTools, lender)?,
            ("bidi", lender) => conversation(Driver::Bidi, lender)?,
            ("browser", lender) => conversation(Driver::Host, lender)?,
            _ => unreachable!("the TypeScript side makes no other handle"),
        })
    }

    /// Calls the method of the same name in the core.
    ///
    /// A lone surrogate turns into U+FFFD on its way here. Looking for that is far quicker than
    /// checking the string in JavaScript, so until it is `checked`, one makes this return nothing.
    pub fn call(
        &mut self,
        method: &str,
        text: &str,
        extra: &str,
        checked: bool,
    ) -> Result<Option<String>, String> {
        if !checked && memchr::memmem::find(text.as_bytes(), "\u{FFFD}".as_bytes()).is_some() {
            return Ok(None);
        }
        match self {
            Self::Redactor(redactor, streams) => {
                redactor.with(|redactor| on_redactor(redactor, streams, method, text, extra))
            }
            Self::Relay(redactor, relay) => {
                redactor.with(|redactor| on_relay(relay, redactor, method, text, extra))
            }
            Self::Conversation(conversation) => on_conversation(conversation, method, text),
        }
        .map(Some)
        .map_err(to_json)
    }
}

fn on_redactor(
    redactor: &mut Redactor,
    streams: &mut HashMap<String, RestoreStream>,
    method: &str,
    text: &str,
    extra: &str,
) -> Result<String> {
    let spans = || Finding::from_units(text, Unit::Utf16, from_json(extra)?);
    let picture =
        || Picture::from_png(&STANDARD.decode(text).expect("the TypeScript side has encoded it"));
    Ok(match method {
        "detect" => {
            let found = redactor.detect_in(text, Unit::Utf16);
            to_json(Vec::from_iter(
                found.iter().map(|f| (&f.kind, f.start, f.end, f.confidence, f.rule)),
            ))
        }
        "mask" => redactor.mask_with(text, &spans()?)?.into(),
        "redact" => redactor.redact_with(text, &spans()?)?,
        "restore" => redactor.restore(text),
        "restore_strictly" => redactor.restore_strictly(text)?,
        "unknown_placeholders" => to_json(redactor.unknown_placeholders(text)),
        "save" => STANDARD.encode(redactor.save(&VaultKey::parse(text)?)),
        "convert_csv" => {
            let options: FileOptions = from_json(extra)?;
            redactor.convert_csv(text, options.mode, options.columns)?
        }
        "declare" => redactor.declare(extra, text).into(),
        "mask_html" => redactor.mask_html(text),
        "redact_html" => redactor.redact_html(text),
        "restore_html" => redactor.restore_html(text),
        "opaque_png" => STANDARD.encode(picture()?.png()),
        "mask_image" => to_json(redactor.mask_image(picture()?, reading_from_json(extra)?)?.image),
        "redact_image" => to_json(redactor.redact_image(picture()?, reading_from_json(extra)?)?),
        "mask_json" => redactor.mask_json_text(text)?,
        "redact_json" => redactor.redact_json_text(text)?,
        "restore_json" => redactor.restore_json_text(text)?,
        "push" => streams.entry(extra.into()).or_default().push(redactor, text),
        "finish" => streams.remove(extra).unwrap_or_default().finish(redactor),
        "counts" => to_json(redactor.vault().counts()),
        "report" => maskagent_core::report(text)?,
        "read_recording" => to_json(Recording::from_json(text)?),
        "read_preset" => to_json(Preset::from_json(text)?),
        "action_schema" => to_json(Action::schema()),
        _ => unreachable!("the TypeScript side calls no other method"),
    })
}

fn on_relay(
    relay: &mut Relay,
    redactor: &mut Redactor,
    method: &str,
    text: &str,
    path: &str,
) -> Result<String> {
    Ok(match method {
        // No body is `null`, so that stands for a request which passes as it is.
        "mask" => relay.mask(redactor, path, text)?.unwrap_or("null".into()),
        "push" => relay.push(redactor, text),
        "finish" => relay.finish(redactor),
        _ => unreachable!("the TypeScript side calls no other method"),
    })
}

fn on_conversation(conversation: &mut Conversation, method: &str, text: &str) -> Result<String> {
    Ok(match method {
        "start" => to_json(conversation.start(from_json(text)?)?),
        "resume" => {
            let reply: Result<Value> = from_json(text).unwrap_or_else(Err);
            to_json(conversation.resume(reply)?)
        }
        "abandon" => {
            conversation.abandon();
            String::new()
        }
        _ => conversation.with_guard(|guard| match method {
            "mask" => guard.mask(text).into(),
            "restore" => guard.restore(text),
            "without_secrets" => guard.redactor().without_secrets(text),
            "hidden" => to_json(guard.redactor().hidden()),
            "describe_data" => guard.describe_data().into(),
            "counts" => to_json(guard.redactor().vault().counts()),
            _ => unreachable!("the TypeScript side calls no other method"),
        })?,
    })
}
