//! HTML, JSON, tables, Markdown and mail.

use maskagent_core::{FileOptions, FileStream, Format, Mode};
use serde_json::Value;

use crate::{assert_hidden, redactor};

pub fn html(text: &str) {
    let mut redactor = redactor();
    assert_hidden(&redactor.redact_html(text));
    let masked = redactor.mask_html(text);
    assert_hidden(&masked);
    // A value comes back escaped, so it can bring no tag that was not there.
    let tags = |html: &str| html.matches('<').count();
    assert!(tags(&redactor.restore_html(&masked)) <= tags(text), "by way of {masked:?}");
}

pub fn json(text: &str) {
    let mut redactor = redactor();
    let outputs = [redactor.redact_json_text(text), redactor.mask_json_text(text)];
    let is_json = |text: &str| serde_json::from_str::<Value>(text).is_ok();
    for output in outputs {
        let Ok(output) = output else { return assert!(!is_json(text), "valid JSON was refused") };
        assert_hidden(&output);
        let restored = redactor.restore_json_text(&output).unwrap_or_default();
        assert!(
            !is_json(text) || (is_json(&output) && is_json(&restored)),
            "{output:?} {restored:?}"
        );
    }
}

fn options(mode: Mode, format: Option<Format>) -> FileOptions {
    let mut options = FileOptions::default();
    (options.mode, options.format) = (mode, format);
    options
}

pub fn files(text: &str) {
    let formats = [None, Some(Format::Csv), Some(Format::Markdown), Some(Format::Json)];
    let format = formats[text.len() % formats.len()];
    let (masked, _) = redactor().convert(text, options(Mode::Mask, format)).expect("it is short");
    assert_hidden(&masked);

    let mut stream = FileStream::new(options(Mode::Redact, format)).expect("the options are valid");
    let (mut redactor, mut output) = (redactor(), String::new());
    // The start is read again at each pause, so there are only a few of them.
    for (number, line) in text.split_inclusive('\n').enumerate() {
        output += &stream.push(&mut redactor, line).expect("it is short");
        if number < 4 {
            output += &stream.flush(&mut redactor).expect("it is short");
        }
    }
    output += &stream.finish(&mut redactor).expect("it is short");
    assert_hidden(&output);
    assert!(output.matches('\n').count() <= text.matches('\n').count(), "doubled: {output:?}");

    if let Ok((mail, _)) = redactor.convert_mail(text.as_bytes(), options(Mode::Mask, None)) {
        assert_hidden(&String::from_utf8_lossy(&mail));
    }
}
