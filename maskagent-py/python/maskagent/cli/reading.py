"""Reads a file or a pipe in chunks, and notices when a pipe pauses."""

from __future__ import annotations

import os
import queue
import threading
import time
from collections.abc import Iterator
from typing import BinaryIO

from .. import _native

CHUNK = 1 << 18
# It stands among the chunks where the source has kept us waiting.
PAUSE = b""
# In seconds: one silence, and all the waiting for a source that trickles without any.
SILENCE = 0.05
TRICKLE = 0.25
READ_AHEAD = 64


def chunks_of(source: BinaryIO) -> Iterator[bytes]:
    return iter(lambda: source.read(CHUNK), b"")


def chunks_and_pauses(source: BinaryIO) -> Iterator[bytes]:
    """A source that is faster than we are has no pauses, and gives what a file would."""
    if source.seekable():
        yield from chunks_of(source)
        return
    arrivals: queue.Queue[bytes | OSError] = queue.Queue(READ_AHEAD)
    threading.Thread(target=_read_ahead, args=(source.fileno(), arrivals), daemon=True).start()
    arrival, waited = arrivals.get(), 0.0
    while arrival:
        if isinstance(arrival, OSError):
            raise arrival
        yield arrival
        began = time.monotonic()
        try:
            arrival = arrivals.get(timeout=SILENCE)
            waited += time.monotonic() - began
        except queue.Empty:
            yield PAUSE
            arrival, waited = arrivals.get(), 0.0
        if arrivals.full():
            waited = 0.0
        elif waited > TRICKLE:
            yield PAUSE
            waited = 0.0


def _read_ahead(descriptor: int, arrivals: queue.Queue[bytes | OSError]) -> None:
    # Python cannot exit while a thread waits inside a buffered file, so this reads beneath it.
    try:
        while chunk := os.read(descriptor, CHUNK):
            arrivals.put(chunk)
        arrivals.put(b"")
    except OSError as error:
        arrivals.put(error)


def take_head(chunks: Iterator[bytes]) -> tuple[bytes, bool]:
    """The start, by which a format is told, and whether a pause has ended it after a whole line."""
    head = b""
    for chunk in chunks:
        head += chunk
        is_enough = chunk == PAUSE and b"\n" in head and not _native.may_be_start_of_mail(head)
        if is_enough or len(head) >= CHUNK:
            return head, chunk == PAUSE
    return head, False


def take_rest(head: bytes, chunks: Iterator[bytes], limit: int) -> bytes:
    """All of the source, or just over `limit` bytes of it."""
    content = bytearray(head)
    for chunk in chunks:
        content += chunk
        if len(content) > limit:
            break
    return bytes(content)
