use maskagent_core::{Options, Redactor, RestoreStream};
use serde_json::json;

fn knowing(key: &str, value: &str) -> Redactor {
    let mut redactor = Redactor::default();
    redactor.declare(key, value);
    redactor
}

#[test]
fn one_value_keeps_its_placeholder() {
    let mut redactor = Redactor::default();
    assert_eq!(redactor.mask("a@example.com, a@example.com"), "[EMAIL_1], [EMAIL_1]");
    assert_eq!(redactor.mask("later: a@example.com"), "later: [EMAIL_1]");
}

#[test]
fn a_value_of_equal_groups_is_not_found_again_between_two_of_its_copies() {
    for between in ["\n", ", ", "\t"] {
        let text = ["4242 4242 4242 4242"; 3].join(between);
        assert_eq!(Redactor::default().mask(&text).as_str(), ["[CARD_1]"; 3].join(between));
        assert_eq!(Redactor::default().redact(&text), ["[CARD]"; 3].join(between));
    }
}

#[test]
fn a_known_value_that_reaches_past_a_finding_is_masked_whole() {
    let mut redactor = knowing("note", "example.com tiger bob");
    let masked = redactor.mask("ann@example.com tiger bob@example.org");
    assert!(!masked.contains("tiger"), "{masked}");
}

#[test]
fn two_values_restore_each_to_its_own() {
    let mut redactor = Redactor::default();
    assert_eq!(redactor.mask("a.b@example.com"), "[EMAIL_1]");
    assert_eq!(redactor.mask("ab@example.com"), "[EMAIL_2]");
    assert_eq!(redactor.restore("[EMAIL_2] [EMAIL_1]"), "ab@example.com a.b@example.com");
}

#[test]
fn a_placeholder_split_between_chunks_is_restored() {
    let redactor = knowing("name", "Ann");
    let mut stream = RestoreStream::default();
    let text = stream.push(&redactor, "Hi [PERS") + &stream.push(&redactor, "ON_1]");
    assert_eq!(text, "Hi Ann");
}

#[test]
fn mangled_brackets_are_resolved() {
    let redactor = knowing("name", "Ann");
    let forms = "PERSON_1|{PERSON_1}|[person_1]|{{PERSON_1}}|<PERSON_1>|[ PERSON_1 ]|[PERSON 1]|[PERSON\\_1]|【PERSON_1】";
    for form in forms.split('|') {
        assert_eq!(redactor.restore(&format!("Hi {form}.")), "Hi Ann.", "{form}");
    }
}

#[test]
fn what_was_never_issued_is_left_alone() {
    let redactor = knowing("name", "Ann");
    for text in
        ["[PERSON_2]", "[PERSON_0]", "[PERSON_10]", "person_1", "MY_PERSON_1", "[PERSON_1.shoe]"]
    {
        assert_eq!(redactor.restore(text), text);
    }
}

#[test]
fn json_arguments_stay_valid() {
    let redactor = knowing("password", r#"a"b\c9"#);
    let restored = redactor.restore_json(&json!({"login": ["[PASSWORD_1]", 3]}));
    assert_eq!(restored.to_string(), r#"{"login":["a\"b\\c9",3]}"#);
}

#[test]
fn a_look_alike_is_not_confused_with_the_vaults_entry() {
    let mut redactor = knowing("email", "ann@example.com");
    let text = "[EMAIL_1], EMAIL_1 and [EMAIL_!1] are not ann@example.com";
    let masked = redactor.mask(text);
    assert_eq!(masked, "[EMAIL_!1], EMAIL_!1 and [EMAIL_!!1] are not [EMAIL_1]");
    assert_eq!(redactor.restore(&masked), text);
}

#[test]
fn a_short_secret_leaves_longer_words_alone() {
    let mut redactor = knowing("password", "e2");
    assert_eq!(redactor.mask("click e24"), "click e24");
}

#[test]
fn a_known_value_is_masked_in_any_spelling_and_restored_as_written() {
    let cases = [
        (
            "email",
            "ann@example.com",
            "ANN@Example.com|ann%40example.com|ann&#64;example&period;com|ann%2540example.com",
        ),
        (
            "card",
            "4242424242424242",
            "4242 4242 4242 4242|4242-4242-4242-4242|４２４２４２４２４２４２４２４２",
        ),
        (
            "phone",
            "+44 20 7946 0958",
            "020 7946 0958|(020) 7946-0958|00442079460958|+44 (0)20 7946 0958",
        ),
        (
            "name",
            "José Müller",
            "JOSE MULLER|jos%C3%A9+m%C3%BCller|Jos&eacute; M&uuml;ller|jose_muller|Jo\u{200B}sé Müller",
        ),
        (
            "dob",
            "1990-03-14",
            "14 March 1990|March 14, 1990|03/14/1990|14.3.90|1990年3月14日|14 de marzo de 1990",
        ),
    ];
    for (key, value, spellings) in cases {
        let mut redactor = Redactor::default();
        let first = redactor.declare(key, value).to_string();
        for (spelling, number) in spellings.split('|').zip(2..) {
            let masked = redactor.mask(&format!("see {spelling} here"));
            assert_eq!(
                *masked,
                format!("see {} here", first.replace(']', &format!("~{number}]"))),
                "{spelling}"
            );
            assert_eq!(redactor.restore(&masked), format!("see {spelling} here"));
        }
        assert_eq!(redactor.vault().len(), 1);
    }
}

#[test]
fn a_value_is_masked_before_the_label_that_gives_it_away() {
    let masked = Redactor::default().mask("Xq7!kk went out. password: Xq7!kk");
    assert_eq!(masked, "[PASSWORD_1] went out. password: [PASSWORD_1]");
}

#[test]
fn a_short_value_is_masked_only_beside_its_label() {
    let mut redactor = knowing("cvc", "123");
    assert_eq!(redactor.mask("123 items, CVC: 123"), "123 items, CVC: [CVC_1]");
}

#[test]
fn last_digits_are_masked_where_they_are_announced() {
    let mut redactor = knowing("card", "4000 0566 5566 5556");
    let masked = redactor.mask("ending in 5556, •••• 5556, room 5556");
    assert_eq!(masked, "ending in [CARD_1.last4], •••• [CARD_1.last4], room 5556");
}

#[test]
fn keys_give_kinds() {
    let mut redactor = Redactor::new(Options::default().pattern("CUSTOMER_ID", r"C-\d+")).unwrap();
    let cases = [
        ("name", "Ann Keller", "[PERSON_1]"),
        ("firstName", "Bo", "[PERSON_2]"),
        ("E-Mail", "a@example.com", "[EMAIL_1]"),
        ("backup", "b@example.com", "[EMAIL_2]"),
        ("date_of_birth", "1990-03-14", "[DOB_1]"),
        ("card number", "4242424242424242", "[CARD_1]"),
        ("zip", "62704", "[ADDRESS_1]"),
        ("customer_id", "C-77", "[CUSTOMER_ID_1]"),
        ("order ref", "X-1", "[ORDER_REF_1]"),
        ("ann@example.org", "anything", "[VALUE_1]"),
    ];
    for (key, value, placeholder) in cases {
        assert_eq!(redactor.declare(key, value), placeholder, "{key}");
        assert_eq!(redactor.restore(placeholder), value);
    }
}

#[test]
fn values_split_into_parts() {
    let address = "street unit city state postcode country";
    let cases = [
        ("name", "Dr. Ann Marie van der Berg", "first middle last", "Ann|Marie|van der Berg"),
        ("name", "Keller, Ann", "first last", "Ann|Keller"),
        ("name", "王小明", "first last", "小明|王"),
        ("dob", "14 March 1990", "day month year", "14|03|1990"),
        ("expiry", "3/29", "month year", "03|2029"),
        ("phone", "+44 (0)20 7946 0958", "code national", "+44|2079460958"),
        (
            "address",
            "742 Evergreen Terrace, Apt 4, Springfield, IL 62704, USA",
            address,
            "742 Evergreen Terrace|Apt 4|Springfield|IL|62704|USA",
        ),
        (
            "address",
            "1 Main St Suite 9\nTampa, FL 33601",
            "street unit city state postcode",
            "1 Main St|Suite 9|Tampa|FL|33601",
        ),
        (
            "address",
            "Flat 2, 10 High Street, London SW1A 1AA",
            "street unit city postcode",
            "10 High Street|Flat 2|London|SW1A 1AA",
        ),
        (
            "address",
            "Hauptstraße 5, 10115 Berlin, Deutschland",
            "street city postcode country",
            "Hauptstraße 5|Berlin|10115|Deutschland",
        ),
    ];
    for (key, value, parts, expected) in cases {
        let mut redactor = Redactor::default();
        let whole = redactor.declare(key, value);
        let parts: Vec<_> =
            parts.split(' ').map(|part| whole.replace(']', &format!(".{part}]"))).collect();
        assert_eq!(redactor.restore(&parts.join("|")), expected);
    }
}

#[test]
fn an_ambiguous_date_has_no_day_without_a_region() {
    assert_eq!(knowing("dob", "03/04/1990").restore("[DOB_1.day]"), "[DOB_1.day]");
    for (region, day) in [("US", "04"), ("GB", "03")] {
        let mut redactor = Redactor::new(Options::default().region(region)).unwrap();
        redactor.declare("dob", "03/04/1990");
        assert_eq!(redactor.restore("[DOB_1.day]"), day);
    }
}

#[test]
fn redacting_remembers_nothing() {
    let redactor = Redactor::default();
    assert_eq!(redactor.redact("mail ann@example.com"), "mail [EMAIL]");
    assert!(redactor.vault().is_empty());
}

#[test]
fn debug_output_holds_no_value() {
    let options = Options::default().term("Falcon");
    let redactor = knowing("email", "ann@example.com");
    let shown = format!("{options:?} {redactor:?}");
    assert!(
        shown.contains("EMAIL") && !shown.contains("ann") && !shown.contains("Falcon"),
        "{shown}"
    );
}

#[test]
fn a_password_with_awkward_characters_is_masked_once_encoded() {
    for (password, written) in [
        ("R&lt;Kq7wZp", "R%26lt%3BKq7wZp"),
        ("R&lt;Kq7wZp", "R&amp;lt;Kq7wZp"),
        ("Summer%2024x", "Summer%252024x"),
        ("Summer%2024x", "Summer%25252024x"),
        ("kq7😀wZp9", r"kq7\ud83d\ude00wZp9"),
        ("kq7😀wZp9", r"kq7\\ud83d\\ude00wZp9"),
        ("kq7😀wZp9", "kq7%F0%9F%98%80wZp9"),
        (r"kq7\u0041wZp", r"kq7\\u0041wZp"),
    ] {
        let mut redactor = knowing("password", password);
        let text = format!("it was {written} once");
        let masked = redactor.mask(&text);
        assert!(masked.starts_with("it was [PASSWORD_1"), "{written}: {masked}");
        assert!(masked.ends_with("] once"), "{written}: {masked}");
        assert_eq!(redactor.restore(&masked), text);
    }
}

// These three inputs are hostile to a pass in quadratic time, which the benchmark `scaling` measures.

#[test]
fn a_long_run_of_parameters_is_masked() {
    let text = "?token=a".repeat(100_000);
    let mut redactor = Redactor::default();
    let masked = redactor.mask(&text);
    assert_eq!(redactor.restore(&masked), text);
}

#[test]
fn a_stream_passes_on_a_long_word_after_a_bracket() {
    let (redactor, mut stream) = (knowing("name", "Ann"), RestoreStream::default());
    let mut passed = stream.push(&redactor, "[");
    for _ in 0..100_000 {
        passed += &stream.push(&redactor, "a");
    }
    passed += &stream.push(&redactor, " [PERSON_1]");
    assert_eq!(passed, format!("[{} Ann", "a".repeat(100_000)));
}

#[test]
fn each_of_very_many_spellings_restores() {
    const ADDRESS: &str = "annemariekellermann@example.com";
    let spelling = |number: usize| -> String {
        let in_case = |(place, letter): (usize, char)| match (number >> place) & 1 {
            1 => letter.to_ascii_uppercase(),
            _ => letter,
        };
        ADDRESS.chars().enumerate().map(in_case).collect()
    };
    let text = (0..100_000).map(spelling).collect::<Vec<_>>().join("\n");
    let mut redactor = Redactor::default();
    let masked = redactor.mask(&text);
    assert!(masked.ends_with("[EMAIL_1~100000]"));
    assert_eq!(redactor.restore(&masked), text);
}

#[test]
fn rarer_spellings_of_a_known_value_are_masked() {
    for (key, value, written) in [
        ("name", "Zorvan Müllerqx", "M%FCllerqx"),
        ("name", "Zorvan Müllerqx", "M&#252llerqx"),
        ("name", "Zorvan Müllerqx", "Zor\u{FE0F}van"),
        ("email", "kq.zed77@fastpost.org", "kq.zed77&#64fastpost.org"),
        ("dob", "1987-03-14", "Mar 14 00:00:00 UTC 1987"),
        ("dob", "1987-03-14", "14 maart 1987"),
        ("address", "42 Quillon Street, Springfield, IL, 62704", "Quillon Street"),
    ] {
        let masked = knowing(key, value).mask(&format!("see {written} here"));
        assert!(masked.starts_with("see [") && masked.ends_with("] here"), "{masked}");
    }
}
