"""Has dslim/bert-base-NER label the written part of MASC. Usage: label_text.py MASC_DIR > OUT"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import torch
from sources import Example, to_json
from transformers import AutoModelForTokenClassification, AutoTokenizer

MODEL = "dslim/bert-base-NER"
BATCH = 48
# Mail that was published without its writers' consent is left out.
EXCLUDED = re.compile(r"enron|@ect|/ect|/hou/", re.IGNORECASE)


def sentences(folder: Path) -> Iterator[str]:
    """MASC has one sentence a line, each word followed by `_` and its tag."""
    for path in sorted(folder.glob("written/*.txt")):
        content = path.read_text(encoding="utf-8", errors="ignore")
        if EXCLUDED.search(path.name + content):
            continue
        for line in content.splitlines():
            text = " ".join(word.rpartition("_")[0] for word in line.split())
            text = re.sub(
                r" (?=[.,;:!?)\]%]|n't\b|['’](?:s|re|ll|ve|m|d)\b)|(?<=[(\[$]) ", "", text
            )
            if 2 < len(text) < 400:
                yield text


def spans(text: str, offsets: list[list[int]], tags: list[str]) -> Example:
    found: list[tuple[int, int, str]] = []
    previous_end = -1
    for (start, end), tag in zip(offsets, tags, strict=True):
        # The first piece of a word decides for all of it.
        inside_word = start == previous_end and text[start - 1 : start + 1].isalpha()
        if inside_word and found and found[-1][1] == start:
            found[-1] = (found[-1][0], end, found[-1][2])
        elif end and not inside_word and tag != "O":
            if tag[0] == "I" and found and found[-1][1:] == (previous_end, tag[2:]):
                start = found.pop()[0]
            found.append((start, end, tag[2:]))
        previous_end = end
    return text, found


def main() -> None:
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForTokenClassification.from_pretrained(MODEL).to(torch.bfloat16).eval()
    # A sentence with no capital after its first letter seldom has a name, so one in four will do.
    texts = list(dict.fromkeys(sentences(Path(sys.argv[1]))))
    texts = [t for n, t in enumerate(texts) if n % 4 == 0 or not t[1:].islower() or len(t) < 30]
    texts.sort(key=len)
    for first in range(0, len(texts), BATCH):
        batch = texts[first : first + BATCH]
        inputs = tokenizer(batch, padding=True, return_offsets_mapping=True, return_tensors="pt")
        offsets = inputs.pop("offset_mapping").tolist()
        with torch.inference_mode():
            best = model(**inputs).logits.argmax(-1).tolist()
        for text, token_offsets, ids in zip(batch, offsets, best, strict=True):
            print(
                to_json(spans(text, token_offsets, [model.config.id2label[i] for i in ids])),
                flush=True,
            )


if __name__ == "__main__":
    main()
