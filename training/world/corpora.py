"""The labelled sentences in other languages."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

LATIN = ("de", "fr", "es", "pt", "it", "nl", "pl", "tr", "sv", "da")
# These have no labelled text and no vectors. Only their common words are graded.
OTHER_LATIN = ("nb", "fi", "cs", "hu", "ro", "id", "vi")
UNSPACED = ("zh", "ja", "ko")
LANGUAGES = (*LATIN, *OTHER_LATIN, "ru", "uk", "bg", "ar", "fa", "hi", *UNSPACED)

WORD = re.compile(r"(?:[^\W\d_]|[\u0900-\u0963\u064b-\u0652])+")
# Every tenth text of a corpus is kept out of training, for reading errors and setting thresholds.
HELD_OUT_EVERY = 10
PLACES = {"LOC", "GPE", "LC", "地名", "TERRITORIO", "PAIS", "City", "Country", "Province"}
GROUPS = {"ORG", "OG", "法人名", "政治的組織名", "その他の組織名", "製品名", "PRODUCT", "HOSPITAL"}
# Two corpora count a title as part of the name. MaskAgent leaves titles readable.
TITLE = re.compile(
    r"(?:(?:[lL]a|[eE]l|[Ll]os|[dD]el?|al) )?"
    r"(?:MM?\.|Mmes?|Mlle|Me|Sir|Sr(?:a|ta|es)?\.|señora?|Dra?\.) +"
    r"|(?:प्रोफ़ेसर|प्रोफेसर|पंडित|डॉक्टर|डॉ\.?|श्री|जनरल|जस्टिस) +"
)


@dataclass
class Text:
    language: str
    text: str
    # Each is a start, an end, and PERSON, PLACE or GROUP.
    spans: list[tuple[int, int, str]]
    source: str = ""


def _spans(text: str, labelled: list[dict[str, object]]) -> Iterator[tuple[int, int, str]]:
    for span in labelled:
        start, end, label = int(str(span["start"])), int(str(span["end"])), span["label"]
        if label == "PERSON":
            title = TITLE.match(text, start, end - 1)
            yield (title.end() if title else start), end, "PERSON"
        elif label in PLACES | GROUPS:
            yield start, end, "PLACE" if label in PLACES else "GROUP"


def read_corpora(folder: Path, held_out: bool = False) -> dict[str, list[Text]]:
    """The texts of each language, from the `train.jsonl` files alone."""
    texts = defaultdict(list)
    for path in sorted(folder.glob("*/train.jsonl")):
        for number, line in enumerate(path.read_text(encoding="utf-8").split("\n")[:-1]):
            if (number % HELD_OUT_EVERY == 0) == held_out:
                row = json.loads(line)
                spans = sorted(_spans(row["text"], row["spans"]))
                texts[row["lang"]].append(Text(row["lang"], row["text"], spans, path.parent.name))
    return texts
