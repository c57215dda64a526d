"""Keeps a local model's replies on disk, so that a benchmark that is run again resumes.

The model is asked at temperature 0, so it would give the same reply to the same request.
"""

from __future__ import annotations

import hashlib
import re

import demo_site
from tools import CACHE

FOLDER = CACHE / "replies"
# The pages are served on whichever port is free, and the prompt has their address.
PORT = re.compile(rb"(?<=127\.0\.0\.1):\d+")


def before(server: str) -> demo_site.Responder:
    """Stands before `server`, and passes on only the requests that it has not answered yet."""
    forward = demo_site.tap(server, [])
    FOLDER.mkdir(parents=True, exist_ok=True)

    def respond(method: str, path: str, body: bytes) -> tuple[int, str, bytes]:
        file = FOLDER / hashlib.sha256(PORT.sub(b"", body)).hexdigest()
        if file.exists():
            return 200, "application/json", file.read_bytes()
        status, kind, reply = forward(method, path, body)
        if status == 200 and b'"messages"' in body:
            # An interruption must not leave half a reply.
            unfinished = file.with_suffix(".part")
            unfinished.write_bytes(reply)
            unfinished.rename(file)
        return status, kind, reply

    return respond
