"""Finds and reads text with the PP-OCR models that RapidOCR ships.

They are run directly, since RapidOCR's own pipeline drops the text that it cannot read, and
averages its confidence over a word. Both would leave a value uncovered.
"""

from __future__ import annotations

import functools
import unicodedata
from dataclasses import dataclass, replace
from importlib.resources import files
from itertools import pairwise
from typing import Any

import cv2
import numpy as np
import onnxruntime
from cv2.typing import MatLike

from ._geometry import box_around, resized, scale_for
from ._reading import Word

# The detector takes sides that are multiples of this.
_GRID = 32
_LEAST_SIDE = 96
_MOST_PIXELS = 4_000_000
_PIXEL_THRESHOLD = 0.3
_LINE_THRESHOLD = 0.5
# The detector marks a line's core. This is how far it is widened, by its area over its perimeter.
_WIDENING = 1.6
_LINE_HEIGHT = 48
_MOST_LINE_WIDTH = 6400
# The model passes over the letters of a script that it does not know, and is sure of the rest. Then
# it doubts many columns, or reads too few letters for the line's width in line heights.
_LEAST_MEAN_CONFIDENCE = 0.94
_MOST_WIDTH_OF_LETTER = 0.9


@dataclass
class _Letter:
    text: str
    # From 0 at the line's start to 1 at its end.
    place: float
    confidence: float


@functools.cache
def _model(task: str) -> Any:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Threads that wait busily would take the processor from the other model, and from the browser.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    file = files("rapidocr") / "models" / f"PP-OCRv6_{task}_small.onnx"
    return onnxruntime.InferenceSession(file.read_bytes(), options, ["CPUExecutionProvider"])


@functools.cache
def _alphabet() -> list[str]:
    """The first class stands for no letter."""
    letters = _model("rec").get_modelmeta().custom_metadata_map["character"].splitlines()
    return ["", *letters, " "]


def _run(task: str, picture: MatLike) -> MatLike:
    model = _model(task)
    batch = picture.transpose(2, 0, 1)[np.newaxis].astype(np.float32) / 127.5 - 1
    output: MatLike = model.run(None, {model.get_inputs()[0].name: batch})[0][0]
    return output


def _clockwise(corners: MatLike) -> MatLike:
    """From the top left."""
    by_x = corners[np.argsort(corners[:, 0])]
    left, right = (pair[np.argsort(pair[:, 1])] for pair in (by_x[:2], by_x[2:]))
    return np.array([left[0], right[0], right[1], left[1]], np.float32)


def _find_lines(picture: MatLike) -> list[MatLike]:
    """The four corners of each line."""
    scale = scale_for(picture, _LEAST_SIDE, _MOST_PIXELS)
    scaled = resized(picture, scale)
    below, beside = (-side % _GRID for side in scaled.shape[:2])
    padded = cv2.copyMakeBorder(scaled, 0, below, 0, beside, cv2.BORDER_REPLICATE)
    likelihood = _run("det", padded)[0]
    marked = cv2.dilate((likelihood > _PIXEL_THRESHOLD).astype(np.uint8), np.ones((2, 2), np.uint8))
    lines = []
    for outline in cv2.findContours(marked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        centre, (length, breadth), angle = cv2.minAreaRect(outline)
        x, y, width, height = cv2.boundingRect(outline)
        if (
            min(length, breadth) < 2
            or likelihood[y : y + height, x : x + width].max() < _LINE_THRESHOLD
        ):
            continue
        margin = _WIDENING * length * breadth / (length + breadth)
        corners = cv2.boxPoints((centre, (length + margin, breadth + margin), angle))
        lines.append(_clockwise(np.asarray(corners, np.float32) / scale))
    return lines


def _letters(picture: MatLike, corners: MatLike) -> list[_Letter]:
    length, height = (float(np.linalg.norm(corners[end] - corners[0])) for end in (1, 3))
    width = min(max(round(_LINE_HEIGHT * length / height), 16), _MOST_LINE_WIDTH)
    upright = np.array([[0, 0], [width, 0], [0, _LINE_HEIGHT]], np.float32)
    strip = cv2.warpAffine(
        picture,
        cv2.getAffineTransform(corners[[0, 1, 3]], upright),
        (width, _LINE_HEIGHT),
        flags=cv2.INTER_CUBIC,
        borderMode=cv2.BORDER_REPLICATE,
    )
    columns = _run("rec", strip)
    letters: list[_Letter] = []
    previous = 0
    for number, index in enumerate(columns.argmax(axis=1)):
        confidence = min(float(columns[number, index]), 1.0)
        # A letter that spans several columns is given in each of them.
        if index and index == previous:
            letters[-1].confidence = max(letters[-1].confidence, confidence)
        elif index:
            letters.append(_Letter(_alphabet()[index], (number + 0.5) / len(columns), confidence))
        previous = index
    count = sum(2 if _is_unspaced(letter) else 1 for letter in letters)
    is_sparse = length / height - 0.5 > _MOST_WIDTH_OF_LETTER * count
    if is_sparse or columns.max(axis=1).mean() < _LEAST_MEAN_CONFIDENCE:
        return [replace(letter, confidence=0.0) for letter in letters]
    return letters


def _is_unspaced(letter: _Letter) -> bool:
    return unicodedata.east_asian_width(letter.text[0]) in "WF"


def _into_words(letters: list[_Letter]) -> list[list[_Letter]]:
    words: list[list[_Letter]] = [[]]
    for letter in letters:
        if letter.text.isspace():
            words.append([])
        elif _is_unspaced(letter):
            words += [[letter], []]
        else:
            words[-1].append(letter)
    return [word for word in words if word]


def _read_line(picture: MatLike, corners: MatLike) -> list[Word]:
    words = _into_words(_letters(picture, corners))
    if not words:
        # The box around a slanting line is square, and alone would pass for a round thing.
        sides = sorted(float(np.linalg.norm(corners[end] - corners[0])) for end in (1, 3))
        unread = Word(text="", area=box_around(corners), confidence=0.0)
        return [unread] * (2 if sides[1] > 1.4 * sides[0] else 1)
    # Each word reaches halfway to its neighbours, so that no ink lies between two of them.
    between = [(a[-1].place + b[0].place) / 2 for a, b in pairwise(words)]
    line = []
    for word, start, end in zip(words, [0.0, *between], [*between, 1.0], strict=True):
        along = corners[1] - corners[0]
        points = [corners[side] + along * share for side in (0, 3) for share in (start, end)]
        text = "".join(letter.text for letter in word)
        confidence = min(letter.confidence for letter in word)
        line.append(Word(text=text, area=box_around(np.array(points)), confidence=confidence))
    return line


def read_lines(picture: MatLike) -> list[list[Word]]:
    return [_read_line(picture, corners) for corners in _find_lines(picture)]
