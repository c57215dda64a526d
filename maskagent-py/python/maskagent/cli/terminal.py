"""Printing text that came from pages and models, and asking the person."""

from __future__ import annotations

import asyncio
import re
import sys
import threading
from concurrent.futures import Future
from typing import Literal

import click

from .. import Confirmation

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text without characters that a terminal would obey."""
    return _CONTROL.sub("\ufffd", text)


def note(text: str, colour: str | None = None) -> None:
    """Progress goes to standard error, so that standard output holds only the result."""
    click.secho(printable(text), err=True, fg=colour)


def complain(message: str) -> None:
    note(f"maskagent: {' '.join(message.splitlines())}", "red")


def summary(masked: dict[str, int]) -> str:
    counts = ", ".join(f"{count} {kind}" for kind, count in masked.items())
    return f"Masked: {counts or 'nothing'}"


async def ask(confirmation: Confirmation) -> bool | Literal["always"]:
    note(f"{confirmation.question} [y]es, [n]o, [a]lways on this site", "yellow")
    # A daemon thread, so that Ctrl-C does not have to wait for the line.
    line: Future[str] = Future()
    line.set_running_or_notify_cancel()
    threading.Thread(target=lambda: line.set_result(sys.stdin.readline()), daemon=True).start()
    answer = (await asyncio.wrap_future(line)).strip().lower()
    return "always" if answer in ("a", "always") else answer in ("y", "yes")
