//! Dates as people write them.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::{chars_end, fold, is_unspaced, is_word};

/// Month names, in the forms that dates have. Those in Latin letters are folded.
/// The first two of each row are the English name and its abbreviation.
pub(crate) const MONTHS: [&str; 12] = [
    "january jan januar janvier janv enero ene janeiro gennaio januari जनवरी \
    stycznia styczen ocak января январь січня січень يناير ינואר בינואר มกราคม",
    "february feb februar fevrier fevr febrero fevereiro fev febbraio februari फरवरी \
    lutego luty subat февраля февраль лютого лютий فبراير شباط פברואר בפברואר กุมภาพันธ์",
    "march mar marz maerz mars marzo marco maart मार्च \
    marts marca marzec mart maret марта март березня березень مارس آذار מרץ במרץ มีนาคม",
    "april apr avril avr abril abr aprile अप्रैल \
    kwietnia kwiecien nisan апреля апрель квітня квітень أبريل ابريل نيسان אפריל באפריל เมษายน",
    "may may mai mayo maio maggio mei मई \
    maj maja mayis мая май травня травень مايو أيار מאי במאי พฤษภาคม",
    "june jun juni juin junio junho giugno जून \
    czerwca czerwiec haziran июня июнь червня червень يونيو حزيران יוני ביוני มิถุนายน",
    "july jul juli juillet juil julio julho luglio जुलाई \
    lipca lipiec temmuz июля июль липня липень يوليو تموز יולי ביולי กรกฎาคม",
    "august aug aout agosto ago augustus अगस्त \
    augusti sierpnia sierpien agustos agustus августа август серпня серпень أغسطس آب אוגוסט באוגוסט สิงหาคม",
    "september sep sept septembre septiembre setembro settembre सितंबर सितम्बर \
    wrzesnia wrzesien eylul сентября сентябрь вересня вересень سبتمبر أيلول ספטמבר בספטמבר กันยายน",
    "october oct oktober okt octobre octubre outubro ottobre अक्टूबर \
    pazdziernika pazdziernik ekim октября октябрь жовтня жовтень أكتوبر אוקטובר באוקטובר ตุลาคม",
    "november nov novembre noviembre novembro नवंबर नवम्बर \
    listopada listopad kasim ноября ноябрь листопада листопад نوفمبر נובמבר בנובמבר พฤศจิกายน",
    "december dec dezember dez decembre diciembre dic dezembro dicembre दिसंबर दिसम्बर \
    desember grudnia grudzien aralik декабря декабрь грудня грудень ديسمبر דצמבר בדצמבר ธันวาคม",
];

/// Words that may stand between the pieces of a date.
const JOINERS: &str = "st nd rd th of de del er 年 月 日 년 월 일 tháng năm";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Date {
    pub year: u32,
    pub month: u32,
    pub day: u32,
    /// Day and month could be the other way round, as in 03/04/1990.
    pub ambiguous: bool,
}

impl Date {
    pub(crate) fn swapped(self) -> Self {
        Self { month: self.day, day: self.month, ..self }
    }
}

#[derive(Clone, Copy)]
enum Piece {
    Number { value: u32, digits: usize },
    Month(u32),
}

pub(crate) fn month_named(word: &str) -> Option<u32> {
    static BY_NAME: LazyLock<HashMap<String, u32>> = LazyLock::new(|| {
        let names = |(month, names): (u32, &'static str)| {
            names.split(' ').map(move |name| (fold(name), month))
        };
        (1..).zip(MONTHS).flat_map(names).collect()
    });
    BY_NAME.get(fold(word).as_str()).copied()
}

/// The length of the time and zone in the middle of `Mar 14 00:00:00 UTC 1987`.
fn clock_len(text: &str) -> Option<usize> {
    let [_, _, b':', _, _, b':', _, _, b' ', ..] = text.as_bytes() else { return None };
    Some(super::run_end(text.as_bytes(), 9, 5, |byte| byte.is_ascii_uppercase()))
}

/// Up to three numbers and month names at the start of `text`, each with its end.
fn pieces(text: &str) -> Vec<(Piece, usize)> {
    let mut pieces: Vec<(Piece, usize)> = Vec::new();
    let mut at = 0;
    while at < 48
        && let Some(first) = text[at..].chars().next()
    {
        let same = |c: char| is_word(c) && c.is_ascii_digit() == first.is_ascii_digit();
        let is_sign = is_unspaced(first) && !('ก'..='๛').contains(&first);
        let len = if is_sign { first.len_utf8() } else { chars_end(&text[at..], 0, 12, same) };
        if let [(Piece::Month(_), _), (Piece::Number { .. }, _)] = pieces[..]
            && let Some(clock) = clock_len(&text[at..])
        {
            at += clock;
            continue;
        }
        let word = &text[at..at + len];
        at += len.max(first.len_utf8());
        match pieces.as_mut_slice() {
            [.., (_, end)] if super::among(word, JOINERS) => {
                // `14日` and `14th` end with their suffix.
                if *end + len == at {
                    *end = at;
                }
            }
            [_, _, _] => break,
            [_, ..] if " ./-,'".contains(first) => {}
            _ => match (word.parse(), month_named(word)) {
                (Ok(value), _) => pieces.push((Piece::Number { value, digits: len }, at)),
                (_, Some(month)) => pieces.push((Piece::Month(month), at)),
                _ => break,
            },
        }
    }
    pieces
}

/// The full date at the start of `text`, and its length. An ambiguous one is read day first.
pub(crate) fn date_at(text: &str) -> Option<(Date, usize)> {
    use Piece::{Month, Number};
    let date = |year: u32, month, day, ambiguous| {
        let year = match year {
            0..30 => year + 2000,
            30..100 => year + 1900,
            // Thailand counts from the Buddha's death.
            2400..2700 if text.contains(|c| ('ก'..='๛').contains(&c)) => year - 543,
            _ => year,
        };
        let valid =
            (1850..2200).contains(&year) && (1..=12).contains(&month) && (1..=31).contains(&day);
        valid.then_some(Date { year, month, day, ambiguous })
    };
    let either = |a: u32, b: u32, year| {
        date(year, b, a, a <= 12 && a != b).or_else(|| date(year, a, b, false))
    };
    match pieces(text)[..] {
        [(Number { value: n, digits: 8 }, end), ..] => {
            let iso =
                if n > 18_500_000 { date(n / 10_000, n / 100 % 100, n % 100, false) } else { None };
            Some((iso.or_else(|| either(n / 1_000_000, n / 10_000 % 100, n % 10_000))?, end))
        }
        [(a, _), (b, _), (c, end)] => {
            let found = match (a, b, c) {
                (
                    Number { value: y, digits: 4 },
                    Number { value: m, .. } | Month(m),
                    Number { value: d, .. },
                ) => date(y, m, d, false),
                (Number { value: d, .. }, Month(m), Number { value: y, digits: 2 | 4 })
                | (Month(m), Number { value: d, .. }, Number { value: y, digits: 2 | 4 }) => {
                    date(y, m, d, false)
                }
                (
                    Number { value: a, .. },
                    Number { value: b, .. },
                    Number { value: y, digits: 2 | 4 },
                ) => either(a, b, y),
                _ => None,
            };
            Some((found?, end))
        }
        _ => None,
    }
}

/// The length of a day with a month's name at the start of `text`, as in "14 March".
pub(crate) fn day_and_month_at(text: &str) -> Option<usize> {
    use Piece::{Month, Number};
    match pieces(text)[..] {
        [(Number { digits: 1 | 2, .. }, _), (Month(_), end), ..]
        | [(Month(_), _), (Number { digits: 1 | 2, .. }, end), ..] => Some(end),
        _ => None,
    }
}

/// The month, year and length of an expiry date at the start of `text`, as in "03/29".
pub(crate) fn expiry_at(text: &str) -> Option<(u32, u32, usize)> {
    use Piece::{Month, Number};
    let (month, year, end) = match pieces(text)[..] {
        [(Number { value: y, digits: 4 }, _), (Number { value: m, digits: 1 | 2 }, end), ..]
        | [
            (Number { value: m, digits: 1 | 2 } | Month(m), _),
            (Number { value: y, digits: 2 | 4 }, end),
            ..,
        ] => (m, y, end),
        [(Number { value, digits: 4 }, end), ..] => (value / 100, value % 100, end),
        _ => return None,
    };
    (1..=12).contains(&month).then_some((month, if year < 100 { year + 2000 } else { year }, end))
}
