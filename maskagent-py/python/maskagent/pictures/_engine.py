"""The built-in engine: RapidOCR's models for text, OpenCV for faces, and ZXing for codes."""

from __future__ import annotations

import threading

import cv2
import numpy as np

from ._codes import find_codes
from ._faces import find_faces
from ._reading import Reading
from ._text import read_lines

# OpenCV's detectors keep state between their steps.
_ONE_AT_A_TIME = threading.Lock()


def read(png: bytes) -> Reading:
    picture = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)
    if picture is None:
        raise ValueError("the bytes are not a picture")
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    with _ONE_AT_A_TIME:
        return Reading(lines=read_lines(picture), faces=find_faces(grey), codes=find_codes(grey))
