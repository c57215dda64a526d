use maskagent_core::{ErrorKind, Kind, Options, Redactor};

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
    let error = maskagent_core::from_json::<Options>(r#"{"terms": "Falcon"}"#).unwrap_err();
    assert_eq!(error.message(), "terms: expected a sequence");
}

#[test]
fn long_texts_and_streams_lose_nothing_at_their_seams() {
    let line = |n: usize| format!("{n} é user{n}@example.com paid with 4000 0566 5566 5556\r\n");
    let long_secret =
        format!("password: {}\n", (0..150_000).map(|n| format!("x{n}")).collect::<String>());
    let text: String =
        (0..20_000).map(line).chain([long_secret]).chain((0..100).map(line)).collect();
    let redacted = |n: usize| format!("{n} é [EMAIL] paid with [CARD]\r\n");
    let expected: String = (0..20_000)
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
