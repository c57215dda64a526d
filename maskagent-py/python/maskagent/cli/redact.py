"""`maskagent redact`: replaces the personal data in a file or a stream with labels."""

from __future__ import annotations

import codecs
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import click

from .. import MaskAgentError, _native
from .._decoding import lossless_codec
from .._options import to_json
from .._surrogates import Surrogates
from .inputs import options_flag, options_from
from .terminal import note

CHUNK = 1 << 18
# In characters. A document is held in memory whole, and a longer one streams as plain text.
MAX_DOCUMENT = 64_000_000
FORMATS = {".html": "html", ".htm": "html", ".json": "json", ".jsonl": "json", ".har": "json"}


@click.command()
@click.argument("file", default="-")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "html", "json"]),
    help="How to read it. By default, as the file's ending says.",
)
@options_flag
def redact(file: str, form: str | None, options_file: Path | None) -> None:
    """Copy FILE or standard input to standard output, with labels such as [EMAIL] for personal
    data. Every other byte stays as it was."""
    options, name = to_json(options_from(options_file)), "the input" if file == "-" else file
    form, text = form or FORMATS.get(Path(file).suffix.lower(), "text"), Surrogates()
    with nullcontext(sys.stdin.buffer) if file == "-" else open(file, "rb") as source:
        head = source.read(CHUNK)
        codec, errors = lossless_codec(head[:4096], name)
        chunks = _decoded(head, source, codec, errors, name)
        if form == "text":
            redacted = _stream(chunks, options, text)
        else:
            whole = getattr(_native.Redactor(options), f"redact_{form}")
            redacted = _document(chunks, whole, options, text, name)
        for piece in redacted:
            sys.stdout.buffer.write(piece.encode(codec, errors))
    sys.stdout.buffer.flush()
    if text.seen and codec == "utf-8":
        note(f"maskagent: {name} is not UTF-8, and was read as Windows-1252")


def _decoded(chunk: bytes, source: BinaryIO, codec: str, errors: str, name: str) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(codec)(errors)
    try:
        while chunk:
            yield decoder.decode(chunk)
            chunk = source.read(CHUNK)
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        message = f"{name} begins as {codec.upper()}, but is damaged or cut short"
        raise MaskAgentError(message, "invalid_option") from None


def _stream(chunks: Iterable[str], options: str, text: Surrogates) -> Iterator[str]:
    stream = _native.RedactStream(options)
    for chunk in chunks:
        yield text.through(stream.push, chunk)
    yield text.out(stream.finish())


def _document(
    chunks: Iterator[str], whole: Callable[[str], str], options: str, text: Surrogates, name: str
) -> Iterator[str]:
    read, length = [], 0
    for chunk in chunks:
        read.append(chunk)
        if (length := length + len(chunk)) > MAX_DOCUMENT:
            obstacle = f"it has over {MAX_DOCUMENT:,} characters"
            break
    else:
        try:
            return iter([text.through(whole, "".join(read))])
        except MaskAgentError as error:
            obstacle = error.message
    note(f"maskagent: {name} is read as plain text, since {obstacle}")
    return _stream(chain(read, chunks), options, text)
