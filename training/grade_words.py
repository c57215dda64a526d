"""Grades each word's traits. Usage: grade_words.py LABELLED.jsonl... > OUT

Prints a word and its 16 bits a line, the most useful first. `lexicon.rs` says what the bits mean.
"""

from __future__ import annotations

import math
import sys
import unicodedata
from bisect import bisect
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import spacy
from sklearn.neural_network import MLPClassifier
from sources import WORD, census, faker_names, places, read_examples
from wordfreq import get_frequency_dict

WORDS = 215_000
OTHER_LANGUAGES = {"de": 25_000, "fr": 12_000, "es": 12_000, "pt": 12_000, "it": 8_000}
OTHER_LANGUAGES |= {"nl": 6_000, "ru": 6_000, "hi": 4_000, "pl": 3_000, "tr": 3_000, "sv": 3_000}
GIVEN, FAMILY, PLACE, THING, ORDINARY = range(5)


def zipf(language: str, most: int) -> dict[str, float]:
    ranked = sorted(get_frequency_dict(language).items(), key=lambda item: -item[1])[:most]
    return {word: math.log10(share) + 9 for word, share in ranked if WORD.fullmatch(word)}


def words_of(phrases: list[str]) -> set[str]:
    return {word.lower() for phrase in phrases for word in WORD.findall(phrase) if len(word) > 1}


class Vectors:
    """Word vectors. Their keys keep letter case and come in order of frequency."""

    UNRANKED = 900_000

    def __init__(self) -> None:
        vocabulary = spacy.load("en_core_web_lg", exclude=["ner", "parser", "tagger"]).vocab
        self.table = vocabulary.vectors.data
        self.rows: dict[str, int] = {}
        self.ranks: dict[tuple[str, str], int] = {}
        for rank, (key, row) in enumerate(vocabulary.vectors.key2row.items()):
            word = vocabulary.strings[key]
            if WORD.fullmatch(word):
                if word.islower():
                    case = "lower"
                elif word.isupper():
                    case = "upper"
                else:
                    case = "title"
                self.rows.setdefault(word.lower(), row)
                self.ranks.setdefault((word.lower(), case), rank)

    def rank(self, word: str, *cases: str) -> int:
        return min(self.ranks.get((word, case), self.UNRANKED) for case in cases) + 20

    def capitals(self, word: str) -> int:
        if self.rank(word, "lower", "title", "upper") > 250_000:
            return 7
        ratio = math.log2(self.rank(word, "lower") / self.rank(word, "title", "upper"))
        return 1 + bisect([-2.2, -1.0, 0.3, 1.5, 2.6], ratio)

    def vector(self, word: str) -> np.ndarray:
        vector = self.table[self.rows[word]]
        return np.asarray(vector / (np.linalg.norm(vector) + 1e-9) * 6)


def seeds(vectors: Vectors, labelled: list[Path]) -> list[tuple[str, int]]:
    """Words whose class is fairly sure, from which the vectors teach that of the others."""
    lists = faker_names().values()
    given = words_of(
        census("first:male") + census("first:female") + [n for g, _ in lists for n in g]
    )
    family = words_of(census("last")[:25_000] + [n for _, f in lists for n in f]) - given
    large = {place.lower() for place in places()[:3000]}
    towns = {place.lower() for place in places()} - (given | family) | large
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for text, spans in (example for path in labelled for example in read_examples(path)):
        for start, end, label in spans:
            if WORD.fullmatch(text[start:end]):
                uses[text[start:end].lower()][label] += 1
    things = {w for w, n in uses.items() if n["ORG"] + n["MISC"] > 2 * (n["PER"] + n["LOC"])}
    things |= {
        w
        for w in vectors.rows
        if vectors.rank(w, "upper") < min(60_000, vectors.rank(w, "title", "lower"))
    }
    classes = [(given - large, GIVEN), (family - large, FAMILY), (towns, PLACE)]
    classes.append((things - given - towns, THING))
    found = [
        (w, c)
        for words, c in classes
        for w in sorted(words)
        if w in vectors.rows and vectors.capitals(w) >= 4
    ]
    found += [(word, kind) for word, kind in found if kind == THING]
    ordinary = [
        w for w in vectors.rows if vectors.capitals(w) <= 2 and vectors.rank(w, "lower") < 60_000
    ]
    return found + [(word, ORDINARY) for word in ordinary if word not in given]


def main() -> None:
    vectors = Vectors()
    known = seeds(vectors, [Path(path) for path in sys.argv[1:]])
    classifier = MLPClassifier((64,), alpha=0.02, max_iter=12, batch_size=256, random_state=0)
    classifier.fit([vectors.vector(word) for word, _ in known], [kind for _, kind in known])
    embedded = list(vectors.rows)
    shares = dict(
        zip(embedded, classifier.predict_proba([vectors.vector(w) for w in embedded]), strict=True)
    )

    lists = faker_names().values()
    given = words_of(
        census("first:male") + census("first:female") + [n for g, _ in lists for n in g]
    )
    family = words_of(census("last")[:45_000] + [n for _, f in lists for n in f])
    towns = {place.lower() for place in places() if WORD.fullmatch(place)}
    frequency = zipf("en", 60_000)
    for language, most in OTHER_LANGUAGES.items():
        for word, value in zipf(language, most).items():
            if word not in given:
                frequency[word] = max(frequency.get(word, 0), value - 0.4)

    def traits(word: str) -> int:
        often = bisect([3.0, 4.0, 5.0], frequency.get(word, 0))
        if word in shares:
            share = shares[word]
            person = bisect([0.03, 0.1, 0.25, 0.5, 0.75, 0.9, 0.97], share[GIVEN] + share[FAMILY])
            first, place, thing = (
                bisect([0.1, 0.35, 0.7], share[c]) for c in (GIVEN, PLACE, THING)
            )
            capitals = vectors.capitals(word)
        else:
            person = 0
            if word in given or word in family:
                person = 2 if often else 6
            first, place, thing, capitals = 3 * (word in given), 3 * (word in towns), 0, 7
        grades = person | first << 3 | place << 5 | thing << 7 | capitals << 9 | often << 12
        return grades | (word in given) << 14 | (word in family) << 15

    def usefulness(word: str) -> float:
        rank = vectors.rank(word, "lower", "title", "upper") if word in shares else 1e6
        is_person = word in shares and shares[word][GIVEN] + shares[word][FAMILY] > 0.5
        listed = 0.0
        if word in given:
            listed = 3.2
        elif word in family or word in towns:
            listed = 2.4
        return max(frequency.get(word, 0), listed, 7.4 - math.log10(rank) + 0.5 * is_person)

    words = sorted(
        {*shares, *given, *family, *towns, *frequency}, key=lambda w: (-usefulness(w), w)
    )
    # The core ignores accents. Where that makes two words one, as "niña" and "Nina", the name wins.
    bare = {
        word: unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()
        for word in words
    }
    words = [
        word
        for word in words
        if bare[word] == word
        or len(bare[word]) != len(word)
        or bare[word] not in given
        or bare[word] not in shares
    ]
    for word in words[:WORDS]:
        print(word, traits(word), sep="\t")


if __name__ == "__main__":
    main()
