"""A detector for the option `detector`, from a token-classification model on Hugging Face.

It needs the extra `transformers`: `pip install "maskagent[transformers]"`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from ._errors import MaskAgentError
from ._types import Finding

__all__ = ["TokenClassifier"]

# By the words that models use in their labels. None is for what is not personal data.
_KINDS: dict[str, str | None] = {
    **dict.fromkeys(
        ["PER", "PERSON", "NAME", "FIRSTNAME", "GIVENNAME", "LASTNAME", "SURNAME"], "PERSON"
    ),
    **dict.fromkeys(["PHONE", "TELEPHONENUM", "PHONE_NUMBER"], "PHONE"),
    **dict.fromkeys(["STREET", "STREET_ADDRESS"], "ADDRESS"),
    "ACCOUNT_NUMBER": "ACCOUNT",
    **dict.fromkeys(["ORG", "LOC", "MISC", "O"]),
}
# In characters. Even at a token for each character, a piece fits a model with 512 positions.
_PIECE = 480
_OVERLAP = 80


def _pieces(text: str) -> Iterator[tuple[int, str]]:
    """They overlap, so that a value at the end of one is whole in the next."""
    for start in range(0, max(len(text) - _OVERLAP, 1), _PIECE - _OVERLAP):
        yield start, text[start : start + _PIECE]


def _joined(text: str, tokens: Iterable[tuple[str, int, int]]) -> Iterator[Finding]:
    """Widens tokens to whole words, and joins those of one kind that only spaces part."""
    spans: list[tuple[str, int, int]] = []
    for kind, start, end in sorted(tokens, key=lambda token: token[1:]):
        start += len(text[start:end]) - len(text[start:end].lstrip())
        while start > 0 and _is_in_word(text, start):
            start -= 1
        while end < len(text) and _is_in_word(text, end):
            end += 1
        if spans and spans[-1][0] == kind and not text[spans[-1][2] : start].strip(" "):
            spans[-1] = (kind, spans[-1][1], max(end, spans[-1][2]))
        elif start < end:
            spans.append((kind, start, end))
    return (Finding(kind, start, end) for kind, start, end in spans)


def _is_in_word(text: str, at: int) -> bool:
    # From U+0E00 on come the scripts that have no spaces between words.
    return all(letter.isalnum() and letter < "\u0e00" for letter in text[at - 1 : at + 1])


class TokenClassifier:
    """Finds what a model labels. It runs on this machine, and is downloaded at its first use.

    `kinds` gives, by the model's label, a kind to mask it as, or None to leave it readable. Without
    an entry a label is its own kind, and organisations and places stay readable. `pipeline_options`
    go to `transformers.pipeline`, such as `device`.
    """

    def __init__(
        self,
        model: str = "openai/privacy-filter",
        kinds: Mapping[str, str | None] | None = None,
        **pipeline_options: Any,
    ) -> None:
        try:
            from transformers import pipeline
        except ImportError:
            message = 'a model as a detector needs: pip install "maskagent[transformers]"'
            raise MaskAgentError(message, "invalid_option") from None
        self._arguments = {"model": model, "kinds": kinds, **pipeline_options}
        self._kinds = dict(kinds or {})
        try:
            self._classify = pipeline("token-classification", model, **pipeline_options)
        except (OSError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise MaskAgentError(f"the model {model} did not load: {cause}", "detector") from error

    def __reduce__(self) -> tuple[Callable[..., TokenClassifier], tuple[()]]:
        """A worker loads the model for itself."""
        return partial(type(self), **self._arguments), ()

    def _kind_of(self, tag: str) -> str | None:
        label = re.sub("^[BIESLU]-", "", tag)
        name = re.sub(r"\W+", "_", label.upper()).removeprefix("PRIVATE_")
        return self._kinds.get(label, _KINDS.get(name, name))

    def __call__(self, text: str) -> list[Finding]:
        tokens = []
        for offset, piece in _pieces(text):
            for token in self._classify(piece):
                if kind := self._kind_of(token["entity"]):
                    tokens.append((kind, offset + token["start"], offset + token["end"]))
        return list(_joined(text, tokens))
