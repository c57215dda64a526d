//! Writes a value the way that a field wants it.

use regex::RegexBuilder;
use zeroize::Zeroizing;

use crate::kind::{Kind, Part};
use crate::mask::parts::{birth_date, part_of};
use crate::mask::{Field, Redactor, Slot};
use crate::text::date::{expiry_at, month_named};
use crate::text::{Plain, places};

/// The forms in which `value`, which stands behind `slot`, can be written. Those that suit `field` come first.
pub(super) fn forms_for(
    field: &Field,
    slot: Slot,
    value: &str,
    redactor: &Redactor,
) -> Zeroizing<Vec<String>> {
    let entry = redactor.vault().entry(slot);
    let plain = Plain::new(value);
    let template = date_template(field);
    let mut forms = Zeroizing::new(Vec::new());
    match (entry.kind.as_str(), slot.part.or(entry.role)) {
        ("DOB", None) => {
            if let Some(date) = birth_date(plain.as_str(), redactor.region()) {
                forms.extend(template.map(|form| fill(&form, date.year, date.month, date.day)));
            }
        }
        ("EXPIRY", None) => {
            if let Some((month, year, _)) = expiry_at(plain.as_str()) {
                forms.extend(template.map(|template| fill(&template, year, month, 1)));
                forms.push(value.into());
                forms.extend(["MM/YY", "MMYY", "MM/YYYY"].map(|form| fill(form, year, month, 1)));
            }
        }
        (_, Some(Part::Year)) => {
            let is_short = template.is_some_and(|template| template == "YY");
            forms.extend((!is_short).then(|| value.to_owned()));
            if value.len() == 4 {
                forms.extend(value.get(2..).map(String::from));
            }
        }
        (_, Some(Part::Month)) => {
            forms.push(value.into());
            forms.extend(month_named(value).map(|month| format!("{month:02}")));
        }
        ("PHONE", None) => {
            forms.extend([value.into(), value.replace([' ', '-', '(', ')', '.'], "")]);
            forms.extend(part_of(&Kind::PHONE, value, Part::National, redactor.region()));
        }
        (_, Some(part @ (Part::State | Part::Country))) => {
            forms.push(value.into());
            let code = if part == Part::State {
                places::state(value).and_then(|mut n| n.next())
            } else {
                places::country(value).and_then(|mut n| n.next())
            };
            forms.extend(code.map(String::from));
        }
        _ => {}
    }
    forms.push(value.into());
    if value.bytes().all(|b| b.is_ascii_digit() || b.is_ascii_uppercase() || b" -+./".contains(&b))
        && !matches!(entry.kind.as_str(), "PASSWORD" | "SECRET" | "USERNAME")
    {
        forms.push(value.replace([' ', '-', '+', '.', '/'], ""));
    }

    let pattern = field.pattern.as_ref().and_then(|pattern| {
        RegexBuilder::new(&format!("^(?:{pattern})$")).size_limit(1 << 20).build().ok()
    });
    let rank = |form: &String| {
        let is_too_long = field.max_length.is_some_and(|most| form.chars().count() > most);
        let is_number = form.parse::<f64>().is_ok() && !form.starts_with('+');
        let is_unwanted = pattern.as_ref().is_some_and(|pattern| !pattern.is_match(form));
        (is_too_long || (field.facts.r#type == "number" && !is_number), is_unwanted)
    };
    let mut distinct = Zeroizing::new(Vec::new());
    for wanted in [(false, false), (false, true), (true, false), (true, true)] {
        for form in forms.iter().filter(|form| rank(form) == wanted) {
            if !distinct.contains(form) {
                distinct.push(form.clone());
            }
        }
    }
    distinct
}

/// The date format that a field asks for, in English letters: "TT.MM.JJJJ" gives "DD.MM.YYYY".
pub(super) fn date_template(field: &Field) -> Option<String> {
    let facts = &field.facts;
    match facts.r#type.as_str() {
        "date" => return Some("YYYY-MM-DD".into()),
        "month" => return Some("YYYY-MM".into()),
        _ => {}
    }
    [&facts.placeholder, &facts.label, &facts.nearby].into_iter().find_map(|text| template_in(text))
}

pub(super) fn template_in(text: &str) -> Option<String> {
    let text = text.to_uppercase().replace(" / ", "/");
    let mut words = text.split([' ', '(', ')', ':', ',']);
    words.find_map(|word| {
        // French has JJ for the day and German for the year.
        let j = if word.contains("AA") { "DD" } else { "YY" };
        let word = word.replace("JJ", j).replace("AA", "YY").replace("TT", "DD");
        let pieces = word.split(['/', '-', '.']);
        let known =
            |piece: &str| piece.replace("DD", "").replace("MM", "").replace("YY", "").is_empty();
        (word.contains("YY") && pieces.into_iter().all(known)).then_some(word)
    })
}

pub(super) fn fill(template: &str, year: u32, month: u32, day: u32) -> String {
    template
        .replace("YYYY", &year.to_string())
        .replace("YY", &format!("{:02}", year % 100))
        .replace("MM", &format!("{month:02}"))
        .replace("DD", &format!("{day:02}"))
}
