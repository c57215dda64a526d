//! A source that pauses after each line has that line passed on, and loses no value by it.

use maskagent_core::{FileOptions, FileStream, Format, Mode, Redactor};

/// The output after each piece, and at the end.
fn trickled(
    redactor: &mut Redactor,
    mode: Mode,
    format: Option<Format>,
    pieces: &[&str],
) -> Vec<String> {
    let mut options = FileOptions::default();
    (options.mode, options.format) = (mode, format);
    let mut stream = FileStream::new(options).unwrap();
    let mut outputs: Vec<String> = (pieces.iter())
        .map(|piece| stream.push(redactor, piece).unwrap() + &stream.flush(redactor).unwrap())
        .collect();
    outputs.push(stream.finish(redactor).unwrap());
    outputs
}

fn redacted(format: Option<Format>, pieces: &[&str]) -> Vec<String> {
    trickled(&mut Redactor::default(), Mode::Redact, format, pieces)
}

#[test]
fn a_whole_line_is_passed_on_and_half_of_one_waits() {
    assert_eq!(
        redacted(
            None,
            &["from ann@example.com\nto bob@exa", "mple.com\n", "card 4242 4242 4242 4242"]
        ),
        ["from [EMAIL]\n", "to [EMAIL]\n", "", "card [CARD]"]
    );
}

#[test]
fn earlier_lines_still_count_however_many_there_were() {
    for count in [0, 250] {
        let mut lines = vec!["all is well\n"; count];
        lines.extend(["Password:\n", "hunter2!\n", "username: zorblat\n", "zorblat left\n"]);
        let outputs = redacted(None, &lines);
        assert_eq!(outputs[..=count], lines[..=count]);
        assert_eq!(
            outputs[count + 1..],
            ["[PASSWORD]\n", "username: [USERNAME]\n", "[USERNAME] left\n", ""]
        );
    }
}

#[test]
fn a_table_is_recognised_although_its_title_and_headings_came_alone() {
    for format in [None, Some(Format::Csv)] {
        let mut lines = vec!["Export\n", "\n", "id;surname;password\n"];
        lines.extend(["7;Qorvath;correct horse\n"; 230]);
        lines.extend(["8;Vexin;\"two\n", "lines\"\n"]);
        let outputs = redacted(format, &lines);
        assert_eq!(outputs[..3], lines[..3]);
        assert_eq!(outputs[3..233], ["7;[PERSON];[PASSWORD]\n"; 230]);
        assert_eq!(outputs[233..], ["", "8;[PERSON];\"[PASSWORD]\"\n", ""]);
    }
}

#[test]
fn a_private_key_waits_for_its_end() {
    let lines = [
        "start\n-----BEGIN RSA PRIVATE KEY-----\n",
        "Proc-Type: 4,ENCRYPTED\n",
        "MIIEvQIBADAN\n",
        "-----END RSA PRIVATE KEY-----\n",
    ];
    assert_eq!(redacted(None, &lines), ["start\n", "", "", "[SECRET]\n", ""]);
}

#[test]
fn json_lines_are_passed_on_and_a_json_document_waits() {
    let json = Some(Format::Json);
    assert_eq!(
        redacted(
            json,
            &["{\"surname\": \"Qorvath\"}\n", "oops ann@example.com\n", "{\"pin\": 4711}\n"]
        ),
        ["{\"surname\": \"[PERSON]\"}\n", "oops [EMAIL]\n", "{\"pin\": \"[PIN]\"}\n", ""]
    );
    assert_eq!(
        redacted(json, &["{\"password\":\n", "[\"plain words\"]\n", "}\n"]),
        ["", "", "", "{\"password\":\n[\"[PASSWORD]\"]\n}\n"]
    );
}

#[test]
fn what_was_masked_line_by_line_is_restored_line_by_line() {
    let (mut redactor, lines) = (
        Redactor::default(),
        ["ann@example.com [EMAIL_7]\n", "bob@example.com\n", "ann@example.com\n"],
    );
    let masked = trickled(&mut redactor, Mode::Mask, None, &lines);
    assert_eq!(masked, ["[EMAIL_1] [EMAIL_!7]\n", "[EMAIL_2]\n", "[EMAIL_1]\n", ""]);
    let masked: Vec<&str> = masked[..3].iter().map(String::as_str).collect();
    assert_eq!(trickled(&mut redactor, Mode::Restore, None, &masked)[..3], lines);
}
