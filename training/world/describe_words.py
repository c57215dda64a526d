"""Describes a word by numbers: its vectors, its tags, its frequency and its capitals."""

from __future__ import annotations

import importlib
import math
from functools import cache
from pathlib import Path

import numpy as np
from corpora import LANGUAGES, UNSPACED, WORD
from dictionaries import TAGS, Tagged, dictionary, key_of, listed, russian_tags
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from sklearn.decomposition import PCA
from spacy.vocab import Vocab
from tokenizers import Tokenizer
from wordfreq import get_frequency_dict

ENCODER = "FacebookAI/xlm-roberta-base"
DIMENSIONS = 160
VECTORS = {
    language: f"{language}_core_news_md"
    for language in ["da", "es", "fr", "it", "nl", "pl", "pt", "sv", "ja", "ko"]
}
VECTORS |= {"de": "de_core_news_lg", "zh": "zh_core_web_md"}
UNRANKED = 700_000


@cache
def zipf(language: str) -> dict[str, float]:
    """The logarithm of each key's count in a billion words, the most frequent first."""
    found: dict[str, float] = {}
    for word, share in sorted(get_frequency_dict(language).items(), key=lambda item: -item[1]):
        if WORD.fullmatch(word):
            found.setdefault(key_of(word), math.log10(share) + 9)
    return found


@cache
def _pieces() -> tuple[Tokenizer, np.ndarray]:
    """The encoder's table of word pieces, in which one meaning has one place in every language."""
    with safe_open(hf_hub_download(ENCODER, "model.safetensors"), "numpy") as weights:
        table = weights.get_tensor("roberta.embeddings.word_embeddings.weight")
    reduced = PCA(DIMENSIONS, whiten=True, random_state=0).fit(table[::8]).transform(table)
    return Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json")), reduced


def by_pieces(words: list[str]) -> np.ndarray:
    tokenizer, table = _pieces()
    described = np.zeros((len(words), DIMENSIONS + 1), np.float32)
    encodings = tokenizer.encode_batch([word.title() for word in words], add_special_tokens=False)
    for row, encoding in zip(described, encodings, strict=True):
        if encoding.ids:
            lengths = np.array([len(piece.lstrip("▁")) + 0.01 for piece in encoding.tokens])
            row[:-1] = lengths / lengths.sum() @ table[encoding.ids]
            row[-1] = math.log(len(encoding.ids))
    return described


class Language:
    """What is known of one language's words. Each word is given by its key."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.zipf = zipf(code)
        self._tags: Tagged = {}
        self.written: dict[str, str] = {}
        for word, tags in dictionary(code).items():
            self._tags.setdefault(key_of(word), set()).update(tags)
            self.written.setdefault(key_of(word), word)
        # The ranks of a word with a capital and without, by frequency.
        self.ranks: dict[tuple[str, bool], int] = {}
        self.vocabulary = None
        if code in VECTORS:
            package = Path(str(importlib.import_module(VECTORS[code]).__file__)).parent
            self.vocabulary = Vocab().from_disk(next(package.glob("*/vocab")))
            for rank, key in enumerate(self.vocabulary.vectors.key2row):
                word = self.vocabulary.strings[key]
                if WORD.fullmatch(word) and not word.isupper():
                    self.ranks.setdefault((key_of(word), not word.islower()), rank)
                    self.written.setdefault(key_of(word), word)

    def tags(self, word: str) -> set[str]:
        own = self._tags.get(word, set())
        if self.code == "ru":
            own = self._tags[word] = own or russian_tags(word)
        return own | listed(LANGUAGES).get(word, set())

    def dictionary_words(self, *tags: str) -> list[str]:
        return [word for word, found in self._tags.items() if not found.isdisjoint(tags)]

    def capitals(self, word: str) -> float:
        """Above 0 if it mostly has a capital, and 0 if that is not known."""
        if self.code in UNSPACED:
            return 0.0
        lower, upper = (self.ranks.get((word, has), UNRANKED) + 50 for has in (False, True))
        return math.log2(lower / upper)

    def by_vectors(self, words: list[str]) -> np.ndarray | None:
        if self.vocabulary is None:
            return None
        usual = [self.written.get(word, word.title()) for word in words]
        vectors = np.array([self.vocabulary.get_vector(word) for word in usual], np.float32)
        return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9) * 8)

    def by_facts(self, words: list[str]) -> np.ndarray:
        def facts(word: str) -> list[float]:
            tags, here = self.tags(word), self.zipf.get(word, 0.0)
            # A name is about as frequent in English as in its own language, and a word is not.
            english = zipf("en").get(word, 0.0)
            numbers = [here / 2, english / 2, self.capitals(word) / 2, min(len(word), 12) / 4]
            return [*(2.0 * (tag in tags) for tag in TAGS), *numbers]

        return np.array([facts(word) for word in words], np.float32)
