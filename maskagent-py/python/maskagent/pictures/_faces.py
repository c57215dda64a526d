"""Finds faces with the cascades that OpenCV ships."""

from __future__ import annotations

import functools
from importlib.resources import files

import cv2
import numpy as np
from cv2.typing import MatLike

from ._geometry import box_around, resized, scale_for
from ._reading import Area

_LEAST_SIDE = 96
_MOST_PIXELS = 2_000_000
_FRONT = "frontalface_alt2"
# A cascade knows one pose. Each row has its name, the picture's turn in degrees, and its mirroring.
_OTHER_POSES = (
    (_FRONT, 25, False),
    (_FRONT, -25, False),
    ("profileface", 0, False),
    ("profileface", 0, True),
)


@functools.cache
def _cascade(name: str) -> cv2.CascadeClassifier:
    return cv2.CascadeClassifier(str(files("cv2") / "data" / f"haarcascade_{name}.xml"))


def _find(grey: MatLike, scale: float, name: str, degrees: int, is_mirrored: bool) -> list[Area]:
    scaled = resized(grey, scale)
    # A portrait is often cropped closer than a cascade's window.
    margin = min(min(scaled.shape[:2]) // 5, 16)
    padded = cv2.copyMakeBorder(scaled, margin, margin, margin, margin, cv2.BORDER_REPLICATE)
    height, width = padded.shape[:2]
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    if is_mirrored:
        turn = np.array([[-1.0, 0, width - 1], [0, 1, 0]])
    posed = cv2.warpAffine(padded, turn, (width, height), borderMode=cv2.BORDER_REPLICATE)
    back, faces = cv2.invertAffineTransform(turn), []
    for x, y, side, _ in _cascade(name).detectMultiScale(posed, 1.15, 3):
        centre = back @ np.array([x + side / 2, y + side / 2, 1]) - margin
        faces.append(box_around(np.array([centre - side / 2, centre + side / 2]) / scale))
    return faces


def find_faces(grey: MatLike) -> list[Area]:
    scale = scale_for(grey, _LEAST_SIDE, _MOST_PIXELS)
    faces = _find(grey, scale, _FRONT, 0, False)
    # At half the size, the four other poses together take about as long as the first.
    reduced = max(scale / 2, min(scale, _LEAST_SIDE / min(grey.shape[:2])))
    for pose in _OTHER_POSES:
        faces += _find(grey, reduced, *pose)
    return faces
