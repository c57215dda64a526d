//! A vault that is saved, loaded and shared.

use maskagent_core::{ErrorKind, Guard, GuardOptions, Options, Redactor, RestoreStream, VaultKey};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn key() -> VaultKey {
    VaultKey::from([7; 32])
}

#[test]
fn a_saved_vault_shows_nothing_and_opens_only_whole_and_with_its_key() {
    let mut redactor = Redactor::new(Options::default().term("Falcon")).unwrap();
    redactor.mask("mail ann@example.com");
    let saved = redactor.save(&key());
    assert!(
        !["example", "Falcon"].iter().any(|word| String::from_utf8_lossy(&saved).contains(word))
    );
    assert_ne!(saved, redactor.save(&key()));
    assert_eq!(
        Redactor::load(&saved, &key()).unwrap().mask("falcon bob@example.com"),
        "[TERM_1] [EMAIL_2]"
    );

    let failure =
        |saved: &[u8], key: &VaultKey| Redactor::load(saved, key).unwrap_err().to_string();
    assert!(failure(&saved, &VaultKey::generate()).contains("the key is wrong"));
    assert_eq!(failure(b"{}", &key()), "that is not a saved vault");
    for at in 0..saved.len() {
        let mut changed = saved.clone();
        changed[at] ^= 2;
        assert_eq!(failure(&changed, &key()).contains("has version 3"), at == 16);
        failure(&saved[..at], &key());
    }
}

#[test]
fn a_vault_of_version_1_opens() {
    let mut redactor = Redactor::load(include_bytes!("cases/vault-1.bin"), &key()).unwrap();
    assert_eq!(redactor.restore("[PERSON_1.first] [EMAIL_1~2]"), "Ann ANN@example.com");
    assert_eq!(redactor.mask("Falcon, bob@example.com"), "[TERM_1], [EMAIL_2]");
}

#[test]
fn a_key_is_read_as_tools_print_it_and_a_passphrase_is_refused() {
    for written in ["07".repeat(32), "BwcH".repeat(10) + "Bwc=\n"] {
        assert_eq!(VaultKey::parse(&written).unwrap().to_base64(), key().to_base64());
    }
    assert!(
        VaultKey::parse("correct horse battery staple, é")
            .unwrap_err()
            .message()
            .contains("32 random bytes")
    );
}

#[test]
fn a_placeholder_that_was_never_issued_is_reported_or_refused() {
    let mut redactor = Redactor::default();
    redactor.mask("ann@example.com");
    let text = "[EMAIL_1], {EMAIL_2}, [PERSON_1.first] and [EMAIL_!7]";
    assert_eq!(redactor.unknown_placeholders(text), ["{EMAIL_2}", "[PERSON_1.first]"]);
    assert_eq!(redactor.restore_strictly(text).unwrap_err().kind(), ErrorKind::UnknownPlaceholder);
    assert_eq!(redactor.restore_strictly("[EMAIL_1]").unwrap(), "ann@example.com");
}

#[test]
fn a_guard_goes_on_with_a_redactors_vault_and_may_number_from_elsewhere() {
    let mut redactor = Redactor::default();
    redactor.mask("ann@example.com");
    let mut options = GuardOptions::default();
    (options.data, options.first_number) = ([("email", "me@example.com")].into(), 500);
    let mut guard = Guard::with_redactor(redactor, options).unwrap();
    let text = "ann@example.com me@example.com bob@example.com";
    assert_eq!(guard.redactor_mut().mask(text), "[EMAIL_1] [EMAIL_2] [EMAIL_500]");
    let loaded = Redactor::load(&guard.redactor().save(&key()), &key()).unwrap();
    assert_eq!(
        loaded.restore("[EMAIL_1] [EMAIL_2] [EMAIL_500] [EMAIL_3]"),
        format!("{text} [EMAIL_3]")
    );
}

#[test]
fn an_age_and_a_domain_show_only_if_the_caller_reveals_them() {
    let text = "Born 1984-01-01: ann@my-firm.example, zed@qorvath.example, surname: Qorvath";
    let mut hiding = Redactor::default();
    assert_eq!(hiding.mask(text), "Born [DOB_1]: [EMAIL_1], [EMAIL_2], surname: [PERSON_1]");
    assert_eq!(hiding.mask("my-firm.example"), "my-firm.example");
    assert_eq!(hiding.restore("[EMAIL_1.domain]"), "my-firm.example");
    let age = hiding.restore("[DOB_1.age]");
    assert!((42..120).contains(&age.parse::<u32>().unwrap()));

    let mut redactor = Redactor::new(Options::default().reveal("age").reveal("domain")).unwrap();
    let masked = redactor.mask(text);
    assert_eq!(
        masked.as_str(),
        format!(
            "Born [DOB_1 age={age}]: [EMAIL_1 domain=my-firm.example], [EMAIL_2], surname: [PERSON_1]"
        )
    );
    let mut stream = RestoreStream::default();
    let streamed: String = masked.chars().map(|c| stream.push(&redactor, &c.to_string())).collect();
    assert_eq!(streamed + &stream.finish(&redactor), text);
    assert!(Redactor::new(Options::default().reveal("year")).is_err());
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_vault_that_is_loaded_anew_for_each_turn_masks_like_one_that_stays(
        turns in prop::collection::vec(prop::collection::vec(prop::sample::select(vec![
            "Ann Keller", "Keller, Ann", "ANN KELLER", "Ann", "Kellers", "Dr. Bob Roe", "Mr Roe", "Zed Qorvath", "zqorvath", "Qorvaths",
            "ann@example.com", "ANN%40example.com", "+1 202 555 0143", "(202) 555-0143", "born 1984-11-03", "3 Nov 1984", "CVC: 123", "123",
            "password: hunter22", "hunter22", "4242 4242 4242 4242", "ending in 4242", "12 Main Street, Springfield, IL 62704", "Springfield",
        ]), 1..5), 1..6),
    ) {
        let mut staying = Redactor::default();
        staying.declare("name", "Zed Qorvath");
        let mut saved = staying.save(&key());
        let turns: Vec<String> = turns.iter().map(|pieces| pieces.join(" and ")).collect();
        for end in 1..=turns.len() {
            let mut loaded = Redactor::load(&saved, &key()).unwrap();
            for turn in &turns[..end] {
                prop_assert_eq!(loaded.mask(turn), staying.mask(turn));
            }
            saved = loaded.save(&key());
        }
    }
}
