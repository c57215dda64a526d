"""Recall and precision of findings against labelled spans."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from common import Row, percent

# For each text, its findings: a start, an end and a kind, in code points.
Findings = list[list[tuple[int, int, str]]]


def covered(found: list[tuple[int, int, str]]) -> set[int]:
    return {at for start, end, _ in found for at in range(start, end)}


@dataclass
class Score:
    labelled: Counter[str] = field(default_factory=Counter)
    recalled: Counter[str] = field(default_factory=Counter)
    findings: int = 0
    right_findings: int = 0
    characters: int = 0
    right_characters: int = 0

    def recall(self, labels: Collection[str]) -> str:
        return percent(sum(self.recalled[x] for x in labels), sum(self.labelled[x] for x in labels))

    def precision(self) -> str:
        return percent(self.right_findings, self.findings)

    def precision_by_characters(self) -> str:
        return percent(self.right_characters, self.characters)


def missed(row: Row, found: list[tuple[int, int, str]]) -> Iterator[Row]:
    """The spans with a letter or digit that no finding of any kind covers."""
    hidden = covered(found)
    for span in row["spans"]:
        positions = range(span["start"], span["end"])
        if any(at not in hidden and row["text"][at].isalnum() for at in positions):
            yield span


def score(rows: list[Row], findings: Findings, names_only: bool = False) -> Score:
    """With `names_only`, precision is that of PERSON findings against the spans of people."""
    total = Score()
    for row, found in zip(rows, findings, strict=True):
        total.labelled.update(span["label"] for span in row["spans"])
        total.recalled.update(span["label"] for span in row["spans"])
        total.recalled.subtract(span["label"] for span in missed(row, found))
        spans = [s for s in row["spans"] if not names_only or s["label"] in ("PER", "PERSON")]
        right = covered([(span["start"], span["end"], "") for span in spans])
        judged = [finding for finding in found if not names_only or finding[2] == "PERSON"]
        total.findings += len(judged)
        total.right_findings += sum(bool(covered([finding]) & right) for finding in judged)
        total.characters += len(covered(judged))
        total.right_characters += len(covered(judged) & right)
    return total
