//! Long texts and batches give the same on any number of threads.

use std::sync::{Arc, Mutex};

use maskagent_core::{CustomDetector, Error, ErrorKind, Options, Redactor};

fn redactor(threads: usize) -> Redactor {
    Redactor::new(Options::default().threads(threads)).unwrap()
}

/// Some values come again in other spellings, and one is given away only late.
fn rows() -> Vec<String> {
    let row = |n: usize| match n % 5 {
        _ if n == 4000 => "username: zorblat".into(),
        0 => format!("Ask Ann Keller about user{}@example.com and zorblat", n % 700),
        1 => format!("USER{}@EXAMPLE.COM called from +1 202 555 {:04}", n % 900, n % 300),
        2 => String::new(),
        _ => format!("{n}: the parcel is on its way to the customer, and arrives within two days"),
    };
    (0..7000).map(row).collect()
}

#[test]
fn a_long_text_gets_the_same_placeholders() {
    let text = rows().join("\n");
    let (mut one, mut many) = (redactor(1), redactor(8));
    let masked = many.mask(&text);
    assert!(masked == one.mask(&text));
    assert!(!masked.contains("zorblat") && !masked.contains('@'));
    assert!(many.restore(&masked) == text);
}

#[test]
fn a_batch_gives_what_each_text_gives_in_turn() {
    let (rows, mut one, mut many) = (rows(), redactor(1), redactor(8));
    let redacted: Vec<_> = rows.iter().map(|row| one.redact(row)).collect();
    assert!(many.redact_many(&rows).unwrap() == redacted && many.vault().is_empty());
    let masked: Vec<_> = rows.iter().map(|row| one.mask(row)).collect();
    assert!(many.mask_many(&rows).unwrap() == masked);
    assert!(masked[4005].ends_with("[USERNAME_1]"));
}

#[test]
fn a_detector_of_ones_own_stays_on_the_callers_thread_and_its_failure_is_reported() {
    let callers = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&callers);
    let mut redactor = redactor(8).with_detector(CustomDetector::new(move |text| {
        seen.lock().unwrap().push(std::thread::current().id());
        match text.starts_with("username") {
            true => Err(Error::new(ErrorKind::Tool, "down")),
            false => Ok(Vec::new()),
        }
    }));
    assert_eq!(redactor.redact_many(&rows()).unwrap_err().kind(), ErrorKind::Detector);
    assert_eq!(redactor.mask_many(&rows()).unwrap_err().kind(), ErrorKind::Detector);
    assert!(callers.lock().unwrap().iter().all(|&id| id == std::thread::current().id()));
}

#[test]
fn no_threads_at_all_is_refused() {
    let error = Redactor::new(Options::default().threads(0)).unwrap_err();
    assert_eq!(error.message(), "threads must be at least 1");
}
