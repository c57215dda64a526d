"""Reads pictures and PDFs on this machine, so that only what is personal in them is covered.

The built-in engine needs the extra `pictures`: `pip install "maskagent[pictures]"`.
"""

from __future__ import annotations

import functools
from importlib.util import find_spec

from .._errors import MaskAgentError
from ._reading import Area, PictureReader, Reading, Word

__all__ = ["Area", "PictureReader", "Reading", "Word", "is_installed", "read_picture"]

MISSING = 'reading pictures and PDFs needs: pip install "maskagent[pictures]"'
_NEEDED = ("PIL", "cv2", "onnxruntime", "pypdfium2", "rapidocr", "zxingcpp")


@functools.cache
def is_installed() -> bool:
    """Whether the extra `pictures` is there."""
    return all(find_spec(name) for name in _NEEDED)


def read_picture(png: bytes) -> Reading:
    """The built-in engine. Its models are loaded at the first call, and nothing is downloaded."""
    if not is_installed():
        raise MaskAgentError(MISSING, "invalid_option")
    from ._engine import read

    return read(png)
