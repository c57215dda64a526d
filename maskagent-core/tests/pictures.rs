//! What is covered in a picture, given what an engine has read there.

use std::io::Cursor;

use maskagent_core::{ErrorKind, Picture, Reading, Redactor, Word};

const WIDTH: usize = 600;
const HEIGHT: usize = 200;
const LETTER: f64 = 10.0;

fn white() -> Picture {
    let mut file = Vec::new();
    let mut writer =
        png::Encoder::new(&mut file, WIDTH as u32, HEIGHT as u32).write_header().unwrap();
    writer.write_image_data(&[255; WIDTH * HEIGHT]).unwrap();
    writer.finish().unwrap();
    Picture::from_png(&file).unwrap()
}

/// A word that ends in `?` is one of which the engine is unsure.
fn line(text: &str, left: f64, top: f64, slope: f64) -> Vec<Word> {
    let mut x = left;
    let word = |written: &str| {
        let (start, y) = (x, top + slope * x);
        x += LETTER * (written.len() + 1) as f64;
        let confidence = if written.ends_with('?') { 0.3 } else { 0.99 };
        Word {
            text: written.trim_end_matches('?').into(),
            area: [start, y, x, y + 16.0],
            confidence,
        }
    };
    text.split(' ').map(word).collect()
}

fn reading(lines: &[&str]) -> Reading {
    let lines = lines.iter().enumerate().map(|(row, text)| line(text, 0.0, 20.0 * row as f64, 0.0));
    Reading { lines: lines.collect(), ..Reading::default() }
}

/// The masked text, and whether a point is covered.
fn masked(
    redactor: &mut Redactor,
    reading: Reading,
) -> (String, impl Fn(usize, usize) -> bool + use<>) {
    let masked = redactor.mask_image(white(), reading).unwrap();
    let mut reader = png::Decoder::new(Cursor::new(masked.image.png())).read_info().unwrap();
    let mut pixels = vec![0; WIDTH * HEIGHT * 3];
    reader.next_frame(&mut pixels).unwrap();
    (masked.text.into(), move |x: usize, y: usize| pixels[(y * WIDTH + x) * 3] == 0)
}

fn text_of(lines: &[&str]) -> String {
    masked(&mut Redactor::default(), reading(lines)).0
}

#[test]
fn only_the_words_of_a_value_are_covered() {
    let (text, is_covered) = masked(&mut Redactor::default(), reading(&["to ann@example.com now"]));
    assert_eq!(text, "to [EMAIL_1] now");
    assert_eq!([29, 30, 189, 190].map(|x| is_covered(x, 0)), [false, true, true, false]);
}

#[test]
fn a_label_finds_its_value_across_a_gap_in_a_crooked_photo() {
    let lines = [
        ("hunter2xq", 400.0, 10.0),
        ("Your new login for the shop", 0.0, 30.0),
        ("Password:", 0.0, 10.0),
    ];
    let lines = lines.map(|(text, left, top)| line(text, left, top, 0.08)).to_vec();
    let (text, _) = masked(&mut Redactor::default(), Reading { lines, ..Reading::default() });
    assert_eq!(text, "Password:\t[PASSWORD_1]\nYour new login for the shop");
}

#[test]
fn a_line_with_an_unsure_word_is_withheld() {
    assert_eq!(text_of(&["Welcome", "Passvvord? hunter2xq"]), "Welcome\n(unread)");
    let found = |area| Reading {
        lines: vec![vec![Word { text: String::new(), area, confidence: 0.0 }]],
        ..Reading::default()
    };
    let is_covered = |area| masked(&mut Redactor::default(), found(area)).1(5, 5);
    assert!(is_covered([0.0, 0.0, 48.0, 30.0]) && is_covered([0.0, 0.0, 20.0, 90.0]));
    assert!(!is_covered([0.0, 0.0, 150.0, 140.0]), "a round thing is no text");
}

#[test]
fn a_misreading_does_not_hide_a_value_from_the_rules() {
    assert_eq!(text_of(&["write to ann@example,com now"]), "write to (unread) now");
    assert_eq!(text_of(&["ring 2O2 555 01431 now"]), "ring (unread) now");
    assert_eq!(text_of(&["On 2024-03-14 1,200.50 1,300.75"]), "On 2024-03-14 1,200.50 1,300.75");
    let mut redactor = Redactor::default();
    redactor.declare("username", "qorvathbrindle");
    let lines = ["won by q0rvath brindIe today", "won by qorvathbrindle today"];
    let expected = "won by (unread) today\nwon by [USERNAME_1] today";
    assert_eq!(masked(&mut redactor, reading(&lines)).0, expected);
}

#[test]
fn cards_and_identity_documents_are_covered_whole() {
    let face = vec![[400.0, 50.0, 450.0, 100.0]];
    let documents = [
        reading(&["Gold", "4242 4242 4242 4242"]),
        reading(&["Gold", "4242 4242 4242 4243"]),
        reading(&["Date of birth: 14 March 1990"]),
        reading(&["P<UTOQORVATH<<ZED<<<<<<<<"]),
        Reading { faces: face.clone(), ..reading(&["Staff", "Floor", "Two", "East", "Wing"]) },
    ];
    for document in documents {
        let (text, is_covered) = masked(&mut Redactor::default(), document);
        assert!(text.is_empty() && is_covered(WIDTH - 1, HEIGHT - 1), "{text}");
    }
    let advertisement = Reading { faces: face, ..reading(&["Summer sale"]) };
    let (text, is_covered) = masked(&mut Redactor::default(), advertisement);
    assert!(text == "Summer sale" && is_covered(400, 40) && !is_covered(WIDTH - 1, HEIGHT - 1));
}

#[test]
fn a_number_is_found_across_wide_gaps_and_an_axis_is_none() {
    let spread = |groups: [&str; 4]| {
        let lines = (0..4).map(|at| line(groups[at], 120.0 * at as f64, 0.0, 0.0)).collect();
        masked(&mut Redactor::default(), Reading { lines, ..Reading::default() }).0
    };
    assert_eq!(spread(["4000", "0566", "5566", "5556"]), "");
    assert_eq!(spread(["2021", "2022", "2023", "2024"]), "2021\t2022\t2023\t2024");
    assert_eq!(
        text_of(&["2021 2022 2023 2024", "0 250 500 750"]),
        "2021 2022 2023 2024\n0 250 500 750"
    );
    assert_eq!(text_of(&["see No.123456789012 here"]), "see (unread) here");
}

#[test]
fn a_reading_in_other_units_is_refused() {
    let mut in_percent = reading(&["ann@example.com"]);
    in_percent.lines[0][0].confidence = 97.0;
    let with_sizes = Reading { faces: vec![[300.0, 100.0, 50.0, 50.0]], ..Reading::default() };
    for wrong in [in_percent, with_sizes] {
        let error = Redactor::default().redact_image(white(), wrong).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Detector);
    }
    assert_eq!(Picture::from_png(b"GIF89a").unwrap_err().kind(), ErrorKind::InvalidOption);
}
