//! JSON and HTML. The cases that every language shares are in `cases/shared.json`.

use maskagent_core::{ErrorKind, Options, Redactor};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

#[test]
fn a_key_says_what_its_value_is() {
    let cases = [
        (
            json!({"password": {"old": "abc", "type": "text"}}),
            json!({"password": {"old": "[PASSWORD]", "type": "text"}}),
        ),
        (
            json!({"passwordConfirmation": "abc", "pin_new": 1}),
            json!({"passwordConfirmation": "[PASSWORD]", "pin_new": "[PIN]"}),
        ),
        (
            json!({"firstName": "qor", "last_name": "vath"}),
            json!({"firstName": "[PERSON]", "last_name": "[PERSON]"}),
        ),
        (
            json!({"name": {"first": "qor", "family": "vath"}}),
            json!({"name": {"first": "[PERSON]", "family": "[PERSON]"}}),
        ),
        (json!({"customer": {"name": "qor"}}), json!({"customer": {"name": "[PERSON]"}})),
        (json!({"name": "qor", "email": "x"}), json!({"name": "[PERSON]", "email": "[EMAIL]"})),
        (
            json!({"phones": ["12", {"value": "34"}]}),
            json!({"phones": ["[PHONE]", {"value": "[PHONE]"}]}),
        ),
        (
            json!({"card": {"number": 1234, "exp_month": 4}}),
            json!({"card": {"number": "[CARD]", "exp_month": "[EXPIRY]"}}),
        ),
        (
            json!({"address": {"city": "Ulm", "state": "BW"}}),
            json!({"address": {"city": "[ADDRESS]", "state": "[ADDRESS]"}}),
        ),
        (
            json!([{"name": "DB_PASSWORD", "value": "a b"}]),
            json!([{"name": "DB_PASSWORD", "value": "[PASSWORD]"}]),
        ),
        (json!({"a@example.com": 1, "b@example.com": 2}), json!({"[EMAIL]": 1, "[EMAIL] #2": 2})),
        (
            json!({"log": "{\"password\":\"hunter22\"}"}),
            json!({"log": "{\"password\":\"[PASSWORD]\"}"}),
        ),
    ];
    for (value, redacted) in cases {
        assert_eq!(Redactor::default().redact_json(&value), redacted);
    }
}

#[test]
fn what_is_not_personal_stays() {
    let value = json!({
        "name": "left-pad", "version": "1.3.0", "license": "MIT", "state": "open", "expires": 3600,
        "usage": {"total_tokens": 4321, "iphone": "15 Pro", "send_email": "weekly"},
        "email_verified": true, "password": null, "phone_type": "work", "token_type": "Bearer",
        "product": {"name": "Trail Runner", "Price": 12.5}, "weather": {"city": "Ulm"}, "user": {"surname": ""},
    });
    assert_eq!(Redactor::default().redact_json(&value), value);
}

#[test]
fn the_options_hold_for_keys_too() {
    let redactor =
        Redactor::new(Options::default().exclude("PERSON").keep("help@shop.example")).unwrap();
    let value = json!({"surname": "Keller", "email": "help@shop.example"});
    assert_eq!(redactor.redact_json(&value), value);
}

#[test]
fn a_json_text_keeps_every_other_byte() {
    let text = "\u{FEFF}{ \"n\" : 1.50e0,\r\n \"t\": \"\\u00e9\\ud800\\n\\u0061nn@example.com\\/\" }\n[123456789012345678901234567890]";
    let redacted = text.replace("\\u0061nn@example.com", "[EMAIL]");
    assert_eq!(Redactor::default().redact_json_text(text).unwrap(), redacted);
    let error = Redactor::default().redact_json_text("{\"a\": hunter2}").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidOption);
    assert_eq!(error.message(), "the text is not valid JSON: expected value at line 1 column 7");
}

#[test]
fn html_is_redacted_in_place() {
    let cases = [
        (
            "<select name=cardnumber><option value=4242424242424242>Visa<p>Ask Ann Keller",
            "<select name=cardnumber><option value=[CARD]>Visa<p>Ask [PERSON]",
        ),
        (
            "<svg><title/></svg><input name=cvc value=123>",
            "<svg><title/></svg><input name=cvc value=[CVC]>",
        ),
        (
            "<!-- <input name=cvc value=123> --><sl-input type=password value=abc",
            "<!-- <input name=cvc value=[CVC]> --><sl-input type=password value=[PASSWORD]",
        ),
        (
            "<b itemprop=birthDate>1987-03-14</b><p id=4242424242424242>",
            "<b itemprop=birthDate>[DOB]</b><p id=[CARD]>",
        ),
        ("Dear Mr. Erdo&gbreve;an,", "Dear Mr. [PERSON],"),
        ("<script>a = 'hi\\nann@example.com'</script>", "<script>a = 'hi\\n[EMAIL]'</script>"),
        ("<P Class=a>ann&#64;example.com &eacute;\r\n", "<P Class=a>[EMAIL] &eacute;\r\n"),
        (
            "<a href='mailto:ann@example.com' title=ann@example.com>",
            "<a href='mailto:[EMAIL]' title=[EMAIL]>",
        ),
        (
            "<tr>\n <td><p>Passport</p></td>\n <td><p>QX12345</p></td>",
            "<tr>\n <td><p>Passport</p></td>\n <td><p>[PASSPORT]</p></td>",
        ),
        (
            "<table><tr><th>No<th>Username<tr><td>1<td>qorvath</table>",
            "<table><tr><th>No<th>Username<tr><td>1<td>[USERNAME]</table>",
        ),
        (
            "<h1>Qorvath</h1><label for=a>Surname</label><input id=a value=Qorvath>",
            "<h1>[PERSON]</h1><label for=a>Surname</label><input id=a value=[PERSON]>",
        ),
        (
            "<input type=PASSWORD value=\"a &amp; b\"><input value=qorvath>",
            "<input type=PASSWORD value=\"[PASSWORD]\"><input value=[VALUE]>",
        ),
        (
            "<input type=hidden name=csrf_token value=abc>",
            "<input type=hidden name=csrf_token value=[SECRET]>",
        ),
        (
            "<textarea name=address>up the hill</textarea>",
            "<textarea name=address>[ADDRESS]</textarea>",
        ),
        (
            "<select name=country><option>Chad<option selected=\"selected\">Jordan</select>",
            "<select name=country><option>Chad<option>Jordan</select>",
        ),
        (
            "<li data-first-name=qor><meta name=username content=vath>",
            "<li data-first-name=[PERSON]><meta name=username content=[USERNAME]>",
        ),
        (
            "<!-- ann@example.com --><script>a = 'bob@example.com'</script>",
            "<!-- [EMAIL] --><script>a = '[EMAIL]'</script>",
        ),
        (
            "<script type=application/ld+json>{\"postalCode\": 89073}</script>",
            "<script type=application/ld+json>{\"postalCode\": \"[ADDRESS]\"}</script>",
        ),
        ("From <ann@example.com> <a title='bob@example.com", "From <[EMAIL]> <a title='[EMAIL]"),
        ("<p a=1 a=ann@example.com></p b=bob@example.com>", "<p a=1 a=[EMAIL]></p b=[EMAIL]>"),
    ];
    for (html, redacted) in cases {
        assert_eq!(Redactor::default().redact_html(html), redacted);
    }
}

#[test]
fn html_without_personal_data_stays() {
    let html = "<!DOCTYPE html><style>p { font: 1em 'Lucida Grande' }</style><path d='M 4111 1111 1111 1111'/>\
        <input type=search value=boots><input type=submit value=Go><input type=hidden name=page value=2>\
        <b data-toggle-password=x data-password=true>true</b><meta name=app:iphone content=Reader><select name=sort><option selected>Price</select>";
    assert_eq!(Redactor::default().mask_html(html), html);
}

#[test]
fn a_restored_value_stays_text_in_html() {
    let mut redactor = Redactor::default();
    redactor.declare("name", "A <b> \"B\"");
    assert_eq!(
        redactor.restore_html("<p title=[PERSON_1]>[PERSON_1]"),
        "<p title=A&#32;&#60;b&#62;&#32;&#34;B&#34;>A &#60;b&#62; &#34;B&#34;"
    );
}

#[test]
fn a_restored_value_stays_a_string_in_a_script() {
    let mut redactor = Redactor::default();
    redactor.declare("name", "O'Qor</script>\\");
    let restored = "<script>a = 'O\\u0027Qor\\u003c/script\\u003e\\u005c'</script>";
    assert_eq!(redactor.restore_html("<script>a = '[PERSON_1]'</script>"), restored);
}

#[test]
fn json_lines_restore_with_their_numbers() {
    let text = "{\"pwd\": \"a\\\"bcd\"}\n[1.10, 12345678901234567890123, \"\\ud83d\"]\n";
    let mut redactor = Redactor::default();
    let masked = redactor.mask_json_text(text).unwrap();
    assert!(masked.contains("[PASSWORD_1]"));
    assert_eq!(redactor.restore_json_text(&masked).unwrap(), text);
}

const MARKUP: &str = r#"(<|>|/|=|"|'| |\r\n|\x00|é|&|&amp;|&#233|<!--|-->|<!|<\?|p|td|<td>|<pre>|<b>|</b>|<script>|</script>|<textarea>|<select name=country>|<option selected|<input value=|\[EMAIL_1\]){0,12}"#;

fn values() -> impl Strategy<Value = Value> {
    let text = r#"(email|name|value|password|é|😀|\\|"|\n| |4111111111111111|ann@example\.com|\[EMAIL_1\]){0,3}"#;
    let leaf = prop_oneof![text.prop_map(Value::from), any::<bool>().prop_map(Value::from)];
    leaf.prop_recursive(3, 12, 3, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::vec((text, inner), 0..3).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::with_cases(1500) })]

    #[test]
    fn no_markup_hides_a_value(before in MARKUP, after in MARKUP) {
        let masked = Redactor::default().mask_html(&format!("{before} qorvath@example.com {after}"));
        prop_assert!(!masked.contains("qorvath"), "{masked:?}");
        prop_assert!(Redactor::default().restore_html(&before).len() <= before.len());
    }

    #[test]
    fn masked_json_restores(value in values()) {
        let mut redactor = Redactor::default();
        let masked = redactor.mask_json(&value);
        prop_assert!(!masked.to_string().contains("ann@"), "{masked}");
        prop_assert_eq!(redactor.restore_json(&masked), value);
    }
}

#[test]
fn a_picture_in_html_is_hidden_whole_and_comes_back() {
    let address =
        format!("data:image/png;base64,iVBORw0KGgo{}=", "AKIAIOSFODNN7EXAMPLE/4242+".repeat(3));
    let places = [
        "<img src='@' alt=Logo>",
        "<img srcset='@ 2x, /a.png 1x'>",
        "<p style='background: url(@)'>Hi",
        "<style>p { background: url(\"@\") }</style>",
        "<script type=application/json>{\"logo\": \"@\"}</script>",
    ];
    for place in places {
        let (mut redactor, html) = (Redactor::default(), place.replace('@', &address));
        assert_eq!(redactor.redact_html(&html), place.replace('@', "[PICTURE]"));
        let masked = redactor.mask_html(&html);
        assert_eq!(masked, place.replace('@', "[PICTURE_1]"));
        assert_eq!(redactor.restore_html(&masked), html);
    }
    let spellings = [
        address.replace('+', "&#x2B;"),
        address.replace('+', "%2B"),
        address.replace('+', "\\u002B\\n").replace('/', "\\u002F"),
        address.replace('/', "\\/"),
        address.replace('+', "+\n  "),
        address.replace("data:image/png", "DATA:image/svg+xml;charset=utf-8"),
    ];
    for spelling in spellings {
        let html = format!("<img src='{spelling}'>");
        assert_eq!(Redactor::default().mask_html(&html), "<img src='[PICTURE_1]'>");
    }
    let mut options = maskagent_core::Options::default();
    options.exclude = vec!["PICTURE".into()];
    let html = format!("<img src='{address}'>");
    assert_eq!(Redactor::new(options).unwrap().mask_html(&html), html);
}
