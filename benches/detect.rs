//! Throughput of detection and masking, in MB/s, on generated text.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use maskagent_core::Redactor;

const PROSE: &str = "The committee met on Tuesday to review the plan for the new library, which \
    opens in 2027 and will hold some 40,000 books. Several members asked about the cost.\n";

/// About a megabyte of prose with a record of personal data after every `spacing` paragraphs.
fn text(spacing: usize) -> String {
    let record = |n: usize| {
        format!(
            "Reach user{n}@example.com or +1 202 555 {:04} from 203.0.113.{}, card 4242 4242 4242 4242\n",
            n % 10_000,
            n % 250
        )
    };
    (0..1_000_000 / (spacing * PROSE.len() + 90))
        .map(|n| PROSE.repeat(spacing) + &record(n))
        .collect()
}

fn throughput(criterion: &mut Criterion) {
    for (name, text) in [("prose", text(50)), ("dense", text(1))] {
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::BytesDecimal(text.len() as u64));
        let redactor = Redactor::default();
        group.bench_function("detect", |b| b.iter(|| redactor.detect(black_box(&text))));
        group.bench_function("mask", |b| b.iter(|| Redactor::default().mask(black_box(&text))));
        group.finish();
    }
}

criterion_group!(benches, throughput);
criterion_main!(benches);
