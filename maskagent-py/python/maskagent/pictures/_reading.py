"""What an engine reports of a picture."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypedDict

Area = tuple[float, float, float, float]
"""Left, top, right and bottom, in pixels."""


class Word(TypedDict):
    """A word, or a character of a script without spaces."""

    text: str
    """It is empty for text that was found and could not be read."""
    area: Area
    confidence: float
    """From 0 to 1: how sure the engine is of the least certain character."""


class Reading(TypedDict):
    """All that an engine has found. Whatever it does not report stays visible."""

    lines: list[list[Word]]
    faces: list[Area]
    codes: list[Area]


PictureReader = Callable[[bytes], Reading]
"""Gets a PNG, unmasked."""
