//! Addresses in the languages whose streets are told by fixed words, and not by capitals and order.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use regex::Regex;

use crate::detect::{Finding, finding};
use crate::kind::Kind;
use crate::text::{ByteSet, Positions, is_edge};

/// A language's letters, and the pattern of its addresses. Spaces in a pattern are real ones.
const LANGUAGES: [(RangeInclusive<char>, &str); 6] = [
    // Russian and Ukrainian: г. Москва, ул. Тверская, д. 12, кв. 5.
    (
        'а'..='я',
        "(?:[0-9]{5,6}, )?(?:(?:г|м|с|пос)\\. ?[А-ЯІЇЄ][а-їА-Я-]+, )?\
        (?:(?:ул\\.|улица|вул\\.|вулиця|пр-т|просп\\.|проспект|пер\\.|пров\\.|переулок|бул\\.|бульвар|наб\\.|шоссе) ?\
        (?:[0-9]+(?:-[а-я]+)? )?[А-ЯІЇЄ][а-їА-Я.'-]*(?: [А-ЯІЇЄ][а-їА-Я'-]*){0,2}\
        |[А-ЯІЇЄ][а-ї-]+ (?:ул\\.|улица|вул\\.|вулиця|пр-т|проспект|пер\\.|переулок|бульвар|наб\\.|шоссе))\
        ,? (?:(?:д\\.|дом|буд\\.) ?)?[0-9]{1,3}[А-Я]?(?:/[0-9]+)?\
        (?:,? (?:корп\\.|корпус|к\\.|стр\\.|кв\\.|квартира|оф\\.) ?[0-9]+)*(?:, (?:[гм]\\. ?)?[А-ЯІЇЄ][а-їА-Я-]+)?(?:, [0-9]{5,6})?",
    ),
    // Arabic: a street with a number before it, or with a number, a building or a district after it.
    (
        'ء'..='ي',
        "(?:[0-9]{1,5}،? (?:شارع|طريق)(?: [ء-ي]+){1,3}\
        |(?:شارع|طريق)(?: [ء-ي]+){1,3}[،,]? (?:(?:رقم|مبنى|عمارة|بناية|فيلا) [0-9]+|حي(?: [ء-ي]+){1,2})\
        |حي(?: [ء-ي]+){1,2}[،,] (?:شارع|طريق)(?: [ء-ي]+){1,3}(?: [0-9]{1,4})?)\
        (?:[،,] [ء-ي]+(?: [ء-ي]+)?(?: [0-9]+)?){0,4}",
    ),
    // Hebrew: רחוב הרצל 12, תל אביב.
    (
        'א'..='ת',
        "(?:רחוב|רח['׳]|שדרות|שד['׳])(?: [א-ת\"'׳״-]+){1,3} [0-9]{1,4}(?:/[0-9]+)?\
        (?:,? דירה [0-9]+)?(?:, [א-ת]+(?:[ -][א-ת]+)?)?(?:,? [0-9]{5,7})?",
    ),
    // Thai: a house number, and then each part after its own word.
    (
        'ก'..='ฮ',
        "[0-9]{1,4}(?:/[0-9]+)? (?:ถนน|ถ\\.|ซอย|ซ\\.|หมู่(?:ที่)?) ?[ก-๛0-9]+(?: [0-9]{1,3})?\
        (?: (?:ถนน|ถ\\.|ซอย|ซ\\.|แขวง|เขต|ตำบล|ต\\.|อำเภอ|อ\\.|จังหวัด|จ\\.|กรุงเทพ)[ก-๛]*)*(?: [0-9]{5})?",
    ),
    // Korean: the city and its districts, a road or a neighbourhood, and the numbers.
    (
        '가'..='힣',
        "(?:(?:서울|부산|대구|인천|광주|대전|울산|경기|[가-힣]{2,6}도) )?\
        (?:[가-힣]{2,8}[시군구] |[중동서남북]구 )(?:[가-힣]{1,8}[시군구읍면] ){0,2}\
        [가-힣][가-힣0-9]{0,9}(?:로|길|동|리) ?(?:[0-9]+번?길 )?[0-9]{1,4}(?:-[0-9]+)?(?:번지)?\
        (?:,? (?:[가-힣]{1,12} )?[0-9]+[동호층])*(?: \\([가-힣0-9, ]{2,20}\\))?",
    ),
    // Vietnamese: a number and a street, and then the ward, the district and the city.
    (
        'Ạ'..='ỹ',
        "(?:[Ss]ố )?[0-9]{1,4}[A-Z]?(?:/[0-9]+)*,?(?: [A-Za-zÀ-ỹ]+){1,5}\
        (?:, (?:[Pp]hường|[Qq]uận|[Hh]uyện|[Xx]ã|[PQ]\\.) ?[A-Za-zÀ-ỹ0-9]+(?: [A-ZĐ][a-zÀ-ỹ]*){0,2})+\
        (?:, (?:TP\\.? ?|[Tt]hành phố |[Tt]ỉnh )?[A-ZĐ][A-Za-zÀ-ỹ]*(?: [A-ZĐ][a-zÀ-ỹ]*){0,2})?",
    ),
];

/// Which of the languages have a letter in `text`.
fn languages_in(text: &str) -> [bool; LANGUAGES.len()] {
    // These bytes begin the languages' letters, and are rare in English.
    const FIRST_BYTES: ByteSet = ByteSet::within(0xD0..=0xE1).and(0xEA..=0xED);
    let mut starts = Positions::new(text.as_bytes(), &FIRST_BYTES);
    let (mut present, mut from) = ([false; LANGUAGES.len()], 0);
    while let Some(at) = starts.next_from(from) {
        let letter = text[at..].chars().next().unwrap_or_default();
        if let Some(index) = LANGUAGES.iter().position(|(letters, _)| letters.contains(&letter)) {
            present[index] = true;
        }
        from = at + 1;
    }
    present
}

/// Whether the number that ends at `end` has a Korean word for what it counts, and not a particle.
fn counts_things(text: &str, end: usize) -> bool {
    let is_counter =
        |c| ('가'..='힣').contains(&c) && !"에으로입의이가을를은는까부과와".contains(c);
    text[..end].ends_with(|c: char| c.is_ascii_digit()) && text[end..].starts_with(is_counter)
}

pub(super) fn find(text: &str, found: &mut Vec<Finding>) {
    // Each is compiled when its language first turns up, so that English text does not wait for them.
    static COMPILED: [OnceLock<Regex>; LANGUAGES.len()] =
        [const { OnceLock::new() }; LANGUAGES.len()];
    for (index, _) in
        languages_in(text).into_iter().enumerate().filter(|(_, is_present)| *is_present)
    {
        let regex = COMPILED[index]
            .get_or_init(|| Regex::new(LANGUAGES[index].1).expect("a test compiles them"));
        let whole = regex.find_iter(text).filter(|address| {
            is_edge(text, address.start())
                && is_edge(text, address.end())
                && !counts_things(text, address.end())
        });
        found.extend(whole.map(|address| finding(Kind::ADDRESS, address.range(), 0.85, "address")));
    }
}
