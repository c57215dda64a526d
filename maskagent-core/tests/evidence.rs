//! Where a text stands decides what it is, and a known value is masked in all its forms.

use maskagent_core::{Redactor, RestoreStream};
use serde_json::json;

fn redacted(html: &str) -> String {
    Redactor::default().redact_html(html)
}

#[test]
fn a_list_of_people_has_no_gaps() {
    let names = ["Maria Garcia", "John Miller", "Zorvan Quill", "Priya Patel", "Weekly Digest"];
    let rows: String = names.map(|name| format!("<li><b>{name}</b> <i>wrote</i>")).concat();
    let html = redacted(&format!("<ul>{rows}</ul>"));
    assert_eq!(html.matches("[PERSON]").count(), 4, "{html}");
    assert!(html.contains("Weekly Digest"));

    let list = names.map(|name| json!({"who": name}));
    let json = Redactor::default().redact_json(&json!(list)).to_string();
    assert_eq!(json.matches("[PERSON]").count(), 4, "{json}");
}

#[test]
fn a_class_or_a_mail_link_tells_what_a_text_is() {
    for (html, expected) in [
        ("<span class='row author'>Zorvan Quill</span>", "[PERSON]"),
        ("<a href='mailto:zq@example.com'>Zorvan Quill</a>", ">[PERSON]<"),
        ("<td class=patient-dob>03/14/1990</td>", "[DOB]"),
        ("<td class=product-name>Brinex</td>", "Brinex"),
        ("<nav><a>Brinex</a>/<a>Ann Keller</a></nav>", "<a>Brinex</a>/<a>[PERSON]</a>"),
    ] {
        assert!(redacted(html).contains(expected), "{}", redacted(html));
    }
}

#[test]
fn most_of_a_column_tells_what_the_rest_is() {
    let cells = ["202-555-0143", "202-555-0199", "102-555-0177"];
    let rows: String = cells.map(|cell| format!("<tr><td>x<td>{cell}")).concat();
    assert_eq!(redacted(&format!("<table>{rows}</table>")).matches("[PHONE]").count(), 3);
}

#[test]
fn a_name_is_one_person_in_either_order() {
    let mut redactor = Redactor::default();
    assert_eq!(redactor.mask("Keller, Ann\nAnn Keller"), "[PERSON_1]\n[PERSON_1~2]");
    assert_eq!(redactor.restore("[PERSON_1.first] [PERSON_1~2]"), "Ann Ann Keller");
    assert_eq!(redactor.mask("with Bob Keller, Ann Lee"), "with [PERSON_2], [PERSON_3]");
}

#[test]
fn a_declared_value_is_masked_in_its_other_forms() {
    for (key, value, text, expected) in [
        ("name", "Ольга Петрова", "письмо Ольги Петровой", "письмо [PERSON]"),
        ("name", "Jonas Brandt", "in Brandts Büro", "in [PERSON] Büro"),
        ("name", "Jan Kowalski", "dla Kowalskiego", "dla [PERSON]"),
        (
            "name",
            "Ann Young",
            "see /people/young?tab=1, young people",
            "see /people/[PERSON]?tab=1, young people",
        ),
        ("name", "Павел Кравец", "нет Павла, звонил Кравцу", "нет [PERSON], звонил [PERSON]"),
        ("name", "Edda Tarvik", "https://x.example/etarvik", "https://x.example/[PERSON]"),
        ("otp", "482913", "Code\n4\t8\t2\t9\t1\t3\nNext", "Code\n[OTP]\nNext"),
    ] {
        let mut redactor = Redactor::default();
        redactor.declare(key, value);
        assert_eq!(redactor.redact(text), expected);
    }
}

#[test]
fn a_whole_name_in_another_case_is_the_same_person() {
    let text = "Письмо Ольги Петровой для Анны Петровой";
    let mut redactor = Redactor::default();
    redactor.declare("name", "Ольга Петрова");
    let masked = redactor.mask(text);
    assert_eq!(masked.as_str(), "Письмо [PERSON_1~2] для [PERSON_2]");
    assert_eq!(redactor.restore(&masked), text);
}

#[test]
fn an_escaped_placeholder_is_restored_and_escaped_alike() {
    let mut redactor = Redactor::default();
    redactor.declare("email", "a&b@example.com");
    for (text, expected) in [
        ("?to=%5BEMAIL_1%5D&x", "?to=a%26b%40example.com&x"),
        (r"Mail \[EMAIL\_1\].", "Mail a&b@example.com."),
        ("<p>&lt;EMAIL_1&gt;</p>", "<p>a&amp;b@example.com</p>"),
    ] {
        assert_eq!(redactor.restore(text), expected);
        let mut stream = RestoreStream::default();
        let pieces: String = text.chars().map(|c| stream.push(&redactor, &c.to_string())).collect();
        assert_eq!(pieces + &stream.finish(&redactor), expected);
        let masked = redactor.mask(text);
        assert_eq!(redactor.restore(&masked), text);
    }
}

#[test]
fn a_stream_keeps_a_tables_headings() {
    let mut stream = Redactor::default().into_redact_stream();
    let mut redacted = stream.push("Export\n\nnote,member number\n");
    for row in 0..13_000 {
        redacted += &stream.push(&format!("{},7{row:05}\n", "-".repeat(180)));
    }
    redacted += &stream.finish();
    assert_eq!(redacted.matches(",[MEMBER_ID]\n").count(), 13_000);
    assert_eq!(redacted.matches("member number").count(), 1);
}

#[test]
fn one_bad_line_does_not_spoil_json_lines() {
    let lines = "{\"state\": \"IL\", \"street\": \"Elm\", \"pin\": 12}\n{\"email\": \"ann@example.com\", \"no\n{\"cvv\": 7}\n";
    let redacted = Redactor::default().redact_json_text(lines).unwrap();
    assert!(
        redacted.ends_with("\"[PIN]\"}\n{\"email\": \"[EMAIL]\", \"no\n{\"cvv\": \"[CVC]\"}\n"),
        "{redacted}"
    );
    assert!(Redactor::default().redact_json_text("{\n\"a\": 1,\n").is_err());
}

#[test]
fn a_things_name_counts_only_from_the_start_of_a_word() {
    let mask = |name| Redactor::default().mask_html(&format!("<input name={name} value=qorvath>"));
    assert!(mask("file-name").contains("qorvath") && !mask("profile-name").contains("qorvath"));
}
