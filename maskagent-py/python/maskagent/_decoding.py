"""Reads files as people save them, in a way that can be written back byte for byte."""

from __future__ import annotations

import codecs
import json
from pathlib import Path
from typing import Any

from ._errors import MaskAgentError

# UTF-32 goes first: its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_NOT_TEXT = (
    (b"\x1f\x8b", "gzip-compressed"),
    (b"PK\x03\x04", "a zip archive or an Office document"),
    (b"%PDF-", "a PDF"),
    (b"\xd0\xcf\x11\xe0", "an Office document"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
    (b"\xfd7zXZ", "xz-compressed"),
    (b"\x28\xb5\x2f\xfd", "zstd-compressed"),
    (b"BZh91AY", "bzip2-compressed"),
)


def encoding_of(head: bytes, name: str) -> tuple[str, str]:
    """The codec and error handler for a file that begins with `head`. A mark stays in the text."""
    for magic, what in _NOT_TEXT:
        if head.startswith(magic):
            raise MaskAgentError(f"{name} is {what}, not text: convert it first", "invalid_option")
    for mark, codec in _MARKS:
        if head.startswith(mark):
            return codec, "surrogatepass"
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 20 and min(even, odd) * 4 < max(even, odd):
        return ("utf-16-le" if odd > even else "utf-16-be"), "surrogatepass"
    if even + odd > max(len(head) / 10, 4):
        message = f"{name} is binary, or in an unknown encoding: save it as UTF-8"
        raise MaskAgentError(message, "invalid_option")
    return "utf-8", "surrogateescape"


def read_text(path: Path) -> str:
    """A small file's text, without its byte order mark."""
    content = path.read_bytes()
    codec, _ = encoding_of(content[:4096], str(path))
    try:
        return content.decode(codec).lstrip("\ufeff")
    except UnicodeDecodeError:
        return content.decode("cp1252" if codec == "utf-8" else codec, errors="replace")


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
