//! The Rust side of `benches/detection.py`: runs MaskAgent or datafog-core, and prints JSON.
//!
//! - `spans ENGINE`: for each line `{"text", "region"}` of standard input, its findings
//! - `speed FILE`: MB/s on the texts of a JSON Lines file
//! - `rounds FILE`: for each line `detect` or `mask` of standard input, the seconds of one round
//! - `scaling FILE`: seconds on one thread for growing and for hostile inputs
//! - `log FILE TIMES`: the seconds in which one thread masks the file so many times
//! - `start`: the first call's time; `memory FILE`: the memory that 100 MB needs beyond itself

use std::collections::HashMap;
use std::hint::black_box;
use std::time::Instant;

use maskagent_core::host::{Offsets, Unit};
use maskagent_core::{Options, Redactor};
use serde_json::{Value, json};

fn texts(path: &str) -> Vec<String> {
    let content = std::fs::read_to_string(path).expect("the data file is readable");
    let rows = content.lines().map(|line| serde_json::from_str::<Value>(line).expect("JSON lines"));
    rows.map(|row| row["text"].as_str().expect("each row has a text").to_owned()).collect()
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let began = Instant::now();
    black_box(work());
    began.elapsed().as_secs_f64()
}

fn spans(engine: &str) {
    let mut redactors = HashMap::new();
    for line in std::io::stdin().lines() {
        let row: Value = serde_json::from_str(&line.expect("UTF-8")).expect("JSON lines");
        let (text, region) =
            (row["text"].as_str().expect("a text"), row["region"].as_str().map(String::from));
        let found: Vec<(usize, usize, String)> = if engine == "datafog" {
            let found = datafog_core::scan(text).into_iter();
            found.map(|f| (f.byte_range.start, f.byte_range.end, f.entity_type)).collect()
        } else {
            let redactor = redactors.entry(region.clone()).or_insert_with(|| {
                let mut options = Options::default();
                options.region = region;
                Redactor::new(options).expect("a known region")
            });
            redactor.detect(text).iter().map(|f| (f.start, f.end, f.kind.to_string())).collect()
        };
        let mut offsets = Offsets::new(text, Unit::CodePoint);
        let rows = found.iter().map(|(start, end, kind)| {
            json!([offsets.in_units(*start), offsets.in_units(*end), kind])
        });
        println!("{}", Value::from_iter(rows));
    }
}

/// The engines take turns, so that a slow moment of the machine hits them alike. Each gets the
/// median of its rounds.
fn speed(texts: &[String]) -> Value {
    let patterns_only = || Options::default().exclude("PERSON").exclude("ADDRESS");
    let fresh = |options| Redactor::new(options).expect("valid options");
    let (all, patterns) = (Redactor::default(), fresh(patterns_only()));
    type Engine<'a> = &'a dyn Fn(&str) -> usize;
    let engines: [(&str, Engine); 5] = [
        ("datafog", &|text| datafog_core::scan(text).len()),
        ("detect patterns", &|text| patterns.detect(text).len()),
        ("detect all", &|text| all.detect(text).len()),
        ("mask patterns", &|text| fresh(patterns_only()).mask(text).len()),
        ("mask all", &|text| Redactor::default().mask(text).len()),
    ];
    let megabytes = texts.iter().map(String::len).sum::<usize>() as f64 / 1e6;
    let mut rounds = engines.map(|_| Vec::new());
    for _ in 0..41 {
        for ((_, run), times) in engines.iter().zip(&mut rounds) {
            times.push(seconds(|| texts.iter().map(|text| run(text)).sum::<usize>()));
        }
    }
    engines
        .iter()
        .zip(rounds)
        .map(|((name, _), times)| (*name, json!(megabytes / median(times))))
        .collect()
}

/// `benches/bindings.py` has the other languages do the same.
fn rounds(texts: &[String]) {
    let redactor = Redactor::default();
    for job in std::io::stdin().lines() {
        let is_detect = job.expect("UTF-8") == "detect";
        let run = |text: &String| match is_detect {
            true => redactor.detect(text).len(),
            false => Redactor::default().mask(text).len(),
        };
        println!("{}", seconds(|| texts.iter().map(run).sum::<usize>()));
    }
}

fn repeated(unit: &str, megabytes: usize) -> String {
    let mut text = unit.repeat(megabytes * 1_000_000 / unit.len() + 1);
    text.truncate((0..=megabytes * 1_000_000).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0));
    text
}

fn on_one_thread() -> Redactor {
    Redactor::new(Options::default().threads(1)).expect("valid options")
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn scaling(pages: &str) -> Value {
    let inputs = [
        ("page text", pages, 0),
        ("page text, 10,000 vault entries", pages, 10_000),
        ("digits", "1", 0),
        ("spaced digits", "4242 ", 0),
        ("`@`", "@", 0),
        ("`a@`", "a@", 0),
        ("capitals", "A", 0),
        ("capitalised words", "Ann Keller ", 0),
        ("`password=`", "password=", 0),
        ("`?token=a`", "?token=a", 0),
    ];
    let row = |(name, unit, entries): (&str, &str, usize)| {
        let time = |megabytes| {
            let (text, mut redactor) = (repeated(unit, megabytes), on_one_thread());
            (0..entries)
                .for_each(|n| _ = redactor.declare("email", &format!("user{n}@example.com")));
            seconds(|| redactor.mask(&text))
        };
        // The short runs stand on both sides of the long one, so that a slow minute hits them alike.
        let mut short = Vec::from_iter([1; 5].map(time));
        let (medium, long) = (time(10), time(100));
        short.extend([1; 6].map(time));
        (name.to_owned(), json!([median(short), medium, long]))
    };
    inputs.into_iter().map(row).collect()
}

fn peak_megabytes() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").expect("Linux");
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).expect("a peak");
    line.trim().trim_end_matches(" kB").parse::<f64>().expect("a number") / 1e3
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let result = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["spans", engine] => return spans(engine),
        ["rounds", path] => return rounds(&texts(path)),
        ["speed", path] => speed(&texts(path)),
        ["scaling", path] => scaling(&texts(path).join("\n")),
        ["log", path, times] => {
            let text = std::fs::read_to_string(path).expect("the log is readable");
            let (mut redactor, times) = (on_one_thread(), times.parse().expect("a number"));
            json!(seconds(|| (0..times).map(|_: u32| redactor.mask(&text).len()).sum::<usize>()))
        }
        ["start"] => {
            let text = "Ann Keller, 12 High Street, Leeds LS1 4DY, ann@example.com, +44 20 7946 0958, 王先生";
            json!(seconds(|| Redactor::default().mask(text)))
        }
        ["memory", path] => {
            let text = repeated(&texts(path).join("\n"), 100);
            let before = peak_megabytes();
            let found = Redactor::default().detect(&text);
            json!({"extra": peak_megabytes() - before, "result": size_of_val(&found[..]) as f64 / 1e6})
        }
        _ => panic!("see the top of benches/src/main.rs for the usage"),
    };
    println!("{result}");
}
