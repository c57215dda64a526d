use maskagent_core::{Action, ErrorKind, FieldValue};

#[test]
fn the_base_actions_are_read_exactly() {
    let text = String::from;
    let cases = [
        (
            r##"{"type": "CLICK",  "target": "#submit-button"}"##,
            Action::Click { target: text("#submit-button") },
        ),
        (
            r#"{"type": "TYPE", "target": "e1", "value": "[EMAIL_1]"}"#,
            Action::Type { target: text("e1"), value: text("[EMAIL_1]") },
        ),
        (
            r#"{"type": "SELECT", "target": 7, "value": 3}"#,
            Action::Select { target: text("e7"), value: text("3") },
        ),
        (
            r#"{"type": "SCROLL", "target": "down"}"#,
            Action::Scroll { target: text("down"), direction: None },
        ),
        (r#"{"type": "DONE"}"#, Action::Done { answer: None, success: None }),
        (
            r#"<think>{"type": "CLICK", "target": "e1"}</think>{"action": {"type": "done", "answer": "a"}}"#,
            Action::Done { answer: Some(text("a")), success: None },
        ),
    ];
    for (reply, action) in cases {
        assert_eq!(Action::parse(reply).unwrap(), action);
    }
}

#[test]
fn fill_takes_a_list_or_a_map() {
    let fill =
        Action::Fill { fields: vec![FieldValue { target: "e1".into(), value: "true".into() }] };
    for fields in [r#"[{"target": "e1", "value": "true"}]"#, r#"{"e1": true}"#] {
        assert_eq!(
            Action::parse(&format!(r#"{{"type": "FILL", "fields": {fields}}}"#)).unwrap(),
            fill
        );
    }
}

#[test]
fn a_bad_reply_is_told_what_is_wrong() {
    let cases = [
        ("I would click the button", "no action found"),
        (r#"{"type": "CLICK", "target": "e1""#, "no action found"),
        (r#"{"type": "JUMP"}"#, "expected one of `CLICK`"),
        (r#"{"type": "TYPE", "target": "e1"}"#, "missing field `value`"),
    ];
    for (reply, cause) in cases {
        let error = Action::parse(reply).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidAction);
        assert!(error.message().contains(cause), "{error}");
    }
}
