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
fn json_lines_are_passed_on_and_a_json_document_waits_for_its_last_line() {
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
        ["", "", "{\"password\":\n[\"[PASSWORD]\"]\n}\n", ""]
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

/// After so many lines the format is settled, and after as many bytes the start is no longer kept.
fn long_preamble() -> String {
    format!("-- {}\n", "all is well ".repeat(8)).repeat(250)
}

#[track_caller]
fn assert_hidden_after_pauses(pieces: &[&str], values: &[&str]) {
    let output = redacted(None, pieces).concat();
    assert!(values.iter().all(|value| !output.contains(value)), "{output}");
    assert_eq!(output.lines().count(), pieces.concat().lines().count());
}

#[test]
fn a_pause_inside_the_first_row_does_not_make_a_table_plain_text() {
    let rows = "2,Blap Fnord,\"a\nb\",swordy\n".repeat(250);
    let pieces =
        ["id,name,note,password\n1,Zorb Quux,\"first\n", &format!("second\",hunterx\n{rows}")];
    assert_hidden_after_pauses(&pieces, &["Quux", "hunterx", "Fnord", "swordy"]);

    let mut redactor = Redactor::default();
    redactor.declare("address", "12 Main Street, Springfield");
    let pieces = ["id,address,email\n1,", "[ADDRESS_1],x\n2,[ADDRESS_1],y\n"];
    let restored = trickled(&mut redactor, Mode::Restore, None, &pieces).concat();
    assert_eq!(restored.matches(",\"12 Main Street, Springfield\",").count(), 2);
}

#[test]
fn headings_and_labels_hold_across_a_pause_however_far_back_they_stand() {
    let preamble = long_preamble();
    let columns: String = (0..900).map(|_| "c, ").collect();
    let head =
        format!("INSERT INTO users ({columns}password) VALUES\n{}", " ".repeat(20_000) + "\n");
    let row = format!("({}'swordy');\n", "1, ".repeat(900));
    assert_hidden_after_pauses(&[&preamble, &head, &row], &["swordy"]);

    let table = format!(
        "NAME        PASSWORD     ROLE\n{}",
        "Zorb Quux   hunterx      admin\n".repeat(900)
    );
    assert_hidden_after_pauses(&[&table, "Blap Fnord  swordy       admin\n"], &["swordy"]);

    let card = format!("BEGIN:VCARD\nPHOTO:x\n{}", " QUJDREVGRw\n".repeat(2000));
    assert_hidden_after_pauses(&[&preamble, &card, "N:Qorvath;Zorb\n"], &["Qorvath"]);

    let label = "word ".repeat(5000) + "\n" + &"word ".repeat(120) + "Password:\n";
    assert_hidden_after_pauses(&[&preamble, &label, "Hunter2x!\n"], &["Hunter2x"]);
}

#[test]
fn no_line_is_written_twice() {
    let pieces = [
        "one\nerr: -----BEGIN PRIVATE KEY-----\n, two\n",
        "err: -----BEGIN PRIVATE KEY-----\n",
        ", three\n",
    ];
    assert_eq!(
        redacted(None, &pieces).concat(),
        "one\nerr: [SECRET]\n, two\nerr: [SECRET]\n, three\n"
    );
}

#[test]
fn a_value_that_goes_on_after_a_pause_is_restored_whole() {
    let (mut redactor, lines) = (Redactor::default(), ["12 High Street\n", "Leeds LS1 4DY\n"]);
    let masked = trickled(&mut redactor, Mode::Mask, None, &lines).concat();
    assert!(!masked.contains("Leeds"), "{masked}");
    assert_eq!(redactor.restore(&masked), lines.concat());
}

#[test]
fn a_json_document_of_no_stated_format_is_read_by_its_keys() {
    let pieces = ["{\"password\": [\n", " \"hunterx\"\n]}\n", "{\n\"pin\": [4711]}\n"];
    assert_eq!(
        redacted(None, &pieces),
        ["", "{\"password\": [\n \"[PASSWORD]\"\n]}\n", "{\n\"pin\": [\"[PIN]\"]}\n", ""]
    );
    let compact = r#"{"password":["hunterx"]}"#;
    let (whole, _) = Redactor::default().convert(compact, FileOptions::default()).unwrap();
    assert_eq!(whole, r#"{"password":["[PASSWORD]"]}"#);
    assert_eq!(redacted(None, &["[INFO] ann@example.com\n"]), ["[INFO] [EMAIL]\n", ""]);
}

#[test]
fn json_lines_of_no_stated_format_are_passed_on_by_their_keys() {
    for count in [5, 250] {
        let mut lines = vec!["{\"password\": [\"hunterx\"]}\n"; count];
        lines.extend([
            "-----BEGIN PRIVATE KEY-----\n",
            "MIIEvQIBADAN\n",
            "-----END PRIVATE KEY-----\n",
        ]);
        let outputs = redacted(None, &lines);
        assert_eq!(outputs[..count], vec!["{\"password\": [\"[PASSWORD]\"]}\n"; count]);
        assert_eq!(outputs[count..].concat(), "[SECRET]\n");
    }
}

#[test]
fn text_among_json_lines_keeps_its_labels_and_headings_across_a_pause() {
    for count in [30, 250] {
        let mut lines = vec!["{\"level\": \"info\"}\n"; count];
        lines.extend(["Password:\n", "hunter2!\n", "Password:\n", "{\"n\": 1}\n", "ready2go!\n"]);
        lines.push("id,surname,note\n");
        let long_row = format!("7,qorvath,{}\n", "fine ".repeat(400));
        lines.extend([long_row.as_str(); 12]);
        lines.push("8,vexin,fine\n");
        let outputs = redacted(None, &lines);
        assert_eq!(outputs[count + 1], "[PASSWORD]\n");
        assert_eq!(outputs[count + 4], "ready2go!\n");
        assert_eq!(outputs[lines.len() - 1], "8,[PERSON],fine\n");

        let mut redactor = Redactor::default();
        let masked = trickled(&mut redactor, Mode::Mask, None, &lines).concat();
        assert!(!masked.contains("hunter2") && !masked.contains("vexin"));
        assert_eq!(redactor.restore(&masked), lines.concat());
    }
}

#[test]
fn a_wrapped_picture_waits_for_its_last_line() {
    let (first, full) = (format!("iVBORw0KGgo{}\n", "Q".repeat(65)), "QUJD".repeat(19) + "\n");
    let (start, middle) = (first + &full, full.repeat(300));
    let pieces = [&long_preamble(), &start, &middle, &middle, "QUJD\n", "done\n"];
    assert_eq!(redacted(None, &pieces)[1..], ["", "", "", "[PICTURE]\n", "done\n", ""]);

    let unwrapped = start.replace('\n', "") + "\n";
    assert_eq!(redacted(None, &["shot\n", &unwrapped]), ["shot\n", "[PICTURE]\n", ""]);
}
