//! CSV, Markdown, SQL, logs and mail keep their shape and lose their values.

use maskagent_core::{FileOptions, FileStream, Format, Mode, Options, Redactor};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn options(mode: Mode, format: Option<Format>) -> FileOptions {
    let mut options = FileOptions::default();
    (options.mode, options.format) = (mode, format);
    options
}

fn redact(text: &str, format: Option<Format>) -> String {
    Redactor::default().convert(text, options(Mode::Redact, format)).unwrap().0
}

/// Each «value» is to become one label. The rest is to stay, and masking is to be reversible.
#[track_caller]
fn check(format: Option<Format>, marked: &str) {
    let text = marked.replace(['«', '»'], "");
    let blank = |pattern, text: &str| {
        regex::Regex::new(pattern).unwrap().replace_all(text, "█").into_owned()
    };
    assert_eq!(blank(r"\[[A-Z_]+\]", &redact(&text, format)), blank("«[^»]*»", marked));
    let mut redactor = Redactor::default();
    let (masked, _) = redactor.convert(&text, options(Mode::Mask, format)).unwrap();
    assert_eq!(redactor.convert(&masked, options(Mode::Restore, format)).unwrap().0, text);
}

#[test]
fn a_heading_holds_however_the_table_is_written() {
    let title = "Customer export, third quarter, as agreed with the office\n".repeat(30);
    let others = |cell: &str| (0..99).map(|n| format!("{cell}{n},")).collect::<String>();
    for table in [
        "id,note,dob\n1,\"two\nlines\",«1984-11-03»\n2,ok,«1990-02-17»\n",
        "id,plan,note,dob,passport\n1,free,«1984-11-03»,«X1234567»\n2,pro,ok,«1990-02-17»,«Y7654321»\n",
        "item,password,dob\n5\" nail,«hunter»,«1984-11-03»\nbolt,«swordfish»,«1990-02-17»\n",
        "item,password\n\"5 nail,«hunter»\n\"bolt\",«swordfish»\nnut,«opensesame»\n",
        &format!("{title}id,dob,plan\n1,«1984-11-03»,free\n2,«1990-02-17»,pro\n"),
        "Customer name list,,\n,,\nid,dob,plan\n1,«1984-11-03»,free\n",
        &format!("{}dob\n{}«1984-11-03»\n", others("c"), others("")),
        "password\n«correct horse battery staple»\n«a;b»\n«password»\n",
        "Date of birth\r\n«03/11/1984»\r\n«3 March 1990»\r\n",
        "Full name\n«Keller, Ann»\n«Qorvath, Zed»\n«Roe, Bob»\n",
        "id;Passport No.;Date of birth (YYYY-MM-DD)\n1;«X1234567»;«1984-11-03»\n",
        "\u{FEFF}sep=;\nid;PASSWORD *\n1;«correct horse battery staple»\n",
        "id\tsurname\n1\t«qorvath»\n",
        "id, surname, password\n1, «qorvath», \"«a, b»\"\n",
        "id,password\n1,\"«say \"\"hi\"\"»\"\n2,n/a\n3,\n",
        "id,password\n1,«a\\,b»\n2,«c\\,d»\n",
        "'id','password'\n'1','«it''s, ok»'\n",
        "Field,Value\nName,«Zed Qorvath»\nPassword,«hunter»\nDate of birth,«1984-11-03»\nPlan,free\n",
        "id,dob\n1,«1984-11-03»\nid,dob\n2,«1990-02-17»\n\npassword,product\n«hunter»,nail\n",
        "id,data\n1,\"{\"\"surname\"\": \"\"«qorvath»\"\"}\"\n",
        "email,address,zip,city,plan\n«a@example.com»,«123 Kevin Causeway Apt. 699»,«72215»,«Andrewbury»,free\n",
        "id,password\n1,«password»\n2,«name»\n",
        "Name,Email,Total\n#1001,«a@example.com»,5\n",
        "id,channel,total\n1,email,30\n2,phone,12\n3,email,7\n",
        "Key,Product name,password_changed,Tokens\nAB-1,Allegra,2020-01-02,1500\n",
    ] {
        check(Some(Format::Csv), table);
    }
}

#[test]
fn a_heading_holds_however_much_text_comes_before_it() {
    let tables = [
        "id,surname,password\n1,«qorvath»,«correct horse»\n2,«vexin»,\"«a, b»\"\n3,n/a,\n",
        "\"id\";\"Date of birth\";\"plan\"\r\n1;«1984-11-03»;free\r\n\r\n2;«1990-02-17»;pro\r\n",
        "surname\tplan\n«qorvath»\tfree\n«vexin»\tpro\n",
        "Customer list,,\nid,Passwort,Tarif\n1,«geheimes wort»,frei\n",
        "id,plan,dob\n1,free,«1984-11-03»\n\npassword,product,surname\n«hunter»,nail,«qorvath»\n",
        "plan,password\nPro2,«Hunter2!»\n",
        "no, plan, password\n1, free, «hunter»\n2, pro, «swordfish»\n",
        "dob,note,passport\n«1984-11-03»,\"two\nlines\",«X1234567»,\n",
        "Export,third quarter\nid,surname,plan\n1,«qorvath»,free\n",
        "id, surname, password\n1, «qorvath», «correct horse»\n2, «vexin», \"«a, b»\"\n",
        "Hello, all\nSurname; Password\r\n«qorvath»; «hunter*»\r\n\r\nThat is all; enjoy it.\n",
        "id,note,password\n1,\"two\nlines, \"\"quoted\"\"\",«hunter»\n2,ok,\"«sword\nfish»\"\n",
        "note\tsurname\n\"two\r\nlines\"\t«qorvath»\n",
        "item,password\n5\" nail,«hunter»\n\"5 nail,«swordfish»\n\"bolt\",«opensesame»\n",
        "id,plan,note,dob\n1,free,«1984-11-03»\n2,pro,late, «again»,«1990-02-17»\n",
        &format!("id,surname,plan\n{}", "1,«qorvath»,12,\n".repeat(6)),
        "id,plan,dob\n1,free,«1984-11-03»\n\n2,«1990-02-17»\n3,pro,«1971-05-09»\n",
        "id,plan,dob\n1,free,«1984-11-03»\npassword,surname\n«hunter»,«qorvath»\n",
        "surname,password,plan\n«qorvath»,«hunter»,free\n12:00:07,250 INFO export done\n",
        "surname,password,plan\n«qorvath»,«hunter»,free\n\nsku,weight\nnail,light\n",
    ];
    let others = [
        "id,channel,total\n1,email,30\n2,phone,12\n",
        "Bring a pen, paper, password\nand, if you like, lunch\n",
        "name, email, password\nare asked for when you sign up for the first time, and never again.\n",
        "call(\n    username, password,\n    host, port,\n)\n",
        "INFO,reset,surname,done\nINFO,open,page,done\n",
        "type T struct {\n\tBirthday\tstring\n\tRetries\tint\n}\n",
    ];
    for table in tables.into_iter().chain(others) {
        let above = "All is well, and the export follows.\n".repeat(300);
        check(None, &format!("{above}{table}"));
        check(Some(Format::Text), &format!("{above}{table}{above}"));
    }
}

#[test]
fn a_heading_after_that_of_passwords_does_not_make_the_line_a_form() {
    for headings in
        ["id\tpassword\tcreated_at", "id\tpassword\tisActive", "\"id\"\t\"password\"\t\"total\""]
    {
        let redacted = Redactor::default().redact(&format!("{headings}\n1\tkezica\t5\n"));
        assert!(redacted.ends_with("\n1\t[PASSWORD]\t5\n"), "{redacted}");
    }
    check(Some(Format::Text), "Username\t«site_admin»\nRole\teditor\n");
}

#[test]
fn json_lines_of_no_stated_format_are_read_by_their_keys() {
    let records =
        "{\"user\": {\"name\": \"«qorvath»\"}, \"password\": [\"«plain words»\"]}\n".repeat(20);
    check(None, &records);
    check(
        None,
        &format!("{records}Password:\n«hunter2!»\n{records}{{\"cut\": \"«ann@example.com»"),
    );
}

#[test]
fn no_finding_crosses_a_cell_or_a_quote() {
    let link = "id,link,plan\n1,https://a.example/r?token=«abcd1234efgh5678»,free\n2,none,pro\n3,none,pro\n";
    check(Some(Format::Csv), link);
    check(None, link);
    let headless = "7,123 Kevin Causeway Apt. 699,72215,Andrewbury,free\n".repeat(3);
    for row in redact(&headless, None).lines() {
        assert!(
            row.split(',').count() == 5
                && row.starts_with("7,[ADDRESS],")
                && row.ends_with(",free"),
            "{row}"
        );
    }
    let pasted = "Rows:\nname,address,zip,plan\nAnn Keller,123 Kevin Causeway Apt. 699,72215,free";
    assert_eq!(
        Redactor::default().redact(pasted),
        "Rows:\nname,address,zip,plan\n[PERSON],[ADDRESS],[ADDRESS],free"
    );
    check(None, "User(first_name='«Zed»', last_name='«O'Neil»', age=3)");
}

#[test]
fn a_look_alike_in_a_table_comes_back_as_it_was() {
    let (mut redactor, table) =
        (Redactor::default(), "email,note\nann@example.com,see [EMAIL_1]\n");
    let masked = redactor.convert_csv(table, Mode::Mask, [].into()).unwrap();
    assert_eq!(masked, "email,note\n[EMAIL_1],see [EMAIL_!1]\n");
    assert_eq!(redactor.convert_csv(&masked, Mode::Restore, [].into()).unwrap(), table);
}

#[test]
fn a_value_is_quoted_in_a_table_that_a_model_wrote() {
    let mut redactor = Redactor::default();
    redactor.declare("name", "Keller, Ann \"Annie\"");
    let restored = redactor.convert_csv(
        "who,n\n[PERSON_1],1\n\"for [PERSON_1]\",2\n",
        Mode::Restore,
        [].into(),
    );
    assert_eq!(
        restored.unwrap(),
        "who,n\n\"Keller, Ann \"\"Annie\"\"\",1\n\"for Keller, Ann \"\"Annie\"\"\",2\n"
    );
}

#[test]
fn a_rule_names_a_column() {
    let table = "Diagnosis,Support email\nflu,help@example.com\n";
    let rules = |heading: &str| {
        [(heading.into(), "health".into()), ("support_email".into(), "keep".into())].into()
    };
    let mut redactor = Redactor::default();
    assert_eq!(
        redactor.convert_csv(table, Mode::Redact, rules("diagnosis")).unwrap(),
        "Diagnosis,Support email\n[HEALTH],help@example.com\n"
    );
    let error = redactor.convert_csv(table, Mode::Redact, rules("diagnose")).unwrap_err();
    assert_eq!(error.message(), "there is no column \"diagnose\"");
}

#[test]
fn a_rule_holds_in_markdown_too() {
    let mut options = options(Mode::Redact, Some(Format::Markdown));
    options.columns.insert("Diagnosis".into(), "HEALTH".into());
    let (text, remarks) = Redactor::default()
        .convert("| Id | Diagnosis |\n|--|--|\n| 1 | asthma |", options)
        .unwrap();
    assert!(text.ends_with("| 1 | [HEALTH] |") && remarks.used_columns.contains("Diagnosis"));
}

#[test]
fn markdown_tables() {
    for table in [
        "# People\n\n| id | Passport No. | password |\n|--|--|--|\n| 1 | `«X1234567»` | «correct horse battery staple» |\n| 2 | |\n\nDone.",
        "id | Date of birth (YYYY-MM-DD)\n:-- | --:\n1 | «1984-11-03» | «ann@example.com»\n",
        "| Field | Value |\n|--|--|\n| **Password** | «correct horse» |\n| Plan | free |\n",
        "> | surname | n |\n> |--|--|\n> | [«qorvath»](/u/«qorvath») | 1 |\n",
    ] {
        check(Some(Format::Markdown), table);
    }
}

#[test]
fn sql_printed_tables_cards_and_access_logs() {
    for text in [
        "INSERT INTO t (id, first_name, last_name, dob) VALUES (1, '«zed»', '«O''Qor, jr»', '«1984-11-03»'),\n (2, NULL, '«vath»', DATE '«1990-02-17»');",
        "insert into `t` (`password`, `plan`) values ('«correct horse»', 'free');",
        "CREATE TABLE `u` (\n  `id` int(11),\n  email varchar(255),\n  password varchar(255),\n  PRIMARY KEY (`id`)\n);\nINSERT INTO `u` VALUES (1,NULL,'«correct horse»');\nINSERT INTO v VALUES (1,NULL,'free');",
        "Rows:\n   id first_name     full name         dob plan\n0   1     «korvin»   «Zed Qorvath»  «1985-03-14» free\n1   2    «mirelle»   «Bob Ulthaar»  «1990-01-01»  pro\nDone.",
        "ID   SURNAME     PASSWORD       PLAN\n1    «qorvath»     «correct horse»  free\n",
        "BEGIN:VCARD\nN:«Ulthar»;«Korvin»;;;\nBDAY:«19850314»\nitem1.ADR;TYPE=HOME:;;«12 Larkfield»;«Dayton»\nEND:VCARD\nN:1\n",
        "INSERT INTO t (first_name, password) VALUES (?, :password);",
        "COPY public.t (id, surname, plan) FROM stdin;\n1\t«qorvath»\tfree\n2\t\\N\tpro\n\\.\n3\tsome\tthing\n",
        "«203.0.113.9» - «frank» [10/Oct/2026:13:55:36 -0700] \"GET / HTTP/1.0\" 200 2326\n«203.0.113.9» - - [10/Oct/2026:13:55:37 -0700] \"GET / HTTP/1.0\" 200 2326\n",
    ] {
        check(None, text);
    }
}

fn streamed(redactor: &mut Redactor, text: &str, mode: Mode) -> String {
    let mut stream = FileStream::new(options(mode, None)).unwrap();
    let mut output = String::new();
    for chunk in text.as_bytes().chunks(50_001) {
        output += &stream.push(redactor, str::from_utf8(chunk).unwrap()).unwrap();
    }
    assert!(!output.is_empty(), "nothing came before the end");
    output + &stream.finish(redactor).unwrap()
}

#[test]
fn headings_hold_to_the_end_of_a_long_stream() {
    let filler = "x".repeat(320);
    let rows = |row: &dyn Fn(usize) -> String| (0..7000).map(row).collect::<String>();
    for text in [
        format!("id,note,password\r\n{}", rows(&|n| format!("{n},\"a\r\n{filler}\",hush {n}\r\n"))),
        format!(
            "{}id;note;password\n{}",
            "All is well.\n".repeat(300),
            rows(&|n| format!("{n};{filler};hush {n}\n"))
        ),
        rows(&|n| format!("{{\"note\": \"{filler}\", \"password\": [\"hush {n}\"]}}\n")),
        format!(
            "INSERT INTO t (id, note, password) VALUES\n{}(0, '', '');",
            rows(&|n| format!("({n}, '{filler}', 'hush {n}'),\n"))
        ),
        format!(
            "INSERT INTO t (id, note, password) VALUES {}(0, '', '');",
            rows(&|n| format!("({n},'a {filler}','hush {n}'),"))
        ),
        format!(
            "CREATE TABLE t (id int, note text, password text) ENGINE=InnoDB;\nINSERT INTO t VALUES {}(0, '', '');",
            rows(&|n| format!("({n},'a {filler}','hush {n}'),"))
        ),
    ] {
        let mut redactor = Redactor::default();
        let redacted = streamed(&mut redactor, &text, Mode::Redact);
        assert_eq!(
            (redacted.matches("[PASSWORD]").count(), redacted.matches("hush").count()),
            (7000, 0)
        );
        let masked = streamed(&mut redactor, &text, Mode::Mask);
        assert!(
            !masked.contains("hush") && streamed(&mut redactor, &masked, Mode::Restore) == text
        );
    }
}

#[test]
fn a_picture_in_json_or_markdown_is_hidden_whole_unless_it_is_excluded() {
    let picture = format!(
        "data:image/png;base64,iVBORw0KGgo{}",
        "AKIAIOSFODNN7EXAMPLE/4242424242424242+".repeat(3)
    );
    let value =
        serde_json::json!({"model": "claude-sonnet-4-5", "token": picture, "data": picture[22..]});
    let mut redactor = Redactor::default();
    let masked = redactor.mask_json(&value);
    let hidden = serde_json::json!({"model": "claude-sonnet-4-5", "token": "[PICTURE_1]", "data": "[PICTURE_2]"});
    assert_eq!(masked, hidden);
    assert_eq!(redactor.restore_json(&masked), value);
    check(Some(Format::Markdown), &format!("# Card\n\n![front](«{picture}»)\n"));

    let mut options = Options::default();
    options.exclude = vec!["PICTURE".into()];
    assert_eq!(Redactor::new(options).unwrap().mask_json(&value), value);
}

const MAIL: &str = "From: =?utf-8?q?Qorvath=2C_Z=C3=A9d?= <zed@example.com>\r
To: Support <help@example.org>\r
Subject: =?utf-8?b?Rm9yIEJyaW5kbGV3aWNr?=\r
MIME-Version: 1.0\r
Content-Type: multipart/mixed; boundary=b\r
\r
--b\r
Content-Type: text/plain; charset=iso-8859-1\r
Content-Transfer-Encoding: quoted-printable\r
\r
Caf=E9: card 4242 4242 =\r
4242 4242\r
--b\r
Content-Type: application/octet-stream; name=people.csv\r
Content-Transfer-Encoding: base64\r
\r
aWQsc3VybmFtZQoxLEJyaW5kbGV3aWNrCg==\r
--b\r
Content-Type: application/pdf\r
Content-Disposition: attachment; filename=\"Brindlewick.pdf\"\r
Content-Transfer-Encoding: base64\r
\r
JVBERi0xLjQ=\r
--b\r
Content-Type: message/rfc822\r
\r
Content-Type: text/html\r
Content-Transfer-Encoding: base64\r
\r
PGI+YW5uPC9iPkBleGFtcGxlLmNvbQ==\r
--b--\r
";

/// The headers From, To and Subject, and then the text of each part.
fn read_mail(mail: &[u8]) -> Vec<String> {
    let mail = mailparse::parse_mail(mail).unwrap();
    let text = |part: &mailparse::ParsedMail| match part.ctype.mimetype.as_str() {
        "message/rfc822" => {
            mailparse::parse_mail(&part.get_body_raw().unwrap()).unwrap().get_body().unwrap()
        }
        _ => part.get_body().unwrap(),
    };
    let headers = mail.headers[..3].iter().map(|header| header.get_value());
    headers.chain(mail.subparts.iter().map(text)).map(|text| text.trim_end().into()).collect()
}

#[test]
fn mail_is_decoded_and_an_unreadable_attachment_is_dropped() {
    let mut redactor = Redactor::default();
    let (redacted, remarks) =
        redactor.convert_mail(MAIL.as_bytes(), options(Mode::Redact, None)).unwrap();
    let expected = [
        "\"[PERSON]\" <[EMAIL]>",
        "\"Support\" <[EMAIL]>",
        "For [PERSON]",
        "Café: card [CARD]",
        "id,surname\n1,[PERSON]",
        "(An attachment that cannot be masked was dropped here: [PERSON].pdf, application/pdf.)",
        "<b>[EMAIL]</b>",
    ];
    assert_eq!(read_mail(&redacted), expected);
    assert!(
        remarks.notes.len() == 1
            && remarks.notes[0].contains("dropped")
            && redactor.vault().is_empty()
    );

    let (masked, _) = redactor.convert_mail(MAIL.as_bytes(), options(Mode::Mask, None)).unwrap();
    let (restored, _) = redactor.convert_mail(&masked, options(Mode::Restore, None)).unwrap();
    let expected = [
        "\"Qorvath, Zéd\" <zed@example.com>",
        "\"Support\" <help@example.org>",
        "For Brindlewick",
        "Café: card 4242 4242 4242 4242",
    ];
    assert_eq!(read_mail(&restored)[..4], expected);
}

#[test]
fn each_message_of_a_mailbox_is_read() {
    let mailbox = format!("From zed@example.com Sat Jan  3 01:05:34 2026\r\n{MAIL}\r\n").repeat(2);
    let (redacted, remarks) =
        Redactor::default().convert_mail(mailbox.as_bytes(), FileOptions::default()).unwrap();
    assert_eq!(
        (
            String::from_utf8(redacted).unwrap().matches("From [EMAIL] Sat").count(),
            remarks.notes.len()
        ),
        (2, 2)
    );
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_survives_masking_as_any_format(
        pieces in prop::collection::vec(prop::sample::select(vec![
            ",", ";", "\"", "'", "\\", "\n", "\r\n", "\t", " ", "|", "|--|--|\n", "password", "name", "dob", "é", "名",
            "Ann Keller", "ann@example.com", "1984-11-03", "[EMAIL_1]", "(", ")", " VALUES ", "**", "{\"a\":",
        ]), 0..40),
        format in prop::sample::select(vec![Format::Csv, Format::Markdown, Format::Text]),
    ) {
        let (mut redactor, text) = (Redactor::default(), pieces.concat());
        let (masked, _) = redactor.convert(&text, options(Mode::Mask, Some(format))).unwrap();
        prop_assert!(!masked.contains("ann@example.com"), "{masked:?}");
        prop_assert_eq!(redactor.restore(&masked), text);
        redactor.convert(&masked, options(Mode::Restore, Some(format))).unwrap();
    }
}
