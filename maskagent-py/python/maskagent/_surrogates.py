"""Carries lone surrogates, which Rust strings cannot hold, through the core and back.

Python uses them for bytes that are not UTF-8. Each travels as one private-use character, so offsets
stay the same, and the core reads those that stand for bytes as Windows-1252.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_HIDE = {code: code - 0xD800 + 0x10F800 for code in range(0xD800, 0xE000)}
_SHOW = {stand_in: code for code, stand_in in _HIDE.items()}
_STAND_IN = re.compile("[\U0010f800-\U0010ffff]")


class Surrogates:
    """Costs nothing until the first surrogate turns up."""

    def __init__(self, seen: bool = False) -> None:
        self.seen = seen

    def into(self, native: Callable[[str], T], text: str) -> T:
        try:
            return native(text)
        except UnicodeEncodeError:
            self.seen = True
        return native(text.translate(_HIDE))

    def out(self, text: str) -> str:
        return text.translate(_SHOW) if self.seen and _STAND_IN.search(text) else text

    def through(self, native: Callable[[str], str], text: str) -> str:
        return self.out(self.into(native, text))

    def through_all(self, native: Callable[[list[str]], list[str]], texts: list[str]) -> list[str]:
        try:
            results = native(texts)
        except UnicodeEncodeError:
            self.seen = True
            results = native([text.translate(_HIDE) for text in texts])
        return list(map(self.out, results)) if self.seen else results
