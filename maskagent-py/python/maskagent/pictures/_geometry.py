"""Sizes and boxes that the detectors share."""

from __future__ import annotations

import math

import cv2
from cv2.typing import MatLike

from ._reading import Area


def box_around(points: MatLike) -> Area:
    left, top = points.min(axis=0)
    right, bottom = points.max(axis=0)
    return float(left), float(top), float(max(right, left + 1)), float(max(bottom, top + 1))


def scale_for(picture: MatLike, least_side: int, most_pixels: int) -> float:
    """Enlarges a small picture up to four times, and reduces a large one."""
    height, width = picture.shape[:2]
    enlarged = min(max(least_side / min(height, width), 1.0), 4.0)
    return float(min(enlarged, math.sqrt(most_pixels / (height * width))))


def resized(picture: MatLike, scale: float) -> MatLike:
    height, width = picture.shape[:2]
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    way = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return cv2.resize(picture, size, interpolation=way)
