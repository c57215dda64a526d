use maskagent_core::host::{Offsets, Unit};
use maskagent_core::{Action, Options, Redactor, RestoreStream};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const PIECES: &str = "ann@example.com|ANN%40example.com|Ann|Keller|ann keller|+1 202 555 0143|\
    (202) 555-0143|4242 4242 4242 4242|ending in 4242|DE89 3704 0044 0532 0130 00|10.1.2.3|::1a|\
    password: |PIN |born |14 March 1990|Name: |12 High Street|hunter2!|EMAIL|PERSON|email|_|_1|_!1|\\_|\
    .first|~2|[|]|{|}|{{|}}|<|>|【|】| |  |\n|\t|.|,|:|=|@|#|\"|'|(|)|-|+|/|%|%C3|&#|&amp;|\\u|\
    \x1B[1m|\r|;|0|1|42|é|ß|İ|\u{301}|\u{200B}|\u{A0}|４|王|号|😀|\u{FFFC}";

/// Values, placeholder look-alikes, escapes and odd characters, run together.
fn text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        8 => proptest::sample::select(PIECES.split('|').collect::<Vec<_>>()).prop_map(String::from),
        1 => any::<char>().prop_map(String::from),
        1 => "[0-9A-Za-z]{1,12}",
    ];
    proptest::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

fn redactor() -> Redactor {
    let mut redactor = Redactor::new(Options::default().region("US").term("ß王")).unwrap();
    for (key, value) in
        [("name", "Ann Keller"), ("email", "ann@example.com"), ("dob", "1990-03-14")]
    {
        redactor.declare(key, value);
    }
    redactor
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(2000, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn restoring_undoes_masking(first in text(), second in text()) {
        let mut redactor = redactor();
        let masked = [redactor.mask(&first), redactor.mask(&second)];
        prop_assert_eq!(redactor.restore(&masked[0]), first);
        prop_assert_eq!(redactor.restore(&masked[1]), second);
    }

    #[test]
    fn restoring_undoes_masking_in_json(key in text(), value in text()) {
        let (mut redactor, document) = (redactor(), serde_json::json!({"note": value, key: [true]}));
        let masked = redactor.mask_json(&document);
        prop_assert_eq!(redactor.restore_json(&masked), document);
    }

    #[test]
    fn restoring_undoes_masking_in_html(text in text()) {
        // A value is restored with its special characters escaped, in whichever way they were.
        let html = format!("<p>{}</p>", text.replace(['<', '>', '&', '"', '\''], " "));
        let mut redactor = redactor();
        let masked = redactor.mask_html(&html);
        prop_assert_eq!(redactor.restore_html(&masked), html);
    }

    #[test]
    fn a_declared_value_never_survives(before in text(), after in text()) {
        let masked = redactor().mask(&format!("{before} ann@example.com {after}"));
        prop_assert!(!masked.contains("ann@") && !masked.contains("@example.com"), "{}", masked);
    }

    #[test]
    fn a_stream_restores_like_the_whole(text in text(), size in 1usize..9) {
        let redactor = redactor();
        let mut stream = RestoreStream::default();
        let characters: Vec<char> = text.chars().collect();
        let streamed: String =
            characters.chunks(size).map(|chunk| stream.push(&redactor, &String::from_iter(chunk))).collect();
        prop_assert_eq!(streamed + &stream.finish(&redactor), redactor.restore(&text));
    }

    #[test]
    fn findings_are_ordered_and_convert_to_other_units(text in text()) {
        let (mut end, mut offsets) = (0, Offsets::new(&text, Unit::Utf16));
        for finding in redactor().detect(&text) {
            prop_assert!(end <= finding.start && finding.start < finding.end);
            prop_assert_eq!(offsets.in_units(finding.end), text[..finding.end].encode_utf16().count());
            let start = text[..finding.start].encode_utf16().count();
            prop_assert_eq!(offsets.in_bytes(start), finding.start);
            end = finding.end;
        }
    }

    #[test]
    fn any_data_can_be_declared_and_split(key in text(), value in text(), kind in 0usize..7) {
        let mut redactor = Redactor::default();
        let key = ["name", "address", "phone", "dob", "expiry", "card", &key][kind];
        let placeholder = redactor.declare(key, &value);
        prop_assert_eq!(&redactor.restore(&placeholder), &value);
        for part in "first middle last day month year street unit city state postcode country code last4".split(' ') {
            let named = placeholder.replace("]", &format!(".{part}]"));
            prop_assert!(value.is_empty() || !redactor.restore(&named).is_empty());
        }
        let masked = redactor.mask(&value);
        prop_assert_eq!(redactor.restore(&masked), value);
    }

    #[test]
    fn an_action_is_found_in_any_prose(before in text(), after in text()) {
        let reply = format!("{before}\n{{\"type\":\"CLICK\",\"target\":\"e1\"}}{after}");
        prop_assert_eq!(Action::parse(&reply).unwrap(), Action::Click { target: "e1".into() });
    }
}

#[test]
fn offsets_convert_both_ways_over_any_distance() {
    let text = "aé中😀 plain words ".repeat(30);
    for (unit, step) in
        [(Unit::CodePoint, 1), (Unit::CodePoint, 97), (Unit::Utf16, 1), (Unit::Utf16, 97)]
    {
        let [mut there, mut back] = [(); 2].map(|()| Offsets::new(&text, unit));
        for byte in text.char_indices().map(|own| own.0).step_by(step).chain([text.len(), 0]) {
            let before = &text[..byte];
            let units = if unit == Unit::Utf16 {
                before.encode_utf16().count()
            } else {
                before.chars().count()
            };
            assert_eq!((there.in_units(byte), back.in_bytes(units)), (units, byte));
        }
    }
}

#[test]
fn a_look_alike_beside_a_value_and_a_line_break_within_one_restore_exactly() {
    let mut redactor = redactor();
    let (json, html) = (r#"{"note":"EMAIL_1Ann"}"#, "<p>Ann\nAnn </p>");
    let masked = (redactor.mask_json_text(json).unwrap(), redactor.mask_html(html));
    assert_eq!(redactor.restore_json_text(&masked.0).unwrap(), json);
    assert_eq!(redactor.restore_html(&masked.1), html);
}
