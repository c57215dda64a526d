use maskagent_core::{ErrorKind, Finding, Kind, Options, Redactor};

/// The text of a case, and what it must be redacted to.
fn sides(case: &str) -> (String, String) {
    let case = case.replace("\\n", "\n").replace("\\t", "\t");
    let (mut text, mut expected) = (String::new(), String::new());
    for (index, piece) in case.split(['«', '»']).enumerate() {
        match piece.split_once('|').filter(|_| index % 2 == 1) {
            Some((kind, value)) => (text += value, expected += &format!("[{kind}]")),
            None => (text += piece, expected += piece),
        };
    }
    (text, expected)
}

#[test]
fn every_case_is_redacted_as_listed() {
    let redactor = Redactor::default();
    let cases =
        include_str!("cases/redact.txt").lines().filter(|l| !l.is_empty() && !l.starts_with("# "));
    let wrong: Vec<String> = cases
        .map(sides)
        .map(|(text, expected)| (redactor.redact(&text), expected))
        .filter(|(got, expected)| got != expected)
        .map(|(got, expected)| format!("expected {expected:?}\n     got {got:?}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn offsets_are_bytes_of_the_original() {
    let text = "😀 ann\u{200B}%40example.com!";
    let found = Redactor::default().detect(text);
    assert_eq!(
        (&found[0].kind, &text[found[0].range()]),
        (&Kind::EMAIL, "ann\u{200B}%40example.com")
    );
}

#[test]
fn options_add_and_remove() {
    let options = Options::default()
        .kinds(["email"])
        .pattern("customer_id", r"CUST-\d{4}")
        .term("Blue Falcon")
        .keep("help@shop.example");
    let text = "CUST-1234 blue-falcon a@example.com Help@shop.example +1 202 555 0143";
    let redacted = Redactor::new(options).unwrap().redact(text);
    assert_eq!(redacted, "[CUSTOMER_ID] [TERM] [EMAIL] Help@shop.example +1 202 555 0143");
}

#[test]
fn a_term_is_masked_though_it_is_also_to_be_kept() {
    let options = Options::default()
        .term("bluebird")
        .term("Redwing")
        .keep("Project Bluebird")
        .keep("redwing");
    let redacted = Redactor::new(options).unwrap().redact("Project Bluebird, redwing");
    assert_eq!(redacted, "Project [TERM], [TERM]");
}

#[test]
fn a_region_makes_its_bare_numbers_count() {
    let in_singapore = Redactor::new(Options::default().region("SG")).unwrap();
    assert_eq!(in_singapore.redact("8123 4567"), "[PHONE]");
    assert_eq!(Redactor::default().redact("8123 4567"), "8123 4567");
}

#[test]
fn bad_options_are_refused_by_name() {
    let cases = [
        (Options::default().pattern("TICKET", "(unclosed"), "TICKET"),
        (Options::default().pattern("TICKET", "a*"), "TICKET"),
        (Options::default().pattern("TICKET", r"(\w{900}){900}"), "TICKET"),
        (Options::default().pattern("my ticket", "a"), "my ticket"),
        (Options::default().kinds(["EMALE"]), "EMALE"),
        (Options::default().region("XX"), "XX"),
    ];
    for (options, name) in cases {
        let error = Redactor::new(options).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidOption);
        assert!(error.message().contains(name), "{error}");
    }
}

#[test]
fn an_option_of_the_wrong_type_is_named_and_not_quoted() {
    let error = Options::from_json(r#"{"terms": "Falcon"}"#).unwrap_err();
    assert_eq!(error.message(), "terms: expected a sequence");
}

#[test]
fn long_texts_and_streams_lose_nothing_at_their_seams() {
    let line = |n: usize| format!("{n} é user{n}@example.com paid with 4000 0566 5566 5556\r\n");
    let long_secret =
        format!("password: {}\n", (0..150_000).map(|n| format!("x{n}")).collect::<String>());
    let text: String =
        (0..30_000).map(line).chain([long_secret]).chain((0..100).map(line)).collect();
    let redacted = |n: usize| format!("{n} é [EMAIL] paid with [CARD]\r\n");
    let expected: String = (0..30_000)
        .map(redacted)
        .chain(["password: [PASSWORD]\n".into()])
        .chain((0..100).map(redacted))
        .collect();
    assert!(Redactor::default().redact(&text) == expected);

    let mut stream = Redactor::default().into_redact_stream();
    let characters: Vec<char> = text.chars().collect();
    let streamed: String =
        characters.chunks(70_001).map(|c| stream.push(&String::from_iter(c))).collect();
    assert!(streamed + &stream.finish() == expected);
}

#[test]
fn a_full_names_parts_are_masked_too() {
    let masked = Redactor::default()
        .mask("Will signed. It is from Will Thackeray, of THACKERAY, who will pay.");
    assert_eq!(
        masked,
        "[PERSON_1.first] signed. It is from [PERSON_1], of [PERSON_1.last~2], who will pay."
    );
}

#[test]
fn a_name_that_is_also_a_verb_leaves_buttons_readable() {
    let mut redactor = Redactor::default();
    redactor.declare("name", "Mark Long");
    assert_eq!(
        redactor.mask("Hi Mark. Mark as Read, a long mark"),
        "Hi [PERSON_1.first]. Mark as Read, a long mark"
    );
}

#[test]
fn kinds_can_be_switched_off() {
    let redactor = Redactor::new(Options::default().exclude("person")).unwrap();
    assert_eq!(redactor.redact("Name: Ann Keller, a@example.com"), "Name: Ann Keller, [EMAIL]");
}

#[test]
fn the_callers_spans_are_masked_and_checked() {
    let mut redactor = Redactor::default();
    let span = |range| [Finding::new(Kind::new("drug").unwrap(), range)];
    let text = "é aspirin, then ASPIRIN";
    assert_eq!(redactor.mask_with(text, &span(3..10)).unwrap(), "é [DRUG_1], then [DRUG_1~2]");
    for range in [1..5, 3..3, 3..99] {
        assert_eq!(
            redactor.redact_with(text, &span(range)).unwrap_err().kind(),
            ErrorKind::InvalidOption
        );
    }
}

#[test]
fn a_finding_has_a_confidence_and_a_rule() {
    let found =
        Redactor::default().detect("DE89 3704 0044 0532 0130 00, DE88 3704 0044 0532 0130 00");
    assert_eq!([found[0].rule, found[1].rule], ["iban", "iban"]);
    assert!(found[0].confidence > found[1].confidence);
}

#[test]
fn the_published_schema_is_current() {
    let published: serde_json::Value =
        serde_json::from_str(include_str!("../../docs/options.schema.json")).unwrap();
    assert_eq!(published, Options::schema(), "run: make schema");
    assert!(Options::from_json("\u{FEFF}{\"$schema\": \"x\", \"region\": \"US\"}").is_ok());
}

#[test]
fn a_csv_files_headings_count_however_it_was_saved() {
    for (top, end) in
        [("", "\r"), ("", "\r\n"), ("Report, 2026\n\n", "\n"), ("sep=;\n```csv\n", "\n")]
    {
        let file = |dob: &str| format!("{top}row;dob{end}1;{dob}{end}{end}2;{dob}{end}");
        assert_eq!(Redactor::default().redact(&file("1990-03-14")), file("[DOB]"));
    }
}

#[test]
fn colour_codes_hide_nothing_and_are_kept() {
    let redacted =
        Redactor::default().redact("\x1B[32mAnn Keller\x1B[0m \x1B[1;4mann@example.com\x1B[0m");
    assert_eq!(redacted, "\x1B[32m[PERSON]\x1B[0m \x1B[1;4m[EMAIL]\x1B[0m");
}
