"""Detection quality and speed beside the peers. Usage: detection.py DATA_FOLDER"""

from __future__ import annotations

import json
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import tools
from chart import chart
from common import ROOT, Row, percent, read_rows, table
from scoring import Findings, Score, covered, score

ENGINES = ("MaskAgent", "Presidio", "datafog-core")
RUST = ROOT / "target/release/maskagent-benches"
IN_SCOPE = [
    "PERSON",
    "STREET_ADDRESS",
    "CREDIT_CARD",
    "PHONE_NUMBER",
    "EMAIL_ADDRESS",
    "ZIP_CODE",
    "IBAN_CODE",
    "US_SSN",
    "IP_ADDRESS",
    "US_DRIVER_LICENSE",
]


def rust(*arguments: object) -> Any:
    return json.loads(subprocess.check_output([RUST, *map(str, arguments)]))


def find(engine: str, rows: list[Row]) -> tuple[Findings, float]:
    """The findings, and for Presidio the seconds that they took."""
    command: list[str | Path] = [RUST, "spans", engine.removesuffix("-core")]
    if engine == "Presidio":
        command = [tools.presidio(), Path(__file__).with_name("presidio_spans.py")]
    lines = "".join(json.dumps(row) + "\n" for row in rows)
    answers = list(
        map(json.loads, subprocess.check_output(command, input=lines, text=True).splitlines())
    )
    return answers[: len(rows)], answers[-1] if engine == "Presidio" else 0


def bare(row: Row) -> Row:
    [span] = row["spans"]
    text = row["text"][span["start"] : span["end"]]
    return {**row, "text": text, "spans": [{**span, "start": 0, "end": len(text)}]}


def phones(result: Score) -> str:
    international = result.recall(["PHONE_INTERNATIONAL", "PHONE_E164"])
    return f"{international} / {result.recall(['PHONE_NATIONAL'])}"


def load_sets(data: Path) -> dict[str, list[Row]]:
    phones = read_rows(data / "phones/spans.jsonl")
    for row in phones:
        if row["spans"][0]["label"] != "PHONE_NATIONAL":
            del row["region"]
    return {
        "synth": read_rows(data / "presidio-synth/spans.jsonl"),
        "web": read_rows(data / "web-text/spans.jsonl"),
        "cued": phones,
        "bare": list(map(bare, phones)),
    }


def quality(data: Path) -> dict[str, tuple[float, float]]:
    """Prints the tables, and returns each engine's recall, and Presidio's MB/s."""
    sets, pages = load_sets(data), read_rows(data / "pages/text.jsonl")
    columns, by_kind, points = [], [], {}
    for engine in ENGINES:
        found = iter(find(engine, [row for rows in sets.values() for row in rows])[0])
        synth, web, cued, alone = (
            score(rows, [next(found) for _ in rows], name == "web") for name, rows in sets.items()
        )
        on_pages, seconds = find(engine, pages)
        overall = f"{synth.recall(IN_SCOPE)} / {synth.precision()}"
        columns.append(
            {
                "presidio-synth, recall in scope / precision": overall,
                "presidio-synth, precision by characters": synth.precision_by_characters(),
                "web-text names, recall / precision": f"{web.recall(['PER'])} / {web.precision()}",
                "web-text names, precision by characters": web.precision_by_characters(),
                "phones after a cue, international / national": phones(cued),
                "phones alone, international / national": phones(alone),
                "share of page text masked": percent(
                    sum(len(covered(found)) for found in on_pages),
                    sum(len(p["text"]) for p in pages),
                ),
            }
        )
        by_kind.append([synth.recall([label]) for label in IN_SCOPE])
        megabytes = sum(len(page["text"].encode()) for page in pages) / 1e6
        points[engine] = (megabytes / seconds if seconds else 0, float(synth.recall(IN_SCOPE)))
    table(
        "Quality, in percent",
        ["Measure", *ENGINES],
        [[k, *(c[k] for c in columns)] for k in columns[0]],
    )
    counts = [synth.labelled[label] for label in IN_SCOPE]
    table(
        "Recall by kind on presidio-synth",
        ["Label", "Spans", *ENGINES],
        zip(IN_SCOPE, counts, *by_kind, strict=True),
    )
    return points


def stream_a_gigabyte() -> str:
    """Pipes a log with 10,000 distinct addresses through `maskagent redact`."""
    line = "2026-03-14T10:{:02}:07Z INFO GET /orders/{} "
    line += "user=user{}@example.com ip=203.0.113.{} 200 12ms\n"
    block = "".join(line.format(n % 60, n, n, n % 250) for n in range(10_000)).encode()
    began = time.perf_counter()
    command = [sys.executable, "-m", "maskagent", "redact"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        assert process.stdin
        for _ in range(10**9 // len(block) + 1):
            process.stdin.write(block)
        peak = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]
    assert process.returncode == 0
    return f"{time.perf_counter() - began:.0f} s, {int(peak) / 1e3:.0f} MB at its peak"


def speed(pages: Path, presidio: float) -> dict[str, float]:
    speeds: dict[str, float] = rust("speed", pages)
    names = {
        "MaskAgent `detect`, without names and addresses": speeds["detect patterns"],
        "MaskAgent `detect`, everything on": speeds["detect all"],
        "MaskAgent `mask`, without names and addresses": speeds["mask patterns"],
        "MaskAgent `mask`, everything on": speeds["mask all"],
        "datafog-core `scan`": speeds["datafog"],
        "Presidio `analyze`": presidio,
    }
    rows = [
        (name, f"{value:.3g}", f"{value / speeds['datafog']:.2g}") for name, value in names.items()
    ]
    table("Speed on page text", ["Engine", "MB/s", "x datafog-core"], rows)

    source = ROOT / "maskagent-core/src"
    tables = [*source.rglob("*.bin"), *source.rglob("*.txt"), *source.rglob("*_table.rs")]
    memory = rust("memory", pages)
    costs = [
        (
            "first call after start",
            f"{statistics.median(rust('start') for _ in range(9)) * 1e3:.1f} ms",
        ),
        ("embedded data", f"{sum(path.stat().st_size for path in tables) / 1e6:.2f} MB"),
        (
            "memory for `detect` on 100 MB, beyond the input",
            f"{memory['extra']:.0f} MB, of which the findings are {memory['result']:.0f} MB",
        ),
        ("`maskagent redact` on a 1 GB log", stream_a_gigabyte()),
    ]
    table("Costs", ["Measure", "Result"], costs)
    scaling = [
        (name, *(f"{s:.3g}" for s in times)) for name, times in rust("scaling", pages).items()
    ]
    table("Seconds to mask", ["Input", "1 MB", "10 MB", "100 MB"], scaling)
    return speeds


def main(data: Path) -> None:
    points = quality(data)
    speeds = speed(data / "pages/text.jsonl", points["Presidio"][0])
    for engine, key in (("MaskAgent", "detect all"), ("datafog-core", "datafog")):
        points[engine] = (speeds[key], points[engine][1])
    (ROOT / "docs/detection.svg").write_text(chart(points))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
