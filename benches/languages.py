"""Names in each language, beside other tools. Usage: languages.py DATA_FOLDER [--no-peers]"""

from __future__ import annotations

import hashlib
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import tools
from common import ROOT, Row, percent, read_rows, rust, table
from corpora import TITLE
from detection import find
from scoring import Findings, score

# The largest of each language's spaCy models that conda-forge was found to have.
SPACY = {code: f"{code}_core_news_md" for code in ("da", "es", "fr", "ja", "ko", "pt", "sv")}
SPACY |= {"de": "de_core_news_lg", "ru": "ru_core_news_lg", "en": "en_core_web_lg"}
SPACY |= {"zh": "zh_core_web_md"}
# privacy-filter is slow on a processor, so it gets a sample of each corpus: this many characters.
SAMPLE = 20_000
PLACES_AND_GROUPS = {"LOC", "ORG", "GPE", "LC", "OG", "地名", "法人名", "TERRITORIO", "HOSPITAL"}


def read_sets(data: Path) -> dict[tuple[str, str], list[Row]]:
    """The texts by their language and corpus."""
    sets = defaultdict(list)
    for row in read_rows(data / "web-text/spans.jsonl"):
        spans = [
            span | {"label": "PERSON"} if span["label"] == "PER" else span for span in row["spans"]
        ]
        sets["en", "web-text"].append(row | {"spans": spans})
    for path in sorted(data.glob("names/*/dev.jsonl")):
        for row in read_rows(path):
            sets[row["lang"], path.parent.name].append(row)
    return sets


def without_titles(rows: list[Row]) -> list[Row]:
    """Two corpora count a title such as "Mme" as part of a name. MaskAgent leaves it readable."""

    def trimmed(text: str, span: Row) -> Row:
        title = TITLE.match(text, span["start"], span["end"] - 1)
        return span | {"start": title.end()} if title else span

    return [row | {"spans": [trimmed(row["text"], span) for span in row["spans"]]} for row in rows]


def sample_of(rows: list[Row]) -> list[Row]:
    chosen: list[Row] = []
    for row in random.Random(0).sample(rows, len(rows)):
        if sum(len(other["text"]) for other in chosen) < SAMPLE:
            chosen.append(row)
    return chosen


def peer(python: Callable[[], Path], script: str, rows: list[Row], *arguments: str) -> Findings:
    """Its findings are kept in the cache, since the peers take an hour."""
    lines = "".join(json.dumps(row) + "\n" for row in rows)
    digest = hashlib.sha256(f"{script}{arguments}{lines}".encode()).hexdigest()
    kept = tools.CACHE / "findings" / digest[:16]
    if not kept.exists():
        command: list[str | Path] = [python(), Path(__file__).with_name(script), *arguments]
        environment = {**os.environ, "PYTHONPATH": str(ROOT / "maskagent-py/python")}
        printed = subprocess.check_output(command, input=lines, text=True, env=environment)
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(printed)
    return [json.loads(line) for line in kept.read_text().splitlines()[: len(rows)]]


def figures(rows: list[Row], findings: Findings) -> str:
    result = score(rows, findings, names_only=True)
    return f"{result.recall(['PERSON'])} / {result.precision()}"


def alone(rows: list[Row], labels: set[str]) -> list[Row]:
    """Each distinct span with one of these labels, as a text by itself."""
    spans = ((row["text"], span) for row in rows for span in row["spans"])
    texts = {text[span["start"] : span["end"]] for text, span in spans if span["label"] in labels}
    return [
        {"text": t, "spans": [{"start": 0, "end": len(t), "label": "PERSON"}]}
        for t in sorted(texts)
    ]


def figures_alone(rows: list[Row]) -> list[str]:
    people, others = alone(rows, {"PERSON"}), alone(rows, PLACES_AND_GROUPS)
    recall = score(people, find("MaskAgent", people)[0]).recall(["PERSON"])
    mistaken = sum(
        any(kind == "PERSON" for *_, kind in found) for found in find("MaskAgent", others)[0]
    )
    return [recall, percent(mistaken, len(others))]


def speed(rows: list[Row]) -> str:
    """The sentences are joined to texts of about a page each."""
    whole = "\n".join(row["text"] for row in rows)
    pages = (json.dumps({"text": whole[at : at + 8000]}) for at in range(0, len(whole), 8000))
    with tempfile.NamedTemporaryFile("w") as file:
        print(*pages, sep="\n", file=file, flush=True)
        return f"{rust('speed', file.name)['detect all']:.0f}"


def own_table(sets: dict[tuple[str, str], list[Row]]) -> None:
    lines = []
    for key, rows in sets.items():
        result = score(rows, found := find("MaskAgent", rows)[0], names_only=True)
        untitled = without_titles(rows)
        measured = [figures(rows, found), score(untitled, found, True).recall(["PERSON"])]
        measured += [result.precision_by_characters(), *figures_alone(untitled)]
        lines.append([*key, result.labelled["PERSON"], *measured, speed(rows)])
    header = ["Language", "Corpus", "Names", "Recall / precision", "Without titles"]
    header += ["By characters"]
    table("Names", [*header, "Alone: names", "Alone: places, groups", "MB/s"], lines)


def peers_table(sets: dict[tuple[str, str], list[Row]]) -> None:
    samples = {key: sample_of(rows) for key, rows in sets.items()}
    sampled = [row for rows in samples.values() for row in rows]
    classified = iter(peer(tools.transformers, "classifier_spans.py", sampled))
    lines = []
    for (language, corpus), rows in sets.items():
        presidio, sample = "-", samples[language, corpus]
        if model := SPACY.get(language):
            found = peer(partial(tools.presidio, model), "presidio_spans.py", rows, model)
            # With its own English configuration, Presidio leaves organisations readable too.
            found = [[span for span in spans if span[2] != "ORGANIZATION"] for spans in found]
            presidio = figures(rows, found)
        names = sum(span["label"] == "PERSON" for row in sample for span in row["spans"])
        ours, theirs = find("MaskAgent", sample)[0], [next(classified) for _ in sample]
        lines.append(
            [language, corpus, presidio, names, figures(sample, ours), figures(sample, theirs)]
        )
    header = [
        "Language",
        "Corpus",
        "Presidio",
        "Names in the sample",
        "MaskAgent",
        "privacy-filter",
    ]
    table("Names, by other tools", header, lines)


if __name__ == "__main__":
    labelled = read_sets(Path(sys.argv[1]))
    own_table(labelled)
    if "--no-peers" not in sys.argv:
        peers_table(labelled)
