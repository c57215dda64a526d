//! Names and addresses in Chinese and Japanese, where no space marks a word.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::detect::{Finding, finding};
use crate::kind::Kind;
use crate::text::{chars_end, chars_start, is_unspaced};

/// The commonest Chinese family names, in simplified and traditional characters.
const CHINESE_FAMILIES: &str = "王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何高林罗羅郑鄭梁谢謝宋唐许許韩韓\
    冯馮邓鄧曹彭曾肖蕭田董袁潘于蒋蔣蔡余杜叶葉程苏蘇魏吕呂丁任沈姚卢盧姜崔钟鍾谭譚陆陸汪范金石廖贾賈夏韦付傅方白邹孟\
    熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵万钱严覃武戴莫孔向汤洪赖賴庄莊游施";
/// What follows a Chinese name, and what comes before one.
const CHINESE_TITLES: [&str; 10] =
    ["先生", "女士", "小姐", "老师", "老師", "医生", "醫師", "经理", "教授", "同学"];
const CHINESE_LEADS: [&str; 6] = ["我叫", "他叫", "她叫", "名叫", "尊敬的", "亲爱的"];
const JAPANESE_TITLES: [&str; 5] = ["さん", "様", "さま", "くん", "と申します"];
/// Words that take a Japanese title without being a name.
const NOT_NAMES: [&str; 12] =
    ["客", "皆", "奥", "神", "王", "同", "多", "模", "仕", "者", "屋", "母"];
/// What follows a house number.
const NUMBER_MARKS: [&str; 6] = ["号", "號", "弄", "丁目", "番地", "-"];
const STREET_MARKS: &str = "路街道巷弄村区區町";
const AREA_MARKS: &str = "省市区區县縣都府県州镇";

static MARKS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let names = [&CHINESE_TITLES[..], &CHINESE_LEADS, &JAPANESE_TITLES].concat();
    let marks = [&names, &NUMBER_MARKS[..5], &["〒", "区", "市"]].concat();
    let finder = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(marks);
    finder.expect("a short fixed list builds")
});

fn is_han(c: char) -> bool {
    matches!(c, '\u{3005}' | '\u{3400}'..='\u{9FFF}')
}

fn is_katakana(c: char) -> bool {
    ('\u{30A1}'..='\u{30FC}').contains(&c)
}

/// A name without the title at its end, which stays readable.
pub(super) fn without_title(name: &str) -> &str {
    let mut titles = CHINESE_TITLES.iter().chain(&JAPANESE_TITLES);
    titles.find_map(|title| name.strip_suffix(title)).map_or(name, str::trim_end)
}

pub(super) fn find(text: &str, names: bool, addresses: bool, found: &mut Vec<Finding>) {
    let mut address_end = 0;
    for mark in MARKS.find_iter(text) {
        let word = &text[mark.range()];
        if names && let Some(range) = name_by(text, word, mark.range()) {
            found.push(finding(Kind::PERSON, range, 0.7, "name-title"));
        } else if addresses
            && mark.start() >= address_end
            && let Some(range) = address_by(text, word, mark.range())
        {
            address_end = range.end;
            found.push(finding(Kind::ADDRESS, range, 0.8, "address"));
        }
    }
}

fn name_by(text: &str, word: &str, mark: Range<usize>) -> Option<Range<usize>> {
    let is_family = |at: usize| text[at..].starts_with(|c| CHINESE_FAMILIES.contains(c));
    if CHINESE_LEADS.contains(&word) {
        let end = chars_end(text, mark.end, 3, |c| is_han(c) && !"先女是的今来在老".contains(c));
        return (is_family(mark.end) && end - mark.end > 3).then_some(mark.end..end);
    }
    if CHINESE_TITLES.contains(&word) {
        let mut starts = (1..=3).rev().map(|length| chars_start(text, mark.start, length, is_han));
        let start = starts.find(|&start| start < mark.start && is_family(start))?;
        return Some(start..mark.start);
    }
    if !JAPANESE_TITLES.contains(&word) {
        return None;
    }
    let is_letter = |c| is_han(c) || is_katakana(c);
    let end = chars_start(text, mark.start, 1, |c| c == ' ');
    let mut start = chars_start(text, end, 8, is_letter);
    // A family name, a space and a given name.
    if text[..start].ends_with(' ')
        && (3..=9).contains(&(start - 1 - chars_start(text, start - 1, 4, is_han)))
    {
        start = chars_start(text, start - 1, 3, is_han);
    }
    let name = &text[start..end];
    let is_word = NOT_NAMES.iter().any(|other| name.ends_with(other))
        || text[mark.end..].starts_with(['々', '子', '式']);
    (name.chars().count() >= 2 && !is_word).then_some(start..end)
}

fn address_by(text: &str, word: &str, mark: Range<usize>) -> Option<Range<usize>> {
    let is_place = |c: char| is_han(c) || is_katakana(c) || c.is_ascii_alphanumeric();
    let is_number = |c: char| c.is_ascii_digit() || c == '-';
    let number = match word {
        "〒" => {
            let code = chars_end(text, chars_end(text, mark.end, 1, |c| c == ' '), 8, is_number);
            let place = chars_end(text, code, 1, |c| c == ' ' || c == '\n');
            let end = chars_end(text, place, 40, |c| is_place(c) || c == '-');
            let has_place = text[code..end].contains(|c| AREA_MARKS.contains(c));
            return (code - mark.end >= 7)
                .then_some(mark.start..if has_place { end } else { code });
        }
        // Japanese writes the district and then 1-2-3.
        "区" | "市" => {
            let digits = chars_end(text, mark.end, 8, |c| is_han(c) || is_katakana(c));
            let numbers = &text[digits..chars_end(text, digits, 9, is_number)];
            numbers.trim_matches('-').contains('-').then_some(digits)?
        }
        _ if NUMBER_MARKS.contains(&word) => {
            chars_start(text, mark.start, 6, |c| is_number(c) || "一二三四五六七八九十".contains(c))
        }
        _ => return None,
    };
    let start = chars_start(text, number, 30, is_place);
    let before = &text[start..number];
    let ends_street = before
        .trim_end_matches(['东', '西', '南', '北', '段', '甲', '一', '二', '三'])
        .ends_with(|c| STREET_MARKS.contains(c));
    let is_japanese = !matches!(word, "号" | "號" | "弄")
        && before.contains(|c| AREA_MARKS.contains(c) || c == '町');
    if number == mark.start || !(ends_street || is_japanese) {
        return None;
    }
    // The address begins with its first area, whose name has two or three characters.
    let is_mark = |c| AREA_MARKS.contains(c) || STREET_MARKS.contains(c);
    let first_mark = before.char_indices().find(|&(at, c)| at > 3 && is_mark(c));
    let area_end = first_mark.map_or(number, |(at, _)| start + at);
    let in_area = |c| is_unspaced(c) && is_place(c) && !"是为在到至于往址住的寄".contains(c);
    let start = chars_start(text, area_end, 4, in_area).max(start);

    let mut end = number;
    loop {
        let digits = chars_end(text, end, 12, |c| {
            c.is_ascii_alphanumeric() || "-一二三四五六七八九十".contains(c)
        });
        let unit = chars_end(text, digits, 3, |c| {
            "号號弄巷丁目番地楼樓栋棟幢座单元层室院階之".contains(c)
        });
        // A building's name may stand between the house number and the flat.
        let building = chars_end(text, unit, 10, |c| is_han(c) || is_katakana(c));
        let flat = chars_end(text, building, 6, |c| c.is_ascii_alphanumeric());
        let has_flat =
            flat > building && text[flat..].starts_with(|c| "号楼樓栋幢座单层室階".contains(c));
        let next = if has_flat { building } else { unit };
        if next == end || digits == end || next - number > 120 {
            return Some(start..end);
        }
        end = next;
    }
}
