"""Prints the tagger's training text. Usage: generate_text.py LABELLED.jsonl... > OUT

It is the labelled texts, copies of them with other names and in other letter case, and sentences
made from templates.txt.
"""

from __future__ import annotations

import calendar
import random
import re
import sys
from functools import cache
from pathlib import Path

from sources import WORD, Example, census, faker_names, places, read_examples, to_json
from wordfreq import top_n_list

HERE = Path(__file__).parent
GENERATED = 70_000
# A text in pieces, each with whether it is a person's name.
Pieces = list[tuple[str, bool]]

chance = random.Random(0)
US = census("first:male") + census("first:female"), census("last")
CAPTIONS = re.split(r"[|\n]", (HERE / "captions.txt").read_text().strip())
DATES = [*calendar.month_name[1:], *calendar.day_name, *calendar.month_abbr[1:], *calendar.day_abbr]
ENDINGS = [
    "Inc.",
    "Ltd",
    "LLC",
    "Group",
    "Bank",
    "Corp",
    "Labs",
    "Systems",
    "GmbH",
    "Airlines",
    "News",
    "Motors",
    "Media",
    "Partners",
]


def frequent(items: list[str]) -> str:
    """A draw that favours the start of a list."""
    return (
        items[int(len(items) ** chance.random()) - 1]
        if chance.random() < 0.6
        else chance.choice(items)
    )


@cache
def locales(language: str) -> list[tuple[list[str], list[str]]]:
    native = [lists for locale, lists in faker_names().items() if locale.startswith(language)]
    latin = [lists for lists in faker_names().values() if lists[0][0][0] < "\u0250"]
    return latin if language == "en" else native


def name(form: str, language: str = "en") -> str:
    if language == "en" and chance.random() < 0.55:
        given = frequent(census_list(chance.choice(["first:male", "first:female"])))
        family, other = frequent(US[1]), chance.choice(US[0])
    else:
        givens, families = chance.choice(locales(language))
        given, family, other = map(chance.choice, (givens, families, givens))
    if chance.random() < 0.05:
        family = chance.choice(["al-", "al-", "el-", "van ", "de ", "bin ", "von ", "da "]) + family
    form = chance.choice("PPFFL") if form == "N" else form
    if form != "P":
        return given if form == "F" else family
    forms = [f"{given} {other[0]}. {family}", f"{given} {other} {family}", f"{given[0]}. {family}"]
    forms += [
        f"{given} {family}-{chance.choice(US[1])}",
        f"{given} {other[0]} {family}",
        f"{given} {family[0]}",
    ]
    return chance.choice(forms) if chance.random() < 0.25 else f"{given} {family}"


census_list = cache(census)


@cache
def ordinary(language: str) -> list[str]:
    people = {n.lower() for lists in [US, *faker_names().values()] for n in lists[0]}
    people |= {n.lower() for n in US[1][:20_000]}
    words = top_n_list(language, 9000)
    return [
        w for rank, w in enumerate(words) if WORD.fullmatch(w) and (w not in people or rank < 250)
    ]


@cache
def rare_words(language: str) -> list[str]:
    """Long words from far down the frequency list, where few names are."""
    return [w for w in top_n_list(language, 150_000)[30_000:] if len(w) > 10 and WORD.fullmatch(w)]


def filler(slot: str, language: str, things: list[str]) -> str:
    words = ordinary(language)
    coined = chance.choice(words)[:4].title() + chance.choice(words)[-4:]
    if slot == "w":
        return " ".join(frequent(words) for _ in range(chance.randint(1, 4)))
    if slot == "W":
        return " ".join(chance.choice(words).title() for _ in range(chance.choice([1, 1, 2, 2, 3])))
    if slot == "O":
        founder = f"{chance.choice([coined, frequent(US[1])])} {chance.choice(ENDINGS)}"
        return chance.choice([founder, chance.choice(things), chance.choice(things)])
    if slot == "T":
        model = chance.choice(["Pro", "Max", "Plus", "Mini", "XL", "7", "360", "Online", "App"])
        return chance.choice(
            [chance.choice(things), f"{chance.choice([coined, *things[:1]])} {model}"]
        )
    if slot == "X":
        word = chance.choice(words)
        slip = chance.randrange(len(word))
        typos = [word[:slip] + word[slip] + word[slip:], word[:slip] + word[slip + 1 :] + "s"]
        return chance.choice([coined, *typos, chance.choice(rare_words(language))]).title()
    options = {"C": [frequent(places())], "D": DATES, "U": CAPTIONS}
    return chance.choice(options.get(slot) or [str(int(3000 ** chance.random()))])


def from_template(template: str, things: list[str]) -> Pieces:
    """A template that ends in `!` has no person in it, whatever names it borrows."""
    language = template[:2] if template[2:4] == ": " else "en"
    text = template.removeprefix(f"{language}: ").replace("\\n", "\n").replace("\\t", "\t")
    has_people = not text.endswith("!")
    text = text.removesuffix("!").replace("\\|", "\0").replace("\\(\\)", "\1")
    text = re.sub(r"\(([^()]*\|[^()]*)\)", lambda m: chance.choice(m[1].split("|")), text)
    text = re.sub(" +", " ", text).replace("\0", "|").replace("\1", "()").replace(" .", ".")
    pieces: Pieces = []
    for index, part in enumerate(re.split(r"\{(\w)\}", text.strip())):
        if index % 2 and part in "PFLN":
            pieces.append((name(part, language), has_people))
        else:
            pieces.append((filler(part, language, things) if index % 2 else part, False))
    return pieces


def from_labelled(example: Example) -> Pieces:
    """Handles such as @name are not what the tagger is for, so each becomes a name or goes."""
    text, spans = example
    pieces: Pieces = []
    at = 0
    for start, end, label in sorted(spans):
        if label == "PER" and start >= at:
            value = text[start:end]
            pieces.append((text[at:start], False))
            pieces.append((name("N") if value.startswith("@") else value, True))
            at = end
    pieces.append((text[at:], False))
    loose = re.compile(r"@ ?\w+|https?://\S+| (?=[.,!?:;]|'s\b|n't\b)")
    return [(value if is_name else loose.sub("", value), is_name) for value, is_name in pieces]


def renamed(pieces: Pieces) -> Pieces:
    result: Pieces = []
    for text, is_name in pieces:
        if is_name:
            form = "P" if " " in text else chance.choice("FL")
            result.append((name(form), is_name))
        else:
            result.append((text, is_name))
    return result


def recased(pieces: Pieces) -> Pieces:
    draw = chance.random()
    if draw < 0.13:
        return [(text.lower(), is_name) for text, is_name in pieces]
    if draw < 0.16:
        return [(text.upper(), is_name) for text, is_name in pieces]
    if draw < 0.19:
        return [(text.upper() if is_name else text, is_name) for text, is_name in pieces]
    if draw < 0.23:
        return [(re.sub(r"\b[a-z](?=[a-z]{3})", lambda m: m[0].upper(), t), n) for t, n in pieces]
    return pieces


def joined(pieces: Pieces) -> Example:
    text, spans = "", []
    for piece, is_name in pieces:
        if is_name:
            spans.append((len(text), len(text) + len(piece), "PER"))
        text += piece
    return text, spans


def main() -> None:
    labelled = [example for path in sys.argv[1:] for example in read_examples(Path(path))]
    things = [t[s:e] for t, spans in labelled for s, e, label in spans if label in ("ORG", "MISC")]
    things = sorted({thing for thing in things if thing[0].isupper() and len(thing) < 30})
    lines = (HERE / "templates.txt").read_text(encoding="utf-8").splitlines()
    templates = [line for line in lines if line and not line.startswith("#")]

    natural = [from_labelled(example) for example in labelled]
    texts = natural * 2 + [recased(renamed(pieces)) for pieces in natural * 2]
    texts += [recased(from_template(chance.choice(templates), things)) for _ in range(GENERATED)]
    chance.shuffle(texts)
    # Sentences come in paragraphs and lists as well as alone.
    while texts:
        pieces = texts.pop()
        while texts and chance.random() < 0.4:
            ends_sentence = joined(pieces)[0].endswith((".", "!", "?"))
            pieces = [*pieces, (" " if ends_sentence else "\n", False), *texts.pop()]
        print(to_json(joined(pieces)))


if __name__ == "__main__":
    main()
