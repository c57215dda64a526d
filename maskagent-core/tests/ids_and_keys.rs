use maskagent_core::{Options, Redactor, built_in_kinds};

fn numbers() -> impl Iterator<Item = [&'static str; 3]> {
    let rows = include_str!("cases/ids.txt").lines().filter(|line| !line.starts_with('#'));
    rows.map(|row| row.splitn(3, '|').collect::<Vec<_>>().try_into().unwrap())
}

#[test]
fn each_type_of_number_is_found_by_its_check() {
    let redactor = Redactor::default();
    assert!(numbers().count() >= 25);
    for [kind, number, label] in numbers() {
        let text = format!("see {label}{number} now");
        let found = redactor.detect(&text);
        let found: Vec<_> =
            found.iter().map(|f| (f.kind.as_str(), &text[f.range()], &f.rule[..3])).collect();
        assert_eq!(found, [(kind, number, "id-")]);
        assert!(built_in_kinds().any(|known| known.as_str() == kind));
    }
}

#[test]
fn a_wrong_digit_fails_the_check() {
    let redactor = Redactor::new(Options::default().min_confidence(0.0)).unwrap();
    let without_check_digit = ["PAN", "NINO", "RRN", "CPR", "ITIN"];
    for [kind, number, _] in numbers().filter(|row| !without_check_digit.contains(&row[0])) {
        let mut wrong = number.as_bytes().to_vec();
        let digit = wrong.iter_mut().rev().filter(|b| b.is_ascii_digit()).nth(2).unwrap();
        *digit = b'0' + (*digit - b'0' + 1) % 10;
        let found = redactor.detect(str::from_utf8(&wrong).unwrap());
        assert!(found.iter().all(|found| found.kind.as_str() != kind), "{kind}");
    }
}

#[test]
fn a_checksum_alone_is_weak_evidence() {
    let text = "row 52998224725";
    let redact = |options| Redactor::new(options).unwrap().redact(text);
    assert_eq!(redact(Options::default()), text);
    assert_eq!(redact(Options::default().region("BR").kinds(["CPF"])), "row [CPF]");
    assert_eq!(redact(Options::default().min_confidence(0.3).kinds(["CPF"])), "row [CPF]");
}

/// The keys are put together here, so that no scanner takes this file for a leak.
#[test]
fn vendors_keys_are_found_whole() {
    let body = "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8bC0eF1hJ3kL5n";
    let prefixes = "sk- sk-ant-api03- sk_live_ ghp_ github_pat_ glpat- xoxb- AIza npm_ hf_ shpat_ SG.x. ya29. AQ.Ab8 xoxe.xoxp-1- dor_v1_ gloas- glcbt-";
    let mut keys: Vec<String> =
        prefixes.split(' ').map(|prefix| format!("{prefix}{body}")).collect();
    keys.extend([["AKIA", "QWERTYUIOPASDFGH"].concat(), format!("123456789:AA{}", &body[..33])]);
    keys.extend([format!("ABSK{body}+{body}/x=="), format!("EAAA{body}{}", &body[..20])]);
    for key in keys {
        assert_eq!(
            Redactor::default().redact(&format!("use ({key}).")),
            "use ([SECRET]).",
            "{key}"
        );
    }
}
