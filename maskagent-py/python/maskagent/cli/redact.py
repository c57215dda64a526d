from __future__ import annotations

import codecs
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

import click

from .. import MaskAgentError, _native
from .._decoding import encoding_of
from .._options import to_json
from .._surrogates import Surrogates
from .inputs import options_flag, options_from
from .terminal import note

CHUNK = 1 << 18


@click.command()
@click.argument("file", default="-")
@options_flag
def redact(file: str, options_file: Path | None) -> None:
    """Copy FILE or standard input to standard output, with labels such as [EMAIL] for personal
    data. Every other byte stays as it was."""
    stream = _native.RedactStream(to_json(options_from(options_file)))
    name = "the input" if file == "-" else file
    with nullcontext(sys.stdin.buffer) if file == "-" else open(file, "rb") as source:
        _copy(source, sys.stdout.buffer, stream, name)


def _copy(source: BinaryIO, sink: BinaryIO, stream: _native.RedactStream, name: str) -> None:
    chunk = source.read(CHUNK)
    codec, errors = encoding_of(chunk[:4096], name)
    decoder, text = codecs.getincrementaldecoder(codec)(errors), Surrogates()
    while True:
        try:
            decoded = decoder.decode(chunk, final=not chunk)
        except UnicodeDecodeError:
            message = f"{name} begins as {codec.upper()}, but is damaged or cut short"
            raise MaskAgentError(message, "invalid_option") from None
        sink.write(text.through(stream.push, decoded).encode(codec, errors))
        if not chunk:
            break
        chunk = source.read(CHUNK)
    sink.write(text.out(stream.finish()).encode(codec, errors))
    sink.flush()
    if text.seen and codec == "utf-8":
        note(f"maskagent: {name} is not UTF-8, and was read as Windows-1252")
