"""Writes the tagger's training text. Usage: build_text.py NAMES_FOLDER OUTPUT_FOLDER

Names in applications mostly stand alone, so the labelled sentences are mixed with names by
themselves, with short texts from `templates.txt`, and with captions that have no name.
"""

from __future__ import annotations

import json
import random
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from borrowed_sentences import borrowed
from corpora import LANGUAGES, UNSPACED, WORD, Text, read_corpora
from dictionaries import dictionary, key_of, listed, simplified_characters
from interface_texts import interface_texts
from invented_names import invent, invent_place
from wordfreq import top_n_list

# Its texts are long and much alike, so only this share of them is used.
SHARES = {"es-meddocan": 0.4}
# Its names are full of scanning errors, so they are not put into other sentences.
SCANNED = "fr-nl-europeana"
# How many copies of a sentence get other names.
COPIES = {"zh": 1, "ja": 1, "ko": 3, "ar": 3, "ru": 3, "hi": 2, "de": 2}
ALONE = 2500
# No capital shows where a name of several words ends, so names are also put between other words.
CASELESS = ("ar", "fa", "hi")


def names_in(texts: list[Text], label: str) -> list[str]:
    return [t.text[start:end] for t in texts for start, end, own in t.spans if own == label]


def renamed(text: Text, names: Iterator[str]) -> Text:
    written, spans, copied = "", [], 0
    for start, end, label in text.spans:
        if label == "PERSON" and start >= copied:
            name = next(names)
            written += text.text[copied:start]
            spans.append((len(written), len(written) + len(name), label))
            written, copied = written + name, end
    return Text(text.language, written + text.text[copied:], spans)


def moved(text: Text, chance: random.Random) -> Text:
    """With other places, since foreign ones have the same characters as foreign people."""
    written, spans, copied = "", [], 0
    for start, end, label in (span for span in text.spans if span[0] >= copied):
        place = invent_place(text.language, chance) if label == "PLACE" else None
        written += text.text[copied:start]
        name = place or text.text[start:end]
        spans.append((len(written), len(written) + len(name), label))
        written, copied = written + name, end
    return Text(text.language, written + text.text[copied:], spans)


def filled(language: str, template: str, names: Iterator[str]) -> Text:
    spans = [(at, at + 1, "PERSON") for at, character in enumerate(template) if character == "@"]
    return renamed(Text(language, template, spans), names)


def templates() -> dict[str, list[str]]:
    lines = Path(__file__).with_name("templates.txt").read_text("utf-8").splitlines()[1:]
    return {line[:2]: line[3:].split("|") for line in lines}


def plain_words(language: str, texts: list[Text]) -> list[str]:
    """The commonest words that nothing knows as a name."""
    people = {key_of(word) for name in names_in(texts, "PERSON") for word in WORD.findall(name)}
    return [
        word
        for word in top_n_list(language, 12_000 if language in UNSPACED else 2500)
        if dictionary(language).get(word, {"WORD"}) == {"WORD"}
        and key_of(word) not in people
        and key_of(word) not in listed(LANGUAGES)
    ]


def without_names(language: str, texts: list[Text], chance: random.Random) -> list[str]:
    """Captions, common words, places and organisations, each by itself."""
    captions = interface_texts(language)
    short = [caption for caption in captions if len(caption.encode()) < 36]
    found = short + chance.sample(captions, min(len(captions), 2500 if texts else 4000))
    found += [word.capitalize() for word in plain_words(language, texts)]
    if language in UNSPACED:
        common = top_n_list(language, 12_000)
        nouns = [word for word in common if dictionary(language).get(word) == {"WORD"}]
        endings = [noun for noun in nouns if len(noun) == 1][:150]
        found += ["".join(chance.choices(nouns, k=2)) for _ in range(ALONE)]
        found += [chance.choice(nouns) + chance.choice(endings) for _ in range(ALONE)]
        rare_nouns = sorted(word for word, tags in dictionary(language).items() if tags == {"WORD"})
        found += chance.sample(rare_nouns, 2 * ALONE)
    things = sorted({*names_in(texts, "PLACE"), *names_in(texts, "GROUP")})
    return found + chance.sample(things, min(len(things), ALONE // 2))


def examples(language: str, texts: list[Text], chance: random.Random) -> Iterator[Text]:
    texts = [text for text in texts if chance.random() < SHARES.get(text.source, 1)]
    real = names_in([text for text in texts if text.source != SCANNED], "PERSON")

    def names(share_of_real: float) -> Iterator[str]:
        while True:
            is_real = real and chance.random() < share_of_real
            yield chance.choice(real) if is_real else invent(language, chance)

    yield from texts
    mixed, mostly_invented = names(0.5), names(0.15)
    for text in texts:
        if any(label == "PERSON" for _, _, label in text.spans):
            yield from (renamed(text, mixed) for _ in range(COPIES.get(language, 1)))
        if language in UNSPACED and any(label == "PLACE" for _, _, label in text.spans):
            yield moved(text, chance)
    many = ALONE * (4 if language in UNSPACED else 1)
    own = templates().get(language, ["@"])
    for _ in range(many):
        yield filled(language, "@", mostly_invented)
    for _ in range(many // 2):
        yield filled(language, chance.choice(own), mostly_invented)
    if language in CASELESS:
        words = plain_words(language, texts)[:800]
        for _ in range(ALONE):
            before, template = chance.choice(words), chance.choice(["@", chance.choice(own)])
            yield filled(language, f"{before} {template} {chance.choice(words)}", mostly_invented)
    yield from (Text(language, text, []) for text in without_names(language, texts, chance))


def write(path: Path, texts: Iterable[Text]) -> None:
    with path.open("w", encoding="utf-8") as file:
        for text in texts:
            spans = [
                {"start": s, "end": e, "label": label}
                for s, e, label in text.spans
                if label == "PERSON"
            ]
            row = {"text": text.text, "lang": text.language, "spans": spans}
            print(json.dumps(row, ensure_ascii=False), file=file)


def main(folder: Path, output: Path) -> None:
    corpora, chance = read_corpora(folder), random.Random(0)
    training = [examples(language, corpora.get(language, []), chance) for language in LANGUAGES]
    training += [borrowed(language, corpora, chance) for language in LANGUAGES]
    write(output / "world.jsonl", (text for texts in training for text in texts))
    held_out = read_corpora(folder, held_out=True).values()
    write(output / "held-out.jsonl", (text for texts in held_out for text in texts))
    pairs = (chr(code) + simple for code, simple in sorted(simplified_characters().items()))
    (output / "simplified.txt").write_text("\n".join(pairs), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
