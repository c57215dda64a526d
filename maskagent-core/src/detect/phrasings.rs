//! Values that a turn of phrase or a command's syntax gives away. A cue is searched for, and a
//! pattern is then tried on the line around it.

use std::sync::{LazyLock, OnceLock};

use regex::Regex;

use super::labelled::{is_password_like, names_a_secret};
use super::{Finding, finding};
use crate::kind::Kind;
use crate::text::{Cues, floor_boundary};

/// In bytes, on either side of a cue.
const BEFORE: usize = 80;
const AFTER: usize = 300;

struct Phrasing {
    /// They leave out a word's first letter, which may be a capital.
    cues: &'static [&'static str],
    /// Each named group is a value of the kind that its name begins with.
    pattern: &'static str,
    /// The value counts only if it is no ordinary word.
    must_look_odd: bool,
}

const fn phrasing(
    cues: &'static [&'static str],
    pattern: &'static str,
    must_look_odd: bool,
) -> Phrasing {
    Phrasing { cues, pattern, must_look_odd }
}

#[rustfmt::skip]
static PHRASINGS: [Phrasing; 15] = [
    phrasing(&["mysql", "mariadb"], r#"(?:mysql|mariadb)[a-z-]* (?:[^\n|;]* )?-p['"]?(?<PASSWORD>[^\s'"]+)"#, false),
    phrasing(&["sshpass", "redis-cli", "sqlcmd", "mongo", "docker login", "az login"],
        r#"(?:(?:sshpass|mongo[a-z]*|login) (?:[^\n|;]*? )??-p|redis-cli (?:[^\n|;]*? )??-a|sqlcmd (?:[^\n|;]*? )??-P) ?['"]?(?<PASSWORD>[^\s'"-][^\s'"]*)"#, true),
    phrasing(&["sshpass", "IDENTIFIED BY", "identified by '", " pass:", "chpasswd"],
        r#"(?:sshpass -p ?|IDENTIFIED BY |identified by '|-pass[a-z]* pass:)['"]?(?<PASSWORD>[^\s'";]+)|echo ['"]?(?<USERNAME>[\w.-]+):(?<PASSWORD2>[^\s'"]+)['"]? *\| *(?:sudo )?chpasswd"#, false),
    phrasing(&["zip -", "net use", "curl "],
        r#"(?:zip (?:[^\n|;]*? )??-P |net use [^\n|;]*?/user:\S+ )['"]?(?<PASSWORD>[^\s'"]+)|curl (?:[^\n|;]*? )??(?:-b|--cookie) ['"]?[\w-]+=(?<SECRET>[^\s'";]+)"#, true),
    phrasing(&["assword"],
        r"(?i:password['’]s) (?<PASSWORD>\S*[^\s.,;)])|(?<PASSWORD2>\S+) as (?:the|your|my|a) (?:\w+ )?password", true),
    phrasing(&["curl "], r#"curl (?:[^\n|;]*? )??(?:-u|--user)[ =]?['"]?(?<USERNAME>[^\s:'"]+):(?<PASSWORD>[^\s'"]+)"#, false),
    phrasing(&["og in ", "ogin", "ign in ", "ged in ", "edentials"],
        r"(?i:log(?:ged)? ?in|sign in|credentials):?(?: with| as| using| are| is)? (?:(?<USERNAME>[^\s/]+)(?: ?/ ?| and ))?(?<PASSWORD>[^\s/]*[^\s/.,;)])(?:[\s.,;)]|$)", true),
    phrasing(&["assword ", "asscode ", "asswort "],
        r"(?i:pass(?:word|code|wort)) (?:[\w'-]+ ){0,5}?(?:to|is|was|now|auf|ist):? (?<PASSWORD>\S*[^\s.,;)])", true),
    phrasing(&["pen the ", "pens the ", "pens with ", "nlock", "isarm"],
        r"(?i:opens?|unlocks?|disarms?) (?:[a-z]+ ){0,3}(?:with|using) (?:the code |code )?(?<ACCESS_CODE>[0-9]{4,8})(?:$|[#*)]|[.,;!](?:\s|$)|\s*\n)", false),
    phrasing(&[" API", " key", " token"],
        r"(?i:us(?:e|ing)|with|try) (?<SECRET>[0-9A-Za-z_-]{20,}) (?:for|as|to|against|on) (?:[\w-]+ ){0,4}(?:API|key|token)", true),
    phrasing(&["(at)", "[at]", "{at}", "(AT)", "[AT]"],
        r"(?i)(?<EMAIL>[\w.+-]+ ?[(\[{]at[)\]}] ?[\w-]+(?:(?:\.| ?[(\[{]dot[)\]}] ?| dot )[\w-]+)+)", false),
    phrasing(&[" dot ", " DOT "],
        r"(?i)(?<EMAIL>[\w.+-]+(?: dot [\w-]+)* at [\w-]+(?: dot [\w-]+)* dot (?:com|org|net|edu|gov|info|io|co|me|us|uk|de|fr|es|it|nl|ca|au|in|br|ch|at|se))(?:\W|$)", false),
    phrasing(&["Users\\", "/Users/", "/home/"],
        r#"(?:^|[\s:"'=(])(?:\\+Users\\+|/+Users/|/+home/)(?<USERNAME>[\w.-]{3,})[\\/]"#, true),
    phrasing(&[" yrs", " y)", "y/o", " yo)", " years)", " years old", " Jahre)", " ans)", " años)"],
        r"(?<DOB>[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{2,4}|[A-Z][a-z]{2,8} [0-9]{1,2}, [0-9]{4}|[0-9]{1,2} [A-Z][a-z]{2,8} [0-9]{4})\s\([0-9]{1,3} ?(?:yrs|y\)|y/o|yo\)|years\)|years old|Jahre|ans|años)", false),
    phrasing(&["zoom.us/", "meet.google", "wa.me/", "discord.gg/"],
        r"zoom\.us/[jw]/(?<ACCESS_CODE>[0-9]{9,11})|meet\.google\.com/(?<ACCESS_CODE2>[a-z]{3}-[a-z]{4}-[a-z]{3})|discord\.gg/(?<ACCESS_CODE3>[0-9A-Za-z]{6,12})|wa\.me/(?<PHONE>[0-9]{7,15})", false),
];

static CUES: LazyLock<(Cues, Vec<usize>)> = LazyLock::new(|| {
    let cues = PHRASINGS
        .iter()
        .enumerate()
        .flat_map(|(index, row)| row.cues.iter().map(move |cue| (*cue, index)));
    let (cues, rows): (Vec<&str>, Vec<usize>) = cues.unzip();
    (Cues::new(cues), rows)
});

/// Each pattern is compiled when its cue is first met.
static PATTERNS: [OnceLock<Regex>; PHRASINGS.len()] = [const { OnceLock::new() }; PHRASINGS.len()];

fn looks_odd(kind: &Kind, value: &str) -> bool {
    match kind.as_str() {
        "PASSWORD" | "SECRET" => is_password_like(value),
        _ => {
            !super::is_ordinary(value)
                && !crate::text::among(value, "ubuntu default jenkins ec2-user vscode")
        }
    }
}

pub(super) fn find(text: &str, found: &mut Vec<Finding>) {
    let (finder, rows) = &*CUES;
    // Up to where each pattern has been tried, so that a text full of cues is read only a few times.
    let mut tried = [0; PHRASINGS.len()];
    for cue in finder.find(text) {
        let row = rows[cue.index];
        if cue.start < tried[row] {
            continue;
        }
        tried[row] = cue.start + AFTER;
        let (start, end) = (
            floor_boundary(text, cue.start.saturating_sub(BEFORE)),
            floor_boundary(text, cue.start + 2 * AFTER),
        );
        let Phrasing { pattern, must_look_odd, .. } = &PHRASINGS[row];
        let pattern =
            PATTERNS[row].get_or_init(|| Regex::new(pattern).expect("the patterns are valid"));
        for groups in pattern.captures_iter(&text[start..end]) {
            let value = |name: &'static str| {
                Some((Kind::named(name.trim_end_matches(char::is_numeric)), groups.name(name)?))
            };
            let values: Vec<_> = pattern.capture_names().flatten().filter_map(value).collect();
            // The last group is the one that decides, and a user name goes with its password.
            let counts = values.last().is_some_and(|(kind, value)| {
                let is_cut_short = start + value.end() == end && end < text.len();
                !is_cut_short
                    && !names_a_secret(value.as_str())
                    && (!must_look_odd || looks_odd(kind, value.as_str()))
            });
            for (kind, value) in values.into_iter().filter(|_| counts) {
                found.push(finding(
                    kind,
                    start + value.start()..start + value.end(),
                    0.8,
                    "phrasing",
                ));
            }
        }
    }
}
