"""Grades the words of other languages. Usage: build_lexicon.py NAMES_FOLDER > OUT

Prints a word and its 16 bits a line, the most useful first. `world/traits.rs` explains the bits.
"""

from __future__ import annotations

import re
import sys
import unicodedata
import warnings
import zlib
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from corpora import LANGUAGES, LATIN, OTHER_LATIN, UNSPACED, WORD, Text, read_corpora
from describe_words import Language, by_pieces, zipf
from dictionaries import key_of, listed, name_forms
from sklearn.base import ClassifierMixin
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.neural_network import MLPClassifier

CLASSES = ("PERSON", "PLACE", "GROUP", "WORD")
FOLDS = 4
# The languages whose evidence differs from that of the others.
GROUPS = (
    ("de",),
    ("tr", "sv"),
    ("ru", "uk", "bg"),
    ("ar", "fa"),
    ("hi",),
    ("zh",),
    ("ja",),
    ("ko",),
)
# How many of a language's commonest words are graded, and how many more that have a capital.
SIZES = dict.fromkeys(LATIN, (14_000, 24_000)) | dict.fromkeys(OTHER_LATIN, (4_000, 0))
SIZES |= {"de": (45_000, 45_000), "tr": (45_000, 0), "sv": (35_000, 0), "ru": (90_000, 0)}
SIZES |= {
    "uk": (15_000, 0),
    "bg": (4_000, 0),
    "fa": (8_000, 0),
    "ar": (90_000, 0),
    "hi": (27_000, 0),
}
SIZES |= {"zh": (130_000, 0), "ja": (55_000, 0), "ko": (40_000, 0)}
# The tagger looks up a run of katakana whole, and otherwise two to four characters.
LOOKED_UP = re.compile("[ァ-ヺー]{2,}|[々ぁ-ゖ㐀-鿿가-힣]{2,4}")
SCRIPTS = dict.fromkeys(LATIN + OTHER_LATIN, "[a-z\u00df-\u024f\u1e00-\u1eff]+")
SCRIPTS |= {"ru": "[а-џ]+", "uk": "[а-ґ]+", "ar": "[\u0620-\u06d3]+", "hi": "[\u0900-\u0963]+"}
SCRIPTS |= {"bg": SCRIPTS["ru"], "fa": SCRIPTS["ar"]}


@dataclass
class Graded:
    """One word in one language."""

    shares: np.ndarray
    zipf: float
    capitals: float
    tags: set[str]


def vocabulary(language: Language) -> list[str]:
    frequent, capitalised = SIZES[language.code]
    fits = re.compile(SCRIPTS.get(language.code, LOOKED_UP.pattern)).fullmatch
    words = list(filter(fits, language.zipf))[:frequent]
    chosen = set(words)
    rarer = (word for word, has in language.ranks if has and word not in chosen and fits(word))
    words += [word for word in rarer if language.capitals(word) > 1][:capitalised]
    words += language.dictionary_words("GIVEN", "FAMILY")
    if language.code == "ja":
        words += language.dictionary_words("PERSON")
    words += map(key_of, WORD.findall(" ".join(chain(*name_forms(language.code)))))
    return list(dict.fromkeys(filter(fits, words)))


def occurrences(text: Text, known: set[str]) -> Iterator[tuple[str, int, int]]:
    if text.language not in UNSPACED:
        yield from ((key_of(found[0]), *found.span()) for found in WORD.finditer(text.text))
        return
    for run in re.finditer("[ァ-ヺー]+", text.text):
        yield run[0], *run.span()
    for run in re.finditer("[々ぁ-ゖ㐀-鿿가-힣]+", text.text):
        for start in range(*run.span()):
            for end in range(start + 2, min(start + 4, run.end()) + 1):
                if (word := key_of(text.text[start:end])) in known:
                    yield word, start, end


def labels(texts: list[Text], words: list[str]) -> dict[str, int]:
    """The class in which the labelled texts mostly use each word."""
    uses: dict[str, list[float]] = defaultdict(lambda: [0.0] * len(CLASSES))
    known = set(words)
    for text in texts:
        for word, start, end in occurrences(text, known):
            around = (label for first, last, label in text.spans if first <= start and end <= last)
            label = next(around, "WORD")
            uses[word][CLASSES.index(label)] += 1.5 if label == "PERSON" else 1
    return {word: int(np.argmax(uses[word])) for word in words if word in uses}


def seeds(language: Language, words: list[str]) -> dict[str, int]:
    """Classes from the lists and dictionaries, for the words on which they are clear."""
    found = {}
    for word in words:
        tags, capitals = language.tags(word), language.capitals(word)
        # A dictionary's people of two characters are often words too.
        is_name = not tags.isdisjoint(("GIVEN", "FAMILY")) or ("PERSON" in tags and len(word) > 2)
        if capitals < -1 or tags == {"WORD"}:
            found[word] = CLASSES.index("WORD")
        elif (capitals > 1.5 or not language.ranks or language.code in UNSPACED) and tags:
            if "WORD" not in tags and is_name != ("PLACE" in tags):
                found[word] = CLASSES.index("PERSON" if is_name else "PLACE")
            elif tags == {"GROUP"}:
                found[word] = CLASSES.index("GROUP")
        elif not tags and not language.ranks and language.zipf.get(word, 0) > 4.3:
            found[word] = CLASSES.index("WORD")
    return found


def unseen_shares(
    make: Callable[[], ClassifierMixin],
    words: list[str],
    described: np.ndarray,
    classes: np.ndarray,
) -> np.ndarray:
    """Each word's share of each class, from a classifier that never saw the word. Otherwise the
    tagger would learn to trust the grades more than new words deserve. A class of -1 is unknown."""
    folds = np.array([zlib.crc32(word.encode()) % FOLDS for word in words])
    shares = np.zeros((len(words), len(CLASSES)), np.float32)
    for fold in range(FOLDS):
        seen, unseen = (folds != fold) & (classes >= 0), np.flatnonzero(folds == fold)
        classifier = make().fit(described[seen], classes[seen])
        shares[np.ix_(unseen, classifier.classes_)] = classifier.predict_proba(described[unseen])
    return shares


def as_evidence(shares: np.ndarray) -> np.ndarray:
    return np.asarray(np.log(shares + 0.002))


def describe(language: Language, words: list[str], known: np.ndarray) -> np.ndarray:
    """What the word's vector, its letters and the facts about it each say."""
    by_vectors = np.zeros((len(words), len(CLASSES)), np.float32)
    if (vectors := language.by_vectors(words)) is not None:
        shares = unseen_shares(
            lambda: LogisticRegression(C=0.2, max_iter=50), words, vectors, known
        )
        by_vectors = as_evidence(shares) * vectors.any(axis=1, keepdims=True)
    lengths = (1, 2) if language.code in UNSPACED else (2, 4)
    letters = HashingVectorizer(
        analyzer="char_wb", ngram_range=lengths, n_features=1 << 17
    ).transform(words)
    by_letters = unseen_shares(
        lambda: SGDClassifier("log_loss", alpha=3e-6, max_iter=8, random_state=0),
        words,
        letters,
        known,
    )
    return np.hstack([by_vectors, as_evidence(by_letters), language.by_facts(words)])


def graded_words(corpora: dict[str, list[Text]]) -> dict[str, list[Graded]]:
    """Each word's grades, one for each language that has it."""
    all_words, pieces, described, known, labelled, grades = [], [], [], [], [], []
    for code in LANGUAGES:
        language = Language(code)
        words = vocabulary(language)
        from_texts = labels(corpora.get(code, []), words)
        print(code, len(words), "words,", len(from_texts), "labelled", file=sys.stderr)
        from_both = seeds(language, words) | from_texts
        all_words += words
        known.append(np.array([from_both.get(word, -1) for word in words]))
        labelled += [from_texts.get(word, -1) for word in words]
        pieces.append(by_pieces([language.written.get(word, word) for word in words]))
        group = np.tile([code in group for group in GROUPS], (len(words), 1))
        described.append(np.hstack([describe(language, words, known[-1]), group]))
        for word in words:
            frequency, capitals = language.zipf.get(word, 0.0), language.capitals(word)
            grades.append(Graded(np.empty(0), frequency, capitals, language.tags(word)))
    # The pieces mean the same in every language, so one classifier learns from all of them.
    by_all_pieces = unseen_shares(
        lambda: MLPClassifier((96,), alpha=0.003, max_iter=5, batch_size=512, random_state=0),
        all_words,
        np.vstack(pieces),
        np.concatenate(known),
    )
    # Only real text tells how far each kind of evidence can be trusted.
    shares = unseen_shares(
        lambda: HistGradientBoostingClassifier(
            max_iter=90, min_samples_leaf=40, l2_regularization=5, early_stopping=False
        ),
        all_words,
        np.hstack([np.vstack(described), as_evidence(by_all_pieces)]),
        np.array(labelled),
    )
    found = defaultdict(list)
    for word, graded, own in zip(all_words, grades, shares, strict=True):
        graded.shares = own
        found[folded(word)].append(graded)
    return found


def folded(word: str) -> str:
    """As the core folds it, so that the words which share an entry are graded together."""
    if LOOKED_UP.fullmatch(word):
        return word
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))
    return plain.translate(
        str.maketrans({"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})
    )


def bits(word: str, grades: list[Graded]) -> int:
    weights = np.array([10 ** (0.7 * graded.zipf) for graded in grades])
    weights /= weights.sum()
    person, place, group, _ = weights @ np.array([graded.shares for graded in grades])
    capitals = float(weights @ np.array([graded.capitals for graded in grades]))
    frequency, english = max(graded.zipf for graded in grades), zipf("en").get(word, 0.0)
    tags = set().union(*(graded.tags for graded in grades))
    is_foreign = frequency > max(english + 1.5, 3.3) and person + place < 0.3 and len(word) > 1
    is_english = english > max(frequency + 0.7, 4.3)
    fields = [
        (bisect([0.01, 0.04, 0.12, 0.3, 0.55, 0.75, 0.9], person), 3),
        (bisect([0.08, 0.3, 0.65], place), 2),
        (bisect([0.1, 0.25, 0.5], group), 2),
        (0 if capitals == 0 else 1 + bisect([-0.5, 2], capitals), 2),
        (bisect([2.9, 3.8, 4.8], frequency), 2),
        (("GIVEN" in tags) + 2 * (not tags.isdisjoint(("FAMILY", "PERSON"))), 2),
        (is_english + 2 * is_foreign, 2),
        (1, 1),
    ]
    packed = 0
    for grade, width in reversed(fields):
        packed = packed << width | int(grade)
    return packed


def main() -> None:
    # The classifiers are stopped early on purpose.
    warnings.simplefilter("ignore", ConvergenceWarning)
    found = graded_words(read_corpora(Path(sys.argv[1])))
    ordinary = np.eye(len(CLASSES))[CLASSES.index("WORD")]
    for word in list(zipf("en"))[:4000]:
        if word not in found and word not in listed(LANGUAGES):
            found[word] = [Graded(ordinary, 3.0, -1.0, set())]
    for word in sorted(found, key=lambda word: -max(graded.zipf for graded in found[word])):
        print(word, bits(word, found[word]), sep="\t")


if __name__ == "__main__":
    main()
