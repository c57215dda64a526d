"""Connects a picture reader to the core: for a guard's effects, and for picture files."""

from __future__ import annotations

import base64
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from . import pictures
from ._errors import MaskAgentError
from ._lockstep import Effect
from ._options import picture_reader_of, to_json
from .pictures import PictureReader

PICTURE_EFFECTS = ("read_picture", "read_pdf")


def read_for_core(reader: PictureReader, effect: Effect) -> object:
    if effect["effect"] == "read_picture":
        return reader(base64.b64decode(effect["png"]))
    if not (find_spec("pypdfium2") and find_spec("PIL")):
        raise MaskAgentError(pictures.MISSING, "tool")
    from .pictures._pdf import read_pdf

    file = Path(effect["path"]) if effect["path"] else base64.b64decode(effect["bytes"])
    return read_pdf(file, reader)


def cover_file(
    file: bytes, reader: PictureReader | None, cover: Callable[[bytes, str], bytes]
) -> bytes:
    """`cover` is the core's method, which takes a PNG and the JSON of its reading."""
    if not isinstance(file, bytes | bytearray | memoryview):
        raise MaskAgentError("expected the bytes of a picture file", "invalid_option")
    read = picture_reader_of({"picture_reader": reader})
    if not read or not find_spec("PIL"):
        raise MaskAgentError(pictures.MISSING, "invalid_option")
    from .pictures._files import through_png

    return through_png(bytes(file), lambda png: cover(png, to_json(read(png))))
