"""Detection quality beside the peers, and its picture. Usage: detection.py DATA_FOLDER"""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path

import tools
from chart import chart
from common import ROOT, RUST, Row, percent, read_rows, rust, table
from scoring import Findings, Score, covered, score

ENGINES = ("MaskAgent", "Presidio", "datafog-core")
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


def main(data: Path) -> None:
    points = quality(data)
    speeds = rust("speed", data / "pages/text.jsonl")
    for engine, key in (("MaskAgent", "detect all"), ("datafog-core", "datafog")):
        points[engine] = (speeds[key], points[engine][1])
    (ROOT / "docs/detection.svg").write_text(chart(points))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
