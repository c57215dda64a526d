"""Stands in for labelled text in the languages that have none, or only text of one narrow kind.

A labelled sentence of another language keeps its capitals and punctuation, and gets random words of
this one. It means nothing. But without it the tagger meets these words only in captions, and learns
that no name stands among them.
"""

from __future__ import annotations

import random
import re
from collections.abc import Iterator
from functools import cache

from corpora import LANGUAGES, WORD, Text
from dictionaries import key_of, listed
from invented_names import invent, invent_family_name
from wordfreq import get_frequency_dict

# How many sentences each language borrows.
COUNTS = {"it": 9000, "pl": 9000, "nl": 4000, "fr": 4000, "es": 4000, "uk": 1000, "bg": 500}
COUNTS |= dict.fromkeys(("nb", "fi", "cs", "hu", "ro", "id", "vi"), 1500)
# In letters. Articles and prepositions are replaced by their like.
SHORT = 3


@cache
def _words(language: str, is_short: bool) -> list[str]:
    """Many words, each as often as it is in text."""
    fits = {
        word: share
        for word, share in get_frequency_dict(language).items()
        if share > 2e-6 and WORD.fullmatch(word) and (len(word) <= SHORT) == is_short
    }
    ordinary = [word for word in fits if fits[word] > 3e-4 or key_of(word) not in listed(LANGUAGES)]
    return random.Random(0).choices(ordinary, [fits[word] for word in ordinary], k=200_000)


def _reworded(text: str, language: str, is_at_start: bool, chance: random.Random) -> str:
    def other_word(found: re.Match[str]) -> str:
        word = chance.choice(_words(language, len(found[0]) <= SHORT))
        if found[0].islower():
            return word
        return word.capitalize() if is_at_start and found.start() == 0 else found[0]

    return WORD.sub(other_word, text)


def _borrow(text: Text, language: str, chance: random.Random) -> Text:
    written, spans, copied = "", [], 0
    for start, end, label in text.spans:
        if start < copied:
            continue
        written += _reworded(text.text[copied:start], language, copied == 0, chance)
        name = text.text[start:end]
        if label == "PERSON" and chance.random() < 0.7:
            name = invent(language, chance) if " " in name else invent_family_name(language, chance)
        spans.append((len(written), len(written) + len(name), label))
        written, copied = written + name, end
    rest = _reworded(text.text[copied:], language, copied == 0, chance)
    return Text(language, written + rest, spans)


def borrowed(
    language: str, corpora: dict[str, list[Text]], chance: random.Random
) -> Iterator[Text]:
    lenders = ["ru"] if language in ("uk", "bg") else ["pt", "sv", "da"]
    # A Russian text is a whole article, so only its start is used.
    texts = [
        Text(lender, text.text[:300], [span for span in text.spans if span[1] <= 300])
        for lender in lenders
        for text in corpora[lender]
        if text.spans and all(not start < 300 < end for start, end, _ in text.spans)
    ]
    for text in chance.choices(texts, k=COUNTS.get(language, 0)):
        yield _borrow(text, language, chance)
