"""One line on the terminal that says how far a long job has come."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator

import click

from .reading import PAUSE

# In seconds. A short job shows nothing.
DELAY = 0.5
INTERVAL = 0.1


class Progress:
    def __init__(self, is_wanted: bool = False) -> None:
        self._is_on = is_wanted and sys.stderr.isatty()
        self._width = 0
        self.begin("", None)

    def begin(self, activity: str, total_bytes: int | None) -> None:
        self._activity, self._total, self._done = activity, total_bytes, 0
        self._began = time.monotonic()
        self._due = self._began + DELAY

    def counting(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            # A source that pauses may be followed live, and its lines shown on this terminal.
            if chunk == PAUSE:
                self.clear()
                self._due = time.monotonic() + DELAY
            yield chunk
            self._done += len(chunk)
            if self._is_on and time.monotonic() >= self._due:
                self._show()

    def _show(self) -> None:
        now, megabytes = time.monotonic(), self._done / 1e6
        amount = f"{megabytes:,.0f} MB"
        if self._total:
            share = min(self._done / self._total, 1)
            amount = f"{share:.0%} of {self._total / 1e6:,.0f} MB"
        self._write(f"{self._activity}: {amount}, {megabytes / (now - self._began):.0f} MB/s")
        self._due = now + INTERVAL

    def clear(self) -> None:
        if self._width:
            self._write("")

    def _write(self, line: str) -> None:
        click.echo(f"\r{line:<{self._width}}\r", err=True, nl=False)
        self._width = len(line)
