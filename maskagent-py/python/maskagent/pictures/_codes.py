"""Finds QR codes and bar codes, also those that cannot be decoded here. A better reader might."""

from __future__ import annotations

import cv2
import numpy as np
import zxingcpp
from cv2.typing import MatLike

from ._geometry import box_around, resized, scale_for
from ._reading import Area

_LEAST_SIDE = 400
_MOST_PIXELS = 12_000_000


def find_codes(grey: MatLike) -> list[Area]:
    scale = scale_for(grey, _LEAST_SIDE, _MOST_PIXELS)
    # A code that fills its picture lacks the white margin by which it is found.
    margin = 16
    padded = cv2.copyMakeBorder(
        resized(grey, scale), margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=255
    )
    outlines = []
    for code in zxingcpp.read_barcodes(padded, return_errors=True):
        at = code.position
        corners = (at.top_left, at.top_right, at.bottom_right, at.bottom_left)
        outlines.append(np.array([[corner.x, corner.y] for corner in corners]))
    is_found, squares = cv2.QRCodeDetectorAruco().detectMulti(padded)
    if is_found:
        outlines.extend(squares)
    return [box_around((outline - margin) / scale) for outline in outlines]
