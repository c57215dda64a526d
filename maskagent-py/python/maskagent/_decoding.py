"""Turns the bytes of a file into text."""

from __future__ import annotations

import codecs
import json
import re
from pathlib import Path
from typing import Any

import chardet

from ._errors import MaskAgentError

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
# How PNG, JPEG, GIF, WebP, BMP and TIFF begin.
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|BM.{4}\0{4}.{3}\0|II\*\0|MM\0\*", re.DOTALL
)
_NOT_TEXT = (
    (b"\x1f\x8b", "gzip-compressed"),
    (b"PK\x03\x04", "a zip archive or an Office document"),
    (b"%PDF-", "a PDF"),
    (b"\xd0\xcf\x11\xe0", "an Office document"),
    (b"\xfd7zXZ", "xz-compressed"),
    (b"\x28\xb5\x2f\xfd", "zstd-compressed"),
    (b"BZh91AY", "bzip2-compressed"),
)


def is_picture(head: bytes) -> bool:
    return bool(_PICTURE.match(head))


def _refuse_other_formats(head: bytes, name: str) -> None:
    if is_picture(head):
        raise MaskAgentError(f"{name} is a picture, not text", "invalid_option")
    for magic, what in _NOT_TEXT:
        if head.startswith(magic):
            raise MaskAgentError(f"{name} is {what}, not text: convert it first", "invalid_option")


def lossless_codec(head: bytes, name: str) -> tuple[str, str]:
    """The codec and error handler with which a file can be written back byte for byte."""
    _refuse_other_formats(head, name)
    codec: str = json.detect_encoding(head)
    if codec in ("utf-16", "utf-32"):
        # With the byte order named, the file's mark stays in the text, and its order is kept.
        codec += "-le" if head.startswith(codecs.BOM_LE) else "-be"
    if not codec.startswith("utf-8"):
        return codec, "surrogatepass"
    if head.count(0) > max(len(head) / 20, 4):
        message = f"{name} is binary, or in an unknown encoding: save it as UTF-8"
        raise MaskAgentError(message, "invalid_option")
    return "utf-8", "surrogateescape"


def read_text(path: Path) -> str:
    """The text of a small file, such as one of data or options."""
    content = path.read_bytes()
    _refuse_other_formats(content, str(path))
    try:
        codec = chardet.detect(content, include_encodings=_ENCODINGS)["encoding"]
        return content.decode(codec or "utf-8")
    except UnicodeDecodeError:
        message = f"{path} is in an unknown encoding: save it as UTF-8"
        raise MaskAgentError(message, "invalid_option") from None


def read_json(path: Path, text: str | None = None) -> dict[str, Any]:
    """The object in a JSON file, whose `text` may have been read already."""
    try:
        value = json.loads(read_text(path) if text is None else text)
    except json.JSONDecodeError as error:
        message = f"{path} is not valid JSON: {error.msg} in line {error.lineno}"
        raise MaskAgentError(message, "invalid_option") from None
    except (RecursionError, ValueError):
        message = f"{path} is nested too deeply, or has a number with too many digits"
        raise MaskAgentError(message, "invalid_option") from None
    if not isinstance(value, dict):
        raise MaskAgentError(f"{path} must hold one JSON object", "invalid_option")
    return value
