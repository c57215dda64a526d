//! A picture in Base64 is hidden whole wherever it stands, and the text around it stays.

use maskagent_core::{FileOptions, FileStream, Format, Mode, Redactor};
use serde_json::json;

/// Base64 that begins with `start`, and has what looks like a key and a card in it.
fn data(start: &str, length: usize) -> String {
    let letters = start.chars().chain("AKIAIOSFODNN7EXAMPLE/4242424242424242+qx".chars().cycle());
    letters.take(length).collect()
}

fn wrapped(data: &str, width: usize, line_break: &str) -> String {
    let lines = data.as_bytes().chunks(width).map(|line| str::from_utf8(line).unwrap());
    lines.collect::<Vec<_>>().join(line_break)
}

fn spellings() -> Vec<String> {
    let png = data("iVBORw0KGgo", 400);
    vec![
        format!("data:image/png;base64,{png}"),
        format!("data:image/svg+xml;charset=utf-8;base64,{}==", data("PHN2Zy", 150)),
        format!("data%3Aimage%2Fpng%3Bbase64%2C{}%3D", png.replace('+', "%2B").replace('/', "%2F")),
        data("/9j/", 400),
        data("/9j/", 400).replace('/', "\\/"),
        data("/9j/", 400).replace('/', "_").replace('+', "-"),
        data("R0lGODlh", 399) + "=",
        data("UklGR", 400),
        png,
    ]
}

#[track_caller]
fn assert_hidden(place: &str, picture: &str) {
    let (mut redactor, text) = (Redactor::default(), place.replace('@', picture));
    assert_eq!(redactor.redact(&text), place.replace('@', "[PICTURE]"));
    let masked = redactor.mask(&text);
    assert_eq!(masked.to_string(), place.replace('@', "[PICTURE_1]"));
    assert_eq!(redactor.restore(&masked), text);
}

#[test]
fn in_plain_text() {
    for picture in spellings() {
        for place in ["@", "Look: @ and @.", "upload=@&size=2", "got \"@\"", "got\n@\nDone\n"] {
            assert_hidden(place, &picture);
        }
    }
}

#[test]
fn wrapped_over_many_lines() {
    for width in [60, 64, 76, 200] {
        for line_break in ["\n", "\r\n", "\n    ", "\\n", "\\r\\n", "%0D%0A"] {
            for ending in ["", "="] {
                let picture = wrapped(&(data("iVBORw0KGgo", 1003) + ending), width, line_break);
                assert_hidden("scan:\n@\nThat is all.\n", &picture);
                assert_hidden("![scan](@) is all", &format!("data:image/png;base64,{picture}"));
            }
        }
    }
}

#[test]
fn with_text_after_its_last_line() {
    assert_hidden("got @ at noon", &wrapped(&data("/9j/", 200), 76, "\n"));
}

#[test]
fn on_two_wide_lines() {
    assert_hidden("<img src='@'>", &wrapped(&data("/9j/", 1500), 1000, "\n"));
}

#[test]
fn two_on_adjacent_lines_are_two() {
    let text = format!("{}\n{}\n", data("/9j/", 100), data("R0lGODlh", 100));
    assert_eq!(Redactor::default().mask(&text), "[PICTURE_1]\n[PICTURE_2]\n");
}

#[test]
fn within_a_string_a_cell_or_an_element() {
    for picture in spellings() {
        let mut redactor = Redactor::default();
        let value = json!({"log": format!("got\n{picture} at noon")});
        assert_eq!(redactor.redact_json(&value), json!({"log": "got\n[PICTURE] at noon"}));
        let masked = redactor.mask_json(&value);
        assert_eq!(redactor.restore_json(&masked), value);

        let table = format!("id,scan\n1,\"{picture}\"\n");
        let redacted = redactor.convert_csv(&table, Mode::Redact, Default::default());
        assert_eq!(redacted.unwrap(), "id,scan\n1,\"[PICTURE]\"\n");

        let html = "<p data-scan='@'>@</p><script type=application/json>[\"@\"]</script>";
        let redacted = redactor.redact_html(&html.replace('@', &picture));
        assert_eq!(redacted, html.replace('@', "[PICTURE]"));
    }
}

#[test]
fn longer_than_a_batch_of_a_stream() {
    let text = format!("before {} after\n", data("/9j/", 2_300_000));
    let mut options = FileOptions::default();
    options.format = Some(Format::Text);
    let (mut redactor, mut stream) = (Redactor::default(), FileStream::new(options).unwrap());
    let mut output = String::new();
    for chunk in text.as_bytes().chunks(100_000) {
        output += &stream.push(&mut redactor, str::from_utf8(chunk).unwrap()).unwrap();
    }
    assert_eq!(output + &stream.finish(&mut redactor).unwrap(), "before [PICTURE] after\n");
}

#[test]
fn what_only_looks_alike_stays() {
    let letters = "QUJD".repeat(30);
    for text in [
        "A PNG begins with iVBORw0KGgo, and its address with data:image/png;base64,".into(),
        format!("MIIE/9j/{letters}"),
        format!("https://a.example/9j/{letters}"),
        format!("data:font/woff2;base64,d09G{letters}"),
    ] {
        assert_eq!(Redactor::default().redact(&text), text);
    }
}
